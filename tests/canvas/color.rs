//! Color parsing and serialization. The expected values are Chromium's, or follow from CSS's formulas.

use proptest::prelude::*;
use scumble::{Color, ErrorKind, Filter};

fn parse_color(text: &str) -> Color {
    text.parse().unwrap()
}

#[test]
fn legacy_colors_serialize_as_hex_or_rgba() {
    let cases = [
        (" LimE\n", "#00ff00"),
        ("transparent", "rgba(0, 0, 0, 0)"),
        ("currentColor", "#000000"),
        ("ButtonFace", "#efefef"),
        ("#Fa0", "#ffaa00"),
        ("#1238", "rgba(17, 34, 51, 0.533)"),
        ("#01020380", "rgba(1, 2, 3, 0.5)"),
        ("rgba(40, 50, 60)", "#28323c"),
        ("rgb(1 2 3 / 20%)", "rgba(1, 2, 3, 0.2)"),
        ("rgba( 1 , 2 , 3 , .499 )", "rgba(1, 2, 3, 0.498)"),
        ("rgba(1,2,3,0.999)", "#010203"),
        ("rgb(10%,30%,70%)", "#1a4db3"),
        ("rgb(0.5,1.5,2.5)", "#010203"),
        ("rgb(50% none 3 / none)", "rgba(128, 0, 3, 0)"),
        ("rgb(-1e999, 1e999, 256", "#00ffff"),
        ("rgb(1/**/2/**/3)", "#010203"),
        ("rgb(calc(100 + 20) min(1, 2) 0)", "#780100"),
        ("hsl( -240 , 100% , 50% )", "#00ff00"),
        ("hsl(360120, 100%, 50%)", "#00ff00"),
        ("hsl(0.25TURN 100 50)", "#80ff00"),
        ("hsl(120, 200%, 25%)", "#008000"),
        ("hsl(120, -200%, 49.9%)", "#7f7f7f"),
        ("hsla(10,50%,50%,0.123456)", "rgba(191, 85, 64, 0.12)"),
        ("hwb(120 20% 30%)", "#33b333"),
        ("hwb(120 120% 30%)", "#cccccc"),
        (r"/**/R\65 d/*", "#ff0000"),
        (r"#\66 0\30", "#ff0000"),
        ("\\72 gb(calc(100 +\n20)\x0c\\6e one\t0)", "#780000"),
        ("rgb(round(100.4) mod(300, 256) calc(255 * sin(30deg", "#642c80"),
        ("light-dark(red, blue)", "#ff0000"),
    ];
    for (text, expected) in cases {
        assert_eq!(parse_color(text).to_string(), expected, "{text}");
    }
}

#[test]
fn other_spaces_serialize_unchanged_and_are_clipped_to_srgb() {
    let cases = [
        ("lab(50 40 30)", "lab(50 40 30)", [187, 88, 70, 255]),
        ("lab(50% 40% -30% / 0.5)", "lab(50 50 -37.5 / 0.5)", [176, 81, 184, 128]),
        ("lch(50 40 400)", "lch(50 40 40)", [174, 97, 77, 255]),
        ("oklab(0.5 0.1 0.1)", "oklab(0.5 0.1 0.1)", [161, 66, 3, 255]),
        ("oklch(70% 0.4 145)", "oklch(0.7 0.4 145)", [0, 210, 0, 255]),
        ("oklch(1.5 0.1 none)", "oklch(1 0.1 none)", [255, 227, 252, 255]),
        ("color(srgb 2 -1 50% / 1)", "color(srgb 2 -1 0.5)", [255, 0, 128, 255]),
        ("color(display-p3 .3 .6 .2)", "color(display-p3 0.3 0.6 0.2)", [36, 155, 25, 255]),
        ("color(display-p3-linear .5 .2 .1)", "color(display-p3-linear 0.5 0.2 0.1)", [198, 120, 82, 255]),
        ("color(rec2020 .2 .4 .6)", "color(rec2020 0.2 0.4 0.6)", [0, 120, 168, 255]),
        ("color(xyz .2 .4 .6)", "color(xyz-d65 0.2 0.4 0.6)", [0, 201, 198, 255]),
    ];
    for (text, expected, rgba) in cases {
        assert_eq!((parse_color(text).to_string().as_str(), parse_color(text).to_rgba8()), (expected, rgba), "{text}");
    }
    assert_eq!(parse_color("lch(50 100% 0)").to_string(), "lch(50 150 0)");
}

