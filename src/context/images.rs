//! Drawing images.

use super::Context;
use super::compositing::StyleSlot;
use crate::display::Geometry;
use crate::error::Result;
use crate::geometry::{Bounds, point, vector};
use crate::number::{Number, are_all_finite};
use crate::surface::Image;

/// A thinner source rectangle samples the same colors, and its side would vanish when added to its corner.
const MIN_SOURCE_SIDE: f64 = 1e-6;

/// # Images
/// An image is loaded from a file, made from [`ImageData`](crate::ImageData), or the [`snapshot`](Self::snapshot) of
/// any context. A negative size extends left or up, and does not flip. A call with a NaN or an infinity is ignored.
///
/// As in Chromium, an image that is not rotated has its edges on whole pixels, so that tiles meet without a seam.
impl Context {
    /// Draws an image at its own size, with its top left corner at `(x, y)`.
    ///
    /// ```
    /// let mut stamp = scumble::Context::new(10, 10)?;
    /// stamp.fill_rect(0, 0, 10, 10);
    /// let mut ctx = scumble::Context::new(100, 100)?;
    /// ctx.draw_image(&stamp.snapshot(), 40, 40)?;
    /// assert_eq!(ctx.pixel(45, 45), [0, 0, 0, 255]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the image is the snapshot of a canvas with no width or height.
    #[doc(alias = "drawImage")]
    pub fn draw_image(&mut self, image: &Image, x: impl Number, y: impl Number) -> Result<()> {
        self.draw_image_with_size(image, x, y, image.width(), image.height())
    }

    /// Draws an image, stretched to fill a rectangle.
    ///
    /// # Errors
    /// As [`draw_image`](Self::draw_image).
    pub fn draw_image_with_size(
        &mut self,
        image: &Image,
        x: impl Number,
        y: impl Number,
        width: impl Number,
        height: impl Number,
    ) -> Result<()> {
        self.draw_image_with_source(image, 0, 0, image.width(), image.height(), x, y, width, height)
    }

    /// Draws a rectangle of an image, stretched to fill another.
    ///
    /// As the standard says, smoothing blends in the pixels just outside the source rectangle, so give sprites a margin.
    ///
    /// # Errors
    /// As [`draw_image`](Self::draw_image).
    #[expect(clippy::too_many_arguments, reason = "they are the standard's")]
    pub fn draw_image_with_source(
        &mut self,
        image: &Image,
        source_x: impl Number,
        source_y: impl Number,
        source_width: impl Number,
        source_height: impl Number,
        x: impl Number,
        y: impl Number,
        width: impl Number,
        height: impl Number,
    ) -> Result<()> {
        let source = [source_x.get(), source_y.get(), source_width.get(), source_height.get()];
        self.draw_image_rect(image, source, [x.get(), y.get(), width.get(), height.get()])
    }
}

impl Context {
    fn draw_image_rect(&mut self, image: &Image, mut source: [f64; 4], target: [f64; 4]) -> Result<()> {
        if !are_all_finite(source) || !are_all_finite(target) {
            return Ok(());
        }
        image.check_not_empty()?;
        for side in source[2..].iter_mut().filter(|side| **side != 0.0 && side.abs() < MIN_SOURCE_SIDE) {
            *side = MIN_SOURCE_SIDE.copysign(*side);
        }
        let scale = vector((target[2] / source[2]).abs(), (target[3] / source[3]).abs());
        let source = normalize_rect(source);
        let target_origin = normalize_rect(target).min;
        let transform = self.transform.translate(target_origin.x, target_origin.y).scale(scale.x, scale.y);
        let transform = &transform.translate(-source.min.x, -source.min.y);
        let source = source.intersection_unchecked(&image.surface().bounds().to_bounds());
        if !source.is_empty() && scale.x > 0.0 && scale.y > 0.0 && transform.is_finite() {
            self.draw(&Geometry::Image { image, source, transform }, StyleSlot::Fill);
        }
        Ok(())
    }
}

fn normalize_rect([x, y, width, height]: [f64; 4]) -> Bounds {
    let from = point(x, y);
    let to = point(x + width, y + height);
    Bounds::new(from.min(to), from.max(to))
}
