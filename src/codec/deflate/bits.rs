//! Bit strings in deflate's order: least significant bit first.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Bits {
    pub value: u32,
    pub length: u32,
}

impl Bits {
    pub const fn new(value: usize, length: u32) -> Self {
        Self { value: value as u32, length }
    }

    pub const fn concat(self, next: Self) -> Self {
        Self { value: self.value | next.value << self.length, length: self.length + next.length }
    }
}

pub(super) struct BitWriter<'a> {
    /// The unwritten part of the output. The caller sizes it so that at least eight bytes always remain.
    output: &'a mut [u8],
    pending_bits: u64,
    pending_length: u32,
}

impl<'a> BitWriter<'a> {
    pub fn new(output: &'a mut [u8]) -> Self {
        Self { output, pending_bits: 0, pending_length: 0 }
    }

    /// Up to 56 bits may be buffered between calls of [`flush_bytes`](Self::flush_bytes).
    #[cfg_attr(optimized, inline(always))]
    pub fn buffer_bits(&mut self, bits: Bits) {
        self.pending_bits |= u64::from(bits.value) << self.pending_length;
        self.pending_length += bits.length;
    }

    /// Stores all pending bits without a branch, and advances past the complete bytes.
    #[cfg_attr(optimized, inline(always))]
    pub fn flush_bytes(&mut self) {
        self.output[..8].copy_from_slice(&self.pending_bits.to_le_bytes());
        let byte_count = self.pending_length / 8 % 8;
        self.output = &mut std::mem::take(&mut self.output)[byte_count as usize..];
        self.pending_bits >>= byte_count * 8;
        self.pending_length %= 8;
    }

    pub fn write_bits(&mut self, bits: Bits) {
        self.buffer_bits(bits);
        self.flush_bytes();
    }

    pub fn pad_to_byte_boundary(&mut self) {
        self.write_bits(Bits::new(0, (8 - self.pending_length) % 8));
    }

    pub fn count_unwritten_bytes(&self) -> usize {
        self.output.len()
    }
}
