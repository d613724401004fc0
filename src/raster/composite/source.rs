//! The sources of a composite, and the readers that load them one vector at a time.

use super::convergence::{
    NO_LIMIT, compute_ceiling, compute_zero_channel_ceiling, estimate_color_target, estimate_pixel_targets,
};
use crate::simd::{MAX_LANES, Pixels, Q15Factor};
use fearless_simd::Simd;

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    /// One premultiplied pixel.
    Color(u32),
    Pixels(Rows<'a, u32>),
}

/// A value for each pixel of a block. A whole vector can be read at any of them.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a, T> {
    pub values: &'a [T],
    pub stride: usize,
}

impl<T> Rows<'_, T> {
    #[cfg_attr(optimized, inline(always))]
    fn slice_values(self, x: usize, y: usize, length: usize) -> Self {
        // No image has 2^32 pixels, and a 32-bit start needs no overflow check.
        let start = (y * self.stride + x) as u32 as usize;
        Self { values: &self.values[start..start + length], ..self }
    }
}

pub(super) trait SourceReader: Copy {
    /// The reader for the row that starts at `(x, y)`, whose last vector is at `last_offset`. Its slices end with
    /// that vector, so the bounds checks move out of the loop.
    fn slice_row(self, x: usize, y: usize, last_offset: usize, lane_count: usize) -> Self;

    fn load_pixels<S: Simd>(self, simd: S, x: usize) -> Pixels<S>;

    /// The [`convergence`](super::convergence) ceiling at `x`. `source` is the vector there, after any scaling.
    fn get_ceiling<S: Simd>(self, simd: S, x: usize, source: Pixels<S>, destination: Pixels<S>) -> Pixels<S>;
}

/// A colour that needs no ceiling.
#[derive(Clone, Copy)]
pub(super) struct SolidColor(pub u32);

/// A colour of any alpha.
#[derive(Clone, Copy)]
pub(super) struct ConvergentColor {
    color: u32,
    target: u32,
}

#[derive(Clone, Copy)]
pub(super) struct WithOpacity<'a>(pub Rows<'a, u32>, pub u8);

#[derive(Clone, Copy)]
pub(super) struct WithCoverage<'a, R>(pub R, pub Rows<'a, u8>);

impl SourceReader for SolidColor {
    #[cfg_attr(optimized, inline(always))]
    fn slice_row(self, _: usize, _: usize, _: usize, _: usize) -> Self {
        self
    }

    #[cfg_attr(optimized, inline(always))]
    fn load_pixels<S: Simd>(self, simd: S, _: usize) -> Pixels<S> {
        Pixels::splat(simd, self.0)
    }

    #[cfg_attr(optimized, inline(always))]
    fn get_ceiling<S: Simd>(self, simd: S, _: usize, _: Pixels<S>, _: Pixels<S>) -> Pixels<S> {
        Pixels::splat(simd, NO_LIMIT)
    }
}

impl ConvergentColor {
    /// `scaled_color` is `color` times any uniform coverage, which does not change the target.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(color: u32, scaled_color: u32) -> Self {
        Self { color: scaled_color, target: estimate_color_target(color) }
    }
}

impl SourceReader for ConvergentColor {
    #[cfg_attr(optimized, inline(always))]
    fn slice_row(self, _: usize, _: usize, _: usize, _: usize) -> Self {
        self
    }

    #[cfg_attr(optimized, inline(always))]
    fn load_pixels<S: Simd>(self, simd: S, _: usize) -> Pixels<S> {
        Pixels::splat(simd, self.color)
    }

    #[cfg_attr(optimized, inline(always))]
    fn get_ceiling<S: Simd>(self, simd: S, _: usize, source: Pixels<S>, destination: Pixels<S>) -> Pixels<S> {
        compute_ceiling(source, destination, Pixels::splat(simd, self.target))
    }
}

impl SourceReader for Rows<'_, u32> {
    #[cfg_attr(optimized, inline(always))]
    fn slice_row(self, x: usize, y: usize, last_offset: usize, lane_count: usize) -> Self {
        self.slice_values(x, y, last_offset + lane_count)
    }

    #[cfg_attr(optimized, inline(always))]
    fn load_pixels<S: Simd>(self, simd: S, x: usize) -> Pixels<S> {
        Pixels::load(simd, &self.values[x..])
    }

    #[cfg_attr(optimized, inline(always))]
    fn get_ceiling<S: Simd>(self, _: S, _: usize, source: Pixels<S>, destination: Pixels<S>) -> Pixels<S> {
        compute_zero_channel_ceiling(source, destination)
    }
}

impl SourceReader for WithOpacity<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn slice_row(self, x: usize, y: usize, last_offset: usize, lane_count: usize) -> Self {
        Self(self.0.slice_row(x, y, last_offset, lane_count), self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn load_pixels<S: Simd>(self, simd: S, x: usize) -> Pixels<S> {
        self.0.load_pixels(simd, x).scale_channels(Q15Factor::splat(simd, self.1))
    }

    /// Scaling rounds dark channels to zero, so the target comes from the pixels before it.
    #[cfg_attr(optimized, inline(always))]
    fn get_ceiling<S: Simd>(self, simd: S, x: usize, source: Pixels<S>, destination: Pixels<S>) -> Pixels<S> {
        compute_ceiling(source, destination, estimate_pixel_targets(self.0.load_pixels(simd, x)))
    }
}

impl<R: SourceReader> SourceReader for WithCoverage<'_, R> {
    #[cfg_attr(optimized, inline(always))]
    fn slice_row(self, x: usize, y: usize, last_offset: usize, lane_count: usize) -> Self {
        Self(self.0.slice_row(x, y, last_offset, lane_count), self.1.slice_values(x, y, last_offset + MAX_LANES))
    }

    #[cfg_attr(optimized, inline(always))]
    fn load_pixels<S: Simd>(self, simd: S, x: usize) -> Pixels<S> {
        self.0.load_pixels(simd, x).scale_channels(Q15Factor::load(simd, &self.1.values[x..]))
    }

    #[cfg_attr(optimized, inline(always))]
    fn get_ceiling<S: Simd>(self, simd: S, x: usize, source: Pixels<S>, destination: Pixels<S>) -> Pixels<S> {
        self.0.get_ceiling(simd, x, source, destination)
    }
}
