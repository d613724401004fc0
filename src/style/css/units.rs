//! Units, and the types of numeric values.

use super::tokenizer::Name;
use std::f64::consts::PI;

/// The size in pixels of a new context's font, `10px sans-serif`.
pub(crate) const DEFAULT_FONT_SIZE: f64 = 10.0;

/// A canvas has no root element, so `rem` and the other root-relative units refer to a browser's default font size.
const ROOT_FONT: FontUnits = FontUnits::from_font_size(16.0);

/// The font-relative length units of one font, in pixels.
pub(crate) struct FontUnits {
    /// The font size.
    pub em: f64,
    /// The x-height.
    pub ex: f64,
    /// The advance of the digit 0.
    pub ch: f64,
    /// The cap height.
    pub cap: f64,
    /// The advance of the ideograph U+6C34.
    pub ic: f64,
    /// The `normal` line height: ascent, descent and line gap.
    pub lh: f64,
}

impl FontUnits {
    /// Typical proportions for a font of `em` pixels, for use where its metrics are unknown.
    pub const fn from_font_size(em: f64) -> Self {
        Self { em, ex: 0.5 * em, ch: 0.5 * em, cap: 0.7 * em, ic: em, lh: 1.2 * em }
    }
}

#[derive(Clone, Copy)]
enum UnitSize {
    Pixels(f64),
    FontRelative(fn(&FontUnits) -> f64),
}

const LENGTH_UNITS: [(&str, UnitSize); 19] = [
    ("px", UnitSize::Pixels(1.0)),
    ("pt", UnitSize::Pixels(96.0 / 72.0)),
    ("pc", UnitSize::Pixels(16.0)),
    ("in", UnitSize::Pixels(96.0)),
    ("cm", UnitSize::Pixels(96.0 / 2.54)),
    ("mm", UnitSize::Pixels(96.0 / 25.4)),
    ("q", UnitSize::Pixels(96.0 / 101.6)),
    ("em", UnitSize::FontRelative(|font| font.em)),
    ("ex", UnitSize::FontRelative(|font| font.ex)),
    ("ch", UnitSize::FontRelative(|font| font.ch)),
    ("cap", UnitSize::FontRelative(|font| font.cap)),
    ("ic", UnitSize::FontRelative(|font| font.ic)),
    ("lh", UnitSize::FontRelative(|font| font.lh)),
    ("rem", UnitSize::Pixels(ROOT_FONT.em)),
    ("rex", UnitSize::Pixels(ROOT_FONT.ex)),
    ("rch", UnitSize::Pixels(ROOT_FONT.ch)),
    ("rcap", UnitSize::Pixels(ROOT_FONT.cap)),
    ("ric", UnitSize::Pixels(ROOT_FONT.ic)),
    ("rlh", UnitSize::Pixels(ROOT_FONT.lh)),
];

/// A unit of length, as an index into [`LENGTH_UNITS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LengthUnit(u8);

impl LengthUnit {
    #[cfg(feature = "text")]
    pub const PX: Self = Self(0);

    #[inline]
    pub fn from_name(name: Name) -> Option<Self> {
        let name = name.unescape();
        LENGTH_UNITS.iter().position(|(unit, _)| name.eq_ignore_ascii_case(unit)).map(|index| Self(index as u8))
    }

    #[cfg(feature = "text")]
    pub fn as_str(self) -> &'static str {
        LENGTH_UNITS[usize::from(self.0)].0
    }

    pub(super) fn is_font_relative(self) -> bool {
        matches!(LENGTH_UNITS[usize::from(self.0)].1, UnitSize::FontRelative(_))
    }

    pub fn to_pixels(self, font_units: &FontUnits) -> f64 {
        match LENGTH_UNITS[usize::from(self.0)].1 {
            UnitSize::Pixels(pixels) => pixels,
            UnitSize::FontRelative(get_size) => get_size(font_units),
        }
    }
}

/// The other units, each with its size in the canonical unit of its type. No canvas property takes a time, a frequency
/// or a resolution, but they can cancel out in a calculation.
pub(super) const OTHER_UNITS: &[(&str, (f64, NumericType))] = &[
    ("deg", (1.0, NumericType::ANGLE)),
    ("grad", (0.9, NumericType::ANGLE)),
    ("rad", (180.0 / PI, NumericType::ANGLE)),
    ("turn", (360.0, NumericType::ANGLE)),
    ("s", (1.0, NumericType::TIME)),
    ("ms", (0.001, NumericType::TIME)),
    ("hz", (1.0, NumericType::FREQUENCY)),
    ("khz", (1000.0, NumericType::FREQUENCY)),
    ("dppx", (1.0, NumericType::RESOLUTION)),
    ("x", (1.0, NumericType::RESOLUTION)),
    ("dpi", (1.0 / 96.0, NumericType::RESOLUTION)),
    ("dpcm", (2.54 / 96.0, NumericType::RESOLUTION)),
];

/// Whether `name` is a viewport or container unit, such as `vw`, `dvh` or `cqmin`.
pub(super) fn is_viewport_unit(name: Name) -> bool {
    let name = name.unescape().to_ascii_lowercase();
    let axis = ["v", "sv", "lv", "dv", "cq"].iter().find_map(|prefix| name.strip_prefix(prefix));
    matches!(axis, Some("w" | "h" | "i" | "b" | "min" | "max"))
}

/// The type of a numeric value: the exponent of each base type, so that `1px * 1px / 1px` is a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NumericType([i8; 6]);

impl NumericType {
    pub const NUMBER: Self = Self([0; 6]);
    pub const PERCENTAGE: Self = Self([1, 0, 0, 0, 0, 0]);
    /// In pixels.
    pub const LENGTH: Self = Self([0, 1, 0, 0, 0, 0]);
    /// In degrees.
    pub const ANGLE: Self = Self([0, 0, 1, 0, 0, 0]);
    const TIME: Self = Self([0, 0, 0, 1, 0, 0]);
    const FREQUENCY: Self = Self([0, 0, 0, 0, 1, 0]);
    const RESOLUTION: Self = Self([0, 0, 0, 0, 0, 1]);

    /// The type of a product, given `i8::checked_add`, or of a quotient, given `i8::checked_sub`.
    pub(super) fn combine_exponents(mut self, other: Self, combine: fn(i8, i8) -> Option<i8>) -> Option<Self> {
        for (exponent, other_exponent) in self.0.iter_mut().zip(other.0) {
            *exponent = combine(*exponent, other_exponent)?;
        }
        Some(self)
    }
}
