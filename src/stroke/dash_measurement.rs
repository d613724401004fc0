//! The first pass of dashing: splits a path into short visible pieces and culled distances, and measures them in `f64`.

use super::dash_pattern::MAX_RUN_LENGTH;
use super::style::MIN_DASH_SPACING;
use crate::geometry::{
    Bounds, Cubic, Curve, Matrix, PathSlice, Point, RELATIVE_ROUNDING_ERROR, Segment, Vector, clip_line_to_bounds,
    intersects_inclusive,
};

/// Enough to shorten any curve whose length does not overflow.
const MAX_BISECTION_DEPTH: u32 = 512;
/// The shortest curve that is bisected, relative to its magnitude. Bisection cannot converge below the rounding error.
const MIN_RELATIVE_CURVE_LENGTH: f64 = RELATIVE_ROUNDING_ERROR * 10.0;
/// The rounding error of a greater length would shift the dashes after it, by an amount that depends on the view. The
/// pattern restarts instead, so that every view, and every hit test, finds the same dashes.
const MAX_MEASURABLE_LENGTH: f64 = 1e13;
/// The largest sweep of an arc that one cubic Bézier replaces, in radians.
const MAX_ARC_SWEEP: f64 = 0.8;
/// The intervals of Simpson's rule for a rough length, for a short arc, and for a Bézier, whose speed can almost vanish.
const ROUGH_INTERVAL_COUNT: u32 = 2;
const ARC_INTERVAL_COUNT: u32 = 8;
const BEZIER_INTERVAL_COUNT: u32 = 32;

/// A part of a path. Points are in pixels, and lengths are in dash space.
#[derive(Clone, Copy)]
pub(super) enum PathPiece {
    Line {
        from: Point,
        to: Point,
        length: f64,
    },
    Cubic {
        cubic: Cubic,
        length: f64,
    },
    /// A part that cannot affect the view, and only advances the phase.
    Culled {
        length: f64,
    },
    /// Restarts the pattern, as if `distance` had passed since the start of the subpath.
    PhaseReset {
        distance: f64,
    },
    /// `closing_point` is the start of a closed subpath.
    SubpathEnd {
        closing_point: Option<Point>,
    },
}

pub(super) struct PathMeasurer<'a> {
    /// From pixels to dash space.
    pub from_pixels: Matrix,
    /// The position of the origin of the path's coordinates, which does not depend on the view.
    pub path_origin: Point,
    pub view: Bounds,
    /// The parts of the path outside this cannot affect the view.
    pub cull_bounds: Bounds,
    /// How far a cap extends beyond its dash.
    pub cap_length: f64,
    /// The visible length that may still be dashed.
    pub length_budget: f64,
    pub pieces: &'a mut Vec<PathPiece>,
}

