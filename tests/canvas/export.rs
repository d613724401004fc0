//! Encoding and saving images, and converting them to and from other crates' types.

use proptest::prelude::*;
use scumble::{Color, Context, ErrorKind, Format, Image, ImageData, PngEffort};
use std::{fs, io};

const EFFORTS: [PngEffort; 3] = [PngEffort::Fastest, PngEffort::Default, PngEffort::Smallest];

fn create_image(width: u32, height: u32, get_pixel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let data = (0..width * height).flat_map(|index| get_pixel(index % width, index / width)).collect();
    Image::from(&ImageData::from_vec(width, height, data).unwrap())
}

fn hash_position(x: u32, y: u32) -> [u8; 4] {
    let mixed = (u64::from(x) << 32 | u64::from(y)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32).to_le_bytes()
}

/// Four horizontal regions: solid runs, a gradient, a repeated tile and noise.
fn create_test_image(width: u32, height: u32, is_opaque: bool) -> Image {
    create_image(width, height, |x, y| {
        let [r, g, b, a] = match y * 4 / height {
            0 => hash_position((x + y) / 97, 0),
            1 => [(x / 2) as u8, (x + y) as u8, (x * y / 300) as u8, (x / 3) as u8],
            2 => hash_position(x % 23, y % 3),
            _ => hash_position(x, y),
        };
        [r, g, b, if is_opaque { 255 } else { a }]
    })
}

/// Decodes with another implementation of deflate, and checks every checksum.
fn decode_png(file: &[u8]) -> (Image, png::ColorType) {
    let mut options = png::DecodeOptions::default();
    options.set_ignore_checksums(false);
    let mut reader = png::Decoder::new_with_options(io::Cursor::new(file), options).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    reader.finish().unwrap();
    let rgba = bytes.chunks(info.color_type.samples()).flat_map(|p| [p[0], p[1], p[2], *p.get(3).unwrap_or(&255)]);
    (Image::from(&ImageData::from_vec(info.width, info.height, rgba.collect()).unwrap()), info.color_type)
}

fn are_pixels_equal(a: &Image, b: &Image) -> bool {
    a.pixels().rows().eq(b.pixels().rows())
}

fn round_trips_through_png(image: &Image) -> bool {
    EFFORTS.iter().all(|&effort| {
        are_pixels_equal(&decode_png(&image.to_bytes_with_format(Format::Png(effort)).unwrap()).0, image)
    })
}

#[test]
fn png_round_trips_at_every_effort() {
    // The last rows are longer than deflate's window.
    for (width, height) in [(1, 1), (2, 3), (1, 5000), (17, 9), (87, 40), (701, 600), (12_000, 12)] {
        assert!(round_trips_through_png(&create_test_image(width, height, true)), "opaque, {width} x {height}");
        assert!(round_trips_through_png(&create_test_image(width, height, false)), "translucent, {width} x {height}");
    }
}

#[test]
fn runs_of_every_length_round_trip() {
    for alpha in [255, 200] {
        assert!(round_trips_through_png(&create_image(300, 300, |x, y| if x < y {
            [9, 8, 7, alpha]
        } else {
            [y as u8, 0, 0, 255]
        })));
    }
}

#[test]
fn every_color_round_trips_at_every_alpha() {
    assert!(round_trips_through_png(&create_image(256, 256, |x, y| [x as u8, !x as u8, 255, y as u8])));
}

#[test]
fn only_a_translucent_image_has_an_alpha_channel() {
    assert_eq!(decode_png(&create_test_image(700, 500, true).to_png().unwrap()).1, png::ColorType::Rgb);
    let one_translucent_pixel = create_image(700, 500, |x, y| [0, 0, 0, if (x, y) == (699, 499) { 254 } else { 255 }]);
    assert_eq!(decode_png(&one_translucent_pixel.to_png().unwrap()).1, png::ColorType::Rgba);
}

#[test]
fn more_effort_gives_a_smaller_file() {
    let image =
        create_image(600, 400, |x, y| if y < 200 { hash_position(x % 23, y % 3) } else { [x as u8, y as u8, 0, 255] });
    let [fastest, default, smallest] =
        EFFORTS.map(|effort| image.to_bytes_with_format(Format::Png(effort)).unwrap().len());
    assert!(fastest > default && default > smallest, "{fastest}, {default}, {smallest}");
    assert!(default < 600 * 400 / 10, "{default}");
}

#[test]
fn the_output_does_not_depend_on_the_thread_count_or_simd_level() {
    for is_opaque in [false, true] {
        let mut ctx = Context::from(&create_test_image(701, 500, is_opaque));
        let encode_all =
            |ctx: &mut Context| EFFORTS.map(|effort| ctx.to_bytes_with_format(Format::Png(effort)).unwrap());
        let expected = encode_all(&mut ctx);
        for (level, thread_count) in scumble::list_simd_levels().into_iter().cycle().zip([1, 2, 5, 1]) {
            ctx.set_simd_level(level);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
            assert!(pool.install(|| encode_all(&mut ctx)) == expected, "{level:?} on {thread_count} threads");
        }
    }
}

