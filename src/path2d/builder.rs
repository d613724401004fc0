//! The argument checks and the geometry of each `CanvasPath` method.

use super::Radii;
use super::radii::validate_radius;
use crate::error::Result;
use crate::geometry::{
    Bounds, EllipticalArc, Matrix, Path, Point, Vector, clamp_coordinates, is_rounding_error, point,
    rotate_quarter_turn, vector,
};
use crate::number::are_all_finite;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// The largest sine of the angle at an `arc_to` corner for which the three points count as collinear.
const COLLINEARITY_TOLERANCE: f64 = 1e-10;
/// A sweep this close to a full turn, in radians, is one: `angle + TAU - angle` is not always `TAU`.
const FULL_TURN_TOLERANCE: f64 = 1e-9;

/// Adds to a path through a transform. Like a browser, it ignores a call with a NaN or an infinity.
pub(crate) struct Builder<'a> {
    pub path: &'a mut Path,
    pub transform: &'a Matrix,
}

impl Builder<'_> {
    #[inline]
    fn map_point(&self, x: f64, y: f64) -> Point {
        self.transform.map(point(x, y))
    }

    pub fn move_to(self, x: f64, y: f64) {
        if are_all_finite([x, y]) {
            self.path.move_to(self.map_point(x, y));
        }
    }

    pub fn line_to(self, x: f64, y: f64) {
        if are_all_finite([x, y]) {
            self.path.line_to(self.map_point(x, y));
        }
    }

    pub fn quadratic_curve_to(self, arguments @ [control_x, control_y, x, y]: [f64; 4]) {
        if are_all_finite(arguments) {
            self.path.quadratic_to(self.map_point(control_x, control_y), self.map_point(x, y));
        }
    }

    pub fn bezier_curve_to(self, arguments @ [x1, y1, x2, y2, x, y]: [f64; 6]) {
        if are_all_finite(arguments) {
            self.path.cubic_to(self.map_point(x1, y1), self.map_point(x2, y2), self.map_point(x, y));
        }
    }

    pub fn rect(self, arguments @ [x, y, width, height]: [f64; 4]) {
        if !are_all_finite(arguments) {
            return;
        }
        if width == 0.0 && height == 0.0 {
            // As in browsers, this adds no zero-length subpath, and so no caps.
            return self.path.move_implicitly_to(self.map_point(x, y));
        }
        self.path.rect(Bounds::new(point(x, y), self.transform.compute_opposite_corner(arguments)), self.transform);
    }

    pub fn ellipse(mut self, arguments: [f64; 7], counterclockwise: bool) -> Result<()> {
        let [x, y, radius_x, radius_y, rotation, start_angle, end_angle] = arguments;
        if !are_all_finite(arguments) {
            return Ok(());
        }
        validate_radius(if radius_x == radius_y { "radius" } else { "radius_x" }, radius_x)?;
        validate_radius("radius_y", radius_y)?;
        let center = point(x, y);
        let x_axis = compute_unit_vector(rotation);
        let from_unit_circle =
            |unit: Vector| x_axis * (unit.x * radius_x) + rotate_quarter_turn(x_axis) * (unit.y * radius_y);
        let direction = if counterclockwise { -1.0 } else { 1.0 };
        let sweep = normalize_sweep((end_angle - start_angle) * direction);
        let start = compute_unit_vector(start_angle);
        let end = if sweep == TAU { start } else { compute_unit_vector(end_angle) };
        if radius_x == 0.0 || radius_y == 0.0 {
            // As in browsers, a degenerate ellipse is a polyline, with a join at each end of its axis that it passes.
            let axis_end = if radius_y == 0.0 { vector(1.0, 0.0) } else { vector(0.0, 1.0) };
            for vertex in [start].into_iter().chain(find_axis_crossings(start, axis_end, direction, sweep)).chain([end])
            {
                self.path.line_to(self.transform.map(center + from_unit_circle(vertex)));
            }
        } else {
            let v = from_unit_circle(rotate_quarter_turn(start) * direction);
            self.add_arc(center, [from_unit_circle(start), v, from_unit_circle(end)], sweep);
        }
        Ok(())
    }

    pub fn arc_to(mut self, arguments @ [x1, y1, x2, y2, radius]: [f64; 5]) -> Result<()> {
        if !are_all_finite(arguments) {
            return Ok(());
        }
        validate_radius("radius", radius)?;
        let corner = point(x1, y1);
        let mapped_corner = clamp_coordinates(self.transform.map(corner));
        let backward = (self.path.get_current_point().map(|current| current - mapped_corner))
            .filter(|backward| !is_rounding_error(*backward, mapped_corner.to_vector().square_length()))
            .and_then(|backward| Some(normalize_vector(self.transform.inverse()?.map_vector(backward))));
        let forward = normalize_vector(point(x2, y2) - corner);
        match backward {
            // A direction is NaN if two points coincide, which also fails this test.
            Some(backward) if backward.cross(forward).abs() > COLLINEARITY_TOLERANCE && radius > 0.0 => {
                let sin = backward.cross(forward);
                let cos = backward.dot(forward);
                let to_radius = |tangent: Vector| rotate_quarter_turn(tangent) * (-radius * sin.signum());
                let center = corner + backward * (radius * (1.0 + cos) / sin.abs()) - to_radius(backward);
                let radii = [to_radius(backward), -backward * radius, -to_radius(forward)];
                self.add_arc(center, radii, sin.abs().atan2(-cos));
            }
            _ => self.path.line_to(mapped_corner),
        }
        Ok(())
    }

    pub fn round_rect(mut self, arguments @ [x, y, width, height]: [f64; 4], radii: Radii) -> Result<()> {
        if !are_all_finite(arguments) {
            return Ok(());
        }
        let Some(radii) = radii.fit_to_size(width.abs(), height.abs())? else { return Ok(()) };
        // A negative size mirrors the corners and reverses the direction.
        let x_direction = vector(width.signum(), 0.0);
        let y_direction = vector(0.0, height.signum());
        self.path.move_to(self.transform.map(point(x, y) + x_direction * radii[0].x));
        let corners = [(x + width, y), (x + width, y + height), (x, y + height), (x, y)];
        let sides = [x_direction, y_direction, -x_direction, -y_direction, x_direction];
        for (index, corner) in corners.into_iter().map(Point::from).enumerate() {
            let radius = radii[(index + 1) % 4];
            let [incoming, outgoing] = [sides[index], sides[index + 1]].map(|side| side.component_mul(radius));
            if radius.x == 0.0 || radius.y == 0.0 {
                self.path.line_to(self.transform.map(corner));
            } else {
                self.add_arc(corner - incoming + outgoing, [-outgoing, incoming, incoming], FRAC_PI_2);
            }
        }
        self.path.close();
        self.path.move_implicitly_to(self.map_point(x, y));
        Ok(())
    }

    /// Adds an arc, given its radius vectors at the start, a quarter turn later (`v`), and at the end.
    #[inline]
    fn add_arc(&mut self, center: Point, [start_radius, v, end_radius]: [Vector; 3], sweep: f64) {
        let [from, to] = [start_radius, end_radius].map(|radius| self.transform.map(center + radius));
        if sweep == 0.0 {
            return self.path.line_to(from);
        }
        let center = self.transform.map(center);
        self.path.add_arc(EllipticalArc { from, center, v: self.transform.map_vector(v), sweep, to });
    }
}

