//! Owned paths, and the operations that extend them.

use super::path_slice::Verb;
use super::{
    Bounds, Curve, EllipticalArc, MAX_COORDINATE, Matrix, PathSlice, Point, Segment, clamp_coordinates,
    is_rounding_error, max_point, min_point, point,
};
use std::f64::consts::TAU;

/// The identity of the union of boxes.
pub(super) const INVERTED_EMPTY_BOUNDS: Bounds =
    Bounds::new(Point::new(MAX_COORDINATE, MAX_COORDINATE), Point::new(-MAX_COORDINATE, -MAX_COORDINATE));

/// Subpaths of lines, Béziers and arcs. It starts with a move, and every point has passed [`clamp_coordinates`].
#[derive(Clone, Debug)]
pub(crate) struct Path {
    verbs: Vec<Verb>,
    points: Vec<Point>,
    /// One for each arc.
    sweeps: Vec<f64>,
    bounds: Bounds,
    subpath_start: Point,
    /// Whether the latest move came from [`move_implicitly_to`](Self::move_implicitly_to).
    is_last_move_implicit: bool,
}

impl Default for Path {
    #[inline]
    fn default() -> Self {
        Self {
            verbs: Vec::new(),
            points: Vec::new(),
            sweeps: Vec::new(),
            bounds: INVERTED_EMPTY_BOUNDS,
            subpath_start: Point::zero(),
            is_last_move_implicit: false,
        }
    }
}

impl Path {
    #[inline]
    pub fn clear(&mut self) {
        self.verbs.clear();
        self.points.clear();
        self.sweeps.clear();
        self.bounds = INVERTED_EMPTY_BOUNDS;
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.verbs.is_empty()
    }

    /// Whether the path has more than one point. Browsers skip the fill of any other path, so it does not even apply
    /// the composite operator.
    #[inline]
    pub fn has_segments(&self) -> bool {
        self.points.len() > 1
    }

    /// The capacity in points, as a measure of memory use.
    #[cfg(feature = "text")]
    pub fn capacity(&self) -> usize {
        self.points.capacity()
    }

    /// A conservative bounding box, or `None` if the path is empty.
    #[inline]
    pub fn bounds(&self) -> Option<Bounds> {
        (!self.is_empty()).then_some(self.bounds)
    }

    /// The smallest box that contains the path, or `None` if it is empty. Unlike [`bounds`](Self::bounds), it follows
    /// the extrema of curves instead of their control points.
    #[cfg(any(feature = "text", test))]
    pub fn compute_tight_bounds(&self) -> Option<Bounds> {
        (!self.is_empty()).then(|| self.as_slice().compute_tight_bounds(&Matrix::IDENTITY))
    }

    /// The start point of the next segment.
    #[inline]
    pub fn get_current_point(&self) -> Option<Point> {
        if *self.verbs.last()? == Verb::Close { Some(self.subpath_start) } else { self.points.last().copied() }
    }

    #[inline]
    pub fn move_to(&mut self, to: Point) {
        if self.verbs.last() == Some(&Verb::Move) {
            self.points.pop();
        } else {
            self.verbs.push(Verb::Move);
        }
        [self.subpath_start] = self.push_points([to]);
        self.is_last_move_implicit = false;
    }

    /// Starts the subpath that follows a complete shape. Unlike after [`move_to`](Self::move_to), an immediate
    /// [`close`](Self::close) is ignored, since it would make a zero-length subpath, whose caps are drawn.
    #[inline]
    pub fn move_implicitly_to(&mut self, to: Point) {
        self.move_to(to);
        self.is_last_move_implicit = true;
    }

