//! Splits edges into fragments: their intersections with single pixels.
//!
//! A fragment describes the winding numbers in its pixel relative to the corner winding, which is the one just above
//! the pixel's top left corner. So a pixel depends only on its own fragments and on that one integer.

use super::edge_table::{EdgeIndices, EdgeTable, POSITION_FRACTION_BITS, POSITION_ONE};
use super::encoding::{
    CellIndex, FULL_AREA, FragmentEnds, OverlapScore, SUBPIXELS_PER_PIXEL, SampleMaskCode, WindingDelta, WordVector,
};
use crate::raster::coverage::soa_buffer::soa_buffer;
use crate::simd::get_lane_count;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

soa_buffer! {
    pub(crate) struct FragmentBuffer, Fragments, FragmentTail {
        cell_indices: CellIndex,
        winding_deltas: WindingDelta,
        overlap_scores: OverlapScore,
        sample_mask_codes: SampleMaskCode,
    }
}

/// Appends one fragment for each step of `edges`.
#[simd]
pub(super) fn append_fragments<S: Simd>(simd: S, edges: &mut EdgeTable, buffer: &mut FragmentBuffer) {
    let step_count = edges.prepare_steps(simd);
    let tail = buffer.reserve_tail(step_count);
    // Software pipelining: locating and encoding form a dependency chain too long for out-of-order execution to
    // overlap, so each vector is located one iteration early.
    let mut next = FragmentPosition::locate(simd, edges, 0);
    for step in (0..step_count).step_by(get_lane_count::<S>()) {
        let end = step + get_lane_count::<S>();
        let position = std::mem::replace(&mut next, FragmentPosition::locate(simd, edges, end));
        let (winding_delta, overlap_score, sample_mask_code) = position.encode_words(edges);
        position.cell_index.store(&mut tail.cell_indices[step..end]);
        winding_delta.store(&mut tail.winding_deltas[step..end]);
        overlap_score.store(&mut tail.overlap_scores[step..end]);
        sample_mask_code.store(&mut tail.sample_mask_codes[step..end]);
    }
    buffer.len += step_count;
}

/// The pixels of a vector of steps. Lengths are in subpixels, from the top of each pixel and in the forward direction.
#[derive(Clone, Copy)]
struct FragmentPosition<S: Simd> {
    edge_indices: EdgeIndices<S>,
    cell_index: WordVector<S, CellIndex>,
    /// The forward position at which the edge's line meets the pixel's anti-diagonal.
    diagonal_forward: S::f32s,
    edge_top: S::f32s,
    edge_bottom: S::f32s,
    x_per_y: S::f32s,
    /// Whether the previous and the next step are in the same row.
    enters_side: S::mask32s,
    exits_side: S::mask32s,
}

impl<S: Simd> FragmentPosition<S> {
    #[cfg_attr(optimized, inline(always))]
    fn locate(simd: S, edges: &EdgeTable, first_table_step: usize) -> Self {
        let edge_indices = edges.get_edge_indices(simd, first_table_step);
        macro_rules! gather {
            ($vector:ident: $($array:ident),*) => { $(let $array = edges.$array.gather::<S, S::$vector>(edge_indices);)* };
        }
        gather!(i32s: first_step, first_column, first_row, forward_step_count, down_step_count, first_position, x_per_step);
        gather!(f32s: top, bottom, x_per_y);

        let step = S::i32s::from_fn(simd, |lane| lane as i32) + first_table_step as i32 - first_step;
        let position = first_position + step * x_per_step;
        // Clamping makes the last step land in the edge's last pixel despite rounding errors.
        let min_forward = step - down_step_count;
        let forward = (position >> POSITION_FRACTION_BITS).max(min_forward).min(forward_step_count);
        let previous_forward = ((position - x_per_step) >> POSITION_FRACTION_BITS).max(min_forward - 1).max(0);
        let next_forward =
            ((position + x_per_step) >> POSITION_FRACTION_BITS).max(min_forward + 1).min(forward_step_count);
        let column = x_per_y.simd_lt(0.0).select(first_column - forward, first_column + forward);
        let row = first_row + step - forward;
        let position_in_pixel = position - (forward << POSITION_FRACTION_BITS);
        let y = row.to_float::<S::f32s>();
        Self {
            edge_indices,
            cell_index: CellIndex::encode::<S>(column, row),
            diagonal_forward: position_in_pixel.to_float::<S::f32s>() * (SUBPIXELS_PER_PIXEL / POSITION_ONE as f32),
            edge_top: (top - y) * SUBPIXELS_PER_PIXEL,
            edge_bottom: (bottom - y) * SUBPIXELS_PER_PIXEL,
            x_per_y,
            enters_side: previous_forward.simd_lt(forward),
            exits_side: next_forward.simd_gt(forward),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn encode_words(
        self,
        edges: &EdgeTable,
    ) -> (WordVector<S, WindingDelta>, WordVector<S, OverlapScore>, WordVector<S, SampleMaskCode>) {
        const SIZE: f32 = SUBPIXELS_PER_PIXEL;
        const AREA_SCALE: f32 = FULL_AREA as f32 / (SIZE * SIZE);
        let Self { edge_indices, diagonal_forward, edge_top, edge_bottom, x_per_y, enters_side, exits_side, .. } = self;
        let y_per_x = edges.y_per_x.gather::<S, S::f32s>(edge_indices);
        let is_mirrored = x_per_y.simd_lt(0.0);
        let diagonal_y = -diagonal_forward + SIZE;
        let diagonal_x = is_mirrored.select(diagonal_y, diagonal_forward);
        let min_y = edge_top.max(0.0);
        let max_y = edge_bottom.min(SIZE);
        let entry_y = enters_side.select((diagonal_y - diagonal_forward * y_per_x).max(min_y).min(max_y), min_y);
        let exit_y = exits_side.select((diagonal_y + diagonal_y * y_per_x).max(min_y).min(max_y), max_y);
        // From the fragment's midpoint to the right side of the pixel.
        let mean_width = ((diagonal_y - (entry_y + exit_y) * 0.5) * x_per_y + (-diagonal_x + SIZE)).max(0.0).min(SIZE);

        // The area is the trapezoid to the right, (exit_y - entry_y) * mean_width. An end on the left side also changes
        // the winding number of the full width below it.
        let enters_left = enters_side & !is_mirrored;
        let exits_left = exits_side & is_mirrored;
        let entry_area = (entry_y - SIZE) * AREA_SCALE * enters_left.select(mean_width - SIZE, mean_width);
        let exit_area = (exit_y - SIZE) * AREA_SCALE * exits_left.select(mean_width - SIZE, mean_width);

        let edge_code = edges.edge_code.gather_words(edge_indices);
        let is_reversed = SampleMaskCode::is_edge_reversed(edge_code);
        let starts_above = edge_top.simd_lt(0.0);
        // The start vertex is at the bottom of a reversed edge, and at the top of any other.
        let has_start_vertex =
            (is_reversed & !exits_side & edge_bottom.simd_lt(SIZE)) | !(is_reversed | enters_side | starts_above);
        let vertex_score = edges.vertex_score.gather_words(edge_indices);
        let entry_score = edges.entry_score.gather_words(edge_indices);
        (
            WindingDelta::encode::<S>(entry_area, exit_area, !enters_side & starts_above, is_reversed),
            WordVector::from_bits(has_start_vertex.select(vertex_score.bits, entry_score.bits)),
            SampleMaskCode::encode(edge_code, diagonal_x, FragmentEnds { entry_y, exit_y, enters_left, exits_left }),
        )
    }
}