/// The points `axis_end` and `-axis_end` in the order in which an arc of the unit circle from `start` passes them.
#[cold]
fn find_axis_crossings(start: Vector, axis_end: Vector, direction: f64, sweep: f64) -> impl Iterator<Item = Vector> {
    let angle = (start.cross(axis_end) * direction).atan2(start.dot(axis_end));
    [(angle, axis_end), (angle + PI, -axis_end), (angle + TAU, axis_end)]
        .into_iter()
        .filter_map(move |(angle, crossing)| (0.0..sweep).contains(&angle).then_some(crossing))
}

/// Scales `direction` to length 1, even if its squared length would overflow or underflow.
#[inline]
fn normalize_vector(direction: Vector) -> Vector {
    (direction / direction.x.abs().max(direction.y.abs())).normalize()
}

/// The unit vector at `angle`, with a fast path for the usual 0.
#[inline]
fn compute_unit_vector(angle: f64) -> Vector {
    if angle == 0.0 { vector(1.0, 0.0) } else { Vector::from(angle.sin_cos()).yx() }
}

/// The sweep of an arc, from 0 to `TAU`, given the difference of its angles in its own direction.
#[inline]
fn normalize_sweep(angle_difference: f64) -> f64 {
    const MIN_FULL_TURN: f64 = TAU - FULL_TURN_TOLERANCE;
    if angle_difference >= 0.0 {
        return if angle_difference >= MIN_FULL_TURN { TAU } else { angle_difference };
    }
    // For a negative whole number of turns, browsers draw a circle, although the standard draws nothing.
    let remainder = -angle_difference % TAU;
    if remainder < MIN_FULL_TURN && remainder > FULL_TURN_TOLERANCE { TAU - remainder } else { TAU }
}
