//! Conversions to and from `tiny_skia::Pixmap`.

use crate::surface::{Surface, check_size};
use crate::{ColorSpace, Error, Image, Result};
use tiny_skia::Pixmap;

/// Lossless for an sRGB image, since both are premultiplied. Any other is converted to sRGB. Fails if the image is empty.
impl TryFrom<&Image> for Pixmap {
    type Error = Error;

    fn try_from(image: &Image) -> Result<Self> {
        let image = image.to_color_space(ColorSpace::Srgb);
        let width = image.width();
        let height = image.height();
        let mut pixmap = Self::new(width, height).ok_or_else(|| {
            Error::from_invalid_argument(format!("a `Pixmap` must not be empty, got {width} x {height} pixels"))
        })?;
        for (destination, source) in pixmap.data_mut().chunks_exact_mut(width as usize * 4).zip(image.pixels().rows()) {
            destination.copy_from_slice(source);
        }
        Ok(pixmap)
    }
}

/// Fails if the pixmap exceeds the size limits of a canvas, or the image's memory cannot be allocated.
impl TryFrom<&Pixmap> for Image {
    type Error = Error;

    fn try_from(pixmap: &Pixmap) -> Result<Self> {
        check_size("an image", pixmap.width().into(), pixmap.height().into())?;
        let mut surface = Surface::try_new(pixmap.width(), pixmap.height())?;
        for (y, row) in pixmap.data().as_chunks::<4>().0.chunks_exact(pixmap.width() as usize).enumerate() {
            // `Pixmap::data_mut` allows any bytes, but compositing requires that no color channel exceeds alpha.
            for (pixel, rgba) in surface.row_mut(y).iter_mut().zip(row) {
                *pixel = u32::from_le_bytes(rgba.map(|channel| channel.min(rgba[3])));
            }
        }
        Ok(Self::new(surface))
    }
}
