//! A shaped word: the unit that the text cache stores and that glyph runs share.
//!
//! Lengths are in pixels from the left end of the word's baseline.

use super::glyph::{CacheId, Glyph};
use crate::geometry::{Bounds, Point, vector};
use std::ops::Range;
use std::sync::Arc;

pub(super) struct ShapedWord {
    pub text: Arc<str>,
    /// Every glyph, spaces included, from left to right.
    pub glyphs: Box<[PositionedGlyph]>,
    /// A partition of the plain glyphs, from left to right.
    pub components: Box<[Component]>,
    pub extent: Extent,
}

impl ShapedWord {
    /// Excludes the glyph outlines, which words share.
    pub fn get_byte_size(&self) -> usize {
        size_of::<Self>() + self.text.len() + size_of_val(&*self.glyphs) + size_of_val(&*self.components)
    }
}

pub(super) struct PositionedGlyph {
    pub glyph: Arc<Glyph>,
    pub origin: Point,
    /// Pixels per em.
    pub size: f64,
    /// The byte offset of the glyph's cluster in the word's text.
    pub cluster: usize,
}

impl PositionedGlyph {
    /// Maps `bounds` from the glyph's ems to the word's coordinates.
    pub fn map_bounds(&self, bounds: &Bounds) -> Bounds {
        bounds.scale(self.size, self.size).translate(self.origin.to_vector())
    }

    pub fn get_ink_bounds(&self) -> Bounds {
        self.map_bounds(&self.glyph.ink_bounds)
    }

    /// The scale and translation from this glyph's ems to those of `first`. Rounding to `f32` removes the dependence on
    /// the position in the word, so equal glyph sequences give equal values.
    pub fn get_relative_placement(&self, first: &Self) -> [f32; 3] {
        let offset = (self.origin - first.origin) / first.size;
        [self.size / first.size, offset.x, offset.y].map(|value| value as f32)
    }
}

/// A connected component: one plain glyph, or consecutive glyphs whose outlines may touch, such as joined letters.
///
/// The coverage of disjoint shapes adds exactly, so a backend may rasterize and cache each component separately.
pub(super) struct Component {
    pub cache_id: CacheId,
    /// Indices into [`ShapedWord::glyphs`]. The range may include spaces and color glyphs, which are not part of it.
    pub glyph_range: Range<usize>,
    /// The origin of the first glyph.
    pub origin: Point,
    /// The size of the first glyph.
    pub size: f64,
}

/// The measurements of a sequence of glyphs.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub advance: f64,
    pub ink_bounds: Bounds,
    /// The maximum distance, along either axis, from a component's origin to its ink.
    pub max_component_radius: f64,
    pub max_component_glyph_count: usize,
    pub component_count: usize,
    pub glyph_count: usize,
    pub has_color_glyphs: bool,
}

impl Extent {
    /// Appends `next` on the right.
    #[inline]
    pub fn append(&mut self, next: &Self) {
        if !next.ink_bounds.is_empty() {
            self.ink_bounds = self.ink_bounds.union(&next.ink_bounds.translate(vector(self.advance, 0.0)));
        }
        self.advance += next.advance;
        self.max_component_radius = self.max_component_radius.max(next.max_component_radius);
        self.max_component_glyph_count = self.max_component_glyph_count.max(next.max_component_glyph_count);
        self.component_count += next.component_count;
        self.glyph_count += next.glyph_count;
        self.has_color_glyphs |= next.has_color_glyphs;
    }
}
