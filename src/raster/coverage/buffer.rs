//! One shape's coverage in one band, as uniform rectangles and rectangles of tiles with a byte per pixel.

use super::CoverageRect;
use crate::geometry::PixelRect;
use crate::simd::{MAX_LANES, scale_byte};
use fearless_simd::{i32x16, prelude::*};

/// A band is processed in strips of this many rows, with one row in each SIMD lane. It is also the height of a tile.
pub(super) const STRIP_HEIGHT: usize = 16;
pub(super) const TILE_WIDTH: usize = 16;
/// A block is the columns of a strip whose coverage bytes fill one 32-bit lane per row.
pub(super) const BLOCK_WIDTH: usize = 4;
pub(super) const BLOCKS_PER_TILE: usize = TILE_WIDTH / BLOCK_WIDTH;
/// Tiles are stored side by side in pages of this width, so that the row stride is a constant.
pub(super) const PAGE_WIDTH: usize = 8 * TILE_WIDTH;
const PAGE_SIZE: usize = PAGE_WIDTH * STRIP_HEIGHT;

#[derive(Clone, Copy)]
enum Storage {
    Uniform(u8),
    /// The offset of the top left pixel in `bytes`.
    Tiles(u32),
}

#[derive(Default)]
pub(crate) struct CoverageBuffer {
    rects: Vec<(PixelRect, Storage)>,
    pub(super) bytes: Vec<u8>,
    tile_count: usize,
}

impl CoverageBuffer {
    /// Disjoint rectangles, some of which may be empty. All other pixels have no coverage.
    #[cfg_attr(optimized, inline(always))]
    pub fn iter_rects(&self) -> impl Iterator<Item = CoverageRect<'_>> {
        self.rects.iter().map(|&(PixelRect { left, top, right, bottom }, storage)| {
            // The fields were just stored one by one, so a single wide load would stall on store forwarding.
            let bounds = PixelRect { left, top, right, bottom };
            match storage {
                Storage::Uniform(coverage) => CoverageRect::new_uniform(bounds, coverage),
                Storage::Tiles(offset) => {
                    CoverageRect::new_per_pixel(bounds, &self.bytes[offset as usize..], PAGE_WIDTH)
                }
            }
        })
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn clear(&mut self) {
        self.rects.clear();
        self.tile_count = 0;
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn add_uniform_rect(&mut self, bounds: PixelRect, coverage: u8) {
        self.rects.push((bounds, Storage::Uniform(coverage)));
    }

    /// Adds a rectangle of tiles within one page, whose top left pixel is at `offset`.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn add_tiled_rect(&mut self, bounds: PixelRect, offset: usize) {
        debug_assert!(
            offset % PAGE_WIDTH + bounds.width() <= PAGE_WIDTH,
            "{bounds:?} at offset {offset} leaves its page"
        );
        self.rects.push((bounds, Storage::Tiles(offset as u32)));
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn get_next_tile_offset(&self) -> usize {
        self.tile_count * TILE_WIDTH / PAGE_WIDTH * PAGE_SIZE + self.tile_count * TILE_WIDTH % PAGE_WIDTH
    }

    /// The number of columns from the next tile to the end of its page.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn get_remaining_page_width(&self) -> usize {
        PAGE_WIDTH - self.tile_count * TILE_WIDTH % PAGE_WIDTH
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn push_tile_rows(&mut self, row_count: usize, mut get_row: impl FnMut(usize) -> [u8; TILE_WIDTH]) {
        const PADDED_SIZE: usize = PAGE_SIZE + MAX_LANES;
        let offset = self.get_next_tile_offset();
        if self.bytes.len() < offset + PADDED_SIZE {
            self.bytes.resize(offset + PADDED_SIZE, 0);
        }
        let bytes = &mut self.bytes[offset..offset + PADDED_SIZE];
        for y in 0..row_count.min(STRIP_HEIGHT) {
            bytes[y * PAGE_WIDTH..][..TILE_WIDTH].copy_from_slice(&get_row(y));
        }
        self.tile_count += 1;
    }

    /// Stores the next tile by transposing its blocks, in which each lane holds the four bytes of one row.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn push_tile_blocks<S: Simd>(&mut self, blocks: [i32x16<S>; BLOCKS_PER_TILE]) {
        let (upper_even, lower_even) = blocks[0].interleave(blocks[2]);
        let (upper_odd, lower_odd) = blocks[1].interleave(blocks[3]);
        let (rows_0_to_3, rows_4_to_7) = upper_even.interleave(upper_odd);
        let (rows_8_to_11, rows_12_to_15) = lower_even.interleave(lower_odd);
        let rows = [rows_0_to_3.to_array(), rows_4_to_7.to_array(), rows_8_to_11.to_array(), rows_12_to_15.to_array()];
        let rows: [[u8; TILE_WIDTH]; STRIP_HEIGHT] = bytemuck::cast(rows);
        self.push_tile_rows(
            STRIP_HEIGHT,
            #[cfg_attr(optimized, inline(always))]
            |y| rows[y],
        );
    }

    /// Multiplies all coverage by `alpha / 255`.
    #[cold]
    pub(super) fn scale_coverage(&mut self, alpha: u8) {
        let apply_alpha = |byte: &mut u8| *byte = scale_byte(*byte, alpha);
        for (bounds, storage) in &mut self.rects {
            match storage {
                Storage::Uniform(coverage) => apply_alpha(coverage),
                Storage::Tiles(offset) => {
                    let rows = self.bytes[*offset as usize..].chunks_mut(PAGE_WIDTH).take(bounds.height());
                    rows.for_each(|row| row[..bounds.width()].iter_mut().for_each(apply_alpha));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_support::{copy_to_mask, for_each_simd_level};
    use super::*;

    #[test]
    fn blocks_are_transposed_to_rows_on_every_page() {
        for_each_simd_level!(simd => {
            let mut buffer = CoverageBuffer::default();
            for tile_index in 0..10 {
                buffer.add_tiled_rect(PixelRect::from_size(16, 16).translate(0, tile_index * 16), buffer.get_next_tile_offset());
                buffer.push_tile_blocks(std::array::from_fn(|block| {
                    i32x16::from_fn(simd, |y| i32::from_le_bytes(std::array::from_fn(|x| (y * 16 + block * 4 + x) as u8)))
                }));
            }
            assert_eq!(buffer.get_remaining_page_width(), PAGE_WIDTH - 2 * TILE_WIDTH);
            let expected: Vec<u8> = (0..=255).cycle().take(10 * 256).collect();
            assert_eq!(copy_to_mask(&buffer, PixelRect::from_size(16, 160)), expected);
        });
    }

    #[test]
    fn scaling_applies_to_uniform_and_tiled_rects() {
        let mut buffer = CoverageBuffer::default();
        buffer.add_uniform_rect(PixelRect::new(0, 0, 1, 1), 255);
        buffer.add_tiled_rect(PixelRect::new(1, 0, 3, 1), 0);
        buffer.push_tile_rows(STRIP_HEIGHT, |_| [100; _]);
        buffer.scale_coverage(51);
        assert_eq!(copy_to_mask(&buffer, PixelRect::from_size(4, 1)), [51, 20, 20, 0]);
    }
}
