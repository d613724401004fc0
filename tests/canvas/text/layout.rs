//! Shaping, spacing and measuring.

use super::{assert_near, assert_width, create_context, draw_text};
use crate::support::compute_max_difference;
use scumble::{Context, Direction, FontKerning, FontVariantCaps, Spacing, TextAlign, TextBaseline, TextRendering};

#[test]
fn pairs_are_kerned_within_words_by_default() {
    let mut ctx = create_context("100px Arial", &[]);
    assert_width(&mut ctx, "AV", 125.977);
    assert_width(&mut ctx, "A A", 161.182);
    ctx.text_rendering = TextRendering::OptimizeLegibility;
    assert_width(&mut ctx, "A A", 150.146);
    ctx.font_kerning = FontKerning::None;
    assert_width(&mut ctx, "AV", 133.398);
}

#[test]
fn line_breaks_are_spaces_and_ignorable_characters_have_no_width() {
    let mut ctx = create_context("100px Arial", &[]);
    for text in ["a b", "a\tb", "a\nb", "a\u{a0}b", "a\u{2028}b"] {
        assert_width(&mut ctx, text, 139.014);
    }
    for text in ["\u{feff}ab", "a\u{ad}b", "a\u{200b}b", "a\u{200f}b", "a\u{fffc}b", "\u{fffc}ab"] {
        assert_width(&mut ctx, text, 111.230);
    }
    assert_width(&mut ctx, "a\u{3000}b", 211.230);
    assert_width(&mut ctx, "\u{10fffd}", 75.0);
    assert_width(&mut ctx, "", 0.0);
}

#[test]
fn spacing_follows_each_cluster_but_does_not_separate_arabic_letters() {
    let mut ctx = create_context("100px Arial", &["NotoSansArabic.ttf"]);
    ctx.letter_spacing = Spacing::px(10);
    for (text, width) in [("HH", 164.434), ("fi", 70.0), ("e\u{301}x", 125.615), ("سلام", 186.7)] {
        assert_width(&mut ctx, text, width);
    }
    ctx.word_spacing = "0.5em".parse().unwrap();
    assert_width(&mut ctx, "a b", 139.014 + 30.0 + 50.0);
}

#[test]
fn small_caps_use_font_features_or_are_synthesized() {
    assert_width(&mut create_context("small-caps 100px Noto Sans", &["NotoSans.ttf"]), "h", 59.9);
    assert_width(&mut create_context("small-caps 11px Arial", &[]), "h", 5.777);
    let mut ctx = create_context("100px Arial", &[]);
    for (caps, upper, lower) in [
        (FontVariantCaps::SmallCaps, 72.217, 50.552),
        (FontVariantCaps::AllPetiteCaps, 50.552, 50.552),
        (FontVariantCaps::Unicase, 50.552, 55.615),
        (FontVariantCaps::TitlingCaps, 72.217, 55.615),
    ] {
        ctx.font_variant_caps = caps;
        assert_width(&mut ctx, "H", upper);
        assert_width(&mut ctx, "h", lower);
    }
}

#[test]
fn synthetic_small_capital_uses_a_face_that_has_the_capital() {
    // The first family has "a" but not "A".
    let mut ctx = create_context("small-caps 100px Open Sans, Arial", &["OpenSans.woff2"]);
    assert_width(&mut ctx, "a", 0.7 * 66.699);
}

#[test]
fn font_relative_spacing_uses_the_metrics_of_the_primary_font() {
    let mut ctx = create_context("2048px Arial", &[]);
    let advance = ctx.measure_text("H").width;
    for (unit, length) in [("cap", 1409.0), ("ex", 1082.0), ("ch", 1139.0), ("ic", 2048.0), ("lh", 2355.0)] {
        ctx.letter_spacing = format!("1{unit}").parse().unwrap();
        assert_width(&mut ctx, "H", advance + length);
    }
}

#[test]
fn ink_bounds_exclude_the_control_points_of_a_slanted_glyph() {
    let metrics = create_context("italic 1000px Arial", &[]).measure_text("o");
    assert_near(metrics.actual_bounding_box_left, -93.0, 3.0);
    assert_near(metrics.actual_bounding_box_right, 597.0, 3.0);
}

