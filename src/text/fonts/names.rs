//! The names in a font's `name` table.

use skrifa::Font;
use skrifa::font::name::NameId;

/// Limits for corrupt fonts, far above the values in any valid font.
const MAX_LANGUAGE_COUNT: usize = 64;
const MAX_NAME_LENGTH: usize = 256;

/// The non-empty strings of the name `id`, one for each language.
pub(super) fn list_names(font: &Font, id: NameId) -> Vec<String> {
    let Some(name) = font.names().get(id) else { return Vec::new() };
    let translations = name.iter().take(MAX_LANGUAGE_COUNT);
    let strings = translations.map(|translation| translation.name().chars().take(MAX_NAME_LENGTH).collect::<String>());
    strings.map(|string| string.trim().to_owned()).filter(|string| !string.is_empty()).collect()
}

/// The typographic family name ("Noto Sans") and the legacy one ("Noto Sans Light"), in every language.
pub(super) fn list_family_names(font: &Font) -> Vec<String> {
    let mut names = [NameId::TYPOGRAPHIC_FAMILY_NAME, NameId::FAMILY_NAME].map(|id| list_names(font, id)).concat();
    names.sort_unstable();
    names.dedup();
    names
}

/// The form in which fontconfig compares names, lowercase without spaces, and also without PostScript's hyphens.
pub(super) fn normalize_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '-'], "")
}
