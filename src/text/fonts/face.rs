//! The faces of a family, and the CSS font matching algorithm.

use super::file::has_color_bitmaps;
use super::installed_file::InstalledFile;
use super::names::list_family_names;
use crate::number::Number;
use crate::text::css::{DEFAULT_OBLIQUE_ANGLE, FontStretch, FontStyle, HanVariant};
use skrifa::Tag;
use skrifa::font::attribute::Style;
use skrifa::font::{Font, Source};
use skrifa::raw::TableProvider;
use std::sync::Arc;

/// The minimum weight that counts as bold when deciding whether to synthesize it.
const MIN_BOLD_WEIGHT: f32 = 600.0;
const NORMAL_WIDTH: f32 = 100.0;
/// From this angle in degrees, CSS prefers a face with a steeper slant to one with a gentler slant.
const MIN_STEEP_ANGLE: f32 = 11.0;
/// The skew of synthetic italic, as in browsers. It stands for the default angle, whose tangent is 0.2493.
const DEFAULT_SYNTHETIC_SKEW: f64 = 0.25;
/// The limit of a synthetic slant, in degrees. The skew of 90 degrees is infinite.
const MAX_SYNTHETIC_ANGLE: f32 = 85.0;

/// The family that a font file is registered under, and its attributes within that family. An attribute that is not
/// set here is read from the file.
///
/// ```
/// use scumble::{FontFace, FontStyle};
///
/// let face = FontFace::new("Headline").weight(700).style(FontStyle::Italic);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FontFace {
    pub(super) family: String,
    pub(super) weight: Option<f64>,
    style: Option<FontStyle>,
    pub(super) oblique_angle: Option<f64>,
    stretch: Option<FontStretch>,
}

impl FontFace {
    /// A face of `family`, which is the case-insensitive name that a [`Font`](crate::Font) then uses.
    pub fn new(family: &str) -> Self {
        Self { family: family.trim().into(), weight: None, style: None, oblique_angle: None, stretch: None }
    }

    /// Sets the weight, from 1 to 1000: 400 is normal and 700 is bold. A variable font is fixed at this weight.
    #[must_use]
    pub fn weight(self, weight: impl Number) -> Self {
        Self { weight: Some(weight.get()), ..self }
    }

    /// Sets whether the face is normal, italic or oblique.
    #[must_use]
    pub fn style(self, style: FontStyle) -> Self {
        Self { style: Some(style), oblique_angle: None, ..self }
    }

    /// Makes the face oblique, with a slant from -90 to 90 `degrees`. A positive angle leans forward. A variable font
    /// is fixed at this slant.
    ///
    /// ```
    /// let face = scumble::FontFace::new("Headline").oblique_angle(20); // for "oblique 20deg 16px Headline"
    /// ```
    #[must_use]
    pub fn oblique_angle(self, degrees: impl Number) -> Self {
        Self { style: Some(FontStyle::Oblique), oblique_angle: Some(degrees.get()), ..self }
    }

    /// Sets the width. A variable font is fixed at this width.
    #[must_use]
    pub fn stretch(self, stretch: FontStretch) -> Self {
        Self { stretch: Some(stretch), ..self }
    }
}

/// The requested attributes that select a face within a family.
#[derive(Clone, Copy)]
pub(crate) struct FaceAttributes {
    /// A percentage of the normal width.
    pub width: f32,
    pub style: FontStyle,
    /// In degrees, clockwise.
    pub slant_angle: f32,
    pub weight: f32,
}

/// One font of a family. Each range has equal ends unless the font is variable.
#[derive(Clone)]
pub(crate) struct Face {
    /// The tables for matching and fallback. For an installed face it has no others: see [`Self::load_font`].
    pub metadata: Font,
    installed_file: Option<Arc<InstalledFile>>,
    width_range: [f32; 2],
    is_italic: bool,
    /// In degrees, clockwise. It is zero for an upright face.
    slant_range: [f32; 2],
    weight_range: [f32; 2],
    /// Whether the face has color glyphs.
    pub is_color: bool,
    /// Whether the face has every printable ASCII character, so that an ASCII word needs no fallback.
    pub has_ascii: bool,
}

/// A face with its variation axes set.
pub(crate) struct Instance {
    pub font: Font,
    pub has_synthetic_bold: bool,
    /// The horizontal shift for each unit of height, which is zero unless the slant is synthetic.
    pub synthetic_skew: f64,
}

/// Compares instances of the same face.
impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        self.has_synthetic_bold == other.has_synthetic_bold
            && self.synthetic_skew == other.synthetic_skew
            && self.font.normalized_coords() == other.font.normalized_coords()
    }
}

