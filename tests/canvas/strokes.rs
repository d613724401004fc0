//! Caps, joins, widths and dashes.

use crate::paths::{assert_covered_area, draw_on_canvas};
use crate::support::compute_max_difference;
use scumble::{Context, LineCap, LineJoin, Path2D};
use std::f64::consts::{PI, TAU};

/// Strokes SVG path data with a line width of 10, after `setup`.
fn stroke_svg_path(path_data: &str, setup: impl FnOnce(&mut Context)) -> Context {
    let mut ctx = Context::new(100, 100).unwrap();
    ctx.set_line_width(10);
    setup(&mut ctx);
    ctx.stroke_path(&Path2D::from_svg(path_data));
    ctx
}

const CIRCLE: &str = "M80 50A30 30 0 0 1 20 50A30 30 0 0 1 80 50z";

#[test]
fn caps_add_their_areas() {
    for (cap, extra_area) in [(LineCap::Butt, 0.0), (LineCap::Round, PI * 25.0), (LineCap::Square, 100.0)] {
        for line in ["M20 20l30 40", "M20 20h50", "M20 20l15 20l15 20"] {
            assert_covered_area(stroke_svg_path(line, |ctx| ctx.line_cap = cap), 500.0 + extra_area);
        }
    }
}

#[test]
fn joins_add_their_areas() {
    let corner = 2.0 * 400.0 - 25.0;
    for (join, extra_area) in [(LineJoin::Miter, 25.0), (LineJoin::Round, PI * 25.0 / 4.0), (LineJoin::Bevel, 12.5)] {
        assert_covered_area(stroke_svg_path("M20 20l32 24l-24 32", |ctx| ctx.line_join = join), corner + extra_area);
    }
    assert_covered_area(stroke_svg_path("M20 20h40v40", |ctx| ctx.set_miter_limit(1.41)), corner + 12.5);
    assert_covered_area(stroke_svg_path("M20 20h40v40", |ctx| ctx.set_miter_limit(1.42)), corner + 25.0);
}

#[test]
fn retraced_line_is_composited_once_at_every_width() {
    for width in [0.5, 1.0, 4.0] {
        let mut once = stroke_svg_path("M10 10L90 70", |ctx| ctx.set_line_width(width));
        let mut thrice = stroke_svg_path("M10 10L90 70L10 10L90 70", |ctx| ctx.set_line_width(width));
        assert!(compute_max_difference(&mut once, &mut thrice) <= 4, "width {width}");
        assert_covered_area(thrice, 100.0 * width);
    }
}

#[test]
fn curves_keep_their_width_under_any_transform() {
    assert_covered_area(stroke_svg_path(CIRCLE, |_| ()), TAU * 300.0);
    assert_covered_area(stroke_svg_path(CIRCLE, |ctx| ctx.set_line_width(0.5)), TAU * 15.0);
    assert_covered_area(stroke_svg_path(CIRCLE, |ctx| ctx.transform(0.5, 0.2, 0, 0.8, 10, 0)), TAU * 300.0 * 0.4);
    // A stroke as wide as the circle closes the hole, and its ends are perpendicular to the exact tangents.
    assert_covered_area(stroke_svg_path("M70 50A20 20 0 0 1 50 70", |ctx| ctx.set_line_width(40)), PI * 400.0);
}

#[test]
fn zero_length_subpaths_draw_their_caps() {
    let dots = "M50 50L50 50 M20 20z M80 30C80 30 80 30 80 30 M20 80h0z M80 80";
    for (cap, dot_area) in [(LineCap::Butt, 0.0), (LineCap::Round, PI * 25.0), (LineCap::Square, 100.0)] {
        assert_covered_area(stroke_svg_path(dots, |ctx| ctx.line_cap = cap), 4.0 * dot_area);
    }
    let mut rotated = stroke_svg_path("M0 0h0M500 0h9", |ctx| {
        ctx.line_cap = LineCap::Square;
        ctx.translate(50, 50);
        ctx.rotate(PI / 4.0);
    });
    assert_eq!([rotated.pixel(54, 50)[3], rotated.pixel(54, 54)[3]], [255, 0]);
}

