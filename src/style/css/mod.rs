//! The CSS value syntax that colors, filters, fonts and spacings share.
//!
//! The [`tokenizer`] splits a string into tokens on demand. The [`parser`] adds error positions and a nesting limit,
//! and [`math`] evaluates numeric values, with the [`units`] converted to pixels and degrees. No step allocates,
//! except to decode an escape or to format an error.

mod math;
mod parser;
mod tokenizer;
mod units;

pub(crate) use math::{ANY_VALUE, NON_NEGATIVE, Numeric, Scope};
pub(crate) use parser::{ParseResult, Parser, parse, parse_with_font};
#[cfg(feature = "text")]
pub(crate) use tokenizer::is_plain_identifier;
pub(crate) use tokenizer::{Name, Token};
#[cfg(feature = "text")]
pub(crate) use units::{DEFAULT_FONT_SIZE, LengthUnit};
pub(crate) use units::{FontUnits, NumericType};
