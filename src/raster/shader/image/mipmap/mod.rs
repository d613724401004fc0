//! Mipmaps: reduced copies of an image, so that shrinking skips no source pixel.
//!
//! A mipmap is divided into tiles, and a tile is built when it is first sampled. So the cost of a draw follows its
//! visible part, and the band tasks share it. Each pixel is a function of the image and the [`MipmapKey`] alone, never
//! of the window, the tiling or the cache.

mod cache;
mod downsample;
mod key;
#[cfg(test)]
mod tests;

pub(super) use cache::MipmapCache;
pub(super) use key::MipmapKey;

use self::downsample::{Input, downsample};
use crate::geometry::PixelRect;
use crate::scheduler::map_parallel;
use crate::surface::Surface;
use fearless_simd::Level;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard};

/// The size of the image pixels under one tile, unless the tile is at a size limit.
const TILE_FOOTPRINT_SIZE: [f64; 2] = [512.0, 128.0];
const MIN_TILE_SIZE: [usize; 2] = [16, 1];
const MAX_TILE_SIZE: [usize; 2] = [256, 32];
/// Reducing fewer image pixels takes less time than waking a thread.
const MIN_PARALLEL_PIXEL_COUNT: f64 = (1 << 20) as f64;

/// A rectangle of a reduced image. It does not own the image, whose surface owns the cache.
///
/// The rectangles that its methods take are relative to the top left corner of its window.
#[derive(Debug)]
pub(super) struct Mipmap {
    key: MipmapKey,
    /// The part of the reduced image that `surface` holds.
    window: PixelRect,
    parent: Option<Arc<Mipmap>>,
    /// The `Arc` is shared only once every tile is built. No other lock is taken while this one is held.
    surface: RwLock<Arc<Surface>>,
    byte_count: usize,
    tile_size: [usize; 2],
    tile_column_count: usize,
    /// In row-major order. Each is set when its pixels are in `surface`.
    tiles: Box<[OnceLock<()>]>,
    unbuilt_tile_count: AtomicUsize,
}

impl Mipmap {
    fn new(key: MipmapKey, window: PixelRect, parent: Option<Arc<Self>>) -> Self {
        let pixel_size = key.get_pixel_size();
        let tile_size = [0, 1].map(|axis| {
            let length = (TILE_FOOTPRINT_SIZE[axis] / pixel_size[axis]) as usize;
            length.next_power_of_two().clamp(MIN_TILE_SIZE[axis], MAX_TILE_SIZE[axis])
        });
        let tile_column_count = window.width().div_ceil(tile_size[0]);
        let tile_count = tile_column_count * window.height().div_ceil(tile_size[1]);
        let surface = Surface::new(window.width() as u32, window.height() as u32);
        Self {
            key,
            window,
            parent,
            byte_count: size_of_val(surface.pixels()),
            surface: RwLock::new(Arc::new(surface)),
            tile_size,
            tile_column_count,
            tiles: vec![OnceLock::new(); tile_count].into(),
            unbuilt_tile_count: AtomicUsize::new(tile_count),
        }
    }

    pub fn window(&self) -> PixelRect {
        self.window
    }

    pub fn get_byte_count_with_ancestors(&self) -> usize {
        self.byte_count + self.parent.as_ref().map_or(0, |parent| parent.get_byte_count_with_ancestors())
    }

    pub fn is_complete(&self) -> bool {
        self.unbuilt_tile_count.load(Ordering::Acquire) == 0
    }

    /// The pixels, to read without a lock, if every tile is built.
    pub fn get_complete_surface(&self) -> Option<Arc<Surface>> {
        self.is_complete().then(|| self.lock_surface().clone())
    }

    /// Locks the pixels for reading. Tiles that are not built are transparent.
    pub fn lock_surface(&self) -> RwLockReadGuard<'_, Arc<Surface>> {
        self.surface.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Builds the tiles under `rect` on this thread, and waits for those that another thread is building.
    pub fn build_rect(&self, level: Level, source: &Surface, rect: PixelRect) {
        for tile_index in self.iter_unbuilt_tiles(rect) {
            self.build_tile(level, source, tile_index);
        }
    }

