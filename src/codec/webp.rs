//! Encodes lossless WebP.

use super::icc::create_icc_profile;
use crate::error::{Error, ErrorKind, Result};
use crate::surface::{Image, allocate_zeroed, unpremultiply};
use fearless_simd::Level;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageError};
use std::io::Write;

const MAX_SIDE_LENGTH: u32 = 16_384;

pub(super) fn write_webp(image: &Image, simd_level: Level, writer: &mut dyn Write) -> Result<()> {
    let width = image.width();
    let height = image.height();
    if width.max(height) > MAX_SIDE_LENGTH {
        let message = format!("WebP `width` and `height` must be at most {MAX_SIDE_LENGTH}, got {width} x {height}");
        return Err(Error::new(ErrorKind::Encode, message));
    }
    let mut rgba = allocate_zeroed(width as usize * height as usize * 4)?;
    for (y, row) in rgba.chunks_exact_mut(width as usize * 4).enumerate() {
        unpremultiply(simd_level, image.surface().row(y), row);
    }
    let mut encoder = WebPEncoder::new_lossless(writer);
    if let Some(icc_profile) = create_icc_profile(image.color_space()) {
        encoder.set_icc_profile(icc_profile).expect("WebP supports ICC profiles");
    }
    encoder.encode(&rgba, width, height, ExtendedColorType::Rgba8).map_err(|error| match error {
        ImageError::IoError(error) => error.into(),
        error => Error::new(ErrorKind::Encode, error.to_string()),
    })
}
