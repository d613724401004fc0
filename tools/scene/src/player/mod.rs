//! Plays steps through the library's public API.

mod assertions;
mod bitmaps;
mod layers;

use crate::{
    Action, Bitmap, Id, ImageDataSource, ImagePlacement, ImageSource, NewPaint, NewPath, PaintTarget, PathCall, Result,
    Scene, Step,
};
use scumble::{Context, Gradient, Image, ImageData, Path2D, Style};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// Plays one scene. Its canvases are reused between plays; paths, paints and image data are created again.
pub struct Player<'a> {
    scene: &'a Scene,
    canvases: Vec<Context>,
    paths: Vec<Path2D>,
    paints: Vec<Style>,
    image_data: Vec<Arc<ImageData>>,
    bitmaps: Vec<Image>,
}

/// The progress of one play.
struct Playback<'a> {
    remaining_steps: std::slice::Iter<'a, Step>,
    first_error: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum StopReason {
    /// No step is left, or one failed.
    Finished,
    /// A layer of this canvas ended.
    EndLayer(Id),
}

/// A macro, because `Context` and `Path2D` share these methods but no trait.
macro_rules! apply_path_call {
    ($path:expr, $call:expr) => {
        match *$call {
            PathCall::Close => $path.close_path(),
            PathCall::MoveTo([x, y]) => $path.move_to(x, y),
            PathCall::LineTo([x, y]) => $path.line_to(x, y),
            PathCall::QuadraticCurveTo([x1, y1, x, y]) => $path.quadratic_curve_to(x1, y1, x, y),
            PathCall::BezierCurveTo([x1, y1, x2, y2, x, y]) => $path.bezier_curve_to(x1, y1, x2, y2, x, y),
            PathCall::Arc([x, y, r, start, end], counterclockwise) => {
                $path.arc_with_direction(x, y, r, start, end, counterclockwise)?
            }
            PathCall::ArcTo([x1, y1, x2, y2, r]) => $path.arc_to(x1, y1, x2, y2, r)?,
            PathCall::Ellipse(ref numbers, counterclockwise) => {
                let [x, y, rx, ry, rotation, start, end] = **numbers;
                $path.ellipse_with_direction(x, y, rx, ry, rotation, start, end, counterclockwise)?;
            }
            PathCall::Rect([x, y, w, h]) => $path.rect(x, y, w, h),
            PathCall::RoundRect([x, y, w, h], ref radii) => $path.round_rect(x, y, w, h, &radii[..])?,
        }
    };
}

impl<'a> Player<'a> {
    /// # Errors
    /// If the scene's canvas is too large.
    pub fn new(scene: &'a Scene) -> Result<Self> {
        let mut canvases = vec![Context::with_options(scene.width, scene.height, scene.get_context_options(0))?];
        for _ in scene.steps.iter().filter(|step| matches!(step.action, Action::NewCanvas(..))) {
            canvases.push(Context::with_options(0, 0, scene.get_context_options(canvases.len()))?);
        }
        #[cfg(feature = "text")]
        canvases.iter_mut().for_each(|ctx| ctx.set_fonts(scene.fonts.clone()));
        Ok(Self { scene, canvases, paths: vec![], paints: vec![], image_data: vec![], bitmaps: vec![] })
    }

    /// The main canvas.
    pub fn canvas(&mut self) -> &mut Context {
        &mut self.canvases[0]
    }

    /// Every canvas that the scene uses.
    pub fn canvases(&mut self) -> &mut [Context] {
        &mut self.canvases
    }

    /// The gradients and patterns that the steps so far have created.
    pub fn paints(&self) -> &[Style] {
        &self.paints
    }

    /// Executes one step, for a caller that inspects the canvases between steps.
    ///
    /// # Errors
    /// If the step fails, or begins or ends a layer.
    pub fn execute_step(&mut self, step: &Step) -> Result<()> {
        self.execute_action(step.canvas, &step.action)
    }

    /// Resets the canvases, executes every step, and flushes.
    ///
    /// # Errors
    /// That of the first failed step. Playback continues after a failed assertion, so the output can be inspected.
    pub fn play(&mut self) -> Result<()> {
        self.canvases.iter_mut().for_each(Context::reset);
        self.canvases.iter_mut().for_each(Context::clear_caches);
        ensure_size(&mut self.canvases[0], [self.scene.width, self.scene.height])?;
        let mut playback = Playback { remaining_steps: self.scene.steps.iter(), first_error: None };
        self.play_steps(&mut playback);
        self.bitmaps.clear();
        self.paths.clear();
        self.paints.clear();
        self.image_data.clear();
        self.canvases.iter_mut().for_each(Context::flush);
        playback.first_error.map_or(Ok(()), |first_error| Err(first_error.into()))
    }

