//! A deflate (RFC 1951) compressor for rows of pixels.
//!
//! A general-purpose compressor searches for an LZ77 match at every byte. This one tests two candidates for each pixel,
//! extends matches one SIMD vector at a time, and has no large tables to clear before a small image.

mod bits;
mod block;
mod huffman;
mod matcher;

pub(super) use block::BlockEncoder;
pub(super) use matcher::{LOOKAHEAD_BYTES, MatchSearch, find_matches};
