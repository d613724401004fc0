//! Point-in-path tests, by the winding number of the path's polygons.

use super::{OutlineBuilder, PathStyle};
use crate::geometry::{Bounds, Matrix, Path, Point, interpolate_x, intersects_inclusive};

/// The flattening tolerance near the tested point, in pixels.
const FLATTENING_TOLERANCE: f64 = 1e-3;
/// The largest horizontal distance, in pixels, at which a point is on an edge.
const BOUNDARY_TOLERANCE: f64 = 1e-9;

/// Whether the fill or the stroke of `path` contains `point`. The boundary counts as inside, as the standard requires.
pub(crate) fn contains_point(path: &Path, transform: &Matrix, style: &PathStyle, point: Point) -> bool {
    let view = Bounds::new(point, point).inflate(FLATTENING_TOLERANCE, FLATTENING_TOLERANCE);
    let cull_bounds = view.inflate(style.get_outset(), style.get_outset());
    if !path.bounds().is_some_and(|bounds| intersects_inclusive(&transform.map_bounds(bounds), &cull_bounds)) {
        return false;
    }
    let mut winding = 0_i64;
    let mut is_on_boundary = false;
    let mut count_crossings = |polygon: &[Point]| {
        let mut previous = polygon[polygon.len() - 1];
        for &to in polygon {
            let from = std::mem::replace(&mut previous, to);
            if from.y.min(to.y) > point.y || from.y.max(to.y) < point.y {
                continue;
            }
            let x = if from.y == to.y {
                point.x.clamp(from.x.min(to.x), from.x.max(to.x))
            } else {
                interpolate_x(from, to, point.y)
            };
            is_on_boundary |= (x - point.x).abs() <= BOUNDARY_TOLERANCE;
            if x < point.x {
                winding += i64::from(to.y > point.y) - i64::from(from.y > point.y);
            }
        }
    };
    let path = (path.as_slice(), transform);
    OutlineBuilder::without_merging().build_polygons(path, style, &view, FLATTENING_TOLERANCE, &mut count_crossings);
    is_on_boundary || style.rule().is_inside(winding as i32)
}
