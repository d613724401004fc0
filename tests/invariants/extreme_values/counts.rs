//! Very many points, subpaths, saves, clips, stops, dashes and filters.

use super::{add_polyline, coverage_tests, distance_from_center, is_in_range};
use scumble::{Color, FillRule, Gradient, LineCap, LineJoin, Path2D};
use std::f64::consts::TAU;

fn iter_indices(count: f64) -> impl Iterator<Item = f64> {
    (0..count as u32).map(f64::from)
}

/// Pseudorandom points, uniform in the unit square.
fn generate_points(count: f64) -> impl Iterator<Item = (f64, f64)> {
    iter_indices(count).map(|index| ((index * index * 0.754_877_666).fract(), (index * index * 0.569_840_291).fract()))
}

coverage_tests! {
    circle_of_very_many_points: &[1e3, 2e5], |ctx, count| {
        iter_indices(count).map(|index| (index / count * TAU).sin_cos()).for_each(|(y, x)| ctx.line_to(50.0 + x * 20.0, 50.0 + y * 20.0));
        ctx.close_path();
        ctx.fill();
        ctx.set_line_width(20);
        ctx.stroke();
    } => |x, y| distance_from_center(x, y) < 30.0;

    dense_chart: &[1e4, 1e5], |ctx, count| {
        ctx.line_join = LineJoin::Bevel;
        iter_indices(count).for_each(|index| ctx.line_to(index / count * 120.0 - 10.0, 20.0 + index % 2.0 * 60.0));
        ctx.stroke();
    } => |_, y| is_in_range(y, 20, 80);

    random_polyline: &[2e4], |ctx, count| {
        ctx.set_line_width(2);
        generate_points(count).for_each(|(x, y)| ctx.line_to(x * 140.0 - 20.0, y * 140.0 - 20.0));
        ctx.stroke();
    } => |_, _| true;

    repeated_points: &[1e5], |ctx, count| {
        ctx.set_line_width(10);
        ctx.line_join = LineJoin::Round;
        for x in [10, 50, 90] {
            iter_indices(count).for_each(|_| ctx.line_to(x, 50));
        }
        ctx.stroke();
    } => |x, y| is_in_range(x, 10, 90) && is_in_range(y, 45, 55);

    winding_number_beyond_counter_range: &[128.0, 256.0, 512.0, 65_536.0], |ctx, count| {
        iter_indices(count).for_each(|_| ctx.rect(20.5, 20.25, 60, 10));
        ctx.fill();
    } => |x, y| is_in_range(x, 20.5, 80.5) && is_in_range(y, 20.25, 30.25);

    odd_number_of_circles: &[3.0, 257.0, 4097.0], |ctx, count| {
        for _ in iter_indices(count) {
            ctx.arc(50, 50, 30, 0, TAU)?;
        }
        ctx.fill_with_rule(FillRule::EvenOdd);
    } => |x, y| distance_from_center(x, y) < 30.0;

    nested_rectangles: &[256.0, 1024.0], |ctx, count| {
        iter_indices(count).map(|index| index / count * 40.0).for_each(|inset| ctx.rect(10.0 + inset, 10.0 + inset, 80.0 - inset * 2.0, 80.0 - inset * 2.0));
        ctx.fill();
    } => |x, y| is_in_range(x, 10, 90) && is_in_range(y, 10, 90);

    vertical_slivers_accumulate: &[4.0, 16.0, 64.0, 100.0, 256.0], |ctx, count_per_pixel| {
        iter_indices(count_per_pixel * 100.0).for_each(|index| ctx.rect(index / count_per_pixel, 40, 0.25 / count_per_pixel, 8));
        ctx.fill();
    } => |_, y| if is_in_range(y, 40, 48) { 0.25 } else { 0.0 };

    horizontal_slivers_accumulate: &[4.0, 16.0, 64.0, 100.0, 256.0], |ctx, count_per_pixel| {
        iter_indices(count_per_pixel * 100.0).for_each(|index| ctx.rect(40, index / count_per_pixel, 8, 0.25 / count_per_pixel));
        ctx.fill();
    } => |x, _| if is_in_range(x, 40, 48) { 0.25 } else { 0.0 };

    very_many_dots: &[5e4], |ctx, count| {
        for (x, y) in generate_points(count) {
            ctx.move_to(x * 110.0 - 2.0, y * 110.0 - 5.0);
            ctx.arc(x * 110.0 - 5.0, y * 110.0 - 5.0, 3, 0, TAU)?;
        }
        ctx.fill();
    } => |_, _| true;

    very_many_distant_subpaths: &[2e4], |ctx, count| {
        for index in iter_indices(count) {
            ctx.move_to(1e9 + index * 1e6, 50);
            ctx.arc(50, 50, 1e9 + index * 1e6, 0, TAU)?;
        }
        ctx.set_line_width(10);
        add_polyline(ctx, &[(0.0, 50.0), (100.0, 50.0)]);
        ctx.set_line_dash([10, 10]);
        ctx.stroke();
    } => |x, y| is_in_range(y, 45, 55) && x % 20.0 < 10.0;

    very_many_curves_with_a_huge_line_width: &[1e5, 1e10, 1e39], |ctx, width| {
        ctx.set_line_width(width);
        ctx.line_cap = LineCap::Round;
        ctx.line_join = LineJoin::Round;
        generate_points(2000.0).for_each(|(x, y)| ctx.quadratic_curve_to(y * 100.0, x * 100.0, x * 100.0, y * 100.0));
        ctx.stroke();
    } => |_, _| true;

    huge_curves_with_a_huge_line_width: &[1e7, 1e12, 1e39], |ctx, distance| {
        ctx.set_line_width(distance * 4.0);
        ctx.line_cap = LineCap::Round;
        ctx.line_join = LineJoin::Round;
        generate_points(300.0).for_each(|(x, y)| ctx.quadratic_curve_to(y * distance, -x * distance, x * distance, y * distance));
        ctx.stroke();
    } => |_, _| true;

    path_repeatedly_added_to_itself: &[15.0], |ctx, count| {
        let mut path = Path2D::from_svg("M20 20h60v10h-60z");
        iter_indices(count).for_each(|_| path.add_path(&path.clone()));
        ctx.fill_path(&path);
    } => |x, y| is_in_range(x, 20, 80) && is_in_range(y, 20, 30);

    very_many_saves_and_more_restores: &[2e5], |ctx, count| {
        ctx.translate(20, 20);
        for _ in iter_indices(count) {
            ctx.save();
            ctx.rotate(1);
        }
        iter_indices(count * 2.0).for_each(|_| ctx.restore());
        ctx.fill_rect(0, 0, 60, 60);
    } => |x, y| is_in_range(x, 20, 80) && is_in_range(y, 20, 80);

    very_many_saved_clips: &[1e4], |ctx, count| {
        for index in iter_indices(count) {
            ctx.save();
            ctx.begin_path();
            add_polyline(ctx, &[(20.0, 20.0), (80.0, 20.0), (80.0, 80.0), (50.0, 95.0 + index), (20.0, 80.0)]);
            ctx.rect(20, 80, 60, 20);
            ctx.clip();
        }
        ctx.fill_rect(0, 0, 100, 70);
    } => |x, y| is_in_range(x, 20, 80) && is_in_range(y, 20, 70);

    more_clips_in_one_frame_than_sixteen_bits_count: &[7e4], |ctx, count| {
        for index in iter_indices(count) {
            ctx.save();
            ctx.begin_path();
            ctx.rect(index % 50.0, (index / 50.0).floor() % 100.0, 1, 1);
            ctx.clip();
            ctx.fill_rect(0, 0, 100, 100);
            ctx.restore();
        }
    } => |x, _| x < 50.0;

    very_many_stops_in_descending_order: &[2e5], |ctx, count| {
        let mut gradient = Gradient::linear(0, 0, 100, 100)?;
        for offset in iter_indices(count).map(|index| 1.0 - index / count) {
            gradient.add_color_stop(offset, Color::BLACK.with_alpha(offset))?;
        }
        ctx.fill_style = gradient.into();
        ctx.fill_rect(0, 0, 100, 100);
    } => |x, y| (x + y) / 200.0;

    very_long_dash_list_on_many_subpaths: &[1e5], |ctx, count| {
        ctx.set_line_dash(iter_indices(count).map(|_| 10));
        ctx.set_line_dash_offset(count * 5.0);
        iter_indices(1e4).for_each(|index| add_polyline(ctx, &[(0.0, index / 100.0), (100.0, index / 100.0)]));
        ctx.stroke();
    } => |x, _| x % 20.0 < 10.0;

    dashed_chart: &[1e5], |ctx, count| {
        ctx.set_line_width(10);
        ctx.set_line_dash([10, 10]);
        iter_indices(count + 1.0).for_each(|index| ctx.line_to(index / count * 100.0, 50));
        ctx.stroke();
    } => |x, y| is_in_range(y, 45, 55) && x % 20.0 < 10.0;

    dense_dots_along_a_random_polyline: &[300.0, 3000.0], |ctx, count| {
        ctx.line_cap = LineCap::Round;
        ctx.line_join = LineJoin::Round;
        ctx.set_line_width(20);
        ctx.set_line_dash([0.0, 0.2]);
        generate_points(count).for_each(|(x, y)| ctx.line_to(x * 140.0 - 20.0, y * 140.0 - 20.0));
        ctx.stroke();
    } => |_, _| true;

    star_of_very_many_spikes: &[1e3, 3e4], |ctx, count| {
        for (y, x) in iter_indices(count).map(|index| (index / count * TAU).sin_cos()) {
            add_polyline(ctx, &[(50.0 - x * 1e9, 50.0 - y * 1e9), (50.0 + x * 1e9, 50.0 + y * 1e9)]);
        }
        ctx.stroke();
    } => |_, _| true;

    very_many_zero_length_subpaths: &[2e5], |ctx, count| {
        ctx.line_cap = LineCap::Square;
        ctx.set_line_width(2);
        for (x, y) in generate_points(count) {
            ctx.move_to(21.0 + (x * 59.0).floor(), 21.0 + (y * 59.0).floor());
            ctx.close_path();
        }
        ctx.stroke();
        ctx.fill();
    } => |x, y| is_in_range(x, 20, 80) && is_in_range(y, 20, 80);

    very_many_huge_shadows: &[100.0], |ctx, count| {
        ctx.shadow_color = Color::BLACK;
        ctx.set_shadow_blur(1e5);
        add_polyline(ctx, &[(-1e9, -1e9), (1e9, -1e9), (0.0, 1e9)]);
        iter_indices(count).for_each(|_| ctx.fill());
    } => |_, _| true;

    very_long_filter: &[2000.0], |ctx, count| {
        ctx.filter = "invert(1) drop-shadow(0 0 0 red) ".repeat(count as usize).parse()?;
        ctx.fill_rect(20, 20, 60, 60);
    } => |x, y| is_in_range(x, 20, 80) && is_in_range(y, 20, 80);

    long_filter_of_huge_blurs: &[10.0, 300.0], |ctx, count| {
        ctx.filter = "blur(1000px) ".repeat(count as usize).parse()?;
        ctx.fill_rect(20, 20, 20, 20);
    } => |_, _| false;
}
