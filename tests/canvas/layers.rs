//! Layers, compared with drawing on a second context.

use crate::support::{assert_pixel, compute_max_difference};
use scumble::{Color, CompositeOperation, Context, ErrorKind, Result};

const BLACK: [u8; 4] = [0, 0, 0, 255];

/// Draws two overlapping shapes, one of them partly outside the canvas, and clears a rectangle in both.
fn draw_content(ctx: &mut Context) -> Result<()> {
    ctx.fill_style = "red".parse()?;
    ctx.fill_rect(-10, 10, 50, 30);
    ctx.fill_style = "rgb(0 0 255 / 60%)".parse()?;
    ctx.begin_path();
    ctx.arc(45, 40, 18, 0, 7)?;
    ctx.fill();
    ctx.global_composite_operation = CompositeOperation::DestinationOut;
    ctx.fill_rect(25, 25, 10, 10);
    Ok(())
}

/// The maximum channel difference between a layer and an image of its content, in the state that `set_state` sets.
fn compare_layer_with_image(set_state: impl Fn(&mut Context) -> Result<()>) -> Result<u8> {
    let mut layered = Context::new(80, 70)?;
    let mut direct = Context::new(80, 70)?;
    for ctx in [&mut layered, &mut direct] {
        ctx.fill_style = "rgb(250 200 20 / 70%)".parse()?;
        ctx.fill_rect(0, 0, 80, 35);
        ctx.translate(3, 2);
        set_state(ctx)?;
    }
    layered.layer(draw_content)?;
    let mut offscreen = Context::new(120, 110)?;
    offscreen.translate(20, 20);
    draw_content(&mut offscreen)?;
    direct.draw_image(&offscreen.snapshot(), -20, -20)?;
    Ok(compute_max_difference(&mut layered, &mut direct))
}

#[test]
fn a_layer_is_one_source_under_every_operator_with_alpha_and_a_clip() -> Result<()> {
    // `clear` clears an image's bounds, and a layer has none.
    for &operation in CompositeOperation::ALL.iter().filter(|&&operation| operation != CompositeOperation::Clear) {
        let difference = compare_layer_with_image(|ctx| {
            ctx.arc(35, 35, 30, 0, 7)?;
            ctx.clip();
            ctx.global_composite_operation = operation;
            ctx.set_global_alpha(0.8);
            Ok(())
        })?;
        assert!(difference <= 1, "{operation} differs by {difference}");
    }
    Ok(())
}

#[test]
fn a_layer_has_one_shadow_and_one_filter() -> Result<()> {
    for (filter, blur) in [("none", 0), ("none", 12), ("blur(3px) sepia(1)", 0), ("drop-shadow(4px 4px 2px lime)", 5)] {
        let difference = compare_layer_with_image(|ctx| {
            ctx.filter = filter.parse()?;
            ctx.shadow_color = Color::rgba(0, 0, 0, 0.7);
            ctx.set_shadow_blur(blur);
            ctx.set_shadow_offset_x(8);
            ctx.set_global_alpha(0.75);
            Ok(())
        })?;
        assert!(difference <= 2, "{filter} with a shadow blur of {blur} differs by {difference}");
    }
    Ok(())
}

#[test]
fn layers_nest_and_restore_the_state() -> Result<()> {
    let mut ctx = Context::new(20, 20)?;
    ctx.set_global_alpha(0.5);
    for _ in 0..2 {
        ctx.clear_rect(0, 0, 20, 20);
        ctx.layer(|ctx| {
            assert_eq!(ctx.global_alpha(), 1.0);
            ctx.fill_rect(0, 0, 5, 20);
            ctx.set_global_alpha(0.5);
            ctx.translate(10, 0);
            ctx.save();
            ctx.layer(|ctx| {
                ctx.fill_rect(0, 0, 5, 20);
                Ok(())
            })
        })?;
        ctx.restore();
        assert_eq!([2, 7, 12].map(|x| ctx.pixel(x, 9)[3]), [128, 0, 64]);
    }
    assert_eq!((ctx.global_alpha(), ctx.get_transform().e), (0.5, 0.0));
    Ok(())
}

#[test]
fn a_layer_that_returns_an_error_is_discarded() -> Result<()> {
    let mut ctx = Context::new(20, 20)?;
    let result = ctx.layer(|ctx| {
        ctx.fill_rect(0, 0, 20, 20);
        ctx.arc(0, 0, -1, 0, 1)
    });
    assert_eq!(result.unwrap_err().kind(), ErrorKind::InvalidArgument);
    ctx.layer(|ctx| {
        ctx.fill_rect(0, 0, 5, 5);
        Ok(())
    })?;
    assert_pixel(&mut ctx, (2, 2), BLACK, 0);
    assert_pixel(&mut ctx, (9, 9), [0; 4], 0);
    Ok(())
}

#[test]
fn restore_does_not_pop_state_saved_outside_the_layer() -> Result<()> {
    let mut ctx = Context::new(20, 20)?;
    ctx.save();
    ctx.translate(10, 0);
    ctx.layer(|ctx| {
        ctx.restore();
        ctx.restore();
        ctx.fill_rect(0, 0, 5, 5);
        Ok(())
    })?;
    assert_pixel(&mut ctx, (12, 2), BLACK, 0);
    ctx.restore();
    assert_eq!(ctx.get_transform().e, 0.0);
    Ok(())
}

