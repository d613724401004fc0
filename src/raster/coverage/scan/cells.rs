//! Accumulates the fragments of each pixel in a band, and converts the sums to coverage.
//!
//! Cells are column-major within a strip, so a sweep from left to right has one row in each SIMD lane.

use super::encoding::{
    AREA_FRACTION_BITS, CELLS_PER_BLOCK, CellIndex, FULL_AREA, OverlapScore, PixelWinding, STRIPS_PER_BAND,
    WindingDelta, WordColumn,
};
use super::fragments::Fragments;
use crate::geometry::PixelRect;
use crate::raster::coverage::buffer::{BLOCK_WIDTH, BLOCKS_PER_TILE, CoverageBuffer, PAGE_WIDTH, STRIP_HEIGHT};
use crate::raster::coverage::soa_buffer::soa_buffer;
use crate::simd::MAX_VECTOR_BYTES;
use crate::style::FillRule;
use bytemuck::{Pod, Zeroable, cast_mut, cast_ref};
use fearless_simd::{i16x32, i32x16, prelude::*};
use fearless_simd_macros::simd;
use std::ops::Range;

/// The differences in block index between horizontally adjacent blocks, and tiles.
const BLOCK_STRIDE: usize = STRIPS_PER_BAND;
const TILE_STRIDE: usize = BLOCKS_PER_TILE * BLOCK_STRIDE;
/// Flags are read a tile or a vector at a time, which can extend past the last block.
const FLAG_PADDING: usize = 2 * TILE_STRIDE + 2 * MAX_VECTOR_BYTES;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block {
    winding_deltas: [WindingDelta; CELLS_PER_BLOCK],
    /// Until the sweep, each cell's [`OverlapScore`]. After it, the same memory maps an ambiguous pixel to its slot in
    /// the multisampler, which keeps a third array out of the cache.
    scores_or_slots: [i32; CELLS_PER_BLOCK],
}

soa_buffer! {
    /// The pixels in which an outline may overlap itself.
    pub(crate) struct AmbiguousPixelBuffer, AmbiguousPixels, AmbiguousPixelTail {
        cell_indices: CellIndex,
        /// Offsets into the bytes of the [`CoverageBuffer`].
        coverage_offsets: i32,
        windings: PixelWinding,
        overlap_scores: OverlapScore,
    }
}

/// All cells and flags are zero between bands: the sweep clears what it reads.
#[derive(Default)]
pub(crate) struct Cells {
    blocks: Vec<Block>,
    /// 1 for each block that has received a fragment.
    dirty_flags: Vec<u8>,
}

struct SweepState<'a, S: Simd> {
    /// For each row of the next column, with [`AREA_FRACTION_BITS`].
    corner_windings: i32x16<S>,
    rule: FillRule,
    ambiguous_pixels: &'a mut AmbiguousPixelBuffer,
    /// One bit for each row that has an ambiguous pixel in the current run of tiles.
    ambiguous_rows: u64,
    /// The index after the last dirty block that was swept.
    dirty_end: usize,
}

/// Includes the column after `rect`, because edges may lie on its right border.
#[cfg_attr(optimized, inline(always))]
fn get_block_count(rect: PixelRect) -> usize {
    (rect.width() / BLOCK_WIDTH + 1) * BLOCK_STRIDE
}

impl Cells {
    pub fn get_capacity_bytes(&self) -> usize {
        self.blocks.capacity() * size_of::<Block>()
    }

    /// Allocates the cells for a band with the width of `rect`.
    #[cfg_attr(optimized, inline(always))]
    pub fn reserve_blocks(&mut self, rect: PixelRect) {
        let block_count = get_block_count(rect);
        if self.blocks.len() < block_count {
            self.blocks.resize(block_count, Block::zeroed());
            self.dirty_flags.resize(block_count + FLAG_PADDING, 0);
        }
        // Reading every cell would make a user's debug build several times slower, so only unit tests do.
        debug_assert!(
            !cfg!(test) || self.blocks[..block_count].iter().all(|block| *block == Block::zeroed()),
            "a cell is not zero"
        );
    }

    pub fn add_fragments(&mut self, fragments: Fragments<'_>) {
        let blocks = self.blocks.as_mut_slice();
        let dirty_flags = &mut self.dirty_flags[..blocks.len()];
        let values = fragments.winding_deltas.iter().zip(fragments.overlap_scores);
        for (&cell, (&winding_delta, &overlap_score)) in fragments.cell_indices.iter().zip(values) {
            let block = &mut blocks[cell.block_index()];
            block.winding_deltas[cell.index_in_block()].accumulate(winding_delta);
            cast_mut::<_, OverlapScore>(&mut block.scores_or_slots[cell.index_in_block()]).accumulate(overlap_score);
            dirty_flags[cell.block_index()] = 1;
        }
    }

