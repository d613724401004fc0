//! A batch of the edges that intersect a band, with the parameters for stepping along them from pixel to pixel.
//!
//! An edge that points up, or exactly left, is reversed. One that then points left is mirrored. So each step moves
//! either one column *forward* or one row down, and step `k` is the pixel where the edge meets the `k`th anti-diagonal.
//! Any step therefore has a closed form, and one SIMD vector can hold steps of several edges.

use super::encoding::{EdgeDirection, OverlapScore, SampleMaskCode, WordVector};
use super::vertex_buffer::{PREFIX_LEN, VertexBuffer};
use crate::simd::{MAX_LANES, get_lane_count, permute_lanes};
use bytemuck::Pod;
use fearless_simd::prelude::*;

/// Edge indices fit in a byte, and the arrays in the L1 cache.
const INDEX_COUNT: usize = 256;
/// Leaves space for the vector of edges that fills the table, and for a sentinel.
const BATCH_SIZE: usize = INDEX_COUNT - 2 * MAX_LANES;
/// The precision of a forward position along an anti-diagonal.
pub(super) const POSITION_FRACTION_BITS: u32 = 20;
pub(super) const POSITION_ONE: i32 = 1 << POSITION_FRACTION_BITS;

/// One value for each edge, padded so that a vector can be read or written at any index. Indices are reduced modulo
/// [`INDEX_COUNT`], which removes the bounds checks.
#[repr(align(64))]
pub(super) struct EdgeArray<T>([T; INDEX_COUNT + MAX_LANES]);

impl<T: Copy + Default> Default for EdgeArray<T> {
    fn default() -> Self {
        Self([T::default(); _])
    }
}

/// The edges of a vector of consecutive steps.
#[derive(Clone, Copy)]
pub(super) struct EdgeIndices<S: Simd> {
    first: usize,
    /// Relative to `first`. Every edge has at least one step, so these are less than the lane count.
    offsets: S::i32s,
}

impl<T: Pod> EdgeArray<T> {
    #[cfg_attr(optimized, inline(always))]
    fn load<S: Simd, V: SimdBase<S, Element = T>>(&self, simd: S, index: usize) -> V {
        V::from_slice(simd, &self.0[index % INDEX_COUNT..][..V::LEN])
    }

    #[cfg_attr(optimized, inline(always))]
    fn store<S: Simd, V: SimdBase<S, Element = T>>(&mut self, index: usize, values: V) {
        debug_assert!(index < INDEX_COUNT, "edge index {index} is out of range");
        values.store_slice(&mut self.0[index % INDEX_COUNT..][..V::LEN]);
    }

    #[cfg_attr(optimized, inline(always))]
    fn store_words<S: Simd>(&mut self, index: usize, words: WordVector<S, T>) {
        words.store(&mut self.0[index % INDEX_COUNT..]);
    }

    /// The value for each lane's edge, by one load and one permutation.
    #[cfg_attr(optimized, inline(always))]
    pub fn gather<S: Simd, V: SimdBase<S, Element = T, ByteVector = S::u8s>>(&self, edges: EdgeIndices<S>) -> V {
        permute_lanes::<S>(self.load::<S, V>(edges.offsets.token(), edges.first).bitcast(), edges.offsets).bitcast()
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn gather_words<S: Simd>(&self, edges: EdgeIndices<S>) -> WordVector<S, T> {
        let words = WordVector::<S, T>::load(edges.offsets.token(), &self.0[edges.first % INDEX_COUNT..]);
        WordVector::from_bits(permute_lanes::<S>(words.bits, edges.offsets))
    }
}

/// All y coordinates are relative to the top of the edge's band.
#[derive(Default)]
pub(super) struct EdgeTable {
    pub len: usize,

    // Written by `add_edges`.
    /// The previous vertex, the start and the end.
    xs: [EdgeArray<f32>; PREFIX_LEN + 1],
    ys: [EdgeArray<f32>; PREFIX_LEN + 1],
    band_height: EdgeArray<f32>,

