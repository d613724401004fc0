//! Makes repeated low-alpha draws converge.
//!
//! A draw with `alpha` moves a channel `alpha / 255` of the distance to the source's colour. Rounded to nearest, that
//! step is zero once the distance is under `127 / alpha`, so fills of 4% black would leave white at 12 forever.
//! Browsers round down, which reaches black but also darkens a colour that is drawn over itself.
//!
//! Here the result is rounded to nearest, and then limited by a *ceiling*: a channel above its *target*, the
//! unpremultiplied source channel, falls by at least 1. That changes only results that equal the destination, and
//! leaves them within 1 of the exact value. The target of alpha is 255, so opaque pixels stay opaque. A ceiling is
//! never below the source, so `source-over` onto a transparent pixel equals `copy`.

use crate::simd::Pixels;
use fearless_simd::prelude::*;

/// From this alpha on, rounding to nearest converges to within 1, so a colour can use the loops that have no ceiling.
const MIN_CONVERGENT_ALPHA: u32 = 64;

/// Up to this alpha, mid-range colours premultiply to zero too, so a zero channel does not imply a dark one.
const MAX_AMBIGUOUS_ALPHA: u8 = 2;

/// A target or ceiling that has no effect.
pub(super) const NO_LIMIT: u32 = u32::MAX;

#[cfg_attr(optimized, inline(always))]
pub(super) fn is_low_alpha(color: u32) -> bool {
    color >> 24 < MIN_CONVERGENT_ALPHA
}

/// The target of a premultiplied `color`.
///
/// Premultiplying loses up to half a unit. The estimate assumes that `channel / alpha` of a unit was lost, so that
/// black converges exactly, dark colours closely, and colours in the upper half never drift.
#[cfg_attr(optimized, inline(always))]
pub(super) fn estimate_color_target(color: u32) -> u32 {
    let alpha = color >> 24;
    if alpha == 0 || !is_low_alpha(color) {
        return NO_LIMIT;
    }
    let scale = 255 * 256 * (alpha + 1) / (alpha * alpha);
    let unpremultiply = |shift: u32| (((color >> shift & 0xff) * scale) >> 8).min(255) << shift;
    unpremultiply(0) | unpremultiply(8) | unpremultiply(16) | 0xff00_0000
}

/// The targets of `pixels`, without a division: exact for zero channels and opaque pixels, otherwise upper bounds.
#[cfg_attr(optimized, inline(always))]
pub(super) fn estimate_pixel_targets<S: Simd>(pixels: Pixels<S>) -> Pixels<S> {
    let alpha = pixels.broadcast_alpha();
    let is_zero = pixels.to_bytes().simd_eq(0) & alpha.to_bytes().simd_gt(MAX_AMBIGUOUS_ALPHA);
    let over_white = pixels.saturating_add(alpha.to_complement());
    Pixels::from_bytes(is_zero.select(pixels.to_bytes(), over_white.to_bytes()))
}

/// The ceiling for a `source` that converges to `target`.
#[cfg_attr(optimized, inline(always))]
pub(super) fn compute_ceiling<S: Simd>(source: Pixels<S>, destination: Pixels<S>, target: Pixels<S>) -> Pixels<S> {
    decrement_channels(destination, source.broadcast_alpha()).max_channels(target)
}

/// A cheaper ceiling, which limits only the channels in which `source` is zero.
#[cfg_attr(optimized, inline(always))]
pub(super) fn compute_zero_channel_ceiling<S: Simd>(source: Pixels<S>, destination: Pixels<S>) -> Pixels<S> {
    let ambiguous_alpha = Pixels::splat(source.0.token(), u32::from_le_bytes([MAX_AMBIGUOUS_ALPHA; 4]));
    let decremented = decrement_channels(destination, source.broadcast_alpha().saturating_sub(ambiguous_alpha));
    // No result exceeds `destination + source`, which this reaches wherever `source` is at least 1.
    decremented.saturating_add(source).saturating_add(source)
}

/// Subtracts 1 from each nonzero channel of `pixels` whose channel in `condition` is nonzero.
#[cfg_attr(optimized, inline(always))]
pub(super) fn decrement_channels<S: Simd>(pixels: Pixels<S>, condition: Pixels<S>) -> Pixels<S> {
    pixels.saturating_sub(condition.min_channels(Pixels::splat(pixels.0.token(), 0x0101_0101)))
}
