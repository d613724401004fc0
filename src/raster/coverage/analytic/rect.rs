//! Axis-aligned rectangles with fractional edges. Their coverage is the product of a horizontal and a vertical factor.

use crate::geometry::PixelRect;
use crate::raster::coverage::buffer::{STRIP_HEIGHT, TILE_WIDTH};
use crate::raster::coverage::{CoverageBuffer, CoverageRect};
use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    /// The distances from the left, top, right and bottom of its pixel bounds. Each is less than one pixel.
    pub(super) insets: [f32; 4],
}

impl Rect {
    #[inline]
    pub(super) fn get_opaque_rect(&self, bounds: PixelRect) -> PixelRect {
        let [left, top, right, bottom] = self.insets.map(|inset| i32::from(inset > 0.0));
        PixelRect::new(bounds.left + left, bounds.top + top, bounds.right - right, bounds.bottom - bottom)
    }

    /// The coverage of `rect`, which is at most one tile of `bounds`, followed by a row of padding.
    #[cfg_attr(optimized, inline(always))]
    pub fn compute_tile<S: Simd>(
        &self,
        simd: S,
        bounds: PixelRect,
        rect: PixelRect,
    ) -> [[u8; TILE_WIDTH]; STRIP_HEIGHT + 1] {
        debug_assert!(Self::is_one_tile(rect), "rect {rect:?} is larger than a tile");
        let x = f32x16::from_fn(simd, |x| x as f32) + (rect.left - bounds.left) as f32;
        let right = (bounds.right - bounds.left) as f32 - self.insets[2];
        let column_fractions = ((x + 1.0).min(right) - x.max(self.insets[0])).max(0.0);
        let mut rows = [round_to_bytes(column_fractions * 255.0); _];
        rows[0] = round_to_bytes(column_fractions * self.get_row_coverage(bounds, rect.top));
        rows[(rect.bottom - 1 - rect.top) as usize % STRIP_HEIGHT] =
            round_to_bytes(column_fractions * self.get_row_coverage(bounds, rect.bottom - 1));
        rows
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn is_one_tile(rect: PixelRect) -> bool {
        rect.width() <= TILE_WIDTH && rect.height() <= STRIP_HEIGHT
    }

    /// The vertical factor of row `y`, from 0 to 255.
    #[cfg_attr(optimized, inline(always))]
    fn get_row_coverage(&self, bounds: PixelRect, y: i32) -> f32 {
        get_covered_fraction(y, bounds.rows(), [self.insets[1], self.insets[3]]) * 255.0
    }

    /// Visits the coverage within `rect` as up to nine uniform rectangles: the corners, the sides and the interior.
    pub fn for_each_uniform_rect(&self, bounds: PixelRect, rect: PixelRect, visit: &mut dyn FnMut(CoverageRect<'_>)) {
        for rows in split_at_borders(bounds.rows(), rect.rows()) {
            for columns in split_at_borders(bounds.left..bounds.right, rect.left..rect.right) {
                let fraction =
                    get_covered_fraction(columns.start, bounds.left..bounds.right, [self.insets[0], self.insets[2]]);
                let coverage = (fraction * self.get_row_coverage(bounds, rows.start) + 0.5) as u8;
                visit(CoverageRect::new_uniform(rect.with_rows(rows.clone()).with_columns(columns), coverage));
            }
        }
    }

    /// Adds tiles for the first and the last tile column, and uniform rectangles between them.
    #[simd]
    pub(super) fn add_coverage<S: Simd>(
        &self,
        simd: S,
        bounds: PixelRect,
        rect: PixelRect,
        output: &mut CoverageBuffer,
    ) {
        let last_tile_x = (bounds.width() - 1) / TILE_WIDTH * TILE_WIDTH;
        for tile_x in [0, last_tile_x].into_iter().take(1 + usize::from(last_tile_x > 0)) {
            let left = bounds.left + tile_x as i32;
            let side = rect.with_columns(left..bounds.right.min(left + TILE_WIDTH as i32));
            for strip in side.split_rows(STRIP_HEIGHT) {
                let rows = self.compute_tile(simd, bounds, strip);
                output.add_tiled_rect(strip, output.get_next_tile_offset());
                output.push_tile_rows(STRIP_HEIGHT, |y| rows[y]);
            }
        }
        if last_tile_x > TILE_WIDTH {
            let interior = rect.with_columns(bounds.left + TILE_WIDTH as i32..bounds.left + last_tile_x as i32);
            for rows in split_at_borders(bounds.rows(), rect.rows()) {
                let coverage = (self.get_row_coverage(bounds, rows.start) + 0.5) as u8;
                output.add_uniform_rect(interior.with_rows(rows), coverage);
            }
        }
    }
}

/// The fraction of the pixel at `position` that `extent` covers along one axis, less an inset at each end.
#[cfg_attr(optimized, inline(always))]
fn get_covered_fraction(position: i32, extent: Range<i32>, [start_inset, end_inset]: [f32; 2]) -> f32 {
    let start_inset = if position == extent.start { start_inset } else { 0.0 };
    let end_inset = if position + 1 == extent.end { end_inset } else { 0.0 };
    1.0 - start_inset - end_inset
}

/// The nonempty intersections of `range` with the first pixel, the interior and the last pixel of `extent`.
#[cfg_attr(optimized, inline(always))]
fn split_at_borders(extent: Range<i32>, range: Range<i32>) -> impl Iterator<Item = Range<i32>> {
    let start = (extent.start + 1).max(range.start).min(range.end);
    let end = (extent.end - 1).min(range.end).max(start);
    [range.start..start, start..end, end..range.end].into_iter().filter(|part| !part.is_empty())
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn round_to_bytes<S: Simd>(coverage: f32x16<S>) -> [u8; TILE_WIDTH] {
    let (low, high) = (coverage + 0.5).to_int::<i32x16<S>>().bitcast::<u32x16<S>>().split();
    let (low, high) = low.relaxed_narrow(high).split();
    low.relaxed_narrow(high).to_array()
}
