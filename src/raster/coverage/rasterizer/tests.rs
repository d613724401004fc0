//! All stages together, against reference coverage.

use crate::geometry::{Matrix, Path, PixelRect, point, vector};
use crate::raster::coverage::Outlines;
use crate::raster::coverage::test_support::*;
use crate::simd::list_simd_levels;
use crate::stroke::{OutlineBuilder, PathStyle, StrokeStyle, split_path};
use crate::style::{FillRule, LineCap, LineJoin};
use fastrand::Rng;
use fearless_simd::Level;

const BOUNDS: PixelRect = PixelRect::new(0, 0, 150, 70);

/// Some vertices are outside [`BOUNDS`].
fn create_random_polygon(rng: &mut Rng, vertex_count: usize) -> Polygon {
    (0..vertex_count).map(|_| point(rng.f64() * 190.0 - 20.0, rng.f64() * 110.0 - 20.0)).collect()
}

fn compute_max_error<T: Copy + Into<f64>>(actual: &[u8], expected: &[T]) -> f64 {
    assert_eq!(actual.len(), expected.len());
    actual
        .iter()
        .zip(expected)
        .map(|(&actual, &expected)| (f64::from(actual) - expected.into()).abs())
        .fold(0.0, f64::max)
}

#[test]
fn any_range_of_rows_matches_the_reference() {
    let polygons = [create_circle(point(70.3, 33.6), 40.0)];
    let expected = compute_exact_coverage(&polygons, FillRule::NonZero, BOUNDS);
    let outlines = [create_outlines(&polygons, FillRule::NonZero, BOUNDS)];
    for rows in [0..70, 0..1, 69..70, 3..67, 15..33] {
        let actual = rasterize_chunks(Level::new(), &outlines, BOUNDS.with_rows(rows.clone()));
        let error = compute_max_error(&actual, &expected[rows.start as usize * 150..rows.end as usize * 150]);
        assert!(error <= 1.5, "rows {rows:?} have error {error}");
    }
}

#[test]
fn self_intersecting_polygons_match_the_reference_at_every_simd_level() {
    let mut rng = Rng::with_seed(1);
    for rule in [FillRule::NonZero, FillRule::EvenOdd].repeat(4) {
        let polygons = [create_random_polygon(&mut rng, 12)];
        let outlines = [create_outlines(&polygons, rule, BOUNDS)];
        let actual = rasterize_chunks(Level::new(), &outlines, BOUNDS);
        let error = compute_max_error(&actual, &compute_exact_coverage(&polygons, rule, BOUNDS));
        assert!(error <= 24.0, "{rule:?} has error {error}");
        assert!(list_simd_levels().into_iter().all(|level| rasterize_chunks(level, &outlines, BOUNDS) == actual));
    }
}

/// The coverage of the whole path and of its chunks. Asserts that the order of the chunks is irrelevant.
fn rasterize_whole_and_split(path: &Path, style: &PathStyle, bounds: PixelRect) -> [Vec<u8>; 2] {
    let chunks = split_path(path.as_slice(), &Matrix::IDENTITY, style).expect("the path is long enough to split");
    let mut builder = OutlineBuilder::default();
    let mut chunks: Vec<_> = chunks
        .iter()
        .map(|chunk| {
            let mut outlines = Outlines::default();
            outlines.add_chunk(&mut builder, chunk, &Matrix::IDENTITY, style, bounds);
            outlines
        })
        .collect();
    let split = rasterize_chunks(Level::new(), &chunks, bounds);
    chunks.reverse();
    assert!(rasterize_chunks(Level::new(), &chunks, bounds) == split);
    [rasterize_chunks(Level::new(), &[build_outlines(path, style, bounds)], bounds), split]
}

#[test]
fn splitting_between_subpaths_changes_no_pixel() {
    let mut rng = Rng::with_seed(1);
    let mut polygons = vec![];
    for center in create_random_polygon(&mut rng, 6000) {
        polygons.push((0..3).map(|_| center + vector(rng.f64(), rng.f64()) * 2.0).collect());
    }
    for rule in [FillRule::NonZero, FillRule::EvenOdd] {
        let [whole, split] = rasterize_whole_and_split(&create_path(&polygons), &PathStyle::Fill(rule), BOUNDS);
        assert!(whole == split, "{rule:?} differs by {}", compute_max_error(&split, &whole));
    }
}

#[test]
fn splitting_a_stroke_leaves_no_seam() {
    let bounds = PixelRect::from_size(4200, 16);
    let polyline = (0..4200).map(|x| point(f64::from(x), 8.0 + 3.0 * (f64::from(x) / 9.0).sin())).collect();
    let path = create_path(&[polyline]);
    for (width, join) in [(0.5, LineJoin::Miter), (1.0, LineJoin::Round), (4.0, LineJoin::Bevel)] {
        let stroke = StrokeStyle {
            transform: Matrix::IDENTITY,
            width,
            cap: LineCap::Butt,
            join,
            miter_limit: 10.0,
            dashes: None,
        };
        let [whole, split] = rasterize_whole_and_split(&path, &PathStyle::Stroke(stroke), bounds);
        // A pixel on a cut is ambiguous, so it can differ by the sampling error.
        let difference = compute_max_error(&split, &whole);
        assert!(difference <= 8.0, "width {width} differs by {difference}");
    }
}
