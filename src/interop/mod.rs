//! Conversions to and from other crates' types. Each module is behind the feature of its name.
//!
//! They use the public API, except where it has no equivalent: building an `Image` from borrowed or premultiplied rows,
//! and unpremultiplying one.

#[cfg(feature = "image")]
mod image;
#[cfg(feature = "lyon")]
mod lyon;
#[cfg(feature = "tiny-skia")]
mod tiny_skia;
