//! Loading the texture pixels of taps: by shuffles where they are adjacent, and by gathers elsewhere.

use super::filter::{PixelsI16, Taps};
use crate::raster::shader::lanes::{duplicate_low_halves, gather_in_place};
use crate::simd::{MAX_LANES, Pixels, get_lane_count};
use crate::surface::Surface;
use fearless_simd::prelude::*;

/// The maximum number of SIMD vectors in a [`TapBatch`]. Every SIMD level has at least this many lanes.
pub(super) const BATCH_SIZE: usize = 4;

/// The texture columns of one SIMD vector of an axis-aligned image, which are the same in every row.
pub(super) struct ColumnStrip<S: Simd, const N: usize> {
    taps: Taps<S, N>,
    load_mode: LoadMode,
    /// The start columns of two loads: the first starts at the minimum column, and the second ends at the maximum.
    load_starts: [usize; 2],
    /// For each tap, the byte indices into those loads.
    shuffles: [S::u8s; N],
}

/// How a texture row is read to obtain all the columns of a strip.
#[derive(Clone, Copy)]
enum LoadMode {
    OneVector,
    /// The scale is at least one half, or the columns wrap.
    TwoVectors,
    Gather,
}

impl<S: Simd, const N: usize> ColumnStrip<S, N> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(taps: Taps<S, N>) -> Self {
        let lane_count = get_lane_count::<S>() as u32;
        let mut min = taps.indices[0];
        let mut max = taps.indices[0];
        for &columns in &taps.indices[1..] {
            min = min.min(columns);
            max = max.max(columns);
        }
        let first_start = min.reduce_min();
        let second_start = (max.reduce_max() + 1).saturating_sub(lane_count);
        let mut shuffles = [min.to_bytes(); N];
        let mut fits_two_vectors = true;
        for (shuffle, &columns) in shuffles.iter_mut().zip(&taps.indices) {
            let is_in_first = columns.simd_lt(first_start + lane_count);
            fits_two_vectors &= (is_in_first | columns.simd_ge(second_start)).all_true();
            let lane_indices = is_in_first.select(columns - first_start, columns + lane_count - second_start);
            *shuffle = (duplicate_low_halves::<S>(lane_indices * 0x0404).bitcast::<S::u32s>() | 0x0302_0100).to_bytes();
        }
        let load_mode = if second_start <= first_start {
            LoadMode::OneVector
        } else if fits_two_vectors {
            LoadMode::TwoVectors
        } else {
            LoadMode::Gather
        };
        Self { taps, load_mode, load_starts: [first_start as usize, second_start as usize], shuffles }
    }

    /// Filters one texture row horizontally. The row after the last is transparent.
    #[cfg_attr(optimized, inline(always))]
    pub fn filter_row(&self, simd: S, texture: &Surface, row_index: u32) -> PixelsI16<S> {
        let mut tap_pixels = [PixelsI16::new::<N>(S::u32s::splat(simd, 0)); N];
        if row_index == texture.height() {
            return tap_pixels[0];
        }
        let row = &texture.pixels()[row_index as usize * texture.stride()..];
        let first = Pixels::load(simd, &row[self.load_starts[0]..]).0;
        match self.load_mode {
            LoadMode::OneVector => {
                for (pixels, &shuffle) in tap_pixels.iter_mut().zip(&self.shuffles) {
                    *pixels = PixelsI16::new::<N>(first.swizzle_dyn(shuffle));
                }
            }
            LoadMode::TwoVectors => {
                let second = Pixels::load(simd, &row[self.load_starts[1]..]).0;
                for (pixels, &shuffle) in tap_pixels.iter_mut().zip(&self.shuffles) {
                    *pixels = PixelsI16::new::<N>(first.concat_swizzle_dyn(second, shuffle));
                }
            }
            LoadMode::Gather => {
                for (pixels, mut values) in tap_pixels.iter_mut().zip(self.taps.indices) {
                    gather_in_place(row, values.as_mut_slice());
                    *pixels = PixelsI16::new::<N>(values);
                }
            }
        }
        PixelsI16::compute_weighted_sum(&tap_pixels, &self.taps.weights)
    }
}

/// The taps of a few SIMD vectors of samples at arbitrary positions.
///
/// They are gathered together through memory, which is about twice as fast as extracting and inserting each lane.
pub(super) struct TapBatch<S: Simd, const N: usize> {
    /// Pixel indices, which the pixels then replace. If `N > 1`, horizontally adjacent taps are interleaved.
    values: [[[[u32; MAX_LANES]; N]; N]; BATCH_SIZE],
    /// Horizontal and vertical.
    weights: [[[S::i16s; N]; 2]; BATCH_SIZE],
}

