//! Paths, with curves finely flattened.

use super::{Matrix, Point};
use crate::calls::Call;
use lyon_geom::{CubicBezierSegment, QuadraticBezierSegment, point, vector};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// A curve is bisected until consecutive chords differ by at most this angle, in radians.
const MAX_CHORD_ANGLE: f64 = 0.004;
/// Bisection stops at this fraction of the parameter range.
const MIN_PARAMETER_STEP: f64 = 1e-5;
/// The distance at which two points count as one.
pub const COINCIDENCE_TOLERANCE: f64 = 1e-9;
/// The sine of the angle at which two directions count as parallel.
const COLLINEARITY_TOLERANCE: f64 = 1e-10;

/// In the canvas's pixels.
#[derive(Default)]
pub struct Path {
    pub subpaths: Vec<Subpath>,
}

#[derive(Clone, Default)]
pub struct Subpath {
    pub vertices: Vec<Vertex>,
    pub is_closed: bool,
    /// Whether it was started by a call other than `moveTo`, so that closing it while it is one point has no effect.
    pub is_implicit: bool,
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Point,
    /// False inside a curve.
    pub is_corner: bool,
}

impl Path {
    pub fn to_polygons(&self) -> Vec<Vec<Point>> {
        self.subpaths.iter().map(|subpath| subpath.vertices.iter().map(|vertex| vertex.position).collect()).collect()
    }

    /// The number of points that the calls added. A move replaces a move that directly precedes it.
    pub fn point_count(&self) -> usize {
        let is_lone_move = |subpath: &Subpath| subpath.vertices.len() == 1 && !subpath.is_implicit;
        let count_points = |subpath: &Subpath| subpath.vertices.len() - usize::from(subpath.is_closed);
        self.iter_drawn_subpaths().map(count_points).sum::<usize>()
            + usize::from(self.subpaths.last().is_some_and(is_lone_move))
    }

    /// Whether the subpaths with segments have two distinct points.
    pub fn has_extent(&self) -> bool {
        let mut points = self.iter_drawn_subpaths().flat_map(|subpath| &subpath.vertices).map(|vertex| vertex.position);
        points.next().is_some_and(|first| points.any(|other| other != first))
    }

    pub fn has_curves(&self) -> bool {
        self.subpaths.iter().flat_map(|subpath| &subpath.vertices).any(|vertex| !vertex.is_corner)
    }

    fn iter_drawn_subpaths(&self) -> impl Iterator<Item = &Subpath> {
        self.subpaths.iter().filter(|subpath| subpath.vertices.len() > 1)
    }

    pub fn apply_call(&mut self, call: &Call, transform: &Matrix) {
        let map_point = |x: f64, y: f64| transform.transform_point(point(x, y));
        match *call {
            Call::MoveTo([x, y]) => self.move_to(map_point(x, y)),
            Call::LineTo([x, y]) => self.line_to(map_point(x, y)),
            Call::Quadratic([x1, y1, x, y]) => {
                let ctrl = map_point(x1, y1);
                let to = map_point(x, y);
                let curve = QuadraticBezierSegment { from: self.get_current_point().unwrap_or(ctrl), ctrl, to };
                self.add_curve(&|t| curve.sample(t));
            }
            Call::Bezier([x1, y1, x2, y2, x, y]) => {
                let ctrl1 = map_point(x1, y1);
                let ctrl2 = map_point(x2, y2);
                let to = map_point(x, y);
                let curve = CubicBezierSegment { from: self.get_current_point().unwrap_or(ctrl1), ctrl1, ctrl2, to };
                self.add_curve(&|t| curve.sample(t));
            }
            Call::Ellipse { center: [x, y], radii, rotation, angles: [start, end], counterclockwise } => {
                let direction = if counterclockwise { -1.0 } else { 1.0 };
                let sweep = match (end - start) * direction {
                    // Browsers draw a circle for a negative whole number of turns too.
                    backward if backward < 0.0 => TAU - -backward % TAU,
                    forward => forward.min(TAU),
                };
                let (sin, cos) = rotation.sin_cos();
                let unit = Matrix::scale(radii[0], radii[1]).then(&Matrix::new(cos, sin, -sin, cos, x, y));
                self.add_arc(&unit.then(transform), start, sweep * direction);
            }
            Call::ArcTo([x1, y1, x2, y2, radius]) => self.arc_to(point(x1, y1), point(x2, y2), radius, transform),
            Call::Rect([x, y, 0.0, 0.0]) => self.move_implicitly_to(map_point(x, y)),
            Call::Rect([x, y, width, height]) => {
                self.move_to(map_point(x, y));
                for (x, y) in [(x + width, y), (x + width, y + height), (x, y + height)] {
                    self.line_to(map_point(x, y));
                }
                self.close();
            }
            Call::RoundRect([x, y, width, height], radii) => {
                let mirror = Matrix::new(width.signum(), 0.0, 0.0, height.signum(), x, y);
                self.round_rect(width.abs(), height.abs(), radii, &mirror.then(transform));
                self.move_implicitly_to(map_point(x, y));
            }
            Call::ClosePath => self.close(),
            ref other => unreachable!("{other:?} is not part of a path"),
        }
    }

