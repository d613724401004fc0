//! Unpremultiplied pixels that the user reads and writes directly.

use super::{allocate_zeroed, check_size};
use crate::error::{Error, Result};
use crate::style::ColorSpace;
use std::fmt;

/// 8-bit RGBA pixels that are not premultiplied, in row-major order with no padding.
///
/// ```
/// let mut pixels = scumble::ImageData::new(2, 1)?;
/// pixels.data_mut()[4..].copy_from_slice(&[255, 0, 0, 128]);
/// assert_eq!(pixels.data(), [0, 0, 0, 0, 255, 0, 0, 128]);
/// # Ok::<(), scumble::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct ImageData {
    width: u32,
    height: u32,
    color_space: ColorSpace,
    data: Vec<u8>,
}

impl ImageData {
    /// Transparent black pixels.
    ///
    /// # Errors
    /// If `width` or `height` is zero, or the size exceeds the limits of a canvas.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Self::from_vec(width, height, allocate_zeroed(compute_byte_count(width, height)?)?)
    }

    /// Takes ownership of RGBA bytes.
    ///
    /// # Errors
    /// As [`new`](Self::new), or if `data` does not have four bytes for each pixel.
    pub fn from_vec(width: u32, height: u32, data: Vec<u8>) -> Result<Self> {
        let expected_length = compute_byte_count(width, height)?;
        if data.len() != expected_length {
            return Err(Error::from_invalid_argument(format!(
                "`data` must have {expected_length} bytes for {width} x {height} RGBA pixels, got {}",
                data.len()
            )));
        }
        Ok(Self { width, height, color_space: ColorSpace::Srgb, data })
    }

    /// Declares the color space that the bytes are in, without changing them. It is initially sRGB.
    ///
    /// ```
    /// use scumble::{ColorSpace, Context, ImageData};
    ///
    /// let data = ImageData::from_vec(1, 1, vec![200, 100, 50, 255])?.with_color_space(ColorSpace::DisplayP3);
    /// let mut ctx = Context::new(1, 1)?;
    /// ctx.put_image_data(&data, 0, 0);
    /// assert_eq!(ctx.pixel(0, 0), [215, 93, 31, 255]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    #[must_use]
    pub fn with_color_space(self, color_space: ColorSpace) -> Self {
        Self { color_space, ..self }
    }

    /// The color space that the bytes are in.
    #[doc(alias = "colorSpace")]
    pub fn color_space(&self) -> ColorSpace {
        self.color_space
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The bytes. The pixel at `(x, y)` starts at `(y * width + x) * 4`.
    pub fn data(&self) -> &[u8] {
        &self.data
    }

    /// The bytes, mutably.
    pub fn data_mut(&mut self) -> &mut [u8] {
        &mut self.data
    }

    /// Returns the bytes without a copy.
    pub fn into_vec(self) -> Vec<u8> {
        self.data
    }
}

fn compute_byte_count(width: u32, height: u32) -> Result<usize> {
    if width == 0 || height == 0 {
        return Err(Error::from_invalid_argument(format!(
            "image data `width` and `height` must not be zero, got {width} x {height}"
        )));
    }
    check_size("image data", width.into(), height.into())?;
    Ok(width as usize * height as usize * 4)
}

impl fmt::Debug for ImageData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ImageData").field("width", &self.width).field("height", &self.height).finish_non_exhaustive()
    }
}
