//! The loops that sample a texture.

use super::axis::SampleAxis;
use super::fetch::{BATCH_SIZE, ColumnStrip, TapBatch};
use super::filter::{Filter, PixelsI16};
use crate::geometry::PixelRect;
use crate::raster::shader::lanes::get_lane_coordinates;
use crate::simd::{MAX_LANES, get_lane_count};
use crate::surface::Surface;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// The maximum number of rows in one call of a sampling loop.
const MAX_ROW_COUNT: usize = 32;

/// A mapping from device pixels to filtered samples of a texture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sampler {
    pub x: SampleAxis,
    pub y: SampleAxis,
    pub filter: Filter,
}

/// How the texture rows of a device row relate to those of the previous device row.
#[derive(Clone, Copy)]
enum RowReuse {
    All,
    AllButLast,
    None,
}

impl Sampler {
    /// A rectangle of the texture that contains every tap of the pixels of `bounds`.
    pub fn get_footprint(&self, bounds: PixelRect) -> PixelRect {
        let columns = self.x.get_footprint(bounds, self.filter);
        let rows = self.y.get_footprint(bounds, self.filter);
        PixelRect::EMPTY.with_columns(columns).with_rows(rows)
    }

    /// Up to four rectangles of the texture that together contain every tap of the pixels of `bounds`.
    pub fn iter_sampled_rects(&self, bounds: PixelRect) -> impl Iterator<Item = PixelRect> + Clone + use<> {
        let column_ranges = self.x.get_sampled_ranges(bounds, self.filter);
        let row_ranges = self.y.get_sampled_ranges(bounds, self.filter);
        let rects = row_ranges.into_iter().flat_map(move |rows| {
            column_ranges.clone().map(|columns| PixelRect::EMPTY.with_columns(columns).with_rows(rows.clone()))
        });
        rects.filter(|rect| !rect.is_empty())
    }

    /// The sampler for a copy of `crop_rect` of the texture. Pixels whose footprint is inside it do not change.
    pub fn crop(self, crop_rect: PixelRect) -> Self {
        Self { x: self.x.crop(crop_rect.left..crop_rect.right), y: self.y.crop(crop_rect.rows()), ..self }
    }

    /// Fills `buffer` with the pixels of `bounds`, and returns their stride.
    #[cfg_attr(optimized, inline(always))]
    pub fn sample<S: Simd>(&self, simd: S, texture: &Surface, bounds: PixelRect, buffer: &mut [u32]) -> usize {
        let stride = bounds.width().next_multiple_of(MAX_LANES);
        let is_axis_aligned = self.x.position.y_step == 0.0 && self.y.position.x_step == 0.0;
        for tile in bounds.split_rows(MAX_ROW_COUNT) {
            let buffer = &mut buffer[(tile.top - bounds.top) as usize * stride..];
            match (is_axis_aligned, self.filter) {
                (true, Filter::Nearest) => self.sample_axis_aligned::<S, 1>(simd, texture, tile, buffer, stride),
                (true, Filter::Bilinear) => self.sample_axis_aligned::<S, 2>(simd, texture, tile, buffer, stride),
                (true, Filter::Bicubic) => self.sample_axis_aligned::<S, 4>(simd, texture, tile, buffer, stride),
                (false, Filter::Nearest) => self.sample_affine::<S, 1>(simd, texture, tile, buffer, stride),
                (false, Filter::Bilinear) => self.sample_affine::<S, 2>(simd, texture, tile, buffer, stride),
                (false, Filter::Bicubic) => self.sample_affine::<S, 4>(simd, texture, tile, buffer, stride),
            }
        }
        stride
    }