#[test]
fn zero_length_subpaths_draw_nothing_alone_or_dashed() {
    for path_data in ["M50 50h0", "M50 50z", "M50 50q0 0 0 0M20 20"] {
        assert_covered_area(stroke_svg_path(path_data, |ctx| ctx.line_cap = LineCap::Round), 0.0);
    }
    let dashed = stroke_svg_path("M50 50h0M20 20h0", |ctx| {
        ctx.line_cap = LineCap::Round;
        ctx.set_line_dash([5, 5]);
    });
    assert_covered_area(dashed, 0.0);
}

#[test]
fn implicit_subpaths_draw_no_caps() {
    let mut ctx = draw_on_canvas(|ctx| {
        ctx.line_cap = LineCap::Round;
        ctx.set_line_width(6);
        ctx.rect(50, 50, 0, 0);
        ctx.round_rect(10, 10, 80, 80, 30)?;
        ctx.close_path();
        ctx.stroke();
        Ok(())
    });
    assert_eq!([(50, 50), (10, 10), (50, 10)].map(|(x, y)| ctx.pixel(x, y)[3]), [0, 0, 255]);
}

#[test]
fn degenerate_ellipse_is_a_polyline_through_the_ends_of_its_axis() {
    let cases = [
        ([40.0, 0.0], [0.0, TAU], false, "M90 50H10H90"),
        ([0.0, 40.0], [0.0, TAU], false, "M50 50V90V10V50"),
        ([0.0, 40.0], [0.0, -PI], true, "M50 50V10V50"),
        ([40.0, 0.0], [PI / 3.0, PI / 2.0], false, "M70 50H50"),
        ([40.0, 0.0], [PI / 3.0, PI / 2.0], true, "M70 50H90H10H50"),
        ([40.0, 0.0], [-PI / 2.0, PI / 3.0], false, "M50 50H90H70"),
    ];
    for ([radius_x, radius_y], [start, end], counterclockwise, path_data) in cases {
        for &join in LineJoin::ALL {
            let mut actual = draw_on_canvas(|ctx| {
                ctx.set_line_width(10);
                ctx.line_join = join;
                ctx.ellipse_with_direction(50, 50, radius_x, radius_y, 0, start, end, counterclockwise)?;
                ctx.stroke();
                Ok(())
            });
            let mut expected = stroke_svg_path(path_data, |ctx| ctx.line_join = join);
            assert!(compute_max_difference(&mut actual, &mut expected) <= 1, "{path_data} with {join} joins");
        }
    }
}

#[test]
fn square_cap_over_its_own_curve_is_opaque() {
    let mut ctx = stroke_svg_path("M80 50A30 30 0 0 1 20 50A30 30 0 0 1 80 50", |ctx| {
        ctx.set_line_width(20);
        ctx.line_cap = LineCap::Square;
    });
    for (x, y) in (70..90).flat_map(|x| (40..60).map(move |y| (x, y))) {
        assert!(ctx.pixel(x, y)[3] >= 254, "pixel ({x}, {y}) is {:?}", ctx.pixel(x, y));
    }
}

#[test]
fn single_point_does_not_apply_its_operator() {
    let ctx = stroke_svg_path("M5 5", |ctx| {
        ctx.fill_rect(0, 0, 10, 10);
        ctx.global_composite_operation = "source-in".parse().unwrap();
        ctx.stroke_rect(5, 5, 0, 0);
    });
    assert_covered_area(ctx, 100.0);
}

#[test]
fn dashes_cover_their_fraction_of_the_line() {
    assert_covered_area(stroke_svg_path("M10 50h80", |ctx| ctx.set_line_dash([15, 5])), 600.0);
    assert_covered_area(stroke_svg_path(CIRCLE, |ctx| ctx.set_line_dash([TAU, TAU * 2.0])), TAU * 100.0);
    assert_covered_area(
        stroke_svg_path("M10 50h80", |ctx| ctx.set_line_dash([1e-9, 3e-9])),
        80.0 * 10.0 * 64.0 / 255.0,
    );
    assert_covered_area(stroke_svg_path("M10 50h80", |ctx| ctx.set_line_dash([0, 0])), 800.0);
    let dots = stroke_svg_path("M10 50h70", |ctx| {
        ctx.line_cap = LineCap::Round;
        ctx.set_line_dash([0, 20]);
    });
    assert_covered_area(dots, 4.0 * PI * 25.0);
}

