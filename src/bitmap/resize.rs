//! Resizing, with the filters that `draw_image` uses.

use crate::display::{Backend, ClipHandle, Compositing, Draw, Geometry};
use crate::error::{Error, Result};
use crate::geometry::{Matrix, PixelRect};
use crate::paint::{ImageSmoothingQuality, Style};
use crate::raster::{PixelFormat, RasterBackend};
use crate::style::keywords;
use crate::surface::{Image, Surface, check_size};
use fearless_simd::Level;

keywords! {
    /// The filter of [`Image::resize_with_quality`].
    #[non_exhaustive]
    pub enum ResizeQuality as "a resize quality" {
        /// The nearest pixel, which keeps the edges of pixel art hard.
        Pixelated = "pixelated",
        /// As [`ImageSmoothingQuality::Low`].
        Low = "low",
        /// As [`ImageSmoothingQuality::Medium`].
        Medium = "medium",
        /// As [`ImageSmoothingQuality::High`]: bicubic when enlarging, and an area average when shrinking.
        #[default]
        High = "high",
    }
}

impl ResizeQuality {
    fn to_smoothing(self) -> Option<ImageSmoothingQuality> {
        match self {
            Self::Pixelated => None,
            Self::Low => Some(ImageSmoothingQuality::Low),
            Self::Medium => Some(ImageSmoothingQuality::Medium),
            Self::High => Some(ImageSmoothingQuality::High),
        }
    }
}

/// # Resizing
/// Each method returns a new image, with the [`High`](ResizeQuality::High) quality unless it takes another.
///
/// ```
/// let photo = scumble::Context::new(400, 300)?.snapshot(); // or Image::open("photo.jpg")?
/// let preview = photo.resize_to_fit(100, 100)?;
/// assert_eq!((preview.width(), preview.height()), (100, 75));
/// let avatar_png = photo.resize_to_cover(64, 64)?.to_png()?;
/// # Ok::<(), scumble::Error>(())
/// ```
impl Image {
    /// Stretches the image to `width` x `height` pixels.
    ///
    /// # Errors
    /// If a side of the image or of the result is zero, the result is past a canvas's limits, or its pixels cannot be
    /// allocated.
    #[doc(alias = "createImageBitmap")]
    pub fn resize(&self, width: u32, height: u32) -> Result<Self> {
        self.resize_with_quality(width, height, ResizeQuality::High)
    }

    /// [`resize`](Self::resize), with a choice of filter.
    ///
    /// # Errors
    /// As [`resize`](Self::resize).
    #[doc(alias = "resizeQuality")]
    pub fn resize_with_quality(&self, width: u32, height: u32, quality: ResizeQuality) -> Result<Self> {
        self.check_resize(width, height)?;
        self.resample(self.surface().bounds(), [width, height], quality)
    }

    /// Scales the image to `width`, keeping its aspect ratio. As in browsers, the height is rounded up.
    ///
    /// # Errors
    /// As [`resize`](Self::resize).
    #[doc(alias = "resizeWidth")]
    pub fn resize_to_width(&self, width: u32) -> Result<Self> {
        self.check_not_empty()?;
        self.resize(width, scale_length(self.height(), width, self.width(), f64::ceil))
    }

    /// Scales the image to `height`, keeping its aspect ratio. As in browsers, the width is rounded up.
    ///
    /// # Errors
    /// As [`resize`](Self::resize).
    #[doc(alias = "resizeHeight")]
    pub fn resize_to_height(&self, height: u32) -> Result<Self> {
        self.check_not_empty()?;
        self.resize(scale_length(self.width(), height, self.height(), f64::ceil), height)
    }

    /// Shrinks the image to fit within `max_width` x `max_height`, keeping its aspect ratio, as CSS's
    /// `object-fit: scale-down` does. An image that already fits is unchanged.
    ///
    /// # Errors
    /// As [`resize`](Self::resize).
    #[doc(alias = "thumbnail")]
    pub fn resize_to_fit(&self, max_width: u32, max_height: u32) -> Result<Self> {
        let bounds = [max_width.min(self.width()), max_height.min(self.height())];
        self.check_resize(bounds[0], bounds[1])?;
        let [width, height] = fit_size([self.width(), self.height()], bounds);
        self.resize(width, height)
    }

    /// Scales the image to cover `width` x `height`, keeping its aspect ratio, and crops it about its center, as CSS's
    /// `object-fit: cover` does.
    ///
    /// # Errors
    /// As [`resize`](Self::resize).
    pub fn resize_to_cover(&self, width: u32, height: u32) -> Result<Self> {
        self.check_resize(width, height)?;
        let [source_width, source_height] = fit_size([width, height], [self.width(), self.height()]);
        let left = (self.width() - source_width) / 2;
        let top = (self.height() - source_height) / 2;
        let source_rect = PixelRect::from_size(source_width, source_height).translate(left as i32, top as i32);
        self.resample(source_rect, [width, height], ResizeQuality::High)
    }

    fn check_resize(&self, width: u32, height: u32) -> Result<()> {
        self.check_not_empty()?;
        if width == 0 || height == 0 {
            let message =
                format!("the `width` and `height` of a resized image must not be zero, got {width} x {height}");
            return Err(Error::from_invalid_argument(message));
        }
        check_size("an image", width.into(), height.into())
    }

    fn resample(&self, source_rect: PixelRect, [width, height]: [u32; 2], quality: ResizeQuality) -> Result<Self> {
        if source_rect == self.surface().bounds() && source_rect == PixelRect::from_size(width, height) {
            return Ok(self.clone());
        }
        self.apply_edit(move |image| {
            let format = PixelFormat { color_space: image.color_space(), is_opaque: false };
            let mut backend = RasterBackend::new(Surface::try_new(width, height)?, format, Level::new());
            let source = source_rect.to_bounds();
            let scale = Matrix::IDENTITY.scale(f64::from(width) / source.width(), f64::from(height) / source.height());
            backend.draw(&Draw {
                geometry: &Geometry::Image { image, source, transform: &scale.translate(-source.min.x, -source.min.y) },
                style: &Style::default(),
                transform: &Matrix::IDENTITY,
                smoothing: quality.to_smoothing(),
                compositing: Compositing::from_clip(ClipHandle::ROOT),
                effects: None,
            });
            Ok(backend.into_image().with_opacity(image.is_opaque()))
        })
    }
}

/// `length * numerator / denominator`, rounded by `round`. The product is exact, so a whole quotient is too.
fn scale_length(length: u32, numerator: u32, denominator: u32, round: fn(f64) -> f64) -> u32 {
    round(f64::from(length) * f64::from(numerator) / f64::from(denominator)) as u32
}

/// The largest size within the second argument that has the aspect ratio of the first. No side is zero.
fn fit_size([width, height]: [u32; 2], [max_width, max_height]: [u32; 2]) -> [u32; 2] {
    [
        scale_length(width, max_height, height, f64::round).clamp(1, max_width),
        scale_length(height, max_width, width, f64::round).clamp(1, max_height),
    ]
}
