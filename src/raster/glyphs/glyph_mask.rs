//! The cached coverage of one glyph, or of one connected component of glyphs.
//!
//! A small glyph is supersampled horizontally by [`SUBPIXEL_COUNT`]. A sliding box filter then gives its mask at every
//! horizontal subpixel offset for little more than the cost of one. A large glyph has a separate entry for each offset.

use super::glyph_key::{GlyphKey, SUBPIXEL_COUNT};
use crate::geometry::{Matrix, Path, PixelRect};
use crate::raster::coverage::{Shape, rasterize};
use crate::stroke::StrokeStyle;
use crate::style::FillRule;
use crate::surface::AlphaMask;
use fearless_simd::Level;
use std::sync::Arc;

/// The width of a chunk in pixels: one SIMD vector on every processor.
pub(super) const CHUNK_WIDTH: usize = 16;
/// The maximum pixels per em of a small glyph.
const MAX_SMALL_EM_SIZE: f32 = 24.0;

pub(super) type Chunk = [u8; CHUNK_WIDTH];

#[derive(Clone)]
pub(super) struct GlyphMask {
    /// Relative to the pixel that contains the glyph's origin.
    pub bounds: PixelRect,
    /// One variant for each horizontal subpixel offset if the glyph is small, or else a single variant. A variant's
    /// chunks are in column-major order, and rows are padded with zeros.
    chunks: Arc<[Chunk]>,
}

/// Splits `key` into the key of its [`GlyphMask`] and the index of its variant there.
#[inline]
pub(super) fn split_variant(mut key: GlyphKey) -> (GlyphKey, usize) {
    let variant_index = if is_small(key) { std::mem::take(&mut key.subpixel_x) } else { 0 };
    (key, variant_index.into())
}

#[inline]
fn is_small(key: GlyphKey) -> bool {
    key.get_em_size() <= MAX_SMALL_EM_SIZE
}

/// The fill of `path`, or its stroke if there is a `stroke`.
pub(super) fn create_shape<'a>(path: &'a Path, transform: &Matrix, stroke: Option<StrokeStyle>) -> Shape<'a> {
    match stroke {
        None => Shape::from_fill(path, transform, FillRule::NonZero),
        Some(stroke) => Shape::from_stroke(path, transform, &stroke),
    }
}

impl GlyphMask {
    /// Rasterizes `outline`, which is in ems, for a key from [`split_variant`].
    pub fn new(level: Level, outline: &Path, key: GlyphKey, stroke: Option<&StrokeStyle>) -> Self {
        let supersampling = Matrix::IDENTITY.scale(if is_small(key) { SUBPIXEL_COUNT } else { 1 }, 1);
        let stroke = stroke.map(|stroke| StrokeStyle { transform: supersampling * stroke.transform, ..stroke.clone() });
        let shape = create_shape(outline, &(supersampling * key.to_transform()), stroke);
        let source = rasterize(level, &shape, PixelRect::from_bounds_round_out(shape.bounds()));
        // The shape's bounds allow for the longest miters, so most of their margin is empty.
        match find_nonzero_bounds(&source) {
            None => Self { bounds: PixelRect::EMPTY, chunks: Arc::default() },
            Some(ink_bounds) if is_small(key) => Self::from_supersampled_mask(&source, ink_bounds),
            Some(ink_bounds) => Self::from_mask(&source, ink_bounds),
        }
    }

    #[inline]
    pub fn get_variant(&self, variant_index: usize) -> &[Chunk] {
        let chunk_count = count_chunks(self.bounds);
        &self.chunks[variant_index * chunk_count..][..chunk_count]
    }

    pub fn get_byte_size(&self) -> usize {
        size_of_val(&*self.chunks)
    }

    fn from_mask(source: &AlphaMask, bounds: PixelRect) -> Self {
        let mut chunks = vec![[0; CHUNK_WIDTH]; count_chunks(bounds)];
        for (row_index, y) in bounds.rows().enumerate() {
            let (full_chunks, remainder) = get_row(source, bounds, y).as_chunks();
            let mut targets = chunks[row_index..].iter_mut().step_by(bounds.height());
            full_chunks.iter().zip(&mut targets).for_each(|(chunk, target)| *target = *chunk);
            if let Some(target) = targets.next() {
                target[..remainder.len()].copy_from_slice(remainder);
            }
        }
        Self { bounds, chunks: chunks.into() }
    }

    fn from_supersampled_mask(source: &AlphaMask, ink_bounds: PixelRect) -> Self {
        const FACTOR: i32 = SUBPIXEL_COUNT as i32;
        // The last variant extends `FACTOR - 1` samples farther right, and the right edge rounds up.
        let [left, right] = [ink_bounds.left, ink_bounds.right + 2 * (FACTOR - 1)].map(|x| x.div_euclid(FACTOR));
        let bounds = ink_bounds.with_columns(left..right);
        let variant_stride = count_chunks(bounds);
        let mut chunks = vec![[0; CHUNK_WIDTH]; SUBPIXEL_COUNT * variant_stride];
        let mut padded_row = vec![0; bounds.width() * SUBPIXEL_COUNT];
        for (row_index, y) in bounds.rows().enumerate() {
            padded_row[ink_bounds.left.rem_euclid(FACTOR) as usize..][..ink_bounds.width()]
                .copy_from_slice(get_row(source, ink_bounds, y));
            let mut previous_samples = [0; SUBPIXEL_COUNT];
            let mut window_sum = 0;
            for (x, samples) in padded_row.as_chunks::<SUBPIXEL_COUNT>().0.iter().enumerate() {
                let chunk_index = x / CHUNK_WIDTH * bounds.height() + row_index;
                for step in 0..SUBPIXEL_COUNT {
                    window_sum = window_sum + usize::from(samples[step]) - usize::from(previous_samples[step]);
                    let variant_index = SUBPIXEL_COUNT - 1 - step;
                    chunks[chunk_index + variant_index * variant_stride][x % CHUNK_WIDTH] =
                        ((window_sum + SUBPIXEL_COUNT / 2) / SUBPIXEL_COUNT) as u8;
                }
                previous_samples = *samples;
            }
        }
        Self { bounds, chunks: chunks.into() }
    }
}

#[inline]
fn count_chunks(bounds: PixelRect) -> usize {
    bounds.width().div_ceil(CHUNK_WIDTH) * bounds.height()
}

/// Row `y` of `mask`, within the columns of `bounds`.
pub(super) fn get_row(mask: &AlphaMask, bounds: PixelRect, y: i32) -> &[u8] {
    &mask.bytes[mask.get_pixel_index(bounds.left, y)..][..bounds.width()]
}

fn find_nonzero_bounds(mask: &AlphaMask) -> Option<PixelRect> {
    let bounds = mask.bounds;
    let mut column_unions = vec![0; bounds.width()];
    // Whole rows are reduced with no early exit, so that the loops vectorize.
    let reduce_row = |y| {
        let row = get_row(mask, bounds, y);
        column_unions.iter_mut().zip(row).for_each(|(union, coverage)| *union |= coverage);
        row.iter().fold(0, |union, coverage| union | coverage)
    };
    let row_unions: Vec<u8> = bounds.rows().map(reduce_row).collect();
    let find_nonzero_range = |unions: &[u8], origin: i32| {
        let first = unions.iter().position(|union| *union != 0)?;
        let last = unions.iter().rposition(|union| *union != 0)?;
        Some(origin + first as i32..origin + last as i32 + 1)
    };
    let columns = find_nonzero_range(&column_unions, bounds.left)?;
    Some(bounds.with_columns(columns).with_rows(find_nonzero_range(&row_unions, bounds.top)?))
}
