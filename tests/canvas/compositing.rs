//! Repeated translucent draws converge to the source's colour, and do not drift from it.

use crate::support::assert_pixel;
use scumble::{Color, CompositeOperation, Context, Gradient, Image, Result};

const SIZE: u32 = 8;
const CENTER: (i32, i32) = (4, 4);
/// Enough for any channel to converge in steps of 1.
const DRAW_COUNT: usize = 300;
const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];

/// A way to draw a colour with a low alpha onto [`CENTER`].
#[derive(Clone, Copy, Debug)]
enum Method {
    Color,
    GlobalAlpha,
    PartialCoverage,
    Path,
    Gradient,
    Image,
    ImageWithGlobalAlpha,
}

const COLOR_METHODS: [Method; 4] = [Method::Color, Method::GlobalAlpha, Method::PartialCoverage, Method::Path];
const PIXEL_METHODS: [Method; 3] = [Method::Gradient, Method::Image, Method::ImageWithGlobalAlpha];

fn iter_methods() -> impl Iterator<Item = Method> {
    COLOR_METHODS.into_iter().chain(PIXEL_METHODS)
}

fn create_filled_context([red, green, blue]: [u8; 3], alpha: f64) -> Result<Context> {
    let mut ctx = Context::new(SIZE, SIZE)?;
    ctx.fill_style = Color::rgba(red, green, blue, alpha).into();
    ctx.fill_rect(0, 0, SIZE, SIZE);
    Ok(ctx)
}

fn create_image(rgb: [u8; 3], alpha: f64) -> Result<Image> {
    Ok(create_filled_context(rgb, alpha)?.snapshot())
}

/// Draws `rgb` with `alpha` onto an opaque `background`, [`DRAW_COUNT`] times.
fn draw_repeatedly(
    background: [u8; 3],
    operation: CompositeOperation,
    method: Method,
    rgb: [u8; 3],
    alpha: f64,
) -> Result<Context> {
    let mut ctx = create_filled_context(background, 1.0)?;
    ctx.global_composite_operation = operation;
    let [red, green, blue] = rgb;
    let uses_global_alpha = matches!(method, Method::GlobalAlpha | Method::ImageWithGlobalAlpha);
    let paint_alpha = if uses_global_alpha { 1.0 } else { alpha };
    ctx.set_global_alpha(if uses_global_alpha { alpha } else { 1.0 });
    ctx.fill_style = Color::rgba(red, green, blue, paint_alpha).into();
    if let Method::Gradient = method {
        let mut gradient = Gradient::linear(0, 0, SIZE, 0)?;
        gradient.add_color_stop(0, Color::rgba(red, green, blue, alpha))?;
        gradient.add_color_stop(1, Color::rgba(red, green, blue, alpha + 0.003))?;
        ctx.fill_style = gradient.into();
    }
    let image = create_image(rgb, paint_alpha)?;
    ctx.move_to(-20, 0);
    ctx.line_to(20, 1);
    ctx.line_to(4, 30);
    for _ in 0..DRAW_COUNT {
        match method {
            Method::Color | Method::GlobalAlpha | Method::Gradient => ctx.fill_rect(0, 0, SIZE, SIZE),
            Method::PartialCoverage => ctx.fill_rect(0, 0, 4.5, SIZE),
            Method::Path => ctx.fill(),
            Method::Image | Method::ImageWithGlobalAlpha => ctx.draw_image(&image, 0, 0)?,
        }
    }
    Ok(ctx)
}

#[track_caller]
fn assert_opaque_color(ctx: &mut Context, [red, green, blue]: [u8; 3], tolerance: u8) {
    assert_pixel(ctx, CENTER, [red, green, blue, 255], tolerance);
    assert_eq!(ctx.pixel(CENTER.0, CENTER.1)[3], 255);
}

#[test]
fn low_alpha_black_converges_to_black() -> Result<()> {
    use CompositeOperation::{Darken, Multiply, SourceAtop, SourceOver};
    for operation in [SourceOver, SourceAtop, Darken, Multiply] {
        for method in iter_methods() {
            for alpha in [0.01, 0.04, 0.2] {
                let actual = draw_repeatedly(WHITE, operation, method, BLACK, alpha)?.pixel(CENTER.0, CENTER.1);
                assert_eq!(actual, [0, 0, 0, 255], "{operation} with {method:?} and alpha {alpha}");
            }
        }
    }
    Ok(())
}

#[test]
fn low_alpha_dark_colors_converge() -> Result<()> {
    // Premultiplying by an alpha of 13 quantizes these colours by up to 4. Rounding to nearest would stop 12 away.
    for rgb in [[17, 17, 17], [0, 20, 40], [60, 0, 80]] {
        for method in [Method::Color, Method::GlobalAlpha, Method::Path, Method::ImageWithGlobalAlpha] {
            assert_opaque_color(
                &mut draw_repeatedly(WHITE, CompositeOperation::SourceOver, method, rgb, 0.05)?,
                rgb,
                4,
            );
        }
    }
    Ok(())
}

#[test]
fn low_alpha_erasing_converges_to_transparent() -> Result<()> {
    for (operation, alpha) in [(CompositeOperation::DestinationOut, 0.04), (CompositeOperation::DestinationIn, 0.96)] {
        for method in iter_methods() {
            let actual = draw_repeatedly([255, 128, 0], operation, method, WHITE, alpha)?.pixel(CENTER.0, CENTER.1);
            assert_eq!(actual, [0; 4], "{operation} with {method:?}");
        }
    }
    Ok(())
}

#[test]
fn low_alpha_white_approaches_white() -> Result<()> {
    let mut ctx = draw_repeatedly(BLACK, CompositeOperation::SourceOver, Method::Color, WHITE, 0.05)?;
    assert_opaque_color(&mut ctx, WHITE, 9);
    Ok(())
}

#[test]
fn a_color_drawn_over_itself_does_not_drift() -> Result<()> {
    for rgb in [[240, 230, 210], [128, 171, 205]] {
        for method in [Method::Color, Method::GlobalAlpha, Method::Path, Method::Image, Method::ImageWithGlobalAlpha] {
            assert_opaque_color(&mut draw_repeatedly(rgb, CompositeOperation::SourceOver, method, rgb, 0.03)?, rgb, 0);
        }
    }
    Ok(())
}

#[test]
fn a_shadow_drawn_over_its_own_color_does_not_drift() -> Result<()> {
    let mut ctx = create_filled_context([40; 3], 1.0)?;
    ctx.shadow_color = Color::rgba(40, 40, 40, 1.0);
    ctx.set_shadow_blur(6);
    for _ in 0..100 {
        ctx.fill_rect(0, 0, 2, 2);
    }
    for x in 0..SIZE as i32 {
        assert_pixel(&mut ctx, (x, x), [40, 40, 40, 255], 1);
    }
    Ok(())
}
