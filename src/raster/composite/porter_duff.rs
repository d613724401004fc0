//! The table of Porter-Duff operators, and the properties that follow from it.

use super::convergence::{NO_LIMIT, decrement_channels};
use super::{Operator, define_operator};
use crate::simd::{Pixels, Q15Factor};
use crate::style::CompositeOperation;
use Factor::{One, OneMinusOtherAlpha, OtherAlpha, Zero};
use fearless_simd::Simd;

/// What multiplies the source or the destination. "Other" is the other of those two.
#[derive(Clone, Copy)]
pub(super) enum Factor {
    Zero,
    One,
    OtherAlpha,
    OneMinusOtherAlpha,
}

/// The Porter-Duff blend factors of source and destination, or `None` for a blend mode.
#[cfg_attr(optimized, inline(always))]
pub(super) const fn get_blend_factors(operation: CompositeOperation) -> Option<(Factor, Factor)> {
    use CompositeOperation::*;
    Some(match operation {
        SourceOver => (One, OneMinusOtherAlpha),
        SourceIn => (OtherAlpha, Zero),
        SourceOut => (OneMinusOtherAlpha, Zero),
        SourceAtop => (OtherAlpha, OneMinusOtherAlpha),
        DestinationOver => (OneMinusOtherAlpha, One),
        DestinationIn => (Zero, OtherAlpha),
        DestinationOut | Clear => (Zero, OneMinusOtherAlpha),
        DestinationAtop => (OneMinusOtherAlpha, OtherAlpha),
        Lighter => (One, One),
        Copy => (One, Zero),
        Xor => (OneMinusOtherAlpha, OneMinusOtherAlpha),
        _ => return None,
    })
}

/// Whether a transparent source clears the destination, so that a draw affects the whole clip and not only its shape.
#[cfg_attr(optimized, inline(always))]
pub(crate) const fn is_unbounded(operation: CompositeOperation) -> bool {
    matches!(get_blend_factors(operation), Some((_, Zero | OtherAlpha)))
}

/// Whether the change to the destination is proportional to the source, so that clip coverage can scale the source.
#[cfg_attr(optimized, inline(always))]
pub(crate) const fn is_linear(operation: CompositeOperation) -> bool {
    !is_unbounded(operation) && !matches!(operation, CompositeOperation::Lighter)
}

/// Whether a draw can change a transparent destination pixel.
#[cfg_attr(optimized, inline(always))]
pub(crate) const fn affects_transparent_pixels(operation: CompositeOperation) -> bool {
    !matches!(get_blend_factors(operation), Some((Zero | OtherAlpha, _)))
}

impl Factor {
    #[cfg_attr(optimized, inline(always))]
    fn evaluate<S: Simd>(self, other: Pixels<S>) -> Q15Factor<S> {
        let uses_alpha = matches!(self, OtherAlpha | OneMinusOtherAlpha);
        let is_complemented = matches!(self, One | OneMinusOtherAlpha);
        other.to_alpha_factor().mask_and_complement(uses_alpha, is_complemented)
    }
}

/// Any operator of the table but an [`Eraser`], given by its factors.
#[derive(Clone, Copy)]
pub(super) struct PorterDuff(pub (Factor, Factor));

impl Operator for PorterDuff {
    #[cfg_attr(optimized, inline(always))]
    fn apply<S: Simd>(self, source: Pixels<S>, destination: Pixels<S>, ceiling: Pixels<S>) -> Pixels<S> {
        let Self((source_factor, destination_factor)) = self;
        let result = destination.scale_channels(destination_factor.evaluate(source));
        let source_term = source.scale_channels(source_factor.evaluate(destination));
        // Only an operator that fades the destination converges. A mask keeps the test out of the loop.
        let lowest_ceiling = if matches!(destination_factor, OneMinusOtherAlpha) { 0 } else { NO_LIMIT };
        result.saturating_add(source_term).min_channels(Pixels(ceiling.0 | lowest_ceiling))
    }
}

/// An operator whose source factor is zero, given by its destination factor. It converges to transparent.
#[derive(Clone, Copy)]
pub(super) struct Eraser(pub Factor);

impl Operator for Eraser {
    #[cfg_attr(optimized, inline(always))]
    fn apply<S: Simd>(self, source: Pixels<S>, destination: Pixels<S>, _: Pixels<S>) -> Pixels<S> {
        let complement_mask = if matches!(self.0, OtherAlpha) { u32::MAX } else { 0 };
        let erased_alpha = Pixels(source.broadcast_alpha().0 ^ complement_mask);
        let result = destination.scale_channels(self.0.evaluate(source));
        result.min_channels(decrement_channels(destination, erased_alpha))
    }
}

/// `source-over`, rounded to nearest.
#[cfg_attr(optimized, inline(always))]
pub(super) fn composite_over<S: Simd>(top: Pixels<S>, bottom: Pixels<S>) -> Pixels<S> {
    top.saturating_add(bottom.scale_channels(top.to_alpha_factor().to_complement()))
}

define_operator!(CopyOperator, |source, _, _| source);
define_operator!(LighterOperator, |source, destination, _| source.saturating_add(destination));
define_operator!(SourceOverOperator, |source, destination, ceiling| {
    composite_over(source, destination).min_channels(ceiling)
});
