//! The options for loading an image.

use crate::style::ColorSpace;

/// How [`Image::open_with_options`](crate::Image::open_with_options) interprets a file's metadata.
///
/// ```no_run
/// use scumble::{ColorSpace, Image, LoadOptions};
///
/// let options = LoadOptions::new().with_color_space(ColorSpace::DisplayP3);
/// let photo = Image::open_with_options("photo.jpg", options)?;
/// photo.resize_to_fit(800, 800)?.save_as("preview.jpg")?; // tagged as Display P3
/// # Ok::<(), scumble::Error>(())
/// ```
#[doc(alias = "ImageBitmapOptions")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LoadOptions {
    pub(super) ignores_orientation: bool,
    pub(super) ignores_color_profile: bool,
    pub(super) color_space: Option<ColorSpace>,
}

impl LoadOptions {
    /// The defaults, which [`Image::open`](crate::Image::open) uses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether the EXIF orientation is applied. By default it is.
    #[doc(alias = "imageOrientation")]
    #[must_use]
    pub fn with_orientation(self, is_applied: bool) -> Self {
        Self { ignores_orientation: !is_applied, ..self }
    }

    /// Sets whether colors are converted from the color space that the file declares. By default they are. Otherwise
    /// the file's values are unchanged, as a normal map or a mask needs.
    #[doc(alias = "colorSpaceConversion")]
    #[must_use]
    pub fn with_color_space_conversion(self, is_applied: bool) -> Self {
        Self { ignores_color_profile: !is_applied, ..self }
    }

    /// Sets the color space of the image. Colors outside its gamut are lost.
    ///
    /// By default the image is in sRGB, but if the file has a wider gamut, the image and those derived from it retain
    /// the file's bytes, and decode them again when they are first drawn on a Display P3 canvas.
    #[must_use]
    pub fn with_color_space(self, color_space: ColorSpace) -> Self {
        Self { color_space: Some(color_space), ..self }
    }

    /// The color space that a file's profile is converted to, or `None` if the profile is ignored.
    pub(super) fn get_conversion_target(self) -> Option<ColorSpace> {
        (!self.ignores_color_profile).then_some(self.color_space.unwrap_or_default())
    }
}
