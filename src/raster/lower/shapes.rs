//! Rectangles and paths.

use super::effects::get_source_bounds;
use super::{DrawCoverage, RasterBackend, resolve_clip};
use crate::display::Draw;
use crate::geometry::{Bounds, PixelRect, Point};
use crate::paint::Style;
use crate::raster::command::Paint;
use crate::raster::coverage::Shape;
use crate::raster::shader::{Shader, ShaderTarget};
use crate::style::{Color, CompositeOperation};

impl RasterBackend {
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn draw_rect(&mut self, from: Point, to: Point, draw: &Draw<'_>) {
        match (Shape::to_axis_aligned_bounds(from, to, draw.transform), draw.style) {
            // Fast path for the most common draw: the shape is a constant variant, so it stays in registers.
            (Some(bounds), Style::Color(color))
                if draw.effects.is_none() && draw.compositing.operation != CompositeOperation::DestinationOut =>
            {
                self.draw_solid_shape(&Shape::Rect(bounds), color, draw);
            }
            (Some(bounds), _) if self.is_canvas_clear(bounds, draw) => self.renderer.clear(),
            _ => self.draw_general_shape(&Shape::from_rect(from, to, draw.transform), draw),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn draw_shape(&mut self, shape: &Shape<'_>, draw: &Draw<'_>) {
        match draw.style {
            Style::Color(color) if draw.effects.is_none() => self.draw_solid_shape(shape, color, draw),
            _ => self.draw_general_shape(shape, draw),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn draw_solid_shape(&mut self, shape: &Shape<'_>, color: &Color, draw: &Draw<'_>) {
        self.renderer.list.push_solid_shape(shape, color, resolve_clip(&self.clips, draw.compositing));
        self.renderer.end_draw();
    }

    #[inline(never)]
    fn draw_general_shape(&mut self, shape: &Shape<'_>, draw: &Draw<'_>) {
        self.draw_coverage(DrawCoverage::Shape(shape), draw);
    }

    /// Records `coverage` with the style of `draw`.
    pub(super) fn draw_coverage(&mut self, coverage: DrawCoverage<'_>, draw: &Draw<'_>) {
        let paint = match *draw.style {
            Style::Color(color) => Paint::Color(color),
            _ => {
                let target = self.get_shader_target(coverage.get_bounds(), draw);
                let shader = Shader::from_style(draw.style, draw.transform, draw.smoothing, target);
                shader.map_or(Paint::Color(Color::TRANSPARENT), Paint::Shader)
            }
        };
        self.record(coverage, paint, draw);
    }

    pub(super) fn get_shader_target(&self, bounds: PixelRect, draw: &Draw<'_>) -> ShaderTarget {
        let visible = get_source_bounds(bounds, self.get_clip_bounds(draw.compositing), draw.effects);
        ShaderTarget { level: self.renderer.level, color_space: self.format.color_space, visible }
    }

    /// Whether the draw erases every pixel, so that the commands before it can be discarded.
    #[inline(never)]
    fn is_canvas_clear(&self, bounds: Bounds, draw: &Draw<'_>) -> bool {
        let clip = &self.clips[draw.compositing.clip.0];
        draw.compositing.operation == CompositeOperation::DestinationOut
            && matches!(draw.style, Style::Color(color) if color.to_pixel(draw.compositing.alpha) >> 24 == 255)
            && draw.effects.is_none()
            && self.layers.is_empty()
            && (clip.bounds == self.bounds && clip.mask.is_none())
            && bounds.contains_box(&self.bounds.to_bounds())
    }
}
