//! The README's banner.

use scumble::{Context, ImageSmoothingQuality, Result};

const WIDTH: u32 = 560;
const HEIGHT: u32 = 294;
const GAP: u32 = 16;

/// Draws the examples' canvases in a row, with rounded corners.
pub fn draw_banner<const COUNT: usize>(canvases: [Context; COUNT]) -> Result<Context> {
    let mut ctx = Context::new((WIDTH + GAP) * COUNT as u32 - GAP, HEIGHT)?;
    ctx.image_smoothing_quality = ImageSmoothingQuality::High;
    ctx.stroke_style = "rgb(128 128 128 / 35%)".parse()?;
    ctx.set_line_width(3);
    for mut canvas in canvases {
        ctx.save();
        ctx.begin_path();
        ctx.round_rect(0, 0, WIDTH, HEIGHT, 14)?;
        ctx.clip();
        ctx.draw_image_with_size(&canvas.snapshot(), 0, 0, WIDTH, HEIGHT)?;
        ctx.stroke();
        ctx.restore();
        ctx.translate(WIDTH + GAP, 0);
    }
    Ok(ctx)
}
