//! Sequences of calls as data. The property tests and the fuzzer both generate them from random bytes.

mod execute;
mod generate;
mod input_generator;

pub use execute::execute_calls;
pub use generate::{CALL_GROUP_BYTE_COUNT, generate_call_group};
pub use input_generator::NumberRange;

use scumble::{CompositeOperation, FillRule, ImageSmoothingQuality, LineCap, LineJoin, Repetition};
use scumble::{Image, ImageData};
use std::sync::LazyLock;

/// One call on a context, with its arguments in the standard's order.
#[derive(Clone, Debug)]
pub enum Call {
    Save,
    Restore,
    Transform([f64; 6]),
    ResetTransform,
    Operation(CompositeOperation),
    Alpha(f64),
    /// Sets both the fill style and the stroke style.
    Paint(Paint),
    Smoothing(Option<ImageSmoothingQuality>),
    LineStyle {
        width: f64,
        cap: LineCap,
        join: LineJoin,
        miter_limit: f64,
    },
    Dash {
        lengths: Vec<f64>,
        offset: f64,
    },
    Shadow {
        color: [u8; 4],
        blur: f64,
        offset: [f64; 2],
    },
    Filter(String),

    BeginPath,
    MoveTo([f64; 2]),
    LineTo([f64; 2]),
    Quadratic([f64; 4]),
    Bezier([f64; 6]),
    Ellipse {
        center: [f64; 2],
        radii: [f64; 2],
        rotation: f64,
        angles: [f64; 2],
        counterclockwise: bool,
    },
    ArcTo([f64; 5]),
    Rect([f64; 4]),
    RoundRect([f64; 4], [f64; 4]),
    ClosePath,

    Fill(FillRule),
    Stroke,
    Clip(FillRule),
    FillRect([f64; 4]),
    StrokeRect([f64; 4]),
    ClearRect([f64; 4]),
    /// Builds the calls into a `Path2D`, which is transformed, filled and stroked.
    DrawPath(Vec<Call>, [f64; 6]),
    /// Draws the [test image](get_test_image), or else the canvas itself.
    DrawImage {
        is_test_image: bool,
        source: [f64; 4],
        target: [f64; 4],
    },
    Text {
        text: &'static str,
        size: f64,
        position: [f64; 2],
        max_width: f64,
        is_stroked: bool,
    },
    Layer(Vec<Call>),

    HitTest([f64; 2]),
    ReadPixel([f64; 2]),
    /// Gets image data, and puts it back elsewhere.
    MovePixels([f64; 4], [f64; 2]),
    Reset,
}

#[derive(Clone, Debug)]
pub enum Paint {
    Color([u8; 4]),
    Linear([f64; 4], Stops),
    Radial([f64; 6], Stops),
    Conic([f64; 3], Stops),
    /// A pattern of the [test image](get_test_image).
    Pattern(Repetition, [f64; 6]),
}

pub type Stops = Vec<(f64, [u8; 4])>;

/// A small image, partly translucent.
pub fn get_test_image() -> &'static Image {
    static TEST_IMAGE: LazyLock<Image> = LazyLock::new(|| {
        let compute_pixel = |index: u32| {
            [index * 37, index * index, 255 - index, if index % 5 < 2 { index * 11 } else { 255 }]
                .map(|byte| byte as u8)
        };
        Image::from(&ImageData::from_vec(13, 11, (0..13 * 11).flat_map(compute_pixel).collect()).unwrap())
    });
    &TEST_IMAGE
}
