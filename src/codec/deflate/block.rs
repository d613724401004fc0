//! Encodes literals and matches as a deflate block with dynamic Huffman codes.
//!
//! A token is a literal pixel or a match. Both are stored as four indices into one table of bit strings, so writing a
//! token takes no branch.

use super::bits::{BitWriter, Bits};
use super::huffman::build_huffman_code;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// The first table index of each kind of entry. The 256 literals come first.
const LENGTH_BASE: usize = 256;
const DISTANCE_BASE: usize = 512;
/// Up to seven extra bits of a distance, indexed by their value below a sentinel 1 bit.
const EXTRA_BITS_BASE: usize = 768;
const EMPTY_INDEX: usize = EXTRA_BITS_BASE + 1;
const TABLE_SIZE: usize = 1024;

const MIN_MATCH_LENGTH: usize = 3;
const MAX_MATCH_LENGTH: usize = 258;
const END_OF_BLOCK: usize = 256;
const LITERAL_LENGTH_SYMBOL_COUNT: usize = 286;
const DISTANCE_SYMBOL_COUNT: usize = 30;
/// Four codewords and up to seven pending bits must fit in a `u64`.
const MAX_CODE_LENGTH: u32 = 14;
/// Upper bounds, in bytes: for a match apart from its length codeword, and for a block's header and trailer.
const MAX_MATCH_OVERHEAD: usize = 4;
const MAX_BLOCK_OVERHEAD: usize = 512;

/// Collects the tokens of one block, and the symbol frequencies that determine its codes.
pub(crate) struct BlockEncoder {
    /// Each holds four 16-bit table indices.
    tokens: Vec<u64>,
    /// One histogram for each channel, since consecutive increments of one counter stall on store forwarding.
    literal_counts: [[u32; 256]; 4],
    length_counts: [u32; 256],
    distance_counts: [u32; DISTANCE_SYMBOL_COUNT],
}

impl Default for BlockEncoder {
    fn default() -> Self {
        Self { tokens: Vec::new(), literal_counts: [[0; _]; _], length_counts: [0; _], distance_counts: [0; _] }
    }
}

impl BlockEncoder {
    #[cfg_attr(optimized, inline(always))]
    fn push_token(&mut self, [a, b, c, d]: [usize; 4]) {
        self.tokens.push(a as u64 | (b as u64) << 16 | (c as u64) << 32 | (d as u64) << 48);
    }

    /// `bytes` has at most four elements.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn push_literals(&mut self, bytes: &[u8]) {
        let mut indices = [EMPTY_INDEX; 4];
        for (channel, &byte) in bytes.iter().enumerate() {
            indices[channel] = byte.into();
            self.literal_counts[channel][usize::from(byte)] += 1;
        }
        self.push_token(indices);
    }

    /// `length` is at least [`MIN_MATCH_LENGTH`]. A match longer than [`MAX_MATCH_LENGTH`] is split.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn push_match(&mut self, mut length: usize, distance: usize) {
        while length > MAX_MATCH_LENGTH {
            // The remainder must also be a valid length.
            let part_length = MAX_MATCH_LENGTH.min(length - MIN_MATCH_LENGTH);
            self.push_match_token(part_length, distance);
            length -= part_length;
        }
        self.push_match_token(length, distance);
    }

    #[cfg_attr(optimized, inline(always))]
    fn push_match_token(&mut self, length: usize, distance: usize) {
        let (distance_symbol, extra_bits) = split_symbol_and_extra_bits(distance - 1, 1);
        // The extra bits, up to 13, take two table entries.
        let bits_with_sentinel = 1 << extra_bits.length | extra_bits.value as usize;
        let low_length = extra_bits.length / 2;
        let low_part = 1 << low_length | bits_with_sentinel & ((1 << low_length) - 1);
        let high_part = bits_with_sentinel >> low_length;
        self.length_counts[length - MIN_MATCH_LENGTH] += 1;
        self.distance_counts[distance_symbol] += 1;
        self.push_token([
            LENGTH_BASE + length - MIN_MATCH_LENGTH,
            DISTANCE_BASE + distance_symbol,
            EXTRA_BITS_BASE + low_part,
            EXTRA_BITS_BASE + high_part,
        ]);
    }

    /// Returns a non-final block that ends on a byte boundary, and resets the encoder.
    #[cfg_attr(optimized, inline(always))]
    pub fn finish_block<S: Simd>(&mut self, simd: S) -> Vec<u8> {
        let symbol_counts = self.count_literal_length_symbols();
        let literal_length_code = build_huffman_code(&symbol_counts, MAX_CODE_LENGTH);
        let distance_code = build_huffman_code(&self.distance_counts, MAX_CODE_LENGTH);
        let table = build_token_table(&literal_length_code, &distance_code);
        let codewords = symbol_counts.iter().zip(&literal_length_code);
        let codeword_bit_count: usize = codewords.map(|(&count, codeword)| (count * codeword.length) as usize).sum();
        let match_count = self.distance_counts.iter().sum::<u32>() as usize;
        let mut output = vec![0; codeword_bit_count / 8 + match_count * MAX_MATCH_OVERHEAD + MAX_BLOCK_OVERHEAD];

        let mut writer = BitWriter::new(&mut output);
        write_header(&mut writer, &literal_length_code, &distance_code);
        let mut writer = write_tokens(simd, writer, &self.tokens, &table);
        writer.write_bits(literal_length_code[END_OF_BLOCK]);
        // A sync flush: an empty stored block.
        writer.write_bits(Bits::new(0, 3));
        writer.pad_to_byte_boundary();
        writer.write_bits(Bits::new(0xffff_0000, 32));
        let unwritten_size = writer.count_unwritten_bytes();
        output.truncate(output.len() - unwritten_size);

        self.tokens.clear();
        *self = Self { tokens: std::mem::take(&mut self.tokens), ..Self::default() };
        output
    }

    fn count_literal_length_symbols(&self) -> [u32; LITERAL_LENGTH_SYMBOL_COUNT] {
        let mut counts = [0; _];
        for channel_counts in &self.literal_counts {
            counts.iter_mut().zip(channel_counts).for_each(|(total, count)| *total += count);
        }
        counts[END_OF_BLOCK] = 1;
        for (length, count) in (MIN_MATCH_LENGTH..).zip(self.length_counts) {
            counts[encode_match_length(length).0] += count;
        }
        counts
    }
}

