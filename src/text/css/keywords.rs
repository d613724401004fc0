//! The text properties whose value is a keyword.

use crate::style::keywords;

keywords! {
    /// The horizontal alignment of a string relative to its `x` coordinate.
    #[doc(alias = "CanvasTextAlign")]
    pub enum TextAlign as "a text alignment" {
        /// The left end, or the right if the [`Direction`] is right to left.
        #[default]
        Start = "start",
        /// The right end, or the left if the [`Direction`] is right to left.
        End = "end",
        /// The left end.
        Left = "left",
        /// The right end.
        Right = "right",
        /// The middle.
        Center = "center",
    }
}

keywords! {
    /// The baseline that is placed at a string's `y` coordinate.
    #[doc(alias = "CanvasTextBaseline")]
    pub enum TextBaseline as "a text baseline" {
        /// The top of the em square.
        Top = "top",
        /// The hanging baseline of Devanagari and Tibetan.
        Hanging = "hanging",
        /// The middle of the em square.
        Middle = "middle",
        /// The baseline of Latin letters.
        #[default]
        Alphabetic = "alphabetic",
        /// The bottom edge of CJK ideographs.
        Ideographic = "ideographic",
        /// The bottom of the em square.
        Bottom = "bottom",
    }
}

keywords! {
    /// The base direction of a string. It orders bidirectional runs, and determines which end is the start.
    #[doc(alias = "CanvasDirection")]
    pub enum Direction as "a direction" {
        /// Left to right.
        Ltr = "ltr",
        /// Right to left.
        Rtl = "rtl",
        /// Left to right, as there is no document to inherit from.
        #[default]
        Inherit = "inherit",
    }
}

keywords! {
    /// Whether the font's kerning is applied.
    #[doc(alias = "CanvasFontKerning")]
    pub enum FontKerning as "a font kerning mode" {
        /// Within words.
        #[default]
        Auto = "auto",
        /// Within words and across spaces.
        Normal = "normal",
        /// Never.
        None = "none",
    }
}

keywords! {
    /// The width that selects a face from a family. A missing width is never synthesized by scaling glyphs.
    #[doc(alias = "CanvasFontStretch")]
    pub enum FontStretch as "a font stretch" {
        /// 50% of the normal width.
        UltraCondensed = "ultra-condensed",
        /// 62.5%.
        ExtraCondensed = "extra-condensed",
        /// 75%.
        Condensed = "condensed",
        /// 87.5%.
        SemiCondensed = "semi-condensed",
        /// The width that the [`Font`](crate::Font) names, which is usually the normal one.
        #[default]
        Normal = "normal",
        /// 112.5%.
        SemiExpanded = "semi-expanded",
        /// 125%.
        Expanded = "expanded",
        /// 150%.
        ExtraExpanded = "extra-expanded",
        /// 200%.
        UltraExpanded = "ultra-expanded",
    }
}

impl FontStretch {
    pub(crate) fn percentage(self) -> f32 {
        [50.0, 62.5, 75.0, 87.5, 100.0, 112.5, 125.0, 150.0, 200.0][self as usize]
    }
}

keywords! {
    /// Which letters become small capitals. If a font has none, they are synthesized by scaling its capitals.
    #[doc(alias = "CanvasFontVariantCaps")]
    pub enum FontVariantCaps as "a caps variant" {
        /// None, unless the [`Font`](crate::Font) says `small-caps`.
        #[default]
        Normal = "normal",
        /// Lowercase letters.
        SmallCaps = "small-caps",
        /// All letters.
        AllSmallCaps = "all-small-caps",
        /// Lowercase letters, with the font's petite capitals.
        PetiteCaps = "petite-caps",
        /// All letters, with the font's petite capitals.
        AllPetiteCaps = "all-petite-caps",
        /// Uppercase letters.
        Unicase = "unicase",
        /// None, but capitals take the font's titling forms.
        TitlingCaps = "titling-caps",
    }
}

keywords! {
    /// A hint for text layout. It never changes the shape of a glyph.
    #[doc(alias = "CanvasTextRendering")]
    pub enum TextRendering as "a text rendering mode" {
        /// Each word is shaped separately.
        #[default]
        Auto = "auto",
        /// The same as `Auto`.
        OptimizeSpeed = "optimizeSpeed",
        /// Kerning and ligatures also apply across spaces.
        OptimizeLegibility = "optimizeLegibility",
        /// The same as `OptimizeLegibility`.
        GeometricPrecision = "geometricPrecision",
    }
}

keywords! {
    /// Whether a face is upright or slanted.
    pub enum FontStyle as "a font style" {
        /// Upright.
        #[default]
        Normal = "normal",
        /// Slanted, with cursive letterforms.
        Italic = "italic",
        /// The upright forms, slanted.
        Oblique = "oblique",
    }
}
