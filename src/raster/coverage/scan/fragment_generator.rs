//! Generates the fragments of a sequence of outline bands.
//!
//! A small outline would fill few SIMD lanes, and each stage would wait for the previous one. So the generator looks
//! ahead: it batches the edges of the next few bands with those of the requested one, and queues their fragments.

use super::edge_table::EdgeTable;
use super::fragments::{FragmentBuffer, Fragments, append_fragments};
use super::outline_band::{OutlineBand, OutlineBandId};
use crate::simd::get_lane_count;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use std::ops::{ControlFlow, Range};

/// The buffer is emitted and reused once it holds more fragments than this, which bounds its memory.
const MAX_BUFFERED_FRAGMENTS: usize = 1 << 17;
/// Look-ahead stops at this many edges, which are enough to hide the latency of the stages.
const MIN_BATCH_EDGE_COUNT: usize = 64;

struct QueuedBand {
    id: OutlineBandId,
    /// The end of its range in the fragment buffer. While a batch is being gathered, the end in the edge table.
    end: usize,
}

#[derive(Default)]
pub(crate) struct FragmentGenerator {
    edges: EdgeTable,
    fragments: FragmentBuffer,
    /// The bands whose fragments are in the buffer. The first `emitted_count` have been requested.
    queue: Vec<QueuedBand>,
    emitted_count: usize,
    /// The range that was emitted last, and whether it holds all the fragments of its band.
    last_range: Range<usize>,
    is_last_range_complete: bool,
}

impl FragmentGenerator {
    pub fn get_capacity_bytes(&self) -> usize {
        self.fragments.get_capacity_bytes()
    }

    /// Passes the fragments of `band` to `emit`, in one or more calls.
    ///
    /// The bands of `lookahead` must be requested next, in order and with none skipped. A request for some other band
    /// may come between them, and discards the queue.
    #[cfg_attr(optimized, inline(always))]
    pub fn emit_fragments<'a, S: Simd>(
        &mut self,
        simd: S,
        band: OutlineBand<'_>,
        lookahead: &mut dyn Iterator<Item = OutlineBand<'a>>,
        emit: &mut dyn FnMut(Fragments<'_>),
    ) {
        let id = band.to_id();
        if self.queue.get(self.emitted_count).is_some_and(|next| next.id == id) {
            self.last_range.start = self.last_range.end;
        } else {
            debug_assert!(
                self.queue[self.emitted_count..].iter().all(|queued| queued.id != id),
                "band {id:?} was requested out of look-ahead order"
            );
            self.is_last_range_complete = self.generate_batch(simd, band, lookahead, emit);
            self.last_range.start = 0;
        }
        self.last_range.end = self.queue[self.emitted_count].end;
        self.emitted_count += 1;
        emit(self.fragments.get(self.last_range.clone()));
    }

