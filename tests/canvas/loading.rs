//! Decoding image files. The expected colors are Chromium's, unless a test says otherwise.

mod bmp;
mod gif;
mod jpeg;
mod png;
mod webp;

use moxcms::ColorProfile;
use scumble::{ErrorKind, Image};
use std::fs;
use std::path::{Path, PathBuf};

/// The premultiplied colors of the fixtures' blocks.
const RED: [u8; 4] = [200, 60, 50, 255];
const GREEN: [u8; 4] = [70, 160, 80, 255];
const BLUE: [u8; 4] = [50, 80, 190, 255];
const TRANSLUCENT_BLUE: [u8; 4] = [25, 40, 95, 128];
const YELLOW: [u8; 4] = [230, 200, 90, 255];
/// [`RED`] as Adobe RGB, converted to sRGB.
const ADOBE_RED: [u8; 4] = [231, 57, 46, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const TRANSPARENT: [u8; 4] = [0; 4];

const LOSSY_TOLERANCE: u8 = 2;
const COLOR_CONVERSION_TOLERANCE: u8 = 1;

fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/images").join(name)
}

fn read_fixture(name: &str) -> Vec<u8> {
    fs::read(get_fixture_path(name)).unwrap()
}

fn iter_fixtures() -> impl Iterator<Item = (String, Vec<u8>)> {
    let entries = fs::read_dir(get_fixture_path("")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name != "README.md").map(|name| (name.clone(), read_fixture(&name)))
}

#[track_caller]
fn decode_file(file: &[u8]) -> Image {
    Image::from_bytes(file).unwrap()
}

/// Returns premultiplied pixels in row-major order.
#[track_caller]
fn decode_pixels(file: &[u8]) -> Vec<[u8; 4]> {
    decode_file(file).pixels().rows().flat_map(|row| row.as_chunks().0).copied().collect()
}

#[track_caller]
fn assert_image_pixel(image: &Image, (x, y): (usize, usize), expected: [u8; 4], tolerance: u8) {
    let actual: [u8; 4] = image.pixels().rows().nth(y).unwrap().as_chunks().0[x];
    let is_close = actual.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(expected) <= tolerance);
    assert!(is_close, "pixel ({x}, {y}) is {actual:?}, expected {expected:?} within {tolerance}");
}

#[track_caller]
fn assert_decode_error(file: &[u8], expected_text: &str) {
    let error = Image::from_bytes(file).unwrap_err();
    assert!(error.kind() == ErrorKind::Decode && error.to_string().contains(expected_text), "{error}");
}

fn find_bytes(file: &[u8], pattern: &[u8]) -> usize {
    file.windows(pattern.len()).position(|window| window == pattern).unwrap()
}

fn build_exif(orientation: u8) -> Vec<u8> {
    [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation, 0, 0, 0, 0, 0, 0][..]].concat()
}

fn build_adobe_rgb_profile() -> Vec<u8> {
    ColorProfile::new_adobe_rgb().encode().unwrap()
}

/// A profile for a printer whose lightness is the complement of the cyan amount, whatever the other inks.
fn build_cmyk_profile() -> Vec<u8> {
    use moxcms::{DataColorSpace, LutDataType, LutStore, LutType, LutWarehouse, Matrix3d};
    let build_identity_curves = |channel_count| LutStore::Store16([0, u16::MAX].repeat(channel_count));
    let lab_grid = (0..16).flat_map(|corner| [if corner < 8 { 0xff00 } else { 0 }, 0x8000, 0x8000]).collect();
    let mut profile = ColorProfile::default();
    profile.color_space = DataColorSpace::Cmyk;
    profile.pcs = DataColorSpace::Lab;
    profile.lut_a_to_b_perceptual = Some(LutWarehouse::Lut(LutDataType {
        num_input_channels: 4,
        num_output_channels: 3,
        num_clut_grid_points: 2,
        matrix: Matrix3d::IDENTITY,
        num_input_table_entries: 2,
        num_output_table_entries: 2,
        input_table: build_identity_curves(4),
        clut_table: LutStore::Store16(lab_grid),
        output_table: build_identity_curves(3),
        lut_type: LutType::Lut16,
    }));
    profile.encode().unwrap()
}

