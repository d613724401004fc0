//! vello_cpu, on its 8-bit pipeline.

use super::{RenderConfig, Renderer};
use crate::display_list::{
    Brush, Clip, Color, Command, DisplayList, Draw, DrawStyle, GradientGeometry, ImagePaint, Paint, Sampling, Shape,
    subtract_rect,
};
use kurbo::{Affine, BezPath, Shape as _};
use scene::{Bitmap, Result};
use scumble::{CompositeOperation, FillRule};
use std::f32::consts::TAU;
use std::sync::Arc;
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::peniko::{self, BlendMode, Compose, Extend, Fill, Gradient, ImageQuality, ImageSampler, Mix};
use vello_cpu::{Image, ImageSource, Level, PaintType, Pixmap, RenderContext, RenderSettings, Resources};

/// kurbo requires a flattening tolerance, but a rectangle has no curve to apply it to.
const RECT_TOLERANCE: f64 = 0.1;

pub struct Vello<'a> {
    list: &'a DisplayList,
    context: RenderContext,
    resources: Resources,
    target: Pixmap,
    images: Vec<Arc<Pixmap>>,
    paints: Vec<(PaintType, Affine)>,
    path: BezPath,
}

impl<'a> Vello<'a> {
    pub fn new(list: &'a DisplayList, config: RenderConfig) -> Result<Self> {
        let to_u16 = |size: u32| u16::try_from(size).map_err(|_| format!("unsupported canvas dimension of {size} px"));
        let width = to_u16(list.width)?;
        let height = to_u16(list.height)?;
        let images = list.images.iter().map(|bitmap| {
            let mut pixmap = Pixmap::new(bitmap.width as u16, bitmap.height as u16);
            pixmap.data_as_u8_slice_mut().copy_from_slice(bitmap.pixels.as_flattened());
            pixmap.recompute_may_have_transparency();
            Arc::new(pixmap)
        });
        // `num_threads` counts workers only: the calling thread just dispatches to them.
        let num_threads = if config.thread_count == 1 { 0 } else { config.thread_count as u16 };
        let settings = RenderSettings { level: config.avx2_level.unwrap_or_else(Level::new), num_threads };
        Ok(Self {
            list,
            context: RenderContext::new_with(width, height, settings),
            resources: Resources::new(),
            target: Pixmap::new(width, height),
            images: images.collect(),
            paints: vec![],
            path: BezPath::new(),
        })
    }

    fn create_paint(&self, paint: &Paint) -> (PaintType, Affine) {
        match *paint {
            Paint::Gradient(geometry, ref stops) => create_gradient(geometry, stops),
            Paint::Image(ImagePaint { image, matrix, is_repeating, sampling, alpha }) => {
                let extend = if is_repeating { Extend::Repeat } else { Extend::Pad };
                let quality = match sampling {
                    Sampling::Nearest => ImageQuality::Low,
                    Sampling::Bilinear => ImageQuality::Medium,
                    Sampling::Bicubic => ImageQuality::High,
                };
                let sampler = ImageSampler { x_extend: extend, y_extend: extend, quality, alpha };
                (Image { image: ImageSource::Pixmap(self.images[image].clone()), sampler }.into(), matrix)
            }
        }
    }

    fn build_path(&mut self, shape: &Shape) {
        self.path.truncate(0);
        match shape {
            Shape::Rect(rect) => self.path.extend(rect.path_elements(RECT_TOLERANCE)),
            Shape::Path(path) => self.path.extend(path.elements.iter().copied()),
        }
    }

    fn build_clip_path(&mut self, clip: &Clip) {
        self.build_path(&clip.shape);
        self.context.set_fill_rule(to_vello_fill(clip.rule));
    }

    fn draw_shape(&mut self, draw: &Draw, operation: CompositeOperation) {
        self.context.set_blend_mode(to_blend_mode(operation));
        self.context.set_transform(draw.transform);
        match draw.brush {
            Brush::Solid(solid) => self.context.set_paint(to_vello_color(solid)),
            Brush::Paint(index) => {
                self.context.set_paint(self.paints[index].0.clone());
                self.context.set_paint_transform(self.paints[index].1);
            }
        }
        if let Shape::Rect(rect) = &draw.shape {
            return self.context.fill_rect(rect);
        }
        self.build_path(&draw.shape);
        match draw.style {
            DrawStyle::Fill(rule) => {
                self.context.set_fill_rule(to_vello_fill(rule));
                self.context.fill_path(&self.path);
            }
            DrawStyle::Stroke(index) => {
                self.context.set_stroke(self.list.stroke_styles[index].clone());
                self.context.stroke_path(&self.path);
            }
        }
    }

