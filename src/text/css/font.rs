//! The `font` shorthand.

use super::family::{Family, Generic, parse_family_list};
use super::{FontStretch, FontStyle, round_for_serialization};
use crate::error::{Error, Result};
use crate::style::css::{self, DEFAULT_FONT_SIZE, NON_NEGATIVE, Name, NumericType, ParseResult, Parser, Scope, Token};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

/// A size, a list of fallback families, and a style and weight: CSS's `font` shorthand. Cheap to clone.
///
/// The default is `10px sans-serif`, and sizes such as `2em` and `150%` are relative to that.
///
/// ```
/// let font: scumble::Font = "700 12pt Open Sans, sans-serif".parse()?;
/// assert_eq!(font.size(), 16.0);
/// assert_eq!(font.to_string(), r#"bold 16px "Open Sans", sans-serif"#);
/// # Ok::<(), scumble::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Font {
    size: f64,
    pub(crate) weight: f32,
    pub(crate) style: FontStyle,
    /// In degrees, clockwise. It is zero if `style` is normal, and the default angle if that is italic.
    pub(crate) slant_angle: f32,
    pub(crate) stretch: FontStretch,
    pub(crate) small_caps: bool,
    /// `None` is `sans-serif` alone, so that the default font needs no allocation or reference count.
    families: Option<Arc<[Family]>>,
}

const DEFAULT_FAMILIES: &[Family] = &[Family::Generic(Generic::SansSerif)];
const NORMAL_WEIGHT: f32 = 400.0;
/// The angle of `oblique` alone, in degrees.
pub(in crate::text) const DEFAULT_OBLIQUE_ANGLE: f32 = 14.0;
pub(in crate::text) const OBLIQUE_ANGLE_RANGE: RangeInclusive<f64> = -90.0..=90.0;
const MEDIUM_SIZE: f64 = 16.0;

/// The system fonts, each with its size in pixels.
const SYSTEM_FONTS: &[(&str, f64)] = &[
    ("caption", MEDIUM_SIZE),
    ("icon", MEDIUM_SIZE),
    ("menu", MEDIUM_SIZE),
    ("message-box", MEDIUM_SIZE),
    ("small-caption", MEDIUM_SIZE),
    ("status-bar", MEDIUM_SIZE),
];

const SIZE_KEYWORDS: &[(&str, f64)] = &[
    ("xx-small", 9.0),
    ("x-small", 10.0),
    ("small", 13.0),
    ("medium", MEDIUM_SIZE),
    ("large", 18.0),
    ("x-large", 24.0),
    ("xx-large", 32.0),
    ("xxx-large", 48.0),
    ("math", DEFAULT_FONT_SIZE),
    ("larger", DEFAULT_FONT_SIZE * 1.2),
    ("smaller", DEFAULT_FONT_SIZE / 1.2),
];

/// `bolder` and `lighter` are relative to the default font's weight.
const WEIGHT_KEYWORDS: &[(&str, f32)] = &[("bold", 700.0), ("bolder", 700.0), ("lighter", 100.0)];

/// Percentages in a size or a line height are relative to the default font.
const SIZE_SCOPE: Scope = Scope { percentage_basis: Some(DEFAULT_FONT_SIZE), ..Scope::EMPTY };

impl Font {
    /// The height of the em square, in pixels.
    pub fn size(&self) -> f64 {
        self.size
    }

    pub(crate) fn families(&self) -> &[Family] {
        self.families.as_deref().unwrap_or(DEFAULT_FAMILIES)
    }
}

fn parse_font(parser: &mut Parser) -> ParseResult<Font> {
    if let Some(size) = parser.consume_listed_keyword(SYSTEM_FONTS) {
        return Ok(Font { size, families: Some([Family::Generic(Generic::SystemUi)].into()), ..Font::default() });
    }
    let (modifiers, size) = parse_modifiers_and_size(parser)?;
    if parser.consume_delimiter(b'/') {
        skip_line_height(parser)?;
    }
    let families = parse_family_list(parser)?;
    let style = modifiers.style.unwrap_or_default();
    Ok(Font {
        size,
        weight: modifiers.weight.unwrap_or(NORMAL_WEIGHT),
        style,
        slant_angle: if style == FontStyle::Normal {
            0.0
        } else {
            modifiers.oblique_angle.unwrap_or(DEFAULT_OBLIQUE_ANGLE)
        },
        stretch: modifiers.stretch.unwrap_or_default(),
        small_caps: modifiers.small_caps,
        families: (families != DEFAULT_FAMILIES).then(|| families.into()),
    })
}

