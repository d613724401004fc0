//! A request that exceeds a limit is rejected before its memory is allocated.

use crate::{HEAP, MIB, measure_peak_usage, run_isolated};
use scumble::{Context, ErrorKind, ImageData, Result};

/// Asserts that `call` returns a limit error that contains `limit`, and allocates less than 1 MiB.
#[track_caller]
fn assert_limit_error<T: std::fmt::Debug>(limit: &str, call: impl FnOnce() -> Result<T>) {
    let baseline = HEAP.current_usage();
    let (result, peak) = measure_peak_usage(call);
    let error = result.unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(limit), "{error}");
    assert!(peak < baseline + MIB, "{} bytes were allocated before the error: {error}", peak - baseline);
}

/// Creates a sparse file of `length` bytes that starts with `header`.
#[cfg(any(feature = "formats", feature = "text"))]
fn create_sparse_file(header: &[u8], length: u64) -> Result<tempfile::NamedTempFile> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, header)?;
    file.as_file().set_len(length)?;
    Ok(file)
}

#[test]
fn oversized_canvases_and_image_data_are_rejected() {
    run_isolated(|| {
        let mut ctx = Context::new(2, 2)?;
        ctx.fill_rect(0, 0, 2, 2);
        for (width, height) in [(32_768, 1), (1, 32_768), (16_384, 16_385), (u32::MAX, u32::MAX)] {
            let limit = "at most 32767, and their product at most 268435456";
            assert_limit_error(limit, || Context::new(width, height));
            assert_limit_error(limit, || ctx.resize(width, height));
            assert_limit_error(limit, || ImageData::new(width, height));
            assert_limit_error(limit, || ctx.create_image_data(width, height));
            assert_limit_error(limit, || ctx.get_image_data(0, 0, -f64::from(width), height));
        }
        assert_limit_error("32767", || ctx.get_image_data(0, 0, 1e300, 1e300));
        assert_eq!((ctx.width(), ctx.pixel(1, 1)), (2, [0, 0, 0, 255]));
        ctx.resize(16_384, 16_384)?;
        ctx.resize(32_767, 8192)
    });
}

#[test]
fn excessive_layer_nesting_is_rejected() {
    fn nest_layers(ctx: &mut Context, depth: u32) -> Result<()> {
        if depth == 0 { Ok(()) } else { ctx.layer(|ctx| nest_layers(ctx, depth - 1)) }
    }
    run_isolated(|| {
        let mut ctx = Context::new(4000, 4000)?;
        assert_limit_error("128", || nest_layers(&mut ctx, 129));
        nest_layers(&mut ctx, 128)
    });
}

#[cfg(feature = "formats")]
#[test]
fn oversized_images_are_rejected() {
    use scumble::Image;
    run_isolated(|| {
        let read_patched_fixture = |name: &str, offset: usize, patch: &[u8]| {
            let mut file = std::fs::read(format!("{}/../fixtures/images/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            file[offset..][..patch.len()].copy_from_slice(patch);
            file
        };
        let mut png = Vec::new();
        png::Encoder::new(&mut png, 30_000, 30_000).write_header().unwrap().write_chunk(png::chunk::IDAT, &[]).unwrap();
        let frame_offset =
            read_patched_fixture("progressive.jpg", 0, &[]).windows(2).position(|pair| pair == [0xff, 0xc2]).unwrap();
        let jpeg = read_patched_fixture("progressive.jpg", frame_offset + 5, &[30_000u16.to_be_bytes(); 2].concat());
        let gif = read_patched_fixture("animated.gif", 6, &[30_000u16.to_le_bytes(); 2].concat());
        let bmp = read_patched_fixture("plain.bmp", 18, &[20_000u32.to_le_bytes(); 2].concat());
        for file in [&png, &jpeg, &gif, &bmp] {
            assert_limit_error("268435456", || Image::from_bytes(file));
        }
        let file = create_sparse_file(&png, (1 << 31) + 1)?;
        assert_limit_error("2147483648", || Image::open(&file));
        Ok(())
    });
}

#[cfg(feature = "formats")]
#[test]
fn a_webp_profile_with_an_oversized_length_is_skipped() {
    run_isolated(|| {
        let encoded = Context::new(1, 1)?.to_bytes_with_format(scumble::Format::WebP)?;
        let header = b"RIFF\0\0\0\xf1WEBPVP8X\x0a\0\0\0\x30\0\0\0\0\0\0\0\0\0";
        let file = [header, &encoded[12..], b"ICCP\0\0\0\xf0"].concat();
        let baseline = HEAP.current_usage();
        let (image, peak) = measure_peak_usage(|| scumble::Image::from_bytes(&file));
        assert!(image?.width() == 1 && peak < baseline + MIB, "{} bytes were allocated", peak - baseline);
        Ok(())
    });
}

#[cfg(feature = "text")]
#[test]
fn oversized_fonts_are_rejected() {
    run_isolated(|| {
        let fonts = scumble::Fonts::without_system();
        let file = create_sparse_file(b"OTTO", (512 << 20) + 1)?;
        assert_limit_error("536870912", || fonts.register(&file));
        let collection = [&b"ttcf\0\x01\0\0"[..], &1025u32.to_be_bytes(), &[0; 4100]].concat();
        assert_limit_error("1024", || fonts.register_bytes(collection));
        Ok(())
    });
}
