//! Numeric values, and the math functions of [CSS Values Level 4](https://www.w3.org/TR/css-values-4/#math).
//!
//! An expression is evaluated as it is parsed, so there is no syntax tree.

use super::parser::{ParseResult, Parser};
use super::tokenizer::{Name, Token, clamp_to_supported_range};
use super::units::{LengthUnit, NumericType, OTHER_UNITS, is_viewport_unit};
use std::f64::consts::{E, PI};
use std::ops::RangeInclusive;

pub(crate) const ANY_VALUE: RangeInclusive<f64> = f64::MIN..=f64::MAX;
pub(crate) const NON_NEGATIVE: RangeInclusive<f64> = 0.0..=f64::MAX;

/// A number in the canonical unit of its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Numeric {
    pub value: f64,
    pub value_type: NumericType,
    /// Whether it is the result of a math function, and not a literal.
    is_calculated: bool,
}

impl Numeric {
    #[inline]
    fn new(value: f64, value_type: NumericType) -> Self {
        Self { value, value_type, is_calculated: false }
    }

    #[inline]
    fn from_number(value: f64) -> Self {
        Self::new(value, NumericType::NUMBER)
    }

    fn from_radians(radians: f64) -> Self {
        Self::new(radians.to_degrees(), NumericType::ANGLE)
    }

    /// The value, if it has `value_type` and is in `range`. A calculated value is clamped to `range` instead.
    #[inline]
    pub fn restrict(self, value_type: NumericType, range: RangeInclusive<f64>) -> Option<f64> {
        let is_valid = self.value_type == value_type && (self.is_calculated || range.contains(&self.value));
        is_valid.then(|| self.value.clamp(*range.start(), *range.end()))
    }

    /// As [`restrict`](Self::restrict), but a literal 0 needs no unit.
    #[inline]
    pub fn restrict_dimension(self, value_type: NumericType, range: RangeInclusive<f64>) -> Option<f64> {
        if self == Self::from_number(0.0) { Some(0.0) } else { self.restrict(value_type, range) }
    }
}

/// What percentages and identifiers mean in a numeric value.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    /// The length in pixels that 100% resolves to. Without it, a percentage is a type of its own.
    pub percentage_basis: Option<f64>,
    /// Named numbers: the channels of a relative color's origin.
    pub variables: &'a [(&'a str, f64)],
}

impl Scope<'_> {
    pub const EMPTY: Self = Self { percentage_basis: None, variables: &[] };
}

impl Parser<'_> {
    /// Parses a finite numeric value of any type. `expected` is for the error if the next token starts none.
    #[cfg_attr(optimized, inline(always))]
    pub fn parse_numeric(&mut self, scope: &Scope, expected: &'static str) -> ParseResult<Numeric> {
        match self.next_token_likely_numeric() {
            Token::Number(value) => Ok(Numeric::from_number(value)),
            token => self.finish_numeric(token, scope, expected),
        }
    }

    /// As [`parse_numeric`](Self::parse_numeric), for a value whose first token has been consumed.
    pub fn finish_numeric(&mut self, token: Token, scope: &Scope, expected: &'static str) -> ParseResult<Numeric> {
        let Numeric { value, value_type, .. } = evaluate_token(self, token, scope, expected)?;
        // NaN and the infinities propagate through a calculation, and are replaced only in its result.
        let value = if value.is_nan() { 0.0 } else { clamp_to_supported_range(value) };
        Ok(Numeric { value, value_type, is_calculated: matches!(token, Token::Function(_)) })
    }

    /// Parses a length in pixels or an angle in degrees, restricted to `range`.
    pub fn parse_dimension(
        &mut self,
        value_type: NumericType,
        range: RangeInclusive<f64>,
        expected: &'static str,
    ) -> ParseResult<f64> {
        let numeric = self.parse_numeric(&Scope::EMPTY, expected)?;
        numeric.restrict_dimension(value_type, range).ok_or_else(|| self.reject_previous(expected))
    }

    /// Whether the next token is a numeric literal or a math function.
    pub fn is_at_numeric(&self) -> bool {
        match self.peek_token() {
            Token::Number(_) | Token::Percentage(_) | Token::Dimension(..) => true,
            Token::Function(name) => name.look_up(FUNCTIONS).is_some(),
            _ => false,
        }
    }
}