#[test]
fn every_gray_name_has_a_grey_spelling() {
    for prefix in ["", "dark", "darkslate", "dim", "light", "lightslate", "slate"] {
        assert_eq!(parse_color(&format!("{prefix}GREY")), parse_color(&format!("{prefix}gray")));
    }
}

#[test]
fn color_mix_interpolates_premultiplied_components() {
    for (arguments, expected) in [
        ("in srgb, red, blue", "color(srgb 0.5 0 0.5)"),
        ("in srgb, 25% red, blue", "color(srgb 0.25 0 0.75)"),
        ("in srgb, red 90%, blue 30%", "color(srgb 0.75 0 0.25)"),
        ("in srgb, red 10%, blue 30%", "color(srgb 0.25 0 0.75 / 0.4)"),
        ("in srgb, red 0%, blue 0%", "color(srgb 0.5 0 0.5 / 0)"),
        ("in srgb, red calc(150%), blue", "color(srgb 1 0 0)"),
        ("in srgb, red 40%, transparent", "color(srgb 1 0 0 / 0.4)"),
        ("in srgb, red 50%, lime, blue", "color(srgb 0.5 0.25 0.25)"),
        ("in srgb, rgb(none 0 0), rgb(51 0 102)", "color(srgb 0.2 0 0.2)"),
        ("in srgb, rgb(255 0 0 / none), rgb(0 0 255 / 0.4)", "color(srgb 0.5 0 0.5 / 0.4)"),
        ("in hsl, red, lime", "color(srgb 1 1 0)"),
        ("in hsl longer hue, red, lime", "color(srgb 0 0 1)"),
        ("in oklch, oklch(0.2 0.1 350), oklch(0.4 0.3 30)", "oklch(0.3 0.2 10)"),
        ("in oklch decreasing hue, oklch(0.2 0.1 350), oklch(0.4 0.3 30)", "oklch(0.3 0.2 190)"),
        ("in lch, lch(20 none 30), lch(40 none 50)", "lch(30 none 40)"),
        ("in lch, lab(20 none none), lch(40 10 50)", "lch(30 10 50)"),
        ("oklab(0.2 0 0.1), oklab(0.4 0.2 0.1)", "oklab(0.3 0.1 0.1)"),
    ] {
        assert_eq!(parse_color(&format!("color-mix({arguments})")).to_string(), expected, "{arguments}");
    }
}

#[test]
fn a_gray_takes_the_hue_of_the_color_that_it_is_mixed_with() {
    for (space, color) in [("lch", "lch(50 40 200)"), ("oklch", "oklch(0.5 0.1 200)")] {
        for level in 0..=255 {
            let mixed = parse_color(&format!("color-mix(in {space}, rgb({level} {level} {level}), {color})"));
            assert!(mixed.to_string().ends_with(" 200)"), "gray level {level} gives {mixed}");
        }
    }
}

#[test]
fn relative_colors_take_channels_from_their_origin() {
    for (text, expected) in [
        ("rgb(from red g r b)", "color(srgb 0 1 0)"),
        ("rgb(from #3366cc r g b / 50%)", "color(srgb 0.2 0.4 0.8 / 0.5)"),
        ("RGB(FROM rgb(255 0 0 / 0.4) calc(R * 2) g none)", "color(srgb 2 0 none / 0.4)"),
        ("hsl(from red calc(h + 180) s l)", "color(srgb 0 1 1)"),
        ("hwb(from blue none none none)", "color(srgb 1 0 0)"),
        ("hwb(from red h 20 b / calc(alpha / 4))", "color(srgb 1 0.2 0.2 / 0.25)"),
        ("oklch(from oklch(0.5 0.1 300) calc(l * 0.8) c calc(h + 90))", "oklch(0.4 0.1 30)"),
        ("lab(from lch(50 30 90) l b a)", "lab(50 30 0)"),
        ("color(from color(xyz 0.1 0.2 0.3) xyz z y x)", "color(xyz-d65 0.3 0.2 0.1)"),
        ("rgb(from color-mix(in srgb, red, rgb(from red b g r)) r r r)", "color(srgb 0.5 0.5 0.5)"),
    ] {
        assert_eq!(parse_color(text).to_string(), expected, "{text}");
    }
}

