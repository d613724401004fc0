//! `Path2D`, and the standard's path methods, which it shares with a context.

mod builder;
mod methods;
mod radii;
mod svg;
mod svg_scanner;

pub(crate) use builder::Builder;
pub(crate) use methods::path_methods;
pub use radii::{Radii, Radius};

use crate::error::Result;
use crate::geometry::{Matrix, Path};
use crate::number::Number;

/// A path to fill, stroke, clip to or test any number of times, under the current transform of each call.
///
/// ```
/// let mut ctx = scumble::Context::new(40, 40)?;
/// let triangle = scumble::Path2D::from_svg("M20 5 l15 30 h-30 z");
/// ctx.fill_path(&triangle);
/// assert_eq!(ctx.pixel(20, 25), [0, 0, 0, 255]);
/// # Ok::<(), scumble::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Path2D {
    pub(crate) path: Path,
}

impl Path2D {
    /// An empty path.
    pub fn new() -> Self {
        Self::default()
    }

    /// Parses SVG path data. As in a browser, the path ends before the first command with a syntax error.
    pub fn from_svg(text: &str) -> Self {
        Self { path: svg::parse_path_data(text) }
    }

    /// Adds the subpaths of another path.
    #[doc(alias = "addPath")]
    pub fn add_path(&mut self, other: &Self) {
        self.add_path_with_transform(other, Matrix::IDENTITY);
    }

    /// Adds the subpaths of another path, transformed. A transform with a NaN or an infinity adds nothing.
    pub fn add_path_with_transform(&mut self, other: &Self, transform: Matrix) {
        if transform.is_finite() {
            self.path.append(&other.path, &transform);
        }
    }

    #[inline]
    fn builder(&mut self) -> Builder<'_> {
        Builder { path: &mut self.path, transform: &Matrix::IDENTITY }
    }
}

path_methods!(Path2D);
