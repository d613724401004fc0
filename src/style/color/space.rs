//! Color spaces, and colors with unquantized components. The `color` crate does the conversions.

use color::{ColorSpaceTag, Missing};

/// A color space of CSS Color 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CssSpace {
    /// sRGB with channels from 0 to 255, as in `rgb()`.
    Rgb,
    Hsl,
    Hwb,
    Lab,
    Lch,
    Oklab,
    Oklch,
    Srgb,
    SrgbLinear,
    DisplayP3,
    DisplayP3Linear,
    A98Rgb,
    ProphotoRgb,
    Rec2020,
    XyzD50,
    XyzD65,
}

/// The spaces that have a function of the same name.
pub(super) const FUNCTION_SPACES: &[(&str, CssSpace)] = &[
    ("hsl", CssSpace::Hsl),
    ("hwb", CssSpace::Hwb),
    ("lab", CssSpace::Lab),
    ("lch", CssSpace::Lch),
    ("oklab", CssSpace::Oklab),
    ("oklch", CssSpace::Oklch),
];

/// The spaces of `color()`. The first name of a space is the one that is serialized.
pub(super) const PREDEFINED_SPACES: &[(&str, CssSpace)] = &[
    ("srgb", CssSpace::Srgb),
    ("srgb-linear", CssSpace::SrgbLinear),
    ("display-p3", CssSpace::DisplayP3),
    ("display-p3-linear", CssSpace::DisplayP3Linear),
    ("a98-rgb", CssSpace::A98Rgb),
    ("prophoto-rgb", CssSpace::ProphotoRgb),
    ("rec2020", CssSpace::Rec2020),
    ("xyz-d50", CssSpace::XyzD50),
    ("xyz-d65", CssSpace::XyzD65),
    ("xyz", CssSpace::XyzD65),
];

/// The index of alpha among a color's components.
pub(super) const ALPHA_INDEX: usize = 3;

/// The categories of analogous components, between which a conversion carries `none` forward.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Category {
    Red,
    Green,
    Blue,
    Lightness,
    Colorfulness,
    Hue,
    OpponentA,
    OpponentB,
    Whiteness,
    Blackness,
}

impl CssSpace {
    /// Whether a color in this space is serialized as sRGB.
    pub fn is_legacy(self) -> bool {
        matches!(self, Self::Rgb | Self::Hsl | Self::Hwb)
    }

    /// The index of the hue component, if the space is polar.
    pub fn hue_index(self) -> Option<usize> {
        self.categories().iter().position(|&category| category == Category::Hue)
    }

    /// The keywords for the origin's components in a relative color.
    pub fn channel_names(self) -> [&'static str; 3] {
        match self {
            Self::Hsl => ["h", "s", "l"],
            Self::Hwb => ["h", "w", "b"],
            Self::Lab | Self::Oklab => ["l", "a", "b"],
            Self::Lch | Self::Oklch => ["l", "c", "h"],
            Self::XyzD50 | Self::XyzD65 => ["x", "y", "z"],
            _ => ["r", "g", "b"],
        }
    }

    fn categories(self) -> [Category; 3] {
        use Category::*;
        match self {
            Self::Hsl => [Hue, Colorfulness, Lightness],
            Self::Hwb => [Hue, Whiteness, Blackness],
            Self::Lab | Self::Oklab => [Lightness, OpponentA, OpponentB],
            Self::Lch | Self::Oklch => [Lightness, Colorfulness, Hue],
            _ => [Red, Green, Blue],
        }
    }

    /// The `color` crate's space with the same primaries and layout. `Rgb` differs from it in scale, and
    /// `DisplayP3Linear` in its transfer function.
    pub fn to_tag(self) -> ColorSpaceTag {
        match self {
            Self::Rgb | Self::Srgb => ColorSpaceTag::Srgb,
            Self::Hsl => ColorSpaceTag::Hsl,
            Self::Hwb => ColorSpaceTag::Hwb,
            Self::Lab => ColorSpaceTag::Lab,
            Self::Lch => ColorSpaceTag::Lch,
            Self::Oklab => ColorSpaceTag::Oklab,
            Self::Oklch => ColorSpaceTag::Oklch,
            Self::SrgbLinear => ColorSpaceTag::LinearSrgb,
            Self::DisplayP3 | Self::DisplayP3Linear => ColorSpaceTag::DisplayP3,
            Self::A98Rgb => ColorSpaceTag::A98Rgb,
            Self::ProphotoRgb => ColorSpaceTag::ProphotoRgb,
            Self::Rec2020 => ColorSpaceTag::Rec2020,
            Self::XyzD50 => ColorSpaceTag::XyzD50,
            Self::XyzD65 => ColorSpaceTag::XyzD65,
        }
    }

