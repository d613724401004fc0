//! Exports an image to a file, a writer, bytes or a data URL.

use super::Format;
use super::save::save_file;
use crate::error::{Error, ErrorKind, Result};
use crate::surface::Image;
use base64::prelude::{BASE64_STANDARD, Engine};
use fearless_simd::Level;
use std::io::Write;
use std::path::Path;

/// An image to encode, and the SIMD level to encode it with.
pub(crate) struct Export {
    pub image: Image,
    pub level: Level,
}

impl Export {
    /// If `format` is `None`, the extension of `path` selects it.
    pub fn save_to_path(&self, path: &Path, format: Option<Format>) -> Result<()> {
        format
            .map_or_else(|| Format::from_extension(path), Ok)
            .and_then(|format| save_file(path, |writer| self.write_encoded(writer, format)))
            .map_err(|error| error.with_context(format_args!("cannot save \"{}\"", path.display())))
    }

    pub fn write_encoded(&self, writer: &mut dyn Write, format: Format) -> Result<()> {
        let Self { image, level } = self;
        format.check_settings()?;
        if self.is_empty() {
            let message = format!("cannot encode an empty image of {} x {} pixels", image.width(), image.height());
            return Err(Error::new(ErrorKind::Encode, message));
        }
        match format {
            Format::Png(effort) => super::png::write_png(image, effort, *level, writer)?,
            #[cfg(feature = "formats")]
            Format::Jpeg { quality } => super::jpeg::write_jpeg(image, quality, *level, writer)?,
            #[cfg(feature = "formats")]
            Format::WebP => super::webp::write_webp(image, *level, writer)?,
        }
        // A buffered writer that was passed by value would discard its last error when it is dropped.
        Ok(writer.flush()?)
    }

    pub fn to_bytes(&self, format: Format) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write_encoded(&mut bytes, format)?;
        Ok(bytes)
    }

    pub fn to_data_url(&self, format: Format) -> Result<String> {
        if self.is_empty() {
            return format.check_settings().map(|()| "data:,".into());
        }
        let mut url = format!("data:{};base64,", format.mime_type());
        BASE64_STANDARD.encode_string(self.to_bytes(format)?, &mut url);
        Ok(url)
    }

    fn is_empty(&self) -> bool {
        self.image.surface().bounds().is_empty()
    }
}

/// Declares the public export methods of `Context` and `Image`. The type must have a method `export`.
macro_rules! export_methods {
    ($($mutable:ident)?) => {
        /// Saves a PNG file.
        ///
        /// An existing file is replaced only after encoding succeeds, and keeps its mode and owner. Symbolic links are
        /// followed.
        ///
        /// # Errors
        /// If the image is empty, or the file cannot be written. The error names `path`, and an existing file is
        /// unchanged.
        pub fn save_png(&$($mutable)? self, path: impl AsRef<std::path::Path>) -> $crate::Result<()> {
            self.save_with_format(path, $crate::Format::default())
        }

        /// Saves a file in the format that its extension names, case-insensitively: `png`, `jpg`, `jpeg` or `webp`.
        ///
        /// # Errors
        /// As [`save_with_format`](Self::save_with_format), or if the extension is not one of those.
        pub fn save_as(&$($mutable)? self, path: impl AsRef<std::path::Path>) -> $crate::Result<()> {
            self.export().save_to_path(path.as_ref(), None)
        }

        /// Saves a file in `format`, whatever its extension.
        ///
        /// # Errors
        /// As [`save_png`](Self::save_png), or if the image is too large for `format`, or a JPEG quality is not
        /// between 0 and 1.
        pub fn save_with_format(
            &$($mutable)? self,
            path: impl AsRef<std::path::Path>,
            format: $crate::Format,
        ) -> $crate::Result<()> {
            self.export().save_to_path(path.as_ref(), Some(format))
        }

        /// Writes a PNG file's bytes.
        ///
        /// # Errors
        /// If the image is empty, or `writer` fails.
        pub fn write_png(&$($mutable)? self, writer: impl std::io::Write) -> $crate::Result<()> {
            self.write_with_format(writer, $crate::Format::default())
        }

        /// Writes the bytes of a file in `format`.
        ///
        /// # Errors
        /// As [`to_bytes_with_format`](Self::to_bytes_with_format), or if `writer` fails.
        pub fn write_with_format(
            &$($mutable)? self,
            mut writer: impl std::io::Write,
            format: $crate::Format,
        ) -> $crate::Result<()> {
            self.export().write_encoded(&mut writer, format)
        }

        /// The bytes of a PNG file.
        ///
        /// # Errors
        /// If the image is empty.
        #[doc(alias = "toBlob", alias = "toBuffer")]
        pub fn to_png(&$($mutable)? self) -> $crate::Result<Vec<u8>> {
            self.to_bytes_with_format($crate::Format::default())
        }

        /// The bytes of a file in `format`.
        ///
        /// # Errors
        /// If the image is empty or too large for `format`, or a JPEG quality is not between 0 and 1.
        #[doc(alias = "convertToBlob")]
        pub fn to_bytes_with_format(&$($mutable)? self, format: $crate::Format) -> $crate::Result<Vec<u8>> {
            self.export().to_bytes(format)
        }

        /// A `data:image/png;base64,` URL. As in a browser, an empty image gives `data:,`.
        ///
        /// # Errors
        /// None at present, as every image fits in a PNG.
        #[doc(alias = "toDataURL")]
        pub fn to_data_url(&$($mutable)? self) -> $crate::Result<String> {
            self.to_data_url_with_format($crate::Format::default())
        }

        /// A data URL in `format`.
        ///
        /// # Errors
        /// If the image is too large for `format`, or a JPEG quality is not between 0 and 1.
        pub fn to_data_url_with_format(&$($mutable)? self, format: $crate::Format) -> $crate::Result<String> {
            self.export().to_data_url(format)
        }
    };
}

pub(crate) use export_methods;

/// # Export
impl Image {
    export_methods!();

    fn export(&self) -> Export {
        Export { image: self.clone(), level: Level::new() }
    }
}
