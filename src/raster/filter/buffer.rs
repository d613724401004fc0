//! The pixel buffers that a blur reads and writes, as rows of bytes.

use super::offscreen_image::OffscreenImage;
use crate::geometry::PixelRect;
use crate::scheduler::map_parallel;
use crate::surface::{AlphaMask, BAND_HEIGHT, Band, Surface};

/// The bytes of a rectangle of pixels, from its top left corner on.
#[derive(Clone, Copy)]
pub(crate) struct ByteRows<Bytes> {
    pub bounds: PixelRect,
    pub bytes: Bytes,
    pub stride: usize,
}

/// Whole rows of an output buffer: the unit of parallel work.
pub(crate) type Strip<'a> = ByteRows<&'a mut [u8]>;

/// A rectangle of pixels with transparency outside it. A whole SIMD vector can be read at any pixel.
pub(crate) trait PixelBuffer: Sized + Send + Sync + 'static {
    const CHANNEL_COUNT: usize;

    fn new_transparent(bounds: PixelRect) -> Self;

    /// A rectangle outside which every pixel is transparent.
    fn get_dirty_rows(&self) -> ByteRows<&[u8]>;

    /// Runs `job` on strips that together cover the buffer.
    fn write_strips(&mut self, job: impl FnMut(Strip<'_>));

    /// [`write_strips`](Self::write_strips) for a transparent buffer, as parallel tasks.
    fn write_strips_parallel(&mut self, job: impl Fn(Strip<'_>) + Send + Sync + 'static);
}

/// An empty rectangle can still have rows or columns. [`PixelRect::EMPTY`] has neither.
fn normalize_empty_rect(bounds: PixelRect) -> PixelRect {
    if bounds.is_empty() { PixelRect::EMPTY } else { bounds }
}

impl PixelBuffer for OffscreenImage {
    const CHANNEL_COUNT: usize = 4;

    fn new_transparent(bounds: PixelRect) -> Self {
        let bounds = normalize_empty_rect(bounds);
        Self { surface: Surface::new(bounds.width() as u32, bounds.height() as u32), bounds }
    }

    fn get_dirty_rows(&self) -> ByteRows<&[u8]> {
        let bounds = normalize_empty_rect(self.get_dirty_rect());
        let pixels = if bounds.is_empty() { &[] } else { self.get_pixels_from(bounds.left, bounds.top) };
        ByteRows { bounds, bytes: bytemuck::cast_slice(pixels), stride: self.surface.stride() * Self::CHANNEL_COUNT }
    }

    fn write_strips(&mut self, mut job: impl FnMut(Strip<'_>)) {
        let image_bounds = self.bounds;
        self.surface.iter_bands().for_each(|band| job(into_dirty_strip(band, image_bounds)));
    }

    fn write_strips_parallel(&mut self, job: impl Fn(Strip<'_>) + Send + Sync + 'static) {
        let image_bounds = self.bounds;
        self.surface.for_each_band(true, move |band| job(into_dirty_strip(band, image_bounds)));
    }
}

/// Marks all of `band` as dirty, and converts it to canvas coordinates.
fn into_dirty_strip(band: Band<'_>, image_bounds: PixelRect) -> Strip<'_> {
    *band.dirty_rect = band.bounds;
    Strip {
        bounds: band.bounds.translate(image_bounds.left, image_bounds.top),
        bytes: bytemuck::cast_slice_mut(band.pixels),
        stride: band.stride * OffscreenImage::CHANNEL_COUNT,
    }
}

impl PixelBuffer for AlphaMask {
    const CHANNEL_COUNT: usize = 1;

    fn new_transparent(bounds: PixelRect) -> Self {
        Self::new(normalize_empty_rect(bounds))
    }

    fn get_dirty_rows(&self) -> ByteRows<&[u8]> {
        ByteRows { bounds: self.bounds, bytes: &self.bytes, stride: self.bounds.width() }
    }

    fn write_strips(&mut self, mut job: impl FnMut(Strip<'_>)) {
        if !self.bounds.is_empty() {
            job(Strip { bounds: self.bounds, bytes: &mut self.bytes, stride: self.bounds.width() });
        }
    }

    /// A `Vec` cannot be split into owned parts, so each task returns its own bytes.
    fn write_strips_parallel(&mut self, job: impl Fn(Strip<'_>) + Send + Sync + 'static) {
        let strips = map_parallel(true, self.bounds.split_rows(BAND_HEIGHT), move |bounds| {
            let mut bytes = vec![0; bounds.pixel_count()];
            job(Strip { bounds, bytes: &mut bytes, stride: bounds.width() });
            (bounds, bytes)
        });
        for (bounds, bytes) in strips {
            let start = self.get_pixel_index(bounds.left, bounds.top);
            self.bytes[start..][..bytes.len()].copy_from_slice(&bytes);
        }
    }
}
