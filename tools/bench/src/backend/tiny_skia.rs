//! tiny-skia. Its only clip is a mask of the whole surface, and its SIMD level is fixed at compile time.

use super::Renderer;
use crate::display_list::{
    Brush, Clip, Color, Command, DisplayList, Draw, DrawStyle, GradientGeometry, ImagePaint, Paint, Sampling, Shape,
};
use crate::display_list::{is_pixel_aligned, subtract_rect};
use kurbo::{Affine, Cap, Join, PathEl, Point, Rect, Stroke};
use scene::{Bitmap, Result};
use scumble::CompositeOperation::{self, Clear, Copy, DestinationOut, SourceOver};
use scumble::FillRule;
use tiny_skia::{self as sk, BlendMode, Mask, PathBuilder, Pixmap, Shader, SpreadMode, Transform};

pub struct TinySkia<'a> {
    list: &'a DisplayList,
    target: Pixmap,
}

impl<'a> TinySkia<'a> {
    pub fn new(list: &'a DisplayList) -> Result<Self> {
        let target = Pixmap::new(list.width, list.height);
        Ok(Self {
            list,
            target: target.ok_or_else(|| format!("unsupported canvas size of {} x {} px", list.width, list.height))?,
        })
    }

    /// Clears around the draw's bounds, and composites a layer inside them.
    fn draw_unbounded(&mut self, resources: &mut FrameResources, draw: &Draw, clip: Option<&Mask>) -> Option<()> {
        let hole = if draw.operation == Copy { Rect::ZERO } else { draw.bounds };
        let clear_paint = sk::Paint { blend_mode: BlendMode::DestinationOut, anti_alias: false, ..Default::default() };
        for part in subtract_rect(self.list.bounds(), hole) {
            if clip.is_some() {
                self.target.fill_rect(to_skia_rect(part)?, &clear_paint, Transform::identity(), clip);
            } else {
                let rows = self.target.data_mut().chunks_exact_mut(self.list.width as usize * 4);
                for row in rows.take(part.y1 as usize).skip(part.y0 as usize) {
                    row[part.x0 as usize * 4..part.x1 as usize * 4].fill(0);
                }
            }
        }
        if draw.operation == Copy {
            return resources.draw(&mut self.target, draw, SourceOver, draw.transform, clip);
        }
        let mut layer = Pixmap::new(hole.width() as u32, hole.height() as u32)?;
        resources.draw(&mut layer, draw, SourceOver, draw.transform.then_translate(-hole.origin().to_vec2()), None);
        let paint = sk::PixmapPaint { blend_mode: to_blend_mode(draw.operation), ..Default::default() };
        self.target.draw_pixmap(hole.x0 as i32, hole.y0 as i32, layer.as_ref(), &paint, Transform::identity(), clip);
        Some(())
    }

    fn create_clip_mask(&self, clip: &Clip, outer: Option<&Mask>) -> Option<Mask> {
        let mut mask = outer.cloned().or_else(|| Mask::new(self.list.width, self.list.height))?;
        let apply = if outer.is_none() { Mask::fill_path } else { Mask::intersect_path };
        match build_path(PathBuilder::new(), &clip.shape) {
            Some(path) => apply(&mut mask, &path, to_skia_fill_rule(clip.rule), true, Transform::identity()),
            None => mask.clear(),
        }
        Some(mask)
    }
}

