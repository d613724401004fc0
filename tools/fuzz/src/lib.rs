//! Helpers shared by the fuzz targets.

use scumble::{Context, Error, ErrorKind, Image};
use std::fmt::Display;
use std::str::FromStr;

/// The canvas size: taller than one band, and not a multiple of any SIMD width.
pub const CANVAS_SIZE: (u32, u32) = (41, 35);

/// Parses `text`, and asserts that serializing, parsing and serializing again gives the same string.
pub fn parse_and_round_trip<T: FromStr<Err = Error> + Display>(text: &str) -> Option<T> {
    let value = text.parse::<T>().inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Syntax)).ok()?;
    let serialized = value.to_string();
    assert_eq!(serialized.parse::<T>().unwrap().to_string(), serialized);
    Some(value)
}

/// Draws on a small canvas, and asserts that no premultiplied color channel exceeds its alpha.
pub fn render_and_validate(calls: impl FnOnce(&mut Context)) -> Image {
    let mut ctx = Context::new(CANVAS_SIZE.0, CANVAS_SIZE.1).unwrap();
    calls(&mut ctx);
    for &[red, green, blue, alpha] in ctx.pixels().rows().flat_map(|row| row.as_chunks().0) {
        assert!(red.max(green).max(blue) <= alpha);
    }
    ctx.snapshot()
}
