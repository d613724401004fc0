//! One-dimensional convolution of bytes.

use crate::geometry::Vector;
use fearless_simd::prelude::*;

/// The largest standard deviation of a kernel. A larger blur runs on a downsampled image.
pub(super) const MAX_KERNEL_SIGMA: f64 = 4.8;

/// Three standard deviations on each side, the centre, and one tap for a fractional offset.
pub(super) const MAX_TAP_COUNT: usize = 2 * (3.0 * MAX_KERNEL_SIGMA + 0.5) as usize + 2;

/// With this sum of weights, a weighted sum of bytes fits in 16 bits, and a uniform colour stays exact.
const WEIGHT_SUM: u16 = 256;

#[derive(Clone, Copy, Debug)]
pub(super) struct Kernel {
    /// The position of the first tap, relative to the output pixel.
    pub first_offset: i32,
    weights: [u16; MAX_TAP_COUNT],
    tap_count: usize,
}

/// How a tie rounds. The vertical and horizontal filters use opposite biases, so that their errors cancel.
#[derive(Clone, Copy)]
pub(super) enum RoundingBias {
    HalfUp = 128,
    HalfDown = 127,
}

impl Kernel {
    /// Linear interpolation between two adjacent pixels.
    pub const fn new_linear(first_offset: i32, first_weight: u16) -> Self {
        let mut weights = [0; MAX_TAP_COUNT];
        weights[0] = first_weight;
        weights[1] = WEIGHT_SUM - first_weight;
        Self { first_offset, weights, tap_count: 2 }
    }

    /// The horizontal and vertical kernels of a Gaussian blur that also translates by `offset`.
    pub fn new_gaussians(sigma: f64, offset: Vector) -> [Self; 2] {
        let integer_offset = offset.floor();
        let fraction = offset - integer_offset;
        let mut horizontal = Self::new_gaussian(sigma, fraction.x);
        let mut vertical = if fraction.y == fraction.x { horizontal } else { Self::new_gaussian(sigma, fraction.y) };
        horizontal.first_offset -= integer_offset.x as i32;
        vertical.first_offset -= integer_offset.y as i32;
        [horizontal, vertical]
    }

    /// A Gaussian that also translates by `subpixel_offset`, from 0 to 1.
    fn new_gaussian(sigma: f64, subpixel_offset: f64) -> Self {
        // Linear interpolation contributes a variance of its own.
        let variance = (sigma * sigma - subpixel_offset * (1.0 - subpixel_offset)).max(0.0);
        let radius = (3.0 * sigma + 0.5) as usize;
        let densities = &mut [0.0; MAX_TAP_COUNT][..2 * radius + 2];
        // The ratio of adjacent densities is a geometric sequence, so one exponential gives them all.
        let decay = (-0.5 / variance).exp();
        let mut density = 1.0;
        let mut ratio = decay;
        for distance in 0..=radius {
            densities[radius - distance] = density;
            densities[radius + distance] = density;
            density *= ratio;
            ratio = ratio * decay * decay;
        }

        // Rounding the cumulative sum keeps the error at an edge under 1/512, whatever the number of taps.
        let scale = f64::from(WEIGHT_SUM) / densities.iter().sum::<f64>();
        let mut kernel = Self { first_offset: -(radius as i32) - 1, weights: [0; MAX_TAP_COUNT], tap_count: 0 };
        let mut density_sum = 0.0;
        let mut previous_weight_sum = 0;
        for &density in &*densities {
            let weight_sum = ((density_sum + density * subpixel_offset) * scale + 0.5) as u16;
            if weight_sum == 0 {
                kernel.first_offset += 1;
            } else if previous_weight_sum < WEIGHT_SUM {
                kernel.weights[kernel.tap_count] = weight_sum - previous_weight_sum;
                kernel.tap_count += 1;
            }
            density_sum += density;
            previous_weight_sum = weight_sum;
        }
        kernel
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn weights(&self) -> &[u16] {
        &self.weights[..self.tap_count]
    }
}

/// Sets `output[i]` to the sum of `weights[tap] * input[i + tap * tap_stride] / 256`.
///
/// `output` is a whole number of vectors.
#[cfg_attr(optimized, inline(always))]
pub(super) fn convolve_row<S: Simd>(
    simd: S,
    weights: &[u16],
    input: &[u8],
    tap_stride: usize,
    bias: RoundingBias,
    output: &mut [u8],
) {
    // Each sum is a dependency chain, so four interleaved sums take little longer than one.
    let (unrolled, remainder) = output.split_at_mut(output.len() - output.len() % (4 * S::u8s::LEN));
    convolve_vectors::<S, 4>(simd, weights, input, tap_stride, bias, unrolled);
    convolve_vectors::<S, 1>(simd, weights, &input[unrolled.len()..], tap_stride, bias, remainder);
}

#[cfg_attr(optimized, inline(always))]
fn convolve_vectors<S: Simd, const VECTOR_COUNT: usize>(
    simd: S,
    weights: &[u16],
    input: &[u8],
    tap_stride: usize,
    bias: RoundingBias,
    output: &mut [u8],
) {
    let vector_length = S::u8s::LEN;
    let chunk_length = VECTOR_COUNT * vector_length;
    for (index, output) in output.chunks_exact_mut(chunk_length).enumerate() {
        // Multiplying a pair of bytes at once adds the high byte's sum into `pair_sum`. It is subtracted at the end.
        let bias = S::u16s::splat(simd, bias as u16);
        let mut sums = [(bias, bias + (bias << 8)); VECTOR_COUNT];
        let mut start = index * chunk_length;
        for &weight in weights {
            let vectors = input[start..start + chunk_length].chunks_exact(vector_length);
            for ((high_sum, pair_sum), bytes) in sums.iter_mut().zip(vectors) {
                let pairs = S::u8s::from_slice(simd, bytes).bitcast::<S::u16s>();
                *pair_sum += pairs * weight;
                *high_sum += (pairs >> 8) * weight;
            }
            start += tap_stride;
        }
        for (&(high_sum, pair_sum), bytes) in sums.iter().zip(output.chunks_exact_mut(vector_length)) {
            (((pair_sum - (high_sum << 8)) >> 8) | (high_sum & 0xff00)).to_bytes().store_slice(bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_sum_to_one_and_their_centroid_is_the_offset() {
        const MAX_CENTROID_ERROR: f64 = 0.03;
        for sigma in (0..=480).map(|index| f64::from(index) / 100.0) {
            for offset in [0.0, 0.3, 0.999] {
                let kernel = Kernel::new_gaussian(sigma, offset);
                assert_eq!(kernel.weights().iter().sum::<u16>(), WEIGHT_SUM, "{kernel:?}");
                let taps = (kernel.first_offset..).zip(kernel.weights());
                let moment: i32 = taps.map(|(position, &weight)| position * i32::from(weight)).sum();
                let error = (f64::from(moment) / f64::from(WEIGHT_SUM) + offset).abs();
                assert!(error < MAX_CENTROID_ERROR, "sigma {sigma} and offset {offset} gave {kernel:?}");
            }
        }
    }
}
