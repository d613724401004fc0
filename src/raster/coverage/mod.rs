//! Computes the fraction of each pixel that a shape covers. Nothing here knows of color.
//!
//! - [`analytic`] evaluates rectangles and circles in closed form.
//! - [`scan`] converts any other shape to polygons and accumulates their signed areas. That is exact unless the outline
//!   overlaps itself within a pixel, so it also lists the pixels where it might: the *ambiguous* pixels.
//! - [`multisample`] resolves each of those from the winding numbers at 64 points.
//!
//! `docs/rasterizer.md` derives the algorithm.

mod analytic;
mod buffer;
mod coverage_rect;
mod multisample;
mod rasterizer;
mod scan;
mod shape;
mod soa_buffer;
#[cfg(test)]
mod test_support;

pub(crate) use analytic::{AnalyticShape, Rect};
pub(crate) use buffer::CoverageBuffer;
pub(crate) use coverage_rect::{Coverage, CoverageRect};
pub(crate) use rasterizer::{Rasterizer, rasterize};
pub(crate) use scan::{OutlineBand, Outlines};
pub(crate) use shape::{OwnedShape, Shape};
