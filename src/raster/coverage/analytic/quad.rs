//! Small convex quadrilaterals and triangles: short line segments, rotated squares and the cells of meshes.
//!
//! Each SIMD lane is one column. Within a column, the area below an edge and above a height `y` is a closed form in
//! `y`: zero, then quadratic, then linear. The signed sum over the edges is the shape's area above `y`, and its
//! differences are the exact coverage of the pixels. Evaluating every pixel is faster than scan conversion at this size.

use crate::geometry::{Bounds, PixelRect, Point, compute_corner_bounds};
use crate::raster::coverage::CoverageBuffer;
use crate::raster::coverage::buffer::STRIP_HEIGHT;
use crate::simd::round_to_i16;
use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use fearless_simd_macros::simd;

/// Coordinates are in fixed point, so that four corners fit in a command.
const UNITS_PER_PIXEL: f32 = 1024.0;
/// In pixels. Every coordinate then fits in an `i16`, whichever part of the polygon is visible.
const MAX_SIDE: f64 = 30.0;
/// Above this, scan conversion is faster.
const MAX_BOUNDS_AREA: f64 = 400.0;
/// The number of columns that are evaluated together.
const COLUMN_COUNT: usize = 8;
/// Keeps divisors nonzero. It is far below the resolution of the coordinates.
const MIN_LENGTH: f32 = 1e-6;

/// Aligned as the other analytic shapes are, so that a command is written in whole words.
#[derive(Clone, Copy, Debug)]
#[repr(align(4))]
pub(crate) struct Quad {
    xs: [i16; 4],
    ys: [i16; 4],
}

/// The part of an edge within each column.
#[derive(Clone, Copy)]
struct ClippedEdge<S: Simd> {
    top: f32x8<S>,
    height: f32x8<S>,
    /// Negative for an edge that points left.
    width: f32x8<S>,
    /// `width / (2 * height)`.
    half_slope: f32x8<S>,
}

impl Quad {
    /// Whether a convex polygon with these `corners` is small enough. It does not depend on the clip, so neither does
    /// the coverage.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_suitable(corners: &[Point; 4]) -> bool {
        let size = compute_corner_bounds(corners).size();
        (size.width <= MAX_SIDE) & (size.height <= MAX_SIDE) & (size.area() <= MAX_BOUNDS_AREA)
    }

    /// `bounds` is a nonempty subset of the pixels that the polygon touches.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn new(corners: &[Point; 4], bounds: Bounds) -> Self {
        let to_fixed = |offset: f64| round_to_i16(offset as f32 * UNITS_PER_PIXEL);
        Self {
            xs: corners.map(|corner| to_fixed(corner.x - bounds.min.x)),
            ys: corners.map(|corner| to_fixed(corner.y - bounds.min.y)),
        }
    }

    #[simd]
    pub(super) fn add_coverage<S: Simd>(
        &self,
        simd: S,
        bounds: PixelRect,
        rect: PixelRect,
        output: &mut CoverageBuffer,
    ) {
        let xs = self.xs.map(|x| f32::from(x) / UNITS_PER_PIXEL);
        let ys = self.ys.map(|y| f32::from(y) / UNITS_PER_PIXEL);
        for left in (rect.left..rect.right).step_by(COLUMN_COUNT) {
            let columns = f32x8::from_fn(simd, |lane| lane as f32) + (left - bounds.left) as f32;
            let edges = [
                ClippedEdge::new(columns, [xs[0], ys[0]], [xs[1], ys[1]]),
                ClippedEdge::new(columns, [xs[1], ys[1]], [xs[2], ys[2]]),
                ClippedEdge::new(columns, [xs[2], ys[2]], [xs[3], ys[3]]),
                ClippedEdge::new(columns, [xs[3], ys[3]], [xs[0], ys[0]]),
            ];
            let mut y = f32x8::splat(simd, (rect.top - bounds.top) as f32);
            let mut area_above = compute_area_above(&edges, y);
            for strip in rect.with_columns(left..rect.right.min(left + COLUMN_COUNT as i32)).split_rows(STRIP_HEIGHT) {
                output.add_tiled_rect(strip, output.get_next_tile_offset());
                output.push_tile_rows(
                    strip.height(),
                    #[cfg_attr(optimized, inline(always))]
                    |_| {
                        y += 1.0;
                        let previous_area = std::mem::replace(&mut area_above, compute_area_above(&edges, y));
                        let coverage = ((area_above - previous_area).abs() * 255.0 + 0.5).min(255.0);
                        let (low, high) = coverage.to_int::<i32x8<S>>().bitcast::<u32x8<S>>().split();
                        let words = low.relaxed_narrow(high);
                        words.relaxed_narrow(words).to_array()
                    },
                );
            }
        }
    }
}

impl<S: Simd> ClippedEdge<S> {
    #[cfg_attr(optimized, inline(always))]
    fn new(columns: f32x8<S>, [from_x, from_y]: [f32; 2], [to_x, to_y]: [f32; 2]) -> Self {
        let start_x = columns.max(from_x).min(columns + 1.0);
        let end_x = columns.max(to_x).min(columns + 1.0);
        // A vertical edge has no width in any column, so its slope has no effect.
        let slope = if to_x == from_x { 0.0 } else { (to_y - from_y) / (to_x - from_x) };
        let start_y = (start_x - from_x) * slope + from_y;
        let end_y = (end_x - from_x) * slope + from_y;
        let width = end_x - start_x;
        let height = (end_y - start_y).abs();
        Self { top: start_y.min(end_y), height, width, half_slope: width / (height + height).max(MIN_LENGTH) }
    }

    /// The signed area between the edge and `y`, where `y` is below it.
    #[cfg_attr(optimized, inline(always))]
    fn compute_area_above(&self, y: f32x8<S>) -> f32x8<S> {
        let depth = (y - self.top).max(0.0);
        let sloped_depth = depth.min(self.height);
        sloped_depth * sloped_depth * self.half_slope + (depth - sloped_depth) * self.width
    }
}

#[cfg_attr(optimized, inline(always))]
fn compute_area_above<S: Simd>([a, b, c, d]: &[ClippedEdge<S>; 4], y: f32x8<S>) -> f32x8<S> {
    (a.compute_area_above(y) + b.compute_area_above(y)) + (c.compute_area_above(y) + d.compute_area_above(y))
}
