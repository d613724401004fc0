//! Borrowed paths: iteration over segments.

use super::path::INVERTED_EMPTY_BOUNDS;
use super::{Bounds, Cubic, Curve, EllipticalArc, Matrix, Point, clamp_coordinates, max_point, min_point};

/// The kind of a stored segment, which determines the operands that it consumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Move,
    Line,
    /// The control point and the end point.
    Quadratic,
    /// Two control points and the end point.
    Cubic,
    /// The center, `v` and the end point, and one sweep.
    Arc,
    Close,
}

impl Verb {
    /// The number of points that the verb stores.
    #[inline]
    pub const fn point_count(self) -> usize {
        match self {
            Self::Close => 0,
            Self::Move | Self::Line => 1,
            Self::Quadratic => 2,
            Self::Cubic | Self::Arc => 3,
        }
    }
}

/// One element of a path. After a `Close`, the next subpath starts where the closed one did.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Segment {
    Move(Point),
    Line(Point),
    Curve(Curve),
    Close,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PathSlice<'a> {
    pub verbs: &'a [Verb],
    pub points: &'a [Point],
    /// One for each arc.
    pub sweeps: &'a [f64],
}

impl<'a> PathSlice<'a> {
    /// A closed path through four corners.
    #[inline]
    pub fn from_corners(corners: &'a [Point; 4]) -> Self {
        Self { verbs: &[Verb::Move, Verb::Line, Verb::Line, Verb::Line, Verb::Close], points: corners, sweeps: &[] }
    }

    #[inline]
    pub fn point_count(self) -> usize {
        self.points.len()
    }

    /// Whether the path is more than a single point, not counting a trailing move. Browsers skip the stroke of any
    /// other path: it has no caps, and does not apply the composite operator.
    #[inline]
    pub fn has_extent(self) -> bool {
        let points = &self.points[..self.points.len() - usize::from(self.verbs.last() == Some(&Verb::Move))];
        points.array_windows().any(|[a, b]| a != b)
    }

    /// The smallest box that contains the transformed path, which must not be empty.
    pub fn compute_tight_bounds(self, transform: &Matrix) -> Bounds {
        let mut bounds = INVERTED_EMPTY_BOUNDS;
        self.for_each(transform, |segment| {
            let Bounds { min, max } = match segment {
                Segment::Move(to) | Segment::Line(to) => Bounds::new(to, to),
                Segment::Curve(curve) => curve.compute_tight_bounds(),
                Segment::Close => return,
            };
            bounds = Bounds::new(min_point(min, bounds.min), max_point(max, bounds.max));
        });
        bounds
    }

    /// Passes each transformed segment to `visit`. Quadratic Béziers are elevated to cubics.
    #[cfg_attr(optimized, inline(always))]
    pub fn for_each(self, transform: &Matrix, mut visit: impl FnMut(Segment)) {
        debug_assert!(self.verbs.first().is_none_or(|verb| *verb == Verb::Move), "a path must start with a move");
        let map_point = |point: Point| clamp_coordinates(transform.map(point));
        let mut points = self.points;
        let mut sweeps = self.sweeps.iter().copied();
        let mut subpath_start = Point::zero();
        let mut current = Point::zero();
        for verb in self.verbs {
            let from = current;
            let curve = match (verb, points) {
                (Verb::Line, [to, rest @ ..]) => {
                    points = rest;
                    current = map_point(*to);
                    visit(Segment::Line(current));
                    continue;
                }
                (Verb::Move, [to, rest @ ..]) => {
                    points = rest;
                    current = map_point(*to);
                    subpath_start = current;
                    visit(Segment::Move(current));
                    continue;
                }
                (Verb::Quadratic, [control, to, rest @ ..]) => {
                    points = rest;
                    current = map_point(*to);
                    let control = map_point(*control);
                    let ctrl1 = control + (from - control) * (1.0 / 3.0);
                    let ctrl2 = control + (current - control) * (1.0 / 3.0);
                    Curve::Cubic(Cubic { from, ctrl1, ctrl2, to: current })
                }
                (Verb::Cubic, [ctrl1, ctrl2, to, rest @ ..]) => {
                    points = rest;
                    current = map_point(*to);
                    Curve::Cubic(Cubic { from, ctrl1: map_point(*ctrl1), ctrl2: map_point(*ctrl2), to: current })
                }
                (Verb::Arc, [center, v, to, rest @ ..]) => {
                    points = rest;
                    current = map_point(*to);
                    let v = clamp_coordinates(transform.map_vector(v.to_vector()).to_point()).to_vector();
                    let sweep = sweeps.next().unwrap_or_default();
                    Curve::Arc(EllipticalArc { from, center: map_point(*center), v, sweep, to: current })
                }
                _ => {
                    debug_assert_eq!(*verb, Verb::Close, "the path has too few points for its verbs");
                    current = subpath_start;
                    visit(Segment::Close);
                    continue;
                }
            };
            visit(Segment::Curve(curve));
        }
        debug_assert!(points.is_empty() && sweeps.len() == 0, "the path has more operands than its verbs consume");
    }
}
