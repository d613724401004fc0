//! A dash pattern in `f64`, and its conversion to tiny-skia's `f32`.
//!
//! Lengths are in dash space: user space, scaled so that a unit is at most one pixel.

use super::Dashes;
use tiny_skia_path::StrokeDash;

/// Longer segments are split, and longer runs are ended, so that `f32` stays precise.
pub(super) const MAX_RUN_LENGTH: f64 = 2048.0;
/// Replaces the length of a dash or a gap that is longer than any run.
const UNBOUNDED_LENGTH: f64 = MAX_RUN_LENGTH * 16.0;
/// The length of a zero-length dash with caps, which need a direction.
const MIN_CAPPED_DASH_LENGTH: f64 = 1.0 / 64.0;
/// The largest length or offset, so that sums cannot overflow.
const MAX_LENGTH: f64 = 1e200;

pub(super) struct DashPattern {
    lengths: Vec<f64>,
    /// The end position of each length, from one period before 0 to one period after. A phase keeps its sign, because
    /// adding a huge period would round a small negative phase away.
    end_positions: Vec<f64>,
    period: f64,
    /// The phase at the start of each subpath.
    pub initial_phase: f64,
}

impl DashPattern {
    pub fn new(dashes: &Dashes, scale: f64, has_caps: bool) -> Self {
        let count = dashes.lengths.len();
        debug_assert!(count > 0 && count.is_multiple_of(2), "expected an even number of dash lengths, got {count}");
        let mut lengths: Vec<_> = dashes.lengths.iter().map(|length| (length * scale).min(MAX_LENGTH)).collect();
        for [dash, gap] in lengths.as_chunks_mut().0 {
            if has_caps && *dash < MIN_CAPPED_DASH_LENGTH && *gap > MIN_CAPPED_DASH_LENGTH {
                *gap = *dash + *gap - MIN_CAPPED_DASH_LENGTH;
                *dash = MIN_CAPPED_DASH_LENGTH;
            }
        }
        let mut end_positions = vec![0.0; count * 2];
        for index in 0..count {
            end_positions[count + index] = end_positions[count + index - 1] + lengths[index];
        }
        for index in (1..count).rev() {
            end_positions[index - 1] = end_positions[index] - lengths[index];
        }
        let period = end_positions[count * 2 - 1];
        let initial_phase = (dashes.offset * scale).clamp(-MAX_LENGTH, MAX_LENGTH) % period;
        Self { lengths, end_positions, period, initial_phase }
    }

    /// The mean distance between the starts of consecutive dashes.
    pub fn compute_spacing(&self) -> f64 {
        self.period * 2.0 / self.lengths.len() as f64
    }

    /// The fraction of a line that the dashes cover, if each end is extended by `cap_length`.
    pub fn compute_coverage(&self, cap_length: f64) -> f32 {
        let gap_sum: f64 = self.lengths.iter().skip(1).step_by(2).map(|gap| (gap - 2.0 * cap_length).max(0.0)).sum();
        if gap_sum > 0.0 { (1.0 - gap_sum / self.period) as f32 } else { 1.0 }
    }

    /// The phase at `distance` after `phase`.
    pub fn advance_phase(&self, phase: f64, distance: f64) -> f64 {
        (phase + distance.min(MAX_LENGTH)) % self.period
    }

    /// The pattern from `phase` on. A long list is truncated to the entries that a run of `run_length` can use.
    pub fn to_stroke_dash(&self, phase: f64, run_length: f64) -> Option<StrokeDash> {
        let first_index = self.end_positions.partition_point(|&end| end <= phase).min(self.end_positions.len() - 1);
        // The list must start with a dash, so it starts one entry early if `phase` is in a gap.
        let skipped_count = (first_index - first_index % 2) % self.lengths.len();
        let rotated_lengths = self.lengths[skipped_count..].iter().chain(&self.lengths[..skipped_count]);
        let mut lengths = Vec::new();
        let mut total_length = 0.0;
        let mut offset = 0.0;
        for (index, length) in rotated_lengths.map(|length| length.min(UNBOUNDED_LENGTH)).enumerate() {
            if index > 0 && index % 2 == 0 && total_length - offset > run_length * 2.0 + 1.0 {
                break;
            }
            lengths.push(length as f32);
            total_length += length;
            if index == first_index % 2 {
                offset = total_length - (self.end_positions[first_index] - phase).min(length);
            }
        }
        StrokeDash::new(lengths, offset as f32)
    }
}
