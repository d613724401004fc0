//! The cache of glyph masks and color glyph images, shared by a renderer's threads.
//!
//! Its locks are leaf locks: nothing is rasterized, and no other lock is taken, while one is held.

use super::glyph_key::GlyphKey;
use super::glyph_mask::{GlyphMask, split_variant};
use super::placement::{get_origin_bounds, is_cacheable};
use super::run_mask::{PlacedMask, accumulate_glyph_masks, rasterize_outlines};
use super::sprite::Sprite;
use crate::geometry::{Matrix, PixelRect};
use crate::stroke::StrokeStyle;
use crate::style::Color;
use crate::surface::{AlphaMask, Image};
use crate::text::{GlyphRun, PlacedComponent};
use fearless_simd::Level;
use foldhash::HashMap;
use std::sync::{PoisonError, RwLock};

/// A table that exceeds its limit is emptied. Refilling it is cheap, and LRU bookkeeping would make every hit a write.
const MAX_MASK_BYTE_SIZE: usize = 8 << 20;
const MAX_SPRITE_BYTE_SIZE: usize = 6 << 20;
/// An upper bound of the padding on each side of an image, in pixels.
const IMAGE_PADDING: i32 = 8;
/// The initial capacity of a run's list of masks is limited, as most of a very long run is not visible.
const MAX_INITIAL_CAPACITY: usize = 256;

type MaskTable = HashMap<GlyphKey, GlyphMask>;
/// The bits of a stroke's parameters, or `None` for a fill.
type StrokeKey = Option<[u64; 8]>;

#[derive(Default)]
pub(crate) struct GlyphCache {
    masks: RwLock<Masks>,
    sprites: RwLock<Sprites>,
}

#[derive(Default)]
struct Masks {
    tables: HashMap<StrokeKey, MaskTable>,
    byte_size: usize,
}

#[derive(Default)]
struct Sprites {
    /// By glyph and text color.
    images: HashMap<(GlyphKey, [u8; 4]), Image>,
    byte_size: usize,
}

impl GlyphCache {
    /// The coverage of the plain glyphs of `run` in `view`: stroked if there is a `stroke`, or else filled.
    ///
    /// The mask lies within [`compute_run_bounds`](super::compute_run_bounds) and within the rows of `view`. It may
    /// extend beyond the columns of `view`, where its values are unspecified, and it may be empty. The result does not
    /// depend on the contents of the cache.
    pub fn rasterize_run(
        &self,
        level: Level,
        run: &GlyphRun,
        transform: &Matrix,
        stroke: Option<&StrokeStyle>,
        view: PixelRect,
    ) -> AlphaMask {
        if view.is_empty() || !is_cacheable(run, transform, stroke, view) {
            return rasterize_outlines(level, run, transform, stroke, view);
        }
        let request = MaskRequest { run, transform, stroke, view };
        let stroke_key = stroke.map(create_stroke_key);

        // Another thread may empty the cache once the lock is released, so the hits are copied to a local table.
        let mut local_table = MaskTable::default();
        if let Some(table) = self.masks.read().unwrap_or_else(PoisonError::into_inner).tables.get(&stroke_key) {
            if let (masks, true) = request.place_masks(table) {
                return accumulate_glyph_masks(&masks, stroke.is_some(), view);
            }
            request.for_each_key(|key, _, _, _| local_table.extend(table.get(&key).map(|mask| (key, mask.clone()))));
        }

        let mut new_masks = Vec::new();
        request.for_each_key(|key, _, _, component| {
            local_table.entry(key).or_insert_with(|| {
                let mask = component.with_outline(|outline| GlyphMask::new(level, outline, key, stroke));
                new_masks.push((key, mask.clone()));
                mask
            });
        });
        self.insert_masks(stroke_key, new_masks);
        accumulate_glyph_masks(&request.place_masks(&local_table).0, stroke.is_some(), view)
    }

