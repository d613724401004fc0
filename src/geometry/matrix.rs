//! Affine transforms.

use super::{Bounds, MAX_COORDINATE, Point, Vector, clamp_coordinates, max_point, min_point, point, vector};
use crate::number::{Number, are_all_finite};
use std::ops::Mul;

/// An affine transform, which maps `(x, y)` to `(a x + c y + e, b x + d y + f)`.
///
/// Its methods chain as a context's do, so the last one in a chain is applied to a point first.
///
/// ```
/// let matrix = scumble::Matrix::IDENTITY.translate(10, 0).scale(2, 2);
/// assert_eq!(matrix.transform_point(1, 1), (12.0, 2.0));
/// ```
#[doc(alias = "DOMMatrix")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix {
    /// The horizontal scale: the change in x per unit of x.
    pub a: f64,
    /// The vertical skew: the change in y per unit of x.
    pub b: f64,
    /// The horizontal skew: the change in x per unit of y.
    pub c: f64,
    /// The vertical scale: the change in y per unit of y.
    pub d: f64,
    /// The horizontal translation.
    pub e: f64,
    /// The vertical translation.
    pub f: f64,
}

impl Matrix {
    /// The identity transform.
    pub const IDENTITY: Self = Self { a: 1.0, b: 0.0, c: 0.0, d: 1.0, e: 0.0, f: 0.0 };

    /// A transform from its six entries.
    pub fn new(a: impl Number, b: impl Number, c: impl Number, d: impl Number, e: impl Number, f: impl Number) -> Self {
        Self { a: a.get(), b: b.get(), c: c.get(), d: d.get(), e: e.get(), f: f.get() }
    }

    /// This transform, applied after a translation.
    #[must_use]
    pub fn translate(self, x: impl Number, y: impl Number) -> Self {
        let origin = self.map(point(x.get(), y.get()));
        Self { e: origin.x, f: origin.y, ..self }
    }

    /// This transform, applied after a scaling.
    #[must_use]
    pub fn scale(self, x: impl Number, y: impl Number) -> Self {
        let x = x.get();
        let y = y.get();
        Self { a: self.a * x, b: self.b * x, c: self.c * y, d: self.d * y, ..self }
    }

    /// This transform, applied after a clockwise rotation by `angle` radians. (`DOMMatrix` takes degrees.)
    #[must_use]
    pub fn rotate(self, angle: impl Number) -> Self {
        // Fast path: scripts often rotate by 0.
        let (sin, cos) = if angle.get() == 0.0 { (0.0, 1.0) } else { angle.get().sin_cos() };
        let rotation = Self::new(cos, sin, -sin, cos, 0, 0);
        // A small angle is exact, but a multiple of 90 degrees is not, and would defeat the axis-aligned fast paths.
        self * if angle.get().abs() < 1.0 { rotation } else { rotation.snap_quarter_turn() }
    }

    /// The inverse transform, or `None` if this one is singular: it maps the plane to a line or a point.
    #[must_use]
    pub fn inverse(self) -> Option<Self> {
        // Dividing by the largest entry first keeps the determinant from overflowing or underflowing.
        let max_entry = self.get_max_entry();
        let [a, b, c, d] = [self.a, self.b, self.c, self.d].map(|entry| entry / max_entry);
        let factor = 1.0 / ((a * d - b * c) * max_entry);
        let inverse = Self::new(d * factor, -b * factor, -c * factor, a * factor, 0, 0).translate(-self.e, -self.f);
        inverse.is_finite().then_some(inverse)
    }

    /// Applies the transform to a point.
    #[doc(alias = "transformPoint")]
    pub fn transform_point(self, x: impl Number, y: impl Number) -> (f64, f64) {
        self.map(point(x.get(), y.get())).to_tuple()
    }

    #[inline]
    pub(crate) fn map(&self, p: Point) -> Point {
        point(self.e, self.f) + self.map_vector(p.to_vector())
    }

    #[inline]
    pub(crate) fn map_vector(&self, v: Vector) -> Vector {
        vector(self.a * v.x + self.c * v.y, self.b * v.x + self.d * v.y)
    }

    /// The corner of a rectangle that is opposite `(x, y)`, clamped so that it is in range once transformed.
    #[inline]
    pub(crate) fn compute_opposite_corner(&self, [x, y, width, height]: [f64; 4]) -> Point {
        let corner = point(x + width, y + height);
        if corner.x.abs() + corner.y.abs() <= MAX_COORDINATE {
            return corner;
        }
        let scale = self.get_max_entry().clamp(f64::MIN_POSITIVE, 1.0);
        clamp_coordinates(corner * scale) / scale
    }

