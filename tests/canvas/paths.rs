//! Building and filling paths, and the related state.

use crate::support::compute_max_difference;
use scumble::{Context, ErrorKind, FillRule, Matrix, Path2D, Radius, Result};
use std::f64::consts::{PI, TAU};

/// Returns a 100 x 100 canvas after `draw`.
pub fn draw_on_canvas(draw: impl FnOnce(&mut Context) -> Result<()>) -> Context {
    let mut ctx = Context::new(100, 100).unwrap();
    draw(&mut ctx).unwrap();
    ctx
}

/// Asserts that the alpha of all pixels sums to `expected`, to within 0.25%.
#[track_caller]
pub fn assert_covered_area(mut ctx: Context, expected: f64) {
    let actual = ctx.pixels().rows().flatten().skip(3).step_by(4).map(|&alpha| f64::from(alpha) / 255.0).sum::<f64>();
    assert!((actual - expected).abs() <= expected / 400.0, "expected an area of {expected}, got {actual}");
}

fn fill_built_path(build: impl FnOnce(&mut Context) -> Result<()>) -> Context {
    draw_on_canvas(|ctx| build(ctx).map(|()| ctx.fill()))
}

fn fill_svg_path(text: &str) -> Context {
    draw_on_canvas(|ctx| {
        ctx.fill_path(&Path2D::from_svg(text));
        Ok(())
    })
}

#[test]
fn filled_shapes_have_exact_areas() {
    for radius in [0.7, 1.0, 1.6, 3.0, 11.3, 45.0] {
        let mut ctx = fill_built_path(|ctx| ctx.arc(50.3, 49.6, radius, 0, TAU));
        let area: f64 = ctx.pixels().rows().flatten().map(|&channel| f64::from(channel) / 255.0).sum();
        assert!((area - PI * radius * radius).abs() < 0.06 * radius, "a disc of radius {radius} has area {area}");
    }
    assert_covered_area(fill_built_path(|ctx| ctx.ellipse(50, 50, 40, 12, 0.5, 0, TAU)), PI * 40.0 * 12.0);
    assert_covered_area(fill_built_path(|ctx| ctx.arc(50, 50, 40, 1, 1.0 + PI)), PI * 800.0);
    assert_covered_area(fill_built_path(|ctx| ctx.round_rect(10.5, 10.25, 70, 50, 20)), 3500.0 - (4.0 - PI) * 400.0);
    assert_covered_area(
        fill_built_path(|ctx| ctx.round_rect(90, 90, -80, -40, Radius::new(400, 200))),
        PI * 40.0 * 20.0,
    );
    assert_covered_area(fill_svg_path("M10 90 Q50 -30 90 90"), 80.0 * 60.0 * 2.0 / 3.0);
}

#[test]
fn rectangle_edge_coverage_is_exact() {
    for width in [5.5, 60.5] {
        let mut ctx = Context::new(100, 100).unwrap();
        ctx.fill_rect(10.25, 20.5, width, 40);
        let right = (10.25 + width) as i32;
        let alphas =
            [(10, 20), (11, 20), (10, 21), (11, 21), (right, 40), (right, 60)].map(|(x, y)| ctx.pixel(x, y)[3]);
        assert_eq!(alphas, [96, 128, 191, 255, 191, 96]);
    }
}

#[test]
fn self_overlapping_path_is_composited_once() {
    for copies in [2, 3, 40, 256, 1000] {
        let mut ctx = fill_svg_path(&"M20.5 20h40v40.5h-40z".repeat(copies));
        let alphas = [(20, 30), (30, 30), (30, 60), (61, 30)].map(|(x, y)| ctx.pixel(x, y)[3]);
        assert_eq!(alphas, [128, 255, 128, 0], "{copies} copies");
    }
}

#[test]
fn fill_rules_differ_at_winding_number_two() {
    let path = Path2D::from_svg("M10 10h80v80h-80z M30.5 30h40v40h-40z");
    for (rule, area) in [(FillRule::NonZero, 6400.0), (FillRule::EvenOdd, 4800.0)] {
        let mut ctx = Context::new(100, 100).unwrap();
        ctx.fill_path_with_rule(&path, rule);
        assert_covered_area(ctx, area);
    }
}

