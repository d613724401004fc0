//! One draw, as a context describes it.

use super::ClipHandle;
use crate::geometry::{Bounds, Matrix, Path, Point, Vector};
use crate::paint::{ImageSmoothingQuality, Style};
use crate::stroke::StrokeStyle;
use crate::style::{Color, CompositeOperation, FillRule, Filter};
use crate::surface::Image;
#[cfg(feature = "text")]
use crate::text::GlyphRun;

/// One coverage mask and one composite: `mix(destination, operation(style * alpha * coverage, destination), clip)`.
#[derive(Clone, Copy)]
pub(crate) struct Draw<'a> {
    pub geometry: &'a Geometry<'a>,
    /// Unused by [`Geometry::Image`].
    pub style: &'a Style,
    /// Maps `style` and [`Geometry::Rect`] to device space. It is invertible.
    pub transform: &'a Matrix,
    /// `None` selects nearest-neighbor sampling of images and patterns.
    pub smoothing: Option<ImageSmoothingQuality>,
    pub compositing: Compositing,
    pub effects: Option<&'a Effects>,
}

/// What a draw covers. Each `transform` maps the variant's own coordinates to device space.
#[derive(Clone, Copy)]
pub(crate) enum Geometry<'a> {
    /// A rectangle between two opposite corners.
    Rect { from: Point, to: Point },
    /// `path` has at least one segment.
    Fill { path: &'a Path, transform: &'a Matrix, rule: FillRule },
    /// `path` has at least one segment.
    Stroke { path: &'a Path, transform: &'a Matrix, stroke: &'a StrokeStyle },
    /// `source` is a non-empty rectangle within `image`.
    Image { image: &'a Image, source: Bounds, transform: &'a Matrix },
    /// The glyphs are filled unless there is a `stroke`.
    #[cfg(feature = "text")]
    Glyphs { run: &'a GlyphRun, transform: &'a Matrix, stroke: Option<&'a StrokeStyle> },
}

/// How a source is combined with the destination.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Compositing {
    /// Never [`CompositeOperation::Clear`], which a context expresses as `DestinationOut` with an opaque source.
    pub operation: CompositeOperation,
    pub alpha: f32,
    pub clip: ClipHandle,
}

impl Compositing {
    /// Opaque `source-over` within `clip`.
    pub const fn from_clip(clip: ClipHandle) -> Self {
        Self { operation: CompositeOperation::SourceOver, alpha: 1.0, clip }
    }
}

/// A filter, a shadow or both. Their lengths are in device pixels, whatever the transform.
#[derive(Clone, Debug)]
pub(crate) struct Effects {
    pub filter: Filter,
    /// The size in pixels that the filter's font-relative lengths refer to.
    pub font_size: f64,
    pub shadow: Option<Shadow>,
}

/// A composite of its own, before the source's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shadow {
    pub color: Color,
    /// The standard deviation of the Gaussian blur.
    pub sigma: f64,
    pub offset: Vector,
}
