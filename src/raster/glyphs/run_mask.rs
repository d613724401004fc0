//! Accumulates the coverage of a run's glyphs in one mask, so that the run is composited once.

use super::glyph_mask::{CHUNK_WIDTH, Chunk, GlyphMask, create_shape, get_row};
use super::placement::{MAX_PATH_GLYPH_COUNT, compute_run_bounds, get_outline_bounds};
use crate::geometry::{Matrix, Path, PixelRect};
use crate::raster::coverage::rasterize;
use crate::stroke::StrokeStyle;
use crate::surface::AlphaMask;
use crate::text::GlyphRun;
use fearless_simd::Level;

/// A variant of a glyph mask, at its position in device space.
pub(super) struct PlacedMask<'a> {
    pub bounds: PixelRect,
    chunks: &'a [Chunk],
}

impl<'a> PlacedMask<'a> {
    #[inline]
    pub fn new(mask: &'a GlyphMask, variant_index: usize, [x, y]: [i32; 2]) -> Self {
        Self { bounds: mask.bounds.translate(x, y), chunks: mask.get_variant(variant_index) }
    }
}

/// Filled components are disjoint, so their coverage adds.
#[inline]
fn combine_fills(destination: u8, source: u8) -> u8 {
    destination.saturating_add(source)
}

/// The strokes of adjacent glyphs often overlap, so their coverage combines as in source-over compositing.
#[inline]
fn combine_strokes(destination: u8, source: u8) -> u8 {
    destination + ((u16::from(!destination) * u16::from(source) + 255) >> 8) as u8
}

/// Combines the rows of `masks` that are in `view`. Each mask must intersect `view`.
pub(super) fn accumulate_glyph_masks(masks: &[PlacedMask<'_>], is_stroke: bool, view: PixelRect) -> AlphaMask {
    if is_stroke { accumulate_with(masks, view, combine_strokes) } else { accumulate_with(masks, view, combine_fills) }
}

#[inline]
fn accumulate_with(masks: &[PlacedMask<'_>], view: PixelRect, combine: impl Fn(u8, u8) -> u8) -> AlphaMask {
    let clip_rows = |bounds: PixelRect| bounds.with_rows(bounds.top.max(view.top)..bounds.bottom.min(view.bottom));
    let output_bounds = masks.iter().map(|mask| mask.bounds).reduce(PixelRect::hull).map(clip_rows);
    let mut output = AlphaMask::new(output_bounds.unwrap_or(PixelRect::EMPTY));
    let stride = output.bounds.width();
    for PlacedMask { bounds, chunks } in masks {
        let visible = clip_rows(*bounds);
        let first_row = (visible.top - bounds.top) as usize;
        let start = output.get_pixel_index(visible.left, visible.top);
        for (column_index, column) in chunks.chunks_exact(bounds.height()).enumerate() {
            for (row_index, chunk) in column[first_row..][..visible.height()].iter().enumerate() {
                // The zero padding of a chunk may extend into the next row, where it changes nothing.
                let target =
                    &mut output.bytes[start + row_index * stride + column_index * CHUNK_WIDTH..][..CHUNK_WIDTH];
                let mut combined = [0; CHUNK_WIDTH];
                for x in 0..CHUNK_WIDTH {
                    combined[x] = combine(target[x], chunk[x]);
                }
                target.copy_from_slice(&combined);
            }
        }
    }
    output
}

/// Rasterizes the run without the cache, in batches of glyphs, so that memory does not grow with their number.
pub(super) fn rasterize_outlines(
    level: Level,
    run: &GlyphRun,
    transform: &Matrix,
    stroke: Option<&StrokeStyle>,
    view: PixelRect,
) -> AlphaMask {
    let bounds = compute_run_bounds(run, transform, stroke).intersection(view);
    if bounds.is_empty() {
        return AlphaMask::new(PixelRect::EMPTY);
    }
    let combine = if stroke.is_some() { combine_strokes } else { combine_fills };
    let mut output = AlphaMask::new(bounds);
    let mut glyphs = run.iter_plain_glyphs(transform, get_outline_bounds(stroke, bounds)).peekable();
    let mut path = Path::default();
    while glyphs.peek().is_some() {
        path.clear();
        for placed in glyphs.by_ref().take(MAX_PATH_GLYPH_COUNT) {
            path.append(&placed.glyph.path, &placed.transform);
        }
        let batch = rasterize(level, &create_shape(&path, &Matrix::IDENTITY, stroke.cloned()), bounds);
        for y in batch.bounds.rows() {
            let start = output.get_pixel_index(batch.bounds.left, y);
            for (target, source) in output.bytes[start..].iter_mut().zip(get_row(&batch, batch.bounds, y)) {
                *target = combine(*target, *source);
            }
        }
    }
    output
}
