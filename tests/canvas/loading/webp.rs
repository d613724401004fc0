//! WebP.

use super::*;

const ANIMATION_FLAG: u8 = 0x02;
const XMP_FLAG: u8 = 0x04;
const EXIF_FLAG: u8 = 0x08;
const ALPHA_FLAG: u8 = 0x10;
const ICC_FLAG: u8 = 0x20;

fn build_chunk(id: &[u8; 4], payload: &[u8]) -> Vec<u8> {
    [id, &(payload.len() as u32).to_le_bytes(), payload, &[0][..payload.len() % 2]].concat()
}

fn build_file(flags: u8, [width, height]: [u8; 2], chunks: &[&[u8]]) -> Vec<u8> {
    let header = build_chunk(b"VP8X", &[flags, 0, 0, 0, width - 1, 0, 0, height - 1, 0, 0]);
    build_chunk(b"RIFF", &[b"WEBP", &header[..], &chunks.concat()].concat())
}

/// An animation whose frame is at (`offset`, `offset`), and declares `frame_size`.
fn build_animation(image_size: [u8; 2], offset: u8, [width, height]: [u8; 2], bitstreams: &[u8]) -> Vec<u8> {
    let header = [offset / 2, 0, 0, offset / 2, 0, 0, width - 1, 0, 0, height - 1, 0, 0, 100, 0, 0, 0];
    let frame = build_chunk(b"ANMF", &[&header, bitstreams].concat());
    build_file(ANIMATION_FLAG | ALPHA_FLAG, image_size, &[&build_chunk(b"ANIM", &[0xff; 6]), &frame])
}

/// The chunks of a get_fixture_path, from the one with `id`.
fn read_chunks(fixture_name: &str, id: &[u8; 4]) -> Vec<u8> {
    let file = read_fixture(fixture_name);
    file[find_bytes(&file, id)..].to_vec()
}

#[test]
fn flags_without_their_chunks_are_ignored() {
    for bitstream in [read_chunks("lossless.webp", b"VP8L"), read_chunks("lossy.webp", b"VP8 ")] {
        for flag in [XMP_FLAG, EXIF_FLAG, ALPHA_FLAG, ICC_FLAG] {
            assert_image_pixel(
                &decode_file(&build_file(flag, [64, 48], &[&bitstream])),
                (10, 10),
                RED,
                LOSSY_TOLERANCE,
            );
        }
    }
}

#[test]
fn a_metadata_chunk_longer_than_the_file_is_ignored() {
    let bitstream = read_chunks("lossless.webp", b"VP8L");
    for chunk_header in [b"EXIF\xf0\xff\xff\xff", b"ICCP\xf0\xff\xff\xff", b"XMP \xf0\xff\xff\xff"] {
        let file = build_file(EXIF_FLAG | ICC_FLAG | XMP_FLAG, [64, 48], &[&bitstream, chunk_header]);
        assert_image_pixel(&decode_file(&file), (10, 10), RED, 0);
    }
}

#[test]
fn a_profile_applies_only_if_it_is_rgb_and_its_flag_is_set() {
    let bitstream = read_chunks("lossless.webp", b"VP8L");
    let cases = [
        (ICC_FLAG, build_adobe_rgb_profile(), ADOBE_RED),
        (0, build_adobe_rgb_profile(), RED),
        (ICC_FLAG, build_cmyk_profile(), RED),
    ];
    for (flags, profile, expected) in cases {
        let file = build_file(flags, [64, 48], &[&build_chunk(b"ICCP", &profile), &bitstream]);
        assert_image_pixel(&decode_file(&file), (10, 10), expected, COLOR_CONVERSION_TOLERANCE);
    }
}

#[test]
fn the_margin_of_the_first_frame_is_transparent() {
    const FLAGS_OFFSET: usize = 20;
    for bitstreams in [read_chunks("lossless.webp", b"VP8L"), read_chunks("lossy.webp", b"ALPH")] {
        for flags in [ANIMATION_FLAG, ANIMATION_FLAG | ALPHA_FLAG] {
            let mut file = build_animation([80, 60], 4, [64, 48], &bitstreams);
            file[FLAGS_OFFSET] = flags;
            let image = decode_file(&file);
            for (position, expected) in
                [((3, 3), TRANSPARENT), ((4, 4), RED), ((67, 51), YELLOW), ((68, 51), TRANSPARENT)]
            {
                assert_image_pixel(&image, position, expected, LOSSY_TOLERANCE);
            }
        }
    }
}

#[test]
fn the_size_of_a_frame_is_that_of_its_bitstream() {
    let bitstreams = read_chunks("lossy.webp", b"ALPH");
    let image = decode_file(&build_animation([64, 48], 0, [8, 8], &bitstreams));
    assert_image_pixel(&image, (42, 42), YELLOW, LOSSY_TOLERANCE);
    assert_decode_error(
        &build_animation([8, 8], 0, [8, 8], &bitstreams),
        "64 x 48 at (0, 0) exceeds the image of 8 x 8",
    );
}
