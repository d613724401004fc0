//! Contact sheets of the composite operations.

use crate::examples::source_in::sheet::draw_contact_sheet;
use scumble::CompositeOperation::{self, Multiply};
use scumble::{Context, Gradient, Result};
use std::f64::consts::TAU;

/// An orange circle on a blue square.
pub fn draw_porter_duff_sheet() -> Result<Context> {
    draw_sheet(split_operations().0, 6, |operation| {
        let mut ctx = Context::new(150, 130)?;
        ctx.fill_style = "#1d4ed8".parse()?;
        ctx.fill_rect(14, 12, 78, 78);
        ctx.global_composite_operation = operation;
        ctx.fill_style = "#f97316".parse()?;
        ctx.arc(94, 76, 43, 0, TAU)?;
        ctx.fill();
        Ok(ctx)
    })
}

/// A conic gradient on a linear gradient from dark blue to pale yellow.
pub fn draw_blend_mode_sheet() -> Result<Context> {
    let backdrop = add_color_stops(Gradient::linear(12, 0, 172, 0)?, &["#0b1240", "#0e8f9b", "#fff3c4"])?;
    let source =
        add_color_stops(Gradient::conic(0, 92, 72)?, &["#f43f5e", "#fbbf24", "#22c55e", "#6366f1", "#f43f5e"])?;
    draw_sheet(split_operations().1, 5, |operation| {
        let mut ctx = Context::new(184, 130)?;
        ctx.fill_style = (&backdrop).into();
        ctx.fill_rect(12, 10, 160, 88);
        ctx.global_composite_operation = operation;
        ctx.fill_style = (&source).into();
        ctx.arc(92, 72, 50, 0, TAU)?;
        ctx.fill();
        Ok(ctx)
    })
}

/// Splits the operations into the Porter-Duff operators and the blend modes.
fn split_operations() -> (&'static [CompositeOperation], &'static [CompositeOperation]) {
    let all = CompositeOperation::ALL;
    all.split_at(all.iter().take_while(|operation| **operation != Multiply).count())
}

fn draw_sheet(
    operations: &[CompositeOperation],
    column_count: u32,
    draw_cell: impl Fn(CompositeOperation) -> Result<Context>,
) -> Result<Context> {
    let images = operations.iter().map(|&operation| Ok((operation.as_str(), draw_cell(operation)?.snapshot())));
    draw_contact_sheet(&images.collect::<Result<Vec<_>>>()?, column_count)
}

fn add_color_stops(mut gradient: Gradient, colors: &[&str]) -> Result<Gradient> {
    for (index, color) in colors.iter().enumerate() {
        gradient.add_color_stop(index as f64 / (colors.len() - 1) as f64, color.parse()?)?;
    }
    Ok(gradient)
}
