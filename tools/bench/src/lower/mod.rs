//! Lowers a scene to display lists for the peers. This is not timed, so the state stack and arcs cost them nothing.
//!
//! scumble plays the scene meanwhile. It tracks the drawing state, and renders the canvases that are used as
//! images, so that every peer reads the same pixels.

mod path_builder;
mod recorder;

use crate::display_list::{
    Brush, Color, DisplayList, DrawStyle, GradientGeometry, ImagePaint, Paint, Path, Sampling, Shape,
};
use kurbo::{Affine, BezPath, PathEl, Rect};
use path_builder::PathBuilder;
use recorder::{Recorder, simplify_shape};
use scene::{
    Action, Bitmap, Id, ImageDataSource, ImagePlacement, ImageSource, NewPaint, NewPath, PaintTarget, PathCall, Player,
    Result, Scene,
};
use scumble::{CompositeOperation, Context, FillRule, Filter, Image, ImageSmoothingQuality, Matrix, Repetition};

const FILL: DrawStyle = DrawStyle::Fill(FillRule::NonZero);

/// A transform minifies if its determinant is below this. The margin excludes a rotation with rounded entries.
const MINIFICATION_THRESHOLD: f64 = 1.0 - 1e-3;

/// What a peer draws on one render target.
pub struct RenderPass {
    pub list: DisplayList,
    /// scumble's rendering of an offscreen canvas, if `list` holds all of its draws.
    pub expected: Option<Bitmap>,
}

/// Returns the passes of the offscreen canvases, split at each use as an image, followed by that of the main canvas.
///
/// # Errors
/// The name of a feature that `scene` uses and the peers lack.
pub fn lower_scene(scene: &Scene) -> Result<Vec<RenderPass>> {
    let mut player = Player::new(scene)?;
    let recorders = player.canvases().iter().map(Recorder::new).collect();
    let mut lowering =
        Lowering { player, recorders, paths: vec![], paints: vec![], image_data: vec![], passes: vec![] };
    for step in &scene.steps {
        lowering.lower_action(step.canvas as usize, &step.action)?;
        lowering.player.execute_step(step)?;
        if let Action::Reset | Action::SetWidth(_) | Action::SetHeight(_) = step.action {
            lowering.reset_recorder(step.canvas as usize);
        } else if let Action::NewCanvas(id, _) = step.action {
            lowering.reset_recorder(id as usize);
        }
    }
    (1..lowering.recorders.len()).for_each(|canvas| lowering.end_pass(canvas));
    lowering.passes.push(RenderPass { list: lowering.recorders[0].take_list().0, expected: None });
    Ok(lowering.passes)
}

enum PaintObject {
    Gradient(GradientGeometry, Vec<(f32, Color)>),
    Pattern(Image, Affine),
}

struct Lowering<'a> {
    player: Player<'a>,
    recorders: Vec<Recorder>,
    paths: Vec<PathBuilder>,
    paints: Vec<PaintObject>,
    image_data: Vec<Image>,
    passes: Vec<RenderPass>,
}