#[test]
fn dash_phase_advances_across_culled_parts() {
    let dashed = |path_data: &str, offset: i32| {
        stroke_svg_path(path_data, |ctx| {
            ctx.set_line_dash([12, 8]);
            ctx.set_line_dash_offset(offset);
        })
    };
    let mut expected = dashed("M0 50h100", 3);
    for (path_data, offset) in [("M-2e9 50H2e9", 3), ("M-1000 -4007v4057H100", 6), ("M0 50h100", -17)] {
        assert!(compute_max_difference(&mut expected, &mut dashed(path_data, offset)) <= 1, "{path_data}");
    }
}

#[test]
fn dash_continues_across_the_start_of_a_closed_path() {
    let mut ctx = stroke_svg_path("M20 20h60v60h-60z", |ctx| {
        ctx.set_line_dash([40, 20]);
        ctx.set_line_dash_offset(20);
    });
    assert_eq!(ctx.pixel(16, 16)[3], 255);
    assert_covered_area(ctx, 4.0 * 400.0);
    assert_covered_area(stroke_svg_path("M20 20h60v60h-60z", |ctx| ctx.set_line_dash([1000, 1])), 4.0 * 600.0);
}

#[test]
fn hit_tests_account_for_width_caps_and_dashes() {
    let line = Path2D::from_svg("M20 50h60");
    let mut ctx = Context::new(100, 100).unwrap();
    ctx.set_line_width(10);
    let hits = |ctx: &Context| [(35, 55), (35, 56), (16, 50)].map(|(x, y)| ctx.is_point_in_stroke_of(&line, x, y));
    assert_eq!(hits(&ctx), [true, false, false]);
    ctx.line_cap = LineCap::Round;
    assert_eq!(hits(&ctx), [true, false, true]);
    ctx.set_line_dash([5, 20]);
    assert_eq!(hits(&ctx), [false, false, true]);
}

#[test]
fn long_subpath_has_no_seams() {
    // Many short lines along the sides of a square, open or closed, cover what the four sides do.
    for ending in ["", "z"] {
        let steps = ["h.02", "v.02", "h-.02", "v-.02"].map(|step| step.repeat(3000)).concat();
        let set_translucent_style = |ctx: &mut Context| {
            ctx.set_global_alpha(0.5);
            ctx.line_cap = LineCap::Round;
        };
        let mut long = stroke_svg_path(&format!("M20.3 20.6{steps}{ending}"), set_translucent_style);
        let mut short = stroke_svg_path(&format!("M20.3 20.6h60v60h-60v-60{ending}"), set_translucent_style);
        assert!(compute_max_difference(&mut long, &mut short) <= 4, "ending in {ending:?}");
    }
}

#[test]
fn dashes_are_independent_of_other_subpaths() {
    let patterns: [&[f64]; 4] = [&[7.0, 3.0], &[5.0], &[0.0, 12.0], &[9.0, 0.0, 2.0, 6.0]];
    for (lengths, offset) in
        patterns.into_iter().flat_map(|lengths| [0.0, 7.0, -4.5, 1e3].map(|offset| (lengths, offset)))
    {
        for cap in [LineCap::Butt, LineCap::Round] {
            let dashed = |ctx: &mut Context| {
                ctx.set_line_width(3);
                ctx.set_line_dash(lengths);
                ctx.set_line_dash_offset(offset);
                ctx.line_cap = cap;
            };
            let mut alone = stroke_svg_path("M10 10L91 73", dashed);
            let mut with_second_subpath = stroke_svg_path("M10 10L91 73M-50 -50h1", dashed);
            assert!(
                compute_max_difference(&mut alone, &mut with_second_subpath) <= 2,
                "{lengths:?} from {offset}, {cap}"
            );
        }
    }
}