#[inline]
fn evaluate_token(parser: &mut Parser, token: Token, scope: &Scope, expected: &'static str) -> ParseResult<Numeric> {
    match token {
        Token::Number(value) => Ok(Numeric::from_number(value)),
        Token::Percentage(value) => Ok(match scope.percentage_basis {
            Some(basis) => Numeric::new(value * basis / 100.0, NumericType::LENGTH),
            None => Numeric::new(value, NumericType::PERCENTAGE),
        }),
        Token::Dimension(value, unit) => evaluate_dimension(parser, value, unit),
        Token::Identifier(name) if let Some(value) = name.look_up(scope.variables) => Ok(Numeric::from_number(value)),
        Token::Function(name) if let Some(function) = name.look_up(FUNCTIONS) => {
            parser.parse_block(|parser| evaluate_function(parser, function, scope))
        }
        _ => Err(parser.reject_previous(expected)),
    }
}

fn evaluate_dimension(parser: &mut Parser, value: f64, unit: Name) -> ParseResult<Numeric> {
    if let Some(unit) = LengthUnit::from_name(unit) {
        Ok(Numeric::new(value * parser.resolve_length_unit(unit), NumericType::LENGTH))
    } else if let Some((unit_size, value_type)) = unit.look_up(OTHER_UNITS) {
        Ok(Numeric::new(value * unit_size, value_type))
    } else if is_viewport_unit(unit) {
        Err(parser.reject_previous("a unit that needs no viewport or container"))
    } else {
        Err(parser.reject_previous("a known unit"))
    }
}

const CONSTANTS: &[(&str, f64)] =
    &[("e", E), ("pi", PI), ("infinity", f64::INFINITY), ("-infinity", f64::NEG_INFINITY), ("nan", f64::NAN)];

fn evaluate_operand(parser: &mut Parser, scope: &Scope) -> ParseResult<Numeric> {
    match parser.next_token() {
        Token::Delimiter(b'(') => parser.parse_block(|parser| evaluate_sum(parser, scope)),
        Token::Identifier(name) if let Some(value) = name.look_up(CONSTANTS) => Ok(Numeric::from_number(value)),
        token => evaluate_token(parser, token, scope, "a number, a constant or a math function"),
    }
}

fn evaluate_product(parser: &mut Parser, scope: &Scope) -> ParseResult<Numeric> {
    let mut product = evaluate_operand(parser, scope)?;
    loop {
        let is_division = parser.consume_delimiter(b'/');
        if !is_division && !parser.consume_delimiter(b'*') {
            return Ok(product);
        }
        let operand = evaluate_operand(parser, scope)?;
        product.value = if is_division { product.value / operand.value } else { product.value * operand.value };
        let combine = if is_division { i8::checked_sub } else { i8::checked_add };
        product.value_type = (product.value_type.combine_exponents(operand.value_type, combine))
            .ok_or_else(|| parser.reject_previous("a unit with an exponent from -128 to 127"))?;
    }
}

fn evaluate_sum(parser: &mut Parser, scope: &Scope) -> ParseResult<Numeric> {
    let mut sum = evaluate_product(parser, scope)?;
    while let Token::Delimiter(operator @ (b'+' | b'-')) = parser.peek_token() {
        let has_leading_whitespace = parser.follows_whitespace();
        parser.next_token();
        if !has_leading_whitespace || !parser.follows_whitespace() {
            return Err(parser.reject_previous("whitespace on both sides of the operator"));
        }
        let term_start = parser.position();
        let term = evaluate_product(parser, scope)?;
        if term.value_type != sum.value_type {
            return Err(parser.reject_since(term_start, "a term of the same type as the first term"));
        }
        sum.value += if operator == b'+' { term.value } else { -term.value };
    }
    Ok(sum)
}

/// Evaluates an argument that must have `value_type`.
fn evaluate_argument(parser: &mut Parser, scope: &Scope, value_type: NumericType) -> ParseResult<f64> {
    let start = parser.position();
    let argument = evaluate_sum(parser, scope)?;
    match value_type {
        _ if argument.value_type == value_type => Ok(argument.value),
        NumericType::NUMBER => Err(parser.reject_since(start, "a number without a unit")),
        _ => Err(parser.reject_since(start, "an argument of the same type as the first argument")),
    }
}

/// Evaluates a comma and the argument after it, which must have `value_type`.
fn evaluate_next_argument(parser: &mut Parser, scope: &Scope, value_type: NumericType) -> ParseResult<f64> {
    parser.expect_comma()?;
    evaluate_argument(parser, scope, value_type)
}