#[test]
fn pixels_are_read_from_the_canvas_beneath_open_layers() -> Result<()> {
    let mut ctx = Context::new(20, 20)?;
    ctx.fill_rect(0, 0, 5, 20);
    ctx.filter = "blur(1px)".parse()?;
    ctx.layer(|ctx| {
        ctx.fill_rect(10, 0, 10, 20);
        assert_eq!([2, 15].map(|x| ctx.pixel(x, 9)), [BLACK, [0; 4]]);
        assert_eq!((ctx.width(), ctx.snapshot().width()), (20, 20));
        Ok(())
    })?;
    assert_pixel(&mut ctx, (15, 9), BLACK, 0);
    Ok(())
}

#[test]
fn reset_and_resize_discard_open_layers() -> Result<()> {
    let reset_functions: [fn(&mut Context) -> Result<()>; 2] = [
        |ctx| {
            ctx.reset();
            Ok(())
        },
        |ctx| ctx.resize(40, 30),
    ];
    for reset in reset_functions {
        let mut ctx = Context::new(20, 20)?;
        ctx.set_global_alpha(0.5);
        ctx.layer(|ctx| {
            ctx.fill_rect(10, 0, 5, 5);
            ctx.layer(reset)?;
            ctx.fill_rect(0, 0, 5, 5);
            ctx.layer(|ctx| {
                ctx.fill_rect(0, 10, 5, 5);
                Ok(())
            })
        })?;
        assert_eq!([(2, 2), (12, 2), (2, 12)].map(|(x, y)| ctx.pixel(x, y)), [BLACK, [0; 4], BLACK]);
        assert_eq!(ctx.global_alpha(), 1.0);
    }
    Ok(())
}

#[test]
fn unbounded_nesting_is_an_error() -> Result<()> {
    fn nest_layers(ctx: &mut Context) -> Result<()> {
        ctx.filter = "blur(400px)".parse()?;
        ctx.layer(nest_layers)
    }
    let mut ctx = Context::new(20, 20)?;
    assert_eq!(nest_layers(&mut ctx).unwrap_err().kind(), ErrorKind::Limit);
    ctx.filter = "none".parse()?;
    ctx.fill_rect(0, 0, 5, 5);
    assert_pixel(&mut ctx, (2, 2), BLACK, 0);
    Ok(())
}

#[test]
fn a_panic_in_a_layer_leaves_no_layer_open() -> Result<()> {
    for filter in ["none", "blur(1px)"] {
        let mut ctx = Context::new(20, 20)?;
        ctx.filter = filter.parse()?;
        let draw_and_panic = |ctx: &mut Context| {
            ctx.fill_rect(10, 10, 10, 10);
            ctx.flush();
            ctx.translate(100, 0);
            ctx.layer(|_| panic!("an error in the caller's closure"))
        };
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| ctx.layer(draw_and_panic))).unwrap_err();
        ctx.filter = "none".parse()?;
        ctx.fill_rect(0, 0, 10, 10);
        assert_eq!([ctx.pixel(5, 5), ctx.pixel(15, 15)], [[0, 0, 0, 255], [0; 4]], "filter {filter}");
    }
    Ok(())
}

#[test]
fn distant_content_casts_a_drop_shadow() -> Result<()> {
    let mut ctx = Context::new(20, 20)?;
    ctx.filter = "drop-shadow(-5000px -5000px 0 blue)".parse()?;
    ctx.layer(|ctx| {
        ctx.fill_rect(5000, 5000, 10, 10);
        Ok(())
    })?;
    assert_eq!([ctx.pixel(5, 5), ctx.pixel(15, 15)], [[0, 0, 255, 255], [0; 4]]);
    Ok(())
}

#[test]
fn a_layer_under_a_singular_transform_is_not_drawn() -> Result<()> {
    let mut ctx = Context::new(80, 70)?;
    ctx.fill_rect(0, 0, 80, 70);
    ctx.global_composite_operation = CompositeOperation::Copy;
    ctx.scale(1, 0);
    ctx.layer(|ctx| {
        ctx.reset_transform();
        draw_content(ctx)
    })?;
    assert_eq!([ctx.pixel(5, 20), ctx.pixel(75, 5)], [BLACK; 2]);
    Ok(())
}

#[test]
fn clip_wider_than_the_content_of_a_filtered_layer_keeps_its_position() {
    let clip_paths =
        ["M-20 0L190 10L150 150L80 40L0 120z", "M5.5 20.5L190 10L180 60L10 110z", "M200 50A90 90 0 1 0 200 51z"];
    for clip_path in clip_paths.map(scumble::Path2D::from_svg) {
        let [mut filtered, mut unfiltered] = ["saturate(1.001)", "none"].map(|filter| {
            let mut ctx = Context::new(200, 200).unwrap();
            ctx.filter = filter.parse().unwrap();
            ctx.layer(|ctx| {
                ctx.clip_path(&clip_path);
                ctx.fill_rect(70, 0, 45, 200);
                Ok(())
            })
            .unwrap();
            ctx
        });
        assert_pixel(&mut unfiltered, (100, 30), [0, 0, 0, 255], 0);
        assert_eq!(compute_max_difference(&mut filtered, &mut unfiltered), 0);
    }
}
