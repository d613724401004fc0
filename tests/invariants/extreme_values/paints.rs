//! Gradients, patterns, images and text of extreme sizes.

use super::{HUGE, LARGE, coverage_tests, distance_from_center, is_in_range};
use scumble::{Color, Context, Gradient, Image, ImageData, ImageSmoothingQuality, Matrix, Pattern, Repetition, Result};
use std::f64::consts::TAU;

/// Fills the canvas with a gradient from transparent to black.
fn fill_with_alpha_ramp(ctx: &mut Context, mut gradient: Gradient) -> Result<()> {
    gradient.add_color_stop(0, Color::TRANSPARENT)?;
    gradient.add_color_stop(1, Color::BLACK)?;
    ctx.fill_style = gradient.into();
    ctx.fill_rect(0, 0, 100, 100);
    Ok(())
}

/// A black pixel, and a transparent one to its right.
fn create_two_pixel_image() -> Image {
    Image::from(&ImageData::from_vec(2, 1, vec![0, 0, 0, 255, 0, 0, 0, 0]).unwrap())
}

fn fill_with_pattern(ctx: &mut Context, transform: Matrix) -> Result<()> {
    let mut pattern = Pattern::new(&create_two_pixel_image(), Repetition::Repeat)?;
    pattern.set_transform(transform);
    ctx.fill_style = pattern.into();
    ctx.fill_rect(0, 0, 100, 100);
    Ok(())
}

coverage_tests! {
    huge_linear_gradient: HUGE, |ctx, distance| {
        fill_with_alpha_ramp(ctx, Gradient::linear(-distance, -distance, distance, distance)?)?;
    } => |_, _| 0.5;

    tiny_linear_gradient: LARGE, |ctx, distance| {
        fill_with_alpha_ramp(ctx, Gradient::linear(40, 0, 40.0 + distance.recip(), 0)?)?;
    } => |x, _| x > 40.0;

    linear_gradient_displaced_along_its_isolines: HUGE, |ctx, distance| {
        fill_with_alpha_ramp(ctx, Gradient::linear(0, distance, 100, distance)?)?;
    } => |x, _| x / 100.0;

    past_the_end_of_a_distant_gradient: HUGE, |ctx, distance| {
        fill_with_alpha_ramp(ctx, Gradient::linear(-2.0 * distance, 0, -distance, 0)?)?;
    } => |_, _| true;

    hard_stop_in_a_huge_gradient: LARGE, |ctx, distance| {
        let mut gradient = Gradient::linear(40.0 - distance, 0, 40.0 + distance, 0)?;
        gradient.add_color_stop(0.5, Color::TRANSPARENT)?;
        gradient.add_color_stop(0.5, Color::BLACK)?;
        fill_with_alpha_ramp(ctx, gradient)?;
    } => |x, _| x > 40.0;

    huge_radial_gradient: HUGE, |ctx, distance| {
        fill_with_alpha_ramp(ctx, Gradient::radial(distance, 0, 0, distance, 0, 2.0 * distance)?)?;
    } => |_, _| 0.5;

    tiny_radial_gradient: HUGE, |ctx, distance| {
        fill_with_alpha_ramp(ctx, Gradient::radial(50, 50, 0, 50, 50, distance.recip())?)?;
    } => |_, _| true;

    thin_radial_gradient_of_a_huge_radius: &[1e5, 1e7], |ctx, distance| {
        fill_with_alpha_ramp(ctx, Gradient::radial(50, -distance, distance, 50, -distance, distance + 100.0)?)?;
    } => |_, y| y / 100.0;

    radial_gradient_toward_a_distant_circle: &LARGE[1..], |ctx, distance| {
        let mut gradient = Gradient::radial(50, 50, 20, distance, 50, 20)?;
        gradient.add_color_stop(0, Color::BLACK)?;
        ctx.fill_style = gradient.into();
        ctx.fill_rect(0, 0, 100, 100);
    } => |_, y| is_in_range(y, 30, 70);

    conic_gradient_with_a_distant_center: HUGE, |ctx, distance| {
        fill_with_alpha_ramp(ctx, Gradient::conic(0, distance, -distance)?)?;
    } => |_, _| 0.375;

    conic_gradient_at_a_huge_angle: &[1e5, 1e7, 1e10], |ctx, turn_count| {
        fill_with_alpha_ramp(ctx, Gradient::conic(turn_count * TAU, -10, -10)?)?;
    } => |x, y| (y + 10.0).atan2(x + 10.0) / TAU;

    pattern_from_a_distant_origin: LARGE, |ctx, distance| {
        ctx.image_smoothing_enabled = false;
        fill_with_pattern(ctx, Matrix::IDENTITY.translate(-distance, distance).scale(10, 10))?;
    } => |x, _| x % 20.0 < 10.0;

    huge_pattern: &HUGE[..7], |ctx, scale| {
        ctx.image_smoothing_enabled = false;
        fill_with_pattern(ctx, Matrix::IDENTITY.translate(40, 0).scale(scale, scale))?;
    } => |x, _| x > 40.0;

    tiny_pattern_is_its_average: HUGE, |ctx, scale| {
        ctx.image_smoothing_quality = ImageSmoothingQuality::High;
        fill_with_pattern(ctx, Matrix::IDENTITY.rotate(1).scale(scale.recip(), scale.recip()))?;
    } => |_, _| 0.5;

    corner_of_a_huge_image: HUGE, |ctx, distance| {
        ctx.draw_image_with_size(&create_two_pixel_image(), 30, 40, distance, distance)?;
    } => |x, y| x > 30.0 && y > 40.0;

    center_of_a_huge_image: LARGE, |ctx, distance| {
        ctx.image_smoothing_enabled = false;
        ctx.draw_image_with_size(&create_two_pixel_image(), 40.0 - distance, -distance, 2.0 * distance, 2.0 * distance)?;
    } => |x, _| x < 40.0;

    tiny_part_of_an_image: HUGE, |ctx, distance| {
        ctx.draw_image_with_source(&create_two_pixel_image(), 0.25, 0.5, distance.recip(), distance.recip(), 20, 20, 60, 60)?;
    } => |x, y| is_in_range(x, 20, 80) && is_in_range(y, 20, 80);

    tiny_part_at_the_corner_of_a_pixel: HUGE, |ctx, distance| {
        for (&quality, y) in ImageSmoothingQuality::ALL.iter().zip([20, 40, 60]) {
            ctx.image_smoothing_quality = quality;
            ctx.draw_image_with_source(&create_two_pixel_image(), 0, 0, distance.recip(), distance.recip(), 20, y, 60, 20)?;
        }
    } => |x, y| is_in_range(x, 20, 80) && is_in_range(y, 20, 80);

    source_rectangle_much_larger_than_the_image: HUGE, |ctx, distance| {
        ctx.image_smoothing_enabled = false;
        ctx.draw_image_with_source(&create_two_pixel_image(), 0, 0, distance, distance, 20, 20, distance * 30.0, distance * 30.0)?;
    } => |x, y| is_in_range(x, 20, 50) && is_in_range(y, 20, 50);

    image_data_at_distant_coordinates: HUGE, |ctx, distance| {
        let black = ImageData::from_vec(60, 60, [0, 0, 0, 255].repeat(3600))?;
        ctx.put_image_data(&black, distance, -distance);
        ctx.put_image_data_with_dirty_rect(&black, 20, 20, -distance, -distance, 2.0 * distance, 2.0 * distance);
        assert_eq!(ctx.get_image_data(-distance, distance, 1, 1)?.data(), [0; 4]);
    } => |x, y| is_in_range(x, 20, 80) && is_in_range(y, 20, 80);

    tiny_image_draws_nothing: HUGE, |ctx, distance| {
        ctx.draw_image_with_size(&create_two_pixel_image(), 30, 40, distance.recip(), 50)?;
    } => |_, _| false;

    gradient_under_a_huge_scale: HUGE, |ctx, scale| {
        ctx.rect(0, 0, 100, 100);
        ctx.scale(scale, scale);
        fill_with_alpha_ramp(ctx, Gradient::radial(50.0 / scale, 50.0 / scale, 0, 50.0 / scale, 50.0 / scale, 80.0 / scale)?)?;
    } => |x, y| distance_from_center(x, y) / 80.0;
}

