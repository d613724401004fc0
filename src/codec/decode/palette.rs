//! Expands indexed color, for PNG, GIF and BMP.

pub(super) type Rgba = [u8; 4];

pub(super) const OPAQUE_BLACK: Rgba = [0, 0, 0, 255];

/// Has an entry for every index, whatever the number that the file defines.
pub(super) struct Palette(pub [Rgba; 256]);

impl Palette {
    /// Indices beyond `colors` are opaque black.
    pub fn new(colors: impl Iterator<Item = [u8; 3]>) -> Self {
        let mut entries = [OPAQUE_BLACK; 256];
        entries.iter_mut().zip(colors).for_each(|(entry, [r, g, b])| *entry = [r, g, b, 255]);
        Self(entries)
    }

    /// Fills `pixels` from indices of 1, 2, 4 or 8 bits, which are packed most significant bit first.
    pub fn expand_indices(&self, indices: &[u8], bits_per_index: usize, pixels: &mut [Rgba]) {
        if bits_per_index == 8 {
            return pixels.iter_mut().zip(indices).for_each(|(pixel, &index)| *pixel = self.0[usize::from(index)]);
        }
        for (x, pixel) in pixels.iter_mut().enumerate() {
            let bit_offset = x * bits_per_index;
            *pixel = self.0[usize::from(indices[bit_offset / 8] << (bit_offset % 8) >> (8 - bits_per_index))];
        }
    }
}
