//! A slow renderer that follows the standard's wording and shares no code with the library.
//!
//! It checks one call at a time against the pixels before it, so that errors neither accumulate nor cancel.

mod composite;
mod coverage;
mod paint;
mod path;
mod stroke;

pub use coverage::Coverage;

use crate::calls::{Call, Paint};
use crate::support::PixelBuffer;
use composite::{Rgba, composite_pixel};
use lyon_geom::{Transform, point};
use path::Path;
use scumble::{CompositeOperation, FillRule, ImageSmoothingQuality};
use stroke::StrokeStyle;

type Point = lyon_geom::Point<f64>;
type Vector = lyon_geom::Vector<f64>;
type Matrix = Transform<f64>;

/// The error of an 8-bit channel that rounding at each pipeline stage can cause.
const ROUNDING_TOLERANCE: f64 = 2.5;
/// The error in the arc length of a curve that may move the end of a dash across a corner.
const ARC_LENGTH_TOLERANCE: f64 = 0.002;
/// The offsets from a pixel's center at which a paint is sampled, as a discontinuity may fall on either side.
const SAMPLE_OFFSETS: [(f64, f64); 5] = [(0.0, 0.0), (0.01, 0.01), (-0.01, 0.01), (0.01, -0.01), (-0.01, -0.01)];

#[derive(Clone)]
struct State {
    transform: Matrix,
    operation: CompositeOperation,
    alpha: f64,
    paint: Paint,
    is_smooth: bool,
    stroke_style: StrokeStyle,
    clip: Coverage,
}

pub struct ReferenceRenderer {
    size: (u32, u32),
    state: State,
    state_stack: Vec<State>,
    path: Path,
}

/// What one call draws.
pub struct Draw {
    pub coverage: Coverage,
    state: State,
}

impl ReferenceRenderer {
    pub fn new(size: (u32, u32)) -> Self {
        let state = State {
            transform: Matrix::identity(),
            operation: CompositeOperation::SourceOver,
            alpha: 1.0,
            paint: Paint::Color([0, 0, 0, 255]),
            is_smooth: true,
            stroke_style: StrokeStyle::default(),
            clip: Coverage::new_full(size),
        };
        Self { size, state, state_stack: Vec::new(), path: Path::default() }
    }

    /// Whether the reference implements `call`. Effects, images and text have their own tests.
    pub fn is_supported(call: &Call) -> bool {
        match call {
            Call::Smoothing(quality) => matches!(quality, None | Some(ImageSmoothingQuality::Low)),
            Call::Shadow { .. } | Call::Filter(_) | Call::Layer(_) => false,
            Call::DrawPath(..) | Call::DrawImage { .. } | Call::Text { .. } | Call::MovePixels(..) | Call::Reset => {
                false
            }
            _ => true,
        }
    }

    /// Applies a call with ordinary numbers, and returns what it draws.
    pub fn apply_call(&mut self, call: &Call) -> Option<Draw> {
        let state = &mut self.state;
        match *call {
            Call::Save => self.state_stack.push(state.clone()),
            Call::Restore => *state = self.state_stack.pop()?,
            Call::Transform(matrix) => state.transform = Matrix::from_array(matrix).then(&state.transform),
            Call::ResetTransform => state.transform = Matrix::identity(),
            Call::Operation(operation) => state.operation = operation,
            Call::Alpha(alpha) => state.alpha = alpha,
            Call::Paint(ref paint) => state.paint = paint.clone(),
            Call::Smoothing(quality) => state.is_smooth = quality.is_some(),
            Call::LineStyle { width, cap, join, miter_limit } => {
                state.stroke_style = StrokeStyle { width, cap, join, miter_limit, ..state.stroke_style.clone() };
            }
            Call::Dash { ref lengths, offset } => {
                state.stroke_style.dashes = lengths.repeat(2);
                state.stroke_style.dash_offset = offset;
            }
            Call::BeginPath => self.path = Path::default(),
            Call::Clip(rule) => {
                state.clip.multiply(&Coverage::from_polygons(&self.path.to_polygons(), rule, self.size))
            }
            Call::Fill(rule) => return self.fill_path(&self.path, rule),
            Call::Stroke => return self.stroke_path(&self.path),
            Call::FillRect([.., 0.0, 0.0]) | Call::StrokeRect([.., 0.0, 0.0]) => {}
            Call::FillRect(rect) => return self.fill_path(&self.create_rect_path(rect), FillRule::NonZero),
            Call::StrokeRect(rect) => return self.stroke_path(&self.create_rect_path(rect)),
            Call::ClearRect(rect) => {
                let draw = self.fill_path(&self.create_rect_path(rect), FillRule::NonZero)?;
                return Some(Draw { state: State { operation: CompositeOperation::Clear, ..draw.state }, ..draw });
            }
            Call::HitTest(_) | Call::ReadPixel(_) => {}
            _ => self.path.apply_call(call, &state.transform),
        }
        None
    }

