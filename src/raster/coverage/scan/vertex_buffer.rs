//! Polygons in f32, stored so that a SIMD vector can read consecutive edges.

use super::polygon_clipper::{MAX_EDGE_WIDTH, PolygonClipper, clamp_to_bounds};
use crate::geometry::Point;
use crate::simd::MAX_LANES;
use std::ops::Range;

/// Edge `i` runs from vertex `i + 1` to vertex `i + 2`. Vertex `i` gives the direction of the previous edge. So each
/// polygon is preceded by copies of its last two vertices.
pub(super) const PREFIX_LEN: usize = 2;
/// Points are tested for the need to clip in batches of this size.
const CLIP_TEST_BATCH_SIZE: usize = 256;
/// Polygons are sorted into buckets of this many rows.
const SORT_BUCKET_HEIGHT: u16 = 16;

/// Coordinates are relative to the top left corner of the outline's bounds. No x is negative, so its sign bit marks a
/// vertex at which no edge ends: a prefix, or padding.
#[derive(Default)]
pub(super) struct VertexBuffer {
    pub xs: Vec<f32>,
    pub ys: Vec<f32>,
}

impl VertexBuffer {
    /// Ends an outline, so that a vector read from any of its edges contains no edge of the next.
    pub fn add_padding(&mut self) {
        self.xs.extend([-1.0; MAX_LANES]);
        self.ys.extend([0.0; MAX_LANES]);
    }

    /// Sorts the polygons from `first_vertex` on by approximate y, so that a band can skip most groups of edges.
    /// Coverage does not depend on their order.
    #[cold]
    pub fn sort_polygons(&mut self, first_vertex: usize) {
        let polygons = self.xs[first_vertex..].chunk_by(|x, next| x.is_sign_negative() || next.is_sign_positive());
        let mut end = 0;
        let polygons = polygons.map(|polygon| {
            end += polygon.len();
            (self.ys[first_vertex + end - 1] as u16 / SORT_BUCKET_HEIGHT, end - polygon.len()..end)
        });
        let mut polygons: Vec<_> = polygons.collect();
        polygons.sort_by_key(|(bucket, _)| *bucket);
        for coordinates in [&mut self.xs, &mut self.ys] {
            let unsorted = coordinates.split_off(first_vertex);
            polygons.iter().for_each(|(_, range)| coordinates.extend_from_slice(&unsorted[range.clone()]));
        }
    }

    /// Estimates the number of fragments of `edges` from a sample of them.
    pub fn estimate_fragment_count(&self, edges: Range<usize>) -> usize {
        /// A prime, so that the sample is unlikely to align with a repeated polygon.
        const SAMPLE_INTERVAL: usize = 7;
        let get_extent = |values: &[f32], edge: usize| (values[edge + PREFIX_LEN].abs() - values[edge + 1].abs()).abs();
        let sampled_edges = edges.step_by(SAMPLE_INTERVAL).filter(|edge| self.xs[edge + PREFIX_LEN].is_sign_positive());
        let counts = sampled_edges.map(|edge| get_extent(&self.xs, edge) + get_extent(&self.ys, edge) + 1.0);
        counts.sum::<f32>() as usize * SAMPLE_INTERVAL
    }

    /// Adds `polygon`, clipped to the rectangle from the origin to `max_corner`.
    pub fn add_polygon(&mut self, polygon: &[Point], max_corner: Point) {
        let polygon = polygon.strip_suffix(&polygon[..1]).unwrap_or(polygon);
        let [_, _, .., mut previous] = *polygon else { return };
        let start = self.xs.len();
        self.xs.extend([0.0; PREFIX_LEN]);
        self.ys.extend([0.0; PREFIX_LEN]);
        for points in polygon.chunks(CLIP_TEST_BATCH_SIZE) {
            if !self.try_add_unclipped(previous, points, max_corner) {
                PolygonClipper::new(&mut self.xs, &mut self.ys, max_corner, previous).add_points(points);
            }
            previous = points[points.len() - 1];
        }
        let end = self.xs.len();
        let vertex_count = end - start - PREFIX_LEN;
        if vertex_count < 3 {
            return self.truncate(start);
        }
        for index in 0..PREFIX_LEN {
            self.xs[start + index] = -self.xs[end - PREFIX_LEN + index];
            self.ys[start + index] = self.ys[end - PREFIX_LEN + index];
        }
    }

