//! Text properties resolved against a font set, and the itemization of words.

use super::fallback::{find_face, get_explicit_script};
use super::typeface::TypefaceCache;
use crate::text::css::FontUnits;
use crate::text::fonts::{Face, FaceAttributes, FaceSearch};
use crate::text::{Font, FontKerning, FontStretch, FontVariantCaps, Fonts, Language, Spacing, TextRendering};
use foldhash::HashMap;
use harfrust::{Feature, Script, Tag};
use skrifa::raw::TableProvider;
use std::ops::Range;
use std::sync::Arc;
use unicode_segmentation::UnicodeSegmentation;

const PRIMARY_FACE_INDEX: usize = 0;

/// The properties other than the font that affect shaping.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct TextOptions {
    pub letter_spacing: Spacing,
    pub word_spacing: Spacing,
    pub kerning: FontKerning,
    pub stretch: FontStretch,
    pub caps: FontVariantCaps,
    pub rendering: TextRendering,
    pub language: Language,
}

pub(in crate::text) struct ResolvedStyle {
    pub font: Font,
    pub options: TextOptions,
    /// The instance of the primary face, which supplies the baselines and the font-relative units.
    pub primary_font: skrifa::Font,
    /// In pixels.
    pub(super) letter_spacing: f64,
    /// In pixels.
    pub(super) word_spacing: f64,
    /// The faces used so far, starting with the primary face.
    pub(super) faces: Vec<StyledFace>,
    /// The result of font fallback for each cluster of one character, as an index into `faces`.
    fallback_cache: HashMap<(char, Script), Option<usize>>,
}

/// A face with the features that one style applies to it.
pub(super) struct StyledFace {
    face: Arc<Face>,
    pub typeface_index: usize,
    pub features: Vec<Feature>,
    synthesizes_small_caps: bool,
}

/// A part of a word that has one script, face and size.
pub(super) struct TextItem {
    pub range: Range<usize>,
    pub script: Script,
    pub face_index: usize,
    /// Whether the text is drawn in scaled-down capitals.
    pub is_synthetic_small_caps: bool,
}

impl ResolvedStyle {
    pub fn new(fonts: &Fonts, typefaces: &mut TypefaceCache, font: &Font, options: &TextOptions) -> Self {
        let search = create_search(fonts, font, options);
        let primary_face = search.find_primary_face();
        let primary_font = primary_face.create_instance(search.attributes, font.size()).font;
        let units = read_font_units(&primary_font, font.size());
        let mut style = Self {
            font: font.clone(),
            options: options.clone(),
            primary_font,
            letter_spacing: options.letter_spacing.to_pixels(&units),
            word_spacing: options.word_spacing.to_pixels(&units),
            faces: Vec::new(),
            fallback_cache: HashMap::default(),
        };
        style.intern_face(typefaces, primary_face, search.attributes);
        style
    }

    /// Whether each word is shaped separately, which makes it cacheable. Chromium has the same rule.
    pub fn splits_words(&self) -> bool {
        self.options.kerning != FontKerning::Normal
            && matches!(self.options.rendering, TextRendering::Auto | TextRendering::OptimizeSpeed)
    }

    /// Replaces the contents of `items` with the items of `word`, in logical order.
    pub(super) fn itemize(
        &mut self,
        fonts: &Fonts,
        typefaces: &mut TypefaceCache,
        word: &str,
        items: &mut Vec<TextItem>,
    ) {
        items.clear();
        let mut script = word.chars().find_map(get_explicit_script).unwrap_or(Script::COMMON);
        let primary = &self.faces[PRIMARY_FACE_INDEX];
        if primary.face.has_ascii && !primary.synthesizes_small_caps && word.is_ascii() {
            let range = 0..word.len();
            items.push(TextItem { range, script, face_index: PRIMARY_FACE_INDEX, is_synthetic_small_caps: false });
            return;
        }
        for (start, cluster) in word.grapheme_indices(true) {
            script = cluster.chars().find_map(get_explicit_script).unwrap_or(script);
            let (face_index, is_synthetic_small_caps) = self.select_face_and_case(fonts, typefaces, cluster, script);
            let item = TextItem { range: start..start + cluster.len(), script, face_index, is_synthetic_small_caps };
            match items.last_mut() {
                Some(last) if last.has_same_attributes(&item) => last.range.end = item.range.end,
                _ => items.push(item),
            }
        }
    }

    /// Returns the index of the face for `cluster`, and whether it is drawn in synthetic small capitals. A cluster that
    /// no face has gets the primary face's missing glyph.
    fn select_face_and_case(
        &mut self,
        fonts: &Fonts,
        typefaces: &mut TypefaceCache,
        cluster: &str,
        script: Script,
    ) -> (usize, bool) {
        let found_index = self.find_face_index(fonts, typefaces, cluster, script);
        let face_index = found_index.unwrap_or(PRIMARY_FACE_INDEX);
        let is_lowercase = || cluster.starts_with(|character: char| character.to_uppercase().ne([character]));
        let needs_small_caps = match self.get_caps() {
            FontVariantCaps::Normal | FontVariantCaps::TitlingCaps => false,
            FontVariantCaps::SmallCaps | FontVariantCaps::PetiteCaps => is_lowercase(),
            FontVariantCaps::Unicase => !is_lowercase(),
            FontVariantCaps::AllSmallCaps | FontVariantCaps::AllPetiteCaps => true,
        };
        if !needs_small_caps || !self.faces[face_index].synthesizes_small_caps {
            return (face_index, false);
        }
        // The capital may need another face: that of the Latin-1 micro sign is Greek.
        let capitals: String =
            cluster.chars().flat_map(|character| self.options.language.to_uppercase(character)).collect();
        match self.find_face_index(fonts, typefaces, &capitals, script) {
            Some(capital_face_index) => (capital_face_index, true),
            None => (face_index, found_index.is_none()),
        }
    }

