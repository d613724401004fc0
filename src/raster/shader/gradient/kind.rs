//! The formulas that map a pixel to an offset along a gradient.

use crate::geometry::{Matrix, Point, Vector, vector};
use crate::paint::{GradientGeometry, UNPAINTED_OFFSET};
use crate::raster::shader::plane_equation::PlaneEquation;
use fearless_simd::prelude::*;
use std::f32::consts::TAU;

/// A gradient of this length in pixels looks like any shorter one, and keeps the coefficients finite.
const MIN_DEVICE_LENGTH: f64 = 1e-9;
/// Past this ratio of center distance to radius difference, the sum in the formula for nested circles would cancel.
const MAX_NESTED_ECCENTRICITY: f64 = 0.99;
/// The relative error within which two circles are tangent. Circles that were meant to touch seldom do so exactly.
const TANGENCY_TOLERANCE: f64 = 1e-9;
/// A root of greater magnitude stands for no solution.
const MAX_OFFSET_MAGNITUDE: f32 = 1e36;

/// How a pixel's offset is computed.
#[derive(Clone, Copy, Debug)]
pub(super) enum GradientKind {
    /// `offset` is relative to `origin`, so that `f32` can resolve a stop of a gradient far longer than the canvas.
    Linear { offset: PlaneEquation, origin: f64 },
    /// One circle is well inside the other, and the offset is `(bias + hypot(x, y)) * scale`.
    NestedRadial { x: PlaneEquation, y: PlaneEquation, bias: PlaneEquation, scale: f32 },
    /// Any other two circles.
    TwoPointConical { x: PlaneEquation, y: PlaneEquation, circles: CircleFamily },
    /// The offset is the angle of `(x, y)`, in turns.
    Conic { x: PlaneEquation, y: PlaneEquation },
}

/// At offset `t`, the circle with center `(t * distance, 0)` and radius `radius + t * radius_delta`.
#[derive(Clone, Copy, Debug)]
pub(super) struct CircleFamily {
    distance: f32,
    radius: f32,
    radius_delta: f32,
    /// `distance² - radius_delta²`, which is zero when the circles are tangent.
    quadratic_coefficient: f32,
}

impl GradientKind {
    /// Returns `None` if `geometry` is degenerate or `transform` is singular.
    pub fn new(geometry: GradientGeometry, transform: &Matrix) -> Option<Self> {
        match geometry {
            GradientGeometry::Linear { start, end } => {
                let (half_length, direction) = measure_half_segment(start, end);
                let to_local = compute_local_transform(transform, start, direction, half_length)?;
                let origin = (to_local.e / 2.0).clamp(0.0, 1.0);
                Some(Self::Linear { offset: PlaneEquation::from_matrix_x(&to_local, 0.5, -origin), origin })
            }
            GradientGeometry::Radial { start, start_radius, end, end_radius } => {
                let (half_length, direction) = measure_half_segment(start, end);
                let unit = half_length.max(start_radius).max(end_radius);
                let to_local = compute_local_transform(transform, start, direction, unit)?;
                let distance = half_length / unit * 2.0;
                Self::from_circles(&to_local, distance, start_radius / unit, (end_radius - start_radius) / unit)
            }
            GradientGeometry::Conic { angle, center } => {
                let (sin, cos) = angle.sin_cos();
                // Only directions matter, so the unit is about one pixel under any transform.
                let unit = transform.compute_max_scale().recip();
                let to_local = compute_local_transform(transform, center, vector(cos, sin), unit)?;
                Some(Self::Conic {
                    x: PlaneEquation::from_matrix_x(&to_local, 1.0, 0.0),
                    y: PlaneEquation::from_matrix_y(&to_local, 1.0),
                })
            }
        }
    }

    /// The circle at `t` passes through `(x, y)` where
    /// `quadratic_coefficient t² - 2 (distance x + radius radius_delta) t + x² + y² = radius²`.
    /// A quarter of the discriminant is `(radius_delta x + radius distance)² - quadratic_coefficient y²`.
    fn from_circles(to_local: &Matrix, distance: f64, radius: f64, radius_delta: f64) -> Option<Self> {
        if distance == 0.0 && radius_delta == 0.0 {
            return None;
        }
        if distance < MAX_NESTED_ECCENTRICITY * radius_delta.abs() {
            let eccentricity = distance / radius_delta;
            let y_scale_squared = 1.0 - eccentricity * eccentricity;
            return Some(Self::NestedRadial {
                x: PlaneEquation::from_matrix_x(to_local, 1.0, radius * eccentricity),
                y: PlaneEquation::from_matrix_y(to_local, y_scale_squared.sqrt()),
                bias: PlaneEquation::from_matrix_x(to_local, -eccentricity, -radius),
                scale: (1.0 / (radius_delta * y_scale_squared)) as f32,
            });
        }
        let quadratic_coefficient = distance * distance - radius_delta * radius_delta;
        let is_tangent = quadratic_coefficient.abs() < TANGENCY_TOLERANCE * distance * distance;
        Some(Self::TwoPointConical {
            x: PlaneEquation::from_matrix_x(to_local, 1.0, 0.0),
            y: PlaneEquation::from_matrix_y(to_local, 1.0),
            circles: CircleFamily {
                distance: distance as f32,
                radius: radius as f32,
                radius_delta: radius_delta as f32,
                quadratic_coefficient: if is_tangent { 0.0 } else { quadratic_coefficient as f32 },
            },
        })
    }
}

