//! A winding number counter for each sample of a pixel, in the narrowest integers that cannot overflow.

use crate::raster::coverage::scan::AmbiguousPixels;
use fearless_simd::{i8x64, i16x32, i32x16, prelude::*, u8x64};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum CounterWidth {
    #[default]
    I8,
    I16,
    I32,
}

impl CounterWidth {
    /// Each pass changes a winding number by at most 1 from the corner winding.
    #[cfg_attr(optimized, inline(always))]
    pub fn from_pixels(pixels: AmbiguousPixels<'_>) -> Self {
        let pixels = pixels.windings.iter().zip(pixels.overlap_scores);
        let magnitudes = pixels.map(|(winding, score)| winding.corner_winding().abs() + score.estimate_pass_count());
        match magnitudes.fold(0, i32::max) {
            ..0x7f => Self::I8,
            0x7f..0x7fff => Self::I16,
            _ => Self::I32,
        }
    }

    pub fn get_blocks_per_pixel(self) -> usize {
        match self {
            Self::I8 => 1,
            Self::I16 => 2,
            Self::I32 => 4,
        }
    }
}

/// A SIMD vector of counters that fills a [`CounterBlock`].
pub(super) trait CounterVector<S: Simd>: SimdInt<S, ByteVector = u8x64<S>, Element: Into<i32>> {
    /// `winding` in every lane, truncated to the counter width.
    fn from_winding(simd: S, winding: i32) -> Self;
}

macro_rules! impl_counter_vector {
    ($($vector:ident),*) => {$(
        impl<S: Simd> CounterVector<S> for $vector<S> {
            #[cfg_attr(optimized, inline(always))]
            fn from_winding(simd: S, winding: i32) -> Self {
                Self::splat(simd, winding as _)
            }
        }
    )*};
}
impl_counter_vector!(i8x64, i16x32, i32x16);

/// One cache line of counters.
#[derive(Clone, PartialEq)]
#[repr(align(64))]
pub(super) struct CounterBlock([u8; 64]);

impl CounterBlock {
    pub const ZERO: Self = Self([0; _]);

    /// Adds `delta` to the counters that the low bits of `sample_mask` select.
    #[cfg_attr(optimized, inline(always))]
    pub fn add_masked<S: Simd, C: CounterVector<S>>(&mut self, simd: S, sample_mask: u64, delta: i32) {
        let counters: C = u8x64::load_array(simd, self.0).bitcast();
        let is_selected = C::Mask::from_bitmask(simd, sample_mask);
        is_selected.select(counters + C::from_winding(simd, delta), counters).to_bytes().store_array(&mut self.0);
    }

    /// Loads the counters and leaves them zero.
    #[cfg_attr(optimized, inline(always))]
    pub fn take_counters<S: Simd, C: CounterVector<S>>(&mut self, simd: S) -> C {
        u8x64::load_array(simd, std::mem::replace(self, Self::ZERO).0).bitcast()
    }
}
