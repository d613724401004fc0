//! Tests of stroke outlines as polygons, independent of the rasterizer.

use super::{Dashes, OutlineBuilder, PathStyle, StrokeStyle, contains_point};
use crate::geometry::{Bounds, EllipticalArc, Matrix, Path, Point, point, vector};
use crate::style::{LineCap, LineJoin};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

const VIEW: Bounds = Bounds::new(Point::new(0.0, 0.0), Point::new(3840.0, 2160.0));

fn create_style(width: f64, cap: LineCap) -> StrokeStyle {
    StrokeStyle { transform: Matrix::IDENTITY, width, cap, join: LineJoin::Miter, miter_limit: 10.0, dashes: None }
}

fn create_dashed_style(width: f64, lengths: [f64; 2]) -> StrokeStyle {
    StrokeStyle { dashes: Some(Dashes { lengths: lengths.into(), offset: 0.0 }), ..create_style(width, LineCap::Butt) }
}

fn create_polyline(points: impl IntoIterator<Item = (f64, f64)>) -> Path {
    let mut path = Path::default();
    points.into_iter().for_each(|vertex| path.line_to(vertex.into()));
    path
}

/// A clockwise arc about (1000, 1000), from its rightmost point.
fn create_arc(radius: f64, sweep: f64) -> Path {
    let center = point(1000.0, 1000.0);
    let from = center + vector(radius, 0.0);
    let to = center + vector(sweep.cos(), sweep.sin()) * radius;
    let mut path = Path::default();
    path.add_arc(EllipticalArc { from, center, v: vector(0.0, radius), sweep, to });
    path
}

/// The polygons of a stroke, and the coverage of their interior.
fn build_outline(path: &Path, style: StrokeStyle) -> (Vec<Vec<Point>>, f32) {
    let mut polygons = Vec::new();
    let emit = &mut |polygon: &[Point]| polygons.push(polygon.to_vec());
    let path = (path.as_slice(), &Matrix::IDENTITY);
    let coverage = OutlineBuilder::default().build_polygons(path, &PathStyle::Stroke(style), &VIEW, 0.05, emit);
    (polygons, coverage)
}

/// Checks the integral of the outline's winding number, by the shoelace formula.
#[track_caller]
fn assert_outline_area(path: &Path, style: StrokeStyle, expected: f64) {
    let (polygons, _) = build_outline(path, style);
    let edges = polygons.iter().flat_map(|polygon| polygon.iter().zip(polygon.iter().cycle().skip(1)));
    let actual = edges.map(|(from, to)| from.to_vector().cross(to.to_vector())).sum::<f64>().abs() / 2.0;
    assert!((actual - expected).abs() <= expected * 5e-4, "expected an area of {expected}, got {actual}");
}

#[test]
fn caps_add_their_exact_area_to_lines_and_curves() {
    for (cap, cap_area) in [(LineCap::Butt, 0.0), (LineCap::Round, PI * 400.0), (LineCap::Square, 1600.0)] {
        let line = create_polyline([(100.0, 100.0), (130.0, 140.0)]);
        assert_outline_area(&line, create_style(40.0, cap), 2000.0 + cap_area);
        assert_outline_area(&create_arc(100.0, FRAC_PI_2), create_style(40.0, cap), FRAC_PI_2 * 4000.0 + cap_area);
    }
}

#[test]
fn outline_scales_with_a_nonuniform_transform() {
    let style = StrokeStyle { transform: Matrix::IDENTITY.scale(3, 1), ..create_style(40.0, LineCap::Round) };
    assert_outline_area(&create_polyline([(100.0, 100.0), (100.0, 150.0)]), style, 3.0 * (2000.0 + PI * 400.0));
}

#[test]
fn partial_outlines_sum_to_the_whole() {
    let path = create_polyline((0..=10_000).map(|index| (f64::from(index) / 10.0, 100.0)));
    assert!(build_outline(&path, create_style(2.0, LineCap::Square)).0.len() > 2);
    assert_outline_area(&path, create_style(2.0, LineCap::Square), 2004.0);
}

#[test]
fn miter_next_to_a_curve_keeps_the_end_of_the_curve() {
    let mut path = create_arc(300.0, FRAC_PI_2);
    path.line_to(point(1000.0, 1000.0));
    let (polygons, _) = build_outline(&path, create_style(40.0, LineCap::Butt));
    for expected in [point(1000.0, 1320.0), point(980.0, 1320.0)] {
        assert!(polygons[0].iter().any(|vertex| (*vertex - expected).length() < 1e-9), "no vertex at {expected:?}");
    }
}

#[test]
fn arc_collapsed_by_a_transform_is_stroked() {
    let mut path = Path::default();
    path.append(&create_arc(90.0, TAU), &Matrix::IDENTITY.scale(1, 0));
    let style = PathStyle::Stroke(create_style(10.0, LineCap::Butt));
    let hits = [(1080.0, 4.0), (920.0, -4.0), (1000.0, 6.0)]
        .map(|at| contains_point(&path, &Matrix::IDENTITY, &style, at.into()));
    assert_eq!(hits, [true, true, false]);
}

#[test]
fn wide_dashes_that_cover_the_view_are_emitted() {
    let line = create_polyline([(-280.0, 1080.0), (4120.0, 1080.0)]);
    for (length, expected_count) in [(1.0, 2200), (0.125, 17_600)] {
        let (polygons, coverage) = build_outline(&line, create_dashed_style(4400.0, [length; 2]));
        assert!(coverage == 1.0 && polygons.len() == expected_count, "got {} dashes", polygons.len());
    }
    assert_eq!(build_outline(&create_arc(2000.0, TAU), create_dashed_style(4000.0, [1.0; 2])).1, 1.0);
}

#[test]
fn dashes_below_the_minimum_spacing_become_a_translucent_line() {
    let line = create_polyline([(0.0, 50.0), (100.0, 50.0)]);
    let (polygons, coverage) = build_outline(&line, create_dashed_style(4.0, [0.01, 0.03]));
    assert_eq!((polygons.len(), coverage), (1, 0.25));
}

#[test]
fn dash_that_spans_two_runs_stays_whole() {
    let line = create_polyline([(0.0, 50.0), (3000.0, 50.0)]);
    assert_eq!(build_outline(&line, create_dashed_style(4.0, [900.0, 100.0])).0.len(), 3);
}
