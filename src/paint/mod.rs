//! The values that a draw paints with: colors, gradients and patterns.

mod gradient;
mod pattern;
mod ramp;
mod smoothing;
mod source;
mod subdivision;

pub use gradient::Gradient;
pub(crate) use gradient::GradientGeometry;
pub use pattern::{Pattern, Repetition};
pub(crate) use ramp::{LookupTable, MAX_SEGMENT_FRACTION, RampSegment, SENTINEL_COUNT, UNPAINTED_OFFSET};
pub use smoothing::ImageSmoothingQuality;
pub use source::Style;