/// The encoder skips pixels outside the dirty rectangles, which are conservative and depend on flush timing.
#[test]
fn the_output_does_not_depend_on_the_dirty_rects() {
    // Enough strips for several batches, most of them blank.
    let mut ctx = Context::new(3001, 2500).unwrap();
    for (index, y) in [0.0, 31.5, 700.0, 1500.3, 2450.0].into_iter().enumerate() {
        ctx.fill_style = Color::hsl(index * 70, 80, 50).with_alpha(0.7).into();
        ctx.fill_rect(index * 737, y, 90.5, 61);
    }
    for format in [PngEffort::Fastest, PngEffort::Default].map(Format::Png) {
        let sparse = ctx.to_bytes_with_format(format).unwrap();
        let fully_dirty = decode_png(&sparse).0;
        assert!(are_pixels_equal(&fully_dirty, &ctx.snapshot()));
        assert!(fully_dirty.to_bytes_with_format(format).unwrap() == sparse);
    }
}

#[test]
fn an_empty_canvas_exports_only_as_a_data_url() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("old.png");
    fs::write(&path, "old").unwrap();
    let mut ctx = Context::new(0, 5).unwrap();
    let message = ctx.save_png(&path).unwrap_err().to_string();
    assert!(message.contains("old.png") && message.contains("0 x 5"), "{message}");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(ctx.to_png().unwrap_err().kind(), ErrorKind::Encode);
    assert_eq!(ctx.to_data_url().unwrap(), "data:,");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_small_image_round_trips(width in 1..200u32, height in 1..20u32, run in 1..100u32, mask: u8, is_opaque: bool) {
        let image = create_image(width, height, |x, y| {
            let [r, g, b, a] = hash_position(x / run, y / 2).map(|byte| byte & mask);
            [r, g, b, if is_opaque { 255 } else { !a }]
        });
        prop_assert!(round_trips_through_png(&image));
    }
}

#[test]
fn every_export_method_gives_the_same_bytes() {
    use base64::prelude::*;
    let image = create_test_image(30, 20, false);
    let directory = tempfile::tempdir().unwrap();
    let mut written = Vec::new();
    let bytes = image.to_png().unwrap();
    image.write_png(&mut written).unwrap();
    image.save_png(directory.path().join("no extension")).unwrap();
    image.save_as(directory.path().join("图.PNG")).unwrap();
    assert_eq!(written, bytes);
    assert_eq!(fs::read(directory.path().join("no extension")).unwrap(), bytes);
    assert_eq!(fs::read(directory.path().join("图.PNG")).unwrap(), bytes);
    assert_eq!(image.to_data_url().unwrap(), format!("data:image/png;base64,{}", BASE64_STANDARD.encode(bytes)));
}

#[test]
fn a_failed_save_names_the_path_and_the_cause() {
    let image = create_test_image(4, 4, true);
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("missing/a.png");
    let error = image.save_png(&path).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io(io::ErrorKind::NotFound));
    assert_eq!(error.to_string(), format!("cannot save \"{}\": {}", path.display(), fs::write(&path, "").unwrap_err()));

    let message = image.save_as(directory.path().join("a.tiff")).unwrap_err().to_string();
    assert!(message.contains("a.tiff") && message.contains("must be .png"), "{message}");
    assert!(image.save_png(&directory).is_err() && image.save_png("").is_err());
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 0);
}

#[test]
fn a_full_writer_is_an_error() {
    let image = create_test_image(40, 40, true);
    let formats = [
        Format::default(),
        #[cfg(feature = "formats")]
        Format::JPEG,
        #[cfg(feature = "formats")]
        Format::WebP,
    ];
    for format in formats {
        let size = image.to_bytes_with_format(format).unwrap().len();
        for capacity in [0, size / 2, size - 1] {
            let error = image.write_with_format(io::BufWriter::new(&mut vec![0; capacity][..]), format).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Io(io::ErrorKind::WriteZero), "{format:?} in {capacity} bytes");
        }
    }
}

