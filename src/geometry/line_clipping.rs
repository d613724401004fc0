//! Clipping of line segments to axis-aligned ranges, accurate even when both endpoints are distant.

use super::{Bounds, Point, point};

/// Whether two boxes have a point in common, edges included: the box of a horizontal line has no interior.
#[inline]
pub(crate) fn intersects_inclusive(a: &Bounds, b: &Bounds) -> bool {
    a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y
}

/// The x coordinate at `y` of the segment from `a` to `b`.
pub(crate) fn interpolate_x(a: Point, b: Point, y: f64) -> f64 {
    // Kahan's difference of products: fused operations recover the rounding error of terms that nearly cancel.
    let product = a.y * b.x;
    let cross = a.x.mul_add(b.y, -product) - a.y.mul_add(b.x, -product);
    ((cross + y * (b.x - a.x)) / (b.y - a.y)).max(a.x.min(b.x)).min(a.x.max(b.x))
}

/// The part of the segment from `a` to `b` that lies between `top` and `bottom`.
pub(crate) fn clip_line_to_y_range(a: Point, b: Point, top: f64, bottom: f64) -> Option<(Point, Point)> {
    let clip_endpoint = |endpoint: Point| {
        let y = endpoint.y.clamp(top, bottom);
        if y == endpoint.y { endpoint } else { point(interpolate_x(a, b, y), y) }
    };
    (a.y.max(b.y) >= top && a.y.min(b.y) <= bottom).then(|| (clip_endpoint(a), clip_endpoint(b)))
}

/// The part of the segment from `a` to `b` that lies between `left` and `right`.
pub(crate) fn clip_line_to_x_range(a: Point, b: Point, left: f64, right: f64) -> Option<(Point, Point)> {
    clip_line_to_y_range(a.yx(), b.yx(), left, right).map(|(a, b)| (a.yx(), b.yx()))
}

/// The part of the segment from `a` to `b` that lies in a box.
pub(crate) fn clip_line_to_bounds(a: Point, b: Point, Bounds { min, max }: &Bounds) -> Option<(Point, Point)> {
    let (a, b) = clip_line_to_y_range(a, b, min.y, max.y)?;
    clip_line_to_x_range(a, b, min.x, max.x)
}

#[cfg(test)]
mod tests {
    use super::*;

    const VIEW: Bounds = Bounds::new(Point::new(0.0, 0.0), Point::new(100.0, 100.0));

    #[test]
    fn clipping_is_exact_between_distant_endpoints() {
        let distance = 2_f64.powi(300);
        let clipped = clip_line_to_bounds(point(-2.0 * distance, -distance), point(2.0 * distance, distance), &VIEW);
        assert_eq!(clipped, Some((point(0.0, 0.0), point(100.0, 50.0))));
    }

    #[test]
    fn line_that_misses_a_corner_is_rejected() {
        assert_eq!(clip_line_to_bounds(point(90.0, -20.0), point(120.0, 10.0), &VIEW), None);
    }
}
