//! GIF.

use super::*;

/// A file whose palette is red and green, with one frame in `[left, top, width, height]`.
fn build_file(screen_size: [u16; 2], extension: &[u8], frame_rect: [u16; 4], indices: &[u8]) -> Vec<u8> {
    // With a minimum code size of 7 and a clear code before each index, every LZW code is one byte.
    const CLEAR_CODE: u8 = 128;
    const END_CODE: u8 = 129;
    let codes: Vec<_> = indices.iter().flat_map(|&index| [CLEAR_CODE, index]).chain([END_CODE]).collect();
    let screen = [b"GIF89a", &screen_size.map(u16::to_le_bytes).concat()[..], &[0x80, 1, 0], &RED[..3], &GREEN[..3]];
    let frame = [b",", &frame_rect.map(u16::to_le_bytes).concat()[..], &[0, 7, codes.len() as u8], &codes, b"\0;"];
    [&screen.concat(), extension, &frame.concat()].concat()
}

#[test]
fn the_image_contains_both_the_screen_and_the_first_frame() {
    let decode_with = |screen_size, left| decode_pixels(&build_file(screen_size, &[], [left, 0, 2, 1], &[0, 1]));
    assert_eq!(decode_with([4, 1], 1), [TRANSPARENT, RED, GREEN, TRANSPARENT]);
    assert_eq!(decode_with([2, 1], 1), [TRANSPARENT, RED, GREEN]);
    assert_eq!(decode_with([0, 0], 0), [RED, GREEN]);
    assert_eq!(decode_pixels(&build_file([1, 1], &[], [0; 4], &[])), [TRANSPARENT]);
}

#[test]
fn an_index_beyond_the_palette_is_black_unless_it_is_the_transparent_index() {
    let graphic_control = b"!\xf9\x04\x01\0\0\x05\0";
    assert_eq!(
        decode_pixels(&build_file([3, 1], graphic_control, [0, 0, 3, 1], &[0, 5, 9])),
        [RED, TRANSPARENT, BLACK]
    );
}

#[test]
fn unknown_extensions_surplus_pixels_and_a_missing_trailer_are_ignored() {
    let file = build_file([2, 1], b"!\x77\x02ab\0", [0, 0, 2, 1], &[0, 1]);
    for variant in
        [&file, &file[..file.len() - 1], &file[..file.len() - 2], &build_file([2, 1], &[], [0, 0, 2, 1], &[0, 1, 1])]
    {
        assert_eq!(decode_pixels(variant), [RED, GREEN]);
    }
}
