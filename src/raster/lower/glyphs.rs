//! Glyph runs.

use super::effects::get_source_bounds;
use super::{DrawCoverage, PixelFormat, RasterBackend};
use crate::display::{Compositing, Draw, draw_color_glyph};
use crate::geometry::{Matrix, PixelRect};
use crate::paint::Style;
use crate::raster::command::Paint;
use crate::raster::composite::is_unbounded;
use crate::raster::coverage::Shape;
use crate::raster::glyphs::{self, Sprite};
use crate::raster::prepare::Job;
use crate::raster::shader::Shader;
use crate::stroke::StrokeStyle;
use crate::style::{Color, CompositeOperation, FillRule};
use crate::surface::{Image, Surface};
use crate::text::GlyphRun;
use fearless_simd::Level;
use std::sync::Arc;

/// A run in device space.
#[derive(Clone, Copy)]
struct PlacedRun<'a> {
    run: &'a GlyphRun,
    transform: &'a Matrix,
    stroke: Option<&'a StrokeStyle>,
    /// The pixels that it may cover, and that can affect the result.
    view: PixelRect,
}

impl RasterBackend {
    pub fn clear_glyph_cache(&mut self) {
        self.glyph_cache = None;
    }

    pub(super) fn draw_glyphs(
        &mut self,
        run: &GlyphRun,
        transform: &Matrix,
        stroke: Option<&StrokeStyle>,
        draw: &Draw<'_>,
    ) {
        let transform = &glyphs::snap_run_transform(run, *transform);
        let bounds = glyphs::compute_run_bounds(run, transform, stroke);
        let view = get_source_bounds(bounds, self.get_clip_bounds(draw.compositing), draw.effects);
        let placed_run = PlacedRun { run, transform, stroke, view };
        if run.has_color_glyphs() {
            self.draw_mixed_glyphs(placed_run, draw)
        } else {
            self.draw_plain_glyphs(placed_run, draw)
        }
    }

    fn draw_plain_glyphs(&mut self, PlacedRun { run, transform, stroke, view }: PlacedRun<'_>, draw: &Draw<'_>) {
        if !glyphs::prefers_mask(run, transform, stroke, view) {
            let path = &glyphs::build_run_path(run, transform, stroke, view);
            let shape = match stroke {
                // An unbounded operator applies even to an empty source.
                _ if path.is_empty() => Shape::EMPTY,
                None => Shape::from_fill(path, &Matrix::IDENTITY, FillRule::NonZero),
                Some(stroke) => Shape::from_stroke(path, &Matrix::IDENTITY, stroke),
            };
            return self.draw_coverage(DrawCoverage::Shape(&shape), draw);
        }
        let level = self.simd_level();
        let cache = Arc::clone(self.glyph_cache.get_or_insert_default());
        let create_job = &|rect: PixelRect| -> Job {
            let cache = Arc::clone(&cache);
            let run = run.clone();
            let transform = *transform;
            let stroke = stroke.cloned();
            Box::new(move || cache.rasterize_run(level, &run, &transform, stroke.as_ref(), rect).into())
        };
        let can_split = draw.effects.is_none() && !is_unbounded(draw.compositing.operation);
        let strips = can_split.then(|| glyphs::split_mask_bounds(run, transform, stroke, view)).flatten();
        for &bounds in strips.as_deref().unwrap_or(&[view]) {
            self.draw_coverage(DrawCoverage::Mask { bounds, input_byte_count: run.get_byte_size(), create_job }, draw);
        }
    }

    /// Each color glyph is an image of its own, but the run is one source. So a layer groups them wherever it would show.
    fn draw_mixed_glyphs(&mut self, placed_run: PlacedRun<'_>, draw: &Draw<'_>) {
        let Compositing { operation, alpha, mut clip } = draw.compositing;
        let needs_layer = operation != CompositeOperation::SourceOver || alpha < 1.0 || draw.effects.is_some();
        if needs_layer {
            clip = self.open_layer(draw.compositing, draw.effects.cloned());
        }

        let mut draw = Draw { compositing: Compositing::from_clip(clip), effects: None, ..*draw };
        self.draw_plain_glyphs(placed_run, &draw);
        let color = if let Style::Color(color) = *draw.style { color } else { Color::BLACK };
        draw.compositing.alpha = f32::from(color.to_rgba8()[3]) / 255.0;
        let format = PixelFormat { is_opaque: false, ..self.format };
        let foreground = color.with_alpha(1);
        let cache_key_color = foreground.to_encoded(format.color_space);
        let level = self.simd_level();
        for sprite in glyphs::iter_sprites(placed_run.run, placed_run.transform, placed_run.view) {
            let cache = self.glyph_cache.get_or_insert_default();
            if let Some(image) = cache
                .get_or_paint_sprite(&sprite, cache_key_color, || render_sprite(level, format, &sprite, foreground))
            {
                let paint = Paint::Shader(Shader::from_aligned_image(image, sprite.bounds.left, sprite.bounds.top));
                self.record(DrawCoverage::Shape(&Shape::Rect(sprite.bounds.to_bounds())), paint, &draw);
            }
        }

        if needs_layer {
            self.close_layer(true);
        }
    }
}

/// `None` if the font is corrupt.
fn render_sprite(level: Level, format: PixelFormat, sprite: &Sprite, foreground: Color) -> Option<Image> {
    let mut backend =
        RasterBackend::new(Surface::new(sprite.bounds.width() as u32, sprite.bounds.height() as u32), format, level);
    let bounds = backend.bounds().to_bounds();
    draw_color_glyph(&mut backend, &sprite.glyph, &sprite.transform, foreground, bounds)?;
    Some(backend.into_image())
}
