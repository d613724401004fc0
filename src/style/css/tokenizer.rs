//! The tokenizer of [CSS Syntax Level 3](https://www.w3.org/TR/css-syntax-3/#tokenization).
//!
//! Tokens that no canvas property accepts (at-keywords, URLs, `<!--` and `-->`) have no variant. They come out as
//! delimiters, identifiers and functions, which the grammars reject all the same.

use std::borrow::Cow;

/// A token. Whitespace and comments are skipped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Identifier(Name<'a>),
    /// A function's name, with its opening parenthesis.
    Function(Name<'a>),
    /// The name after a `#`.
    Hash(Name<'a>),
    /// The contents of a quoted string.
    String(Name<'a>),
    /// A string that an unescaped newline interrupts.
    BadString,
    Number(f64),
    Percentage(f64),
    /// A number and its unit.
    Dimension(f64, Name<'a>),
    /// Any other character, which is always ASCII.
    Delimiter(u8),
    End,
}

/// The text of an identifier, a unit or a string, with its escapes not yet decoded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Name<'a> {
    source: &'a str,
    /// Whether `source` has a backslash or a NUL.
    has_escapes: bool,
}

impl<'a> Name<'a> {
    /// The text with its escapes decoded, in its original case.
    #[inline]
    pub fn unescape(self) -> Cow<'a, str> {
        if self.has_escapes { decode_escapes(self.source).into() } else { self.source.into() }
    }

    /// Whether the name equals `keyword`, ignoring ASCII case.
    #[inline]
    pub fn matches(self, keyword: &str) -> bool {
        self.unescape().eq_ignore_ascii_case(keyword)
    }

    /// The value that `table` gives for this name, ignoring ASCII case.
    #[cfg_attr(optimized, inline(always))]
    pub fn look_up<T: Copy>(self, table: &[(&str, T)]) -> Option<T> {
        let name = self.unescape();
        table.iter().find(|(keyword, _)| name.eq_ignore_ascii_case(keyword)).map(|&(_, value)| value)
    }
}

/// A cursor that always rests at the start of a token. A copy of it serves as lookahead.
#[derive(Clone, Copy)]
pub(super) struct Tokenizer<'a> {
    source: &'a str,
    /// The byte offset of the next token.
    position: usize,
    /// The byte offset of the end of the last token consumed.
    previous_end: usize,
    /// Whether there is whitespace between `previous_end` and `position`. A comment is not whitespace.
    follows_whitespace: bool,
}

/// A decimal mantissa with at most this many digits is exact in `f64`, as is its power of ten.
const MAX_EXACT_DIGIT_COUNT: usize = 15;
const POWERS_OF_TEN: [f64; MAX_EXACT_DIGIT_COUNT + 1] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

