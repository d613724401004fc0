//! Image file formats. `decode` reads them; `png`, `jpeg` and `webp` write them.

#[cfg(feature = "formats")]
mod decode;
mod deflate;
mod export;
mod format;
mod icc;
#[cfg(feature = "formats")]
mod jpeg;
#[cfg(feature = "formats")]
mod jpeg_segments;
mod png;
mod save;
mod strips;
#[cfg(feature = "formats")]
mod webp;

#[cfg(feature = "formats")]
pub use decode::LoadOptions;
pub(crate) use export::{Export, export_methods};
pub use format::{Format, PngEffort};
