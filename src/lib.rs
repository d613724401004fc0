//! The HTML canvas in pure Rust, drawn on the CPU.
//!
//! A [`Context`] is a canvas and its `CanvasRenderingContext2D` in one, and a JavaScript drawing ports line by line.
//!
//! ```
//! use scumble::{CompositeOperation, Context};
//! use std::f64::consts::TAU;
//!
//! let mut ctx = Context::new(200, 200)?;
//! ctx.fill_style = "red".parse()?;
//! ctx.fill_rect(0, 0, 100, 100);
//!
//! ctx.global_composite_operation = CompositeOperation::SourceIn; // or "source-in".parse()?
//! ctx.fill_style = "cyan".parse()?;
//! ctx.begin_path();
//! ctx.arc(120, 120, 50, 0, TAU)?;
//! ctx.fill();
//!
//! assert_eq!(ctx.pixel(95, 95), [0, 255, 255, 255]);
//! let png = ctx.to_png()?; // or ctx.save_png("out.png")?
//! # Ok::<(), scumble::Error>(())
//! ```
//!
//! # From JavaScript
//! Names are the standard's, in snake case. Searching these pages for a JavaScript name finds its Rust form.
//!
//! | JavaScript | Rust | rule |
//! | --- | --- | --- |
//! | `ctx.lineCap = "round"` | `ctx.line_cap = "round".parse()?` | a property that cannot hold a bad value is a field |
//! | `ctx.fillStyle = gradient` | `ctx.fill_style = gradient.into()` | a [`Style`] is a [`Color`], a [`Gradient`] or a [`Pattern`] |
//! | `ctx.lineWidth = 2` | `ctx.set_line_width(2)` | a number that browsers check has a setter |
//! | `ctx.lineTo(i, 0.5)` | `ctx.line_to(i, 0.5)` | a coordinate is any [`Number`] |
//! | `ctx.fill("evenodd")` | `ctx.fill_with_rule(FillRule::EvenOdd)` | a rarer form has a suffix that names what it adds |
//! | `ctx.arc(x, y, r, 0, 1)` | `ctx.arc(x, y, r, 0, 1)?` | what a browser throws on is an [`Error`] |
//! | `ctx.drawImage(canvas, 0, 0)` | `ctx.draw_image(&other.snapshot(), 0, 0)?` | every picture to draw is an [`Image`] |
//!
//! What a browser ignores, such as a NaN coordinate, is ignored. A string that it would ignore fails to parse, with a
//! message that quotes it.
//!
//! # Where to look
//! - Shapes: [`Context::fill_rect`], [`Context::fill`], [`Context::stroke`], [`Context::clip`], [`Path2D`].
//! - Compositing: [`CompositeOperation`], [`Context::layer`], [`Filter`].
//! - Pixels: [`Context::pixel`], [`Context::get_image_data`], and [`Context::pixels`] to borrow them.
//! - Images: [`Image::crop`], [`Image::resize`] and [`Image::resize_to_fit`].
//! - Opaque and Display P3 canvases: [`ContextOptions`].
//! - Files: [`Context::save_png`], [`Format`], and [`Image`] to load one.
#![cfg_attr(feature = "text", doc = " - Text: [`Context::fill_text`], [`Font`], and [`Fonts`] to register your own.")]
//!
//! # Threads
//! Draws are recorded, and painted together on rayon's pool when their pixels are needed. The bytes are the same for
//! any number of threads. A context can move to another thread, and images, paths, gradients and fonts can be shared.
//!
//! # Features
//! With none of these, there is still every kind of shape, paint and effect, and PNG export.
//!
//! | feature | default | adds |
//! | --- | --- | --- |
//! | `text` | yes | fonts and text |
//! | `formats` | yes | loading PNG, JPEG, WebP, GIF and BMP; saving JPEG and WebP |
//! | `threads` | yes | drawing and encoding on all cores |
//! | `image` | no | conversions to and from `image::RgbaImage` |
//! | `tiny-skia` | no | conversions to and from `tiny_skia::Pixmap` |
//! | `lyon` | no | a [`Path2D`] from a `lyon_path::Path` |

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations, clippy::missing_errors_doc, clippy::return_self_not_must_use)]

#[cfg(target_endian = "big")]
compile_error!("scumble supports only little-endian targets: its kernels read RGBA bytes as little-endian words");

mod bitmap;
mod codec;
mod context;
mod display;
mod error;
mod geometry;
mod interop;
mod number;
mod paint;
mod path2d;
mod raster;
mod scheduler;
mod simd;
mod stroke;
mod style;
mod surface;
#[cfg(feature = "text")]
mod text;

pub use bitmap::ResizeQuality;
#[cfg(feature = "formats")]
pub use codec::LoadOptions;
pub use codec::{Format, PngEffort};
pub use context::{Context, ContextOptions};
pub use error::{Error, ErrorKind, Result};
pub use geometry::Matrix;
pub use number::Number;
pub use paint::{Gradient, ImageSmoothingQuality, Pattern, Repetition, Style};
pub use path2d::{Path2D, Radii, Radius};
#[doc(hidden)]
pub use simd::list_simd_levels;
pub use style::{
    Color, ColorInterpolationMethod, ColorSpace, CompositeOperation, FillRule, Filter, HueInterpolationMethod, LineCap,
    LineJoin,
};
pub use surface::{Image, ImageData, PixelView};
#[cfg(feature = "text")]
pub use text::{
    Direction, Font, FontFace, FontKerning, FontStretch, FontStyle, FontVariantCaps, Fonts, Language, Spacing,
    TextAlign, TextBaseline, TextMetrics, TextRendering,
};

/// Compiles the code in the README and the manual.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/compositing.md")]
    struct Compositing;
    #[doc = include_str!("../docs/porting.md")]
    struct Porting;
    #[cfg(feature = "text")]
    #[doc = include_str!("../docs/text.md")]
    struct Text;
    #[cfg(all(feature = "image", feature = "lyon", feature = "tiny-skia"))]
    #[doc = include_str!("../docs/features.md")]
    struct Features;
}