impl<'a> Tokenizer<'a> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(source: &'a str) -> Self {
        let mut tokenizer = Self { source, position: 0, previous_end: 0, follows_whitespace: false };
        tokenizer.finish_token(0);
        tokenizer
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn previous_end(&self) -> usize {
        self.previous_end
    }

    pub fn follows_whitespace(&self) -> bool {
        self.follows_whitespace
    }

    /// The first byte of the next token, or `None` at the end of the input.
    #[inline]
    pub fn peek_byte(&self) -> Option<u8> {
        self.get_byte(self.position)
    }

    /// Consumes the next token if it is `delimiter`, which must be a character that starts no longer token.
    #[cfg_attr(optimized, inline(always))]
    pub fn consume_delimiter(&mut self, delimiter: u8) -> bool {
        debug_assert!(matches!(delimiter, b',' | b'/' | b'*' | b')'));
        let is_next = self.peek_byte() == Some(delimiter);
        if is_next {
            self.finish_token(self.position + 1);
        }
        is_next
    }

    pub fn next_token(&mut self) -> Token<'a> {
        self.consume_numeric().or_else(|| self.consume_name()).unwrap_or_else(|| self.consume_other())
    }

    /// Consumes the next token if it is a number, a percentage or a dimension.
    #[cfg_attr(optimized, inline(always))]
    pub fn consume_numeric(&mut self) -> Option<Token<'a>> {
        let (value, end) = self.scan_number(self.position)?;
        let (token, end) = match self.get_byte(end) {
            None | Some(b',' | b' ' | b')') => (Token::Number(value), end),
            Some(b'%') => (Token::Percentage(value), end + 1),
            _ if self.starts_identifier(end) => {
                let (unit, end) = self.scan_name(end);
                (Token::Dimension(value, unit), end)
            }
            _ => (Token::Number(value), end),
        };
        self.finish_token(end);
        Some(token)
    }

    /// Consumes the next token if it is an identifier, a function or a hash.
    #[cfg_attr(optimized, inline(always))]
    pub fn consume_name(&mut self) -> Option<Token<'a>> {
        let is_hash = self.peek_byte() == Some(b'#');
        if !is_hash && !self.starts_identifier(self.position) {
            return None;
        }
        let (name, end) = self.scan_name(self.position + usize::from(is_hash));
        let (token, end) = match self.get_byte(end) {
            _ if name.source.is_empty() => (Token::Delimiter(b'#'), end),
            _ if is_hash => (Token::Hash(name), end),
            Some(b'(') => (Token::Function(name), end + 1),
            _ => (Token::Identifier(name), end),
        };
        self.finish_token(end);
        Some(token)
    }

    /// Consumes a token that is neither numeric nor a name.
    fn consume_other(&mut self) -> Token<'a> {
        let start = self.position;
        let (token, end) = match self.peek_byte() {
            None => (Token::End, start),
            Some(quote @ (b'"' | b'\'')) => self.scan_string(start + 1, quote),
            Some(delimiter) => (Token::Delimiter(delimiter), start + 1),
        };
        self.finish_token(end);
        token
    }

    #[inline]
    fn get_byte(&self, index: usize) -> Option<u8> {
        self.source.as_bytes().get(index).copied()
    }

    /// Records that a token ends at `end`, and skips the whitespace and comments after it.
    #[cfg_attr(optimized, inline(always))]
    fn finish_token(&mut self, end: usize) {
        let mut position = end;
        let mut follows_whitespace = false;
        loop {
            match self.get_byte(position) {
                Some(b' ' | b'\t' | b'\n' | b'\r' | b'\x0c') => {
                    follows_whitespace = true;
                    position += 1;
                }
                Some(b'/') if self.get_byte(position + 1) == Some(b'*') => position = self.scan_comment(position + 2),
                _ => break,
            }
        }
        self.previous_end = end;
        self.position = position;
        self.follows_whitespace = follows_whitespace;
    }

    /// The end of the comment whose contents begin at `start`. The end of the input closes a comment.
    #[cold]
    fn scan_comment(&self, start: usize) -> usize {
        self.source[start..].find("*/").map_or(self.source.len(), |length| start + length + 2)
    }

    /// The value and the end of the number at `start`, if there is one.
    #[cfg_attr(optimized, inline(always))]
    fn scan_number(&self, start: usize) -> Option<(f64, usize)> {
        let first_byte = self.get_byte(start)?;
        let digits_start = start + usize::from(matches!(first_byte, b'+' | b'-'));
        let (mut mantissa, mut end) = self.scan_digits(digits_start, 0);
        let integer_digit_count = end - digits_start;
        let mut fraction_digit_count = 0;
        if self.get_byte(end) == Some(b'.') && self.is_digit(end + 1) {
            let fraction_start = end + 1;
            (mantissa, end) = self.scan_digits(fraction_start, mantissa);
            fraction_digit_count = end - fraction_start;
        } else if integer_digit_count == 0 {
            return None;
        }
        let is_exact = integer_digit_count + fraction_digit_count <= MAX_EXACT_DIGIT_COUNT;
        if !is_exact || matches!(self.get_byte(end), Some(b'e' | b'E')) {
            return self.scan_general_number(start, end);
        }
        // Clinger's fast path: both operands are exact, so the quotient is correctly rounded.
        let mut magnitude = mantissa as f64;
        if fraction_digit_count > 0 {
            magnitude /= POWERS_OF_TEN[fraction_digit_count];
        }
        Some((if first_byte == b'-' { -magnitude } else { magnitude }, end))
    }

    /// As `scan_number`, for a mantissa of any length that ends at `mantissa_end` and may have an exponent.
    fn scan_general_number(&self, start: usize, mantissa_end: usize) -> Option<(f64, usize)> {
        let mut end = mantissa_end;
        if matches!(self.get_byte(end), Some(b'e' | b'E')) {
            let digits_start = end + 1 + usize::from(matches!(self.get_byte(end + 1), Some(b'+' | b'-')));
            if self.is_digit(digits_start) {
                (_, end) = self.scan_digits(digits_start, 0);
            }
        }
        let value: f64 = self.source[start..end].parse().ok()?;
        Some((clamp_to_supported_range(value), end))
    }

    /// Appends the decimal digits at `start` to `value`, which wraps on overflow, and returns it with their end.
    #[cfg_attr(optimized, inline(always))]
    fn scan_digits(&self, start: usize, mut value: i64) -> (i64, usize) {
        let mut end = start;
        while let Some(digit @ b'0'..=b'9') = self.get_byte(end) {
            value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            end += 1;
        }
        (value, end)
    }

    #[inline]
    fn is_digit(&self, index: usize) -> bool {
        matches!(self.get_byte(index), Some(b'0'..=b'9'))
    }

    fn starts_escape(&self, index: usize) -> bool {
        self.get_byte(index) == Some(b'\\') && !self.get_byte(index + 1).is_some_and(is_newline)
    }

    #[cfg_attr(optimized, inline(always))]
    fn starts_identifier(&self, start: usize) -> bool {
        let index = start + usize::from(self.get_byte(start) == Some(b'-'));
        match self.get_byte(index) {
            None | Some(b'0'..=b'9') => false,
            Some(byte) => is_name_byte(byte) || byte == 0 || self.starts_escape(index),
        }
    }

    /// The name at `start`, which may be empty, and its end.
    #[cfg_attr(optimized, inline(always))]
    fn scan_name(&self, start: usize) -> (Name<'a>, usize) {
        let mut end = start;
        let mut has_escapes = false;
        loop {
            match self.get_byte(end) {
                Some(byte) if is_name_byte(byte) => end += 1,
                Some(byte @ (0 | b'\\')) if byte == 0 || self.starts_escape(end) => {
                    has_escapes = true;
                    end += decode_escape(&self.source[end..]).1;
                }
                _ => return (Name { source: &self.source[start..end], has_escapes }, end),
            }
        }
    }

    /// The string whose contents begin at `start`, and its end. The end of the input closes a string.
    fn scan_string(&self, start: usize, quote: u8) -> (Token<'a>, usize) {
        let mut end = start;
        let mut has_escapes = false;
        let suffix_length = loop {
            match self.get_byte(end) {
                None => break 0,
                Some(byte) if byte == quote => break 1,
                Some(byte) if is_newline(byte) => return (Token::BadString, end),
                // A backslash at the end of the input is dropped.
                Some(b'\\') if end + 1 == self.source.len() => break 1,
                Some(0 | b'\\') => {
                    has_escapes = true;
                    end += decode_escape(&self.source[end..]).1;
                }
                Some(_) => end += 1,
            }
        };
        (Token::String(Name { source: &self.source[start..end], has_escapes }), end + suffix_length)
    }
}

