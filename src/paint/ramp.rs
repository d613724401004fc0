//! A gradient's color as a piecewise linear function of the offset. It is independent of any transform or resolution.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

/// The offset of a point that a gradient does not reach. Every other offset is far above it.
pub(crate) const UNPAINTED_OFFSET: f32 = -3e36;
/// The number of segments at infinity that end a ramp, so that its readers need no test for the end.
pub(crate) const SENTINEL_COUNT: usize = 4;
/// The position within a segment is a Q15 fraction.
pub(crate) const MAX_SEGMENT_FRACTION: f32 = i16::MAX as f32;

/// Color channels have 3 fractional bits and alpha has 12, so that their Q15 product is a premultiplied byte.
const COLOR_SCALE: i16 = 8;
const ALPHA_SCALE: f32 = 4096.0;
/// Keeps the scale of a very short segment finite.
const MAX_SEGMENT_SCALE: f64 = 1e30;

/// Up to this many stops, interpolation is as fast as a lookup table.
const MAX_STOP_COUNT_WITHOUT_TABLE: usize = 8;
const MAX_TABLE_STEPS_PER_STOP: usize = 256;
const MAX_TABLE_STEP_COUNT: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ColorStop {
    pub offset: f64,
    /// Not premultiplied.
    pub rgba: [u8; 4],
}

pub(crate) struct ColorRamp {
    /// A transparent segment at [`UNPAINTED_OFFSET`], at least one segment of the stops, and the sentinels.
    pub segments: Vec<RampSegment>,
    /// Only a gradient with many stops and no hard edge has one.
    pub lookup_table: Option<LookupTable>,
}

/// The interpolation from one stop to the next, clamped at both.
#[derive(Clone, Copy)]
pub(crate) struct RampSegment {
    /// The minimum offset that it contains. It equals `start`, except for the first stop.
    lower_bound: f64,
    start: f64,
    /// Converts the distance from `start` to a Q15 fraction of the segment.
    pub scale: f32,
    /// Three pairs of `i16` at `start`, then their deltas: red and blue, green and full intensity, alpha twice.
    pub channel_pairs: [u32; 6],
}

/// A ramp sampled at `step_count + 1` evenly spaced offsets from 0 to 1.
pub(crate) struct LookupTable {
    pub step_count: usize,
    /// Transparent black, then the premultiplied samples. The renderer fills it on demand.
    pub colors: OnceLock<Vec<u32>>,
    /// The number of pixels that were shaded while `colors` was empty.
    pub shaded_pixel_count: AtomicUsize,
}

impl ColorRamp {
    /// `stops` is not empty. Stops at one offset keep their order.
    pub(super) fn new(stops: &[ColorStop]) -> Self {
        debug_assert!(!stops.is_empty());
        if !stops.is_sorted_by_key(|stop| stop.offset) {
            let mut sorted_stops = stops.to_vec();
            sorted_stops.sort_by(|a, b| a.offset.total_cmp(&b.offset));
            return Self::new(&sorted_stops);
        }
        let mut segments = Vec::with_capacity(get_max_segment_count(stops.len()));
        segments.push(RampSegment::from_stop(&ColorStop { offset: UNPAINTED_OFFSET.into(), rgba: [0; 4] }));
        // Two stops at one offset make a hard edge, which needs a segment only at the start or the end.
        let is_hard_edge = |pair: Option<&[ColorStop; 2]>| pair.is_none_or(|[a, b]| a.offset == b.offset);
        segments.extend(stops.first().filter(|_| is_hard_edge(stops.first_chunk())).map(RampSegment::from_stop));
        segments.extend(stops.array_windows().filter(|[a, b]| a.offset < b.offset).map(RampSegment::from_stop_pair));
        segments.extend(stops.last().filter(|_| is_hard_edge(stops.last_chunk())).map(RampSegment::from_stop));
        segments[1].lower_bound = f64::from(UNPAINTED_OFFSET) / 2.0;
        segments.extend([RampSegment::from_stop(&ColorStop { offset: f64::INFINITY, rgba: [0; 4] }); SENTINEL_COUNT]);

        let lookup_table = choose_table_step_count(stops).map(|step_count| LookupTable {
            step_count,
            colors: OnceLock::new(),
            shaded_pixel_count: AtomicUsize::new(0),
        });
        Self { segments, lookup_table }
    }

    pub(super) fn get_max_byte_count(stop_count: usize) -> usize {
        get_max_segment_count(stop_count) * size_of::<RampSegment>()
            + get_max_table_step_count(stop_count).unwrap_or(0) * size_of::<u32>()
    }
}

fn get_max_segment_count(stop_count: usize) -> usize {
    stop_count + 2 + SENTINEL_COUNT
}

fn get_max_table_step_count(stop_count: usize) -> Option<usize> {
    (stop_count > MAX_STOP_COUNT_WITHOUT_TABLE)
        .then(|| stop_count.saturating_mul(MAX_TABLE_STEPS_PER_STOP).min(MAX_TABLE_STEP_COUNT))
}

/// The step count at which no channel changes by more than 1 in a step, or `None` if a table would not pay.
fn choose_table_step_count(stops: &[ColorStop]) -> Option<usize> {
    let max_step_count = get_max_table_step_count(stops.len())?;
    let slopes = stops.array_windows().map(|[start, end]| {
        let max_delta = start.rgba.iter().zip(end.rgba).fold(0, |max, (from, to)| from.abs_diff(to).max(max));
        f64::from(max_delta) / (end.offset - start.offset)
    });
    let step_count = (slopes.fold(1.0, f64::max) + 0.5) as usize;
    (step_count <= max_step_count).then_some(step_count)
}

impl RampSegment {
    fn from_stop_pair([start, end]: &[ColorStop; 2]) -> Self {
        let start_channels = to_fixed_point(start.rgba);
        let end_channels = to_fixed_point(end.rgba);
        let deltas = std::array::from_fn(|index| end_channels[index] - start_channels[index]);
        let scale = f64::from(MAX_SEGMENT_FRACTION + 1.0) / (end.offset - start.offset);
        Self {
            lower_bound: start.offset,
            start: start.offset,
            scale: scale.min(MAX_SEGMENT_SCALE) as f32,
            channel_pairs: bytemuck::cast([start_channels, deltas]),
        }
    }

    /// A segment of constant color.
    fn from_stop(stop: &ColorStop) -> Self {
        let channel_pairs = bytemuck::cast([to_fixed_point(stop.rgba), [0; 6]]);
        Self { lower_bound: stop.offset, start: stop.offset, scale: 0.0, channel_pairs }
    }

    /// The minimum offset that it contains, relative to `origin`.
    #[cfg_attr(optimized, inline(always))]
    pub fn get_lower_bound(&self, origin: f64) -> f32 {
        (self.lower_bound - origin) as f32
    }

    /// The offset of its first stop, relative to `origin`.
    #[cfg_attr(optimized, inline(always))]
    pub fn get_start(&self, origin: f64) -> f32 {
        (self.start - origin) as f32
    }
}

/// A color in the layout of the first three of [`RampSegment::channel_pairs`].
fn to_fixed_point([red, green, blue, alpha]: [u8; 4]) -> [i16; 6] {
    let [red, green, blue, full] = [red, green, blue, u8::MAX].map(|channel| i16::from(channel) * COLOR_SCALE);
    let alpha = (f32::from(alpha) * (ALPHA_SCALE / 255.0) + 0.5) as i16;
    [red, blue, green, full, alpha, alpha]
}