#[test]
fn every_format_is_detected_from_its_contents() {
    let grays = [101, 124, 84, 196].map(|gray| [gray, gray, gray, 255]);
    let cases = [
        ("baseline.jpg progressive.jpg cmyk.jpg misnamed-jpeg.png animated.gif plain.bmp", [RED, GREEN, BLUE, YELLOW]),
        ("rgba.png 16-bit.png interlaced.png palette-alpha.png", [RED, GREEN, TRANSLUCENT_BLUE, YELLOW]),
        ("lossless.webp lossy.webp", [RED, GREEN, TRANSLUCENT_BLUE, YELLOW]),
        ("color-key.png", [RED, TRANSPARENT, BLUE, YELLOW]),
        ("gray.png gray.jpg", grays),
        ("gray-alpha.png", [grays[0], grays[1], [42, 42, 42, 128], grays[3]]),
        ("exif-6.jpg", [BLUE, RED, YELLOW, GREEN]),
    ];
    for (names, colors) in cases {
        for name in names.split(' ') {
            println!("{name}");
            let image = Image::open(get_fixture_path(name)).unwrap();
            assert_eq!((image.width(), image.height()), if name == "exif-6.jpg" { (48, 64) } else { (64, 48) });
            for (position, color) in [(10, 10), (42, 10), (10, 42), (42, 42)].into_iter().zip(colors) {
                assert_image_pixel(&image, position, color, LOSSY_TOLERANCE);
            }
        }
    }
}

#[test]
fn a_truncated_file_is_an_error_unless_its_pixel_data_is_complete() {
    for (name, file) in iter_fixtures() {
        let expected = decode_file(&file);
        for length in 0..file.len() {
            match Image::from_bytes(&file[..length]) {
                Ok(image) => assert!(image.pixels().rows().eq(expected.pixels().rows()), "{name}, {length} bytes"),
                Err(error) => assert_eq!(error.kind(), ErrorKind::Decode, "{error}"),
            }
        }
        assert_decode_error(&file[..file.len() * 2 / 5], "data is truncated");
    }
}

#[test]
fn a_corrupt_byte_gives_an_image_or_an_error() {
    for (name, file) in iter_fixtures() {
        for (offset, bit_mask) in (0..file.len().min(400)).flat_map(|offset| [(offset, 0x01), (offset, 0x84)]) {
            let mut corrupt_file = file.clone();
            corrupt_file[offset] ^= bit_mask;
            if let Err(error) = Image::from_bytes(&corrupt_file) {
                assert!(matches!(error.kind(), ErrorKind::Decode | ErrorKind::Limit), "{name} at {offset}: {error}");
            }
        }
    }
}

#[test]
fn an_error_names_the_path_and_the_format() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("photo.jpg");
    let error = Image::open(&path).unwrap_err();
    assert!(error.kind() == ErrorKind::Io(std::io::ErrorKind::NotFound) && error.to_string().contains("photo.jpg"));
    let cases: [(&[u8], &str); 12] = [
        (b"", "empty"),
        (b"\xef\xbb\xbf\n<svg/>", "SVG"),
        (b"<!doctype html><html>", "HTML"),
        (b"\0\0\0\x18ftypheic", "HEIC"),
        (b"\0\0\0\x1cftypavif", "AVIF"),
        (b"\0\0\0\x18ftypmif1\0\0\0\0mif1avif", "AVIF"),
        (b"\xff\x0a\0\0", "JPEG XL"),
        (b"\0\0\0\x0cJXL \r\n\x87\n", "JPEG XL"),
        (b"\0\0\0\x0cjP  \r\n\x87\n", "JPEG 2000"),
        (b"II*\0\x08\0\0\0", "TIFF"),
        (b"\0\0\x01\0\x01\0", "ICO"),
        (b"404 Not Found", "unknown format with signature \"404 Not \""),
    ];
    for (contents, expected_text) in cases {
        fs::write(&path, contents).unwrap();
        let message = Image::open(&path).unwrap_err().to_string();
        assert!(message.contains("photo.jpg") && message.contains(expected_text), "{message}");
    }
}
