//! The fraction of each pixel that polygons cover, integrated along many scanlines.

use super::Point;
use lyon_geom::{Box2D, LineSegment, point};
use scumble::FillRule;

const SCANLINES_PER_ROW: usize = 80;
/// The largest allowed error of the library's coverage at the boundary of the region.
const BOUNDARY_TOLERANCE: f64 = 32.0 / 255.0;
/// The same where edges pass through its interior: four of the 64 points at which the rasterizer samples such a pixel.
const INTERIOR_TOLERANCE: f64 = 1.0 / 16.0;

#[derive(Clone)]
pub struct Coverage {
    width: usize,
    /// In row-major order.
    pub values: Vec<f64>,
    /// The tolerance of each value, which is 0 away from edges.
    tolerances: Vec<f64>,
}

impl Coverage {
    pub(super) fn new_full((width, height): (u32, u32)) -> Self {
        let pixel_count = (width * height) as usize;
        Self { width: width as usize, values: vec![1.0; pixel_count], tolerances: vec![0.0; pixel_count] }
    }

    pub(super) fn from_polygons(polygons: &[Vec<Point>], rule: FillRule, (width, height): (u32, u32)) -> Self {
        let width = width as usize;
        let height = height as usize;
        let mut scanlines = vec![Vec::new(); height * SCANLINES_PER_ROW];
        let mut tolerances = vec![0.0; width * height];
        let canvas = Box2D::new(point(0.0, 0.0), point(width as f64 - 1e-3, height as f64 - 1e-3));
        for polygon in polygons {
            for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                if let Some(visible) = (LineSegment { from, to }).clipped(&canvas) {
                    let step_count = (visible.length() * 4.0) as u32 + 1;
                    for sample in (0..=step_count).map(|step| visible.sample(f64::from(step) / f64::from(step_count))) {
                        tolerances[sample.y as usize * width + sample.x as usize] = INTERIOR_TOLERANCE;
                    }
                }
                let find_scanline =
                    |y: f64| ((y * SCANLINES_PER_ROW as f64 - 0.5).ceil() as usize).min(height * SCANLINES_PER_ROW);
                let crossed = find_scanline(from.y.min(to.y))..find_scanline(from.y.max(to.y));
                for (scanline, crossings) in crossed.clone().zip(&mut scanlines[crossed]) {
                    let y = (scanline as f64 + 0.5) / SCANLINES_PER_ROW as f64;
                    let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
                    crossings.push((x.clamp(0.0, width as f64), if to.y > from.y { 1 } else { -1 }));
                }
            }
        }

        let mut values = vec![0.0; width * height];
        for (scanline, crossings) in scanlines.iter_mut().enumerate() {
            crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
            let row = &mut values[scanline / SCANLINES_PER_ROW * width..][..width];
            let mut winding = 0;
            for &[(start, direction), (end, _)] in crossings.array_windows() {
                winding += direction;
                if winding % 2 != 0 || (winding != 0 && rule == FillRule::NonZero) {
                    for (x, value) in row.iter_mut().enumerate().take(end.ceil() as usize).skip(start as usize) {
                        *value += (end.min(x as f64 + 1.0) - start.max(x as f64)) / SCANLINES_PER_ROW as f64;
                    }
                }
            }
        }

        // An edge just outside the canvas does not show in `values`, but its flattening error may reach the border.
        let is_at_edge = |index: usize| {
            let is_on_border = [0, width - 1].contains(&(index % width)) || [0, height - 1].contains(&(index / width));
            let rounded = values[index].round();
            let differs = |neighbor: usize| (values[neighbor] - rounded).abs() > 1e-6;
            is_on_border
                || [index - width, index, index + width]
                    .into_iter()
                    .any(|middle| (middle - 1..=middle + 1).any(differs))
        };
        (0..values.len()).filter(|&index| is_at_edge(index)).for_each(|index| tolerances[index] = BOUNDARY_TOLERANCE);
        Self { width, values, tolerances }
    }

    /// Also accepts the values of `alternative`, an equally valid result, in the pixels where it differs by a jump.
    pub(super) fn allow_discontinuities(&mut self, alternative: &Self) {
        for (index, tolerance) in self.tolerances.iter_mut().enumerate() {
            let difference = (alternative.values[index] - self.values[index]).abs();
            if difference > INTERIOR_TOLERANCE {
                *tolerance = tolerance.max(difference + alternative.tolerances[index]);
            }
        }
    }

    pub(super) fn multiply(&mut self, other: &Self) {
        for index in 0..self.values.len() {
            self.tolerances[index] = self.tolerances[index] * (other.values[index] + other.tolerances[index])
                + other.tolerances[index] * self.values[index];
            self.values[index] *= other.values[index];
        }
    }

    /// A pixel's exact coverage, and its minimum and maximum within the tolerance.
    pub(super) fn get_allowed_values(&self, (x, y): (u32, u32)) -> [f64; 3] {
        let index = y as usize * self.width + x as usize;
        [0.0, -1.0, 1.0].map(|sign| (self.values[index] + sign * self.tolerances[index]).clamp(0.0, 1.0))
    }
}
