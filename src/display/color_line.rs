//! COLR brushes as styles. A COLR gradient may repeat and a canvas gradient cannot, so the repeats are unrolled.

use crate::geometry::{Bounds, Matrix, Point, point};
use crate::paint::{Gradient, Style};
use crate::style::Color;
use skrifa::Font;
use skrifa::font::glyph::color::{self, Brush, ColorStop, Extend};
use skrifa::raw::types;
use std::ops::Range;

/// The maximum number of repeats in each direction.
const MAX_REPEAT_COUNT: f64 = 64.0;
/// The maximum number of unrolled stops in one glyph. Real glyphs have a few thousand at most.
const MAX_STOP_COUNT: usize = 1 << 16;
/// Keeps the offsets of a degenerate sweep gradient finite.
const MIN_SWEEP_DEGREES: f64 = 1e-3;

/// Unpremultiplied RGBA from 0 to 255.
type Channels = [f64; 4];

/// Converts the brushes of one glyph.
pub(super) struct BrushConverter<'a> {
    palette: &'a [color::Color],
    /// Opaque.
    foreground: Color,
    remaining_stop_count: usize,
}

impl<'a> BrushConverter<'a> {
    pub fn new(font: &'a Font, foreground: Color) -> Self {
        let palette = font.palettes().get(0).map_or(&[][..], |palette| palette.colors());
        Self { palette, foreground, remaining_stop_count: MAX_STOP_COUNT }
    }

