//! Colors of a smooth gradient with many stops, such as a color map, from a lookup table.
//!
//! The table is built only once enough pixels have been shaded to pay for it. Until then, offsets are quantized to the
//! table's steps and interpolated. Both ways give the same bytes.

use super::interpolation::{OffsetTile, SegmentLanes, interpolate_colors, load_offsets};
use crate::paint::{LookupTable, RampSegment, UNPAINTED_OFFSET};
use crate::raster::shader::lanes::{gather_in_place, get_lane_coordinates};
use crate::simd::{MAX_LANES, get_lane_count};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use std::sync::atomic::Ordering;

/// An estimate of the table entries that can be built in the time of one scalar search for a pixel's segment.
const ENTRIES_PER_SEARCH: usize = 16;

/// Replaces the offsets of `tile` with their colors.
#[cfg_attr(optimized, inline(always))]
pub(super) fn look_up_colors<S: Simd>(simd: S, segments: &[RampSegment], table: &LookupTable, tile: OffsetTile<'_>) {
    let step_count = table.step_count;
    if table.colors.get().is_none() {
        let pixel_count = table.shaded_pixel_count.fetch_add(tile.values.len(), Ordering::Relaxed) + tile.values.len();
        if pixel_count < step_count / ENTRIES_PER_SEARCH {
            return interpolate_quantized_colors(simd, segments, step_count, tile);
        }
    }
    let colors = table.colors.get_or_init(|| build_colors(simd, segments, step_count));
    for chunk in tile.values.chunks_exact_mut(get_lane_count::<S>()) {
        let indices = compute_table_indices::<S>(load_offsets(simd, chunk), tile.origin, step_count);
        indices.bitcast::<S::u32s>().store_slice(chunk);
    }
    gather_in_place(colors, tile.values);
}

/// Returns 0 for an unpainted offset, and otherwise the nearest step plus 1.
#[cfg_attr(optimized, inline(always))]
fn compute_table_indices<S: Simd>(offsets: S::f32s, origin: f64, step_count: usize) -> S::i32s {
    let indices: S::i32s = ((offsets + origin as f32).max(0.0).min(1.0) * step_count as f32 + 1.5).to_int();
    offsets.simd_gt(UNPAINTED_OFFSET / 2.0).select(indices, S::i32s::splat(offsets.token(), 0))
}

#[simd]
fn interpolate_quantized_colors<S: Simd>(simd: S, segments: &[RampSegment], step_count: usize, tile: OffsetTile<'_>) {
    let step_length = (step_count as f32).recip();
    let unpainted = S::f32s::splat(simd, UNPAINTED_OFFSET);
    for chunk in tile.values.chunks_exact_mut(get_lane_count::<S>()) {
        let indices = compute_table_indices::<S>(load_offsets(simd, chunk), tile.origin, step_count);
        let offsets = indices.simd_eq(0).select(unpainted, (indices - 1).to_float::<S::f32s>() * step_length);
        offsets.bitcast::<S::u32s>().store_slice(chunk);
    }
    interpolate_colors(simd, segments, OffsetTile { origin: 0.0, min: UNPAINTED_OFFSET, max: 1.0, ..tile });
}

#[simd]
fn build_colors<S: Simd>(simd: S, segments: &[RampSegment], step_count: usize) -> Vec<u32> {
    let step_length = (step_count as f32).recip();
    // The first step that reaches a segment, by the comparison that `interpolate_colors` makes.
    let find_first_step = |segment: &RampSegment| {
        let lower_bound = segment.get_lower_bound(0.0);
        let estimate = (lower_bound * step_count as f32) as usize;
        (estimate..=step_count).find(|&step| lower_bound <= step as f32 * step_length).unwrap_or(step_count + 1)
    };
    let mut colors = vec![0; step_count + 2 + MAX_LANES];
    let mut start_step = 0;
    for [segment, next_segment] in segments[1..].array_windows() {
        let segment_lanes = SegmentLanes::splat(simd, segment, 0.0);
        let end_step = find_first_step(next_segment);
        // The next segment overwrites the lanes past `end_step`.
        for step in (start_step..end_step).step_by(get_lane_count::<S>()) {
            let offsets = get_lane_coordinates(simd, step as i32).to_float::<S::f32s>() * step_length;
            segment_lanes.interpolate(offsets).store(&mut colors[1 + step..]);
        }
        start_step = end_step;
    }
    colors.truncate(step_count + 2);
    colors
}
