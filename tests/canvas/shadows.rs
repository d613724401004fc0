//! Shadows.

use crate::support::{assert_pixel, compute_max_difference};
use scumble::{Color, CompositeOperation, Context, Gradient, Result};

fn create_shadow_context(blur: f64, offset_x: f64, offset_y: f64) -> Result<Context> {
    let mut ctx = Context::new(100, 100)?;
    ctx.shadow_color = Color::BLACK;
    ctx.set_shadow_blur(blur);
    ctx.set_shadow_offset_x(offset_x);
    ctx.set_shadow_offset_y(offset_y);
    Ok(ctx)
}

/// Fills a rectangle as two subpaths, which disables the fast path for rectangles.
fn fill_as_path(ctx: &mut Context, [left, top, right, bottom]: [f64; 4]) {
    let middle = left.midpoint(right);
    ctx.rect(left, top, middle - left, bottom - top);
    ctx.rect(middle, top, right - middle, bottom - top);
    ctx.fill();
}

#[test]
fn edge_blur_matches_chromium_regardless_of_the_transform() -> Result<()> {
    let mut ctx = create_shadow_context(10.0, 0.0, 500.0)?;
    ctx.scale(4, 0.5);
    fill_as_path(&mut ctx, [3.0, -1200.0, 100.0, -600.0]);
    for (x, alpha) in (0..).zip([0, 1, 3, 7, 12, 20, 29, 42, 58, 76, 96, 117, 138, 159, 179, 197, 213, 226, 235, 243]) {
        assert_pixel(&mut ctx, (x, 50), [0, 0, 0, alpha], 6);
    }
    Ok(())
}

#[test]
fn a_rectangle_casts_the_shadow_of_the_same_path() -> Result<()> {
    for blur in [0.0, 0.7, 3.0, 9.0, 30.0, 400.0] {
        let mut rect = create_shadow_context(blur, 200.3, -1.6)?;
        let mut path = create_shadow_context(blur, 200.3, -1.6)?;
        for ctx in [&mut rect, &mut path] {
            ctx.fill_style = "rgb(255 0 0 / 80%)".parse()?;
            ctx.set_global_alpha(0.9);
        }
        rect.fill_rect(-180.5, 30.25, 50, 90);
        fill_as_path(&mut path, [-180.5, 30.25, -130.5, 120.25]);
        let difference = compute_max_difference(&mut rect, &mut path);
        assert!(difference <= 3, "a blur of {blur} differs by {difference}");
    }
    Ok(())
}

#[test]
fn a_shadow_has_the_alpha_of_the_paint_and_the_image() -> Result<()> {
    let mut gradient = Gradient::linear(0, 0, 40, 0)?;
    gradient.add_color_stop(0.5, Color::TRANSPARENT)?;
    gradient.add_color_stop(0.5, Color::rgba(255, 0, 0, 0.5))?;
    let mut ctx = create_shadow_context(0.0, 50.0, 0.0)?;
    ctx.shadow_color = Color::rgba(0, 0, 255, 0.5);
    ctx.fill_style = gradient.into();
    ctx.fill_rect(0, 0, 40, 40);
    let image = ctx.snapshot();
    ctx.draw_image_with_source(&image, 0, 0, 40, 40, 0, 50, 40, 20)?;
    for y in [20, 60] {
        assert_pixel(&mut ctx, (69, y), [0; 4], 0);
        assert_pixel(&mut ctx, (70, y), [0, 0, 255, 64], 1);
    }
    Ok(())
}

#[test]
fn a_shadow_is_composited_separately_under_every_operator_and_a_clip() -> Result<()> {
    for &operation in CompositeOperation::ALL {
        let mut actual = Context::new(60, 60)?;
        let mut expected = Context::new(60, 60)?;
        for ctx in [&mut actual, &mut expected] {
            ctx.fill_style = "rgb(250 200 20 / 70%)".parse()?;
            ctx.fill_rect(0, 0, 60, 35);
            ctx.arc(30, 30, 26, 0, 7)?;
            ctx.clip();
            ctx.global_composite_operation = operation;
            ctx.set_line_width(8);
        }
        expected.stroke_style = "teal".parse()?;
        expected.stroke_rect(25, 20, 30, 25);
        actual.shadow_color = "teal".parse()?;
        actual.set_shadow_offset_x(10);
        for ctx in [&mut actual, &mut expected] {
            ctx.stroke_style = "purple".parse()?;
            ctx.stroke_rect(15, 20, 30, 25);
        }
        assert!(compute_max_difference(&mut actual, &mut expected) <= 1, "{operation}");
    }
    Ok(())
}

#[test]
fn there_is_no_shadow_without_a_blur_or_an_offset_or_from_clearing() -> Result<()> {
    let mut ctx = create_shadow_context(0.0, 0.0, 0.0)?;
    ctx.fill_style = "rgb(255 0 0 / 50%)".parse()?;
    ctx.fill_rect(0, 0, 100, 100);
    ctx.set_shadow_offset_x(50);
    ctx.clear_rect(0, 0, 50, 100);
    assert_pixel(&mut ctx, (75, 50), [255, 0, 0, 128], 0);
    Ok(())
}

#[test]
fn extreme_blurs_and_offsets_match_the_analytic_result() -> Result<()> {
    let mut large_offset = create_shadow_context(4.0, 1e12, 0.0)?;
    fill_as_path(&mut large_offset, [-1e12 - 1e6, -1e6, 50.0 - 1e12, 1e6]);
    assert_pixel(&mut large_offset, (40, 50), [0, 0, 0, 255], 1);
    assert_pixel(&mut large_offset, (60, 50), [0; 4], 0);

    for blur in [1e6, 1e300] {
        let mut small_shape = create_shadow_context(blur, 0.0, 0.0)?;
        fill_as_path(&mut small_shape, [-200.0, -200.0, 50.0, 50.0]);
        assert_pixel(&mut small_shape, (70, 70), [0; 4], 0);
    }

    let mut half_plane = create_shadow_context(1e5, 0.0, 0.0)?;
    fill_as_path(&mut half_plane, [-1e8, -1e8, 50.0, 1e8]);
    assert_pixel(&mut half_plane, (51, 50), [0, 0, 0, 127], 3);
    Ok(())
}
