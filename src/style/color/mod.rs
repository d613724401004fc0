//! Colors.

mod interpolation;
mod literal;
mod mix;
mod parse;
mod space;

use super::ColorSpace;
use crate::number::Number;
use color::Missing;
pub(crate) use interpolation::ColorInterpolator;
pub use interpolation::{ColorInterpolationMethod, HueInterpolationMethod};
pub(super) use parse::parse_color;
use space::{ALPHA_INDEX, CssSpace, FUNCTION_SPACES, FloatColor, PREDEFINED_SPACES, normalize_hue};
use std::fmt;

/// A color with alpha.
///
/// It parses from any color of CSS Color 4, from `color-mix()` and from relative colors, and prints as a canvas's
/// `fillStyle` reads back. `currentcolor` is black. A color keeps its gamut until it is drawn, and is then clipped to
/// that of the canvas.
///
/// ```
/// use scumble::Color;
///
/// assert_eq!("tomato".parse::<Color>()?, Color::rgb(255, 99, 71));
/// assert_eq!(Color::hsl(120, 100, 25).to_string(), "#008000");
/// assert_eq!(Color::WHITE.with_alpha(0.4).to_string(), "rgba(255, 255, 255, 0.4)");
/// assert_eq!("oklch(50% 0.1 30)".parse::<Color>()?.to_rgba8(), [148, 75, 64, 255]);
/// assert_eq!("color-mix(in srgb, red, blue)".parse::<Color>()?.to_string(), "color(srgb 0.5 0 0.5)");
/// # Ok::<(), scumble::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Color {
    rgba: [u8; 4],
    /// `None` for the legacy sRGB syntaxes (names, hex colors, `rgb()`, `hsl()` and `hwb()`), which `rgba` represents.
    unclipped: Option<UnclippedColor>,
}

/// A color in the space that it was specified in. Its components are finite.
#[derive(Clone, Copy, PartialEq)]
struct UnclippedColor {
    space: CssSpace,
    components: [f32; 3],
    /// In units of 1 / [`ALPHA_SCALE`], which keeps a `Color` small enough to copy freely.
    alpha: u16,
    missing: Missing,
}

const ALPHA_SCALE: f64 = 10_000.0;

