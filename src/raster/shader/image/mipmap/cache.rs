//! The mipmaps of one surface. Every image of that surface shares them, and they are dropped when it changes.

use super::{Mipmap, MipmapKey};
use crate::geometry::PixelRect;
use crate::surface::Image;
use std::sync::{Arc, Mutex, PoisonError};

/// Enough for a sprite sheet.
const MAX_ENTRY_COUNT: usize = 1024;
/// The mipmaps together are at most this many times the size of their surface.
const MAX_SIZE_RATIO: usize = 2;
/// The budget of a small surface, whose mipmaps are mostly row padding.
const MIN_BUDGET_BYTES: usize = 1 << 16;
/// A mipmap is allocated in part only if that divides its pixel count by more than this.
const MIN_WINDOW_RATIO: usize = 4;

/// Mipmaps, from oldest to newest.
#[derive(Debug, Default)]
pub(in crate::raster::shader::image) struct MipmapCache(Mutex<Vec<Arc<Mipmap>>>);

impl MipmapCache {
    /// Returns a mipmap of `source` for `key` whose window contains `required_rect`, and whether it is new.
    pub fn get_or_create(&self, source: &Image, key: MipmapKey, required_rect: PixelRect) -> (Arc<Mipmap>, bool) {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mipmap, is_new) = find_or_insert(&mut entries, key, required_rect);
        if is_new {
            let budget_bytes = MAX_SIZE_RATIO * size_of_val(source.surface().pixels());
            evict_oldest(&mut entries, budget_bytes.clamp(MIN_BUDGET_BYTES, source.get_max_cache_bytes()));
        }
        (mipmap, is_new)
    }
}

fn find_or_insert(entries: &mut Vec<Arc<Mipmap>>, key: MipmapKey, required_rect: PixelRect) -> (Arc<Mipmap>, bool) {
    let bounds = key.get_bounds();
    // A zoom or a changing canvas uses each key once, so the first use allocates only the required part. A second use
    // of another part is a pan, which will reuse tiles.
    let window = match entries.iter().rposition(|entry| entry.key == key) {
        Some(index) if entries[index].window.contains(required_rect) => return (entries[index].clone(), false),
        Some(index) => {
            entries.remove(index);
            bounds
        }
        None if required_rect.pixel_count() < bounds.pixel_count() / MIN_WINDOW_RATIO => required_rect,
        None => bounds,
    };
    let parent = key
        .get_parent()
        .map(|parent_key| find_or_insert(entries, parent_key, key.get_reduction().get_footprint(window)).0);
    let mipmap = Arc::new(Mipmap::new(key, window, parent));
    entries.push(mipmap.clone());
    (mipmap, true)
}

fn evict_oldest(entries: &mut Vec<Arc<Mipmap>>, budget_bytes: usize) {
    let mut byte_count = 0;
    let retained_entries = entries.iter().rev().take(MAX_ENTRY_COUNT).take_while(|entry| {
        byte_count += entry.byte_count;
        byte_count <= budget_bytes
    });
    let evicted_count = entries.len() - retained_entries.count();
    entries.drain(..evicted_count);
}
