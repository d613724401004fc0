//! Gaussian blur.
//!
//! A small sigma is a separable convolution. A large one uses an image pyramid: it downsamples by two, blurs the
//! result recursively, and upsamples. Each level has a quarter of the pixels, so the cost does not grow with sigma.

use super::blur_pass::BlurPass;
use super::buffer::PixelBuffer;
use super::kernel::{Kernel, MAX_KERNEL_SIGMA};
use crate::geometry::{PixelRect, Vector};
use fearless_simd::Level;

/// This sigma already blurs the largest canvas to transparent.
const MAX_SIGMA: f64 = 1e6;

/// A blur and a translation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blur {
    /// The standard deviation, in pixels.
    sigma: f64,
    offset: Vector,
}

impl Blur {
    pub fn new(sigma: f64, offset: Vector) -> Self {
        Self { sigma: sigma.min(MAX_SIGMA), offset }
    }

    /// Merges a second blur into this one. Their variances add.
    pub(super) fn add_sigma(&mut self, sigma: f64) {
        *self = Self::new(self.sigma.hypot(sigma), self.offset);
    }

    pub(super) fn scale_sigma(&mut self, scale: f64) {
        self.sigma *= scale;
    }

    /// The tail beyond three standard deviations amounts to a third of 1/255.
    pub(super) fn get_radius(self) -> f64 {
        3.0 * self.sigma
    }

    /// The rectangle that the pixels of `source_bounds` affect.
    pub fn get_output_bounds(self, source_bounds: PixelRect) -> PixelRect {
        self.translate_and_outset(source_bounds, self.offset)
    }

    /// The rectangle whose pixels affect `output_bounds`.
    pub fn get_source_bounds(self, output_bounds: PixelRect) -> PixelRect {
        self.translate_and_outset(output_bounds, -self.offset)
    }

    fn translate_and_outset(self, bounds: PixelRect, offset: Vector) -> PixelRect {
        if bounds.is_empty() {
            return PixelRect::EMPTY;
        }
        let radius = self.get_radius();
        PixelRect::from_bounds_round_out(bounds.to_bounds().translate(offset).inflate(radius, radius))
    }

    /// The part of the blurred `source` that is in `requested_bounds`.
    pub fn apply<B: PixelBuffer>(self, level: Level, source: B, requested_bounds: PixelRect) -> B {
        let bounds = requested_bounds.intersection(self.get_output_bounds(source.get_dirty_rows().bounds));
        if bounds.is_empty() { B::new_transparent(bounds) } else { self.run_passes(level, source, bounds) }
    }

    fn run_passes<B: PixelBuffer>(self, level: Level, source: B, output_bounds: PixelRect) -> B {
        if self.sigma <= MAX_KERNEL_SIGMA {
            let [horizontal, vertical] = Kernel::new_gaussians(self.sigma, self.offset);
            return BlurPass::Convolve { horizontal, vertical }.write_output(level, source, output_bounds);
        }
        // Downsampling adds a variance of 1/4, and upsampling one of 3/4.
        let half_size_blur = Self { sigma: (self.sigma * self.sigma - 1.0).sqrt() / 2.0, offset: self.offset / 2.0 };
        let downsampled_bounds = downsample_bounds(source.get_dirty_rows().bounds);
        let downsampled = BlurPass::Downsample.write_output(level, source, downsampled_bounds);
        let blurred = half_size_blur.run_passes(level, downsampled, downsample_bounds(output_bounds.inflate(1)));
        BlurPass::Upsample.write_output(level, blurred, output_bounds)
    }
}

/// Pixel pairs start at even canvas coordinates, so the result does not depend on the requested bounds.
fn downsample_bounds(PixelRect { left, top, right, bottom }: PixelRect) -> PixelRect {
    PixelRect::new(left >> 1, top >> 1, (right + 1) >> 1, (bottom + 1) >> 1)
}

#[cfg(test)]
mod tests {
    use super::super::OffscreenImage;
    use super::*;
    use crate::geometry::vector;
    use crate::simd::list_simd_levels;
    use crate::surface::AlphaMask;
    use std::ops::Range;

    const SOURCE_BOUNDS: PixelRect = PixelRect::new(-7, 3, 64, 40);
    const UNCLIPPED_BOUNDS: PixelRect = PixelRect::new(-500, -500, 500, 500);

    fn create_filled_buffer<B: PixelBuffer>(bounds: PixelRect, value: u8) -> B {
        let mut buffer = B::new_transparent(bounds);
        buffer.write_strips(|strip| {
            for row in strip.bytes.chunks_mut(strip.stride).take(strip.bounds.height()) {
                row[..bounds.width() * B::CHANNEL_COUNT].fill(value);
            }
        });
        buffer
    }

