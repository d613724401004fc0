//! Letter and word spacing.

use super::round_for_serialization;
use crate::error::{Error, ErrorKind, Result};
use crate::number::Number;
use crate::style::css::{self, ANY_VALUE, FontUnits, LengthUnit, NumericType, ParseResult, Parser, Token};
use std::fmt;
use std::str::FromStr;

/// The extra advance after each letter or each word: a CSS length, which may be negative.
///
/// Font-relative units follow the font that the text is drawn in, also in a calculation.
///
/// ```
/// let spacing: scumble::Spacing = "0.1EM".parse()?;
/// assert_eq!(spacing.to_string(), "0.1em");
/// assert_eq!(scumble::Spacing::px(2), "2px".parse()?);
/// # Ok::<(), scumble::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Spacing(Length);

#[derive(Clone, Copy, PartialEq)]
enum Length {
    Dimension {
        value: f64,
        unit: LengthUnit,
    },
    /// The source of a calculation with font-relative units, which is evaluated for each font. It is stored inline
    /// because `Spacing` is `Copy`.
    Calculation {
        bytes: [u8; MAX_CALCULATION_LENGTH],
        length: u8,
    },
}

/// In bytes. With the length and the discriminant, a `Spacing` takes 64.
const MAX_CALCULATION_LENGTH: usize = 62;

impl Spacing {
    /// A spacing in pixels. NaN and the infinities give zero.
    pub fn px(pixels: impl Number) -> Self {
        // Within the range of `f32`, no product or sum in a layout overflows.
        let value = if pixels.get().is_finite() { pixels.get().clamp(f32::MIN.into(), f32::MAX.into()) } else { 0.0 };
        Self(Length::Dimension { value, unit: LengthUnit::PX })
    }

    fn from_calculation(source: &str) -> Result<Self> {
        let mut bytes = [0; MAX_CALCULATION_LENGTH];
        let Some(used_bytes) = bytes.get_mut(..source.len()) else {
            let message = format!(
                "spacing {source:?} has {} bytes, but a font-relative calculation can have at most \
                 {MAX_CALCULATION_LENGTH}",
                source.len()
            );
            return Err(Error::new(ErrorKind::Limit, message));
        };
        used_bytes.copy_from_slice(source.as_bytes());
        Ok(Self(Length::Calculation { bytes, length: source.len() as u8 }))
    }

    pub(crate) fn to_pixels(self, font_units: &FontUnits) -> f64 {
        match self.0 {
            Length::Dimension { value, unit } => value * unit.to_pixels(font_units),
            // The source has been parsed before, and its validity does not depend on the font.
            Length::Calculation { .. } => {
                css::parse_with_font(&self.to_string(), "spacing", font_units, parse_length).unwrap_or_default()
            }
        }
    }
}

fn parse_length(parser: &mut Parser) -> ParseResult<f64> {
    parser.parse_dimension(NumericType::LENGTH, ANY_VALUE, "a length with a unit such as px or em")
}

impl Default for Spacing {
    fn default() -> Self {
        Self::px(0)
    }
}

impl FromStr for Spacing {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        css::parse(text, "spacing", |parser| {
            let first_token = parser.peek_token();
            let pixels = parse_length(parser)?;
            Ok(match first_token {
                Token::Dimension(value, name) if let Some(unit) = LengthUnit::from_name(name) => {
                    Ok(Self(Length::Dimension { value, unit }))
                }
                _ if parser.is_font_relative() => Self::from_calculation(text.trim_ascii()),
                _ => Ok(Self::px(pixels)),
            })
        })?
    }
}

impl fmt::Display for Spacing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Length::Dimension { value, unit } => write!(f, "{}{}", round_for_serialization(value), unit.as_str()),
            Length::Calculation { bytes, length } => f.write_str(&String::from_utf8_lossy(&bytes[..length.into()])),
        }
    }
}

impl fmt::Debug for Spacing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Spacing({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacings_keep_their_units_and_resolve_against_the_font() {
        let font_units = FontUnits { em: 20.0, ex: 8.0, ch: 12.0, cap: 15.0, ic: 19.0, lh: 23.0 };
        for (text, serialized, pixels) in [
            (" 1E1PX ", "10px", 10.0),
            ("+.5em", "0.5em", 10.0),
            ("-2ex", "-2ex", -16.0),
            ("1ch", "1ch", 12.0),
            ("2CAP", "2cap", 30.0),
            (r"1\69 c", "1ic", 19.0),
            ("1lh", "1lh", 23.0),
            ("1rem", "1rem", 16.0),
            ("0.25in", "0.25in", 24.0),
            ("calc(1px + 3pt)", "5px", 5.0),
            (" calc(1em + 1cap - 2px) ", "calc(1em + 1cap - 2px)", 33.0),
            ("max(0.5em, 7px)", "max(0.5em, 7px)", 10.0),
            ("-0", "0px", 0.0),
        ] {
            let spacing: Spacing = text.parse().unwrap();
            assert_eq!(spacing.to_string(), serialized);
            assert_eq!(spacing.to_pixels(&font_units), pixels, "{text}");
        }
    }

    #[test]
    fn invalid_spacings_are_rejected() {
        for text in ["", "1", "10%", "0s", "1deg", "normal", "NaN", "1px 1px", "calc(0)"] {
            assert_eq!(text.parse::<Spacing>().unwrap_err().kind(), ErrorKind::Syntax, "{text}");
        }
        let long_calculation = format!("calc(1em{})", " + 1px".repeat(10));
        assert_eq!(long_calculation.parse::<Spacing>().unwrap_err().kind(), ErrorKind::Limit);
    }
}