impl Renderer for TinySkia<'_> {
    fn draw_frame(&mut self) -> Result<()> {
        let list = self.list;
        self.target.data_mut().fill(0);
        let paints = list.paints.iter().map(|paint| {
            let shader = create_shader(list, paint).unwrap_or(Shader::SolidColor(sk::Color::TRANSPARENT));
            sk::Paint { shader, ..Default::default() }
        });
        let stroke_styles = list.stroke_styles.iter().map(to_skia_stroke).collect();
        let mut resources = FrameResources { paints: paints.collect(), stroke_styles, builder: PathBuilder::new() };
        let mut clips = vec![];
        for command in &list.commands {
            match command {
                Command::Draw(draw) if draw.is_unbounded() => {
                    _ = self.draw_unbounded(&mut resources, draw, clips.last())
                }
                Command::Draw(draw) => {
                    _ = resources.draw(&mut self.target, draw, draw.operation, draw.transform, clips.last())
                }
                Command::PushClip(clip) => {
                    clips.push(self.create_clip_mask(clip, clips.last()).ok_or("cannot allocate a clip mask")?)
                }
                Command::PopClip => _ = clips.pop(),
            }
        }
        Ok(())
    }

    fn read_pixels(&mut self) -> Bitmap {
        Bitmap { width: self.list.width, height: self.list.height, pixels: self.target.data().as_chunks().0.to_vec() }
    }

    fn into_png(self: Box<Self>) -> Result<Vec<u8>> {
        Ok(self.target.encode_png()?)
    }
}

/// The objects that are built once per frame.
struct FrameResources<'a> {
    paints: Vec<sk::Paint<'a>>,
    stroke_styles: Vec<sk::Stroke>,
    builder: PathBuilder,
}

impl FrameResources<'_> {
    /// Returns `None` if the shape is empty.
    fn draw(
        &mut self,
        target: &mut Pixmap,
        draw: &Draw,
        operation: CompositeOperation,
        transform: Affine,
        clip: Option<&Mask>,
    ) -> Option<()> {
        let paint = match draw.brush {
            Brush::Solid(solid) => {
                &mut sk::Paint { shader: Shader::SolidColor(to_skia_color(solid)), ..Default::default() }
            }
            Brush::Paint(index) => &mut self.paints[index],
        };
        // A mask scales the source, which `Clear` never reads, so under a clip `DestinationOut` is used instead.
        paint.blend_mode = to_blend_mode(if operation == Clear && clip.is_some() { DestinationOut } else { operation });
        paint.anti_alias = true;
        if let Shape::Rect(rect) = draw.shape {
            paint.anti_alias = !(transform == Affine::IDENTITY && is_pixel_aligned(rect));
            target.fill_rect(to_skia_rect(rect)?, paint, to_skia_transform(transform), clip);
            return Some(());
        }
        let path = build_path(std::mem::take(&mut self.builder), &draw.shape)?;
        match draw.style {
            DrawStyle::Fill(rule) => {
                target.fill_path(&path, paint, to_skia_fill_rule(rule), to_skia_transform(transform), clip)
            }
            DrawStyle::Stroke(index) => {
                target.stroke_path(&path, paint, &self.stroke_styles[index], to_skia_transform(transform), clip)
            }
        }
        self.builder = path.clear();
        Some(())
    }
}

fn build_path(mut builder: PathBuilder, shape: &Shape) -> Option<sk::Path> {
    let elements = match shape {
        Shape::Rect(rect) => return to_skia_rect(*rect).map(PathBuilder::from_rect),
        Shape::Path(path) => &path.elements,
    };
    for element in elements {
        match *element {
            PathEl::MoveTo(p) => builder.move_to(p.x as f32, p.y as f32),
            PathEl::LineTo(p) => builder.line_to(p.x as f32, p.y as f32),
            PathEl::QuadTo(a, p) => builder.quad_to(a.x as f32, a.y as f32, p.x as f32, p.y as f32),
            PathEl::CurveTo(a, b, p) => {
                builder.cubic_to(a.x as f32, a.y as f32, b.x as f32, b.y as f32, p.x as f32, p.y as f32);
            }
            PathEl::ClosePath => builder.close(),
        }
    }
    builder.finish()
}