    /// Converts the cells of `rect` to coverage, appends the ambiguous pixels, and clears the cells.
    #[simd]
    pub fn sweep<S: Simd>(
        &mut self,
        simd: S,
        rect: PixelRect,
        rule: FillRule,
        output: &mut CoverageBuffer,
        ambiguous_pixels: &mut AmbiguousPixelBuffer,
    ) {
        let mut state = SweepState {
            corner_windings: i32x16::splat(simd, 0),
            rule,
            ambiguous_pixels,
            ambiguous_rows: 0,
            dirty_end: 0,
        };
        let dirty_range = self.find_dirty_range(simd, get_block_count(rect));
        for strip_index in 0..rect.height().div_ceil(STRIP_HEIGHT) {
            let top = rect.top + (strip_index * STRIP_HEIGHT) as i32;
            let bottom = rect.bottom.min(top + STRIP_HEIGHT as i32);
            let to_x =
                |block_index: usize| rect.right.min(rect.left + (block_index / BLOCK_STRIDE * BLOCK_WIDTH) as i32);
            let to_rect = |start, end| PixelRect::new(to_x(start), top, to_x(end), bottom);
            // Each iteration converts one run of tiles, the blocks `start..end`.
            let mut end = dirty_range.start + strip_index;
            while let Some(start) = self.find_dirty_block(simd, end, dirty_range.end) {
                // No edge passes between two runs, so all rows have the same winding number there.
                if start > end && rule.is_inside(state.corner_windings[0] >> AREA_FRACTION_BITS) {
                    output.add_uniform_rect(to_rect(end, start), u8::MAX);
                }
                let run_offset = output.get_next_tile_offset();
                let page_end = start + output.get_remaining_page_width() / BLOCK_WIDTH * BLOCK_STRIDE;
                let mut coverage_union = i32x16::splat(simd, 0);
                state.ambiguous_rows = 0;
                end = start;
                loop {
                    let offset = output.get_next_tile_offset();
                    let blocks = [
                        self.take_block(end, offset, &mut state),
                        self.take_block(end + BLOCK_STRIDE, offset + BLOCK_WIDTH, &mut state),
                        self.take_block(end + 2 * BLOCK_STRIDE, offset + 2 * BLOCK_WIDTH, &mut state),
                        self.take_block(end + 3 * BLOCK_STRIDE, offset + 3 * BLOCK_WIDTH, &mut state),
                    ];
                    coverage_union |= blocks[0] | blocks[1] | blocks[2] | blocks[3];
                    output.push_tile_blocks(blocks);
                    end += TILE_STRIDE;
                    let next_tile_flags = self.dirty_flags[end..][..TILE_STRIDE].iter().step_by(BLOCK_STRIDE);
                    if (next_tile_flags.fold(0, |union, flag| union | flag) == 0) | (end == page_end) {
                        break;
                    }
                }
                // Trim the rows without coverage from the top and the bottom of the run.
                let used_rows = (coverage_union.simd_ne(0).to_bitmask() | state.ambiguous_rows) as u16;
                let first_row = used_rows.trailing_zeros() as usize % STRIP_HEIGHT;
                let rows = top + first_row as i32..bottom.min(top + (u16::BITS - used_rows.leading_zeros()) as i32);
                // Trim the clean blocks at its end too, unless they are inside the outline.
                let is_inside = rule.is_inside(state.corner_windings[0] >> AREA_FRACTION_BITS);
                let used_end = if is_inside { end } else { state.dirty_end };
                output.add_tiled_rect(to_rect(start, used_end).with_rows(rows), run_offset + first_row * PAGE_WIDTH);
            }
            // The shift discards the two bits in which a wrapped corner delta would show.
            debug_assert!(
                (state.corner_windings << 2).simd_eq(0).all_true(),
                "the outline is not closed in strip {strip_index}"
            );
        }
        debug_assert!(self.find_dirty_range(simd, get_block_count(rect)).is_empty(), "a dirty block was not swept");
    }

    /// A range of whole flag vectors that contains all dirty blocks. A long diagonal line touches only a small part of
    /// each band of its bounds.
    #[cfg_attr(optimized, inline(always))]
    fn find_dirty_range<S: Simd>(&self, simd: S, block_count: usize) -> Range<usize> {
        let mut start = block_count;
        let mut end = 0;
        for block_index in (0..block_count).step_by(S::u8s::LEN) {
            let is_dirty = self.load_dirty_bits(simd, block_index) != 0;
            start = start.min(if is_dirty { block_index } else { block_count });
            end = end.max(usize::from(is_dirty) * (block_index + S::u8s::LEN));
        }
        start..end
    }

