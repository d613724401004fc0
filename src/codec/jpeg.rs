//! Encodes JPEG. Each strip is encoded as a separate file, and their scans are joined with restart markers.

use super::icc::create_icc_profile;
use super::jpeg_segments::{Segment, iter_segments, marker};
use super::strips::StripLayout;
use crate::error::{Error, ErrorKind, Result};
use crate::surface::{Image, drop_alpha};
use fearless_simd::Level;
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageEncoder};
use std::io::Write;
use std::ops::Range;

/// A whole number of MCUs (minimum coded units) at any subsampling, and few enough for a 16-bit restart interval.
const STRIP_HEIGHT: usize = 32;
/// An image with fewer pixels is encoded before a helper thread would start.
const MIN_PARALLEL_PIXEL_COUNT: usize = 1 << 15;

/// Offsets from the start of the frame segment.
const HEIGHT_OFFSET: usize = 5;
const LUMA_SAMPLING_OFFSET: usize = 11;
const END_OF_IMAGE: [u8; 2] = [marker::PREFIX, marker::END_OF_IMAGE];

pub(super) fn write_jpeg(image: &Image, quality: f64, simd_level: Level, writer: &mut dyn Write) -> Result<()> {
    let width = image.width() as usize;
    let height = image.height() as usize;
    let icc_profile = create_icc_profile(image.color_space());
    let image = image.clone();
    let encode_strip = move |rgb: &mut Vec<u8>, rows: Range<usize>| {
        rgb.resize(rows.len() * width * 3, 0);
        for (rgb_row, y) in rgb.chunks_exact_mut(width * 3).zip(rows.clone()) {
            drop_alpha(simd_level, image.surface().row(y), rgb_row);
        }
        let mut file = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut file, (quality * 100.0).round() as u8);
        if let Some(icc_profile) = &icc_profile {
            encoder.set_icc_profile(icc_profile.clone()).expect("JPEG supports ICC profiles");
        }
        encoder
            .encode(rgb, width as u32, rows.len() as u32, ExtendedColorType::Rgb8)
            .expect("a strip is within JPEG's size limits, and writing to a `Vec` cannot fail");
        file
    };
    let use_threads = width * height >= MIN_PARALLEL_PIXEL_COUNT;
    let mut splicer = ScanSplicer { width, height, header: Vec::new() };
    StripLayout { image_height: height, strip_height: STRIP_HEIGHT, use_threads }
        .encode_strips(encode_strip, |rows, file| splicer.append_strip(rows.start / STRIP_HEIGHT, file, writer))?;
    Ok(writer.write_all(&END_OF_IMAGE)?)
}

struct ScanSplicer {
    width: usize,
    height: usize,
    /// The first strip's segments up to its entropy-coded data, with the height of the whole image.
    header: Vec<u8>,
}

impl ScanSplicer {
    /// Splicing is valid only if every strip is one baseline scan with the same tables. The encoder does not document
    /// that, so it is checked.
    fn append_strip(&mut self, strip_index: usize, mut file: Vec<u8>, writer: &mut dyn Write) -> Result<()> {
        let create_error = || {
            let message = format!("the JPEG encoder's header for strip {strip_index} does not allow splicing");
            Error::new(ErrorKind::Encode, message)
        };
        let find_segment = |expected| iter_segments(&file).find(|segment| segment.marker == expected);
        let Segment { range: frame, .. } = find_segment(marker::BASELINE_FRAME).ok_or_else(create_error)?;
        let Segment { range: scan, .. } = find_segment(marker::START_OF_SCAN).ok_or_else(create_error)?;
        file[frame.start + HEIGHT_OFFSET..][..2].copy_from_slice(&(self.height as u16).to_be_bytes());
        let (header, entropy_data) = file[..file.len() - END_OF_IMAGE.len()].split_at(scan.end);

        if strip_index == 0 {
            let sampling_factors = usize::from(header[frame.start + LUMA_SAMPLING_OFFSET]);
            let mcu_width = 8 * (sampling_factors >> 4);
            let mcu_height = 8 * (sampling_factors & 0xf);
            let mcu_count = self.width.div_ceil(mcu_width) * STRIP_HEIGHT / mcu_height;
            let [high_byte, low_byte] = (mcu_count as u16).to_be_bytes();
            writer.write_all(&header[..scan.start])?;
            writer.write_all(&[marker::PREFIX, marker::RESTART_INTERVAL, 0, 4, high_byte, low_byte])?;
            writer.write_all(&header[scan])?;
            self.header = header.to_vec();
        } else if header == self.header {
            writer.write_all(&[marker::PREFIX, marker::FIRST_RESTART + ((strip_index - 1) % 8) as u8])?;
        } else {
            return Err(create_error());
        }
        Ok(writer.write_all(entropy_data)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strip_with_different_tables_is_rejected() {
        let mut splicer = ScanSplicer { width: 1, height: 3 * STRIP_HEIGHT, header: Vec::new() };
        let results = [(0, 90), (1, 90), (2, 50)].map(|(strip_index, quality)| {
            let mut file = Vec::new();
            let mut encoder = JpegEncoder::new_with_quality(&mut file, quality);
            encoder.encode(&[0; 3 * STRIP_HEIGHT], 1, STRIP_HEIGHT as u32, ExtendedColorType::Rgb8).unwrap();
            splicer.append_strip(strip_index, file, &mut Vec::new()).map_err(|error| error.kind())
        });
        assert_eq!(results, [Ok(()), Ok(()), Err(ErrorKind::Encode)]);
    }
}
