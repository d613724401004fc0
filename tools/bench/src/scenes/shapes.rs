//! Shapes of a given size, each with a random position and color.

use super::builder::SceneBuilder;
use std::f64::consts::TAU;

pub type DrawShape = fn(&mut SceneBuilder, f64);

pub fn fill_aligned_rect(builder: &mut SceneBuilder, size: f64) {
    let (x, y) = builder.set_random_color("fillStyle", size);
    builder.call("fillRect", &[x.floor(), y.floor(), size, size]);
}

pub fn fill_rect(builder: &mut SceneBuilder, size: f64) {
    let (x, y) = builder.set_random_color("fillStyle", size);
    builder.call("fillRect", &[x, y, size, size]);
}

pub fn fill_rotated_rect(builder: &mut SceneBuilder, size: f64) {
    let (x, y) = builder.set_random_color("fillStyle", size);
    builder.set_random_rotation(x + size / 2.0, y + size / 2.0);
    builder.call("fillRect", &[-size / 2.0, -size / 2.0, size, size]);
}

/// Builds the circle inscribed in a square, and calls `draw_method`.
pub fn draw_circle(builder: &mut SceneBuilder, (x, y): (f64, f64), size: f64, draw_method: &str) {
    builder.call("beginPath", &[]);
    builder.call("arc", &[x + size / 2.0, y + size / 2.0, size / 2.0, 0.0, TAU]);
    builder.call(draw_method, &[]);
}

pub fn fill_circle(builder: &mut SceneBuilder, size: f64) {
    let origin = builder.set_random_color("fillStyle", size);
    draw_circle(builder, origin, size, "fill");
}

pub fn stroke_circle(builder: &mut SceneBuilder, size: f64) {
    let origin = builder.set_random_color("strokeStyle", size);
    builder.set("lineWidth", 2.0);
    draw_circle(builder, origin, size, "stroke");
}

/// Builds a self-intersecting path through random points of a square.
pub fn add_random_path(builder: &mut SceneBuilder, style: &str, size: f64, point_count: usize) {
    let (x, y) = builder.set_random_color(style, size);
    builder.call("beginPath", &[]);
    for index in 0..point_count {
        let point = [x, y].map(|start| start + builder.random.next_in_range(0.0, size));
        builder.call(if index == 0 { "moveTo" } else { "lineTo" }, &point);
    }
}

pub fn fill_polygon(builder: &mut SceneBuilder, size: f64, vertex_count: usize) {
    add_random_path(builder, "fillStyle", size, vertex_count);
    builder.call("fill", &[]);
}

pub fn stroke_polyline(builder: &mut SceneBuilder, size: f64, width: f64) {
    builder.set("lineWidth", width);
    add_random_path(builder, "strokeStyle", size, 10);
    builder.call("stroke", &[]);
}

/// Appends a closed Catmull-Rom spline of eight cubics.
pub fn add_blob_path(builder: &mut SceneBuilder, (x, y): (f64, f64), size: f64) {
    let knots: [[f64; 2]; 8] = std::array::from_fn(|index| {
        let (sin, cos) = (index as f64 * TAU / 8.0).sin_cos();
        let radius = size * builder.random.next_in_range(0.2, 0.5);
        [x + size / 2.0 + cos * radius, y + size / 2.0 + sin * radius]
    });
    builder.call("moveTo", &knots[1]);
    for index in 0..8 {
        let [before, from, to, after] = [0, 1, 2, 3].map(|step| knots[(index + step) % 8]);
        let [x1, y1] = [0, 1].map(|axis| from[axis] + (to[axis] - before[axis]) / 6.0);
        let [x2, y2] = [0, 1].map(|axis| to[axis] - (after[axis] - from[axis]) / 6.0);
        builder.call("bezierCurveTo", &[x1, y1, x2, y2, to[0], to[1]]);
    }
}

pub fn fill_blob(builder: &mut SceneBuilder, size: f64) {
    let origin = builder.set_random_color("fillStyle", size);
    builder.call("beginPath", &[]);
    add_blob_path(builder, origin, size);
    builder.call("fill", &[]);
}

/// Strokes a mean-reverting random walk across the whole canvas.
pub fn stroke_random_walk(builder: &mut SceneBuilder, point_count: u32, step: f64, width: f64) {
    builder.set_random_color("strokeStyle", 0.0);
    builder.set("lineWidth", width);
    builder.call("beginPath", &[]);
    let mut y = 0.0;
    for index in 0..point_count {
        y = y * 0.999 + builder.random.next_in_range(-step, step);
        builder
            .call("lineTo", &[builder.width * f64::from(index) / f64::from(point_count - 1), builder.height / 2.0 + y]);
    }
    builder.call("stroke", &[]);
}

/// Fills translucent stripes across the canvas, as the destination for an operator.
pub fn fill_backdrop(builder: &mut SceneBuilder) {
    builder.set("globalCompositeOperation", "source-over");
    for stripe in 0..8 {
        builder.set_random_color("fillStyle", 0.0);
        builder.call("fillRect", &[0.0, f64::from(stripe) * 96.0, builder.width, 64.0]);
    }
}
