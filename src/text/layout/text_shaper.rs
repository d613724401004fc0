//! The entry point of text layout.

use super::TextLine;
use super::text_cache::TextCache;
use crate::text::{Font, Fonts, TextOptions};
use std::borrow::Cow;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

/// The start of the Hebrew block. No lower code point is right-to-left.
const MIN_RTL_CHARACTER: char = '\u{590}';

/// A context's fonts and text cache.
#[derive(Default)]
pub(crate) struct TextShaper {
    pub fonts: Fonts,
    cache: Option<Box<TextCache>>,
}

impl TextShaper {
    /// Drops the cache. This is required when `fonts` is replaced.
    pub fn clear(&mut self) {
        self.cache = None;
    }

    /// Lays out `text` as one line. `is_rtl` is the base direction for the Unicode bidirectional algorithm.
    pub fn layout_line(&mut self, text: &str, font: &Font, options: &TextOptions, is_rtl: bool) -> TextLine {
        let fonts = &self.fonts;
        let fonts_version = fonts.version();
        let valid_cache = self.cache.take().filter(|cache| cache.fonts_version == fonts_version);
        let mut cache = valid_cache.unwrap_or_else(|| Box::new(TextCache::new(fonts_version)));
        let baselines = cache.begin_line(fonts, font, options);

        let text = normalize_whitespace(text);
        if text.is_empty() || !(is_rtl || has_rtl_characters(&text)) {
            cache.append_bidi_run(fonts, &text, 0..text.len(), false);
        } else {
            let paragraph = ParagraphBidiInfo::new(&text, Some(if is_rtl { Level::rtl() } else { Level::ltr() }));
            let (levels, ranges) = paragraph.visual_runs(0..text.len());
            for range in ranges {
                let is_rtl_run = levels[range.start].is_rtl();
                cache.append_bidi_run(fonts, &text, range, is_rtl_run);
            }
        }

        let run = cache.end_line();
        self.cache = Some(cache).filter(|cache| !cache.is_full());
        TextLine { run, is_rtl, baselines }
    }
}

/// Replaces tabs, line separators and paragraph separators with spaces, since a string is always one line.
fn normalize_whitespace(text: &str) -> Cow<'_, str> {
    let is_separator =
        |character| matches!(character, '\t'..='\r' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2028}' | '\u{2029}');
    if text.contains(is_separator) { text.replace(is_separator, " ").into() } else { text.into() }
}

fn has_rtl_characters(text: &str) -> bool {
    use BidiClass::{AL, AN, R, RLE, RLI, RLO};
    let is_rtl = |character| matches!(bidi_class(character), R | AL | AN | RLE | RLI | RLO);
    text.chars().any(|character| character >= MIN_RTL_CHARACTER && is_rtl(character))
}