    fn get_byte<B: PixelBuffer>(buffer: &B, x: i32, y: i32) -> u8 {
        let rows = buffer.get_dirty_rows();
        rows.bytes[(y - rows.bounds.top) as usize * rows.stride + (x - rows.bounds.left) as usize * B::CHANNEL_COUNT]
    }

    /// Asserts that blurring a mask and an image at `level` gives the part of `expected` that is in `bounds`.
    fn assert_matches_mask(blur: Blur, level: Level, source: PixelRect, bounds: PixelRect, expected: &AlphaMask) {
        let mask = blur.apply(level, create_filled_buffer::<AlphaMask>(source, 200), bounds);
        let image = blur.apply(level, create_filled_buffer::<OffscreenImage>(source, 200), bounds);
        assert_eq!(mask.bounds, bounds.intersection(expected.bounds));
        for y in mask.bounds.rows() {
            for x in mask.bounds.left..mask.bounds.right {
                assert_eq!([get_byte(&mask, x, y), get_byte(&image, x, y)], [get_byte(expected, x, y); 2]);
            }
        }
    }

    /// The fraction of a Gaussian about `center` that falls on `pixels`.
    fn integrate_gaussian(sigma: f64, center: f64, pixels: Range<i32>) -> f64 {
        let sum_weights = |pixels: Range<i32>| -> f64 {
            pixels.map(|pixel| (-0.5 * ((f64::from(pixel) - center) / sigma).powi(2)).exp()).sum()
        };
        sum_weights(pixels) / sum_weights(-600..600)
    }

    #[test]
    fn a_blurred_rectangle_is_the_product_of_two_gaussian_integrals() {
        const MAX_MEAN_ERROR: f64 = 0.6;
        const MAX_CONVOLUTION_ERROR: f64 = 1.5;
        /// A pyramid also depends on where an edge lies in its coarse grid. Browsers' box blurs have an error of 7.
        const MAX_PYRAMID_ERROR: f64 = 3.5;
        for (sigma, offset_x) in
            [(0.5, 0.0), (1.0, -3.0), (4.7, 0.25), (4.9, 0.0), (5.0, 7.0), (9.8, -1.5), (20.0, 0.0), (70.0, 9.0)]
        {
            let source = create_filled_buffer::<AlphaMask>(SOURCE_BOUNDS, 255);
            let blurred = Blur::new(sigma, vector(offset_x, 5.0)).apply(Level::new(), source, UNCLIPPED_BOUNDS);
            let columns = blurred.bounds.left..blurred.bounds.right;
            let column_weights: Vec<_> = columns
                .clone()
                .map(|x| integrate_gaussian(sigma, f64::from(x) - offset_x, SOURCE_BOUNDS.left..SOURCE_BOUNDS.right))
                .collect();
            let mut max_error = 0.0f64;
            let mut total_error = 0.0;
            for y in blurred.bounds.rows() {
                let row_weight = integrate_gaussian(sigma, f64::from(y - 5), SOURCE_BOUNDS.rows());
                for (x, column_weight) in columns.clone().zip(&column_weights) {
                    let error = (f64::from(get_byte(&blurred, x, y)) - 255.0 * column_weight * row_weight).abs();
                    max_error = max_error.max(error);
                    total_error += error;
                }
            }
            let mean_error = total_error / blurred.bounds.pixel_count() as f64;
            let tolerance = if sigma > MAX_KERNEL_SIGMA { MAX_PYRAMID_ERROR } else { MAX_CONVOLUTION_ERROR };
            assert!(
                max_error < tolerance && mean_error < MAX_MEAN_ERROR,
                "sigma {sigma}: max error {max_error}, mean error {mean_error}"
            );
        }
    }

    #[test]
    fn output_is_independent_of_bounds_simd_level_and_channel_count() {
        for blur in [0.8, 3.0, 6.0, 33.0].map(|sigma| Blur::new(sigma, vector(1.25, 4.0))) {
            let expected = blur.apply(Level::new(), create_filled_buffer(SOURCE_BOUNDS, 200), UNCLIPPED_BOUNDS);
            for level in list_simd_levels() {
                assert_matches_mask(blur, level, SOURCE_BOUNDS, PixelRect::new(-9, 11, 22, 46), &expected);
            }
        }
    }

    #[test]
    fn parallel_and_serial_passes_give_the_same_bytes() {
        // All of it is large enough for parallel tasks, and a narrow column of it is not.
        let source = PixelRect::new(0, 0, 330, 300);
        let blur = Blur::new(4.5, vector(0.5, -2.0));
        let parallel = blur.apply(Level::new(), create_filled_buffer(source, 200), UNCLIPPED_BOUNDS);
        assert_matches_mask(blur, Level::new(), source, UNCLIPPED_BOUNDS.with_columns(-8..8), &parallel);
        assert_matches_mask(blur, Level::new(), source, UNCLIPPED_BOUNDS.with_columns(-8..99), &parallel);
    }
}
