//! Masks with one byte per pixel.

use crate::geometry::PixelRect;
use crate::simd::MAX_VECTOR_BYTES;

/// The coverage of every pixel in a rectangle, such as that of a glyph or a shadow.
///
/// Rows are contiguous. [`MAX_VECTOR_BYTES`] of padding follow the last, so a SIMD vector may start at any pixel.
#[derive(Clone, Debug)]
pub(crate) struct AlphaMask {
    pub bounds: PixelRect,
    pub bytes: Vec<u8>,
}

impl AlphaMask {
    /// A transparent mask.
    pub fn new(bounds: PixelRect) -> Self {
        Self { bounds, bytes: vec![0; bounds.pixel_count() + MAX_VECTOR_BYTES] }
    }

    /// The index in `bytes` of the pixel at `(x, y)`.
    #[cfg_attr(optimized, inline(always))]
    pub fn get_pixel_index(&self, x: i32, y: i32) -> usize {
        (y - self.bounds.top) as usize * self.bounds.width() + (x - self.bounds.left) as usize
    }
}
