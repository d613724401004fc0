//! The formulas of Compositing and Blending Level 1.

use scumble::CompositeOperation::{self, *};
use std::array::from_fn;

/// Premultiplied, from 0 to 1.
pub type Rgba = [f64; 4];
type Rgb = [f64; 3];

pub fn composite_pixel(operation: CompositeOperation, source: Rgba, backdrop: Rgba) -> Rgba {
    let source_alpha = source[3];
    let backdrop_alpha = backdrop[3];
    let (source_factor, backdrop_factor) = match operation {
        SourceOver => (1.0, 1.0 - source_alpha),
        SourceIn => (backdrop_alpha, 0.0),
        SourceOut => (1.0 - backdrop_alpha, 0.0),
        SourceAtop => (backdrop_alpha, 1.0 - source_alpha),
        DestinationOver => (1.0 - backdrop_alpha, 1.0),
        DestinationIn => (0.0, source_alpha),
        DestinationOut | Clear => (0.0, 1.0 - source_alpha),
        DestinationAtop => (1.0 - backdrop_alpha, source_alpha),
        Lighter => (1.0, 1.0),
        Copy => (1.0, 0.0),
        Xor => (1.0 - backdrop_alpha, 1.0 - source_alpha),
        _ => {
            let unpremultiply = |rgba: Rgba| from_fn(|index| if rgba[3] > 0.0 { rgba[index] / rgba[3] } else { 0.0 });
            let [red, green, blue] = blend_colors(operation, unpremultiply(source), unpremultiply(backdrop));
            let disjoint = composite_pixel(Xor, source, backdrop);
            let blended = [red, green, blue, 1.0];
            return from_fn(|index| disjoint[index] + blended[index] * source_alpha * backdrop_alpha);
        }
    };
    from_fn(|index| (source[index] * source_factor + backdrop[index] * backdrop_factor).min(1.0))
}

fn blend_colors(mode: CompositeOperation, source: Rgb, backdrop: Rgb) -> Rgb {
    match mode {
        Hue => with_luminosity(with_saturation(source, compute_saturation(backdrop)), compute_luminosity(backdrop)),
        Saturation => {
            with_luminosity(with_saturation(backdrop, compute_saturation(source)), compute_luminosity(backdrop))
        }
        Color => with_luminosity(source, compute_luminosity(backdrop)),
        Luminosity => with_luminosity(backdrop, compute_luminosity(source)),
        _ => from_fn(|index| blend_channel(mode, source[index], backdrop[index])),
    }
}

fn blend_channel(mode: CompositeOperation, s: f64, b: f64) -> f64 {
    match mode {
        Multiply => s * b,
        Screen => s + b - s * b,
        Overlay => blend_channel(HardLight, b, s),
        Darken => s.min(b),
        Lighten => s.max(b),
        ColorDodge if b == 0.0 => 0.0,
        ColorDodge => (b / (1.0 - s)).min(1.0),
        ColorBurn if b == 1.0 => 1.0,
        ColorBurn => 1.0 - ((1.0 - b) / s).min(1.0),
        HardLight if s <= 0.5 => blend_channel(Multiply, 2.0 * s, b),
        HardLight => blend_channel(Screen, 2.0 * s - 1.0, b),
        SoftLight if s <= 0.5 => b - (1.0 - 2.0 * s) * b * (1.0 - b),
        SoftLight if b <= 0.25 => b + (2.0 * s - 1.0) * (((16.0 * b - 12.0) * b + 4.0) * b - b),
        SoftLight => b + (2.0 * s - 1.0) * (b.sqrt() - b),
        Difference => (s - b).abs(),
        Exclusion => s + b - 2.0 * s * b,
        _ => unreachable!("{mode} does not blend channel by channel"),
    }
}

fn find_min_max([red, green, blue]: Rgb) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn compute_luminosity([red, green, blue]: Rgb) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn compute_saturation(color: Rgb) -> f64 {
    find_min_max(color).1 - find_min_max(color).0
}

fn with_saturation(color: Rgb, target: f64) -> Rgb {
    let (min, max) = find_min_max(color);
    color.map(|channel| if max > min { (channel - min) * target / (max - min) } else { 0.0 })
}

fn with_luminosity(color: Rgb, target: f64) -> Rgb {
    let shifted = color.map(|channel| channel + target - compute_luminosity(color));
    let scale = match find_min_max(shifted) {
        (min, _) if min < -1e-12 => target / (target - min),
        (_, max) if max > 1.0 + 1e-12 => (1.0 - target) / (max - target),
        _ => 1.0,
    };
    shifted.map(|channel| target + (channel - target) * scale)
}
