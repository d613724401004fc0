//! Affine functions of the pixel position.

use super::lanes::get_lane_coordinates;
use crate::geometry::{Matrix, PixelRect};
use fearless_simd::prelude::*;

/// These limits keep every value finite in `f32`, and its square too on any canvas.
const MAX_STEP: f64 = 1e11;
const MAX_CONSTANT: f64 = 1e18;

/// `x_step * x + y_step * y + constant`: the value of an affine function at the center of the pixel `(x, y)`.
///
/// It is evaluated from each pixel's own coordinates, never by forward differencing, so the result does not depend on
/// where a tile or a SIMD vector starts. Rounding to `f32` moves it by less than 1/100 pixel on the largest canvas.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlaneEquation {
    pub x_step: f32,
    pub y_step: f32,
    pub constant: f32,
}

impl PlaneEquation {
    /// The function `a x + b y + c` of device space.
    pub fn new(a: f64, b: f64, c: f64) -> Self {
        // Unlike `f64::clamp`, this replaces NaN.
        let clamp_magnitude = |value: f64, limit: f64| value.max(-limit).min(limit) as f32;
        Self {
            x_step: clamp_magnitude(a, MAX_STEP),
            y_step: clamp_magnitude(b, MAX_STEP),
            constant: clamp_magnitude(c + (a + b) / 2.0, MAX_CONSTANT),
        }
    }

    /// `scale * x + offset`, where `x` is the first coordinate of the point transformed by `matrix`.
    pub fn from_matrix_x(matrix: &Matrix, scale: f64, offset: f64) -> Self {
        Self::new(matrix.a * scale, matrix.c * scale, matrix.e * scale + offset)
    }

    /// `scale * y`, where `y` is the second coordinate of the point transformed by `matrix`.
    pub fn from_matrix_y(matrix: &Matrix, scale: f64) -> Self {
        Self::new(matrix.b * scale, matrix.d * scale, matrix.f * scale)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn evaluate<S: Simd>(self, columns: S::f32s, rows: S::f32s) -> S::f32s {
        columns * self.x_step + (rows * self.y_step + self.constant)
    }

    /// The values at `(0, top)` and the pixels below it. Adding `x * x_step` gives the rest of each row.
    #[cfg_attr(optimized, inline(always))]
    pub fn evaluate_row_starts<S: Simd>(self, simd: S, top: i32) -> S::f32s {
        get_lane_coordinates(simd, top).to_float::<S::f32s>() * self.y_step + self.constant
    }

    /// The minimum and the maximum over `bounds`, with the rounding of [`evaluate`](Self::evaluate).
    pub fn compute_min_max(self, bounds: PixelRect) -> [f32; 2] {
        let [left, right] = [bounds.left, bounds.right - 1].map(|x| x as f32 * self.x_step);
        let [top, bottom] = [bounds.top, bounds.bottom - 1].map(|y| y as f32 * self.y_step + self.constant);
        [left.min(right) + top.min(bottom), left.max(right) + top.max(bottom)]
    }
}
