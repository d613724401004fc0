//! Resolves ambiguous pixels from the winding numbers at 64 sample points.

mod counters;
mod resolve;
mod sample_pattern;

use super::CoverageBuffer;
use super::scan::encoding::{SampleMaskCode, WordVector};
use super::scan::{AmbiguousPixels, Cells, Fragments};
use crate::simd::{MAX_LANES, get_lane_count};
use crate::style::FillRule;
use counters::{CounterBlock, CounterVector, CounterWidth};
use fearless_simd::{i8x64, i16x32, i32x16, prelude::*};
use fearless_simd_macros::simd;
use resolve::resolve_pixels;
use sample_pattern::HALF_PLANE_MASKS;

/// Processes a batch of pixels: [`begin_batch`](Self::begin_batch), [`add_fragments`](Self::add_fragments) for all
/// fragments of the band, then [`resolve_coverage`](Self::resolve_coverage).
#[derive(Default)]
pub(super) struct Multisampler {
    /// The winding numbers of each pixel's samples, relative to its corner winding. All zero between batches.
    counters: Vec<CounterBlock>,
    counter_width: CounterWidth,
    /// Scratch arrays for the fragments that are in the batch's pixels.
    slots: Vec<i32>,
    codes: Vec<SampleMaskCode>,
}

impl Multisampler {
    /// Bounds the memory of the counters.
    pub const MAX_BATCH_SIZE: usize = 1 << 15;

    #[cfg_attr(optimized, inline(always))]
    pub fn get_capacity_bytes(&self) -> usize {
        self.counters.capacity() * size_of::<CounterBlock>() + self.slots.capacity() * 2 * size_of::<i32>()
    }

    pub fn begin_batch(&mut self, pixels: AmbiguousPixels<'_>, cells: &mut Cells) {
        self.counter_width = CounterWidth::from_pixels(pixels);
        let block_count = pixels.cell_indices.len() * self.counter_width.get_blocks_per_pixel();
        if self.counters.len() < block_count {
            self.counters.resize(block_count, CounterBlock::ZERO);
        }
        debug_assert!(
            self.counters[..block_count].iter().all(|block| *block == CounterBlock::ZERO),
            "a counter is not zero"
        );
        cells.assign_slots(pixels.cell_indices);
    }

    /// Adds those of `fragments` that are in the batch's pixels.
    #[simd]
    pub fn add_fragments<S: Simd>(&mut self, simd: S, fragments: Fragments<'_>, cells: &Cells) {
        let fragment_count = fragments.cell_indices.len();
        let padded_count = fragment_count + MAX_LANES;
        if self.slots.len() < padded_count {
            self.slots.resize(padded_count, 0);
            self.codes.resize(padded_count, SampleMaskCode::default());
        }
        let slots = &mut self.slots[..padded_count];
        let codes = &mut self.codes[..padded_count];
        cells.read_slots(fragments.cell_indices, slots);
        slots[fragment_count..][..get_lane_count::<S>()].fill(0);
        codes[..fragment_count].copy_from_slice(fragments.sample_mask_codes);

        // Stream compaction, because a branch for each fragment would be mispredicted.
        let mut selected_count = 0;
        for index in (0..fragment_count).step_by(get_lane_count::<S>()) {
            let slot = S::i32s::from_slice(simd, &slots[index..index + get_lane_count::<S>()]);
            let code = WordVector::<S, _>::load(simd, &codes[index..index + get_lane_count::<S>()]);
            let is_selected = slot.simd_ne(0);
            slot.compress(is_selected).store_slice(&mut slots[selected_count..selected_count + get_lane_count::<S>()]);
            code.compress(is_selected).store(&mut codes[selected_count..selected_count + get_lane_count::<S>()]);
            selected_count += is_selected.to_bitmask().count_ones() as usize;
        }
        let slots = &slots[..selected_count];
        let counters = self.counters.as_mut_slice();
        match self.counter_width {
            CounterWidth::I8 => add_sample_masks::<S, i8x64<S>, 1>(simd, slots, codes, counters.as_chunks_mut().0),
            CounterWidth::I16 => add_sample_masks::<S, i16x32<S>, 2>(simd, slots, codes, counters.as_chunks_mut().0),
            CounterWidth::I32 => add_sample_masks::<S, i32x16<S>, 4>(simd, slots, codes, counters.as_chunks_mut().0),
        }
    }

    /// Corrects the coverage of `pixels` in `output`, and ends the batch.
    #[simd]
    pub fn resolve_coverage<S: Simd>(
        &mut self,
        simd: S,
        pixels: AmbiguousPixels<'_>,
        cells: &mut Cells,
        rule: FillRule,
        output: &mut CoverageBuffer,
    ) {
        let counters = self.counters.as_mut_slice();
        let bytes = output.bytes.as_mut_slice();
        match self.counter_width {
            CounterWidth::I8 => resolve_pixels::<S, i8x64<S>, 1>(simd, pixels, counters.as_chunks_mut().0, rule, bytes),
            CounterWidth::I16 => {
                resolve_pixels::<S, i16x32<S>, 2>(simd, pixels, counters.as_chunks_mut().0, rule, bytes)
            }
            CounterWidth::I32 => {
                resolve_pixels::<S, i32x16<S>, 4>(simd, pixels, counters.as_chunks_mut().0, rule, bytes)
            }
        }
        cells.clear_slots(pixels.cell_indices);
    }
}

/// `slots` are indices into `counters`, starting at 1.
#[cfg_attr(optimized, inline(always))]
fn add_sample_masks<S: Simd, C: CounterVector<S>, const BLOCK_COUNT: usize>(
    simd: S,
    slots: &[i32],
    codes: &[SampleMaskCode],
    counters: &mut [[CounterBlock; BLOCK_COUNT]],
) {
    for (&slot, &code) in slots.iter().zip(codes) {
        let sample_mask = code.to_sample_mask(&HALF_PLANE_MASKS);
        for (block_index, block) in counters[slot as usize - 1].iter_mut().enumerate() {
            block.add_masked::<S, C>(simd, sample_mask >> (block_index * C::LEN), code.winding_sign());
        }
    }
}

#[cfg(test)]
mod tests;
