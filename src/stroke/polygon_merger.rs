//! Merges consecutive polygons that share an edge, such as the quadrilaterals of a band chart or a triangle strip.
//!
//! Two coincident edges with opposite directions cancel in every winding number, so removing both preserves the region
//! under either fill rule. Scan conversion would otherwise visit their pixels twice and then multisample them.

use crate::geometry::Point;

/// The search for a shared edge is quadratic, so only polygons with up to this many vertices take part.
const MAX_VERTEX_COUNT: usize = 6;

/// The pending polygon is `front`, then `tail`, then `back` in reverse.
#[derive(Default)]
pub(super) struct PolygonMerger {
    front: Vec<Point>,
    /// What is left of the latest polygon, whose edges the next one may share.
    tail: Vec<Point>,
    back: Vec<Point>,
}

impl PolygonMerger {
    /// The capacity in points, as a measure of memory use.
    pub fn capacity(&self) -> usize {
        self.front.capacity() + self.back.capacity()
    }

    #[inline]
    pub fn add_polygon(&mut self, polygon: &[Point], emit: &mut dyn FnMut(&[Point])) {
        if polygon.len() > MAX_VERTEX_COUNT {
            return emit(polygon);
        }
        let polygon = polygon.strip_suffix(&polygon[..1]).unwrap_or(polygon);
        let Some((tail_index, polygon_index)) = self.find_shared_edge(polygon) else {
            self.flush(emit);
            // The repeated first vertex makes the closing edge a candidate too.
            return self.tail.extend(polygon.iter().chain(polygon.first()));
        };
        self.front.extend(&self.tail[..tail_index]);
        self.back.extend(self.tail[tail_index + 2..].iter().rev());
        self.tail.clear();
        self.tail.extend(polygon[polygon_index..].iter().chain(&polygon[..polygon_index]));
    }

    /// Emits the pending polygon, if there is one.
    #[inline]
    pub fn flush(&mut self, emit: &mut dyn FnMut(&[Point])) {
        if self.front.is_empty() && self.back.is_empty() {
            if !self.tail.is_empty() {
                emit(&self.tail);
            }
        } else {
            self.front.extend(self.tail.iter().chain(self.back.iter().rev()));
            emit(&self.front);
            self.front.clear();
            self.back.clear();
        }
        self.tail.clear();
    }

    /// The indices in `tail` and in `polygon` of the vertex at which a shared edge starts in the first and ends in the
    /// second.
    #[inline]
    fn find_shared_edge(&self, polygon: &[Point]) -> Option<(usize, usize)> {
        self.tail.array_windows().enumerate().find_map(|(tail_index, [from, to])| {
            let polygon_index = polygon.iter().position(|vertex| vertex == from)?;
            let previous = polygon[..polygon_index].last().or(polygon.last())?;
            (previous == to && from != to).then_some((tail_index, polygon_index))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::point;

    fn merge_polygons(polygons: &[Vec<Point>]) -> Vec<Vec<Point>> {
        let mut merged = Vec::new();
        let emit = &mut |polygon: &[Point]| merged.push(polygon.to_vec());
        let mut merger = PolygonMerger::default();
        polygons.iter().for_each(|polygon| merger.add_polygon(polygon, emit));
        merger.flush(emit);
        merged
    }

    /// The directed edges that remain after opposite ones cancel, with their counts. They determine all windings.
    fn list_net_edges(polygons: &[Vec<Point>]) -> Vec<([[i32; 2]; 2], i32)> {
        let mut counts = std::collections::BTreeMap::new();
        for (from, to) in polygons.iter().flat_map(|polygon| polygon.iter().zip(polygon.iter().cycle().skip(1))) {
            let [from, to] = [from, to].map(|vertex| vertex.to_i32().to_array());
            *counts.entry([from, to]).or_default() += 1;
            *counts.entry([to, from]).or_default() -= 1;
        }
        counts.into_iter().filter(|(_, count)| *count != 0).collect()
    }

    #[test]
    fn a_strip_of_quadrilaterals_becomes_one_polygon() {
        let create_quad = |x: f64| vec![point(x, -x), point(x + 1.0, -x - 1.0), point(x + 1.0, 9.0), point(x, 9.0)];
        let strip: Vec<_> = (0..50).map(f64::from).map(create_quad).collect();
        let merged = merge_polygons(&strip);
        assert_eq!(merged.iter().map(Vec::len).collect::<Vec<_>>(), [2 * 51 + 1]);
        assert_eq!(list_net_edges(&merged), list_net_edges(&strip));
    }

    #[test]
    fn merging_preserves_the_winding_numbers() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut create_polygon =
            |_| (0..random.usize(2..9)).map(|_| point(random.i32(0..3), random.i32(0..2)).to_f64()).collect();
        let polygons: Vec<Vec<Point>> = (0..5000).map(&mut create_polygon).collect();
        let merged = merge_polygons(&polygons);
        assert!(merged.len() < polygons.len() * 9 / 10, "only {} polygons were merged", polygons.len() - merged.len());
        assert_eq!(list_net_edges(&merged), list_net_edges(&polygons));
    }
}
