//! A clip's coverage in one band, as tiles. Only the tiles on an edge store bytes.

use crate::geometry::PixelRect;
use crate::raster::coverage::{Coverage, CoverageBuffer, CoverageRect};
use crate::simd::{MAX_LANES, scale_byte};
use std::ops::Range;

const TILE_WIDTH: usize = MAX_LANES;
pub(crate) const TILE_HEIGHT: usize = 16;

type Tile = [[u8; TILE_WIDTH]; TILE_HEIGHT];

/// Entries for tiles with no coverage and with full coverage. Any other entry is an index into `edge_tiles`.
const OUTSIDE: u32 = u32::MAX;
const INSIDE: u32 = u32::MAX - 1;

/// Tiles lie on multiples of their size in device space, so two masks multiply tile by tile.
pub(super) struct TileMask {
    bounds: PixelRect,
    /// `bounds`, in units of tiles.
    grid: PixelRect,
    entries: Vec<u32>,
    /// Ends with a tile of padding, so that a SIMD vector can be read from any pixel.
    edge_tiles: Vec<Tile>,
}

impl TileMask {
    /// A mask with no coverage.
    pub fn new(bounds: PixelRect) -> Self {
        let grid = to_tile_units(bounds);
        let mut edge_tiles = Vec::with_capacity(grid.pixel_count().min(grid.width() + 2 * grid.height()) + 1);
        edge_tiles.push(Tile::default());
        Self { bounds, grid, entries: vec![OUTSIDE; grid.pixel_count()], edge_tiles }
    }

    pub fn add_coverage(&mut self, coverage: &CoverageBuffer) {
        coverage.iter_rects().filter(|part| !part.bounds.is_empty()).for_each(|part| self.add_part(part));
    }

    /// Multiplies the coverage by that of `parent`, whose bounds contain this mask's.
    pub fn multiply_by(&mut self, parent: &Self) {
        debug_assert!(parent.bounds.contains(self.bounds));
        let columns = self.grid.left..self.grid.right;
        for row in self.grid.rows() {
            let parent_entries = &parent.entries[parent.get_entry_range(row, columns.clone())];
            for (index, &parent_entry) in self.get_entry_range(row, columns.clone()).zip(parent_entries) {
                match (self.entries[index], parent_entry) {
                    (OUTSIDE, _) | (_, INSIDE) => {}
                    (_, OUTSIDE) => self.entries[index] = OUTSIDE,
                    (INSIDE, _) => *self.insert_edge_tile(index) = parent.edge_tiles[parent_entry as usize],
                    (entry, _) => {
                        let factors = parent.edge_tiles[parent_entry as usize].as_flattened();
                        for (byte, &factor) in
                            self.edge_tiles[entry as usize].as_flattened_mut().iter_mut().zip(factors)
                        {
                            *byte = scale_byte(*byte, factor);
                        }
                    }
                }
            }
        }
    }

    /// Visits the nonzero coverage within `rect`: runs of full tiles, and single edge tiles.
    pub fn for_each_part(&self, rect: PixelRect, visit: &mut dyn FnMut(CoverageRect<'_>)) {
        debug_assert!(self.bounds.contains(rect));
        let tiles = to_tile_units(rect);
        for row in tiles.rows() {
            let mut column = tiles.left;
            for run in self.entries[self.get_entry_range(row, tiles.left..tiles.right)].chunk_by(|a, b| a == b) {
                let bounds = get_tile_bounds(row, column..column + run.len() as i32);
                column += run.len() as i32;
                let part = match run[0] {
                    OUTSIDE => continue,
                    INSIDE => CoverageRect::new_uniform(bounds, u8::MAX),
                    entry => {
                        let bytes = self.edge_tiles[entry as usize..].as_flattened().as_flattened();
                        CoverageRect::new_per_pixel(bounds, bytes, TILE_WIDTH)
                    }
                };
                if let Some(part) = part.intersect_rect(rect) {
                    visit(part);
                }
            }
        }
    }

    #[inline]
    fn get_entry_range(&self, row: i32, columns: Range<i32>) -> Range<usize> {
        let start = (row - self.grid.top) as usize * self.grid.width() + (columns.start - self.grid.left) as usize;
        start..start + columns.len()
    }

    /// Points an entry at a new tile of zeros.
    fn insert_edge_tile(&mut self, entry_index: usize) -> &mut Tile {
        let tile_index = self.edge_tiles.len() - 1;
        self.edge_tiles.push(Tile::default());
        self.entries[entry_index] = tile_index as u32;
        &mut self.edge_tiles[tile_index]
    }

    fn add_part(&mut self, part: CoverageRect<'_>) {
        let tiles = to_tile_units(part.bounds);
        let is_full = matches!(part.coverage, Coverage::Uniform(u8::MAX));
        for row in tiles.rows() {
            let is_inside = |column: i32| {
                is_full && part.bounds.contains(get_tile_bounds(row, column..column + 1).intersection(self.bounds))
            };
            // If any tile of the row is inside, only the two at its ends may not be.
            let start = tiles.left + i32::from(!is_inside(tiles.left));
            let end = tiles.right - i32::from(!is_inside(tiles.right - 1));
            let inside_columns = if start < end && is_inside(start) { start..end } else { tiles.right..tiles.right };
            let inside_entries = self.get_entry_range(row, inside_columns.clone());
            self.entries[inside_entries].fill(INSIDE);
            for column in (tiles.left..inside_columns.start).chain(inside_columns.end..tiles.right) {
                self.add_to_tile(row, column, part);
            }
        }
    }

    #[inline]
    fn add_to_tile(&mut self, row: i32, column: i32, part: CoverageRect<'_>) {
        let tile_bounds = get_tile_bounds(row, column..column + 1);
        let Some(part) = part.intersect_rect(tile_bounds) else { return };
        let entry_index = self.get_entry_range(row, column..column + 1).start;
        let tile = match self.entries[entry_index] {
            OUTSIDE => self.insert_edge_tile(entry_index),
            entry => &mut self.edge_tiles[entry as usize],
        };
        // Parts do not overlap, so each row is merged with one 128-bit OR.
        let local_rect = part.bounds.translate(-tile_bounds.left, -tile_bounds.top);
        let column_mask = u128::MAX >> (8 * (TILE_WIDTH - local_rect.width()));
        for (y, tile_row) in tile[local_rect.top as usize..local_rect.bottom as usize].iter_mut().enumerate() {
            let bits = (u128::from_le_bytes(part.load_row(y)) & column_mask) << (8 * local_rect.left);
            *tile_row = (u128::from_le_bytes(*tile_row) | bits).to_le_bytes();
        }
    }
}

/// The tiles that `rect` touches.
#[inline]
fn to_tile_units(rect: PixelRect) -> PixelRect {
    let [left, last_column] = [rect.left, rect.right - 1].map(|x| x.div_euclid(TILE_WIDTH as i32));
    let [top, last_row] = [rect.top, rect.bottom - 1].map(|y| y.div_euclid(TILE_HEIGHT as i32));
    PixelRect::new(left, top, last_column + 1, last_row + 1)
}

#[inline]
fn get_tile_bounds(row: i32, columns: Range<i32>) -> PixelRect {
    let [left, right] = [columns.start, columns.end].map(|column| column * TILE_WIDTH as i32);
    PixelRect::new(left, row * TILE_HEIGHT as i32, right, (row + 1) * TILE_HEIGHT as i32)
}
