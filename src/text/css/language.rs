//! The `lang` property.

use crate::error::{Error, Result};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

const INHERIT: &str = "inherit";

/// The language of text, as a BCP 47 tag such as `ja`, `sr` or `zh-Hant`. Cheap to clone.
///
/// It selects a font's localized glyphs and ligatures, and the fallback font for characters whose forms differ between
/// Chinese, Japanese and Korean. As in browsers, every string parses, and one that names no language has no effect.
/// The default is `inherit`, which means no language, as there is no document to inherit from.
///
/// ```
/// let mut ctx = scumble::Context::new(100, 50)?;
/// ctx.lang = "ja".parse()?;
/// ctx.fill_text("直角", 10, 30);
/// assert_eq!(ctx.lang.to_string(), "ja");
/// # Ok::<(), scumble::Error>(())
/// ```
#[doc(alias = "lang")]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Language(Option<Arc<LanguageData>>);

#[derive(Debug, PartialEq, Eq)]
struct LanguageData {
    tag: Box<str>,
    shaping_language: Option<harfrust::Language>,
    /// `None` if the tag is malformed.
    locale: Option<fontique::Language>,
}

/// The conventions for Han characters, which have one code point for all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::text) enum HanVariant {
    Japanese,
    Korean,
    SimplifiedChinese,
    TraditionalChinese,
}

impl Language {
    /// The tag as it was written, or `inherit`.
    pub fn as_str(&self) -> &str {
        self.0.as_ref().map_or(INHERIT, |data| &data.tag)
    }

    pub(in crate::text) fn get_shaping_language(&self) -> Option<&harfrust::Language> {
        self.0.as_ref()?.shaping_language.as_ref()
    }

    pub(in crate::text) fn get_locale(&self) -> Option<&fontique::Language> {
        self.0.as_ref()?.locale.as_ref()
    }

    pub(in crate::text) fn get_han_variant(&self) -> Option<HanVariant> {
        let locale = self.get_locale()?;
        Some(match (locale.language(), locale.script(), locale.region()) {
            ("ja", ..) | (_, Some("Jpan"), _) => HanVariant::Japanese,
            ("ko", ..) | (_, Some("Kore"), _) => HanVariant::Korean,
            (_, Some("Hans"), _) => HanVariant::SimplifiedChinese,
            (_, Some("Hant"), _) | ("yue", ..) | ("zh", _, Some("TW" | "HK" | "MO")) => HanVariant::TraditionalChinese,
            ("zh", ..) => HanVariant::SimplifiedChinese,
            _ => return None,
        })
    }

    /// The capitals of `character`. In Turkish and Azerbaijani, that of `i` keeps its dot.
    pub(in crate::text) fn to_uppercase(&self, character: char) -> std::char::ToUppercase {
        let keeps_dot =
            character == 'i' && self.get_locale().is_some_and(|locale| matches!(locale.language(), "tr" | "az"));
        if keeps_dot { 'İ' } else { character }.to_uppercase()
    }
}

/// Never fails.
impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let create_data = || LanguageData {
            tag: text.into(),
            shaping_language: harfrust::Language::new(text),
            locale: fontique::Language::parse_prefix(text).ok().map(|(locale, _)| locale),
        };
        Ok(Self((text != INHERIT).then(create_data).map(Arc::new)))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
