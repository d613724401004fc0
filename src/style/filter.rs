//! The `filter` property.

use super::ColorSpace;
use super::color::{Color, parse_color};
use super::css::{self, ANY_VALUE, FontUnits, NON_NEGATIVE, NumericType, ParseResult, Parser, Scope, Token};
use crate::error::{Error, Result};
use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

/// A chain of CSS filter functions, or `none`, which is the default.
///
/// The functions are `blur`, `brightness`, `contrast`, `drop-shadow`, `grayscale`, `hue-rotate`, `invert`, `opacity`,
/// `saturate` and `sepia`. Font-relative lengths such as `0.5em` follow the size of the context's font. As in a
/// browser, a filter prints as it was written.
///
/// ```
/// let filter: scumble::Filter = "grayscale(80%) drop-shadow(2px 2px 4px navy)".parse()?;
/// assert_eq!(filter.to_string(), "grayscale(80%) drop-shadow(2px 2px 4px navy)");
/// assert!("blur(4)".parse::<scumble::Filter>().is_err());
/// # Ok::<(), scumble::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Filter(Option<Arc<FunctionList>>);

#[derive(Debug)]
struct FunctionList {
    source: Box<str>,
    /// The functions for the default font size. There is at least one.
    functions: Vec<FilterFunction>,
    is_font_relative: bool,
}

/// One function of a filter. Lengths are in canvas pixels, angles in radians, and amounts are 1 for 100%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FilterFunction {
    Blur { sigma: f64 },
    Brightness(f64),
    Contrast(f64),
    DropShadow { x: f64, y: f64, sigma: f64, color: Color },
    Grayscale(f64),
    HueRotate(f64),
    Invert(f64),
    Opacity(f64),
    Saturate(f64),
    Sepia(f64),
}

impl Filter {
    /// No filter.
    pub const NONE: Self = Self(None);

    /// Whether it has no functions.
    #[inline]
    pub(crate) fn is_none(&self) -> bool {
        self.0.is_none()
    }

    /// The functions in the order that they apply, with lengths in pixels for a font of `font_size` pixels.
    pub(crate) fn resolve_functions(&self, font_size: f64) -> impl Iterator<Item = FilterFunction> {
        let functions = self.0.as_ref().map_or_default(|list| list.resolve(font_size));
        (0..functions.len()).map(move |index| functions[index])
    }

    /// The same filter for a font of `font_size` pixels, with its colors encoded in `color_space`.
    pub(crate) fn to_encoded(&self, font_size: f64, color_space: ColorSpace) -> Self {
        let mut functions: Vec<_> = self.resolve_functions(font_size).collect();
        for function in &mut functions {
            if let FilterFunction::DropShadow { color, .. } = function {
                *color = color.to_encoded(color_space);
            }
        }
        let create_list =
            |list: &Arc<FunctionList>| FunctionList { source: list.source.clone(), functions, is_font_relative: false };
        Self(self.0.as_ref().map(create_list).map(Arc::new))
    }
}

impl FunctionList {
    fn resolve(&self, font_size: f64) -> Cow<'_, [FilterFunction]> {
        // A calculation such as `max(1em, 4px)` is not linear in the font size, so the source is evaluated again.
        // That succeeds, because validity does not depend on the font size.
        let font_units = FontUnits::from_font_size(font_size);
        if self.is_font_relative
            && let Ok(functions) = css::parse_with_font(&self.source, "filter", &font_units, parse_functions)
        {
            return functions.into();
        }
        Cow::Borrowed(&self.functions)
    }
}

/// Two filters are equal if they have the same functions and arguments, however those are written. Filters with
/// font-relative lengths are equal only if their text is.
impl PartialEq for Filter {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) if a.is_font_relative || b.is_font_relative => a.source == b.source,
            (Some(a), Some(b)) => a.functions == b.functions,
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.as_ref().map_or("none", |list| &list.source))
    }
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        css::parse(text, "filter", |parser| {
            if parser.consume_keyword("none") {
                return Ok(Self::NONE);
            }
            let functions = parse_functions(parser)?;
            let list = FunctionList { source: text.into(), functions, is_font_relative: parser.is_font_relative() };
            Ok(Self(Some(Arc::new(list))))
        })
    }
}

type ArgumentParser = fn(&mut Parser) -> ParseResult<FilterFunction>;

