//! Hit testing.

use super::Context;
use crate::geometry::{Matrix, Path, clamp_coordinates, point};
use crate::number::{Number, are_all_finite};
use crate::path2d::Path2D;
use crate::stroke::{PathStyle, contains_point};
use crate::style::FillRule;

/// # Hit tests
/// The point is in canvas pixels, whatever the transform. A point on the boundary counts as inside.
impl Context {
    /// Whether the point is inside the current path, under the nonzero rule.
    #[doc(alias = "isPointInPath")]
    pub fn is_point_in_path(&self, x: impl Number, y: impl Number) -> bool {
        self.is_point_in_path_with_rule(x, y, FillRule::NonZero)
    }

    /// Whether the point is inside the current path.
    pub fn is_point_in_path_with_rule(&self, x: impl Number, y: impl Number, rule: FillRule) -> bool {
        self.test_hit(&self.path, &Matrix::IDENTITY, &PathStyle::Fill(rule), [x.get(), y.get()])
    }

    /// Whether the point is inside a path, under the nonzero rule.
    pub fn is_point_in_path_of(&self, path: &Path2D, x: impl Number, y: impl Number) -> bool {
        self.is_point_in_path_of_with_rule(path, x, y, FillRule::NonZero)
    }

    /// Whether the point is inside a path.
    pub fn is_point_in_path_of_with_rule(&self, path: &Path2D, x: impl Number, y: impl Number, rule: FillRule) -> bool {
        self.test_hit(&path.path, &self.transform, &PathStyle::Fill(rule), [x.get(), y.get()])
    }

    /// Whether stroking the current path would cover the point.
    #[doc(alias = "isPointInStroke")]
    pub fn is_point_in_stroke(&self, x: impl Number, y: impl Number) -> bool {
        self.test_hit(&self.path, &Matrix::IDENTITY, &PathStyle::Stroke(self.get_stroke_style()), [x.get(), y.get()])
    }

    /// Whether stroking a path would cover the point.
    pub fn is_point_in_stroke_of(&self, path: &Path2D, x: impl Number, y: impl Number) -> bool {
        self.test_hit(&path.path, &self.transform, &PathStyle::Stroke(self.get_stroke_style()), [x.get(), y.get()])
    }

    fn test_hit(&self, path: &Path, transform: &Matrix, style: &PathStyle, position @ [x, y]: [f64; 2]) -> bool {
        are_all_finite(position)
            && contains_point(path, transform, style, clamp_coordinates(point(x, y)))
            && self.transform.inverse().is_some()
    }
}
