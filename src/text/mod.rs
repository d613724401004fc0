//! Strings to positioned glyphs. Nothing here depends on resolution.
//!
//! [`layout`] splits a string into bidi runs and words. [`shape`] splits each uncached word into runs of one script and
//! face, chosen from [`fonts`], and converts them to glyphs. The result is a [`GlyphRun`], which a backend draws.

mod css;
mod fonts;
mod glyph;
mod glyph_run;
mod layout;
mod outline;
mod shape;
mod word;

pub use css::{
    Direction, Font, FontKerning, FontStretch, FontStyle, FontVariantCaps, Language, Spacing, TextAlign, TextBaseline,
    TextRendering,
};
pub use fonts::{FontFace, Fonts};
pub(crate) use glyph::{CacheId, ColorGlyph, convert_extents_to_ems};
pub(crate) use glyph_run::{GlyphRun, PlacedComponent};
pub use layout::TextMetrics;
pub(crate) use layout::{TextLine, TextShaper};
pub(crate) use outline::{Outline, create_units_to_ems_transform};
pub(crate) use shape::TextOptions;
