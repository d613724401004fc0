//! Operations that have an x86 instruction but no portable name, each with a fallback that gives the same bits.

#[cfg(target_arch = "x86_64")]
use fearless_simd::Level;
use fearless_simd::prelude::*;

/// Returns the result of an x86 instruction on two vectors.
#[cfg(target_arch = "x86_64")]
macro_rules! return_instruction {
    ($token:ident: $level:ident, $instruction:ident($a:expr, $b:expr): $vector:ident -> $native:ty) => {{
        use fearless_simd::{$level, $vector};
        fearless_simd::kernel!(
            #[cfg_attr(optimized, inline(always))]
            fn run_instruction(token: $level, a: $vector<$level>, b: $vector<$level>) -> $vector<$level> {
                std::arch::x86_64::$instruction(a.into(), b.into()).simd_into(token)
            }
        );
        let (a, b) = ($vector::from_slice($token, $a.as_slice()), $vector::from_slice($token, $b.as_slice()));
        return <$native>::from_slice($a.token(), run_instruction($token, a, b).as_slice());
    }};
}

/// `a * b / 32768`, rounded to nearest.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn multiply_q15<S: Simd>(a: S::i16s, b: S::i16s) -> S::i16s {
    #[cfg(target_arch = "x86_64")]
    match a.token().level() {
        Level::Avx512(token) => return_instruction!(token: Avx512, _mm512_mulhrs_epi16(a, b): i16x32 -> S::i16s),
        Level::Avx2(token) => return_instruction!(token: Avx2, _mm256_mulhrs_epi16(a, b): i16x16 -> S::i16s),
        Level::Sse4_2(token) => return_instruction!(token: Sse4_2, _mm_mulhrs_epi16(a, b): i16x8 -> S::i16s),
        _ => {}
    }
    let (low, high) = a.widening_mul(b);
    ((low + 0x4000) >> 15).saturating_narrow((high + 0x4000) >> 15)
}

/// Lane `i` of the result is `values[indices[i]]`.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn permute_lanes<S: Simd>(values: S::i32s, indices: S::i32s) -> S::i32s {
    #[cfg(target_arch = "x86_64")]
    match values.token().level() {
        Level::Avx512(token) => {
            return_instruction!(token: Avx512, _mm512_permutexvar_epi32(indices, values): i32x16 -> S::i32s)
        }
        Level::Avx2(token) => {
            return_instruction!(token: Avx2, _mm256_permutevar8x32_epi32(values, indices): i32x8 -> S::i32s)
        }
        _ => {}
    }
    values.swizzle_dyn((indices * 0x0404_0404 + 0x0302_0100).to_bytes())
}
