//! Words to glyphs: itemization by script and face, font fallback, and OpenType shaping.

mod components;
mod fallback;
mod style;
mod typeface;
mod word_shaper;

pub(super) use style::ResolvedStyle;
pub(crate) use style::TextOptions;
pub(super) use word_shaper::WordShaper;
