//! Horizontal bands of a surface: the unit of work for rendering.

use crate::geometry::PixelRect;
use bytes::BytesMut;

/// The rows in a band. It is fixed, so that the output does not depend on the thread count.
pub(crate) const BAND_HEIGHT: usize = 64;

/// A borrowed band.
pub(crate) struct Band<'a> {
    pub bounds: PixelRect,
    pub stride: usize,
    pub pixels: &'a mut [u32],
    /// A rectangle outside which every pixel is transparent. Code that writes `pixels` maintains it.
    pub dirty_rect: &'a mut PixelRect,
}

/// A band that has been moved out of its surface, so that a task can own it.
pub(crate) struct OwnedBand {
    pub(super) bounds: PixelRect,
    pub(super) stride: usize,
    pub(super) bytes: BytesMut,
    pub(super) dirty_rect: PixelRect,
}

impl Band<'_> {
    /// Passes the band to `job`, addressed as if its surface's top left corner were at `(x, y)`.
    pub fn with_origin(self, x: i32, y: i32, job: impl FnOnce(Band<'_>)) {
        let translate = |rect: PixelRect, x, y| if rect.is_empty() { PixelRect::EMPTY } else { rect.translate(x, y) };
        let mut dirty_rect = translate(*self.dirty_rect, x, y);
        job(Band {
            bounds: self.bounds.translate(x, y),
            stride: self.stride,
            pixels: self.pixels,
            dirty_rect: &mut dirty_rect,
        });
        *self.dirty_rect = translate(dirty_rect, -x, -y);
    }

    /// The pixels from the top left corner of `rect` to the end of the band.
    #[cfg_attr(optimized, inline(always))]
    pub fn get_pixels_from(&mut self, rect: PixelRect) -> &mut [u32] {
        let row_index = (rect.top - self.bounds.top) as usize;
        &mut self.pixels[row_index * self.stride + (rect.left - self.bounds.left) as usize..]
    }
}

impl OwnedBand {
    pub fn as_band(&mut self) -> Band<'_> {
        let pixels = bytemuck::cast_slice_mut(&mut self.bytes);
        Band { bounds: self.bounds, stride: self.stride, pixels, dirty_rect: &mut self.dirty_rect }
    }
}
