//! The kernels that compute a tile of a mipmap.

use super::key::{AreaAxis, BoxAxis, MAX_PASS_SHIFT, Reduction};
use crate::geometry::PixelRect;
use crate::simd::{MAX_LANES, Pixels, dispatch, get_lane_count};
use crate::surface::{BAND_HEIGHT, Surface};
use fearless_simd::{Level, f32x4, prelude::*};
use fearless_simd_macros::simd;
use std::ops::Range;

/// The pixels that a mipmap is computed from.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub surface: &'a Surface,
    /// The position in `surface` of the input pixel `(0, 0)`.
    pub offset: [i32; 2],
}

/// Computed pixels in row-major order.
pub(super) struct Tile {
    pub pixels: Vec<u32>,
    pub stride: usize,
}

impl Input<'_> {
    /// The pixels from `(x, y)` to the end of the surface.
    #[cfg_attr(optimized, inline(always))]
    fn get_pixels_from(&self, x: i32, y: i32) -> &[u32] {
        &self.surface.pixels()[(y + self.offset[1]) as usize * self.surface.stride() + (x + self.offset[0]) as usize..]
    }

    fn is_known_transparent(&self, rect: PixelRect) -> bool {
        let rect = rect.translate(self.offset[0], self.offset[1]);
        let bands = rect.top as usize / BAND_HEIGHT..(rect.bottom as usize).div_ceil(BAND_HEIGHT);
        self.surface.dirty_rects()[bands].iter().all(|dirty_rect| dirty_rect.intersection(rect).is_empty())
    }
}

/// Computes the mipmap pixels of `rect`. Returns `None` if they are known to be transparent.
pub(super) fn downsample(level: Level, reduction: Reduction, input: Input<'_>, rect: PixelRect) -> Option<Tile> {
    if input.is_known_transparent(reduction.get_footprint(rect)) {
        return None;
    }
    let stride = rect.width().next_multiple_of(MAX_LANES);
    let mut tile = Tile { pixels: vec![0; stride * rect.height()], stride };
    match reduction {
        Reduction::Box(axes) => dispatch!(level, simd => apply_box_filter(simd, axes, input, rect, &mut tile)),
        Reduction::Area(axes) => dispatch!(level, simd => apply_area_filter(simd, axes, input, rect, &mut tile)),
    }
    Some(tile)
}

/// Sums the rows of each box, then adds adjacent columns until one is left. The sums are exact, in 16 bits a channel.
#[simd]
fn apply_box_filter<S: Simd>(
    simd: S,
    [x_axis, y_axis]: [BoxAxis; 2],
    input: Input<'_>,
    rect: PixelRect,
    tile: &mut Tile,
) {
    debug_assert!(x_axis.shift.max(y_axis.shift) <= MAX_PASS_SHIFT);
    // The boxes before this column are contiguous. At most one follows them.
    let contiguous_right = rect.right.min(x_axis.input_length >> x_axis.shift);
    let contiguous_length = ((contiguous_right - rect.left) as usize) << x_axis.shift;
    let mut red_blue = vec![0; (tile.stride << x_axis.shift) + MAX_LANES];
    let mut green_alpha = red_blue.clone();
    // Rows are added in pairs, so a box of one row counts it twice.
    let total_shift = x_axis.shift + y_axis.shift.max(1);
    let half = 1_u16 << (total_shift - 1);

    for (y, output_row) in rect.rows().zip(tile.pixels.chunks_exact_mut(tile.stride)) {
        let top = y_axis.get_box_start(y);
        let rows = top..top + (1 << y_axis.shift);
        let left = x_axis.get_box_start(rect.left);
        sum_rows(simd, input, left, rows.clone(), contiguous_length, [&mut red_blue, &mut green_alpha]);
        if contiguous_right < rect.right {
            let sums = [&mut red_blue[contiguous_length..], &mut green_alpha[contiguous_length..]];
            sum_rows(simd, input, x_axis.get_box_start(contiguous_right), rows, 1 << x_axis.shift, sums);
        }
        for shift in (0..x_axis.shift).rev() {
            add_adjacent_columns(simd, &mut red_blue[..tile.stride << (shift + 1)]);
            add_adjacent_columns(simd, &mut green_alpha[..tile.stride << (shift + 1)]);
        }
        let sums = red_blue.chunks_exact(get_lane_count::<S>()).zip(green_alpha.chunks_exact(get_lane_count::<S>()));
        for (output, (red_blue, green_alpha)) in output_row.chunks_exact_mut(get_lane_count::<S>()).zip(sums) {
            let red_blue = (load_channel_pairs(simd, red_blue) + half) >> total_shift;
            let green_alpha = (load_channel_pairs(simd, green_alpha) + half) >> total_shift;
            Pixels::<S>((red_blue | (green_alpha << 8)).bitcast()).store(output);
        }
    }
}

