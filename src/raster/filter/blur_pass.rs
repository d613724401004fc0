//! One pass of a blur. Each output row is a vertical filter into a scratch row, then a horizontal filter along it.

use super::buffer::{ByteRows, PixelBuffer, Strip};
use super::kernel::{Kernel, MAX_TAP_COUNT, RoundingBias, convolve_row};
use crate::geometry::PixelRect;
use crate::scheduler::get_thread_count;
use crate::simd::{MAX_VECTOR_BYTES, dispatch};
use fearless_simd::{Level, prelude::*};
use fearless_simd_macros::simd;

/// A pass with at most this many output bytes times taps is faster than waking a thread.
const MAX_SERIAL_COST: usize = 1 << 21;

const DOWNSAMPLE_KERNEL: Kernel = Kernel::new_linear(0, 128);
/// An even and an odd output pixel lie a quarter of a pixel before and after the centre of their source pixel.
const UPSAMPLE_KERNELS: [Kernel; 2] = [Kernel::new_linear(-1, 64), Kernel::new_linear(0, 192)];

#[derive(Clone, Copy)]
pub(super) enum BlurPass {
    /// A 2 x 2 box filter.
    Downsample,
    Convolve {
        horizontal: Kernel,
        vertical: Kernel,
    },
    /// Bilinear interpolation to twice the size.
    Upsample,
}

impl BlurPass {
    /// Computes `output_bounds` of the result.
    pub fn write_output<B: PixelBuffer>(self, level: Level, source: B, output_bounds: PixelRect) -> B {
        let (tap_count, source_scale) = match &self {
            Self::Downsample => (4, 2),
            Self::Convolve { horizontal, .. } => (horizontal.weights().len(), 1),
            Self::Upsample => (2, 1),
        };
        let max_source_width = output_bounds.width() * source_scale + MAX_TAP_COUNT;
        let scratch_length = 2 * (max_source_width * B::CHANNEL_COUNT + 3 * MAX_VECTOR_BYTES);
        let cost = output_bounds.pixel_count() * B::CHANNEL_COUNT * tap_count;
        let mut output = B::new_transparent(output_bounds);
        let write_strip = move |strip: Strip<'_>, scratch: &mut [u8]| {
            dispatch!(level, simd => self.write_strip::<_, B>(simd, source.get_dirty_rows(), strip, scratch));
        };
        if cost > MAX_SERIAL_COST && get_thread_count() > 1 {
            output.write_strips_parallel(move |strip| write_strip(strip, &mut vec![0; scratch_length]));
        } else {
            let mut scratch = vec![0; scratch_length];
            output.write_strips(|strip| write_strip(strip, &mut scratch));
        }
        output
    }

    /// `scratch` is two rows. The first is written only in the columns of `source`, so its other bytes stay zero.
    #[simd]
    fn write_strip<S: Simd, B: PixelBuffer>(
        &self,
        simd: S,
        source: ByteRows<&[u8]>,
        strip: Strip<'_>,
        scratch: &mut [u8],
    ) {
        let vector_length = S::u8s::LEN;
        let bounds = strip.bounds;
        let (input_row, output_row) = scratch.split_at_mut(scratch.len() / 2);
        let input_columns = match self {
            Self::Downsample => bounds.left * 2..bounds.right * 2,
            Self::Convolve { horizontal, .. } => {
                let last_offset = horizontal.first_offset + horizontal.weights().len() as i32 - 1;
                bounds.left + horizontal.first_offset..bounds.right + last_offset
            }
            Self::Upsample => (bounds.left >> 1) - 1..(bounds.right >> 1) + 2,
        };
        let input_left = input_columns.start;
        let input_bounds = source.bounds.intersection(source.bounds.with_columns(input_columns));
        let input_length = input_bounds.width() * B::CHANNEL_COUNT;
        let output_length = bounds.width() * B::CHANNEL_COUNT;

        for (y, destination) in bounds.rows().zip(strip.bytes.chunks_mut(strip.stride)) {
            let (kernel, center_y) = match self {
                Self::Downsample => (&DOWNSAMPLE_KERNEL, y * 2),
                Self::Convolve { vertical, .. } => (vertical, y),
                Self::Upsample => (&UPSAMPLE_KERNELS[y as usize & 1], y >> 1),
            };
            let top = center_y + kernel.first_offset;
            let window = input_bounds.intersection(input_bounds.with_rows(top..top + kernel.weights().len() as i32));
            if window.is_empty() {
                continue;
            }
            let weights = &kernel.weights()[(window.top - top) as usize..][..window.height()];
            let start = (window.top - source.bounds.top) as usize * source.stride
                + (window.left - source.bounds.left) as usize * B::CHANNEL_COUNT;
            let sums = &mut input_row[(window.left - input_left) as usize * B::CHANNEL_COUNT..];
            let padded_sums = &mut sums[..input_length.next_multiple_of(vector_length)];
            convolve_row(simd, weights, &source.bytes[start..], source.stride, RoundingBias::HalfUp, padded_sums);
            sums[input_length..][..vector_length].fill(0);

            let row = match self {
                Self::Downsample => {
                    let row = &mut output_row[..output_length.next_multiple_of(vector_length)];
                    downsample_row::<S, B>(simd, input_row, row);
                    row
                }
                Self::Convolve { horizontal, .. } => {
                    let row = &mut output_row[..output_length.next_multiple_of(vector_length)];
                    convolve_row(simd, horizontal.weights(), input_row, B::CHANNEL_COUNT, RoundingBias::HalfDown, row);
                    row
                }
                Self::Upsample => {
                    let row = &mut output_row[..(output_length + B::CHANNEL_COUNT).next_multiple_of(2 * vector_length)];
                    upsample_row::<S, B>(simd, input_row, row);
                    &mut row[(bounds.left & 1) as usize * B::CHANNEL_COUNT..]
                }
            };
            destination[..output_length].copy_from_slice(&row[..output_length]);
        }
    }
}

