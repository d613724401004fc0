//! The `<color>` grammar of CSS Color 4 and 5, except for the arguments of `color-mix()`.
//!
//! The `color` crate's parser is not used for functions: it accepts forms that browsers reject, such as
//! `rgb(100%, 0, 0)`, and has no math functions or relative colors.

use super::Color;
use super::literal::{decode_hex_color, find_named_color};
use super::mix::parse_mix_arguments;
use super::space::{ALPHA_INDEX, CssSpace, FUNCTION_SPACES, FloatColor, PREDEFINED_SPACES, normalize_hue};
use crate::error::{Error, Result};
use crate::style::css::{self, Name, Numeric, NumericType, ParseResult, Parser, Scope, Token};
use std::str::FromStr;

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        css::parse(text, "color", parse_color)
    }
}

#[cfg_attr(optimized, inline(always))]
pub(crate) fn parse_color(parser: &mut Parser) -> ParseResult<Color> {
    match parser.next_token_likely_name() {
        Token::Function(name) => parse_function(parser, name).map(Color::from_float),
        token => resolve_literal(parser, token),
    }
}

/// Parses a color that is the operand of another.
fn parse_operand(parser: &mut Parser) -> ParseResult<FloatColor> {
    match parser.next_token() {
        Token::Function(name) => parse_function(parser, name),
        token => {
            let [red, green, blue, alpha] = resolve_literal(parser, token)?.to_rgba8().map(f32::from);
            Ok(FloatColor::new(CssSpace::Rgb, [red, green, blue], alpha / 255.0))
        }
    }
}

#[cfg_attr(optimized, inline(always))]
fn resolve_literal(parser: &Parser, token: Token) -> ParseResult<Color> {
    let (color, expected) = match token {
        Token::Hash(digits) => (decode_hex_color(&digits.unescape()), "3, 4, 6 or 8 hex digits after \"#\""),
        Token::Identifier(name) => (find_named_color(&name.unescape()), "a known color name"),
        _ => (None, "a color name, a hex color or a function such as rgb()"),
    };
    color.ok_or_else(|| parser.reject_previous(expected))
}

/// Parses the rest of the function `name`.
#[cfg_attr(optimized, inline(always))]
fn parse_function(parser: &mut Parser, name: Name) -> ParseResult<FloatColor> {
    const LEGACY_NAMES: &[(&str, CssSpace)] =
        &[("rgba", CssSpace::Rgb), ("rgb", CssSpace::Rgb), ("hsla", CssSpace::Hsl)];
    let space = name.look_up(LEGACY_NAMES).or_else(|| name.look_up(FUNCTION_SPACES));
    if space.is_some() || name.matches("color") {
        parser.parse_block(|parser| parse_arguments(parser, space))
    } else if name.matches("color-mix") {
        parser.parse_block(|parser| parse_mix_arguments(parser, parse_operand))
    } else if name.matches("light-dark") {
        // A canvas has the light color scheme.
        parser.parse_block(|parser| {
            let light_color = parse_operand(parser)?;
            parser.expect_comma()?;
            parse_operand(parser).and(Ok(light_color))
        })
    } else {
        Err(parser.reject_previous(
            "rgb(), hsl(), hwb(), lab(), lch(), oklab(), oklch(), color(), color-mix() or light-dark()",
        ))
    }
}

/// How a function interprets one argument. The number is the value of 100%.
#[derive(Clone, Copy)]
enum Channel {
    Hue,
    /// Clamped between 0% and 100%.
    Bounded(f64),
    NonNegative(f64),
    Unbounded(f64),
}

const ALPHA_CHANNEL: Channel = Channel::Bounded(1.0);

impl Channel {
    /// The channels of `space`. A relative color in a legacy space is not clamped, so it can leave the sRGB gamut.
    #[inline]
    fn list_for_space(space: CssSpace, is_relative: bool) -> [Self; 3] {
        use Channel::*;
        match space {
            CssSpace::Rgb if is_relative => [Unbounded(255.0); 3],
            CssSpace::Hsl | CssSpace::Hwb if is_relative => [Hue, Unbounded(100.0), Unbounded(100.0)],
            CssSpace::Rgb => [Bounded(255.0); 3],
            CssSpace::Hsl => [Hue, Bounded(100.0), Bounded(100.0)],
            CssSpace::Hwb => [Hue, NonNegative(100.0), NonNegative(100.0)],
            CssSpace::Lab => [Bounded(100.0), Unbounded(125.0), Unbounded(125.0)],
            CssSpace::Lch => [Bounded(100.0), NonNegative(150.0), Hue],
            CssSpace::Oklab => [Bounded(1.0), Unbounded(0.4), Unbounded(0.4)],
            CssSpace::Oklch => [Bounded(1.0), NonNegative(0.4), Hue],
            _ => [Unbounded(1.0); 3],
        }
    }