    fn create_rect_path(&self, rect: [f64; 4]) -> Path {
        let mut path = Path::default();
        path.apply_call(&Call::Rect(rect), &self.state.transform);
        path
    }

    fn fill_path(&self, path: &Path, rule: FillRule) -> Option<Draw> {
        let coverage = Coverage::from_polygons(&path.to_polygons(), rule, self.size);
        (path.point_count() > 1).then(|| Draw { coverage, state: self.state.clone() })
    }

    fn stroke_path(&self, path: &Path) -> Option<Draw> {
        let style = &self.state.stroke_style;
        let compute_coverage = |phase_error: f64| {
            let style = StrokeStyle { dash_offset: style.dash_offset + phase_error, ..style.clone() };
            Coverage::from_polygons(&style.build_polygons(path, &self.state.transform), FillRule::NonZero, self.size)
        };
        let mut coverage = compute_coverage(0.0);
        // A corner has a join only if it lies in a dash, so a whole join can depend on the error of a curve's length.
        if !style.dashes.is_empty() && path.has_curves() {
            for phase_error in [-ARC_LENGTH_TOLERANCE, ARC_LENGTH_TOLERANCE] {
                coverage.allow_discontinuities(&compute_coverage(phase_error));
            }
        }
        path.has_extent().then(|| Draw { coverage, state: self.state.clone() })
    }
}

impl Draw {
    /// Describes the first pixel whose change from `before` to `after` this draw cannot explain.
    pub fn find_mismatch(&self, before: &PixelBuffer, after: &PixelBuffer) -> Option<String> {
        after.iter_positions().find_map(|position| {
            let old = before[position].map(|byte| f64::from(byte) / 255.0);
            let actual = after[position].map(f64::from);
            let mut min = [f64::MAX; 4];
            let mut max = [f64::MIN; 4];
            let is_possible = self.list_allowed_results(position, old).any(|result| {
                min = std::array::from_fn(|channel| min[channel].min(result[channel] * 255.0));
                max = std::array::from_fn(|channel| max[channel].max(result[channel] * 255.0));
                (0..4).all(|channel| {
                    (min[channel] - ROUNDING_TOLERANCE..=max[channel] + ROUNDING_TOLERANCE).contains(&actual[channel])
                })
            });
            (!is_possible).then(|| {
                format!(
                    "pixel {position:?} changed from {:?} to {actual:?}, expected {min:.0?} to {max:.0?}",
                    before[position]
                )
            })
        })
    }

    /// The exact result at a pixel, then the results at the tolerance limits of coverage, clip and source.
    fn list_allowed_results(&self, position: (u32, u32), old: Rgba) -> impl Iterator<Item = Rgba> {
        let State { transform, operation, alpha, paint, is_smooth, clip, .. } = &self.state;
        let colors = SAMPLE_OFFSETS.into_iter().map(move |(x, y)| {
            let sample = point(f64::from(position.0) + 0.5 + x, f64::from(position.1) + 0.5 + y);
            match operation {
                CompositeOperation::Clear => [0.0, 0.0, 0.0, 1.0],
                _ => paint::evaluate_paint(paint, transform, *is_smooth, sample).map(|channel| channel * alpha),
            }
        });
        let sources = colors.flat_map(move |color| {
            self.coverage.get_allowed_values(position).map(|weight| color.map(|channel| channel * weight))
        });
        // Some blend modes amplify the rounding error of the source without bound.
        let rounded = sources.flat_map(|source| {
            (0..27).map(move |choice| {
                let get_rounding_error = |digit: usize| [0.0, 1.5, -1.5][choice / [1, 3, 9][digit] % 3] / 255.0;
                let [red, green, blue] =
                    [0, 1, 2].map(|channel| (source[channel] + get_rounding_error(channel)).clamp(0.0, source[3]));
                [red, green, blue, source[3]]
            })
        });
        rounded.flat_map(move |source| {
            let new = composite_pixel(*operation, source, old);
            clip.get_allowed_values(position)
                .map(|weight| std::array::from_fn(|channel| old[channel] + (new[channel] - old[channel]) * weight))
        })
    }
}
