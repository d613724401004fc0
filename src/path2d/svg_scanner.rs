//! The tokens of SVG path data.
//!
//! The svgtypes crate is not used, because it rejects valid data: a form feed, and a space between a flag and a comma.

/// Each method consumes its token and the separator after it, or returns `None`.
pub(super) struct PathDataScanner<'a> {
    remaining: &'a str,
}

impl<'a> PathDataScanner<'a> {
    pub fn new(text: &'a str) -> Self {
        // Rust's ASCII whitespace is the same five characters as SVG's.
        Self { remaining: text.trim_ascii_start() }
    }

    /// Reads any ASCII letter.
    pub fn read_command(&mut self) -> Option<u8> {
        let letter = self.remaining.bytes().next().filter(u8::is_ascii_alphabetic)?;
        self.remaining = self.remaining[1..].trim_ascii_start();
        Some(letter)
    }

    pub fn read_flag(&mut self) -> Option<bool> {
        let digit = self.remaining.bytes().next().filter(|byte| matches!(byte, b'0' | b'1'))?;
        self.consume_argument(1);
        Some(digit == b'1')
    }

    /// Reads the longest prefix that is a number, which must be finite.
    pub fn read_number(&mut self) -> Option<f64> {
        let bytes = self.remaining.as_bytes();
        let skip_sign = |index: usize| index + usize::from(matches!(bytes.get(index), Some(b'+' | b'-')));
        // Returns the index after the digits at `index`, if there is at least one.
        let skip_digits = |index: usize| {
            let digit_count = bytes[index..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            (digit_count > 0).then_some(index + digit_count)
        };
        let mut end = skip_sign(0);
        end = skip_digits(end).unwrap_or(end);
        if bytes.get(end) == Some(&b'.') {
            end = skip_digits(end + 1)?;
        }
        if matches!(bytes.get(end), Some(b'e' | b'E')) {
            end = skip_digits(skip_sign(end + 1)).unwrap_or(end);
        }
        let value = self.remaining[..end].parse().ok().filter(|value: &f64| value.is_finite())?;
        self.consume_argument(end);
        Some(value)
    }

    /// Consumes `length` bytes, then whitespace with at most one comma.
    fn consume_argument(&mut self, length: usize) {
        let remaining = self.remaining[length..].trim_ascii_start();
        self.remaining = remaining.strip_prefix(',').map_or(remaining, str::trim_ascii_start);
    }
}
