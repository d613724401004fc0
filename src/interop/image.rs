//! Conversions to and from `image::RgbaImage`.

use crate::surface::{Surface, check_size, premultiply, unpremultiply};
use crate::{ColorSpace, Error, Image, ImageData, Result};
use fearless_simd::Level;
use image::RgbaImage;
use image::metadata::Cicp;

/// The result declares the color space of the image.
///
/// ```
/// let mut ctx = scumble::Context::new(8, 8)?;
/// ctx.fill_rect(0, 0, 4, 4);
/// let rgba_image = image::RgbaImage::from(&ctx.snapshot());
/// assert_eq!(rgba_image[(1, 1)].0, [0, 0, 0, 255]);
/// # Ok::<(), scumble::Error>(())
/// ```
impl From<&Image> for RgbaImage {
    fn from(image: &Image) -> Self {
        let mut rgba_image = Self::new(image.width(), image.height());
        for (y, row) in rgba_image.chunks_exact_mut(get_row_size(image.width())).enumerate() {
            unpremultiply(Level::new(), image.surface().row(y), row);
        }
        declare_color_space(rgba_image, image.color_space())
    }
}

/// Fails if the image exceeds the size limits of a canvas, or its memory cannot be allocated.
impl TryFrom<&RgbaImage> for Image {
    type Error = Error;

    fn try_from(rgba_image: &RgbaImage) -> Result<Self> {
        let (width, height) = rgba_image.dimensions();
        check_size("an image", width.into(), height.into())?;
        let mut surface = Surface::try_new(width, height)?;
        let bytes = &rgba_image.as_raw()[..count_pixel_bytes(rgba_image)];
        for (y, row) in bytes.chunks_exact(get_row_size(width)).enumerate() {
            premultiply(Level::new(), row, surface.row_mut(y));
        }
        Ok(Self::new(surface).with_color_space(read_color_space(rgba_image)))
    }
}

/// Moves the buffer without a copy.
impl From<ImageData> for RgbaImage {
    fn from(data: ImageData) -> Self {
        let color_space = data.color_space();
        let rgba_image = Self::from_raw(data.width(), data.height(), data.into_vec());
        declare_color_space(rgba_image.expect("`ImageData` has four bytes a pixel"), color_space)
    }
}

/// Moves the buffer without a copy. Fails if the image is empty or exceeds the size limits of a canvas.
impl TryFrom<RgbaImage> for ImageData {
    type Error = Error;

    fn try_from(rgba_image: RgbaImage) -> Result<Self> {
        let (width, height) = rgba_image.dimensions();
        let byte_count = count_pixel_bytes(&rgba_image);
        let color_space = read_color_space(&rgba_image);
        let mut bytes = rgba_image.into_raw();
        bytes.truncate(byte_count);
        Ok(Self::from_vec(width, height, bytes)?.with_color_space(color_space))
    }
}

fn declare_color_space(mut rgba_image: RgbaImage, color_space: ColorSpace) -> RgbaImage {
    let cicp = match color_space {
        ColorSpace::Srgb => Cicp::SRGB,
        ColorSpace::DisplayP3 => Cicp::DISPLAY_P3,
    };
    rgba_image.set_color_space(cicp).expect("both color spaces are full-range RGB");
    rgba_image
}

/// Any other color space is taken for sRGB.
fn read_color_space(rgba_image: &RgbaImage) -> ColorSpace {
    if rgba_image.color_space() == Cicp::DISPLAY_P3 { ColorSpace::DisplayP3 } else { ColorSpace::Srgb }
}

/// The buffer of an `RgbaImage` may be longer than its pixels.
fn count_pixel_bytes(rgba_image: &RgbaImage) -> usize {
    rgba_image.width() as usize * rgba_image.height() as usize * 4
}

/// Never 0, on which `chunks_exact` panics.
fn get_row_size(width: u32) -> usize {
    width.max(1) as usize * 4
}