    /// Converts `components` to `target`, without clipping them to its gamut.
    pub fn convert(self, target: Self, components: [f32; 3]) -> [f32; 3] {
        if self == target {
            return components;
        }
        // Display P3 has the transfer function of sRGB.
        let components = match self {
            Self::Rgb => components.map(|channel| channel / 255.0),
            Self::DisplayP3Linear => ColorSpaceTag::Srgb.from_linear_srgb(components),
            _ => components,
        };
        let converted = self.to_tag().convert(target.to_tag(), components);
        match target {
            Self::Rgb => converted.map(|channel| channel * 255.0),
            Self::DisplayP3Linear => ColorSpaceTag::Srgb.to_linear_srgb(converted),
            _ => converted,
        }
    }

    /// Whether the hue of `components` is powerless: the color is gray, to within the rounding error of a conversion.
    fn is_achromatic(self, [_, second, third]: [f32; 3]) -> bool {
        const MAX_HSL_SATURATION: f32 = 0.001;
        const MIN_HWB_SUM: f32 = 99.999;
        const MAX_LCH_CHROMA: f32 = 0.0015;
        const MAX_OKLCH_CHROMA: f32 = 0.000004;
        match self {
            Self::Hsl => second <= MAX_HSL_SATURATION,
            Self::Hwb => second + third >= MIN_HWB_SUM,
            Self::Lch => second <= MAX_LCH_CHROMA,
            Self::Oklch => second <= MAX_OKLCH_CHROMA,
            _ => false,
        }
    }
}

/// A color as the operand of `color-mix()` or of a relative color: neither quantized nor clipped to a gamut.
#[derive(Clone, Copy)]
pub(super) struct FloatColor {
    pub space: CssSpace,
    pub components: [f32; 3],
    pub alpha: f32,
    /// The components that are `none`. Their value is zero.
    pub missing: Missing,
    /// Whether it was mixed or derived from another color. Such a color is never serialized as 8-bit sRGB.
    pub is_derived: bool,
}

impl FloatColor {
    #[inline]
    pub fn new(space: CssSpace, components: [f32; 3], alpha: f32) -> Self {
        Self { space, components, alpha, missing: Missing::default(), is_derived: false }
    }

    /// The same color in `space`. Missing components are carried forward, and a powerless hue becomes missing, as in
    /// [CSS Color 4](https://www.w3.org/TR/css-color-4/#interpolation-missing).
    pub fn to_space(self, space: CssSpace) -> Self {
        if space == self.space {
            return self;
        }
        let mut components = self.space.convert(space, self.components);
        let is_achromatic = space.is_achromatic(components);
        let mut missing = self.missing & Missing::single(ALPHA_INDEX);
        let source_categories = self.space.categories();
        let target_categories = space.categories();
        // The components without an analogous one form a set, such as `a` and `b` for chroma and hue. It is carried
        // forward if all of it is missing.
        let is_remainder_missing =
            (0..3).all(|index| target_categories.contains(&source_categories[index]) || self.missing.contains(index));
        for (index, category) in target_categories.into_iter().enumerate() {
            let source_index = source_categories.iter().position(|&source| source == category);
            let is_carried_forward = source_index.map_or(is_remainder_missing, |index| self.missing.contains(index));
            if is_carried_forward || (category == Category::Hue && is_achromatic) {
                missing.insert(index);
                components[index] = 0.0;
            }
        }
        Self { space, components, missing, ..self }
    }
}

/// The equivalent of `degrees` from 0 up to, but not including, 360.
#[inline]
pub(super) fn normalize_hue(degrees: f64) -> f32 {
    let hue = if (0.0..360.0).contains(&degrees) { degrees } else { degrees.rem_euclid(360.0) } as f32;
    // Rounding to `f32` can reach a full turn.
    if hue < 360.0 { hue } else { 0.0 }
}