/// Returns half the distance from `start` to `end`, which cannot overflow, and the unit direction.
fn measure_half_segment(start: Point, end: Point) -> (f64, Vector) {
    let half = end / 2.0 - start / 2.0;
    let length = half.x.hypot(half.y);
    (length, if length > 0.0 { half / length } else { vector(1.0, 0.0) })
}

/// The transform from device space to a space at `origin`, with x along `direction`, in which `unit` has length 1.
fn compute_local_transform(transform: &Matrix, origin: Point, direction: Vector, unit: f64) -> Option<Matrix> {
    let basis = Matrix::new(direction.x, direction.y, -direction.y, direction.x, origin.x, origin.y);
    let Matrix { a, b, c, d, e, f } = (*transform * basis).inverse().filter(|_| unit > 0.0)?;
    let unit = unit.max(a.abs().max(b.abs()).max(c.abs()).max(d.abs()) * MIN_DEVICE_LENGTH);
    Some([a, b, c, d, e, f].map(|entry| entry / unit).into())
}

impl CircleFamily {
    /// The greatest offset whose circle has a non-negative radius and passes through `(x, y)`.
    #[cfg_attr(optimized, inline(always))]
    pub fn solve_offsets<S: Simd>(self, x: S::f32s, y: S::f32s) -> S::f32s {
        let half_linear_term = x * self.distance + self.radius * self.radius_delta;
        let axial_term = x * self.radius_delta + self.radius * self.distance;
        let discriminant_root = (axial_term * axial_term - y * y * self.quadratic_coefficient).sqrt();
        // The numerically stable quadratic formula, which avoids catastrophic cancellation.
        let stable_sum = half_linear_term + discriminant_root.copysign(half_linear_term);
        let first_root = stable_sum * self.quadratic_coefficient.recip();
        let second_root = (x * x + y * y - self.radius * self.radius) / stable_sum;
        self.reject_invalid_roots::<S>(first_root).max(self.reject_invalid_roots::<S>(second_root))
    }

    /// The comparisons also fail for the NaNs and infinities that stand for no solution.
    #[cfg_attr(optimized, inline(always))]
    fn reject_invalid_roots<S: Simd>(self, roots: S::f32s) -> S::f32s {
        let has_radius = (roots * self.radius_delta + self.radius).simd_ge(0.0);
        let is_valid = has_radius & roots.abs().simd_lt(MAX_OFFSET_MAGNITUDE);
        is_valid.select(roots, S::f32s::splat(roots.token(), UNPAINTED_OFFSET))
    }
}

/// The angle of `(x, y)`, from 0 to 1.
#[cfg_attr(optimized, inline(always))]
pub(super) fn compute_angle_in_turns<S: Simd>(x: S::f32s, y: S::f32s) -> S::f32s {
    /// `atan(z) / z` in descending powers of `z²`, within 2e-8 up to 1 (Abramowitz and Stegun, 4.4.49).
    const ARCTANGENT_COEFFICIENTS: [f32; 9] =
        [0.002866226, -0.016165737, 0.042909615, -0.07528964, 0.10656264, -0.142089, 0.19993551, -0.33333147, 1.0];
    let zero = S::f32s::splat(x.token(), 0.0);
    let tangent = x.abs().min(y.abs()) / x.abs().max(y.abs()).max(f32::MIN_POSITIVE);
    // Horner's method gives the angle in the first octant, which three reflections extend to the full turn.
    let mut angle = zero;
    for coefficient in ARCTANGENT_COEFFICIENTS {
        angle = angle * (tangent * tangent) + coefficient / TAU;
    }
    angle *= tangent;
    angle = x.abs().simd_lt(y.abs()).select(-angle + 0.25, angle);
    angle = x.simd_lt(zero).select(-angle + 0.5, angle);
    y.simd_lt(zero).select(-angle + 1.0, angle)
}
