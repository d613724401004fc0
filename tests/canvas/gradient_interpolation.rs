//! The color spaces and hue methods of gradients.

use crate::support::{assert_pixel, create_filled_context};
use scumble::{Color, ColorInterpolationMethod, Context, ContextOptions, Gradient, HueInterpolationMethod, Result};

const WIDTH: u32 = 400;
/// The error of the added stops, of a lookup table and of rounding.
const CHANNEL_TOLERANCE: u8 = 3;

/// A gradient whose offset at pixel `x` is `x / WIDTH`.
fn create_gradient(colors: &[&str], method: ColorInterpolationMethod) -> Result<Gradient> {
    let mut gradient = Gradient::linear(0.5, 0, f64::from(WIDTH) + 0.5, 0)?;
    for (index, color) in colors.iter().enumerate() {
        gradient.add_color_stop(index as f64 / (colors.len() - 1) as f64, color.parse()?)?;
    }
    gradient.set_color_interpolation_method(method);
    Ok(gradient)
}

fn fill_with(gradient: &Gradient) -> Context {
    create_filled_context([WIDTH, 1], ContextOptions::new(), gradient)
}

#[test]
fn every_method_follows_color_mix() -> Result<()> {
    use ColorInterpolationMethod::{Hsl, Hwb, Lch, Oklch};
    for &method in ColorInterpolationMethod::ALL {
        for &hue_method in HueInterpolationMethod::ALL {
            let hue = if matches!(method, Hsl | Hwb | Lch | Oklch) { format!("{hue_method} hue") } else { "".into() };
            for [start, end] in [["red", "lime"], ["white", "navy"], ["oklch(.7 .1 none)", "color(display-p3 0 .6 .9)"]]
            {
                let mut gradient = create_gradient(&[start, end], method)?;
                gradient.set_hue_interpolation_method(hue_method);
                let mut ctx = fill_with(&gradient);
                for x in 0..WIDTH {
                    let percentage = f64::from(x * 100) / f64::from(WIDTH);
                    let css = format!("color-mix(in {method} {hue}, {start}, {end} {percentage}%)");
                    let expected = css.parse::<Color>()?.to_rgba8();
                    let actual = ctx.pixel(x, 0);
                    let is_close = (0..4).all(|index| actual[index].abs_diff(expected[index]) <= CHANNEL_TOLERANCE);
                    assert!(is_close, "{css}: expected {expected:?}, got {actual:?}");
                }
            }
        }
    }
    Ok(())
}

/// The expected colors are Chromium's.
#[test]
fn alpha_is_not_premultiplied_and_stops_are_not_clipped() -> Result<()> {
    for (colors, method, expected) in [
        (["red", "rgb(0 0 255 / 0)"], "oklch", [185, 0, 193, 128]),
        (["red", "lime"], "prophoto-rgb", [197, 169, 5, 255]),
        (["color(display-p3 1 0 0)", "color(display-p3 0 1 0)"], "srgb", [74, 101, 0, 255]),
        (["color(srgb none 1 0)", "color(srgb 1 0 0)"], "srgb", [255, 128, 0, 255]),
    ] {
        assert_pixel(&mut fill_with(&create_gradient(&colors, method.parse()?)?), (200, 0), expected, 2);
    }
    Ok(())
}

#[test]
fn a_gray_stop_takes_the_hue_of_each_neighbor() -> Result<()> {
    let mut ctx = fill_with(&create_gradient(&["red", "white", "blue"], ColorInterpolationMethod::Hwb)?);
    assert_pixel(&mut ctx, (100, 0), [255, 128, 128, 255], 1);
    assert_pixel(&mut ctx, (300, 0), [128, 128, 255, 255], 1);
    Ok(())
}

#[test]
fn the_default_method_follows_the_syntax_of_the_stops() -> Result<()> {
    let mut gradient = Gradient::linear(0, 0, 1, 0)?;
    gradient.add_color_stop(0, "red".parse()?)?;
    assert_eq!(gradient.color_interpolation_method(), ColorInterpolationMethod::Srgb);
    assert_eq!(gradient.hue_interpolation_method(), HueInterpolationMethod::Shorter);
    gradient.add_color_stop(1, "lab(50 0 0)".parse()?)?;
    assert_eq!(gradient.color_interpolation_method(), ColorInterpolationMethod::Oklab);
    Ok(())
}
