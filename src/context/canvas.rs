//! Creating, resizing and reading a context's pixels.

use super::{Context, ContextOptions};
use crate::error::Result;
use crate::raster::RasterBackend;
use crate::surface::{Image, PixelView, Surface, check_size};
use fearless_simd::Level;
use std::sync::Arc;

fn allocate_canvas(width: u32, height: u32) -> Result<Surface> {
    check_size("a canvas", width.into(), height.into())?;
    Surface::try_new(width, height)
        .map_err(|error| error.with_context(format_args!("cannot create a canvas of {width} x {height} pixels")))
}

/// # The canvas
impl Context {
    /// A transparent canvas. Either side may be zero.
    ///
    /// # Errors
    /// If a side is past 32,767 pixels, the pixel count is past 2<sup>28</sup>, or the pixels cannot be allocated.
    #[doc(alias = "getContext", alias = "createCanvas")]
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Self::with_options(width, height, ContextOptions::new())
    }

    /// A canvas that may be opaque, or in another color space. [`ContextOptions`] has an example.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_options(width: u32, height: u32, options: ContextOptions) -> Result<Self> {
        let mut backend = RasterBackend::new(allocate_canvas(width, height)?, options.format, Level::new());
        if !options.alpha() {
            backend.reset();
        }
        Ok(Self::from_backend(backend))
    }

    /// The options that the context was created with.
    #[doc(alias = "getContextAttributes")]
    pub fn get_context_attributes(&self) -> ContextOptions {
        ContextOptions { format: self.backend.format() }
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.backend.bounds().width() as u32
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.backend.bounds().height() as u32
    }

    /// Changes the size. As in a browser, that [resets](Self::reset) the context, even if the size is the same.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        if (width, height) != (self.width(), self.height()) {
            self.backend.replace_surface(allocate_canvas(width, height)?);
        }
        self.reset();
        Ok(())
    }

    /// [`resize`](Self::resize), keeping the height.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_width(&mut self, width: u32) -> Result<()> {
        self.resize(width, self.height())
    }

    /// [`resize`](Self::resize), keeping the width.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_height(&mut self, height: u32) -> Result<()> {
        self.resize(self.width(), height)
    }

    /// Clears the canvas, the path and the saved states, and gives every property its initial value.
    pub fn reset(&mut self) {
        self.backend.reset();
        self.reset_state();
    }

    /// Empties the caches of shaped words and glyph masks, so that a benchmark can start cold.
    #[doc(hidden)]
    pub fn clear_caches(&mut self) {
        #[cfg(feature = "text")]
        {
            self.text_shaper.clear();
            self.backend.clear_glyph_cache();
        }
    }

    /// Waits until every draw so far has been rendered. Reading and exporting do this themselves.
    pub fn flush(&mut self) {
        self.backend.get_surface();
    }

    /// The current pixels, to draw or to make a pattern of. It is copied only if the canvas changes first.
    ///
    /// ```
    /// let mut ctx = scumble::Context::new(20, 10)?;
    /// ctx.fill_rect(0, 0, 10, 10);
    /// let image = ctx.snapshot();
    /// ctx.draw_image(&image, 10, 0)?;
    /// assert_eq!(ctx.pixel(15, 5), [0, 0, 0, 255]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    #[doc(alias = "createImageBitmap")]
    pub fn snapshot(&mut self) -> Image {
        let format = self.backend.format();
        let image = Image::from_snapshot(Arc::clone(self.backend.get_surface()));
        image.with_color_space(format.color_space).with_opacity(format.is_opaque)
    }

    /// Borrows the premultiplied pixels, in the canvas's color space, without a copy.
    pub fn pixels(&mut self) -> PixelView<'_> {
        PixelView::new(self.backend.get_surface())
    }

    /// For tests and benchmarks, which compare the levels of [`list_simd_levels`](crate::list_simd_levels).
    #[doc(hidden)]
    pub fn set_simd_level(&mut self, level: Level) {
        self.backend.set_simd_level(level);
    }
}
