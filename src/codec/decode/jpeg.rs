//! Decodes baseline and progressive JPEG.

use super::color_space::ColorTransform;
use super::error::{DecodeError, DecodeResult, check_file_size, check_image_size};
use super::frame::{Channels, Frame};
use crate::codec::jpeg_segments::{Segment, iter_segments, marker};
use image::metadata::Orientation;
use std::collections::BTreeMap;
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

/// A block of 64 samples takes at least one bit, and subsampling leaves at least one block for 128 pixels.
const MAX_PIXELS_PER_BYTE: usize = 128 * 8;
const COEFFICIENTS_PER_BLOCK: usize = 64;
/// Arbitrary entropy-coded data, which differs from the zeros that the decoder reads after a marker.
const FILLER: [u8; 32] = [0xa5; 32];

/// What the marker segments declare.
#[derive(Default)]
struct Metadata<'a> {
    width: u32,
    height: u32,
    component_count: usize,
    is_progressive: bool,
    /// The number of coefficients, over all components, for which a scan with the least significant bit has started.
    final_coefficient_count: usize,
    has_end_marker: bool,
    /// The first EXIF block. Editors may append others.
    exif: Option<&'a [u8]>,
    /// The parts of the ICC profile, by sequence number.
    icc_parts: BTreeMap<u8, &'a [u8]>,
}

pub(super) fn decode_frame(file: &[u8], target: Option<crate::style::ColorSpace>) -> DecodeResult<Frame> {
    let metadata = Metadata::parse(file)?;
    let Metadata { width, height, component_count, has_end_marker, .. } = metadata;
    if !has_end_marker && metadata.final_coefficient_count < component_count.max(1) * COEFFICIENTS_PER_BLOCK {
        return Err(DecodeError::Truncated);
    }
    check_image_size(width, height)?;
    check_file_size(file, width as usize * height as usize, MAX_PIXELS_PER_BYTE)?;

    let stored_channels = match component_count {
        1 => Channels::Gray,
        4 => Channels::Cmyk,
        _ => Channels::Rgb,
    };
    let icc_profile = metadata.icc_parts.into_values().collect::<Vec<_>>().concat();
    let color_transform = target.and_then(|target| ColorTransform::from_icc(&icc_profile, stored_channels, target));
    // Without a profile, the decoder converts CMYK to RGB as browsers do.
    let channels = match (stored_channels, &color_transform) {
        (Channels::Cmyk, None) => Channels::Rgb,
        _ => stored_channels,
    };

    let decode = |file: &[u8]| decode_scans(file, Frame::new(width, height, channels)?);
    let mut frame = if has_end_marker { decode(file)? } else { decode_unterminated_file(file, decode)? };
    frame.orientation = metadata.exif.and_then(Orientation::from_exif_chunk);
    frame.color_transform = color_transform;
    Ok(frame)
}

fn decode_scans(file: &[u8], mut frame: Frame) -> DecodeResult<Frame> {
    let options = DecoderOptions::default().set_strict_mode(false).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers()?;
    let output_space = match frame.channels {
        Channels::Gray => ColorSpace::Luma,
        Channels::Cmyk => decoder.input_colorspace().unwrap_or(ColorSpace::CMYK),
        _ => ColorSpace::RGB,
    };
    decoder.set_options(options.jpeg_set_out_colorspace(output_space));
    decoder.decode_into(&mut frame.samples)?;
    if frame.channels == Channels::Cmyk {
        convert_to_ink_amounts(&mut frame.samples, output_space);
    }
    Ok(frame)
}

/// Decodes a file that has no end marker, if its last scan is complete.
///
/// The decoder does not tell a missing marker from missing data, so the file is decoded with two different endings.
/// The scan is complete if the pixels do not depend on the ending.
fn decode_unterminated_file(file: &[u8], decode: impl Fn(&[u8]) -> DecodeResult<Frame>) -> DecodeResult<Frame> {
    let file = file.strip_suffix(&[marker::PREFIX]).unwrap_or(file);
    let decode_with_ending = |ending: &[u8]| decode(&[file, ending, &[marker::PREFIX, marker::END_OF_IMAGE]].concat());
    match (decode_with_ending(&[]), decode_with_ending(&FILLER)) {
        (Ok(frame), Ok(other_frame)) if frame.samples == other_frame.samples => Ok(frame),
        (Err(error @ DecodeError::Other(_)), _) | (_, Err(error @ DecodeError::Other(_))) => Err(error),
        _ => Err(DecodeError::Truncated),
    }
}

