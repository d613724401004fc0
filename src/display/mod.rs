//! The backend-neutral drawing model. Validation and state lie above it, and everything that depends on resolution below.

mod backend;
#[cfg(feature = "text")]
mod color_glyph;
#[cfg(feature = "text")]
mod color_line;
mod draw;

pub(crate) use backend::{Backend, ClipHandle};
#[cfg(feature = "text")]
pub(crate) use color_glyph::draw_color_glyph;
pub(crate) use draw::{Compositing, Draw, Effects, Geometry, Shadow};
