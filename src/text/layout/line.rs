//! A laid-out string, with its alignment and metrics.

use super::TextMetrics;
use super::baselines::Baselines;
use crate::geometry::{Point, point};
use crate::text::{GlyphRun, TextAlign, TextBaseline};

/// Coordinates are pixels from the left end of the alphabetic baseline.
pub(crate) struct TextLine {
    pub run: GlyphRun,
    pub(super) is_rtl: bool,
    pub(super) baselines: Baselines,
}

impl TextLine {
    /// The point of the line that is drawn at the `(x, y)` of `fill_text`.
    pub fn get_anchor(&self, align: TextAlign, baseline: TextBaseline) -> Point {
        let fraction = match (align, self.is_rtl) {
            (TextAlign::Left, _) | (TextAlign::Start, false) | (TextAlign::End, true) => 0.0,
            (TextAlign::Center, _) => 0.5,
            (TextAlign::Right, _) | (TextAlign::Start, true) | (TextAlign::End, false) => 1.0,
        };
        point(self.run.advance() * fraction, -self.baselines.get_height(baseline))
    }

    pub fn compute_metrics(&self, anchor: Point) -> TextMetrics {
        let ink_bounds = self.run.ink_bounds();
        let baselines = self.baselines;
        // Adding 0.0 converts a negative zero to a positive zero.
        TextMetrics {
            width: self.run.advance(),
            actual_bounding_box_left: anchor.x - ink_bounds.min.x,
            actual_bounding_box_right: ink_bounds.max.x - anchor.x,
            actual_bounding_box_ascent: anchor.y - ink_bounds.min.y + 0.0,
            actual_bounding_box_descent: ink_bounds.max.y - anchor.y,
            font_bounding_box_ascent: baselines.ascent + anchor.y,
            font_bounding_box_descent: -baselines.descent - anchor.y,
            em_height_ascent: baselines.em_top + anchor.y,
            em_height_descent: -baselines.em_bottom - anchor.y,
            hanging_baseline: baselines.hanging + anchor.y,
            alphabetic_baseline: anchor.y + 0.0,
            ideographic_baseline: baselines.ideographic + anchor.y,
        }
    }
}
