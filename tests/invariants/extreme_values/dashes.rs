//! Huge and tiny dashes, and dashes along distant paths.

use super::{HUGE, LARGE, add_polyline, coverage_tests, distance_from_center, is_in_range};
use scumble::{Context, LineCap, Path2D};
use std::f64::consts::{FRAC_PI_2, SQRT_2, TAU};

/// Strokes a line 10 wide along `y = 50`.
fn stroke_horizontal_line(ctx: &mut Context, dashes: &[f64], from: f64, to: f64) {
    ctx.set_line_width(10);
    ctx.set_line_dash(dashes);
    add_polyline(ctx, &[(from, 50.0), (to, 50.0)]);
    ctx.stroke();
}

fn is_on_line(y: f64) -> bool {
    is_in_range(y, 45, 55)
}

coverage_tests! {
    toward_a_distant_point: HUGE, |ctx, distance| {
        stroke_horizontal_line(ctx, &[10.0, 10.0], 0.0, distance);
    } => |x, y| is_on_line(y) && x % 20.0 < 10.0;

    from_a_distant_point: LARGE, |ctx, distance| {
        stroke_horizontal_line(ctx, &[10.0, 10.0], -distance, distance);
    } => |x, y| is_on_line(y) && x % 20.0 < 10.0;

    diagonal_toward_a_distant_point: HUGE, |ctx, distance| {
        ctx.set_line_width(10);
        ctx.set_line_dash([10, 10]);
        add_polyline(ctx, &[(0.0, 0.0), (distance, distance)]);
        ctx.stroke();
    } => |x, y| (x - y).abs() < 5.0 * SQRT_2 && (x + y) / SQRT_2 % 20.0 < 10.0;

    after_a_long_culled_section: LARGE, |ctx, distance| {
        ctx.set_line_width(10);
        ctx.set_line_dash([10, 10]);
        ctx.move_to(-20, -10);
        ctx.bezier_curve_to(-20, -10, -20, -distance, -20, -distance);
        ctx.line_to(-20, 50);
        ctx.line_to(200, 50);
        ctx.stroke();
    } => |x, y| is_on_line(y) && x % 20.0 < 10.0;

    along_a_huge_circle: &LARGE[1..], |ctx, distance| {
        ctx.set_line_width(10);
        ctx.set_line_dash([10, 10]);
        // The arc length up to the canvas is a whole number of periods.
        let start = -FRAC_PI_2 - (5.0 * distance / 20.0).round() * 20.0 / distance;
        ctx.arc(0, 50.0 + distance, distance, start, start + 6.0)?;
        ctx.stroke();
    } => |x, y| is_on_line(y) && x % 20.0 < 10.0;

    along_a_huge_parabola: LARGE, |ctx, distance| {
        ctx.set_line_width(10);
        ctx.set_line_dash([10, 10]);
        ctx.move_to(0, 50);
        ctx.quadratic_curve_to(distance, 50, distance, distance);
        ctx.stroke();
    } => |x, y| is_on_line(y) && x % 20.0 < 10.0;

    after_arcs_with_clamped_points: &[1e101, 1e160, 1e300], |ctx, distance| {
        ctx.set_line_dash([10, 10]);
        for (x, y, angle) in [(distance, 0.0, 3.0), (0.0, distance, 4.0), (-distance, distance, 0.0), (50.0, 50.0, 1.0)] {
            for radii in [[distance, 20.0], [20.0, distance], [distance * 1e3, distance]] {
                ctx.begin_path();
                ctx.ellipse(x, y, radii[0], radii[1], 0, angle, TAU)?;
                ctx.stroke();
                ctx.flush();
            }
        }
        ctx.reset();
        stroke_horizontal_line(ctx, &[10.0, 10.0], 0.0, 100.0);
    } => |x, y| is_on_line(y) && x % 20.0 < 10.0;

    nearly_singular_transform_overflows_lengths: &[1e-160, 1e-200, 1e-300], |ctx, y_scale| {
        ctx.move_to(10.1, 20.3);
        ctx.bezier_curve_to(90.7, 0.1, 0.3, 90.9, 80.1, 70.7);
        ctx.transform(1e-3, 0, 0, y_scale, 0, 0);
        ctx.set_line_dash([1e4, 1e4]);
        ctx.stroke();
    } => |_, _| false;

    huge_offset: LARGE, |ctx, distance| {
        ctx.set_line_dash_offset(-distance - 5.0);
        stroke_horizontal_line(ctx, &[10.0, 10.0], 0.0, 100.0);
    } => |x, y| is_on_line(y) && is_in_range(x % 20.0, 5, 15);

    huge_gap: &[1e5, 1e17, 1e300, f64::MAX], |ctx, distance| {
        stroke_horizontal_line(ctx, &[30.5, distance], 0.0, 100.0);
    } => |x, y| is_on_line(y) && x < 30.5;

    huge_dash: &[1e5, 1e17, 1e300, f64::MAX], |ctx, distance| {
        stroke_horizontal_line(ctx, &[10.0, 10.0, distance, distance], 0.0, 100.0);
    } => |x, y| is_on_line(y) && !is_in_range(x, 10, 20);

    huge_dash_that_starts_late: HUGE, |ctx, distance| {
        ctx.set_line_dash_offset(-30.5);
        stroke_horizontal_line(ctx, &[distance, distance], 0.0, 100.0);
    } => |x, y| is_on_line(y) && x > 30.5;

    end_of_a_huge_dash: LARGE, |ctx, distance| {
        stroke_horizontal_line(ctx, &[distance + 30.5, 20.0], -distance, distance);
    } => |x, y| is_on_line(y) && !is_in_range(x, 30.5, 50.5);

    subpixel_dashes_give_partial_coverage: &[10.0, 30.0, 100.0, 1e5, 1e39, 1e300], |ctx, divisor| {
        stroke_horizontal_line(ctx, &[0.625 / divisor, 1.875 / divisor], 0.0, 100.0);
    } => |_, y| if is_on_line(y) { 0.25 } else { 0.0 };

    caps_close_tiny_gaps: HUGE, |ctx, divisor| {
        ctx.line_cap = LineCap::Square;
        stroke_horizontal_line(ctx, &[0.0, divisor.recip()], 20.0, 80.0);
    } => |x, y| is_on_line(y) && is_in_range(x, 15, 85);

    tiny_dashes_keep_their_caps: HUGE, |ctx, divisor| {
        ctx.line_cap = LineCap::Round;
        stroke_horizontal_line(ctx, &[divisor.recip(), 20.0], 10.0, 100.0);
    } => |x, y| (x % 20.0 - 10.0).hypot(y - 50.0) < 5.0;

    tiny_gaps_do_not_show: HUGE, |ctx, divisor| {
        stroke_horizontal_line(ctx, &[7.3, divisor.recip()], 0.0, 100.0);
    } => |_, y| is_on_line(y);

    tiny_dashes_along_a_circle: HUGE, |ctx, divisor| {
        ctx.set_line_width(10);
        ctx.set_line_dash([divisor.recip()]);
        ctx.arc(50, 50, 30, 0, TAU)?;
        ctx.stroke();
    } => |x, y| if is_in_range(distance_from_center(x, y), 25, 35) { 0.5 } else { 0.0 };

    huge_line_width: HUGE, |ctx, width| {
        ctx.set_line_width(width);
        ctx.set_line_dash([10, 10]);
        add_polyline(ctx, &[(-1e9, 50.0), (1e9, 50.0)]);
        ctx.stroke();
    } => |x, _| x % 20.0 < 10.0;

    huge_line_width_with_round_caps: HUGE, |ctx, width| {
        ctx.set_line_width(width);
        ctx.line_cap = LineCap::Round;
        ctx.set_line_dash([1, 1]);
        add_polyline(ctx, &[(-1e9, 50.0), (1e9, 50.0)]);
        ctx.stroke();
    } => |_, _| true;

    huge_miter_limit: HUGE, |ctx, limit| {
        ctx.set_miter_limit(limit);
        ctx.set_line_width(10);
        ctx.set_line_dash([10, 10]);
        ctx.move_to(0, 50);
        ctx.quadratic_curve_to(1e9, 50, 1e9, 1e9);
        ctx.stroke();
    } => |x, y| is_on_line(y) && x % 20.0 < 10.0;

    along_the_short_axis_of_a_huge_scale: &[1e2, 1e4, 1e5], |ctx, scale| {
        ctx.scale(1, scale);
        ctx.set_line_width(10.0 / scale);
        ctx.set_line_dash([10, 10]);
        add_polyline(ctx, &[(0.0, 50.0 / scale), (100.0, 50.0 / scale)]);
        ctx.stroke();
    } => |x, y| is_on_line(y) && x % 20.0 < 10.0;
}

#[test]
fn hit_tests_match_dashes_after_a_segment_too_long_to_measure() {
    let cases = [
        ("M3 3L9 -1e300L-20 50H120", 10.0),
        ("M-3e16 50H120", 10.0),
        ("M-1e120 50H1e120", 10.0),
        ("M-1e300 50H120", 1e12),
        ("M3 3Q9 -1e40 -20 50H120", 10.0),
    ];
    for (path_data, line_width) in cases {
        let path = Path2D::from_svg(path_data);
        let mut ctx = Context::new(100, 100).unwrap();
        ctx.set_line_width(line_width);
        ctx.set_line_dash([7, 6]);
        ctx.stroke_path(&path);
        for alpha in [0, 255] {
            let columns: Vec<_> = (20..100).filter(|&x| ctx.pixel(x, 50)[3] == alpha).collect();
            assert!(columns.len() > 25, "{path_data} is not dashed");
            for x in columns {
                let is_hit = ctx.is_point_in_stroke_of(&path, f64::from(x) + 0.5, 50.5);
                assert_eq!(is_hit, alpha == 255, "{path_data} at x = {x}");
            }
        }
    }
}