impl Face {
    pub(super) fn new(font: Font, overrides: Option<&FontFace>) -> Self {
        let defaults = font.default_attributes();
        let get_range = |fixed_value: Option<f32>, tag, default_value| {
            let axis_range = font.axes().get_by_tag(Tag::new(tag)).map(|axis| [axis.min_value(), axis.max_value()]);
            fixed_value.map(|value| [value; 2]).or(axis_range).unwrap_or([default_value; 2])
        };
        let default_style = match defaults.style {
            Style::Normal => FontStyle::Normal,
            Style::Italic => FontStyle::Italic,
            Style::Oblique(_) => FontStyle::Oblique,
        };
        let style = overrides.and_then(|face| face.style).unwrap_or(default_style);
        let default_angle = match (style, defaults.style) {
            (FontStyle::Normal, _) => 0.0,
            // OpenType measures angles counterclockwise.
            (_, Style::Oblique(Some(angle))) if angle != 0.0 => -angle,
            _ => DEFAULT_OBLIQUE_ANGLE,
        };
        let fixed_angle = overrides.and_then(|face| Some(-face.oblique_angle? as f32));
        let [min_slnt, max_slnt] = get_range(fixed_angle, b"slnt", -default_angle);
        let fixed_width = overrides.and_then(|face| Some(face.stretch?.percentage()));
        let fixed_weight = overrides.and_then(|face| Some(face.weight? as f32));
        Self {
            installed_file: None,
            width_range: get_range(fixed_width, b"wdth", defaults.width.percentage()),
            is_italic: style == FontStyle::Italic,
            slant_range: [-max_slnt, -min_slnt],
            weight_range: get_range(fixed_weight, b"wght", defaults.weight.value()),
            is_color: has_color_bitmaps(&font) || !font.color_glyphs().is_empty(),
            has_ascii: (' '..='~').all(|character| font.charmap().map_unicode(character).is_some()),
            metadata: font,
        }
    }

    /// Reads the metadata of an installed face. Returns `None` if the file is unreadable or its glyphs are unsupported.
    pub(super) fn from_installed_file(file: InstalledFile) -> Option<Self> {
        let (metadata, is_color) = file.read_metadata()?;
        Some(Self { installed_file: Some(Arc::new(file)), is_color, ..Self::new(metadata, None) })
    }

    /// This face, fixed at the weight and width of the named instance `instance_index` of its variable font.
    pub(super) fn to_named_instance(&self, instance_index: u32) -> Self {
        let mut face = self.clone();
        for (axis, value) in self
            .metadata
            .named_instances()
            .get(instance_index)
            .iter()
            .flat_map(|instance| self.metadata.axes().iter().zip(instance.user_coords()))
        {
            match &axis.tag().to_be_bytes() {
                b"wdth" => face.width_range = [value; 2],
                b"wght" => face.weight_range = [value; 2],
                _ => {}
            }
        }
        face
    }

    /// The complete font. An installed face is read on the first call, and is `None` if its file has become unreadable.
    pub(super) fn load_font(&self) -> Option<&Font> {
        self.installed_file.as_ref().map_or(Some(&self.metadata), |file| file.load_font())
    }

    /// Whether the face is designed for `variant`, by the code pages in its `OS/2` table.
    ///
    /// Subsetting a font clears those, so a face without any is judged by its name, such as "Noto Sans JP".
    pub fn supports_han_variant(&self, variant: HanVariant) -> bool {
        const CJK_CODE_PAGE_BITS: u32 = 0b11111 << 17;
        let (code_page_bits, region_words): (u32, &[&str]) = match variant {
            HanVariant::Japanese => (1 << 17, &["JP"]),
            HanVariant::SimplifiedChinese => (1 << 18, &["SC", "CN"]),
            HanVariant::Korean => (1 << 19 | 1 << 21, &["KR"]),
            HanVariant::TraditionalChinese => (1 << 20, &["TC", "TW", "HK"]),
        };
        let code_pages = self.metadata.tables().os2().ok().and_then(|table| table.ul_code_page_range_1()).unwrap_or(0);
        if code_pages & CJK_CODE_PAGE_BITS != 0 {
            return code_pages & code_page_bits != 0;
        }
        list_family_names(&self.metadata)
            .iter()
            .flat_map(|name| name.split(' '))
            .any(|word| region_words.contains(&word))
    }

    /// Whether both faces have equal file contents and equal attributes.
    pub(super) fn is_duplicate_of(&self, other: &Self) -> bool {
        let sources = (self.metadata.source(), other.metadata.source());
        self.width_range == other.width_range
            && self.is_italic == other.is_italic
            && self.slant_range == other.slant_range
            && self.weight_range == other.weight_range
            && matches!(sources, (Source::Blob(a), Source::Blob(b)) if a[..] == b[..])
    }

