//! Converts pixels between sRGB and Display P3.
//!
//! The transfer function is approximated by polynomials. Unlike tables they need no gather, and unlike `powf` they give
//! the same bits on every processor.

use super::row_map::{PixelMap, map_row};
use super::{Band, Surface, premultiply, unpremultiply};
use crate::simd::{Pixels, dispatch};
use crate::style::ColorSpace;
use fearless_simd::{Level, prelude::*};
use std::sync::Arc;

/// Fewer pixels are converted before a helper thread would start.
const MIN_PARALLEL_PIXEL_COUNT: usize = 1 << 16;

/// The matrices between the linear forms of the two spaces.
const SRGB_TO_DISPLAY_P3: [[f32; 3]; 3] =
    [[0.822_462, 0.177_538, 0.0], [0.033_194_2, 0.966_805_8, 0.0], [0.017_082_6, 0.072_397_4, 0.910_52]];
const DISPLAY_P3_TO_SRGB: [[f32; 3]; 3] =
    [[1.224_940_2, -0.224_940_2, 0.0], [-0.042_057, 1.042_057, 0.0], [-0.019_637_6, -0.078_636, 1.098_273_6]];

/// The linear segment of the transfer function, near black.
const TOE_SLOPE: f32 = 12.92;
const TOE_END_SIGNAL: f32 = 0.04045;
/// Chebyshev interpolants of the power segment, from the highest degree. The first maps a signal to linear light
/// within 1e-5. The second maps the fourth root of linear light to a signal within 5e-5.
const DECODE_COEFFICIENTS: [f32; 7] =
    [-0.047_160_58, 0.203_136_6, -0.406_270_9, 0.700_870_8, 0.515_857_7, 0.032_632_53, 0.000_931_145_4];
const ENCODE_COEFFICIENTS: [f32; 5] = [0.076_492_5, -0.323_431_7, 1.112_09, 0.199_953_6, -0.065_081_31];

/// Converts unpremultiplied RGBA in `from` to the same number of pixels in `to`.
pub(crate) fn import_row(level: Level, rgba: &[u8], from: ColorSpace, pixels: &mut [u32], to: ColorSpace) {
    if from == to {
        return premultiply(level, rgba, pixels);
    }
    Conversion { is_input_premultiplied: false, ..Conversion::new(to) }.convert_row(
        level,
        rgba,
        bytemuck::cast_slice_mut(pixels),
    );
}

/// Converts pixels in `from` to the same number of unpremultiplied RGBA quadruples in `to`.
pub(crate) fn export_row(level: Level, pixels: &[u32], from: ColorSpace, rgba: &mut [u8], to: ColorSpace) {
    if from == to {
        return unpremultiply(level, pixels, rgba);
    }
    Conversion { is_output_premultiplied: false, ..Conversion::new(to) }.convert_row(
        level,
        bytemuck::cast_slice(pixels),
        rgba,
    );
}

/// Converts `source` to `to`, from the other color space.
pub(super) fn convert_surface(level: Level, source: &Arc<Surface>, to: ColorSpace) -> Surface {
    let mut surface = Surface::new(source.width(), source.height());
    let use_threads = source.get_dirty_rect().pixel_count() >= MIN_PARALLEL_PIXEL_COUNT;
    let source = Arc::clone(source);
    surface.for_each_band(use_threads, move |mut band: Band<'_>| {
        let dirty_rect = source.get_band_dirty_rect(band.bounds.top);
        *band.dirty_rect = dirty_rect;
        for row in dirty_rect.split_rows(1).filter(|row| !row.is_empty()) {
            let output = &mut band.get_pixels_from(row)[..row.width()];
            let input = source.get_row_part(row);
            Conversion::new(to).convert_row(level, bytemuck::cast_slice(input), bytemuck::cast_slice_mut(output));
        }
    });
    surface
}

/// Rounds only once, because the transfer function magnifies an error near the edge of the gamut.
#[derive(Clone, Copy)]
struct Conversion {
    matrix: [[f32; 3]; 3],
    is_input_premultiplied: bool,
    is_output_premultiplied: bool,
}

impl Conversion {
    /// From premultiplied pixels in the other color space, to premultiplied pixels in `to`.
    fn new(to: ColorSpace) -> Self {
        let matrix = match to {
            ColorSpace::Srgb => DISPLAY_P3_TO_SRGB,
            ColorSpace::DisplayP3 => SRGB_TO_DISPLAY_P3,
        };
        Self { matrix, is_input_premultiplied: true, is_output_premultiplied: true }
    }

