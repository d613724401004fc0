//! The values of a context's properties, with their CSS parsing and serialization.

mod color;
mod color_space;
pub(crate) mod css;
mod filter;
mod keyword;
mod line;
mod operation;

pub(crate) use self::color::ColorInterpolator;
pub use self::color::{Color, ColorInterpolationMethod, HueInterpolationMethod};
pub use color_space::ColorSpace;
pub use filter::Filter;
pub(crate) use filter::FilterFunction;
pub(crate) use keyword::keywords;
pub use line::{FillRule, LineCap, LineJoin};
pub use operation::CompositeOperation;
