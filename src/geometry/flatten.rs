//! Flattening: the approximation of curves by polylines.
//!
//! With `n` equal parameter steps, a curve deviates from its chords by at most its second derivative over `8 n^2`
//! (Wang's formula). Chords all lie on the concave side, so their vertices are moved outward by two thirds of that
//! deviation, which cancels the error in area.

use super::min_max::max_number;
use super::{Bounds, Cubic, Curve, EllipticalArc, Point, RELATIVE_ROUNDING_ERROR, intersects_inclusive};

/// A curve that needs more chords than this is bisected, so that a half outside the view can be culled.
const MAX_CHORD_COUNT: usize = 64;
/// Points are evaluated in batches of this size, because a loop with the exact trip count would be mispredicted.
const BATCH_SIZE: usize = 4;
/// However small an arc is, it needs this many chords per radian to preserve its area and its tangents.
const MIN_CHORDS_PER_RADIAN: f64 = 1.8;
/// The smallest tolerance relative to a curve's magnitude. Bisection cannot converge below the rounding error.
const MIN_RELATIVE_TOLERANCE: f64 = RELATIVE_ROUNDING_ERROR / 10.0;

impl Curve {
    /// Appends the vertices, after the start point, of a polyline that is within `tolerance` of the curve in `view`.
    #[cfg_attr(optimized, inline(always))]
    pub fn flatten(&self, view: &Bounds, tolerance: f64, points: &mut Vec<Point>) {
        self.flatten_with_chord_count(self.count_chords(tolerance), view, tolerance, points);
    }

    /// [`flatten`](Self::flatten), for a caller that already knows the `chord_count` that `tolerance` requires.
    #[cfg_attr(optimized, inline(always))]
    pub fn flatten_with_chord_count(&self, chord_count: usize, view: &Bounds, tolerance: f64, points: &mut Vec<Point>) {
        if chord_count <= MAX_CHORD_COUNT {
            self.subdivide_uniformly(chord_count, points);
        } else {
            self.flatten_with_culling(view, tolerance, points);
        }
    }

    #[inline(never)]
    fn flatten_with_culling(self, view: &Bounds, tolerance: f64, points: &mut Vec<Point>) {
        if !intersects_inclusive(&self.estimate_bounds(), view) {
            return points.push(self.get_end_point());
        }
        let min_tolerance = self.estimate_magnitude() * MIN_RELATIVE_TOLERANCE;
        if self.count_chords(min_tolerance.max(tolerance)) <= MAX_CHORD_COUNT {
            // Fewer chords would meet `min_tolerance`, but one coordinate may be much more precise than the other.
            self.subdivide_uniformly(MAX_CHORD_COUNT, points);
        } else {
            self.bisect().iter().for_each(|half| half.flatten(view, tolerance, points));
        }
    }

