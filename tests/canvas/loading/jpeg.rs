//! JPEG.

use super::*;

const BASELINE_FRAME: [u8; 2] = [0xff, 0xc0];
const APP1: u8 = 0xe1;
const APP2: u8 = 0xe2;

fn prepend_segment(file: &[u8], marker: u8, payload: &[u8]) -> Vec<u8> {
    [&file[..2], &[0xff, marker], &(payload.len() as u16 + 2).to_be_bytes(), payload, &file[2..]].concat()
}

fn decode_with_profile(fixture_name: &str, profile: &[u8]) -> Image {
    decode_file(&prepend_segment(&read_fixture(fixture_name), APP2, &[b"ICC_PROFILE\0\x01\x01", profile].concat()))
}

/// Overwrites bytes of the frame segment, from `offset` after the start of its marker.
fn patch_frame_segment(offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = read_fixture("baseline.jpg");
    let start = find_bytes(&file, &BASELINE_FRAME) + offset;
    file[start..][..bytes.len()].copy_from_slice(bytes);
    file
}

#[test]
fn a_profile_applies_only_if_it_matches_the_components() {
    let rgb_profile = build_adobe_rgb_profile();
    let cmyk_profile = build_cmyk_profile();
    let cases = [
        ("baseline.jpg", &rgb_profile, [233, 57, 46, 255]),
        // A red of 200 is 22% cyan, which the profile maps to a lightness of 78.4.
        ("cmyk.jpg", &cmyk_profile, [194, 194, 194, 255]),
        ("baseline.jpg", &cmyk_profile, RED),
        ("gray.jpg", &cmyk_profile, [101, 101, 101, 255]),
        ("cmyk.jpg", &rgb_profile, RED),
    ];
    for (name, profile, expected) in cases {
        assert_image_pixel(&decode_with_profile(name, profile), (10, 10), expected, LOSSY_TOLERANCE);
    }
}

#[test]
fn only_the_first_exif_block_applies() {
    let prepend_exif = |file: &[u8], exif: &[u8]| prepend_segment(file, APP1, &[b"Exif\0\0", exif].concat());
    let file = read_fixture("baseline.jpg");
    let empty_exif = b"II*\0\x08\0\0\0\0\0\0\0\0\0".to_vec();
    for (first, second, expected_width) in [
        (build_exif(6), &empty_exif, 48),
        (build_exif(1), &build_exif(6), 64),
        (empty_exif.clone(), &build_exif(6), 64),
    ] {
        assert_eq!(decode_file(&prepend_exif(&prepend_exif(&file, second), &first)).width(), expected_width);
    }
}

#[test]
fn the_end_marker_is_optional() {
    for name in ["baseline.jpg", "progressive.jpg", "gray.jpg", "cmyk.jpg"] {
        let file = read_fixture(name);
        let body = &file[..file.len() - 2];
        for variant in [body, &file[..file.len() - 1], &[body, &[0; 100]].concat(), &[&file[..], b"trailer"].concat()] {
            assert!(decode_pixels(variant) == decode_pixels(&file), "{name} with {} bytes", variant.len());
        }
    }
}

#[test]
fn the_end_marker_of_a_thumbnail_does_not_hide_truncation() {
    let file = prepend_segment(&read_fixture("baseline.jpg"), APP1, &read_fixture("gray.jpg"));
    assert_decode_error(&file[..file.len() - 20], "truncated");
}

#[test]
fn an_unsupported_variant_is_named() {
    assert_decode_error(&patch_frame_segment(1, &[0xc9]), "arithmetic-coded JPEG is not supported");
    assert_decode_error(&patch_frame_segment(1, &[0xca]), "arithmetic-coded JPEG is not supported");
    assert_decode_error(&patch_frame_segment(1, &[0xc3]), "lossless JPEG is not supported");
    assert_decode_error(&patch_frame_segment(1, &[0xc5]), "hierarchical JPEG is not supported");
    assert_decode_error(&patch_frame_segment(4, &[12]), "12-bit JPEG is not supported");
    assert_decode_error(&patch_frame_segment(11, &[0x31]), "3x1 subsampled JPEG is not supported");
}

#[test]
fn the_size_in_the_header_is_checked_before_decoding() {
    let patch_size = |side_length: u16| patch_frame_segment(5, &[side_length.to_be_bytes(); 2].concat());
    let error = Image::from_bytes(&patch_size(30_000)).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("30000 x 30000"), "{error}");
    assert_decode_error(&patch_size(16_000), "truncated");
}
