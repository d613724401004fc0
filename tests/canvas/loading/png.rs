//! PNG and APNG, and the color spaces and orientations that they can declare.

use super::*;
use ::png::chunk::{
    ChunkType, IDAT, PLTE, acTL, cHRM, cICP, cLLI, eXIf, fcTL, fdAT, gAMA, iCCP, mDCV, sRGB, tEXt, tRNS,
};
use ::png::{BitDepth, ColorType};

type Chunk = (ChunkType, Vec<u8>);

const RGB8: (ColorType, BitDepth) = (ColorType::Rgb, BitDepth::Eight);

fn build_file(width: u32, height: u32, (color_type, bit_depth): (ColorType, BitDepth), chunks: &[Chunk]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = ::png::Encoder::new(&mut file, width, height);
    encoder.set_color(color_type);
    encoder.set_depth(bit_depth);
    let mut writer = encoder.write_header().unwrap();
    chunks.iter().for_each(|(chunk_type, data)| writer.write_chunk(*chunk_type, data).unwrap());
    drop(writer);
    file
}

fn compress_bytes(bytes: &[u8]) -> Vec<u8> {
    let mut buffer = vec![0; zlib_rs::compress_bound(bytes.len())];
    zlib_rs::compress_slice(&mut buffer, bytes, Default::default()).0.to_vec()
}

fn compress_rows(samples: &[u8], row_count: usize) -> Vec<u8> {
    compress_bytes(&samples.chunks(samples.len() / row_count).flat_map(|row| [&[0], row].concat()).collect::<Vec<_>>())
}

fn build_integer_chunk(chunk_type: ChunkType, integers: &[u32]) -> Chunk {
    (chunk_type, integers.iter().flat_map(|integer| integer.to_be_bytes()).collect())
}

fn build_icc_chunk(profile: &[u8]) -> Chunk {
    (iCCP, [b"a\0\0", &compress_bytes(profile)[..]].concat())
}

/// Checks an image of one pixel, whose format follows from the length of `samples`.
#[track_caller]
fn assert_converted_color(metadata: &[Chunk], samples: &[u8], [r, g, b]: [u8; 3]) {
    let format = match samples.len() {
        1 => (ColorType::Grayscale, BitDepth::Eight),
        3 => RGB8,
        _ => (ColorType::Rgb, BitDepth::Sixteen),
    };
    let file = build_file(1, 1, format, &[metadata, &[(IDAT, compress_rows(samples, 1))]].concat());
    println!(
        "{samples:?} with {:?}",
        metadata.iter().map(|(id, data)| (id.0.escape_ascii().to_string(), data.len())).collect::<Vec<_>>()
    );
    assert_image_pixel(&decode_file(&file), (0, 0), [r, g, b, 255], COLOR_CONVERSION_TOLERANCE);
}

/// An APNG with a white default image, and one frame of RGB `samples` in `[width, height, left, top]`.
fn build_animation(image_size: [u32; 2], frame_rect: [u32; 4], samples: &[u8], metadata: &[Chunk]) -> Vec<u8> {
    let [width, height] = image_size;
    let mut frame_control = build_integer_chunk(fcTL, &[&[0], &frame_rect[..]].concat());
    frame_control.1.extend([0, 1, 0, 1, 0, 0]);
    let chunks = [
        build_integer_chunk(acTL, &[1, 0]),
        (IDAT, compress_rows(&vec![255; (width * height * 3) as usize], height as usize)),
        frame_control,
        (fdAT, [&1u32.to_be_bytes(), &compress_rows(samples, frame_rect[1] as usize)[..]].concat()),
    ];
    build_file(width, height, RGB8, &[metadata, &chunks].concat())
}

#[test]
fn all_orientations_match_the_image_crate_for_a_full_or_partial_frame() {
    for frame_rect @ [width, height, left, top] in [[150, 70, 0, 0], [100, 66, 7, 1]] {
        let frame = image::RgbImage::from_fn(width, height, |x, y| [x as u8, y as u8, 0].into());
        let mut stored_image = image::RgbaImage::new(150, 70);
        let rgba_frame = image::DynamicImage::from(frame.clone()).into_rgba8();
        image::imageops::replace(&mut stored_image, &rgba_frame, left.into(), top.into());
        for orientation in 1..=8 {
            let actual =
                decode_file(&build_animation([150, 70], frame_rect, &frame, &[(eXIf, build_exif(orientation))]));
            let mut expected = image::DynamicImage::from(stored_image.clone());
            expected.apply_orientation(image::metadata::Orientation::from_exif(orientation).unwrap());
            let expected_rows = expected.as_bytes().chunks(expected.width() as usize * 4);
            assert!(actual.pixels().rows().eq(expected_rows), "orientation {orientation} of {frame_rect:?}");
        }
    }
}

#[test]
fn a_default_image_outside_the_animation_is_hidden() {
    assert_eq!(decode_pixels(&build_animation([2, 1], [1, 1, 1, 0], &RED[..3], &[])), [TRANSPARENT, RED]);
}

/// This follows the APNG specification. Chromium draws nothing.
#[test]
fn an_animation_without_frames_shows_the_default_image() {
    let chunks = [build_integer_chunk(acTL, &[2, 0]), (IDAT, compress_rows(&RED[..3], 1))];
    assert_eq!(decode_pixels(&build_file(1, 1, RGB8, &chunks)), [RED]);
}

