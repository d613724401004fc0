//! Color glyphs.

use super::{assert_near, assert_width, create_context, draw_text, sum_coverage};
use crate::support::{assert_pixel, compute_max_difference};
use scumble::{Color, CompositeOperation};

const BITMAP: &str = "NotoColorEmoji-Bitmap.ttf";
const LAYERS: &str = "NotoColorEmoji-Layers.ttf";

#[test]
fn emoji_are_drawn_in_color_from_bitmaps_and_from_layers() {
    for (file, scale) in [(BITMAP, 1), (LAYERS, 1), (BITMAP, 5), (LAYERS, 5)] {
        let mut ctx = create_context("100px Arial", &[file]);
        ctx.resize(600, 600).unwrap();
        ctx.font = "100px Arial".parse().unwrap();
        ctx.scale(scale, scale);
        ctx.fill_text("😀", 0, 100);
        for ((x, y), color) in [((20, 65), [249, 202, 45, 255]), ((62, 93), [237, 119, 112, 255]), ((3, 10), [0; 4])] {
            assert_pixel(&mut ctx, (x * scale, y * scale), color, 8);
        }
    }
}

#[test]
fn emoji_sequence_is_one_glyph() {
    for (file, text) in [(BITMAP, "👩‍💻"), (BITMAP, "🇯🇵"), (LAYERS, "👍🏽")] {
        assert_near(create_context("100px Arial", &[file]).measure_text(text).width, 124.6, 0.2);
    }
}

#[test]
fn variation_selector_chooses_the_presentation() {
    let mut ctx = create_context("100px Arial", &[BITMAP]);
    assert_width(&mut ctx, "♥", 59.375);
    assert_near(ctx.measure_text("♥\u{fe0f}").width, 124.6, 0.2);
    // No other font has this heart.
    assert_near(ctx.measure_text("❤").width, 124.6, 0.2);
    ctx.font = "100px Noto Color Emoji".parse().unwrap();
    assert_near(ctx.measure_text("♥").width, 124.6, 0.2);
    assert_width(&mut ctx, "♥\u{fe0e}", 59.375);
}

#[test]
fn every_colr_paint_type_is_rendered() {
    let mix_red_and_blue = |blue: u8| [255 - blue, 0, blue, 255];
    let half_blue = [0, 0, 255, 128];
    let probes: [(&str, &[_]); 8] = [
        ("A", &[((25, 50), [255, 255, 0, 255]), ((75, 50), mix_red_and_blue(0))]),
        ("B", &[((10, 50), mix_red_and_blue(0)), ((37, 50), mix_red_and_blue(128)), ((80, 50), mix_red_and_blue(255))]),
        ("C", &[((5, 50), mix_red_and_blue(56)), ((55, 50), mix_red_and_blue(56)), ((94, 50), mix_red_and_blue(199))]),
        ("D", &[((5, 50), mix_red_and_blue(199)), ((55, 50), mix_red_and_blue(199)), ((80, 50), mix_red_and_blue(56))]),
        (
            "E",
            &[((54, 49), mix_red_and_blue(185)), ((65, 49), mix_red_and_blue(70)), ((95, 49), mix_red_and_blue(198))],
        ),
        (
            "F",
            &[
                ((90, 40), mix_red_and_blue(19)),
                ((49, 10), mix_red_and_blue(129)),
                ((10, 40), mix_red_and_blue(236)),
                ((50, 90), mix_red_and_blue(255)),
            ],
        ),
        ("G", &[((25, 75), [0, 255, 0, 255]), ((25, 25), [0; 4]), ((75, 75), [0; 4])]),
        ("H", &[((30, 70), half_blue), ((70, 20), half_blue), ((70, 80), [0; 4]), ((30, 20), [0; 4])]),
    ];
    for (letter, pixels) in probes {
        let mut ctx = create_context("100px Paints", &["Paints.ttf"]);
        // The sprite cached by this draw must not be reused for another text color.
        ctx.fill_text(letter, 150, 100);
        ctx.fill_style = Color::rgb(255, 255, 0).into();
        ctx.fill_text(letter, 0, 100);
        pixels.iter().for_each(|&(position, color)| assert_pixel(&mut ctx, position, color, 2));
    }
}

#[test]
fn letters_and_emoji_together_are_one_source() {
    let mut ctx = create_context("50px Arial", &[LAYERS]);
    ctx.fill_rect(0, 0, 300, 150);
    ctx.global_composite_operation = CompositeOperation::Copy;
    ctx.fill_text("a😀b😀", 10, 100);
    assert!(compute_max_difference(&mut ctx, &mut draw_text("50px Arial", &[LAYERS], "a😀b😀")) <= 1);
}

#[test]
fn emoji_use_the_alpha_of_the_text() {
    let mut ctx = create_context("50px Arial", &[BITMAP]);
    ctx.fill_style = Color::rgba(0, 0, 0, 0.5).into();
    ctx.set_global_alpha(0.5);
    ctx.fill_text("😀", 10, 100);
    assert_near(sum_coverage(&mut ctx) / sum_coverage(&mut draw_text("50px Arial", &[BITMAP], "😀")), 0.25, 0.005);
}

#[test]
fn emoji_take_the_alpha_before_the_filter() {
    for file in [BITMAP, LAYERS] {
        let [mut actual, mut expected, mut source] = [(); 3].map(|()| create_context("40px Arial", &[file]));
        source.fill_text("H😀", 5, 45);
        for ctx in [&mut actual, &mut expected] {
            ctx.set_global_alpha(0.5);
            ctx.filter = "drop-shadow(6px 6px 0 blue)".parse().unwrap();
        }
        actual.fill_text("H😀", 5, 45);
        expected.draw_image(&source.snapshot(), 0, 0).unwrap();
        assert!(compute_max_difference(&mut actual, &mut expected) <= 1, "{file}");
    }
}

#[test]
fn clear_ignores_the_style_and_alpha_of_a_string_with_emoji() {
    for file in [BITMAP, LAYERS] {
        let [mut actual, mut expected] = [(); 2].map(|()| create_context("40px Arial", &[file]));
        actual.fill_rect(0, 0, 1000, 1000);
        actual.fill_style = Color::rgba(0, 0, 0, 0.25).into();
        actual.set_global_alpha(0.5);
        actual.global_composite_operation = CompositeOperation::Clear;
        expected.fill_rect(0, 0, 1000, 1000);
        expected.global_composite_operation = CompositeOperation::DestinationOut;
        for ctx in [&mut actual, &mut expected] {
            ctx.fill_text("H😀", 5, 45);
        }
        assert_eq!(compute_max_difference(&mut actual, &mut expected), 0, "{file}");
        assert_pixel(&mut actual, (10, 30), [0; 4], 0);
    }
}