    /// One bit for each flag in a vector.
    #[cfg_attr(optimized, inline(always))]
    fn load_dirty_bits<S: Simd>(&self, simd: S, block_index: usize) -> u64 {
        S::u8s::from_slice(simd, &self.dirty_flags[block_index..block_index + S::u8s::LEN]).simd_ne(0).to_bitmask()
    }

    /// The first dirty block from `block_index` on, in the same strip.
    #[cfg_attr(optimized, inline(always))]
    fn find_dirty_block<S: Simd>(&self, simd: S, mut block_index: usize, end: usize) -> Option<usize> {
        /// Bit 0 and every `BLOCK_STRIDE`th bit after it.
        const STRIP_BITS: u64 = u64::MAX / ((1 << BLOCK_STRIDE) - 1);
        while block_index < end {
            let dirty_bits = self.load_dirty_bits(simd, block_index) & STRIP_BITS;
            if dirty_bits != 0 {
                return Some(block_index + dirty_bits.trailing_zeros() as usize);
            }
            block_index += S::u8s::LEN;
        }
        None
    }

    /// Clears a block and returns its coverage, which the caller will store at `coverage_offset`.
    #[cfg_attr(optimized, inline(always))]
    fn take_block<S: Simd>(
        &mut self,
        block_index: usize,
        coverage_offset: usize,
        state: &mut SweepState<'_, S>,
    ) -> i32x16<S> {
        let simd = state.corner_windings.token();
        if std::mem::take(&mut self.dirty_flags[block_index]) == 0 {
            return (state.corner_windings & (state.rule.get_winding_mask() << AREA_FRACTION_BITS))
                .simd_ne(0)
                .to_vector();
        }
        state.dirty_end = block_index + BLOCK_STRIDE;
        let block = &mut self.blocks[block_index];
        let first_corner_windings = state.corner_windings;
        let mut mean_windings = [state.corner_windings; BLOCK_WIDTH];
        for (column, mean_windings) in mean_windings.iter_mut().enumerate() {
            let (areas, corner_deltas) = WindingDelta::decode(load_column(simd, &block.winding_deltas, column));
            *mean_windings = state.corner_windings + areas;
            state.corner_windings += corner_deltas;
        }
        let even_columns = apply_fill_rule(mean_windings[0], mean_windings[2], state.rule);
        let coverage = even_columns | (apply_fill_rule(mean_windings[1], mean_windings[3], state.rule) << 8);

        let scores = cast_ref(&block.scores_or_slots);
        let mut is_ambiguous = OverlapScore::is_ambiguous(load_column(simd, scores, 0));
        for column in 1..BLOCK_WIDTH {
            is_ambiguous |= OverlapScore::is_ambiguous(load_column(simd, scores, column));
        }
        if let ambiguous_rows @ 1.. = is_ambiguous.to_bitmask() {
            state.ambiguous_rows |= ambiguous_rows;
            let position = [block_index, coverage_offset];
            list_ambiguous_pixels(first_corner_windings, block, position, state.rule, state.ambiguous_pixels);
        }
        *block = Block::zeroed();
        coverage
    }

