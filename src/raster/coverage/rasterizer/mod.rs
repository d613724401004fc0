//! Runs the stages that convert a shape to coverage, and owns their buffers.

mod pool;

use super::buffer::STRIP_HEIGHT;
use super::multisample::Multisampler;
use super::scan::{AmbiguousPixelBuffer, Cells, FragmentGenerator};
use super::{AnalyticShape, CoverageBuffer, CoverageRect, OutlineBand, Outlines, Shape};
use crate::geometry::{PixelRect, Point};
use crate::simd::dispatch;
use crate::stroke::OutlineBuilder;
use crate::surface::{AlphaMask, BAND_HEIGHT};
use fearless_simd::{Level, Simd};
use fearless_simd_macros::simd;

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct Rasterizer {
    pub outline_builder: OutlineBuilder,
    fragment_generator: FragmentGenerator,
    cells: Cells,
    ambiguous_pixels: AmbiguousPixelBuffer,
    multisampler: Multisampler,
    output: CoverageBuffer,
    /// For shapes that are rasterized immediately instead of through a command list.
    scratch_outlines: Outlines,
}

impl Rasterizer {
    /// The approximate size of its buffers.
    fn get_capacity_bytes(&self) -> usize {
        self.outline_builder.capacity() * size_of::<Point>()
            + self.scratch_outlines.capacity() * size_of::<[f32; 2]>()
            + self.fragment_generator.get_capacity_bytes()
            + self.cells.get_capacity_bytes()
            + self.ambiguous_pixels.get_capacity_bytes()
            + self.multisampler.get_capacity_bytes()
            + self.output.bytes.capacity()
    }

    /// The coverage of `rect`, which is at most one band of the `bounds` that `shape` was created for.
    #[cfg_attr(optimized, inline(always))]
    pub fn rasterize_analytic_shape<S: Simd>(
        &mut self,
        simd: S,
        shape: &AnalyticShape,
        bounds: PixelRect,
        rect: PixelRect,
    ) -> &CoverageBuffer {
        self.output.clear();
        shape.add_coverage(simd, bounds, rect, &mut self.output);
        &self.output
    }

    /// The coverage of `band`.
    ///
    /// Work on the bands of `lookahead` may begin now, so they must be requested next, in order and with none skipped.
    /// Requesting some other band between them, such as a clip's, is allowed but discards that work.
    #[cfg_attr(optimized, inline(always))]
    pub fn rasterize_outline<'a, S: Simd>(
        &mut self,
        simd: S,
        band: OutlineBand<'_>,
        lookahead: &mut dyn Iterator<Item = OutlineBand<'a>>,
    ) -> &CoverageBuffer {
        self.output.clear();
        if band.is_dense() {
            for strip in band.rect().split_rows(STRIP_HEIGHT) {
                self.add_outline_coverage(simd, band.with_rect(strip), &mut std::iter::empty());
            }
        } else {
            self.add_outline_coverage(simd, band, lookahead);
        }
        if band.outline().alpha != u8::MAX {
            self.output.scale_coverage(band.outline().alpha);
        }
        &self.output
    }

    #[simd]
    fn add_outline_coverage<'a, S: Simd>(
        &mut self,
        simd: S,
        band: OutlineBand<'_>,
        lookahead: &mut dyn Iterator<Item = OutlineBand<'a>>,
    ) {
        let Self { fragment_generator, cells, ambiguous_pixels, multisampler, output, .. } = self;
        let rule = band.outline().rule;
        ambiguous_pixels.len = 0;
        cells.reserve_blocks(band.rect());
        fragment_generator.emit_fragments(simd, band, lookahead, &mut |fragments| cells.add_fragments(fragments));
        cells.sweep(simd, band.rect(), rule, output, ambiguous_pixels);
        for start in (0..ambiguous_pixels.len).step_by(Multisampler::MAX_BATCH_SIZE) {
            let pixels = ambiguous_pixels.get(start..ambiguous_pixels.len.min(start + Multisampler::MAX_BATCH_SIZE));
            multisampler.begin_batch(pixels, cells);
            fragment_generator
                .replay_fragments(simd, band, &mut |fragments| multisampler.add_fragments(simd, fragments, cells));
            multisampler.resolve_coverage(simd, pixels, cells, rule, output);
        }
    }

    /// Visits the coverage of `shape` within `view`, on the calling thread.
    fn rasterize_shape(
        &mut self,
        level: Level,
        shape: &Shape<'_>,
        view: PixelRect,
        visit: &mut dyn FnMut(CoverageRect<'_>),
    ) {
        let bounds = shape.get_pixel_bounds(view);
        if bounds.is_empty() {
            return;
        }
        let mut band_rects = bounds.split_rows(BAND_HEIGHT);
        let mut visit_buffer =
            |buffer: &CoverageBuffer| buffer.iter_rects().filter(|rect| !rect.bounds.is_empty()).for_each(&mut *visit);
        if let Some(analytic_shape) = AnalyticShape::from_shape(shape, bounds) {
            for rect in band_rects {
                visit_buffer(
                    dispatch!(level, simd => self.rasterize_analytic_shape(simd, &analytic_shape, bounds, rect)),
                );
            }
        } else if let Some((path, transform, style)) = shape.as_path() {
            let mut outlines = std::mem::take(&mut self.scratch_outlines);
            outlines.clear();
            outlines.add(&mut self.outline_builder, path, transform, style, bounds);
            let to_band = |rect| OutlineBand::new(&outlines, 0, rect);
            while let Some(rect) = band_rects.next() {
                let mut lookahead = band_rects.clone().map(to_band);
                visit_buffer(dispatch!(level, simd => self.rasterize_outline(simd, to_band(rect), &mut lookahead)));
            }
            self.scratch_outlines = outlines;
        }
    }
}

/// The coverage of `shape` within `view`, in a mask with the shape's pixel bounds.
pub(crate) fn rasterize(level: Level, shape: &Shape<'_>, view: PixelRect) -> AlphaMask {
    let bounds = shape.get_pixel_bounds(view);
    let mut mask = AlphaMask::new(if bounds.is_empty() { PixelRect::EMPTY } else { bounds });
    Rasterizer::with_pooled(|rasterizer| {
        rasterizer.rasterize_shape(level, shape, bounds, &mut |rect| rect.copy_to(&mut mask))
    });
    mask
}

#[cfg(test)]
mod tests;