#[test]
fn derived_colors_are_not_clipped_to_srgb() {
    let green = "color(display-p3 0 1 0)";
    assert_eq!(parse_color(green).with_alpha(0.5).to_string(), "color(display-p3 0 1 0 / 0.5)");
    for text in [format!("hsl(from {green} h s l)"), format!("color-mix(in srgb, {green}, {green})")] {
        let serialized = parse_color(&text).to_string();
        assert!(serialized.starts_with("color(srgb -0.51"), "{text} gives {serialized}");
    }
}

#[test]
fn a_gradient_with_a_non_legacy_stop_interpolates_in_oklab() -> scumble::Result<()> {
    let mut ctx = scumble::Context::new(100, 1)?;
    for [start, end] in [["red", "color(srgb 0 1 0)"], ["oklch(0.6 0.3 260)", "gold"], ["black", "lab(100 0 0)"]] {
        let mut gradient = ctx.create_linear_gradient(0.5, 0, 100.5, 0)?;
        gradient.add_color_stop(1, parse_color(end))?;
        gradient.add_color_stop(0, parse_color(start))?;
        ctx.fill_style = gradient.into();
        ctx.fill_rect(0, 0, 100, 1);
        for x in 0..100 {
            let expected = parse_color(&format!("color-mix(in oklab, {start}, {end} {x}%)")).to_rgba8();
            crate::support::assert_pixel(&mut ctx, (x, 0), expected, 3);
        }
    }
    Ok(())
}

