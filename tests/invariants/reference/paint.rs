//! The color of a paint at a point.

use super::composite::Rgba;
use super::{Matrix, Point};
use crate::calls::{Paint, get_test_image};
use lyon_geom::{point, vector};
use scumble::Repetition;
use std::array::from_fn;
use std::f64::consts::TAU;

pub fn evaluate_paint(paint: &Paint, transform: &Matrix, is_smooth: bool, pixel: Point) -> Rgba {
    let position = transform.inverse().unwrap().transform_point(pixel);
    let (offset, stops) = match *paint {
        Paint::Color(rgba) => return premultiply_color(rgba.map(f64::from)),
        Paint::Pattern(repetition, matrix) => {
            return sample_pattern(repetition, is_smooth, &Matrix::from_array(matrix).then(transform), pixel);
        }
        Paint::Linear([x0, y0, x1, y1], ref stops) => {
            let line = vector(x1 - x0, y1 - y0);
            ((position - point(x0, y0)).dot(line) / line.square_length(), stops)
        }
        Paint::Radial(circles, ref stops) => (solve_radial_offset(position, circles), stops),
        Paint::Conic([angle, x, y], ref stops) => {
            ((((position.y - y).atan2(position.x - x) - angle) / TAU).rem_euclid(1.0), stops)
        }
    };
    if !offset.is_finite() {
        return [0.0; 4];
    }
    // Of stops at one offset, these are the last added and the first.
    let before = stops.iter().filter(|stop| stop.0 <= offset).max_by(|a, b| a.0.total_cmp(&b.0));
    let after = stops.iter().filter(|stop| stop.0 > offset).min_by(|a, b| a.0.total_cmp(&b.0));
    let before = before.or(after).unwrap();
    let after = after.unwrap_or(before);
    let weight = if after.0 > before.0 { (offset - before.0) / (after.0 - before.0) } else { 0.0 };
    premultiply_color(from_fn(|channel| {
        f64::from(before.1[channel]) * (1.0 - weight) + f64::from(after.1[channel]) * weight
    }))
}

fn premultiply_color([red, green, blue, alpha]: [f64; 4]) -> Rgba {
    [red, green, blue, 255.0].map(|channel| channel * alpha / (255.0 * 255.0))
}

/// The offset of the last circle with a positive radius that passes through a point, or NaN.
fn solve_radial_offset(position: Point, [x0, y0, r0, x1, y1, r1]: [f64; 6]) -> f64 {
    let from = position - point(x0, y0);
    let center_delta = vector(x1 - x0, y1 - y0);
    let radius_delta = r1 - r0;
    let a = center_delta.square_length() - radius_delta * radius_delta;
    let b = from.dot(center_delta) + r0 * radius_delta;
    let c = from.square_length() - r0 * r0;
    let root = (b * b - a * c).sqrt();
    let offsets = if a.abs() < 1e-9 { [c / (2.0 * b); 2] } else { [(b - root) / a, (b + root) / a] };
    offsets.into_iter().filter(|offset| r0 + offset * radius_delta >= 0.0).fold(f64::NAN, f64::max)
}

/// The length of the mipmap along one axis: the image is halved for as long as it stays at least as long as it is drawn.
fn compute_mipmap_length(image_length: u32, scale: f64) -> u32 {
    let drawn_length = ((f64::from(image_length) * scale - 1e-3).ceil() as u32).clamp(1, image_length);
    image_length.div_ceil(1 << (image_length / drawn_length).ilog2())
}

/// The image pixels under mipmap pixel `index` along one axis, each with the fraction of it that they cover.
fn list_footprint(index: f64, image_length: u32, mipmap_length: u32) -> impl Iterator<Item = (usize, f64)> {
    let ratio = f64::from(image_length) / f64::from(mipmap_length);
    let start = index * ratio;
    let weights = (0..image_length).map(f64::from).map(move |x| ((x + 1.0).min(start + ratio) - x.max(start)) / ratio);
    weights.enumerate().filter(|&(_, weight)| weight > 0.0)
}

fn sample_pattern(repetition: Repetition, is_smooth: bool, transform: &Matrix, pixel: Point) -> Rgba {
    let pixels = get_test_image().pixels();
    let scales = [transform.m11.hypot(transform.m12), transform.m21.hypot(transform.m22)];
    let [width, height] = if is_smooth && scales[0].min(scales[1]) < 0.5 {
        [compute_mipmap_length(pixels.width(), scales[0]), compute_mipmap_length(pixels.height(), scales[1])]
    } else {
        [pixels.width(), pixels.height()]
    };
    let position = transform.inverse().unwrap().transform_point(pixel);
    let position: Point = point(
        position.x * (f64::from(width) / f64::from(pixels.width())),
        position.y * (f64::from(height) / f64::from(pixels.height())),
    );
    let get_texel = |x: f64, y: f64| {
        let wrap_coordinate = |position: f64, size: u32, axis_repetition: Repetition| {
            let is_tiled = repetition == axis_repetition || repetition == Repetition::Repeat;
            (is_tiled || (0.0..f64::from(size)).contains(&position)).then(|| position.rem_euclid(size.into()))
        };
        let texel = wrap_coordinate(x, width, Repetition::RepeatX).zip(wrap_coordinate(y, height, Repetition::RepeatY));
        let mut average = [0.0; 4];
        let Some((x, y)) = texel else { return average };
        for (row_index, row_weight) in list_footprint(y, pixels.height(), height) {
            let row = pixels.rows().nth(row_index).unwrap();
            for (column, weight) in list_footprint(x, pixels.width(), width) {
                average = from_fn(|channel| {
                    average[channel] + f64::from(row[column * 4 + channel]) / 255.0 * weight * row_weight
                });
            }
        }
        average
    };
    if !is_smooth {
        return get_texel(position.x.floor(), position.y.floor());
    }
    let lerp = |a: Rgba, b: Rgba, weight: f64| from_fn(|channel| a[channel] + (b[channel] - a[channel]) * weight);
    let left = (position.x - 0.5).floor();
    let top = (position.y - 0.5).floor();
    let sample_row = |y: f64| lerp(get_texel(left, y), get_texel(left + 1.0, y), position.x - 0.5 - left);
    lerp(sample_row(top), sample_row(top + 1.0), position.y - 0.5 - top)
}
