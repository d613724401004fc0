//! The pixel placement of color glyphs.

use super::glyph_key::GlyphKey;
use super::placement::MAX_CACHED_RADIUS;
use crate::geometry::{Matrix, PixelRect};
use crate::text::{ColorGlyph, GlyphRun};

/// The maximum area of a cached sprite, in pixels.
const MAX_CACHED_AREA: f64 = 1e5;

/// A color glyph in device space.
pub(crate) struct Sprite {
    pub glyph: ColorGlyph,
    /// All that the pixels depend on, apart from the text color. `None` if the sprite is too large to cache.
    pub key: Option<GlyphKey>,
    pub bounds: PixelRect,
    /// From ems to pixels relative to the top left of `bounds`. It includes `glyph.slant`.
    pub transform: Matrix,
}

/// The color glyphs of `run` that intersect `view`.
pub(crate) fn iter_sprites<'a>(
    run: &'a GlyphRun,
    transform: &Matrix,
    view: PixelRect,
) -> impl Iterator<Item = Sprite> + use<'a> {
    run.iter_color_glyphs(transform, view.to_bounds()).map(move |placed| {
        let create_sprite = |key, bounds: PixelRect, to_device: Matrix| {
            let transform = Matrix::IDENTITY.translate(-bounds.left, -bounds.top) * to_device * placed.glyph.slant;
            Sprite { glyph: placed.glyph.clone(), key, bounds, transform }
        };
        let device_bounds = placed.transform.map_bounds(placed.ink_bounds);
        if placed.transform.compute_max_scale() <= MAX_CACHED_RADIUS && device_bounds.area() <= MAX_CACHED_AREA {
            let (key, [x, y]) = GlyphKey::from_transform(placed.cache_id, placed.transform);
            let bounds = PixelRect::from_bounds_round_out(key.to_transform().map_bounds(placed.ink_bounds));
            create_sprite(Some(key), bounds.translate(x, y), Matrix::IDENTITY.translate(x, y) * key.to_transform())
        } else {
            create_sprite(None, view.intersect_bounds(device_bounds), placed.transform)
        }
    })
}