    fn get_current_point(&self) -> Option<Point> {
        Some(self.subpaths.last()?.vertices.last()?.position)
    }

    fn move_to(&mut self, position: Point) {
        self.subpaths.push(Subpath {
            vertices: vec![Vertex { position, is_corner: true }],
            is_closed: false,
            is_implicit: false,
        });
    }

    fn move_implicitly_to(&mut self, position: Point) {
        self.move_to(position);
        self.subpaths.last_mut().unwrap().is_implicit = true;
    }

    fn line_to(&mut self, position: Point) {
        match self.subpaths.last_mut() {
            Some(subpath) => subpath.vertices.push(Vertex { position, is_corner: true }),
            None => self.move_to(position),
        }
    }

    fn close(&mut self) {
        let Some(subpath) =
            self.subpaths.last_mut().filter(|subpath| !subpath.is_implicit || subpath.vertices.len() > 1)
        else {
            return;
        };
        let start = subpath.vertices[0];
        subpath.vertices.push(start);
        subpath.is_closed = true;
        self.move_implicitly_to(start.position);
    }

    /// Adds a line to the start of a curve, and the curve from 0 to 1.
    fn add_curve(&mut self, evaluate: &dyn Fn(f64) -> Point) {
        fn bisect_curve(evaluate: &dyn Fn(f64) -> Point, from: f64, to: f64, vertices: &mut Vec<Vertex>) {
            let middle = (from + to) / 2.0;
            let first = evaluate(middle) - evaluate(from);
            let second = evaluate(to) - evaluate(middle);
            let is_straight =
                first.cross(second).abs() <= first.dot(second) * MAX_CHORD_ANGLE && to - from < 1.0 / 16.0;
            // The chords at the ends are the shortest, as they approximate the tangents.
            if to - from < MIN_PARAMETER_STEP || (is_straight && from > 0.0 && to < 1.0) {
                return vertices.push(Vertex { position: evaluate(to), is_corner: to == 1.0 });
            }
            bisect_curve(evaluate, from, middle, vertices);
            bisect_curve(evaluate, middle, to, vertices);
        }
        self.line_to(evaluate(0.0));
        bisect_curve(evaluate, 0.0, 1.0, &mut self.subpaths.last_mut().unwrap().vertices);
    }

    /// Adds an arc of the unit circle, transformed.
    fn add_arc(&mut self, transform: &Matrix, start: f64, sweep: f64) {
        if sweep == 0.0 {
            return self.line_to(transform.transform_point(point(start.cos(), start.sin())));
        }
        self.add_curve(&|t| transform.transform_point(point((start + sweep * t).cos(), (start + sweep * t).sin())));
    }

    fn arc_to(&mut self, corner: Point, toward: Point, radius: f64, transform: &Matrix) {
        let from = self.get_current_point().map_or(corner, |last| transform.inverse().unwrap().transform_point(last));
        let backward = (from - corner).normalize();
        let forward = (toward - corner).normalize();
        if (from - corner).length() < COINCIDENCE_TOLERANCE
            || toward == corner
            || backward.cross(forward).abs() < COLLINEARITY_TOLERANCE
        {
            return self.line_to(transform.transform_point(corner));
        }
        let half_angle = backward.cross(forward).abs().atan2(backward.dot(forward)) / 2.0;
        let center = corner + (backward + forward).normalize() * (radius / half_angle.sin());
        let first = corner + backward * (radius / half_angle.tan()) - center;
        let unit = Matrix::scale(radius, radius).then_translate(center.to_vector());
        self.add_arc(
            &unit.then(transform),
            first.y.atan2(first.x),
            (PI - 2.0 * half_angle) * -backward.cross(forward).signum(),
        );
    }

    fn round_rect(&mut self, width: f64, height: f64, radii @ [a, b, c, d]: [f64; 4], transform: &Matrix) {
        let scale = (width / (a + b).max(c + d)).min(height / (b + c).max(d + a)).min(1.0);
        let [a, b, c, d] = radii.map(|radius| radius * scale);
        self.move_to(transform.transform_point(point(a, 0.0)));
        let corners = [(b, width - b, b), (c, width - c, height - c), (d, d, height - d), (a, a, a)];
        for (quarter, (radius, x, y)) in corners.into_iter().enumerate() {
            let unit = Matrix::scale(radius, radius).then_translate(vector(x, y));
            self.add_arc(&unit.then(transform), (quarter as f64 - 1.0) * FRAC_PI_2, FRAC_PI_2);
        }
        self.close();
    }
}
