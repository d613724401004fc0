//! The intermediate images of layers and filters.

use super::buffer::{PixelBuffer, Strip};
use crate::geometry::PixelRect;
use crate::raster::composite::{Block, Rows, Source, composite_block};
use crate::simd::{MAX_LANES, dispatch};
use crate::style::CompositeOperation::SourceOver;
use crate::surface::{AlphaMask, Surface};
use fearless_simd::{Level, prelude::*, u32x16};
use fearless_simd_macros::simd;

/// A surface that represents a rectangle of the canvas.
#[derive(Debug)]
pub(crate) struct OffscreenImage {
    pub surface: Surface,
    pub bounds: PixelRect,
}

impl OffscreenImage {
    /// A rectangle outside which every pixel is transparent.
    pub fn get_dirty_rect(&self) -> PixelRect {
        self.surface.get_dirty_rect().translate(self.bounds.left, self.bounds.top)
    }

    /// The pixels from `(x, y)` to the end of the surface.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn get_pixels_from(&self, x: i32, y: i32) -> &[u32] {
        let row_index = (y - self.bounds.top) as usize;
        &self.surface.pixels()[row_index * self.surface.stride() + (x - self.bounds.left) as usize..]
    }

    /// The alpha channel of the dirty part of `requested_bounds`.
    pub fn extract_alpha(&self, level: Level, requested_bounds: PixelRect) -> AlphaMask {
        let mut mask = AlphaMask::new_transparent(self.get_dirty_rect().intersection(requested_bounds));
        dispatch!(level, simd => self.copy_alpha(simd, &mut mask));
        mask
    }

    #[simd]
    fn copy_alpha<S: Simd>(&self, simd: S, mask: &mut AlphaMask) {
        let bounds = mask.bounds;
        for y in bounds.rows() {
            let pixels = self.get_pixels_from(bounds.left, y);
            let row_start = mask.get_pixel_index(bounds.left, y);
            // Bytes stored past the end of a row are overwritten by the next row, or lie in the padding.
            for x in (0..bounds.width()).step_by(MAX_LANES) {
                let (low, high) = (u32x16::from_slice(simd, &pixels[x..][..MAX_LANES]) >> 24).split();
                let (low, high) = low.relaxed_narrow(high).split();
                low.relaxed_narrow(high).store_slice(&mut mask.bytes[row_start + x..][..MAX_LANES]);
            }
        }
    }

    /// Composites the part in `requested_bounds` over `shadow`, which has the premultiplied `color`.
    pub(super) fn composite_over_shadow(
        &self,
        level: Level,
        shadow: &AlphaMask,
        color: u32,
        requested_bounds: PixelRect,
    ) -> Self {
        let image_bounds = self.get_dirty_rect().intersection(requested_bounds);
        let mut output = Self::new_transparent(image_bounds.union(shadow.bounds));
        output.write_strips(|mut strip| {
            let bounds = shadow.bounds.intersection(strip.bounds);
            if !bounds.is_empty() {
                let values = &shadow.bytes[shadow.get_pixel_index(bounds.left, bounds.top)..];
                let coverage = Rows { values, stride: shadow.bounds.width() };
                composite_onto_strip(level, &mut strip, bounds, Source::Color(color), Some(coverage));
            }
            let bounds = image_bounds.intersection(strip.bounds);
            if !bounds.is_empty() {
                let pixels =
                    Rows { values: self.get_pixels_from(bounds.left, bounds.top), stride: self.surface.stride() };
                composite_onto_strip(level, &mut strip, bounds, Source::Pixels(pixels), None);
            }
        });
        output
    }
}

fn composite_onto_strip(
    level: Level,
    strip: &mut Strip<'_>,
    bounds: PixelRect,
    source: Source<'_>,
    coverage: Option<Rows<'_, u8>>,
) {
    let stride = strip.stride / OffscreenImage::CHANNEL_COUNT;
    let start = (bounds.top - strip.bounds.top) as usize * stride + (bounds.left - strip.bounds.left) as usize;
    let pixels = &mut bytemuck::cast_slice_mut(strip.bytes)[start..];
    let block = Block { pixels, stride, width: bounds.width(), height: bounds.height() };
    dispatch!(level, simd => composite_source_over(simd, block, source, coverage));
}

#[simd]
fn composite_source_over<S: Simd>(simd: S, block: Block<'_>, source: Source<'_>, coverage: Option<Rows<'_, u8>>) {
    composite_block(simd, SourceOver, block, source, 255, coverage);
}
