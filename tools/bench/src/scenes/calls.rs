//! Calls of the less common methods, each within a square of a given size at a random position.

use super::builder::{SceneBuilder, to_reference};
use super::shapes::{self, add_blob_path, draw_circle};
use serde_json::json;
use std::f64::consts::TAU;

/// Appends to a path within a square, given its origin and size.
pub type PathGenerator = fn(&mut SceneBuilder, (f64, f64), f64);

pub const PATH_GENERATORS: [(&str, PathGenerator); 8] = [
    ("segment", |builder, origin, size| add_random_segment(builder, origin, size, "lineTo", 1)),
    ("triangle", |builder, origin, size| {
        add_random_segment(builder, origin, size, "lineTo", 1);
        builder.call("lineTo", &[origin.0, origin.1 + size]);
        builder.call("closePath", &[]);
    }),
    ("quadratic", |builder, origin, size| add_random_segment(builder, origin, size, "quadraticCurveTo", 2)),
    ("bezier", |builder, origin, size| add_random_segment(builder, origin, size, "bezierCurveTo", 3)),
    ("round-rect", |builder, (x, y), size| builder.call("roundRect", &[x, y, size, size * 0.7, size / 5.0])),
    ("ellipse", |builder, (x, y), size| {
        let radius = size / 2.0;
        let rotation = builder.random.next_in_range(0.0, TAU);
        builder.call("ellipse", &[x + radius, y + radius, radius, radius / 2.0, rotation, 0.0, 7.0]);
    }),
    ("pie", |builder, (x, y), size| {
        let radius = size / 2.0;
        let start = builder.random.next_in_range(0.0, TAU);
        builder.call("moveTo", &[x + radius, y + radius]);
        builder.call("arc", &[x + radius, y + radius, radius, start, start + 4.0]);
        builder.call("closePath", &[]);
    }),
    ("arc-to", |builder, (x, y), size| {
        builder.call("moveTo", &[x, y]);
        builder.call("arcTo", &[x + size, y, x + size, y + size, size / 2.0]);
        builder.call("lineTo", &[x + size, y + size]);
    }),
];

/// Appends one segment with `point_count` random points after its start.
fn add_random_segment(builder: &mut SceneBuilder, (x, y): (f64, f64), size: f64, method: &str, point_count: usize) {
    let numbers = Vec::from_iter(
        [x, y].repeat(point_count + 1).iter().map(|offset| offset + builder.random.next_in_range(0.0, size)),
    );
    builder.call("moveTo", &numbers[..2]);
    builder.call(method, &numbers[2..]);
}

/// Builds a new path, and calls `draw_method`: `fill` or `stroke`.
pub fn draw_path(builder: &mut SceneBuilder, size: f64, add_path: PathGenerator, draw_method: &str) {
    let origin = builder.set_random_color(&format!("{draw_method}Style"), size);
    builder.call("beginPath", &[]);
    add_path(builder, origin, size);
    builder.call(draw_method, &[]);
}

/// Sets the transform to a random translation that keeps a square of `size` inside the canvas.
pub fn translate_randomly(builder: &mut SceneBuilder, size: f64) {
    let (x, y) = builder.pick_position(size);
    builder.call("setTransform", &[1.0, 0.0, 0.0, 1.0, x, y]);
}

/// Fills a square with the current style, which is translated with it.
pub fn fill_square(builder: &mut SceneBuilder, size: f64) {
    translate_randomly(builder, size);
    builder.call("fillRect", &[0.0, 0.0, size, size]);
}

/// Composites a circle with `operation` across the edge of a square.
pub fn composite_circle(builder: &mut SceneBuilder, size: f64, operation: &str) {
    builder.set("globalCompositeOperation", "source-over");
    let (x, y) = builder.set_random_color("fillStyle", size * 1.5);
    builder.call("fillRect", &[x.floor(), y.floor(), size, size]);
    builder.set("globalCompositeOperation", operation);
    builder.set_random_color("fillStyle", 0.0);
    draw_circle(builder, (x + size / 4.0, y), size, "fill");
}

/// Fills a square through a new clip.
pub fn fill_clipped(builder: &mut SceneBuilder, size: f64, add_path: PathGenerator) {
    let (x, y) = builder.set_random_color("fillStyle", size);
    builder.call("save", &[]);
    builder.call("beginPath", &[]);
    add_path(builder, (x, y), size);
    builder.call("clip", &[]);
    builder.call("fillRect", &[x - 2.0, y - 2.0, size + 4.0, size + 4.0]);
    builder.call("restore", &[]);
}

/// Creates `path`, a `Path2D` at the origin.
pub fn create_path(builder: &mut SceneBuilder, size: f64) {
    builder.construct("path", "Path2D", json!([]));
    builder.with_target("path", |builder| add_blob_path(builder, (0.0, 0.0), size));
}

/// Creates `image`, a translucent canvas.
pub fn create_image(builder: &mut SceneBuilder, size: f64) {
    builder.create_canvas("image", size as u32, |image| {
        shapes::fill_aligned_rect(image, size);
        (0..4).for_each(|_| shapes::fill_circle(image, size / 2.0));
    });
}

/// Draws `image` with the numbers that `arguments` computes from a random origin.
pub fn draw_image<const N: usize>(builder: &mut SceneBuilder, size: f64, arguments: impl Fn(f64, f64) -> [f64; N]) {
    let (x, y) = builder.pick_position(size);
    builder.call_with_json(
        "drawImage",
        [to_reference("image")].into_iter().chain(arguments(x, y).map(Into::into)).collect(),
    );
}

pub fn set_font(builder: &mut SceneBuilder, size: f64) {
    builder.set("font", format!("{size}px \"Liberation Sans\""));
}

/// Draws one of `label_count` distinct labels.
pub fn draw_label(builder: &mut SceneBuilder, size: f64, method: &str, label_count: f64) {
    let text = generate_label(builder, label_count);
    let (x, y) = builder.pick_position(size);
    builder.call_with_json(method, json!([text, x, y + size]));
}

pub fn generate_label(builder: &mut SceneBuilder, label_count: f64) -> String {
    format!("{:.1} k", builder.random.next_in_range(0.0, label_count).floor() / 10.0)
}
