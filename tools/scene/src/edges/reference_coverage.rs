//! The area of polygons in each pixel: exact in x, and sampled finely in y.

use super::CANVAS_SIZE;
use scumble::FillRule;

const SCANLINES_PER_PIXEL: usize = 256;

pub(super) type Point = lyon_geom::Point<f64>;
pub(super) type Polygon = Vec<Point>;

/// Computes each pixel's coverage, from 0 to 255.
pub(super) fn compute_coverage(region: &[Polygon], rule: FillRule) -> Vec<f64> {
    let mut pixels = vec![0.0; CANVAS_SIZE * CANVAS_SIZE];
    for (scanline, mut crossings) in find_crossings(region).into_iter().enumerate() {
        let row = &mut pixels[scanline / SCANLINES_PER_PIXEL * CANVAS_SIZE..][..CANVAS_SIZE];
        crossings.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut winding = 0;
        for &[(left, direction), (right, _)] in crossings.array_windows() {
            winding += direction;
            let is_outside = if rule == FillRule::EvenOdd { winding % 2 == 0 } else { winding == 0 };
            if is_outside {
                continue;
            }
            for (x, pixel) in row.iter_mut().enumerate().take(right as usize + 1).skip(left as usize) {
                let length = right.min(x as f64 + 1.0) - left.max(x as f64);
                *pixel += length.max(0.0) * 255.0 / SCANLINES_PER_PIXEL as f64;
            }
        }
    }
    pixels
}

/// For each scanline, the x coordinate and winding direction of each edge that crosses it.
fn find_crossings(region: &[Polygon]) -> Vec<Vec<(f64, i32)>> {
    let mut scanlines = vec![vec![]; CANVAS_SIZE * SCANLINES_PER_PIXEL];
    let to_scanline_index =
        |y: f64| ((y * SCANLINES_PER_PIXEL as f64 - 0.5).ceil() as usize).min(CANVAS_SIZE * SCANLINES_PER_PIXEL);
    for (a, b) in region.iter().flat_map(|polygon| polygon.iter().zip(polygon.iter().cycle().skip(1))) {
        let first = to_scanline_index(a.y.min(b.y));
        let end = to_scanline_index(a.y.max(b.y));
        for (scanline, crossings) in (first..).zip(&mut scanlines[first..end]) {
            let y = (scanline as f64 + 0.5) / SCANLINES_PER_PIXEL as f64;
            crossings.push((a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y), if a.y < b.y { 1 } else { -1 }));
        }
    }
    scanlines
}
