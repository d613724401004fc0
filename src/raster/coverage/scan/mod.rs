//! Scan conversion of polygons by signed area.
//!
//! [`Outlines`] stores the polygons. For each band:
//!
//! 1. [`edge_table`] selects the edges that intersect the band.
//! 2. [`fragments`] splits them at every pixel border. [`encoding`] defines what a fragment holds.
//! 3. [`cells`] sums the fragments of each pixel, and converts the sums to coverage and a list of ambiguous pixels.

mod cells;
mod edge_table;
pub(super) mod encoding;
mod fragment_generator;
mod fragments;
mod outline_band;
mod outlines;
mod polygon_clipper;
mod vertex_buffer;

pub(super) use cells::{AmbiguousPixelBuffer, AmbiguousPixels, Cells};
pub(super) use fragment_generator::FragmentGenerator;
pub(super) use fragments::Fragments;
pub(crate) use outline_band::OutlineBand;
pub(crate) use outlines::Outlines;