/// The math functions, grouped by signature. `T` is any one type.
#[derive(Clone, Copy)]
enum Function {
    /// `(T) -> T`
    Unary(fn(f64) -> f64),
    /// `(T, T) -> T`
    Binary(fn(f64, f64) -> f64),
    /// `(T, ...) -> T`, as a fold from an initial value.
    Variadic(f64, fn(f64, f64) -> f64),
    /// `(number | angle) -> number`. The function takes degrees.
    Trigonometric(fn(f64) -> f64),
    /// `(number) -> angle`. The function returns radians.
    InverseTrigonometric(fn(f64) -> f64),
    /// `(number) -> number`
    Scalar(fn(f64) -> f64),
    Atan2,
    Clamp,
    Log,
    Pow,
    Round,
    Sign,
}

const FUNCTIONS: &[(&str, Function)] = &[
    ("calc", Function::Unary(|value| value)),
    ("min", Function::Variadic(f64::INFINITY, compute_min)),
    ("max", Function::Variadic(f64::NEG_INFINITY, compute_max)),
    ("clamp", Function::Clamp),
    ("round", Function::Round),
    ("mod", Function::Binary(compute_modulus)),
    ("rem", Function::Binary(|dividend, divisor| dividend % divisor)),
    ("abs", Function::Unary(f64::abs)),
    ("sign", Function::Sign),
    ("sin", Function::Trigonometric(compute_sine)),
    ("cos", Function::Trigonometric(compute_cosine)),
    ("tan", Function::Trigonometric(|degrees| compute_sine(degrees) / compute_cosine(degrees))),
    ("asin", Function::InverseTrigonometric(f64::asin)),
    ("acos", Function::InverseTrigonometric(f64::acos)),
    ("atan", Function::InverseTrigonometric(f64::atan)),
    ("atan2", Function::Atan2),
    ("pow", Function::Pow),
    ("sqrt", Function::Scalar(f64::sqrt)),
    ("hypot", Function::Variadic(0.0, |a, b| propagate_nan(a, b, a.hypot(b)))),
    ("log", Function::Log),
    ("exp", Function::Scalar(f64::exp)),
];

/// Evaluates the arguments of `function`, up to its closing parenthesis.
fn evaluate_function(parser: &mut Parser, function: Function, scope: &Scope) -> ParseResult<Numeric> {
    let start = parser.position();
    let first = match function {
        Function::Clamp => return evaluate_clamp(parser, scope),
        Function::Round => return evaluate_round(parser, scope),
        _ => evaluate_sum(parser, scope)?,
    };
    let Numeric { value, value_type, .. } = first;
    let is_number = value_type == NumericType::NUMBER;
    Ok(match function {
        Function::Unary(apply) => Numeric::new(apply(value), value_type),
        Function::Binary(apply) => {
            Numeric::new(apply(value, evaluate_next_argument(parser, scope, value_type)?), value_type)
        }
        Function::Variadic(initial_value, apply) => {
            let mut result = apply(initial_value, value);
            while parser.consume_delimiter(b',') {
                result = apply(result, evaluate_argument(parser, scope, value_type)?);
            }
            Numeric::new(result, value_type)
        }
        Function::Sign => Numeric::from_number(if value == 0.0 { value } else { value.signum() }),
        Function::Atan2 => Numeric::from_radians(value.atan2(evaluate_next_argument(parser, scope, value_type)?)),
        Function::Trigonometric(apply) => match value_type {
            NumericType::ANGLE => Numeric::from_number(apply(value)),
            NumericType::NUMBER => Numeric::from_number(apply(value.to_degrees())),
            _ => return Err(parser.reject_since(start, "a number or an angle")),
        },
        Function::InverseTrigonometric(apply) if is_number => Numeric::from_radians(apply(value)),
        Function::Scalar(apply) if is_number => Numeric::from_number(apply(value)),
        Function::Pow if is_number => {
            let exponent = evaluate_next_argument(parser, scope, value_type)?;
            Numeric::from_number(propagate_nan(value, exponent, value.powf(exponent)))
        }
        Function::Log if is_number && parser.is_at_block_end() => Numeric::from_number(value.ln()),
        Function::Log if is_number => {
            Numeric::from_number(value.log2() / evaluate_next_argument(parser, scope, value_type)?.log2())
        }
        _ => return Err(parser.reject_since(start, "a number without a unit")),
    })
}

