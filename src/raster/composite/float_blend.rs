//! The blend modes that divide, in floating point.
//!
//! Channels stay premultiplied and range from 0 to 255. Each formula gives the standard's `B(Cb, Cs)` times both
//! alphas, which needs no division by alpha. `s` and `d` are a channel of the source and of the destination, and `sa`
//! and `da` are their alphas.

use super::Operator;
use crate::simd::Pixels;
use crate::style::CompositeOperation::{self, Color, ColorBurn, ColorDodge, Hue, Saturation, SoftLight};
use fearless_simd::prelude::*;

/// Prevents a division by zero, and is too small to affect any other quotient.
const MIN_DIVISOR: f32 = 1e-6;

/// The same for a saturation, which is an integer.
const MIN_SATURATION: f32 = 0.5;

/// `color-dodge`, `color-burn`, `soft-light`, or one of the four non-separable modes.
#[derive(Clone, Copy)]
pub(super) struct FloatBlend(pub CompositeOperation);

type Rgb<S> = [<S as Simd>::f32s; 3];

/// Evaluates a formula for each colour channel. A closure might not be inlined into the SIMD loop.
macro_rules! map_channels {
    ($($name:ident in $rgb:ident),+ => $formula:expr) => {
        [
            { $(let $name = $rgb[0];)+ $formula },
            { $(let $name = $rgb[1];)+ $formula },
            { $(let $name = $rgb[2];)+ $formula },
        ]
    };
}

impl Operator for FloatBlend {
    #[cfg_attr(optimized, inline(always))]
    fn apply<S: Simd>(self, source: Pixels<S>, destination: Pixels<S>, _: Pixels<S>) -> Pixels<S> {
        let [source @ .., sa] = source.to_channels();
        let [destination @ .., da] = destination.to_channels();
        let alpha_product = sa * da;
        let blended = match self.0 {
            ColorDodge => map_channels!(s in source, d in destination => {
                alpha_product.min(d * sa * sa / (sa - s).max(MIN_DIVISOR))
            }),
            ColorBurn => map_channels!(s in source, d in destination => {
                alpha_product - alpha_product.min((da - d) * sa * sa / s.max(MIN_DIVISOR))
            }),
            SoftLight => map_channels!(s in source, d in destination => blend_soft_light::<S>(s, sa, d, da)),
            _ => {
                let (color, chroma_scale, luminosity) = match self.0 {
                    Hue => (
                        source,
                        divide_saturations::<S>(destination, sa, source),
                        get_luminosity::<S>(destination) * sa,
                    ),
                    Saturation => (
                        destination,
                        divide_saturations::<S>(source, da, destination),
                        get_luminosity::<S>(destination) * sa,
                    ),
                    Color => (source, da, get_luminosity::<S>(destination) * sa),
                    _ => (destination, sa, get_luminosity::<S>(source) * da),
                };
                set_luminosity::<S>(color, chroma_scale, luminosity, alpha_product)
            }
        };
        // Where source and destination do not overlap, each is unchanged.
        let source_factor = -da + 255.0;
        let destination_factor = -sa + 255.0;
        let scale = 1.0 / 255.0;
        let alpha = sa + da - alpha_product * scale;
        let [red, green, blue] = map_channels!(overlap in blended, s in source, d in destination => {
            ((overlap + s * source_factor + d * destination_factor) * scale).max(0.0).min(alpha)
        });
        Pixels::from_channels([red, green, blue, alpha])
    }
}

#[cfg_attr(optimized, inline(always))]
fn blend_soft_light<S: Simd>(s: S::f32s, sa: S::f32s, d: S::f32s, da: S::f32s) -> S::f32s {
    let backdrop = d / da.max(MIN_DIVISOR);
    let strength = s + s - sa;
    let lightened =
        backdrop.simd_le(0.25).select(((backdrop * 16.0 - 12.0) * backdrop + 4.0) * backdrop, backdrop.sqrt());
    d * sa + strength * strength.simd_le(0.0).select(d - d * backdrop, lightened * da - d)
}

#[cfg_attr(optimized, inline(always))]
fn get_luminosity<S: Simd>([red, green, blue]: Rgb<S>) -> S::f32s {
    red * 0.3 + green * 0.59 + blue * 0.11
}

#[cfg_attr(optimized, inline(always))]
fn get_saturation<S: Simd>([red, green, blue]: Rgb<S>) -> S::f32s {
    red.max(green).max(blue) - red.min(green).min(blue)
}

/// The saturation of `dividend` times `alpha`, over the saturation of `divisor`.
#[cfg_attr(optimized, inline(always))]
fn divide_saturations<S: Simd>(dividend: Rgb<S>, alpha: S::f32s, divisor: Rgb<S>) -> S::f32s {
    get_saturation::<S>(dividend) * alpha / get_saturation::<S>(divisor).max(MIN_SATURATION)
}

/// The standard's `SetLum` and `ClipColor`: adds `luminosity` to the colour's chroma times `chroma_scale`, which is
/// reduced until every channel is within `0..=max_value`.
#[cfg_attr(optimized, inline(always))]
fn set_luminosity<S: Simd>(
    [red, green, blue]: Rgb<S>,
    chroma_scale: S::f32s,
    luminosity: S::f32s,
    max_value: S::f32s,
) -> Rgb<S> {
    // Relative to green, so that a grey has a chroma of exactly zero, which a large scale cannot amplify.
    let relative_red = red - green;
    let relative_blue = blue - green;
    let relative_luminosity = relative_red * 0.3 + relative_blue * 0.11;
    let chroma = [relative_red - relative_luminosity, -relative_luminosity, relative_blue - relative_luminosity];
    let negative_extent = (-chroma[0].min(chroma[1]).min(chroma[2])).max(MIN_DIVISOR);
    let positive_extent = chroma[0].max(chroma[1]).max(chroma[2]).max(MIN_DIVISOR);
    let scale = chroma_scale.min(luminosity / negative_extent).min((max_value - luminosity).max(0.0) / positive_extent);
    map_channels!(channel in chroma => luminosity + channel * scale)
}
