//! OpenType shaping of one word.

use super::components::ComponentTable;
use super::fallback::OBJECT_REPLACEMENT;
use super::style::{ResolvedStyle, TextItem};
use super::typeface::TypefaceCache;
use crate::geometry::{Bounds, point};
use crate::text::Fonts;
use crate::text::word::{Component, Extent, PositionedGlyph, ShapedWord};
use harfrust::{Buffer, BufferFlags, Direction, ShapeOptions, ShaperFont};

const ZERO_WIDTH_SPACE: char = '\u{200b}';
const NO_BREAK_SPACE: char = '\u{a0}';
/// The size of synthetic small capitals relative to the font size, as in browsers.
const SMALL_CAPS_SCALE: f64 = 0.7;
/// Browsers round the size of small capitals. Smaller font sizes, which are meant to be scaled up, are not rounded.
const MIN_ROUNDED_FONT_SIZE: f64 = 5.0;

#[derive(Default)]
pub(in crate::text) struct WordShaper {
    pub typefaces: TypefaceCache,
    components: ComponentTable,
    buffer: Buffer,
    items: Vec<TextItem>,
    /// The glyphs of the current word.
    glyphs: Vec<PositionedGlyph>,
}

impl WordShaper {
    pub fn get_byte_size(&self) -> usize {
        self.typefaces.byte_size + self.components.byte_size + self.glyphs.capacity() * size_of::<PositionedGlyph>()
    }

    pub fn shape_word(&mut self, fonts: &Fonts, style: &mut ResolvedStyle, text: &str, is_rtl: bool) -> ShapedWord {
        let mut items = std::mem::take(&mut self.items);
        style.itemize(fonts, &mut self.typefaces, text, &mut items);
        if is_rtl {
            items.reverse();
        }
        let mut advance = 0.0;
        for item in &items {
            if self.shape_item(style, text, item, is_rtl) {
                self.position_glyphs(style, text, item, &mut advance);
            }
        }
        self.items = items;
        let glyphs: Box<[_]> = self.glyphs.drain(..).collect();
        let components = self.components.build_components(&glyphs);
        let extent = compute_extent(&glyphs, &components, advance);
        ShapedWord { text: text.into(), glyphs, components, extent }
    }

    /// Leaves the glyphs of `item` in `self.buffer`, from left to right. Returns whether shaping succeeded.
    fn shape_item(&mut self, style: &ResolvedStyle, text: &str, item: &TextItem, is_rtl: bool) -> bool {
        let buffer = &mut self.buffer;
        buffer.clear();
        for (offset, character) in text[item.range.clone()].char_indices() {
            let mut push = |character: char| buffer.push(character.into(), offset as u32);
            match character {
                OBJECT_REPLACEMENT => push(ZERO_WIDTH_SPACE),
                _ if item.is_synthetic_small_caps => style.options.language.to_uppercase(character).for_each(push),
                _ => push(character),
            }
        }
        // Arabic letters join across a change of face.
        buffer.set_pre_context(&text[..item.range.start]);
        buffer.set_post_context(&text[item.range.end..]);
        let direction = if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight };
        buffer.set_direction(direction);
        buffer.set_script(Some(item.script));
        let language = style.options.language.get_shaping_language();
        buffer.set_language(language.cloned());
        buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        let face = &style.faces[item.face_index];
        let (font, plan) =
            self.typefaces.get_font_and_plan(face.typeface_index, item.script, direction, language, &face.features);
        let options = ShapeOptions::new().plan(Some(plan)).features(&face.features);
        harfrust::shape(&ShaperFont::new(font), buffer, options).is_ok() && buffer.allocation_successful()
    }

    /// Appends the glyphs in `self.buffer` to the word at `pen_x`, and advances `pen_x`.
    fn position_glyphs(&mut self, style: &ResolvedStyle, text: &str, item: &TextItem, pen_x: &mut f64) {
        let typeface_index = style.faces[item.face_index].typeface_index;
        let font_size = style.font.size();
        let size = if item.is_synthetic_small_caps { get_small_caps_size(font_size) } else { font_size };
        let pixels_per_unit = size / f64::from(self.typefaces.get_font(typeface_index).units_per_em());
        let to_pixels = |units: i32| f64::from(units) * pixels_per_unit;
        let is_cursive = fontique::Script::from_bytes(item.script.tag().to_be_bytes()).is_cursive();
        let infos = self.buffer.glyph_infos();
        for (index, (info, position)) in infos.iter().zip(self.buffer.glyph_positions()).enumerate() {
            let cluster = item.range.start + info.cluster as usize;
            let mut advance = to_pixels(position.x_advance);
            if infos.get(index + 1).is_none_or(|next| next.cluster != info.cluster) {
                if text.get(cluster..).is_some_and(|source| source.starts_with([' ', NO_BREAK_SPACE])) {
                    advance += style.word_spacing + style.letter_spacing;
                } else if !is_cursive {
                    advance += style.letter_spacing;
                }
            }
            let glyph = self.typefaces.get_glyph(typeface_index, info.glyph_id);
            let origin = point(*pen_x + to_pixels(position.x_offset), 0.0 - to_pixels(position.y_offset));
            self.glyphs.push(PositionedGlyph { glyph, origin, size, cluster });
            *pen_x += advance;
        }
    }
}

fn get_small_caps_size(font_size: f64) -> f64 {
    let size = SMALL_CAPS_SCALE * font_size;
    if font_size < MIN_ROUNDED_FONT_SIZE { size } else { size.round() }
}

fn compute_extent(glyphs: &[PositionedGlyph], components: &[Component], advance: f64) -> Extent {
    let compute_radius = |component: &Component| {
        let Bounds { min, max } = compute_ink_bounds(&glyphs[component.glyph_range.clone()]);
        let radii = (max - component.origin).max(component.origin - min);
        radii.x.max(radii.y)
    };
    Extent {
        advance,
        ink_bounds: compute_ink_bounds(glyphs),
        max_component_radius: components.iter().map(compute_radius).fold(0.0, f64::max),
        max_component_glyph_count: components.iter().map(|component| component.glyph_range.len()).max().unwrap_or(0),
        component_count: components.len(),
        glyph_count: glyphs.len(),
        has_color_glyphs: glyphs.iter().any(|positioned| positioned.glyph.color.is_some()),
    }
}

fn compute_ink_bounds(glyphs: &[PositionedGlyph]) -> Bounds {
    let glyph_bounds = glyphs.iter().map(PositionedGlyph::get_ink_bounds).filter(|bounds| !bounds.is_empty());
    glyph_bounds.reduce(|union, bounds| union.union(&bounds)).unwrap_or_default()
}