    /// The faces of `family` that best match `requested`, the last added first. There are several if a font is split
    /// into a file for each script.
    pub(super) fn iter_best_matches(
        family: &[Arc<Self>],
        requested: FaceAttributes,
    ) -> impl Iterator<Item = &Arc<Self>> {
        let min_distance = family.iter().map(|face| face.compute_distance(requested)).min();
        family.iter().rev().filter(move |face| Some(face.compute_distance(requested)) == min_distance)
    }

    /// A lexicographic sort key for CSS font matching: width, then style, then weight. For width and weight, every value
    /// on the preferred side of the request ranks before those on the other side.
    fn compute_distance(&self, requested: FaceAttributes) -> [u32; 6] {
        let width = clamp_to_range(requested.width, self.width_range);
        let weight = clamp_to_range(requested.weight, self.weight_range);
        let width_side =
            if requested.width <= NORMAL_WIDTH { width > requested.width } else { width < requested.width };
        let weight_side = match requested.weight {
            ..400.0 => u32::from(weight > requested.weight),
            400.0..=500.0 if weight > 500.0 => 2,
            _ => u32::from(weight < requested.weight),
        };
        let [style_rank, angle_distance] = self.compute_slant_distance(requested);
        // Non-negative floats have the same order as their bits.
        let width_distance = (width - requested.width).abs().to_bits();
        let weight_distance = (weight - requested.weight).abs().to_bits();
        [width_side.into(), width_distance, style_rank, angle_distance, weight_side, weight_distance]
    }

    /// Returns the rank of the face's style, and the distance of its angle within that rank.
    ///
    /// The order is: the requested style; an angle on the preferred side of the request; one on its other side; italic;
    /// upright; and a slant in the opposite direction.
    fn compute_slant_distance(&self, requested: FaceAttributes) -> [u32; 2] {
        let direction = if requested.slant_angle < 0.0 { -1.0 } else { 1.0 };
        let requested_angle = requested.slant_angle * direction;
        let angle = clamp_to_range(requested.slant_angle, self.slant_range) * direction;
        let is_on_preferred_side = (angle > requested_angle) == (requested_angle >= MIN_STEEP_ANGLE);
        let rank = match requested.style {
            FontStyle::Italic if self.is_italic => return [0, 0],
            _ if self.is_italic => return [if direction > 0.0 { 3 } else { 6 }, 0],
            _ if angle < 0.0 => 5,
            FontStyle::Normal => 1,
            _ if angle == 0.0 => 4,
            _ if angle == requested_angle || is_on_preferred_side => 1,
            _ => 2,
        };
        [rank, (angle - requested_angle).abs().to_bits()]
    }

    /// Sets the variation axes, and determines which styles must be synthesized. `font_size` selects the optical size.
    pub fn create_instance(&self, requested: FaceAttributes, font_size: f64) -> Instance {
        // A search returns only faces that have loaded.
        let font = self.load_font().unwrap_or(&self.metadata);
        let defaults = font.default_attributes();
        let width = clamp_to_range(requested.width, self.width_range);
        let weight = clamp_to_range(requested.weight, self.weight_range);
        let has_axis = |tag: &str| font.axes().iter().any(|axis| axis.tag() == tag);
        let angle = clamp_to_range(requested.slant_angle, self.slant_range);
        // Each style prefers its own axis, and uses the other's if the font lacks it.
        let uses_italic_axis = requested.slant_angle > 0.0
            && has_axis("ital")
            && (requested.style == FontStyle::Italic || !has_axis("slnt"));
        let slant_variation = if uses_italic_axis { ("ital", 1.0) } else { ("slnt", -angle) };
        let variations = [("wdth", width), ("wght", weight), ("opsz", font_size as f32), slant_variation];
        let is_slanted = self.is_italic || angle != 0.0 || defaults.style != Style::Normal || uses_italic_axis;
        let is_bold = weight.max(defaults.weight.value()) >= MIN_BOLD_WEIGHT;
        Instance {
            font: font.instance_builder().variations(variations).build(),
            has_synthetic_bold: requested.weight >= MIN_BOLD_WEIGHT && !is_bold && !self.is_color,
            synthetic_skew: if is_slanted { 0.0 } else { compute_synthetic_skew(requested.slant_angle) },
        }
    }
}

fn compute_synthetic_skew(degrees: f32) -> f64 {
    if degrees == DEFAULT_OBLIQUE_ANGLE {
        return DEFAULT_SYNTHETIC_SKEW;
    }
    f64::from(degrees.clamp(-MAX_SYNTHETIC_ANGLE, MAX_SYNTHETIC_ANGLE)).to_radians().tan()
}

/// Unlike `f32::clamp`, this does not panic on the inverted range of a corrupt font.
fn clamp_to_range(value: f32, [min, max]: [f32; 2]) -> f32 {
    value.max(min).min(max)
}
