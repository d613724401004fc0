//! The steps that need the library's `text` feature.

use crate::arguments::parse_number;
use crate::expectation::number_to_json;
use crate::{PaintTarget, Result, TextCall};
use scumble::{Context, FontFace, Fonts, TextMetrics};
use serde_json::Value;
use std::path::Path;

pub(crate) fn register_font(fonts: &Fonts, file: &Path, step: &Value) -> Result<()> {
    let weight = match &step["weight"] {
        Value::Null => 400.0,
        Value::String(name) if name == "normal" => 400.0,
        Value::String(name) if name == "bold" => 700.0,
        Value::String(digits) => digits.parse().map_err(|_| format!("invalid font `weight` {digits:?}"))?,
        other => parse_number(other).ok_or_else(|| format!("invalid font `weight` {other}"))?,
    };
    let family = step["family"].as_str().ok_or("missing key `family`")?;
    let style = step["style"].as_str().unwrap_or("normal");
    let mut face = FontFace::new(family).weight(weight);
    face = match style.strip_prefix("oblique ").and_then(|angle| angle.strip_suffix("deg")?.parse::<f64>().ok()) {
        Some(degrees) => face.oblique_angle(degrees),
        None => face.style(style.parse()?),
    };
    if let Some(stretch) = step["stretch"].as_str() {
        face = face.stretch(stretch.parse()?);
    }
    Ok(fonts.register_as(file, face)?)
}

pub(crate) fn draw_text(ctx: &mut Context, TextCall { target, text, position: [x, y], max_width }: &TextCall) {
    match (target, max_width) {
        (PaintTarget::Fill, None) => ctx.fill_text(text, x, y),
        (PaintTarget::Fill, Some(width)) => ctx.fill_text_with_max_width(text, x, y, width),
        (PaintTarget::Stroke, None) => ctx.stroke_text(text, x, y),
        (PaintTarget::Stroke, Some(width)) => ctx.stroke_text_with_max_width(text, x, y, width),
    }
}

pub(crate) fn metrics_to_json(metrics: TextMetrics) -> Value {
    let fields = [
        ("width", metrics.width),
        ("actualBoundingBoxLeft", metrics.actual_bounding_box_left),
        ("actualBoundingBoxRight", metrics.actual_bounding_box_right),
        ("actualBoundingBoxAscent", metrics.actual_bounding_box_ascent),
        ("actualBoundingBoxDescent", metrics.actual_bounding_box_descent),
        ("fontBoundingBoxAscent", metrics.font_bounding_box_ascent),
        ("fontBoundingBoxDescent", metrics.font_bounding_box_descent),
        ("emHeightAscent", metrics.em_height_ascent),
        ("emHeightDescent", metrics.em_height_descent),
        ("hangingBaseline", metrics.hanging_baseline),
        ("alphabeticBaseline", metrics.alphabetic_baseline),
        ("ideographicBaseline", metrics.ideographic_baseline),
    ];
    fields.into_iter().map(|(name, value)| (name, number_to_json(value))).collect()
}