    /// A style that matches `brush` within `bounds`, and the transform from that style's space to the brush's.
    /// `None` if the brush paints nothing.
    pub fn convert_brush(&mut self, brush: &Brush<'_>, bounds: Bounds) -> Option<(Style, Matrix)> {
        let to_point = |position: types::Point<f32>| point(position.x, position.y).to_f64();
        let clamp_offset = |offset: f64| offset.clamp(-MAX_REPEAT_COUNT, MAX_REPEAT_COUNT);
        // Each gradient spans `first..last`, on a scale where the font's stops span 0 to 1.
        let (gradient, [first, last], stops, extend) = match *brush {
            // The foreground may be outside the sRGB gamut.
            Brush::Solid { palette_index, alpha } if usize::from(palette_index) >= self.palette.len() => {
                return Some((self.foreground.with_alpha(alpha).into(), Matrix::IDENTITY));
            }
            Brush::Solid { palette_index, alpha } => {
                return Some((to_color(self.get_channels(palette_index, alpha)).into(), Matrix::IDENTITY));
            }
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                let origin = to_point(p0);
                let axis = to_point(p1) - origin;
                let Bounds { min, max } = bounds;
                let corner_offsets = [min, point(max.x, min.y), max, point(min.x, max.y)]
                    .map(|corner| clamp_offset((corner - origin).dot(axis) / axis.square_length()));
                let range = match extend {
                    Extend::Pad => [0.0, 1.0],
                    _ => {
                        [corner_offsets.into_iter().fold(0.0, f64::min), corner_offsets.into_iter().fold(1.0, f64::max)]
                    }
                };
                let [start, end] = range.map(|offset| origin + axis * offset);
                (Gradient::linear(start.x, start.y, end.x, end.y), range, color_stops, extend)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let radius = f64::from(r0);
                let radius_delta = f64::from(r1 - r0);
                let [first, last] =
                    if extend == Extend::Pad { [0.0, 1.0] } else { [-MAX_REPEAT_COUNT, MAX_REPEAT_COUNT] };
                // The circles end at the offset where their radius is zero.
                let apex = -radius / radius_delta;
                let range = match radius_delta {
                    0.0 => [first, last],
                    0.0.. => [clamp_offset(apex).max(first), last.max(clamp_offset(apex + 1.0))],
                    _ => [first.min(clamp_offset(apex - 1.0)), clamp_offset(apex).min(last)],
                };
                let get_circle = |offset: f64| -> (Point, f64) {
                    (to_point(c0).lerp(to_point(c1), offset), (radius + radius_delta * offset).max(0.0))
                };
                let [(start, start_radius), (end, end_radius)] = range.map(get_circle);
                (Gradient::radial(start.x, start.y, start_radius, end.x, end.y, end_radius), range, color_stops, extend)
            }
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
                let sweep_degrees = f64::from(end_angle - start_angle).max(MIN_SWEEP_DEGREES);
                let range = [0.0, 360.0].map(|degrees| (degrees - f64::from(start_angle)) / sweep_degrees);
                (Gradient::conic(0, c0.x, -c0.y), range, color_stops, extend)
            }
        };
        let mut gradient = gradient.ok()?;
        for (offset, channels) in self.unroll_stops(stops, extend, first..last)? {
            gradient.add_color_stop(((offset - first) / (last - first)).clamp(0.0, 1.0), to_color(channels)).ok()?;
        }
        // A font's y axis points up, so its clockwise is a canvas's counterclockwise.
        let y_scale = if matches!(brush, Brush::SweepGradient { .. }) { -1 } else { 1 };
        Some((gradient.into(), Matrix::IDENTITY.scale(1, y_scale)))
    }

    /// An index past the palette selects the foreground color.
    fn get_channels(&self, palette_index: u16, opacity: f32) -> Channels {
        let entry = self.palette.get(usize::from(palette_index));
        let rgba = entry.map_or(self.foreground.to_rgba8(), |color| [color.red, color.green, color.blue, color.alpha]);
        let [red, green, blue, alpha] = rgba.map(f64::from);
        [red, green, blue, alpha * f64::from(opacity)]
    }

    /// The stops of every repeat in `range`, with an interpolated stop at each end.
    fn unroll_stops(&mut self, stops: &[ColorStop], extend: Extend, range: Range<f64>) -> Option<Vec<(f64, Channels)>> {
        let repeats = match extend {
            Extend::Repeat | Extend::Reflect => {
                range.start.floor().max(-MAX_REPEAT_COUNT) as i32..range.end.ceil().min(MAX_REPEAT_COUNT) as i32
            }
            _ => 0..1,
        };
        self.remaining_stop_count = self.remaining_stop_count.checked_sub(repeats.len() * stops.len())?;
        let mut unrolled = Vec::new();
        for repeat in repeats {
            let is_mirrored = extend == Extend::Reflect && repeat % 2 != 0;
            for index in 0..stops.len() {
                let stop = stops[if is_mirrored { stops.len() - 1 - index } else { index }];
                let offset = if is_mirrored { 1.0 - stop.offset } else { stop.offset };
                unrolled
                    .push((f64::from(repeat) + f64::from(offset), self.get_channels(stop.palette_index, stop.alpha)));
            }
        }
        let interpolate_stop = |offset: f64, next_index: usize| {
            let &(start, start_channels) = unrolled.get(next_index.saturating_sub(1))?;
            let &(end, end_channels) = unrolled.get(next_index).or(unrolled.last())?;
            let fraction = if end > start { (offset - start) / (end - start) } else { 0.0 };
            let interpolate =
                |index: usize| start_channels[index] + (end_channels[index] - start_channels[index]) * fraction;
            Some((offset, std::array::from_fn(interpolate)))
        };
        // Stops exactly at the ends are included, because a hard stop there sets the padding's color.
        let start_index = unrolled.partition_point(|stop| stop.0 < range.start);
        let end_index = unrolled.partition_point(|stop| stop.0 <= range.end);
        let first_stop = interpolate_stop(range.start, start_index)?;
        let last_stop = interpolate_stop(range.end, end_index)?;
        Some([&[first_stop], unrolled.get(start_index..end_index)?, &[last_stop]].concat())
    }
}

fn to_color([red, green, blue, alpha]: Channels) -> Color {
    Color::rgba(red.round() as u8, green.round() as u8, blue.round() as u8, alpha / 255.0)
}
