//! Arithmetic on vectors of pixels.

use super::{MAX_LANES, get_lane_count, multiply_q15, round_to_low_bits};
use fearless_simd::{prelude::*, u8x16};

/// A vector of premultiplied pixels. Each is a `u32` with red in its low byte and alpha in its high byte.
#[derive(Clone, Copy)]
pub(crate) struct Pixels<S: Simd>(pub S::u32s);

/// A factor from 0 to 1 for each pixel, in Q15 fixed point. It is stored twice, to multiply two channels at a time.
#[derive(Clone, Copy)]
pub(crate) struct Q15Factor<S: Simd>(S::i16s);

impl<S: Simd> Pixels<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn splat(simd: S, pixel: u32) -> Self {
        Self(S::u32s::splat(simd, pixel))
    }

    /// Reads the start of `pixels`.
    #[cfg_attr(optimized, inline(always))]
    pub fn load(simd: S, pixels: &[u32]) -> Self {
        Self(S::u32s::from_slice(simd, &pixels[..get_lane_count::<S>()]))
    }

    /// Overwrites the start of `pixels`.
    #[cfg_attr(optimized, inline(always))]
    pub fn store(self, pixels: &mut [u32]) {
        self.0.store_slice(&mut pixels[..get_lane_count::<S>()]);
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn to_bytes(self) -> S::u8s {
        self.0.to_bytes()
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn from_bytes(bytes: S::u8s) -> Self {
        Self(bytes.bitcast())
    }

    /// Red, green, blue and alpha, from 0 to 255.
    #[cfg_attr(optimized, inline(always))]
    pub fn to_channels(self) -> [S::f32s; 4] {
        let pixels = self.0.bitcast::<S::i32s>();
        [
            (pixels & 0xff).to_float(),
            ((pixels >> 8) & 0xff).to_float(),
            ((pixels >> 16) & 0xff).to_float(),
            ((pixels >> 24) & 0xff).to_float(),
        ]
    }

    /// Rounds channels that lie between 0 and 255.
    #[cfg_attr(optimized, inline(always))]
    pub fn from_channels([red, green, blue, alpha]: [S::f32s; 4]) -> Self {
        Self(
            (round_to_low_bits::<S>(red) & 0xff)
                | (round_to_low_bits::<S>(green) << 8)
                | (round_to_low_bits::<S>(blue) << 16)
                | (round_to_low_bits::<S>(alpha) << 24),
        )
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn to_alpha_factor(self) -> Q15Factor<S> {
        Q15Factor::from_repeated_bytes(self.broadcast_alpha().to_bytes())
    }

    /// Copies each pixel's alpha to all four of its channels.
    #[cfg_attr(optimized, inline(always))]
    pub fn broadcast_alpha(self) -> Self {
        let alpha_indices = S::u8s::from_fn(self.0.token(), |index| (index % 16) as u8 | 3);
        Self::from_bytes(self.to_bytes().swizzle_dyn_within_blocks(alpha_indices))
    }

    /// 255 minus each channel.
    #[cfg_attr(optimized, inline(always))]
    pub fn to_complement(self) -> Self {
        Self(!self.0)
    }

    /// Multiplies every channel by its pixel's `factor`, and rounds to nearest.
    #[cfg_attr(optimized, inline(always))]
    pub fn scale_channels(self, factor: Q15Factor<S>) -> Self {
        self.multiply_channel_pairs(factor.0, factor.0)
    }

    /// Multiplies every channel by the same channel of `other` over 255, and rounds to nearest.
    #[cfg_attr(optimized, inline(always))]
    pub fn multiply_channels(self, other: Self) -> Self {
        let pairs = other.0.bitcast::<S::u16s>();
        self.multiply_channel_pairs((((pairs & 0xff) * 257) >> 1).bitcast(), (((pairs >> 8) * 257) >> 1).bitcast())
    }

    #[cfg_attr(optimized, inline(always))]
    fn multiply_channel_pairs(self, red_blue_factors: S::i16s, green_alpha_factors: S::i16s) -> Self {
        let pairs = self.0.bitcast::<S::u16s>();
        let red_blue = multiply_q15::<S>((pairs & 0xff).bitcast(), red_blue_factors);
        let green_alpha = multiply_q15::<S>((pairs >> 8).bitcast(), green_alpha_factors);
        Self((red_blue | (green_alpha << 8)).bitcast())
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn saturating_add(self, other: Self) -> Self {
        Self::from_bytes(self.to_bytes().saturating_add(other.to_bytes()))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn saturating_sub(self, other: Self) -> Self {
        Self::from_bytes(self.to_bytes().saturating_sub(other.to_bytes()))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn min_channels(self, other: Self) -> Self {
        Self::from_bytes(self.to_bytes().min(other.to_bytes()))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn max_channels(self, other: Self) -> Self {
        Self::from_bytes(self.to_bytes().max(other.to_bytes()))
    }

    /// Lowers any colour channel that rounding has left above its alpha.
    #[cfg_attr(optimized, inline(always))]
    pub fn clamp_to_alpha(self) -> Self {
        self.min_channels(self.broadcast_alpha())
    }

    /// The first `count` pixels of `self`, followed by the remaining pixels of `other`.
    #[cfg_attr(optimized, inline(always))]
    pub fn select_prefix(self, count: usize, other: Self) -> Self {
        let lane_indices = S::i32s::from_fn(self.0.token(), |lane| lane as i32);
        Self(lane_indices.simd_lt(count as i32).select(self.0, other.0))
    }
}

impl<S: Simd> Q15Factor<S> {
    /// `byte / 255` for every pixel.
    #[cfg_attr(optimized, inline(always))]
    pub fn splat(simd: S, byte: u8) -> Self {
        Self::from_repeated_bytes(S::u8s::splat(simd, byte))
    }

    /// `bytes[i] / 255` for pixel `i`. `bytes` must have [`MAX_LANES`] elements at any level.
    #[cfg_attr(optimized, inline(always))]
    pub fn load(simd: S, bytes: &[u8]) -> Self {
        let bytes = S::u8s::block_splat(u8x16::from_slice(simd, &bytes[..MAX_LANES]));
        Self::from_repeated_bytes(bytes.swizzle_dyn_within_blocks(S::u8s::from_fn(simd, |index| (index / 4) as u8)))
    }

    /// A byte written twice is `byte * 257`, which is `byte / 255` in 16-bit fixed point.
    #[cfg_attr(optimized, inline(always))]
    fn from_repeated_bytes(bytes: S::u8s) -> Self {
        Self((bytes.bitcast::<S::u16s>() >> 1).bitcast())
    }

    /// One minus the factor.
    #[cfg_attr(optimized, inline(always))]
    pub fn to_complement(self) -> Self {
        Self(self.0 ^ i16::MAX)
    }

    /// Selects zero, one, the factor or its complement without a branch.
    #[cfg_attr(optimized, inline(always))]
    pub fn mask_and_complement(self, is_kept: bool, is_complemented: bool) -> Self {
        Self((self.0 & (i16::from(is_kept) * i16::MAX)) ^ (i16::from(is_complemented) * i16::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{dispatch, list_simd_levels};

    fn scale_pixel<S: Simd>(simd: S, value: u8, factor: u8) -> [u8; 4] {
        let pixels = Pixels::splat(simd, u32::from_le_bytes([value; 4]));
        pixels.scale_channels(Q15Factor::load(simd, &[factor; MAX_LANES])).0[0].to_le_bytes()
    }

    #[test]
    fn scale_channels_rounds_to_nearest_at_every_simd_level() {
        /// Half a unit, and the error of a Q15 factor.
        const MAX_ERROR: f64 = 0.51;
        let levels = list_simd_levels();
        for (value, factor) in (0..=255).flat_map(|value| (0..=255).map(move |factor| (value, factor))) {
            let results: Vec<_> =
                levels.iter().map(|&level| dispatch!(level, simd => scale_pixel(simd, value, factor))).collect();
            let expected = f64::from(value) * f64::from(factor) / 255.0;
            assert!((f64::from(results[0][0]) - expected).abs() < MAX_ERROR, "{value} x {factor} gave {results:?}");
            assert!(results.iter().all(|result| *result == [results[0][0]; 4]));
        }
    }
}
