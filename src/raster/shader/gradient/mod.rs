//! Gradients, in two passes over a tile: each pixel's offset along the gradient, and then that offset's color.

mod interpolation;
mod kind;
mod lookup_table;

use self::interpolation::{OffsetTile, interpolate_colors};
use self::kind::{GradientKind, compute_angle_in_turns};
use self::lookup_table::look_up_colors;
use super::lanes::get_lane_coordinates;
use crate::geometry::{Matrix, PixelRect};
use crate::paint::Gradient;
use crate::simd::{Pixels, get_lane_count};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// A gradient in device space.
#[derive(Clone, Debug)]
pub(super) struct GradientShader {
    gradient: Gradient,
    kind: GradientKind,
}

impl GradientShader {
    /// Returns `None` if the gradient paints nothing.
    pub fn new(gradient: &Gradient, transform: &Matrix) -> Option<Self> {
        if !gradient.has_stops() {
            return None;
        }
        Some(Self { kind: GradientKind::new(gradient.geometry(), transform)?, gradient: gradient.clone() })
    }

    pub fn is_opaque(&self) -> bool {
        self.gradient.has_opaque_stops() && !matches!(self.kind, GradientKind::TwoPointConical { .. })
    }

    pub fn get_byte_count(&self) -> usize {
        self.gradient.get_max_byte_count()
    }

    /// Fills `buffer` with the pixels of `bounds`, and returns their stride.
    #[cfg_attr(optimized, inline(always))]
    pub fn shade<S: Simd>(&self, simd: S, bounds: PixelRect, buffer: &mut [u32]) -> usize {
        let is_horizontal = matches!(self.kind, GradientKind::Linear { offset, .. } if offset.y_step == 0.0);
        let is_vertical = matches!(self.kind, GradientKind::Linear { offset, .. } if offset.x_step == 0.0);
        let stride = bounds.width().next_multiple_of(get_lane_count::<S>());
        if is_horizontal {
            self.shade_lines::<S, false>(simd, bounds.with_rows(0..1), buffer);
            return 0;
        }
        if !is_vertical && bounds.width() > 1 {
            self.shade_lines::<S, false>(simd, bounds, buffer);
            return stride;
        }
        // Each row has one color. Rows are filled in reverse order, so that no color is overwritten before it is read.
        self.shade_lines::<S, true>(simd, bounds.with_columns(bounds.left..bounds.left + 1), buffer);
        for row in (0..bounds.height()).rev() {
            let pixels = Pixels::splat(simd, buffer[row]);
            for chunk in buffer[row * stride..][..stride].chunks_exact_mut(get_lane_count::<S>()) {
                pixels.store(chunk);
            }
        }
        stride
    }

    /// Shades the rows of `bounds`, or its columns if `IS_TRANSPOSED`, each as a whole number of SIMD vectors.
    #[simd]
    fn shade_lines<S: Simd, const IS_TRANSPOSED: bool>(&self, simd: S, bounds: PixelRect, buffer: &mut [u32]) {
        let lines = if IS_TRANSPOSED { bounds.left..bounds.right } else { bounds.rows() };
        let positions = if IS_TRANSPOSED { bounds.rows() } else { bounds.left..bounds.right };
        let stride = positions.len().next_multiple_of(get_lane_count::<S>());
        let values = &mut buffer[..stride * lines.len()];
        let mut min = S::f32s::splat(simd, f32::INFINITY);
        let mut max = S::f32s::splat(simd, f32::NEG_INFINITY);
        // The loop is instantiated for each kind, so that the `match` is outside it.
        macro_rules! store_offsets {
            (|$($equation:ident),*| $offsets:expr) => {
                for (line, line_values) in lines.zip(values.chunks_exact_mut(stride)) {
                    let line = S::f32s::splat(simd, line as f32);
                    let mut coordinates = get_lane_coordinates(simd, positions.start);
                    for chunk in line_values.chunks_exact_mut(get_lane_count::<S>()) {
                        let columns = if IS_TRANSPOSED { line } else { coordinates.to_float() };
                        let rows = if IS_TRANSPOSED { coordinates.to_float() } else { line };
                        $(let $equation = $equation.evaluate::<S>(columns, rows);)*
                        let offsets: S::f32s = $offsets;
                        min = min.min(offsets);
                        max = max.max(offsets);
                        offsets.bitcast::<S::u32s>().store_slice(chunk);
                        coordinates += get_lane_count::<S>() as i32;
                    }
                }
            };
        }
        match self.kind {
            GradientKind::Linear { offset, .. } => store_offsets!(|offset| offset),
            GradientKind::NestedRadial { x, y, bias, scale } => {
                store_offsets!(|x, y, bias| (bias + (x * x + y * y).sqrt()) * scale)
            }
            GradientKind::TwoPointConical { x, y, circles } => store_offsets!(|x, y| circles.solve_offsets::<S>(x, y)),
            GradientKind::Conic { x, y } => store_offsets!(|x, y| compute_angle_in_turns::<S>(x, y)),
        }
        let origin = if let GradientKind::Linear { origin, .. } = self.kind { origin } else { 0.0 };
        let tile = OffsetTile { values, stride, origin, min: min.reduce_min(), max: max.reduce_max() };
        let ramp = self.gradient.get_ramp();
        match &ramp.lookup_table {
            Some(table) => look_up_colors(simd, &ramp.segments, table, tile),
            None => interpolate_colors(simd, &ramp.segments, tile),
        }
    }
}