    /// The bounding box of the transformed corners.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn map_bounds(&self, Bounds { min, max }: Bounds) -> Bounds {
        let map_corner = |x, y| clamp_coordinates(self.map(point(x, y)));
        let [a, b, c, d] =
            [map_corner(min.x, min.y), map_corner(max.x, min.y), map_corner(max.x, max.y), map_corner(min.x, max.y)];
        Bounds::new(min_point(min_point(a, b), min_point(c, d)), max_point(max_point(a, b), max_point(c, d)))
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        are_all_finite([self.a, self.b, self.c, self.d, self.e, self.f])
    }

    /// Whether it maps the plane to a line or a point.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn is_singular(&self) -> bool {
        /// Repeats the test with normalized columns, since both products may have overflowed or underflowed.
        #[cold]
        fn is_singular_normalized(Matrix { a, b, c, d, .. }: &Matrix) -> bool {
            let x_scale = a.abs().max(b.abs());
            let y_scale = c.abs().max(d.abs());
            x_scale == 0.0 || y_scale == 0.0 || (a / x_scale) * (d / y_scale) == (b / x_scale) * (c / y_scale)
        }
        self.a * self.d == self.b * self.c && is_singular_normalized(self)
    }

    /// Whether axis-aligned rectangles stay axis-aligned.
    #[inline]
    pub(crate) fn preserves_axis_alignment(&self) -> bool {
        (self.b == 0.0 && self.c == 0.0) || (self.a == 0.0 && self.d == 0.0)
    }

    /// This transform without the rounding residue of a rotation by a multiple of 90 degrees.
    ///
    /// An entry becomes 0 if it is negligible beside the other entry of its column. An axis that is horizontal or
    /// vertical up to rounding error is then exactly so, and callers can compare entries with `== 0.0`.
    #[inline]
    #[must_use]
    pub(crate) fn snap_quarter_turn(self) -> Self {
        /// The largest angle to an axis that counts as rounding error, in radians. It covers a product of thousands of
        /// rotations, and displaces a point 32,767 pixels away by less than 1e-7 pixels.
        const MAX_RESIDUAL_ANGLE: f64 = 1e-12;
        let snap = |entry: f64, other: f64| if entry.abs() < other.abs() * MAX_RESIDUAL_ANGLE { 0.0 } else { entry };
        let Self { a, b, c, d, .. } = self;
        Self { a: snap(a, b), b: snap(b, a), c: snap(c, d), d: snap(d, c), ..self }
    }

    /// The largest factor by which any length is scaled: the larger singular value.
    #[inline]
    pub(crate) fn compute_max_scale(&self) -> f64 {
        if self.b == 0.0 && self.c == 0.0 {
            return self.a.abs().max(self.d.abs());
        }
        let max_entry = self.get_max_entry();
        let [a, b, c, d] = [self.a, self.b, self.c, self.d].map(|entry| entry / max_entry);
        (vector(a + d, b - c).length() + vector(a - d, b + c).length()) / 2.0 * max_entry
    }

    /// Whether it preserves angles, so that circles stay circles.
    #[inline]
    pub(crate) fn is_similarity(&self) -> bool {
        const RELATIVE_TOLERANCE: f64 = 1e-6;
        let Self { a, b, c, d, .. } = *self;
        ((a - d).abs() + (b + c).abs()).min((a + d).abs() + (b - c).abs()) <= self.get_max_entry() * RELATIVE_TOLERANCE
    }

    #[inline]
    fn get_max_entry(&self) -> f64 {
        self.a.abs().max(self.b.abs()).max(self.c.abs()).max(self.d.abs())
    }
}

impl Default for Matrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<[f64; 6]> for Matrix {
    fn from([a, b, c, d, e, f]: [f64; 6]) -> Self {
        Self { a, b, c, d, e, f }
    }
}

/// `outer * inner` applies `inner` first.
impl Mul for Matrix {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Self) -> Self {
        let x_axis = self.map_vector(vector(inner.a, inner.b));
        let y_axis = self.map_vector(vector(inner.c, inner.d));
        Self { a: x_axis.x, b: x_axis.y, c: y_axis.x, d: y_axis.y, ..self.translate(inner.e, inner.f) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::FRAC_PI_2;

    #[test]
    fn snapping_removes_only_rounding_residue() {
        let quarter_turn = (0..90).fold(Matrix::IDENTITY, |matrix, _| matrix.rotate(FRAC_PI_2 / 90.0));
        assert!(!quarter_turn.preserves_axis_alignment());
        assert!(quarter_turn.snap_quarter_turn().preserves_axis_alignment());
        for matrix in [Matrix::IDENTITY.rotate(1e-9), Matrix::IDENTITY.rotate(0.5).scale(1e20, 1e-20)] {
            assert_eq!(matrix.snap_quarter_turn(), matrix);
        }
    }

    #[test]
    fn inverse_and_singularity_are_independent_of_scale() {
        for scale in [2_f64.powi(-900), 1.0, 2_f64.powi(900)] {
            let regular = Matrix::new(2, 1, 1, 1, 0, 0).scale(scale, scale);
            assert!(!regular.is_singular());
            assert_eq!(regular * regular.inverse().unwrap(), Matrix::IDENTITY);
            let singular = Matrix::new(2, 1, 4, 2, 0, 0).scale(scale, scale);
            assert!(singular.is_singular() && singular.inverse().is_none());
        }
    }

    #[test]
    fn max_scale_is_the_larger_singular_value() {
        let actual = Matrix::IDENTITY.rotate(0.3).scale(2, -7).rotate(1.1).compute_max_scale();
        assert!((actual - 7.0).abs() < 1e-12, "got {actual}");
    }
}
