//! Flipping.

use super::copy_bands;
use crate::error::Result;
use crate::surface::Image;

#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
}

/// # Flipping
impl Image {
    /// A copy with its top and bottom exchanged.
    ///
    /// ```
    /// use scumble::{Image, ImageData};
    ///
    /// let image = Image::from(&ImageData::from_vec(1, 2, vec![255, 0, 0, 255, 0, 0, 255, 255])?);
    /// assert_eq!(image.flip_y()?.pixels().as_bytes()[..4], [0, 0, 255, 255]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a side of the image is zero, or the pixels cannot be allocated.
    #[doc(alias = "flipY", alias = "imageOrientation")]
    pub fn flip_y(&self) -> Result<Self> {
        self.apply_edit(|image| flip_image(image, Axis::Y))
    }

    /// A copy with its left and right exchanged.
    ///
    /// # Errors
    /// As [`flip_y`](Self::flip_y).
    pub fn flip_x(&self) -> Result<Self> {
        self.apply_edit(|image| flip_image(image, Axis::X))
    }
}

fn flip_image(image: &Image, axis: Axis) -> Result<Image> {
    image.check_not_empty()?;
    let copy = copy_bands(image, [image.width(), image.height()], move |source, mut band| {
        *band.dirty_rect = band.bounds;
        for row in band.bounds.split_rows(1) {
            let y = row.top as usize;
            let pixels = &mut band.get_pixels_from(row)[..row.width()];
            match axis {
                Axis::X => {
                    pixels.iter_mut().zip(source.row(y).iter().rev()).for_each(|(pixel, source)| *pixel = *source)
                }
                Axis::Y => pixels.copy_from_slice(source.row(source.height() as usize - 1 - y)),
            }
        }
    })?;
    Ok(copy.with_opacity(image.is_opaque()))
}