#[test]
fn missing_scripts_are_shaped_in_fonts_that_have_them() {
    let mut ctx =
        create_context("100px Arial", &["NotoSansArabic.ttf", "NotoSansDevanagari.woff", "NotoSansCJKsc.ttc"]);
    for (text, width) in [("سلام", 186.7), ("हिन्दी", 187.8), ("नमस्ते", 211.2), ("你好，世界", 500.0)]
    {
        assert_width(&mut ctx, text, width);
    }
    assert_width(&mut ctx, "H你हिन्दीسلام", 72.217 + 100.0 + 187.8 + 186.7);
}

#[test]
fn composed_and_decomposed_accents_render_identically() {
    let mut composed = draw_text("40px Arial", &[], "ệÅ");
    assert_eq!(compute_max_difference(&mut composed, &mut draw_text("40px Arial", &[], "e\u{323}\u{302}A\u{30a}")), 0);
}

#[test]
fn bidi_runs_are_in_visual_order() {
    let draw = |direction, substrings: &[&str]| -> Context {
        let mut ctx = create_context("32px Arial", &[]);
        ctx.direction = direction;
        ctx.text_align = TextAlign::Left;
        ctx.font_kerning = FontKerning::None;
        substrings.iter().fold(10.0, |x, substring| {
            ctx.fill_text(substring, x, 100);
            x + ctx.measure_text(substring).width
        });
        ctx
    };
    for (direction, visual_order) in [
        (Direction::Ltr, ["ab ", "ד", " ", "(12)", " ", "ב", "א", "!"]),
        (Direction::Rtl, ["!", "ד", " ", "(12)", " ", "ב", "א", " ab"]),
    ] {
        let mut single_string = draw(direction, &["ab אב (12) ד!"]);
        assert!(
            compute_max_difference(&mut single_string, &mut draw(Direction::Ltr, &visual_order)) <= 1,
            "{direction}"
        );
    }
}

#[test]
fn baselines_are_rounded_unless_the_font_is_tiny() {
    for (size, top, hanging) in [(29.0, 22.5, 20.8), (2.0, 1.5469, 1.6), (0.1, 0.0776, 0.0724)] {
        let mut ctx = create_context(&format!("{size}px Arial"), &[]);
        let metrics = ctx.measure_text("H");
        assert_near(metrics.em_height_ascent, top, 1e-4);
        assert_near(metrics.hanging_baseline, hanging, 1e-4);
    }
}

#[test]
fn metrics_are_measured_from_the_anchor() {
    let mut ctx = create_context("100px Arial", &[]);
    for (baseline, alphabetic) in [
        (TextBaseline::Top, -77.578),
        (TextBaseline::Hanging, -72.8),
        (TextBaseline::Middle, -27.578),
        (TextBaseline::Alphabetic, 0.0),
        (TextBaseline::Ideographic, 21.0),
        (TextBaseline::Bottom, 22.422),
    ] {
        ctx.text_baseline = baseline;
        let metrics = ctx.measure_text("Hg");
        assert_near(metrics.alphabetic_baseline, alphabetic, 0.02);
        assert_near(metrics.hanging_baseline, alphabetic + 72.8, 0.02);
        assert_near(metrics.ideographic_baseline, alphabetic - 21.0, 0.02);
        assert_near(metrics.font_bounding_box_ascent, 91.0 + alphabetic, 0.02);
        assert_near(metrics.font_bounding_box_descent, 21.0 - alphabetic, 0.02);
        assert_near(metrics.em_height_ascent + metrics.em_height_descent, 100.0, 1e-9);
        assert_near(metrics.actual_bounding_box_ascent, 69.0 + alphabetic, 1.0);
        assert_near(metrics.actual_bounding_box_descent, 21.0 - alphabetic, 1.0);
    }
    for (align, direction, anchor) in [
        (TextAlign::Start, Direction::Inherit, 0.0),
        (TextAlign::Center, Direction::Ltr, 63.892),
        (TextAlign::Start, Direction::Rtl, 127.783),
        (TextAlign::End, Direction::Rtl, 0.0),
    ] {
        ctx.text_align = align;
        ctx.direction = direction;
        let metrics = ctx.measure_text(" H ");
        assert_near(metrics.actual_bounding_box_left, anchor - 35.783, 1.0);
        assert_near(metrics.actual_bounding_box_right, 92.783 - anchor, 1.0);
    }
}
