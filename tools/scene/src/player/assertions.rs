//! Queries and pixel assertions.

use super::Player;
use crate::expectation::{Expectation, image_data_to_json, number_to_json};
use crate::options::context_options_to_json;
use crate::setting::read_property;
use crate::{Id, PixelAssertion, Query, QueryAssertion, Result};
use scumble::{Context, Matrix};
use serde_json::{Value, json};
use std::hint::black_box;

impl Player<'_> {
    pub(super) fn run_query(
        &mut self,
        canvas: Id,
        QueryAssertion { query, expectation }: &QueryAssertion,
    ) -> Result<()> {
        let expectation = expectation.as_ref();
        let expected = expectation.map_or(&Value::Null, |expectation| &expectation.value);
        let ctx = &mut self.canvases[canvas as usize];
        match *query {
            Query::Property(ref name) => {
                let paint = expectation.and_then(|expectation| expectation.paint).map(|id| &self.paints[id as usize]);
                match name.as_str() {
                    "fillStyle" if paint == Some(&ctx.fill_style) => Ok(()),
                    "strokeStyle" if paint == Some(&ctx.stroke_style) => Ok(()),
                    _ => check_expectation(expectation, read_property(ctx, name)?, Value::from),
                }
            }
            Query::Constant(value) => check_expectation(expectation, value, Value::from),
            Query::ImageDataProperty(id, ref name) => {
                check_expectation(expectation, &self.image_data[id as usize], |data| {
                    image_data_to_json(data, expected)[name].take()
                })
            }
            Query::ImageData(ref source) => {
                let data = self.resolve_image_data(canvas, source)?;
                check_expectation(expectation, data, |data| image_data_to_json(&data, &expected["data"]))
            }
            Query::BitmapLength(id, axis) => {
                let bitmap = &self.bitmaps[id as usize];
                check_expectation(expectation, [bitmap.width(), bitmap.height()][axis], Value::from)
            }
            Query::ColorInterpolation(id) => check_expectation(
                expectation,
                self.get_gradient(id)?.color_interpolation_method().as_str(),
                Value::from,
            ),
            Query::HueInterpolation(id) => {
                check_expectation(expectation, self.get_gradient(id)?.hue_interpolation_method().as_str(), Value::from)
            }
            Query::ContextAttributes => {
                check_expectation(expectation, ctx.get_context_attributes(), context_options_to_json)
            }
            Query::LineDash => check_expectation(expectation, ctx.get_line_dash(), Value::from),
            Query::Transform => check_expectation(expectation, ctx.get_transform(), matrix_to_json),
            Query::IsPointInPath(path, [x, y], rule) => {
                let is_inside = match path {
                    None => ctx.is_point_in_path_with_rule(x, y, rule),
                    Some(id) => ctx.is_point_in_path_of_with_rule(&self.paths[id as usize], x, y, rule),
                };
                check_expectation(expectation, is_inside, Value::from)
            }
            Query::IsPointInStroke(path, [x, y]) => {
                let is_inside = match path {
                    None => ctx.is_point_in_stroke(x, y),
                    Some(id) => ctx.is_point_in_stroke_of(&self.paths[id as usize], x, y),
                };
                check_expectation(expectation, is_inside, Value::from)
            }
            #[cfg(feature = "text")]
            Query::MeasureText(ref text) => {
                check_expectation(expectation, ctx.measure_text(text), crate::text::metrics_to_json)
            }
        }
    }
}

/// Converts `actual` to JSON only if there is an `expectation`, so that a timed frame never pays for the conversion.
fn check_expectation<T>(expectation: Option<&Expectation>, actual: T, to_json: impl FnOnce(T) -> Value) -> Result<()> {
    let actual = black_box(actual);
    expectation.map_or(Ok(()), |expectation| expectation.check_result(&to_json(actual)))
}

fn matrix_to_json(Matrix { a, b, c, d, e, f }: Matrix) -> Value {
    json!({"matrix": ([a, b, c, d, e, f].map(number_to_json))})
}

pub(super) fn check_pixels(
    ctx: &mut Context,
    &PixelAssertion { position, color, tolerance }: &PixelAssertion,
) -> Result<()> {
    let is_mismatch =
        |pixel: &[u8; 4]| pixel.iter().zip(color).any(|(&actual, c)| (f64::from(actual) - c).abs() > tolerance);
    let mismatch = match position {
        Some([x, y]) => Some((x, y, ctx.pixel(x, y))).filter(|(.., pixel)| is_mismatch(pixel)),
        None => {
            let data = ctx.get_image_data(0, 0, ctx.width(), ctx.height())?;
            let width = data.width() as usize;
            let pixels = data.data().as_chunks().0;
            pixels.iter().position(is_mismatch).map(|i| ((i % width) as f64, (i / width) as f64, pixels[i]))
        }
    };
    let Some((x, y, pixel)) = mismatch else { return Ok(()) };
    Err(format!("pixel ({x}, {y}): expected {color:.0?} within {tolerance}, got {pixel:?}").into())
}
