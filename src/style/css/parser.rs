//! The state that all grammars share: the token stream, error positions and the nesting depth.

use super::tokenizer::{Token, Tokenizer};
use super::units::{DEFAULT_FONT_SIZE, FontUnits, LengthUnit};
use crate::error::{Error, ErrorKind, Result};

/// The nesting limit of functions and parentheses, which bounds the stack. CSS Values 4 requires at least 32.
const MAX_DEPTH: u32 = 32;

/// A syntax error, which is formatted only if it reaches the caller.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SyntaxError {
    /// What the grammar accepts at this position, as a noun phrase.
    expected: &'static str,
    /// The byte range of the invalid token or value.
    start: usize,
    end: usize,
}

pub(crate) type ParseResult<T> = Result<T, SyntaxError>;

/// Parses all of `source`, with font-relative units of the default font. `value_name` names the value in an error.
#[inline]
pub(crate) fn parse<T>(
    source: &str,
    value_name: &str,
    parse_value: impl FnOnce(&mut Parser) -> ParseResult<T>,
) -> Result<T> {
    parse_with_font(source, value_name, const { &FontUnits::from_font_size(DEFAULT_FONT_SIZE) }, parse_value)
}

/// As [`parse`], with font-relative units resolved against `font_units`.
#[inline]
pub(crate) fn parse_with_font<T>(
    source: &str,
    value_name: &str,
    font_units: &FontUnits,
    parse_value: impl FnOnce(&mut Parser) -> ParseResult<T>,
) -> Result<T> {
    let tokenizer = Tokenizer::new(source);
    let mut parser = Parser { tokenizer, value_start: 0, depth: 0, font_units, is_font_relative: false };
    let error = match parse_value(&mut parser) {
        Ok(value) if parser.is_at_end() => return Ok(value),
        Ok(_) => parser.reject_next("the end of the input"),
        Err(error) => error,
    };
    Err(format_error(source, value_name, error))
}

#[cold]
fn format_error(source: &str, value_name: &str, SyntaxError { expected, start, end }: SyntaxError) -> Error {
    let actual = match &source[start..end] {
        "" => "the end of the input".into(),
        token => format!("{token:?}"),
    };
    let message = format!("invalid {value_name} {source:?}: expected {expected}, got {actual} at byte {start}");
    Error::new(ErrorKind::Syntax, message)
}

/// A recursive-descent parser's position in one value.
pub(crate) struct Parser<'a> {
    tokenizer: Tokenizer<'a>,
    /// The byte offset of the last token consumed, or of the function that this token closed.
    value_start: usize,
    /// The number of open functions and parentheses.
    depth: u32,
    font_units: &'a FontUnits,
    is_font_relative: bool,
}

impl<'a> Parser<'a> {
    pub fn next_token(&mut self) -> Token<'a> {
        self.value_start = self.tokenizer.position();
        self.tokenizer.next_token()
    }

    /// As [`next_token`](Self::next_token), with an inlined path for a number, a percentage or a dimension.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn next_token_likely_numeric(&mut self) -> Token<'a> {
        self.value_start = self.tokenizer.position();
        self.tokenizer.consume_numeric().unwrap_or_else(|| self.tokenizer.next_token())
    }

    /// As [`next_token`](Self::next_token), with an inlined path for an identifier, a function or a hash.
    #[cfg_attr(optimized, inline(always))]
    pub fn next_token_likely_name(&mut self) -> Token<'a> {
        self.value_start = self.tokenizer.position();
        self.tokenizer.consume_name().unwrap_or_else(|| self.tokenizer.next_token())
    }

    pub fn peek_token(&self) -> Token<'a> {
        let mut lookahead = self.tokenizer;
        lookahead.next_token()
    }

    /// The byte offset of the next token.
    pub fn position(&self) -> usize {
        self.tokenizer.position()
    }

    /// Whether whitespace precedes the next token.
    pub(super) fn follows_whitespace(&self) -> bool {
        self.tokenizer.follows_whitespace()
    }

    #[inline]
    pub fn is_at_end(&self) -> bool {
        self.tokenizer.peek_byte().is_none()
    }

    /// Whether the current function has no more arguments. The end of the input closes all open functions.
    #[inline]
    pub fn is_at_block_end(&self) -> bool {
        matches!(self.tokenizer.peek_byte(), None | Some(b')'))
    }

    /// Consumes the next token if it is `delimiter`: a comma, a slash or an asterisk.
    #[cfg_attr(optimized, inline(always))]
    pub fn consume_delimiter(&mut self, delimiter: u8) -> bool {
        self.tokenizer.consume_delimiter(delimiter)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn expect_comma(&mut self) -> ParseResult<()> {
        if self.consume_delimiter(b',') { Ok(()) } else { Err(self.reject_next("\",\"")) }
    }

    /// Consumes the next token if it is the identifier `keyword`, which starts with a lowercase letter.
    #[cfg_attr(optimized, inline(always))]
    pub fn consume_keyword(&mut self, keyword: &str) -> bool {
        // The first byte rules out most tokens, which then need not be scanned twice.
        let can_match = |byte: u8| byte == b'\\' || keyword.as_bytes().starts_with(&[byte.to_ascii_lowercase()]);
        self.tokenizer.peek_byte().is_some_and(can_match) && self.consume_listed_keyword(&[(keyword, ())]).is_some()
    }

    /// Consumes the next token if it is an identifier in `table`, and returns its value.
    pub fn consume_listed_keyword<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        let Token::Identifier(name) = self.peek_token() else { return None };
        let value = name.look_up(table)?;
        self.next_token();
        Some(value)
    }

    /// Parses the contents of the function or parenthesis that the last token opened, and its closing parenthesis.
    #[cfg_attr(optimized, inline(always))]
    pub fn parse_block<T>(&mut self, parse_contents: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.reject_previous("at most 32 levels of nesting"));
        }
        let block_start = self.value_start;
        self.depth += 1;
        let value = parse_contents(self)?;
        self.depth -= 1;
        if !self.consume_delimiter(b')') && !self.is_at_end() {
            return Err(self.reject_next("\")\""));
        }
        self.value_start = block_start;
        Ok(value)
    }

    /// The size of `unit` in pixels.
    pub(super) fn resolve_length_unit(&mut self, unit: LengthUnit) -> f64 {
        self.is_font_relative |= unit.is_font_relative();
        unit.to_pixels(self.font_units)
    }

    /// Whether a font-relative unit has been consumed, so that another font can give another result.
    pub fn is_font_relative(&self) -> bool {
        self.is_font_relative
    }

    /// An error about the next token.
    #[cold]
    pub fn reject_next(&mut self, expected: &'static str) -> SyntaxError {
        self.next_token();
        self.reject_previous(expected)
    }

    /// An error about the last token consumed, or about the whole function that it closed.
    #[cold]
    pub fn reject_previous(&self, expected: &'static str) -> SyntaxError {
        self.reject_since(self.value_start, expected)
    }

    /// An error about the tokens consumed since the byte offset `start`.
    #[cold]
    pub fn reject_since(&self, start: usize, expected: &'static str) -> SyntaxError {
        SyntaxError { expected, start, end: self.tokenizer.previous_end() }
    }
}
