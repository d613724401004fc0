//! The range and the rounding error of coordinates.

use super::{Point, Vector};

/// The largest magnitude of a coordinate, so that products of coordinates cannot overflow.
pub(crate) const MAX_COORDINATE: f64 = 1e100;
/// The largest coordinate that still resolves a small fraction of a pixel.
pub(crate) const MAX_PRECISE_COORDINATE: f64 = 1e9;
/// The error of a computed point relative to the operands that gave it: a few hundred units in the last place.
pub(crate) const RELATIVE_ROUNDING_ERROR: f64 = 1e-13;

/// Whether `difference` is within the rounding error of operands whose squared length is `square_magnitude`. The
/// direction of such a vector is arbitrary, so it must not orient a join or a cap.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn is_rounding_error(difference: Vector, square_magnitude: f64) -> bool {
    difference.square_length() <= square_magnitude * (RELATIVE_ROUNDING_ERROR * RELATIVE_ROUNDING_ERROR)
}

/// Scales a point that is beyond [`MAX_COORDINATE`], or has overflowed, back into range in about the same direction.
///
/// It is idempotent: a path passes through it several times, and a change in the last place of a distant point would
/// move a line across the canvas.
#[inline]
pub(crate) fn clamp_coordinates(point: Point) -> Point {
    #[cold]
    fn scale_into_range(point: Point) -> Point {
        let coordinates =
            point.to_array().map(|value| if value.is_nan() { 0.0 } else { value.clamp(f64::MIN, f64::MAX) });
        let max_magnitude = coordinates[0].abs().max(coordinates[1].abs());
        if max_magnitude <= MAX_COORDINATE {
            return coordinates.into();
        }
        // A small coordinate is not scaled, so that the side of an unbounded rectangle stays in position. A large one
        // stays large, and so outside the canvas.
        let scale_coordinate = |value: f64| {
            let min_magnitude = value.abs().min(MAX_COORDINATE.sqrt());
            (value.abs() / max_magnitude * MAX_COORDINATE).max(min_magnitude).copysign(value)
        };
        coordinates.map(scale_coordinate).into()
    }
    if point.x.abs() + point.y.abs() <= MAX_COORDINATE { point } else { scale_into_range(point) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{point, vector};

    #[test]
    fn clamping_is_idempotent_and_in_range() {
        let values = [0.0, -3.5, 7e60, 3.3e99, -9.1e99, 1e100, 1.7e100, -4e250, f64::MAX, f64::INFINITY, f64::NAN];
        for (x, y) in values.into_iter().flat_map(|x| values.map(|y| (x, y))) {
            let clamped = clamp_coordinates(point(x, y));
            assert!(clamped.x.abs() <= MAX_COORDINATE && clamped.y.abs() <= MAX_COORDINATE, "({x}, {y})");
            assert_eq!(clamp_coordinates(clamped), clamped);
        }
    }

    #[test]
    fn clamping_preserves_direction_and_small_coordinates() {
        assert_eq!(clamp_coordinates(point(-4e200, 2e200)), point(-1e100, 5e99));
        assert_eq!(clamp_coordinates(point(1e300, 12.5)), point(1e100, 12.5));
    }

    #[test]
    fn rounding_error_is_relative_to_the_operands() {
        let difference = vector(0.1 + 0.2 - 0.3, 0.0);
        assert!(is_rounding_error(difference, 0.3 * 0.3));
        assert!(!is_rounding_error(difference, 1e-20));
    }
}