impl<S: Simd, const N: usize> TapBatch<S, N> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(simd: S) -> Self {
        Self {
            values: [[[[0; MAX_LANES]; N]; N]; BATCH_SIZE],
            weights: [[[S::i16s::splat(simd, 0); N]; 2]; BATCH_SIZE],
        }
    }

    /// The values from one tap of one SIMD vector to the end of the batch.
    #[cfg_attr(optimized, inline(always))]
    fn get_values_from(&mut self, vector_index: usize, row: usize, column: usize) -> &mut [u32] {
        let values = self.values.as_flattened_mut().as_flattened_mut().as_flattened_mut();
        &mut values[((vector_index * N + row) * N + column) * get_lane_count::<S>()..]
    }

    /// Fetches `vector_count` SIMD vectors. `compute_taps` returns the horizontal and vertical taps of each.
    #[cfg_attr(optimized, inline(always))]
    pub fn fetch_taps(
        &mut self,
        simd: S,
        texture: &Surface,
        vector_count: usize,
        compute_taps: impl Fn(usize) -> [Taps<S, N>; 2],
    ) {
        let pixels = texture.pixels();
        // The last two pixels are padding, which stands for the transparent row after the last.
        let max_index = pixels.len() as u32 - 2;
        let mut gaps = S::u32s::splat(simd, 0);
        for vector_index in 0..vector_count {
            let [x_taps, y_taps] = compute_taps(vector_index);
            self.weights[vector_index] = [x_taps.weights, y_taps.weights];
            for (row, &row_indices) in y_taps.indices.iter().enumerate() {
                let row_start = row_indices * texture.stride() as u32;
                for column in (0..N).step_by(2) {
                    let left = (row_start + x_taps.indices[column]).min(max_index);
                    if N == 1 {
                        Pixels::<S>(left).store(self.get_values_from(vector_index, row, column));
                        continue;
                    }
                    gaps |= x_taps.indices[column + 1] - x_taps.indices[column] - 1;
                    let right = (row_start + x_taps.indices[column + 1]).min(max_index);
                    let (even, odd) = transpose_lane_pairs::<S>(left, right);
                    Pixels::<S>(even).store(self.get_values_from(vector_index, row, column));
                    Pixels::<S>(odd).store(self.get_values_from(vector_index, row, column + 1));
                }
            }
        }
        let indices = &mut self.get_values_from(0, 0, 0)[..vector_count * N * N * get_lane_count::<S>()];
        if N > 1 && gaps.simd_eq(0).all_true() {
            gather_pairs_in_place(pixels, indices);
        } else {
            gather_in_place(pixels, indices);
        }
    }

    /// Filters one of the fetched SIMD vectors.
    #[cfg_attr(optimized, inline(always))]
    pub fn filter_vector(&mut self, simd: S, vector_index: usize) -> PixelsI16<S> {
        let mut filtered_rows = [PixelsI16::<S>::new::<N>(S::u32s::splat(simd, 0)); N];
        for (row, filtered_row) in filtered_rows.iter_mut().enumerate() {
            let mut taps = [*filtered_row; N];
            for column in (0..N).step_by(2) {
                let even = Pixels::load(simd, self.get_values_from(vector_index, row, column)).0;
                if N == 1 {
                    return PixelsI16::new::<N>(even);
                }
                let odd = Pixels::load(simd, self.get_values_from(vector_index, row, column + 1)).0;
                let (left, right) = transpose_lane_pairs::<S>(even, odd);
                taps[column] = PixelsI16::new::<N>(left);
                taps[column + 1] = PixelsI16::new::<N>(right);
            }
            *filtered_row = PixelsI16::compute_weighted_sum(&taps, &self.weights[vector_index][0]);
        }
        PixelsI16::compute_weighted_sum(&filtered_rows, &self.weights[vector_index][1])
    }
}

/// Interleaves the even lanes of both arguments, and then the odd ones. It is its own inverse, and needs no shuffle.
#[cfg_attr(optimized, inline(always))]
fn transpose_lane_pairs<S: Simd>(first: S::u32s, second: S::u32s) -> (S::u32s, S::u32s) {
    const LOW_MASK: u64 = u32::MAX as u64;
    let first = first.bitcast::<S::u64s>();
    let second = second.bitcast::<S::u64s>();
    let even = (first & LOW_MASK) | (second << 32);
    let odd = (first >> 32) | (second & !LOW_MASK);
    (even.bitcast(), odd.bitcast())
}

/// As [`gather_in_place`], for `indices` that are pairs of consecutive integers.
#[cfg_attr(optimized, inline(always))]
fn gather_pairs_in_place(pixels: &[u32], indices: &mut [u32]) {
    let Some(max_index) = pixels.len().checked_sub(2) else { return };
    for chunk in indices.as_chunks_mut::<8>().0 {
        for pair in chunk.as_chunks_mut::<2>().0 {
            let index = pair[0] as usize;
            // One comparison, where slicing would make two.
            assert!(index <= max_index);
            pair.copy_from_slice(&pixels[index..index + 2]);
        }
    }
}