    /// Numbers `cells` from 1, for [`read_slots`](Self::read_slots). The cells must have been swept.
    #[cfg_attr(optimized, inline(always))]
    pub fn assign_slots(&mut self, cells: &[CellIndex]) {
        let blocks = self.blocks.as_mut_slice();
        for (cell, slot) in cells.iter().zip(1..) {
            let entry = &mut blocks[cell.block_index()].scores_or_slots[cell.index_in_block()];
            debug_assert_eq!(*entry, 0, "{cell:?} is not zero");
            *entry = slot;
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn clear_slots(&mut self, cells: &[CellIndex]) {
        let blocks = self.blocks.as_mut_slice();
        for cell in cells {
            blocks[cell.block_index()].scores_or_slots[cell.index_in_block()] = 0;
        }
    }

    /// Writes the slot of each of `cells` to `slots`, or 0 if it has none.
    #[cfg_attr(optimized, inline(always))]
    pub fn read_slots(&self, cells: &[CellIndex], slots: &mut [i32]) {
        let blocks = self.blocks.as_slice();
        for (cell, slot) in cells.iter().zip(slots) {
            *slot = blocks[cell.block_index()].scores_or_slots[cell.index_in_block()];
        }
    }
}

/// Appends the ambiguous pixels of `block`. They are few, so a bit scan is cheaper than compressing whole columns.
#[simd]
#[inline(never)]
fn list_ambiguous_pixels<S: Simd>(
    mut corner_windings: i32x16<S>,
    block: &Block,
    [block_index, coverage_offset]: [usize; 2],
    rule: FillRule,
    pixels: &mut AmbiguousPixelBuffer,
) {
    let simd = corner_windings.token();
    let scores: &[OverlapScore; CELLS_PER_BLOCK] = cast_ref(&block.scores_or_slots);
    let mut windings = [PixelWinding::default(); CELLS_PER_BLOCK];
    let mut ambiguous_cells = 0;
    for column in 0..BLOCK_WIDTH {
        let (areas, corner_deltas) = WindingDelta::decode(load_column(simd, &block.winding_deltas, column));
        let column_scores = load_column(simd, scores, column);
        let mut is_ambiguous = OverlapScore::is_ambiguous(column_scores);
        if rule == FillRule::NonZero {
            is_ambiguous &= !OverlapScore::is_winding_nonzero(column_scores, corner_windings >> AREA_FRACTION_BITS);
        }
        ambiguous_cells |= is_ambiguous.to_bitmask() << (column * STRIP_HEIGHT);
        PixelWinding::encode(corner_windings, corner_windings + areas).store(&mut windings[column * STRIP_HEIGHT..]);
        corner_windings += corner_deltas;
    }
    let pixel_count = ambiguous_cells.count_ones() as usize;
    let tail = pixels.reserve_tail(pixel_count);
    let positions = tail.cell_indices[..pixel_count].iter_mut().zip(tail.coverage_offsets);
    for ((cell_index, offset), (winding, score)) in positions.zip(tail.windings.iter_mut().zip(tail.overlap_scores)) {
        let index = ambiguous_cells.trailing_zeros() as usize % CELLS_PER_BLOCK;
        ambiguous_cells &= ambiguous_cells - 1;
        *cell_index = CellIndex::from_block(block_index, index);
        *offset = (coverage_offset + index % STRIP_HEIGHT * PAGE_WIDTH + index / STRIP_HEIGHT) as i32;
        *winding = windings[index];
        *score = scores[index];
    }
    pixels.len += pixel_count;
}

#[cfg_attr(optimized, inline(always))]
fn load_column<S: Simd, W: Pod>(simd: S, words: &[W; CELLS_PER_BLOCK], column: usize) -> WordColumn<S, W> {
    WordColumn::load(simd, &words[column * STRIP_HEIGHT..])
}

/// Converts two columns of mean winding numbers to coverage, in the low byte of each 16-bit half of a lane.
#[cfg_attr(optimized, inline(always))]
fn apply_fill_rule<S: Simd>(low_column: i32x16<S>, high_column: i32x16<S>, rule: FillRule) -> i32x16<S> {
    let area = match rule {
        FillRule::NonZero => {
            (low_column.abs().min(FULL_AREA) | (high_column.abs().min(FULL_AREA) << 16)).bitcast::<i16x32<S>>()
        }
        FillRule::EvenOdd => {
            // Sign-extending from the units bit gives the distance to the nearest even winding number.
            let both_columns = ((low_column & 0xffff) | (high_column << 16)).bitcast::<i16x32<S>>();
            ((both_columns << (15 - AREA_FRACTION_BITS)) >> (15 - AREA_FRACTION_BITS)).abs()
        }
    };
    // round(area * 255 / FULL_AREA) within 16 bits, using 255 / 16 = 16 - 1 / 16.
    ((area * 16 - (area >> 4) + 32) >> (AREA_FRACTION_BITS - 4)).bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::coverage::test_support::for_each_simd_level;

    #[test]
    fn fill_rules_map_the_mean_winding_number_to_coverage() {
        for fixed_point in (-3 * FULL_AREA..=3 * FULL_AREA).step_by(3) {
            let mean = f64::from(fixed_point) / f64::from(FULL_AREA);
            let even_odd_area = (mean - (mean / 2.0).round() * 2.0).abs();
            for (rule, area) in [(FillRule::NonZero, mean.abs().min(1.0)), (FillRule::EvenOdd, even_odd_area)] {
                for_each_simd_level!(simd => {
                    let column = i32x16::splat(simd, fixed_point);
                    let [low, 0, high, 0] = apply_fill_rule(column, -column, rule)[0].to_le_bytes() else {
                        panic!("coverage exceeds a byte for mean {mean}")
                    };
                    assert!(low == high && (f64::from(low) - area * 255.0).abs() < 0.52, "{rule:?} of {mean} is {low}");
                });
            }
        }
    }
}
