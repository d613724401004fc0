//! Converts a canvas's path calls to lines, Béziers and conics.

use crate::display_list::{Conic, Path};
use kurbo::{Affine, PathEl, Point, Rect, Vec2};
use scene::PathCall;
use scumble::Radius;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// Distances, angles and cross products below this are rounding errors.
const EPSILON: f64 = 1e-9;

/// Applies `transform` to each point as it is added, as a canvas does.
#[derive(Clone, Default)]
pub struct PathBuilder {
    pub path: Path,
    pub transform: Affine,
    subpath_start: Point,
    current_point: Option<Point>,
}

impl PathBuilder {
    pub fn apply_call(&mut self, call: &PathCall) {
        match *call {
            PathCall::Close => self.push(PathEl::ClosePath),
            PathCall::MoveTo([x, y]) => self.push(PathEl::MoveTo(Point::new(x, y))),
            PathCall::LineTo([x, y]) => self.push(PathEl::LineTo(Point::new(x, y))),
            PathCall::QuadraticCurveTo([x1, y1, x, y]) => {
                self.push(PathEl::QuadTo(Point::new(x1, y1), Point::new(x, y)))
            }
            PathCall::BezierCurveTo([x1, y1, x2, y2, x, y]) => {
                self.push(PathEl::CurveTo(Point::new(x1, y1), Point::new(x2, y2), Point::new(x, y)));
            }
            PathCall::Arc([x, y, r, start_angle, end_angle], counterclockwise) => {
                self.add_ellipse([x, y, r, r, 0.0, start_angle, end_angle], counterclockwise)
            }
            PathCall::Ellipse(ref numbers, counterclockwise) => self.add_ellipse(**numbers, counterclockwise),
            PathCall::ArcTo([x1, y1, x2, y2, radius]) => {
                self.add_arc_to(Point::new(x1, y1), Point::new(x2, y2), radius)
            }
            PathCall::Rect([x, y, w, h]) => {
                self.push(PathEl::MoveTo(Point::new(x, y)));
                for corner in [Point::new(x + w, y), Point::new(x + w, y + h), Point::new(x, y + h)] {
                    self.push(PathEl::LineTo(corner));
                }
                self.push(PathEl::ClosePath);
            }
            PathCall::RoundRect([x, y, w, h], ref radii) => {
                self.add_round_rect(Rect::new(x, y, x + w, y + h).abs(), radii)
            }
        }
    }

    /// Appends an element so that every subpath starts with an explicit `MoveTo`.
    pub fn push(&mut self, element: PathEl) {
        let element = self.transform * element;
        match element {
            _ if !element.is_finite() => return,
            PathEl::MoveTo(point) => {
                self.path.elements.pop_if(|last| matches!(last, PathEl::MoveTo(_)));
                self.subpath_start = point;
            }
            PathEl::ClosePath if matches!(self.path.elements.last(), None | Some(PathEl::ClosePath)) => return,
            PathEl::LineTo(first) | PathEl::QuadTo(first, _) | PathEl::CurveTo(first, ..)
                if self.current_point.is_none() =>
            {
                self.subpath_start = first;
                self.current_point = Some(first);
                self.path.elements.push(PathEl::MoveTo(first));
                if matches!(element, PathEl::LineTo(_)) {
                    return;
                }
            }
            _ if self.path.elements.last() == Some(&PathEl::ClosePath) => {
                self.path.elements.push(PathEl::MoveTo(self.subpath_start))
            }
            _ => {}
        }
        self.current_point = Some(element.end_point().unwrap_or(self.subpath_start));
        self.path.elements.push(element);
    }

    /// Appends a cubic that approximates the conic with the given `control` point and `weight`.
    fn push_arc(&mut self, cubic: PathEl, control: Point, weight: f64) {
        let element_count = self.path.elements.len();
        self.push(cubic);
        if self.path.elements.len() > element_count {
            let element_index = self.path.elements.len() - 1;
            self.path.conics.push(Conic { element_index, control: self.transform * control, weight });
        }
    }

    pub fn append_path(&mut self, other: &Path) {
        for (element, conic) in other.iter() {
            match conic {
                Some(conic) => self.push_arc(element, conic.control, conic.weight),
                None => self.push(element),
            }
        }
    }

