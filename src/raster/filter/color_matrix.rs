//! The filter functions that map each pixel independently, with the formulas of Filter Effects Level 1.

use crate::simd::{Pixels, dispatch, get_lane_count};
use crate::style::FilterFunction;
use crate::surface::{Band, Surface};
use fearless_simd::{Level, prelude::*};
use fearless_simd_macros::simd;

type Matrix3 = [[f64; 3]; 3];

const IDENTITY: Matrix3 = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const GRAYSCALE: Matrix3 = [[0.2126, 0.7152, 0.0722]; 3];
const LUMINANCE: Matrix3 = [[0.213, 0.715, 0.072]; 3];
const SEPIA: Matrix3 = [[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]];
const HUE_ROTATE_SINE: Matrix3 = [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];

/// A larger amount gives the same 8-bit colours, and would lose precision in `f32`.
const MAX_AMOUNT: f64 = 1e4;

/// At most this many pixels times matrices are faster than waking a thread.
const MAX_SERIAL_COST: usize = 1 << 17;

/// An affine transform of unpremultiplied colours.
#[derive(Clone, Copy, Debug)]
pub(super) struct ColorMatrix {
    rows: [[f32; 3]; 3],
    /// Added to red, green and blue, which range from 0 to 1.
    offset: f32,
    opacity: f32,
}

impl ColorMatrix {
    /// `None` for the functions that move pixels.
    pub fn new(function: FilterFunction) -> Option<Self> {
        let interpolate_to =
            |rows: Matrix3, amount: f64| Self::from_weighted_sum([(IDENTITY, 1.0 - amount), (rows, amount)]);
        let create_linear =
            |slope: f64, offset: f64| Self { offset: offset as f32, ..Self::from_weighted_sum([(IDENTITY, slope)]) };
        Some(match function {
            FilterFunction::Brightness(amount) => create_linear(amount.min(MAX_AMOUNT), 0.0),
            FilterFunction::Contrast(amount) => {
                create_linear(amount.min(MAX_AMOUNT), 0.5 - 0.5 * amount.min(MAX_AMOUNT))
            }
            FilterFunction::Grayscale(amount) => interpolate_to(GRAYSCALE, amount),
            FilterFunction::HueRotate(angle) => {
                let (sin, cos) = angle.sin_cos();
                Self::from_weighted_sum([(IDENTITY, cos), (LUMINANCE, 1.0 - cos), (HUE_ROTATE_SINE, sin)])
            }
            FilterFunction::Invert(amount) => create_linear(1.0 - 2.0 * amount, amount),
            FilterFunction::Opacity(amount) => Self { opacity: amount as f32, ..create_linear(1.0, 0.0) },
            FilterFunction::Saturate(amount) => interpolate_to(LUMINANCE, 1.0 - amount.min(MAX_AMOUNT)),
            FilterFunction::Sepia(amount) => interpolate_to(SEPIA, amount),
            FilterFunction::Blur { .. } | FilterFunction::DropShadow { .. } => return None,
        })
    }

    fn from_weighted_sum<const N: usize>(terms: [(Matrix3, f64); N]) -> Self {
        let sum_entries =
            |row: usize, column: usize| terms.iter().map(|(rows, weight)| rows[row][column] * weight).sum::<f64>();
        Self {
            rows: [0, 1, 2].map(|row| [0, 1, 2].map(|column| sum_entries(row, column) as f32)),
            offset: 0.0,
            opacity: 1.0,
        }
    }

    /// Works on premultiplied channels: the offset and the upper limit are multiplied by alpha.
    #[cfg_attr(optimized, inline(always))]
    fn apply<S: Simd>(&self, [r, g, b, a]: [S::f32s; 4]) -> [S::f32s; 4] {
        let mut result = [a * self.opacity; 4];
        for (channel, [r_weight, g_weight, b_weight]) in result.iter_mut().zip(self.rows) {
            *channel = (r * r_weight + g * g_weight + b * b_weight + a * self.offset).max(0.0).min(a) * self.opacity;
        }
        result
    }
}

/// Applies `matrices` in order, with no rounding between them.
pub(super) fn apply_color_matrices(level: Level, surface: &mut Surface, matrices: &[ColorMatrix]) {
    if surface.get_dirty_rect().pixel_count() * matrices.len() <= MAX_SERIAL_COST {
        return surface.iter_bands().for_each(|band| dispatch!(level, simd => transform_band(simd, band, matrices)));
    }
    let matrices = matrices.to_vec();
    surface.for_each_band(true, move |band| dispatch!(level, simd => transform_band(simd, band, &matrices)));
}

/// Transparent pixels stay transparent, so a vector may extend past the dirty rectangle.
#[simd]
fn transform_band<S: Simd>(simd: S, mut band: Band<'_>, matrices: &[ColorMatrix]) {
    let dirty_rect = *band.dirty_rect;
    for y in dirty_rect.rows() {
        let row = &mut band.get_pixels_from(dirty_rect.with_rows(y..y + 1))
            [..dirty_rect.width().next_multiple_of(get_lane_count::<S>())];
        for pixels in row.chunks_exact_mut(get_lane_count::<S>()) {
            let mut channels = Pixels::load(simd, pixels).to_channels();
            for matrix in matrices {
                channels = matrix.apply::<S>(channels);
            }
            Pixels::<S>::from_channels(channels).store(pixels);
        }
    }
}