const FUNCTIONS: &[(&str, ArgumentParser)] = {
    use FilterFunction::*;
    &[
        ("blur", |parser| Ok(Blur { sigma: if parser.is_at_block_end() { 0.0 } else { parse_sigma(parser)? } })),
        ("brightness", |parser| parse_amount(parser).map(Brightness)),
        ("contrast", |parser| parse_amount(parser).map(Contrast)),
        ("drop-shadow", parse_drop_shadow),
        ("grayscale", |parser| Ok(Grayscale(parse_amount(parser)?.min(1.0)))),
        ("hue-rotate", |parser| parse_angle(parser).map(HueRotate)),
        ("invert", |parser| Ok(Invert(parse_amount(parser)?.min(1.0)))),
        ("opacity", |parser| Ok(Opacity(parse_amount(parser)?.min(1.0)))),
        ("saturate", |parser| parse_amount(parser).map(Saturate)),
        ("sepia", |parser| Ok(Sepia(parse_amount(parser)?.min(1.0)))),
    ]
};

fn parse_functions(parser: &mut Parser) -> ParseResult<Vec<FilterFunction>> {
    let mut functions = vec![parse_function(parser)?];
    while !parser.is_at_end() {
        functions.push(parse_function(parser)?);
    }
    Ok(functions)
}

fn parse_function(parser: &mut Parser) -> ParseResult<FilterFunction> {
    let expected = match parser.next_token() {
        Token::Function(name) if let Some(parse_arguments) = name.look_up(FUNCTIONS) => {
            return parser.parse_block(parse_arguments);
        }
        Token::Function(name) if name.matches("url") => "a CSS filter function (SVG filters are not supported)",
        Token::Identifier(name) if name.look_up(FUNCTIONS).is_some() => "\"(\" directly after the function name",
        _ => {
            "blur(), brightness(), contrast(), drop-shadow(), grayscale(), hue-rotate(), invert(), opacity(), \
             saturate() or sepia()"
        }
    };
    Err(parser.reject_previous(expected))
}

/// Parses two offsets and an optional standard deviation, with an optional color before or after them.
fn parse_drop_shadow(parser: &mut Parser) -> ParseResult<FilterFunction> {
    const EXPECTED_OFFSET: &str = "an offset with a length unit such as px";
    let has_leading_color = !parser.is_at_numeric() && !parser.is_at_block_end();
    let mut color = if has_leading_color { parse_color(parser)? } else { Color::BLACK };
    let x = parser.parse_dimension(NumericType::LENGTH, ANY_VALUE, EXPECTED_OFFSET)?;
    let y = parser.parse_dimension(NumericType::LENGTH, ANY_VALUE, EXPECTED_OFFSET)?;
    let sigma = if parser.is_at_numeric() { parse_sigma(parser)? } else { 0.0 };
    if !has_leading_color && !parser.is_at_block_end() {
        color = parse_color(parser)?;
    }
    Ok(FilterFunction::DropShadow { x, y, sigma, color })
}

/// Parses a number or a percentage, which defaults to 1.
fn parse_amount(parser: &mut Parser) -> ParseResult<f64> {
    const EXPECTED: &str = "a non-negative number or percentage";
    if parser.is_at_block_end() {
        return Ok(1.0);
    }
    let amount = parser.parse_numeric(&Scope::EMPTY, EXPECTED)?;
    (amount.restrict(NumericType::NUMBER, NON_NEGATIVE))
        .or_else(|| Some(amount.restrict(NumericType::PERCENTAGE, NON_NEGATIVE)? / 100.0))
        .ok_or_else(|| parser.reject_previous(EXPECTED))
}

/// Parses an angle, which defaults to 0, and returns it in radians.
fn parse_angle(parser: &mut Parser) -> ParseResult<f64> {
    if parser.is_at_block_end() {
        return Ok(0.0);
    }
    let degrees = parser.parse_dimension(NumericType::ANGLE, ANY_VALUE, "an angle with a unit such as deg")?;
    Ok((degrees % 360.0).to_radians())
}

fn parse_sigma(parser: &mut Parser) -> ParseResult<f64> {
    parser.parse_dimension(NumericType::LENGTH, NON_NEGATIVE, "a non-negative length with a unit such as px")
}

#[cfg(test)]
mod tests {
    use super::FilterFunction::*;
    use super::*;
    use std::f64::consts::PI;

