//! Detects a file's format from its first bytes.

use super::error::DecodeResult;
use super::frame::Frame;
use super::{bmp, gif, jpeg, png, webp};
use crate::error::{Error, ErrorKind, Result};
use crate::style::ColorSpace;

/// The number of bytes that [`detect_format`] reads.
pub(super) const SIGNATURE_SIZE: u64 = 1024;

pub(super) struct InputFormat {
    pub name: &'static str,
    /// The second argument is the color space to convert to, or `None` to ignore the one that the file declares.
    pub decode_frame: fn(&[u8], Option<ColorSpace>) -> DecodeResult<Frame>,
}

/// Returns a supported format, or an error that names the actual one.
pub(super) fn detect_format(file: &[u8]) -> Result<InputFormat> {
    let signature = &file[..file.len().min(SIGNATURE_SIZE as usize)];
    match signature {
        [0x89, b'P', b'N', b'G', ..] => Ok(InputFormat { name: "PNG", decode_frame: png::decode_frame }),
        [0xff, 0xd8, 0xff, ..] => Ok(InputFormat { name: "JPEG", decode_frame: jpeg::decode_frame }),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
            Ok(InputFormat { name: "WebP", decode_frame: webp::decode_frame })
        }
        [b'G', b'I', b'F', b'8', ..] => {
            Ok(InputFormat { name: "GIF", decode_frame: |file, _| gif::decode_frame(file) })
        }
        [b'B', b'M', ..] => Ok(InputFormat { name: "BMP", decode_frame: bmp::decode_frame }),
        _ => {
            let cause = match get_unsupported_format_name(signature) {
                Some(name) => format!("{name} is not supported"),
                None if file.is_empty() => "the file is empty".into(),
                None => format!("unknown format with signature \"{}\"", file[..file.len().min(8)].escape_ascii()),
            };
            Err(Error::new(ErrorKind::Decode, format!("{cause}: expected PNG, JPEG, WebP, GIF or BMP")))
        }
    }
}

fn get_unsupported_format_name(signature: &[u8]) -> Option<&'static str> {
    const PREFIXES: [(&[u8], &str); 18] = [
        (b"\xff\x0a", "JPEG XL (image/jxl)"),
        (b"\0\0\0\x0cJXL ", "JPEG XL (image/jxl)"),
        (b"\xff\x4f\xff\x51", "JPEG 2000 (image/jp2)"),
        (b"\0\0\0\x0cjP  ", "JPEG 2000 (image/jp2)"),
        (b"II\xbc", "JPEG XR (image/jxr)"),
        (b"II*\0", "TIFF (image/tiff)"),
        (b"MM\0*", "TIFF (image/tiff)"),
        (b"II+\0", "BigTIFF (image/tiff)"),
        (b"MM\0+", "BigTIFF (image/tiff)"),
        (b"\0\0\x01\0", "ICO (image/x-icon)"),
        (b"\0\0\x02\0", "CUR (image/x-icon)"),
        (b"8BPS", "Photoshop PSD"),
        (b"%PDF", "PDF"),
        (b"qoif", "QOI"),
        (b"DDS ", "DDS"),
        (b"v/1\x01", "OpenEXR"),
        (b"#?RADIANCE", "Radiance HDR"),
        (b"\x1f\x8b", "gzip, such as compressed SVG,"),
    ];
    let contains = |pattern: &[u8]| signature.windows(pattern.len()).any(|window| window == pattern);
    let text = signature.strip_prefix("\u{feff}".as_bytes()).unwrap_or(signature).trim_ascii_start();
    match signature {
        // The `ftyp` box of ISO BMFF lists a major brand and compatible brands.
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => Some(match () {
            () if contains(b"avif") || contains(b"avis") => "AVIF (image/avif)",
            () if contains(b"hei") || contains(b"hev") || contains(b"mif1") => "HEIC or HEIF (image/heic)",
            () => "MP4 or another ISO media format",
        }),
        [b'P', b'1'..=b'7', separator, ..] if separator.is_ascii_whitespace() => Some("Netpbm (PBM, PGM, PPM or PAM)"),
        _ if text.starts_with(b"<") => Some(match () {
            () if contains(b"<html") || contains(b"<HTML") => "HTML",
            () if contains(b"<svg") => "SVG (image/svg+xml)",
            () => "SVG or other XML",
        }),
        _ => PREFIXES.iter().find(|(prefix, _)| signature.starts_with(prefix)).map(|&(_, name)| name),
    }
}
