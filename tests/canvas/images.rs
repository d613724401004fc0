//! `draw_image`.

use crate::support::{assert_pixel, compute_max_difference};
use scumble::{
    Color, CompositeOperation, Context, Image, ImageData, ImageSmoothingQuality, Pattern, Repetition, Result,
};
use std::f64::consts::FRAC_PI_2;

const LIME: [u8; 4] = [0, 255, 0, 255];

fn create_image(width: u32, height: u32, get_color: impl Fn(u32, u32) -> [u8; 4]) -> Result<Image> {
    let bytes = (0..width * height).flat_map(|index| get_color(index % width, index / width)).collect();
    Ok(Image::from(&ImageData::from_vec(width, height, bytes)?))
}

/// Red encodes the column, and green the row.
fn create_coordinate_image() -> Result<Image> {
    create_image(8, 8, |x, y| [x as u8 * 10, y as u8 * 10, 0, 255])
}

fn create_noise_image(width: u32, height: u32) -> Result<Image> {
    create_image(width, height, |x, y| [(x * y * 37) as u8, (x * 91) as u8, (y * 53) as u8, 255])
}

fn read_red_row(ctx: &mut Context, y: i32) -> Vec<u8> {
    (0..ctx.width()).map(|x| ctx.pixel(x, y)[0]).collect()
}

#[test]
fn three_overloads_position_scale_and_crop() -> Result<()> {
    let mut ctx = Context::new(60, 20)?;
    ctx.image_smoothing_enabled = false;
    ctx.draw_image(&create_coordinate_image()?, 1, 2)?;
    ctx.draw_image_with_size(&create_coordinate_image()?, 36, 16, -16, -16)?;
    ctx.draw_image_with_source(&create_coordinate_image()?, 6, 4, 4, 2, 40, 0, 20, 20)?;
    assert_pixel(&mut ctx, (4, 9), [30, 70, 0, 255], 0);
    assert_pixel(&mut ctx, (9, 9), [0; 4], 0);
    // A negative size does not flip.
    assert_pixel(&mut ctx, (23, 15), [10, 70, 0, 255], 0);
    // A source rectangle is clipped to the image, and the destination in proportion.
    assert_pixel(&mut ctx, (49, 12), [70, 50, 0, 255], 0);
    assert_pixel(&mut ctx, (50, 12), [0; 4], 0);
    Ok(())
}

#[test]
fn upscaling_matches_chromium() -> Result<()> {
    let mut ctx = Context::new(12, 4)?;
    ctx.image_smoothing_enabled = false;
    ctx.draw_image_with_size(&create_coordinate_image()?, 0, 0, 12, 4)?;
    assert_eq!(read_red_row(&mut ctx, 1), [0, 0, 10, 20, 20, 30, 40, 40, 50, 60, 60, 70]);

    let line = create_image(5, 4, |x, _| [if x == 2 { 250 } else { 50 }, 0, 0, 255])?;
    for (quality, expected) in [
        (ImageSmoothingQuality::Medium, [50, 50, 50, 50, 50, 50, 50, 50, 90, 130, 170, 210, 250]),
        (ImageSmoothingQuality::High, [50, 50, 50, 48, 44, 43, 47, 61, 91, 134, 179, 214, 228]),
    ] {
        let mut ctx = Context::new(13, 20)?;
        ctx.image_smoothing_quality = quality;
        ctx.draw_image_with_size(&line, 0, 0, 25, 20)?;
        assert_eq!(read_red_row(&mut ctx, 10), expected, "{quality}");
    }
    Ok(())
}

#[test]
fn high_quality_weights_every_source_pixel_equally() -> Result<()> {
    for red_row in 0..20 {
        let mut ctx = Context::new(3, 3)?;
        ctx.image_smoothing_quality = ImageSmoothingQuality::High;
        ctx.draw_image_with_size(
            &create_image(15, 60, |_, y| [if y == 20 + red_row { 200 } else { 0 }, 0, 0, 255])?,
            0,
            0,
            3,
            3,
        )?;
        assert_pixel(&mut ctx, (1, 1), [10, 0, 0, 255], 0);
    }
    Ok(())
}

