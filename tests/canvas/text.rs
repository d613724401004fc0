//! Text. Expected widths and colors are Chromium's. Only `installed_fonts` uses the system's fonts.

#![cfg(feature = "text")]

mod drawing;
mod emoji;
mod fonts;
mod installed_fonts;
mod language;
mod layout;
mod oblique;

use crate::support::get_fixture_path;
use scumble::{Context, Fonts};

/// A context with `font` set, and `files` from `fixtures/fonts` registered.
fn create_context(font: &str, files: &[&str]) -> Context {
    let fonts = Fonts::without_system();
    files.iter().for_each(|file| fonts.register(get_fixture_path("fonts").join(file)).unwrap());
    let mut ctx = Context::new(300, 150).unwrap();
    ctx.set_fonts(fonts);
    ctx.font = font.parse().unwrap();
    ctx
}

/// A context with `text` filled at (10, 100).
fn draw_text(font: &str, files: &[&str], text: &str) -> Context {
    let mut ctx = create_context(font, files);
    ctx.fill_text(text, 10, 100);
    ctx
}

/// The covered area in pixels: the sum of alpha.
fn sum_coverage(ctx: &mut Context) -> f64 {
    ctx.pixels().rows().flatten().skip(3).step_by(4).map(|&alpha| f64::from(alpha) / 255.0).sum()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} differs from {expected} by more than {tolerance}");
}

#[track_caller]
fn assert_width(ctx: &mut Context, text: &str, expected: f64) {
    assert_near(ctx.measure_text(text).width, expected, 0.01);
}
