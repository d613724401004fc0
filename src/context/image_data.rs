//! Reading and writing pixels.

use super::Context;
use crate::display::Backend;
use crate::error::{Error, Result};
use crate::geometry::PixelRect;
use crate::number::{Number, are_all_finite};
use crate::style::ColorSpace;
use crate::surface::{ImageData, check_size};

/// # Pixels
/// These address the canvas's own pixels: no transform, clip, alpha, operator, shadow, filter or open layer applies.
/// As in JavaScript, coordinates are truncated, and a negative size extends left or up.
/// Pixels are read in the canvas's color space, and image data is converted to it when it is put.
impl Context {
    /// The RGBA of one pixel, not premultiplied. Outside the canvas it is transparent black.
    pub fn pixel(&mut self, x: impl Number, y: impl Number) -> [u8; 4] {
        self.read_pixel(x.get(), y.get())
    }

    /// A copy of a rectangle of pixels. What is outside the canvas is transparent black.
    ///
    /// ```
    /// let mut ctx = scumble::Context::new(10, 10)?;
    /// ctx.fill_rect(0, 0, 10, 10);
    /// let mut pixels = ctx.get_image_data(0, 0, 10, 10)?;
    /// for rgba in pixels.data_mut().chunks_mut(4) {
    ///     rgba[0] = 255 - rgba[0];
    /// }
    /// ctx.put_image_data(&pixels, 0, 0);
    /// assert_eq!(ctx.pixel(5, 5), [255, 0, 0, 255]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is not finite, a side is zero, or the size is past a canvas's limits.
    #[doc(alias = "getImageData")]
    pub fn get_image_data(
        &mut self,
        x: impl Number,
        y: impl Number,
        width: impl Number,
        height: impl Number,
    ) -> Result<ImageData> {
        self.get_image_data_with_color_space(x, y, width, height, self.backend.format().color_space)
    }

    /// [`get_image_data`](Self::get_image_data), converted to `color_space`.
    ///
    /// ```
    /// let mut ctx = scumble::Context::new(1, 1)?;
    /// ctx.fill_style = "red".parse()?;
    /// ctx.fill_rect(0, 0, 1, 1);
    /// let pixels = ctx.get_image_data_with_color_space(0, 0, 1, 1, scumble::ColorSpace::DisplayP3)?;
    /// assert_eq!(pixels.data(), [234, 51, 35, 255]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`get_image_data`](Self::get_image_data).
    pub fn get_image_data_with_color_space(
        &mut self,
        x: impl Number,
        y: impl Number,
        width: impl Number,
        height: impl Number,
        color_space: ColorSpace,
    ) -> Result<ImageData> {
        self.read_image_data([x.get(), y.get(), width.get(), height.get()], color_space)
    }

    /// Transparent black pixels, in the canvas's color space. [`ImageData::with_color_space`] selects another.
    ///
    /// # Errors
    /// If a side is not finite or is zero, or the size is past a canvas's limits.
    #[doc(alias = "createImageData")]
    pub fn create_image_data(&self, width: impl Number, height: impl Number) -> Result<ImageData> {
        Ok(create_transparent_data(width.get(), height.get())?.with_color_space(self.backend.format().color_space))
    }

    /// Transparent black pixels, with the size and color space of `other`.
    pub fn create_image_data_like(&self, other: &ImageData) -> ImageData {
        let mut data = other.clone();
        data.data_mut().fill(0);
        data
    }

    /// Replaces pixels with `data`, whose top left corner goes to `(x, y)`.
    #[doc(alias = "putImageData")]
    pub fn put_image_data(&mut self, data: &ImageData, x: impl Number, y: impl Number) {
        self.write_image_data(data, [x.get(), y.get()], [0.0, 0.0, data.width().into(), data.height().into()]);
    }

    /// [`put_image_data`](Self::put_image_data), for only a rectangle of `data`.
    #[expect(clippy::too_many_arguments, reason = "they are the standard's")]
    pub fn put_image_data_with_dirty_rect(
        &mut self,
        data: &ImageData,
        x: impl Number,
        y: impl Number,
        dirty_x: impl Number,
        dirty_y: impl Number,
        dirty_width: impl Number,
        dirty_height: impl Number,
    ) {
        self.write_image_data(
            data,
            [x.get(), y.get()],
            [dirty_x.get(), dirty_y.get(), dirty_width.get(), dirty_height.get()],
        );
    }
}

impl Context {
    fn read_pixel(&mut self, x: f64, y: f64) -> [u8; 4] {
        let mut rgba = [0; 4];
        if (0.0..f64::from(self.width())).contains(&x) && (0.0..f64::from(self.height())).contains(&y) {
            let rect = PixelRect::from_size(1, 1).translate(x as i32, y as i32);
            self.backend.read_pixels(rect, &mut rgba, self.backend.format().color_space);
        }
        rgba
    }

    fn read_image_data(
        &mut self,
        rect @ [x, y, width, height]: [f64; 4],
        color_space: ColorSpace,
    ) -> Result<ImageData> {
        if !are_all_finite([x, y]) {
            return Err(Error::from_invalid_argument(format!("`x` and `y` must be finite, got {x} and {y}")));
        }
        let mut data = create_transparent_data(width, height)?.with_color_space(color_space);
        self.backend.read_pixels(PixelRect::from_truncated(rect), data.data_mut(), color_space);
        Ok(data)
    }

    fn write_image_data(&mut self, data: &ImageData, position @ [x, y]: [f64; 2], dirty_rect: [f64; 4]) {
        if are_all_finite(position) && are_all_finite(dirty_rect) {
            let data_rect = PixelRect::from_truncated([x, y, data.width().into(), data.height().into()]);
            let dirty_rect = PixelRect::from_truncated(dirty_rect).translate(data_rect.left, data_rect.top);
            self.backend.put_pixels(data, data_rect, dirty_rect.intersection(data_rect));
        }
    }
}

fn create_transparent_data(width: f64, height: f64) -> Result<ImageData> {
    if !are_all_finite([width, height]) {
        return Err(Error::from_invalid_argument(format!(
            "`width` and `height` must be finite, got {width} and {height}"
        )));
    }
    let [width, height] = [width, height].map(|length| length.abs() as u64);
    check_size("image data", width, height)?;
    ImageData::new(width as u32, height as u32)
}