#[test]
fn arc_sweep_matches_browsers() {
    let fill_sector = |start: f64, end: f64, counterclockwise| {
        fill_built_path(|ctx| {
            ctx.move_to(50, 50);
            ctx.arc_with_direction(50, 50, 40, start, end, counterclockwise)
        })
    };
    let cases = [(0.0, 0.25, false, 0.25), (0.0, 0.25, true, 0.75), (0.25, 0.0, false, 0.75), (0.0, 1.0, true, 1.0)];
    for (start, end, counterclockwise, fraction) in
        cases.into_iter().chain([(0.3, 1.3, false, 1.0), (0.0, 9.5, false, 1.0)])
    {
        assert_covered_area(fill_sector(start * TAU, end * TAU, counterclockwise), fraction * PI * 1600.0);
    }
}

#[test]
fn arc_to_rounds_a_corner_under_any_transform() {
    let mut by_corners = fill_built_path(|ctx| {
        ctx.transform(2, 0.2, 0, -1, 5, 80);
        ctx.move_to(20, 0);
        for [x1, y1, x2, y2] in [[40, 0, 40, 60], [40, 60, 0, 60], [0, 60, 0, 0], [0, 0, 40, 0]] {
            ctx.arc_to(x1, y1, x2, y2, 12)?;
        }
        Ok(())
    });
    let mut by_radius = fill_built_path(|ctx| {
        ctx.transform(2, 0.2, 0, -1, 5, 80);
        ctx.round_rect(0, 0, 40, 60, 12)
    });
    assert!(compute_max_difference(&mut by_corners, &mut by_radius) <= 1);
}

#[test]
fn equivalent_svg_path_data_fills_the_same_pixels() {
    let equivalent_pairs = [
        ("m10,10 80,0v40H10z", "M10 10L90 10L90 50L10 50Z"),
        ("M10 50C10 10 50 10 50 50s40 40 40 0", "M10 50C10 10 50 10 50 50C50 90 90 90 90 50"),
        ("M10 50q20-40 40 0t40 0", "M10 50Q30 10 50 50Q70 90 90 50"),
        ("M10 10h50v50 oops h-50", "M10 10h50v50"),
        ("M10 10h50a0 9 0 0 1 0 50", "M10 10h50v50"),
        ("M10 60A50 50 0 1 , 1 90 60\x0cL50\x0c90", "M10 60A50 50 0 1 1 90 60L50 90"),
        ("M10 50a1 1 0 0 1 80 0", "M10 50A40 40 0 0 1 90 50"),
    ];
    for (short, long) in equivalent_pairs {
        assert!(compute_max_difference(&mut fill_svg_path(short), &mut fill_svg_path(long)) <= 1, "{short}");
    }
    for (flags, fraction) in [("0 1", 0.25), ("1 1", 0.75)] {
        let end = if fraction < 0.5 { "50 90" } else { "50 10" };
        assert_covered_area(fill_svg_path(&format!("M50 50h40A40 40 0 {flags} {end}z")), fraction * PI * 1600.0);
    }
    assert_eq!(fill_svg_path("M10 50A40 40 0 0 1 90 50").pixel(50, 30)[3], 255);
    assert_eq!(fill_svg_path("M10 50A40 40 0 0 0 90 50").pixel(50, 30)[3], 0);
}

#[test]
fn add_path_applies_its_transform() {
    let mut dot = Path2D::new();
    let mut both = Path2D::new();
    dot.arc(0, 0, 10, 0, TAU).unwrap();
    both.add_path_with_transform(&dot, Matrix::IDENTITY.translate(20, 20));
    both.add_path_with_transform(&dot, Matrix::IDENTITY.translate(60, 60).scale(3, 2));
    both.add_path_with_transform(&dot, Matrix::IDENTITY.scale(f64::NAN, 1));
    let mut ctx = Context::new(100, 100).unwrap();
    ctx.fill_path(&both);
    assert_covered_area(ctx, PI * 700.0);
}