/// `clamp(min | none, value, max | none)`. The minimum wins over a smaller maximum.
fn evaluate_clamp(parser: &mut Parser, scope: &Scope) -> ParseResult<Numeric> {
    let min = if parser.consume_keyword("none") { None } else { Some(evaluate_sum(parser, scope)?) };
    parser.expect_comma()?;
    let mut result = match min {
        Some(min) => Numeric::new(evaluate_argument(parser, scope, min.value_type)?, min.value_type),
        None => evaluate_sum(parser, scope)?,
    };
    parser.expect_comma()?;
    if !parser.consume_keyword("none") {
        result.value = compute_min(result.value, evaluate_argument(parser, scope, result.value_type)?);
    }
    if let Some(min) = min {
        result.value = compute_max(result.value, min.value);
    }
    Ok(result)
}

/// Rounds a quotient to an integer.
type RoundingStrategy = fn(f64) -> f64;

const ROUNDING_STRATEGIES: &[(&str, RoundingStrategy)] =
    &[("nearest", round_half_up), ("up", f64::ceil), ("down", f64::floor), ("to-zero", f64::trunc)];

/// `round(strategy?, value, step?)`. The step defaults to 1 if the value is a number.
fn evaluate_round(parser: &mut Parser, scope: &Scope) -> ParseResult<Numeric> {
    let strategy = parser.consume_listed_keyword(ROUNDING_STRATEGIES);
    if strategy.is_some() {
        parser.expect_comma()?;
    }
    let round = strategy.unwrap_or(round_half_up);
    let Numeric { value, value_type, .. } = evaluate_sum(parser, scope)?;
    let has_default_step = value_type == NumericType::NUMBER && parser.is_at_block_end();
    let step = if has_default_step { 1.0 } else { evaluate_next_argument(parser, scope, value_type)?.abs() };
    let result = if step.is_infinite() && value.is_finite() && value != 0.0 {
        // The only multiples of an infinite step are zero and the infinities.
        let multiple = round(f64::MIN_POSITIVE.copysign(value));
        if multiple == 0.0 { multiple } else { multiple * step }
    } else if value == 0.0 && step > 0.0 {
        value
    } else {
        round(value / step) * step
    };
    Ok(Numeric::new(result, value_type))
}

fn round_half_up(value: f64) -> f64 {
    if value - value.floor() == 0.5 { value.ceil() } else { value.round() }
}

/// `result`, unless `a` or `b` is NaN. Some of Rust's functions discard a NaN operand, but none of CSS's do.
fn propagate_nan(a: f64, b: f64, result: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { result }
}

fn compute_min(a: f64, b: f64) -> f64 {
    propagate_nan(a, b, if a.total_cmp(&b).is_le() { a } else { b })
}

fn compute_max(a: f64, b: f64) -> f64 {
    -compute_min(-a, -b)
}

/// The remainder of floored division, which has the sign of `divisor`.
fn compute_modulus(dividend: f64, divisor: f64) -> f64 {
    let remainder = dividend % divisor;
    if remainder.is_sign_negative() == divisor.is_sign_negative() {
        remainder
    } else if divisor.is_infinite() {
        f64::NAN
    } else if remainder == 0.0 {
        -remainder
    } else {
        remainder + divisor
    }
}

/// Exact where the result is rational, so that `tan(90deg)` is infinite and `sin(30deg)` is one half.
fn compute_sine(degrees: f64) -> f64 {
    if degrees == 0.0 {
        return degrees;
    }
    match degrees.rem_euclid(360.0) {
        0.0 | 180.0 => 0.0,
        30.0 | 150.0 => 0.5,
        210.0 | 330.0 => -0.5,
        _ => (degrees % 360.0).to_radians().sin(),
    }
}

