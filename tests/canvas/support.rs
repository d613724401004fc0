//! Fixture paths and pixel assertions for all test files.

use scumble::{Context, ContextOptions, Style};
use std::path::{Path, PathBuf};

/// The path of a file under `fixtures/`.
#[allow(dead_code, reason = "the tests that read files need a feature")]
pub fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(name)
}

/// Asserts that each channel of an unpremultiplied pixel is within `tolerance` of `expected`.
#[track_caller]
pub fn assert_pixel(ctx: &mut Context, (x, y): (i32, i32), expected: [u8; 4], tolerance: u8) {
    let actual = ctx.pixel(x, y);
    let is_within_tolerance =
        actual.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(expected) <= tolerance);
    assert!(is_within_tolerance, "pixel ({x}, {y}): expected {expected:?} with tolerance {tolerance}, got {actual:?}");
}

/// The maximum difference in any premultiplied channel between two canvases of equal size.
#[track_caller]
pub fn compute_max_difference(first: &mut Context, second: &mut Context) -> u8 {
    assert_eq!((first.width(), first.height()), (second.width(), second.height()));
    let first = first.pixels();
    let second = second.pixels();
    let channels = first.rows().flatten().zip(second.rows().flatten());
    channels.map(|(first, second)| first.abs_diff(*second)).max().unwrap_or(0)
}

/// A canvas that is filled with `style`.
pub fn create_filled_context(size: [u32; 2], options: ContextOptions, style: impl Into<Style>) -> Context {
    let mut ctx = Context::with_options(size[0], size[1], options).unwrap();
    ctx.fill_style = style.into();
    ctx.fill_rect(0, 0, size[0], size[1]);
    ctx
}
