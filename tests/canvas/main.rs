//! Tests of the public API, with a file for each topic.

mod api;
mod articles;
mod bitmaps;
mod clips;
mod color;
mod compositing;
mod display_p3;
mod edges;
mod export;
mod filters;
mod gradient_interpolation;
mod gradients;
mod image_data;
mod images;
mod layers;
#[cfg(feature = "formats")]
mod loading;
mod opaque;
mod paths;
mod patterns;
mod regressions;
mod shadows;
mod strokes;
mod support;
#[cfg(feature = "text")]
mod text;
