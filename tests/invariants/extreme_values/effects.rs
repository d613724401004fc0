//! Huge and tiny blurs, and distant shadows.

use super::{HUGE, LARGE, add_polyline, coverage_tests, distance_from_center, is_in_range};
use scumble::{Color, Context, Gradient};
use std::f64::consts::TAU;

fn set_shadow(ctx: &mut Context, blur: f64, x: f64, y: f64) {
    ctx.shadow_color = Color::BLACK;
    ctx.set_shadow_blur(blur);
    ctx.set_shadow_offset_x(x);
    ctx.set_shadow_offset_y(y);
}

fn is_in_square(x: f64, y: f64) -> bool {
    is_in_range(x, 30, 70) && is_in_range(y, 30, 70)
}

coverage_tests! {
    huge_shadow_blur_spreads_a_shape_to_nothing: HUGE, |ctx, blur| {
        set_shadow(ctx, blur, 3.0, 3.0);
        ctx.arc(50, 50, 20, 0, TAU)?;
        ctx.fill();
    } => |x, y| distance_from_center(x, y) < 20.0;

    huge_filter_blur_spreads_a_shape_to_nothing: HUGE, |ctx, blur| {
        ctx.filter = format!("blur({blur:e}px)").parse()?;
        ctx.fill_rect(0, 0, 100, 100);
    } => |_, _| false;

    huge_blur_of_a_huge_shape_stops_at_512_pixels: &[1e4, 1e5, 1e10, 1e39], |ctx, blur| {
        set_shadow(ctx, blur, 0.0, 0.0);
        add_polyline(ctx, &[(-1e50, 50.0), (1e50, 50.0), (0.0, 1e50)]);
        ctx.fill();
    } => |_, y| if y > 50.0 { 1.0 } else { 0.5 + (y - 50.0) / (512.0 * TAU.sqrt()) };

    huge_filter_blur_of_the_whole_plane: &[1e3, 1e5, 1e10, 1e39], |ctx, blur| {
        ctx.filter = format!("blur({blur:e}px)").parse()?;
        ctx.fill_rect(-1e50, -1e50, 2e50, 2e50);
    } => |_, _| true;

    tiny_blurs_change_nothing: HUGE, |ctx, divisor| {
        set_shadow(ctx, divisor.recip(), 0.0, 0.0);
        ctx.filter = format!("blur({:e}px)", divisor.recip()).parse()?;
        ctx.fill_rect(30, 30, 40, 40);
    } => is_in_square;

    distant_shadow_does_not_affect_its_shape: HUGE, |ctx, distance| {
        set_shadow(ctx, 5.0, distance, -distance);
        ctx.filter = format!("drop-shadow({:e}px {distance:e}px 3px black)", -distance).parse()?;
        ctx.fill_rect(30, 30, 40, 40);
    } => is_in_square;

    shadow_of_a_distant_stroke: LARGE, |ctx, distance| {
        set_shadow(ctx, 0.01, distance, -distance);
        ctx.set_line_width(10);
        ctx.arc(50.0 - distance, 50.0 + distance, 30, 0, 7)?;
        ctx.move_to(0, -distance);
        ctx.stroke();
    } => |x, y| is_in_range(distance_from_center(x, y), 25, 35);

    shadow_of_a_distant_gradient: &[1e4, 1e6], |ctx, distance| {
        set_shadow(ctx, 0.0, distance, 0.0);
        let mut gradient = Gradient::linear(-distance, 0, 100.0 - distance, 0)?;
        gradient.add_color_stop(0, Color::TRANSPARENT)?;
        gradient.add_color_stop(1, Color::BLACK)?;
        ctx.fill_style = gradient.into();
        ctx.fill_rect(30.0 - distance, 30, 40, 40);
    } => |x, y| if is_in_square(x, y) { x / 100.0 } else { 0.0 };

    shadow_of_a_distant_image: &[1e4, 1e8], |ctx, distance| {
        let mut square = Context::new(40, 40)?;
        square.fill_rect(0, 0, 40, 40);
        set_shadow(ctx, 0.0, 0.0, distance);
        ctx.draw_image(&square.snapshot(), 30, 30.0 - distance)?;
    } => is_in_square;

    drop_shadow_of_a_distant_shape: &[1e3, 1e4, 1e7], |ctx, distance| {
        ctx.filter = format!("drop-shadow({distance}px 0 0 black)").parse()?;
        ctx.fill_rect(30.0 - distance, 30, 40, 40);
    } => is_in_square;

    shadow_of_a_distant_filtered_shape: &[1e3, 1e4, 1e7], |ctx, distance| {
        set_shadow(ctx, 0.0, distance, 0.0);
        ctx.filter = "invert(1)".parse()?;
        ctx.fill_rect(30.0 - distance, 30, 40, 40);
    } => is_in_square;

    shadow_of_a_distant_layer: &[1e3, 2e3, 1e4, 3e4], |ctx, distance| {
        set_shadow(ctx, 0.0, distance, 0.0);
        ctx.layer(|ctx| {
            ctx.fill_rect(30.0 - distance, 30, 40, 40);
            Ok(())
        })?;
    } => is_in_square;

    huge_amounts_in_color_filters: HUGE, |ctx, amount| {
        let names = ["brightness", "contrast", "saturate", "sepia", "opacity"];
        ctx.filter = names.map(|name| format!("{name}({amount:e}) hue-rotate({amount:e}deg)")).join(" ").parse()?;
        ctx.fill_rect(30, 30, 40, 40);
    } => is_in_square;
}

#[cfg(feature = "text")]
coverage_tests! {
    shadow_of_distant_text: &[1e4, 1e8], |ctx, distance| {
        ctx.set_fonts(scumble::Fonts::without_system());
        set_shadow(ctx, 0.0, distance, 0.0);
        ctx.font = "2000px sans-serif".parse()?;
        ctx.text_align = scumble::TextAlign::Center;
        ctx.fill_text("I", 50.0 - distance, 60);
    } => |_, y| y < 60.0;
}
