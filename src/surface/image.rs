//! Immutable images.

use super::color_conversion::convert_surface;
use super::{ImageData, PixelView, Surface, WideGamutImage, premultiply};
use crate::error::{Error, Result};
use crate::geometry::PixelRect;
use crate::style::ColorSpace;
use fearless_simd::Level;
use std::borrow::Cow;
use std::fmt;
use std::panic::UnwindSafe;
use std::sync::Arc;

/// A snapshot has two caches, and one of them holds a third. Together they fit in the overhead of a context.
const MAX_SNAPSHOT_CACHE_BYTES: usize = 12 << 20;

/// An immutable image: a decoded file, converted pixels, or a snapshot of a context. Clones share their pixels.
///
/// ```
/// let mut ctx = scumble::Context::new(10, 10)?;
/// ctx.fill_rect(0, 0, 10, 10);
/// let image: scumble::Image = ctx.snapshot();
/// ctx.reset();
/// ctx.draw_image_with_size(&image, 0, 0, 5, 5)?;
/// assert_eq!((ctx.pixel(2, 2)[3], ctx.pixel(7, 7)[3]), (255, 0));
/// # Ok::<(), scumble::Error>(())
/// ```
#[doc(alias = "ImageBitmap")]
#[derive(Clone)]
pub struct Image {
    surface: Arc<Surface>,
    color_space: ColorSpace,
    is_snapshot: bool,
    is_opaque: bool,
}

impl Image {
    pub(crate) fn new(surface: impl Into<Arc<Surface>>) -> Self {
        Self { surface: surface.into(), color_space: ColorSpace::Srgb, is_snapshot: false, is_opaque: false }
    }

    /// An image that shares `surface` with a canvas.
    pub(crate) fn from_snapshot(surface: Arc<Surface>) -> Self {
        Self { is_snapshot: true, ..Self::new(surface) }
    }

    /// An image that scans `surface` for opacity once, because it is likely to be drawn many times.
    pub(crate) fn from_scanned_surface(surface: Surface) -> Self {
        Self { is_opaque: surface.is_opaque(), ..Self::new(surface) }
    }

    /// Declares the color space of the pixels, and converts nothing.
    pub(crate) fn with_color_space(self, color_space: ColorSpace) -> Self {
        Self { color_space, ..self }
    }

    /// Declares whether every pixel is known to be opaque.
    pub(crate) fn with_opacity(self, is_opaque: bool) -> Self {
        Self { is_opaque, ..self }
    }

    /// Attaches the form of an sRGB image that Display P3 canvases draw. It has no effect if the pixels are shared.
    pub(crate) fn with_wide_gamut_image(mut self, wide_gamut_image: WideGamutImage) -> Self {
        if let Some(surface) = Arc::get_mut(&mut self.surface) {
            surface.wide_gamut_image = Some(wide_gamut_image);
        }
        self
    }

    /// Returns the result of `edit`, which keeps the wide gamut of a loaded file as this image does.
    pub(crate) fn apply_edit(
        &self,
        edit: impl Fn(&Self) -> Result<Self> + Send + UnwindSafe + 'static,
    ) -> Result<Self> {
        let edited = edit(self)?;
        Ok(match &self.surface.wide_gamut_image {
            Some(source) => edited.with_wide_gamut_image(source.defer_edit(move |image| edit(image).ok())),
            None => edited,
        })
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.surface.width()
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.surface.height()
    }

    /// The color space of its [`pixels`](Self::pixels), and of the files that it is saved to.
    #[doc(alias = "colorSpace")]
    pub fn color_space(&self) -> ColorSpace {
        self.color_space
    }

    /// The same image in `color_space`, clipped to its gamut. Drawing an image converts it in the same way.
    ///
    /// ```
    /// use scumble::{ColorSpace, Image, ImageData};
    ///
    /// let red = Image::from(&ImageData::from_vec(1, 1, vec![255, 0, 0, 255])?);
    /// assert_eq!(red.to_color_space(ColorSpace::DisplayP3).pixels().as_bytes()[..3], [234, 51, 35]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    #[must_use]
    pub fn to_color_space(&self, color_space: ColorSpace) -> Self {
        self.convert_to(color_space, Level::new()).into_owned()
    }

    /// [`to_color_space`](Self::to_color_space), without a clone if there is nothing to convert.
    #[inline]
    pub(crate) fn convert_to(&self, color_space: ColorSpace, level: Level) -> Cow<'_, Self> {
        if color_space == self.color_space {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(self.get_converted(color_space, level))
        }
    }

    /// The result is cached until the surface changes or is dropped.
    #[inline(never)]
    fn get_converted(&self, color_space: ColorSpace, level: Level) -> Self {
        if let Some(image) = self.surface.wide_gamut_image.as_ref().and_then(WideGamutImage::get_image) {
            return image.clone();
        }
        let convert = || Arc::new(convert_surface(level, &self.surface, color_space));
        let is_cacheable = size_of_val(self.surface.pixels()) <= self.get_max_cache_bytes();
        let surface =
            if is_cacheable { Arc::clone(self.surface.converted_copy.get_or_init(convert)) } else { convert() };
        Self { surface, color_space, is_snapshot: false, is_opaque: self.is_opaque }
    }

    /// The limit on each cache of its surface. A snapshot's caches outlive it, as its canvas keeps the surface.
    pub(crate) fn get_max_cache_bytes(&self) -> usize {
        if self.is_snapshot { MAX_SNAPSHOT_CACHE_BYTES } else { usize::MAX }
    }

    /// Borrows the premultiplied pixels.
    pub fn pixels(&self) -> PixelView<'_> {
        PixelView::new(&self.surface)
    }

    pub(crate) fn surface(&self) -> &Arc<Surface> {
        &self.surface
    }

    /// Rejects an image that has no pixels to sample.
    pub(crate) fn check_not_empty(&self) -> Result<()> {
        match (self.width(), self.height()) {
            (1.., 1..) => Ok(()),
            (width, height) => {
                Err(Error::from_invalid_argument(format!("`image` must not be empty, got {width} x {height} pixels")))
            }
        }
    }

    /// Copies `rect`, which is inside the image.
    pub(crate) fn copy_rect(&self, rect: PixelRect) -> Self {
        let mut copy = Surface::new(rect.width() as u32, rect.height() as u32);
        for (row, y) in rect.rows().enumerate() {
            copy.row_mut(row).copy_from_slice(&self.surface.row(y as usize)[rect.left as usize..rect.right as usize]);
        }
        Self::new(copy).with_color_space(self.color_space)
    }

    /// Whether it may share its pixels with a canvas, which must then copy them before its next change.
    pub(crate) fn is_snapshot(&self) -> bool {
        self.is_snapshot
    }

    /// Whether every pixel is known to be opaque. A snapshot is not scanned, because that would cost more than a draw.
    pub(crate) fn is_opaque(&self) -> bool {
        self.is_opaque
    }
}

impl From<&ImageData> for Image {
    fn from(data: &ImageData) -> Self {
        let mut surface = Surface::new(data.width(), data.height());
        for (y, row) in data.data().chunks_exact(data.width() as usize * 4).enumerate() {
            premultiply(Level::new(), row, surface.row_mut(y));
        }
        Self::from_scanned_surface(surface).with_color_space(data.color_space())
    }
}

/// Two images are equal when one is a clone of the other.
impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.surface, &other.surface)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("width", &self.width()).field("height", &self.height()).finish_non_exhaustive()
    }
}
