//! The blend modes that need no division, in integer arithmetic on premultiplied channels.

use super::porter_duff::composite_over;
use super::{Operator, define_operator};
use crate::simd::Pixels;
use crate::style::CompositeOperation::{self, Darken, Difference, Exclusion, HardLight, Lighten};
use fearless_simd::prelude::*;

define_operator!(ScreenOperator, |source, destination, _| {
    source.saturating_add(destination.multiply_channels(source.to_complement()))
});

define_operator!(MultiplyOperator, |source, destination, ceiling| {
    let destination_over_white = destination.saturating_add(destination.broadcast_alpha().to_complement());
    let uncovered = destination.scale_channels(source.to_alpha_factor().to_complement());
    source.multiply_channels(destination_over_white).saturating_add(uncovered).min_channels(ceiling)
});

/// `darken`, `lighten`, `difference`, `exclusion`, `hard-light` or `overlay`.
#[derive(Clone, Copy)]
pub(super) struct IntegerBlend(pub CompositeOperation);

impl Operator for IntegerBlend {
    #[cfg_attr(optimized, inline(always))]
    fn apply<S: Simd>(self, source: Pixels<S>, destination: Pixels<S>, ceiling: Pixels<S>) -> Pixels<S> {
        match self.0 {
            Darken => composite_over(source, destination)
                .min_channels(composite_over(destination, source))
                .min_channels(ceiling),
            Lighten => composite_over(source, destination).max_channels(composite_over(destination, source)),
            Difference => {
                let source_in = source.scale_channels(destination.to_alpha_factor());
                let destination_in = destination.scale_channels(source.to_alpha_factor());
                subtract_overlap(source, destination, source_in.min_channels(destination_in))
            }
            Exclusion => subtract_overlap(source, destination, source.multiply_channels(destination)),
            HardLight => blend_hard_light(source, destination),
            _ => blend_hard_light(destination, source),
        }
    }
}

/// `source + destination`, less `overlap` twice in the colour channels and once in alpha.
#[cfg_attr(optimized, inline(always))]
fn subtract_overlap<S: Simd>(source: Pixels<S>, destination: Pixels<S>, overlap: Pixels<S>) -> Pixels<S> {
    let color_overlap = Pixels(overlap.0 & 0x00ff_ffff);
    source.saturating_sub(overlap).saturating_add(destination.saturating_sub(color_overlap)).clamp_to_alpha()
}

/// A source channel above half its alpha moves the destination's toward its own alpha, and one below it toward zero.
#[cfg_attr(optimized, inline(always))]
fn blend_hard_light<S: Simd>(source: Pixels<S>, destination: Pixels<S>) -> Pixels<S> {
    let inverted_source = source.broadcast_alpha().saturating_sub(source);
    let inverted_destination = destination.broadcast_alpha().saturating_sub(destination);
    let lightening = source.saturating_sub(inverted_source);
    let darkening = inverted_source.saturating_sub(source);
    let is_darkened = lightening.to_bytes().simd_eq(0);
    let max_change = Pixels::from_bytes(is_darkened.select(destination.to_bytes(), inverted_destination.to_bytes()));
    let change = lightening.saturating_add(darkening).multiply_channels(max_change);
    let base = composite_over(destination, source);
    let result = is_darkened.select(base.saturating_sub(change).to_bytes(), base.saturating_add(change).to_bytes());
    Pixels::from_bytes(result).clamp_to_alpha()
}
