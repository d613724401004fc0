//! Blits one command's coverage: through the clip, with its paint and its operator.

use crate::geometry::PixelRect;
use crate::raster::clip::{BandClip, TILE_HEIGHT};
use crate::raster::composite::{Block, Rows, Source, composite_block, is_linear, lerp_from_previous};
use crate::raster::coverage::{Coverage, CoverageBuffer, CoverageRect};
use crate::raster::filter::OffscreenImage;
use crate::raster::shader::Shader;
use crate::simd::{MAX_LANES, scale_byte};
use crate::style::CompositeOperation;
use crate::surface::Band;
use fearless_simd::{ExtractToken, Simd};
use fearless_simd_macros::simd;

/// The pixels that are shaded at a time: few enough to stay in the L1 cache.
const SHADER_PIXEL_COUNT: usize = 2048;

/// A shader's output, with one SIMD vector of padding.
#[repr(align(64))]
pub(super) struct ShaderBuffer([u32; SHADER_PIXEL_COUNT + MAX_LANES]);

/// A command's paint. The `u8` is its alpha.
#[derive(Clone, Copy)]
pub(super) enum PaintSource<'a> {
    Color(u32),
    Shader(&'a Shader, u8),
    Pixels(PixelSource<'a>, u8),
}

/// Pixels in device space, with padded rows.
#[derive(Clone, Copy)]
pub(super) struct PixelSource<'a> {
    bounds: PixelRect,
    pub dirty_rect: PixelRect,
    rows: Rows<'a, u32>,
}

impl<'a> PixelSource<'a> {
    pub fn from_band(band: &'a Band<'_>) -> Self {
        Self {
            bounds: band.bounds,
            dirty_rect: *band.dirty_rect,
            rows: Rows { values: band.pixels, stride: band.stride },
        }
    }

    pub fn from_image(image: &'a OffscreenImage) -> Self {
        let rows = Rows { values: image.surface.pixels(), stride: image.surface.stride() };
        Self { bounds: image.bounds, dirty_rect: image.get_dirty_rect(), rows }
    }

    #[cfg_attr(optimized, inline(always))]
    fn get_rows_from(&self, rect: PixelRect) -> Rows<'a, u32> {
        let start = (rect.top - self.bounds.top) as usize * self.rows.stride + (rect.left - self.bounds.left) as usize;
        Rows { values: &self.rows.values[start..], ..self.rows }
    }
}

impl PaintSource<'_> {
    /// Multiplied by `factor / 255`.
    #[inline]
    fn to_scaled(self, factor: u8) -> Self {
        match self {
            Self::Color(pixel) => {
                Self::Color(u32::from_le_bytes(pixel.to_le_bytes().map(|byte| scale_byte(byte, factor))))
            }
            Self::Shader(shader, alpha) => Self::Shader(shader, scale_byte(alpha, factor)),
            Self::Pixels(pixels, alpha) => Self::Pixels(pixels, scale_byte(alpha, factor)),
        }
    }
}

pub(super) struct Blitter<'a, 'b, S> {
    pub simd: S,
    pub band: &'a mut Band<'b>,
    /// Initialized on first use.
    pub shader_buffer: &'a mut Option<ShaderBuffer>,
    pub paint: PaintSource<'a>,
    pub operation: CompositeOperation,
    /// No pixel outside this rectangle is written.
    pub scissor: PixelRect,
    pub clip_mask: Option<BandClip<'a>>,
}

impl<S: Simd> ExtractToken for Blitter<'_, '_, S> {
    type S = S;

    #[cfg_attr(optimized, inline(always))]
    fn token(&self) -> S {
        self.simd
    }
}

impl<S: Simd> Blitter<'_, '_, S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn blit(&mut self, coverage: CoverageRect<'_>) {
        blit_part(self, &coverage);
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn blit_all(&mut self, coverage: &CoverageBuffer) {
        blit_parts(self, coverage);
    }
}

