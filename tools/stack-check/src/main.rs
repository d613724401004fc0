//! Makes every kind of draw on a thread with a 256 KiB stack. An overflow aborts the process.
//!
//! `.ci/check-debug-build` builds this as a dependent crate with Cargo's default `dev` profile, and runs it with
//! `RAYON_NUM_THREADS=1`, so that every task runs on that thread.

use scumble::{
    CompositeOperation, Context, FillRule, Format, Gradient, Image, ImageSmoothingQuality, LineCap, Pattern,
    Repetition, Result, Style,
};

const STACK_SIZE: usize = 256 << 10;
const CANVAS_SIDE: u32 = 48;
const COLOR_FONT: &[u8] = include_bytes!("../../../fixtures/fonts/NotoColorEmoji-Layers.ttf");

fn main() -> Result<()> {
    std::thread::Builder::new()
        .stack_size(STACK_SIZE)
        .spawn(draw_everything)?
        .join()
        .expect("drawing must not panic")?;
    println!("every draw fits in a stack of {} KiB", STACK_SIZE >> 10);
    Ok(())
}

fn draw_everything() -> Result<()> {
    let mut ctx = Context::new(CANVAS_SIDE, CANVAS_SIDE)?;
    ctx.fonts().register_bytes(COLOR_FONT.to_vec())?;
    draw_geometry(&mut ctx)?;
    let mut image = ctx.snapshot();
    for format in [Format::Jpeg { quality: 0.9 }, Format::WebP] {
        Image::from_bytes(&ctx.to_bytes_with_format(format)?)?;
    }
    for style in create_styles(&image)? {
        for &operation in CompositeOperation::ALL {
            ctx.fill_style = style.clone();
            ctx.global_composite_operation = operation;
            ctx.begin_path();
            ctx.ellipse(20, 20, 14, 9, 1, 0, 7)?;
            ctx.clip();
            ctx.fill_rect(2.5, 2.5, 30, 30);
            ctx.flush();
            ctx.reset();
        }
        for filter in ["none", "blur(9px) sepia(1) drop-shadow(2px 2px 2px red)"] {
            ctx.reset();
            ctx.fill_style = style.clone();
            ctx.stroke_style = style.clone();
            ctx.filter = filter.parse()?;
            ctx.shadow_color = "color-mix(in oklab, red, rgb(calc(1 + 2) 0 0))".parse()?;
            ctx.set_shadow_blur(5);
            draw_geometry(&mut ctx)?;
            ctx.layer(|ctx| ctx.layer(draw_geometry))?;
            image = Image::from_bytes(&ctx.to_png()?)?;
        }
    }
    for &quality in ImageSmoothingQuality::ALL {
        for (angle, size) in [(0.0, 9), (0.0, 90), (0.3, 9), (0.3, 90)] {
            ctx.reset();
            ctx.image_smoothing_quality = quality;
            ctx.rotate(angle);
            ctx.draw_image_with_size(&image, 1, 1, size, size)?;
            ctx.flush();
        }
    }
    Ok(())
}

fn create_styles(image: &Image) -> Result<Vec<Style>> {
    let mut styles = vec!["#08f8".parse()?, Pattern::new(image, Repetition::Repeat)?.into()];
    let gradients =
        [Gradient::linear(0, 0, 40, 9)?, Gradient::radial(9, 9, 2, 30, 30, 9)?, Gradient::conic(1, 20, 20)?];
    for (mut gradient, stop_count) in gradients.into_iter().zip([2, 6, 40]) {
        for index in 0..stop_count {
            gradient
                .add_color_stop(f64::from(index) / f64::from(stop_count), scumble::Color::hsl(index * 9, 80, 50))?;
        }
        styles.push(gradient.into());
    }
    Ok(styles)
}

fn draw_geometry(ctx: &mut Context) -> Result<()> {
    ctx.fill_rect(1.5, 1.5, 30, 20);
    ctx.stroke_rect(3, 3, 20, 20);
    ctx.begin_path();
    ctx.arc(24, 24, 12, 0, 7)?;
    ctx.fill();
    ctx.stroke();
    ctx.bezier_curve_to(90, 0, -40, 10, 40, 44);
    ctx.fill_with_rule(FillRule::EvenOdd);
    ctx.line_cap = LineCap::Round;
    ctx.set_line_dash([3, 2]);
    ctx.stroke();
    ctx.clear_line_dash();
    ctx.font = "italic 14px sans-serif".parse()?;
    ctx.fill_text("Aﬁ שלום 😀", 0, 20);
    ctx.stroke_text("Ag", 0, 40);
    Ok(())
}
