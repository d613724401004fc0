//! The reasons that a decoder rejects a file, and the checks that all decoders make before they allocate.

use crate::error::{Error, ErrorKind};
use crate::surface::check_size;
use std::fmt::Display;

pub(super) type DecodeResult<T> = Result<T, DecodeError>;

pub(super) enum DecodeError {
    Truncated,
    Corrupt(String),
    /// A valid variant of the format, by name.
    Unsupported(String),
    /// A failure that does not depend on the format: a size limit, or allocation.
    Other(Error),
}

impl DecodeError {
    pub fn from_cause(cause: impl Display) -> Self {
        Self::Corrupt(cause.to_string())
    }

    pub fn into_error(self, format_name: &str) -> Error {
        let message = match self {
            Self::Truncated => format!("the {format_name} data is truncated"),
            Self::Corrupt(cause) => format!("the {format_name} data is corrupt: {}", cause.trim()),
            Self::Unsupported(variant) => format!("{variant} {format_name} is not supported"),
            Self::Other(error) => return error,
        };
        Error::new(ErrorKind::Decode, message)
    }
}

impl From<Error> for DecodeError {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// Rejects an image that is empty or exceeds the size limits of a canvas.
pub(super) fn check_image_size(width: u32, height: u32) -> DecodeResult<()> {
    check_size("an image", width.into(), height.into())?;
    if width == 0 || height == 0 {
        return Err(DecodeError::Corrupt(format!("`width` and `height` must be positive, got {width} x {height}")));
    }
    Ok(())
}

/// Rejects a file that is too short for `pixel_count` pixels at its format's highest compression ratio, so that a
/// header alone cannot cause a large allocation.
pub(super) fn check_file_size(file: &[u8], pixel_count: usize, max_pixels_per_byte: usize) -> DecodeResult<()> {
    if file.len() < pixel_count / max_pixels_per_byte { Err(DecodeError::Truncated) } else { Ok(()) }
}