    /// Parses this channel's argument, and returns its value and the type that it was written in.
    #[cfg_attr(optimized, inline(always))]
    fn parse_value(self, parser: &mut Parser, scope: &Scope) -> ParseResult<(f32, NumericType)> {
        let expected = if matches!(self, Self::Hue) { "a number or an angle" } else { "a number or a percentage" };
        let Numeric { value, value_type, .. } = parser.parse_numeric(scope, expected)?;
        let is_number = value_type == NumericType::NUMBER;
        let resolve = |basis: f64| if is_number { value } else { value * basis / 100.0 };
        let component = match self {
            Self::Hue if is_number || value_type == NumericType::ANGLE => normalize_hue(value),
            Self::Hue => return Err(parser.reject_previous(expected)),
            _ if !is_number && value_type != NumericType::PERCENTAGE => return Err(parser.reject_previous(expected)),
            Self::Bounded(basis) => resolve(basis).clamp(0.0, basis) as f32,
            Self::NonNegative(basis) => resolve(basis).max(0.0) as f32,
            Self::Unbounded(basis) => resolve(basis) as f32,
        };
        Ok((component, value_type))
    }
}

/// Parses the arguments of the function for `space`, or of `color()` if it is `None`.
#[cfg_attr(optimized, inline(always))]
fn parse_arguments(parser: &mut Parser, space: Option<CssSpace>) -> ParseResult<FloatColor> {
    let origin = if parser.consume_keyword("from") { Some(parse_operand(parser)?) } else { None };
    let space = space.or_else(|| parser.consume_listed_keyword(PREDEFINED_SPACES)).ok_or_else(|| {
        parser.reject_next(
            "srgb, srgb-linear, display-p3, display-p3-linear, a98-rgb, prophoto-rgb, rec2020, xyz, xyz-d50 or xyz-d65",
        )
    })?;
    if let Some(origin) = origin {
        return parse_relative_channels(parser, origin.to_space(space));
    }
    let mut color = FloatColor::new(space, [0.0; 3], 1.0);
    if parser.consume_keyword("none") {
        color.missing.insert(0);
    } else {
        let [first_channel, ..] = Channel::list_for_space(space, false);
        let (first_component, first_type) = first_channel.parse_value(parser, &Scope::EMPTY)?;
        color.components[0] = first_component;
        if matches!(space, CssSpace::Rgb | CssSpace::Hsl) && parser.consume_delimiter(b',') {
            return parse_legacy_channels(parser, color, first_type);
        }
    }
    parse_modern_channels(parser, color, 1, &Scope::EMPTY)
}

/// Parses the comma-separated syntax of `rgb()` and `hsl()` after its first comma.
#[cfg_attr(optimized, inline(always))]
fn parse_legacy_channels(
    parser: &mut Parser,
    mut color: FloatColor,
    first_type: NumericType,
) -> ParseResult<FloatColor> {
    let (channel, required_type, expected) = match (color.space, first_type) {
        (CssSpace::Hsl, _) => (Channel::Bounded(100.0), NumericType::PERCENTAGE, "a percentage"),
        (_, NumericType::NUMBER) => (Channel::Bounded(255.0), first_type, "a number like the first channel"),
        _ => (Channel::Bounded(255.0), first_type, "a percentage like the first channel"),
    };
    for (index, destination) in color.components[1..].iter_mut().enumerate() {
        if index > 0 {
            parser.expect_comma()?;
        }
        let (component, value_type) = channel.parse_value(parser, &Scope::EMPTY)?;
        if value_type != required_type {
            return Err(parser.reject_previous(expected));
        }
        *destination = component;
    }
    if parser.consume_delimiter(b',') {
        (color.alpha, _) = ALPHA_CHANNEL.parse_value(parser, &Scope::EMPTY)?;
    }
    Ok(color)
}

/// Parses the space-separated channels from `first_index` on, and the optional alpha, into `color`.
fn parse_modern_channels(
    parser: &mut Parser,
    mut color: FloatColor,
    first_index: usize,
    scope: &Scope,
) -> ParseResult<FloatColor> {
    let channels = Channel::list_for_space(color.space, color.is_derived);
    let mut parse_component = |parser: &mut Parser, index: usize, channel: Channel| {
        if parser.consume_keyword("none") {
            color.missing.insert(index);
            return Ok(0.0);
        }
        channel.parse_value(parser, scope).map(|(component, _)| component)
    };
    for (index, channel) in channels.into_iter().enumerate().skip(first_index) {
        color.components[index] = parse_component(parser, index, channel)?;
    }
    if parser.consume_delimiter(b'/') {
        color.alpha = parse_component(parser, ALPHA_INDEX, ALPHA_CHANNEL)?;
    } else if !parser.is_at_block_end() {
        return Err(parser.reject_next("\"/\" or \")\""));
    }
    Ok(color)
}

/// Parses the channels of a relative color. `origin` is in the color's space, and provides the default alpha.
fn parse_relative_channels(parser: &mut Parser, origin: FloatColor) -> ParseResult<FloatColor> {
    let names = origin.space.channel_names();
    let [first, second, third] = [0, 1, 2].map(|index| (names[index], f64::from(origin.components[index])));
    let variables = [first, second, third, ("alpha", origin.alpha.into())];
    let color = FloatColor { is_derived: true, ..FloatColor::new(origin.space, [0.0; 3], origin.alpha) };
    parse_modern_channels(parser, color, 0, &Scope { variables: &variables, ..Scope::EMPTY })
}