#[test]
fn hit_tests_apply_the_fill_rule_and_include_the_boundary() {
    let ctx = draw_on_canvas(|ctx| {
        ctx.translate(10, 10);
        ctx.rect(0, 0, 60, 60);
        ctx.move_to(40, 30);
        ctx.arc(30, 30, 10, 0, TAU)
    });
    assert!([(10, 10), (70, 70), (40, 70), (70, 40), (40, 40)].iter().all(|(x, y)| ctx.is_point_in_path(x, y)));
    assert!(!ctx.is_point_in_path(70.01, 40) && !ctx.is_point_in_path(f64::NAN, 40));
    assert!(!ctx.is_point_in_path_with_rule(47.05, 47.05, FillRule::EvenOdd));
    assert!(ctx.is_point_in_path_with_rule(47.1, 47.1, FillRule::EvenOdd));
    assert!(ctx.is_point_in_path_of(&Path2D::from_svg("M0 0h5v5h-5z"), 12, 12));
}

#[test]
fn coincident_edges_are_boundaries_for_hit_tests() {
    let ctx = Context::new(100, 100).unwrap();
    let square_and_its_reverse = Path2D::from_svg("M10 10h20v20h-20z M10 10v20h20v-20z");
    assert!([(20, 10), (30, 20), (20, 30), (10, 20)].iter().all(|(x, y)| ctx.is_point_in_path_of(
        &square_and_its_reverse,
        x,
        y
    )));
    assert!(!ctx.is_point_in_path_of(&square_and_its_reverse, 20, 20));
}

#[test]
fn invalid_arguments_are_rejected_or_ignored_without_effect() {
    let mut ctx = Context::new(100, 100).unwrap();
    ctx.rect(10, 10, 20, 20);
    let results = [ctx.arc(0, 0, -2.5, 0, 1), ctx.arc_to(0, 0, 1, 1, -2.5), ctx.round_rect(0, 0, 9, 9, [1.0, -2.5])];
    for (error, name) in results.map(Result::unwrap_err).into_iter().zip(["radius", "radius", "radii"]) {
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
        assert_eq!(error.to_string(), format!("parameter `{name}` must not be negative, got -2.5"));
    }
    assert!(ctx.round_rect(0, 0, 9, 9, [1; 5]).unwrap_err().to_string().contains("got 5"));
    ctx.line_to(f64::NAN, 90);
    ctx.arc(50, 50, f64::INFINITY, 0, 1).unwrap();
    ctx.scale(f64::NAN, 2);
    ctx.set_global_alpha(1.5);
    ctx.fill();
    assert_covered_area(ctx, 400.0);
}

#[test]
fn restore_affects_the_state_but_not_the_path() {
    let mut ctx = Context::new(100, 100).unwrap();
    ctx.set_line_width(3);
    ctx.save();
    ctx.set_line_width(9);
    ctx.fill_style = "red".parse().unwrap();
    ctx.scale(2, 2);
    ctx.rect(0, 0, 10, 10);
    ctx.restore();
    ctx.restore();
    assert_eq!((ctx.line_width(), ctx.get_transform()), (3.0, Matrix::IDENTITY));
    ctx.fill();
    assert_eq!(ctx.pixel(15, 15), [0, 0, 0, 255]);
}

