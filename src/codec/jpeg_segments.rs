//! The marker segments of a JPEG file (ITU-T T.81, annex B), for both the decoder and the encoder.

use std::ops::Range;

/// The second byte of each marker. The first is [`PREFIX`](marker::PREFIX).
pub(super) mod marker {
    pub const PREFIX: u8 = 0xff;
    pub const BASELINE_FRAME: u8 = 0xc0;
    pub const PROGRESSIVE_FRAME: u8 = 0xc2;
    pub const FIRST_RESTART: u8 = 0xd0;
    pub const START_OF_IMAGE: u8 = 0xd8;
    pub const END_OF_IMAGE: u8 = 0xd9;
    pub const START_OF_SCAN: u8 = 0xda;
    pub const RESTART_INTERVAL: u8 = 0xdd;
    pub const APP1: u8 = 0xe1;
    pub const APP2: u8 = 0xe2;
    pub const JPEG_LS_FRAME: u8 = 0xf7;

    pub const fn is_start_of_frame(marker: u8) -> bool {
        matches!(marker, 0xc0..=0xc3 | 0xc5..=0xc7 | 0xc9..=0xcb | 0xcd..=0xcf | JPEG_LS_FRAME)
    }
}

pub(super) struct Segment<'a> {
    pub marker: u8,
    /// The bytes after the length field.
    pub payload: &'a [u8],
    /// The position in the file, including the marker.
    pub range: Range<usize>,
}

/// Ends after the end marker, or at a truncated segment. Entropy-coded data and extraneous bytes are skipped.
pub(super) fn iter_segments(file: &[u8]) -> impl Iterator<Item = Segment<'_>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let start = position + file[position..].array_windows().position(starts_segment)?;
        let marker = file[start + 1];
        if marker == marker::END_OF_IMAGE {
            position = file.len();
            return Some(Segment { marker, payload: &[], range: start..start + 2 });
        }
        // The length includes its own two bytes.
        let length = u16::from_be_bytes(*file[start + 2..].first_chunk()?).max(2);
        let end = start + 2 + usize::from(length);
        let payload = file.get(start + 4..end)?;
        position = end;
        Some(Segment { marker, payload, range: start..end })
    })
}

/// Excludes stuffed zeros, fill bytes, and the markers that have no payload, except the end marker.
fn starts_segment(&[prefix, marker]: &[u8; 2]) -> bool {
    prefix == marker::PREFIX
        && !matches!(marker, 0 | 1 | marker::FIRST_RESTART..=marker::START_OF_IMAGE | marker::PREFIX)
}
