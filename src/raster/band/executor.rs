//! Runs commands on a band: computes each one's coverage, blits it, and maintains the dirty rectangle.

use super::blitter::{Blitter, PaintSource, PixelSource, blit_rect};
use super::occlusion::is_opaque;
use crate::geometry::PixelRect;
use crate::raster::clip::ClipCache;
use crate::raster::command::{BatchSlot, Command, CoverageSource, PaintRef, Resources};
use crate::raster::composite::{Source, affects_transparent_pixels, is_unbounded};
use crate::raster::coverage::{AnalyticShape, CoverageBuffer, CoverageRect, OutlineBand, Rasterizer, Rect};
use crate::simd::dispatch;
use crate::style::CompositeOperation;
use crate::surface::{AlphaMask, Band};
use fearless_simd::{Level, Simd};
use fearless_simd_macros::simd;

/// The number of commands that are searched for outlines to scan-convert together.
const LOOKAHEAD_COMMAND_COUNT: usize = 32;

/// `closed_layer` is the source of the first [`CoverageSource::Layer`]. Any later one has no content in this band.
pub(super) fn execute_commands(
    level: Level,
    band: &mut Band<'_>,
    commands: &[Command],
    resources: &Resources,
    clip_cache: &mut ClipCache,
    closed_layer: Option<Band<'_>>,
) {
    let layer = closed_layer.as_ref().map(PixelSource::from_band);
    Rasterizer::with_pooled(|rasterizer| {
        dispatch!(level, simd => execute_at_level(simd, band, commands, resources, clip_cache, layer, rasterizer));
    });
}

#[simd]
fn execute_at_level<'a, S: Simd>(
    simd: S,
    band: &mut Band<'_>,
    commands: &[Command],
    resources: &'a Resources,
    clip_cache: &mut ClipCache,
    mut closed_layer: Option<PixelSource<'a>>,
    rasterizer: &mut Rasterizer,
) {
    let band_bounds = band.bounds;
    let mut dirty_rect = *band.dirty_rect;
    let mut shader_buffer = None;
    for (index, command) in commands.iter().enumerate() {
        let clip = &resources.clips[usize::from(command.clip_index)];
        let operation = command.operation;
        let mut source_rect = command.bounds.intersection(band_bounds);
        if clip.mask.is_none() && try_blit_solid_rect(simd, band, command, source_rect) {
            dirty_rect = dirty_rect.union(source_rect);
            continue;
        }

        let pixels = match command.coverage {
            CoverageSource::Layer => closed_layer.take(),
            CoverageSource::Image(slot) => resources.get_output(slot).image.as_deref().map(PixelSource::from_image),
            _ => None,
        };
        let paint = match (command.paint, pixels) {
            (PaintRef::Color(pixel), _) => PaintSource::Color(pixel),
            (PaintRef::Shader { index, alpha }, _) => PaintSource::Shader(&resources.shaders[index as usize], alpha),
            (PaintRef::Pixels { alpha }, Some(ref pixels)) => {
                source_rect = source_rect.intersection(pixels.dirty_rect);
                PaintSource::Pixels(*pixels, alpha)
            }
            (PaintRef::Pixels { .. }, None) => {
                source_rect = PixelRect::EMPTY;
                PaintSource::Color(0)
            }
        };
        if let CoverageSource::Mask(slot) = command.coverage {
            source_rect = source_rect.intersection(resources.get_output(slot).mask.bounds);
        }

        let clip_rect = clip.bounds.intersection(band_bounds);
        let scissor =
            if affects_transparent_pixels(operation) { clip_rect } else { clip_rect.intersection(dirty_rect) };
        let affected_rect = if is_unbounded(operation) { scissor } else { source_rect.intersection(scissor) };
        let clip_mask = match &clip.mask {
            Some(mask) if !mask.opaque_rect.contains(affected_rect) => {
                Some(clip_cache.get_band_clip(simd, rasterizer, mask, band_bounds))
            }
            _ => None,
        };
        let blitter =
            &mut Blitter { simd, band, shader_buffer: &mut shader_buffer, paint, operation, scissor, clip_mask };

        // The part of the previous dirty rectangle that may survive the command.
        let mut remaining_rect = dirty_rect;
        match command.coverage {
            // The rasterizer looks ahead, so every outline must be requested, even one outside the scissor.
            _ if let Some(outline) = get_outline_band(command, band_bounds, resources) => {
                let later_commands = commands[index + 1..].iter().take(LOOKAHEAD_COMMAND_COUNT);
                let later_outlines =
                    &mut later_commands.filter_map(|later| get_outline_band(later, band_bounds, resources));
                blit_coverage(blitter, rasterizer.rasterize_outline(simd, outline, later_outlines), source_rect);
            }
            _ if source_rect.intersection(scissor).is_empty() => {}
            CoverageSource::Mask(slot) => {
                if let Some(coverage) =
                    CoverageRect::from_mask(&resources.get_output(slot).mask).intersect_rect(source_rect)
                {
                    blitter.blit(coverage);
                }
            }
            CoverageSource::Analytic(ref shape) if !matches!(shape, AnalyticShape::PixelAlignedRect) => {
                blit_coverage(
                    blitter,
                    rasterizer.rasterize_analytic_shape(simd, shape, command.bounds, source_rect),
                    source_rect,
                );
            }
            _ => {
                blitter.blit(CoverageRect::new_uniform(source_rect, u8::MAX));
                let is_clear = operation == CompositeOperation::DestinationOut && is_opaque(command.paint, resources);
                if is_clear && clip_mask.is_none() && source_rect.contains(dirty_rect) {
                    remaining_rect = PixelRect::EMPTY;
                }
            }
        }
        if is_unbounded(operation) {
            clear_outside_bounds(blitter, source_rect, dirty_rect);
            if clip_mask.is_none() && clip_rect.contains(dirty_rect) {
                remaining_rect = dirty_rect.intersection(source_rect);
            }
        }
        dirty_rect =
            if affects_transparent_pixels(operation) { remaining_rect.union(source_rect) } else { remaining_rect };
    }
    *band.dirty_rect = dirty_rect;
}

