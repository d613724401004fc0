//! The framebuffer, and the bands that it is divided into.

use super::band::{BAND_HEIGHT, Band, OwnedBand};
use super::cache_slot::CacheSlot;
use super::wide_gamut::WideGamutImage;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::PixelRect;
use crate::scheduler::map_parallel;
use crate::simd::MAX_LANES;
use bytes::{Buf, Bytes, BytesMut};
use std::io;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

const MAX_SIDE_LENGTH: u64 = 32_767;
const MAX_PIXEL_COUNT: u64 = 1 << 28;
/// Rows start on a cache line.
const ROW_ALIGNMENT: usize = 64;

/// Rejects a size past the limits. `subject` names what has that size, for the message.
pub(crate) fn check_size(subject: &str, width: u64, height: u64) -> Result<()> {
    if width > MAX_SIDE_LENGTH || height > MAX_SIDE_LENGTH || width * height > MAX_PIXEL_COUNT {
        let limits = format!(
            "`width` and `height` must be at most {MAX_SIDE_LENGTH}, and their product at most {MAX_PIXEL_COUNT}"
        );
        return Err(Error::new(
            ErrorKind::Limit,
            format!("{subject} of {width} x {height} pixels is too large: {limits}"),
        ));
    }
    Ok(())
}

/// Allocates `byte_count` zeros, or returns an error if the allocator fails. Pages are committed on first write.
pub(crate) fn allocate_zeroed(byte_count: usize) -> Result<Vec<u8>> {
    bytemuck::try_zeroed_vec(byte_count).map_err(|()| {
        Error::new(
            ErrorKind::Io(io::ErrorKind::OutOfMemory),
            format!("out of memory: cannot allocate {byte_count} bytes"),
        )
    })
}

/// Premultiplied pixels in row-major order.
///
/// Each row is followed by at least [`MAX_LANES`] transparent pixels, so a SIMD vector may start at any pixel.
#[derive(Debug)]
pub(crate) struct Surface {
    width: u32,
    height: u32,
    stride: usize,
    /// `BytesMut` splits into owned bands, and joins them again, without a copy.
    bytes: BytesMut,
    /// For each band, a rectangle outside which every pixel is transparent.
    dirty_rects: Vec<PixelRect>,
    /// Whether it was copied from another surface, as a canvas is when it changes while a snapshot of it is in use.
    pub is_copy: bool,
    /// Cleared when a pixel may change.
    cache_slot: CacheSlot,
    /// The pixels in the other color space. Cleared when a pixel may change.
    pub(super) converted_copy: OnceLock<Arc<Surface>>,
    /// Only the surface of an immutable image has one.
    pub(super) wide_gamut_image: Option<WideGamutImage>,
}

impl Surface {
    /// A transparent surface. The caller has checked the size.
    pub fn new(width: u32, height: u32) -> Self {
        Self::from_allocation(width, height, vec![0; get_allocation_size(width, height)])
    }

    /// [`new`](Self::new), for a size that the user chose: allocation failure is an error.
    pub fn try_new(width: u32, height: u32) -> Result<Self> {
        Ok(Self::from_allocation(width, height, allocate_zeroed(get_allocation_size(width, height))?))
    }

    fn from_allocation(width: u32, height: u32, allocation: Vec<u8>) -> Self {
        let stride = get_stride(width);
        let mut bytes = BytesMut::from(Bytes::from(allocation));
        bytes.advance(bytes.as_ptr().addr().wrapping_neg() % ROW_ALIGNMENT);
        bytes.truncate(stride * height as usize * size_of::<u32>());
        let dirty_rects = vec![PixelRect::EMPTY; (height as usize).div_ceil(BAND_HEIGHT)];
        Self {
            width,
            height,
            stride,
            bytes,
            dirty_rects,
            is_copy: false,
            cache_slot: CacheSlot::default(),
            converted_copy: OnceLock::new(),
            wide_gamut_image: None,
        }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    pub fn bounds(&self) -> PixelRect {
        PixelRect::from_size(self.width, self.height)
    }

    /// The distance between rows, in pixels.
    pub fn stride(&self) -> usize {
        self.stride
    }

    pub fn cache_slot(&self) -> &CacheSlot {
        &self.cache_slot
    }

    /// Every row, with its padding.
    #[inline]
    pub fn pixels(&self) -> &[u32] {
        bytemuck::cast_slice(&self.bytes)
    }

    /// One row, without its padding.
    #[inline]
    pub fn row(&self, y: usize) -> &[u32] {
        &self.pixels()[y * self.stride..][..self.width as usize]
    }

    /// The pixels of `row`, which is one pixel high.
    #[inline]
    pub fn get_row_part(&self, row: PixelRect) -> &[u32] {
        &self.row(row.top as usize)[row.left as usize..row.right as usize]
    }

    /// One row, which becomes dirty.
    pub fn row_mut(&mut self, y: usize) -> &mut [u32] {
        self.clear_caches();
        let row = self.bounds().with_rows(y as i32..y as i32 + 1);
        let dirty_rect = &mut self.dirty_rects[y / BAND_HEIGHT];
        *dirty_rect = dirty_rect.union(row);
        &mut bytemuck::cast_slice_mut(&mut self.bytes)[y * self.stride..][..self.width as usize]
    }

    /// For each band, a rectangle outside which it is transparent.
    pub fn dirty_rects(&self) -> &[PixelRect] {
        &self.dirty_rects
    }

    /// The dirty rectangle of the band that contains row `y`.
    #[inline]
    pub fn get_band_dirty_rect(&self, y: i32) -> PixelRect {
        self.dirty_rects[y as usize / BAND_HEIGHT]
    }

    /// A rectangle outside which the surface is transparent.
    pub fn get_dirty_rect(&self) -> PixelRect {
        self.dirty_rects.iter().fold(PixelRect::EMPTY, |union, &dirty_rect| union.union(dirty_rect))
    }

    /// Whether every pixel is opaque.
    pub fn is_opaque(&self) -> bool {
        (0..self.height as usize).all(|y| self.row(y).iter().fold(u32::MAX, |all, pixel| all & pixel) >> 24 == 255)
    }

    pub fn iter_bands(&mut self) -> impl ExactSizeIterator<Item = Band<'_>> + Send {
        self.iter_band_range(0..self.dirty_rects.len())
    }