    fn draw_unbounded(&mut self, draw: &Draw, clip: Option<&Clip>) {
        self.context.reset_transform();
        if let Some(clip) = clip {
            // A layer ignores the clip stack, so it is given the innermost clip.
            self.build_clip_path(clip);
        } else {
            // Clearing around a small layer is about four times as fast as one layer over the whole surface.
            self.context.set_blend_mode(Compose::Clear.into());
            self.context.set_paint(AlphaColor::<Srgb>::BLACK);
            subtract_rect(self.list.bounds(), draw.bounds).for_each(|part| self.context.fill_rect(&part));
            self.build_path(&Shape::Rect(draw.bounds));
        }
        self.context.push_layer(Some(&self.path), Some(to_blend_mode(draw.operation)), None, None, None);
        self.draw_shape(draw, CompositeOperation::SourceOver);
        self.context.pop_layer();
    }
}

impl Renderer for Vello<'_> {
    fn draw_frame(&mut self) -> Result<()> {
        self.context.reset();
        self.paints = self.list.paints.iter().map(|paint| self.create_paint(paint)).collect();
        let mut clips = vec![];
        for command in &self.list.commands {
            match command {
                Command::Draw(draw) if draw.is_unbounded() => self.draw_unbounded(draw, clips.last().copied()),
                Command::Draw(draw) => self.draw_shape(draw, draw.operation),
                Command::PushClip(clip) => {
                    clips.push(clip);
                    self.context.reset_transform();
                    if let Shape::Rect(rect) = &clip.shape {
                        self.context.push_clip_rect(rect);
                    } else {
                        self.build_clip_path(clip);
                        self.context.push_clip_path(&self.path);
                    }
                }
                Command::PopClip => {
                    clips.pop();
                    self.context.pop_clip();
                }
            }
        }
        self.context.flush();
        self.context.render(&mut self.target, &mut self.resources);
        Ok(())
    }

    fn read_pixels(&mut self) -> Bitmap {
        let pixels = self.target.data_as_u8_slice().as_chunks().0.to_vec();
        Bitmap { width: self.list.width, height: self.list.height, pixels }
    }

    fn into_png(self: Box<Self>) -> Result<Vec<u8>> {
        Ok(self.target.into_png()?)
    }
}

fn create_gradient(geometry: GradientGeometry, stops: &[(f32, Color)]) -> (PaintType, Affine) {
    let (gradient, transform) = match geometry {
        GradientGeometry::Linear(from, to) => (Gradient::new_linear(from, to), Affine::IDENTITY),
        GradientGeometry::Radial((from, r0), (to, r1)) => {
            (Gradient::new_two_point_radial(from, r0 as f32, to, r1 as f32), Affine::IDENTITY)
        }
        GradientGeometry::Conic(center, angle) => {
            (Gradient::new_sweep(center, 0.0, TAU), Affine::rotate_about(angle, center))
        }
    };
    let stops: Vec<_> = stops.iter().map(|&(offset, stop)| (offset, to_vello_color(stop))).collect();
    let mut gradient = gradient.with_stops(&stops[..]);
    gradient.interpolation_alpha_space = peniko::InterpolationAlphaSpace::Unpremultiplied;
    (gradient.into(), transform)
}

fn to_vello_color([r, g, b, a]: Color) -> AlphaColor<Srgb> {
    AlphaColor::from_rgba8(r, g, b, a)
}

fn to_vello_fill(rule: FillRule) -> Fill {
    if rule == FillRule::EvenOdd { Fill::EvenOdd } else { Fill::NonZero }
}

fn to_blend_mode(operation: CompositeOperation) -> BlendMode {
    map_operation! { operation;
        Compose {
            Clear, Copy, Xor;
            SourceOver => SrcOver, SourceIn => SrcIn, SourceOut => SrcOut, SourceAtop => SrcAtop,
            DestinationOver => DestOver, DestinationIn => DestIn, DestinationOut => DestOut,
            DestinationAtop => DestAtop, Lighter => Plus
        }
        Mix {
            Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight, Difference,
            Exclusion, Hue, Saturation, Color, Luminosity;
        }
    }
}
