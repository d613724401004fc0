//! Saving the pixels, and exchanging them with other crates.

use super::Context;
use crate::codec::{Export, export_methods};
use crate::raster::{PixelFormat, RasterBackend};
use crate::surface::{Image, Surface};
use fearless_simd::Level;

/// # Export
///
/// ```no_run
/// let mut ctx = scumble::Context::new(300, 150)?;
/// ctx.fill_rect(10, 10, 50, 50);
/// ctx.save_png("square.png")?;
/// let html = format!("<img src=\"{}\">", ctx.to_data_url()?);
/// # Ok::<(), scumble::Error>(())
/// ```
impl Context {
    export_methods!(mut);

    fn export(&mut self) -> Export {
        Export { image: self.snapshot(), level: self.backend.simd_level() }
    }
}

/// A canvas of the image's size and color space that starts as a copy of it.
impl From<&Image> for Context {
    fn from(image: &Image) -> Self {
        let format = PixelFormat { color_space: image.color_space(), is_opaque: false };
        Self::from_backend(RasterBackend::new(Surface::clone(image.surface()), format, Level::new()))
    }
}

#[cfg(feature = "image")]
impl From<&mut Context> for image::RgbaImage {
    fn from(ctx: &mut Context) -> Self {
        Self::from(&ctx.snapshot())
    }
}

/// Fails past a canvas's limits.
#[cfg(feature = "image")]
impl TryFrom<&image::RgbaImage> for Context {
    type Error = crate::Error;

    fn try_from(image: &image::RgbaImage) -> crate::Result<Self> {
        Ok(Self::from(&Image::try_from(image)?))
    }
}

/// Fails if a side is zero.
#[cfg(feature = "tiny-skia")]
impl TryFrom<&mut Context> for tiny_skia::Pixmap {
    type Error = crate::Error;

    fn try_from(ctx: &mut Context) -> crate::Result<Self> {
        Self::try_from(&ctx.snapshot())
    }
}

/// Fails past a canvas's limits.
#[cfg(feature = "tiny-skia")]
impl TryFrom<&tiny_skia::Pixmap> for Context {
    type Error = crate::Error;

    fn try_from(pixmap: &tiny_skia::Pixmap) -> crate::Result<Self> {
        Ok(Self::from(&Image::try_from(pixmap)?))
    }
}
