//! The address of a pixel's accumulators within a band.

use super::WordVector;
use crate::raster::coverage::buffer::{BLOCK_WIDTH, STRIP_HEIGHT};
use crate::surface::BAND_HEIGHT;
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

pub(crate) const CELLS_PER_BLOCK: usize = BLOCK_WIDTH * STRIP_HEIGHT;
pub(crate) const STRIPS_PER_BAND: usize = BAND_HEIGHT / STRIP_HEIGHT;

/// Cells are column-major within a block, and blocks are column-major within a band.
///
/// ```text
///  31           8 7        6 5          4 3        0
/// | column / 4   | row / 16 | column % 4 | row % 16 |
/// |       block index       |    index in block     |
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct CellIndex(u32);

impl CellIndex {
    #[cfg_attr(optimized, inline(always))]
    pub fn encode<S: Simd>(column: S::i32s, row: S::i32s) -> WordVector<S, Self> {
        const COLUMN_MASK: i32 = BLOCK_WIDTH as i32 - 1;
        const ROW_MASK: i32 = STRIP_HEIGHT as i32 - 1;
        let block = ((column & !COLUMN_MASK) << BAND_HEIGHT.ilog2()) | ((row & !ROW_MASK) << BLOCK_WIDTH.ilog2());
        WordVector::from_bits(block | ((column & COLUMN_MASK) << STRIP_HEIGHT.ilog2()) | (row & ROW_MASK))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn from_block(block_index: usize, index_in_block: usize) -> Self {
        Self((block_index * CELLS_PER_BLOCK + index_in_block) as u32)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn block_index(self) -> usize {
        self.0 as usize / CELLS_PER_BLOCK
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn index_in_block(self) -> usize {
        self.0 as usize % CELLS_PER_BLOCK
    }
}

#[cfg(test)]
impl CellIndex {
    /// The column and the row.
    pub fn to_position(self) -> [usize; 2] {
        let column = self.block_index() / STRIPS_PER_BAND * BLOCK_WIDTH + self.index_in_block() / STRIP_HEIGHT;
        [column, self.block_index() % STRIPS_PER_BAND * STRIP_HEIGHT + self.index_in_block() % STRIP_HEIGHT]
    }
}
