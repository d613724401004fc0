//! Where and how a run is drawn. These functions rasterize nothing and read no cache.
//!
//! Throughout, `transform` maps the run to device pixels, `stroke` is `None` for a fill, and `view` holds the pixels
//! that the caller needs.

use crate::geometry::{Bounds, Matrix, Path, PixelRect, point};
use crate::stroke::StrokeStyle;
use crate::text::GlyphRun;

/// The maximum pixels per em at which the baseline is snapped, as in Chromium.
const MAX_SNAPPED_EM_SIZE: f64 = 256.0;
/// An upper bound, in pixels, of the distance that subpixel offsets move the edge of a glyph mask.
const MAX_GLYPH_OFFSET: f64 = 2.0;

/// The maximum distance, in pixels, from a cached glyph's origin to its outline.
pub(super) const MAX_CACHED_RADIUS: f64 = 256.0;
/// The maximum outset, in pixels, of a cached stroke.
const MAX_CACHED_OUTSET: f64 = 64.0;
/// The minimum width of a cached glyph's em, in pixels. The coverage of a narrower glyph is lost in 8-bit rounding.
const MIN_CACHED_EM_WIDTH: f64 = 0.25;
/// Limits on the visible glyphs of a run that is built from cached masks. They bound the memory of one call.
const MAX_CACHED_GLYPH_COUNT: usize = 1 << 14;
const MAX_CACHED_PIXEL_COUNT: f64 = (4 << 20) as f64;
/// The maximum number of glyphs in one path, which takes a few kilobytes a glyph to rasterize.
pub(super) const MAX_PATH_GLYPH_COUNT: usize = 1024;

/// The number of rows in a strip of a long rotated run.
const STRIP_HEIGHT: i32 = 64;
/// A run is split into strips if its bounding box has more than this many times the pixels of the strips.
const MIN_STRIP_GAIN: usize = 2;

/// Moves an axis-aligned baseline to a pixel boundary, which keeps horizontal stems sharp. Fills and strokes use the
/// same result, so a stroke lies on its fill.
#[inline]
pub(crate) fn snap_run_transform(run: &GlyphRun, transform: Matrix) -> Matrix {
    if run.font_size() * transform.compute_max_scale() > MAX_SNAPPED_EM_SIZE {
        return transform;
    }
    let Matrix { a, b, e, f, .. } = transform.snap_quarter_turn();
    let is_horizontal = b == 0.0;
    let is_vertical = a == 0.0;
    let round_half_up = |coordinate: f64| (coordinate + 0.5).floor();
    Matrix {
        e: if is_vertical { round_half_up(e) } else { e },
        f: if is_horizontal { round_half_up(f) } else { f },
        ..transform
    }
}

/// Conservative bounds of the pixels that the run covers, color glyphs included.
pub(crate) fn compute_run_bounds(run: &GlyphRun, transform: &Matrix, stroke: Option<&StrokeStyle>) -> PixelRect {
    let margin = get_ink_margin(stroke);
    PixelRect::from_bounds_round_out(transform.map_bounds(run.ink_bounds()).inflate(margin, margin))
}

/// Whether [`GlyphCache::rasterize_run`](super::GlyphCache::rasterize_run) suits the draw better than
/// [`build_run_path`]: either the glyphs are cacheable, or there are too many for one path.
pub(crate) fn prefers_mask(run: &GlyphRun, transform: &Matrix, stroke: Option<&StrokeStyle>, view: PixelRect) -> bool {
    let iter_visible_glyphs = || run.iter_plain_glyphs(transform, get_outline_bounds(stroke, view));
    is_cacheable(run, transform, stroke, view)
        || (run.glyph_count() > MAX_PATH_GLYPH_COUNT && iter_visible_glyphs().nth(MAX_PATH_GLYPH_COUNT).is_some())
}

/// The outlines, in device pixels, of the plain glyphs that may cover a pixel of `view`. The path may be empty.
pub(crate) fn build_run_path(
    run: &GlyphRun,
    transform: &Matrix,
    stroke: Option<&StrokeStyle>,
    view: PixelRect,
) -> Path {
    run.to_path(transform, get_outline_bounds(stroke, view))
}

