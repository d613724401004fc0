//! Linear, radial and conic gradients.

use crate::support::assert_pixel;
use scumble::{Color, Context, ErrorKind, Gradient, Result};
use std::f64::consts::TAU;

const STOPS: [(f64, [u8; 4]); 4] =
    [(0.1, [255, 0, 40, 255]), (0.45, [0, 200, 90, 30]), (0.6, [10, 20, 255, 200]), (1.0, [250, 250, 0, 128])];
/// Rounding to a byte accounts for 0.5, and fixed-point interpolation for the rest.
const CHANNEL_TOLERANCE: f64 = 0.7;

/// The standard's colour at `offset`, premultiplied.
fn compute_expected_color(offset: f64) -> [f64; 4] {
    let offset = offset.clamp(STOPS[0].0, 1.0);
    let &[(start, from), (end, to)] = STOPS.array_windows().find(|[_, next]| offset <= next.0).unwrap();
    let fraction = (offset - start) / (end - start);
    let [r, g, b, a] = [0, 1, 2, 3].map(|i| f64::from(from[i]) * (1.0 - fraction) + f64::from(to[i]) * fraction);
    [r * a / 255.0, g * a / 255.0, b * a / 255.0, a]
}

/// Asserts that `gradient`, drawn under a skew, has the offsets that `compute_offset` returns.
#[track_caller]
fn assert_matches_formula(mut gradient: Gradient, compute_offset: impl Fn(f64, f64) -> Option<f64>) -> Result<()> {
    // Stops may be added in any order.
    for (offset, rgba) in STOPS.into_iter().rev() {
        gradient.add_color_stop(offset, Color::from_rgba8(rgba))?;
    }
    let mut ctx = Context::new(130, 90)?;
    ctx.set_transform(1.1, 0.2, -0.3, 0.9, 12.3, -4.6);
    ctx.fill_style = gradient.into();
    ctx.fill_rect(-500, -500, 1000, 1000);
    let inverse = ctx.get_transform().inverse().unwrap();
    for (y, row) in ctx.pixels().rows().enumerate() {
        for (x, actual) in row.chunks(4).enumerate() {
            let (u, v) = inverse.transform_point(x as f64 + 0.5, y as f64 + 0.5);
            let expected = compute_offset(u, v).map_or([0.0; 4], compute_expected_color);
            let is_close = actual
                .iter()
                .zip(expected)
                .all(|(&actual, expected)| (f64::from(actual) - expected).abs() < CHANNEL_TOLERANCE);
            assert!(is_close, "the pixel at ({x}, {y}) is {actual:?}, not {expected:?}");
        }
    }
    Ok(())
}

fn fill_with_gradient(width: u32, height: u32, gradient: Gradient) -> Result<Context> {
    let mut ctx = Context::new(width, height)?;
    ctx.fill_style = gradient.into();
    ctx.fill_rect(0, 0, width, height);
    Ok(ctx)
}

#[test]
fn linear_gradients_match_the_standard() -> Result<()> {
    assert_matches_formula(Gradient::linear(10, 20, 110, 70)?, |x, y| {
        Some(((x - 10.0) * 100.0 + (y - 20.0) * 50.0) / 12500.0)
    })
}

#[test]
fn conic_gradients_match_the_standard() -> Result<()> {
    assert_matches_formula(Gradient::conic(-1, 60, 40)?, |x, y| {
        Some((((y - 40.0).atan2(x - 60.0) + 1.0) / TAU).rem_euclid(1.0))
    })
}

#[test]
fn radial_gradients_match_the_standard_for_every_pair_of_circles() -> Result<()> {
    let concentric = [60.0, 40.0, 5.0, 60.0, 40.0, 50.0];
    let nested = [50.0, 30.0, 5.0, 60.0, 40.0, 50.0];
    let shrinking = [60.0, 40.0, 50.0, 70.0, 50.0, 8.0];
    let tangent = [30.0, 40.0, 10.0, 60.0, 40.0, 40.0];
    let disjoint = [20.0, 30.0, 8.0, 90.0, 50.0, 25.0];
    let equal = [30.0, 30.0, 15.0, 90.0, 60.0, 15.0];
    for [x0, y0, r0, x1, y1, r1] in [concentric, nested, shrinking, tangent, disjoint, equal] {
        assert_matches_formula(Gradient::radial(x0, y0, r0, x1, y1, r1)?, |x, y| {
            let [dx, dy, dr]: [f64; 3] = [x1 - x0, y1 - y0, r1 - r0];
            let x = x - x0;
            let y = y - y0;
            // The offset solves a t² - 2 b t + c = 0.
            let a = dx * dx + dy * dy - dr * dr;
            let b = x * dx + y * dy + r0 * dr;
            let c = x * x + y * y - r0 * r0;
            let root = (b * b - a * c).sqrt();
            let offsets = if a == 0.0 { [c / (2.0 * b); 2] } else { [(b + root) / a, (b - root) / a] };
            offsets.into_iter().filter(|offset| r0 + offset * dr >= 0.0).reduce(f64::max)
        })?;
    }
    Ok(())
}

