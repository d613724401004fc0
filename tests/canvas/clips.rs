//! Clipping.

use crate::paths::{assert_covered_area, draw_on_canvas};
use crate::support::{assert_pixel, compute_max_difference};
use scumble::{CompositeOperation, Context, FillRule, Path2D};

const STAR: &str = "M50.2 3L79 95.5L4 37.1H97.3L22 95z";

/// Fills a canvas after intersecting its clip with each SVG path in `clips`.
fn fill_with_clips(clips: &[&str]) -> Context {
    draw_on_canvas(|ctx| {
        clips.iter().for_each(|path_data| ctx.clip_path(&Path2D::from_svg(path_data)));
        ctx.fill_rect(0, 0, 100, 100);
        Ok(())
    })
}

#[test]
fn filling_a_clip_equals_filling_its_path() {
    let path = Path2D::from_svg(STAR);
    for &rule in FillRule::ALL {
        let mut direct = Context::new(100, 100).unwrap();
        let mut clipped = Context::new(100, 100).unwrap();
        direct.fill_path_with_rule(&path, rule);
        clipped.clip_path_with_rule(&path, rule);
        clipped.fill_rect(0, 0, 100, 100);
        assert!(compute_max_difference(&mut direct, &mut clipped) <= 4, "{rule}");
    }
}

#[test]
fn nested_clips_multiply_their_coverage() {
    let mut ctx = fill_with_clips(&["M10.5 0H90V100H10.5z", "M0 20.5H100V80H0z", "M0 0H50V100H0z"]);
    let alphas = [(10, 20), (10, 50), (30, 20), (30, 50), (50, 50), (9, 50)].map(|(x, y)| ctx.pixel(x, y)[3]);
    assert_eq!(alphas, [64, 128, 128, 255, 0, 0]);
    assert_covered_area(fill_with_clips(&["M0 0h40v40h-40z", "M50 50h40v40z"]), 0.0);
    assert_covered_area(fill_with_clips(&[""]), 0.0);
}

#[test]
fn restore_widens_the_clip_for_later_draws_only() {
    let ctx = draw_on_canvas(|ctx| {
        ctx.save();
        ctx.clip_path(&Path2D::from_svg("M0 0h40v40z"));
        ctx.fill_rect(0, 0, 100, 100);
        ctx.restore();
        ctx.fill_rect(60, 60, 10, 10);
        Ok(())
    });
    assert_covered_area(ctx, 900.0);
}

#[test]
fn only_clip_coverage_interpolates_between_destination_and_result() {
    let mut ctx = draw_on_canvas(|ctx| {
        ctx.fill_style = "red".parse()?;
        ctx.fill_rect(0, 0, 100, 100);
        ctx.clip_path(&Path2D::from_svg("M10.5 0H90V100H10.5z"));
        ctx.global_composite_operation = CompositeOperation::Copy;
        ctx.fill_style = "blue".parse()?;
        ctx.fill_rect(0, 20.5, 50, 30);
        Ok(())
    });
    assert_pixel(&mut ctx, (5, 30), [255, 0, 0, 255], 0);
    assert_pixel(&mut ctx, (10, 30), [127, 0, 128, 255], 1);
    assert_pixel(&mut ctx, (30, 20), [0, 0, 255, 128], 0);
    assert_pixel(&mut ctx, (10, 80), [255, 0, 0, 127], 1);
    assert_pixel(&mut ctx, (70, 30), [0; 4], 0);
}

#[test]
fn clear_rect_applies_the_clip_and_ignores_the_operator() {
    let ctx = draw_on_canvas(|ctx| {
        ctx.fill_rect(0, 0, 100, 100);
        ctx.clip_path(&Path2D::from_svg("M0 0h100v100z"));
        ctx.global_composite_operation = CompositeOperation::Copy;
        ctx.set_global_alpha(0.1);
        ctx.clear_rect(0, 0, 50, 50);
        Ok(())
    });
    assert_covered_area(ctx, 10_000.0 - 1250.0);
}

#[test]
fn a_subpixel_rectangle_clip_matches_the_general_path() {
    for operation in ["source-over", "multiply", "destination-out", "lighter", "copy"] {
        for rect in ["M10.3 20.6h70.2v55.1h-70.2z", "M40.2 10.5h.5v60h-.5z", "M5 50.25h80v1.5h-80z"] {
            // A second subpath disables the fast path for rectangles.
            let [mut fast_path, mut general_path] = ["", "M-9 -9h1v1z"].map(|extra_subpath| {
                let mut ctx = Context::new(100, 100).unwrap();
                ctx.fill_style = "#c86c".parse().unwrap();
                ctx.fill_rect(0, 0, 100, 70);
                ctx.clip_path(&Path2D::from_svg(&format!("{rect}{extra_subpath}")));
                ctx.global_composite_operation = operation.parse().unwrap();
                ctx.fill_style = "#8cfe".parse().unwrap();
                ctx.fill_path(&Path2D::from_svg("M-20 0L130 30L30 140z"));
                ctx
            });
            assert!(compute_max_difference(&mut fast_path, &mut general_path) <= 2, "{operation} with clip {rect}");
        }
    }
}