    // Written by `prepare_steps`.
    /// The edge index of each step.
    step_edges: Vec<u8>,
    /// The total number of steps of all earlier edges.
    pub first_step: EdgeArray<i32>,
    pub first_column: EdgeArray<i32>,
    pub first_row: EdgeArray<i32>,
    pub forward_step_count: EdgeArray<i32>,
    pub down_step_count: EdgeArray<i32>,
    /// The forward position at the first anti-diagonal, and its increase to each next one, in fixed point.
    pub first_position: EdgeArray<i32>,
    pub x_per_step: EdgeArray<i32>,
    /// The y of the ends, which may be outside the band.
    pub top: EdgeArray<f32>,
    pub bottom: EdgeArray<f32>,
    /// Negative for a mirrored edge.
    pub x_per_y: EdgeArray<f32>,
    /// Per unit forward, so never negative.
    pub y_per_x: EdgeArray<f32>,
    /// The score of the fragment that contains the edge's start, and of each other one.
    pub vertex_score: EdgeArray<OverlapScore>,
    pub entry_score: EdgeArray<OverlapScore>,
    pub edge_code: EdgeArray<SampleMaskCode>,
}

impl EdgeTable {
    #[cfg_attr(optimized, inline(always))]
    pub fn is_full(&self) -> bool {
        self.len >= BATCH_SIZE
    }

    /// Tests one vector of edges from `first_edge` on, and adds those that have a point in `top..top + height`.
    #[cfg_attr(optimized, inline(always))]
    pub fn add_edges<S: Simd>(&mut self, simd: S, vertices: &VertexBuffer, first_edge: usize, top: f32, height: f32) {
        debug_assert!(!self.is_full(), "the edge table is full at len {}", self.len);
        let xs = &vertices.xs[first_edge..][..PREFIX_LEN + get_lane_count::<S>()];
        let ys = &vertices.ys[first_edge..][..PREFIX_LEN + get_lane_count::<S>()];
        let start_y = load_coordinates(simd, ys, 1) - top;
        let end_y = load_coordinates(simd, ys, 2) - top;
        let is_edge = load_coordinates(simd, xs, 2).bitcast::<S::i32s>().simd_ge(0);
        let is_selected = is_edge & start_y.max(end_y).simd_ge(0.0) & start_y.min(end_y).simd_lt(height);
        let selected_lanes = S::i32s::from_fn(simd, |lane| lane as i32).compress(is_selected);
        for vertex in 0..=PREFIX_LEN {
            let x = load_coordinates(simd, xs, vertex).abs();
            let y = load_coordinates(simd, ys, vertex) - top;
            self.xs[vertex].store::<S, S::f32s>(self.len, permute_lanes::<S>(x.bitcast(), selected_lanes).bitcast());
            self.ys[vertex].store::<S, S::f32s>(self.len, permute_lanes::<S>(y.bitcast(), selected_lanes).bitcast());
        }
        self.band_height.store(self.len, S::f32s::splat(simd, height));
        self.len += is_selected.to_bitmask().count_ones() as usize;
    }

    /// Computes the stepping parameters of all edges, and returns the total number of steps.
    #[cfg_attr(optimized, inline(always))]
    pub fn prepare_steps<S: Simd>(&mut self, simd: S) -> usize {
        /// Most edges need only one store of this size. As padding, it lets two vectors be read past the last step.
        const FILL_SIZE: usize = 2 * MAX_LANES;
        for index in (0..self.len).step_by(get_lane_count::<S>()) {
            self.prepare_edge_vector(simd, index);
        }
        // An exclusive prefix sum of the step counts, which ends with a sentinel edge of no steps.
        let first_steps = &mut self.first_step.0[..=self.len];
        first_steps[self.len] = 0;
        let mut step_count = 0;
        for first_step in &mut *first_steps {
            step_count += std::mem::replace(first_step, step_count);
        }
        if self.step_edges.len() < step_count as usize + FILL_SIZE {
            self.step_edges.resize(step_count as usize + FILL_SIZE, 0);
        }
        let step_edges = self.step_edges.as_mut_slice();
        for (edge, &[mut step, end]) in first_steps.array_windows().enumerate() {
            debug_assert!(step < end, "edge {edge} has no steps");
            loop {
                step_edges[step as u32 as usize..step as u32 as usize + FILL_SIZE].fill(edge as u8);
                step += FILL_SIZE as i32;
                if step >= end {
                    break;
                }
            }
        }
        step_count as usize
    }

