//! The mapping from device pixels to the texture indices along one axis.

use super::filter::{Filter, Taps, compute_weights};
use crate::geometry::PixelRect;
use crate::paint::Repetition;
use crate::raster::shader::plane_equation::PlaneEquation;
use fearless_simd::prelude::*;
use std::ops::Range;

/// A nearest-neighbor sample on the boundary of two pixels takes the first, as in browsers. This bias, in device
/// pixels, outweighs rounding errors.
const NEAREST_BIAS: f64 = 1.0 / 1024.0;
/// The limit of that bias, in texture pixels.
const MAX_NEAREST_BIAS: f64 = 1.0 / 16.0;
/// Up to this magnitude, the `f32` remainder that wraps a repeating index is exact.
const MAX_EXACTLY_WRAPPED_INDEX: f32 = (1 << 20) as f32;

/// What a tap outside the texture reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::raster::shader) enum ExtendMode {
    /// The edge pixel, so that an image has no fringe.
    Clamp,
    Repeat,
    /// Transparent black. The tap has the index after the last, which for a column is in the row's padding.
    Transparent,
}

/// One of the two texture coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) struct SampleAxis {
    /// Relative to the center of the texture pixel `origin`, which keeps `f32` precise at any enlargement.
    pub position: PlaneEquation,
    origin: f32,
    min_index: f32,
    max_index: f32,
    extend_mode: ExtendMode,
}

impl ExtendMode {
    /// The modes for x and y.
    pub fn from_repetition(repetition: Repetition) -> [Self; 2] {
        match repetition {
            Repetition::Repeat => [Self::Repeat, Self::Repeat],
            Repetition::RepeatX => [Self::Repeat, Self::Transparent],
            Repetition::RepeatY => [Self::Transparent, Self::Repeat],
            Repetition::NoRepeat => [Self::Transparent, Self::Transparent],
        }
    }
}

impl SampleAxis {
    /// The coordinate `a x + b y + c` in a texture whose valid indices are `range`.
    pub fn new([a, b, c]: [f64; 3], range: Range<i32>, extend_mode: ExtendMode, filter: Filter) -> Self {
        debug_assert!(extend_mode == ExtendMode::Clamp || range.start == 0);
        let start = f64::from(range.start);
        let end = f64::from(range.end);
        let c = match filter {
            Filter::Nearest => c - ((a.abs() + b.abs()) * NEAREST_BIAS).min(MAX_NEAREST_BIAS),
            _ => c - 0.5,
        };
        let c = if extend_mode == ExtendMode::Repeat { c - round_to_integer(c / end) * end } else { c };
        let origin = round_to_integer(c.clamp(start - end, end));
        Self {
            position: PlaneEquation::new(a, b, c - origin),
            origin: origin as f32,
            min_index: start as f32,
            max_index: (end - 1.0) as f32,
            extend_mode,
        }
    }

    /// A range that contains every tap of the pixels of `bounds`. A repeating axis needs the whole texture.
    pub fn get_footprint(&self, bounds: PixelRect, filter: Filter) -> Range<i32> {
        let [min, max] = match self.extend_mode {
            ExtendMode::Repeat => [self.min_index, self.max_index],
            _ => self.get_unwrapped_min_max(bounds, filter).map(|index| index.clamp(self.min_index, self.max_index)),
        };
        min as i32..max as i32 + 1
    }

    /// As [`get_footprint`](Self::get_footprint), but tight for a repeating axis, whose taps can wrap into a second range.
    pub fn get_sampled_ranges(&self, bounds: PixelRect, filter: Filter) -> [Range<i32>; 2] {
        if self.extend_mode == ExtendMode::Repeat
            && let [min, max] = self.get_unwrapped_min_max(bounds, filter)
            && max - min < self.max_index
            && min.abs().max(max.abs()) < MAX_EXACTLY_WRAPPED_INDEX
        {
            let period = self.max_index as i32 + 1;
            let start = (min as i32).rem_euclid(period);
            let end = start + (max - min) as i32 + 1;
            return [start..end.min(period), 0..(end - period).max(0)];
        }
        [self.get_footprint(bounds, filter), 0..0]
    }

    fn get_unwrapped_min_max(&self, bounds: PixelRect, filter: Filter) -> [f32; 2] {
        let [min, max] = self.position.compute_min_max(bounds);
        let radius = f32::from(filter as u8 / 2);
        [min.floor() - radius + self.origin, max.floor() + radius + self.origin]
    }

    /// The axis for a copy of only the indices in `range`, which contains the footprint of every pixel to be sampled.
    pub fn crop(self, range: Range<i32>) -> Self {
        Self { origin: self.origin - range.start as f32, min_index: 0.0, max_index: range.len() as f32 - 1.0, ..self }
    }

    /// The taps for `positions`, which are values of [`position`](Self::position).
    ///
    /// Every index is clamped before it is converted, because SIMD levels differ on floats outside the range of `i32`.
    #[cfg_attr(optimized, inline(always))]
    pub fn compute_taps<S: Simd, const N: usize>(&self, positions: S::f32s) -> Taps<S, N> {
        let simd = positions.token();
        let size = self.max_index + 1.0;
        let first_tap = positions.floor() + (self.origin - ((N - 1) / 2) as f32);
        let mut indices = [S::u32s::splat(simd, 0); N];
        if self.extend_mode == ExtendMode::Repeat {
            // Far from the origin the remainder is inexact, so it is clamped too.
            let remainder = first_tap - ((first_tap + 0.5) * size.recip()).floor() * size;
            indices[0] = remainder.max(0.0).min(self.max_index).to_int::<S::i32s>().bitcast();
            for tap in 1..N {
                // The unsigned difference wraps to a huge value unless the tap has reached the next period.
                let next_index = indices[tap - 1] + 1;
                indices[tap] = next_index.min(next_index - size as u32);
            }
        } else {
            for (tap, index) in indices.iter_mut().enumerate() {
                let unclamped = first_tap + tap as f32;
                let mut clamped = unclamped.max(self.min_index).min(self.max_index);
                if self.extend_mode == ExtendMode::Transparent {
                    clamped = clamped.simd_eq(unclamped).select(clamped, S::f32s::splat(simd, size));
                }
                *index = clamped.to_int::<S::i32s>().bitcast();
            }
        }
        Taps { indices, weights: compute_weights::<S, N>(positions) }
    }
}

/// Rounds half away from zero, saturating at the range of `i64`. Baseline x86-64 has no instruction for `f64::round`.
fn round_to_integer(value: f64) -> f64 {
    (value + 0.5f64.copysign(value)) as i64 as f64
}
