//! Canvas drawings as data.
//!
//! A scene is JSON: the calls that a script made, in order, and assertions about their results.
//!
//! ```
//! let json = serde_json::json!({"name": "red", "width": 100, "height": 50, "steps": [
//!     {"set": "fillStyle", "to": "red"},
//!     {"call": "fillRect", "args": [0, 0, 60, 50]},
//!     {"pixel": [10, 10], "is": [255, 0, 0, 255], "within": 0},
//! ]});
//! let scene = scene::Scene::from_json(&json, ".".as_ref())?;
//! scene::Player::new(&scene)?.verify()?;
//! # Ok::<(), scene::Error>(())
//! ```
//!
//! | step | meaning |
//! | --- | --- |
//! | `{"set": P, "to": V}` | assigns a property; a value that does not parse is ignored |
//! | `{"call": M, "args": [...]}` | calls a method |
//! | `{"get": P, "returns": V}` | asserts that the property is `V` |
//! | `{"new": K, "args": [...], "as": ID}` | creates a `Canvas`, a `Path2D`, an `Image`, an `ImageBitmap` or an `ImageData` |
//! | `{"font": FILE, "family": NAME}` | registers a font, with an optional `weight`, `style` and `stretch` |
//! | `{"pixel": [x, y], "is": [r, g, b, a], "within": T}` | asserts the unpremultiplied pixel, within `T` |
//! | `{"fill": [r, g, b, a], "within": T}` | asserts the same of every pixel |
//!
//! A step may also name its target with `on` (by default `"ctx"`, the scene's canvas), name its result with `as`,
//! state what it `returns`, or state that it `throws`. Values are JSON, plus `{"ref": ID}`, `{"num": "NaN"}` and
//! `{"matrix": [a, b, c, d, e, f]}`. An unknown key or a surplus argument fails the scene. The options of `getContext` are
//! the scene's `context`, or the last argument of `Canvas`.
//!
//! Names, strings and files are resolved once, into [`Step`]s, so that timing a [`Player`] measures only the library.

mod arguments;
mod bitmap;
mod calls;
pub mod edges;
mod expectation;
mod file;
mod images;
mod options;
mod player;
mod random;
mod resolve;
mod scene;
mod schema;
mod setting;
mod step;
mod svg;
#[cfg(feature = "text")]
mod text;

pub use bitmap::Bitmap;
pub use file::{Entry, read_scenes};
pub use options::BitmapOptions;
pub use player::{Player, catch_panic};
pub use random::Random;
pub use scene::Scene;
pub use setting::Setting;
pub use step::*;

/// Why a scene failed, or could not be read. It holds a [`scumble::Error`] if the library returned the error.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// The result of reading or playing a scene.
pub type Result<T, E = Error> = std::result::Result<T, E>;