impl Lowering<'_> {
    fn get_context(&mut self, canvas: usize) -> &Context {
        &self.player.canvases()[canvas]
    }

    fn get_transform(&mut self, canvas: usize) -> Affine {
        to_affine(self.get_context(canvas).get_transform())
    }

    fn reset_recorder(&mut self, canvas: usize) {
        self.recorders[canvas] = Recorder::new(self.get_context(canvas));
    }

    fn lower_action(&mut self, canvas: usize, action: &Action) -> Result<()> {
        let transform = self.get_transform(canvas);
        let recorder = &mut self.recorders[canvas];
        match *action {
            Action::Save => recorder.save(),
            Action::Restore => recorder.restore(),
            Action::BeginPath => recorder.current_path = PathBuilder::default(),
            Action::PathCall(ref call) => {
                recorder.current_path.transform = transform;
                recorder.current_path.apply_call(call);
            }
            Action::Clip(path, rule) => {
                let path = self.resolve_path(canvas, path, transform, Affine::IDENTITY);
                self.recorders[canvas].push_clip(path, rule);
            }
            Action::Fill(path, rule) => {
                let path = self.resolve_path(canvas, path, Affine::IDENTITY, transform.inverse());
                self.draw_with_style(canvas, PaintTarget::Fill, simplify_shape(path), DrawStyle::Fill(rule))?;
            }
            Action::Stroke(path) => {
                let path = self.resolve_path(canvas, path, Affine::IDENTITY, transform.inverse());
                self.stroke_path(canvas, path)?;
            }
            Action::FillRect(xywh) => {
                self.draw_with_style(canvas, PaintTarget::Fill, Shape::Rect(to_rect(xywh)), FILL)?
            }
            Action::StrokeRect(xywh) => {
                let mut builder = PathBuilder::default();
                builder.apply_call(&PathCall::Rect(xywh));
                self.stroke_path(canvas, builder.path)?;
            }
            Action::ClearRect(xywh) => record_clear(recorder, to_rect(xywh), transform),
            Action::DrawImage(ref source, ref placement) => self.draw_image(canvas, source, placement)?,
            Action::PutImageData(id, [x, y], None) => {
                record_put_image_data(recorder, &self.image_data[id as usize], x, y)
            }
            Action::NewPath(NewPath::Empty) => self.paths.push(PathBuilder::default()),
            Action::NewPath(NewPath::Copy(id)) => self.paths.push(self.paths[id as usize].clone()),
            Action::NewPath(NewPath::Svg(ref svg)) => {
                let mut builder = PathBuilder::default();
                BezPath::from_svg(svg)?.iter().for_each(|element| builder.push(element));
                self.paths.push(builder);
            }
            Action::ExtendPath(id, ref calls) => calls.iter().for_each(|call| self.paths[id as usize].apply_call(call)),
            Action::AddPath(id, other, ref matrix) => {
                let matrix = matrix.as_deref().copied().map_or(Affine::IDENTITY, to_affine);
                let other = self.paths[other as usize].path.to_transformed(matrix);
                self.paths[id as usize].append_path(&other);
            }
            Action::NewPaint(ref paint) => self.create_paint(paint)?,
            Action::AddColorStop(id, offset, color) => {
                if let PaintObject::Gradient(_, stops) = &mut self.paints[id as usize] {
                    let offset = offset as f32;
                    stops.insert(stops.partition_point(|stop| stop.0 <= offset), (offset, color.to_rgba8()));
                }
            }
            Action::SetPatternTransform(id, ref matrix) => {
                if let PaintObject::Pattern(_, pattern_matrix) = &mut self.paints[id as usize] {
                    *pattern_matrix = to_affine(**matrix);
                }
            }
            Action::NewImageData(ref source) => match &**source {
                ImageDataSource::Literal(data) => self.image_data.push(Image::from(&**data)),
                _ => return Err("reading pixels".into()),
            },
            Action::PutImageData(..) => return Err("dirty rectangles".into()),
            Action::Text(_) => return Err("text".into()),
            Action::Query(_) | Action::AssertPixels(_) | Action::ExpectError(_) => return Err("queries".into()),
            // The other actions only change state, which the player tracks.
            _ => {}
        }
        Ok(())
    }

    /// Returns the `Path2D` with id `path` transformed by `from_user`, or else the current path by `from_device`.
    fn resolve_path(&self, canvas: usize, path: Option<Id>, from_user: Affine, from_device: Affine) -> Path {
        let (builder, transform) = match path {
            Some(id) => (&self.paths[id as usize], from_user),
            None => (&self.recorders[canvas].current_path, from_device),
        };
        let mut path = builder.path.to_transformed(transform);
        path.elements.pop_if(|last| matches!(last, PathEl::MoveTo(_)));
        path
    }

    fn create_paint(&mut self, paint: &NewPaint) -> Result<()> {
        let gradient = |geometry| PaintObject::Gradient(geometry, vec![]);
        let object = match *paint {
            NewPaint::Linear([x0, y0, x1, y1]) => gradient(GradientGeometry::Linear((x0, y0).into(), (x1, y1).into())),
            NewPaint::Radial([x0, y0, r0, x1, y1, r1]) => {
                gradient(GradientGeometry::Radial(((x0, y0).into(), r0), ((x1, y1).into(), r1)))
            }
            NewPaint::Conic([angle, x, y]) => gradient(GradientGeometry::Conic((x, y).into(), angle)),
            NewPaint::Pattern(ref source, Repetition::Repeat) => {
                PaintObject::Pattern(self.resolve_image(source), Affine::IDENTITY)
            }
            NewPaint::Pattern(..) => return Err("patterns that end".into()),
        };
        self.paints.push(object);
        Ok(())
    }

    fn stroke_path(&mut self, canvas: usize, path: Path) -> Result<()> {
        let style = self.recorders[canvas].add_stroke_style(&self.player.canvases()[canvas]);
        self.draw_with_style(canvas, PaintTarget::Stroke, Shape::Path(path), style)
    }

    /// Draws with the fill style or the stroke style.
    fn draw_with_style(&mut self, canvas: usize, target: PaintTarget, shape: Shape, style: DrawStyle) -> Result<()> {
        let ctx = self.get_context(canvas);
        let alpha = ctx.global_alpha();
        let apply_alpha = |[r, g, b, a]: Color| [r, g, b, (f64::from(a) * alpha).round() as u8];
        let current_style =
            if matches!(target, PaintTarget::Fill) { ctx.fill_style.clone() } else { ctx.stroke_style.clone() };
        if let scumble::Style::Color(color) = current_style {
            return self.record_draw(canvas, shape, style, Brush::Solid(apply_alpha(color.to_rgba8())));
        }
        let id =
            self.player.paints().iter().rposition(|paint| *paint == current_style).ok_or("a paint that has changed")?;
        let paint = match &self.paints[id] {
            PaintObject::Gradient(_, stops) if stops.is_empty() => return Err("gradients without stops".into()),
            PaintObject::Gradient(geometry, stops) => {
                Paint::Gradient(*geometry, stops.iter().map(|&(offset, color)| (offset, apply_alpha(color))).collect())
            }
            PaintObject::Pattern(image, matrix) => self.create_image_paint(canvas, &image.clone(), *matrix, true)?,
        };
        let brush = self.recorders[canvas].add_paint(paint);
        self.record_draw(canvas, shape, style, brush)
    }

    fn draw_image(&mut self, canvas: usize, source: &ImageSource, placement: &ImagePlacement) -> Result<()> {
        let image = self.resolve_image(source);
        let image_bounds = get_image_bounds(&image);
        let (from, to) = match *placement {
            ImagePlacement::Positioned([x, y]) => (image_bounds, image_bounds.with_origin((x, y))),
            ImagePlacement::Sized(to) => (image_bounds, to_rect(to)),
            ImagePlacement::Cropped(from, to) => (to_rect(from), to_rect(to)),
        };
        let matrix = Affine::translate(to.origin().to_vec2())
            * Affine::scale_non_uniform(to.width() / from.width(), to.height() / from.height())
            * Affine::translate(-from.origin().to_vec2());
        if !matrix.determinant().is_normal() {
            return Ok(());
        }
        let paint = self.create_image_paint(canvas, &image, matrix, false)?;
        let brush = self.recorders[canvas].add_paint(paint);
        self.record_draw(canvas, Shape::Rect(matrix.transform_rect_bbox(from.intersect(image_bounds))), FILL, brush)
    }

    fn create_image_paint(
        &mut self,
        canvas: usize,
        image: &Image,
        matrix: Affine,
        is_repeating: bool,
    ) -> Result<Paint> {
        let transform = self.get_transform(canvas);
        let is_minifying = (transform * matrix).determinant().abs() < MINIFICATION_THRESHOLD;
        let ctx = self.get_context(canvas);
        let sampling = match ctx.image_smoothing_quality {
            _ if !ctx.image_smoothing_enabled => Sampling::Nearest,
            ImageSmoothingQuality::Medium | ImageSmoothingQuality::High if is_minifying => {
                return Err("mipmapped downscaling".into());
            }
            ImageSmoothingQuality::Low | ImageSmoothingQuality::Medium => Sampling::Bilinear,
            ImageSmoothingQuality::High => Sampling::Bicubic,
        };
        let alpha = ctx.global_alpha() as f32;
        Ok(Paint::Image(ImagePaint {
            image: self.recorders[canvas].add_image(image),
            matrix,
            is_repeating,
            sampling,
            alpha,
        }))
    }

    fn record_draw(&mut self, canvas: usize, shape: Shape, style: DrawStyle, brush: Brush) -> Result<()> {
        let transform = self.get_transform(canvas);
        let ctx = self.get_context(canvas);
        let shadow = [ctx.shadow_blur(), ctx.shadow_offset_x(), ctx.shadow_offset_y()];
        if ctx.filter != Filter::NONE || (ctx.shadow_color.to_rgba8()[3] > 0 && shadow != [0.0; 3]) {
            return Err("shadows and filters".into());
        }
        let operation = ctx.global_composite_operation;
        self.recorders[canvas].record_draw(shape, style, transform, brush, operation);
        Ok(())
    }

    fn resolve_image(&mut self, source: &ImageSource) -> Image {
        if let &ImageSource::Canvas(id @ 1..) = source {
            self.end_pass(id as usize);
        }
        self.player.resolve_image(source)
    }

    fn end_pass(&mut self, canvas: usize) {
        if self.recorders[canvas].has_draws() {
            let (list, is_complete) = self.recorders[canvas].take_list();
            let expected = is_complete.then(|| self.player.canvases()[canvas].pixels().into());
            self.passes.push(RenderPass { list, expected });
        }
    }
}

