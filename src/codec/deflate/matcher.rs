//! Greedy LZ77 matching at pixel granularity.

use super::BlockEncoder;
use fearless_simd::{prelude::*, u8x32};
use fearless_simd_macros::simd;
use std::ops::Range;

/// The number of bytes that may be read past the last row.
pub(crate) const LOOKAHEAD_BYTES: usize = 64;

const WINDOW_SIZE: usize = 32_768;
const HASH_BITS: u32 = 12;

/// The match candidate that is tested after the previous pixel.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MatchSearch {
    /// No other candidate.
    RunsOnly,
    /// The last occurrence of the current pixel. An unfiltered pixel takes more bits than the shortest match.
    HashPixel,
    /// The last occurrence of the next eight bytes. A filtered pixel often takes fewer bits than a match.
    HashEightBytes,
}

/// Tokenizes `bytes` into `block`. They are scanlines of `row_size` bytes, each a filter type and then pixels of
/// `PIXEL_SIZE` bytes, followed by [`LOOKAHEAD_BYTES`] of padding.
#[simd]
pub(crate) fn find_matches<S: Simd, const PIXEL_SIZE: usize>(
    simd: S,
    bytes: &[u8],
    row_size: usize,
    search: MatchSearch,
    block: &mut BlockEncoder,
) {
    let key_mask = if search == MatchSearch::HashPixel { (1 << (8 * PIXEL_SIZE)) - 1 } else { u64::MAX };
    let read_key =
        |position: usize| u64::from_le_bytes(bytemuck::pod_read_unaligned(&bytes[position..position + 8])) & key_mask;
    // Positions are stored modulo 2^16. A stale entry is harmless, since every candidate is verified.
    let mut hash_table = [0u16; 1 << HASH_BITS];
    for row_start in (0..bytes.len() - LOOKAHEAD_BYTES).step_by(row_size) {
        block.push_literals(&bytes[row_start..][..1]);
        let row_end = row_start + row_size;
        let mut position = row_start + 1;
        while position < row_end {
            let key = read_key(position);
            if position >= PIXEL_SIZE && read_key(position - PIXEL_SIZE) == key {
                position += emit_match::<S, PIXEL_SIZE>(simd, bytes, position..row_end, PIXEL_SIZE, block);
                continue;
            }
            if search != MatchSearch::RunsOnly {
                let candidate = std::mem::replace(&mut hash_table[hash_key(key)], position as u16);
                let distance = usize::from((position as u16).wrapping_sub(candidate));
                if read_key(position - distance) == key && (1..=WINDOW_SIZE).contains(&distance) {
                    position += emit_match::<S, PIXEL_SIZE>(simd, bytes, position..row_end, distance, block);
                    continue;
                }
            }
            block.push_literals(&key.to_le_bytes()[..PIXEL_SIZE]);
            position += PIXEL_SIZE;
        }
    }
}

/// Fibonacci hashing.
#[cfg_attr(optimized, inline(always))]
fn hash_key(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - HASH_BITS)) as usize
}

/// Emits the longest match of whole pixels at the start of `range`, and returns its length in bytes.
#[cfg_attr(optimized, inline(always))]
fn emit_match<S: Simd, const PIXEL_SIZE: usize>(
    simd: S,
    bytes: &[u8],
    range: Range<usize>,
    distance: usize,
    block: &mut BlockEncoder,
) -> usize {
    let mut position = range.start;
    let match_end = loop {
        let reference = u8x32::from_slice(simd, &bytes[position - distance..position - distance + 32]);
        let equal_mask =
            u8x32::from_slice(simd, &bytes[position..position + 32]).simd_eq(reference).to_bitmask() as u32;
        if equal_mask != u32::MAX || position + 32 >= range.end {
            break range.end.min(position + equal_mask.trailing_ones() as usize);
        }
        position += 32;
    };
    let length = (match_end - range.start) / PIXEL_SIZE * PIXEL_SIZE;
    block.push_match(length, distance);
    length
}
