//! Colors interpolated directly from a gradient's segments.
//!
//! A lookup table takes time to build and displaces hard stops. A tile seldom spans more than four segments, and that
//! many fit in SIMD registers.

use crate::paint::{MAX_SEGMENT_FRACTION, RampSegment, SENTINEL_COUNT};
use crate::raster::shader::lanes::duplicate_low_halves;
use crate::simd::{Pixels, get_lane_count, multiply_q15, round_to_low_bits};
use fearless_simd::{prelude::*, u32x4};
use fearless_simd_macros::simd;

/// The number of segments that one shuffle of 16 bytes can select from.
const WINDOW_LENGTH: usize = 4;
// A window that starts at the last segment reads the sentinels after it.
const _: () = assert!(WINDOW_LENGTH <= SENTINEL_COUNT);

/// The gradient offsets of a tile, which are replaced in place by their colors.
pub(super) struct OffsetTile<'a> {
    /// The bits of `f32` offsets, in rows of whole SIMD vectors.
    pub values: &'a mut [u32],
    pub stride: usize,
    /// The offset that `values`, `min` and `max` are relative to.
    pub origin: f64,
    pub min: f32,
    pub max: f32,
}

/// One [`RampSegment`] for each lane.
#[derive(Clone, Copy)]
pub(super) struct SegmentLanes<S: Simd> {
    start: S::f32s,
    scale: S::f32s,
    channel_pairs: [S::u32s; 6],
}

/// Consecutive segments, repeated in each 16-byte block of the lanes.
struct SegmentWindow<S: Simd> {
    segments: SegmentLanes<S>,
    /// Their lower bounds, and that of the next segment.
    lower_bounds: [f32; WINDOW_LENGTH + 1],
}

/// Replaces the offsets of `tile` with their colors.
#[simd]
pub(super) fn interpolate_colors<S: Simd>(simd: S, segments: &[RampSegment], tile: OffsetTile<'_>) {
    let OffsetTile { origin, min, max, .. } = tile;
    let remaining_segments = &segments[find_segment(segments, min, origin)..];
    let spans_at_most = |segment_count: usize| max < remaining_segments[segment_count].get_lower_bound(origin);
    if spans_at_most(1) {
        let segment = SegmentLanes::splat(simd, &remaining_segments[0], origin);
        let min = S::f32s::splat(simd, min);
        let max = S::f32s::splat(simd, max);
        if segment.compute_fractions(min)[0] == segment.compute_fractions(max)[0] {
            return tile.values.fill(segment.interpolate(min).0[0]);
        }
        for chunk in tile.values.chunks_exact_mut(get_lane_count::<S>()) {
            segment.interpolate(load_offsets(simd, chunk)).store(chunk);
        }
    } else if spans_at_most(2) {
        SegmentWindow::new(simd, remaining_segments, origin).interpolate_in_place::<2>(tile.values);
    } else if spans_at_most(WINDOW_LENGTH) {
        SegmentWindow::new(simd, remaining_segments, origin).interpolate_in_place::<WINDOW_LENGTH>(tile.values);
    } else {
        interpolate_with_sliding_window(simd, segments, tile);
    }
}

/// Iterates in column-major order, in which one window stays valid longest.
#[simd]
fn interpolate_with_sliding_window<S: Simd>(simd: S, segments: &[RampSegment], tile: OffsetTile<'_>) {
    let OffsetTile { values, stride, origin, .. } = tile;
    let mut window = SegmentWindow::new(simd, segments, origin);
    for column in (0..stride).step_by(get_lane_count::<S>()) {
        for index in (column..values.len()).step_by(stride) {
            let offsets = load_offsets(simd, &values[index..]);
            if !window.contains(offsets) {
                let remaining_segments = &segments[find_segment(segments, offsets.reduce_min(), origin)..];
                if !offsets.simd_lt(remaining_segments[WINDOW_LENGTH].get_lower_bound(origin)).all_true() {
                    SegmentLanes::gather(simd, segments, offsets, origin)
                        .interpolate(offsets)
                        .store(&mut values[index..]);
                    continue;
                }
                window = SegmentWindow::new(simd, remaining_segments, origin);
            }
            window.interpolate::<WINDOW_LENGTH>(offsets).store(&mut values[index..]);
        }
    }
}

