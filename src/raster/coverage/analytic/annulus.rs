//! Discs and annuli.

use crate::geometry::PixelRect;
use crate::raster::coverage::CoverageBuffer;
use crate::raster::coverage::buffer::{BLOCK_WIDTH, BLOCKS_PER_TILE, STRIP_HEIGHT, TILE_WIDTH};
use crate::simd::MAGIC_ROUNDING_BIAS;
use fearless_simd::{f32x16, i32x16, prelude::*};
use fearless_simd_macros::simd;

const HALF_COVERAGE: f32 = 127.5;
/// A lower limit for the distance of a pixel from the center along an axis, which is used as a divisor.
const MIN_AXIS_DISTANCE: f32 = 1e-3;
/// Half the variance of a unit interval. Averaged over a pixel, a circle lies this far inside its tangent, divided by
/// its radius.
const MEAN_SAGITTA: f32 = 1.0 / 24.0;

/// The center is relative to the top left corner of the pixel bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Annulus {
    pub(super) center_x: f32,
    pub(super) center_y: f32,
    pub(super) outer_radius: f32,
    /// 0 for a disc.
    pub(super) inner_radius: f32,
}

impl Annulus {
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn add_coverage<S: Simd>(
        &self,
        simd: S,
        bounds: PixelRect,
        rect: PixelRect,
        output: &mut CoverageBuffer,
    ) {
        if self.inner_radius == 0.0 {
            self.add_strips::<S, false>(simd, bounds, rect, output);
        } else {
            self.add_strips::<S, true>(simd, bounds, rect, output);
        }
    }

    #[simd]
    fn add_strips<S: Simd, const HAS_HOLE: bool>(
        &self,
        simd: S,
        bounds: PixelRect,
        rect: PixelRect,
        output: &mut CoverageBuffer,
    ) {
        let interior_radius = if HAS_HOLE { self.inner_radius } else { self.outer_radius };
        let circles = [Circle::new(self.outer_radius), Circle::new(interior_radius)];
        for strip in rect.split_rows(STRIP_HEIGHT) {
            let touched = self.get_touched_columns(bounds, strip);
            let interior = self.get_interior_columns(interior_radius, bounds, touched);
            // Whole blocks are evaluated, so widening each side to a multiple of the block width costs nothing.
            let round_up = |width: i32| (width + BLOCK_WIDTH as i32 - 1) & !(BLOCK_WIDTH as i32 - 1);
            let interior_left = touched.left + round_up(interior.left - touched.left);
            let interior_right = touched.right - round_up(touched.right - interior.right);
            let skips_interior = interior_right - interior_left >= TILE_WIDTH as i32 && !interior.is_empty();
            let sides = [touched.left..interior_left, interior_right..touched.right];
            let sides = if skips_interior { sides } else { [touched.left..touched.right, 0..0] };
            let rows = AxisDistances::new(simd, strip.top - bounds.top, self.center_y);
            for mut side in sides {
                while !side.is_empty() {
                    let end = side.end.min(side.start + output.get_remaining_page_width() as i32);
                    let offset = output.get_next_tile_offset();
                    for left in (side.start..end).step_by(TILE_WIDTH) {
                        let columns = AxisDistances::new(simd, left - bounds.left, self.center_x);
                        let mut blocks = [i32x16::splat(simd, 0); BLOCKS_PER_TILE];
                        for (block, x) in blocks.iter_mut().zip((0..(end - left) as usize).step_by(BLOCK_WIDTH)) {
                            *block = pack_columns([
                                compute_coverage::<S, HAS_HOLE>(&circles, columns.broadcast_lane(x), rows),
                                compute_coverage::<S, HAS_HOLE>(&circles, columns.broadcast_lane(x + 1), rows),
                                compute_coverage::<S, HAS_HOLE>(&circles, columns.broadcast_lane(x + 2), rows),
                                compute_coverage::<S, HAS_HOLE>(&circles, columns.broadcast_lane(x + 3), rows),
                            ]);
                        }
                        output.push_tile_blocks(blocks);
                    }
                    output.add_tiled_rect(strip.with_columns(side.start..end), offset);
                    side.start = end;
                }
            }
            if skips_interior && !HAS_HOLE {
                output.add_uniform_rect(strip.with_columns(interior_left..interior_right), u8::MAX);
            }
        }
    }

    /// The columns of `rect` that the outer circle touches.
    #[cfg_attr(optimized, inline(always))]
    fn get_touched_columns(&self, bounds: PixelRect, rect: PixelRect) -> PixelRect {
        let [top, bottom] = self.get_vertical_offsets(bounds, rect);
        let half_chord = compute_half_chord(self.outer_radius, top.max(-bottom).max(0.0));
        let left = bounds.left + floor_to_int(self.center_x - half_chord);
        let right = bounds.left + floor_to_int(self.center_x + half_chord) + 1;
        rect.intersection(rect.with_columns(left..right))
    }

    /// The columns of `rect` that are entirely within `radius` of the center.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn get_interior_columns(&self, radius: f32, bounds: PixelRect, rect: PixelRect) -> PixelRect {
        let [top, bottom] = self.get_vertical_offsets(bounds, rect);
        let half_chord = compute_half_chord(radius, bottom.max(-top));
        let left = bounds.left + floor_to_int(self.center_x - half_chord) + 1;
        let right = bounds.left + floor_to_int(self.center_x + half_chord);
        rect.intersection(rect.with_columns(left..right))
    }

    /// The top and the bottom of `rect`, relative to the center.
    #[cfg_attr(optimized, inline(always))]
    fn get_vertical_offsets(&self, bounds: PixelRect, rect: PixelRect) -> [f32; 2] {
        [(rect.top - bounds.top) as f32 - self.center_y, (rect.bottom - bounds.top) as f32 - self.center_y]
    }
}