#[test]
fn resize_resets_the_context_unless_the_size_is_rejected() {
    let mut ctx = fill_svg_path("M0 0h50v50z");
    ctx.set_line_width(3);
    assert_eq!(ctx.resize(32_768, 1).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!((ctx.pixel(40, 5)[3], ctx.line_width()), (255, 3.0));
    ctx.set_width(100).unwrap();
    assert_eq!((ctx.pixel(40, 5)[3], ctx.line_width()), (0, 1.0));
    ctx.set_height(0).unwrap();
    ctx.fill_rect(0, 0, 9, 9);
    assert_eq!((ctx.width(), ctx.height(), ctx.pixel(0, 0)), (100, 0, [0; 4]));
}

#[test]
fn repeated_subpath_has_the_edge_coverage_of_one() {
    let shape = "M12.3 8.1L88.7 31.4L40.2 90.6z";
    // The largest count exceeds the range of a pixel's area sum, so it is resolved by multisampling.
    for (copy_count, tolerance) in [(2, 8), (3, 8), (10, 8), (200, 16)] {
        let difference =
            compute_max_difference(&mut fill_svg_path(shape), &mut fill_svg_path(&shape.repeat(copy_count)));
        assert!(difference <= tolerance, "{copy_count} copies differ by {difference}");
    }
}

#[test]
fn quarter_turns_are_exact() {
    for (turn_count, [cos, sin]) in [(0.25, [0, 1]), (0.5, [-1, 0]), (-0.25, [0, -1]), (3.0, [1, 0])] {
        assert_eq!(Matrix::IDENTITY.rotate(turn_count * TAU), Matrix::new(cos, sin, -sin, cos, 0, 0));
    }
    assert_eq!(Matrix::IDENTITY.rotate(1e-20).b, 1e-20);
}

#[test]
fn snapshots_keep_their_pixels_while_the_canvas_reuses_its_memory() {
    let mut ctx = Context::new(100, 200).unwrap();
    let mut previous = None;
    for frame in 0..9 {
        match frame % 3 {
            0 => ctx.clear_rect(0, 0, 100, 200),
            1 => ctx.clear_rect(0, 0, 99, 200),
            _ => ctx.reset(),
        }
        ctx.fill_rect(frame * 10, frame * 20, 10, 20);
        let current = (frame, ctx.snapshot());
        for (frame, image) in previous.replace(current.clone()).into_iter().chain([current]) {
            let mut copy = Context::new(100, 200).unwrap();
            copy.draw_image(&image, 0, 0).unwrap();
            assert_eq!(copy.pixel(frame * 10, frame * 20), [0, 0, 0, 255]);
            assert_covered_area(copy, 200.0);
        }
    }
}

#[test]
fn nothing_is_drawn_under_a_singular_transform() {
    for entries in [[0, 0, 0, 0], [1, 0, 0, 0], [2, 4, 1, 2]] {
        let ctx = draw_on_canvas(|ctx| {
            ctx.fill_rect(0, 0, 10, 10);
            let image = ctx.snapshot();
            ctx.rect(50, 50, 20, 20);
            ctx.set_transform(entries[0], entries[1], entries[2], entries[3], 5, 5);
            for operation in ["source-over", "copy"] {
                ctx.global_composite_operation = operation.parse()?;
                ctx.fill();
                ctx.stroke();
                ctx.fill_rect(0, 0, 9, 9);
                ctx.draw_image(&image, 0, 0)?;
            }
            Ok(())
        });
        assert_covered_area(ctx, 100.0);
    }
}

#[test]
fn zero_width_rectangle_applies_its_operator() {
    for (operation, [width, height], area) in
        [("source-over", [0.0, 9.0], 100.0), ("source-in", [0.0, 9.0], 0.0), ("source-in", [0.0, 0.0], 100.0)]
    {
        let ctx = draw_on_canvas(|ctx| {
            ctx.fill_rect(0, 0, 10, 10);
            ctx.global_composite_operation = operation.parse()?;
            ctx.fill_rect(5.5, 5.5, width, height);
            Ok(())
        });
        assert_covered_area(ctx, area);
    }
}

#[test]
fn disjoint_subpaths_match_separate_fills() {
    let [mut combined, mut separate] = [true, false].map(|is_one_path| {
        let mut ctx = Context::new(240, 300).unwrap();
        for cell in (0..2000).map(|index| index * 773 % 2000) {
            let x = f64::from(cell % 40 * 6);
            let y = f64::from(cell / 40 * 6);
            ctx.move_to(x, y + 0.5);
            ctx.line_to(x + 4.5, y);
            ctx.line_to(x + 1.5, y + 4.75);
            if !is_one_path {
                ctx.fill();
                ctx.begin_path();
            }
        }
        ctx.fill();
        ctx
    });
    assert!(compute_max_difference(&mut combined, &mut separate) <= 1);
}
