//! One draw is one composite: three ways to mask two circles by a bar, side by side in `source-in.png`.
//!
//! ```sh
//! cargo run --release --example source_in
//! ```

#[path = "gallery/sheet.rs"]
pub mod sheet;

use scumble::{CompositeOperation, Context, Result};
use std::f64::consts::TAU;

/// Nothing remains: the first fill keeps only its own overlap, which the second does not intersect.
pub fn draw_two_fills(ctx: &mut Context) -> Result<()> {
    ctx.fill_style = "crimson".parse()?;
    ctx.begin_path();
    ctx.arc(82, 80, 52, 0, TAU)?;
    ctx.fill();

    ctx.fill_style = "orange".parse()?;
    ctx.begin_path();
    ctx.arc(198, 80, 52, 0, TAU)?;
    ctx.fill();
    Ok(())
}

/// Both overlaps remain, but one fill has only one style.
pub fn draw_one_path(ctx: &mut Context) -> Result<()> {
    ctx.fill_style = "crimson".parse()?;
    build_circles_path(ctx)?;
    ctx.fill();
    Ok(())
}

/// Both overlaps remain, each in its own color: a layer combines any number of draws into one source.
pub fn draw_one_layer(ctx: &mut Context) -> Result<()> {
    ctx.layer(draw_two_fills)
}

fn build_circles_path(ctx: &mut Context) -> Result<()> {
    ctx.begin_path();
    ctx.arc(82, 80, 52, 0, TAU)?;
    ctx.move_to(250, 80);
    ctx.arc(198, 80, 52, 0, TAU)
}

/// Fills the bar, draws the circles under `operation`, and outlines all three.
pub fn render_panel(operation: CompositeOperation, draw_circles: fn(&mut Context) -> Result<()>) -> Result<Context> {
    let mut ctx = Context::new(280, 190)?;
    ctx.fill_style = "steelblue".parse()?;
    ctx.fill_rect(16, 80, 248, 84);

    ctx.global_composite_operation = operation;
    draw_circles(&mut ctx)?;

    ctx.global_composite_operation = CompositeOperation::SourceOver;
    ctx.stroke_style = "rgb(30 40 60 / 45%)".parse()?;
    build_circles_path(&mut ctx)?;
    ctx.rect(16.5, 80.5, 247, 83);
    ctx.stroke();
    Ok(ctx)
}

pub fn draw() -> Result<Context> {
    use CompositeOperation::{SourceIn, SourceOver};

    let panels = [
        ("source-over, two fills", render_panel(SourceOver, draw_two_fills)?.snapshot()),
        ("source-in, two fills", render_panel(SourceIn, draw_two_fills)?.snapshot()),
        ("source-in, one path", render_panel(SourceIn, draw_one_path)?.snapshot()),
        ("source-in, two fills in a layer", render_panel(SourceIn, draw_one_layer)?.snapshot()),
    ];
    sheet::draw_contact_sheet(&panels, 4)
}

fn main() -> Result<()> {
    draw()?.save_png("source-in.png")?;
    println!("wrote source-in.png");
    Ok(())
}
