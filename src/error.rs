//! The crate's error type.

use std::fmt;

/// The result of a fallible call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The reason that a call failed. The message names the parameter and its value. A failed call has no effect.
///
/// ```
/// let error = "sorce-in".parse::<scumble::CompositeOperation>().unwrap_err();
/// assert_eq!(error.kind(), scumble::ErrorKind::Syntax);
/// assert!(error.to_string().contains("sorce-in"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
}

/// The category of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A string is not a valid color, keyword, font or filter.
    Syntax,
    /// An argument is one that a browser throws on, such as a negative radius.
    InvalidArgument,
    /// A size or a count exceeds one of the library's limits.
    Limit,
    /// An image or a font is corrupt, or in an unsupported format.
    Decode,
    /// An image cannot be encoded in the requested format.
    Encode,
    /// Reading or writing failed.
    Io(std::io::ErrorKind),
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into().into() }
    }

    #[cold]
    pub(crate) fn from_invalid_argument(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    /// Prefixes the message with the failed `action`, as in "cannot load a.png: ...".
    pub(crate) fn with_context(self, action: impl fmt::Display) -> Self {
        Self::new(self.kind, format!("{action}: {self}"))
    }

    /// The category, for programs that handle some errors differently.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

// A `main` that returns an error prints its `Debug` form, so that is the message too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
