//! The alpha mask of a shadow.

use super::blur::Blur;
use super::buffer::PixelBuffer;
use super::plan::plan_shadow;
use crate::geometry::{Bounds, PixelRect, Vector};
use crate::simd::round_to_byte;
use crate::surface::AlphaMask;
use fearless_simd::Level;
use std::ops::Range;

/// The `visible` part of the shadow of a source within `bounds`. `render_alpha` gives a rectangle of the source.
pub(crate) fn render_shadow_mask(
    level: Level,
    blur: Blur,
    bounds: PixelRect,
    visible: PixelRect,
    render_alpha: impl FnOnce(PixelRect) -> AlphaMask,
) -> AlphaMask {
    let (blur, source_bounds, output_bounds) = plan_shadow(blur, bounds, visible);
    if source_bounds.is_empty() {
        return AlphaMask::new(PixelRect::EMPTY);
    }
    blur.apply(level, render_alpha(source_bounds), output_bounds)
}

/// The `visible` part of a blurred rectangle, which is the product of a horizontal and a vertical profile.
pub(crate) fn blur_rect(rect: Bounds, sigma: f64, visible: PixelRect) -> AlphaMask {
    let blurred_bounds = Blur::new(sigma, Vector::zero()).get_output_bounds(PixelRect::from_bounds_round_out(rect));
    let mut mask = AlphaMask::new_transparent(blurred_bounds.intersection(visible));
    let bounds = mask.bounds;
    let width = bounds.width();
    let iter_profile = |pixels: Range<i32>, min: f64, max: f64| {
        pixels.map(move |pixel| {
            let center = f64::from(pixel) + 0.5;
            compute_normal_cdf(((center - min) / sigma) as f32) - compute_normal_cdf(((center - max) / sigma) as f32)
        })
    };
    let column_weights: Vec<f32> = iter_profile(bounds.left..bounds.right, rect.min.x, rect.max.x).collect();
    let mut previous_row_weight = f32::NAN;
    for (row_index, row_weight) in iter_profile(bounds.rows(), rect.min.y, rect.max.y).enumerate() {
        let row_start = row_index * width;
        if row_weight == previous_row_weight {
            mask.bytes.copy_within(row_start - width..row_start, row_start);
        } else {
            for (byte, column_weight) in mask.bytes[row_start..].iter_mut().zip(&column_weights) {
                *byte = round_to_byte(column_weight * (row_weight * 255.0));
            }
        }
        previous_row_weight = row_weight;
    }
    mask
}

/// The cumulative distribution function of the standard normal, within 3e-4 (Abramowitz and Stegun, 26.2.18).
fn compute_normal_cdf(z_score: f32) -> f32 {
    let x = z_score.abs().min(4.0);
    let tail = 0.5 / (1.0 + x * (0.196854 + x * (0.115194 + x * (0.000344 + x * 0.019527)))).powi(4);
    if z_score < 0.0 { tail } else { 1.0 - tail }
}
