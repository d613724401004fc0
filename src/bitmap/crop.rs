//! Cropping.

use super::copy_bands;
use crate::error::{Error, Result};
use crate::geometry::PixelRect;
use crate::number::{Number, are_all_finite};
use crate::surface::{Image, check_size};

/// # Cropping
impl Image {
    /// A copy of a rectangle. What is outside the image is transparent.
    ///
    /// As in JavaScript, the numbers are truncated, and a negative size extends left or up.
    ///
    /// ```
    /// let mut sheet = scumble::Context::new(64, 16)?;
    /// let sprite = sheet.snapshot().crop(16, 0, 16, 16)?;
    /// assert_eq!((sprite.width(), sprite.height()), (16, 16));
    /// # Ok::<(), scumble::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is not finite, a side of the rectangle or of the image is zero, or the size is past a canvas's limits.
    #[doc(alias = "createImageBitmap")]
    pub fn crop(&self, x: impl Number, y: impl Number, width: impl Number, height: impl Number) -> Result<Self> {
        self.crop_f64([x.get(), y.get(), width.get(), height.get()])
    }

    fn crop_f64(&self, rect @ [x, y, width, height]: [f64; 4]) -> Result<Self> {
        let size = [width, height].map(|length| length.abs() as u64);
        if !are_all_finite(rect) || size.contains(&0) {
            return Err(Error::from_invalid_argument(format!(
                "a crop rectangle must be finite and at least 1 x 1 pixels, got {width} x {height} at ({x}, {y})"
            )));
        }
        check_size("an image", size[0], size[1])?;
        self.check_not_empty()?;
        let rect = PixelRect::from_truncated(rect);
        self.apply_edit(move |image| copy_padded_rect(image, rect, size.map(|length| length as u32)))
    }
}

/// `size` is that of `rect`, unless `rect` is so far from the image that its coordinates were clamped.
fn copy_padded_rect(image: &Image, rect: PixelRect, size: [u32; 2]) -> Result<Image> {
    let bounds = image.surface().bounds();
    let overlap = rect.intersection(bounds);
    let copy = copy_bands(image, size, move |source, mut band| {
        let band_rect = overlap.translate(-rect.left, -rect.top).intersection(band.bounds);
        if overlap.is_empty() || band_rect.is_empty() {
            return;
        }
        *band.dirty_rect = band_rect;
        for row in band_rect.split_rows(1) {
            let source_pixels = source.get_row_part(row.translate(rect.left, rect.top));
            band.get_pixels_from(row)[..row.width()].copy_from_slice(source_pixels);
        }
    })?;
    Ok(copy.with_opacity(image.is_opaque() && !overlap.is_empty() && overlap == rect))
}
