//! [`color-mix()`](https://www.w3.org/TR/css-color-5/#color-mix).

use super::interpolation::{HueInterpolationMethod, create_premultiplied_interpolator};
use super::space::{CssSpace, FUNCTION_SPACES, FloatColor, PREDEFINED_SPACES, normalize_hue};
use crate::style::css::{NumericType, ParseResult, Parser, Scope};

/// A color to mix, and its percentage if that was specified.
#[derive(Clone, Copy)]
struct MixItem {
    color: FloatColor,
    percentage: Option<f64>,
}

type ColorParser = fn(&mut Parser) -> ParseResult<FloatColor>;

/// Parses the arguments of `color-mix()`, its colors with `parse_color`, and returns the mixed color.
pub(super) fn parse_mix_arguments(parser: &mut Parser, parse_color: ColorParser) -> ParseResult<FloatColor> {
    let (space, hue_method) = parse_interpolation_method(parser)?;
    let first = parse_item(parser, parse_color)?;
    // The second item is kept out of the vector, so that the usual mix of two colors does not allocate.
    let second = if parser.consume_delimiter(b',') { Some(parse_item(parser, parse_color)?) } else { None };
    let mut remaining_items = Vec::new();
    while parser.consume_delimiter(b',') {
        remaining_items.push(parse_item(parser, parse_color)?);
    }
    Ok(mix_items(first, second.into_iter().chain(remaining_items.iter().copied()), space, hue_method))
}

/// Parses `in <space> [<direction> hue]?,`. Without it, colors mix in Oklab.
fn parse_interpolation_method(parser: &mut Parser) -> ParseResult<(CssSpace, HueInterpolationMethod)> {
    if !parser.consume_keyword("in") {
        return Ok((CssSpace::Oklab, HueInterpolationMethod::Shorter));
    }
    let space = (parser.consume_listed_keyword(PREDEFINED_SPACES))
        .or_else(|| parser.consume_listed_keyword(FUNCTION_SPACES))
        .ok_or_else(|| parser.reject_next("a color space such as srgb or oklch"))?;
    let mut hue_methods = HueInterpolationMethod::ALL.iter().copied();
    let hue_method = space.hue_index().and_then(|_| hue_methods.find(|method| parser.consume_keyword(method.as_str())));
    if hue_method.is_some() && !parser.consume_keyword("hue") {
        return Err(parser.reject_next("\"hue\""));
    }
    parser.expect_comma()?;
    Ok((space, hue_method.unwrap_or(HueInterpolationMethod::Shorter)))
}

/// Parses a color with an optional percentage before or after it.
fn parse_item(parser: &mut Parser, parse_color: ColorParser) -> ParseResult<MixItem> {
    let leading_percentage = parse_optional_percentage(parser)?;
    let color = parse_color(parser)?;
    let percentage = if leading_percentage.is_some() { leading_percentage } else { parse_optional_percentage(parser)? };
    Ok(MixItem { color, percentage })
}

fn parse_optional_percentage(parser: &mut Parser) -> ParseResult<Option<f64>> {
    const EXPECTED: &str = "a percentage from 0% to 100%";
    if !parser.is_at_numeric() {
        return Ok(None);
    }
    let numeric = parser.parse_numeric(&Scope::EMPTY, EXPECTED)?;
    numeric.restrict(NumericType::PERCENTAGE, 0.0..=100.0).map(Some).ok_or_else(|| parser.reject_previous(EXPECTED))
}

/// Mixes the items from left to right. Items without a percentage divide the remainder of 100% equally, and a total
/// below 100% scales the result's alpha.
fn mix_items(
    first: MixItem,
    other_items: impl Iterator<Item = MixItem> + Clone,
    space: CssSpace,
    hue_method: HueInterpolationMethod,
) -> FloatColor {
    let percentages = std::iter::once(first).chain(other_items.clone()).map(|item| item.percentage);
    let specified_sum: f64 = percentages.clone().flatten().sum();
    let omitted_count = percentages.filter(Option::is_none).count();
    let get_weight = |item: MixItem| {
        item.percentage.unwrap_or_else(|| (100.0 - specified_sum).max(0.0) / omitted_count as f64) / 100.0
    };

    let mut mixed = first.color.to_space(space);
    let mut total_weight = get_weight(first);
    for item in other_items {
        let weight = get_weight(item);
        total_weight += weight;
        let progress = if total_weight > 0.0 { weight / total_weight } else { 0.5 };
        mixed = interpolate_colors(mixed, item.color.to_space(space), progress as f32, hue_method);
    }
    FloatColor { alpha: mixed.alpha * total_weight.min(1.0) as f32, is_derived: true, ..mixed }
}

/// Interpolates two colors of one space with premultiplied alpha.
fn interpolate_colors(
    start: FloatColor,
    end: FloatColor,
    progress: f32,
    hue_method: HueInterpolationMethod,
) -> FloatColor {
    let result = create_premultiplied_interpolator([start, end], hue_method).eval(progress);
    let [mut components @ .., alpha] = result.components;
    if let Some(index) = start.space.hue_index() {
        components[index] = normalize_hue(components[index].into());
    }
    FloatColor { components, alpha, missing: result.flags.missing(), ..start }
}
