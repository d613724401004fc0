//! The operations that cubic Béziers and elliptical arcs have in common.

use super::{Bounds, EllipticalArc, Point, Vector, is_rounding_error};
use lyon_geom::CubicBezierSegment;

pub(crate) type Cubic = CubicBezierSegment<f64>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Curve {
    Cubic(Cubic),
    Arc(EllipticalArc),
}

impl Curve {
    #[inline]
    pub fn get_end_point(&self) -> Point {
        match self {
            Self::Cubic(Cubic { to, .. }) | Self::Arc(EllipticalArc { to, .. }) => *to,
        }
    }

    /// The magnitude of the operands that its points are computed from, which determines their rounding error.
    pub fn estimate_magnitude(&self) -> f64 {
        match self {
            Self::Cubic(cubic) => cubic.from.to_vector().length(),
            Self::Arc(arc) => arc.center.to_vector().length() + arc.estimate_radius(),
        }
    }

    /// The tangents at the start and at the end. Either may be zero if the curve is degenerate.
    #[inline]
    pub fn compute_end_tangents(&self) -> (Vector, Vector) {
        match *self {
            Self::Cubic(Cubic { from, ctrl1, ctrl2, to }) => {
                let square_magnitude = from.to_vector().square_length().max(to.to_vector().square_length());
                // A control point that coincides with its endpoint defines no direction, so the next one is used.
                let select_tangent = |candidates: [Vector; 2]| {
                    let is_valid = |tangent: &Vector| !is_rounding_error(*tangent, square_magnitude);
                    candidates.into_iter().find(is_valid).unwrap_or(to - from)
                };
                (select_tangent([ctrl1 - from, ctrl2 - from]), select_tangent([to - ctrl2, to - ctrl1]))
            }
            Self::Arc(arc) => {
                let square_magnitude = arc.u().square_length() + arc.v.square_length();
                // The derivative vanishes at a cusp of a collapsed ellipse, where the arc runs along its radius.
                let select_tangent = |derivative: Vector, radial: Vector| {
                    if is_rounding_error(derivative, square_magnitude) { radial } else { derivative }
                };
                let (end_radius, end_derivative) = arc.evaluate_at(arc.sweep);
                (select_tangent(arc.v, -arc.u()), select_tangent(end_derivative, end_radius))
            }
        }
    }

    /// The derivative at `t`, which runs from 0 to 1.
    pub fn compute_derivative(&self, t: f64) -> Vector {
        match self {
            Self::Cubic(cubic) => cubic.derivative(t),
            Self::Arc(arc) => arc.evaluate_at(arc.sweep * t).1 * arc.sweep,
        }
    }

    /// A conservative bounding box.
    pub fn estimate_bounds(&self) -> Bounds {
        match self {
            Self::Cubic(cubic) => cubic.fast_bounding_box(),
            Self::Arc(arc) => arc.estimate_bounds(),
        }
    }

    /// The smallest box that contains the curve.
    pub fn compute_tight_bounds(&self) -> Bounds {
        match self {
            Self::Cubic(cubic) => cubic.bounding_box(),
            Self::Arc(arc) => arc.compute_tight_bounds(),
        }
    }

    /// Splits the curve at the middle of its parameter range.
    pub fn bisect(&self) -> [Self; 2] {
        match *self {
            Self::Cubic(cubic) => <[_; 2]>::from(cubic.split(0.5)).map(Self::Cubic),
            Self::Arc(arc) => arc.bisect().map(Self::Arc),
        }
    }
}