    /// Filters separably, in strips one SIMD vector wide. A strip has the same texture columns in every row, and
    /// adjacent rows share texture rows, so each of those is filtered horizontally only once.
    #[simd]
    fn sample_axis_aligned<S: Simd, const N: usize>(
        &self,
        simd: S,
        texture: &Surface,
        bounds: PixelRect,
        buffer: &mut [u32],
        stride: usize,
    ) {
        let mut row_indices = [[0; MAX_ROW_COUNT]; N];
        let mut row_weights = [[0; MAX_ROW_COUNT]; N];
        for row in (0..bounds.height()).step_by(get_lane_count::<S>()) {
            let taps = self.y.compute_taps::<S, N>(self.y.position.evaluate_row_starts(simd, bounds.top + row as i32));
            for tap in 0..N {
                taps.indices[tap].store_slice(&mut row_indices[tap][row..][..get_lane_count::<S>()]);
                taps.weights[tap]
                    .bitcast::<S::u32s>()
                    .store_slice(&mut row_weights[tap][row..][..get_lane_count::<S>()]);
            }
        }
        let mut row_reuse = [RowReuse::None; MAX_ROW_COUNT];
        for row in 1..bounds.height() {
            if (0..N).all(|tap| row_indices[tap][row] == row_indices[tap][row - 1]) {
                row_reuse[row] = RowReuse::All;
            } else if (1..N).all(|tap| row_indices[tap - 1][row] == row_indices[tap][row - 1]) {
                row_reuse[row] = RowReuse::AllButLast;
            }
        }

        for column in (0..bounds.width()).step_by(get_lane_count::<S>()) {
            let columns: S::f32s = get_lane_coordinates(simd, bounds.left + column as i32).to_float();
            let positions = columns * self.x.position.x_step + self.x.position.constant;
            let strip = ColumnStrip::new(self.x.compute_taps::<S, N>(positions));
            let mut filtered_rows = [PixelsI16::new::<N>(S::u32s::splat(simd, 0)); N];
            for row in 0..bounds.height().min(MAX_ROW_COUNT) {
                match row_reuse[row] {
                    RowReuse::All => {}
                    RowReuse::AllButLast => {
                        for tap in 1..N {
                            filtered_rows[tap - 1] = filtered_rows[tap];
                        }
                        filtered_rows[N - 1] = strip.filter_row(simd, texture, row_indices[N - 1][row]);
                    }
                    RowReuse::None => {
                        for tap in 0..N {
                            filtered_rows[tap] = strip.filter_row(simd, texture, row_indices[tap][row]);
                        }
                    }
                }
                let mut weights = [S::i16s::splat(simd, 0); N];
                for tap in 1..N {
                    weights[tap] = S::u32s::splat(simd, row_weights[tap][row]).bitcast();
                }
                let pixels = PixelsI16::compute_weighted_sum(&filtered_rows, &weights).to_pixels::<N>();
                pixels.store(&mut buffer[row * stride + column..]);
            }
        }
    }

    /// Gathers every tap of every pixel, [`BATCH_SIZE`] rows at a time.
    #[simd]
    fn sample_affine<S: Simd, const N: usize>(
        &self,
        simd: S,
        texture: &Surface,
        bounds: PixelRect,
        buffer: &mut [u32],
        stride: usize,
    ) {
        let Self { x, y, .. } = *self;
        let mut batch = TapBatch::<S, N>::new(simd);
        for first_row in (0..bounds.height()).step_by(BATCH_SIZE) {
            let row_count = BATCH_SIZE.min(bounds.height() - first_row);
            let x_starts = x.position.evaluate_row_starts(simd, bounds.top + first_row as i32);
            let y_starts = y.position.evaluate_row_starts(simd, bounds.top + first_row as i32);
            for column in (0..bounds.width()).step_by(get_lane_count::<S>()) {
                let columns: S::f32s = get_lane_coordinates(simd, bounds.left + column as i32).to_float();
                let x_offsets = columns * x.position.x_step;
                let y_offsets = columns * y.position.x_step;
                batch.fetch_taps(
                    simd,
                    texture,
                    row_count,
                    #[cfg_attr(optimized, inline(always))]
                    |row| {
                        [
                            x.compute_taps::<S, N>(x_offsets + x_starts[row]),
                            y.compute_taps::<S, N>(y_offsets + y_starts[row]),
                        ]
                    },
                );
                for row in 0..row_count {
                    let pixels = batch.filter_vector(simd, row).to_pixels::<N>();
                    pixels.store(&mut buffer[(first_row + row) * stride + column..]);
                }
            }
        }
    }
}