/// Fast path for the most common small draw: a rectangle of one color that needs no rasterizer.
#[cfg_attr(optimized, inline(always))]
fn try_blit_solid_rect<S: Simd>(simd: S, band: &mut Band<'_>, command: &Command, rect: PixelRect) -> bool {
    let Command { coverage: CoverageSource::Analytic(shape), paint: PaintRef::Color(pixel), operation, bounds, .. } =
        command
    else {
        return false;
    };
    let source = Source::Color(*pixel);
    match shape {
        _ if !affects_transparent_pixels(*operation) | is_unbounded(*operation) => return false,
        AnalyticShape::PixelAlignedRect => {
            blit_rect(simd, band, *operation, CoverageRect::new_uniform(rect, u8::MAX), source, u8::MAX);
        }
        AnalyticShape::Rect(shape) if Rect::is_one_tile(rect) => {
            let tile = shape.compute_tile(simd, *bounds, rect);
            let coverage = CoverageRect::new_per_pixel(rect, tile.as_flattened(), tile[0].len());
            blit_rect(simd, band, *operation, coverage, source, u8::MAX);
        }
        _ => return false,
    }
    true
}

/// `None` unless `command` has an outline that touches the band.
#[cfg_attr(optimized, inline(always))]
fn get_outline_band<'a>(
    command: &Command,
    band_bounds: PixelRect,
    resources: &'a Resources,
) -> Option<OutlineBand<'a>> {
    let rows = command.bounds.intersection(band_bounds);
    match command.coverage {
        CoverageSource::Outline(BatchSlot { batch_index, index }) if !rows.is_empty() => {
            Some(OutlineBand::new(&resources.outlines[batch_index as usize], index as usize, rows))
        }
        CoverageSource::OutlineChunks { first_batch_index, count } if !rows.is_empty() => {
            Some(OutlineBand::from_chunks(&resources.outlines[first_batch_index as usize..][..count as usize], rows))
        }
        _ => None,
    }
}

#[cfg_attr(optimized, inline(always))]
fn blit_coverage<S: Simd>(blitter: &mut Blitter<'_, '_, S>, coverage: &CoverageBuffer, rect: PixelRect) {
    if is_unbounded(blitter.operation) {
        blit_dense_coverage(blitter, coverage, rect)
    } else {
        blitter.blit_all(coverage)
    }
}

/// An unbounded operator also applies to the pixels of `rect` that `coverage` omits.
#[inline(never)]
fn blit_dense_coverage<S: Simd>(blitter: &mut Blitter<'_, '_, S>, coverage: &CoverageBuffer, rect: PixelRect) {
    let mut mask = AlphaMask::new(rect);
    coverage.iter_rects().for_each(|part| part.copy_to(&mut mask));
    blitter.blit(CoverageRect::from_mask(&mask));
}

/// Outside the source's bounds, an unbounded operator clears the destination.
#[inline(never)]
fn clear_outside_bounds<S: Simd>(blitter: &mut Blitter<'_, '_, S>, source_rect: PixelRect, dirty_rect: PixelRect) {
    blitter.paint = PaintSource::Color(0);
    blitter.operation = CompositeOperation::Copy;
    dirty_rect.subtract_rect(source_rect).for_each(|rect| blitter.blit(CoverageRect::new_uniform(rect, u8::MAX)));
}
