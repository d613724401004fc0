//! BMP.

use super::*;

/// Compression methods.
const UNCOMPRESSED: u32 = 0;
const RLE8: u32 = 1;
const RLE4: u32 = 2;
const BIT_FIELDS: u32 = 3;
/// OS/2's meaning of the value that Windows uses for JPEG.
const RLE24: u32 = 4;
const PNG: u32 = 5;
const ALPHA_BIT_FIELDS: u32 = 6;

const BGRA_MASKS: [u32; 4] = [0xff_0000, 0xff00, 0xff, 0xff00_0000];
/// Red and green, as BGRX.
const PALETTE: [u8; 8] = [50, 60, 200, 0, 80, 160, 70, 0];

#[derive(Clone, Copy)]
struct BmpFile<'a> {
    header_size: usize,
    size: [i32; 2],
    bits_per_pixel: u32,
    compression: u32,
    /// The header's fields from offset 40.
    extended_fields: &'a [u32],
    /// The bytes between the header and the pixel data.
    palette: &'a [u8],
}

const V1_FILE: BmpFile = BmpFile {
    header_size: 40,
    size: [1, 1],
    bits_per_pixel: 32,
    compression: UNCOMPRESSED,
    extended_fields: &BGRA_MASKS,
    palette: &[],
};

impl BmpFile<'_> {
    fn encode(self, pixel_data: &[u8]) -> Vec<u8> {
        let [width, height] = self.size.map(i32::cast_unsigned);
        let data_offset = (14 + self.header_size + self.palette.len()) as u32;
        let fields = [self.header_size as u32, width, height, 1 | self.bits_per_pixel << 16, self.compression];
        let fields = [&[0, 0, data_offset], &fields[..], &[0; 5], self.extended_fields].concat();
        let mut file: Vec<_> = b"BM".iter().copied().chain(fields.into_iter().flat_map(u32::to_le_bytes)).collect();
        file.resize(14 + self.header_size, 0);
        [&file, self.palette, pixel_data].concat()
    }
}

#[test]
fn alpha_applies_only_if_the_header_declares_its_mask() {
    let mask_bytes = BGRA_MASKS.map(u32::to_le_bytes).concat();
    let cases = [
        (V1_FILE, BLUE),
        (BmpFile { header_size: 56, ..V1_FILE }, BLUE),
        (BmpFile { header_size: 124, extended_fields: &[], ..V1_FILE }, BLUE),
        (BmpFile { header_size: 124, ..V1_FILE }, TRANSLUCENT_BLUE),
        (BmpFile { header_size: 56, compression: BIT_FIELDS, ..V1_FILE }, TRANSLUCENT_BLUE),
        (BmpFile { compression: BIT_FIELDS, palette: &mask_bytes[..12], ..V1_FILE }, BLUE),
        (BmpFile { compression: ALPHA_BIT_FIELDS, palette: &mask_bytes, ..V1_FILE }, TRANSLUCENT_BLUE),
    ];
    for (index, (file, expected)) in cases.into_iter().enumerate() {
        assert_eq!(decode_pixels(&file.encode(&[190, 80, 50, 128])), [expected], "case {index}");
    }
}

#[test]
fn bit_fields_are_scaled_to_8_bits() {
    assert_eq!(
        decode_pixels(&BmpFile { bits_per_pixel: 16, ..V1_FILE }.encode(&[0x10, 0x7c, 0, 0])),
        [[255, 0, 132, 255]]
    );
    let file = BmpFile {
        header_size: 56,
        compression: BIT_FIELDS,
        extended_fields: &[0x3ff << 20, 0x3ff << 10, 0x3ff],
        ..V1_FILE
    };
    assert_eq!(decode_pixels(&file.encode(&(0x3ffu32 << 20 | 0x200).to_le_bytes())), [[255, 0, 128, 255]]);
}

#[test]
fn an_embedded_profile_applies() {
    let profile = build_adobe_rgb_profile();
    let mut extended_fields = [0; 21];
    extended_fields[4] = u32::from_be_bytes(*b"MBED");
    extended_fields[18] = 124 + 4;
    extended_fields[19] = profile.len() as u32;
    let file = BmpFile { header_size: 124, extended_fields: &extended_fields, ..V1_FILE }.encode(&[50, 60, 200, 0]);
    assert_image_pixel(&decode_file(&[&file[..], &profile].concat()), (0, 0), ADOBE_RED, COLOR_CONVERSION_TOLERANCE);
    assert_eq!(decode_pixels(&file), [RED], "a missing profile is ignored");
}

#[test]
fn indexed_rows_load_in_either_order_with_any_header() {
    let pixel_data = [0b0100_0000, 0, 0, 0, 0b1100_0000, 0, 0, 0];
    for header_size in [16, 40, 64, 108] {
        let file = BmpFile { header_size, size: [2, 2], bits_per_pixel: 1, palette: &PALETTE, ..V1_FILE };
        assert_eq!(decode_pixels(&file.encode(&pixel_data)), [GREEN, GREEN, RED, GREEN]);
        assert_eq!(decode_pixels(&BmpFile { size: [2, -2], ..file }.encode(&pixel_data)), [RED, GREEN, GREEN, GREEN]);
    }
}

#[test]
fn run_length_encoding_handles_runs_literals_and_deltas() {
    let file = BmpFile { size: [4, 2], palette: &PALETTE, ..V1_FILE };
    // The bottom row has three literals. The top row has a delta of one pixel, and then a run that is too long.
    let cases: [(u32, u32, &[u8], _); 3] = [
        (RLE8, 8, &[0, 3, 0, 1, 0, 0, 0, 0, 0, 2, 1, 0, 9, 1], [GREEN; 3]),
        (RLE4, 4, &[0, 3, 0x01, 0x00, 0, 0, 0, 2, 1, 0, 9, 0x10], [GREEN, RED, GREEN]),
        (RLE24, 24, &[0, 3, 50, 60, 200, 80, 160, 70, 50, 60, 200, 0, 0, 0, 0, 2, 1, 0, 9, 190, 80, 50], [BLUE; 3]),
    ];
    for (compression, bits_per_pixel, pixel_data, run) in cases {
        let encoded = BmpFile { compression, bits_per_pixel, ..file }.encode(pixel_data);
        assert_eq!(decode_pixels(&encoded), [&[BLACK], &run[..], &[RED, GREEN, RED, BLACK]].concat());
        assert_decode_error(&encoded[..encoded.len() - 1], "truncated");
    }
}

#[test]
fn an_unsupported_variant_is_named() {
    assert_decode_error(&BmpFile { compression: PNG, ..V1_FILE }.encode(&[]), "PNG-compressed BMP is not supported");
    assert_decode_error(&BmpFile { bits_per_pixel: 64, ..V1_FILE }.encode(&[0; 8]), "64-bit BMP is not supported");
}
