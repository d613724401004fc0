//! A social card, in `card.png`: a photograph, a clip, shadows and wrapped text.
//!
//! ```sh
//! cargo run --release --example card
//! ```

use scumble::{Context, Image, ImageSmoothingQuality, Result, TextBaseline};
use std::f64::consts::TAU;

/// By Rachel Michetti, CC0. See `assets/README.md`.
const PHOTOGRAPH: &[u8] = include_bytes!("assets/coffee.jpg");
const MARGIN: f64 = 76.0;

/// Draws the photograph, blurred and darkened toward the text.
fn draw_backdrop(ctx: &mut Context, photo: &Image) -> Result<()> {
    ctx.filter = "blur(40px) saturate(130%)".parse()?;
    ctx.draw_image_with_size(photo, -150, -185, 1500, 1000)?;
    ctx.filter = "none".parse()?;

    let mut overlay = ctx.create_linear_gradient(0, 0, 1200, 200)?;
    overlay.add_color_stop(0, "rgb(24 10 6 / 95%)".parse()?)?;
    overlay.add_color_stop(0.55, "rgb(24 10 6 / 85%)".parse()?)?;
    overlay.add_color_stop(1, "rgb(24 10 6 / 40%)".parse()?)?;
    ctx.fill_style = overlay.into();
    ctx.fill_rect(0, 0, 1200, 630);
    Ok(())
}

fn draw_framed_photo(ctx: &mut Context, photo: &Image) -> Result<()> {
    ctx.save();
    ctx.translate(925, 315);
    ctx.rotate(4_f64.to_radians());

    ctx.shadow_color = "rgb(0 0 0 / 60%)".parse()?;
    ctx.set_shadow_blur(50);
    ctx.set_shadow_offset_y(22);
    ctx.fill_style = "#fff8ef".parse()?;
    ctx.begin_path();
    ctx.round_rect(-214, -232, 428, 464, 26)?;
    ctx.fill();
    ctx.shadow_color = "transparent".parse()?;

    ctx.font = "italic 16px sans-serif".parse()?;
    ctx.fill_style = "#7c5b47".parse()?;
    ctx.fill_text("Photograph by Rachel Michetti", -192, 212);

    ctx.begin_path();
    ctx.round_rect(-200, -218, 400, 400, [14, 14, 4, 4])?;
    ctx.clip();
    ctx.image_smoothing_quality = ImageSmoothingQuality::High;
    ctx.draw_image_with_source(photo, 80, 0, 400, 400, -200, -218, 400, 400)?;
    ctx.restore();
    Ok(())
}

/// Draws `label` on a rounded rectangle that fits its width.
fn draw_tag(ctx: &mut Context, label: &str, x: f64, y: f64) -> Result<()> {
    ctx.save();
    ctx.font = "bold 18px sans-serif".parse()?;
    ctx.letter_spacing = "2px".parse()?;
    ctx.text_baseline = TextBaseline::Middle;
    let width = ctx.measure_text(label).width;

    ctx.fill_style = "#f6a94a".parse()?;
    ctx.begin_path();
    ctx.round_rect(x, y, width + 38.0, 40, 20)?;
    ctx.fill();
    ctx.fill_style = "#2a1208".parse()?;
    ctx.fill_text(label, x + 20.0, y + 21.0);
    ctx.restore();
    Ok(())
}

/// Breaks `text` at spaces into lines of at most `max_width`, in the current font.
fn wrap_text(ctx: &mut Context, text: &str, max_width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if ctx.measure_text(format!("{line} {word}")).width <= max_width => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}

fn draw_paragraphs(ctx: &mut Context) -> Result<()> {
    let mut y = 150.0;
    for (text, font, color, line_height) in [
        ("Thirty seconds to a better espresso", "bold 64px sans-serif", "#fff8ef", 74.0),
        ("Grind, dose and time: change one at a time, and taste as you go.", "27px sans-serif", "#e3c7b0", 39.0),
    ] {
        ctx.font = font.parse()?;
        ctx.fill_style = color.parse()?;
        for line in wrap_text(ctx, text, 560.0) {
            y += line_height;
            ctx.fill_text(line, MARGIN, y);
        }
        y += 26.0;
    }
    Ok(())
}

fn draw_reading_time(ctx: &mut Context, x: f64, y: f64) -> Result<()> {
    ctx.stroke_style = "#f6a94a".parse()?;
    ctx.set_line_width(3);
    ctx.line_cap = "round".parse()?;
    ctx.line_join = "round".parse()?;
    ctx.begin_path();
    ctx.arc(x + 15.0, y, 14, 0, TAU)?;
    ctx.move_to(x + 15.0, y - 7.0);
    ctx.line_to(x + 15.0, y);
    ctx.line_to(x + 21.0, y + 4.0);
    ctx.stroke();

    ctx.font = "22px sans-serif".parse()?;
    ctx.text_baseline = TextBaseline::Middle;
    ctx.fill_text("6 minute read", x + 44.0, y + 1.0);
    Ok(())
}

pub fn draw() -> Result<Context> {
    let photo = Image::from_bytes(PHOTOGRAPH)?;
    let mut ctx = Context::new(1200, 630)?;
    draw_backdrop(&mut ctx, &photo)?;
    draw_framed_photo(&mut ctx, &photo)?;
    draw_tag(&mut ctx, "BREWING", MARGIN, 92.0)?;
    draw_paragraphs(&mut ctx)?;
    draw_reading_time(&mut ctx, MARGIN, 520.0)?;
    Ok(ctx)
}

fn main() -> Result<()> {
    draw()?.save_png("card.png")?;
    println!("wrote card.png");
    Ok(())
}
