//! Execution of calls on a context.

use super::{Call, Paint, get_test_image};
use scumble::{Color, Context, Gradient, Path2D, Pattern, Result, Style};

/// Executes each call, and continues after one that returns an error.
pub fn execute_calls(ctx: &mut Context, calls: &[Call]) {
    for call in calls {
        let _ignored_error = execute_call(ctx, call);
    }
}

/// A context and a `Path2D` have the same methods, and no trait in common.
macro_rules! add_to_path {
    ($path:expr, $call:expr) => {
        match *$call {
            Call::MoveTo([x, y]) => $path.move_to(x, y),
            Call::LineTo([x, y]) => $path.line_to(x, y),
            Call::Quadratic([x1, y1, x, y]) => $path.quadratic_curve_to(x1, y1, x, y),
            Call::Bezier([x1, y1, x2, y2, x, y]) => $path.bezier_curve_to(x1, y1, x2, y2, x, y),
            Call::Ellipse {
                center: [x, y],
                radii: [radius_x, radius_y],
                rotation,
                angles: [from, to],
                counterclockwise,
            } => $path.ellipse_with_direction(x, y, radius_x, radius_y, rotation, from, to, counterclockwise)?,
            Call::ArcTo([x1, y1, x2, y2, radius]) => $path.arc_to(x1, y1, x2, y2, radius)?,
            Call::Rect([x, y, width, height]) => $path.rect(x, y, width, height),
            Call::RoundRect([x, y, width, height], radii) => $path.round_rect(x, y, width, height, radii)?,
            Call::ClosePath => $path.close_path(),
            ref other => unreachable!("{other:?} is not part of a path"),
        }
    };
}

fn execute_call(ctx: &mut Context, call: &Call) -> Result<()> {
    match *call {
        Call::Save => ctx.save(),
        Call::Restore => ctx.restore(),
        Call::Transform([a, b, c, d, e, f]) => ctx.transform(a, b, c, d, e, f),
        Call::ResetTransform => ctx.reset_transform(),
        Call::Operation(operation) => ctx.global_composite_operation = operation,
        Call::Alpha(alpha) => ctx.set_global_alpha(alpha),
        Call::Paint(ref paint) => {
            ctx.fill_style = create_style(paint)?;
            ctx.stroke_style = ctx.fill_style.clone();
        }
        Call::Smoothing(quality) => {
            ctx.image_smoothing_enabled = quality.is_some();
            ctx.image_smoothing_quality = quality.unwrap_or_default();
        }
        Call::LineStyle { width, cap, join, miter_limit } => {
            ctx.line_cap = cap;
            ctx.line_join = join;
            ctx.set_line_width(width);
            ctx.set_miter_limit(miter_limit);
        }
        Call::Dash { ref lengths, offset } => {
            ctx.set_line_dash(lengths);
            ctx.set_line_dash_offset(offset);
        }
        Call::Shadow { color, blur, offset: [x, y] } => {
            ctx.shadow_color = Color::from_rgba8(color);
            ctx.set_shadow_blur(blur);
            ctx.set_shadow_offset_x(x);
            ctx.set_shadow_offset_y(y);
        }
        Call::Filter(ref text) => ctx.filter = text.parse()?,
        Call::BeginPath => ctx.begin_path(),
        Call::Fill(rule) => ctx.fill_with_rule(rule),
        Call::Stroke => ctx.stroke(),
        Call::Clip(rule) => ctx.clip_with_rule(rule),
        Call::FillRect([x, y, width, height]) => ctx.fill_rect(x, y, width, height),
        Call::StrokeRect([x, y, width, height]) => ctx.stroke_rect(x, y, width, height),
        Call::ClearRect([x, y, width, height]) => ctx.clear_rect(x, y, width, height),
        Call::DrawPath(ref calls, matrix) => {
            let mut part = Path2D::new();
            let mut path = Path2D::new();
            for call in calls {
                add_to_path!(part, call);
            }
            path.add_path_with_transform(&part, matrix.into());
            ctx.fill_path(&path);
            ctx.stroke_path(&path);
        }
        Call::DrawImage {
            is_test_image,
            source: [left, top, source_width, source_height],
            target: [x, y, width, height],
        } => {
            let image = if is_test_image { get_test_image().clone() } else { ctx.snapshot() };
            ctx.draw_image_with_source(&image, left, top, source_width, source_height, x, y, width, height)?;
        }
        Call::Text { text, size, position, max_width, is_stroked } => {
            draw_text(ctx, text, size, position, max_width, is_stroked)?
        }
        Call::Layer(ref calls) => ctx.layer(|ctx| {
            execute_calls(ctx, calls);
            Ok(())
        })?,
        Call::HitTest([x, y]) => _ = (ctx.is_point_in_path(x, y), ctx.is_point_in_stroke(x, y)),
        Call::ReadPixel([x, y]) => _ = ctx.pixel(x, y),
        Call::MovePixels([left, top, width, height], [x, y]) => {
            let data = ctx.get_image_data(left, top, width, height)?;
            ctx.put_image_data(&data, x, y);
        }
        Call::Reset => ctx.reset(),
        _ => add_to_path!(ctx, call),
    }
    Ok(())
}

fn create_style(paint: &Paint) -> Result<Style> {
    let (mut gradient, stops) = match *paint {
        Paint::Color(rgba) => return Ok(Color::from_rgba8(rgba).into()),
        Paint::Linear([x0, y0, x1, y1], ref stops) => (Gradient::linear(x0, y0, x1, y1)?, stops),
        Paint::Radial([x0, y0, r0, x1, y1, r1], ref stops) => (Gradient::radial(x0, y0, r0, x1, y1, r1)?, stops),
        Paint::Conic([angle, x, y], ref stops) => (Gradient::conic(angle, x, y)?, stops),
        Paint::Pattern(repetition, matrix) => {
            let mut pattern = Pattern::new(get_test_image(), repetition)?;
            pattern.set_transform(matrix.into());
            return Ok(pattern.into());
        }
    };
    for &(offset, rgba) in stops {
        gradient.add_color_stop(offset, Color::from_rgba8(rgba))?;
    }
    Ok(gradient.into())
}

#[cfg(feature = "text")]
fn draw_text(
    ctx: &mut Context,
    text: &str,
    size: f64,
    [x, y]: [f64; 2],
    max_width: f64,
    is_stroked: bool,
) -> Result<()> {
    use std::sync::LazyLock;
    static FONTS: LazyLock<scumble::Fonts> = LazyLock::new(|| {
        let fonts = scumble::Fonts::without_system();
        fonts.register_bytes(*include_bytes!("../../../fixtures/fonts/NotoColorEmoji-Layers.ttf")).unwrap();
        fonts
    });
    if ctx.fonts().families().is_empty() {
        ctx.set_fonts(FONTS.clone());
    }
    ctx.font = format!("{size:e}px sans-serif").parse()?;
    if is_stroked {
        ctx.stroke_text_with_max_width(text, x, y, max_width);
    } else {
        ctx.fill_text_with_max_width(text, x, y, max_width);
    }
    Ok(())
}

#[cfg(not(feature = "text"))]
fn draw_text(_: &mut Context, _: &str, _: f64, _: [f64; 2], _: f64, _: bool) -> Result<()> {
    Ok(())
}