/// Clamps `value` to the range of `f32`, as browsers do, so that later sums and products stay finite in `f64`.
#[inline]
pub(super) fn clamp_to_supported_range(value: f64) -> f64 {
    value.clamp(f32::MIN.into(), f32::MAX.into())
}

/// Whether `text` is one identifier as it stands, so that it can be serialized without quotes or escapes.
#[cfg(feature = "text")]
pub(crate) fn is_plain_identifier(text: &str) -> bool {
    Tokenizer::new(text).next_token() == Token::Identifier(Name { source: text, has_escapes: false })
}

/// Every byte of a non-ASCII character counts, so a name never ends inside a character.
#[inline]
fn is_name_byte(byte: u8) -> bool {
    const IS_NAME_BYTE: [bool; 256] = {
        let mut table = [false; 256];
        let mut index = 0;
        while index < table.len() {
            table[index] = matches!(index as u8, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | 0x80..);
            index += 1;
        }
        table
    };
    IS_NAME_BYTE[usize::from(byte)]
}

fn is_newline(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | b'\x0c')
}

/// The length in bytes of the whitespace character that starts `text`, or 0. CR LF counts as one character.
fn measure_whitespace(text: &str) -> usize {
    match text.as_bytes() {
        [b'\r', b'\n', ..] => 2,
        [first, ..] if first.is_ascii_whitespace() => 1,
        _ => 0,
    }
}