/// Added before quantizing a value that went through `f32`, so that a tie such as 70% of 255 still rounds up.
const TIE_BIAS: f64 = 1e-6;

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// Transparent black.
    pub const TRANSPARENT: Self = Self::from_rgba8([0; 4]);

    /// An opaque color.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self::from_rgba8([red, green, blue, 255])
    }

    /// A color whose alpha runs from 0 to 1, as in CSS.
    pub fn rgba(red: u8, green: u8, blue: u8, alpha: impl Number) -> Self {
        Self::from_rgba8([red, green, blue, to_byte(alpha.get())])
    }

    /// An opaque color from a hue in degrees, and a saturation and a lightness from 0 to 100, as in CSS.
    pub fn hsl(hue: impl Number, saturation: impl Number, lightness: impl Number) -> Self {
        let [saturation, lightness] = [saturation.get(), lightness.get()].map(|percent| percent.clamp(0.0, 100.0));
        let components = [normalize_hue(hue.get()), saturation as f32, lightness as f32];
        Self::from_float(FloatColor::new(CssSpace::Hsl, components, 1.0))
    }

    /// Red, green, blue and alpha, not premultiplied.
    pub const fn from_rgba8(rgba: [u8; 4]) -> Self {
        Self { rgba, unclipped: None }
    }

    /// Red, green, blue and alpha in sRGB, not premultiplied.
    pub const fn to_rgba8(self) -> [u8; 4] {
        self.rgba
    }

    /// The same color, in the same color space, with another alpha from 0 to 1.
    #[must_use]
    pub fn with_alpha(self, alpha: impl Number) -> Self {
        let [red, green, blue, _] = self.rgba;
        match self.unclipped {
            None => Self::rgba(red, green, blue, alpha),
            Some(color) => {
                let missing = color.missing & !Missing::single(ALPHA_INDEX);
                Self::from_unclipped(UnclippedColor { alpha: quantize_alpha(alpha.get()), missing, ..color })
            }
        }
    }

    /// Whether it is 8-bit sRGB: a name, a hex color, `rgb()`, `hsl()` or `hwb()`.
    pub(crate) fn is_legacy(self) -> bool {
        self.unclipped.is_none()
    }

    /// The same color, whose [`to_rgba8`](Self::to_rgba8) and [`to_pixel`](Self::to_pixel) are in `color_space`.
    /// Encoding it again for that space changes nothing.
    pub(crate) fn to_encoded(self, color_space: ColorSpace) -> Self {
        if color_space == ColorSpace::Srgb {
            return self;
        }
        let color = self.to_float();
        let rgba = clip_to_rgba8(color.space, color.components, f64::from(self.rgba[3]) / 255.0, color_space);
        Self { rgba, unclipped: Some(self.unclipped.unwrap_or_else(|| UnclippedColor::from_float(color))) }
    }

    fn to_float(self) -> FloatColor {
        let Some(UnclippedColor { space, components, alpha, missing }) = self.unclipped else {
            let [components @ .., alpha] = self.rgba.map(|channel| f32::from(channel) / 255.0);
            return FloatColor::new(CssSpace::Srgb, components, alpha);
        };
        FloatColor { missing, ..FloatColor::new(space, components, (f64::from(alpha) / ALPHA_SCALE) as f32) }
    }

    /// The premultiplied pixel for this color, with its alpha multiplied by `opacity`.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn to_pixel(self, opacity: f32) -> u32 {
        let [r, g, b, a] = self.rgba;
        let a = if opacity == 1.0 { a } else { (f32::from(a) * opacity + 0.5) as u8 };
        // SWAR: one multiplication for four 16-bit lanes. Adding `products >> 8` makes the shift divide by 255.
        let products = u64::from_le_bytes([r, 0, b, 0, g, 0, 255, 0]) * u64::from(a) + 0x0080_0080_0080_0080;
        let channels = (products + (products >> 8 & 0x00ff_00ff_00ff_00ff)) >> 8 & 0x00ff_00ff_00ff_00ff;
        (channels | channels >> 24) as u32
    }

    #[cfg_attr(optimized, inline(always))]
    fn from_float(color: FloatColor) -> Self {
        if color.space.is_legacy() && !color.is_derived {
            return Self::from_rgba8(clip_to_rgba8(
                color.space,
                color.components,
                color.alpha.into(),
                ColorSpace::Srgb,
            ));
        }
        Self::from_unclipped(UnclippedColor::from_float(color))
    }

    fn from_unclipped(color: UnclippedColor) -> Self {
        let rgba = clip_to_rgba8(color.space, color.components, f64::from(color.alpha) / ALPHA_SCALE, ColorSpace::Srgb);
        Self { rgba, unclipped: Some(color) }
    }
}

impl UnclippedColor {
    fn from_float(mut color: FloatColor) -> Self {
        if matches!(color.space, CssSpace::Hsl | CssSpace::Hwb) {
            // This conversion is not for interpolation, so a missing component is zero and is not carried forward.
            color.missing = color.missing & Missing::single(ALPHA_INDEX);
        }
        if color.space.is_legacy() {
            color = color.to_space(CssSpace::Srgb);
        }
        let mut components = color.components.map(|value| match value {
            _ if value.is_nan() => 0.0,
            _ => value.clamp(f32::MIN, f32::MAX),
        });
        if color.is_derived {
            // The rounding error of a conversion is relative to the largest component.
            let noise_floor = components.iter().fold(0.0_f32, |max, value| max.max(value.abs())) * f32::EPSILON;
            components =
                components.map(|value| if value.abs() < noise_floor { 0.0 } else { round_to_six_digits(value) });
            if let Some(index) = color.space.hue_index() {
                components[index] = normalize_hue(components[index].into());
            }
        }
        Self { space: color.space, components, alpha: quantize_alpha(color.alpha.into()), missing: color.missing }
    }
}

