//! Registering fonts, and choosing among them.

use super::{assert_near, assert_width, create_context, draw_text, sum_coverage};
use crate::support::{compute_max_difference, get_fixture_path};
use scumble::{ErrorKind, FontFace, FontStretch, FontStyle, Fonts};

fn read_font(file: &str) -> Vec<u8> {
    std::fs::read(get_fixture_path("fonts").join(file)).unwrap()
}

#[test]
fn first_existing_family_is_used_and_names_are_case_insensitive() {
    assert_width(&mut create_context("100px Nonesuch, 'OPEN sans', Arial", &["OpenSans.woff2"]), "Hamburg", 439.551);
    for family in ["Nonesuch", "Helvetica, Open Sans", "sans-serif", "serif", "monospace"] {
        assert_width(&mut create_context(&format!("100px {family}"), &["OpenSans.woff2"]), "Hamburg", 411.279);
    }
}

#[test]
fn font_registered_later_through_a_clone_takes_effect() {
    let mut ctx = create_context("100px Überschrift", &[]);
    let shared = ctx.fonts().clone();
    assert_width(&mut ctx, "Hamburg", 411.279);
    shared.register_bytes_as(read_font("OpenSans.woff2"), FontFace::new(" ÜBERSCHRIFT ")).unwrap();
    assert_width(&mut ctx, "Hamburg", 439.551);
    ctx.reset();
    assert_eq!(ctx.fonts().families(), ["ÜBERSCHRIFT"]);
}

#[test]
fn variable_font_follows_weight_and_width() {
    let mut ctx = create_context("100px Open Sans", &["OpenSans.woff2"]);
    for (modifier, width) in [("300", 422.656), ("650", 459.424), ("900", 477.734), ("condensed", 320.605)] {
        ctx.font = format!("{modifier} 100px Open Sans").parse().unwrap();
        assert_near(ctx.measure_text("Hamburg").width, width, 0.1);
    }
    ctx.font = "100px Open Sans".parse().unwrap();
    ctx.font_stretch = FontStretch::UltraCondensed;
    assert_near(ctx.measure_text("Hamburg").width, 320.605, 0.1);
}

#[test]
fn faces_are_matched_by_style_and_then_by_weight() {
    let mut ctx = create_context("100px Mixed", &[]);
    let face = FontFace::new("Mixed");
    ctx.fonts().register_bytes_as(read_font("OpenSans.woff2"), face.clone().weight(300)).unwrap();
    ctx.fonts().register_bytes_as(read_font("OpenSans.woff2"), face.clone().weight(650)).unwrap();
    ctx.fonts().register_bytes_as(read_font("OpenSans.woff2"), face.weight(800).style(FontStyle::Italic)).unwrap();
    for (modifier, width) in
        [("100", 422.656), ("500", 422.656), ("501", 459.424), ("900", 459.424), ("oblique", 477.734)]
    {
        ctx.font = format!("{modifier} 100px Mixed").parse().unwrap();
        assert_near(ctx.measure_text("Hamburg").width, width, 0.1);
    }
}

#[test]
fn family_may_be_split_over_files() {
    let mut ctx = create_context("100px Split", &["NotoSans.ttf"]);
    for file in ["OpenSans.woff2", "NotoSansArabic.ttf"] {
        ctx.fonts().register_bytes_as(read_font(file), FontFace::new("Split").weight(400)).unwrap();
    }
    assert_width(&mut ctx, "Hamburgسلام", 439.551 + 186.7);
}

#[test]
fn collection_registers_every_face() {
    // The character is one horizontal stroke.
    let measure_thickness = |font| {
        let metrics = create_context(font, &["NotoSansCJKsc.ttc"]).measure_text("一");
        metrics.actual_bounding_box_ascent + metrics.actual_bounding_box_descent
    };
    assert_near(measure_thickness("100px Noto Sans CJK SC"), 8.2, 0.01);
    assert_near(measure_thickness("bold 100px Noto Sans CJK SC"), 13.1, 0.01);
}

