//! The form in which coverage is passed to the blitter.

use crate::geometry::PixelRect;
use crate::simd::{MAX_LANES, scale_byte};
use crate::surface::AlphaMask;

/// A rectangle of pixels and their coverage, from 0 to 255.
#[derive(Clone, Copy)]
pub(crate) struct CoverageRect<'a> {
    pub bounds: PixelRect,
    pub coverage: Coverage<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Coverage<'a> {
    Uniform(u8),
    /// One byte per pixel, padded so that [`MAX_LANES`] bytes can be read from any pixel.
    PerPixel {
        bytes: &'a [u8],
        stride: usize,
    },
}

impl<'a> CoverageRect<'a> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new_uniform(bounds: PixelRect, coverage: u8) -> Self {
        Self { bounds, coverage: Coverage::Uniform(coverage) }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn new_per_pixel(bounds: PixelRect, bytes: &'a [u8], stride: usize) -> Self {
        debug_assert!(
            bounds.is_empty() || bytes.len() >= (bounds.height() - 1) * stride + bounds.width() - 1 + MAX_LANES,
            "{} bytes with stride {stride} leave no padding after {bounds:?}",
            bytes.len()
        );
        Self { bounds, coverage: Coverage::PerPixel { bytes, stride } }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn from_mask(mask: &'a AlphaMask) -> Self {
        Self::new_per_pixel(mask.bounds, &mask.bytes, mask.bounds.width())
    }

    /// The intersection with `rect`, or `None` if that is empty.
    #[cfg_attr(optimized, inline(always))]
    pub fn intersect_rect(self, rect: PixelRect) -> Option<Self> {
        let bounds = self.bounds.intersection(rect);
        if bounds.is_empty() {
            return None;
        }
        let Coverage::PerPixel { bytes, stride } = self.coverage else { return Some(Self { bounds, ..self }) };
        let offset = (bounds.top - self.bounds.top) as usize * stride + (bounds.left - self.bounds.left) as usize;
        Some(Self::new_per_pixel(bounds, &bytes[offset..], stride))
    }

    /// The first [`MAX_LANES`] bytes of a row. Those past the width are unspecified.
    #[cfg_attr(optimized, inline(always))]
    pub fn load_row(self, row_index: usize) -> [u8; MAX_LANES] {
        let mut row = [0; _];
        self.copy_row(row_index, &mut row);
        row
    }

    /// The product of the first [`MAX_LANES`] bytes of a row and those of `other`, which has the same bounds.
    #[cfg_attr(optimized, inline(always))]
    pub fn multiply_row(self, other: Self, row_index: usize) -> [u8; MAX_LANES] {
        let mut row = self.load_row(row_index);
        for (byte, factor) in row.iter_mut().zip(other.load_row(row_index)) {
            *byte = scale_byte(*byte, factor);
        }
        row
    }

    #[cfg_attr(optimized, inline(always))]
    fn copy_row(self, row_index: usize, row: &mut [u8]) {
        match self.coverage {
            Coverage::Uniform(coverage) => row.fill(coverage),
            Coverage::PerPixel { bytes, stride } => row.copy_from_slice(&bytes[row_index * stride..][..row.len()]),
        }
    }

    /// Overwrites the pixels of `mask` that are inside `self.bounds`.
    pub fn copy_to(self, mask: &mut AlphaMask) {
        let Some(source) = self.intersect_rect(mask.bounds) else { return };
        for (row_index, y) in source.bounds.rows().enumerate() {
            let start = mask.get_pixel_index(source.bounds.left, y);
            source.copy_row(row_index, &mut mask.bytes[start..][..source.bounds.width()]);
        }
    }
}
