//! Conversions between premultiplied pixels and the unpremultiplied RGBA of files and image data.

use super::row_map::{PixelMap, map_row};
use crate::simd::{Pixels, dispatch};
use fearless_simd::{Level, prelude::*, u8x16};
use fearless_simd_macros::simd;

const ALPHA_MASK: u32 = 0xff << 24;

/// Slightly more than 255, so that ties round up, as they do in browsers.
const UNPREMULTIPLY_SCALE: f32 = 255.0002;

/// Converts RGBA bytes to the same number of pixels.
pub(crate) fn premultiply(level: Level, rgba: &[u8], pixels: &mut [u32]) {
    dispatch!(level, simd => map_row(simd, Premultiply, rgba, bytemuck::cast_slice_mut(pixels)));
}

/// Converts pixels to the same number of RGBA quadruples.
pub(crate) fn unpremultiply(level: Level, pixels: &[u32], rgba: &mut [u8]) {
    dispatch!(level, simd => map_row(simd, Unpremultiply, bytemuck::cast_slice(pixels), rgba));
}

/// Converts pixels to the same number of RGB triples, which composites them over black.
pub(crate) fn drop_alpha(level: Level, pixels: &[u32], rgb: &mut [u8]) {
    dispatch!(level, simd => pack_rgb(simd, bytemuck::cast_slice(pixels), rgb));
}

#[simd]
fn pack_rgb<S: Simd>(simd: S, rgba: &[u8], rgb: &mut [u8]) {
    let color_indices = u8x16::from_fn(simd, |index| (index * 4 / 3 % 16) as u8);
    // Each store writes 4 extra bytes, which the next overwrites, so the last pixels are copied individually.
    let chunk_count = rgb.len().saturating_sub(4) / 48;
    for (chunk_index, chunk) in rgba.as_chunks::<64>().0[..chunk_count].iter().enumerate() {
        let output = &mut rgb[chunk_index * 48..][..52];
        for (index, bytes) in chunk.as_chunks::<16>().0.iter().enumerate() {
            let packed = u8x16::from_slice(simd, bytes).swizzle_dyn_within_blocks(color_indices);
            packed.store_slice(&mut output[index * 12..][..16]);
        }
    }
    let remaining_pixels = rgba[chunk_count * 64..].as_chunks().0;
    for (&[red, green, blue, _], output) in remaining_pixels.iter().zip(rgb[chunk_count * 48..].as_chunks_mut().0) {
        *output = [red, green, blue];
    }
}

#[derive(Clone, Copy)]
struct Premultiply;

impl PixelMap for Premultiply {
    #[cfg_attr(optimized, inline(always))]
    fn apply<S: Simd>(self, pixels: Pixels<S>) -> Pixels<S> {
        Pixels::<S>(pixels.0 | ALPHA_MASK).scale_channels(pixels.to_alpha_factor())
    }
}

#[derive(Clone, Copy)]
struct Unpremultiply;

impl PixelMap for Unpremultiply {
    #[cfg_attr(optimized, inline(always))]
    fn apply<S: Simd>(self, pixels: Pixels<S>) -> Pixels<S> {
        // Most pixels are opaque or transparent, and need no division.
        if ((pixels.0 & ALPHA_MASK).simd_eq(ALPHA_MASK) | pixels.0.simd_eq(0)).all_true() {
            return pixels;
        }
        let [red, green, blue, alpha] = pixels.to_channels();
        let scale = S::f32s::splat(alpha.token(), UNPREMULTIPLY_SCALE) / alpha.max(1.0);
        Pixels::from_channels([(red * scale).min(255.0), (green * scale).min(255.0), (blue * scale).min(255.0), alpha])
    }
}
