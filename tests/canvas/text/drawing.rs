//! Text as a draw.

use super::{assert_near, create_context, draw_text, sum_coverage};
use crate::support::{assert_pixel, compute_max_difference};
use scumble::{Color, CompositeOperation, Context, LineJoin, Spacing, TextAlign};
use std::f64::consts::FRAC_PI_2;

const TRANSPARENT: [u8; 4] = [0; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// A font size for each rendering path: supersampled masks, one mask for each subpixel offset, and outlines.
const SIZES: [u32; 3] = [20, 100, 400];

/// The rectangle of the embedded font's I at 2048 px: x, y, width and height.
const STEM_RECT: [f64; 4] = [189.0, -1409.0, 191.0, 1409.0];

#[test]
fn glyph_coverage_matches_its_outline_at_any_size_position_and_angle() {
    for size in [9.0, 20.0, 70.0, 120.0, 400.0] {
        for (x, angle) in [(60.0, 0.0), (60.3, 0.0), (60.97, 0.0), (-2.4, 0.0), (60.3, 0.5), (90.6, -2.0)] {
            let [mut text, mut shape] = [(); 2].map(|()| create_context(&format!("{size}px Arial"), &[]));
            for ctx in [&mut text, &mut shape] {
                ctx.translate(x, 100);
                ctx.rotate(angle);
            }
            text.fill_text("I", 0, 0);
            let [left, top, width, height] = STEM_RECT.map(|units| units * size / 2048.0);
            shape.fill_rect(left, top, width, height);
            // The offset is at most 1/16 pixel: along a horizontal baseline, or else along both axes.
            let tolerance = if angle == 0.0 { 18 } else { 28 };
            assert!(compute_max_difference(&mut text, &mut shape) <= tolerance, "{size} px at {x}, angle {angle}");
        }
    }
}

#[test]
fn axis_aligned_baseline_is_snapped_to_a_pixel_boundary() {
    for font in [20, 100, 256].map(|size| format!("{size}px Arial")) {
        for (angle, [x, y]) in [(0.0, [0.0, 0.4]), (-FRAC_PI_2, [-0.4, 0.0])] {
            let [mut integral, mut fractional] = [0.0, 1.0].map(|fraction| {
                let mut ctx = create_context(&font, &[]);
                ctx.translate(120.0 + x * fraction, 120.0 + y * fraction);
                ctx.rotate(angle);
                ctx.fill_text("Hg", 0, 0);
                ctx
            });
            assert!(compute_max_difference(&mut integral, &mut fractional) <= 1, "{font}, angle {angle}");
        }
    }
}

#[test]
fn overlapping_glyphs_are_composited_once() {
    // The stroke of 一 crosses the stem of I, and their font formats have opposite winding directions.
    for (size, crossing) in [(50, (17, 80)), (100, (24, 61)), (400, (66, 44))] {
        let mut ctx = create_context(&format!("{size}px Arial"), &["NotoSansCJKsc.ttc"]);
        ctx.letter_spacing = "-0.4em".parse().unwrap();
        ctx.set_global_alpha(0.5);
        ctx.fill_text("I一", 10, if size < 400 { 100 } else { 200 });
        assert_pixel(&mut ctx, crossing, [0, 0, 0, 128], 1);
    }
}

#[test]
fn string_is_one_source_for_the_operator() {
    for font in &SIZES.map(|size| format!("{size}px Arial")) {
        let mut ctx = create_context(font, &[]);
        ctx.fill_rect(0, 0, 300, 150);
        ctx.global_composite_operation = CompositeOperation::SourceIn;
        ctx.fill_text("I I", 10, 100);
        assert!(compute_max_difference(&mut ctx, &mut draw_text(font, &[], "I I")) <= 1);
        ctx.fill_text("I I", 1000, 100);
        assert_eq!(sum_coverage(&mut ctx), 0.0);
    }
}

#[test]
fn text_uses_the_fill_style_and_the_clip() {
    for size in [60, 400] {
        let mut ctx = create_context(&format!("{size}px Arial"), &[]);
        ctx.translate(20.0 - 0.14 * f64::from(size), 100);
        let mut gradient = ctx.create_linear_gradient(0, -40, 0, 0).unwrap();
        gradient.add_color_stop(0.5, Color::rgb(255, 0, 0)).unwrap();
        gradient.add_color_stop(0.5, Color::rgb(0, 0, 255)).unwrap();
        ctx.fill_style = gradient.into();
        ctx.rect(0, -100, 100, 90);
        ctx.clip();
        ctx.fill_text("I", 0, 0);
        for (y, color) in [(79, [255, 0, 0, 255]), (80, [0, 0, 255, 255]), (90, TRANSPARENT)] {
            assert_pixel(&mut ctx, (20, y), color, 0);
        }
    }
}

#[test]
fn text_off_the_canvas_casts_its_shadow_onto_it() {
    for (font, text) in [("20px Arial", "Hg"), ("400px Arial", "Hg"), ("100px Paints", "G")] {
        let mut ctx = create_context(font, &["Paints.ttf"]);
        ctx.shadow_color = Color::rgb(0, 0, 0);
        ctx.set_shadow_offset_x(1000);
        ctx.fill_text(text, -990, 100);
        assert_near(sum_coverage(&mut ctx), sum_coverage(&mut draw_text(font, &["Paints.ttf"], text)), 1.0);
    }
}

#[test]
fn stroke_follows_the_outline_of_an_offscreen_glyph() {
    for x in [10.0, -100.0] {
        let [mut text, mut shape] = [(); 2].map(|()| create_context("400px Arial", &[]));
        let [left, top, width, height] = STEM_RECT.map(|units| units * 400.0 / 2048.0);
        text.set_line_width(6.0 - 1.5 * f64::min(x, 0.0));
        shape.set_line_width(text.line_width());
        text.stroke_text("I", x, 100.3);
        shape.stroke_rect(x + left, 100.3 + top, width, height);
        assert!(sum_coverage(&mut text) > 500.0 && compute_max_difference(&mut text, &mut shape) <= 8);
    }
}

#[test]
fn stroke_is_centered_on_the_edge_of_the_fill() {
    for size in [20.0, 64.0, 120.0, 250.0, 300.0] {
        let mut text = create_context(&format!("{size}px Arial"), &[]);
        let mut rectangle = create_context("10px Arial", &[]);
        let [left, top, width, height] = STEM_RECT.map(|units| units * size / 2048.0);
        // The baseline is snapped up to 256 pixels per em.
        let baseline = if size <= 256.0 { 100.0 } else { 100.375 };
        text.fill_text("I", 10, 100.375);
        rectangle.fill_rect(10.0 + left, baseline + top, width, height);
        assert!(compute_max_difference(&mut text, &mut rectangle) <= 2, "fill at {size} px");
        text.clear_rect(0, 0, 300, 150);
        rectangle.clear_rect(0, 0, 300, 150);
        text.stroke_text("I", 10, 100.375);
        rectangle.stroke_rect(10.0 + left, baseline + top, width, height);
        assert!(compute_max_difference(&mut text, &mut rectangle) <= 8, "stroke at {size} px");
    }
}

#[test]
fn joined_underscores_have_an_even_edge() {
    for (font, count) in [("11px Arial", 9), ("20px Arial", 6), ("bold 33px Arial", 5), ("20px Arial", 40)] {
        let mut ctx = create_context(font, &[]);
        ctx.fill_text("_".repeat(count), 3.3, 26);
        for y in 24..36 {
            let row: Vec<_> = (6..55).map(|x| ctx.pixel(x, y)[3]).collect();
            assert!(row.iter().all(|alpha| alpha.abs_diff(row[0]) <= 8), "{font}, row {y}: {row:?}");
        }
        assert!(sum_coverage(&mut ctx) > 20.0);
    }
}

#[test]
fn joined_arabic_letters_have_an_even_edge() {
    let mut ctx = create_context("20px Noto Sans Arabic", &["NotoSansArabic.ttf"]);
    ctx.fill_text("سلام مرحبا", 3, 26);
    assert_pixel(&mut ctx, (72, 24), [0, 0, 0, 141], 24);
}

#[test]
fn long_rotated_string_equals_the_same_string_as_one_mask() {
    for angle in [0.3, 0.8, 2.2, -0.7] {
        // An unbounded operator needs one mask, whereas source-over may draw strips.
        let [mut strips, mut single_mask] =
            [CompositeOperation::SourceOver, CompositeOperation::Copy].map(|operation| {
                let mut ctx = create_context("14px Arial", &[]);
                ctx.resize(500, 500).unwrap();
                ctx.font = "14px Arial".parse().unwrap();
                ctx.global_composite_operation = operation;
                ctx.text_align = TextAlign::Center;
                ctx.translate(250, 250);
                ctx.rotate(angle);
                ctx.fill_text("Confidential draft, do not copy. ".repeat(5), 0, 0);
                ctx
            });
        assert!(sum_coverage(&mut strips) > 1000.0);
        assert!(compute_max_difference(&mut strips, &mut single_mask) <= 1, "angle {angle}");
    }
}

#[test]
fn long_condensed_string_keeps_its_coverage() {
    let mut ctx = create_context("100px Arial", &[]);
    let fraction_covered = STEM_RECT[2] / 20.48 / ctx.measure_text("I").width;
    ctx.fill_text_with_max_width("I".repeat(5000), 0, 100, 100);
    assert_near(sum_coverage(&mut ctx) / (100.0 * STEM_RECT[3] / 20.48), fraction_covered, 0.01);
}

#[test]
fn stroked_masks_match_outlines_for_every_stroke_style() {
    let stroke_styles =
        [(1, LineJoin::Miter, 10), (5, LineJoin::Miter, 10), (5, LineJoin::Miter, 1), (5, LineJoin::Round, 1)];
    for (font, x) in [("20px Arial", 10.25), ("20px Arial", -14.0), ("60px Arial", 10.25)] {
        let [mut from_masks, mut from_outlines] = [(); 2].map(|()| create_context(font, &[]));
        // Dashed text always uses outlines, and this dash is longer than any contour.
        from_outlines.set_line_dash([1000, 1]);
        for (width, join, miter_limit) in stroke_styles {
            for ctx in [&mut from_masks, &mut from_outlines] {
                ctx.clear_rect(0, 0, 300, 150);
                ctx.set_line_width(width);
                ctx.set_miter_limit(miter_limit);
                ctx.line_join = join;
                ctx.stroke_text("V  O", x, 100);
            }
            let difference = compute_max_difference(&mut from_masks, &mut from_outlines);
            assert!(
                sum_coverage(&mut from_masks) > 50.0 && difference <= 32,
                "{font} at {x}, {width} px {join}: {difference}"
            );
        }
    }
}

#[test]
fn string_of_many_overlapping_glyphs_is_drawn_completely() {
    // The glyph count exceeds the limit for cached masks.
    let mut ctx = create_context("100px Arial", &[]);
    ctx.letter_spacing = Spacing::px(0.02 - ctx.measure_text("I").width);
    ctx.fill_text("I".repeat(10_000), 0, 100);
    assert_near(sum_coverage(&mut ctx), (200.0 + STEM_RECT[2] / 20.48) * STEM_RECT[3] / 20.48, 20.0);
}

#[test]
fn max_width_condenses_the_stroke() {
    let [mut condensed, mut scaled] = [(); 2].map(|()| create_context("100px Arial", &[]));
    let width = condensed.measure_text("Hg").width;
    condensed.stroke_text_with_max_width("Hg", 0, 100, width / 4.0);
    scaled.scale(0.25, 1);
    scaled.stroke_text("Hg", 0, 100);
    assert_eq!(compute_max_difference(&mut condensed, &mut scaled), 0);
}

#[test]
fn max_width_condenses_text_about_its_anchor() {
    let mut ctx = create_context("100px Arial", &[]);
    ctx.text_align = TextAlign::Right;
    for ignored in [0.0, -1.0, f64::NAN] {
        ctx.fill_text_with_max_width("I", 100, 100, ignored);
    }
    assert_eq!(sum_coverage(&mut ctx), 0.0);
    let width = ctx.measure_text("I").width;
    ctx.fill_text_with_max_width("I", 100, 100, width / 2.0);
    assert_near(sum_coverage(&mut ctx), sum_coverage(&mut draw_text("100px Arial", &[], "I")) / 2.0, 1.0);
    assert_pixel(&mut ctx, (93, 50), BLACK, 0);

    let mut unconstrained = create_context("100px Arial", &[]);
    unconstrained.fill_text_with_max_width("I", 10, 100, 1000);
    assert_eq!(compute_max_difference(&mut unconstrained, &mut draw_text("100px Arial", &[], "I")), 0);
}

#[test]
fn cache_contents_do_not_affect_pixels() {
    let files = ["NotoColorEmoji-Layers.ttf"];
    let mut ctx = create_context("10px Arial", &files);
    // Enough styles and masks to fill every cache.
    for step in 0..600 {
        ctx.font = format!("{}px Arial", 30.0 + f64::from(step % 300) / 10.0).parse().unwrap();
        ctx.fill_text("Hamburg 😀", f64::from(step) / 7.0, 100);
    }
    ctx.clear_rect(0, 0, 300, 150);
    ctx.font = "59px Arial".parse().unwrap();
    ctx.fill_text("burg 😀", 10, 100);
    assert_eq!(compute_max_difference(&mut ctx, &mut draw_text("59px Arial", &files, "burg 😀")), 0);
}

#[test]
fn huge_text_is_drawn_in_its_visible_part() {
    for size in [5e3, 1e9] {
        let mut ctx = create_context(&format!("{size}px Arial"), &[]);
        ctx.fill_text("I".repeat(100_000), 50.0 - STEM_RECT[0] * size / 2048.0, size / 2.0);
        assert_pixel(&mut ctx, (49, 75), TRANSPARENT, 0);
        assert_pixel(&mut ctx, (50, 75), BLACK, 0);
    }
}

#[test]
fn extreme_numbers_leave_the_context_usable() {
    let numbers = [0.0, 1.0, -3e9, 1e17, 1e300, -1e300, 5e-324, f64::INFINITY, f64::NAN];
    let mut ctx = create_context("10px Arial", &["NotoColorEmoji-Bitmap.ttf", "Paints.ttf"]);
    let draw = |ctx: &mut Context, [a, b]: [f64; 2]| {
        ctx.fill_text("Hg אE😀", a, b);
        ctx.set_line_width(b);
        ctx.stroke_text("Hg", 5, 20);
        ctx.stroke_text_with_max_width("Hg", 5, a, b);
        assert!(ctx.measure_text("Hg אE😀").actual_bounding_box_right.is_finite());
    };
    for size in ["0", "1e-30px", "12px", "90px", "1e999px"] {
        for (a, b) in numbers.iter().flat_map(|&a| numbers.map(|b| (a, b))) {
            ctx.font = format!("italic {size} Paints").parse().unwrap();
            ctx.letter_spacing = Spacing::px(a);
            ctx.reset_transform();
            draw(&mut ctx, [a, b]);
            ctx.set_transform(a, b, 1, a, b, 20);
            draw(&mut ctx, [0.0, 1.0]);
        }
    }
    ctx.reset();
    ctx.fill_text("Hg", 10, 100);
    assert_eq!(compute_max_difference(&mut ctx, &mut draw_text("10px Arial", &[], "Hg")), 0);
}
