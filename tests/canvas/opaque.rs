//! Canvases without alpha.

use crate::support::{assert_pixel, compute_max_difference, create_filled_context};
use scumble::{Color, CompositeOperation, Context, ContextOptions, Gradient, Image, ImageData, Result};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const BACKDROP: Color = Color::rgb(200, 100, 0);

fn create_options() -> ContextOptions {
    ContextOptions::new().with_alpha(false)
}

fn is_opaque(ctx: &mut Context) -> bool {
    ctx.pixels().rows().flatten().skip(3).step_by(4).all(|&alpha| alpha == 255)
}

#[test]
fn the_canvas_is_black_when_it_is_created_cleared_reset_or_resized() -> Result<()> {
    assert!(Context::new(1, 1)?.get_context_attributes().alpha());
    assert_eq!(Context::with_options(10, 10, create_options())?.pixel(5, 5), BLACK);
    let erasers: [fn(&mut Context); 4] = [
        |ctx| ctx.clear_rect(0, 0, 10, 10),
        |ctx| ctx.clear_rect(2.5, 2.5, 5, 5),
        Context::reset,
        |ctx| ctx.resize(20, 70).unwrap(),
    ];
    for erase in erasers {
        let mut ctx = create_filled_context([10, 10], create_options(), BACKDROP);
        erase(&mut ctx);
        assert_eq!([ctx.pixel(5, 5), ctx.pixel(-1, 5)], [BLACK, [0; 4]]);
        assert!(is_opaque(&mut ctx));
        assert_eq!(ctx.get_context_attributes(), create_options());
    }
    Ok(())
}

#[test]
fn every_draw_equals_that_on_a_transparent_canvas_over_black() -> Result<()> {
    /// The two canvases round at different steps.
    const TOLERANCE: u8 = 2;
    let draws: [fn(&mut Context) -> Result<()>; 6] = [
        |ctx| {
            ctx.fill_rect(5.5, 5.5, 20, 20);
            Ok(())
        },
        |ctx| {
            ctx.arc(20, 20, 12, 0, 5)?;
            ctx.set_line_width(5);
            ctx.stroke();
            Ok(())
        },
        |ctx| {
            let mut gradient = Gradient::linear(0, 0, 40, 0)?;
            gradient.add_color_stop(0, Color::WHITE)?;
            gradient.add_color_stop(1, Color::TRANSPARENT)?;
            ctx.fill_style = gradient.into();
            ctx.ellipse(20, 20, 15, 9, 1, 0, 7)?;
            ctx.fill();
            Ok(())
        },
        |ctx| ctx.draw_image_with_size(&Image::from(&ImageData::from_vec(1, 1, vec![9, 200, 9, 99])?), 4.6, 4.4, 20, 9),
        |ctx| {
            ctx.filter = "blur(2px)".parse()?;
            ctx.fill_rect(10, 10, 10, 10);
            Ok(())
        },
        |ctx| {
            ctx.layer(|ctx| {
                ctx.fill_rect(5, 5, 25, 25);
                ctx.clear_rect(10, 10, 5, 5);
                Ok(())
            })
        },
    ];
    for &operation in CompositeOperation::ALL {
        for (index, draw) in draws.iter().enumerate() {
            let [mut actual, mut expected] = [create_options(), ContextOptions::new()].map(|options| {
                let mut ctx = create_filled_context([40, 40], options, BACKDROP);
                ctx.save();
                ctx.arc(20, 20, 18, 0, 7).unwrap();
                ctx.clip();
                ctx.begin_path();
                ctx.global_composite_operation = operation;
                ctx.fill_style = Color::rgba(0, 0, 200, 0.5).into();
                draw(&mut ctx).unwrap();
                ctx.restore();
                ctx
            });
            expected.global_composite_operation = CompositeOperation::DestinationOver;
            expected.fill_style = Color::BLACK.into();
            expected.fill_rect(0, 0, 40, 40);
            let difference = compute_max_difference(&mut actual, &mut expected);
            assert!(is_opaque(&mut actual) && difference <= TOLERANCE, "{operation}, draw {index}: {difference}");
        }
    }
    Ok(())
}

#[test]
fn a_shadow_does_not_lower_the_alpha_that_its_shape_is_composited_with() {
    let mut ctx = create_filled_context([40, 40], create_options(), BACKDROP);
    ctx.global_composite_operation = CompositeOperation::SourceIn;
    ctx.shadow_color = Color::BLACK;
    ctx.set_shadow_offset_x(20);
    ctx.fill_rect(0, 0, 10, 10);
    assert_pixel(&mut ctx, (5, 5), BACKDROP.to_rgba8(), 0);
    assert!(is_opaque(&mut ctx));
}

#[test]
fn put_image_data_ignores_alpha() -> Result<()> {
    let mut ctx = Context::with_options(2, 1, create_options())?;
    ctx.put_image_data(&ImageData::from_vec(2, 1, vec![200, 100, 50, 128, 1, 2, 3, 0])?, 0, 0);
    assert_eq!(ctx.get_image_data(0, 0, 2, 1)?.data(), [200, 100, 50, 255, 1, 2, 3, 255]);
    Ok(())
}
