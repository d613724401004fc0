//! Fills and clips with distant points.

use super::{HUGE, LARGE, add_polyline, coverage_tests, distance_from_center, is_in_range};
use scumble::{CompositeOperation, FillRule, Path2D};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

coverage_tests! {
    edge_between_distant_points: HUGE, |ctx, distance| {
        add_polyline(ctx, &[(-2.0 * distance, -distance), (2.0 * distance, distance), (-distance, distance)]);
        ctx.fill();
    } => |x, y| y > x / 2.0;

    wedge_to_distant_points: HUGE, |ctx, distance| {
        add_polyline(ctx, &[(50.0, 50.0), (distance, distance / 20.0), (-distance / 3.0, distance)]);
        ctx.fill();
    } => |x, y| y - 50.0 > (x - 50.0) / 20.0 && y - 50.0 > (50.0 - x) * 3.0;

    rectangle_from_a_near_corner: &[1e10, 1e39, 1e300, f64::MAX], |ctx, distance| {
        ctx.fill_rect(60.5, 30.25, distance, distance);
        ctx.fill_rect(20.5, 70.25, -distance, -distance);
    } => |x, y| (x > 60.5 && y > 30.25) || (x < 20.5 && y < 70.25);

    rotated_rectangle_from_a_near_corner: HUGE, |ctx, distance| {
        ctx.translate(50, 50);
        ctx.rotate(FRAC_PI_4);
        ctx.fill_rect(0, 0, distance, distance / 7.0);
    } => |x, y| y - 50.0 > (x - 50.0).abs();

    rotated_band: LARGE, |ctx, distance| {
        ctx.rotate(FRAC_PI_4);
        ctx.fill_rect(-distance, 10, 2.0 * distance, 20);
    } => |x, y| is_in_range((y - x) * FRAC_PI_4.sin(), 10, 30);

    shapes_that_enclose_the_canvas: HUGE, |ctx, distance| {
        ctx.rotate(1);
        ctx.rect(-distance, -distance, 2.0 * distance, 2.0 * distance);
        ctx.clip();
        ctx.begin_path();
        ctx.round_rect(-distance, -distance, 2.0 * distance, 2.0 * distance, distance / 2.0)?;
        ctx.clip();
        ctx.begin_path();
        ctx.arc(50, 50, distance, 0, TAU)?;
        ctx.fill();
    } => |_, _| true;

    hole_in_a_huge_circle: HUGE, |ctx, distance| {
        ctx.arc(50, 50, distance, 0, TAU)?;
        ctx.move_to(80, 50);
        ctx.arc(50, 50, 30, 0, TAU)?;
        ctx.fill_with_rule(FillRule::EvenOdd);
    } => |x, y| distance_from_center(x, y) > 30.0;

    clearing_to_distant_points: HUGE, |ctx, distance| {
        ctx.fill_rect(0, 0, 100, 100);
        ctx.clear_rect(40.5, -distance, distance, 2.0 * distance);
    } => |x, _| x < 40.5;

    distant_unbounded_rectangle_is_invisible: HUGE, |ctx, distance| {
        ctx.fill_rect(-10, distance, 1e308, distance);
    } => |_, _| false;

    distant_shape_still_clears_under_copy: HUGE, |ctx, distance| {
        ctx.fill_rect(0, 0, 100, 100);
        ctx.global_composite_operation = CompositeOperation::Copy;
        ctx.arc(distance, -distance, 5, 0, TAU)?;
        ctx.fill();
    } => |_, _| false;

    edge_of_a_huge_circle: &LARGE[1..], |ctx, distance| {
        ctx.arc(50.0 + distance * 0.6, 50.0 + distance * 0.8, distance, 0, TAU)?;
        ctx.fill();
    } => |x, y| (x - 50.0) * 0.6 + (y - 50.0) * 0.8 > 0.0;

    sector_of_a_huge_circle: HUGE, |ctx, distance| {
        ctx.move_to(50, 50);
        ctx.arc(50, 50, distance, FRAC_PI_4, PI)?;
        ctx.fill();
    } => |x, y| y > 50.0 && y > x;

    very_long_ellipse: LARGE, |ctx, distance| {
        ctx.ellipse(50, 50, distance, 20.5, 0, 0, TAU)?;
        ctx.fill();
    } => |_, y| is_in_range(y, 29.5, 70.5);

    arc_at_a_huge_angle: &[1e5, 1e7, 1e10], |ctx, turn_count| {
        ctx.move_to(50, 50);
        ctx.arc(50, 50, 40, turn_count * TAU, turn_count * TAU + FRAC_PI_2)?;
        ctx.fill();
    } => |x, y| x > 50.0 && y > 50.0 && distance_from_center(x, y) < 40.0;

    arc_of_many_turns: &[1e5, 1e17, 1e300, f64::MAX], |ctx, angle| {
        ctx.arc_with_direction(50, 50, 40, angle, -angle, true)?;
        ctx.fill();
    } => |x, y| distance_from_center(x, y) < 40.0;

    corner_radii_much_larger_than_the_rectangle: &[1e5, 1e39, 1e300, f64::MAX], |ctx, distance| {
        ctx.round_rect(10, 10, 80, 80, distance)?;
        ctx.fill();
    } => |x, y| distance_from_center(x, y) < 40.0;

    corner_of_a_huge_rounded_rectangle: HUGE, |ctx, distance| {
        ctx.round_rect(20, 20, distance, distance, 30)?;
        ctx.fill();
    } => |x, y| x > 20.0 && y > 20.0 && (x > 50.0 || y > 50.0 || distance_from_center(x, y) < 30.0);

    rounded_corner_between_distant_points: HUGE, |ctx, distance| {
        ctx.move_to(distance, 20);
        ctx.arc_to(20, 20, 20, distance, 30)?;
        ctx.line_to(20, distance);
        ctx.fill();
    } => |x, y| x > 20.0 && y > 20.0 && (x > 50.0 || y > 50.0 || distance_from_center(x, y) < 30.0);

    tiny_corners: HUGE, |ctx, distance| {
        ctx.round_rect(10, 10, 30, 80, distance.recip())?;
        ctx.move_to(60, 10);
        for [x1, y1, x2, y2] in [[90, 10, 90, 90], [90, 90, 60, 90], [60, 90, 60, 10]] {
            ctx.arc_to(x1, y1, x2, y2, distance.recip())?;
        }
        ctx.fill();
    } => |x, y| is_in_range(y, 10, 90) && (is_in_range(x, 10, 40) || is_in_range(x, 60, 90));

    quadratic_with_a_distant_control_point: HUGE, |ctx, distance| {
        ctx.move_to(30.5, 50);
        ctx.quadratic_curve_to(50, distance, 70.5, 50);
        ctx.fill();
    } => |x, y| y > 50.0 && is_in_range(x, 30.5, 70.5);

    bezier_with_distant_control_points: &HUGE[2..], |ctx, distance| {
        ctx.move_to(50, 50);
        ctx.bezier_curve_to(distance, 50, 50, distance, 50, 50);
        ctx.fill();
    } => |x, y| x > 50.0 && y > 50.0;

    center_of_a_huge_parabola: &LARGE[1..], |ctx, distance| {
        ctx.move_to(-distance, 40.5 + distance);
        ctx.quadratic_curve_to(0, 40.5 - distance, distance, 40.5 + distance);
        ctx.fill();
    } => |_, y| y > 40.5;

    svg_path_data_with_distant_points: HUGE, |ctx, distance| {
        ctx.fill_path(&Path2D::from_svg(&format!("M50 50H{distance:e}A{distance:e} {distance:e} 0 0 1 50 {distance:e}z")));
    } => |x, y| x > 50.0 && y > 50.0;

    svg_arcs_with_huge_and_tiny_radii: HUGE, |ctx, distance| {
        let tiny = distance.recip();
        ctx.fill_path(&Path2D::from_svg(&format!("M10 50A{tiny:e} {tiny:e} 0 0 1 90 50A{distance:e} {distance:e} 0 0 1 10 50")));
    } => |x, y| y < 50.0 && distance_from_center(x, y) < 40.0;

    tiny_shapes_draw_nothing: HUGE, |ctx, distance| {
        ctx.fill_rect(50, 50, distance.recip(), 30);
        ctx.arc(20, 20, distance.recip(), 0, TAU)?;
        ctx.fill();
    } => |_, _| false;

    hit_tests_agree_with_a_huge_shape: HUGE, |ctx, distance| {
        add_polyline(ctx, &[(-distance, -distance), (distance, distance), (-distance, distance)]);
        assert!(ctx.is_point_in_path(10, 11) && !ctx.is_point_in_path(11, 10));
        assert!(ctx.is_point_in_stroke(10, 10.5) && !ctx.is_point_in_stroke(10, 11));
        ctx.clip();
        ctx.fill_rect(0, 0, 100, 100);
    } => |x, y| y > x;
}

#[test]
fn coverage_is_exact_at_maximum_canvas_size() -> scumble::Result<()> {
    for is_tall in [false, true] {
        let orient_point = |x: u32, y: u32| if is_tall { (y, x) } else { (x, y) };
        let mut ctx = crate::support::create_context(orient_point(32_767, 3));
        if is_tall {
            ctx.transform(0, 1, 1, 0, 0, 0);
        }
        add_polyline(&mut ctx, &[(0.0, 0.0), (32_766.5, 0.0), (32_766.5, 1.0), (32_766.5, 3.0), (0.0, 1.0)]);
        ctx.fill();
        for (x, y, alpha) in [(0, 0, 255), (8192, 1, 128), (24_575, 2, 128), (32_766, 0, 128), (100, 2, 0)] {
            let (x, y) = orient_point(x, y);
            assert!(ctx.pixel(x, y)[3].abs_diff(alpha) <= 2, "({x}, {y}) is {:?}", ctx.pixel(x, y));
        }
    }
    Ok(())
}
