//! [Interpolation](https://www.w3.org/TR/css-color-4/#interpolation) between two colors, for gradients and mixes.

use super::space::{ALPHA_INDEX, CssSpace, FloatColor};
use super::{Color, clip_to_rgba8};
use crate::style::{ColorSpace, keywords};
use color::{DynamicColor, Flags, HueDirection, Interpolator, Missing};

keywords! {
    /// The color space in which a [`Gradient`](crate::Gradient) interpolates between its stops.
    #[non_exhaustive]
    pub enum ColorInterpolationMethod as "a color interpolation method" {
        /// Gamma-encoded sRGB, in which a blend of two saturated colors is darker than both.
        #[default]
        Srgb = "srgb",
        /// sRGB in linear light, as when two lights mix.
        SrgbLinear = "srgb-linear",
        /// Gamma-encoded Display P3.
        DisplayP3 = "display-p3",
        /// Display P3 in linear light.
        DisplayP3Linear = "display-p3-linear",
        /// Adobe RGB (1998).
        A98Rgb = "a98-rgb",
        /// ProPhoto RGB.
        ProphotoRgb = "prophoto-rgb",
        /// ITU-R BT.2020.
        Rec2020 = "rec2020",
        /// CIE Lab.
        Lab = "lab",
        /// Oklab, in which equal steps look equal.
        Oklab = "oklab",
        /// The same as `XyzD65`.
        Xyz = "xyz",
        /// CIE XYZ with a D50 white point.
        XyzD50 = "xyz-d50",
        /// CIE XYZ with a D65 white point.
        XyzD65 = "xyz-d65",
        /// Hue, saturation and lightness.
        Hsl = "hsl",
        /// Hue, whiteness and blackness.
        Hwb = "hwb",
        /// The polar form of Lab.
        Lch = "lch",
        /// The polar form of Oklab, which keeps the colors between two stops saturated.
        Oklch = "oklch",
    }
}

keywords! {
    /// The direction in which a [`Gradient`](crate::Gradient) goes around the hue circle, in `hsl`, `hwb`, `lch` or
    /// `oklch`.
    #[non_exhaustive]
    pub enum HueInterpolationMethod as "a hue interpolation method" {
        /// By the shorter arc.
        #[default]
        Shorter = "shorter",
        /// By the longer arc, which is the whole circle between equal hues.
        Longer = "longer",
        /// Toward greater angles.
        Increasing = "increasing",
        /// Toward smaller angles.
        Decreasing = "decreasing",
    }
}

impl ColorInterpolationMethod {
    fn to_space(self) -> CssSpace {
        match self {
            Self::Srgb => CssSpace::Srgb,
            Self::SrgbLinear => CssSpace::SrgbLinear,
            Self::DisplayP3 => CssSpace::DisplayP3,
            Self::DisplayP3Linear => CssSpace::DisplayP3Linear,
            Self::A98Rgb => CssSpace::A98Rgb,
            Self::ProphotoRgb => CssSpace::ProphotoRgb,
            Self::Rec2020 => CssSpace::Rec2020,
            Self::Lab => CssSpace::Lab,
            Self::Oklab => CssSpace::Oklab,
            Self::XyzD50 => CssSpace::XyzD50,
            Self::Xyz | Self::XyzD65 => CssSpace::XyzD65,
            Self::Hsl => CssSpace::Hsl,
            Self::Hwb => CssSpace::Hwb,
            Self::Lch => CssSpace::Lch,
            Self::Oklch => CssSpace::Oklch,
        }
    }
}

impl HueInterpolationMethod {
    fn to_direction(self) -> HueDirection {
        match self {
            Self::Shorter => HueDirection::Shorter,
            Self::Longer => HueDirection::Longer,
            Self::Increasing => HueDirection::Increasing,
            Self::Decreasing => HueDirection::Decreasing,
        }
    }
}

/// Interpolates as a canvas gradient does: unlike in CSS, the components are not premultiplied by alpha.
pub(crate) struct ColorInterpolator {
    space: CssSpace,
    components: Interpolator,
    alphas: [f32; 2],
}

impl ColorInterpolator {
    pub fn new(colors: [Color; 2], method: ColorInterpolationMethod, hue_method: HueInterpolationMethod) -> Self {
        let space = method.to_space();
        let colors = resolve_missing_alpha(colors.map(|color| color.to_float().to_space(space)));
        let opaque_colors = colors.map(|color| color.with_alpha(1.0));
        Self {
            space,
            components: create_premultiplied_interpolator(opaque_colors, hue_method),
            alphas: colors.map(|color| color.alpha),
        }
    }

    /// The unpremultiplied color in `output_space` at `fraction`, from 0 to 1.
    pub fn compute_rgba8(&self, fraction: f32, output_space: ColorSpace) -> [u8; 4] {
        let [components @ .., _] = self.components.eval(fraction).components;
        let [start_alpha, end_alpha] = self.alphas;
        let alpha = start_alpha + (end_alpha - start_alpha) * fraction;
        clip_to_rgba8(self.space, components, alpha.into(), output_space)
    }
}

/// `colors` are in one space.
pub(super) fn create_premultiplied_interpolator(
    colors: [FloatColor; 2],
    hue_method: HueInterpolationMethod,
) -> Interpolator {
    // Both colors have the interpolation space's tag, so the crate converts nothing and reads only the layout from it.
    let tag = colors[0].space.to_tag();
    // The crate also takes a missing alpha from the other color, but then fails to premultiply by it.
    let [start, end] = resolve_missing_alpha(colors).map(|color| {
        let FloatColor { components: [first, second, third], alpha, missing, .. } = color;
        DynamicColor { cs: tag, flags: Flags::from_missing(missing), components: [first, second, third, alpha] }
    });
    start.interpolate(end, tag, hue_method.to_direction())
}

/// If the alpha of only one color is `none`, gives it the other's.
fn resolve_missing_alpha([start, end]: [FloatColor; 2]) -> [FloatColor; 2] {
    match [start, end].map(|color| color.missing.contains(ALPHA_INDEX)) {
        [true, false] => [start.with_alpha(end.alpha), end],
        [false, true] => [start, end.with_alpha(start.alpha)],
        _ => [start, end],
    }
}

impl FloatColor {
    fn with_alpha(self, alpha: f32) -> Self {
        Self { alpha, missing: self.missing & !Missing::single(ALPHA_INDEX), ..self }
    }
}
