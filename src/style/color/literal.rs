//! Hex colors, named colors and system colors.

use super::Color;
use color::{AlphaColor, Srgb};

/// Decodes the 3, 4, 6 or 8 hex digits after a `#`.
#[cfg_attr(optimized, inline(always))]
pub(super) fn decode_hex_color(digits: &str) -> Option<Color> {
    let mut value = 0_u32;
    for digit in digits.bytes() {
        value = value << 4 | char::from(digit).to_digit(16)?;
    }
    let duplicate_digits = |short: u32| [12, 8, 4, 0].map(|shift| (short >> shift & 0xf) as u8 * 0x11);
    Some(Color::from_rgba8(match digits.len() {
        3 => duplicate_digits(value << 4 | 0xf),
        4 => duplicate_digits(value),
        6 => (value << 8 | 0xff).to_be_bytes(),
        8 => value.to_be_bytes(),
        _ => return None,
    }))
}

/// The color that the keyword `name` stands for, ignoring ASCII case.
#[cfg_attr(optimized, inline(always))]
pub(super) fn find_named_color(name: &str) -> Option<Color> {
    match color::parse_color_prefix(name) {
        // The crate's parser also takes hex colors, functions and comments, which escapes in a name can spell.
        Ok((_, ref color)) if color.flags.color_name().is_some_and(|known_name| known_name.len() == name.len()) => {
            Some(AlphaColor::<Srgb>::new(color.components).to_rgba8().to_u8_array().into())
        }
        _ => find_other_name(name),
    }
}

fn find_other_name(name: &str) -> Option<Color> {
    let is_match = |known_name: &&str| known_name.eq_ignore_ascii_case(name);
    OTHER_NAMES.iter().find(|(names, _)| names.iter().any(is_match)).map(|&(_, color)| color)
}

/// The keywords that the `color` crate lacks: the `grey` spellings, `currentcolor`, and the system colors, which have
/// the values of a light theme.
const OTHER_NAMES: &[(&[&str], Color)] = &[
    (&["grey", "graytext", "inactivecaptiontext"], Color::rgb(128, 128, 128)),
    (&["darkgrey"], Color::rgb(169, 169, 169)),
    (&["darkslategrey"], Color::rgb(47, 79, 79)),
    (&["dimgrey"], Color::rgb(105, 105, 105)),
    (&["lightgrey"], Color::rgb(211, 211, 211)),
    (&["lightslategrey"], Color::rgb(119, 136, 153)),
    (&["slategrey"], Color::rgb(112, 128, 144)),
    (&["currentcolor", "canvastext", "buttontext", "buttonborder", "fieldtext", "marktext"], Color::BLACK),
    (&["canvas", "field", "highlighttext", "selecteditemtext", "accentcolortext"], Color::WHITE),
    (&["buttonface", "buttonhighlight", "buttonshadow", "threedface"], Color::rgb(239, 239, 239)),
    (&["selecteditem", "accentcolor"], Color::rgb(25, 103, 210)),
    (&["highlight"], Color::from_rgba8([0, 65, 198, 204])),
    (&["linktext"], Color::rgb(0, 0, 238)),
    (&["visitedtext"], Color::rgb(85, 26, 139)),
    (&["activetext"], Color::rgb(255, 0, 0)),
    (&["mark"], Color::rgb(255, 255, 0)),
    // Deprecated system colors.
    (&["activeborder", "captiontext", "inactiveborder", "infotext", "menutext", "windowframe"], Color::BLACK),
    (&["threeddarkshadow", "threedhighlight", "threedlightshadow", "threedshadow", "windowtext"], Color::BLACK),
    (&["activecaption", "appworkspace", "background", "inactivecaption", "infobackground"], Color::WHITE),
    (&["menu", "scrollbar", "window"], Color::WHITE),
];
