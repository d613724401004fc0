//! The values of a context's text properties, with their CSS parsing and serialization.

mod family;
mod font;
mod keywords;
mod language;
mod spacing;

pub(super) use crate::style::css::FontUnits;
pub(super) use family::{Family, Generic};
pub use font::Font;
pub(super) use font::{DEFAULT_OBLIQUE_ANGLE, OBLIQUE_ANGLE_RANGE};
pub use keywords::{
    Direction, FontKerning, FontStretch, FontStyle, FontVariantCaps, TextAlign, TextBaseline, TextRendering,
};
pub(super) use language::HanVariant;
pub use language::Language;
pub use spacing::Spacing;

/// Rounds `number` to the six significant digits that browsers serialize, and turns -0 into 0.
fn round_for_serialization(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number) + 0.0
}