#[test]
fn missing_bold_and_italic_are_synthesized_without_changing_widths() {
    let measure = |font| create_context(font, &[]).measure_text("H");
    let plain = measure("100px Arial");
    let bold = measure("600 100px Arial");
    let italic = measure("italic 100px Arial");
    assert_eq!(measure("500 100px Arial"), plain);
    assert_eq!([bold.width, italic.width], [plain.width; 2]);
    assert_near(bold.actual_bounding_box_descent, 100.0 / 64.0, 1e-9);
    assert_near(italic.actual_bounding_box_right, 82.0, 1.0);
    // Emboldening offsets both the outer and the inner contour.
    let added_area = sum_coverage(&mut draw_text("bold 100px Arial", &[], "O"))
        - sum_coverage(&mut draw_text("100px Arial", &[], "O"));
    assert_near(added_area, 600.0, 50.0);
}

#[test]
fn invalid_file_gives_an_error_with_its_path_and_cause() {
    let fonts = Fonts::without_system();
    let directory = tempfile::tempdir().unwrap();
    let overstate_length = |offset: usize| {
        let mut woff = read_font("NotoSansDevanagari.woff");
        woff[offset..offset + 4].fill(0xff);
        woff
    };
    for (content, kind, cause) in [
        (vec![], ErrorKind::Decode, "unknown font format"),
        (read_font("bitmap-only-with-empty-glyf.otb"), ErrorKind::Decode, "monochrome bitmap"),
        (b"<!doctype html>".to_vec(), ErrorKind::Decode, "<!doctyp"),
        (read_font("NotoSans.ttf")[..2000].to_vec(), ErrorKind::Decode, "truncated font: table"),
        (read_font("OpenSans.woff2")[..2000].to_vec(), ErrorKind::Decode, "WOFF2"),
        (overstate_length(52), ErrorKind::Limit, "the limit of 536870912"),
        (overstate_length(56), ErrorKind::Limit, "the limit of 536870912"),
    ] {
        let path = directory.path().join("brand.ttf");
        std::fs::write(&path, content).unwrap();
        let error = fonts.register(&path).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains("brand.ttf"), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
    let huge = directory.path().join("huge.ttf");
    std::fs::File::create(&huge).unwrap().set_len((512 << 20) + 1).unwrap();
    assert_eq!(fonts.register(huge).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(fonts.register("none.ttf").unwrap_err().kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
    for face in [FontFace::new(" "), FontFace::new("a").weight(f64::NAN), FontFace::new("a").weight(1001)] {
        assert_eq!(
            fonts.register_bytes_as(read_font("NotoSans.ttf"), face).unwrap_err().kind(),
            ErrorKind::InvalidArgument
        );
    }
    assert!(fonts.families().is_empty());
}

#[test]
fn corrupt_font_is_rejected_or_leaves_the_context_usable() {
    let mut rng = fastrand::Rng::with_seed(1);
    let files = [
        "NotoColorEmoji-Bitmap.ttf",
        "NotoColorEmoji-Layers.ttf",
        "NotoSansArabic.ttf",
        "NotoSansCJKsc.ttc",
        "NotoSansDevanagari.woff",
        "OpenSans.woff2",
        "Paints.ttf",
    ];
    for mut content in files.into_iter().flat_map(|file| vec![read_font(file); 40]) {
        for _ in 0..3 {
            let index = rng.usize(..content.len());
            content[index] = [0, 0x7f, 0xff, rng.u8(..)][rng.usize(..4)];
        }
        let mut ctx = create_context("bold 12px Corrupt", &[]);
        if ctx.fonts().register_bytes_as(content, FontFace::new("Corrupt")).is_ok() {
            let text = "ABCDEFGH am سلام हिन्दी 你好 😀👍🏽";
            ctx.fill_text(text, 0, 50);
            ctx.stroke_text(text, 0, 50);
        }
        ctx.reset();
        ctx.fill_text("H", 10, 100);
        assert_eq!(compute_max_difference(&mut ctx, &mut draw_text("10px Arial", &[], "H")), 0);
    }
}

#[test]
fn registered_fallback_precedes_the_embedded_font() {
    for family in ["Noto Sans Arabic", "Noto Sans Arabic, Nonesuch"] {
        let mut ctx = create_context(&format!("100px {family}"), &["NotoSansArabic.ttf", "OpenSans.woff2"]);
        assert_width(&mut ctx, "Hamburg", 439.551);
    }
    // Both the embedded font and `capitals.ttf` have the Greek capital mu.
    for family in ["Open Sans", "Open Sans, sans-serif", "serif", "Nonesuch"] {
        let mut ctx = create_context(&format!("100px {family}"), &["OpenSans.woff2", "capitals.ttf"]);
        assert_width(&mut ctx, "\u{39c}", 100.0);
    }
}
