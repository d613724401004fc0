//! The scenes of the headline figure, each a few milliseconds of work for Blend2D.

use super::SceneFactory;
use super::builder::{SceneBuilder, to_reference};
use super::shapes::{
    self, DrawShape, draw_circle, fill_aligned_rect, fill_circle, fill_polygon, fill_rect, stroke_circle,
    stroke_polyline,
};
use serde_json::json;

/// A name, a function that draws one shape, and pairs of a size and a count.
type Family = (&'static str, DrawShape, &'static [(u32, usize)]);

const FAMILIES: [Family; 10] = [
    ("rect-aligned", fill_aligned_rect, &[(8, 60_000), (32, 30_000), (256, 1_000)]),
    ("rect-fractional", fill_rect, &[(8, 40_000), (128, 3_000)]),
    ("rect-rotated", shapes::fill_rotated_rect, &[(32, 6_000), (256, 600)]),
    ("circle", fill_circle, &[(8, 15_000), (32, 5_000), (128, 1_200), (256, 500)]),
    ("polygon10", |builder, size| fill_polygon(builder, size, 10), &[(8, 10_000), (32, 4_000), (128, 1_000)]),
    ("polygon40", |builder, size| fill_polygon(builder, size, 40), &[(32, 1_500), (256, 200)]),
    ("blob", shapes::fill_blob, &[(32, 4_000), (128, 1_200)]),
    ("stroke-circle", stroke_circle, &[(8, 5_000), (128, 1_000)]),
    ("polyline-1px", |builder, size| stroke_polyline(builder, size, 1.0), &[(32, 2_000), (256, 400)]),
    ("polyline-4px", |builder, size| stroke_polyline(builder, size, 4.0), &[(32, 2_000), (256, 400)]),
];

const BOUNDED_OPERATIONS: &str =
    "source-over source-atop destination-over destination-out xor lighter multiply screen overlay hue";
const UNBOUNDED_OPERATIONS: &str = "source-in source-out destination-in destination-atop copy";

pub fn list_factories() -> Vec<SceneFactory> {
    let mut factories = vec![];
    for (name, draw, sizes) in FAMILIES {
        factories.extend(sizes.iter().map(|&(size, count)| {
            SceneFactory::new(format!("{name}-{size:03}"), move |builder| {
                (0..count).for_each(|_| draw(builder, size.into()))
            })
        }));
    }
    factories.push(SceneFactory::new("line-chart-100k", |builder| {
        builder.alpha_range = (1.0, 1.0);
        shapes::stroke_random_walk(builder, 100_000, 6.0, 1.0);
    }));
    factories.extend(
        BOUNDED_OPERATIONS
            .split(' ')
            .map(|name| SceneFactory::new(format!("op-{name}"), |builder| draw_bounded_operation(builder, name))),
    );
    factories.extend(
        UNBOUNDED_OPERATIONS
            .split(' ')
            .map(|name| SceneFactory::new(format!("whole-{name}"), |builder| draw_unbounded_operation(builder, name))),
    );
    factories.extend([
        SceneFactory::new("paint-linear-128", |builder| {
            draw_gradients(builder, "createLinearGradient", &[0.0, 10.0, 128.0, 100.0])
        }),
        SceneFactory::new("paint-radial-128", |builder| {
            draw_gradients(builder, "createRadialGradient", &[64.0, 64.0, 0.0, 64.0, 64.0, 80.0]);
        }),
        SceneFactory::new("paint-image-scaled-128", |builder| {
            draw_images(builder, |builder, x, y| {
                builder.call_with_json("drawImage", json!([to_reference("tile"), x, y, 128, 128]))
            });
        }),
        SceneFactory::new("paint-image-rotated-128", |builder| {
            draw_images(builder, |builder, x, y| {
                builder.set("fillStyle", to_reference("pattern"));
                builder.set_random_rotation(x + 64.0, y + 64.0);
                builder.call("fillRect", &[-64.0, -64.0, 128.0, 128.0]);
            });
        }),
        SceneFactory::new("overdraw-opaque", |builder| {
            builder.alpha_range = (1.0, 1.0);
            (0..500).for_each(|_| [fill_rect, fill_circle].iter().for_each(|draw| draw(builder, 256.0)));
        }),
        create_small_scene_factory(),
    ]);
    factories
}

/// Eight draws on a small transparent canvas.
pub fn create_small_scene_factory() -> SceneFactory {
    let draw = |builder: &mut SceneBuilder| {
        let size = builder.height / 2.0;
        builder.alpha_range = (1.0, 1.0);
        [fill_aligned_rect, fill_aligned_rect, fill_circle, fill_circle].iter().for_each(|draw| draw(builder, size));
        fill_polygon(builder, size, 3);
        stroke_circle(builder, size);
        builder.alpha_range = (0.5, 0.5);
        fill_rect(builder, size);
        builder.set("globalCompositeOperation", "xor");
        fill_circle(builder, size);
    };
    SceneFactory::new("small-picture", draw).with_size(450, 200)
}

/// Draws circles on a backdrop that is redrawn periodically, so that the destination never becomes transparent.
fn draw_bounded_operation(builder: &mut SceneBuilder, operation: &str) {
    for _ in 0..4 {
        shapes::fill_backdrop(builder);
        builder.set("globalCompositeOperation", operation);
        (0..500).for_each(|_| fill_circle(builder, 64.0));
    }
}

/// Each circle clears the rest of the canvas, so it gets a new backdrop: a square whose edge it straddles.
fn draw_unbounded_operation(builder: &mut SceneBuilder, operation: &str) {
    for _ in 0..100 {
        builder.set("globalCompositeOperation", "source-over");
        let (x, y) = builder.set_random_color("fillStyle", 160.0);
        builder.call("fillRect", &[x.floor(), y.floor(), 128.0, 128.0]);
        builder.set("globalCompositeOperation", operation);
        builder.set_random_color("fillStyle", 0.0);
        draw_circle(builder, (x + 90.0, y + 32.0), 64.0, "fill");
    }
}

/// Fills squares from a pool of 16 gradients.
fn draw_gradients(builder: &mut SceneBuilder, method: &str, numbers: &[f64]) {
    (0..16).for_each(|index| builder.create_gradient(&format!("g{index}"), method, numbers, 3));
    for index in 0..800 {
        let (x, y) = builder.set_random_color("fillStyle", 128.0);
        builder.set("fillStyle", to_reference(&format!("g{}", index % 16)));
        builder.call("setTransform", &[1.0, 0.0, 0.0, 1.0, x, y]);
        builder.call("fillRect", &[0.0, 0.0, 128.0, 128.0]);
    }
}

/// Creates a translucent 96 px image and a pattern of it, and calls `draw` at the origins of random 128 px squares.
fn draw_images(builder: &mut SceneBuilder, draw: fn(&mut SceneBuilder, f64, f64)) {
    builder.create_canvas("tile", 96, |tile| (0..60).for_each(|_| fill_circle(tile, 32.0)));
    builder.call_and_bind("pattern", "createPattern", json!([to_reference("tile"), "repeat"]));
    for _ in 0..300 {
        let (x, y) = builder.set_random_color("fillStyle", 128.0);
        draw(builder, x, y);
    }
}
