//! From an article on `globalCompositeOperation`, 颜色混合模式 (2024).
//!
//! A red and a blue square are the destination. What is drawn on top is the source.

use scumble::{CompositeOperation, Context, Result};
use std::f64::consts::TAU;

/// The default: the source covers the destination.
pub fn draw_source_over(ctx: &mut Context) -> Result<()> {
    draw_destination(ctx)?;
    ctx.global_composite_operation = CompositeOperation::SourceOver;
    fill_two_rects(ctx)
}

/// Only the overlap remains. The rest of the destination is cleared.
pub fn draw_source_in_one_rect(ctx: &mut Context) -> Result<()> {
    draw_destination(ctx)?;
    ctx.global_composite_operation = CompositeOperation::SourceIn;
    ctx.fill_style = "green".parse()?;
    ctx.fill_rect(50, 50, 100, 100);
    stroke_three_rects(ctx)
}

/// The yellow square overlaps nothing, so it clears the result of the green one.
pub fn draw_source_in_two_rects(ctx: &mut Context) -> Result<()> {
    draw_destination(ctx)?;
    ctx.global_composite_operation = CompositeOperation::SourceIn;
    fill_two_rects(ctx)?;
    stroke_four_rects(ctx)
}

/// Two paths are two composites as well.
pub fn draw_source_in_two_paths(ctx: &mut Context) -> Result<()> {
    draw_destination(ctx)?;
    ctx.global_composite_operation = CompositeOperation::SourceIn;
    ctx.fill_style = "green".parse()?;
    ctx.begin_path();
    add_square(ctx, 50);
    ctx.fill();

    ctx.fill_style = "yellow".parse()?;
    ctx.begin_path();
    add_square(ctx, 300);
    ctx.fill();
    stroke_four_rects(ctx)
}

/// One path with two subpaths is one composite.
pub fn draw_one_path(ctx: &mut Context, operation: CompositeOperation) -> Result<()> {
    draw_destination(ctx)?;
    ctx.global_composite_operation = operation;
    draw_source(ctx)?;
    stroke_four_rects(ctx)
}

/// The result of one composite is the destination of the next.
pub fn draw_source_in_twice(ctx: &mut Context) -> Result<()> {
    draw_destination(ctx)?;
    ctx.global_composite_operation = CompositeOperation::SourceIn;
    draw_source(ctx)?;

    ctx.global_composite_operation = CompositeOperation::SourceIn;
    ctx.fill_style = "cyan".parse()?;
    ctx.begin_path();
    ctx.arc(120, 120, 50, 0, TAU)?;
    ctx.fill();

    stroke_four_rects(ctx)?;
    ctx.begin_path();
    ctx.arc(120, 120, 50, 0, TAU)?;
    ctx.stroke();
    Ok(())
}

/// The overlap is the sum of the two colors.
pub fn draw_lighter(ctx: &mut Context) -> Result<()> {
    draw_destination(ctx)?;
    ctx.global_composite_operation = CompositeOperation::Lighter;
    ctx.fill_style = "green".parse()?;
    ctx.fill_rect(50, 50, 100, 100);

    ctx.global_composite_operation = CompositeOperation::SourceOver;
    ctx.stroke_style = "red".parse()?;
    ctx.stroke_rect(0, 0, 100, 100);
    ctx.stroke_style = "blue".parse()?;
    ctx.stroke_rect(180, 0, 100, 100);
    ctx.stroke_style = "green".parse()?;
    ctx.stroke_rect(50, 50, 100, 100);
    Ok(())
}

fn draw_destination(ctx: &mut Context) -> Result<()> {
    ctx.fill_style = "red".parse()?;
    ctx.fill_rect(0, 0, 100, 100);
    ctx.fill_style = "blue".parse()?;
    ctx.fill_rect(180, 0, 100, 100);
    Ok(())
}

fn draw_source(ctx: &mut Context) -> Result<()> {
    ctx.fill_style = "green".parse()?;
    ctx.begin_path();
    add_square(ctx, 50);
    add_square(ctx, 300);
    ctx.fill();
    Ok(())
}

fn fill_two_rects(ctx: &mut Context) -> Result<()> {
    ctx.fill_style = "green".parse()?;
    ctx.fill_rect(50, 50, 100, 100);
    ctx.fill_style = "yellow".parse()?;
    ctx.fill_rect(300, 50, 100, 100);
    Ok(())
}

fn add_square(ctx: &mut Context, left: i32) {
    ctx.move_to(left, 50);
    ctx.line_to(left, 150);
    ctx.line_to(left + 100, 150);
    ctx.line_to(left + 100, 50);
    ctx.line_to(left, 50);
}

/// Strokes the outlines of the four squares.
fn stroke_four_rects(ctx: &mut Context) -> Result<()> {
    stroke_three_rects(ctx)?;
    ctx.stroke_rect(300, 50, 100, 100);
    Ok(())
}

fn stroke_three_rects(ctx: &mut Context) -> Result<()> {
    ctx.global_composite_operation = CompositeOperation::SourceOver;
    ctx.stroke_style = "gray".parse()?;
    ctx.stroke_rect(0, 0, 100, 100);
    ctx.stroke_rect(180, 0, 100, 100);
    ctx.stroke_rect(50, 50, 100, 100);
    Ok(())
}
