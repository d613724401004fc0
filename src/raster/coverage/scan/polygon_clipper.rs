//! Clips polygon edges to an outline's bounds, and subdivides wide ones.
//!
//! The parts outside the bounds are projected onto the border, which preserves the winding numbers inside.

use crate::geometry::{Point, clip_line_to_x_range, clip_line_to_y_range, point};

/// The fixed-point position along a wider edge would overflow 32 bits.
pub(super) const MAX_EDGE_WIDTH: f32 = 1024.0;
/// Vertices above the bounds are clamped to this y. It is outside row 0, so the edges there produce no fragments.
const MIN_Y: f64 = -1.0;

type Vertex = lyon_geom::Point<f32>;

pub(super) struct PolygonClipper<'a> {
    xs: &'a mut Vec<f32>,
    ys: &'a mut Vec<f32>,
    max_corner: Point,
    last_input: Point,
    last_output: Vertex,
}

impl<'a> PolygonClipper<'a> {
    /// Appends to `xs` and `ys`. The first edge begins at `start`, which is not appended.
    pub fn new(xs: &'a mut Vec<f32>, ys: &'a mut Vec<f32>, max_corner: Point, start: Point) -> Self {
        Self { xs, ys, max_corner, last_input: start, last_output: clamp_to_bounds(start, max_corner).to_f32() }
    }

    pub fn add_points(mut self, points: &[Point]) {
        let mut was_inside = clamp_to_bounds(self.last_input, self.max_corner) == self.last_input;
        for &to in points {
            let clamped = clamp_to_bounds(to, self.max_corner);
            let is_inside = (clamped.x == to.x) & (clamped.y == to.y);
            if !(is_inside & was_inside) {
                self.add_border_crossings(to);
            }
            self.add_edge(point(clamped.x as f32, clamped.y as f32));
            self.last_input = to;
            was_inside = is_inside;
        }
    }

    fn add_border_crossings(&mut self, to: Point) {
        let Some((first, last)) = clip_line_to_y_range(self.last_input, to, MIN_Y, self.max_corner.y) else { return };
        let (entry, exit) = clip_line_to_x_range(first, last, 0.0, self.max_corner.x).unwrap_or((first, last));
        for crossing in [first, entry, exit, last] {
            self.add_edge(clamp_to_bounds(crossing, self.max_corner).to_f32());
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn add_edge(&mut self, to: Vertex) {
        if (to.x - self.last_output.x).abs() > MAX_EDGE_WIDTH {
            self.add_intermediate_vertices(to);
        }
        if to != self.last_output {
            self.push_vertex(to);
        }
    }

    #[cold]
    fn add_intermediate_vertices(&mut self, to: Vertex) {
        let from = self.last_output;
        let edge_count = ((to.x - from.x).abs() / MAX_EDGE_WIDTH) as u32 + 1;
        for index in 1..edge_count {
            let vertex = from + (to - from) * (index as f32 / edge_count as f32);
            self.push_vertex(vertex.clamp(from.min(to), from.max(to)));
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn push_vertex(&mut self, vertex: Vertex) {
        // A negative zero would read as a prefix vertex.
        self.xs.push(vertex.x.abs());
        self.ys.push(vertex.y);
        self.last_output = vertex;
    }
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn clamp_to_bounds(position: Point, max_corner: Point) -> Point {
    position.max(point(0.0, MIN_Y)).min(max_corner)
}
