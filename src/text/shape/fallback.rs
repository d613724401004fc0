//! Font fallback: the choice of a face for each grapheme cluster.

use crate::text::fonts::{Face, FaceSearch};
use harfrust::Script;
use harfrust::unicode::{self, Decomposed};
use std::sync::Arc;
use unicode_properties::{EmojiStatus, UnicodeEmoji};

/// The placeholder of an embedded object. Browsers give it no glyph and no width.
pub(super) const OBJECT_REPLACEMENT: char = '\u{fffc}';
const TEXT_SELECTOR: char = '\u{fe0e}';
const EMOJI_SELECTOR: char = '\u{fe0f}';
const ENCLOSING_KEYCAP: char = '\u{20e3}';

/// The script of `character`, or `None` if it inherits that of its neighbors.
pub(super) fn get_explicit_script(character: char) -> Option<Script> {
    Some(unicode::script(character.into()))
        .filter(|script| ![Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(script))
}

/// Finds one face for all of `cluster`, or else a face for its base character.
pub(super) fn find_face(search: FaceSearch<'_>, cluster: &str, script: Script) -> Option<Arc<Face>> {
    let has_selector = cluster.contains([TEXT_SELECTOR, EMOJI_SELECTOR]) && cluster.starts_with(char::is_emoji_char);
    let is_emoji =
        if has_selector { !cluster.contains(TEXT_SELECTOR) } else { cluster.chars().any(has_emoji_presentation) };
    // Without a variation selector, a family that `font` names may supply either presentation.
    let matches_presentation = |face: &Face, is_named| face.is_color == is_emoji || (is_named && !has_selector);
    let is_exact_match = |face: &Face, is_named| matches_presentation(face, is_named) && has_cluster(face, cluster);
    // A font for another language has the same code points, but the wrong forms. A named family still comes first.
    let han_variant = search.language.get_han_variant().filter(|_| !is_emoji && cluster.starts_with(is_cjk));
    let localized_face = han_variant.and_then(|variant| {
        search.find_face(Script::HAN, false, |face, is_named| {
            is_exact_match(face, is_named) && (is_named || face.supports_han_variant(variant))
        })
    });
    localized_face.or_else(|| search.find_face(script, is_emoji, is_exact_match)).or_else(|| {
        let base = &cluster[..cluster.chars().next()?.len_utf8()];
        let base_face = search.find_face(script, is_emoji, |face, _| has_cluster(face, base))?;
        Some(search.find_face(script, is_emoji, |face, _| has_cluster(face, cluster)).unwrap_or(base_face))
    })
}

/// Whether `character` is Han, Hangul, kana or Bopomofo, or one of the symbols and full-width forms that accompany them.
fn is_cjk(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{33ff}' | '\u{fe30}'..='\u{fe4f}' | '\u{ff00}'..='\u{ffef}')
        || get_explicit_script(character).is_some_and(|script| [Script::HAN, Script::HANGUL].contains(&script))
}

fn has_emoji_presentation(character: char) -> bool {
    use EmojiStatus::*;
    character == ENCLOSING_KEYCAP
        || matches!(
            character.emoji_status(),
            EmojiPresentation
                | EmojiPresentationAndModifierBase
                | EmojiPresentationAndEmojiComponent
                | EmojiPresentationAndModifierAndEmojiComponent
        )
}

/// Whether the shaper, which composes and decomposes accents as `face` requires, has glyphs for all of `cluster`.
fn has_cluster(face: &Face, cluster: &str) -> bool {
    let is_supported = |character| {
        is_ignorable(character)
            || has_code_point(face, character.into())
            || (is_synthesized_space(character) && has_code_point(face, ' '.into()))
    };
    let compose_cluster = || {
        let mut code_points = cluster.chars().map(u32::from);
        let base = code_points.next()?;
        code_points.try_fold(base, unicode::compose)
    };
    cluster.chars().all(is_supported) || compose_cluster().is_some_and(|composed| has_code_point(face, composed))
}

fn has_code_point(face: &Face, code_point: u32) -> bool {
    face.metadata.charmap().map_unicode(code_point).is_some()
        || match unicode::decompose(code_point) {
            Some(Decomposed::Singleton(equivalent)) => has_code_point(face, equivalent),
            Some(Decomposed::Pair(base, mark)) => has_code_point(face, base) && has_code_point(face, mark),
            None => false,
        }
}

/// Whether the shaper synthesizes `character` from U+0020 if the face lacks it.
fn is_synthesized_space(character: char) -> bool {
    matches!(character, '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}')
}

/// Whether `character` needs no glyph: Unicode's default ignorable code points, and [`OBJECT_REPLACEMENT`].
fn is_ignorable(character: char) -> bool {
    character == OBJECT_REPLACEMENT
        || matches!(
            u32::from(character),
            0xad | 0x34f | 0x61c | 0x17b4..=0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f | 0x202a..=0x202e
                | 0x2060..=0x206f | 0xfe00..=0xfe0f | 0xfeff | 0xfff0..=0xfff8 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff
        )
}
