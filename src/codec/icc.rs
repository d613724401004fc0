//! The ICC profile that tags an exported file (ICC.1:2010, version 4).
//!
//! It is written here because PNG export needs no feature, and the ICC library is optional.

use crate::style::ColorSpace;

const HEADER_SIZE: usize = 128;
const TAG_ENTRY_SIZE: usize = 12;
/// The white point of the profile connection space.
const D50: [f64; 3] = [0.9642, 1.0, 0.8249];
/// The Bradford adaptation from D65 to D50, in row-major order.
const CHROMATIC_ADAPTATION: [f64; 9] =
    [1.047_882, 0.022_919, -0.050_201, 0.029_587, 0.990_479, -0.017_059, -0.009_232, 0.015_076, 0.751_678];
/// The red, green and blue primaries of Display P3, in XYZ adapted to D50.
const DISPLAY_P3_PRIMARIES: [[f64; 3]; 3] =
    [[0.515_102, 0.241_182, -0.001_049], [0.291_965, 0.692_236, 0.041_882], [0.157_153, 0.066_582, 0.784_378]];
/// The transfer function of sRGB, as the parameters of a parametric curve of type 3.
const SRGB_CURVE: [f64; 5] = [2.4, 1.0 / 1.055, 0.055 / 1.055, 1.0 / 12.92, 0.04045];

/// `None` for sRGB, which is what an untagged file means.
pub(super) fn create_icc_profile(color_space: ColorSpace) -> Option<Vec<u8>> {
    let (description, [red, green, blue]) = match color_space {
        ColorSpace::Srgb => return None,
        ColorSpace::DisplayP3 => ("Display P3", DISPLAY_P3_PRIMARIES),
    };
    let encode_xyz = |xyz: [f64; 3]| encode_numbers(b"XYZ \0\0\0\0", &xyz);
    let curve = encode_numbers(b"para\0\0\0\0\0\x03\0\0", &SRGB_CURVE);
    Some(assemble_profile(&[
        (b"desc", encode_text(description)),
        (b"cprt", encode_text("CC0")),
        (b"wtpt", encode_xyz(D50)),
        (b"chad", encode_numbers(b"sf32\0\0\0\0", &CHROMATIC_ADAPTATION)),
        (b"rXYZ", encode_xyz(red)),
        (b"gXYZ", encode_xyz(green)),
        (b"bXYZ", encode_xyz(blue)),
        (b"rTRC", curve.clone()),
        (b"gTRC", curve.clone()),
        (b"bTRC", curve),
    ]))
}

fn assemble_profile(tags: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let mut profile = vec![0; HEADER_SIZE];
    profile.extend(encode_size(tags.len()));
    let data_offset = profile.len() + tags.len() * TAG_ENTRY_SIZE;
    let mut data = Vec::new();
    for (signature, tag) in tags {
        profile.extend([**signature, encode_size(data_offset + data.len()), encode_size(tag.len())].as_flattened());
        data.extend(tag);
        data.resize(data.len().next_multiple_of(4), 0);
    }
    profile.extend(data);
    let header_fields: [(usize, &[u8]); 5] = [
        (0, &encode_size(profile.len())),
        // Version 4.3, a display, RGB, and XYZ as the connection space.
        (8, b"\x04\x30\0\0mntrRGB XYZ "),
        // A fixed creation date, so that equal images give equal files.
        (24, &[2026_u16, 1, 1].map(u16::to_be_bytes).concat()),
        (36, b"acsp"),
        (68, &encode_numbers(b"", &D50)),
    ];
    for (offset, bytes) in header_fields {
        profile[offset..][..bytes.len()].copy_from_slice(bytes);
    }
    profile
}

fn encode_size(size: usize) -> [u8; 4] {
    (size as u32).to_be_bytes()
}

/// `prefix`, followed by `numbers` in 16.16 fixed point.
fn encode_numbers(prefix: &[u8], numbers: &[f64]) -> Vec<u8> {
    let numbers = numbers.iter().flat_map(|number| ((number * 65536.0).round() as i32).to_be_bytes());
    prefix.iter().copied().chain(numbers).collect()
}

/// A `multiLocalizedUnicodeType` with one record.
fn encode_text(text: &str) -> Vec<u8> {
    const RECORD_SIZE: usize = 12;
    const TEXT_OFFSET: usize = 28;
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let header = [*b"mluc", [0; 4], encode_size(1), encode_size(RECORD_SIZE)];
    let record = [*b"enUS", encode_size(utf16.len()), encode_size(TEXT_OFFSET)];
    [header.as_flattened(), record.as_flattened(), &utf16].concat()
}
