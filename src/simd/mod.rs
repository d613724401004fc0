//! SIMD vectors of pixels, as wide as the processor's registers.
//!
//! Every operation gives the same bits at every SIMD level, and must be inlined into a caller that has the level's
//! instructions enabled.

mod instructions;
mod level;
mod pixels;
mod rounding;

pub(crate) use instructions::{multiply_q15, permute_lanes};
pub use level::list_simd_levels;
pub(crate) use level::{MAX_LANES, MAX_VECTOR_BYTES, dispatch, get_lane_count};
pub(crate) use pixels::{Pixels, Q15Factor};
pub(crate) use rounding::{MAGIC_ROUNDING_BIAS, round_to_byte, round_to_i16, round_to_low_bits, scale_byte};
