//! The test for whether an outline can overlap itself within a pixel.
//!
//! A *pass* is a connected part of the outline within a pixel. It has a weight of half a turn for entering the pixel,
//! plus the absolute angles of its vertices. A pixel has only two consecutive winding numbers in two cases:
//!
//! - Its weight is below a full turn. Then it has one pass that turns less than 180 degrees, which cannot cross itself.
//! - It has two straight passes in opposite directions, like the sides of a thin line. Then its weight is a full turn,
//!   and the direction codes at the passes' ends cancel.

use super::direction::HALF_TURN;
use super::{EdgeDirection, WordColumn, WordVector};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{i32x16, mask32x16, prelude::*};

const DIRECTION_BITS: u32 = 9;
/// Heuristic: passes count as straight and opposite if the weight and the direction sum are within this many angle
/// steps of their ideal values. It is a power of two, so that the range checks are bit masks.
const DIRECTION_TOLERANCE: i32 = 4;
const MAX_DIRECTION_CODE: i32 = HALF_TURN + DIRECTION_TOLERANCE;
const ENTRY_WEIGHT: i32 = HALF_TURN << DIRECTION_BITS;
/// The score of two straight passes in exactly opposite directions.
const OPPOSITE_PAIR_SCORE: i32 = 2 * ENTRY_WEIGHT;
/// The lowest score of two passes, which have four ends.
const MIN_TWO_PASS_SCORE: i32 = OPPOSITE_PAIR_SCORE - 4 * MAX_DIRECTION_CODE;

const _: () = {
    let max_simple_pass_score = OPPOSITE_PAIR_SCORE - (1 << DIRECTION_BITS) + 2 * MAX_DIRECTION_CODE;
    assert!(max_simple_pass_score < MIN_TWO_PASS_SCORE);
    assert!(DIRECTION_TOLERANCE.count_ones() == 1);
};

/// `(weight << 9) + direction_sum`, where `direction_sum` adds the direction codes at both ends of every pass. It is
/// signed, so it borrows from `weight`.
///
/// ```text
///  31              9 8              0
/// | weight          | direction_sum  |
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct OverlapScore(i32);

/// Opposite directions have opposite codes. No code is near zero, so two equal directions never appear to cancel.
#[cfg_attr(optimized, inline(always))]
fn compute_direction_code<S: Simd>(direction: EdgeDirection<S>) -> S::i32s {
    direction.is_reversed.select(-direction.angle - DIRECTION_TOLERANCE, direction.angle + DIRECTION_TOLERANCE)
}

impl OverlapScore {
    /// For a fragment that enters its pixel. It starts a pass, which so far has `direction` at both ends.
    #[cfg_attr(optimized, inline(always))]
    pub fn encode_entry<S: Simd>(direction: EdgeDirection<S>) -> WordVector<S, Self> {
        let code = compute_direction_code(direction);
        WordVector::from_bits(code + code + ENTRY_WEIGHT)
    }

    /// For a fragment that starts at a vertex. It extends a pass, and replaces the direction at that end.
    #[cfg_attr(optimized, inline(always))]
    pub fn encode_vertex<S: Simd>(previous: EdgeDirection<S>, direction: EdgeDirection<S>) -> WordVector<S, Self> {
        let weight = direction.compute_turn_angle(previous) << DIRECTION_BITS;
        WordVector::from_bits(weight + compute_direction_code(direction) - compute_direction_code(previous))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn accumulate(&mut self, other: Self) {
        self.0 = self.0.wrapping_add(other.0);
    }

    /// Whether each pixel may contain more than two consecutive winding numbers.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_ambiguous<S: Simd>(sums: WordColumn<S, Self>) -> mask32x16<S> {
        // With t = DIRECTION_TOLERANCE, `excess` is zero exactly if
        // (0..t).contains(weight - 2 * HALF_TURN) && (-t..t).contains(direction_sum).
        const TOLERATED_BITS: i32 = (DIRECTION_TOLERANCE - 1) << DIRECTION_BITS | (2 * DIRECTION_TOLERANCE - 1);
        let excess = (sums.bits - (OPPOSITE_PAIR_SCORE - DIRECTION_TOLERANCE)) & !TOLERATED_BITS;
        sums.bits.cast_unsigned().simd_ge(MIN_TWO_PASS_SCORE as u32) & excess.simd_ne(0)
    }