impl<'a> Metadata<'a> {
    fn parse(file: &'a [u8]) -> DecodeResult<Self> {
        let mut metadata = Self::default();
        for Segment { marker, payload, .. } in iter_segments(file) {
            let is_before_scans = metadata.final_coefficient_count == 0;
            match (marker, payload) {
                (marker::END_OF_IMAGE, _) => metadata.has_end_marker = true,
                (marker::APP1, [b'E', b'x', b'i', b'f', 0, _, exif @ ..]) if is_before_scans => {
                    metadata.exif.get_or_insert(exif);
                }
                (marker::APP2, _) if is_before_scans => {
                    if let Some([sequence_number, _, part @ ..]) = payload.strip_prefix(b"ICC_PROFILE\0") {
                        metadata.icc_parts.entry(*sequence_number).or_insert(part);
                    }
                }
                (marker::START_OF_SCAN, &[component_count, .., first_index, last_index, bit_positions]) => {
                    let coefficient_count = match (metadata.is_progressive, bit_positions & 0xf) {
                        (false, _) => COEFFICIENTS_PER_BLOCK,
                        (true, 0) => (first_index..=last_index).len(),
                        (true, _) => 0,
                    };
                    metadata.final_coefficient_count += usize::from(component_count) * coefficient_count;
                }
                (_, &[precision, h1, h0, w1, w0, component_count, ref components @ ..])
                    if marker::is_start_of_frame(marker) && metadata.component_count == 0 =>
                {
                    check_coding_process(marker, precision)?;
                    check_sampling_factors(components)?;
                    metadata.width = u16::from_be_bytes([w1, w0]).into();
                    metadata.height = u16::from_be_bytes([h1, h0]).into();
                    metadata.component_count = component_count.into();
                    metadata.is_progressive = marker == marker::PROGRESSIVE_FRAME;
                }
                _ => {}
            }
        }
        Ok(metadata)
    }
}

/// Rejects the coding processes of ITU-T T.81 other than 8-bit DCT with Huffman coding, and JPEG-LS.
fn check_coding_process(frame_marker: u8, precision: u8) -> DecodeResult<()> {
    let variant = match frame_marker {
        0xc3 => "lossless".into(),
        0xc5..=0xc7 => "hierarchical".into(),
        0xc9 | 0xca => "arithmetic-coded".into(),
        0xcb => "lossless arithmetic-coded".into(),
        0xcd..=0xcf => "hierarchical arithmetic-coded".into(),
        marker::JPEG_LS_FRAME => "lossless (JPEG-LS)".into(),
        _ if precision != 8 => format!("{precision}-bit"),
        _ => return Ok(()),
    };
    Err(DecodeError::Unsupported(variant))
}

/// The decoder supports horizontal sampling factors of 1, 2 and 4.
fn check_sampling_factors(components: &[u8]) -> DecodeResult<()> {
    match components.as_chunks().0.iter().find(|&&[_, factors, _]| factors >> 4 == 3) {
        Some([_, factors, _]) => Err(DecodeError::Unsupported(format!("3x{} subsampled", factors & 0xf))),
        None => Ok(()),
    }
}

/// JPEG stores CMYK inverted. YCCK stores the CMY amounts as if they were RGB, converted to YCbCr.
fn convert_to_ink_amounts(samples: &mut [u8], stored_space: ColorSpace) {
    for pixel in samples.as_chunks_mut::<4>().0 {
        let [y, cb, cr, inverted_black] = *pixel;
        *pixel = if stored_space == ColorSpace::YCCK {
            let y = f32::from(y) + 0.5;
            let [cb, cr] = [cb, cr].map(|chroma| f32::from(chroma) - 128.0);
            let [cyan, magenta, yellow] = [y + 1.402 * cr, y - 0.344_136 * cb - 0.714_136 * cr, y + 1.772 * cb];
            [cyan as u8, magenta as u8, yellow as u8, !inverted_black]
        } else {
            pixel.map(|sample| !sample)
        };
    }
}

impl From<DecodeErrors> for DecodeError {
    fn from(error: DecodeErrors) -> Self {
        if error.is_recoverable_eof() { Self::Truncated } else { Self::from_cause(error) }
    }
}
