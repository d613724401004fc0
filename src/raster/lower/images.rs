//! Image rectangles.

use super::{DrawCoverage, RasterBackend};
use crate::display::Draw;
use crate::geometry::{Bounds, Matrix, PixelRect};
use crate::raster::command::Paint;
use crate::raster::coverage::Shape;
use crate::raster::shader::{Shader, get_integer_translation, is_worth_cropping};
use crate::surface::{BAND_HEIGHT, Image, Surface};

/// Copying this many pixels costs more than a draw gains by being deferred.
const LARGE_SOURCE_PIXEL_COUNT: usize = 1 << 18;
/// The radius of the widest smoothing filter, in source pixels.
const FILTER_RADIUS: i32 = 2;

impl RasterBackend {
    pub(super) fn draw_image(&mut self, image: &Image, source: Bounds, transform: &Matrix, draw: &Draw<'_>) {
        if image.color_space() != self.format.color_space {
            return self.draw_converted_image(image, source, transform, draw);
        }
        let transform = &transform.snap_quarter_turn();
        // Rounded out first, so that the thinnest source still has a pixel.
        let source_rect = PixelRect::from_bounds_round_out(source.round_out());
        let mut shape = Shape::from_rect(source.min, source.max, transform);
        let mut is_pixel_aligned = false;
        // As in Chromium, an axis-aligned image has its edges on whole pixels, so that tiles meet without a seam.
        if let Shape::Rect(bounds) = &mut shape
            && bounds.width().min(bounds.height()) >= 1.0
        {
            is_pixel_aligned = true;
            let sampled_rect = source_rect.inflate(FILTER_RADIUS).intersection(image.surface().bounds());
            *bounds = trim_transparent_margins(bounds.round(), image.surface(), sampled_rect, transform);
        }

        let coverage = DrawCoverage::Shape(&shape);
        let target = self.get_shader_target(coverage.get_bounds(), draw);
        let shader = match get_integer_translation(transform) {
            Some((x, y)) if is_pixel_aligned => Some(Shader::from_aligned_image(image.clone(), x, y)),
            _ => Shader::from_image_rect(image, source_rect, transform, draw.smoothing, target),
        };
        let Some(mut shader) = shader else { return };

        // A deferred draw shares a snapshot's surface, which forces its canvas to copy all of it before it next changes.
        // So a small part of a canvas that is known to change is copied now, and a large part of any is rendered now.
        if image.surface().is_copy || self.renderer.shares_surface_with(image) {
            shader.crop_image_to(target.visible);
        }
        let needs_flush = source_rect.pixel_count() >= LARGE_SOURCE_PIXEL_COUNT
            && image.is_snapshot()
            && shader.get_image() == Some(image);
        self.record(coverage, Paint::Shader(shader), draw);
        if needs_flush {
            self.renderer.flush();
        }
    }

    #[inline(never)]
    fn draw_converted_image(&mut self, image: &Image, source: Bounds, transform: &Matrix, draw: &Draw<'_>) {
        let level = self.simd_level();
        let color_space = self.format.color_space;
        let source_rect = PixelRect::from_bounds_round_out(source.round_out());
        let sampled_rect = source_rect.inflate(FILTER_RADIUS).intersection(image.surface().bounds());
        // A conversion is cached only until its canvas changes, which may be after every draw.
        if image.is_snapshot() && is_worth_cropping(image, sampled_rect) {
            let offset = sampled_rect.to_bounds().min.to_vector();
            let part = image.copy_rect(sampled_rect);
            let transform = &transform.translate(offset.x, offset.y);
            return self.draw_image(&part.convert_to(color_space, level), source.translate(-offset), transform, draw);
        }
        self.draw_image(&image.convert_to(color_space, level), source, transform, draw);
    }
}

/// Shrinks the device-space `bounds` to the part in which `sampled_rect` of `surface` may not be transparent.
fn trim_transparent_margins(bounds: Bounds, surface: &Surface, sampled_rect: PixelRect, transform: &Matrix) -> Bounds {
    let band_range = sampled_rect.top as usize / BAND_HEIGHT..(sampled_rect.bottom as usize).div_ceil(BAND_HEIGHT);
    let dirty_rects = surface.dirty_rects()[band_range].iter().map(|dirty_rect| dirty_rect.intersection(sampled_rect));
    let dirty_rect = dirty_rects.fold(PixelRect::EMPTY, PixelRect::union);
    if dirty_rect == sampled_rect {
        return bounds;
    }
    // The filter spreads by source pixels, or by the pixels of a mipmap, which are about the size of device pixels.
    let outset = f64::from(FILTER_RADIUS);
    let filtered_bounds = transform.map_bounds(dirty_rect.inflate(FILTER_RADIUS).to_bounds()).inflate(outset, outset);
    filtered_bounds.round_out().intersection(&bounds).filter(|_| !dirty_rect.is_empty()).unwrap_or_default()
}