/// Deflate codes lengths and distances like floats: the symbol holds the exponent and `mantissa_bits` leading bits.
#[cfg_attr(optimized, inline(always))]
fn split_symbol_and_extra_bits(value: usize, mantissa_bits: u32) -> (usize, Bits) {
    let extra_length = (value | 1 << mantissa_bits).ilog2() - mantissa_bits;
    let symbol = ((extra_length as usize) << mantissa_bits) + (value >> extra_length);
    (symbol, Bits::new(value & ((1 << extra_length) - 1), extra_length))
}

/// Returns the literal/length symbol and its extra bits.
fn encode_match_length(length: usize) -> (usize, Bits) {
    if length == MAX_MATCH_LENGTH {
        return (LITERAL_LENGTH_SYMBOL_COUNT - 1, Bits::default());
    }
    let (symbol, extra_bits) = split_symbol_and_extra_bits(length - MIN_MATCH_LENGTH, 2);
    (END_OF_BLOCK + 1 + symbol, extra_bits)
}

fn build_token_table(
    literal_length_code: &[Bits; LITERAL_LENGTH_SYMBOL_COUNT],
    distance_code: &[Bits; DISTANCE_SYMBOL_COUNT],
) -> [Bits; TABLE_SIZE] {
    let mut table = [Bits::default(); TABLE_SIZE];
    table[..LENGTH_BASE].copy_from_slice(&literal_length_code[..LENGTH_BASE]);
    for (length, entry) in (MIN_MATCH_LENGTH..=MAX_MATCH_LENGTH).zip(&mut table[LENGTH_BASE..]) {
        let (symbol, extra_bits) = encode_match_length(length);
        *entry = literal_length_code[symbol].concat(extra_bits);
    }
    table[DISTANCE_BASE..][..DISTANCE_SYMBOL_COUNT].copy_from_slice(distance_code);
    for bits_with_sentinel in 1..TABLE_SIZE - EXTRA_BITS_BASE {
        let length = bits_with_sentinel.ilog2();
        table[EXTRA_BITS_BASE + bits_with_sentinel] = Bits::new(bits_with_sentinel ^ 1 << length, length);
    }
    table
}

/// Writes the header of a non-final dynamic block (RFC 1951, 3.2.7): both codes, as run-length encoded code lengths.
fn write_header(writer: &mut BitWriter, literal_length_code: &[Bits], distance_code: &[Bits]) {
    const CODE_LENGTH_ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
    const MAX_HEADER_CODE_LENGTH: u32 = 7;
    let lengths: Vec<_> = literal_length_code.iter().chain(distance_code).map(|bits| bits.length as usize).collect();
    let mut symbols = Vec::with_capacity(lengths.len());
    let mut symbol_counts = [0; CODE_LENGTH_ORDER.len()];
    let mut index = 0;
    while let Some(&length) = lengths.get(index) {
        let max_run_length = if length == 0 { 138 } else { 6 };
        let run_length = lengths[index..].iter().take(max_run_length).take_while(|&&next| next == length).count();
        let (symbol, extra_bits, consumed_count) = match (length, run_length) {
            (0, 11..) => (18, Bits::new(run_length - 11, 7), run_length),
            (0, 3..) => (17, Bits::new(run_length - 3, 3), run_length),
            (_, 3..) if index > 0 && lengths[index - 1] == length => (16, Bits::new(run_length - 3, 2), run_length),
            _ => (length, Bits::default(), 1),
        };
        symbols.push((symbol, extra_bits));
        symbol_counts[symbol] += 1;
        index += consumed_count;
    }
    let header_code = build_huffman_code(&symbol_counts, MAX_HEADER_CODE_LENGTH);
    // BFINAL and BTYPE, then HLIT, HDIST and HCLEN.
    writer.write_bits(Bits::new(0b100, 3));
    writer.write_bits(Bits::new(literal_length_code.len() - 257, 5));
    writer.write_bits(Bits::new(distance_code.len() - 1, 5));
    writer.write_bits(Bits::new(CODE_LENGTH_ORDER.len() - 4, 4));
    for symbol in CODE_LENGTH_ORDER {
        writer.write_bits(Bits::new(header_code[symbol].length as usize, 3));
    }
    for (symbol, extra_bits) in symbols {
        writer.write_bits(header_code[symbol].concat(extra_bits));
    }
}

/// This is scalar code, but the higher SIMD levels also enable BMI2's faster shifts.
#[simd]
fn write_tokens<'a, S: Simd>(
    simd: S,
    mut writer: BitWriter<'a>,
    tokens: &[u64],
    table: &[Bits; TABLE_SIZE],
) -> BitWriter<'a> {
    for token in tokens {
        for shift in [0, 16, 32, 48] {
            writer.buffer_bits(table[(token >> shift) as usize % TABLE_SIZE]);
        }
        writer.flush_bytes();
    }
    writer
}
