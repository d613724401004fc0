//! Display P3 canvases, image data and images. The expected colors follow from the matrices of CSS Color 4.

use crate::support::{assert_pixel, compute_max_difference, create_filled_context};
use scumble::ColorSpace::{DisplayP3, Srgb};
use scumble::{Color, ColorSpace, Context, ContextOptions, Gradient, Image, ImageData, Pattern, Repetition, Result};

const RED: [u8; 4] = [255, 0, 0, 255];
/// The red of sRGB, in Display P3.
const SRGB_RED: [u8; 4] = [234, 51, 35, 255];
/// One color in both spaces.
const ORANGE: [(ColorSpace, [u8; 4]); 2] = [(Srgb, [215, 93, 31, 255]), (DisplayP3, [200, 100, 50, 255])];

fn create_options(color_space: ColorSpace) -> ContextOptions {
    ContextOptions::new().with_color_space(color_space)
}

fn create_data(color_space: ColorSpace, rgba: [u8; 4]) -> ImageData {
    ImageData::from_vec(20, 20, rgba.repeat(400)).unwrap().with_color_space(color_space)
}

fn draw_image(color_space: ColorSpace, image: &Image) -> Context {
    let mut ctx = Context::with_options(20, 20, create_options(color_space)).unwrap();
    ctx.draw_image(image, 0, 0).unwrap();
    ctx
}

#[test]
fn every_color_is_converted_once_and_keeps_its_gamut() -> Result<()> {
    for (css, expected) in [("red", SRGB_RED), ("color(display-p3 1 0 0)", RED), ("gray", [128, 128, 128, 255])] {
        let color: Color = css.parse()?;
        let mut gradient = Gradient::linear(0, 0, 40, 0)?;
        gradient.add_color_stop(0, color)?;
        assert_pixel(&mut create_filled_context([9, 9], create_options(DisplayP3), gradient), (5, 5), expected, 0);

        for is_layered in [false, true] {
            let mut ctx = Context::with_options(40, 40, create_options(DisplayP3))?;
            ctx.fill_style = color.into();
            ctx.shadow_color = color;
            ctx.set_shadow_offset_x(20);
            ctx.filter = format!("drop-shadow(0 2em {css})").parse()?;
            let draw = |ctx: &mut Context| {
                ctx.fill_rect(0, 0, 10, 10);
                Ok(())
            };
            if is_layered {
                ctx.layer(draw)?
            } else {
                draw(&mut ctx)?
            }
            assert_eq!([ctx.pixel(5, 5), ctx.pixel(25, 5), ctx.pixel(5, 25)], [expected; 3], "{css}");
        }
    }
    Ok(())
}

#[test]
fn one_gradient_serves_both_color_spaces_and_follows_its_changes() -> Result<()> {
    let mut gradient = Gradient::linear(0.5, 0, 100.5, 0)?;
    gradient.add_color_stop(0, "red".parse()?)?;
    gradient.add_color_stop(1, "lime".parse()?)?;
    let fill =
        |color_space, gradient: &Gradient| create_filled_context([100, 1], create_options(color_space), gradient);
    // Chromium's values.
    assert_pixel(&mut fill(DisplayP3, &gradient), (25, 0), [177, 73, 29, 255], 2);
    assert_pixel(&mut fill(Srgb, &gradient), (25, 0), [191, 64, 0, 255], 0);
    gradient.set_color_interpolation_method("display-p3".parse()?);
    assert_pixel(&mut fill(DisplayP3, &gradient), (25, 0), [205, 101, 45, 255], 2);
    Ok(())
}

#[test]
fn image_data_images_and_patterns_convert_between_any_two_color_spaces() -> Result<()> {
    for (source_space, source) in ORANGE {
        for (canvas_space, expected) in ORANGE {
            let data = create_data(source_space, source);
            let options = create_options(canvas_space);
            let mut ctx = Context::with_options(20, 20, options)?;
            ctx.put_image_data(&data, 0, 0);
            assert_eq!(ctx.pixel(5, 5), expected);
            assert!(ctx.get_image_data_with_color_space(0, 0, 20, 20, source_space)? == data);
            assert_eq!(ctx.get_image_data(0, 0, 1, 1)?.color_space(), canvas_space);
            assert_eq!(ctx.create_image_data(1, 1)?.color_space(), canvas_space);
            assert_eq!(ctx.create_image_data_like(&data).color_space(), source_space);

            let image = Image::from(&data);
            assert_eq!(draw_image(canvas_space, &image).pixel(5, 5), expected);
            let pattern = Pattern::new(&image, Repetition::Repeat)?;
            assert_eq!(create_filled_context([40, 40], options, pattern).pixel(30, 30), expected);
            let mut copy = Context::from(&image.to_color_space(canvas_space));
            assert_eq!((copy.get_context_attributes(), copy.pixel(5, 5)), (options, expected));
        }
    }
    Ok(())
}

#[test]
fn translucent_pixels_are_converted_unpremultiplied() {
    let image = Image::from(&create_data(Srgb, [255, 0, 0, 128]));
    assert_pixel(&mut draw_image(DisplayP3, &image), (5, 5), [234, 51, 35, 128], 1);
}