#[cfg(feature = "text")]
coverage_tests! {
    inside_of_a_huge_glyph: &[1e4], |ctx, size| {
        ctx.set_fonts(scumble::Fonts::without_system());
        ctx.font = format!("{size}px sans-serif").parse()?;
        ctx.text_align = scumble::TextAlign::Center;
        ctx.fill_text("I", 50, 60);
    } => |_, y| y < 60.0;

    inside_of_a_hugely_scaled_glyph: HUGE, |ctx, scale| {
        ctx.set_fonts(scumble::Fonts::without_system());
        ctx.text_align = scumble::TextAlign::Center;
        ctx.translate(50, 60);
        ctx.scale(scale, scale);
        ctx.fill_text("I", 0, 0);
    } => |_, y| y < 60.0;

    very_long_string: &[1e5], |ctx, count| {
        ctx.set_fonts(scumble::Fonts::without_system());
        ctx.font = "2000px sans-serif".parse()?;
        ctx.text_align = scumble::TextAlign::Center;
        ctx.fill_text("I".repeat(count as usize + 1), 50, 60);
    } => |_, y| y < 60.0;

    huge_glyph_spacing: &[1e5, 1e10, 1e30], |ctx, distance| {
        ctx.set_fonts(scumble::Fonts::without_system());
        ctx.font = "2000px sans-serif".parse()?;
        ctx.letter_spacing = scumble::Spacing::px(distance);
        ctx.fill_text("III", -230, 60);
    } => |_, y| y < 60.0;

    glyph_with_a_huge_line_width: HUGE, |ctx, width| {
        ctx.set_fonts(scumble::Fonts::without_system());
        ctx.set_line_width(width);
        ctx.stroke_text("Sog", 40, 50);
    } => |_, _| true;

    distant_and_tiny_text_draws_nothing: HUGE, |ctx, distance| {
        ctx.set_fonts(scumble::Fonts::without_system());
        ctx.fill_text("distance", distance, -distance);
        ctx.fill_text_with_max_width("narrow", 50, 50, distance.recip());
        ctx.font = format!("{:e}px sans-serif", distance.recip()).parse()?;
        ctx.fill_text("tiny", 50, 50);
    } => |_, _| false;
}
