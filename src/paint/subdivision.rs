//! Approximates interpolation in any color space by additional stops, which are interpolated in the canvas's space.

use super::ramp::ColorStop;
use crate::style::{Color, ColorInterpolationMethod, ColorInterpolator, ColorSpace, HueInterpolationMethod};
use std::collections::VecDeque;

/// A segment between two stops is replaced by at most this many stops.
pub(super) const MAX_SUBDIVISION_COUNT: usize = 128;
/// An interval is bisected until the error at its midpoint is at most this, in units of 1/255.
const MIDPOINT_TOLERANCE: f32 = 1.0;
/// A channel has a corner where it is clipped to zero, which can cancel its curvature at the midpoint. So an interval
/// that rises from zero by more than this is bisected.
const MAX_STEP_FROM_ZERO: f32 = 8.0;
/// A longer fraction of a segment is always bisected, because an inflection can hide its error from the midpoint.
const MAX_UNTESTED_FRACTION: f32 = 0.125;
/// The shortest interval. The transfer function is steep near black, so a channel needs it where it leaves zero.
const MIN_FRACTION: f32 = 1.0 / 2048.0;

/// How a gradient's stops become colors.
#[derive(Clone, Copy)]
pub(super) struct Interpolation {
    pub method: ColorInterpolationMethod,
    pub hue_method: HueInterpolationMethod,
    pub output_space: ColorSpace,
}

/// A color at a fraction of a segment.
#[derive(Clone, Copy)]
struct Sample {
    fraction: f32,
    rgba: [u8; 4],
}

impl Interpolation {
    /// Returns stops whose linear interpolation follows this interpolation of `stops`, which is not empty.
    pub fn subdivide_stops(self, mut stops: Vec<(f64, Color)>) -> Vec<ColorStop> {
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        let to_stop =
            |(offset, color): (f64, Color)| ColorStop { offset, rgba: color.to_encoded(self.output_space).to_rgba8() };
        if let [stop] = stops[..] {
            return vec![to_stop(stop)];
        }
        let mut subdivided = Vec::new();
        for &[start, end] in stops.array_windows() {
            if start.0 == end.0 {
                subdivided.extend([start, end].map(to_stop));
                continue;
            }
            // A stop with a missing component, such as the hue of gray, has a different color in each of its segments.
            subdivided.extend(self.sample_segment([start.1, end.1]).into_iter().map(|Sample { fraction, rgba }| {
                let offset = if fraction < 1.0 { start.0 + (end.0 - start.0) * f64::from(fraction) } else { end.0 };
                ColorStop { offset, rgba }
            }));
        }
        subdivided.dedup();
        subdivided
    }

    /// Returns samples in order, from fraction 0 to fraction 1.
    fn sample_segment(self, colors: [Color; 2]) -> Vec<Sample> {
        let interpolator = ColorInterpolator::new(colors, self.method, self.hue_method);
        let sample_at = |fraction| Sample { fraction, rgba: interpolator.compute_rgba8(fraction, self.output_space) };
        let ends = [0.0, 1.0].map(sample_at);
        let mut samples = Vec::with_capacity(MAX_SUBDIVISION_COUNT);
        samples.extend(ends);
        // Breadth first, so that the limit on the count leaves only short intervals undivided.
        let mut intervals = VecDeque::from([ends]);
        while samples.len() < MAX_SUBDIVISION_COUNT
            && let Some([start, end]) = intervals.pop_front()
        {
            let length = end.fraction - start.fraction;
            let middle = sample_at(start.fraction.midpoint(end.fraction));
            let is_within_tolerance = (0..4).all(|index| {
                let [from, actual, to] = [start, middle, end].map(|sample| f32::from(sample.rgba[index]));
                let may_hide_corner = index < 3 && from.min(to) == 0.0 && from.max(to) > MAX_STEP_FROM_ZERO;
                (from.midpoint(to) - actual).abs() <= MIDPOINT_TOLERANCE && !may_hide_corner
            });
            if length > MAX_UNTESTED_FRACTION || (length > MIN_FRACTION && !is_within_tolerance) {
                samples.push(middle);
                intervals.extend([[start, middle], [middle, end]]);
            }
        }
        samples.sort_unstable_by(|a, b| a.fraction.total_cmp(&b.fraction));
        samples
    }
}
