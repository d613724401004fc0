//! Conversion of filled and stroked paths to polygons.

mod dash_measurement;
mod dash_pattern;
mod dasher;
mod hit_test;
mod outline_builder;
mod path_chunks;
mod polygon_merger;
mod space;
mod stroker;
mod style;
#[cfg(test)]
mod tests;

pub(crate) use hit_test::contains_point;
pub(crate) use outline_builder::{OutlineBuilder, PathStyle};
pub(crate) use path_chunks::{MAX_CHUNK_COUNT, PathChunk, split_path};
pub(crate) use style::{Dashes, StrokeStyle};