    fn find_face_index(
        &mut self,
        fonts: &Fonts,
        typefaces: &mut TypefaceCache,
        cluster: &str,
        script: Script,
    ) -> Option<usize> {
        let key = cluster.parse().ok().map(|character| (character, script));
        if let Some(&face_index) = key.and_then(|key| self.fallback_cache.get(&key)) {
            return face_index;
        }
        let search = create_search(fonts, &self.font, &self.options);
        let attributes = search.attributes;
        let face_index = find_face(search, cluster, script).map(|face| self.intern_face(typefaces, face, attributes));
        if let Some(key) = key {
            self.fallback_cache.insert(key, face_index);
            typefaces.byte_size += 2 * size_of_val(&(key, face_index));
        }
        face_index
    }

    /// Returns the index of `face` in `self.faces`, adding it if it is new.
    fn intern_face(&mut self, typefaces: &mut TypefaceCache, face: Arc<Face>, attributes: FaceAttributes) -> usize {
        if let Some(index) = self.faces.iter().position(|styled| Arc::ptr_eq(&styled.face, &face)) {
            return index;
        }
        let instance = face.create_instance(attributes, self.font.size());
        let caps_tags = find_caps_features(&instance.font, self.get_caps());
        let kerning_tag = (self.options.kerning == FontKerning::None).then_some(b"kern");
        // CSS disables optional ligatures under letter spacing.
        let ligature_tags = [b"liga", b"clig", b"calt"].into_iter().filter(|_| self.letter_spacing != 0.0);
        let disabled = ligature_tags.chain(kerning_tag).map(|tag| Feature::new(Tag::new(tag), 0, ..));
        let enabled = caps_tags.unwrap_or_default().iter().map(|tag| Feature::new(Tag::new(tag), 1, ..));
        let features = enabled.chain(disabled).collect();
        let typeface_index = typefaces.intern(&face, instance);
        self.faces.push(StyledFace { face, typeface_index, features, synthesizes_small_caps: caps_tags.is_none() });
        self.faces.len() - 1
    }

    fn get_caps(&self) -> FontVariantCaps {
        match self.options.caps {
            FontVariantCaps::Normal if self.font.small_caps => FontVariantCaps::SmallCaps,
            caps => caps,
        }
    }
}

impl TextItem {
    fn has_same_attributes(&self, other: &Self) -> bool {
        self.script == other.script
            && self.face_index == other.face_index
            && self.is_synthetic_small_caps == other.is_synthetic_small_caps
    }
}

fn create_search<'a>(fonts: &'a Fonts, font: &'a Font, options: &'a TextOptions) -> FaceSearch<'a> {
    let stretch = if options.stretch == FontStretch::Normal { font.stretch } else { options.stretch };
    let attributes = FaceAttributes {
        width: stretch.percentage(),
        style: font.style,
        slant_angle: font.slant_angle,
        weight: font.weight,
    };
    FaceSearch { fonts, families: font.families(), attributes, language: &options.language }
}

/// Reads CSS's font-relative lengths, with its fallback values for metrics that `font` lacks.
fn read_font_units(font: &skrifa::Font, em: f64) -> FontUnits {
    let pixels_per_unit = em / f64::from(font.units_per_em());
    let read_advance = |character: char| {
        let glyph_id = font.charmap().map_unicode(character)?;
        Some(f64::from(font.glyph_metrics().h_advance(glyph_id)) * pixels_per_unit)
    };
    let metrics = font.metrics();
    let line = metrics.h_line();
    let cap_height = metrics.cap_height.or(line.map(|line| line.ascender));
    let line_height = line.map(|line| line.ascender.to_f64() - line.descender.to_f64() + line.line_gap.to_f64());
    let defaults = FontUnits::from_font_size(em);
    FontUnits {
        em,
        ex: metrics.x_height.map_or(defaults.ex, |height| height.to_f64() * pixels_per_unit),
        ch: read_advance('0').unwrap_or(defaults.ch),
        cap: cap_height.map_or(defaults.cap, |height| height.to_f64() * pixels_per_unit),
        ic: read_advance('水').unwrap_or(defaults.ic),
        lh: line_height.map_or(defaults.lh, |height| height * pixels_per_unit),
    }
}

/// The OpenType features of `font` that implement `caps`, or `None` if the capitals must be synthesized.
fn find_caps_features(font: &skrifa::Font, caps: FontVariantCaps) -> Option<&'static [&'static [u8; 4]]> {
    let candidates: &[&[&[u8; 4]]] = match caps {
        FontVariantCaps::Normal => &[&[]],
        FontVariantCaps::SmallCaps => &[&[b"smcp"]],
        FontVariantCaps::AllSmallCaps => &[&[b"smcp", b"c2sc"]],
        FontVariantCaps::PetiteCaps => &[&[b"pcap"], &[b"smcp"]],
        FontVariantCaps::AllPetiteCaps => &[&[b"pcap", b"c2pc"], &[b"smcp", b"c2sc"]],
        FontVariantCaps::Unicase => &[&[b"unic"]],
        FontVariantCaps::TitlingCaps => &[&[b"titl"], &[]],
    };
    let feature_list = font.tables().gsub().and_then(|table| table.feature_list());
    let records = feature_list.as_ref().map_or(&[][..], |list| list.feature_records());
    let has_feature = |tag: &&[u8; 4]| records.iter().any(|record| record.feature_tag() == Tag::new(tag));
    candidates.iter().copied().find(|tags| tags.iter().all(has_feature))
}
