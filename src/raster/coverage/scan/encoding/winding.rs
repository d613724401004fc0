//! Winding numbers and signed areas, packed so that one addition accumulates both.
//!
//! A pixel's *corner winding* is the winding number just above its top left corner. Its *area* is its mean winding
//! number minus its corner winding.

use super::{WordColumn, WordVector, round_signed};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{i32x16, prelude::*};

pub(crate) const AREA_FRACTION_BITS: u32 = 10;
/// One whole pixel, or a winding number of 1, in fixed point.
pub(crate) const FULL_AREA: i32 = 1 << AREA_FRACTION_BITS;
/// The area has the remaining 12 bits, so it wraps outside -2..2. That only happens in an ambiguous pixel.
const CORNER_BITS: u32 = 20;

/// `(area << 20) + corner_delta`, where `corner_delta` is the corner winding of the next pixel to the right minus that
/// of this pixel. Both are signed, so a negative `corner_delta` borrows from `area`.
///
/// ```text
///  31            20 19             0
/// | area, Q2.10    | corner_delta   |
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct WindingDelta(i32);

impl WindingDelta {
    /// The area is `exit_area - entry_area`, both in units of 1 / [`FULL_AREA`]. They are rounded separately, so that
    /// the errors cancel along a chain of fragments that would each round to zero.
    #[cfg_attr(optimized, inline(always))]
    pub fn encode<S: Simd>(
        entry_area: S::f32s,
        exit_area: S::f32s,
        crosses_top: S::mask32s,
        is_reversed: S::mask32s,
    ) -> WordVector<S, Self> {
        let area = (round_signed::<S>(exit_area) - round_signed::<S>(entry_area)) << CORNER_BITS;
        let delta = crosses_top.select(area + 1, area);
        WordVector::from_bits(is_reversed.select(-delta, delta))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn accumulate(&mut self, other: Self) {
        self.0 = self.0.wrapping_add(other.0);
    }

    /// The areas and the corner deltas, both with [`AREA_FRACTION_BITS`].
    #[cfg_attr(optimized, inline(always))]
    pub fn decode<S: Simd>(sums: WordColumn<S, Self>) -> (i32x16<S>, i32x16<S>) {
        // Rounding undoes the borrow.
        let areas = (sums.bits + (1 << (CORNER_BITS - 1))) >> CORNER_BITS;
        let corner_deltas = (sums.bits << (32 - CORNER_BITS)) >> (32 - CORNER_BITS - AREA_FRACTION_BITS);
        (areas, corner_deltas)
    }
}

/// What the sweep knows about an ambiguous pixel. The fields are signed and independent, with no borrow.
///
/// ```text
///  31            20 19             0
/// | area, Q2.10    | corner winding |
/// ```
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct PixelWinding(i32);

impl PixelWinding {
    /// Both arguments have [`AREA_FRACTION_BITS`].
    #[cfg_attr(optimized, inline(always))]
    pub fn encode<S: Simd>(corner_windings: i32x16<S>, mean_windings: i32x16<S>) -> WordColumn<S, Self> {
        let corner_field = (corner_windings >> AREA_FRACTION_BITS) & ((1 << CORNER_BITS) - 1);
        WordVector::from_bits(((mean_windings - corner_windings) << CORNER_BITS) | corner_field)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn corner_winding(self) -> i32 {
        (self.0 << (32 - CORNER_BITS)) >> (32 - CORNER_BITS)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn area(self) -> i32 {
        self.0 >> CORNER_BITS
    }

    /// The area minus `estimate`. It is correct even if the area has wrapped, provided that it is within -2..2.
    #[cfg_attr(optimized, inline(always))]
    pub fn compute_area_residual(self, estimate: i32) -> i32 {
        (self.area().wrapping_sub(estimate) << CORNER_BITS) >> CORNER_BITS
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::coverage::test_support::for_each_simd_level;

    #[test]
    fn fields_of_either_sign_round_trip() {
        for (area, corner) in [(0, 0), (700, -1), (-700, 1), (-2047, -500_000), (2047, 500_000)] {
            for_each_simd_level!(simd => {
                let sums = WordVector::from_bits(i32x16::splat(simd, (area << CORNER_BITS) + corner));
                let (areas, corners) = WindingDelta::decode(sums);
                assert_eq!((areas[0], corners[0]), (area, corner * FULL_AREA));
                let winding = PixelWinding(PixelWinding::encode(corners, corners + areas).bits[0]);
                assert_eq!((winding.area(), winding.corner_winding()), (area, corner));
            });
        }
    }

    #[test]
    fn the_residual_recovers_a_wrapped_area() {
        let area = 5 * FULL_AREA + 30;
        assert_eq!(PixelWinding(area << CORNER_BITS).compute_area_residual(5 * FULL_AREA), 30);
    }
}
