//! Records the display list of one canvas.

use super::path_builder::PathBuilder;
use crate::display_list::{Brush, Clip, Command, DisplayList, Draw, DrawStyle, Paint, Path, Shape};
use kurbo::{Affine, BezPath, Cap, Join, PathEl, Rect, Stroke};
use scumble::{CompositeOperation, Context, FillRule, Image, LineCap, LineJoin};

/// An upper bound on how far a square cap extends from its end point, in half line widths.
const MAX_CAP_OUTSET: f64 = 1.5;

#[derive(Default)]
pub struct Recorder {
    list: DisplayList,
    /// The source of each of the list's images.
    images: Vec<Image>,
    active_clips: Vec<Clip>,
    /// The length of `active_clips` in each saved state.
    saved_clip_counts: Vec<usize>,
    /// Whether an earlier list was taken, so that this one lacks the canvas's first draws.
    is_partial: bool,
    pub current_path: PathBuilder,
}

impl Recorder {
    pub fn new(ctx: &Context) -> Self {
        Self {
            list: DisplayList { width: ctx.width(), height: ctx.height(), ..DisplayList::default() },
            ..Self::default()
        }
    }

    pub fn has_draws(&self) -> bool {
        self.list.iter_draws().next().is_some()
    }

    /// Returns the draws since the last call, and whether they are all of the canvas's draws.
    pub fn take_list(&mut self) -> (DisplayList, bool) {
        let commands = self.active_clips.iter().cloned().map(Command::PushClip).collect();
        let next = DisplayList { width: self.list.width, height: self.list.height, commands, ..DisplayList::default() };
        let mut list = std::mem::replace(&mut self.list, next);
        list.commands.extend(self.active_clips.iter().map(|_| Command::PopClip));
        self.images.clear();
        (list, !std::mem::replace(&mut self.is_partial, true))
    }

    pub fn save(&mut self) {
        self.saved_clip_counts.push(self.active_clips.len());
    }

    pub fn restore(&mut self) {
        let clip_count = self.saved_clip_counts.pop().unwrap_or(self.active_clips.len());
        self.list.commands.extend(self.active_clips.drain(clip_count..).map(|_| Command::PopClip));
    }

    /// `path` is in device space.
    pub fn push_clip(&mut self, path: Path, rule: FillRule) {
        let shape = if path.elements.is_empty() { Shape::Rect(Rect::ZERO) } else { simplify_shape(path) };
        if !matches!(shape, Shape::Rect(rect) if rect.contains_rect(self.list.bounds())) {
            let clip =
                Clip { bounds: compute_control_bounds(&shape).expand().intersect(self.list.bounds()), shape, rule };
            self.active_clips.push(clip.clone());
            self.list.commands.push(Command::PushClip(clip));
        }
    }

    pub fn add_image(&mut self, image: &Image) -> usize {
        let index = intern(&mut self.images, image.clone());
        if index == self.list.images.len() {
            self.list.images.push(image.pixels().into());
        }
        index
    }

    pub fn add_paint(&mut self, paint: Paint) -> Brush {
        Brush::Paint(intern(&mut self.list.paints, paint))
    }

    pub fn add_stroke_style(&mut self, ctx: &Context) -> DrawStyle {
        let cap = match ctx.line_cap {
            LineCap::Butt => Cap::Butt,
            LineCap::Round => Cap::Round,
            LineCap::Square => Cap::Square,
        };
        let join = match ctx.line_join {
            LineJoin::Miter => Join::Miter,
            LineJoin::Round => Join::Round,
            LineJoin::Bevel => Join::Bevel,
        };
        let mut stroke =
            Stroke::new(ctx.line_width()).with_caps(cap).with_join(join).with_miter_limit(ctx.miter_limit());
        if ctx.get_line_dash().iter().sum::<f64>() > 0.0 {
            stroke = stroke.with_dashes(ctx.line_dash_offset(), ctx.get_line_dash());
        }
        DrawStyle::Stroke(intern(&mut self.list.stroke_styles, stroke))
    }

    pub fn record_draw(
        &mut self,
        mut shape: Shape,
        style: DrawStyle,
        mut transform: Affine,
        brush: Brush,
        operation: CompositeOperation,
    ) {
        let is_empty = match &shape {
            Shape::Rect(rect) => rect.is_zero_area(),
            Shape::Path(path) => path.elements.is_empty(),
        };
        if is_empty || !transform.determinant().is_normal() {
            return;
        }
        let outset = match style {
            DrawStyle::Stroke(index) => {
                let stroke = &self.list.stroke_styles[index];
                stroke.width / 2.0 * stroke.miter_limit.max(MAX_CAP_OUTSET)
            }
            DrawStyle::Fill(_) => 0.0,
        };
        let device_bounds = transform.transform_rect_bbox(compute_control_bounds(&shape).inflate(outset, outset));
        // Most peers take their rectangle fast path only under the identity transform, so apply the transform here.
        if let (Shape::Rect(rect), Brush::Solid(_), [_, 0.0, 0.0, ..]) = (&mut shape, brush, transform.as_coeffs()) {
            *rect = device_bounds;
            transform = Affine::IDENTITY;
        }
        let bounds = device_bounds.expand().intersect(self.list.bounds());
        self.list.commands.push(Command::Draw(Draw { shape, style, transform, brush, operation, bounds }));
    }
}

/// Converts `path` to a rectangle if it is exactly one axis-aligned rectangle.
pub fn simplify_shape(path: Path) -> Shape {
    use PathEl::{ClosePath, LineTo, MoveTo};
    if let [MoveTo(a), LineTo(b), LineTo(c), LineTo(d), ref rest @ ..] = path.elements[..]
        && ((a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x)
            || (a.x == b.x && b.y == c.y && c.x == d.x && d.y == a.y))
        && rest.iter().all(|&element| element == ClosePath || element == LineTo(a))
    {
        return Shape::Rect(Rect::from_points(a, c));
    }
    Shape::Path(path)
}

fn compute_control_bounds(shape: &Shape) -> Rect {
    match shape {
        Shape::Rect(rect) => *rect,
        Shape::Path(path) => BezPath::from_vec(path.elements.clone()).control_box(),
    }
}

/// Returns the index of `value` in `pool`, appending it if it is absent.
fn intern<T: PartialEq>(pool: &mut Vec<T>, value: T) -> usize {
    pool.iter().rposition(|existing| *existing == value).unwrap_or_else(|| {
        pool.push(value);
        pool.len() - 1
    })
}
