//! A shaped line of text, as an owned value.

use super::glyph::{CacheId, ColorGlyph, Glyph};
use super::word::{Extent, PositionedGlyph, ShapedWord};
use crate::geometry::{Bounds, Matrix, Path, point};
use std::fmt;
use std::sync::Arc;

/// Positioned glyphs with their fonts, clusters and source text. Cheap to clone, and independent of the shaper's caches.
///
/// Coordinates are pixels from the left end of the alphabetic baseline. A *plain* glyph is an outline that takes the
/// draw's paint, as opposed to a color glyph.
#[derive(Clone)]
pub(crate) struct GlyphRun {
    /// From left to right.
    words: Arc<[RunWord]>,
    extent: Extent,
    font_size: f64,
}

pub(super) struct RunWord {
    pub word: Arc<ShapedWord>,
    /// The byte offset of the word in the source text.
    pub text_offset: usize,
}

/// A glyph of a run, under a transform.
pub(crate) struct PlacedGlyph<'a> {
    pub glyph: &'a Glyph,
    /// From the glyph's ems to device space.
    pub transform: Matrix,
    /// The byte offset of the glyph's cluster in [`GlyphRun::to_source_text`].
    #[cfg_attr(not(test), expect(dead_code, reason = "for backends that keep text selectable"))]
    pub cluster: usize,
}

/// A color glyph of a run, under a transform.
pub(crate) struct PlacedColorGlyph<'a> {
    pub glyph: &'a ColorGlyph,
    pub cache_id: CacheId,
    /// In ems, after `glyph.slant`.
    pub ink_bounds: Bounds,
    /// From ems to device space. It excludes `glyph.slant`.
    pub transform: Matrix,
}

/// A connected component of a run's plain glyphs, under a transform.
#[derive(Clone, Copy)]
pub(crate) struct PlacedComponent<'a> {
    /// Components with equal ids have equal outlines.
    pub cache_id: CacheId,
    /// From the component's ems to device space.
    pub transform: Matrix,
    glyphs: &'a [PositionedGlyph],
}

impl PlacedComponent<'_> {
    /// Calls `visit` with the outline in ems.
    pub fn with_outline<T>(&self, visit: impl FnOnce(&Path) -> T) -> T {
        if let [only] = self.glyphs {
            return visit(&only.glyph.path);
        }
        let mut path = Path::default();
        for member in self.glyphs.iter().filter(|member| member.glyph.is_plain()) {
            let [scale, x, y] = member.get_relative_placement(&self.glyphs[0]);
            path.append(&member.glyph.path, &Matrix::new(scale, 0, 0, scale, x, y));
        }
        visit(&path)
    }
}

impl GlyphRun {
    pub(super) fn new(words: Arc<[RunWord]>, font_size: f64) -> Self {
        let mut extent = Extent::default();
        words.iter().for_each(|entry| extent.append(&entry.word.extent));
        Self { words, extent, font_size }
    }

    /// Pixels per em.
    pub fn font_size(&self) -> f64 {
        self.font_size
    }

    /// The advance width.
    pub fn advance(&self) -> f64 {
        self.extent.advance
    }

    /// The bounds of the filled glyphs, color glyphs included. Empty if there are only spaces.
    pub fn ink_bounds(&self) -> Bounds {
        self.extent.ink_bounds
    }

    pub fn has_color_glyphs(&self) -> bool {
        self.extent.has_color_glyphs
    }

    pub fn glyph_count(&self) -> usize {
        self.extent.glyph_count
    }

    pub fn component_count(&self) -> usize {
        self.extent.component_count
    }

    pub fn max_component_glyph_count(&self) -> usize {
        self.extent.max_component_glyph_count
    }

    /// The maximum distance, along either axis, from a component's origin to its ink.
    pub fn max_component_radius(&self) -> f64 {
        self.extent.max_component_radius
    }

