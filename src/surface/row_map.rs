//! Applies a function of one pixel to a row, a SIMD vector at a time.

use crate::simd::{MAX_VECTOR_BYTES, Pixels};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// A function from a pixel to a pixel.
pub(super) trait PixelMap: Copy {
    fn apply<S: Simd>(self, pixels: Pixels<S>) -> Pixels<S>;
}

/// `input` and `output` have the same length, and need no padding.
#[simd]
pub(super) fn map_row<S: Simd, M: PixelMap>(simd: S, map: M, input: &[u8], output: &mut [u8]) {
    let vector_length = S::u8s::LEN;
    let mut input_vectors = input.chunks_exact(vector_length);
    let mut output_vectors = output.chunks_exact_mut(vector_length);
    for (input, output) in (&mut input_vectors).zip(&mut output_vectors) {
        map_vector(simd, map, input).store_slice(output);
    }
    let remainder = input_vectors.remainder();
    if !remainder.is_empty() {
        let mut padded = [0; MAX_VECTOR_BYTES];
        padded[..remainder.len()].copy_from_slice(remainder);
        let converted = map_vector(simd, map, &padded[..vector_length]);
        output_vectors.into_remainder().copy_from_slice(&converted.as_slice()[..remainder.len()]);
    }
}

#[cfg_attr(optimized, inline(always))]
fn map_vector<S: Simd>(simd: S, map: impl PixelMap, bytes: &[u8]) -> S::u8s {
    map.apply(Pixels::<S>::from_bytes(S::u8s::from_slice(simd, bytes))).to_bytes()
}