fn record_clear(recorder: &mut Recorder, rect: Rect, transform: Affine) {
    recorder.record_draw(Shape::Rect(rect), FILL, transform, Brush::Solid([0, 0, 0, 255]), CompositeOperation::Clear);
}

/// Records `putImageData` as a clear and a blit.
fn record_put_image_data(recorder: &mut Recorder, image: &Image, x: f64, y: f64) {
    let rect = get_image_bounds(image).with_origin((x, y));
    let matrix = Affine::translate((x, y));
    record_clear(recorder, rect, Affine::IDENTITY);
    let image = recorder.add_image(image);
    let paint = ImagePaint { image, matrix, is_repeating: false, sampling: Sampling::Nearest, alpha: 1.0 };
    let brush = recorder.add_paint(Paint::Image(paint));
    recorder.record_draw(Shape::Rect(rect), FILL, Affine::IDENTITY, brush, CompositeOperation::SourceOver);
}

fn get_image_bounds(image: &Image) -> Rect {
    Rect::new(0.0, 0.0, image.width().into(), image.height().into())
}

fn to_rect([x, y, width, height]: [f64; 4]) -> Rect {
    Rect::new(x, y, x + width, y + height).abs()
}

fn to_affine(Matrix { a, b, c, d, e, f }: Matrix) -> Affine {
    Affine::new([a, b, c, d, e, f])
}