    fn resolve_filter(text: &str, font_size: f64) -> Vec<FilterFunction> {
        text.parse::<Filter>().unwrap().resolve_functions(font_size).collect()
    }

    #[test]
    fn arguments_have_units_and_defaults() {
        let create_shadow = |sigma, color| DropShadow { x: 1.0, y: -96.0, sigma, color };
        let cases: [(&str, &[FilterFunction]); 12] = [
            ("blur(calc(2px - 3px)) invert(calc(-10%))", &[Blur { sigma: 0.0 }, Invert(0.0)]),
            (r"/**/\62 lur(/**/2p\78)", &[Blur { sigma: 2.0 }]),
            (" NONE ", &[]),
            ("blur() blur(0)BLUR(  1.5PC", &[Blur { sigma: 0.0 }, Blur { sigma: 0.0 }, Blur { sigma: 24.0 }]),
            ("blur(calc(1em + 3pt))", &[Blur { sigma: 14.0 }]),
            ("brightness(1.5) contrast(180%) saturate()", &[Brightness(1.5), Contrast(1.8), Saturate(1.0)]),
            (
                "grayscale(2) invert(300%) opacity(.5) sepia(9)",
                &[Grayscale(1.0), Invert(1.0), Opacity(0.5), Sepia(1.0)],
            ),
            (
                "hue-rotate(0) hue-rotate(-1.5turn) hue-rotate(200grad)",
                &[HueRotate(0.0), HueRotate(-PI), HueRotate(PI)],
            ),
            ("drop-shadow(1px -1in)", &[create_shadow(0.0, Color::BLACK)]),
            ("drop-shadow(1px -1in white)", &[create_shadow(0.0, Color::WHITE)]),
            ("drop-shadow(#fff 1px -1in 2px)", &[create_shadow(2.0, Color::WHITE)]),
            ("drop-shadow(1px -1in 2px rgba(0, 0, 0, 0))", &[create_shadow(2.0, Color::TRANSPARENT)]),
        ];
        for (text, functions) in cases {
            assert_eq!(resolve_filter(text, 10.0), functions, "{text}");
        }
    }

    #[test]
    fn font_relative_lengths_follow_the_font_size() {
        let shadow = DropShadow { x: 80.0, y: -20.0, sigma: 16.0, color: Color::BLACK };
        assert_eq!(resolve_filter("drop-shadow(2em -1ex 1rem)", 40.0), [shadow]);
        for (font_size, sigma) in [(0.0, 4.0), (20.0, 4.0), (80.0, 8.0)] {
            assert_eq!(resolve_filter("blur(max(0.1em, 4px))", font_size), [Blur { sigma }]);
        }
        assert_ne!("blur(1em)".parse::<Filter>(), "blur(10px)".parse());
        assert_eq!("blur(1pc)".parse::<Filter>(), "BLUR(16px)".parse());
    }

    #[test]
    fn errors_name_the_invalid_token() {
        for (text, expected) in [
            ("blur 2px", r#"expected "(" directly after the function name, got "blur" at byte 0"#),
            ("sepia() blur(-1px)", r#"a non-negative length with a unit such as px, got "-1px" at byte 13"#),
            ("blur(calc(0))", r#"got "calc(0)" at byte 5"#),
            ("drop-shadow(rad 1px 1px)", r#"expected a known color name, got "rad" at byte 12"#),
            ("url(#glow)", r#"(SVG filters are not supported), got "url(" at byte 0"#),
        ] {
            let message = text.parse::<Filter>().unwrap_err().to_string();
            assert!(message.ends_with(expected), "{message}");
        }
    }

    #[test]
    fn invalid_filters_are_rejected() {
        let cases = "|inherit|blur 10px|blur (1px)|blur(10)|blur(-1px)|blur(10%)|blur(1px), blur(2px)|blur(1px) none|\
            none blur(1px)|blur(1px);|brightness(-1)|contrast(none)|sepia(1px)|hue-rotate(10)|drop-shadow()|\
            drop-shadow(1px)|drop-shadow(1px red 1px)|drop-shadow(1px 1px -1px)|drop-shadow(0 0 0 0)|\
            drop-shadow(red 0 0 red)|sharpen(1)";
        for text in cases.split('|') {
            let message = text.parse::<Filter>().expect_err(text).to_string();
            assert!(message.starts_with(&format!("invalid filter {text:?}: ")), "{message}");
        }
    }
}
