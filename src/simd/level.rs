//! SIMD levels: dispatch, and the width of their vectors.

use fearless_simd::{Level, prelude::*};

#[cfg(any(optimized, not(target_arch = "x86_64")))]
pub(crate) use fearless_simd::dispatch;

/// Evaluates `$operation` with the token of a SIMD level. An unoptimized build instantiates two levels instead of
/// four, which halves its size and compile time. All levels give the same bytes.
#[cfg(all(not(optimized), target_arch = "x86_64"))]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $operation:expr) => {{
        let level: fearless_simd::Level = $level;
        match (level.as_avx2(), level.as_sse2()) {
            (Some($simd), _) => $operation,
            (_, Some($simd)) => $operation,
            _ => unreachable!("every x86-64 processor has SSE2"),
        }
    }};
}
#[cfg(all(not(optimized), target_arch = "x86_64"))]
pub(crate) use dispatch;

/// The number of pixels in the widest vector. Buffers have this much padding, as there are no masked stores.
pub(crate) const MAX_LANES: usize = 16;

/// The size of the widest vector.
pub(crate) const MAX_VECTOR_BYTES: usize = MAX_LANES * size_of::<u32>();

/// The number of pixels in a vector.
pub(crate) const fn get_lane_count<S: Simd>() -> usize {
    S::u32s::LEN
}

/// Every SIMD level that this processor supports, fastest first.
pub fn list_simd_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        best.as_avx512().map(Level::Avx512),
        best.as_avx2().map(Level::Avx2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_sse2().map(Level::Sse2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [Some(best)];
    levels.into_iter().flatten().collect()
}
