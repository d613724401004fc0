//! The current transform.

use super::Context;
use crate::geometry::Matrix;
use crate::number::Number;

/// # Transforms
/// A call with a NaN or an infinity is ignored, as is one whose result would overflow.
impl Context {
    /// Translates the origin.
    pub fn translate(&mut self, x: impl Number, y: impl Number) {
        self.set_transform_matrix(self.transform.translate(x, y));
    }

    /// Scales the axes.
    pub fn scale(&mut self, x: impl Number, y: impl Number) {
        self.set_transform_matrix(self.transform.scale(x, y));
    }

    /// Rotates the axes clockwise, in radians.
    ///
    /// ```
    /// let mut ctx = scumble::Context::new(100, 100)?;
    /// ctx.translate(50, 50); // the centre of rotation
    /// ctx.rotate(90_f64.to_radians());
    /// ctx.fill_rect(0, -2, 40, 4);
    /// assert_eq!(ctx.pixel(50, 80), [0, 0, 0, 255]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    pub fn rotate(&mut self, angle: impl Number) {
        self.set_transform_matrix(self.transform.rotate(angle));
    }

    /// Applies the [`Matrix`] with these entries, inside the current transform.
    pub fn transform(
        &mut self,
        a: impl Number,
        b: impl Number,
        c: impl Number,
        d: impl Number,
        e: impl Number,
        f: impl Number,
    ) {
        self.set_transform_matrix(self.transform * Matrix::new(a, b, c, d, e, f));
    }

    /// Replaces the transform by the [`Matrix`] with these entries.
    #[doc(alias = "setTransform")]
    pub fn set_transform(
        &mut self,
        a: impl Number,
        b: impl Number,
        c: impl Number,
        d: impl Number,
        e: impl Number,
        f: impl Number,
    ) {
        self.set_transform_matrix(Matrix::new(a, b, c, d, e, f));
    }

    /// Replaces the transform.
    #[inline]
    pub fn set_transform_matrix(&mut self, matrix: Matrix) {
        if matrix.is_finite() {
            self.transform = matrix;
        }
    }

    /// Sets the identity transform.
    #[doc(alias = "resetTransform")]
    pub fn reset_transform(&mut self) {
        self.transform = Matrix::IDENTITY;
    }

    /// The current transform.
    #[doc(alias = "getTransform")]
    pub fn get_transform(&self) -> Matrix {
        self.transform
    }
}