/// Stores the column sums of `rows` from column `left`, for `length` columns rounded up to whole SIMD vectors.
#[cfg_attr(optimized, inline(always))]
fn sum_rows<S: Simd>(
    simd: S,
    input: Input<'_>,
    left: i32,
    rows: Range<i32>,
    length: usize,
    [red_blue_sums, green_alpha_sums]: [&mut [u32]; 2],
) {
    let length = length.next_multiple_of(get_lane_count::<S>());
    for y in rows.clone().step_by(2) {
        let upper_row = input.get_pixels_from(left, y)[..length].chunks_exact(get_lane_count::<S>());
        let lower_row =
            input.get_pixels_from(left, (y + 1).min(rows.end - 1))[..length].chunks_exact(get_lane_count::<S>());
        let sums = red_blue_sums
            .chunks_exact_mut(get_lane_count::<S>())
            .zip(green_alpha_sums.chunks_exact_mut(get_lane_count::<S>()));
        for ((upper, lower), (red_blue_sum, green_alpha_sum)) in upper_row.zip(lower_row).zip(sums) {
            let upper = load_channel_pairs(simd, upper);
            let lower = load_channel_pairs(simd, lower);
            let mut red_blue = (upper & 0xff) + (lower & 0xff);
            let mut green_alpha = (upper >> 8) + (lower >> 8);
            if y != rows.start {
                red_blue += load_channel_pairs(simd, red_blue_sum);
                green_alpha += load_channel_pairs(simd, green_alpha_sum);
            }
            Pixels::<S>(red_blue.bitcast()).store(red_blue_sum);
            Pixels::<S>(green_alpha.bitcast()).store(green_alpha_sum);
        }
    }
}

/// Replaces the first half of `sums` with the sums of adjacent elements.
#[cfg_attr(optimized, inline(always))]
fn add_adjacent_columns<S: Simd>(simd: S, sums: &mut [u32]) {
    for index in (0..sums.len() / 2).step_by(get_lane_count::<S>()) {
        let (first, second) = sums[2 * index..][..2 * get_lane_count::<S>()].split_at(get_lane_count::<S>());
        let (even, odd) = Pixels::load(simd, first).0.deinterleave(Pixels::load(simd, second).0);
        Pixels::<S>(even + odd).store(&mut sums[index..]);
    }
}

#[cfg_attr(optimized, inline(always))]
fn load_channel_pairs<S: Simd>(simd: S, values: &[u32]) -> S::u16s {
    Pixels::load(simd, values).0.bitcast()
}

/// Resamples vertically and then horizontally, weighting each input pixel by the area that it covers.
#[simd]
fn apply_area_filter<S: Simd>(
    simd: S,
    [x_axis, y_axis]: [AreaAxis; 2],
    input: Input<'_>,
    rect: PixelRect,
    tile: &mut Tile,
) {
    let input_columns = x_axis.get_footprint(rect.left..rect.right);
    // For each output column, its first channel in `sums` and the range of its weights.
    let mut column_taps = Vec::with_capacity(rect.width());
    let mut weights = Vec::with_capacity(rect.width() + input_columns.len());
    for x in rect.left..rect.right {
        let footprint = x_axis.get_footprint(x..x + 1);
        let first_channel = (footprint.start - input_columns.start) as usize * 4;
        column_taps.push((first_channel, weights.len()..weights.len() + footprint.len()));
        weights.extend(footprint.map(|input_x| x_axis.compute_weight(x, input_x)));
    }

    let mut sums = vec![0.0; input_columns.len() * 4];
    for (y, output_row) in rect.rows().zip(tile.pixels.chunks_exact_mut(tile.stride)) {
        sums.fill(0.0);
        for input_y in y_axis.get_footprint(y..y + 1) {
            let weight = y_axis.compute_weight(y, input_y);
            let channels: &[u8] = bytemuck::cast_slice(input.get_pixels_from(input_columns.start, input_y));
            for (sum, &channel) in sums.iter_mut().zip(channels) {
                *sum += f32::from(channel) * weight;
            }
        }
        for (pixel, (first_channel, weight_range)) in output_row.iter_mut().zip(&column_taps) {
            // Starting from one half makes the truncation below round to nearest.
            let mut sum = f32x4::splat(simd, 0.5);
            for (column, &weight) in
                sums[*first_channel..].as_chunks::<4>().0.iter().zip(&weights[weight_range.clone()])
            {
                sum += f32x4::from_slice(simd, column) * weight;
            }
            let channels = simd.cvt_i32_f32x4(sum.min(255.0));
            *pixel = (channels[0] | channels[1] << 8 | channels[2] << 16 | channels[3] << 24) as u32;
        }
    }
}