#[cfg_attr(optimized, inline(always))]
fn floor_to_int(value: f32) -> i32 {
    value.floor() as i32
}

#[cfg_attr(optimized, inline(always))]
fn compute_half_chord(radius: f32, distance: f32) -> f32 {
    (radius * radius - distance * distance).max(0.0).sqrt()
}

/// The distances of 16 consecutive pixel centers from the circle's center along one axis, and terms derived from them.
#[derive(Clone, Copy)]
struct AxisDistances<S: Simd> {
    distance: f32x16<S>,
    half: f32x16<S>,
    half_square: f32x16<S>,
    /// Scaled so that the product for both axes is `255 / (2 * x * y)`.
    reciprocal: f32x16<S>,
}

impl<S: Simd> AxisDistances<S> {
    #[cfg_attr(optimized, inline(always))]
    fn new(simd: S, first_pixel: i32, center: f32) -> Self {
        let offsets = f32x16::from_fn(simd, |lane| lane as f32) + (first_pixel as f32 + 0.5 - center);
        let distance = offsets.abs().max(MIN_AXIS_DISTANCE);
        Self {
            distance,
            half: distance * 0.5,
            half_square: distance * distance * 0.5,
            reciprocal: f32x16::splat(simd, HALF_COVERAGE.sqrt()) / distance,
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn broadcast_lane(&self, lane: usize) -> Self {
        let simd = self.distance.token();
        let lane = lane % TILE_WIDTH;
        Self {
            distance: f32x16::splat(simd, self.distance[lane]),
            half: f32x16::splat(simd, self.half[lane]),
            half_square: f32x16::splat(simd, self.half_square[lane]),
            reciprocal: f32x16::splat(simd, self.reciprocal[lane]),
        }
    }
}

/// Approximates a circle, in each pixel, by a line perpendicular to the radius through the pixel. All lengths are
/// multiplied by the pixel's distance from the center, which cancels in the result, so no square root is needed.
///
/// With `p` half the negated power of a point, its signed distance is `p - p² / (2 r²) - MEAN_SAGITTA` to second order.
/// That is a quadratic in the point's squared distance from the center, and is stored in factored form.
struct Circle {
    roots: [f32; 2],
    scale: f32,
}

impl Circle {
    #[cfg_attr(optimized, inline(always))]
    fn new(radius: f32) -> Self {
        let square = radius * radius;
        // A series for the smaller solution `p`, because the quadratic formula would cancel.
        let power = MEAN_SAGITTA + MEAN_SAGITTA * MEAN_SAGITTA * 0.5 / square;
        Self { roots: [0.5 * square - power, power - 1.5 * square], scale: 0.5 / square }
    }

    /// The signed distance of each pixel, which is positive inside, and 255 times its area on the other side.
    #[cfg_attr(optimized, inline(always))]
    fn compute_cut<S: Simd>(&self, x: AxisDistances<S>, y: AxisDistances<S>) -> (f32x16<S>, f32x16<S>) {
        let near_factor = (-y.half_square + self.roots[0]) - x.half_square;
        let far_factor = (y.half_square - self.roots[1]) * self.scale + x.half_square * self.scale;
        let signed_distance = near_factor * far_factor;
        // Projected onto the radius, a pixel is a trapezoid. The line cuts off part of one ramp, then of the plateau.
        let cut_length = (x.half + y.half - signed_distance.abs()).max(0.0);
        let ramp_length = cut_length.min(x.distance.min(y.distance));
        // The kernel is bound by latency, so the factors are grouped for the shortest dependency chain.
        (signed_distance, (ramp_length * (x.reciprocal * y.reciprocal)) * (cut_length + cut_length - ramp_length))
    }
}

/// The coverage is in the low byte of each lane, and the next two bytes are zero.
#[cfg_attr(optimized, inline(always))]
fn compute_coverage<S: Simd, const HAS_HOLE: bool>(
    [outer, inner]: &[Circle; 2],
    x: AxisDistances<S>,
    y: AxisDistances<S>,
) -> i32x16<S> {
    // Rounding errors are far below 0.5, so the result is within 0..=255 without clamping.
    let (signed_distance, cut_area) = outer.compute_cut(x, y);
    let is_outside = signed_distance.bitcast::<i32x16<S>>().simd_lt(0);
    if HAS_HOLE {
        let (inner_distance, inner_cut_area) = inner.compute_cut(x, y);
        let is_outside_hole = inner_distance.bitcast::<i32x16<S>>().simd_lt(0);
        let hole_coverage = is_outside_hole.select(inner_cut_area, -inner_cut_area + 255.0);
        ((is_outside.select(cut_area, -cut_area + 255.0) - hole_coverage).max(0.0) + MAGIC_ROUNDING_BIAS).bitcast()
    } else {
        is_outside.select(cut_area + MAGIC_ROUNDING_BIAS, -cut_area + (MAGIC_ROUNDING_BIAS + 255.0)).bitcast()
    }
}

/// Packs the columns of a block, so that each lane holds the four bytes of one row.
#[cfg_attr(optimized, inline(always))]
fn pack_columns<S: Simd>(columns: [i32x16<S>; BLOCK_WIDTH]) -> i32x16<S> {
    (columns[0] & 0xff) | (columns[1] << 8) | (columns[2] << 16) | (columns[3] << 24)
}