#[cfg(unix)]
mod unix {
    use super::*;
    use std::io::Read;
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    #[test]
    fn a_new_file_gets_the_default_mode_and_an_existing_file_keeps_its_mode() {
        let image = create_test_image(4, 4, true);
        let directory = tempfile::tempdir().unwrap();
        let reference = directory.path().join("reference");
        let saved = directory.path().join("saved.png");
        fs::write(&reference, "").unwrap();
        image.save_png(&saved).unwrap();
        assert_eq!(saved.metadata().unwrap().permissions(), reference.metadata().unwrap().permissions());

        fs::set_permissions(&saved, fs::Permissions::from_mode(0o640)).unwrap();
        image.save_png(&saved).unwrap();
        assert_eq!(saved.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_symlink_is_followed_whether_or_not_its_target_exists() {
        let directory = tempfile::tempdir().unwrap();
        let link = directory.path().join("link.png");
        symlink("file.png", &link).unwrap();
        for image in [create_test_image(9, 9, true), create_test_image(4, 4, true)] {
            image.save_png(&link).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read(directory.path().join("file.png")).unwrap(), image.to_png().unwrap());
        }
    }

    /// Only a privileged process can assign another owner. In any other, this checks its own.
    #[test]
    fn an_existing_file_keeps_its_owner() {
        const NOBODY: u32 = 65_534;
        let file = tempfile::NamedTempFile::new().unwrap();
        let _ = chown(&file, Some(NOBODY), Some(NOBODY));
        let read_owner = || fs::metadata(&file).map(|metadata| (metadata.uid(), metadata.gid())).unwrap();
        let expected = read_owner();
        create_test_image(4, 4, true).save_png(&file).unwrap();
        assert_eq!(read_owner(), expected);
    }

    #[test]
    fn a_failed_save_through_a_symlink_or_descriptor_leaves_the_old_contents() {
        let directory = tempfile::tempdir().unwrap();
        let target = directory.path().join("old.png");
        let link = directory.path().join("link.png");
        fs::write(&target, "old").unwrap();
        symlink("old.png", &link).unwrap();
        let file = fs::File::options().write(true).open(&target).unwrap();
        for path in [link, format!("/dev/fd/{}", file.as_raw_fd()).into()] {
            assert_eq!(Context::new(0, 0).unwrap().save_png(&path).unwrap_err().kind(), ErrorKind::Encode);
            assert_eq!(fs::read(&target).unwrap(), b"old", "{path:?}");
        }
    }

    #[test]
    fn a_fifo_or_device_is_written_to_and_not_replaced() {
        let image = create_test_image(4, 4, true);
        let directory = tempfile::tempdir().unwrap();
        let fifo = directory.path().join("fifo.png");
        assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        let reader = std::thread::spawn({
            let fifo = fifo.clone();
            move || fs::read(fifo).unwrap()
        });
        image.save_png(&fifo).unwrap();
        assert!(!fifo.is_file());
        assert_eq!(reader.join().unwrap(), image.to_png().unwrap());
        image.save_png("/dev/null").unwrap();
    }

    /// `/dev/stdout` is such a path, to either a pipe or a file.
    #[test]
    fn an_open_pipe_or_file_is_written_to_and_not_replaced() {
        let image = create_test_image(4, 4, true);
        let (mut pipe, writer) = io::pipe().unwrap();
        let mut file = tempfile::NamedTempFile::new().unwrap();
        image.save_png(format!("/dev/fd/{}", writer.as_raw_fd())).unwrap();
        image.save_png(format!("/dev/fd/{}", file.as_raw_fd())).unwrap();
        drop(writer);
        io::Seek::rewind(&mut file).unwrap();
        for reader in [&mut pipe as &mut dyn Read, &mut file] {
            let mut bytes = Vec::new();
            reader.read_to_end(&mut bytes).unwrap();
            assert_eq!(bytes, image.to_png().unwrap());
        }
    }
}

#[cfg(feature = "formats")]
mod formats {
    use super::*;

    #[test]
    fn webp_is_lossless() {
        for image in [
            create_test_image(1, 1, false),
            create_test_image(90, 70, false),
            create_test_image(90, 70, true),
            create_test_image(16_384, 1, true),
        ] {
            assert!(are_pixels_equal(
                &Image::from_bytes(&image.to_bytes_with_format(Format::WebP).unwrap()).unwrap(),
                &image
            ));
        }
    }

    #[test]
    fn an_image_too_large_for_webp_leaves_the_old_file() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("wide.webp");
        fs::write(&path, "old").unwrap();
        let message = create_test_image(16_385, 1, true).save_as(&path).unwrap_err().to_string();
        assert!(message.contains("wide.webp") && message.contains("16385 x 1"), "{message}");
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }

    #[test]
    fn jpeg_composites_the_image_over_black() {
        const TOLERANCE: u8 = 4;
        let image = create_image(701, 603, |x, y| [255, (x / 3) as u8, 40, (y / 3) as u8]);
        let decoded = Image::from_bytes(&image.to_bytes_with_format(Format::JPEG).unwrap()).unwrap();
        assert_eq!((decoded.width(), decoded.height()), (701, 603));
        for (actual, expected) in decoded.pixels().rows().zip(image.pixels().rows()) {
            for (actual, expected) in actual.chunks(4).zip(expected.chunks(4)) {
                let is_close = (0..3).all(|channel| actual[channel].abs_diff(expected[channel]) <= TOLERANCE);
                assert!(actual[3] == 255 && is_close, "got {actual:?}, expected {expected:?}");
            }
        }
    }

