//! The output of a decoder, and its conversion to a surface.

use super::color_space::ColorTransform;
use super::error::{DecodeError, DecodeResult};
use super::orientation::OrientedLayout;
use crate::error::Result;
use crate::geometry::PixelRect;
use crate::surface::{Band, Surface, allocate_zeroed, premultiply};
use fearless_simd::Level;
use image::metadata::Orientation;

/// An image with fewer pixels is converted before a helper thread would start.
const MIN_PARALLEL_PIXEL_COUNT: usize = 1 << 18;

/// The channels of a pixel. Alpha is not premultiplied.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channels {
    Gray,
    GrayAlpha,
    Rgb,
    Rgba,
    /// Ink amounts. The frame's `color_transform` converts them to RGB.
    Cmyk,
}

impl Channels {
    pub fn count(self) -> usize {
        match self {
            Self::Gray => 1,
            Self::GrayAlpha => 2,
            Self::Rgb => 3,
            Self::Rgba | Self::Cmyk => 4,
        }
    }
}

/// The first frame of an image file, in its stored orientation and color space.
pub(super) struct Frame {
    image_bounds: PixelRect,
    /// The part of the image that `samples` covers. Outside it, the image is transparent.
    bounds: PixelRect,
    pub channels: Channels,
    /// One byte a channel, in row-major order without padding.
    pub samples: Vec<u8>,
    pub orientation: Option<Orientation>,
    /// `None` if the file declares no color space, or that is ignored.
    pub color_transform: Option<ColorTransform>,
}

impl Frame {
    /// Allocates a frame that covers its image. The caller has checked the size.
    pub fn new(width: u32, height: u32, channels: Channels) -> DecodeResult<Self> {
        let bounds = PixelRect::from_size(width, height);
        let samples = allocate_zeroed(bounds.pixel_count() * channels.count())?;
        Ok(Self::from_samples(bounds, channels, samples))
    }

    pub fn from_samples(bounds: PixelRect, channels: Channels, samples: Vec<u8>) -> Self {
        Self { image_bounds: bounds, bounds, channels, samples, orientation: None, color_transform: None }
    }

    /// Positions the frame at `left`, `top` in a larger image. The caller has checked the image's size.
    pub fn with_position(self, [left, top]: [u32; 2], [image_width, image_height]: [u32; 2]) -> DecodeResult<Self> {
        let width = self.bounds.width() as u32;
        let height = self.bounds.height() as u32;
        if left.saturating_add(width) > image_width || top.saturating_add(height) > image_height {
            return Err(DecodeError::Corrupt(format!(
                "a frame of {width} x {height} at ({left}, {top}) exceeds the image of {image_width} x {image_height}"
            )));
        }
        let bounds = self.bounds.translate(left as i32, top as i32);
        Ok(Self { image_bounds: PixelRect::from_size(image_width, image_height), bounds, ..self })
    }

    /// Orients the pixels, converts their colors and premultiplies them.
    pub fn into_surface(self, simd_level: Level) -> Result<Surface> {
        let orientation = self.orientation.unwrap_or(Orientation::NoTransforms);
        let layout = OrientedLayout::new(self.image_bounds, self.bounds, orientation);
        let mut surface = Surface::try_new(layout.image_width, layout.image_height)?;
        let use_threads = self.bounds.pixel_count() >= MIN_PARALLEL_PIXEL_COUNT;
        surface.for_each_band(use_threads, move |band| self.write_band(&layout, simd_level, band));
        Ok(surface)
    }

    fn write_band(&self, layout: &OrientedLayout, simd_level: Level, mut band: Band<'_>) {
        let rect = layout.frame_bounds.intersection(band.bounds);
        if rect.is_empty() {
            return;
        }
        *band.dirty_rect = rect;
        let samples = &self.samples;
        match self.channels {
            Channels::Gray => layout.copy_pixels(samples, rect, &mut band, |[gray]| [gray, gray, gray, 255]),
            Channels::GrayAlpha => layout.copy_pixels(samples, rect, &mut band, |[gray, a]| [gray, gray, gray, a]),
            Channels::Rgb => layout.copy_pixels(samples, rect, &mut band, |[r, g, b]| [r, g, b, 255]),
            Channels::Rgba | Channels::Cmyk => layout.copy_pixels(samples, rect, &mut band, |pixel| pixel),
        }
        let color_transform = self.color_transform.as_ref().filter(|transform| !transform.is_identity());
        if color_transform.is_none() && matches!(self.channels, Channels::Gray | Channels::Rgb) {
            return;
        }
        let mut rgba_row = vec![0; rect.width() * 4];
        for row_rect in rect.split_rows(1) {
            let row = &mut band.get_pixels_from(row_rect)[..rect.width()];
            match color_transform {
                Some(transform) => transform.convert_row(bytemuck::cast_slice(row), &mut rgba_row),
                None => rgba_row.copy_from_slice(bytemuck::cast_slice(row)),
            }
            premultiply(simd_level, &rgba_row, row);
        }
    }
}
