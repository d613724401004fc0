//! Cropping, flipping and resizing images.

use crate::support::compute_max_difference;
use scumble::{Context, ErrorKind, Image, ImageData, ResizeQuality, Result};

/// An opaque image whose red is x and whose green is y, modulo 256.
fn create_image(width: u32, height: u32) -> Image {
    let rgba = (0..height).flat_map(|y| (0..width).flat_map(move |x| [x as u8, y as u8, 7, 255])).collect();
    Image::from(&ImageData::from_vec(width, height, rgba).unwrap())
}

fn get_size(image: Result<Image>) -> (u32, u32) {
    image.map(|image| (image.width(), image.height())).unwrap()
}

#[test]
fn crop_equals_get_image_data() -> Result<()> {
    let image = create_image(150, 140);
    let rects = [
        [0.0, 0.0, 150.0, 140.0],
        [10.9, 60.9, 20.9, 70.9],
        [100.0, 100.0, -30.0, -90.0],
        [-70.0, -70.0, 600.0, 600.0],
        [500.0, 0.0, 5.0, 5.0],
        [-1e300, 1e12, 5.0, 5.0],
    ];
    for [x, y, width, height] in rects {
        let cropped = image.crop(x, y, width, height)?;
        // A draw over white shows whether the result wrongly claims to be opaque.
        let expected = Image::from(&Context::from(&image).get_image_data(x, y, width, height)?);
        let [mut actual, mut expected] = [cropped, expected].map(|image| {
            let mut ctx = Context::new(image.width(), image.height()).unwrap();
            ctx.fill_style = "white".parse().unwrap();
            ctx.fill_rect(0, 0, 1000, 1000);
            ctx.draw_image(&image, 0, 0).unwrap();
            ctx
        });
        assert_eq!(compute_max_difference(&mut actual, &mut expected), 0, "{width} x {height} at ({x}, {y})");
    }
    Ok(())
}

#[test]
fn flips_mirror_one_axis() -> Result<()> {
    let image = create_image(100, 150);
    assert_eq!(Context::from(&image.flip_x()?).pixel(10, 20), [89, 20, 7, 255]);
    assert_eq!(Context::from(&image.flip_y()?).pixel(10, 20), [10, 129, 7, 255]);
    assert!(image.flip_y()?.flip_y()?.pixels().rows().eq(image.pixels().rows()));
    Ok(())
}

#[test]
fn resize_equals_draw_image_at_every_quality() -> Result<()> {
    let image = create_image(90, 70);
    for &quality in ResizeQuality::ALL {
        for (width, height) in [(1, 1), (23, 17), (90, 70), (200, 30), (181, 141)] {
            let mut expected = Context::new(width, height)?;
            expected.image_smoothing_enabled = quality != ResizeQuality::Pixelated;
            expected.image_smoothing_quality = quality.as_str().parse().unwrap_or_default();
            expected.draw_image_with_size(&image, 0, 0, width, height)?;
            let mut actual = Context::from(&image.resize_with_quality(width, height, quality)?);
            assert_eq!(compute_max_difference(&mut actual, &mut expected), 0, "{quality}, {width} x {height}");
            assert_eq!(actual.pixel(width - 1, height - 1)[3], 255);
        }
    }
    Ok(())
}

#[test]
fn shrinking_averages_premultiplied_pixels() -> Result<()> {
    let image = Image::from(&ImageData::from_vec(3, 1, vec![255, 0, 0, 255, 0, 255, 0, 0, 0, 255, 0, 0])?);
    assert_eq!(Context::from(&image.resize(1, 1)?).pixel(0, 0), [255, 0, 0, 85]);
    Ok(())
}

#[test]
fn proportional_sizes_keep_the_aspect_ratio() {
    let image = create_image(100, 10);
    assert_eq!(get_size(image.resize_to_width(33)), (33, 4));
    assert_eq!(get_size(image.resize_to_height(3)), (30, 3));
    assert_eq!(get_size(image.resize_to_fit(33, 33)), (33, 3));
    assert_eq!(get_size(image.resize_to_fit(90, 2)), (20, 2));
    assert_eq!(get_size(image.resize_to_fit(2, 2)), (2, 1));
    assert_eq!(get_size(image.resize_to_fit(u32::MAX, u32::MAX)), (100, 10));
}

#[test]
fn cover_crops_about_the_center() -> Result<()> {
    for (image, expected) in [(create_image(90, 30), [31, 1, 7, 255]), (create_image(30, 90), [1, 31, 7, 255])] {
        let mut ctx = Context::from(&image.resize_to_cover(10, 10)?);
        assert_eq!((ctx.width(), ctx.height(), ctx.pixel(0, 0)), (10, 10, expected));
    }
    Ok(())
}

#[test]
fn invalid_sizes_are_errors() -> Result<()> {
    let image = create_image(4, 4);
    let empty = Context::new(0, 4)?.snapshot();
    let invalid_results = [
        image.crop(0, 0, 0.9, 1),
        image.crop(f64::NAN, 0, 1, 1),
        image.resize(0, 1),
        image.resize_to_width(0),
        image.resize_to_fit(1, 0),
        image.resize_to_cover(0, 0),
        empty.crop(0, 0, 1, 1),
        empty.flip_y(),
        empty.resize(1, 1),
        empty.resize_to_height(1),
        empty.resize_to_fit(1, 1),
    ];
    assert_eq!(invalid_results.map(|result| result.unwrap_err().kind()), [ErrorKind::InvalidArgument; 11]);
    let oversized_results = [image.crop(0, 0, 1e300, 1), image.resize(u32::MAX, 1), image.resize_to_width(30_000)];
    assert_eq!(oversized_results.map(|result| result.unwrap_err().kind()), [ErrorKind::Limit; 3]);
    Ok(())
}

#[cfg(feature = "formats")]
#[test]
fn the_exif_orientation_can_be_ignored() -> Result<()> {
    let path = crate::support::get_fixture_path("images/exif-6.jpg");
    let mut oriented = Context::from(&Image::open(&path)?);
    let stored = Image::open_with_options(&path, scumble::LoadOptions::new().with_orientation(false))?;
    let mut rotated = Context::new(stored.height(), stored.width())?;
    rotated.set_transform(0, 1, -1, 0, stored.height(), 0);
    rotated.draw_image(&stored, 0, 0)?;
    assert_eq!(compute_max_difference(&mut rotated, &mut oriented), 0);
    Ok(())
}