#[test]
fn nothing_is_required_after_the_last_row() {
    const END_CHUNK_SIZE: usize = 12;
    for name in ["rgba.png", "interlaced.png", "palette-alpha.png"] {
        let file = read_fixture(name);
        let body = &file[..file.len() - END_CHUNK_SIZE];
        for variant in [body, &body[..body.len() - 2], &[body, &[0xff; 30]].concat(), &[&file[..], b"trailer"].concat()]
        {
            assert!(decode_pixels(variant) == decode_pixels(&file), "{name} with {} bytes", variant.len());
        }
    }
}

#[test]
fn a_palette_need_not_match_the_indices_or_the_alpha_table() {
    let decode_with = |palette: &[u8], alphas: &[u8]| {
        let chunks = [(PLTE, palette.to_vec()), (tRNS, alphas.to_vec()), (IDAT, compress_rows(&[0b0001_1100], 1))];
        decode_pixels(&build_file(3, 1, (ColorType::Indexed, BitDepth::Two), &chunks))
    };
    let palette = [&RED[..3], &BLUE[..3]].concat();
    assert_eq!(decode_with(&palette, &[0]), [TRANSPARENT, BLUE, BLUE]);
    assert_eq!(decode_with(&palette, &[255, 128, 0]), [RED, TRANSLUCENT_BLUE, TRANSLUCENT_BLUE]);
    assert_eq!(decode_with(&[&palette[..], &[9]].concat(), &[255]), [RED, BLUE, BLUE]);
}

#[test]
fn color_chunks_apply_in_order_of_precedence() {
    let linear_gamma = build_integer_chunk(gAMA, &[100_000]);
    let srgb_gamma = build_integer_chunk(gAMA, &[45_455]);
    let p3_primaries = build_integer_chunk(cHRM, &[31_270, 32_900, 68_000, 32_000, 26_500, 69_000, 15_000, 6000]);
    let adobe_rgb = build_icc_chunk(&build_adobe_rgb_profile());
    let gray_profile = build_icc_chunk(&ColorProfile::new_gray_with_gamma(1.8).encode().unwrap());
    let stored = [200, 60, 50];
    let cases = [
        (vec![srgb_gamma.clone()], stored),
        (vec![linear_gamma.clone()], [229, 133, 122]),
        (vec![build_integer_chunk(gAMA, &[0])], stored),
        (vec![(sRGB, vec![0]), linear_gamma.clone()], stored),
        (vec![p3_primaries.clone()], stored),
        (vec![srgb_gamma, p3_primaries], [219, 37, 34]),
        (vec![linear_gamma.clone(), build_integer_chunk(cHRM, &[0; 8])], stored),
        (vec![adobe_rgb.clone(), linear_gamma.clone()], [231, 57, 46]),
        (vec![build_icc_chunk(&[b'x'; 300]), linear_gamma], [229, 133, 122]),
        (vec![gray_profile.clone()], stored),
        (vec![build_icc_chunk(&build_cmyk_profile())], stored),
        (vec![(cICP, vec![12, 13, 0, 1]), adobe_rgb], [217, 42, 39]),
        (vec![(cICP, vec![1, 1, 0, 1])], [197, 49, 39]),
        (vec![(cICP, vec![2, 2, 0, 1])], stored),
        (vec![(tEXt, b"\0corrupt".into())], stored),
    ];
    for (chunks, expected) in cases {
        assert_converted_color(&chunks, &stored, expected);
    }
    assert_converted_color(&[gray_profile], &[70], [88; 3]);
}

#[test]
fn pq_and_hlg_are_tone_mapped() {
    let pq = (cICP, vec![9, 16, 0, 1]);
    let hlg = (cICP, vec![9, 18, 0, 1]);
    let pq_profile = build_icc_chunk(&ColorProfile::new_bt2020_pq().encode().unwrap());
    let hlg_profile = build_icc_chunk(&ColorProfile::new_bt2020_hlg().encode().unwrap());
    let build_content_peak = |luminance: u32| build_integer_chunk(cLLI, &[luminance * 10_000, 1_000_000]);
    let display_peak = build_integer_chunk(mDCV, &[0, 0, 0, 0, 4000 * 10_000, 1]);
    // The output for grays of 64, 148 and 176, and for the color (136, 83, 56).
    let cases = [
        (vec![pq.clone()], [30, 187, 237], [188, 0, 0]),
        (vec![pq_profile], [30, 187, 237], [188, 0, 0]),
        (vec![pq.clone(), build_content_peak(100)], [44, 255, 255], [255, 0, 0]),
        (vec![pq.clone(), build_content_peak(400)], [39, 229, 255], [230, 0, 0]),
        (vec![pq.clone(), display_peak], [30, 187, 214], [188, 0, 0]),
        (vec![(cICP, vec![1, 16, 0, 1])], [30, 187, 237], [153, 52, 22]),
        (vec![hlg], [43, 120, 160], [119, 55, 35]),
        (vec![hlg_profile], [43, 120, 160], [119, 55, 35]),
    ];
    for (chunks, expected_grays, expected_color) in cases {
        for (gray, expected) in [64, 148, 176].into_iter().zip(expected_grays) {
            assert_converted_color(&chunks, &[gray; 3], [expected; 3]);
        }
        assert_converted_color(&chunks, &[136, 83, 56], expected_color);
    }
    assert_converted_color(&[pq], &[38_327u16, 35_700, 30_800].map(u16::to_be_bytes).concat(), [210, 156, 105]);
}

#[test]
fn the_size_in_the_header_is_checked_before_decoding() {
    let build_empty_file = |width, height| build_file(width, height, RGB8, &[(IDAT, Vec::new())]);
    let error = Image::from_bytes(&build_empty_file(40_000, 1)).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("40000 x 1"), "{error}");
    assert_decode_error(&build_empty_file(16_000, 16_000), "truncated");
}