/// The index of the segment that contains `offset`, which is relative to `origin`.
#[cfg_attr(optimized, inline(always))]
fn find_segment(segments: &[RampSegment], offset: f32, origin: f64) -> usize {
    let painted_segments = &segments[1..segments.len() - SENTINEL_COUNT];
    let is_reached = |segment: &RampSegment| segment.get_lower_bound(origin) <= offset;
    // One step of interpolation search is enough for evenly spaced stops.
    let count = painted_segments.len() as i32;
    let estimate = (((offset + origin as f32) * count as f32) as i32).min(count - 1).max(0) as usize + 1;
    if is_reached(&segments[estimate]) && !is_reached(&segments[estimate + 1]) {
        return estimate;
    }
    painted_segments.partition_point(is_reached)
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn load_offsets<S: Simd>(simd: S, values: &[u32]) -> S::f32s {
    Pixels::load(simd, values).0.bitcast()
}

impl<S: Simd> SegmentLanes<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn splat(simd: S, segment: &RampSegment, origin: f64) -> Self {
        let mut channel_pairs = [S::u32s::splat(simd, 0); 6];
        for (pairs, pair) in channel_pairs.iter_mut().zip(segment.channel_pairs) {
            *pairs = S::u32s::splat(simd, pair);
        }
        Self { start: segment.get_start(origin).simd_into(simd), scale: segment.scale.simd_into(simd), channel_pairs }
    }

    /// Searches `segments` separately for each of `offsets`.
    #[cfg_attr(optimized, inline(always))]
    fn gather(simd: S, segments: &[RampSegment], offsets: S::f32s, origin: f64) -> Self {
        let mut gathered = Self::splat(simd, &segments[0], origin);
        for (lane, &offset) in offsets.as_slice().iter().enumerate() {
            let segment = &segments[find_segment(segments, offset, origin)];
            gathered.start[lane] = segment.get_start(origin);
            gathered.scale[lane] = segment.scale;
            for (pairs, pair) in gathered.channel_pairs.iter_mut().zip(segment.channel_pairs) {
                pairs[lane] = pair;
            }
        }
        gathered
    }

    #[cfg_attr(optimized, inline(always))]
    fn compute_fractions(&self, offsets: S::f32s) -> S::f32s {
        ((offsets - self.start) * self.scale).max(0.0).min(MAX_SEGMENT_FRACTION)
    }

    /// The premultiplied colors at `offsets`, each of which lies in its lane's segment.
    #[cfg_attr(optimized, inline(always))]
    pub fn interpolate(&self, offsets: S::f32s) -> Pixels<S> {
        let fractions = duplicate_low_halves::<S>(round_to_low_bits::<S>(self.compute_fractions(offsets)));
        let alpha = self.interpolate_pair(2, fractions);
        let red_blue = multiply_q15::<S>(self.interpolate_pair(0, fractions), alpha);
        let green_alpha = multiply_q15::<S>(self.interpolate_pair(1, fractions), alpha);
        Pixels((red_blue | (green_alpha << 8)).bitcast())
    }

    #[cfg_attr(optimized, inline(always))]
    fn interpolate_pair(&self, pair_index: usize, fractions: S::i16s) -> S::i16s {
        let deltas = self.channel_pairs[pair_index + 3].bitcast();
        self.channel_pairs[pair_index].bitcast::<S::i16s>() + multiply_q15::<S>(deltas, fractions)
    }
}

impl<S: Simd> SegmentWindow<S> {
    /// A window of the first elements of `segments`.
    #[cfg_attr(optimized, inline(always))]
    fn new(simd: S, segments: &[RampSegment], origin: f64) -> Self {
        let segments = &segments[..=WINDOW_LENGTH];
        let lower_bounds = std::array::from_fn(|index| segments[index].get_lower_bound(origin));
        let start = splat_block(simd, |index| segments[index].get_start(origin).to_bits()).bitcast();
        let scale = splat_block(simd, |index| segments[index].scale.to_bits()).bitcast();
        let mut channel_pairs = [S::u32s::splat(simd, 0); 6];
        for (pair_index, pairs) in channel_pairs.iter_mut().enumerate() {
            *pairs = splat_block(simd, |index| segments[index].channel_pairs[pair_index]);
        }
        Self { segments: SegmentLanes { start, scale, channel_pairs }, lower_bounds }
    }

    #[cfg_attr(optimized, inline(always))]
    fn contains(&self, offsets: S::f32s) -> bool {
        (offsets.simd_ge(self.lower_bounds[0]) & offsets.simd_lt(self.lower_bounds[WINDOW_LENGTH])).all_true()
    }

    #[cfg_attr(optimized, inline(always))]
    fn interpolate_in_place<const SEGMENT_COUNT: usize>(&self, values: &mut [u32]) {
        for chunk in values.chunks_exact_mut(get_lane_count::<S>()) {
            self.interpolate::<SEGMENT_COUNT>(load_offsets(self.segments.start.token(), chunk)).store(chunk);
        }
    }

    /// The colors at `offsets`, which lie in the first `SEGMENT_COUNT` segments.
    #[cfg_attr(optimized, inline(always))]
    fn interpolate<const SEGMENT_COUNT: usize>(&self, offsets: S::f32s) -> Pixels<S> {
        // For each lane, the byte indices of its segment within the block.
        let mut shuffle = S::u32s::splat(offsets.token(), 0x0302_0100);
        for (index, &lower_bound) in self.lower_bounds[1..SEGMENT_COUNT].iter().enumerate() {
            let byte_indices = S::u32s::splat(offsets.token(), 0x0706_0504 + 0x0404_0404 * index as u32);
            shuffle = offsets.simd_ge(lower_bound).select(byte_indices, shuffle);
        }
        let shuffle = shuffle.to_bytes();
        let mut segments = self.segments;
        for pairs in &mut segments.channel_pairs {
            *pairs = pairs.swizzle_dyn_within_blocks(shuffle);
        }
        segments.start = segments.start.swizzle_dyn_within_blocks(shuffle);
        segments.scale = segments.scale.swizzle_dyn_within_blocks(shuffle);
        segments.interpolate(offsets)
    }
}

/// Repeats four values across the lanes.
#[cfg_attr(optimized, inline(always))]
fn splat_block<S: Simd>(simd: S, get_value: impl Fn(usize) -> u32) -> S::u32s {
    S::u32s::block_splat(u32x4::from_fn(simd, get_value))
}
