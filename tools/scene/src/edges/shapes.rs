//! Random shapes, each as canvas calls and as finely flattened reference polygons.

use super::Group::{self, Curved, Looping, Overlapping, Simple};
use super::reference_coverage::{Point, Polygon};
use crate::{Action, PathCall, Random, Setting};
use lyon_geom::{Angle, CubicBezierSegment, Rotation, Vector, point, vector};
use scumble::FillRule::{self, EvenOdd, NonZero};
use scumble::{LineCap, LineJoin};
use std::f64::consts::TAU;

type Cubic = CubicBezierSegment<f64>;
pub(super) type ShapeGenerator = fn(&mut Random) -> Shape;

pub(super) struct Shape {
    pub actions: Vec<Action>,
    pub region: Vec<Polygon>,
    pub rule: FillRule,
}

pub(super) const GENERATORS: [(&str, Group, ShapeGenerator); 15] = [
    ("simple polygon", Simple, |random| create_filled_polygons(vec![generate_star(random)], NonZero)),
    ("circle", Simple, |random| create_circle(generate_center(random), random.next_in_range(2.0, 28.0))),
    ("line, 0.3 to 1 px", Simple, |random| {
        create_polyline(&generate_points(random, 2), random.next_in_range(0.3, 1.0))
    }),
    ("line, 1 to 2 px", Simple, |random| create_polyline(&generate_points(random, 2), random.next_in_range(1.0, 2.0))),
    ("ring, 0.5 to 2 px", Simple, |random| {
        create_ring(random.next_in_range(0.5, 2.0), generate_center(random), random.next_in_range(2.0, 28.0))
    }),
    ("self-crossing polygon, nonzero", Overlapping, |random| {
        create_filled_polygons(vec![generate_points(random, 10)], NonZero)
    }),
    ("self-crossing polygon, evenodd", Overlapping, |random| {
        create_filled_polygons(vec![generate_points(random, 10)], EvenOdd)
    }),
    ("overlapping subpaths, nonzero", Overlapping, |random| {
        create_filled_polygons(generate_overlapping_polygons(random), NonZero)
    }),
    ("overlapping subpaths, evenodd", Overlapping, |random| {
        create_filled_polygons(generate_overlapping_polygons(random), EvenOdd)
    }),
    ("self-crossing polyline, 0.5 to 2 px", Overlapping, |random| {
        create_polyline(&generate_points(random, 10), random.next_in_range(0.5, 2.0))
    }),
    ("Bézier blob", Curved, generate_blob),
    ("ellipse", Curved, generate_ellipse),
    ("circle, radius 0.3 to 2 px", Curved, |random| {
        create_circle(generate_center(random), random.next_in_range(0.3, 2.0))
    }),
    ("gentle curve, 0.5 to 4 px", Curved, generate_low_curvature_stroke),
    ("looping curve, 0.5 to 4 px", Looping, generate_looping_stroke),
];

fn generate_center(random: &mut Random) -> Point {
    point(random.next_in_range(31.0, 33.0), random.next_in_range(31.0, 33.0))
}

fn generate_points(random: &mut Random, count: usize) -> Polygon {
    (0..count).map(|_| point(random.next_in_range(4.0, 60.0), random.next_in_range(4.0, 60.0))).collect()
}

fn polar_to_vector(angle: f64, length: f64) -> Vector<f64> {
    vector(angle.cos(), angle.sin()) * length
}

/// A star-shaped polygon: its vertices are sorted by angle, so no edges cross.
fn generate_star(random: &mut Random) -> Polygon {
    let radial_offset = |i| {
        polar_to_vector((f64::from(i) + random.next_in_range(0.0, 0.8)) * TAU / 9.0, random.next_in_range(8.0, 28.0))
    };
    (0..9).map(radial_offset).map(|radial_offset| point(32.0, 32.0) + radial_offset).collect()
}

/// A polygon, a copy that is translated by up to 2 px, and an unrelated one.
fn generate_overlapping_polygons(random: &mut Random) -> Vec<Polygon> {
    let first = generate_star(random);
    let translation = vector(random.next_in_range(-2.0, 2.0), random.next_in_range(-2.0, 2.0));
    vec![first.iter().map(|&p| p + translation).collect(), first, generate_star(random)]
}

