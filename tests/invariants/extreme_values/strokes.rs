//! Strokes with distant points, and huge and tiny line widths.

use super::{HUGE, LARGE, add_polyline, coverage_tests, distance_from_center, is_in_range};
use scumble::{Context, LineCap, LineJoin, Path2D};
use std::f64::consts::{FRAC_PI_2, SQRT_2, TAU};

coverage_tests! {
    horizontal_line_between_distant_points: HUGE, |ctx, distance| {
        ctx.set_line_width(9);
        add_polyline(ctx, &[(-distance, 50.0), (distance, 50.0)]);
        ctx.stroke();
    } => |_, y| is_in_range(y, 45.5, 54.5);

    diagonal_line_between_distant_points: HUGE, |ctx, distance| {
        ctx.set_line_width(10);
        add_polyline(ctx, &[(-distance, -distance), (distance, distance)]);
        ctx.stroke();
    } => |x, y| (x - y).abs() < 5.0 * SQRT_2;

    spike_in_a_chart: HUGE, |ctx, distance| {
        ctx.set_line_width(4);
        ctx.line_join = LineJoin::Round;
        add_polyline(ctx, &[(0.0, 80.0), (30.0, 80.0), (30.0, -distance), (70.0, -distance), (70.0, 80.0), (100.0, 80.0)]);
        ctx.stroke();
    } => |x, y| ((x - 50.0).abs() - 20.0).min(0.0).hypot(y - 80.0) < 2.0 || (y < 80.0 && is_in_range((x - 50.0).abs(), 18, 22));

    diagonal_ray_with_a_round_cap: HUGE, |ctx, distance| {
        ctx.set_line_width(20);
        ctx.line_cap = LineCap::Round;
        add_polyline(ctx, &[(distance, distance), (50.0, 50.0)]);
        ctx.stroke();
    } => |x, y| distance_from_center(x, y) < 10.0 || (x + y > 100.0 && (x - y).abs() < 10.0 * SQRT_2);

    corner_of_a_huge_rectangle: HUGE, |ctx, distance| {
        ctx.set_line_width(6);
        ctx.stroke_rect(20, 30, distance, distance);
    } => |x, y| x > 17.0 && y > 27.0 && (x < 23.0 || y < 33.0);

    quadratic_with_a_distant_control_point: HUGE, |ctx, distance| {
        ctx.set_line_width(6);
        ctx.move_to(30, 50);
        ctx.quadratic_curve_to(50, distance, 70, 50);
        ctx.stroke();
    } => |x, y| y > 50.0 && is_in_range((x - 50.0).abs(), 17, 23);

    edge_of_a_huge_circle: &LARGE[1..], |ctx, distance| {
        ctx.set_line_width(7);
        ctx.arc(50.0 - distance * 0.6, 50.0 + distance * 0.8, distance, 0, TAU)?;
        ctx.stroke();
    } => |x, y| ((y - 50.0) * 0.8 - (x - 50.0) * 0.6).abs() < 3.5;

    short_arc_of_a_huge_circle: &LARGE[1..], |ctx, distance| {
        ctx.set_line_width(8);
        ctx.arc(50.0 - distance, 20, distance, 0, 60.0 / distance)?;
        ctx.stroke();
    } => |x, y| is_in_range(x, 46, 54) && is_in_range(y, 20, 80);

    huge_line_width_on_a_horizontal_line: &[1e5, 1e17, 1e300, f64::MAX], |ctx, width| {
        ctx.set_line_width(width);
        add_polyline(ctx, &[(30.5, 50.0), (50.0, 50.0), (60.5, 50.0)]);
        ctx.stroke();
    } => |x, _| is_in_range(x, 30.5, 60.5);

    huge_line_width_on_a_diagonal_line: HUGE, |ctx, width| {
        ctx.set_line_width(width);
        add_polyline(ctx, &[(30.0, 30.0), (60.0, 60.0)]);
        ctx.stroke();
    } => |x, y| is_in_range(x + y, 60, 120);

    huge_line_width_at_a_corner: HUGE, |ctx, width| {
        ctx.set_line_width(width);
        add_polyline(ctx, &[(40.0, 40.0), (60.0, 40.0), (60.0, 60.0)]);
        ctx.stroke();
    } => |x, y| is_in_range(x, 40, 60) || is_in_range(y, 40, 60) || (x > 60.0 && y < 40.0);

    huge_line_width_on_a_rectangle: HUGE, |ctx, width| {
        ctx.set_line_width(width);
        ctx.line_join = LineJoin::Bevel;
        ctx.stroke_rect(40, 40, 20, 20);
    } => |_, _| true;

    huge_line_width_on_a_circle: HUGE, |ctx, width| {
        ctx.set_line_width(width);
        ctx.arc(50, 50, 20, 0, TAU)?;
        ctx.stroke();
    } => |_, _| true;

    huge_line_width_on_a_distant_line: LARGE, |ctx, distance| {
        ctx.set_line_width(2.0 * distance);
        ctx.line_cap = LineCap::Round;
        add_polyline(ctx, &[(50.0, 40.5 + distance), (50.0, 2.0 * distance)]);
        ctx.stroke();
    } => |_, y| y > 40.5;

    huge_line_width_on_a_huge_circle: &[1e3, 1e5, 1e6], |ctx, distance| {
        ctx.set_line_width(2.0 * (distance - 30.0));
        ctx.arc(50, 50, distance, 0, TAU)?;
        ctx.stroke();
    } => |x, y| distance_from_center(x, y) > 30.0;

    stroke_wider_than_an_arc_covers_both_sectors: &[150.0, 1e3, 1e5, 1e10, 1e39], |ctx, width| {
        ctx.set_line_width(width + 40.0);
        ctx.arc(50, 50, 20, 0, FRAC_PI_2)?;
        ctx.stroke();
    } => |x, y| (x > 50.0) == (y > 50.0);

    wide_stroke_of_a_tiny_circle: &[1e1, 1e3, 1e5, 1e10], |ctx, divisor| {
        ctx.set_line_width(60.0 - 2.0 / divisor);
        ctx.arc(50, 50, divisor.recip(), 0, TAU)?;
        ctx.stroke();
    } => |x, y| distance_from_center(x, y) < 30.0;

    caps_on_a_tiny_line: LARGE, |ctx, divisor| {
        ctx.set_line_width(60);
        ctx.line_cap = LineCap::Round;
        add_polyline(ctx, &[(50.0, 50.0), (50.0 + 10.0 / divisor, 50.0)]);
        ctx.stroke();
    } => |x, y| distance_from_center(x, y) < 30.0;

    control_point_almost_at_the_start_point: &[1e-150, 1e-156, 1e-158, 3e-160, 1e-160, 1e-162], |ctx, tiny| {
        ctx.set_line_width(60);
        ctx.line_cap = LineCap::Round;
        ctx.move_to(0, 0);
        ctx.bezier_curve_to(tiny, tiny * 0.7, 0, tiny, tiny, 0);
        ctx.line_to(0, 50);
        ctx.stroke();
    } => |x, y| x.hypot((y - 50.0).max(0.0)) < 30.0;

    tiny_line_width_draws_nothing: HUGE, |ctx, distance| {
        ctx.set_line_width(distance.recip());
        ctx.line_join = LineJoin::Round;
        ctx.arc(50, 50, 30, 0, 5)?;
        ctx.line_to(3, 4);
        ctx.stroke();
    } => |_, _| false;

    miter_of_enormous_length: &[1e3, 1e5], |ctx, distance| {
        ctx.set_line_width(20);
        ctx.set_miter_limit(1e300);
        add_polyline(ctx, &[(-distance, 49.5), (20.0, 50.0), (-distance, 50.5)]);
        ctx.stroke();
    } => |_, y| is_in_range(y, 40, 60);

    huge_miter_limit_on_a_plain_corner: HUGE, |ctx, limit| {
        ctx.set_line_width(10);
        ctx.set_miter_limit(limit);
        ctx.stroke_rect(20, 20, 60, 60);
    } => |x, y| is_in_range((x - 50.0).abs().max((y - 50.0).abs()), 25, 35);
}

#[test]
fn hit_test_is_accurate_on_a_curve_that_is_huge_along_one_axis() {
    let ctx = Context::new(100, 100).unwrap();
    // It crosses the canvas at t = 1/3, where y is 4/9 of 35 + 47.
    let path = Path2D::from_svg("M1e100 35Q-1e100 47 2e12 0");
    let hits = [33.5, 35.8, 36.4, 37.1].map(|y| ctx.is_point_in_stroke_of(&path, 4, y));
    assert_eq!(hits, [false, false, true, false]);
}