/// The values before the size, which come in any order and at most once each.
#[derive(Default)]
struct Modifiers {
    style: Option<FontStyle>,
    oblique_angle: Option<f32>,
    small_caps: bool,
    weight: Option<f32>,
    stretch: Option<FontStretch>,
}

const MAX_MODIFIER_COUNT: usize = 4;

impl Modifiers {
    /// Sets the modifier that `name` is a value of. Returns `false` if there is none, or if it is already set.
    fn apply_keyword(&mut self, name: Name) -> bool {
        if let Some(weight) = name.look_up(WEIGHT_KEYWORDS) {
            self.weight.replace(weight).is_none()
        } else if name.matches("normal") {
            // It stands for any modifier that is not otherwise set.
            true
        } else if let Some(&style) = FontStyle::ALL.iter().find(|style| name.matches(style.as_str())) {
            self.style.replace(style).is_none()
        } else if let Some(&stretch) = FontStretch::ALL.iter().find(|stretch| name.matches(stretch.as_str())) {
            self.stretch.replace(stretch).is_none()
        } else {
            name.matches("small-caps") && !std::mem::replace(&mut self.small_caps, true)
        }
    }
}

fn parse_modifiers_and_size(parser: &mut Parser) -> ParseResult<(Modifiers, f64)> {
    const EXPECTED: &str = "a style, variant, weight or stretch (each at most once), or a size such as 16px";
    let mut modifiers = Modifiers::default();
    let mut modifier_count = 0;
    let mut follows_oblique = false;
    loop {
        let accepts_modifier = modifier_count < MAX_MODIFIER_COUNT;
        let accepts_angle = std::mem::take(&mut follows_oblique);
        let token = parser.next_token();
        if let Token::Identifier(name) = token {
            if let Some(size) = name.look_up(SIZE_KEYWORDS) {
                return Ok((modifiers, size));
            }
            if !accepts_modifier || !modifiers.apply_keyword(name) {
                return Err(parser.reject_previous(EXPECTED));
            }
            follows_oblique = name.matches("oblique");
            modifier_count += 1;
            continue;
        }
        let numeric = parser.finish_numeric(token, &SIZE_SCOPE, EXPECTED)?;
        if let Some(size) = numeric.restrict_dimension(NumericType::LENGTH, NON_NEGATIVE) {
            return Ok((modifiers, size));
        } else if accepts_angle && numeric.value_type == NumericType::ANGLE {
            let degrees = (numeric.restrict(NumericType::ANGLE, OBLIQUE_ANGLE_RANGE))
                .ok_or_else(|| parser.reject_previous("an angle from -90deg to 90deg"))?;
            modifiers.oblique_angle = Some(degrees as f32);
            if modifiers.oblique_angle == Some(0.0) {
                modifiers.style = Some(FontStyle::Normal);
            }
        } else if accepts_modifier && modifiers.weight.is_none() && numeric.value_type == NumericType::NUMBER {
            let weight = (numeric.restrict(NumericType::NUMBER, 1.0..=1000.0))
                .ok_or_else(|| parser.reject_previous("a weight from 1 to 1000, or a size with a unit such as px"))?;
            modifiers.weight = Some(weight as f32);
            modifier_count += 1;
        } else {
            return Err(parser.reject_previous("a non-negative size with a unit such as px"));
        }
    }
}

/// Validates a line height, which a canvas ignores.
fn skip_line_height(parser: &mut Parser) -> ParseResult<()> {
    const EXPECTED: &str = "a non-negative line height or \"normal\"";
    if parser.consume_keyword("normal") {
        return Ok(());
    }
    let height = parser.parse_numeric(&SIZE_SCOPE, EXPECTED)?;
    match height.restrict(NumericType::NUMBER, NON_NEGATIVE).or(height.restrict(NumericType::LENGTH, NON_NEGATIVE)) {
        Some(_) => Ok(()),
        None => Err(parser.reject_previous(EXPECTED)),
    }
}

impl Default for Font {
    fn default() -> Self {
        Self {
            size: DEFAULT_FONT_SIZE,
            weight: NORMAL_WEIGHT,
            style: FontStyle::Normal,
            slant_angle: 0.0,
            stretch: FontStretch::Normal,
            small_caps: false,
            families: None,
        }
    }
}

impl FromStr for Font {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        css::parse(text, "font", parse_font)
    }
}