/// A regular polygon within 0.001 px of the circle.
fn flatten_circle(center: Point, radius: f64) -> Polygon {
    let side_count = (radius.sqrt() * 200.0).ceil();
    (0..side_count as u32).map(|i| center + polar_to_vector(f64::from(i) * TAU / side_count, radius)).collect()
}

fn to_line_calls(points: &[Point]) -> impl Iterator<Item = PathCall> {
    let rest = points[1..].iter().map(|p| PathCall::LineTo(p.to_array()));
    [PathCall::MoveTo(points[0].to_array())].into_iter().chain(rest)
}

fn to_curve_calls(cubics: &[Cubic]) -> impl Iterator<Item = PathCall> {
    let to_call = |c: &Cubic| PathCall::BezierCurveTo([c.ctrl1.x, c.ctrl1.y, c.ctrl2.x, c.ctrl2.y, c.to.x, c.to.y]);
    [PathCall::MoveTo(cubics[0].from.to_array())].into_iter().chain(cubics.iter().map(to_call))
}

/// Evenly spaced values of a curve's parameter, with both ends.
fn iter_parameters() -> impl DoubleEndedIterator<Item = f64> {
    (0..=256).map(|i| f64::from(i) / 256.0)
}

fn to_fill_actions(path: impl IntoIterator<Item = PathCall>, rule: FillRule) -> Vec<Action> {
    path.into_iter().map(Action::PathCall).chain([Action::Fill(None, rule)]).collect()
}

fn to_stroke_actions(path: impl IntoIterator<Item = PathCall>, width: f64, cap: LineCap) -> Vec<Action> {
    let settings =
        [Setting::LineWidth(width), Setting::LineCap(cap), Setting::LineJoin(LineJoin::Round)].map(Action::Set);
    settings.into_iter().chain(path.into_iter().map(Action::PathCall)).chain([Action::Stroke(None)]).collect()
}

fn create_filled_polygons(region: Vec<Polygon>, rule: FillRule) -> Shape {
    let actions =
        to_fill_actions(region.iter().flat_map(|polygon| to_line_calls(polygon).chain([PathCall::Close])), rule);
    Shape { actions, region, rule }
}

fn create_circle_calls(center: Point, radius: f64) -> [PathCall; 2] {
    [PathCall::Arc([center.x, center.y, radius, 0.0, TAU], false), PathCall::Close]
}

fn create_circle(center: Point, radius: f64) -> Shape {
    Shape {
        actions: to_fill_actions(create_circle_calls(center, radius), NonZero),
        region: vec![flatten_circle(center, radius)],
        rule: NonZero,
    }
}

fn create_ring(width: f64, center: Point, radius: f64) -> Shape {
    let region = vec![flatten_circle(center, radius - width / 2.0), flatten_circle(center, radius + width / 2.0)];
    Shape {
        actions: to_stroke_actions(create_circle_calls(center, radius), width, LineCap::Butt),
        region,
        rule: EvenOdd,
    }
}

fn generate_ellipse(random: &mut Random) -> Shape {
    let center = generate_center(random);
    let rx = random.next_in_range(2.0, 28.0);
    let ry = random.next_in_range(2.0, 28.0);
    let angle = random.next_in_range(0.0, TAU);
    let rotation = Rotation::new(Angle::radians(angle));
    let to_ellipse_point = |p: Point| center + rotation.transform_vector(vector(p.x * rx, p.y * ry) / 28.0);
    let actions =
        to_fill_actions([PathCall::Ellipse(Box::new([center.x, center.y, rx, ry, angle, 0.0, TAU]), false)], NonZero);
    Shape {
        actions,
        region: vec![flatten_circle(Point::origin(), 28.0).into_iter().map(to_ellipse_point).collect()],
        rule: NonZero,
    }
}