#[test]
fn a_part_of_a_changing_canvas_is_converted_as_its_whole_is() -> Result<()> {
    let mut source = Context::with_options(200, 200, create_options(DisplayP3))?;
    for color in ["color(display-p3 .8 .4 .2)", "teal"] {
        source.fill_style = color.parse()?;
        source.arc(105, 105, 8, 0, 7)?;
        source.fill();
        let snapshot = source.snapshot();
        let [mut part, mut whole] = [snapshot.clone(), snapshot.to_color_space(Srgb)].map(|image| {
            let mut ctx = Context::new(40, 40).unwrap();
            ctx.draw_image_with_source(&image, 100, 100, 10, 10, 0, 0, 40, 40).unwrap();
            ctx
        });
        assert_eq!(compute_max_difference(&mut part, &mut whole), 0);
        assert_pixel(&mut part, (20, 20), color.parse::<Color>()?.to_rgba8(), 2);
    }
    Ok(())
}

#[test]
fn only_a_display_p3_png_has_a_profile() -> Result<()> {
    for color_space in [Srgb, DisplayP3] {
        let file = Image::from(&create_data(color_space, RED)).to_png()?;
        let reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        assert_eq!(reader.info().icc_profile.is_some(), color_space == DisplayP3);
    }
    Ok(())
}

#[cfg(feature = "formats")]
#[test]
fn saved_files_keep_their_gamut_when_loaded_and_edited() -> Result<()> {
    use scumble::{Format, LoadOptions};
    /// JPEG and the ICC transform each round.
    const TOLERANCE: u8 = 2;
    for format in [Format::default(), Format::Jpeg { quality: 1.0 }, Format::WebP] {
        let file = Image::from(&create_data(DisplayP3, RED)).to_bytes_with_format(format)?;
        let image = Image::from_bytes(&file)?;
        assert_eq!(image.color_space(), Srgb);
        let edited = image.crop(2, 2, 16, 16)?.resize(12, 12)?;
        let edited_often = (0..100).try_fold(edited.clone(), |image, _| image.flip_x())?;
        for image in [image, edited, edited_often] {
            assert_pixel(&mut draw_image(DisplayP3, &image), (5, 5), RED, TOLERANCE);
        }
        for (color_space, expected) in [(Srgb, SRGB_RED), (DisplayP3, RED)] {
            let image = Image::from_bytes_with_options(&file, LoadOptions::new().with_color_space(color_space))?;
            assert_eq!(image.color_space(), color_space);
            assert_pixel(&mut draw_image(DisplayP3, &image), (5, 5), expected, TOLERANCE);
        }
    }
    Ok(())
}

#[cfg(feature = "formats")]
#[test]
fn load_options_select_the_conversion() -> Result<()> {
    use scumble::LoadOptions;
    for (file_space, stored) in ORANGE {
        let file = Image::from(&create_data(file_space, stored)).to_png()?;
        for (color_space, converted) in ORANGE {
            for (is_converted, expected) in [(true, converted), (false, stored)] {
                let options =
                    LoadOptions::new().with_color_space(color_space).with_color_space_conversion(is_converted);
                assert_pixel(&mut Context::from(&Image::from_bytes_with_options(&file, options)?), (5, 5), expected, 1);
            }
        }
    }
    Ok(())
}

#[cfg(feature = "text")]
#[test]
fn color_glyphs_and_their_foreground_are_converted_once() -> Result<()> {
    let mut ctx = Context::with_options(40, 40, create_options(DisplayP3))?;
    let face = scumble::FontFace::new("Paints");
    ctx.fonts().register_as(crate::support::get_fixture_path("fonts/Paints.ttf"), face)?;
    ctx.font = "40px Paints".parse()?;
    // The left half of this glyph has the color of the text, and its right half is red.
    for (color, expected) in [("red", SRGB_RED), ("color(display-p3 1 0 0)", RED)] {
        ctx.fill_style = color.parse()?;
        ctx.fill_text("A", 0, 40);
        assert_eq!([ctx.pixel(10, 20), ctx.pixel(30, 20)], [expected, SRGB_RED]);
    }
    Ok(())
}

#[cfg(all(feature = "image", feature = "tiny-skia"))]
#[test]
fn other_crates_receive_a_declared_color_space_or_srgb() -> Result<()> {
    let [(_, srgb), (_, display_p3)] = ORANGE;
    let data = create_data(DisplayP3, display_p3);
    let image = Image::from(&data);
    assert_eq!(Image::try_from(&image::RgbaImage::from(&image))?.color_space(), DisplayP3);
    assert!(ImageData::try_from(image::RgbaImage::from(data.clone()))? == data);
    assert_eq!(tiny_skia::Pixmap::try_from(&image)?.data()[..4], srgb);
    Ok(())
}

#[test]
fn a_resized_and_converted_image_is_the_same_on_any_number_of_threads() {
    let rgba = (0..600 * 500 * 4_u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    let data = ImageData::from_vec(600, 500, rgba).unwrap();
    let [serial, parallel] = [1, 3].map(|thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| Image::from(&data).flip_x().unwrap().resize(330, 270).unwrap().to_color_space(DisplayP3))
    });
    assert!(serial.pixels().rows().eq(parallel.pixels().rows()));
}