    /// The size of the word list and the glyph positions. It counts a repeated word each time, and excludes fonts and
    /// outlines, which runs share.
    pub fn get_byte_size(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.words) + self.extent.glyph_count * size_of::<PositionedGlyph>()
    }

    /// The text in logical order, with tabs and line breaks replaced by spaces.
    #[cfg_attr(not(test), expect(dead_code, reason = "for backends that keep text selectable"))]
    pub fn to_source_text(&self) -> String {
        let mut words: Vec<_> = self.words.iter().collect();
        words.sort_unstable_by_key(|entry| entry.text_offset);
        words.into_iter().map(|entry| &*entry.word.text).collect()
    }

    /// Every glyph, spaces included, from left to right. `transform` maps the run to device space.
    pub fn iter_glyphs(&self, transform: &Matrix) -> impl Iterator<Item = PlacedGlyph<'_>> + use<'_> {
        let transform = *transform;
        self.iter_words().flat_map(move |(word_x, RunWord { word, text_offset })| {
            word.glyphs.iter().map(move |PositionedGlyph { glyph, origin, size, cluster }| PlacedGlyph {
                glyph,
                transform: transform.translate(word_x + origin.x, origin.y).scale(size, size),
                cluster: text_offset + cluster,
            })
        })
    }

    /// The color glyphs whose ink intersects `visible_bounds`, which is in device space.
    pub fn iter_color_glyphs(
        &self,
        transform: &Matrix,
        visible_bounds: Bounds,
    ) -> impl Iterator<Item = PlacedColorGlyph<'_>> + use<'_> {
        self.iter_glyphs(transform).filter_map(move |placed| {
            let PlacedGlyph { glyph: &Glyph { cache_id, ink_bounds, ref color, .. }, transform, .. } = placed;
            let glyph = color.as_deref()?;
            placed.intersects(&visible_bounds).then_some(PlacedColorGlyph { glyph, cache_id, ink_bounds, transform })
        })
    }

    /// The plain glyphs whose ink intersects `visible_bounds`, which is in device space.
    pub fn iter_plain_glyphs(
        &self,
        transform: &Matrix,
        visible_bounds: Bounds,
    ) -> impl Iterator<Item = PlacedGlyph<'_>> + use<'_> {
        self.iter_glyphs(transform).filter(move |placed| placed.glyph.is_plain() && placed.intersects(&visible_bounds))
    }

    /// The outlines of [`iter_plain_glyphs`](Self::iter_plain_glyphs) in device space, for the nonzero rule. For a
    /// stroke, inflate `visible_bounds` by its outset.
    pub fn to_path(&self, transform: &Matrix, visible_bounds: Bounds) -> Path {
        let mut path = Path::default();
        for placed in self.iter_plain_glyphs(transform, visible_bounds) {
            path.append(&placed.glyph.path, &placed.transform);
        }
        path
    }

    /// Visits the components whose origins lie in `origin_bounds`, which is in device space.
    #[inline]
    pub fn for_each_component<'a>(
        &'a self,
        transform: &Matrix,
        origin_bounds: Bounds,
        mut visit: impl FnMut(PlacedComponent<'a>),
    ) {
        for (word_x, RunWord { word, .. }) in self.iter_words() {
            for component in &word.components {
                let translated = transform.translate(word_x + component.origin.x, component.origin.y);
                if origin_bounds.contains(point(translated.e, translated.f)) {
                    visit(PlacedComponent {
                        cache_id: component.cache_id,
                        transform: translated.scale(component.size, component.size),
                        glyphs: &word.glyphs[component.glyph_range.clone()],
                    });
                }
            }
        }
    }

    /// Each word, with the x coordinate of its origin.
    #[inline]
    fn iter_words(&self) -> impl Iterator<Item = (f64, &RunWord)> {
        self.words.iter().scan(0.0, |next_x, entry| {
            let word_x = *next_x;
            *next_x += entry.word.extent.advance;
            Some((word_x, entry))
        })
    }
}

impl PlacedGlyph<'_> {
    fn intersects(&self, device_bounds: &Bounds) -> bool {
        self.transform.map_bounds(self.glyph.ink_bounds).intersects(device_bounds)
    }
}

impl fmt::Debug for GlyphRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GlyphRun").field("glyph_count", &self.extent.glyph_count).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Font, TextOptions, TextShaper};

    fn shape_text(text: &str) -> GlyphRun {
        let mut shaper = TextShaper::default();
        shaper.fonts = crate::Fonts::without_system();
        shaper.layout_line(text, &Font::default(), &TextOptions::default(), false).run
    }

    #[test]
    fn run_outlives_its_shaper_and_maps_glyphs_to_source_text() {
        let run = std::thread::spawn(|| shape_text("ab\t\u{5d0}\u{5d1} \u{5d2}")).join().unwrap();
        let text = run.to_source_text();
        assert_eq!(text, "ab \u{5d0}\u{5d1} \u{5d2}");
        let clusters: Vec<_> = run.iter_glyphs(&Matrix::IDENTITY).map(|placed| placed.cluster).collect();
        assert_eq!(clusters, [0, 1, 2, 8, 7, 5, 3]);
        for PlacedGlyph { glyph, cluster, .. } in run.iter_glyphs(&Matrix::IDENTITY) {
            let character = text[cluster..].chars().next().unwrap();
            assert_eq!(glyph.font.charmap().map_unicode(character), Some(glyph.id));
        }
    }

    #[test]
    fn only_touching_glyphs_share_a_component() {
        for (text, expected_count) in [("Hello", 5), ("AVATAR", 6), ("____", 1), ("__ __", 2), (" ", 0)] {
            assert_eq!(shape_text(text).component_count(), expected_count, "{text:?}");
        }
        assert_eq!(shape_text(&"_".repeat(600)).max_component_glyph_count(), 600);
    }
}