    /// The image of `sprite` in text of `color`. On a miss, `paint` creates it while no lock is held.
    pub fn get_or_paint_sprite(
        &self,
        sprite: &Sprite,
        color: Color,
        paint: impl FnOnce() -> Option<Image>,
    ) -> Option<Image> {
        let Some(glyph_key) = sprite.key else { return paint() };
        let key = (glyph_key, color.to_rgba8());
        if let Some(image) = self.sprites.read().unwrap_or_else(PoisonError::into_inner).images.get(&key) {
            return Some(image.clone());
        }
        let image = paint()?;
        let mut sprites = self.sprites.write().unwrap_or_else(PoisonError::into_inner);
        if sprites.byte_size > MAX_SPRITE_BYTE_SIZE {
            *sprites = Sprites::default();
        }
        sprites.byte_size += size_of::<u32>() * sprite.bounds.inflate(IMAGE_PADDING).pixel_count();
        sprites.images.insert(key, image.clone());
        Some(image)
    }

    fn insert_masks(&self, stroke_key: StrokeKey, new_masks: Vec<(GlyphKey, GlyphMask)>) {
        // A hash table's capacity may be twice its length, and each entry may have added a table.
        const ENTRY_BYTE_SIZE: usize = 2 * (size_of::<(GlyphKey, GlyphMask)>() + size_of::<(StrokeKey, MaskTable)>());
        let added_byte_size: usize = new_masks.iter().map(|(_, mask)| mask.get_byte_size() + ENTRY_BYTE_SIZE).sum();
        if new_masks.is_empty() || added_byte_size > MAX_MASK_BYTE_SIZE {
            return;
        }
        let mut masks = self.masks.write().unwrap_or_else(PoisonError::into_inner);
        if masks.byte_size + added_byte_size > MAX_MASK_BYTE_SIZE {
            *masks = Masks::default();
        }
        masks.byte_size += added_byte_size;
        masks.tables.entry(stroke_key).or_default().extend(new_masks);
    }
}

fn create_stroke_key(stroke: &StrokeStyle) -> [u64; 8] {
    let StrokeStyle { transform: Matrix { a, b, c, d, .. }, width, cap, join, miter_limit, .. } = *stroke;
    [a, b, c, d, width, miter_limit, (cap as u8).into(), (join as u8).into()].map(f64::to_bits)
}

/// The arguments of [`GlyphCache::rasterize_run`].
struct MaskRequest<'a> {
    run: &'a GlyphRun,
    transform: &'a Matrix,
    stroke: Option<&'a StrokeStyle>,
    view: PixelRect,
}

impl MaskRequest<'_> {
    /// Visits each component near the view, with its mask's key, its variant index and its integer translation.
    #[inline]
    fn for_each_key(&self, mut visit: impl FnMut(GlyphKey, usize, [i32; 2], PlacedComponent<'_>)) {
        let origin_bounds = get_origin_bounds(self.run, self.transform, self.stroke, self.view);
        self.run.for_each_component(self.transform, origin_bounds, |component| {
            let (key, translation) = GlyphKey::from_transform(component.cache_id, component.transform);
            let (key, variant_index) = split_variant(key);
            visit(key, variant_index, translation, component);
        });
    }

    /// Returns the masks in `table` that intersect the view, and whether `table` had every key.
    fn place_masks<'t>(&self, table: &'t MaskTable) -> (Vec<PlacedMask<'t>>, bool) {
        let mut masks = Vec::with_capacity(self.run.component_count().min(MAX_INITIAL_CAPACITY));
        let mut is_complete = true;
        self.for_each_key(|key, variant_index, translation, _| match table.get(&key) {
            Some(mask) => {
                let placed = PlacedMask::new(mask, variant_index, translation);
                if !placed.bounds.intersection(self.view).is_empty() {
                    masks.push(placed);
                }
            }
            None => is_complete = false,
        });
        (masks, is_complete)
    }
}
