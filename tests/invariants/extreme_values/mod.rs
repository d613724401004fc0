//! Very large, very small and very many values. Every pixel is compared with the exact geometry.

mod counts;
mod dashes;
mod effects;
mod fills;
mod paints;
mod strokes;
mod transforms;

use crate::support::{PixelBuffer, create_context};
use scumble::{Context, Result};

/// Beyond the limits of `i16`, `f32`'s fractions, `i32`, `f64`'s fractions, `i64`, `f32`, and the square of an `f64`.
const HUGE: &[f64] = &[1e5, 1e7, 1e10, 1e12, 1e17, 1e20, 1e39, 1e101, 1e160, 1e300];
/// Those that still resolve a fraction of a pixel.
const LARGE: &[f64] = HUGE.split_at(4).0;

/// Checks that, for each of `values`, `draw` gives a 100 x 100 canvas the alpha that `expected_alpha` gives its points.
#[track_caller]
fn assert_coverage<Alpha: Into<f64>>(
    values: &[f64],
    draw: impl Fn(&mut Context, f64) -> Result<()>,
    expected_alpha: impl Fn(f64, f64) -> Alpha,
) {
    const SAMPLE_COUNT: u32 = 64;
    const INTERIOR_TOLERANCE: f64 = 8.0;
    const EDGE_TOLERANCE: f64 = 32.0;
    /// A pixel that differs from a neighbor by this much is at an edge.
    const MIN_EDGE_CONTRAST: f64 = 4.0;
    let integrate_pixel = |x: u32, y: u32| {
        let to_coordinate =
            |pixel: u32, sample: u32| f64::from(pixel) + (f64::from(sample) + 0.5) / f64::from(SAMPLE_COUNT);
        // An N-rooks lattice: no two samples share a row or a column.
        let samples = (0..SAMPLE_COUNT)
            .map(|index| expected_alpha(to_coordinate(x, index), to_coordinate(y, index * 19 % SAMPLE_COUNT)).into());
        samples.sum::<f64>() / f64::from(SAMPLE_COUNT)
    };
    let expected: Vec<f64> = (0..100 * 100).map(|index| integrate_pixel(index % 100, index / 100) * 255.0).collect();
    let get_tolerance = |index: usize| {
        let neighbors = [index.wrapping_sub(100), index.wrapping_sub(1), index + 1, index + 100];
        let mut alphas = neighbors.into_iter().filter_map(|neighbor| expected.get(neighbor));
        if alphas.all(|alpha| (alpha - expected[index]).abs() < MIN_EDGE_CONTRAST) {
            INTERIOR_TOLERANCE
        } else {
            EDGE_TOLERANCE
        }
    };
    let find_failure = |&value: &f64| {
        let mut ctx = create_context((100, 100));
        draw(&mut ctx, value).unwrap();
        let pixels = PixelBuffer::from_context(&mut ctx).pixels;
        let is_mismatch = |&index: &usize| (f64::from(pixels[index][3]) - expected[index]).abs() > get_tolerance(index);
        let mismatches: Vec<_> = (0..expected.len()).filter(is_mismatch).collect();
        let &index = mismatches.get(mismatches.len() / 2)?;
        Some(format!(
            "with value {value:e}, {} pixels differ: expected alpha {:.0} at {:?}, got {}",
            mismatches.len(),
            expected[index],
            (index % 100, index / 100),
            pixels[index][3]
        ))
    };
    let failures: Vec<_> = values.iter().filter_map(find_failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Declares a test for each `name: values, |ctx, value| { calls } => |x, y| expected_alpha;`.
macro_rules! coverage_tests {
    ($($name:ident: $values:expr, |$ctx:ident, $value:pat_param| { $($calls:tt)* } => $expected_alpha:expr;)*) => {$(
        #[test]
        fn $name() {
            let draw = |$ctx: &mut scumble::Context, $value: f64| {
                $($calls)*
                Ok(())
            };
            super::assert_coverage($values, draw, $expected_alpha);
        }
    )*};
}

use coverage_tests;

/// Adds a subpath of lines.
fn add_polyline(ctx: &mut Context, points: &[(f64, f64)]) {
    ctx.move_to(points[0].0, points[0].1);
    points[1..].iter().for_each(|&(x, y)| ctx.line_to(x, y));
}

fn is_in_range(value: f64, min: impl Into<f64>, max: impl Into<f64>) -> bool {
    (min.into()..max.into()).contains(&value)
}

/// The distance from the center of the canvas.
fn distance_from_center(x: f64, y: f64) -> f64 {
    (x - 50.0).hypot(y - 50.0)
}