impl fmt::Display for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.style != FontStyle::Normal {
            write!(f, "{} ", self.style)?;
        }
        if self.style == FontStyle::Oblique && self.slant_angle != DEFAULT_OBLIQUE_ANGLE {
            write!(f, "{}deg ", round_for_serialization(self.slant_angle.into()))?;
        }
        if self.small_caps {
            f.write_str("small-caps ")?;
        }
        match round_for_serialization(self.weight.into()) {
            400.0 => {}
            700.0 => f.write_str("bold ")?,
            weight => write!(f, "{weight} ")?,
        }
        if self.stretch != FontStretch::Normal {
            write!(f, "{} ", self.stretch)?;
        }
        write!(f, "{}px", round_for_serialization(self.size))?;
        for (index, family) in self.families().iter().enumerate() {
            write!(f, "{} {family}", if index == 0 { "" } else { "," })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fonts_serialize_in_canonical_form() {
        for (text, serialized) in [
            (" 20PX   SERIF\n", "20px serif"),
            ("normal normal 700 normal 12pt/normal Arial", "bold 16px Arial"),
            (
                "small-caps italic 400 12px/2 Unknown Font,sans-serif",
                r#"italic small-caps 12px "Unknown Font", sans-serif"#,
            ),
            (
                r#"600 condensed oblique 20deg 1.5em 'a b', "serif", "c""#,
                r#"oblique 20deg 600 condensed 15px "a b", "serif", c"#,
            ),
            ("oblique 0deg lighter larger a", "100 12px a"),
            ("450.5 smaller -apple-system, 微软雅黑", "450.5 8.33333px -apple-system, 微软雅黑"),
            ("200%/120% medium", "20px medium"),
            ("calc(10px + 2pt) default a", r#"12.6667px "default a""#),
            (r#"0/* */a\41 b, "3d", "\\\",", "", "open"#, r#"0px aAb, "3d", "\\\",", "", open"#),
            ("calc(1em + 50%)/calc(1 - 2) serif", "15px serif"),
            ("calc(2000) calc(1px - 2px) a", "1000 0px a"),
            ("normal normal normal oblique calc(1turn) 1px a", "oblique 90deg 1px a"),
            ("oblique 14deg 1px a", "oblique 1px a"),
            ("oblique -0.025turn 1px a", "oblique -9deg 1px a"),
            (r"b\6f ld 2p\78/**/s\65rif, 'a\9 b'", r#"bold 2px serif, "a\9 b""#),
            ("math Emoji One, emoji", r#"10px "Emoji One", emoji"#),
            ("menu", "16px system-ui"),
        ] {
            assert_eq!(text.parse::<Font>().unwrap().to_string(), serialized);
            assert_eq!(serialized.parse::<Font>().unwrap().to_string(), serialized);
        }
        assert_eq!("10px sans-serif".parse::<Font>().unwrap(), Font::default());
    }

    #[test]
    fn errors_name_the_invalid_token() {
        for (text, expected, actual) in [
            ("", "a size such as 16px", "the end of the input at byte 0"),
            ("semibold 16px Inter", "weight", r#""semibold" at byte 0"#),
            ("Arial 12px", "a size such as 16px", r#""Arial" at byte 0"#),
            ("20 Arial", "a size such as 16px", r#""Arial" at byte 3"#),
            ("bold 20 Arial", "size with a unit", r#""20" at byte 5"#),
            ("italic italic 10px a", "at most once", r#""italic" at byte 7"#),
            ("normal normal normal normal bold 1px a", "at most once", r#""bold" at byte 28"#),
            ("oblique 91deg 1px a", "-90deg to 90deg", r#""91deg" at byte 8"#),
            ("12px", "a font family", "the end of the input at byte 4"),
            ("12px a,", "a font family", "the end of the input at byte 7"),
            ("1001 12px a", "a weight from 1 to 1000", r#""1001" at byte 0"#),
            ("-1px a", "non-negative size", r#""-1px" at byte 0"#),
            ("10vw a", "viewport", r#""10vw" at byte 0"#),
            ("10px/-1 a", "line height", r#""-1" at byte 5"#),
            ("12px Source Sans 3", "needs quotes", r#""3" at byte 17"#),
            ("12px 3d", "needs quotes", r#""3d" at byte 5"#),
            ("12px inherit", "needs quotes", r#""inherit" at byte 5"#),
            ("12px 'a\nb'", "closing quote", r#""'a" at byte 5"#),
            ("1em serif; margin: 10px", r#"",""#, r#"";" at byte 9"#),
            ("12px serif Arial", "after a generic family", r#""Arial" at byte 11"#),
            ("menu Arial", "the end of the input", r#""Arial" at byte 5"#),
        ] {
            let message = text.parse::<Font>().unwrap_err().to_string();
            let cause = message.strip_prefix(&format!("invalid font {text:?}: expected ")).unwrap();
            assert!(cause.contains(expected) && cause.ends_with(&format!(", got {actual}")), "{message}");
        }
    }
}
