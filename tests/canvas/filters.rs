//! The `filter` property.

use crate::support::{assert_pixel, compute_max_difference};
use scumble::{Color, CompositeOperation, Context, Result};

fn create_filter_context(filter: &str) -> Result<Context> {
    let mut ctx = Context::new(100, 60)?;
    ctx.filter = filter.parse()?;
    ctx.fill_style = Color::rgb(200, 100, 50).into();
    Ok(ctx)
}

#[test]
fn color_functions_follow_their_formulas_at_any_alpha() -> Result<()> {
    for (filter, [r, g, b, a]) in [
        ("brightness(1.4)", [255, 140, 70, 255]),
        ("contrast(180%)", [255, 78, 0, 255]),
        ("grayscale(1)", [118, 118, 118, 255]),
        ("hue-rotate(90deg)", [50, 146, 35, 255]),
        ("invert(0.8)", [84, 144, 174, 255]),
        ("opacity(0.8)", [200, 100, 50, 204]),
        ("saturate(1.5)", [241, 91, 16, 255]),
        ("sepia(1)", [165, 147, 114, 255]),
        ("brightness(2) brightness(0.5)", [128, 100, 50, 255]),
        ("contrast(1e38)", [255, 0, 0, 255]),
    ] {
        let mut ctx = create_filter_context(filter)?;
        ctx.fill_rect(0, 0, 10, 10);
        ctx.set_global_alpha(0.5);
        ctx.fill_rect(20, 0, 10, 10);
        assert_pixel(&mut ctx, (5, 5), [r, g, b, a], 1);
        assert_pixel(&mut ctx, (25, 5), [r, g, b, a / 2], 3);
        assert_pixel(&mut ctx, (15, 5), [0; 4], 0);
    }
    Ok(())
}

#[test]
fn a_blur_preserves_color_and_samples_outside_the_canvas_and_the_clip() -> Result<()> {
    let mut ctx = create_filter_context("blur(6px)")?;
    ctx.rect(0, 0, 52, 60);
    ctx.clip();
    ctx.scale(10, 10);
    ctx.fill_rect(5, -10, 20, 30);
    assert_pixel(&mut ctx, (50, 0), [200, 100, 50, 136], 3);
    assert_pixel(&mut ctx, (25, 30), [0; 4], 0);
    assert_pixel(&mut ctx, (52, 30), [0; 4], 0);
    Ok(())
}

#[test]
fn consecutive_blurs_add_their_variances() -> Result<()> {
    let mut sequential = create_filter_context("blur(3px) blur(4px)")?;
    let mut combined = create_filter_context("blur(5px)")?;
    sequential.fill_rect(20, 20, 30, 10);
    combined.fill_rect(20, 20, 30, 10);
    assert_ne!(combined.pixel(25, 17), [0; 4]);
    assert_eq!(compute_max_difference(&mut sequential, &mut combined), 0);
    Ok(())
}

#[test]
fn a_drop_shadow_matches_the_context_shadow() -> Result<()> {
    let mut filter_shadow = create_filter_context("drop-shadow(9px -4px 3px teal)")?;
    let mut context_shadow = create_filter_context("none")?;
    context_shadow.shadow_color = "teal".parse()?;
    context_shadow.set_shadow_blur(6);
    context_shadow.set_shadow_offset_x(9);
    context_shadow.set_shadow_offset_y(-4);
    for ctx in [&mut filter_shadow, &mut context_shadow] {
        ctx.arc(10, 40, 25, 0, 7)?;
        ctx.fill();
    }
    assert!(compute_max_difference(&mut filter_shadow, &mut context_shadow) <= 2);
    Ok(())
}

#[test]
fn functions_apply_in_order_and_before_the_context_shadow() -> Result<()> {
    let mut ctx = create_filter_context("invert(1) drop-shadow(20px 0 red) invert(1)")?;
    ctx.shadow_color = Color::BLACK;
    ctx.set_shadow_offset_y(20);
    ctx.fill_rect(0, 0, 10, 10);
    assert_pixel(&mut ctx, (5, 5), [200, 100, 50, 255], 0);
    assert_pixel(&mut ctx, (25, 5), [0, 255, 255, 255], 0);
    assert_pixel(&mut ctx, (25, 25), [0, 0, 0, 255], 0);
    Ok(())
}

#[test]
fn global_alpha_applies_before_the_filter() -> Result<()> {
    let mut ctx = create_filter_context("drop-shadow(3px 0 black)")?;
    ctx.set_global_alpha(0.5);
    ctx.fill_rect(0, 0, 6, 10);
    assert_eq!([1, 4, 7].map(|x| ctx.pixel(x, 5)[3]), [128, 192, 128]);
    Ok(())
}

#[test]
fn an_identity_filter_preserves_the_result_of_every_operator() -> Result<()> {
    for &operation in CompositeOperation::ALL {
        for x in [40, 400] {
            let draw = |filter: &str| -> Result<Context> {
                let mut ctx = create_filter_context("none")?;
                ctx.fill_rect(0, 0, 50, 60);
                ctx.arc(50, 30, 28, 0, 7)?;
                ctx.clip();
                ctx.filter = filter.parse()?;
                ctx.global_composite_operation = operation;
                ctx.fill_style = "rgb(0 120 255 / 60%)".parse()?;
                ctx.fill_rect(x, 10, 30, 30);
                Ok(ctx)
            };
            assert!(
                compute_max_difference(&mut draw("none")?, &mut draw("blur(0) sepia(0)")?) <= 1,
                "{operation} at {x}"
            );
        }
    }
    Ok(())
}

#[test]
fn extreme_lengths_match_the_analytic_result() -> Result<()> {
    let mut ctx = create_filter_context("drop-shadow(1000000px 0 blue)")?;
    ctx.fill_rect(-1e6, 0, 10, 10);
    assert_pixel(&mut ctx, (5, 5), [0, 0, 255, 255], 0);

    let mut ctx = create_filter_context("blur(1e30px) invert(1) blur(100000px) drop-shadow(1e30px 0 5px red)")?;
    ctx.fill_rect(40, 20, 20, 20);
    assert_pixel(&mut ctx, (50, 30), [0; 4], 0);
    ctx.fill_rect(-1e8, -1e8, 2e8, 2e8);
    assert_pixel(&mut ctx, (50, 30), [55, 155, 205, 255], 2);
    Ok(())
}

#[cfg(feature = "text")]
#[test]
fn em_lengths_follow_the_font_at_the_time_of_the_draw() -> Result<()> {
    let mut ctx = create_filter_context("drop-shadow(2em 0 blue)")?;
    ctx.fill_rect(0, 0, 10, 10);
    ctx.font = "40px sans-serif".parse()?;
    ctx.fill_rect(0, 20, 10, 10);
    assert_pixel(&mut ctx, (25, 5), [0, 0, 255, 255], 0);
    assert_pixel(&mut ctx, (25, 25), [0; 4], 0);
    assert_pixel(&mut ctx, (85, 25), [0, 0, 255, 255], 0);
    Ok(())
}
