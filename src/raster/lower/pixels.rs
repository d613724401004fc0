//! Direct access to the canvas's pixels, as unpremultiplied RGBA.

use super::RasterBackend;
use crate::geometry::PixelRect;
use crate::style::ColorSpace;
use crate::surface::{BAND_HEIGHT, ImageData, export_row, import_row};
use std::ops::Range;

const OPAQUE_BLACK: u32 = 0xff << 24;

impl RasterBackend {
    /// Copies `rect` into `rgba`, which starts as zeros and has no row padding, converting it to `color_space`.
    pub fn read_pixels(&mut self, rect: PixelRect, rgba: &mut [u8], color_space: ColorSpace) {
        let canvas_space = self.format.color_space;
        let level = self.simd_level();
        let surface = self.get_surface();
        for y in rect.intersection(surface.bounds()).rows() {
            let row = surface.get_band_dirty_rect(y).intersection(rect.with_rows(y..y + 1));
            if !row.is_empty() {
                let output = &mut rgba[get_byte_range(rect, row)];
                export_row(level, surface.get_row_part(row), canvas_space, output, color_space);
            }
        }
    }

    pub(super) fn write_pixels(&mut self, data: &ImageData, data_rect: PixelRect, dirty_rect: PixelRect) {
        let rect = dirty_rect.intersection(self.bounds);
        if rect.is_empty() {
            return;
        }
        let level = self.simd_level();
        let format = self.format;
        let mut opaque_row = Vec::new();
        let band_range = rect.top as usize / BAND_HEIGHT..(rect.bottom as usize).div_ceil(BAND_HEIGHT);
        for mut band in self.get_canvas_renderer().get_surface_mut().iter_band_range(band_range) {
            let band_rect = rect.intersection(band.bounds);
            *band.dirty_rect = band.dirty_rect.union(band_rect);
            for row in band_rect.split_rows(1) {
                let mut rgba = &data.data()[get_byte_range(data_rect, row)];
                if format.is_opaque {
                    opaque_row.clear();
                    opaque_row.extend(rgba.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel) | OPAQUE_BLACK));
                    rgba = bytemuck::cast_slice(&opaque_row);
                }
                let pixels = &mut band.get_pixels_from(row)[..row.width()];
                import_row(level, rgba, data.color_space(), pixels, format.color_space);
            }
        }
    }
}

/// The position of `row` in the RGBA bytes that cover `data_rect`.
fn get_byte_range(data_rect: PixelRect, row: PixelRect) -> Range<usize> {
    let start = (row.top - data_rect.top) as usize * data_rect.width() + (row.left - data_rect.left) as usize;
    start * 4..(start + row.width()) * 4
}