/// Decodes the backslash escape or the NUL that starts `text`. Returns its character, which is `None` for an escaped
/// newline, and its length in bytes.
#[cold]
fn decode_escape(text: &str) -> (Option<char>, usize) {
    const MAX_HEX_DIGIT_COUNT: usize = 6;
    let replace_invalid = |character: Option<char>| {
        Some(character.filter(|&character| character != '\0').unwrap_or(char::REPLACEMENT_CHARACTER))
    };
    let Some(escaped) = text.strip_prefix('\\') else { return (replace_invalid(None), 1) };
    if escaped.bytes().next().is_some_and(is_newline) {
        return (None, 1 + measure_whitespace(escaped));
    }
    let digit_count = escaped.bytes().take(MAX_HEX_DIGIT_COUNT).take_while(u8::is_ascii_hexdigit).count();
    let (digits, after_digits) = escaped.split_at(digit_count);
    match u32::from_str_radix(digits, 16) {
        Ok(code) => (replace_invalid(char::from_u32(code)), 1 + digit_count + measure_whitespace(after_digits)),
        Err(_) => {
            let character = escaped.chars().next();
            (replace_invalid(character), 1 + character.map_or(0, char::len_utf8))
        }
    }
}

#[cold]
fn decode_escapes(mut source: &str) -> String {
    let mut decoded = String::with_capacity(source.len());
    while let Some(index) = source.find(['\\', '\0']) {
        let (character, length) = decode_escape(&source[index..]);
        decoded.push_str(&source[..index]);
        decoded.extend(character);
        source = &source[index + length..];
    }
    decoded + source
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tokens of `source` in a short notation, separated by `|`.
    fn describe_tokens(source: &str) -> String {
        let mut tokenizer = Tokenizer::new(source);
        let describe_next = || {
            Some(match tokenizer.next_token() {
                Token::Identifier(name) => format!("id:{}", name.unescape()),
                Token::Function(name) => format!("fn:{}", name.unescape()),
                Token::Hash(name) => format!("hash:{}", name.unescape()),
                Token::String(name) => format!("str:{}", name.unescape()),
                Token::BadString => "bad".into(),
                Token::Number(value) => format!("{value}"),
                Token::Percentage(value) => format!("{value}%"),
                Token::Dimension(value, unit) => format!("{value}:{}", unit.unescape()),
                Token::Delimiter(byte) => format!("'{}'", char::from(byte)),
                Token::End => return None,
            })
        };
        std::iter::from_fn(describe_next).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn splits_numbers_from_their_units() {
        for (source, expected) in [
            ("7 +.5 -1.25 1E2 25e-2", "7|0.5|-1.25|100|0.25"),
            ("1. 1.2.3 1-2+3", "1|'.'|1.2|0.3|1|-2|3"),
            ("1e 1e+ 1em 1e1em 0x10", "1:e|1:e|'+'|1:em|10:em|0:x10"),
            ("5%5 1px-2px 1é - 1 1-", "5%|5|1:px-2px|1:é|'-'|1|1|'-'"),
        ] {
            assert_eq!(describe_tokens(source), expected);
        }
    }

    #[test]
    fn numbers_are_correctly_rounded() {
        for source in ["0.1", "0.3", "123456.789012345", "0.12345678901234567", "98765432109876543210987", "-4.35"] {
            assert_eq!(Tokenizer::new(source).next_token(), Token::Number(source.parse().unwrap()));
        }
        assert_eq!(Tokenizer::new("1e999").next_token(), Token::Number(f32::MAX.into()));
    }

    #[test]
    fn decodes_escapes() {
        for (source, expected) in [
            (r"r\65 d \52\47 B( #\66 00 1p\78", "id:red|fn:RGB|hash:f00|1:px"),
            ("\\41\r\nb \\0000411 \\é a\\ b", "id:Ab|id:A1|id:é|id:a b"),
            ("\\0 \\d800 \\110000 \0\\", "id:\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}"),
            ("a\\\nb -- -a -\\31", "id:a|'\\'|id:b|id:--|id:-a|id:-1"),
        ] {
            assert_eq!(describe_tokens(source), expected);
        }
    }

    #[test]
    fn strings_end_at_a_quote_a_newline_or_the_end_of_the_input() {
        for (source, expected) in [
            (r#"'a"b' "c\"/**/" """#, r#"str:a"b|str:c"/**/|str:"#),
            ("'a\\\r\nb' 'open", "str:ab|str:open"),
            ("'a\nb", "bad|id:b"),
            ("'a\\", "str:a"),
        ] {
            assert_eq!(describe_tokens(source), expected);
        }
    }

    #[test]
    fn skips_whitespace_and_comments() {
        assert_eq!(describe_tokens(" \t\r\n\x0ca/**/b/*/ */(/ # /* open"), "id:a|id:b|'('|'/'|'#'");
        assert_eq!(describe_tokens("a\u{a0}b\x0b"), "id:a\u{a0}b|'\x0b'");
    }
}
