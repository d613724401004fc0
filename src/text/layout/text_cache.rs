//! A context's cache of resolved styles and shaped words.

use super::baselines::Baselines;
use crate::text::glyph_run::RunWord;
use crate::text::shape::{ResolvedStyle, WordShaper};
use crate::text::word::ShapedWord;
use crate::text::{Font, Fonts, GlyphRun, TextOptions};
use foldhash::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// Above either limit the whole cache is dropped. Refilling it is cheap, and LRU bookkeeping would slow every hit.
const MAX_BYTE_SIZE: usize = 6 << 20;
const MAX_STYLE_COUNT: usize = 256;

#[derive(Default)]
pub(super) struct TextCache {
    /// `Fonts::version()` when the cache was created. A mismatch invalidates the cache.
    pub fonts_version: usize,
    /// In most recently used order, so the first is that of the current line.
    #[expect(clippy::vec_box, reason = "a change of style moves the entries")]
    word_caches: Vec<Box<WordCache>>,
    word_byte_size: usize,
    /// The words of the current line, from left to right.
    line_words: Vec<RunWord>,
    shaper: WordShaper,
}

/// The words that have been shaped in one style.
struct WordCache {
    style: ResolvedStyle,
    baselines: Baselines,
    /// Indexed by `is_rtl`.
    words: [HashMap<Arc<str>, Arc<ShapedWord>>; 2],
}

impl TextCache {
    pub fn new(fonts_version: usize) -> Self {
        Self { fonts_version, ..Self::default() }
    }

    pub fn is_full(&self) -> bool {
        let line_byte_size = self.line_words.capacity() * size_of::<RunWord>();
        line_byte_size + self.word_byte_size + self.shaper.get_byte_size() > MAX_BYTE_SIZE
            || self.word_caches.len() > MAX_STYLE_COUNT
    }

    /// Starts an empty line, and returns the baselines of its style.
    pub fn begin_line(&mut self, fonts: &Fonts, font: &Font, options: &TextOptions) -> Baselines {
        self.line_words.clear();
        let is_match = |style: &ResolvedStyle| style.font == *font && style.options == *options;
        let index = self.word_caches.iter().position(|cache| is_match(&cache.style)).unwrap_or_else(|| {
            let style = ResolvedStyle::new(fonts, &mut self.shaper.typefaces, font, options);
            let baselines = Baselines::new(&style.primary_font, font.size());
            self.word_caches.push(Box::new(WordCache { style, baselines, words: Default::default() }));
            self.word_caches.len() - 1
        });
        self.word_caches[..=index].rotate_right(1);
        self.word_caches[0].baselines
    }

    /// Appends the bidi run `text[range]` on the right of the line.
    pub fn append_bidi_run(&mut self, fonts: &Fonts, text: &str, mut range: Range<usize>, is_rtl: bool) {
        let WordCache { style, words, .. } = &mut *self.word_caches[0];
        let words = &mut words[usize::from(is_rtl)];
        let first_index = self.line_words.len();
        while !range.is_empty() {
            let remaining = &text[range.clone()];
            let space_index = style.splits_words().then(|| remaining.bytes().position(|byte| byte == b' ')).flatten();
            // A space is a word of its own.
            let word_text = &remaining[..space_index.map_or(remaining.len(), |index| index.max(1))];
            let word = words.get(word_text).cloned().unwrap_or_else(|| {
                let word = Arc::new(self.shaper.shape_word(fonts, style, word_text, is_rtl));
                // A hash table's capacity may be twice its length.
                self.word_byte_size += word.get_byte_size() + 2 * size_of::<(Arc<str>, Arc<ShapedWord>)>();
                words.insert(word.text.clone(), word.clone());
                word
            });
            self.line_words.push(RunWord { word, text_offset: range.start });
            range.start += word_text.len();
        }
        if is_rtl {
            self.line_words[first_index..].reverse();
        }
    }

    pub fn end_line(&mut self) -> GlyphRun {
        GlyphRun::new(self.line_words.drain(..).collect(), self.word_caches[0].style.font.size())
    }
}
