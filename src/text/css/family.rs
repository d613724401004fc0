//! Font family lists.

use crate::style::css::{ParseResult, Parser, Token, is_plain_identifier};
use crate::style::keywords;
use std::fmt::{self, Write};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Named(String),
    Generic(Generic),
}

keywords! {
    /// A generic family, which resolves to an installed one.
    pub enum Generic as "a generic family" {
        Serif = "serif",
        #[default]
        SansSerif = "sans-serif",
        Monospace = "monospace",
        Cursive = "cursive",
        Fantasy = "fantasy",
        SystemUi = "system-ui",
        UiSerif = "ui-serif",
        UiSansSerif = "ui-sans-serif",
        UiMonospace = "ui-monospace",
        UiRounded = "ui-rounded",
        Emoji = "emoji",
        Math = "math",
        Fangsong = "fangsong",
    }
}

fn find_generic(name: &str) -> Option<Generic> {
    Generic::ALL.iter().copied().find(|generic| generic.as_str().eq_ignore_ascii_case(name))
}

/// Whether `name` is a CSS-wide keyword or `default`, which is a family name only in quotes.
fn is_reserved(name: &str) -> bool {
    ["default", "inherit", "initial", "revert", "revert-layer", "revert-rule", "unset"]
        .iter()
        .any(|keyword| keyword.eq_ignore_ascii_case(name))
}

/// Parses a comma-separated list that extends to the end of the input.
pub(super) fn parse_family_list(parser: &mut Parser) -> ParseResult<Vec<Family>> {
    let mut families = Vec::new();
    loop {
        let family = parse_family(parser)?;
        if !parser.is_at_end() && parser.peek_token() != Token::Delimiter(b',') {
            return Err(parser.reject_next(match family {
                Family::Generic(_) => "\",\" after a generic family",
                Family::Named(_) => "\",\" (a family name with a number or punctuation needs quotes)",
            }));
        }
        families.push(family);
        if !parser.consume_delimiter(b',') {
            return Ok(families);
        }
    }
}

/// Parses a string, a generic family, or a sequence of identifiers.
fn parse_family(parser: &mut Parser) -> ParseResult<Family> {
    let first_word = match parser.next_token() {
        Token::String(name) => return Ok(Family::Named(name.unescape().into_owned())),
        Token::Identifier(name) => name.unescape(),
        Token::BadString => return Err(parser.reject_previous("a closing quote before the newline")),
        Token::End | Token::Delimiter(b',') => return Err(parser.reject_previous("a font family")),
        _ => return Err(parser.reject_previous("a font family (a name with a number or punctuation needs quotes)")),
    };
    match find_generic(&first_word) {
        // Browsers do not reserve these two, so `Emoji One` is a family name.
        Some(Generic::Emoji | Generic::Fangsong) if matches!(parser.peek_token(), Token::Identifier(_)) => {}
        Some(generic) => return Ok(Family::Generic(generic)),
        None => {}
    }
    let mut name = first_word.into_owned();
    while let Token::Identifier(word) = parser.peek_token() {
        parser.next_token();
        name.push(' ');
        name.push_str(&word.unescape());
    }
    if is_reserved(&name) {
        return Err(parser.reject_previous("a font family (a name that is a CSS keyword needs quotes)"));
    }
    Ok(Family::Named(name))
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Generic(generic) => return f.write_str(generic.as_str()),
            Self::Named(name) => name,
        };
        if is_plain_identifier(name) && find_generic(name).is_none() && !is_reserved(name) {
            return f.write_str(name);
        }
        f.write_char('"')?;
        for character in name.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                _ if character.is_ascii_control() => write!(f, "\\{:x} ", u32::from(character))?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}