    /// Emits one segment per quarter turn, as the peers do for their own circles.
    fn add_ellipse(&mut self, [x, y, rx, ry, rotation, start_angle, end_angle]: [f64; 7], counterclockwise: bool) {
        let sign = if counterclockwise { -1.0 } else { 1.0 };
        let signed_angle = (end_angle - start_angle) * sign;
        let wrapped = signed_angle.rem_euclid(TAU);
        let sweep = sign * if signed_angle >= TAU || (signed_angle < 0.0 && wrapped == 0.0) { TAU } else { wrapped };
        let from_unit_circle = Affine::translate((x, y)) * Affine::rotate(rotation) * Affine::scale_non_uniform(rx, ry);
        let first = from_unit_circle * Vec2::from_angle(start_angle).to_point();
        if self.current_point.is_none_or(|last| last.distance(self.transform * first) > EPSILON) {
            self.push(PathEl::LineTo(first));
        }
        let segment_count = (sweep.abs() / FRAC_PI_2 - EPSILON).ceil();
        let step = sweep / segment_count;
        let handle_length = (step / 4.0).tan() * 4.0 / 3.0;
        for segment in 0..segment_count as u32 {
            let [a, b] = [segment, segment + 1].map(|knot| Vec2::from_angle(start_angle + step * f64::from(knot)));
            let [c1, c2, end] = [a + a.turn_90() * handle_length, b - b.turn_90() * handle_length, b]
                .map(|v| from_unit_circle * v.to_point());
            // The conic's control point is the intersection of the tangents at `a` and `b`.
            let control = from_unit_circle * ((a + b) / (1.0 + step.cos())).to_point();
            self.push_arc(PathEl::CurveTo(c1, c2, end), control, (step / 2.0).cos());
        }
    }

    fn add_arc_to(&mut self, corner: Point, next: Point, radius: f64) {
        let previous = self.current_point.map_or(corner, |last| self.transform.inverse() * last);
        let [a, b] = [previous, next].map(|point| (point - corner).normalize());
        if radius == 0.0 || !a.cross(b).is_finite() || a.cross(b).abs() < EPSILON {
            return self.push(PathEl::LineTo(corner));
        }
        let half_angle = a.dot(b).clamp(-1.0, 1.0).acos() / 2.0;
        let center = corner + (a + b).normalize() * (radius / half_angle.sin());
        let [start_angle, end_angle] =
            [a, b].map(|direction| (corner + direction * (radius / half_angle.tan()) - center).angle());
        self.add_ellipse([center.x, center.y, radius, radius, 0.0, start_angle, end_angle], a.cross(b) > 0.0);
    }

    fn add_round_rect(&mut self, rect: Rect, radii: &[Radius]) {
        let [a, b, c, d] = match *radii {
            [a] => [a; 4],
            [a, b] => [a, b, a, b],
            [a, b, c] => [a, b, c, b],
            [a, b, c, d] => [a, b, c, d],
            _ => return,
        };
        let radius_scale =
            (rect.width() / (a.x + b.x).max(c.x + d.x)).min(rect.height() / (a.y + d.y).max(b.y + c.y)).min(1.0);
        let Rect { x0, y0, x1, y1 } = rect;
        let corners = [(a, x0, y0, 1.0, 1.0), (b, x1, y0, -1.0, 1.0), (c, x1, y1, -1.0, -1.0), (d, x0, y1, 1.0, -1.0)];
        self.push(PathEl::MoveTo((x0, y0 + a.y * radius_scale).into()));
        for (quarter, (radius, x, y, inward_x, inward_y)) in (0..).zip(corners) {
            let Vec2 { x: rx, y: ry } = Vec2::new(radius.x, radius.y) * radius_scale;
            let start_angle = PI + FRAC_PI_2 * f64::from(quarter);
            self.add_ellipse(
                [x + inward_x * rx, y + inward_y * ry, rx, ry, 0.0, start_angle, start_angle + FRAC_PI_2],
                false,
            );
        }
        self.push(PathEl::ClosePath);
    }
}
