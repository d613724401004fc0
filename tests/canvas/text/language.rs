//! The `lang` property.

use super::{assert_width, create_context};
use crate::support::{compute_max_difference, get_fixture_path};
use scumble::{Context, FontFace, Result};

/// The CJK fixture with only the code page `code_page_bit`, scaled so that an ideograph is `1 / divisor` em wide.
pub(super) fn create_cjk_font(code_page_bit: u32, divisor: u16) -> Vec<u8> {
    const CODE_PAGE_RANGE_OFFSET: usize = 78;
    const UNITS_PER_EM_OFFSET: usize = 18;
    let mut font = std::fs::read(get_fixture_path("fonts/NotoSansCJKsc.ttc")).unwrap();
    let mut patch_tables = |tag: &[u8; 4], field_offset: usize, value: &[u8]| {
        let records = font.array_windows::<12>().filter(|record| record.starts_with(tag));
        let offsets: Vec<_> = records.map(|record| u32::from_be_bytes(*record.last_chunk().unwrap())).collect();
        for offset in offsets {
            font[offset as usize + field_offset..][..value.len()].copy_from_slice(value);
        }
    };
    patch_tables(b"OS/2", CODE_PAGE_RANGE_OFFSET, &(1_u32 << code_page_bit).to_be_bytes());
    patch_tables(b"head", UNITS_PER_EM_OFFSET, &(1000 * divisor).to_be_bytes());
    font
}

fn draw_text(font: &str, lang: &str, text: &str) -> Result<Context> {
    let mut ctx = create_context(font, &["NotoSansCJKsc.ttc"]);
    // Fills the caches in the default language first.
    ctx.measure_text(text);
    ctx.lang = lang.parse()?;
    ctx.fill_text(text, 10, 100);
    Ok(ctx)
}

#[test]
fn any_string_is_accepted_and_is_part_of_the_state() -> Result<()> {
    let mut ctx = create_context("10px sans-serif", &[]);
    for lang in ["", "inherit", "en-US", "not-a-real-lang", "日本語\0", "zh-", "x-hbot", &"a-".repeat(100)] {
        ctx.save();
        ctx.lang = lang.parse()?;
        assert_eq!(ctx.lang.to_string(), lang);
        assert_width(&mut ctx, "H", 7.22);
        ctx.restore();
        assert_eq!(ctx.lang.as_str(), "inherit");
    }
    Ok(())
}

#[test]
fn the_language_selects_localized_glyphs() -> Result<()> {
    let draw = |lang| draw_text("80px Noto Sans CJK SC", lang, "你好世界，");
    assert_eq!(compute_max_difference(&mut draw("zh-CN")?, &mut draw("inherit")?), 0);
    for lang in ["ja", "ko-KR", "zh-Hant"] {
        assert_eq!(compute_max_difference(&mut draw(lang)?, &mut draw("inherit")?), 255, "{lang}");
    }
    Ok(())
}

#[test]
fn a_turkish_small_capital_i_keeps_its_dot() -> Result<()> {
    let mut expected = draw_text("70px Arial", "inherit", "İ")?;
    assert_eq!(compute_max_difference(&mut draw_text("small-caps 100px Arial", "tr", "i")?, &mut expected), 0);
    Ok(())
}

#[test]
fn the_language_selects_the_fallback_font_but_does_not_override_a_named_one() -> Result<()> {
    let mut ctx = create_context("120px sans-serif", &[]);
    for (family, code_page_bit, divisor) in [("SC", 18, 1), ("JP", 17, 2), ("KR", 19, 3), ("TC", 20, 4)] {
        ctx.fonts().register_bytes_as(create_cjk_font(code_page_bit, divisor), FontFace::new(family))?;
    }
    for (lang, width) in [
        ("inherit", 120.0),
        ("ja", 60.0),
        ("en", 120.0),
        ("JA-jp", 60.0),
        ("ko", 40.0),
        ("zh-Hant", 30.0),
        ("zh-HK", 30.0),
        ("zh-Hans-HK", 120.0),
    ] {
        ctx.lang = lang.parse()?;
        assert_width(&mut ctx, "世", width);
        assert_width(&mut ctx, "，", width);
    }
    ctx.lang = "ja".parse()?;
    ctx.font = "120px TC".parse()?;
    assert_width(&mut ctx, "世", 30.0);
    Ok(())
}

#[test]
fn a_font_without_code_pages_is_judged_by_its_name() -> Result<()> {
    let mut ctx = create_context("120px sans-serif", &[]);
    ctx.fonts().register_bytes_as(create_cjk_font(17, 2), FontFace::new("Japanese"))?;
    ctx.fonts().register_bytes(create_cjk_font(0, 3))?;
    ctx.lang = "zh".parse()?;
    assert_width(&mut ctx, "世", 40.0);
    Ok(())
}