    /// Whether each pixel is too deep inside for its passes to reach a winding number of zero: each pass changes the
    /// corner winding by at most 1. From a corner winding of 3, even a wrapped area gives full coverage.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_winding_nonzero<S: Simd>(sums: WordColumn<S, Self>, corner_windings: i32x16<S>) -> mask32x16<S> {
        let weights = (sums.bits.cast_unsigned() >> DIRECTION_BITS).bitcast::<i32x16<S>>();
        // The direction sum borrows less than one unit of weight for each pass.
        let max_weights = weights + (weights >> (HALF_TURN.ilog2() - 1));
        (corner_windings.abs() * HALF_TURN).simd_gt(max_weights.max(2 * HALF_TURN))
    }

    /// The weight in half turns. A quarter is added before rounding down, to make up for the borrow.
    #[cfg_attr(optimized, inline(always))]
    pub fn estimate_pass_count(self) -> i32 {
        ((self.0 as u32 >> DIRECTION_BITS) as i32 + HALF_TURN / 4) / HALF_TURN
    }

    /// Whether the score is that of straight passes in opposite pairs, like the sides of separate thin lines.
    #[cfg_attr(optimized, inline(always))]
    pub fn has_only_opposite_pairs(self) -> bool {
        self.0 % OPPOSITE_PAIR_SCORE == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::dispatch;
    use fearless_simd::{Level, i32x16};

    /// Each pass is a list of edge directions in degrees.
    fn is_pixel_ambiguous(passes: &[&[f32]]) -> bool {
        fn evaluate<S: Simd>(simd: S, passes: &[&[f32]]) -> bool {
            let to_direction = |degrees: f32| {
                let (dy, dx) = degrees.to_radians().sin_cos();
                EdgeDirection::<S>::new(S::f32s::splat(simd, dx), S::f32s::splat(simd, dy))
            };
            let mut sum = 0;
            for pass in passes {
                sum += OverlapScore::encode_entry(to_direction(pass[0])).bits[0];
                for &[previous, next] in pass.array_windows() {
                    sum += OverlapScore::encode_vertex(to_direction(previous), to_direction(next)).bits[0];
                }
            }
            OverlapScore::is_ambiguous(WordVector::from_bits(i32x16::splat(simd, sum))).any_true()
        }
        dispatch!(Level::new(), simd => evaluate(simd, passes))
    }

    fn iter_angles() -> impl Iterator<Item = f32> {
        (0..180).map(|index| index as f32 * 2.0 + 0.5)
    }

    #[test]
    fn one_pass_is_ambiguous_only_if_it_can_cross_itself() {
        for angle in iter_angles() {
            assert!(!is_pixel_ambiguous(&[&[angle]]));
            assert!(!is_pixel_ambiguous(&[&[angle, angle + 90.0, angle + 170.0]]));
            assert!(is_pixel_ambiguous(&[&[angle, angle + 100.0, angle + 200.0]]));
        }
    }

    #[test]
    fn two_straight_passes_are_ambiguous_unless_they_are_opposite() {
        for first in iter_angles() {
            assert!(!is_pixel_ambiguous(&[&[first], &[first + 180.0]]));
            for second in iter_angles().filter(|second| ((second - first).abs() - 180.0).abs() > 11.0) {
                assert!(is_pixel_ambiguous(&[&[first], &[second]]), "directions {first} and {second}");
            }
        }
    }

    #[test]
    fn more_than_two_passes_are_always_ambiguous() {
        for angle in iter_angles() {
            let pair: [&[f32]; 2] = [&[angle], &[angle + 180.0]];
            assert!(is_pixel_ambiguous(&[pair[0], pair[1], pair[0]]));
            assert!(is_pixel_ambiguous(&pair.repeat(2)));
        }
    }
}
