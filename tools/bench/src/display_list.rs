//! The display list that the peers render, because none of them has the canvas API.

use kurbo::{Affine, PathEl, Point, Rect, Stroke};
use scene::Bitmap;
use scumble::{CompositeOperation, FillRule};

/// A sequence of commands on one canvas, which is initially transparent.
#[derive(Clone, Default)]
pub struct DisplayList {
    pub width: u32,
    pub height: u32,
    pub commands: Vec<Command>,
    pub paints: Vec<Paint>,
    pub stroke_styles: Vec<Stroke>,
    pub images: Vec<Bitmap>,
}

impl DisplayList {
    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width.into(), self.height.into())
    }

    pub fn iter_draws(&self) -> impl Iterator<Item = &Draw> {
        self.commands.iter().filter_map(|command| if let Command::Draw(draw) = command { Some(draw) } else { None })
    }
}

#[derive(Clone)]
pub enum Command {
    Draw(Draw),
    PushClip(Clip),
    PopClip,
}

#[derive(Clone)]
pub struct Draw {
    /// In user space.
    pub shape: Shape,
    pub style: DrawStyle,
    pub transform: Affine,
    /// Includes the global alpha.
    pub brush: Brush,
    pub operation: CompositeOperation,
    /// Conservative device-space bounds, rounded out to pixels and clipped to the canvas.
    pub bounds: Rect,
}

impl Draw {
    /// Whether the operator clears the destination outside the shape.
    pub fn is_unbounded(&self) -> bool {
        use CompositeOperation::*;
        matches!(self.operation, Copy | SourceIn | SourceOut | DestinationIn | DestinationAtop)
    }
}

/// In device space.
#[derive(Clone)]
pub struct Clip {
    pub shape: Shape,
    pub rule: FillRule,
    pub bounds: Rect,
}

#[derive(Clone)]
pub enum Shape {
    /// Never stroked.
    Rect(Rect),
    Path(Path),
}

/// A path in two representations, so that each peer gets its best one without a timed conversion.
#[derive(Clone, Default)]
pub struct Path {
    /// Arcs are approximated by cubics.
    pub elements: Vec<PathEl>,
    /// The exact form of each element that approximates an arc, sorted by `element_index`.
    pub conics: Vec<Conic>,
}

/// A rational quadratic Bézier with the same end points as the element that it replaces.
#[derive(Clone, Copy)]
pub struct Conic {
    pub element_index: usize,
    pub control: Point,
    pub weight: f64,
}

impl Path {
    /// Iterates over the elements, each with its conic if it approximates an arc.
    pub fn iter(&self) -> impl Iterator<Item = (PathEl, Option<&Conic>)> {
        let mut conics = self.conics.iter().peekable();
        let elements = self.elements.iter().enumerate();
        elements.map(move |(index, &element)| (element, conics.next_if(|conic| conic.element_index == index)))
    }

    /// A conic's weight is invariant under an affine `transform`.
    pub fn to_transformed(&self, transform: Affine) -> Self {
        Self {
            elements: self.elements.iter().map(|&element| transform * element).collect(),
            conics: self.conics.iter().map(|&conic| Conic { control: transform * conic.control, ..conic }).collect(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum DrawStyle {
    Fill(FillRule),
    /// An index into [`DisplayList::stroke_styles`].
    Stroke(usize),
}

/// Unpremultiplied RGBA.
pub type Color = [u8; 4];

#[derive(Clone, Copy)]
pub enum Brush {
    Solid(Color),
    /// An index into [`DisplayList::paints`].
    Paint(usize),
}

/// In the user space of the draw that uses it.
#[derive(Clone, PartialEq)]
pub enum Paint {
    Gradient(GradientGeometry, Vec<(f32, Color)>),
    Image(ImagePaint),
}

#[derive(Clone, Copy, PartialEq)]
pub enum GradientGeometry {
    Linear(Point, Point),
    /// The start circle and the end circle, each as a center and a radius.
    Radial((Point, f64), (Point, f64)),
    /// The center and the start angle.
    Conic(Point, f64),
}

#[derive(Clone, Copy, PartialEq)]
pub struct ImagePaint {
    /// An index into [`DisplayList::images`].
    pub image: usize,
    pub matrix: Affine,
    /// If `false`, the edge pixels are extended.
    pub is_repeating: bool,
    pub sampling: Sampling,
    pub alpha: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sampling {
    Nearest,
    Bilinear,
    Bicubic,
}

/// The parts of `bounds` above, left of, right of and below `hole`.
pub fn subtract_rect(bounds: Rect, hole: Rect) -> impl Iterator<Item = Rect> {
    let hole = if hole.is_zero_area() { Rect::from_points(bounds.origin(), bounds.origin()) } else { hole };
    let parts = [
        Rect::new(bounds.x0, bounds.y0, bounds.x1, hole.y0),
        Rect::new(bounds.x0, hole.y0, hole.x0, hole.y1),
        Rect::new(hole.x1, hole.y0, bounds.x1, hole.y1),
        Rect::new(bounds.x0, hole.y1, bounds.x1, bounds.y1),
    ];
    parts.into_iter().filter(|part| part.width() > 0.0 && part.height() > 0.0)
}

/// Whether all edges of `rect` have integer coordinates.
pub fn is_pixel_aligned(rect: Rect) -> bool {
    [rect.x0, rect.y0, rect.x1, rect.y1].iter().all(|&edge| f64::from(edge as i32) == edge)
}
