//! The paint source that `fill_style` and `stroke_style` hold.

use super::{Gradient, Pattern};
use crate::error::{Error, Result};
use crate::style::Color;
use std::fmt;
use std::str::FromStr;

/// A colour, a gradient or a pattern. It parses from a CSS colour, and converts from each of the three.
///
/// ```
/// use scumble::{Color, Gradient, Style};
///
/// assert_eq!("red".parse::<Style>()?, Color::rgb(255, 0, 0).into());
/// let style: Style = Gradient::linear(0, 0, 100, 0)?.into();
/// # Ok::<(), scumble::Error>(())
/// ```
#[doc(alias = "fillStyle", alias = "strokeStyle")]
#[derive(Clone, Debug, PartialEq)]
pub enum Style {
    /// A solid colour.
    Color(Color),
    /// A linear, radial or conic gradient.
    Gradient(Gradient),
    /// An image, which may repeat.
    Pattern(Pattern),
}

/// Opaque black.
impl Default for Style {
    fn default() -> Self {
        Self::Color(Color::BLACK)
    }
}

impl From<Color> for Style {
    #[inline]
    fn from(color: Color) -> Self {
        Self::Color(color)
    }
}

impl From<Gradient> for Style {
    fn from(gradient: Gradient) -> Self {
        Self::Gradient(gradient)
    }
}

impl From<&Gradient> for Style {
    fn from(gradient: &Gradient) -> Self {
        Self::Gradient(gradient.clone())
    }
}

impl From<Pattern> for Style {
    fn from(pattern: Pattern) -> Self {
        Self::Pattern(pattern)
    }
}

impl From<&Pattern> for Style {
    fn from(pattern: &Pattern) -> Self {
        Self::Pattern(pattern.clone())
    }
}

impl FromStr for Style {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self::Color)
    }
}

/// Formats as JavaScript does: a colour in CSS syntax, and a gradient or pattern as its class name.
impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Color(color) => color.fmt(f),
            Self::Gradient(_) => f.pad("[object CanvasGradient]"),
            Self::Pattern(_) => f.pad("[object CanvasPattern]"),
        }
    }
}
