//! A glyph of a font instance, independent of size. Lengths are in ems, with y down.

use super::fonts::Instance;
use super::outline::{Outline, Silhouette, create_units_to_ems_transform};
use crate::geometry::{Bounds, Matrix, Path, Point, point, vector};
use skrifa::font::metrics::GlyphExtents;
use skrifa::{Font, GlyphId};
use std::sync::atomic::{AtomicU64, Ordering};

/// The outset of synthetic bold, as in browsers.
const SYNTHETIC_BOLD_OUTSET: f64 = 1.0 / 64.0;

/// Identifies an immutable shape in a backend's caches. No value is reused within a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CacheId(u64);

impl CacheId {
    pub(super) fn allocate() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self(NEXT_ID.fetch_add(1, Ordering::Relaxed))
    }
}

pub(crate) struct Glyph {
    pub cache_id: CacheId,
    /// The font, with its variation coordinates.
    #[cfg_attr(not(test), expect(dead_code, reason = "for backends that embed fonts"))]
    pub font: Font,
    #[cfg_attr(not(test), expect(dead_code, reason = "for backends that embed fonts"))]
    pub id: GlyphId,
    /// The outline, with synthetic bold and italic applied.
    pub path: Path,
    pub(super) silhouette: Silhouette,
    /// Empty for a space.
    pub ink_bounds: Bounds,
    pub color: Option<Box<ColorGlyph>>,
}

/// A glyph with its own colors: COLR layers or a bitmap.
#[derive(Clone)]
pub(crate) struct ColorGlyph {
    pub font: Font,
    pub id: GlyphId,
    /// The skew of synthetic italic, or the identity.
    pub slant: Matrix,
}

impl Glyph {
    pub(super) fn new(instance: &Instance, id: GlyphId, is_color_face: bool) -> Self {
        let font = &instance.font;
        let slant = Matrix { c: 0.0 - instance.synthetic_skew, ..Matrix::IDENTITY };
        let mut outline = Outline::read(font, id);
        if instance.has_synthetic_bold {
            outline.embolden(SYNTHETIC_BOLD_OUTSET);
        }
        outline.transform(&slant);
        let silhouette = outline.compute_silhouette();
        let path = outline.into_path();
        let color_extents = is_color_face.then(|| read_color_extents(font, id)).flatten();
        let ink_bounds = match color_extents {
            Some(extents) => slant.map_bounds(convert_extents_to_ems(font, extents)),
            None => path.compute_tight_bounds().unwrap_or_default(),
        };
        let color = color_extents.map(|_| Box::new(ColorGlyph { font: font.clone(), id, slant }));
        Self { cache_id: CacheId::allocate(), font: font.clone(), id, path, silhouette, ink_bounds, color }
    }

    /// Whether the glyph is drawn as a visible outline in the text's paint.
    pub(super) fn is_plain(&self) -> bool {
        self.color.is_none() && !self.ink_bounds.is_empty()
    }

    pub(super) fn get_byte_size(&self) -> usize {
        // A point has at most one verb, of one byte.
        size_of::<Self>() + (size_of::<Point>() + 1) * self.path.capacity()
    }
}

fn read_color_extents(font: &Font, id: GlyphId) -> Option<GlyphExtents<f32>> {
    let layer_extents = font.color_glyphs().get(id).and_then(|glyph| glyph.extents().ok());
    layer_extents.or_else(|| Some(font.bitmap_strikes().select_bitmap(id, None)?.extents()))
}

/// Converts `extents` from font units to ems.
pub(crate) fn convert_extents_to_ems(font: &Font, extents: GlyphExtents<f32>) -> Bounds {
    let top_left = point(extents.x_bearing, extents.y_bearing).to_f64();
    create_units_to_ems_transform(font)
        .map_bounds(Bounds::new(top_left, top_left + vector(extents.width, -extents.height).to_f64()))
}
