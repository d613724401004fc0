//! Resolved steps. Rare or large payloads are boxed, so that a [`Step`] fits in a cache line.

use crate::expectation::Expectation;
use crate::{BitmapOptions, Setting};
use scumble::{
    Color, ColorInterpolationMethod, ColorSpace, FillRule, HueInterpolationMethod, Image, ImageData, Matrix, Radius,
    Repetition,
};
use std::sync::Arc;

/// An object's index among those of its type, in creation order. Canvas 0 is the main canvas.
pub type Id = u32;

/// One call, and its target canvas.
pub struct Step {
    /// The index in the JSON `steps` array, for error messages.
    pub index: u32,
    pub canvas: Id,
    pub action: Action,
}

/// Most variants call the method of the same name. An optional [`Id`] is a `Path2D` to use instead of the current path.
pub enum Action {
    Set(Setting),
    /// Assigns a gradient or a pattern to a style.
    SetPaint(PaintTarget, Id),
    SetLineDash(Box<[f64]>),
    SetWidth(u32),
    SetHeight(u32),
    Save,
    Restore,
    Reset,
    BeginLayer,
    /// Ends the innermost layer. A layer that is reset or left open has none.
    EndLayer,
    Translate([f64; 2]),
    Scale([f64; 2]),
    Rotate(f64),
    Transform([f64; 6]),
    SetTransform([f64; 6]),
    SetTransformMatrix(Matrix),
    ResetTransform,
    BeginPath,
    /// Appends to the current path.
    PathCall(PathCall),
    Fill(Option<Id>, FillRule),
    Stroke(Option<Id>),
    Clip(Option<Id>, FillRule),
    FillRect([f64; 4]),
    StrokeRect([f64; 4]),
    ClearRect([f64; 4]),
    #[cfg(feature = "text")]
    Text(Box<TextCall>),
    DrawImage(ImageSource, Box<ImagePlacement>),
    /// The image data, its destination, and its dirty rectangle.
    PutImageData(Id, [f64; 2], Option<Box<[f64; 4]>>),
    NewCanvas(Id, [u32; 2]),
    NewPath(NewPath),
    /// Appends to a `Path2D`.
    ExtendPath(Id, Vec<PathCall>),
    /// Appends the second `Path2D` to the first.
    AddPath(Id, Id, Option<Box<Matrix>>),
    NewPaint(Box<NewPaint>),
    AddColorStop(Id, f64, Color),
    SetColorInterpolation(Id, ColorInterpolationMethod),
    SetHueInterpolation(Id, HueInterpolationMethod),
    SetPatternTransform(Id, Box<Matrix>),
    NewImageData(Box<ImageDataSource>),
    NewBitmap(Box<NewBitmap>),
    CloseBitmap(Id),
    Query(Box<QueryAssertion>),
    AssertPixels(Box<PixelAssertion>),
    /// An action for which the library must return an error.
    ExpectError(Box<Action>),
}

/// Selects `fill_style` or `stroke_style`.
#[derive(Clone, Copy)]
pub enum PaintTarget {
    Fill,
    Stroke,
}

/// A method that both a context and a `Path2D` have. Each `bool` is the `counterclockwise` argument.
pub enum PathCall {
    Close,
    MoveTo([f64; 2]),
    LineTo([f64; 2]),
    QuadraticCurveTo([f64; 4]),
    BezierCurveTo([f64; 6]),
    Arc([f64; 5], bool),
    ArcTo([f64; 5]),
    Ellipse(Box<[f64; 7]>, bool),
    Rect([f64; 4]),
    RoundRect([f64; 4], Box<[Radius]>),
}

/// `fillText` or `strokeText`.
pub struct TextCall {
    pub target: PaintTarget,
    pub text: String,
    pub position: [f64; 2],
    pub max_width: Option<f64>,
}

/// The `image` argument of `drawImage` or `createPattern`.
pub enum ImageSource {
    Canvas(Id),
    Image(Image),
    Bitmap(Id),
}

/// An image that is created during playback.
pub struct NewBitmap {
    pub source: BitmapSource,
    pub crop_rect: Option<[f64; 4]>,
    pub options: BitmapOptions,
}

pub enum BitmapSource {
    Image(ImageSource),
    ImageData(Id),
    /// A canvas, encoded and decoded again.
    #[cfg(feature = "formats")]
    Encoded(Id, scumble::Format),
}

/// The three signatures of `drawImage`.
pub enum ImagePlacement {
    Positioned([f64; 2]),
    Sized([f64; 4]),
    Cropped([f64; 4], [f64; 4]),
}

pub enum NewPath {
    Empty,
    Svg(String),
    Copy(Id),
}

pub enum NewPaint {
    Linear([f64; 4]),
    Radial([f64; 6]),
    Conic([f64; 3]),
    Pattern(ImageSource, Repetition),
}

pub enum ImageDataSource {
    Literal(Arc<ImageData>),
    Existing(Id),
    /// Without a color space, this and `Blank` use that of the canvas.
    CanvasRect([f64; 4], Option<ColorSpace>),
    Blank([f64; 2], Option<ColorSpace>),
    BlankLike(Id),
}

/// A query, and its expected result if the step has one.
pub struct QueryAssertion {
    pub query: Query,
    pub(crate) expectation: Option<Expectation>,
}

pub enum Query {
    Property(String),
    /// A property of an image, which never changes.
    Constant(u32),
    /// A property of image data.
    ImageDataProperty(Id, String),
    ImageData(ImageDataSource),
    /// The width (0) or the height (1) of a bitmap.
    BitmapLength(Id, usize),
    ColorInterpolation(Id),
    HueInterpolation(Id),
    ContextAttributes,
    LineDash,
    Transform,
    IsPointInPath(Option<Id>, [f64; 2], FillRule),
    IsPointInStroke(Option<Id>, [f64; 2]),
    #[cfg(feature = "text")]
    MeasureText(String),
}

impl Query {
    /// Whether this is a method call, which counts as part of the drawing when it is timed.
    pub(crate) fn is_method_call(&self) -> bool {
        !matches!(
            self,
            Self::Property(_)
                | Self::Constant(_)
                | Self::ImageDataProperty(..)
                | Self::BitmapLength(..)
                | Self::ColorInterpolation(_)
                | Self::HueInterpolation(_)
        )
    }
}

/// The expected color of the pixel at `position`, or of every pixel if that is `None`.
pub struct PixelAssertion {
    pub position: Option<[f64; 2]>,
    pub color: [f64; 4],
    pub tolerance: f64,
}

#[test]
fn step_fits_in_a_cache_line() {
    assert!(size_of::<Step>() <= 64, "size_of::<Step>() is {} bytes", size_of::<Step>());
}
