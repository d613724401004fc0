//! From an article on the Corona game engine's blend modes, Blend Mode-Corona混合特效.

use scumble::{Color, Context, Result};
use std::f64::consts::TAU;

/// Two circles and a rectangle on a dark background, each under `mode`, which is Corona's name for an operator.
pub fn draw_blend_mode(ctx: &mut Context, mode: &str) -> Result<()> {
    ctx.fill_style = Color::rgb(34, 34, 44).into();
    ctx.fill_rect(0, 0, 320, 200);

    ctx.global_composite_operation = mode.parse()?;
    ctx.fill_style = Color::rgb(255, 51, 51).into();
    ctx.begin_path();
    ctx.arc(160, 96, 40, 0, TAU)?;
    ctx.fill();

    ctx.fill_style = Color::rgb(0, 153, 51).into();
    ctx.begin_path();
    ctx.arc(216, 96, 40, 0, TAU)?;
    ctx.fill();

    ctx.fill_style = Color::rgb(102, 153, 204).into();
    ctx.fill_rect(160, 76, 60, 40);

    #[cfg(feature = "text")]
    {
        ctx.global_composite_operation = "normal".parse()?;
        ctx.fill_style = Color::WHITE.into();
        ctx.font = "20px sans-serif".parse()?;
        ctx.text_baseline = scumble::TextBaseline::Top;
        ctx.fill_text(mode, 190, 136);
    }
    Ok(())
}