    #[test]
    fn jpeg_quality_sets_the_size_and_must_be_between_0_and_1() {
        let image = create_test_image(64, 64, true);
        let encode = |quality| image.to_bytes_with_format(Format::Jpeg { quality }).unwrap();
        assert!([0.0, 0.5, 0.92, 1.0].map(|quality| encode(quality).len()).is_sorted_by(|a, b| a < b));
        for quality in [f64::NAN, f64::INFINITY, -0.1, 1.01, 80.0] {
            let error = image.to_bytes_with_format(Format::Jpeg { quality }).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::InvalidArgument);
            assert_eq!(error.to_string(), format!("JPEG `quality` must be between 0 and 1, got {quality}"));
        }
    }

    #[test]
    fn the_extension_selects_the_format() {
        let image = create_test_image(9, 9, true);
        let directory = tempfile::tempdir().unwrap();
        for (name, format) in [("a.JPG", Format::JPEG), ("a.png.jpeg", Format::JPEG), ("a.WebP", Format::WebP)] {
            image.save_as(directory.path().join(name)).unwrap();
            assert_eq!(fs::read(directory.path().join(name)).unwrap(), image.to_bytes_with_format(format).unwrap());
        }
        assert!(image.to_data_url_with_format(Format::JPEG).unwrap().starts_with("data:image/jpeg;base64,/9j/"));
    }
}

#[cfg(feature = "image")]
#[test]
fn images_convert_to_and_from_the_image_crate() {
    use image::RgbaImage;
    let original = create_test_image(37, 21, false);
    let rgba_image = RgbaImage::from(&mut Context::from(&original));
    assert!(are_pixels_equal(&Context::try_from(&rgba_image).unwrap().snapshot(), &original));
    assert_eq!(RgbaImage::from(ImageData::try_from(rgba_image.clone()).unwrap()), rgba_image);

    let oversized_buffer = RgbaImage::from_raw(1, 1, vec![255, 0, 0, 128, 9, 9, 9, 9]).unwrap();
    assert_eq!(Image::try_from(&oversized_buffer).unwrap().pixels().rows().collect::<Vec<_>>(), [[128, 0, 0, 128]]);
    assert_eq!(ImageData::try_from(oversized_buffer).unwrap().data(), [255, 0, 0, 128]);
    assert_eq!(RgbaImage::from(&mut Context::try_from(&RgbaImage::new(0, 3)).unwrap()).dimensions(), (0, 3));
    assert_eq!(Image::try_from(&RgbaImage::new(40_000, 1)).unwrap_err().kind(), ErrorKind::Limit);
}

#[cfg(feature = "tiny-skia")]
#[test]
fn images_convert_to_and_from_tiny_skia() {
    use tiny_skia::Pixmap;
    let original = create_test_image(37, 21, false);
    let mut pixmap = Pixmap::try_from(&mut Context::from(&original)).unwrap();
    assert!(pixmap.data().chunks(37 * 4).eq(original.pixels().rows()));
    assert!(are_pixels_equal(&Context::try_from(&pixmap).unwrap().snapshot(), &original));

    pixmap.data_mut()[..4].copy_from_slice(&[200, 50, 0, 100]);
    assert_eq!(Image::try_from(&pixmap).unwrap().pixels().as_bytes()[..4], [100, 50, 0, 100]);
    assert!(Pixmap::try_from(&mut Context::new(0, 3).unwrap()).is_err());
}

#[cfg(feature = "lyon")]
#[test]
fn a_lyon_path_draws_as_the_same_svg_text_does() {
    use lyon_path::math::point;
    let mut builder = lyon_path::Path::builder();
    builder.begin(point(5.0, 5.0));
    builder.line_to(point(30.0, 5.0));
    builder.quadratic_bezier_to(point(40.0, 20.0), point(20.0, 20.0));
    builder.close();
    builder.begin(point(5.0, 30.0));
    builder.cubic_bezier_to(point(10.0, 45.0), point(20.0, 20.0), point(35.0, 35.0));
    builder.end(false);
    let text = "M5 5 L30 5 Q40 20 20 20 Z M5 30 C10 45 20 20 35 35";
    let [converted, parsed] = [(&builder.build()).into(), scumble::Path2D::from_svg(text)].map(|path| {
        let mut ctx = Context::new(40, 40).unwrap();
        ctx.stroke_path(&path);
        assert_ne!(ctx.pixel(15, 5), [0; 4]);
        ctx.snapshot()
    });
    assert!(are_pixels_equal(&converted, &parsed));
}