    /// Adds `points` and returns true if no edge from `previous` through them can need clipping or subdivision.
    #[cfg_attr(optimized, inline(always))]
    fn try_add_unclipped(&mut self, previous: Point, points: &[Point], max_corner: Point) -> bool {
        if clamp_to_bounds(previous, max_corner) != previous {
            return false;
        }
        let start = self.xs.len();
        self.xs.extend(points.iter().map(|point| point.x as f32));
        self.ys.extend(points.iter().map(|point| point.y as f32));
        // Nonnegative floats are ordered like their bit patterns, and integer operations auto-vectorize. The fold's
        // sign bit is set unless `(min_x..=max_x).contains(x) && (0..=max_y).contains(y)` holds for every point.
        let to_bits = |value: f32| value.to_bits() as i32;
        let min_x = to_bits(previous.x as f32 - MAX_EDGE_WIDTH / 2.0).max(0);
        let max_x = to_bits(previous.x as f32 + MAX_EDGE_WIDTH / 2.0).min(to_bits(max_corner.x as f32));
        let max_y = to_bits(max_corner.y as f32);
        let margins = self.xs[start..].iter().zip(&self.ys[start..]).fold(0, |margins, (&x, &y)| {
            let [x, y] = [x, y].map(to_bits);
            margins | x | y | x.wrapping_sub(min_x) | max_x.wrapping_sub(x) | max_y.wrapping_sub(y)
        });
        if margins < 0 {
            self.truncate(start);
        }
        margins >= 0
    }

    pub fn truncate(&mut self, vertex_count: usize) {
        self.xs.truncate(vertex_count);
        self.ys.truncate(vertex_count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::point;

    fn create_buffer(polygons: &[&[[f64; 2]]]) -> VertexBuffer {
        let mut buffer = VertexBuffer::default();
        for polygon in polygons {
            buffer.add_polygon(&polygon.iter().map(|&xy| xy.into()).collect::<Vec<_>>(), point(5000.0, 100.0));
        }
        buffer
    }

    #[test]
    fn a_polygon_is_preceded_by_its_last_two_vertices() {
        let buffer = create_buffer(&[&[[1.0, 2.0], [3.0, 4.0], [5.0, 7.0], [1.0, 2.0]]]);
        assert_eq!(buffer.xs, [-3.0, -5.0, 1.0, 3.0, 5.0]);
        assert_eq!(buffer.ys, [4.0, 7.0, 2.0, 4.0, 7.0]);
    }

    #[test]
    fn degenerate_and_invisible_polygons_are_dropped() {
        let buffer = create_buffer(&[&[[1.0, 2.0], [3.0, 4.0]], &[[-9.0, -9.0], [-5.0, -9.0], [-5.0, -5.0]]]);
        assert!(buffer.xs.is_empty());
    }

    #[test]
    fn clipped_edges_are_inside_the_bounds_and_narrow() {
        let buffer = create_buffer(&[&[[-1e9, 10.0], [1e9, 20.0], [2500.0, 1e9], [30.0, -1e9]]]);
        assert!(buffer.xs[PREFIX_LEN..].iter().all(|x| x.is_sign_positive() && *x <= 5000.0));
        assert!(buffer.ys.iter().all(|y| (-1.0..=100.0).contains(y)));
        assert!(buffer.xs.array_windows().all(|[from, to]| (to.abs() - from.abs()).abs() <= MAX_EDGE_WIDTH));
    }

    #[test]
    fn sorting_moves_whole_polygons() {
        let upper: &[_] = &[[1.0, 2.0], [3.0, 4.0], [5.0, 7.0]];
        let lower: &[_] = &[[0.0, 80.0], [9.0, 80.0], [9.0, 90.0], [0.0, 90.0]];
        let mut actual = create_buffer(&[lower, upper]);
        actual.sort_polygons(0);
        let expected = create_buffer(&[upper, lower]);
        assert_eq!((actual.xs, actual.ys), (expected.xs, expected.ys));
    }
}
