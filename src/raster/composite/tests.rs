//! Checks every operator against the standard's formulas, through every loop and at every SIMD level.

use super::{Block, Rows, Source, composite_block};
use crate::simd::{MAX_LANES, dispatch, list_simd_levels};
use crate::style::CompositeOperation::{self, *};
use fearless_simd::Level;
use std::array::from_fn;

/// Wide enough for the row-major loop, and not a multiple of any vector's width.
const WIDTH: usize = 67;
/// Three products that are each rounded to nearest.
const MAX_ERROR: f64 = 1.55;

type Rgb = [f64; 3];

/// A row of valid premultiplied pixels, with padding. Boundary values are frequent.
fn generate_row(random: &mut fastrand::Rng) -> Vec<u32> {
    let mut generate_byte = |max: u8| match random.u8(..6) {
        0 => 0,
        1 => max,
        2 => random.u8(..=max.min(12)),
        _ => random.u8(..=max),
    };
    let generate_pixel = |_| {
        let alpha = generate_byte(255);
        u32::from_le_bytes([generate_byte(alpha), generate_byte(alpha), generate_byte(alpha), alpha])
    };
    (0..WIDTH + MAX_LANES).map(generate_pixel).collect()
}

fn to_source(pixels: &[u32]) -> Source<'_> {
    Source::Pixels(Rows { values: pixels, stride: 0 })
}

/// Asserts that all SIMD levels agree, that the result is valid, and that the padding is unchanged.
fn composite_row(
    operation: CompositeOperation,
    destination: &[u32],
    source: Source<'_>,
    opacity: u8,
    coverage: Option<u8>,
) -> Vec<u32> {
    let coverage = coverage.map(|coverage| [coverage; WIDTH + MAX_LANES]);
    let composite_at_level = |level: Level| {
        let mut pixels = destination.to_vec();
        let block = Block { pixels: &mut pixels, stride: WIDTH, width: WIDTH, height: 1 };
        let coverage = coverage.as_ref().map(|values| Rows { values, stride: 0 });
        dispatch!(level, simd => composite_block(simd, operation, block, source, opacity, coverage));
        pixels
    };
    let mut results: Vec<_> = list_simd_levels().into_iter().map(composite_at_level).collect();
    results.dedup();
    assert_eq!(results.len(), 1, "SIMD levels disagree on {operation}");
    let result = results.remove(0);
    assert_eq!(result[WIDTH..], destination[WIDTH..], "{operation} wrote beyond the block");
    for [red, green, blue, alpha] in result.iter().map(|pixel| pixel.to_le_bytes()) {
        assert!(red.max(green).max(blue) <= alpha, "{operation} gave {:?}", [red, green, blue, alpha]);
    }
    result
}

/// The exact result, from 0 to 255.
fn compute_expected(operation: CompositeOperation, source: u32, destination: u32) -> [f64; 4] {
    let [s, d] = [source, destination].map(|pixel| pixel.to_le_bytes().map(f64::from));
    let [sa, da] = [s[3] / 255.0, d[3] / 255.0];
    let sum = |source_factor: f64, destination_factor: f64| -> [f64; 4] {
        from_fn(|index| (s[index] * source_factor + d[index] * destination_factor).min(255.0))
    };
    match operation {
        SourceOver => sum(1.0, 1.0 - sa),
        SourceIn => sum(da, 0.0),
        SourceOut => sum(1.0 - da, 0.0),
        SourceAtop => sum(da, 1.0 - sa),
        DestinationOver => sum(1.0 - da, 1.0),
        DestinationIn => sum(0.0, sa),
        DestinationOut | Clear => sum(0.0, 1.0 - sa),
        DestinationAtop => sum(1.0 - da, sa),
        Lighter => sum(1.0, 1.0),
        Copy => sum(1.0, 0.0),
        Xor => sum(1.0 - da, 1.0 - sa),
        _ => {
            let [cs, cb] = [s, d].map(|pixel| from_fn(|index| pixel[index] / pixel[3].max(1.0)));
            let blended = blend_colors(operation, cs, cb);
            let exclusive = sum(1.0 - da, 1.0 - sa);
            from_fn(|index| exclusive[index] + 255.0 * sa * da * blended.get(index).unwrap_or(&1.0))
        }
    }
}

fn blend_colors(mode: CompositeOperation, cs: Rgb, cb: Rgb) -> Rgb {
    let get_range = |[red, green, blue]: Rgb| (red.min(green).min(blue), red.max(green).max(blue));
    let get_luminosity = |[red, green, blue]: Rgb| 0.3 * red + 0.59 * green + 0.11 * blue;
    let copy_saturation = |color: Rgb, reference: Rgb| {
        let (min, max) = get_range(color);
        let (reference_min, reference_max) = get_range(reference);
        color.map(
            |channel| if max > min { (channel - min) * (reference_max - reference_min) / (max - min) } else { 0.0 },
        )
    };
    let copy_luminosity = |color: Rgb, reference: Rgb| {
        let luminosity = get_luminosity(reference);
        let chroma = color.map(|channel| channel - get_luminosity(color));
        let (min, max) = get_range(chroma);
        let scale = (luminosity / (-min).max(1e-12)).min((1.0 - luminosity) / max.max(1e-12)).min(1.0);
        chroma.map(|channel| luminosity + channel * scale)
    };
    match mode {
        Hue => copy_luminosity(copy_saturation(cs, cb), cb),
        Saturation => copy_luminosity(copy_saturation(cb, cs), cb),
        Color => copy_luminosity(cs, cb),
        Luminosity => copy_luminosity(cb, cs),
        _ => from_fn(|index| blend_channels(mode, cs[index], cb[index])),
    }
}

