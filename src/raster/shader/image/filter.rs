//! Reconstruction filters: the weights of a sample's taps, and their weighted sum.
//!
//! In the kernels, the const parameter `N` is the filter's tap count along one axis.

use crate::raster::shader::lanes::duplicate_low_halves;
use crate::simd::{Pixels, multiply_q15, round_to_low_bits};
use fearless_simd::prelude::*;

/// Bicubic sums have this many fractional bits, because they are rounded at each of six steps.
const BICUBIC_FRACTION_BITS: u32 = 5;

/// Each discriminant is the tap count along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Filter {
    Nearest = 1,
    Bilinear = 2,
    Bicubic = 4,
}

/// The texture columns or rows of one SIMD vector of samples.
#[derive(Clone, Copy)]
pub(super) struct Taps<S: Simd, const N: usize> {
    pub indices: [S::u32s; N],
    /// Q15 weights, each in both halves of its lane. The first is implied, because the weights sum to 1.
    pub weights: [S::i16s; N],
}

/// Pixels with 16 bits for each channel: red and blue in one SIMD vector, green and alpha in the other.
#[derive(Clone, Copy)]
pub(super) struct PixelsI16<S: Simd>([S::i16s; 2]);

/// The tap weights for samples at `positions`, which are integers at the centers of texture pixels.
#[cfg_attr(optimized, inline(always))]
pub(super) fn compute_weights<S: Simd, const N: usize>(positions: S::f32s) -> [S::i16s; N] {
    /// The Mitchell-Netravali cubic (B = C = 1/3) for the last three taps, in eighteenths and in ascending powers.
    const MITCHELL_COEFFICIENTS: [[f32; 4]; 3] =
        [[16.0, 0.0, -36.0, 21.0], [1.0, 9.0, 27.0, -21.0], [0.0, 0.0, -6.0, 7.0]];
    let fraction = positions - positions.floor();
    let mut weights = [S::i16s::splat(fraction.token(), 0); N];
    if N == 2 {
        weights[1] = duplicate_low_halves::<S>(round_to_low_bits::<S>(fraction * 32767.0));
    } else if N == 4 {
        for (weight, [a, b, c, d]) in weights[1..].iter_mut().zip(MITCHELL_COEFFICIENTS) {
            let eighteenths = ((fraction * d + c) * fraction + b) * fraction + a;
            // `round` needs a positive argument. Adding 2^16 preserves the low 16 bits of a negative weight.
            *weight = duplicate_low_halves::<S>(round_to_low_bits::<S>(eighteenths * (32768.0 / 18.0) + 65536.0));
        }
    }
    weights
}

impl<S: Simd> PixelsI16<S> {
    /// Unpacks `pixels` at the precision of a filter with `N` taps.
    #[cfg_attr(optimized, inline(always))]
    pub fn new<const N: usize>(pixels: S::u32s) -> Self {
        let pairs = pixels.bitcast::<S::u16s>();
        let fraction_bits = if N == 4 { BICUBIC_FRACTION_BITS } else { 0 };
        Self([((pairs & 0xff) << fraction_bits).bitcast(), ((pairs >> 8) << fraction_bits).bitcast()])
    }

    /// Adds weighted differences to the first tap, which keeps a constant color exact.
    #[cfg_attr(optimized, inline(always))]
    pub fn compute_weighted_sum<const N: usize>(taps: &[Self; N], weights: &[S::i16s; N]) -> Self {
        let mut sum = taps[0];
        for tap in 1..N {
            sum.0[0] += multiply_q15::<S>(taps[tap].0[0] - taps[0].0[0], weights[tap]);
            sum.0[1] += multiply_q15::<S>(taps[tap].0[1] - taps[0].0[1], weights[tap]);
        }
        sum
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn to_pixels<const N: usize>(self) -> Pixels<S> {
        let Self([mut red_blue, mut green_alpha]) = self;
        if N == 4 {
            // A cubic overshoots, and no premultiplied channel may exceed its alpha.
            let half = 1 << (BICUBIC_FRACTION_BITS - 1);
            green_alpha = ((green_alpha + half) >> BICUBIC_FRACTION_BITS).max(0).min(255);
            let alpha = duplicate_low_halves::<S>(green_alpha.bitcast::<S::u32s>() >> 16);
            red_blue = ((red_blue + half) >> BICUBIC_FRACTION_BITS).max(0).min(alpha);
            green_alpha = green_alpha.min(alpha);
        }
        Pixels((red_blue | (green_alpha << 8)).bitcast())
    }
}
