//! Decodes image files as browsers do. Where browsers differ, this follows Chromium.
//!
//! The module of each format produces a [`Frame`](frame::Frame), which is then oriented, color converted and
//! premultiplied in one pass. A file whose pixel data is complete loads even if its trailer or metadata is missing or
//! corrupt. A file that ends inside its pixel data is an error, where a browser would draw a part of it.

mod bmp;
mod color_space;
mod error;
mod frame;
mod gif;
mod jpeg;
mod options;
mod orientation;
mod palette;
mod png;
mod signature;
mod tone_mapping;
mod webp;

pub use options::LoadOptions;

use crate::error::{Error, ErrorKind, Result};
use crate::style::ColorSpace;
use crate::surface::{Image, WideGamutImage};
use fearless_simd::Level;
use signature::{SIGNATURE_SIZE, detect_format};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Twice the uncompressed size of the largest image.
const MAX_FILE_SIZE: u64 = 1 << 31;

/// # Loading
impl Image {
    /// Loads a PNG, JPEG, WebP, GIF or BMP file. The format is detected from the contents, not from the name.
    ///
    /// As in a browser, the EXIF orientation is applied, colors are converted to sRGB, HDR (PQ and HLG) is tone mapped,
    /// and an animation gives its first frame. Corrupt metadata and a missing end marker are ignored. Colors outside
    /// sRGB still show on a Display P3 canvas: see [`LoadOptions::with_color_space`].
    ///
    /// ```no_run
    /// let photo = scumble::Image::open("photo.jpg")?;
    /// println!("{} x {}", photo.width(), photo.height());
    /// # Ok::<(), scumble::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be read, or as [`from_bytes`](Self::from_bytes). The error names `path`.
    #[doc(alias = "loadImage")]
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with_options(path, LoadOptions::new())
    }

    /// [`open`](Self::open), with control over orientation and color. [`LoadOptions`] has an example.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_with_options(path: impl AsRef<Path>, options: LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        read_file(path)
            .and_then(|file| decode_image(file.into(), options, Level::new()))
            .map_err(|error| error.with_context(format_args!("cannot load \"{}\"", path.display())))
    }

    /// Decodes the contents of a file, as [`open`](Self::open) does.
    ///
    /// # Errors
    /// If the pixel data is truncated or corrupt, the format is unsupported, the image exceeds the size limits of a
    /// canvas, or its memory cannot be allocated.
    #[doc(alias = "createImageBitmap")]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with_options(bytes, LoadOptions::new())
    }

    /// [`from_bytes`](Self::from_bytes), with control over orientation and color.
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes).
    pub fn from_bytes_with_options(bytes: &[u8], options: LoadOptions) -> Result<Self> {
        decode_image(bytes.into(), options, Level::new())
            .map_err(|error| error.with_context(format_args!("cannot load an image from {} bytes", bytes.len())))
    }
}

/// Checks the signature first, so that a video or a device is rejected without being read.
fn read_file(path: &Path) -> Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let mut contents = Vec::new();
    (&mut file).take(SIGNATURE_SIZE).read_to_end(&mut contents)?;
    detect_format(&contents)?;
    let file_size = file.metadata()?.len();
    if file_size > MAX_FILE_SIZE {
        let message = format!("the file size must be at most {MAX_FILE_SIZE} bytes, got {file_size}");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    contents.try_reserve_exact(file_size as usize).map_err(io::Error::from)?;
    file.take(MAX_FILE_SIZE).read_to_end(&mut contents)?;
    Ok(contents)
}

fn decode_image(file: Cow<'_, [u8]>, options: LoadOptions, simd_level: Level) -> Result<Image> {
    let format = detect_format(&file)?;
    let conversion_target = options.get_conversion_target();
    let mut frame = (format.decode_frame)(&file, conversion_target).map_err(|error| error.into_error(format.name))?;
    frame.orientation.take_if(|_| options.ignores_orientation);
    let color_space = options.color_space.unwrap_or_default();
    let is_untagged = conversion_target.is_some() && frame.color_transform.is_none();
    let is_wide_gamut = frame.color_transform.as_ref().is_some_and(|transform| transform.is_wide_gamut);
    let image = Image::from_scanned_surface(frame.into_surface(simd_level)?);
    if is_untagged {
        return Ok(image.convert_to(color_space, simd_level).into_owned());
    }
    if is_wide_gamut && options.color_space.is_none() {
        let file = file.into_owned();
        let options = options.with_color_space(ColorSpace::DisplayP3);
        let decode_again = move || decode_image(file.into(), options, simd_level).ok();
        return Ok(image.with_wide_gamut_image(WideGamutImage::new(decode_again)));
    }
    Ok(image.with_color_space(color_space))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::list_simd_levels;
    use crate::surface::ImageData;

    #[test]
    fn decoded_pixels_are_equal_at_every_simd_level() -> Result<()> {
        let rgba = (0..=255).flat_map(|alpha| (0..=254).flat_map(move |red| [red, !red, 255, alpha])).collect();
        let expected = Image::from(&ImageData::from_vec(255, 256, rgba)?);
        let file = expected.to_png()?;
        for simd_level in list_simd_levels() {
            assert!(
                decode_image((&file).into(), LoadOptions::new(), simd_level)?
                    .pixels()
                    .rows()
                    .eq(expected.pixels().rows()),
                "{simd_level:?}"
            );
        }
        Ok(())
    }
}
