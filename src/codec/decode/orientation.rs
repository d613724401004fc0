//! Applies an EXIF orientation while pixels are copied into a surface.
//!
//! `image`'s `apply_orientation` is not used because it rotates into a second buffer: 36 MB more for a 12-megapixel
//! photo, from an allocation that aborts the process if it fails. The copy here is needed for any orientation.

use crate::geometry::PixelRect;
use crate::surface::Band;
use image::metadata::Orientation;

/// The number of columns that are copied together from a transposed frame, whose source rows then stay in the cache.
const TILE_WIDTH: usize = 64;

/// Maps the coordinates of the oriented image to indices of a frame's stored pixels.
pub(super) struct OrientedLayout {
    pub image_width: u32,
    pub image_height: u32,
    pub frame_bounds: PixelRect,
    /// The index of the pixel at the top left corner of `frame_bounds`.
    origin_index: isize,
    x_stride: isize,
    y_stride: isize,
}

impl OrientedLayout {
    /// `image_bounds` and `frame_bounds` are in stored coordinates.
    pub fn new(mut image_bounds: PixelRect, mut frame_bounds: PixelRect, orientation: Orientation) -> Self {
        let (is_transposed, flips_x, flips_y) = match orientation {
            Orientation::NoTransforms => (false, false, false),
            Orientation::FlipHorizontal => (false, true, false),
            Orientation::FlipVertical => (false, false, true),
            Orientation::Rotate180 => (false, true, true),
            Orientation::Rotate90FlipH => (true, false, false),
            Orientation::Rotate90 => (true, true, false),
            Orientation::Rotate270 => (true, false, true),
            Orientation::Rotate270FlipH => (true, true, true),
        };
        let mut origin_index = 0;
        let mut x_stride = 1;
        let mut y_stride = frame_bounds.width() as isize;
        if is_transposed {
            std::mem::swap(&mut x_stride, &mut y_stride);
            image_bounds = transpose_rect(image_bounds);
            frame_bounds = transpose_rect(frame_bounds);
        }
        if flips_x {
            origin_index += x_stride * (frame_bounds.width() as isize - 1);
            x_stride = -x_stride;
            frame_bounds = frame_bounds.translate(image_bounds.right - frame_bounds.right - frame_bounds.left, 0);
        }
        if flips_y {
            origin_index += y_stride * (frame_bounds.height() as isize - 1);
            y_stride = -y_stride;
            frame_bounds = frame_bounds.translate(0, image_bounds.bottom - frame_bounds.bottom - frame_bounds.top);
        }
        let image_width = image_bounds.width() as u32;
        let image_height = image_bounds.height() as u32;
        Self { image_width, image_height, frame_bounds, origin_index, x_stride, y_stride }
    }

    /// Fills `rect`, the rows of `frame_bounds` that are in `band`, from stored pixels of `PIXEL_SIZE` bytes.
    pub fn copy_pixels<const PIXEL_SIZE: usize>(
        &self,
        samples: &[u8],
        rect: PixelRect,
        band: &mut Band<'_>,
        to_rgba: impl Fn([u8; PIXEL_SIZE]) -> [u8; 4],
    ) {
        let source = samples.as_chunks().0;
        let width = rect.width();
        let tile_width = if self.x_stride.abs() == 1 { width } else { TILE_WIDTH };
        for tile_left in (0..width).step_by(tile_width) {
            for row_rect in rect.split_rows(1) {
                let y = (row_rect.top - self.frame_bounds.top) as isize;
                let start_index = self.origin_index + y * self.y_stride + tile_left as isize * self.x_stride;
                let row = band.get_pixels_from(row_rect)[tile_left..width.min(tile_left + tile_width)].iter_mut();
                let store_pixel = |(pixel, &bytes): (&mut u32, _)| *pixel = u32::from_le_bytes(to_rgba(bytes));
                match self.x_stride {
                    1 => row.zip(&source[start_index as usize..]).for_each(store_pixel),
                    stride => {
                        row.zip((0..).map(|x| &source[(start_index + x * stride) as usize])).for_each(store_pixel)
                    }
                }
            }
        }
    }
}

fn transpose_rect(rect: PixelRect) -> PixelRect {
    PixelRect { left: rect.top, top: rect.left, right: rect.bottom, bottom: rect.right }
}