/// Stores the mean of each pair of pixels in `input`.
#[cfg_attr(optimized, inline(always))]
fn downsample_row<S: Simd, B: PixelBuffer>(simd: S, input: &[u8], output: &mut [u8]) {
    let vector_length = S::u8s::LEN;
    for (pairs, means) in input.chunks_exact(2 * vector_length).zip(output.chunks_exact_mut(vector_length)) {
        let low = S::u8s::from_slice(simd, &pairs[..vector_length]);
        let high = S::u8s::from_slice(simd, &pairs[vector_length..]);
        let (even, odd) = if B::CHANNEL_COUNT == 1 {
            low.deinterleave(high)
        } else {
            let (even, odd) = low.bitcast::<S::u32s>().deinterleave(high.bitcast::<S::u32s>());
            (even.to_bytes(), odd.to_bytes())
        };
        average_rounding_down::<S>(even, odd).store_slice(means);
    }
}

/// Stores two pixels for each pixel of `input` after the first, interpolated a quarter of the way to its neighbours.
#[cfg_attr(optimized, inline(always))]
fn upsample_row<S: Simd, B: PixelBuffer>(simd: S, input: &[u8], output: &mut [u8]) {
    let vector_length = S::u8s::LEN;
    for (index, pairs) in output.chunks_exact_mut(2 * vector_length).enumerate() {
        let input = &input[index * vector_length..][..vector_length + 2 * B::CHANNEL_COUNT];
        let center = S::u8s::from_slice(simd, &input[B::CHANNEL_COUNT..][..vector_length]);
        let even = interpolate_quarter::<S>(center, S::u8s::from_slice(simd, &input[..vector_length]));
        let odd = interpolate_quarter::<S>(center, S::u8s::from_slice(simd, &input[2 * B::CHANNEL_COUNT..]));
        let (low, high) = if B::CHANNEL_COUNT == 1 {
            even.interleave(odd)
        } else {
            let (low, high) = even.bitcast::<S::u32s>().interleave(odd.bitcast::<S::u32s>());
            (low.to_bytes(), high.to_bytes())
        };
        low.store_slice(&mut pairs[..vector_length]);
        high.store_slice(&mut pairs[vector_length..]);
    }
}

/// `(3 * center + neighbor) / 4`, with ties rounded down.
#[cfg_attr(optimized, inline(always))]
fn interpolate_quarter<S: Simd>(center: S::u8s, neighbor: S::u8s) -> S::u8s {
    let average_rounded_up = (center | neighbor) - ((center ^ neighbor) >> 1);
    average_rounding_down::<S>(center, average_rounded_up)
}

#[cfg_attr(optimized, inline(always))]
fn average_rounding_down<S: Simd>(a: S::u8s, b: S::u8s) -> S::u8s {
    (a & b) + ((a ^ b) >> 1)
}