fn create_shader<'a>(list: &'a DisplayList, paint: &Paint) -> Option<Shader<'a>> {
    match *paint {
        Paint::Gradient(geometry, ref stops) => create_gradient(geometry, stops),
        Paint::Image(ImagePaint { image, matrix, is_repeating, sampling, alpha }) => {
            let Bitmap { width, height, ref pixels } = list.images[image];
            let pixmap = sk::PixmapRef::from_bytes(pixels.as_flattened(), width, height)?;
            let spread = if is_repeating { SpreadMode::Repeat } else { SpreadMode::Pad };
            let quality = match sampling {
                Sampling::Nearest => sk::FilterQuality::Nearest,
                Sampling::Bilinear => sk::FilterQuality::Bilinear,
                Sampling::Bicubic => sk::FilterQuality::Bicubic,
            };
            Some(sk::Pattern::new(pixmap, spread, quality, alpha, to_skia_transform(matrix)))
        }
    }
}

fn create_gradient(geometry: GradientGeometry, stops: &[(f32, Color)]) -> Option<Shader<'static>> {
    let to_skia_point = |p: Point| sk::Point::from_xy(p.x as f32, p.y as f32);
    let stops = stops.iter().map(|&(offset, stop)| sk::GradientStop::new(offset, to_skia_color(stop))).collect();
    let pad = SpreadMode::Pad;
    let identity = Transform::identity();
    match geometry {
        GradientGeometry::Linear(from, to) => {
            sk::LinearGradient::new(to_skia_point(from), to_skia_point(to), stops, pad, identity)
        }
        GradientGeometry::Radial((from, r0), (to, r1)) => {
            sk::RadialGradient::new(to_skia_point(from), r0 as f32, to_skia_point(to), r1 as f32, stops, pad, identity)
        }
        GradientGeometry::Conic(center, angle) => {
            let rotation = to_skia_transform(Affine::rotate_about(angle, center));
            sk::SweepGradient::new(to_skia_point(center), 0.0, 360.0, stops, pad, rotation)
        }
    }
}

fn to_skia_stroke(stroke: &Stroke) -> sk::Stroke {
    sk::Stroke {
        width: stroke.width as f32,
        miter_limit: stroke.miter_limit as f32,
        line_cap: match stroke.start_cap {
            Cap::Butt => sk::LineCap::Butt,
            Cap::Round => sk::LineCap::Round,
            Cap::Square => sk::LineCap::Square,
        },
        line_join: match stroke.join {
            Join::Miter => sk::LineJoin::Miter,
            Join::Round => sk::LineJoin::Round,
            Join::Bevel => sk::LineJoin::Bevel,
        },
        dash: sk::StrokeDash::new(
            stroke.dash_pattern.iter().map(|&dash| dash as f32).collect(),
            stroke.dash_offset as f32,
        ),
    }
}

fn to_skia_color([r, g, b, a]: Color) -> sk::Color {
    sk::Color::from_rgba8(r, g, b, a)
}

fn to_skia_rect(Rect { x0, y0, x1, y1 }: Rect) -> Option<sk::Rect> {
    sk::Rect::from_ltrb(x0 as f32, y0 as f32, x1 as f32, y1 as f32)
}

fn to_skia_transform(affine: Affine) -> Transform {
    let [a, b, c, d, e, f] = affine.as_coeffs().map(|entry| entry as f32);
    Transform::from_row(a, b, c, d, e, f)
}

fn to_skia_fill_rule(rule: FillRule) -> sk::FillRule {
    if rule == FillRule::EvenOdd { sk::FillRule::EvenOdd } else { sk::FillRule::Winding }
}

fn to_blend_mode(operation: CompositeOperation) -> BlendMode {
    map_operation! { operation;
        BlendMode {
            SourceOver, SourceIn, SourceOut, SourceAtop, DestinationOver, DestinationIn, DestinationOut,
            DestinationAtop, Clear, Xor, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight,
            SoftLight, Difference, Exclusion, Hue, Saturation, Color, Luminosity;
            Copy => Source, Lighter => Plus
        }
    }
}