#[test]
fn changing_a_canvas_invalidates_its_mipmaps() -> Result<()> {
    let mut ctx = Context::new(4, 4)?;
    let mut source = Context::new(64, 64)?;
    ctx.image_smoothing_quality = ImageSmoothingQuality::Medium;
    for (color, expected) in [("black", [0, 0, 0, 255]), ("lime", LIME)] {
        source.fill_style = color.parse()?;
        source.fill_rect(0, 0, 64, 64);
        ctx.draw_image_with_size(&source.snapshot(), 0, 0, 4, 4)?;
        assert_pixel(&mut ctx, (2, 2), expected, 0);
    }
    Ok(())
}

#[test]
fn tiles_have_no_fringe_and_meet_without_a_seam() -> Result<()> {
    let tile = create_image(30, 30, |_, _| LIME)?;
    for &quality in ImageSmoothingQuality::ALL {
        for size in [4.3, 30.0, 77.7] {
            let mut ctx = Context::new(8, 8)?;
            ctx.image_smoothing_quality = quality;
            // Four tiles meet between pixels, each rotated by a further 90 degrees.
            ctx.translate(4.25, 3.75);
            for _ in 0..4 {
                ctx.draw_image_with_size(&tile, 0, 0, size, size)?;
                ctx.rotate(FRAC_PI_2);
            }
            assert_eq!(ctx.get_image_data(0, 0, 8, 8)?.data(), [LIME; 64].concat(), "{size} at {quality}");
        }
    }
    Ok(())
}

#[test]
fn only_smoothing_samples_outside_the_source_rectangle() -> Result<()> {
    let sheet = create_image(8, 8, |x, _| if (2..6).contains(&x) { LIME } else { [255, 0, 0, 255] })?;
    for (is_smooth, expected) in [(true, [96, 32, 0, 0]), (false, [0; 4])] {
        let mut ctx = Context::new(4, 1)?;
        ctx.image_smoothing_enabled = is_smooth;
        ctx.draw_image_with_source(&sheet, 2, 2, 4, 4, 0, 0, 16, 16)?;
        assert_eq!(read_red_row(&mut ctx, 0), expected);
    }
    Ok(())
}

#[test]
fn downscaling_does_not_depend_on_how_the_image_was_created() -> Result<()> {
    let converted = create_noise_image(123, 77)?;
    let mut source = Context::new(123, 77)?;
    source.draw_image(&converted, 0, 0)?;
    let others = [
        source.snapshot(),
        #[cfg(feature = "formats")]
        Image::from_bytes(&converted.to_png()?)?,
    ];
    for &quality in ImageSmoothingQuality::ALL {
        let draw_image_and_pattern = |image: &Image| -> Result<Context> {
            let mut ctx = Context::new(40, 40)?;
            ctx.image_smoothing_quality = quality;
            ctx.scale(0.21, 0.13);
            ctx.fill_style = Pattern::new(image, Repetition::Repeat)?.into();
            ctx.fill_rect(0, 100, 200, 200);
            ctx.draw_image(image, 5, 5)?;
            Ok(ctx)
        };
        let mut expected = draw_image_and_pattern(&converted)?;
        for image in &others {
            assert_eq!(compute_max_difference(&mut draw_image_and_pattern(image)?, &mut expected), 0, "{quality}");
        }
    }
    Ok(())
}

