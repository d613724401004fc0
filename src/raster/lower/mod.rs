//! The pixel [`Backend`]. It lowers each draw to commands and prepare jobs.

mod effects;
#[cfg(feature = "text")]
mod glyphs;
mod images;
mod layers;
mod pixel_format;
mod pixels;
mod shapes;

use super::clip::ClipRegion;
use super::command::{CompositeParams, Paint};
use super::coverage::Shape;
use super::prepare::Job;
use super::renderer::Renderer;
use crate::display::{Backend, ClipHandle, Compositing, Draw, Effects, Geometry};
use crate::geometry::{Matrix, Path, PixelRect};
use crate::style::{Color, CompositeOperation, FillRule};
use crate::surface::{Image, ImageData, Surface};
use fearless_simd::Level;
use layers::OpenLayer;
pub(crate) use pixel_format::PixelFormat;
use std::sync::Arc;

pub(crate) struct RasterBackend {
    /// The canvas.
    bounds: PixelRect,
    format: PixelFormat,
    /// Whether `format` is not the default. It is the only cost of other formats to a draw in the default one.
    needs_adaptation: bool,
    /// A color, and its encoding in the color space of `format`.
    last_encoded_color: Option<[Color; 2]>,
    /// The destination of draws: the innermost layer that has effects, or else the canvas.
    renderer: Renderer,
    /// Indexed by [`ClipHandle`].
    clips: Vec<ClipRegion>,
    /// Outermost first.
    layers: Vec<OpenLayer>,
    #[cfg(feature = "text")]
    glyph_cache: Option<Arc<super::glyphs::GlyphCache>>,
}

/// The coverage of a lowered draw.
#[derive(Clone, Copy)]
enum DrawCoverage<'a> {
    Shape(&'a Shape<'a>),
    /// A mask within `bounds`. `create_job` makes the job that computes the part of it in a given rectangle,
    /// and that job retains `input_byte_count` bytes.
    #[cfg_attr(not(feature = "text"), expect(dead_code, reason = "only strings have such masks"))]
    Mask {
        bounds: PixelRect,
        input_byte_count: usize,
        create_job: &'a dyn Fn(PixelRect) -> Job,
    },
}

impl DrawCoverage<'_> {
    fn get_bounds(self) -> PixelRect {
        match self {
            Self::Shape(shape) => PixelRect::from_bounds_round_out(shape.bounds()),
            Self::Mask { bounds, .. } => bounds,
        }
    }

    #[inline(never)]
    fn record(self, renderer: &mut Renderer, paint: Paint, params: CompositeParams<'_>) {
        /// The cost of a pixel of a mask of glyphs.
        const COST_PER_PIXEL: usize = 2;
        /// The cost and the memory of a job beside those of its pixels.
        const JOB_COST: usize = 2000;
        const JOB_BYTES: usize = 512;
        match self {
            Self::Shape(shape) => renderer.list.push_shape(shape, paint, params),
            Self::Mask { bounds, input_byte_count, create_job } => {
                renderer.list.push_mask(bounds, paint, params, |list, visible_rect| {
                    let pixel_count = visible_rect.pixel_count();
                    list.push_job(
                        create_job(visible_rect),
                        JOB_COST + pixel_count * COST_PER_PIXEL,
                        JOB_BYTES + input_byte_count + pixel_count,
                    )
                })
            }
        }
    }
}

impl RasterBackend {
    /// If `format` is opaque, either `surface` is opaque or the caller resets the backend.
    pub fn new(surface: Surface, format: PixelFormat, level: Level) -> Self {
        Self {
            bounds: surface.bounds(),
            format,
            needs_adaptation: format != PixelFormat::default(),
            last_encoded_color: None,
            clips: vec![ClipRegion::new(surface.bounds())],
            renderer: Renderer::from_surface(surface, level),
            layers: Vec::new(),
            #[cfg(feature = "text")]
            glyph_cache: None,
        }
    }

    pub fn bounds(&self) -> PixelRect {
        self.bounds
    }

    pub fn format(&self) -> PixelFormat {
        self.format
    }

    pub fn simd_level(&self) -> Level {
        self.renderer.level
    }

    pub fn set_simd_level(&mut self, level: Level) {
        self.renderer.level = level;
    }

