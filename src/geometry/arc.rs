//! Elliptical arcs.

use super::{Bounds, Cubic, Point, Vector, vector};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// The points `center + u cos t + v sin t` for `t` from 0 to `sweep`, where `u` is `from - center`.
///
/// `u` and `v` are conjugate semi-diameters. This form is closed under affine transforms, so a circle stays
/// recognizable until it is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EllipticalArc {
    pub from: Point,
    pub center: Point,
    pub v: Vector,
    /// From 0 to `TAU`. The sign of `v` gives the direction.
    pub sweep: f64,
    pub to: Point,
}

impl EllipticalArc {
    pub fn u(&self) -> Vector {
        self.from - self.center
    }

    /// The radius vector and the tangent at `angle`.
    pub(super) fn evaluate_at(&self, angle: f64) -> (Vector, Vector) {
        let (sin, cos) = angle.sin_cos();
        (self.u() * cos + self.v * sin, self.v * cos - self.u() * sin)
    }

    /// An upper bound on the semi-major axis, which is exact for a circle.
    pub(super) fn estimate_radius(&self) -> f64 {
        let u = self.u();
        (u.square_length().max(self.v.square_length()) + u.dot(self.v).abs()).sqrt()
    }

    /// A conservative bounding box, without trigonometry.
    #[inline]
    pub(super) fn estimate_bounds(&self) -> Bounds {
        if self.sweep <= FRAC_PI_2 {
            let sagitta = self.estimate_radius() * self.sweep * self.sweep / 8.0;
            return Bounds::from_points([self.from, self.to]).inflate(sagitta, sagitta);
        }
        let u = self.u();
        let half_size = vector(vector(u.x, self.v.x).length(), vector(u.y, self.v.y).length());
        Bounds::new(self.center - half_size, self.center + half_size)
    }

    pub(super) fn compute_tight_bounds(&self) -> Bounds {
        let u = self.u();
        // A coordinate `u cos t + v sin t` has its extrema where `tan t = v / u`.
        let extrema = [self.v.x.atan2(u.x), self.v.y.atan2(u.y)]
            .into_iter()
            .flat_map(|angle| [angle, angle + PI, angle + TAU])
            .filter(|angle| (0.0..self.sweep).contains(angle))
            .map(|angle| self.center + self.evaluate_at(angle).0);
        Bounds::from_points(extrema.chain([self.from, self.to]))
    }

    pub(super) fn bisect(self) -> [Self; 2] {
        let sweep = self.sweep / 2.0;
        let (radius, v) = self.evaluate_at(sweep);
        let midpoint = self.center + radius;
        [Self { sweep, to: midpoint, ..self }, Self { sweep, from: midpoint, v, ..self }]
    }

    /// The usual cubic Bézier approximation, whose error grows as the sixth power of `sweep`.
    pub fn to_cubic(self) -> Cubic {
        let control_distance = (self.sweep / 4.0).tan() * 4.0 / 3.0;
        let ctrl1 = self.from + self.v * control_distance;
        let ctrl2 = self.to - self.evaluate_at(self.sweep).1 * control_distance;
        Cubic { from: self.from, ctrl1, ctrl2, to: self.to }
    }
}