impl PathMeasurer<'_> {
    /// Replaces `pieces` with those of `path`. Returns whether their visible length is within the budget.
    pub fn measure_path(mut self, path: PathSlice<'_>, transform: &Matrix) -> bool {
        self.pieces.clear();
        let mut subpath_start = Point::zero();
        let mut current_point = Point::zero();
        path.for_each(transform, |segment| match segment {
            _ if self.length_budget < 0.0 => {}
            Segment::Move(to) => {
                self.end_subpath(None);
                subpath_start = to;
                current_point = to;
            }
            Segment::Line(to) => self.add_line(std::mem::replace(&mut current_point, to), to),
            Segment::Curve(curve) => {
                if self.add_curve(&curve, 0) > MAX_MEASURABLE_LENGTH {
                    self.pieces.push(PathPiece::PhaseReset { distance: 0.0 });
                }
                current_point = curve.get_end_point();
            }
            Segment::Close => {
                self.add_line(std::mem::replace(&mut current_point, subpath_start), subpath_start);
                self.end_subpath(Some(subpath_start));
            }
        });
        self.end_subpath(None);
        self.length_budget >= 0.0
    }

    fn end_subpath(&mut self, closing_point: Option<Point>) {
        // The phase restarts with each subpath, so trailing culled parts have no effect.
        while self
            .pieces
            .pop_if(|piece| matches!(piece, PathPiece::Culled { .. } | PathPiece::PhaseReset { .. }))
            .is_some()
        {}
        if !matches!(self.pieces.last(), None | Some(PathPiece::SubpathEnd { .. })) {
            self.pieces.push(PathPiece::SubpathEnd { closing_point });
        }
    }

    fn add_line(&mut self, from: Point, to: Point) {
        let full_length = self.measure_line(from, to);
        let mut exit_point = from;
        if let Some((entry, exit)) = self.clip_line(from, to) {
            match self.measure_line(from, entry) {
                length if length > MAX_MEASURABLE_LENGTH => self.reset_phase_at(entry, to - from),
                length => self.add_culled_length(length),
            }
            let length = self.measure_line(entry, exit);
            self.charge_budget(length);
            self.pieces.push(PathPiece::Line { from: entry, to: exit, length });
            exit_point = exit;
        }
        if full_length > MAX_MEASURABLE_LENGTH {
            self.reset_phase_at(to, to - from);
        } else {
            self.add_culled_length(self.measure_line(exit_point, to));
        }
    }

    /// Sets the phase at `point`, on a line along `direction`, as if the pattern started where that line is closest to
    /// `path_origin`.
    #[cold]
    fn reset_phase_at(&mut self, point: Point, direction: Vector) {
        let direction = self.from_pixels.map_vector(direction).normalize();
        let distance = self.from_pixels.map_vector(point - self.path_origin).dot(direction);
        let distance = if distance.abs() <= MAX_MEASURABLE_LENGTH { distance } else { 0.0 };
        self.pieces.push(PathPiece::PhaseReset { distance });
    }

    /// The part of a line whose dashes can affect the view.
    fn clip_line(&self, from: Point, to: Point) -> Option<(Point, Point)> {
        let (from, to) = clip_line_to_bounds(from, to, &self.cull_bounds)?;
        if self.measure_line(from, to) < MAX_RUN_LENGTH * 2.0 {
            return Some((from, to));
        }
        // A wide stroke makes `cull_bounds` large, but only the dashes in the view's projection on the line reach it.
        let length = self.measure_line(from, to);
        let direction = (to - from) / length;
        let view = self.from_pixels.map_bounds(self.view);
        let margin = (view.max - view.min).length() + self.cap_length;
        let project_view =
            |endpoint| (view.center() - self.from_pixels.map(endpoint)).dot(self.from_pixels.map_vector(direction));
        // Distances are from the closer endpoint, which is the more precise.
        let (anchor, min_distance, max_distance) =
            if project_view(from) < length / 2.0 { (from, 0.0, length) } else { (to, -length, 0.0) };
        let locate =
            |offset: f64| anchor + direction * (project_view(anchor) + offset).max(min_distance).min(max_distance);
        Some((locate(-margin), locate(margin)))
    }

    /// Returns the approximate length of `curve`.
    fn add_curve(&mut self, curve: &Curve, depth: u32) -> f64 {
        // Under a nearly singular transform, the bounding box would greatly overestimate the length.
        let rough_length = self.measure_curve(curve, ROUGH_INTERVAL_COUNT);
        let is_visible = intersects_inclusive(&curve.estimate_bounds(), &self.cull_bounds);
        let is_too_long = rough_length > MAX_RUN_LENGTH
            && rough_length
                > curve.estimate_magnitude() * self.from_pixels.compute_max_scale() * MIN_RELATIVE_CURVE_LENGTH;
        let is_wide_arc = matches!(curve, Curve::Arc(arc) if arc.sweep > MAX_ARC_SWEEP);
        if self.length_budget >= 0.0 && depth < MAX_BISECTION_DEPTH && (is_wide_arc || (is_too_long && is_visible)) {
            return curve.bisect().iter().map(|half| self.add_curve(half, depth + 1)).sum();
        }
        if !is_visible {
            let length = self.measure_curve(curve, BEZIER_INTERVAL_COUNT);
            self.add_culled_length(length);
            return length;
        }
        let (cubic, interval_count) = match *curve {
            Curve::Cubic(cubic) => (cubic, BEZIER_INTERVAL_COUNT),
            Curve::Arc(arc) => (arc.to_cubic(), ARC_INTERVAL_COUNT),
        };
        let length = self.measure_curve(&Curve::Cubic(cubic), interval_count);
        self.charge_budget(length.max(MIN_DASH_SPACING));
        self.pieces.push(PathPiece::Cubic { cubic, length });
        length
    }

    fn add_culled_length(&mut self, length: f64) {
        if length > 0.0 {
            self.pieces.push(PathPiece::Culled { length });
        }
    }

    fn charge_budget(&mut self, length: f64) {
        self.length_budget = if length.is_finite() { self.length_budget - length } else { -1.0 };
    }

    fn measure_line(&self, from: Point, to: Point) -> f64 {
        self.from_pixels.map_vector(to - from).length()
    }

    /// The arc length, by the composite Simpson's rule.
    #[inline]
    fn measure_curve(&self, curve: &Curve, interval_count: u32) -> f64 {
        let compute_speed = |index: u32| {
            self.from_pixels.map_vector(curve.compute_derivative(f64::from(index) / f64::from(interval_count))).length()
        };
        let inner_sum: f64 = (1..interval_count).map(|index| compute_speed(index) * f64::from(2 + index % 2 * 2)).sum();
        (compute_speed(0) + inner_sum + compute_speed(interval_count)) / f64::from(3 * interval_count)
    }
}
