//! The public API. It validates arguments, keeps the drawing state, and sends draws to a backend.

mod canvas;
mod clipping;
mod compositing;
mod drawing;
mod export;
mod hit_tests;
mod image_data;
mod images;
mod layers;
mod options;
mod paints;
mod properties;
mod state;
#[cfg(feature = "text")]
mod text;
mod transforms;

pub use options::ContextOptions;
pub use state::Context;
