//! Helpers for the unit tests of this directory.

use super::{CoverageBuffer, CoverageRect, OutlineBand, Outlines, Rasterizer, Shape, rasterize};
use crate::geometry::{Matrix, Path, PixelRect, Point, vector};
use crate::simd::dispatch;
use crate::stroke::{OutlineBuilder, PathStyle};
use crate::style::FillRule;
use crate::surface::{AlphaMask, BAND_HEIGHT};
use fearless_simd::Level;
use std::f64::consts::TAU;

pub(super) type Polygon = Vec<Point>;

macro_rules! for_each_simd_level {
    ($simd:ident => $operation:expr) => {
        for level in $crate::simd::list_simd_levels() {
            $crate::simd::dispatch!(level, $simd => $operation);
        }
    };
}
pub(super) use for_each_simd_level;

pub(super) fn create_circle(center: Point, radius: f64) -> Polygon {
    let angles = (0..1024).map(|index| f64::from(index) * TAU / 1024.0);
    angles.map(|angle| center + vector(angle.cos(), angle.sin()) * radius).collect()
}

pub(super) fn create_path(polygons: &[Polygon]) -> Path {
    let mut path = Path::default();
    for polygon in polygons {
        path.move_to(polygon[0]);
        polygon[1..].iter().for_each(|&vertex| path.line_to(vertex));
    }
    path
}

pub(super) fn build_outlines(path: &Path, style: &PathStyle, bounds: PixelRect) -> Outlines {
    let mut outlines = Outlines::default();
    outlines.add(&mut OutlineBuilder::default(), path.as_slice(), &Matrix::IDENTITY, style, bounds);
    outlines
}

pub(super) fn create_outlines(polygons: &[Polygon], rule: FillRule, bounds: PixelRect) -> Outlines {
    build_outlines(&create_path(polygons), &PathStyle::Fill(rule), bounds)
}

/// This and the next three functions return the bytes of `bounds` in row-major order.
pub(super) fn copy_to_mask(buffer: &CoverageBuffer, bounds: PixelRect) -> Vec<u8> {
    copy_rects(buffer.iter_rects(), bounds)
}

fn copy_rects<'a>(rects: impl Iterator<Item = CoverageRect<'a>>, bounds: PixelRect) -> Vec<u8> {
    let mut mask = AlphaMask::new(bounds);
    rects.for_each(|rect| rect.copy_to(&mut mask));
    mask.bytes[..bounds.pixel_count()].to_vec()
}

pub(super) fn rasterize_shape(shape: &Shape<'_>, bounds: PixelRect) -> Vec<u8> {
    copy_rects([CoverageRect::from_mask(&rasterize(Level::new(), shape, bounds))].into_iter(), bounds)
}

/// `bounds` may be any range of the outlines' rows.
pub(super) fn rasterize_chunks(level: Level, chunks: &[Outlines], bounds: PixelRect) -> Vec<u8> {
    let rasterize_band = |rect| {
        let band = OutlineBand::from_chunks(chunks, rect);
        Rasterizer::with_pooled(|rasterizer| {
            copy_to_mask(
                dispatch!(level, simd => rasterizer.rasterize_outline(simd, band, &mut std::iter::empty())),
                rect,
            )
        })
    };
    bounds.split_rows(BAND_HEIGHT).flat_map(rasterize_band).collect()
}

/// Reference coverage from 0 to 255, exact in x and sampled in y. `bounds` starts at the origin.
pub(super) fn compute_exact_coverage(polygons: &[Polygon], rule: FillRule, bounds: PixelRect) -> Vec<f64> {
    const SCANLINES_PER_ROW: usize = 256;
    let mut scanlines = vec![vec![]; bounds.height() * SCANLINES_PER_ROW];
    let to_index =
        |y: f64| ((y * SCANLINES_PER_ROW as f64 - 0.5).ceil() as usize).min(bounds.height() * SCANLINES_PER_ROW);
    for (from, to) in polygons.iter().flat_map(|polygon| polygon.iter().zip(polygon.iter().cycle().skip(1))) {
        let indices = to_index(from.y.min(to.y))..to_index(from.y.max(to.y));
        for (index, crossings) in indices.clone().zip(&mut scanlines[indices]) {
            let t = ((index as f64 + 0.5) / SCANLINES_PER_ROW as f64 - from.y) / (to.y - from.y);
            crossings.push((from.lerp(*to, t).x, if from.y < to.y { 1 } else { -1 }));
        }
    }
    let mut coverage = vec![0.0; bounds.pixel_count()];
    for (index, mut crossings) in scanlines.into_iter().enumerate() {
        crossings.sort_by(|first, second| first.0.total_cmp(&second.0));
        let row = &mut coverage[index / SCANLINES_PER_ROW * bounds.width()..][..bounds.width()];
        let mut winding = 0;
        for &[(left, direction), (right, _)] in crossings.array_windows() {
            winding += direction;
            if rule.is_inside(winding) {
                for (x, pixel) in row.iter_mut().enumerate().take(right.ceil() as usize).skip(left as usize) {
                    *pixel += (right.min(x as f64 + 1.0) - left.max(x as f64)) * 255.0 / SCANLINES_PER_ROW as f64;
                }
            }
        }
    }
    coverage
}
