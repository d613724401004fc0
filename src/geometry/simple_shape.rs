//! Recognition of the paths that have a closed-form coverage, however they were built.

use super::{Bounds, Matrix, PathSlice, Point, Verb, clamp_coordinates, max_point, min_point, point};
use std::f64::consts::TAU;

/// The largest relative difference between an ellipse's squared axes for which it counts as a circle.
const CIRCULARITY_TOLERANCE: f64 = 1e-6;
/// A longer path is not searched for repeated points. A rounded rectangle with a radius of zero has nine.
const MAX_POLYGON_POINT_COUNT: usize = 10;

/// A whole path in device space.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SimpleShape {
    Line(Point, Point),
    /// An axis-aligned rectangle with a nonzero width and height.
    Rect {
        bounds: Bounds,
        closed: bool,
    },
    /// A convex quadrilateral, or a triangle whose last corner is repeated. It may be open.
    Quad([Point; 4]),
    Circle {
        center: Point,
        radius: f64,
        closed: bool,
    },
    Other,
}

impl PathSlice<'_> {
    #[inline]
    pub fn to_simple_shape(self, transform: &Matrix) -> SimpleShape {
        use Verb::{Arc, Close, Line, Move};
        let (verbs, points, closed) = match (self.verbs, self.points) {
            ([verbs @ .., Close, Move], [points @ .., _]) | ([verbs @ .., Close], points) => (verbs, points, true),
            (verbs, points) => (verbs, points, false),
        };
        match (verbs, points) {
            ([Move, Line], &[from, to]) if !closed => SimpleShape::Line(transform.map(from), transform.map(to)),
            ([Move, Arc], &[from, center, v, _]) if self.sweeps == [TAU] => {
                let u = transform.map_vector(from - center);
                let v = transform.map_vector(v.to_vector());
                let square_radius = u.square_length();
                if (square_radius - v.square_length()).abs() + u.dot(v).abs() < square_radius * CIRCULARITY_TOLERANCE {
                    return SimpleShape::Circle { center: transform.map(center), radius: square_radius.sqrt(), closed };
                }
                SimpleShape::Other
            }
            ([Move, lines @ ..], _)
                if points.len() <= MAX_POLYGON_POINT_COUNT && lines.iter().all(|verb| *verb == Line) =>
            {
                classify_polygon(points, transform, closed).unwrap_or(SimpleShape::Other)
            }
            _ => SimpleShape::Other,
        }
    }
}

#[inline]
fn classify_polygon(points: &[Point], transform: &Matrix, closed: bool) -> Option<SimpleShape> {
    // The distinct corners, and the first one again if the path returns to it.
    let mut corners = [*points.first()?; 5];
    let mut last_index = 0;
    for &point in points {
        if point != corners[last_index] {
            last_index += 1;
            *corners.get_mut(last_index)? = point;
        }
    }
    let [a, b, c, d] = match (last_index + usize::from(corners[last_index] != corners[0]), corners) {
        (3, [a, b, c, ..]) => [a, b, c, c],
        (4, [a, b, c, d, _]) => [a, b, c, d],
        _ => return None,
    };
    let corners @ [a, b, c, d] = [a, b, c, d].map(|corner| clamp_coordinates(transform.map(corner)));
    let other_corners = [point(c.x, a.y), point(a.x, c.y)];
    if ([b, d] == other_corners || [d, b] == other_corners) && a.x != c.x && a.y != c.y {
        return Some(SimpleShape::Rect { bounds: Bounds::new(min_point(a, c), max_point(a, c)), closed });
    }
    // A quadrilateral is convex if each diagonal separates the other two corners.
    let separates = |from: Point, to: Point, p: Point, q: Point| {
        let diagonal = to - from;
        (diagonal.cross(p - from) < 0.0) != (diagonal.cross(q - from) < 0.0)
    };
    (c == d || (separates(a, c, b, d) && separates(b, d, a, c))).then_some(SimpleShape::Quad(corners))
}

#[cfg_attr(optimized, inline(always))]
pub(crate) fn compute_corner_bounds(&[a, b, c, d]: &[Point; 4]) -> Bounds {
    Bounds::new(min_point(min_point(a, b), min_point(c, d)), max_point(max_point(a, b), max_point(c, d)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Path;
    use std::assert_matches;

    fn classify_points(points: &[(i32, i32)]) -> SimpleShape {
        let mut path = Path::default();
        points.iter().for_each(|&(x, y)| path.line_to(point(x, y).to_f64()));
        path.as_slice().to_simple_shape(&Matrix::IDENTITY)
    }

    #[test]
    fn only_convex_polygons_of_three_or_four_corners_are_quads() {
        assert_matches!(classify_points(&[(0, 0), (4, 1), (2, 5)]), SimpleShape::Quad(_));
        assert_matches!(classify_points(&[(0, 0), (4, 1), (5, 5), (1, 4), (0, 0)]), SimpleShape::Quad(_));
        assert_matches!(classify_points(&[(0, 0), (4, 0), (0, 4), (4, 4)]), SimpleShape::Other);
        assert_matches!(classify_points(&[(0, 0), (9, 0), (2, 2), (0, 9)]), SimpleShape::Other);
        assert_matches!(classify_points(&[(0, 0), (4, 0), (4, 4), (0, 4), (0, 1)]), SimpleShape::Other);
        assert_matches!(classify_points(&[(0, 0), (4, 0), (4, 4), (0, 0), (4, 0), (4, 4)]), SimpleShape::Other);
    }

    #[test]
    fn degenerate_curves_leave_a_rectangle_recognizable() {
        let mut path = Path::default();
        path.move_to(point(1.0, 2.0));
        for corner in [point(9.0, 2.0), point(9.0, 7.0), point(1.0, 7.0), point(1.0, 2.0)] {
            path.line_to(corner);
            path.quadratic_to(corner, corner);
        }
        let expected = Bounds::new(point(1.0, 2.0), point(9.0, 7.0));
        let actual = path.as_slice().to_simple_shape(&Matrix::IDENTITY);
        assert_matches!(actual, SimpleShape::Rect { bounds, closed: false } if bounds == expected);
    }
}
