//! The settings that a context is created with.

use crate::raster::PixelFormat;
use crate::style::ColorSpace;

/// The options of `getContext`, for [`Context::with_options`](crate::Context::with_options). They cannot change later.
///
/// ```
/// use scumble::{ColorSpace, Context, ContextOptions};
///
/// let options = ContextOptions::new().with_alpha(false).with_color_space(ColorSpace::DisplayP3);
/// let mut ctx = Context::with_options(10, 10, options)?;
/// assert_eq!(ctx.pixel(5, 5), [0, 0, 0, 255]);
/// assert_eq!(ctx.get_context_attributes().color_space(), ColorSpace::DisplayP3);
/// # Ok::<(), scumble::Error>(())
/// ```
#[doc(alias = "CanvasRenderingContext2DSettings")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ContextOptions {
    pub(super) format: PixelFormat,
}

impl ContextOptions {
    /// The defaults: a canvas with alpha, in sRGB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether pixels can be transparent.
    ///
    /// Without alpha, the canvas starts opaque black, whatever would erase a pixel makes it black, and
    /// [`put_image_data`](crate::Context::put_image_data) ignores the alpha of its data. Translucent colors still blend.
    #[must_use]
    pub fn with_alpha(mut self, has_alpha: bool) -> Self {
        self.format.is_opaque = !has_alpha;
        self
    }

    /// Sets the color space that pixels are stored, blended, read and saved in.
    ///
    /// Colors, images and image data are converted to it when they are drawn.
    #[must_use]
    pub fn with_color_space(mut self, color_space: ColorSpace) -> Self {
        self.format.color_space = color_space;
        self
    }

    /// Whether pixels can be transparent.
    pub fn alpha(&self) -> bool {
        !self.format.is_opaque
    }

    /// The color space of the pixels.
    #[doc(alias = "colorSpace")]
    pub fn color_space(&self) -> ColorSpace {
        self.format.color_space
    }
}
