//! The four 32-bit words that describe a fragment. `docs/rasterizer.md` has their bit diagrams.
//!
//! - [`CellIndex`] identifies its pixel.
//! - [`WindingDelta`], summed over a pixel, gives the mean winding number. That determines the exact coverage if the
//!   pixel contains only two consecutive winding numbers, as nearly all do.
//! - [`OverlapScore`], summed over a pixel, either confirms that condition or marks the pixel as ambiguous.
//! - [`SampleMaskCode`] tells which sample points of an ambiguous pixel the fragment affects.

mod cell_index;
mod direction;
mod overlap_score;
mod sample_mask_code;
mod winding;

pub(crate) use cell_index::{CELLS_PER_BLOCK, CellIndex, STRIPS_PER_BAND};
pub(crate) use direction::EdgeDirection;
pub(crate) use overlap_score::OverlapScore;
pub(crate) use sample_mask_code::{FragmentEnds, LINE_ANGLE_COUNT, LINE_OFFSET_COUNT, SAMPLE_COUNT, SampleMaskCode};
pub(crate) use winding::{AREA_FRACTION_BITS, FULL_AREA, PixelWinding, WindingDelta};

use bytemuck::Pod;
use fearless_simd::{i32x16, prelude::*};
use std::marker::PhantomData;

/// Lengths within a pixel are in subpixels. There is one for each row of sample points.
pub(crate) const SUBPIXELS_PER_PIXEL: f32 = SAMPLE_COUNT as f32;

/// A SIMD vector with one word of type `W` in each lane. It has the native width unless `V` says otherwise.
#[derive(Clone, Copy)]
pub(crate) struct WordVector<S: Simd, W, V = <S as Simd>::i32s> {
    pub bits: V,
    marker: PhantomData<(S, W)>,
}

/// One word for each row of a strip.
pub(crate) type WordColumn<S, W> = WordVector<S, W, i32x16<S>>;

impl<S: Simd, W: Pod, V: SimdBase<S, Element = i32>> WordVector<S, W, V> {
    #[cfg_attr(optimized, inline(always))]
    pub fn from_bits(bits: V) -> Self {
        Self { bits, marker: PhantomData }
    }

    /// Reads the start of `words`.
    #[cfg_attr(optimized, inline(always))]
    pub fn load(simd: S, words: &[W]) -> Self {
        Self::from_bits(V::from_slice(simd, bytemuck::cast_slice(&words[..V::LEN])))
    }

    /// Overwrites the start of `words`.
    #[cfg_attr(optimized, inline(always))]
    pub fn store(self, words: &mut [W]) {
        self.bits.store_slice(bytemuck::cast_slice_mut(&mut words[..V::LEN]));
    }

    /// Moves the lanes that `mask` selects to the front.
    #[cfg_attr(optimized, inline(always))]
    pub fn compress(self, mask: V::Mask) -> Self {
        Self::from_bits(self.bits.compress(mask))
    }
}

/// Adding this to a float of magnitude below 2^22 gives a sum in 2^23..2^24, where consecutive floats differ by 1. The
/// addition therefore rounds to the nearest integer, and leaves it in the low mantissa bits.
const ROUNDING_MAGIC_NUMBER: f32 = (3 << 22) as f32;

/// Rounds to the nearest integer, ties to even, in one instruction. The low 22 bits are the result in two's complement.
/// The caller shifts or masks out the high bits, which come from [`ROUNDING_MAGIC_NUMBER`].
#[cfg_attr(optimized, inline(always))]
fn round_signed<S: Simd>(value: S::f32s) -> S::i32s {
    (value + ROUNDING_MAGIC_NUMBER).bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::coverage::test_support::for_each_simd_level;

    fn round_scalar<S: Simd>(simd: S, value: f32) -> i32 {
        (round_signed::<S>(S::f32s::splat(simd, value))[0] << 10) >> 10
    }

    #[test]
    fn magic_number_rounding_equals_round_ties_even() {
        for value in (-4200..4200).map(|quarters| quarters as f32 / 4.0) {
            for_each_simd_level!(simd => assert_eq!(round_scalar(simd, value), value.round_ties_even() as i32));
        }
    }
}
