//! Operations on SIMD lanes that gradients and images share.

use fearless_simd::prelude::*;

/// The pixel coordinates `start`, `start + 1`, ... across the lanes.
///
/// They are integers until each is converted on its own. Past 2^24, a sum in `f32` would round differently depending on
/// where the SIMD vector starts, and so on the SIMD level.
#[cfg_attr(optimized, inline(always))]
pub(super) fn get_lane_coordinates<S: Simd>(simd: S, start: i32) -> S::i32s {
    S::i32s::from_fn(simd, |lane| lane as i32) + start
}

/// Copies the low 16 bits of each lane into both of its halves.
#[cfg_attr(optimized, inline(always))]
pub(super) fn duplicate_low_halves<S: Simd>(values: S::u32s) -> S::i16s {
    let shuffle = S::u8s::from_fn(values.token(), |byte| (byte % 16) as u8 & !2);
    values.swizzle_dyn_within_blocks(shuffle).bitcast()
}

/// Replaces each of `indices`, a whole number of SIMD vectors, with that element of `pixels`.
#[cfg_attr(optimized, inline(always))]
pub(super) fn gather_in_place(pixels: &[u32], indices: &mut [u32]) {
    // A loop with bounds checks is only unrolled if its length is constant.
    for chunk in indices.as_chunks_mut::<4>().0 {
        for index in chunk {
            *index = pixels[*index as usize];
        }
    }
}