    fn convert_row(self, level: Level, input: &[u8], output: &mut [u8]) {
        dispatch!(level, simd => map_row(simd, self, input, output));
    }
}

impl PixelMap for Conversion {
    #[cfg_attr(optimized, inline(always))]
    fn apply<S: Simd>(self, pixels: Pixels<S>) -> Pixels<S> {
        let [red, green, blue, alpha] = pixels.to_channels();
        let opaque = S::f32s::splat(alpha.token(), 255.0);
        let input_scale = if self.is_input_premultiplied && !alpha.simd_eq(opaque).all_true() {
            S::f32s::splat(alpha.token(), 1.0) / alpha.max(1.0)
        } else {
            S::f32s::splat(alpha.token(), 1.0 / 255.0)
        };
        let output_max = if self.is_output_premultiplied { alpha } else { opaque };
        let red = decode_signal::<S>(red * input_scale);
        let green = decode_signal::<S>(green * input_scale);
        let blue = decode_signal::<S>(blue * input_scale);
        // Both spaces have the same blue primary, so blue contributes nothing to the other channels.
        let [to_red, to_green, to_blue] = self.matrix;
        Pixels::from_channels([
            encode_signal::<S>(red * to_red[0] + green * to_red[1]) * output_max,
            encode_signal::<S>(red * to_green[0] + green * to_green[1]) * output_max,
            encode_signal::<S>(red * to_blue[0] + green * to_blue[1] + blue * to_blue[2]) * output_max,
            alpha,
        ])
    }
}

#[cfg_attr(optimized, inline(always))]
fn decode_signal<S: Simd>(signal: S::f32s) -> S::f32s {
    let power = evaluate_polynomial::<S, _>(DECODE_COEFFICIENTS, signal);
    signal.simd_le(TOE_END_SIGNAL).select(signal * TOE_SLOPE.recip(), power)
}

/// Clips `linear` to the gamut.
#[cfg_attr(optimized, inline(always))]
fn encode_signal<S: Simd>(linear: S::f32s) -> S::f32s {
    let linear = linear.max(0.0).min(1.0);
    let power = evaluate_polynomial::<S, _>(ENCODE_COEFFICIENTS, linear.sqrt().sqrt());
    linear.simd_le(TOE_END_SIGNAL / TOE_SLOPE).select(linear * TOE_SLOPE, power)
}

/// Horner's rule in the square of `x`, which halves the chain of dependent operations. `N` is odd.
#[cfg_attr(optimized, inline(always))]
fn evaluate_polynomial<S: Simd, const N: usize>(coefficients: [f32; N], x: S::f32s) -> S::f32s {
    let mut sum = S::f32s::splat(x.token(), coefficients[0]);
    for &[odd, even] in coefficients[1..].as_chunks().0 {
        sum = sum * (x * x) + (x * odd + even);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::list_simd_levels;
    use color::ColorSpaceTag;

    #[test]
    fn conversion_matches_the_definition_at_every_simd_level() {
        /// Half a unit, and the error of the polynomials.
        const MAX_ERROR: f32 = 0.56;
        let steps = || (0..=255_u8).step_by(5);
        let colors = steps().flat_map(|r| steps().flat_map(move |g| steps().map(move |b| [r, g, b, 255])));
        let input: Vec<u8> = colors.flatten().collect();
        for (to, from_tag, to_tag) in [
            (ColorSpace::Srgb, ColorSpaceTag::DisplayP3, ColorSpaceTag::Srgb),
            (ColorSpace::DisplayP3, ColorSpaceTag::Srgb, ColorSpaceTag::DisplayP3),
        ] {
            let convert = |level| {
                let mut output = vec![0; input.len()];
                Conversion::new(to).convert_row(level, &input, &mut output);
                output
            };
            let output = convert(Level::new());
            assert!(list_simd_levels().into_iter().all(|level| convert(level) == output));
            for (&[r, g, b, _], actual) in input.as_chunks().0.iter().zip(output.as_chunks::<4>().0) {
                let expected = from_tag.convert(to_tag, [r, g, b].map(|channel| f32::from(channel) / 255.0));
                let errors = (0..3).map(|index| expected[index].clamp(0.0, 1.0) * 255.0 - f32::from(actual[index]));
                assert!(errors.fold(0.0, |max, error| error.abs().max(max)) < MAX_ERROR, "{r} {g} {b} gave {actual:?}");
            }
        }
    }
}