#[simd]
fn blit_parts<S: Simd>(blitter: &mut Blitter<'_, '_, S>, coverage: &CoverageBuffer) {
    let Blitter { simd, paint: PaintSource::Color(pixel), operation, scissor, clip_mask: None, .. } = *blitter else {
        return coverage.iter_rects().for_each(|part| blitter.blit(part));
    };
    // Fast path for an unclipped color: without a call, each part stays in registers.
    for part in coverage.iter_rects() {
        if let Some(part) = part.intersect_rect(scissor) {
            blit_rect(simd, blitter.band, operation, part, Source::Color(pixel), u8::MAX);
        }
    }
}

#[simd]
fn blit_part<S: Simd>(blitter: &mut Blitter<'_, '_, S>, part: &CoverageRect<'_>) {
    let Some(part) = part.intersect_rect(blitter.scissor) else { return };
    match (blitter.clip_mask, &blitter.paint) {
        (Some(clip_mask), _) => blit_with_clip_mask(blitter, clip_mask, part),
        (None, &PaintSource::Color(pixel)) => {
            blit_rect(blitter.simd, blitter.band, blitter.operation, part, Source::Color(pixel), u8::MAX);
        }
        (None, &PaintSource::Shader(shader, alpha)) => blit_shader(blitter, shader, alpha, part),
        (None, &PaintSource::Pixels(ref pixels, alpha)) => {
            let rows = pixels.get_rows_from(part.bounds);
            blit_pixels(blitter, blitter.operation, part, rows, alpha);
        }
    }
}

#[simd]
fn blit_with_clip_mask<S: Simd>(blitter: &mut Blitter<'_, '_, S>, clip_mask: BandClip<'_>, part: CoverageRect<'_>) {
    let saved_mask = blitter.clip_mask.take();
    if clip_mask.opaque_rect.contains(part.bounds) {
        blitter.blit(part);
    } else if let Some(tile) = clip_mask.to_tile(blitter.simd, part.bounds) {
        blit_clip_tile(blitter, part, Rows { values: tile.as_flattened(), stride: tile[0].len() });
    } else {
        blit_clip_parts(blitter, clip_mask, part);
    }
    blitter.clip_mask = saved_mask;
}

#[inline(never)]
fn blit_clip_parts<S: Simd>(blitter: &mut Blitter<'_, '_, S>, clip_mask: BandClip<'_>, part: CoverageRect<'_>) {
    if let Some(unclipped_part) = part.intersect_rect(clip_mask.opaque_rect) {
        blitter.blit(unclipped_part);
    }
    for rect in part.bounds.subtract_rect(clip_mask.opaque_rect) {
        clip_mask.for_each_part(
            rect,
            &mut |clip_part| match (part.intersect_rect(clip_part.bounds), clip_part.coverage) {
                (None, _) => {}
                (Some(part), Coverage::Uniform(u8::MAX)) => blitter.blit(part),
                (Some(part), Coverage::Uniform(clip_coverage)) => blit_with_uniform_clip(blitter, part, clip_coverage),
                (Some(part), Coverage::PerPixel { bytes, stride }) => {
                    blit_clip_tile(blitter, part, Rows { values: bytes, stride })
                }
            },
        );
    }
}

fn blit_with_uniform_clip<S: Simd>(blitter: &mut Blitter<'_, '_, S>, part: CoverageRect<'_>, clip_coverage: u8) {
    if is_linear(blitter.operation) {
        let paint = blitter.paint;
        blitter.paint = paint.to_scaled(clip_coverage);
        blitter.blit(part);
        blitter.paint = paint;
        return;
    }
    for rows in part.bounds.split_rows(TILE_HEIGHT) {
        for left in (rows.left..rows.right).step_by(MAX_LANES) {
            if let Some(tile) = part.intersect_rect(rows.with_columns(left..left + MAX_LANES as i32)) {
                blit_clip_tile(blitter, tile, Rows { values: &[clip_coverage; 2 * MAX_LANES], stride: 0 });
            }
        }
    }
}

