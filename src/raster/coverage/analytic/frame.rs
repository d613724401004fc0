//! The stroke of an axis-aligned rectangle with mitered corners: an outer rectangle less an inner one.

use super::rect::round_to_bytes;
use crate::geometry::{Bounds, PixelRect};
use crate::raster::coverage::CoverageBuffer;
use crate::raster::coverage::buffer::{STRIP_HEIGHT, TILE_WIDTH};
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use std::ops::Range;

/// Insets are in fixed point, so that eight fit in a command.
const UNITS_PER_PIXEL: f32 = 4096.0;

/// Aligned as the other analytic shapes are, so that a command is written in whole words.
#[derive(Clone, Copy, Debug)]
#[repr(align(4))]
pub(crate) struct Frame {
    /// The distances of the outer and the inner rectangle from the left, top, right and bottom of the pixel bounds.
    insets: [[u16; 4]; 2],
}

impl Frame {
    /// With its fractional edge, a side of this thickness in pixels is within one tile, and its inset within a `u16`.
    pub const MAX_THICKNESS: f64 = 14.0;

    /// `bounds` is a subset of the pixels that `outer` touches.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn new(outer: Bounds, thickness: f64, bounds: Bounds) -> Self {
        let top_left = (outer.min - bounds.min).to_f32();
        let bottom_right = (bounds.max - outer.max).to_f32();
        let outer_insets = [top_left.x, top_left.y, bottom_right.x, bottom_right.y];
        // The cast clamps the negative inset of a side that is clipped away to zero.
        let to_fixed = |offset: f32| outer_insets.map(|inset| ((inset + offset) * UNITS_PER_PIXEL + 0.5) as u16);
        Self { insets: [to_fixed(0.0), to_fixed(thickness as f32)] }
    }

    /// The extents of the outer and the inner rectangle along `axis`, relative to pixel bounds of that `length`.
    #[cfg_attr(optimized, inline(always))]
    fn get_extents(&self, axis: usize, length: usize) -> [[f32; 2]; 2] {
        let to_extent = |insets: &[u16; 4]| {
            [f32::from(insets[axis]) / UNITS_PER_PIXEL, length as f32 - f32::from(insets[axis + 2]) / UNITS_PER_PIXEL]
        };
        [to_extent(&self.insets[0]), to_extent(&self.insets[1])]
    }

    /// The number of pixels at the start and at the end of `axis` that the inner rectangle does not span.
    #[cfg_attr(optimized, inline(always))]
    fn get_side_lengths(&self, axis: usize) -> [i32; 2] {
        [axis, axis + 2].map(|side| self.insets[1][side].div_ceil(UNITS_PER_PIXEL as u16).into())
    }

    /// Adds tiles for the left and the right side, and uniform rectangles for the rest of the top and the bottom.
    #[simd]
    pub(super) fn add_coverage<S: Simd>(
        &self,
        simd: S,
        bounds: PixelRect,
        rect: PixelRect,
        output: &mut CoverageBuffer,
    ) {
        let [outer_rows, inner_rows] = self.get_extents(1, bounds.height());
        let [left_width, right_width] = self.get_side_lengths(0);
        let middle_start = if bounds.width() <= TILE_WIDTH { bounds.right } else { bounds.left + left_width };
        let middle = middle_start..(bounds.right - right_width).max(middle_start);
        let [top_height, bottom_height] = self.get_side_lengths(1);
        let hollow_rows = bounds.top + top_height..bounds.bottom - bottom_height;

        for strip in rect.split_rows(STRIP_HEIGHT) {
            let first_row = strip.top - bounds.top;
            let outer_fractions = (compute_fractions(simd, first_row, outer_rows) * 255.0).to_array();
            let inner_fractions = (compute_fractions(simd, first_row, inner_rows) * 255.0).to_array();
            for columns in [bounds.left..middle.start, middle.end..bounds.right] {
                if !columns.is_empty() {
                    self.add_side(
                        simd,
                        bounds,
                        strip.with_columns(columns),
                        &hollow_rows,
                        [&outer_fractions, &inner_fractions],
                        output,
                    );
                }
            }
            if !middle.is_empty() {
                for (index, y) in strip.rows().enumerate().filter(|(_, y)| !hollow_rows.contains(y)) {
                    let coverage =
                        (outer_fractions[index % STRIP_HEIGHT] - inner_fractions[index % STRIP_HEIGHT] + 0.5) as u8;
                    output.add_uniform_rect(PixelRect::new(middle.start, y, middle.end, y + 1), coverage);
                }
            }
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn add_side<S: Simd>(
        &self,
        simd: S,
        bounds: PixelRect,
        tile_rect: PixelRect,
        hollow_rows: &Range<i32>,
        [outer_fractions, inner_fractions]: [&[f32; STRIP_HEIGHT]; 2],
        output: &mut CoverageBuffer,
    ) {
        let [outer_columns, inner_columns] = self.get_extents(0, bounds.width());
        let outer = compute_fractions(simd, tile_rect.left - bounds.left, outer_columns);
        let inner = compute_fractions(simd, tile_rect.left - bounds.left, inner_columns);
        let hollow_row = round_to_bytes((outer - inner) * 255.0);
        output.add_tiled_rect(tile_rect, output.get_next_tile_offset());
        output.push_tile_rows(
            tile_rect.height(),
            #[cfg_attr(optimized, inline(always))]
            |index| {
                if hollow_rows.contains(&(tile_rect.top + index as i32)) {
                    return hollow_row;
                }
                round_to_bytes(outer * outer_fractions[index] - inner * inner_fractions[index])
            },
        );
    }
}

/// The fraction of each of 16 consecutive pixels that lies within `extent`.
#[cfg_attr(optimized, inline(always))]
fn compute_fractions<S: Simd>(simd: S, first_pixel: i32, [start, end]: [f32; 2]) -> f32x16<S> {
    let positions = f32x16::from_fn(simd, |lane| lane as f32) + first_pixel as f32;
    ((positions + 1.0).min(end) - positions.max(start)).max(0.0)
}
