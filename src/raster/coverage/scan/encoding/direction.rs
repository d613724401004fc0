//! Edge directions, quantized without trigonometry.

use fearless_simd::prelude::*;

/// Angles are integers, and this is 180 degrees.
pub(super) const HALF_TURN: i32 = 64;

/// The directions of a vector of edges.
#[derive(Clone, Copy)]
pub(crate) struct EdgeDirection<S: Simd> {
    /// Set for an edge that points up, or exactly left. The other fields describe the edge after reversing it.
    pub is_reversed: S::mask32s,
    /// `dx / (|dx| + |dy|)`: from 1 for right, through 0 for down, to -1 for left. It is monotonic in the angle.
    pub pseudo_angle: S::f32s,
    /// The pseudo-angle as an integer, from 0 for right to [`HALF_TURN`] for left.
    pub(super) angle: S::i32s,
}

impl<S: Simd> EdgeDirection<S> {
    /// A lower limit for lengths that are used as divisors.
    pub const MIN_LENGTH: f32 = 1e-9;

    #[cfg_attr(optimized, inline(always))]
    pub fn new(dx: S::f32s, dy: S::f32s) -> Self {
        const QUARTER_TURN: f32 = HALF_TURN as f32 / 2.0;
        let is_reversed = dy.simd_lt(0.0) | (dy.simd_eq(0.0) & dx.simd_lt(0.0));
        let pseudo_angle = is_reversed.select(-dx, dx) / (dx.abs() + dy.abs()).max(Self::MIN_LENGTH);
        Self { is_reversed, pseudo_angle, angle: (pseudo_angle * -QUARTER_TURN + (QUARTER_TURN + 0.5)).to_int() }
    }

    /// The absolute change of direction from `previous`, from 0 to [`HALF_TURN`].
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn compute_turn_angle(self, previous: Self) -> S::i32s {
        let wrapped = (self.to_full_angle() - previous.to_full_angle() + HALF_TURN) & (2 * HALF_TURN - 1);
        (wrapped - HALF_TURN).abs()
    }

    /// The angle of the edge before reversal, from 0 to a full turn.
    #[cfg_attr(optimized, inline(always))]
    fn to_full_angle(self) -> S::i32s {
        self.is_reversed.select(self.angle + HALF_TURN, self.angle)
    }
}
