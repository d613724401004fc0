//! Converts rows of a surface to filtered PNG scanlines.

use crate::codec::deflate::LOOKAHEAD_BYTES;
use crate::simd::{Pixels, get_lane_count};
use crate::surface::{BAND_HEIGHT, Surface, drop_alpha, unpremultiply};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use std::ops::Range;

/// A PNG filter type. The discriminant is the first byte of a scanline.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowFilter {
    /// Suits solid colors and their edges, which repeat exactly.
    None = 0,
    /// Suits gradients and photographs, which leave small residuals.
    Paeth = 4,
}

/// Scanlines with `PIXEL_SIZE` bytes a pixel: RGB or RGBA.
#[derive(Default)]
pub(super) struct ScanlineBuffer<const PIXEL_SIZE: usize> {
    bytes: Vec<u8>,
    /// The previous and the current row. Each starts with the zero pixel that the filter reads left of the image.
    unfiltered_rows: [Vec<u8>; 2],
}

impl<const PIXEL_SIZE: usize> ScanlineBuffer<PIXEL_SIZE> {
    /// The size of a scanline in bytes, including its filter type.
    pub fn get_row_size(surface: &Surface) -> usize {
        1 + surface.width() as usize * PIXEL_SIZE
    }

    /// Returns the scanlines of `rows`, followed by [`LOOKAHEAD_BYTES`] zeros.
    #[cfg_attr(optimized, inline(always))]
    pub fn filter_rows<S: Simd>(&mut self, simd: S, surface: &Surface, rows: Range<usize>, filter: RowFilter) -> &[u8] {
        let row_size = Self::get_row_size(surface);
        let total_size = rows.len() * row_size;
        self.bytes.resize(total_size + LOOKAHEAD_BYTES, 0);
        let [previous, current] = &mut self.unfiltered_rows;
        if filter == RowFilter::Paeth {
            current.resize(PIXEL_SIZE + row_size + LOOKAHEAD_BYTES, 0);
            previous.clear();
            previous.resize(current.len(), 0);
            if let Some(y) = rows.start.checked_sub(1) {
                Self::read_row(simd, surface, y, &mut previous[PIXEL_SIZE..][..row_size - 1]);
            }
        }
        for (index, y) in rows.enumerate() {
            self.bytes[index * row_size] = filter as u8;
            let row = &mut self.bytes[index * row_size + 1..];
            if filter == RowFilter::Paeth {
                Self::read_row(simd, surface, y, &mut current[PIXEL_SIZE..][..row_size - 1]);
                apply_paeth_filter::<S, PIXEL_SIZE>(
                    simd,
                    previous,
                    current,
                    &mut row[..row_size - 1 + LOOKAHEAD_BYTES],
                );
                std::mem::swap(previous, current);
            } else {
                Self::read_row(simd, surface, y, &mut row[..row_size - 1]);
            }
        }
        // Stale bytes from an earlier strip would affect the last matches, and make the output depend on scheduling.
        self.bytes[total_size..].fill(0);
        &self.bytes
    }

    /// Reads only the dirty columns, so that memory pages which were never written stay uncommitted.
    fn read_row<S: Simd>(simd: S, surface: &Surface, y: usize, row: &mut [u8]) {
        if PIXEL_SIZE == 3 {
            return drop_alpha(simd.level(), surface.row(y), row);
        }
        let columns = get_dirty_columns(surface, y);
        row[..columns.start * 4].fill(0);
        row[columns.end * 4..].fill(0);
        unpremultiply(simd.level(), &surface.row(y)[columns.clone()], &mut row[columns.start * 4..columns.end * 4]);
    }
}

/// The columns outside which row `y` is transparent.
pub(super) fn get_dirty_columns(surface: &Surface, y: usize) -> Range<usize> {
    let row_bounds = surface.bounds().with_rows(y as i32..y as i32 + 1);
    let dirty_rect = surface.dirty_rects()[y / BAND_HEIGHT].intersection(row_bounds);
    if dirty_rect.is_empty() { 0..0 } else { dirty_rect.left as usize..dirty_rect.right as usize }
}

/// Fills a whole number of SIMD vectors of `filtered`.
#[simd]
fn apply_paeth_filter<S: Simd, const PIXEL_SIZE: usize>(simd: S, previous: &[u8], current: &[u8], filtered: &mut [u8]) {
    let vector_size = S::u8s::LEN;
    let [lefts, values, upper_lefts, ups] =
        [current, &current[PIXEL_SIZE..], previous, &previous[PIXEL_SIZE..]].map(|row| row.chunks_exact(vector_size));
    for ((((output, left), value), upper_left), up) in
        filtered.chunks_exact_mut(vector_size).zip(lefts).zip(values).zip(upper_lefts).zip(ups)
    {
        let left = S::u8s::from_slice(simd, left);
        let up = S::u8s::from_slice(simd, up);
        let upper_left = S::u8s::from_slice(simd, upper_left);
        // The Paeth predictor is the neighbor nearest to `left + up - upper_left`. That is `upper_left` only if it is
        // between the other two, and neither is twice as far from it as the other.
        let min = left.min(up);
        let max = left.max(up);
        let distance_to_min = upper_left.saturating_sub(min);
        let distance_to_max = max.saturating_sub(upper_left);
        let predictor =
            distance_to_max.saturating_sub(distance_to_min).simd_ge(distance_to_min).select(max, upper_left);
        let predictor = distance_to_min.saturating_sub(distance_to_max).simd_ge(distance_to_max).select(min, predictor);
        (S::u8s::from_slice(simd, value) - predictor).store_slice(output);
    }
}

/// Selects Paeth if, in a sample of `rows`, over two thirds of the pixels that differ from their right neighbor are
/// close to the pixel above.
#[simd]
pub(super) fn select_filter<S: Simd>(simd: S, surface: &Surface, rows: Range<usize>) -> RowFilter {
    const MAX_SMOOTH_DIFFERENCE: u8 = 14;
    const SAMPLE_ROW_STEP: usize = 8;
    let mut change_count = 0;
    let mut smooth_count = 0;
    for y in rows.skip(1).step_by(SAMPLE_ROW_STEP) {
        let previous = &surface.pixels()[(y - 1) * surface.stride()..];
        let current = &surface.pixels()[y * surface.stride()..];
        // Pixels outside the dirty columns are all equal, so the counts depend on neither them nor the lane count.
        let columns = get_dirty_columns(surface, y);
        for x in (columns.start.saturating_sub(1)..columns.end).step_by(get_lane_count::<S>()) {
            let pixels = Pixels::load(simd, &current[x..]).0;
            let up = Pixels::load(simd, &previous[x..]).0.to_bytes();
            let is_change = pixels.simd_ne(Pixels::load(simd, &current[x + 1..]).0);
            let difference = pixels.to_bytes().max(up) - pixels.to_bytes().min(up);
            let is_smooth = difference.saturating_sub(MAX_SMOOTH_DIFFERENCE).bitcast::<S::u32s>().simd_eq(0);
            change_count += is_change.to_bitmask().count_ones();
            smooth_count += (is_change & is_smooth).to_bitmask().count_ones();
        }
    }
    if smooth_count * 3 > change_count * 2 { RowFilter::Paeth } else { RowFilter::None }
}
