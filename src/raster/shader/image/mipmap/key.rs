//! Mipmap selection, and the geometry that relates a mipmap to its input.

use crate::geometry::{Matrix, PixelRect};
use crate::paint::ImageSmoothingQuality;
use std::ops::Range;

/// One box filter pass reduces an axis by at most this power of two, so that its sums fit in 16 bits.
pub(super) const MAX_PASS_SHIFT: u32 = 4;
/// The input of the area filter has at least this many pixels for each output pixel along an axis that was reduced.
const MIN_AREA_FILTER_RATIO: u32 = 4;
/// A drawn length that exceeds an integer by less than this many pixels is rounded down.
const LENGTH_TOLERANCE: f64 = 1e-3;

/// Defines every pixel of a mipmap, given the image. Arrays are indexed by axis: x, then y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::raster::shader::image) struct MipmapKey {
    pub(super) source_rect: PixelRect,
    /// Box filters reduce `source_rect` by these powers of two, rounding up.
    shifts: [u32; 2],
    /// If present, the area filter then resamples the result to this size.
    area_size: Option<[u32; 2]>,
}

/// The filter that computes a mipmap from its input, which is its parent or the source rectangle.
#[derive(Clone, Copy)]
pub(super) enum Reduction {
    Box([BoxAxis; 2]),
    Area([AreaAxis; 2]),
}

/// Each output pixel is the average of `2^shift` input pixels.
#[derive(Clone, Copy)]
pub(super) struct BoxAxis {
    pub shift: u32,
    pub input_length: i32,
}

/// Each output pixel is the average of the input under it. The lengths of both kinds of pixel are in one integer unit.
#[derive(Clone, Copy)]
pub(super) struct AreaAxis {
    pub input_pixel_length: u64,
    pub output_pixel_length: u64,
}

impl MipmapKey {
    /// The mipmap to sample for `source_rect` under `transform`, or `None` if sampling the image skips no pixel.
    ///
    /// `is_clamped` is false for a pattern, whose edges must lie on pixel boundaries of the mipmap.
    pub fn select(
        source_rect: PixelRect,
        transform: &Matrix,
        quality: ImageSmoothingQuality,
        is_clamped: bool,
    ) -> Option<Self> {
        let is_high_quality = quality == ImageSmoothingQuality::High;
        let min_direct_scale = if is_high_quality { 1.0 } else { 0.5 };
        let &Matrix { a, b, c, d, .. } = transform;
        let squared_scales = [a * a + b * b, c * c + d * d];
        if !squared_scales.iter().any(|&squared_scale| squared_scale < min_direct_scale * min_direct_scale) {
            return None;
        }
        let source_size = get_size(source_rect);
        let drawn_size = [0, 1].map(|axis| {
            let length = f64::from(source_size[axis]) * squared_scales[axis].sqrt();
            ((length - LENGTH_TOLERANCE).ceil() as u32).clamp(1, source_size[axis])
        });
        // A reduction by powers of two serves many scales, so a zoom reads the image only when it crosses one.
        let shifts = [0, 1].map(|axis| (source_size[axis] / drawn_size[axis]).ilog2());
        let box_key = Self { source_rect, shifts, area_size: None };
        let size = if is_high_quality { drawn_size } else { box_key.get_size() };
        if size == source_size {
            return None;
        }
        let is_divisible = [0, 1].map(|axis| size[axis] << shifts[axis]) == source_size;
        if is_divisible || (is_clamped && !is_high_quality) {
            return Some(box_key);
        }
        let shifts = [0, 1].map(|axis| (source_size[axis] / size[axis] / MIN_AREA_FILTER_RATIO).max(1).ilog2());
        Some(Self { source_rect, shifts, area_size: Some(size) })
    }

    pub fn get_bounds(&self) -> PixelRect {
        let [width, height] = self.get_size();
        PixelRect::from_size(width, height)
    }