    fn play_steps(&mut self, playback: &mut Playback<'_>) -> StopReason {
        while let Some(step) = playback.remaining_steps.next() {
            let result = match step.action {
                Action::EndLayer => return StopReason::EndLayer(step.canvas),
                Action::BeginLayer => self.play_layer(step.canvas, playback),
                ref action => self.execute_action(step.canvas, action).map(|()| None),
            };
            match result {
                Ok(None) => {}
                Ok(Some(reason)) => return reason,
                Err(error) => {
                    playback.first_error.get_or_insert_with(|| format!("step {}: {error}", step.index));
                    if !matches!(step.action, Action::Query(_) | Action::AssertPixels(_)) {
                        break;
                    }
                }
            }
        }
        StopReason::Finished
    }

    /// Plays the scene, and compares the result with its reference image if it has one.
    ///
    /// # Errors
    /// As [`play`](Self::play), or if the image does not match, or the library panics.
    pub fn verify(&mut self) -> Result<()> {
        catch_panic(|| self.play())?;
        match &self.scene.reference {
            Some(file) => Bitmap::from(self.canvas().pixels()).compare_with_reference(&Bitmap::open(file)?),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn execute_action(&mut self, canvas: Id, action: &Action) -> Result<()> {
        let ctx = &mut self.canvases[canvas as usize];
        match *action {
            Action::Set(ref setting) => setting.apply(ctx),
            Action::SetPaint(PaintTarget::Fill, id) => ctx.fill_style = self.paints[id as usize].clone(),
            Action::SetPaint(PaintTarget::Stroke, id) => ctx.stroke_style = self.paints[id as usize].clone(),
            Action::SetLineDash(ref dashes) => ctx.set_line_dash(dashes),
            Action::SetWidth(width) => ctx.set_width(width)?,
            Action::SetHeight(height) => ctx.set_height(height)?,
            Action::Save => ctx.save(),
            Action::Restore => ctx.restore(),
            Action::Reset => ctx.reset(),
            Action::BeginLayer | Action::EndLayer => return Err("layers cannot be played one step at a time".into()),
            Action::Translate([x, y]) => ctx.translate(x, y),
            Action::Scale([x, y]) => ctx.scale(x, y),
            Action::Rotate(angle) => ctx.rotate(angle),
            Action::Transform([a, b, c, d, e, f]) => ctx.transform(a, b, c, d, e, f),
            Action::SetTransform([a, b, c, d, e, f]) => ctx.set_transform(a, b, c, d, e, f),
            Action::SetTransformMatrix(matrix) => ctx.set_transform_matrix(matrix),
            Action::ResetTransform => ctx.reset_transform(),
            Action::BeginPath => ctx.begin_path(),
            Action::PathCall(ref call) => apply_path_call!(ctx, call),
            Action::Fill(None, rule) => ctx.fill_with_rule(rule),
            Action::Fill(Some(id), rule) => ctx.fill_path_with_rule(&self.paths[id as usize], rule),
            Action::Stroke(None) => ctx.stroke(),
            Action::Stroke(Some(id)) => ctx.stroke_path(&self.paths[id as usize]),
            Action::Clip(None, rule) => ctx.clip_with_rule(rule),
            Action::Clip(Some(id), rule) => ctx.clip_path_with_rule(&self.paths[id as usize], rule),
            Action::FillRect([x, y, w, h]) => ctx.fill_rect(x, y, w, h),
            Action::StrokeRect([x, y, w, h]) => ctx.stroke_rect(x, y, w, h),
            Action::ClearRect([x, y, w, h]) => ctx.clear_rect(x, y, w, h),
            #[cfg(feature = "text")]
            Action::Text(ref text) => crate::text::draw_text(ctx, text),
            Action::DrawImage(ref source, ref placement) => self.draw_image(canvas, source, placement)?,
            Action::PutImageData(id, [x, y], ref dirty_rect) => {
                match (&self.image_data[id as usize], dirty_rect.as_deref()) {
                    (data, None) => ctx.put_image_data(data, x, y),
                    (data, Some([left, top, w, h])) => ctx.put_image_data_with_dirty_rect(data, x, y, left, top, w, h),
                }
            }
            Action::NewCanvas(id, size) => ensure_size(
                self.canvases.get_mut(id as usize).ok_or_else(|| format!("canvas id {id} is out of range"))?,
                size,
            )?,
            Action::NewPath(NewPath::Empty) => self.paths.push(Path2D::new()),
            Action::NewPath(NewPath::Svg(ref svg)) => self.paths.push(Path2D::from_svg(svg)),
            Action::NewPath(NewPath::Copy(id)) => self.paths.push(self.paths[id as usize].clone()),
            Action::ExtendPath(id, ref calls) => {
                let path = &mut self.paths[id as usize];
                for call in calls {
                    apply_path_call!(path, call);
                }
            }
            Action::AddPath(id, other, ref matrix) => {
                let other = self.paths[other as usize].clone();
                match matrix {
                    None => self.paths[id as usize].add_path(&other),
                    Some(matrix) => self.paths[id as usize].add_path_with_transform(&other, **matrix),
                }
            }
            Action::NewPaint(ref paint) => self.create_paint(canvas, paint)?,
            Action::AddColorStop(id, offset, color) => self.get_gradient(id)?.add_color_stop(offset, color)?,
            Action::SetColorInterpolation(id, method) => self.get_gradient(id)?.set_color_interpolation_method(method),
            Action::SetHueInterpolation(id, method) => self.get_gradient(id)?.set_hue_interpolation_method(method),
            Action::SetPatternTransform(id, ref matrix) => match &mut self.paints[id as usize] {
                Style::Pattern(pattern) => pattern.set_transform(**matrix),
                _ => return Err(format!("setTransform: paint {id} is not a pattern").into()),
            },
            Action::NewImageData(ref source) => {
                let data = self.resolve_image_data(canvas, source)?;
                self.image_data.push(data);
            }
            Action::NewBitmap(ref bitmap) => self.create_bitmap(bitmap)?,
            Action::CloseBitmap(id) => self.close_bitmap(id)?,
            Action::Query(ref assertion) => self.run_query(canvas, assertion)?,
            Action::AssertPixels(ref assertion) => assertions::check_pixels(ctx, assertion)?,
            Action::ExpectError(ref action) => self.expect_error(canvas, action)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn expect_error(&mut self, canvas: Id, action: &Action) -> Result<()> {
        match self.execute_action(canvas, action) {
            Ok(()) => Err("expected an error, but the step succeeded".into()),
            Err(error) if error.is::<scumble::Error>() => Ok(()),
            Err(error) => Err(error),
        }
    }

    #[inline]
    fn get_gradient(&mut self, id: Id) -> Result<&mut Gradient> {
        match &mut self.paints[id as usize] {
            Style::Gradient(gradient) => Ok(gradient),
            _ => Err(format!("paint {id} is not a gradient").into()),
        }
    }

    /// A canvas is snapshotted for each use, because a retained snapshot makes its next draw copy the pixels.
    pub fn resolve_image(&mut self, source: &ImageSource) -> Image {
        match source {
            ImageSource::Canvas(id) => self.canvases[*id as usize].snapshot(),
            ImageSource::Image(image) => image.clone(),
            ImageSource::Bitmap(id) => self.bitmaps[*id as usize].clone(),
        }
    }

    fn draw_image(&mut self, canvas: Id, source: &ImageSource, placement: &ImagePlacement) -> scumble::Result<()> {
        let image = self.resolve_image(source);
        let ctx = &mut self.canvases[canvas as usize];
        match *placement {
            ImagePlacement::Positioned([x, y]) => ctx.draw_image(&image, x, y),
            ImagePlacement::Sized([x, y, w, h]) => ctx.draw_image_with_size(&image, x, y, w, h),
            ImagePlacement::Cropped([sx, sy, sw, sh], [x, y, w, h]) => {
                ctx.draw_image_with_source(&image, sx, sy, sw, sh, x, y, w, h)
            }
        }
    }

    fn create_paint(&mut self, canvas: Id, paint: &NewPaint) -> scumble::Result<()> {
        let ctx = &self.canvases[canvas as usize];
        let style = match *paint {
            NewPaint::Linear([x0, y0, x1, y1]) => ctx.create_linear_gradient(x0, y0, x1, y1)?.into(),
            NewPaint::Radial([x0, y0, r0, x1, y1, r1]) => ctx.create_radial_gradient(x0, y0, r0, x1, y1, r1)?.into(),
            NewPaint::Conic([angle, x, y]) => ctx.create_conic_gradient(angle, x, y)?.into(),
            NewPaint::Pattern(ref source, repetition) => {
                let image = self.resolve_image(source);
                self.canvases[canvas as usize].create_pattern(&image, repetition)?.into()
            }
        };
        self.paints.push(style);
        Ok(())
    }

    fn resolve_image_data(&mut self, canvas: Id, source: &ImageDataSource) -> scumble::Result<Arc<ImageData>> {
        let ctx = &mut self.canvases[canvas as usize];
        Ok(match *source {
            ImageDataSource::Literal(ref data) => data.clone(),
            ImageDataSource::Existing(id) => self.image_data[id as usize].clone(),
            ImageDataSource::CanvasRect([x, y, w, h], None) => ctx.get_image_data(x, y, w, h)?.into(),
            ImageDataSource::CanvasRect([x, y, w, h], Some(color_space)) => {
                ctx.get_image_data_with_color_space(x, y, w, h, color_space)?.into()
            }
            ImageDataSource::Blank([w, h], None) => ctx.create_image_data(w, h)?.into(),
            ImageDataSource::Blank([w, h], Some(color_space)) => {
                ctx.create_image_data(w, h)?.with_color_space(color_space).into()
            }
            ImageDataSource::BlankLike(id) => ctx.create_image_data_like(&self.image_data[id as usize]).into(),
        })
    }
}

/// Resizes a blank canvas, reusing its allocation if the size is unchanged.
fn ensure_size(ctx: &mut Context, [width, height]: [u32; 2]) -> scumble::Result<()> {
    if [ctx.width(), ctx.height()] == [width, height] { Ok(()) } else { ctx.resize(width, height) }
}

/// Converts a panic into an error, so that it fails one scene and not the run.
pub fn catch_panic<T>(operation: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(operation)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(format!("panicked: {}", message.unwrap_or_default()).into())
    })
}
