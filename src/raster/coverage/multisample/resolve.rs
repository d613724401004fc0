//! Chooses the coverage of an ambiguous pixel from its area sum and its samples.
//!
//! The area sum is more precise, so it is used unless the samples show that it is invalid.

use super::counters::{CounterBlock, CounterVector};
use crate::raster::coverage::scan::AmbiguousPixels;
use crate::raster::coverage::scan::encoding::{AREA_FRACTION_BITS, FULL_AREA, PixelWinding, SAMPLE_COUNT};
use crate::style::FillRule;
use fearless_simd::prelude::*;

const WEIGHT_BITS: u32 = 8;

/// Heuristic: the weight of the area sum by pass count, for a pixel whose samples are all inside or all outside. The
/// sum then measures a sliver between the samples. With three or more passes, each is assumed to have counted it.
static SLIVER_WEIGHTS: [i16; 256] = {
    let mut weights = [1 << WEIGHT_BITS; _];
    let mut pass_count = 3;
    while pass_count < weights.len() {
        weights[pass_count] /= pass_count as i16;
        pass_count += 1;
    }
    weights
};

/// Corrects the bytes of `pixels` in `coverage`, and clears their `counters`.
#[cfg_attr(optimized, inline(always))]
pub(super) fn resolve_pixels<S: Simd, C: CounterVector<S>, const BLOCK_COUNT: usize>(
    simd: S,
    pixels: AmbiguousPixels<'_>,
    counters: &mut [[CounterBlock; BLOCK_COUNT]],
    rule: FillRule,
    coverage: &mut [u8],
) {
    let zero = C::from_winding(simd, 0);
    let one = C::from_winding(simd, 1);
    let rule_mask = C::from_winding(simd, rule.get_winding_mask());
    let pixels = pixels.coverage_offsets.iter().zip(pixels.windings.iter().zip(pixels.overlap_scores));
    for ((&offset, (&winding, &score)), blocks) in pixels.zip(counters) {
        let corner_winding = winding.corner_winding();
        let mean_floor = corner_winding + (winding.area() >> AREA_FRACTION_BITS);
        let mut sample_windings = [zero; BLOCK_COUNT];
        let mut inside_count = 0;
        // Nonzero if a sample has a winding number of 1 or -1, and if one has neither of the two around the mean.
        let mut unit_winding_bits = 0;
        let mut third_winding_bits = 0;
        for (block, windings) in blocks.iter_mut().zip(&mut sample_windings) {
            *windings = block.take_counters::<S, C>(simd) + C::from_winding(simd, corner_winding);
            inside_count += (*windings & rule_mask).simd_ne(zero).to_bitmask().count_ones() as i32;
            unit_winding_bits |= windings.abs().simd_eq(one).to_bitmask();
            third_winding_bits |= ((*windings - C::from_winding(simd, mean_floor)) & !one).simd_ne(zero).to_bitmask();
        }
        let byte = &mut coverage[offset as usize];
        let sampled_coverage = (inside_count * 255 + SAMPLE_COUNT as i32 / 2) >> SAMPLE_COUNT.ilog2();
        // Zero if the samples are all inside or all outside.
        let partial_count = inside_count & (SAMPLE_COUNT as i32 - 1);

        // `partial_count != 0 && unit_winding_bits == 0`, which suggests coincident edges. Either half alone is
        // unpredictable, so they are one comparison and one branch.
        if partial_count as u32 > unit_winding_bits.count_ones() * SAMPLE_COUNT as u32 {
            *byte = compute_two_winding_coverage(sample_windings, winding, rule).unwrap_or(sampled_coverage as u8);
            continue;
        }
        // The branchless form of:
        //     if third_winding_bits != 0 { 0 } else if is_sliver { SLIVER_WEIGHTS[pass_count] } else { full weight }
        let is_sliver = (partial_count == 0) & !score.has_only_opposite_pairs();
        let pass_count = score.estimate_pass_count().min(255) & -i32::from(is_sliver);
        let sum_weight = i32::from(SLIVER_WEIGHTS[pass_count as usize & 255]) & -i32::from(third_winding_bits == 0);
        let correction = ((i32::from(*byte) - sampled_coverage) * sum_weight + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS;
        *byte = (sampled_coverage + correction) as u8;
    }
}

/// The exact coverage of a pixel whose samples have one winding number inside and another outside, which need not be
/// consecutive. `None` if there is a third.
#[cfg_attr(optimized, inline(always))]
fn compute_two_winding_coverage<S: Simd, C: CounterVector<S>, const BLOCK_COUNT: usize>(
    sample_windings: [C; BLOCK_COUNT],
    winding: PixelWinding,
    rule: FillRule,
) -> Option<u8> {
    let simd = sample_windings[0].token();
    let mut inside_mask = 0;
    for (block_index, windings) in sample_windings.into_iter().enumerate() {
        let is_inside = (windings & C::from_winding(simd, rule.get_winding_mask())).simd_ne(C::from_winding(simd, 0));
        inside_mask |= is_inside.to_bitmask() << (block_index * C::LEN);
    }
    let inside_sample = inside_mask.trailing_zeros() as usize;
    let outside_sample = inside_mask.trailing_ones() as usize;
    let inside_winding: i32 = sample_windings[inside_sample / C::LEN][inside_sample % C::LEN].into();
    let outside_winding: i32 = sample_windings[outside_sample / C::LEN][outside_sample % C::LEN].into();
    for windings in sample_windings {
        let differs_from_inside = windings.simd_ne(C::from_winding(simd, inside_winding));
        if (differs_from_inside & windings.simd_ne(C::from_winding(simd, outside_winding))).any_true() {
            return None;
        }
    }
    // Solves `mean = outside_winding + difference * fraction`. The area may have wrapped, so the solution is expressed
    // as a correction to the sampled fraction.
    let difference = inside_winding - outside_winding;
    let sampled_fraction = ((inside_mask.count_ones() << AREA_FRACTION_BITS) / SAMPLE_COUNT as u32) as i32;
    let outside_area = (outside_winding - winding.corner_winding()) << AREA_FRACTION_BITS;
    let residual = winding.compute_area_residual(outside_area.wrapping_add(difference.wrapping_mul(sampled_fraction)));
    let fraction = sampled_fraction as f32 + residual as f32 / difference as f32;
    Some((fraction * (255.0 / FULL_AREA as f32) + 0.5) as u8)
}
