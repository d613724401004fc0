//! Rounding to integers, and scalar byte arithmetic.

use fearless_simd::prelude::*;

/// 2^23. An `f32` of this magnitude has no fraction bits, so adding it rounds a value into the low mantissa bits.
/// Unlike a conversion instruction, the addition is the same on every processor, and compilers vectorize it.
pub(crate) const MAGIC_ROUNDING_BIAS: f32 = 8_388_608.0;

/// Rounds lanes in `0..2^23` to the nearest integer, which is in the low 23 bits. The higher bits hold the exponent.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn round_to_low_bits<S: Simd>(value: S::f32s) -> S::u32s {
    (value + MAGIC_ROUNDING_BIAS).bitcast()
}

/// Rounds a `value` in `0..=255` to the nearest integer.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn round_to_byte(value: f32) -> u8 {
    (value + MAGIC_ROUNDING_BIAS).to_bits() as u8
}

/// Rounds a `value` in the range of an `i16` to the nearest integer. The offset makes it positive, and wraps to zero.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn round_to_i16(value: f32) -> i16 {
    (value + (MAGIC_ROUNDING_BIAS + 65_536.0)).to_bits() as i16
}

/// `byte * factor / 255`, rounded to nearest.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn scale_byte(byte: u8, factor: u8) -> u8 {
    ((u16::from(byte) * u16::from(factor) + 127) / 255) as u8
}
