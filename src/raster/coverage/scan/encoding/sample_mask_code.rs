//! A fragment's geometry, quantized so that table lookups give the sample points that it affects.

use super::direction::HALF_TURN;
use super::{EdgeDirection, SUBPIXELS_PER_PIXEL, WordVector, round_signed};
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

pub(crate) const SAMPLE_COUNT: usize = 64;
/// A line is quantized to every second angle step, and to a subpixel offset along the diagonal that crosses it.
pub(crate) const LINE_ANGLE_COUNT: usize = HALF_TURN as usize / 2 + 1;
pub(crate) const LINE_OFFSET_COUNT: usize = SAMPLE_COUNT + 1;

const LEFT_SIDE_FLAG: i32 = 0x80;
const EXIT_SHIFT: u32 = 8;
const LINE_SHIFT: u32 = 16;
const LINE_MASK: usize = 0xfff;
const SIGN_BIT: i32 = i32::MIN;

/// `entry_y` and `exit_y` are in subpixels, from 0 to 64. `L` is set for an end on the pixel's left side. `line_index`
/// is `angle * LINE_OFFSET_COUNT + offset`. `S` is set if the winding numbers decrease.
///
/// ```text
///  31  30  28 27         16 15  14      8  7  6        0
/// | S | zero | line_index  | L | exit_y  | L | entry_y  |
/// ```
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct SampleMaskCode(i32);

/// Where a vector of fragments begin and end, in subpixels from the top of their pixels.
pub(crate) struct FragmentEnds<S: Simd> {
    pub entry_y: S::f32s,
    pub exit_y: S::f32s,
    pub enters_left: S::mask32s,
    pub exits_left: S::mask32s,
}

impl SampleMaskCode {
    /// The bits that all fragments of an edge have in common: its angle, and the sign if it is reversed.
    #[cfg_attr(optimized, inline(always))]
    pub fn encode_edge<S: Simd>(direction: EdgeDirection<S>) -> WordVector<S, Self> {
        let line = ((direction.angle + 1) >> 1) * ((LINE_OFFSET_COUNT as i32) << LINE_SHIFT);
        WordVector::from_bits(direction.is_reversed.select(line | SIGN_BIT, line))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn is_edge_reversed<S: Simd>(edge_code: WordVector<S, Self>) -> S::mask32s {
        edge_code.bits.simd_lt(0)
    }

    /// `diagonal_x` is where the fragment's line meets the pixel diagonal that crosses it, in subpixels.
    #[cfg_attr(optimized, inline(always))]
    pub fn encode<S: Simd>(
        edge_code: WordVector<S, Self>,
        diagonal_x: S::f32s,
        ends: FragmentEnds<S>,
    ) -> WordVector<S, Self> {
        let end_fields = round_signed::<S>(ends.entry_y) | (round_signed::<S>(ends.exit_y) << EXIT_SHIFT);
        let offset = round_signed::<S>(diagonal_x.max(0.0).min(SUBPIXELS_PER_PIXEL));
        let code = (edge_code.bits + (offset << LINE_SHIFT)) | (end_fields & ((1 << LINE_SHIFT) - 1));
        // A fragment that enters on the left has the pixel's corner on its right. It affects the samples on its left
        // instead, with the opposite sign.
        let code_entering_left = code ^ (SIGN_BIT | LEFT_SIDE_FLAG);
        let code_exiting_left = code | (LEFT_SIDE_FLAG << EXIT_SHIFT);
        WordVector::from_bits(
            ends.enters_left.select(code_entering_left, ends.exits_left.select(code_exiting_left, code)),
        )
    }

    /// The samples whose winding number changes, with bit `n` for the sample in row `n`. `half_plane_masks` holds the
    /// samples to the right of each line.
    #[cfg_attr(optimized, inline(always))]
    pub fn to_sample_mask(self, half_plane_masks: &[u64]) -> u64 {
        /// For each end byte: the samples below that end, and the same again if it is on the left side.
        static MASKS_BELOW: [[u64; 2]; 256] = {
            let mut masks = [[0; 2]; _];
            let mut y = 0;
            while y < SAMPLE_COUNT {
                masks[y] = [u64::MAX << y, 0];
                masks[y + LEFT_SIDE_FLAG as usize] = [u64::MAX << y; 2];
                y += 1;
            }
            masks
        };
        let [below_entry, below_left_entry] = MASKS_BELOW[self.0 as usize & 0xff];
        let [below_exit, below_left_exit] = MASKS_BELOW[(self.0 >> EXIT_SHIFT) as usize & 0xff];
        let right_of_line = half_plane_masks[(self.0 >> LINE_SHIFT) as usize & LINE_MASK];
        ((below_entry ^ below_exit) & right_of_line) ^ below_left_entry ^ below_left_exit
    }

    /// The change to the winding number of the affected samples: 1 or -1.
    #[cfg_attr(optimized, inline(always))]
    pub fn winding_sign(self) -> i32 {
        self.0 >> 31 | 1
    }
}