    /// Converts `transform` from the pixels of the image to those of the mipmap.
    pub fn adjust_transform(&self, transform: &Matrix) -> Matrix {
        let [x_scale, y_scale] = self.get_pixel_size();
        transform.translate(self.source_rect.left, self.source_rect.top).scale(x_scale, y_scale)
    }

    /// The size of a mipmap pixel, in pixels of the image.
    pub(super) fn get_pixel_size(&self) -> [f64; 2] {
        [0, 1].map(|axis| match self.area_size {
            Some(size) => f64::from(get_size(self.source_rect)[axis]) / f64::from(size[axis]),
            None => f64::from(1 << self.shifts[axis]),
        })
    }

    /// The mipmap that this one is computed from, or `None` if it is computed from the image.
    pub(super) fn get_parent(&self) -> Option<Self> {
        let parent = self.get_input();
        (parent.shifts != [0, 0]).then_some(parent)
    }

    pub(super) fn get_reduction(&self) -> Reduction {
        let input = self.get_input();
        match self.area_size {
            None => Reduction::Box([0, 1].map(|axis| BoxAxis {
                shift: self.shifts[axis] - input.shifts[axis],
                input_length: input.get_size()[axis] as i32,
            })),
            // In this unit, a pixel of the image has length `size[axis]`.
            Some(size) => Reduction::Area([0, 1].map(|axis| AreaAxis {
                input_pixel_length: u64::from(size[axis]) << self.shifts[axis],
                output_pixel_length: get_size(self.source_rect)[axis].into(),
            })),
        }
    }

    fn get_input(&self) -> Self {
        let shifts = match self.area_size {
            Some(_) => self.shifts,
            None => self.shifts.map(|shift| shift.saturating_sub(1) / MAX_PASS_SHIFT * MAX_PASS_SHIFT),
        };
        Self { shifts, area_size: None, ..*self }
    }

    fn get_size(&self) -> [u32; 2] {
        let source_size = get_size(self.source_rect);
        self.area_size.unwrap_or_else(|| [0, 1].map(|axis| source_size[axis].div_ceil(1 << self.shifts[axis])))
    }
}

fn get_size(rect: PixelRect) -> [u32; 2] {
    [rect.width() as u32, rect.height() as u32]
}

impl Reduction {
    /// The input pixels that the output pixels of the non-empty `rect` depend on.
    pub fn get_footprint(self, rect: PixelRect) -> PixelRect {
        let get_range = |axis: usize, output: Range<i32>| match self {
            Self::Box(axes) => axes[axis].get_footprint(output),
            Self::Area(axes) => axes[axis].get_footprint(output),
        };
        rect.with_columns(get_range(0, rect.left..rect.right)).with_rows(get_range(1, rect.rows()))
    }
}

impl BoxAxis {
    /// The first input pixel of an output pixel.
    ///
    /// If the input length is not divisible, the last box is moved back to end at the edge. A partial box would give
    /// the few pixels in it too much weight.
    pub fn get_box_start(self, output_index: i32) -> i32 {
        (output_index << self.shift).min(self.input_length - (1 << self.shift))
    }

    fn get_footprint(self, output: Range<i32>) -> Range<i32> {
        self.get_box_start(output.start)..self.get_box_start(output.end - 1) + (1 << self.shift)
    }
}

impl AreaAxis {
    pub fn get_footprint(self, output: Range<i32>) -> Range<i32> {
        let start = output.start as u64 * self.output_pixel_length / self.input_pixel_length;
        let end = (output.end as u64 * self.output_pixel_length).div_ceil(self.input_pixel_length);
        start as i32..end as i32
    }

    /// The fraction of an output pixel that an input pixel of its footprint covers.
    pub fn compute_weight(self, output_index: i32, input_index: i32) -> f32 {
        let output_start = output_index as u64 * self.output_pixel_length;
        let input_start = input_index as u64 * self.input_pixel_length;
        let end = (output_start + self.output_pixel_length).min(input_start + self.input_pixel_length);
        (end - output_start.max(input_start)) as f32 / self.output_pixel_length as f32
    }
}
