//! The coordinate space of a stroke, and the arcs and caps that are built in it.
//!
//! Points stay in pixels. Directions and lengths are in stroke space, where half the line width is 1 in every
//! direction, whatever the transform.

use crate::geometry::{
    Bounds, Curve, EllipticalArc, Matrix, Point, RELATIVE_ROUNDING_ERROR, Vector, rotate_quarter_turn,
};
use crate::style::LineCap;
use std::f64::consts::PI;

/// The largest flattening error relative to the radius. An absolute tolerance would distort a thin line's caps.
const MAX_RELATIVE_TOLERANCE: f64 = 1.0 / 8.0;
/// The smallest `1 + cos` of a mitered turn. The length of a miter is unbounded as this approaches 0.
const MIN_MITER_DENOMINATOR: f64 = 1e-12;

pub(super) struct StrokeSpace {
    pub to_pixels: Matrix,
    pub from_pixels: Matrix,
    /// The cosine of the sharpest turn at which miter, round and bevel joins agree to within the tolerance.
    pub min_smooth_cosine: f64,
    view: Bounds,
    /// The flattening tolerance of arcs, in pixels.
    tolerance: f64,
    /// The same, in stroke space.
    relative_tolerance: f64,
}

impl StrokeSpace {
    /// `normalized` and `inverse` are the result of `StrokeStyle::normalize_transform`, and `radius` is in pixels.
    #[inline]
    pub fn new((normalized, inverse): (Matrix, Matrix), radius: f64, view: &Bounds, tolerance: f64) -> Self {
        let relative_tolerance = (tolerance / radius).clamp(RELATIVE_ROUNDING_ERROR, MAX_RELATIVE_TOLERANCE);
        Self {
            to_pixels: normalized.scale(radius, radius),
            from_pixels: inverse.scale(radius.recip(), radius.recip()),
            min_smooth_cosine: compute_turn_cosine(1.0 + relative_tolerance),
            view: *view,
            tolerance: relative_tolerance * radius,
            relative_tolerance,
        }
    }

    /// Maps `displacement` from pixels to stroke space, unless it is too short or too long to be normalized.
    #[cfg_attr(optimized, inline(always))]
    pub fn map_displacement(&self, displacement: Vector) -> Option<Vector> {
        let mapped = self.from_pixels.map_vector(displacement);
        // A subnormal square has too few digits to give a unit vector.
        (f64::MIN_POSITIVE..=f64::MAX).contains(&mapped.square_length()).then_some(mapped)
    }

    /// The unit vector in stroke space along `displacement`, which is in pixels.
    #[cfg_attr(optimized, inline(always))]
    pub fn map_direction(&self, displacement: Vector) -> Option<Vector> {
        self.map_displacement(displacement).map(|mapped| mapped * mapped.length().recip())
    }

    /// Displaces `center` by `offset`, which is in stroke space.
    #[inline]
    pub fn offset_point(&self, center: Point, offset: Vector) -> Point {
        center + self.to_pixels.map_vector(offset)
    }

    /// Appends the interior vertices of a unit arc about `center`, which leaves the offset `from` along `tangent` and
    /// turns by `sweep` to the offset `to`.
    pub fn add_arc(&self, center: Point, [from, tangent, to]: [Vector; 3], sweep: f64, points: &mut Vec<Point>) {
        debug_assert!(from.dot(tangent).abs() < 1e-6, "{from:?} and its tangent {tangent:?} must be perpendicular");
        let arc = EllipticalArc {
            from: self.offset_point(center, from),
            center,
            v: self.to_pixels.map_vector(tangent),
            sweep,
            to: self.offset_point(center, to),
        };
        // The sagitta of a chord that subtends an angle is the square of that angle over 8.
        let chord_count = (sweep / (8.0 * self.relative_tolerance).sqrt()) as usize + 1;
        // An even count puts a vertex at the apex, which keeps the extent of a cap exact.
        Curve::Arc(arc).flatten_with_chord_count(chord_count.next_multiple_of(2), &self.view, self.tolerance, points);
        points.pop();
    }

    /// Appends a cap, from the left side to the right, for a path that arrives at `endpoint` along `direction`.
    pub fn add_cap(&self, cap: LineCap, endpoint: Point, direction: Vector, points: &mut Vec<Point>) {
        let left = rotate_quarter_turn(direction);
        // A square cap needs these corners too: the side of a curve is not collinear with the side of its cap.
        points.push(self.offset_point(endpoint, left));
        match cap {
            LineCap::Butt => {}
            LineCap::Round => self.add_arc(endpoint, [left, direction, -left], PI, points),
            LineCap::Square => {
                points.extend([direction + left, direction - left].map(|corner| self.offset_point(endpoint, corner)));
            }
        }
        points.push(self.offset_point(endpoint, -left));
    }
}

/// The cosine of the turn whose miter is `miter_ratio` times the line width.
#[inline]
pub(super) fn compute_turn_cosine(miter_ratio: f64) -> f64 {
    (2.0 / (miter_ratio * miter_ratio)).max(MIN_MITER_DENOMINATOR) - 1.0
}
