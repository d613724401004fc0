//! The unit of work for scan conversion.

use super::outlines::{Outline, Outlines};
use crate::geometry::PixelRect;
use crate::surface::BAND_HEIGHT;

/// A band with more fragments than this is rasterized one strip at a time, so that they stay in the cache.
const MAX_SPARSE_FRAGMENT_COUNT: usize = 1 << 15;

/// At most [`BAND_HEIGHT`] rows of one draw's outline.
#[derive(Clone, Copy)]
pub(crate) struct OutlineBand<'a> {
    /// The edges are those of outline `index` in each element.
    pub(super) chunks: &'a [Outlines],
    pub(super) index: usize,
    /// The outline in the first element of `chunks`.
    outline: &'a Outline,
    rect: PixelRect,
    is_dense: bool,
}

/// Identifies an [`OutlineBand`] for as long as its outline is borrowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct OutlineBandId {
    outline_address: usize,
    top: i32,
    bottom: i32,
}

impl<'a> OutlineBand<'a> {
    /// `rect` has all the columns of the outline's bounds, and any 1 to [`BAND_HEIGHT`] consecutive rows of them.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(outlines: &'a Outlines, index: usize, rect: PixelRect) -> Self {
        let outline = &outlines.outlines[index];
        debug_assert!(
            outline.bounds.contains(rect)
                && rect.width() == outline.bounds.width()
                && (1..=BAND_HEIGHT).contains(&rect.height()),
            "rect {rect:?} is not a band of {:?}",
            outline.bounds
        );
        let is_dense = exceeds_sparse_limit(outline.fragments_per_row);
        Self { chunks: std::slice::from_ref(outlines), index, outline, rect, is_dense }
    }

    /// Rows of one draw whose path was split among tasks:
    ///
    /// 1. [`split_path`](crate::stroke::split_path) returns owned chunks, or `None` for a path to draw whole. Call it
    ///    whatever the thread count, so that the pixels do not depend on that.
    /// 2. A task for each chunk calls [`Outlines::add_chunk`] with the transform, style and bounds of the whole draw.
    /// 3. `chunks` is their results in any order, since fragments accumulate by integer addition.
    #[inline]
    pub fn from_chunks(chunks: &'a [Outlines], rect: PixelRect) -> Self {
        let first = Self::new(&chunks[0], 0, rect);
        debug_assert!(
            chunks
                .iter()
                .all(|chunk| matches!(&chunk.outlines[..], [outline] if outline.bounds == first.outline.bounds)),
            "each chunk must hold one outline with bounds {:?}",
            first.outline.bounds
        );
        let fragments_per_row = chunks.iter().map(|chunk| chunk.outlines[0].fragments_per_row).sum();
        Self { chunks, is_dense: exceeds_sparse_limit(fragments_per_row), ..first }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn outline(&self) -> &'a Outline {
        self.outline
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn rect(&self) -> PixelRect {
        self.rect
    }

    /// Whether it should be rasterized one strip at a time.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_dense(&self) -> bool {
        self.is_dense
    }

    /// `rect` is a range of the current rows.
    #[cfg_attr(optimized, inline(always))]
    pub fn with_rect(self, rect: PixelRect) -> Self {
        Self { rect, ..self }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn to_id(self) -> OutlineBandId {
        let outline_address = std::ptr::from_ref(self.outline).addr();
        OutlineBandId { outline_address, top: self.rect.top, bottom: self.rect.bottom }
    }
}

#[cfg_attr(optimized, inline(always))]
fn exceeds_sparse_limit(fragments_per_row: usize) -> bool {
    fragments_per_row * BAND_HEIGHT > MAX_SPARSE_FRAGMENT_COUNT
}