/// A closed Catmull-Rom spline through eight points around the canvas center.
fn generate_blob(random: &mut Random) -> Shape {
    let center = generate_center(random);
    let size = random.next_in_range(6.0, 28.0);
    let knots: [Point; 8] =
        std::array::from_fn(|i| center + polar_to_vector(i as f64 * TAU / 8.0, size * random.next_in_range(0.4, 1.0)));
    let cubics: [Cubic; 8] = std::array::from_fn(|i| {
        let [before, from, to, after] = [0, 1, 2, 3].map(|k| knots[(i + k) % 8]);
        Cubic { from, ctrl1: from + (to - before) / 6.0, ctrl2: to - (after - from) / 6.0, to }
    });
    let outline = cubics.iter().flat_map(|cubic| iter_parameters().map(|t| cubic.sample(t))).collect();
    Shape { actions: to_fill_actions(to_curve_calls(&cubics), NonZero), region: vec![outline], rule: NonZero }
}

fn compute_normal_offset(direction: Vector<f64>, width: f64) -> Vector<f64> {
    vector(-direction.y, direction.x).normalize() * (width / 2.0)
}

/// A rectangle for each segment and a disc at each of `joins`, all with the same winding direction.
fn build_stroke_polygons(points: &[Point], joins: &[Point], width: f64) -> Vec<Polygon> {
    let rectangles = points.array_windows().map(|&[from, to]| {
        let offset = compute_normal_offset(to - from, width);
        vec![from - offset, to - offset, to + offset, from + offset]
    });
    rectangles.chain(joins.iter().map(|&join| flatten_circle(join, width / 2.0))).collect()
}

fn create_polyline(points: &[Point], width: f64) -> Shape {
    let region = build_stroke_polygons(points, &points[1..points.len() - 1], width);
    Shape { actions: to_stroke_actions(to_line_calls(points), width, LineCap::Butt), region, rule: NonZero }
}

/// The radius of curvature exceeds half the line width, so the outline is the two offset curves.
fn generate_low_curvature_stroke(random: &mut Random) -> Shape {
    let [from, ctrl1, ctrl2, to] = [6.0, 23.0, 41.0, 58.0].map(|x| point(x, random.next_in_range(16.0, 48.0)));
    let cubic = Cubic { from, ctrl1, ctrl2, to };
    let width = random.next_in_range(0.5, 4.0);
    let offset_point = |t, width| cubic.sample(t) + compute_normal_offset(cubic.derivative(t), width);
    let outline = iter_parameters()
        .map(|t| offset_point(t, width))
        .chain(iter_parameters().rev().map(|t| offset_point(t, -width)))
        .collect();
    Shape {
        actions: to_stroke_actions(to_curve_calls(&[cubic]), width, LineCap::Butt),
        region: vec![outline],
        rule: NonZero,
    }
}

/// With round caps, a stroke is every point within half its width of the curve.
fn generate_looping_stroke(random: &mut Random) -> Shape {
    let controls = generate_points(random, 4);
    let width = random.next_in_range(0.5, 4.0);
    let cubic = Cubic { from: controls[0], ctrl1: controls[1], ctrl2: controls[2], to: controls[3] };
    let points: Polygon = iter_parameters().map(|t| cubic.sample(t)).collect();
    let region = build_stroke_polygons(&points, &points, width);
    Shape { actions: to_stroke_actions(to_curve_calls(&[cubic]), width, LineCap::Round), region, rule: NonZero }
}

#[test]
fn reference_coverage_sums_to_the_exact_area() {
    let compute_area = |shape: Shape| {
        super::reference_coverage::compute_coverage(&shape.region, shape.rule).iter().sum::<f64>() / 255.0
    };
    assert!((compute_area(create_circle(point(30.3, 31.7), 10.0)) - TAU * 50.0).abs() < 0.01);
    assert!((compute_area(create_ring(2.0, point(30.3, 31.7), 10.0)) - TAU * 20.0).abs() < 0.01);
    // Two 20 x 2 rectangles that overlap in a 1 x 1 corner, and a quarter of a disc.
    let bend = [point(10.5, 10.5), point(30.5, 10.5), point(30.5, 30.5)];
    assert!((compute_area(create_polyline(&bend, 2.0)) - (79.0 + TAU / 8.0)).abs() < 0.01);
}