    pub fn iter_band_range(&mut self, indices: Range<usize>) -> impl ExactSizeIterator<Item = Band<'_>> + Send {
        self.clear_caches();
        let surface_bounds = self.bounds();
        let stride = self.stride;
        let pixels: &mut [u32] = bytemuck::cast_slice_mut(&mut self.bytes);
        let chunks = pixels[indices.start * BAND_HEIGHT * stride..].chunks_mut(BAND_HEIGHT * stride);
        chunks.zip(&mut self.dirty_rects[indices.clone()]).zip(indices).map(move |((pixels, dirty_rect), index)| {
            let top = index * BAND_HEIGHT;
            let bounds = surface_bounds.with_rows(top as i32..(top + pixels.len() / stride) as i32);
            Band { bounds, stride, pixels, dirty_rect }
        })
    }

    /// Moves the pixels into bands that tasks can own. The surface is unusable until [`join_bands`](Self::join_bands).
    pub fn split_bands(&mut self) -> Vec<OwnedBand> {
        self.clear_caches();
        let stride = self.stride;
        let bands = self.bounds().split_rows(BAND_HEIGHT).zip(&self.dirty_rects).map(|(bounds, &dirty_rect)| {
            let bytes = self.bytes.split_to(bounds.height() * stride * size_of::<u32>());
            OwnedBand { bounds, stride, bytes, dirty_rect }
        });
        bands.collect()
    }

    /// Takes back all the bands of [`split_bands`](Self::split_bands), in order.
    pub fn join_bands(&mut self, bands: impl IntoIterator<Item = OwnedBand>) {
        for (band, dirty_rect) in bands.into_iter().zip(&mut self.dirty_rects) {
            *dirty_rect = band.dirty_rect;
            self.bytes.unsplit(band.bytes);
        }
        debug_assert_eq!(self.pixels().len(), self.stride * self.height as usize);
    }

    /// Runs `job` on every band: as parallel tasks if `use_threads` is true.
    pub fn for_each_band(&mut self, use_threads: bool, job: impl Fn(Band<'_>) + Send + Sync + 'static) {
        if !use_threads {
            return self.iter_bands().for_each(job);
        }
        let bands = map_parallel(true, self.split_bands(), move |mut band| {
            job(band.as_band());
            band
        });
        self.join_bands(bands);
    }

    fn clear_caches(&mut self) {
        self.cache_slot.clear();
        self.converted_copy.take();
    }
}

/// An odd number of cache lines, so that the rows of a small shape do not compete for one cache set.
fn get_stride(width: u32) -> usize {
    (((width as usize).div_ceil(MAX_LANES) + 1) | 1) * MAX_LANES
}

fn get_allocation_size(width: u32, height: u32) -> usize {
    get_stride(width) * height as usize * size_of::<u32>() + ROW_ALIGNMENT
}

impl Clone for Surface {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.width, self.height);
        copy.clone_from(self);
        copy
    }

    /// Copies only the dirty rectangles of either surface, so the pages of the rest are never committed.
    fn clone_from(&mut self, source: &Self) {
        if self.bounds() != source.bounds() {
            *self = Self::new(source.width, source.height);
        }
        self.is_copy = true;
        for (mut band, &source_dirty_rect) in self.iter_bands().zip(&source.dirty_rects) {
            let copy_rect = std::mem::replace(band.dirty_rect, source_dirty_rect).union(source_dirty_rect);
            for row in copy_rect.split_rows(1).filter(|row| !row.is_empty()) {
                band.get_pixels_from(row)[..row.width()].copy_from_slice(source.get_row_part(row));
            }
        }
    }
}
