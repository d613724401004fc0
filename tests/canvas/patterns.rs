//! Patterns.

use crate::support::{assert_pixel, compute_max_difference};
use scumble::{Context, Image, ImageData, ImageSmoothingQuality, Matrix, Pattern, Repetition, Result};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
/// A sample this close to the boundary of two image pixels may take either.
const PIXEL_BOUNDARY_MARGIN: f64 = 1e-3;

/// 2 x 2 pixels, with red at the top left and the bottom right.
fn create_checkerboard() -> Result<Image> {
    Ok(Image::from(&ImageData::from_vec(2, 2, [RED, BLUE, BLUE, RED].concat())?))
}

fn fill_with_pattern(
    repetition: Repetition,
    transform: Matrix,
    smoothing: Option<ImageSmoothingQuality>,
) -> Result<Context> {
    let mut ctx = Context::new(60, 40)?;
    let mut pattern = ctx.create_pattern(&create_checkerboard()?, repetition)?;
    pattern.set_transform(transform);
    ctx.image_smoothing_enabled = smoothing.is_some();
    ctx.image_smoothing_quality = smoothing.unwrap_or_default();
    ctx.fill_style = pattern.into();
    ctx.fill_rect(0, 0, 60, 40);
    Ok(ctx)
}

#[test]
fn each_repetition_covers_its_axes_under_any_transform() -> Result<()> {
    let translation = Matrix::IDENTITY.translate(21, 14);
    for transform in [translation, translation.scale(5, -3), translation.rotate(0.5).scale(4, 6)] {
        for (name, repeats_x, repeats_y) in
            [("", true, true), ("repeat-x", true, false), ("repeat-y", false, true), ("no-repeat", false, false)]
        {
            let mut ctx = fill_with_pattern(name.parse()?, transform, None)?;
            for (x, y) in (0..60).flat_map(|x| (0..40).map(move |y| (x, y))) {
                let (u, v) = transform.inverse().unwrap().transform_point(f64::from(x) + 0.5, f64::from(y) + 0.5);
                if [u, v].iter().any(|value| (value - value.round()).abs() < PIXEL_BOUNDARY_MARGIN) {
                    continue;
                }
                let is_painted = (repeats_x || (0.0..2.0).contains(&u)) && (repeats_y || (0.0..2.0).contains(&v));
                let color = if (u.floor() + v.floor()) % 2.0 == 0.0 { RED } else { BLUE };
                assert_pixel(&mut ctx, (x, y), if is_painted { color } else { [0; 4] }, 0);
            }
        }
    }
    Ok(())
}

#[test]
fn smoothing_interpolates_across_the_seam_and_into_transparency() -> Result<()> {
    let transform = Matrix::IDENTITY.translate(0.5, 0);
    let smoothing = Some(ImageSmoothingQuality::Low);
    assert_pixel(&mut fill_with_pattern(Repetition::Repeat, transform, smoothing)?, (2, 0), [128, 0, 128, 255], 1);
    assert_pixel(&mut fill_with_pattern(Repetition::NoRepeat, transform, smoothing)?, (2, 0), [0, 0, 255, 128], 1);
    Ok(())
}

#[test]
fn affine_and_axis_aligned_sampling_agree() -> Result<()> {
    // The checkerboard is symmetric under transposition.
    for &repetition in &[Repetition::Repeat, Repetition::NoRepeat] {
        for &quality in ImageSmoothingQuality::ALL {
            let mut axis_aligned = fill_with_pattern(repetition, Matrix::new(7.3, 0, 0, 7.3, 9.2, 4.1), Some(quality))?;
            let mut transposed = fill_with_pattern(repetition, Matrix::new(0, 7.3, 7.3, 0, 9.2, 4.1), Some(quality))?;
            assert!(compute_max_difference(&mut axis_aligned, &mut transposed) <= 1, "{repetition} at {quality}");
        }
    }
    Ok(())
}

#[test]
fn a_downscaled_pattern_becomes_its_mean() -> Result<()> {
    for &quality in ImageSmoothingQuality::ALL {
        for scale in [0.3, 1e-12] {
            let mut ctx =
                fill_with_pattern(Repetition::Repeat, Matrix::IDENTITY.rotate(1).scale(scale, scale), Some(quality))?;
            assert_pixel(&mut ctx, (31, 17), [128, 0, 128, 255], 1);
        }
    }
    Ok(())
}

#[test]
fn a_pattern_is_unaffected_by_later_changes_to_its_canvas() -> Result<()> {
    let mut ctx = Context::new(8, 8)?;
    ctx.fill_rect(0, 0, 8, 8);
    let pattern = Pattern::new(&ctx.snapshot(), Repetition::Repeat)?;
    ctx.clear_rect(0, 0, 8, 8);
    ctx.stroke_style = pattern.into();
    ctx.set_line_width(2);
    ctx.stroke_rect(1, 1, 6, 6);
    assert_pixel(&mut ctx, (1, 4), [0, 0, 0, 255], 0);
    assert_pixel(&mut ctx, (4, 4), [0; 4], 0);
    Ok(())
}

#[test]
fn a_singular_transform_paints_nothing_and_an_empty_image_is_an_error() -> Result<()> {
    assert_pixel(&mut fill_with_pattern(Repetition::Repeat, Matrix::IDENTITY.scale(0, 1), None)?, (0, 0), [0; 4], 0);
    let error = Pattern::new(&Context::new(0, 7)?.snapshot(), Repetition::Repeat).unwrap_err();
    assert!(error.to_string().contains("0 x 7"), "{error}");
    Ok(())
}