#[test]
fn a_color_map_of_many_stops_matches_its_function_inside_its_cone() -> Result<()> {
    let compute_red = |offset: f64| 127.5 + 127.5 * (offset * 9.0).sin();
    // The circle at offset t is centered at (60 + 80 t, 30), with a radius of 20.
    let mut gradient = Gradient::radial(60, 30, 20, 140, 30, 20)?;
    for offset in (0..=100).map(|stop| f64::from(stop) / 100.0) {
        gradient.add_color_stop(offset, Color::rgb(compute_red(offset).round() as u8, 0, 0))?;
    }
    let mut ctx = fill_with_gradient(200, 60, gradient)?;
    for x in 0..200 {
        let offset = ((f64::from(x) + 0.5 + (400.0 - 0.25f64).sqrt() - 60.0) / 80.0).clamp(0.0, 1.0);
        assert_pixel(&mut ctx, (x, 30), [compute_red(offset).round() as u8, 0, 0, 255], 1);
        assert_pixel(&mut ctx, (x, 5), [0; 4], 0);
    }
    Ok(())
}

#[test]
fn ten_thousand_hard_stops_are_pixel_exact() -> Result<()> {
    // Quadratic, so that the stops are unevenly spaced.
    let compute_edge_x = |index: u32| (index + index * index / 2000) as i32;
    let width = compute_edge_x(5000);
    let mut gradient = Gradient::linear(0, 0, width, 0)?;
    for index in 0..5000 {
        for x in [compute_edge_x(index), compute_edge_x(index + 1)] {
            gradient.add_color_stop(f64::from(x) / f64::from(width), Color::rgb(index as u8, 0, 0))?;
        }
    }
    let mut ctx = fill_with_gradient(width as u32, 2, gradient)?;
    for index in 0..5000 {
        assert_pixel(&mut ctx, (compute_edge_x(index), 1), [index as u8, 0, 0, 255], 0);
        assert_pixel(&mut ctx, (compute_edge_x(index + 1) - 1, 1), [index as u8, 0, 0, 255], 0);
    }
    Ok(())
}

#[test]
fn a_hard_stop_is_exact_at_any_gradient_length() -> Result<()> {
    for half_length in [1e-9, 1.0, 1e12] {
        let mut gradient = Gradient::linear(0, 20.0 - half_length, 0, 20.0 + half_length)?;
        gradient.add_color_stop(0.5, Color::BLACK)?;
        gradient.add_color_stop(0.5, Color::WHITE)?;
        let mut ctx = fill_with_gradient(40, 40, gradient)?;
        assert_pixel(&mut ctx, (33, 19), [0, 0, 0, 255], 0);
        assert_pixel(&mut ctx, (33, 20), [255; 4], 0);
    }
    Ok(())
}

#[test]
fn gradients_without_stops_or_extent_paint_nothing() -> Result<()> {
    assert_pixel(&mut fill_with_gradient(4, 4, Gradient::linear(0, 0, 4, 0)?)?, (2, 2), [0; 4], 0);
    for mut gradient in [Gradient::linear(1, 1, 1, 1)?, Gradient::radial(1, 1, 3, 1, 1, 3)?] {
        gradient.add_color_stop(0, Color::BLACK)?;
        assert_pixel(&mut fill_with_gradient(4, 4, gradient)?, (2, 2), [0; 4], 0);
    }
    Ok(())
}

#[test]
fn a_later_stop_does_not_affect_an_earlier_draw() -> Result<()> {
    let mut ctx = Context::new(20, 10)?;
    let mut gradient = ctx.create_linear_gradient(0, 0, 0, 1)?;
    for (x, color) in [(0, Color::BLACK), (10, Color::WHITE)] {
        gradient.add_color_stop(1, color)?;
        ctx.fill_style = (&gradient).into();
        ctx.fill_rect(x, 0, 10, 10);
    }
    assert_pixel(&mut ctx, (5, 5), [0, 0, 0, 255], 0);
    assert_pixel(&mut ctx, (15, 5), [255; 4], 0);
    Ok(())
}

#[test]
fn errors_name_the_parameter_and_its_value() -> Result<()> {
    let errors = [
        (Gradient::linear(0, f64::NAN, 1, 1).unwrap_err(), "`y0` must be finite, got NaN"),
        (Gradient::radial(0, 0, 1, 0, 0, -2.5).unwrap_err(), "`r1` must not be negative, got -2.5"),
        (Gradient::conic(f64::INFINITY, 0, 0).unwrap_err(), "`start_angle` must be finite, got inf"),
        (
            Gradient::conic(0, 0, 0)?.add_color_stop(1.25, Color::BLACK).unwrap_err(),
            "`offset` must be between 0 and 1, got 1.25",
        ),
    ];
    for (error, expected) in errors {
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
        assert!(error.to_string().contains(expected), "{error}");
    }
    Ok(())
}