/// Converts to 8 bits in `output_space`. Each channel is clipped separately, as in browsers.
#[cfg_attr(optimized, inline(always))]
fn clip_to_rgba8(space: CssSpace, components: [f32; 3], alpha: f64, output_space: ColorSpace) -> [u8; 4] {
    let convert = |target| space.convert(target, components).map(|channel| to_byte(f64::from(channel) + TIE_BIAS));
    let [red, green, blue] = match (space, output_space) {
        (CssSpace::Rgb, ColorSpace::Srgb) => components.map(|channel| (channel + 0.5) as u8),
        (_, ColorSpace::Srgb) => convert(CssSpace::Srgb),
        (_, ColorSpace::DisplayP3) => convert(CssSpace::DisplayP3),
    };
    [red, green, blue, to_byte(alpha + TIE_BIAS)]
}

/// The cast saturates, and converts NaN to zero.
#[inline]
fn to_byte(fraction: f64) -> u8 {
    (fraction * 255.0 + 0.5) as u8
}

fn quantize_alpha(alpha: f64) -> u16 {
    (alpha.clamp(0.0, 1.0) * ALPHA_SCALE).round() as u16
}

/// Rounds to at most six significant digits and six decimals, which hides the rounding error of `f32` conversions.
fn round_to_six_digits(value: f32) -> f32 {
    let integer_digit_count = (value.abs() as u32).checked_ilog10().map_or(0, |exponent| exponent + 1);
    let scale = f64::from(10_u32.pow(6_u32.saturating_sub(integer_digit_count)));
    // Adding zero turns -0 into 0.
    ((f64::from(value) * scale).round() / scale) as f32 + 0.0
}

/// Opaque black, the initial fill and stroke style.
impl Default for Color {
    fn default() -> Self {
        Self::BLACK
    }
}

impl From<[u8; 3]> for Color {
    fn from([red, green, blue]: [u8; 3]) -> Self {
        Self::rgb(red, green, blue)
    }
}

impl From<[u8; 4]> for Color {
    fn from(rgba: [u8; 4]) -> Self {
        Self::from_rgba8(rgba)
    }
}

impl From<Color> for [u8; 4] {
    fn from(color: Color) -> Self {
        color.rgba
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.unclipped, self.rgba) {
            (Some(color), _) => color.fmt(f),
            (None, [r, g, b, 255]) => write!(f, "#{r:02x}{g:02x}{b:02x}"),
            (None, [r, g, b, a]) => {
                // CSSOM serializes alpha with two decimals if they round-trip to the same byte, or else three.
                let [short, long] = [100.0, 1000.0].map(|scale| (f64::from(a) / 255.0 * scale).round() / scale);
                write!(f, "rgba({r}, {g}, {b}, {})", if to_byte(short) == a { short } else { long })
            }
        }
    }
}

impl fmt::Display for UnclippedColor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let find_name = |table: &[(&'static str, CssSpace)]| {
            table.iter().find(|(_, space)| *space == self.space).map(|&(name, _)| name)
        };
        match find_name(PREDEFINED_SPACES) {
            Some(name) => write!(f, "color({name} ")?,
            None => write!(f, "{}(", find_name(FUNCTION_SPACES).ok_or(fmt::Error)?)?,
        }
        let [first, second, third] = self.components;
        let alpha = (f64::from(self.alpha) / ALPHA_SCALE) as f32;
        let fields = [("", first), (" ", second), (" ", third), (" / ", alpha)];
        let field_count = if alpha < 1.0 { 4 } else { 3 };
        for (index, (separator, value)) in fields.into_iter().enumerate().take(field_count) {
            if self.missing.contains(index) {
                write!(f, "{separator}none")?;
            } else {
                write!(f, "{separator}{value}")?;
            }
        }
        f.write_str(")")
    }
}

impl fmt::Debug for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Color({self})")
    }
}