/// Blits at most one tile, for which the clip has per-pixel coverage.
#[simd]
fn blit_clip_tile<S: Simd>(blitter: &mut Blitter<'_, '_, S>, part: CoverageRect<'_>, clip_coverage: Rows<'_, u8>) {
    let clip_part = CoverageRect::new_per_pixel(part.bounds, clip_coverage.values, clip_coverage.stride);
    let row_count = part.bounds.height();
    if !is_linear(blitter.operation) {
        // The clip cannot scale the source, so the unclipped result is interpolated with the old pixels.
        let block = get_block(blitter.band, part.bounds);
        let mut old_pixels = [[0; MAX_LANES]; TILE_HEIGHT];
        for (y, row) in old_pixels.iter_mut().enumerate().take(row_count) {
            row.copy_from_slice(&block.pixels[y * block.stride..][..MAX_LANES]);
        }
        blitter.blit(part);
        let old_rows = Rows { values: old_pixels.as_flattened(), stride: MAX_LANES };
        lerp_from_previous(blitter.simd, get_block(blitter.band, part.bounds), old_rows, clip_coverage);
    } else if let Coverage::Uniform(u8::MAX) = part.coverage {
        blitter.blit(clip_part);
    } else {
        let mut product = [[0; MAX_LANES]; TILE_HEIGHT + 1];
        for (y, row) in product.iter_mut().enumerate().take(row_count) {
            *row = part.multiply_row(clip_part, y);
        }
        blitter.blit(CoverageRect::new_per_pixel(part.bounds, product.as_flattened(), MAX_LANES));
    }
}

#[simd]
fn blit_shader<S: Simd>(blitter: &mut Blitter<'_, '_, S>, shader: &Shader, alpha: u8, part: CoverageRect<'_>) {
    let ShaderBuffer(buffer) = blitter.shader_buffer.get_or_insert_with(|| ShaderBuffer([0; _]));
    let overwrites = blitter.operation == CompositeOperation::SourceOver
        && matches!((part.coverage, alpha), (Coverage::Uniform(u8::MAX), u8::MAX))
        && shader.is_opaque();
    let operation = if overwrites { CompositeOperation::Copy } else { blitter.operation };
    let (tile_width, tile_height) = shader.get_tile_size(part.bounds, SHADER_PIXEL_COUNT);
    for top in part.bounds.rows().step_by(tile_height) {
        for left in (part.bounds.left..part.bounds.right).step_by(tile_width) {
            let tile_rect = PixelRect::new(left, top, left + tile_width as i32, top + tile_height as i32);
            if let Some(tile) = part.intersect_rect(tile_rect) {
                let (values, stride) = shader.shade(blitter.simd, tile.bounds, buffer);
                blit_rect(blitter.simd, blitter.band, operation, tile, Source::Pixels(Rows { values, stride }), alpha);
            }
        }
    }
}

#[simd]
fn blit_pixels<S: Simd>(
    blitter: &mut Blitter<'_, '_, S>,
    operation: CompositeOperation,
    part: CoverageRect<'_>,
    pixels: Rows<'_, u32>,
    alpha: u8,
) {
    blit_rect(blitter.simd, blitter.band, operation, part, Source::Pixels(pixels), alpha);
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn blit_rect<S: Simd>(
    simd: S,
    band: &mut Band<'_>,
    operation: CompositeOperation,
    part: CoverageRect<'_>,
    source: Source<'_>,
    alpha: u8,
) {
    let (alpha, coverage) = match part.coverage {
        Coverage::Uniform(coverage) => (scale_byte(alpha, coverage), None),
        Coverage::PerPixel { bytes, stride } => (alpha, Some(Rows { values: bytes, stride })),
    };
    composite_block(simd, operation, get_block(band, part.bounds), source, alpha, coverage);
}

#[cfg_attr(optimized, inline(always))]
fn get_block<'a>(band: &'a mut Band<'_>, rect: PixelRect) -> Block<'a> {
    Block { stride: band.stride, width: rect.width(), height: rect.height(), pixels: band.get_pixels_from(rect) }
}