    /// The total number of steps of the first `edge_count` edges.
    #[cfg_attr(optimized, inline(always))]
    pub fn get_step_count(&self, edge_count: usize) -> usize {
        self.first_step.0[edge_count] as usize
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn get_edge_indices<S: Simd>(&self, simd: S, first_step: usize) -> EdgeIndices<S> {
        let edges = &self.step_edges[first_step..first_step + get_lane_count::<S>()];
        let offsets = S::i32s::from_fn(simd, |lane| edges[lane].into()) - i32::from(edges[0]);
        EdgeIndices { first: edges[0].into(), offsets }
    }

    /// Leaves each edge's own step count in `first_step`.
    #[cfg_attr(optimized, inline(always))]
    fn prepare_edge_vector<S: Simd>(&mut self, simd: S, index: usize) {
        let height: S::f32s = self.band_height.load(simd, index);
        let [x0, x1, x2]: [S::f32s; 3] =
            [self.xs[0].load(simd, index), self.xs[1].load(simd, index), self.xs[2].load(simd, index)];
        let [y0, y1, y2]: [S::f32s; 3] =
            [self.ys[0].load(simd, index), self.ys[1].load(simd, index), self.ys[2].load(simd, index)];
        let previous_direction = EdgeDirection::<S>::new(x1 - x0, y1 - y0);
        let direction = EdgeDirection::<S>::new(x2 - x1, y2 - y1);
        let top_x = direction.is_reversed.select(x2, x1);
        let bottom_x = direction.is_reversed.select(x1, x2);
        let top = y1.min(y2);
        let bottom = y1.max(y2);
        let dx = bottom_x - top_x;
        let dy = bottom - top;
        let x_per_y = dx / dy.max(EdgeDirection::<S>::MIN_LENGTH);

        // Clip the edge to the band.
        let min_x = x1.min(x2);
        let max_x = x1.max(x2);
        let start_y = top.max(0.0);
        let start_x = (top_x + (start_y - top) * x_per_y).max(min_x).min(max_x);
        let end_x = bottom.simd_gt(height).select((top_x + (height - top) * x_per_y).max(min_x).min(max_x), bottom_x);
        let first_column = start_x.to_int::<S::i32s>();
        let first_row = start_y.to_int::<S::i32s>();
        let forward_step_count = (end_x.to_int::<S::i32s>() - first_column).abs();
        let down_step_count = bottom.min(height - 1.0).to_int::<S::i32s>() - first_row;

        // Intersect its line with the first pixel's anti-diagonal, where forward + y = 1.
        let x_in_pixel = start_x - first_column.to_float::<S::f32s>();
        let y_in_pixel = start_y - first_row.to_float::<S::f32s>();
        let forward = x_per_y.simd_lt(0.0).select(-x_in_pixel + 1.0, x_in_pixel);
        let x_per_step = direction.pseudo_angle.abs();
        let first_position = forward + (-forward - y_in_pixel + 1.0) * x_per_step;
        let first_position = (first_position * POSITION_ONE as f32).to_int::<S::i32s>().max(0).min(POSITION_ONE - 1);

        self.first_step.store(index, forward_step_count + down_step_count + 1);
        self.first_column.store(index, first_column);
        self.first_row.store(index, first_row);
        self.forward_step_count.store(index, forward_step_count);
        self.down_step_count.store(index, down_step_count);
        self.first_position.store(index, first_position);
        self.x_per_step.store(index, (x_per_step * POSITION_ONE as f32 + 0.5).to_int::<S::i32s>());
        self.top.store(index, top);
        self.bottom.store(index, bottom);
        self.x_per_y.store(index, x_per_y);
        self.y_per_x.store(index, dy / dx.abs().max(EdgeDirection::<S>::MIN_LENGTH));
        self.entry_score.store_words(index, OverlapScore::encode_entry(direction));
        self.edge_code.store_words(index, SampleMaskCode::encode_edge(direction));
        self.vertex_score.store_words(index, OverlapScore::encode_vertex(previous_direction, direction));
    }
}

#[cfg_attr(optimized, inline(always))]
fn load_coordinates<S: Simd>(simd: S, coordinates: &[f32], index: usize) -> S::f32s {
    S::f32s::from_slice(simd, &coordinates[index..][..get_lane_count::<S>()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::point;
    use crate::raster::coverage::test_support::for_each_simd_level;

    #[test]
    fn only_the_parts_of_edges_in_the_band_have_steps() {
        let mut vertices = VertexBuffer::default();
        vertices.add_polygon(&[point(0.5, 0.0), point(40.5, 0.0), point(0.5, 40.0)], point(100.0, 100.0));
        vertices.add_padding();
        for_each_simd_level!(simd => {
            let mut table = EdgeTable::default();
            table.add_edges(simd, &vertices, 0, 10.0, 8.0);
            // The vertical edge has a step for each row. The diagonal one also crosses 8 columns.
            assert_eq!((table.len, table.prepare_steps(simd), table.get_step_count(1)), (2, 24, 8));
            assert_eq!(table.first_column.0[..2], [0, 30]);
            assert_eq!(table.step_edges[..24], [[0; 8], [1; 8], [1; 8]].concat());
        });
    }
}