    /// On an empty path, this only moves.
    #[cfg_attr(optimized, inline(always))]
    pub fn line_to(&mut self, to: Point) {
        if self.is_empty() {
            return self.move_to(to);
        }
        self.verbs.push(Verb::Line);
        self.push_points([to]);
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn quadratic_to(&mut self, control: Point, to: Point) {
        // With its control point on an end it is a line, which is cheaper and may be part of a simple shape.
        match self.get_current_point() {
            Some(from) if control == from || control == to => self.line_to(to),
            _ => self.add_bezier(Verb::Quadratic, [control, to]),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn cubic_to(&mut self, first_control: Point, second_control: Point, to: Point) {
        self.add_bezier(Verb::Cubic, [first_control, second_control, to]);
    }

    #[cfg_attr(optimized, inline(always))]
    fn add_bezier<const N: usize>(&mut self, verb: Verb, points: [Point; N]) {
        if self.is_empty() {
            self.move_to(points[0]);
        }
        self.verbs.push(verb);
        self.push_points(points);
    }

    /// Adds a line to the start of `arc`, and then the arc.
    #[inline]
    pub fn add_arc(&mut self, arc: EllipticalArc) {
        debug_assert!((0.0..=TAU).contains(&arc.sweep), "sweep {} is outside 0 to TAU", arc.sweep);
        let arc = EllipticalArc {
            from: clamp_coordinates(arc.from),
            center: clamp_coordinates(arc.center),
            v: clamp_coordinates(arc.v.to_point()).to_vector(),
            sweep: arc.sweep,
            to: clamp_coordinates(arc.to),
        };
        let square_magnitude = arc.u().square_length() + arc.center.to_vector().square_length();
        if self.get_current_point().is_none_or(|current| !is_rounding_error(current - arc.from, square_magnitude)) {
            self.line_to(arc.from);
        }
        self.verbs.push(Verb::Arc);
        self.points.extend([arc.center, arc.v.to_point(), arc.to]);
        self.sweeps.push(arc.sweep);
        let Bounds { min, max } = arc.estimate_bounds();
        self.bounds = Bounds::new(self.bounds.min.min(min), self.bounds.max.max(max));
    }

    #[inline]
    pub fn close(&mut self) {
        match self.verbs.last() {
            None | Some(Verb::Close) => {}
            Some(Verb::Move) if self.is_last_move_implicit => {}
            Some(_) => self.verbs.push(Verb::Close),
        }
    }

    /// Adds a closed subpath of four corners.
    #[inline]
    pub fn rect(&mut self, Bounds { min, max }: Bounds, transform: &Matrix) {
        self.move_to(transform.map(min));
        for corner in [point(max.x, min.y), max, point(min.x, max.y)] {
            self.line_to(transform.map(corner));
        }
        self.close();
    }

    /// Adds the subpaths of `other`, transformed.
    pub fn append(&mut self, other: &Self, transform: &Matrix) {
        other.as_slice().for_each(transform, |segment| match segment {
            Segment::Move(to) => self.move_implicitly_to(to),
            Segment::Line(to) => self.line_to(to),
            Segment::Curve(Curve::Cubic(cubic)) => self.cubic_to(cubic.ctrl1, cubic.ctrl2, cubic.to),
            Segment::Curve(Curve::Arc(arc)) => self.add_arc(arc),
            Segment::Close => self.verbs.push(Verb::Close),
        });
    }

    #[inline]
    pub fn as_slice(&self) -> PathSlice<'_> {
        PathSlice { verbs: &self.verbs, points: &self.points, sweeps: &self.sweeps }
    }

    /// Appends `points`, clamped, and returns them.
    #[cfg_attr(optimized, inline(always))]
    fn push_points<const N: usize>(&mut self, mut points: [Point; N]) -> [Point; N] {
        let Bounds { mut min, mut max } = self.bounds;
        for point in &mut points {
            *point = clamp_coordinates(*point);
            min = min_point(min, *point);
            max = max_point(max, *point);
        }
        self.bounds = Bounds::new(min, max);
        self.points.extend_from_slice(&points);
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{PathArena, SimpleShape, vector};
    use std::assert_matches;
    use std::f64::consts::PI;

    /// An arc of radius 10 about the origin, from the positive x axis.
    fn create_arc_path(sweep: f64) -> Path {
        let mut path = Path::default();
        let to = point(sweep.cos(), sweep.sin()) * 10.0;
        path.add_arc(EllipticalArc { from: point(10.0, 0.0), center: Point::zero(), v: vector(0.0, 10.0), sweep, to });
        path
    }

    #[test]
    fn tight_bounds_follow_extrema() {
        let mut parabola = Path::default();
        assert_eq!(parabola.compute_tight_bounds(), None);
        parabola.move_to(point(-10.0, 0.0));
        parabola.quadratic_to(point(0.0, 20.0), point(10.0, 0.0));
        for path in [parabola, create_arc_path(PI)] {
            let Bounds { min, max } = path.compute_tight_bounds().unwrap();
            assert!((min - point(-10.0, 0.0)).length() + (max - point(10.0, 10.0)).length() < 1e-9, "{path:?}");
        }
    }

    #[test]
    fn arena_returns_each_path_with_its_own_sweeps() {
        let mut arena = PathArena::default();
        let ranges = [PI, TAU].map(|sweep| arena.push(create_arc_path(sweep).as_slice()));
        let [semicircle, circle] = ranges.map(|range| arena.get(&range).to_simple_shape(&Matrix::IDENTITY));
        assert_matches!(semicircle, SimpleShape::Other);
        assert_matches!(circle, SimpleShape::Circle { radius: 10.0, .. });
    }

    #[test]
    fn extent_needs_two_distinct_points_before_the_last_move() {
        let mut path = Path::default();
        assert!(!path.as_slice().has_extent());
        path.move_to(point(1.0, 2.0));
        path.line_to(point(1.0, 2.0));
        path.move_to(point(5.0, 5.0));
        assert!(!path.as_slice().has_extent());
        path.close();
        assert!(path.as_slice().has_extent());
    }
}