/// Splits a long rotated run, whose bounding box is mostly empty, into strips with disjoint rows that together hold its
/// coverage in `view`. Each strip is a `view` for one mask. Returns `None` if a single mask is as cheap.
///
/// Separate draws of the strips equal one draw only under a bounded operator, with no shadow or filter.
pub(crate) fn split_mask_bounds(
    run: &GlyphRun,
    transform: &Matrix,
    stroke: Option<&StrokeStyle>,
    view: PixelRect,
) -> Option<Vec<PixelRect>> {
    if transform.preserves_axis_alignment() {
        return None;
    }
    let bounds = compute_run_bounds(run, transform, stroke).intersection(view);
    if bounds.height() <= 2 * STRIP_HEIGHT as usize || !is_cacheable(run, transform, stroke, view) {
        return None;
    }
    let margin = get_ink_margin(stroke);
    let Bounds { min, max } = run.ink_bounds();
    let corners = [min, point(max.x, min.y), max, point(min.x, max.y)].map(|corner| transform.map(corner));
    let compute_strip = |strip_index: i32| {
        let rows = bounds.with_rows(strip_index * STRIP_HEIGHT..(strip_index + 1) * STRIP_HEIGHT).intersection(bounds);
        let top = f64::from(rows.top) - margin;
        let bottom = f64::from(rows.bottom) + margin;
        // The end points of the parallelogram's edges, clipped to the rows.
        let clipped_points = (0..corners.len()).flat_map(|index| {
            let from = corners[index];
            let to = corners[(index + 1) % corners.len()];
            let crossings = [top, bottom].map(|y| (y - from.y) / (to.y - from.y));
            let crossings = crossings.into_iter().filter(|t| (0.0..=1.0).contains(t)).map(move |t| from.lerp(to, t));
            crossings.chain((top..=bottom).contains(&from.y).then_some(from))
        });
        rows.intersect_bounds(Bounds::from_points(clipped_points).inflate(margin, margin))
    };
    let strip_indices = bounds.top.div_euclid(STRIP_HEIGHT)..=(bounds.bottom - 1).div_euclid(STRIP_HEIGHT);
    let strips: Vec<_> = strip_indices.map(compute_strip).filter(|strip| !strip.is_empty()).collect();
    let strip_pixel_count: usize = strips.iter().map(|strip| strip.pixel_count()).sum();
    (bounds.pixel_count() / MIN_STRIP_GAIN > strip_pixel_count).then_some(strips)
}

/// Whether the run is built from cached glyph masks. The answer does not depend on the contents of the cache.
pub(super) fn is_cacheable(run: &GlyphRun, transform: &Matrix, stroke: Option<&StrokeStyle>, view: PixelRect) -> bool {
    let radius = get_component_radius(run, transform);
    let em_width = run.font_size() * (transform.a.abs() + transform.b.abs());
    let is_stroke_cacheable =
        |stroke: &StrokeStyle| stroke.dashes.is_none() && stroke.get_outset() <= MAX_CACHED_OUTSET;
    let fits_mask = radius <= MAX_CACHED_RADIUS && run.max_component_glyph_count() <= MAX_PATH_GLYPH_COUNT;
    if !(fits_mask && em_width >= MIN_CACHED_EM_WIDTH && stroke.is_none_or(is_stroke_cacheable)) {
        return false;
    }
    let mask_side = radius + 2.0 * stroke.map_or(0.0, StrokeStyle::radius);
    let max_count = ((MAX_CACHED_PIXEL_COUNT / (mask_side * mask_side)) as usize).min(MAX_CACHED_GLYPH_COUNT);
    run.component_count() <= max_count || {
        let mut visible_count = 0;
        run.for_each_component(transform, get_origin_bounds(run, transform, stroke, view), |_| visible_count += 1);
        visible_count <= max_count
    }
}

/// The bounds that contain the origin of every component that may cover a pixel of `view`.
pub(super) fn get_origin_bounds(
    run: &GlyphRun,
    transform: &Matrix,
    stroke: Option<&StrokeStyle>,
    view: PixelRect,
) -> Bounds {
    let radius = get_component_radius(run, transform);
    get_outline_bounds(stroke, view).inflate(radius, radius)
}

/// The bounds that the outline of a glyph must intersect to cover a pixel of `view`.
pub(super) fn get_outline_bounds(stroke: Option<&StrokeStyle>, view: PixelRect) -> Bounds {
    let margin = get_ink_margin(stroke);
    view.to_bounds().inflate(margin, margin)
}

/// The maximum distance from an outline to the pixels that it covers.
fn get_ink_margin(stroke: Option<&StrokeStyle>) -> f64 {
    stroke.map_or(0.0, StrokeStyle::get_outset) + MAX_GLYPH_OFFSET
}

/// [`GlyphRun::max_component_radius`] in device pixels.
fn get_component_radius(run: &GlyphRun, Matrix { a, b, c, d, .. }: &Matrix) -> f64 {
    run.max_component_radius() * (a.abs() + c.abs()).max(b.abs() + d.abs())
}
