//! The output formats and their settings.

use crate::error::{Error, Result};
use std::path::Path;

/// A file format, with its settings. The default is PNG.
///
/// ```
/// use scumble::{Context, Format, PngEffort};
///
/// let mut ctx = Context::new(64, 64)?;
/// let bytes = ctx.to_bytes_with_format(Format::Png(PngEffort::Smallest))?;
/// assert!(bytes.starts_with(b"\x89PNG"));
/// # Ok::<(), scumble::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Format {
    /// PNG, which is lossless. An opaque image is stored without alpha.
    Png(PngEffort),
    /// JPEG, which has no alpha: the image is composited over black, as in browsers.
    #[cfg(feature = "formats")]
    Jpeg {
        /// From 0 to 1. Any other value is an error when the image is encoded.
        quality: f64,
    },
    /// Lossless WebP, of at most 16,384 pixels a side.
    #[cfg(feature = "formats")]
    WebP,
}

/// The trade-off between encoding time and file size for PNG. The pixels are the same at every effort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PngEffort {
    /// Compresses only runs of equal pixels.
    Fastest,
    /// Also finds repeated pixel sequences, which takes a little more time.
    #[default]
    Default,
    /// Tries two filters with a general-purpose compressor, which takes much more time.
    Smallest,
}

impl Format {
    /// JPEG at the default quality of browsers, 0.92.
    #[cfg(feature = "formats")]
    pub const JPEG: Self = Self::Jpeg { quality: 0.92 };

    /// The media type, such as `image/png`, for a data URL or an HTTP header.
    pub const fn mime_type(self) -> &'static str {
        match self {
            Self::Png(_) => "image/png",
            #[cfg(feature = "formats")]
            Self::Jpeg { .. } => "image/jpeg",
            #[cfg(feature = "formats")]
            Self::WebP => "image/webp",
        }
    }

    /// Rejects settings that are out of range.
    pub(super) fn check_settings(self) -> Result<()> {
        match self {
            #[cfg(feature = "formats")]
            Self::Jpeg { quality } if !(0.0..=1.0).contains(&quality) => {
                Err(Error::from_invalid_argument(format!("JPEG `quality` must be between 0 and 1, got {quality}")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn from_extension(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let expected = match extension.to_ascii_lowercase().to_str() {
            Some("png") => return Ok(Self::default()),
            #[cfg(feature = "formats")]
            Some("jpg" | "jpeg") => return Ok(Self::JPEG),
            #[cfg(feature = "formats")]
            Some("webp") => return Ok(Self::WebP),
            _ if cfg!(feature = "formats") => ".png, .jpg, .jpeg or .webp",
            _ => ".png (other formats need the feature \"formats\")",
        };
        Err(Error::from_invalid_argument(format!("the extension of `path` must be {expected}, got {extension:?}")))
    }
}

impl Default for Format {
    fn default() -> Self {
        Self::Png(PngEffort::Default)
    }
}