    /// The canvas's pixels, without any open layer.
    pub fn get_surface(&mut self) -> &Arc<Surface> {
        self.get_canvas_renderer().get_surface()
    }

    /// The canvas's pixels, for a backend that has finished drawing.
    pub fn into_image(mut self) -> Image {
        Image::new(Arc::clone(self.get_surface())).with_color_space(self.format.color_space)
    }

    /// Discards the layers, the clips and the pixels.
    pub fn reset(&mut self) {
        self.discard_layers_and_clips();
        self.renderer.clear();
        if self.format.is_opaque {
            self.fill_with_black(self.bounds, CompositeOperation::SourceOver);
        }
    }

    /// Discards the layers and the clips, and continues on `surface`.
    pub fn replace_surface(&mut self, surface: Surface) {
        self.bounds = surface.bounds();
        self.discard_layers_and_clips();
        self.renderer = Renderer::from_surface(surface, self.renderer.level);
    }

    fn discard_layers_and_clips(&mut self) {
        /// The number of clips that the stack retains capacity for.
        const RETAINED_CLIP_COUNT: usize = 64;
        while !self.layers.is_empty() {
            self.pop_layer(false);
        }
        self.clips.clear();
        self.clips.shrink_to(RETAINED_CLIP_COUNT);
        self.clips.push(ClipRegion::new(self.bounds));
    }

    #[inline]
    fn get_clip_bounds(&self, compositing: Compositing) -> PixelRect {
        self.clips[compositing.clip.0].bounds
    }

    /// Inlined, so that each caller compiles only the arm of its own geometry.
    #[cfg_attr(optimized, inline(always))]
    fn lower_draw(&mut self, draw: &Draw<'_>) {
        match *draw.geometry {
            Geometry::Rect { from, to } => self.draw_rect(from, to, draw),
            Geometry::Fill { path, transform, rule } => self.draw_shape(&Shape::from_fill(path, transform, rule), draw),
            Geometry::Stroke { path, transform, stroke } => {
                self.draw_shape(&Shape::from_stroke(path, transform, stroke), draw)
            }
            Geometry::Image { image, source, transform } => self.draw_image(image, source, transform, draw),
            #[cfg(feature = "text")]
            Geometry::Glyphs { run, transform, stroke } => self.draw_glyphs(run, transform, stroke, draw),
        }
    }

    /// Records a lowered draw with its effects.
    fn record(&mut self, coverage: DrawCoverage<'_>, paint: Paint, draw: &Draw<'_>) {
        let params = resolve_clip(&self.clips, draw.compositing);
        match draw.effects {
            None => coverage.record(&mut self.renderer, paint, params),
            Some(effects) => effects::record_with_effects(&mut self.renderer, coverage, paint, params, effects),
        }
        self.renderer.end_draw();
    }
}

#[cfg_attr(optimized, inline(always))]
fn resolve_clip(clips: &[ClipRegion], Compositing { operation, alpha, clip }: Compositing) -> CompositeParams<'_> {
    CompositeParams { operation, alpha, clip: &clips[clip.0] }
}

impl Backend for RasterBackend {
    #[cfg_attr(optimized, inline(always))]
    fn draw(&mut self, draw: &Draw<'_>) {
        if self.needs_adaptation { self.draw_adapted(draw) } else { self.lower_draw(draw) }
    }

    fn intersect_clip(&mut self, clip: ClipHandle, path: &Path, transform: &Matrix, rule: FillRule) -> ClipHandle {
        let shape = if path.is_empty() { Shape::EMPTY } else { Shape::from_fill(path, transform, rule) };
        self.clips.truncate(clip.0 + 1);
        let region = self.clips[clip.0].intersect_shape(&shape, self.clips.len());
        if !region.is_identical_to(&self.clips[clip.0]) {
            self.clips.push(region);
        }
        ClipHandle(self.clips.len() - 1)
    }

    fn push_layer(&mut self, compositing: Compositing, effects: Option<Effects>) -> ClipHandle {
        self.open_adapted_layer(compositing, effects)
    }

    fn pop_layer(&mut self, is_kept: bool) {
        self.close_adapted_layer(is_kept);
    }

    fn put_pixels(&mut self, data: &ImageData, data_rect: PixelRect, dirty_rect: PixelRect) {
        self.write_pixels(data, data_rect, dirty_rect);
    }
}
