//! Creating gradients and patterns.

use super::Context;
use crate::error::Result;
use crate::number::Number;
use crate::paint::{Gradient, Pattern, Repetition};
use crate::surface::Image;

/// # Gradients and patterns
/// They belong to no context, and can be made without one: see [`Gradient`] and [`Pattern`].
impl Context {
    /// A gradient from `(x0, y0)` to `(x1, y1)`.
    ///
    /// ```
    /// let mut ctx = scumble::Context::new(100, 10)?;
    /// let mut gradient = ctx.create_linear_gradient(0.5, 0, 100.5, 0)?;
    /// gradient.add_color_stop(0, "black".parse()?)?;
    /// gradient.add_color_stop(1, "red".parse()?)?;
    /// ctx.fill_style = gradient.into();
    /// ctx.fill_rect(0, 0, 100, 10);
    /// assert_eq!(ctx.pixel(20, 5), [51, 0, 0, 255]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is not finite.
    #[doc(alias = "createLinearGradient")]
    pub fn create_linear_gradient(
        &self,
        x0: impl Number,
        y0: impl Number,
        x1: impl Number,
        y1: impl Number,
    ) -> Result<Gradient> {
        Gradient::linear(x0, y0, x1, y1)
    }

    /// A gradient from the circle of radius `r0` about `(x0, y0)` to the circle of radius `r1` about `(x1, y1)`.
    ///
    /// # Errors
    /// If a number is not finite, or a radius is negative.
    #[doc(alias = "createRadialGradient")]
    pub fn create_radial_gradient(
        &self,
        x0: impl Number,
        y0: impl Number,
        r0: impl Number,
        x1: impl Number,
        y1: impl Number,
        r1: impl Number,
    ) -> Result<Gradient> {
        Gradient::radial(x0, y0, r0, x1, y1, r1)
    }

    /// A gradient that goes clockwise around `(x, y)`, from `start_angle` radians past the x axis.
    ///
    /// # Errors
    /// If a number is not finite.
    #[doc(alias = "createConicGradient")]
    pub fn create_conic_gradient(&self, start_angle: impl Number, x: impl Number, y: impl Number) -> Result<Gradient> {
        Gradient::conic(start_angle, x, y)
    }

    /// A pattern of a loaded image, or of a context's [`snapshot`](Self::snapshot).
    ///
    /// # Errors
    /// If the image is the snapshot of a canvas with no width or height.
    #[doc(alias = "createPattern")]
    pub fn create_pattern(&self, image: &Image, repetition: Repetition) -> Result<Pattern> {
        Pattern::new(image, repetition)
    }
}