    /// The number of chords that `tolerance` requires, saturating at `MAX_CHORD_COUNT + 1`.
    #[cfg_attr(optimized, inline(always))]
    fn count_chords(&self, tolerance: f64) -> usize {
        let scale = (8.0 * tolerance).powi(-2);
        match self {
            Self::Cubic(cubic) => count_cubic_chords(cubic, scale),
            // An arc reaches the error bound along its whole length, which a Bézier seldom does, hence the factor 2.
            Self::Arc(arc) => {
                compute_fourth_root((arc.estimate_radius() * arc.sweep * arc.sweep).powi(2) * 2.0 * scale)
                    .max((arc.sweep * MIN_CHORDS_PER_RADIAN) as usize + 1)
            }
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn subdivide_uniformly(&self, chord_count: usize, points: &mut Vec<Point>) {
        debug_assert!((1..=MAX_CHORD_COUNT).contains(&chord_count), "chord_count {chord_count} is out of range");
        match *self {
            Self::Cubic(ref cubic) => subdivide_cubic(cubic, chord_count, points),
            Self::Arc(arc) => subdivide_arc(arc, chord_count, points),
        }
    }
}

/// Wang's formula, where `scale` is `(8 tolerance)^-2`. The second derivative is 6 times a second difference.
#[cfg_attr(optimized, inline(always))]
fn count_cubic_chords(&Cubic { from, ctrl1, ctrl2, to }: &Cubic, scale: f64) -> usize {
    let first = ctrl1 - from;
    let second = ctrl2 - ctrl1;
    let third = to - ctrl2;
    let max_square_difference = max_number((second - first).square_length(), (third - second).square_length());
    let chord_count = compute_fourth_root(max_square_difference * (36.0 * scale));
    if chord_count <= BATCH_SIZE {
        return chord_count;
    }
    // Tangential acceleration causes no deviation. If the speed along the chord has a positive lower bound, the normal
    // component alone gives a tighter count.
    let chord = to - from;
    let max_cross = max_number(first.cross(second).abs(), second.cross(third).abs());
    let max_cross = max_number(max_cross, first.cross(third).abs() / 2.0);
    let min_speed = max_number(-max_number(max_number(-first.dot(chord), -second.dot(chord)), -third.dot(chord)), 0.0);
    let square_normal_difference = (max_cross / min_speed).powi(2) * chord.square_length();
    chord_count.min(compute_fourth_root((square_normal_difference * (36.0 * scale)).abs()))
}

/// The fourth root, rounded up. A lookup table avoids the latency of two square roots, on which all of a curve's work
/// would depend. Above `MAX_CHORD_COUNT`, and for a positive NaN, the result is `MAX_CHORD_COUNT + 1`.
#[cfg_attr(optimized, inline(always))]
fn compute_fourth_root(value: f64) -> usize {
    /// One entry for values below 1, then eight for each power of two.
    static ROOTS: [u8; 2 + 8 * 4 * MAX_CHORD_COUNT.ilog2() as usize] = {
        let mut roots = [1; _];
        let mut index = 1;
        let mut root = 1_usize;
        while index < roots.len() {
            while root.pow(4) * 8 < (8 + index % 8) << (index / 8) {
                root += 1;
            }
            roots[index] = root as u8;
            index += 1;
        }
        roots[index - 1] = MAX_CHORD_COUNT as u8 + 1;
        roots
    };
    // The exponent and the top three bits of the mantissa.
    let to_bucket = |value: f64| (value.to_bits() >> (f64::MANTISSA_DIGITS - 4)) as usize;
    ROOTS[(to_bucket(value) + 1).saturating_sub(to_bucket(1.0)).min(ROOTS.len() - 1)].into()
}

#[cfg_attr(optimized, inline(always))]
fn subdivide_cubic(cubic: &Cubic, chord_count: usize, points: &mut Vec<Point>) {
    static RECIPROCALS: [f64; MAX_CHORD_COUNT + 1] = {
        let mut reciprocals = [0.0; _];
        let mut index = 1;
        while index < reciprocals.len() {
            reciprocals[index] = 1.0 / index as f64;
            index += 1;
        }
        reciprocals
    };
    let polynomial = cubic.polynomial_form();
    let step = RECIPROCALS[chord_count];
    // The outward offset is a multiple of the second derivative, so it folds into the two lowest coefficients.
    let constant = polynomial.a0 - polynomial.a2 * (step * step * (1.0 / 6.0));
    let linear = polynomial.a1 - polynomial.a3 * (step * step * 0.5);
    let final_length = points.len() + chord_count;
    let mut t = 0.0;
    loop {
        let mut batch = [Point::zero(); BATCH_SIZE];
        for point in &mut batch {
            t += step;
            *point = (constant + (linear + (polynomial.a2 + polynomial.a3 * t) * t) * t).to_point();
        }
        points.extend_from_slice(&batch);
        if points.len() >= final_length {
            break;
        }
    }
    points.truncate(final_length);
    points[final_length - 1] = cubic.to;
}

fn subdivide_arc(arc: EllipticalArc, chord_count: usize, points: &mut Vec<Point>) {
    let (sin, cos) = (arc.sweep / chord_count as f64).sin_cos();
    let outward_scale = 1.0 + (1.0 - cos) / 6.0;
    let mut u = arc.u() * outward_scale;
    let mut v = arc.v * outward_scale;
    points.extend((1..chord_count).map(move |_| {
        (u, v) = (u * cos + v * sin, v * cos - u * sin);
        arc.center + u
    }));
    points.push(arc.to);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{point, vector};
    use lyon_geom::LineSegment;
    use std::f64::consts::TAU;

    const VIEW: Bounds = Bounds::new(Point::new(0.0, 0.0), Point::new(1000.0, 1000.0));
    const TOLERANCE: f64 = 0.05;

    /// A circle whose rightmost point is (500, 500).
    fn create_circle(radius: f64) -> Curve {
        let from = point(500.0, 500.0);
        let center = point(500.0 - radius, 500.0);
        Curve::Arc(EllipticalArc { from, center, v: vector(0.0, radius), sweep: TAU, to: from })
    }

    fn flatten_from(start: Point, curve: Curve) -> Vec<Point> {
        let mut points = vec![start];
        curve.flatten(&VIEW, TOLERANCE, &mut points);
        points
    }

    #[test]
    fn fourth_root_is_an_upper_bound_and_at_most_two_too_large() {
        for value in (-10..230).map(|exponent| 2_f64.powf(f64::from(exponent) / 10.0)) {
            let exact = value.sqrt().sqrt();
            let actual = compute_fourth_root(value) as f64;
            assert!(exact <= actual && actual <= exact.ceil() + 2.0, "the fourth root of {value} is not {actual}");
        }
        assert_eq!(compute_fourth_root(f64::NAN.abs()), MAX_CHORD_COUNT + 1);
    }

    #[test]
    fn flattened_cubics_are_within_tolerance() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..30 {
            let [from, ctrl1, ctrl2, to] = [(); 4].map(|()| point(random.f64(), random.f64()) * 1000.0);
            let cubic = Cubic { from, ctrl1, ctrl2, to };
            let points = flatten_from(from, Curve::Cubic(cubic));
            for sample in (0..=100).map(|step| cubic.sample(f64::from(step) / 100.0)) {
                let chords = points.array_windows().map(|&[from, to]| LineSegment { from, to });
                let distance = chords.map(|chord| chord.distance_to_point(sample)).fold(f64::MAX, f64::min);
                assert!(distance <= TOLERANCE, "{cubic:?} is {distance} from its polyline");
            }
        }
    }

    #[test]
    fn flattened_circle_preserves_its_area() {
        for radius in [3.0, 20.0, 200.0] {
            let points = flatten_from(point(500.0, 500.0), create_circle(radius));
            let double_area: f64 = points.array_windows().map(|[a, b]| a.to_vector().cross(b.to_vector())).sum();
            let ratio = double_area / (TAU * radius * radius);
            assert!((ratio - 1.0).abs() < 1e-3, "radius {radius} has {ratio} of its area");
        }
    }

    #[test]
    fn parts_outside_the_view_are_culled() {
        let point_count = flatten_from(point(500.0, 500.0), create_circle(1e12)).len();
        assert!(point_count < 300, "got {point_count} points");
    }
}