    /// As [`build_rect`](Self::build_rect) for each of `rects`, with helper threads if the work justifies them.
    pub fn build_rects_in_parallel(
        self: &Arc<Self>,
        level: Level,
        source: &Arc<Surface>,
        rects: impl Iterator<Item = PixelRect> + Clone,
    ) {
        let use_threads = self.is_worth_threads(rects.clone());
        let tile_indices = rects.flat_map(|rect| self.iter_unbuilt_tiles(rect));
        let mipmap = self.clone();
        let source = source.clone();
        map_parallel(use_threads, tile_indices, move |tile_index| mipmap.build_tile(level, &source, tile_index));
    }

    /// Whether the unbuilt tiles under `rects` cover enough of the image to divide among threads.
    pub fn is_worth_threads(&self, rects: impl Iterator<Item = PixelRect>) -> bool {
        let tile_indices = rects.flat_map(|rect| self.iter_unbuilt_tiles(rect));
        let pixel_count: usize = tile_indices.map(|tile_index| self.get_tile_rect(tile_index).pixel_count()).sum();
        let [pixel_width, pixel_height] = self.key.get_pixel_size();
        pixel_count as f64 * pixel_width * pixel_height >= MIN_PARALLEL_PIXEL_COUNT
    }

    fn iter_unbuilt_tiles(&self, rect: PixelRect) -> impl Iterator<Item = usize> {
        let [tile_width, tile_height] = self.tile_size;
        let columns = rect.left as usize / tile_width..(rect.right as usize).div_ceil(tile_width);
        let rows = rect.top as usize / tile_height..(rect.bottom as usize).div_ceil(tile_height);
        rows.flat_map(move |row| columns.clone().map(move |column| row * self.tile_column_count + column))
            .filter(|&tile_index| self.tiles[tile_index].get().is_none())
    }

    fn get_tile_rect(&self, tile_index: usize) -> PixelRect {
        let [tile_width, tile_height] = self.tile_size;
        let left = tile_index % self.tile_column_count * tile_width;
        let top = tile_index / self.tile_column_count * tile_height;
        let right = (left + tile_width).min(self.window.width());
        let bottom = (top + tile_height).min(self.window.height());
        PixelRect::new(left as i32, top as i32, right as i32, bottom as i32)
    }

    fn build_tile(&self, level: Level, source: &Surface, tile_index: usize) {
        let tile_rect = self.get_tile_rect(tile_index);
        let output_rect = tile_rect.translate(self.window.left, self.window.top);
        let reduction = self.key.get_reduction();
        // The parent is built first, so that a thread never waits for one tile while others wait for it on another.
        if let Some(parent) = &self.parent {
            let footprint = reduction.get_footprint(output_rect);
            parent.build_rect(level, source, footprint.translate(-parent.window.left, -parent.window.top));
        }
        self.tiles[tile_index].get_or_init(|| {
            let tile = match &self.parent {
                Some(parent) => {
                    let offset = [-parent.window.left, -parent.window.top];
                    downsample(level, reduction, Input { surface: &parent.lock_surface(), offset }, output_rect)
                }
                None => {
                    let offset = [self.key.source_rect.left, self.key.source_rect.top];
                    downsample(level, reduction, Input { surface: source, offset }, output_rect)
                }
            };
            if let Some(tile) = tile {
                let mut guard = self.surface.write().unwrap_or_else(PoisonError::into_inner);
                let surface = Arc::get_mut(&mut guard).expect("an incomplete mipmap does not share its surface");
                for (y, row) in tile_rect.rows().zip(tile.pixels.chunks_exact(tile.stride)) {
                    let output_row =
                        &mut surface.row_mut(y as usize)[tile_rect.left as usize..tile_rect.right as usize];
                    output_row.copy_from_slice(&row[..tile_rect.width()]);
                }
            }
            self.unbuilt_tile_count.fetch_sub(1, Ordering::Release);
        });
    }
}