#[test]
fn downscaled_stripes_are_uniform_up_to_the_edges() -> Result<()> {
    for size in [240, 241, 255] {
        let stripes = create_image(size, 64, |x, _| [if x % 2 == 0 { 254 } else { 0 }, 0, 0, 255])?;
        for width in [97, 23, 7, 3] {
            let mut ctx = Context::new(width, 2)?;
            ctx.draw_image_with_size(&stripes, 0, 0, width, 2)?;
            assert_eq!(
                read_red_row(&mut ctx, 1),
                vec![127; width as usize],
                "{size} pixels drawn at a width of {width}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_downscaled_sprite_does_not_sample_its_neighbors() -> Result<()> {
    let sheet = create_image(90, 90, |x, y| if x / 30 == 1 && y / 30 == 1 { LIME } else { [255, 0, 0, 255] })?;
    for &quality in ImageSmoothingQuality::ALL {
        let mut ctx = Context::new(7, 7)?;
        ctx.image_smoothing_quality = quality;
        ctx.draw_image_with_source(&sheet, 30, 30, 30, 30, 0, 0, 7, 7)?;
        assert_eq!(ctx.get_image_data(0, 0, 7, 7)?.data(), [LIME; 49].concat(), "{quality}");
    }
    Ok(())
}

#[test]
fn downscaled_pixels_do_not_depend_on_the_clip_or_earlier_draws() -> Result<()> {
    let clip_rects = [(60, 20, 9, 7), (3, 2, 30, 20), (0, 0, 120, 50)];
    for quality in [ImageSmoothingQuality::Low, ImageSmoothingQuality::High] {
        for repetition in [None, Some(Repetition::Repeat), Some(Repetition::NoRepeat)] {
            let draw_clipped = |image: &Image, (x, y, width, height)| -> Result<Context> {
                let mut ctx = Context::new(120, 50)?;
                ctx.rect(x, y, width, height);
                ctx.clip();
                ctx.image_smoothing_quality = quality;
                ctx.set_transform(0.3, 0.02, -0.02, 0.3, -100, -15);
                match repetition {
                    None => ctx.draw_image(image, 0, 0)?,
                    Some(repetition) => {
                        ctx.fill_style = Pattern::new(image, repetition)?.into();
                        ctx.fill_rect(0, -100, 1000, 400);
                    }
                }
                Ok(ctx)
            };
            let mut expected = draw_clipped(&create_noise_image(641, 151)?, (0, 0, 120, 50))?;
            let image = create_noise_image(641, 151)?;
            for rect @ (x, y, width, height) in clip_rects {
                let actual = draw_clipped(&image, rect)?.get_image_data(x, y, width, height)?;
                assert_eq!(
                    actual,
                    expected.get_image_data(x, y, width, height)?,
                    "{quality}, {repetition:?}, {rect:?}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn a_large_image_downscales_to_its_mean() -> Result<()> {
    // Large enough for its mipmap to be divided among threads.
    let mut source = Context::new(1280, 1024)?;
    source.fill_style = "rgb(200 0 0)".parse()?;
    source.fill_rect(0, 0, 1280, 256);
    let mut ctx = Context::new(5, 1)?;
    ctx.draw_image_with_size(&source.snapshot(), 0, 0, 5, 1)?;
    assert_eq!(ctx.pixels().rows().next().unwrap(), [[50, 0, 0, 64]; 5].concat());
    Ok(())
}

#[test]
fn downscaling_preserves_a_linear_ramp() -> Result<()> {
    // The slopes make every pixel of a mipmap an integer, so that only the bilinear filter rounds.
    for (source_width, slope, widths) in [(250, 1, [249, 200, 130, 125]), (128, 2, [63, 50, 20, 3])] {
        let ramp = create_image(source_width, 2, |x, _| [(x * slope) as u8, 0, 0, 255])?;
        for width in widths {
            let mut ctx = Context::new(width, 1)?;
            ctx.draw_image_with_size(&ramp, 0, 0, width, 1)?;
            for (x, actual) in (0..).zip(read_red_row(&mut ctx, 0)) {
                let source_x = (f64::from(x) + 0.5) * f64::from(source_width) / f64::from(width) - 0.5;
                let expected = source_x * f64::from(slope);
                assert!(
                    (f64::from(actual) - expected).abs() < 0.51,
                    "expected {expected}, got {actual} at width {width}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn drawing_a_canvas_onto_itself_equals_drawing_a_copy() -> Result<()> {
    let original = create_noise_image(90, 70)?;
    for smoothing in ImageSmoothingQuality::ALL.iter().copied().map(Some).chain([None]) {
        for (angle, scale, blur) in
            [(0.0, 1.0, 0), (0.0, 1.0, 3), (0.0, 2.3, 0), (0.0, 0.4, 0), (0.5, 1.3, 0), (0.2, 1.0, 3)]
        {
            let mut actual = Context::from(&original);
            let mut expected = Context::from(&original);
            let snapshot = actual.snapshot();
            for (ctx, source) in [(&mut actual, &snapshot), (&mut expected, &original)] {
                ctx.image_smoothing_enabled = smoothing.is_some();
                ctx.image_smoothing_quality = smoothing.unwrap_or_default();
                ctx.shadow_color = Color::BLACK;
                ctx.set_shadow_blur(blur);
                ctx.rotate(angle);
                ctx.draw_image_with_source(source, 40, 30, 15, 12, 20, 5, 15.0 * scale, 12.0 * scale)?;
                ctx.draw_image_with_source(source, 80.5, 0, 15, 12, 9.2, 30, 15.0 * scale, 12.0 * scale)?;
                ctx.draw_image_with_size(source, 70, 10, 90.0 * scale, 70.0 * scale)?;
            }
            assert_eq!(
                compute_max_difference(&mut actual, &mut expected),
                0,
                "{smoothing:?}, {angle}, {scale}, {blur}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_rotated_image_has_the_coverage_of_a_rotated_rectangle() -> Result<()> {
    let mut drawn = Context::new(50, 50)?;
    let mut filled = Context::new(50, 50)?;
    for ctx in [&mut drawn, &mut filled] {
        ctx.rotate(0.4);
        ctx.fill_style = "lime".parse()?;
    }
    drawn.draw_image_with_size(&create_image(3, 3, |_, _| LIME)?, 15, 2, 30, 25)?;
    filled.fill_rect(15, 2, 30, 25);
    assert_eq!(compute_max_difference(&mut drawn, &mut filled), 0);
    Ok(())
}

#[test]
fn a_mostly_transparent_snapshot_equals_its_image_data_under_every_operator() -> Result<()> {
    let mut source = Context::new(50, 100)?;
    source.fill_style = "rgb(200 40 90 / 70%)".parse()?;
    source.fill_rect(20, 40, 9, 7);
    let images = [source.snapshot(), Image::from(&source.get_image_data(0, 0, 50, 100)?)];
    for &operation in CompositeOperation::ALL {
        for (angle, scale) in [(0.0, 1.0), (0.0, 1.7), (0.2, 0.4), (0.1, 1.3)] {
            let draw_image = |image| -> Result<Context> {
                let mut ctx = Context::new(70, 90)?;
                ctx.fill_style = "rgb(0 90 200 / 60%)".parse()?;
                ctx.fill_rect(0, 0, 70, 90);
                ctx.global_composite_operation = operation;
                ctx.image_smoothing_quality = ImageSmoothingQuality::High;
                ctx.rotate(angle);
                ctx.scale(scale, scale);
                ctx.draw_image(image, 3, 1)?;
                Ok(ctx)
            };
            assert_eq!(
                compute_max_difference(&mut draw_image(&images[0])?, &mut draw_image(&images[1])?),
                0,
                "{operation} x {scale}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_canvas_can_be_drawn_onto_itself() -> Result<()> {
    let mut ctx = Context::new(8, 8)?;
    ctx.draw_image(&create_coordinate_image()?, 0, 0)?;
    for _ in 0..2 {
        let image = ctx.snapshot();
        ctx.draw_image(&image, 1, 0)?;
    }
    assert_eq!(read_red_row(&mut ctx, 3), [0, 0, 0, 10, 20, 30, 40, 50]);
    Ok(())
}

#[test]
fn pixel_boundaries_are_exact_at_a_scale_of_a_billion() -> Result<()> {
    let mut ctx = Context::new(4, 4)?;
    ctx.image_smoothing_enabled = false;
    ctx.draw_image_with_size(&create_coordinate_image()?, 2.0 - 3e9, -1e9, 8e9, 8e9)?;
    assert_eq!(read_red_row(&mut ctx, 2), [20, 20, 30, 30]);
    Ok(())
}

#[test]
fn degenerate_arguments_draw_nothing_and_an_empty_image_is_an_error() -> Result<()> {
    let mut ctx = Context::new(8, 8)?;
    ctx.fill_rect(0, 0, 8, 8);
    ctx.global_composite_operation = CompositeOperation::Copy;
    ctx.draw_image(&create_coordinate_image()?, f64::NAN, 0)?;
    ctx.draw_image_with_size(&create_coordinate_image()?, 0, 0, 0, 8)?;
    ctx.draw_image_with_source(&create_coordinate_image()?, 0, 0, 0, 8, 0, 0, 8, 8)?;
    ctx.draw_image_with_source(&create_coordinate_image()?, 9, 9, 8, 8, 0, 0, 8, 8)?;
    assert!(ctx.draw_image(&Context::new(5, 0)?.snapshot(), 0, 0).unwrap_err().to_string().contains("5 x 0"));
    assert_pixel(&mut ctx, (4, 4), [0, 0, 0, 255], 0);
    Ok(())
}
