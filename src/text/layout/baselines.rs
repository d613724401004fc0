//! A font's baselines and vertical metrics.

use crate::text::TextBaseline;
use skrifa::font::metrics::LineBox;
use skrifa::raw::TableProvider;
use skrifa::{Font, Tag};

/// The ascent, in ems, of a font without usable metrics.
const DEFAULT_ASCENT: f64 = 0.8;
/// The hanging baseline as a fraction of the ascent, for a font without a `BASE` table.
const DEFAULT_HANGING_FRACTION: f64 = 0.8;
/// Browsers round metrics. Smaller font sizes, which are meant to be scaled up, are not rounded.
const MIN_ROUNDED_FONT_SIZE: f64 = 1.0;
/// The resolution of Chromium's layout units.
const LAYOUT_UNITS_PER_PIXEL: f64 = 64.0;

/// Heights above the alphabetic baseline, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Baselines {
    pub ascent: f64,
    pub descent: f64,
    pub em_top: f64,
    pub em_bottom: f64,
    pub hanging: f64,
    pub ideographic: f64,
}

impl Baselines {
    pub fn new(font: &Font, size: f64) -> Self {
        let pixels_per_unit = size / f64::from(font.units_per_em());
        let to_pixels = |line: LineBox| [line.ascender, line.descender].map(|units| units.to_f64() * pixels_per_unit);
        let default_line = [DEFAULT_ASCENT * size, (DEFAULT_ASCENT - 1.0) * size];
        let line = font.metrics().h_line().map_or(default_line, to_pixels);
        // The baseline divides the em square in the ratio of the typographic ascent and descent.
        let typographic_line = font.metrics().typo_line.map(to_pixels).filter(|[ascent, _]| *ascent > 0.0);
        let [top, bottom] = typographic_line.unwrap_or(line);
        let em_top = size * if top > bottom { top / (top - bottom) } else { DEFAULT_ASCENT };
        let round_height = |height: f64, steps_per_pixel: f64| {
            if size < MIN_ROUNDED_FONT_SIZE { height } else { (height * steps_per_pixel).round() / steps_per_pixel }
        };
        let [ascent, descent] = line.map(|height| round_height(height, 1.0));
        let em_top = round_height(em_top, LAYOUT_UNITS_PER_PIXEL);
        let read_baseline = |tag| read_base_coordinate(font, tag).map(|units| units * pixels_per_unit);
        Self {
            ascent,
            descent,
            em_top,
            em_bottom: em_top - size,
            hanging: read_baseline(b"hang").unwrap_or(DEFAULT_HANGING_FRACTION * ascent),
            ideographic: read_baseline(b"ideo").unwrap_or(descent),
        }
    }

    pub fn get_height(&self, baseline: TextBaseline) -> f64 {
        match baseline {
            TextBaseline::Top => self.em_top,
            TextBaseline::Hanging => self.hanging,
            TextBaseline::Middle => self.em_top.midpoint(self.em_bottom),
            TextBaseline::Alphabetic => 0.0,
            TextBaseline::Ideographic => self.ideographic,
            TextBaseline::Bottom => self.em_bottom,
        }
    }
}

/// Reads the default script's `baseline` from the `BASE` table, in font units.
fn read_base_coordinate(font: &Font, baseline: &[u8; 4]) -> Option<f64> {
    let axis = font.tables().base().ok()?.horiz_axis()?.ok()?;
    let index = axis.base_tag_list()?.ok()?.baseline_tags().iter().position(|tag| tag.get() == Tag::new(baseline))?;
    let scripts = axis.base_script_list().ok()?;
    let script = scripts.base_script_records().iter().find(|script| script.base_script_tag() == Tag::new(b"DFLT"))?;
    let values = script.base_script(scripts.offset_data()).ok()?.base_values()?.ok()?;
    Some(values.base_coords().get(index).ok()?.coordinate().into())
}