fn blend_channels(mode: CompositeOperation, cs: f64, cb: f64) -> f64 {
    match mode {
        Multiply => cb * cs,
        Screen => cb + cs - cb * cs,
        Overlay => blend_channels(HardLight, cb, cs),
        Darken => cb.min(cs),
        Lighten => cb.max(cs),
        ColorDodge => (cb / (1.0 - cs).max(1e-12)).min(1.0),
        ColorBurn => 1.0 - ((1.0 - cb) / cs.max(1e-12)).min(1.0),
        HardLight if cs <= 0.5 => cb * 2.0 * cs,
        HardLight => 1.0 - 2.0 * (1.0 - cb) * (1.0 - cs),
        SoftLight if cs <= 0.5 => cb - (1.0 - 2.0 * cs) * cb * (1.0 - cb),
        SoftLight => {
            let lightened = if cb <= 0.25 { ((16.0 * cb - 12.0) * cb + 4.0) * cb } else { cb.sqrt() };
            cb + (2.0 * cs - 1.0) * (lightened - cb)
        }
        Difference => (cb - cs).abs(),
        Exclusion => cb + cs - 2.0 * cb * cs,
        _ => unreachable!("{mode} is not a separable blend mode"),
    }
}

/// Calls `check` with each operator, on random rows of source and destination pixels.
fn for_each_case(check: impl Fn(CompositeOperation, &[u32], &[u32])) {
    let mut random = fastrand::Rng::with_seed(1);
    for &operation in CompositeOperation::ALL {
        for _ in 0..16 {
            check(operation, &generate_row(&mut random), &generate_row(&mut random));
        }
    }
}

#[test]
fn every_operator_matches_the_standard_formula() {
    for_each_case(|operation, source, destination| {
        let color_row = [source[0]; WIDTH];
        for (source, source_pixels) in [(to_source(source), source), (Source::Color(source[0]), &color_row)] {
            let result = composite_row(operation, destination, source, 255, None);
            for x in 0..WIDTH {
                let expected = compute_expected(operation, source_pixels[x], destination[x]);
                let actual = result[x].to_le_bytes();
                assert!(
                    (0..4).all(|index| (f64::from(actual[index]) - expected[index]).abs() <= MAX_ERROR),
                    "{operation} of {:?} onto {:?}: expected {expected:?}, got {actual:?}",
                    source_pixels[x].to_le_bytes(),
                    destination[x].to_le_bytes(),
                );
            }
        }
    });
}

#[test]
fn uniform_and_per_pixel_coverage_give_the_same_bytes() {
    for_each_case(|operation, source, destination| {
        for source in [to_source(source), Source::Color(source[0])] {
            for coverage in [3, 140, 255] {
                let uniform = composite_row(operation, destination, source, coverage, None);
                let per_pixel = composite_row(operation, destination, source, 255, Some(coverage));
                assert_eq!(uniform, per_pixel, "{operation} with coverage {coverage}");
            }
        }
    });
}

#[test]
fn a_transparent_source_does_not_change_the_destination_of_a_bounded_operator() {
    for_each_case(|operation, source, destination| {
        if !super::is_unbounded(operation) {
            for source in [to_source(source), Source::Color(source[0])] {
                assert_eq!(composite_row(operation, destination, source, 255, Some(0)), destination, "{operation}");
            }
            for source in [to_source(&[0; WIDTH + MAX_LANES]), Source::Color(0)] {
                assert_eq!(composite_row(operation, destination, source, 255, None), destination, "{operation}");
            }
        }
    });
}

#[test]
fn source_over_preserves_opaque_alpha_and_equals_copy_onto_transparent_pixels() {
    let mut random = fastrand::Rng::with_seed(1);
    let transparent = [0; WIDTH + MAX_LANES];
    for opacity in [1, 10, 128, 255].repeat(50) {
        let source = generate_row(&mut random);
        let opaque: Vec<_> = generate_row(&mut random).iter().map(|pixel| pixel | 0xff00_0000).collect();
        for source in [to_source(&source), Source::Color(source[0])] {
            let copy = composite_row(Copy, &transparent, source, opacity, None);
            assert_eq!(composite_row(SourceOver, &transparent, source, opacity, None), copy);
            assert!(composite_row(SourceOver, &opaque, source, opacity, None).iter().all(|pixel| pixel >> 24 == 255));
        }
    }
}