    /// Emits the fragments of the most recent `band` again. They are regenerated if they overflowed the buffer.
    #[cfg_attr(optimized, inline(always))]
    pub fn replay_fragments<S: Simd>(&mut self, simd: S, band: OutlineBand<'_>, emit: &mut dyn FnMut(Fragments<'_>)) {
        debug_assert_eq!(self.queue[self.emitted_count - 1].id, band.to_id(), "band is not the most recent one");
        if self.is_last_range_complete {
            emit(self.fragments.get(self.last_range.clone()));
        } else {
            self.emit_fragments(simd, band, &mut std::iter::empty(), emit);
        }
    }

    /// Empties the queue. An id is an address, so it must not outlive the borrow of its outline.
    pub fn discard_lookahead(&mut self) {
        self.queue.clear();
        self.emitted_count = 0;
    }

    /// Replaces the queue with `band` and a prefix of `lookahead`.
    ///
    /// Returns whether all fragments of `band` are in the buffer. If not, the others have been passed to `emit`, and
    /// `band` is alone in the queue.
    #[simd]
    fn generate_batch<'a, S: Simd>(
        &mut self,
        simd: S,
        band: OutlineBand<'_>,
        lookahead: &mut dyn Iterator<Item = OutlineBand<'a>>,
        emit: &mut dyn FnMut(Fragments<'_>),
    ) -> bool {
        debug_assert_eq!(self.edges.len, 0, "the edge table must be empty between batches");
        self.discard_lookahead();
        self.fragments.len = 0;
        let mut is_complete = true;
        self.enqueue_band(simd, band, |edges, fragments| {
            append_fragments(simd, edges, fragments);
            edges.len = 0;
            if fragments.len > MAX_BUFFERED_FRAGMENTS {
                emit(fragments.get(0..fragments.len));
                fragments.len = 0;
                is_complete = false;
            }
            ControlFlow::Continue(())
        });
        while is_complete
            && self.edges.len < MIN_BATCH_EDGE_COUNT
            && let Some(next_band) = lookahead.next()
            && !next_band.is_dense()
            && self.enqueue_band(simd, next_band, |_, _| ControlFlow::Break(()))
        {}

        let first_fragment = self.fragments.len;
        append_fragments(simd, &mut self.edges, &mut self.fragments);
        for queued in &mut self.queue {
            queued.end = first_fragment + self.edges.get_step_count(queued.end);
        }
        self.edges.len = 0;
        is_complete
    }

    /// Gathers the edges of `band`, adds it to the queue and returns true. Whenever the edge table fills, `on_full`
    /// either empties it or breaks. A break removes the band's edges again and returns false.
    #[cfg_attr(optimized, inline(always))]
    fn enqueue_band<S: Simd>(
        &mut self,
        simd: S,
        band: OutlineBand<'_>,
        mut on_full: impl FnMut(&mut EdgeTable, &mut FragmentBuffer) -> ControlFlow<()>,
    ) -> bool {
        let initial_len = self.edges.len;
        let top = (band.rect().top - band.outline().bounds.top) as f32;
        let height = band.rect().height() as f32;
        for chunk in band.chunks {
            for group in chunk.iter_edge_groups(band.index, top, top + height) {
                for first_edge in group.step_by(get_lane_count::<S>()) {
                    self.edges.add_edges(simd, &chunk.vertices, first_edge, top, height);
                    if self.edges.is_full() && on_full(&mut self.edges, &mut self.fragments).is_break() {
                        self.edges.len = initial_len;
                        return false;
                    }
                }
            }
        }
        self.queue.push(QueuedBand { id: band.to_id(), end: self.edges.len });
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{PixelRect, point};
    use crate::raster::coverage::Outlines;
    use crate::raster::coverage::test_support::{create_circle, create_outlines};
    use crate::simd::dispatch;
    use crate::style::FillRule;
    use fearless_simd::Level;

    const BOUNDS: PixelRect = PixelRect::new(0, 0, 64, 64);

    fn create_triangle(size: f64) -> Outlines {
        create_outlines(&[vec![point(0.5, 0.25), point(size, 0.25), point(0.5, size)]], FillRule::NonZero, BOUNDS)
    }

    /// The column and row of each fragment of `requested`.
    fn request_pixels(
        generator: &mut FragmentGenerator,
        requested: &Outlines,
        lookahead: &[Outlines],
    ) -> Vec<[usize; 2]> {
        let mut pixels = vec![];
        let mut emit =
            |fragments: Fragments<'_>| pixels.extend(fragments.cell_indices.iter().map(|cell| cell.to_position()));
        let mut lookahead = lookahead.iter().map(|outlines| OutlineBand::new(outlines, 0, BOUNDS));
        let band = OutlineBand::new(requested, 0, BOUNDS);
        dispatch!(Level::new(), simd => generator.emit_fragments(simd, band, &mut lookahead, &mut emit));
        pixels
    }

    #[test]
    fn each_edge_has_one_fragment_in_each_pixel_that_it_crosses() {
        let left_edge = [[0, 0], [0, 1], [0, 2]].as_slice();
        let top_edge = [[0, 0], [1, 0], [2, 0]].as_slice();
        let diagonal_edge = [[2, 0], [1, 0], [1, 1], [0, 1], [0, 2]].as_slice();
        let actual = request_pixels(&mut FragmentGenerator::default(), &create_triangle(2.5), &[]);
        assert_eq!(actual, [left_edge, top_edge, diagonal_edge].concat());
    }

    #[test]
    fn lookahead_and_interleaved_requests_do_not_change_the_fragments() {
        let mut sequence: Vec<_> = (2..40).map(|size| create_triangle(f64::from(size) + 0.5)).collect();
        // This one has too many edges to join a batch.
        sequence[5] = create_outlines(&[create_circle(point(32.0, 32.0), 30.0)], FillRule::NonZero, BOUNDS);
        let interleaved = create_triangle(60.5);
        let mut generator = FragmentGenerator::default();
        let mut check_request = |outlines: &Outlines, lookahead: &[Outlines]| {
            let expected = request_pixels(&mut FragmentGenerator::default(), outlines, &[]);
            assert_eq!(request_pixels(&mut generator, outlines, lookahead), expected);
        };
        for (index, outlines) in sequence.iter().enumerate() {
            check_request(outlines, &sequence[index + 1..]);
            if index == 10 {
                check_request(&interleaved, &[]);
            }
        }
    }

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic(expected = "out of look-ahead order")]
    fn skipping_a_queued_band_fails_an_assertion() {
        let sequence = [2.5, 3.5, 4.5].map(create_triangle);
        let mut generator = FragmentGenerator::default();
        request_pixels(&mut generator, &sequence[0], &sequence[1..]);
        request_pixels(&mut generator, &sequence[2], &[]);
    }
}