fn compute_cosine(degrees: f64) -> f64 {
    compute_sine(90.0 - degrees % 360.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Result;
    use crate::style::css::parse;

    const MAX: f64 = f32::MAX as f64;

    fn evaluate(source: &str) -> Result<Numeric> {
        parse(source, "value", |parser| parser.parse_numeric(&Scope::EMPTY, "a numeric value"))
    }

    #[track_caller]
    fn assert_values(value_type: NumericType, cases: &[(&str, f64)]) {
        const TOLERANCE: f64 = 1e-12;
        for &(source, expected) in cases {
            let actual = evaluate(source).unwrap();
            assert_eq!(actual.value_type, value_type, "{source}");
            assert!((actual.value - expected).abs() <= TOLERANCE, "{source}: expected {expected}, got {actual:?}");
        }
    }

    #[test]
    fn arithmetic_follows_precedence_and_tracks_types() {
        assert_values(
            NumericType::LENGTH,
            &[
                ("calc(1in - 2 * (3px + 1px) / 4)", 94.0),
                ("CALC(1em\n+\t1rem/**/ - /**/1PT*3", 22.0),
                ("calc(3px * 4px / 2px)", 6.0),
                ("hypot(-3px, 4px, 12px)", 13.0),
                ("round(up, 11px, 5px)", 15.0),
            ],
        );
        assert_values(
            NumericType::NUMBER,
            &[("calc(1in / 1pc)", 6.0), ("calc(1s / 250ms)", 4.0), ("sign(-2px)", -1.0)],
        );
        assert_values(NumericType::PERCENTAGE, &[("clamp(1%, max(2%, 9%), min(7%, 5%))", 5.0)]);
        assert_values(
            NumericType::ANGLE,
            &[("asin(1)", 90.0), ("acos(-1)", 180.0), ("atan(1)", 45.0), ("atan2(-1px, -1px)", -135.0)],
        );
    }

    #[test]
    fn functions_follow_their_definitions() {
        assert_values(
            NumericType::NUMBER,
            &[
                ("clamp(5, 1, 3)", 5.0),
                ("clamp(none, 9, 3)", 3.0),
                ("clamp(2, 9, none)", 9.0),
                ("round(2.5)", 3.0),
                ("round(-2.5)", -2.0),
                ("round(down, -1.1)", -2.0),
                ("round(to-zero, -17, -5)", -15.0),
                ("mod(-18, 5)", 2.0),
                ("mod(18, -5)", -2.0),
                ("rem(-18, 5)", -3.0),
                ("abs(-4)", 4.0),
                ("sign(0)", 0.0),
                ("round(255 * sin(30deg))", 128.0),
                ("cos(pi)", -1.0),
                ("tan(0.125turn)", 1.0),
                ("pow(2, 10)", 1024.0),
                ("sqrt(16)", 4.0),
                ("log(e)", 1.0),
                ("log(8, 2)", 3.0),
                ("exp(1)", E),
            ],
        );
    }

    #[test]
    fn non_finite_values_propagate_and_are_replaced_in_the_result() {
        assert_values(
            NumericType::NUMBER,
            &[
                ("calc(0 / 0)", 0.0),
                ("calc(1 + min(NaN, 3))", 0.0),
                ("calc(1 + pow(NaN, 0))", 0.0),
                ("calc(1 + round(1, 0))", 0.0),
                ("calc(1 + mod(-1, infinity))", 0.0),
                ("mod(1, infinity)", 1.0),
                ("calc(1 + round(7, infinity))", 1.0),
                ("round(up, 7, infinity)", MAX),
                ("calc(1 / -infinity + 2)", 2.0),
                ("calc(1 / min(0, -0))", -MAX),
                ("tan(90deg)", MAX),
                ("tan(-90deg)", -MAX),
            ],
        );
    }

    #[test]
    fn errors_name_the_invalid_token() {
        for (source, expected) in [
            ("pi", r#"expected a numeric value, got "pi" at byte 0"#),
            ("(1)", r#"expected a numeric value, got "(" at byte 0"#),
            ("1 px", r#"expected the end of the input, got "px" at byte 2"#),
            ("1pp", r#"expected a known unit, got "1pp" at byte 0"#),
            ("1dvh", r#"no viewport or container, got "1dvh" at byte 0"#),
            ("calc(", "got the end of the input at byte 5"),
            ("calc(1 +1)", r#"expected ")", got "+1" at byte 7"#),
            ("calc(1/**/+ 1)", r#"whitespace on both sides of the operator, got "+" at byte 10"#),
            ("calc(1px + 2 * 3)", r#"the same type as the first term, got "2 * 3" at byte 11"#),
            ("min(1px, 2deg)", r#"the same type as the first argument, got "2deg" at byte 9"#),
            ("clamp(1, 2)", r#"expected ",", got ")" at byte 10"#),
            ("round(1.5px)", r#"expected ",", got ")" at byte 11"#),
            ("sqrt(4px)", r#"expected a number without a unit, got "4px" at byte 5"#),
            ("sin(1px)", r#"expected a number or an angle, got "1px" at byte 4"#),
        ] {
            let message = evaluate(source).unwrap_err().to_string();
            assert!(message.ends_with(expected), "{message}");
        }
    }

    #[test]
    fn nesting_and_unit_exponents_are_bounded() {
        assert_eq!(evaluate(&format!("{}1", "calc(".repeat(32))).unwrap().value, 1.0);
        let message = evaluate(&"calc(".repeat(100_000)).unwrap_err().to_string();
        assert!(message.ends_with(r#"expected at most 32 levels of nesting, got "calc(" at byte 160"#));
        assert!(evaluate(&format!("calc(1{})", " * 1px".repeat(256))).is_err());
    }
}
