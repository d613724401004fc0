//! Flattened and stroked paths, indexed so that a band can find its edges.

use super::vertex_buffer::{PREFIX_LEN, VertexBuffer};
use crate::geometry::{Matrix, PathSlice, PixelRect};
use crate::simd::MAX_LANES;
use crate::stroke::{MAX_CHUNK_COUNT, OutlineBuilder, PathChunk, PathStyle};
use crate::style::FillRule;
use crate::surface::BAND_HEIGHT;
use std::ops::Range;

/// The maximum distance of a flattened curve from the exact one, in pixels. The error has both signs, so its mean is
/// much smaller.
const FLATTENING_TOLERANCE: f64 = 0.05;
/// A band culls the edges of a long outline in groups of this size.
const EDGE_GROUP_SIZE: usize = 8 * MAX_LANES;
/// The polygons of a path are sorted by y if there are more than this, as in a scatter plot.
const MAX_UNSORTED_POLYGON_COUNT: usize = 1024;

/// The polygons of one draw, or of one chunk of it.
pub(crate) struct Outline {
    pub bounds: PixelRect,
    pub rule: FillRule,
    /// The coverage of an interior pixel. It is below 255 for dashes that are too fine to draw individually.
    pub alpha: u8,
    /// An estimate, or 0 if there is only one group of edges.
    pub fragments_per_row: usize,
    edges: Range<usize>,
    /// Indices into `group_extents`. Empty if there is only one group.
    groups: Range<usize>,
}

/// A range of y that contains a group of edges.
#[derive(Clone, Copy)]
struct Extent {
    top: f32,
    bottom: f32,
}

/// Shared storage for outlines, which are indexed in the order of their addition.
#[derive(Default)]
pub(crate) struct Outlines {
    pub(super) vertices: VertexBuffer,
    pub(super) outlines: Vec<Outline>,
    group_extents: Vec<Extent>,
}

impl Outlines {
    /// Adds the outline of one chunk of a path, for [`OutlineBand::from_chunks`](super::OutlineBand::from_chunks).
    pub fn add_chunk(
        &mut self,
        builder: &mut OutlineBuilder,
        chunk: &PathChunk,
        transform: &Matrix,
        style: &PathStyle,
        bounds: PixelRect,
    ) {
        let max_unsorted_count = MAX_UNSORTED_POLYGON_COUNT / MAX_CHUNK_COUNT;
        self.add_outline(builder, (chunk.as_slice(), transform), style, bounds, max_unsorted_count);
    }

    pub fn clear(&mut self) {
        self.vertices.truncate(0);
        self.outlines.clear();
        self.group_extents.clear();
    }

    /// The capacity in vertices, as a measure of memory use.
    pub fn capacity(&self) -> usize {
        self.vertices.xs.capacity()
    }

    /// Adds the outline of `path`, clipped to `bounds`.
    #[inline]
    pub fn add(
        &mut self,
        builder: &mut OutlineBuilder,
        path: PathSlice<'_>,
        transform: &Matrix,
        style: &PathStyle,
        bounds: PixelRect,
    ) {
        self.add_outline(builder, (path, transform), style, bounds, MAX_UNSORTED_POLYGON_COUNT);
    }

    fn add_outline(
        &mut self,
        builder: &mut OutlineBuilder,
        (path, transform): (PathSlice<'_>, &Matrix),
        style: &PathStyle,
        bounds: PixelRect,
        max_unsorted_count: usize,
    ) {
        let first_vertex = self.vertices.xs.len();
        let first_group = self.group_extents.len();
        let transform =
            Matrix { e: transform.e - f64::from(bounds.left), f: transform.f - f64::from(bounds.top), ..*transform };
        let view = bounds.translate(-bounds.left, -bounds.top).to_bounds();
        let mut polygon_count = 0;
        let opacity = builder.build_polygons((path, &transform), style, &view, FLATTENING_TOLERANCE, &mut |polygon| {
            polygon_count += 1;
            self.vertices.add_polygon(polygon, view.max);
        });
        if polygon_count > max_unsorted_count && bounds.height() > 2 * BAND_HEIGHT {
            self.vertices.sort_polygons(first_vertex);
        }
        let edges = first_vertex..self.vertices.xs.len().saturating_sub(PREFIX_LEN).max(first_vertex);
        let mut fragments_per_row = 0;
        if edges.len() > EDGE_GROUP_SIZE {
            fragments_per_row = self.vertices.estimate_fragment_count(edges.clone()) / bounds.height();
            self.group_extents.extend(edges.clone().step_by(EDGE_GROUP_SIZE).map(|start| {
                compute_extent(&self.vertices.ys[start..edges.end.min(start + EDGE_GROUP_SIZE) + PREFIX_LEN])
            }));
        }
        self.vertices.add_padding();
        self.outlines.push(Outline {
            bounds,
            rule: style.rule(),
            alpha: (opacity * 255.0 + 0.5) as u8,
            fragments_per_row,
            edges,
            groups: first_group..self.group_extents.len(),
        });
    }

    /// Ranges of the edges of outline `index`, which include every edge that has a point in `top..bottom`.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn iter_edge_groups(&self, index: usize, top: f32, bottom: f32) -> impl Iterator<Item = Range<usize>> {
        const UNBOUNDED: &[Extent] = &[Extent { top: f32::MIN, bottom: f32::MAX }];
        let outline = &self.outlines[index];
        let Range { start, end } = outline.edges;
        let extents = if outline.groups.is_empty() { UNBOUNDED } else { &self.group_extents[outline.groups.clone()] };
        let groups =
            extents.iter().enumerate().filter(move |(_, extent)| (extent.top < bottom) & (extent.bottom >= top));
        groups.map(move |(group, _)| start + group * EDGE_GROUP_SIZE..end.min(start + (group + 1) * EDGE_GROUP_SIZE))
    }
}

fn compute_extent(ys: &[f32]) -> Extent {
    // No y is below -1, so each sum is nonnegative and ordered like its bit pattern. Integer min and max auto-vectorize.
    let keys = ys.iter().map(|y| (y + 1.0).to_bits() as i32);
    let (min, max) = keys.fold((i32::MAX, 0), |(min, max), key| (min.min(key), max.max(key)));
    // Subtracts the 1 again, with a margin of half a pixel for the rounding of the sums.
    Extent { top: f32::from_bits(min as u32) - 1.5, bottom: f32::from_bits(max as u32) - 0.5 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::point;
    use crate::raster::coverage::test_support::{create_circle, create_outlines};

    #[test]
    fn culling_retains_every_edge_in_the_band_and_skips_most_others() {
        let circle = create_circle(point(500.0, 500.0), 490.0);
        let outlines = create_outlines(&[circle], FillRule::NonZero, PixelRect::from_size(1000, 1000));
        let edges = outlines.outlines[0].edges.clone();
        let retained: Vec<usize> = outlines.iter_edge_groups(0, 192.0, 256.0).flatten().collect();
        assert!(retained.len() < edges.len() / 2, "retained {} of {} edges", retained.len(), edges.len());
        for edge in edges.filter(|edge| (192.0..256.0).contains(&outlines.vertices.ys[edge + 1])) {
            assert!(retained.contains(&edge), "edge {edge} was culled");
        }
    }
}