#[test]
fn nesting_is_bounded_and_fits_a_small_stack() {
    let parse_nested_colors = || {
        for prefix in ["rgb(from ", "color-mix(red, ", "light-dark(red, "] {
            let message = prefix.repeat(10_000).parse::<Color>().unwrap_err().to_string();
            assert!(message.contains("at most 32 levels of nesting"), "{prefix}");
        }
        assert!(format!("rgb({}", "round(".repeat(10_000)).parse::<Color>().is_err());
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(parse_nested_colors).unwrap().join().unwrap();
}

#[test]
fn errors_name_the_invalid_token() {
    for (text, expected) in [
        ("redd", r#"a known color name, got "redd" at byte 0"#),
        (" #12345", r##"3, 4, 6 or 8 hex digits after "#", got "#12345" at byte 1"##),
        ("rgb(1, 2%, 3)", r#"a number like the first channel, got "2%" at byte 7"#),
        ("hsl(0, 100, 50%)", r#"a percentage, got "100" at byte 7"#),
        ("rgb(1 2", "a number or a percentage, got the end of the input at byte 7"),
        ("rgb(1 2 calc(3px))", r#"a number or a percentage, got "calc(3px)" at byte 8"#),
        ("color-mix(in hsv, red, blue)", r#"a color space such as srgb or oklch, got "hsv" at byte 13"#),
        ("color-mix(red 101%, blue)", r#"a percentage from 0% to 100%, got "101%" at byte 14"#),
    ] {
        let message = text.parse::<Color>().unwrap_err().to_string();
        assert_eq!(message, format!("invalid color {text:?}: expected {expected}"));
    }
}

#[test]
fn invalid_colors_are_rejected() {
    let cases = "|redd|red blue|red;|\"red\"|#f|#ff000|#fg0000|#ff0000ff0|ff0000|rgb|rgb (1,2,3)|rgb(255,0)|rgb(255, 0 0)|\
        rgb(255 0, 0)|rgb(100%, 0, 0)|rgb(none, 2, 3)|rgb(1, 2, 3 / 1)|rgb(1 2 3, 1)|rgb(1 2 3 /)|rgba(1, 2, 3, |\
        rgba(1, 2, 3, 1.)|rgb(1, - 1, 0)|rgb(1px 2 3)|rgb(1,2,3))|hsl(0, 100%, 0)|hsl(0%, 100%, 50%)|hwb(0, 1%, 1%)|\
        lab(50, 40, 30)|color(srgb 1 0)|color(lab 1 0 0)|红|rgb(none255 0)|rgb(1 2 3 / alpha)|rgb(from red, r, g, b)|\
        rgb(from red h s l)|hsl(from red calc(h + 1deg) s l)|color-mix(in srgb red, blue)|color-mix(in srgb, red blue)|\
        color-mix(in lab longer hue, red, blue)|color-mix(in hsl longer, red, blue)|color-mix(10% red 10%, blue)|\
        light-dark(red)|\\23 fff|\\2f\\2a\\2a\\2fred|red\\ |rgb\\(1\\,2\\,3\\)";
    for text in cases.split('|') {
        let error = text.parse::<Color>().expect_err(text);
        assert_eq!(error.kind(), ErrorKind::Syntax);
        assert!(error.to_string().starts_with(&format!("invalid color {text:?}: ")), "{error}");
    }
}

#[test]
fn constructed_colors_equal_parsed_colors() {
    assert_eq!(Color::rgb(255, 51, 51), parse_color("#f33"));
    assert_eq!(Color::rgba(1, 2, 3, 0.4), parse_color("rgba(1, 2, 3, 0.4)"));
    assert_eq!(Color::hsl(-330, 100, 50.0), parse_color("hsl(30, 100%, 50%)"));
    assert_eq!(Color::from([1, 2, 3, 4]), parse_color("#01020304"));
    assert_eq!(parse_color("#01020304").with_alpha(7), Color::from([1, 2, 3]));
    assert_eq!(Color::BLACK.with_alpha(f64::NAN), Color::TRANSPARENT);
}

#[test]
fn every_alpha_round_trips_through_serialization() {
    for rgba in (0..=255).map(|alpha| [alpha, 2, 3, alpha]) {
        assert_eq!(parse_color(&Color::from(rgba).to_string()).to_rgba8(), rgba);
    }
}

#[test]
fn a_filter_serializes_as_written() {
    assert_eq!("BLUR(  5px)".parse::<Filter>().unwrap().to_string(), "BLUR(  5px)");
    assert_eq!(Filter::default().to_string(), "none");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(4000) })]

    #[test]
    fn serialization_preserves_the_drawn_color(
        name in r"rgb\(|hsl\(|hwb\(|lab\(|oklch\(|color\(xyz |#|é",
        arguments in r"((-?[0-9]{1,3}(\.[0-9])?(e-?[0-9]{1,3})?|none|calc\(1 / 0\)|é)(%|deg)?( | |,)){3}(/ 0\.[0-9])?\)?",
    ) {
        if let Ok(parsed) = format!("{name}{arguments}").parse::<Color>() {
            prop_assert_eq!(parse_color(&parsed.to_string()).to_rgba8(), parsed.to_rgba8());
        }
    }

    #[test]
    fn any_token_sequence_parses_or_gives_a_positioned_error(
        text in r#"(rgb\(|color-mix\(|blur\(|calc\(|round\(|from |red |in hsl,|1px |[-+*/,()#%.'"\\\n\x00 1eé]){0,12}"#,
    ) {
        let errors = [
            text.parse::<Color>().err(),
            text.parse::<Filter>().err(),
            #[cfg(feature = "text")]
            text.parse::<scumble::Font>().err(),
        ];
        for error in errors.into_iter().flatten() {
            prop_assert!(error.to_string().contains(" at byte "), "{error}");
        }
    }
}

#[test]
fn components_at_the_limits_of_f32_round_trip() {
    for text in ["lch(0 0 -1e-40)", "oklch(1 0 359.99999999)", "lch(4 1e39% 0)", "lab(4 -1e39% 1e39%)"] {
        let color: Color = text.parse().unwrap();
        assert_eq!(color.to_string().parse::<Color>().unwrap(), color, "{text}");
    }
}
