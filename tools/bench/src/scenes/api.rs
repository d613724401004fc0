//! A small and a large scene for every kind of call.

use super::SceneFactory;
use super::builder::{SceneBuilder, to_reference};
use super::calls::{
    self, PathGenerator, create_image, create_path, draw_image, draw_label, draw_path, fill_square, set_font,
    translate_randomly,
};
use super::shapes::{self, add_blob_path, fill_circle, fill_rect};
use scumble::{CompositeOperation, Repetition};
use serde_json::json;
use std::f64::consts::TAU;

const SIZES: [f64; 2] = [12.0, 300.0];

/// The repetition count at each of `SIZES` that takes at least a millisecond.
type Counts = [u32; 2];
const CHEAP_CALL_COUNTS: Counts = [5000, 200];
const EXPENSIVE_CALL_COUNTS: Counts = [1000, 20];

const FILTERS: [&str; 10] = [
    "blur(4px)",
    "brightness(1.3)",
    "contrast(1.3)",
    "drop-shadow(3px 3px 4px black)",
    "grayscale(0.8)",
    "hue-rotate(90deg)",
    "invert(0.8)",
    "opacity(0.6)",
    "saturate(2)",
    "sepia(0.8)",
];

pub fn list_factories() -> Vec<SceneFactory> {
    let mut factories = FactoryList(vec![]);
    for add in [
        add_operator_scenes,
        add_path_scenes,
        add_stroke_style_scenes,
        add_path2d_scenes,
        add_clip_scenes,
        add_paint_scenes,
        add_image_scenes,
        add_effect_scenes,
        add_text_scenes,
        add_image_data_scenes,
        add_state_scenes,
        add_4k_scenes,
    ] {
        add(&mut factories);
    }
    factories.0.extend(super::text::list_factories());
    factories.0
}

struct FactoryList(Vec<SceneFactory>);

/// Adds steps to a scene, given the shape size.
trait StepGenerator: Fn(&mut SceneBuilder, f64) + Copy + 'static {}
impl<F: Fn(&mut SceneBuilder, f64) + Copy + 'static> StepGenerator for F {}

impl FactoryList {
    fn add(&mut self, name: &str, counts: Counts, draw_item: impl StepGenerator) {
        self.add_with_setup(name, counts, |_: &mut SceneBuilder, _| {}, draw_item);
    }

    fn add_with_setup(&mut self, name: &str, counts: Counts, setup: impl StepGenerator, draw_item: impl StepGenerator) {
        self.0.extend(SIZES.into_iter().zip(counts).map(|(size, count)| {
            SceneFactory::new(format!("{name}-{size:03}x{count}"), move |builder| {
                setup(builder, size);
                (0..count).for_each(|_| draw_item(builder, size));
            })
        }));
    }
}

fn add_operator_scenes(factories: &mut FactoryList) {
    for operation in CompositeOperation::ALL.iter().map(|operation| operation.as_str()) {
        factories.add(&format!("op-{operation}"), [500, 50], move |builder, size| {
            calls::composite_circle(builder, size, operation)
        });
    }
}

fn add_path_scenes(factories: &mut FactoryList) {
    for (name, add_path) in calls::PATH_GENERATORS {
        for draw_method in
            ["fill", "stroke"].into_iter().filter(|&draw_method| (name, draw_method) != ("segment", "fill"))
        {
            factories.add(&format!("{draw_method}-{name}"), CHEAP_CALL_COUNTS, move |builder, size| {
                draw_path(builder, size, add_path, draw_method)
            });
        }
    }
    factories.add("fill-evenodd", [2000, 100], |builder, size| {
        shapes::add_random_path(builder, "fillStyle", size, 10);
        builder.call_with_json("fill", json!(["evenodd"]));
    });
    factories.add("stroke-rect", CHEAP_CALL_COUNTS, |builder, size| {
        let (x, y) = builder.set_random_color("strokeStyle", size);
        builder.call("strokeRect", &[x, y, size, size]);
    });
    factories.add("clear-rect", CHEAP_CALL_COUNTS, |builder, size| {
        fill_rect(builder, size);
        let (x, y) = builder.pick_position(size);
        builder.call("clearRect", &[x, y, size, size]);
    });
}

fn add_stroke_style_scenes(factories: &mut FactoryList) {
    for (cap, join) in [("round", "round"), ("square", "bevel"), ("butt", "miter")] {
        let set_stroke_style = move |builder: &mut SceneBuilder, _| {
            builder.set("lineCap", cap);
            builder.set("lineJoin", join);
        };
        factories.add_with_setup(&format!("stroke-join-{join}"), [1000, 100], set_stroke_style, |builder, size| {
            shapes::stroke_polyline(builder, size, size / 12.0);
        });
    }
    let set_dashes = |builder: &mut SceneBuilder, _| builder.call_with_json("setLineDash", json!([[5, 3]]));
    factories.add_with_setup("dash-ring", [2000, 100], set_dashes, shapes::stroke_circle);
    for (name, add_path) in calls::PATH_GENERATORS.into_iter().filter(|(name, _)| ["segment", "bezier"].contains(name))
    {
        factories.add_with_setup(&format!("dash-{name}"), CHEAP_CALL_COUNTS, set_dashes, move |builder, size| {
            draw_path(builder, size, add_path, "stroke")
        });
    }
    let set_dots = |builder: &mut SceneBuilder, _| {
        builder.set("lineCap", "round");
        builder.call_with_json("setLineDash", json!([[0.01, 4]]));
    };
    factories.add_with_setup("dash-dots", [1000, 50], set_dots, shapes::stroke_circle);
}

fn add_path2d_scenes(factories: &mut FactoryList) {
    for method in ["fill", "stroke"] {
        factories.add_with_setup(&format!("path2d-{method}"), [2000, 200], create_path, move |builder, size| {
            translate_randomly(builder, size);
            builder.call_with_json(method, json!([to_reference("path")]));
        });
    }
    factories.add_with_setup("path2d-add", [2000, 200], create_path, |builder, size| {
        let (x, y) = builder.set_random_color("fillStyle", size);
        builder.construct("sum", "Path2D", json!([]));
        builder.with_target("sum", |sum| {
            sum.call_with_json("addPath", json!([to_reference("path"), {"matrix": [1, 0, 0, 1, x, y]}]))
        });
        builder.call_with_json("fill", json!([to_reference("sum")]));
    });
    factories.add("path2d-svg", CHEAP_CALL_COUNTS, |builder, size| {
        let (x, y) = builder.set_random_color("fillStyle", size);
        let svg = format!("M{x:.2} {y:.2}h{size}q0 {size} -{size} {size}z");
        builder.construct("icon", "Path2D", json!([svg]));
        builder.call_with_json("fill", json!([to_reference("icon")]));
    });
    for (name, method) in [("hit-path", "isPointInPath"), ("hit-stroke", "isPointInStroke")] {
        factories.add_with_setup(name, [5000, 5000], create_path, move |builder, size| {
            let [x, y] = [(); 2].map(|()| builder.random.next_in_range(0.0, size));
            builder.call_with_json(method, json!([to_reference("path"), x, y]));
        });
    }
}

fn add_clip_scenes(factories: &mut FactoryList) {
    let clip_paths: [(&str, PathGenerator); 4] = [
        ("aligned-rect", |builder, (x, y), size| builder.call("rect", &[x.floor(), y.floor(), size, size])),
        ("rect", |builder, (x, y), size| builder.call("rect", &[x, y, size, size])),
        ("circle", |builder, (x, y), size| {
            builder.call("arc", &[x + size / 2.0, y + size / 2.0, size / 2.0, 0.0, TAU])
        }),
        ("blob", add_blob_path),
    ];
    for (name, add_path) in clip_paths {
        factories.add(&format!("clip-{name}"), [2000, 100], move |builder, size| {
            calls::fill_clipped(builder, size, add_path)
        });
    }
    let set_nested_clips = |builder: &mut SceneBuilder, _| {
        [100.0, 200.0].into_iter().for_each(|x| shapes::draw_circle(builder, (x, 20.0), 720.0, "clip"));
    };
    factories.add_with_setup("clip-shared", CHEAP_CALL_COUNTS, set_nested_clips, fill_circle);
}

fn add_paint_scenes(factories: &mut FactoryList) {
    // The numbers are in units of the size.
    let gradients: [(&str, &str, &[f64], u32); 6] = [
        ("linear", "createLinearGradient", &[0.0, 0.1, 1.0, 0.8], 2),
        ("linear-stops", "createLinearGradient", &[0.0, 0.1, 1.0, 0.8], 12),
        ("radial", "createRadialGradient", &[0.5, 0.5, 0.0, 0.5, 0.5, 0.6], 2),
        ("radial-stops", "createRadialGradient", &[0.5, 0.5, 0.0, 0.5, 0.5, 0.6], 64),
        ("radial-focal", "createRadialGradient", &[0.3, 0.3, 0.1, 0.5, 0.5, 0.6], 3),
        ("conic", "createConicGradient", &[0.0, 0.5, 0.5], 4),
    ];
    for (name, method, numbers, stop_count) in gradients {
        let set_paint = move |builder: &mut SceneBuilder, size: f64| {
            builder.create_gradient(
                "gradient",
                method,
                &Vec::from_iter(numbers.iter().map(|number| number * size)),
                stop_count,
            );
            builder.set("fillStyle", to_reference("gradient"));
        };
        factories.add_with_setup(&format!("gradient-{name}"), [5000, 50], set_paint, fill_square);
        factories.add(&format!("gradient-new-{name}"), [1000, 50], move |builder, size| {
            set_paint(builder, size);
            fill_square(builder, size);
        });
    }
    for repetition in Repetition::ALL.iter().map(|repetition| repetition.as_str()) {
        let set_paint = move |builder: &mut SceneBuilder, size: f64| {
            create_image(builder, size * 0.75);
            builder.call_and_bind("pattern", "createPattern", json!([to_reference("image"), repetition]));
            builder.with_target("pattern", |builder| {
                builder.call_with_json("setTransform", json!([{"matrix": [1, 0, 0, 1, 1, 1]}]))
            });
            builder.set("fillStyle", to_reference("pattern"));
        };
        factories.add_with_setup(&format!("pattern-{repetition}"), [5000, 50], set_paint, fill_square);
    }
    let set_rotated_pattern = |builder: &mut SceneBuilder, _| {
        create_image(builder, 16.0);
        builder.call_and_bind("pattern", "createPattern", json!([to_reference("image"), "repeat"]));
        builder.with_target("pattern", |builder| {
            builder.call_with_json("setTransform", json!([{"matrix": [0.8, 0.6, -0.6, 0.8, 0, 0]}]))
        });
        builder.set("fillStyle", to_reference("pattern"));
    };
    factories.add_with_setup("pattern-rotated", [5000, 50], set_rotated_pattern, fill_square);
}

fn add_image_scenes(factories: &mut FactoryList) {
    let counts = [5000, 50];
    let draw_aligned = |builder: &mut SceneBuilder, size| draw_image(builder, size, |x, y| [x.floor(), y.floor()]);
    factories.add_with_setup("image-aligned", counts, create_image, draw_aligned);
    factories.add_with_setup("image-fractional", counts, create_image, |builder, size| {
        draw_image(builder, size, |x, y| [x, y])
    });
    factories.add_with_setup("image-alpha", counts, create_image, move |builder, size| {
        builder.set("globalAlpha", 0.5);
        draw_aligned(builder, size);
    });
    factories.add_with_setup("image-multiplied", counts, create_image, move |builder, size| {
        builder.set("globalCompositeOperation", "multiply");
        draw_aligned(builder, size);
    });
    factories.add_with_setup("image-cropped", counts, create_image, |builder, size| {
        draw_image(builder, size, |x, y| [size / 4.0, size / 4.0, size / 2.0, size / 2.0, x, y, size, size]);
    });
    for quality in ["off", "low", "medium", "high"] {
        for (name, source_scale) in [("upscaled", 0.4), ("downscaled", 3.3), ("rotated", 1.0)] {
            let setup = move |builder: &mut SceneBuilder, size: f64| {
                create_image(builder, size * source_scale);
                match quality {
                    "off" => builder.set("imageSmoothingEnabled", false),
                    _ => builder.set("imageSmoothingQuality", quality),
                }
            };
            factories.add_with_setup(&format!("image-{name}-{quality}"), [2000, 20], setup, move |builder, size| {
                if name != "rotated" {
                    return draw_image(builder, size, |x, y| [x, y, size, size]);
                }
                let (x, y) = builder.pick_position(size);
                builder.set_random_rotation(x + size / 2.0, y + size / 2.0);
                draw_image(builder, size, |_, _| [-size / 2.0, -size / 2.0]);
            });
        }
    }
}

fn add_effect_scenes(factories: &mut FactoryList) {
    for (name, blur) in [("sharp", 0), ("soft", 4), ("wide", 40)] {
        let set_shadow = move |builder: &mut SceneBuilder, size| {
            builder.set("shadowColor", "rgba(0,0,0,0.5)");
            builder.set("shadowOffsetX", 3);
            builder.set("shadowBlur", blur);
            set_font(builder, size);
            create_image(builder, size);
        };
        let counts = [500, 20];
        factories.add_with_setup(&format!("shadow-{name}-rect"), counts, set_shadow, fill_rect);
        factories.add_with_setup(&format!("shadow-{name}-circle"), counts, set_shadow, fill_circle);
        factories.add_with_setup(&format!("shadow-{name}-image"), counts, set_shadow, |builder, size| {
            draw_image(builder, size, |x, y| [x, y])
        });
        factories.add_with_setup(&format!("shadow-{name}-text"), counts, set_shadow, |builder, size| {
            draw_label(builder, size, "fillText", 20.0)
        });
    }
    let filters = FILTERS.map(|filter| (filter.split_once('(').map_or(filter, |(name, _)| name), filter));
    for (name, filter) in filters.into_iter().chain([("chain", "sepia(0.5) blur(20px) contrast(1.2)")]) {
        let setup = move |builder: &mut SceneBuilder, size| {
            create_image(builder, size);
            builder.set("filter", filter);
        };
        factories.add_with_setup(&format!("filter-{name}"), [200, 20], setup, |builder, size| {
            draw_image(builder, size, |x, y| [x, y])
        });
    }
}

fn add_text_scenes(factories: &mut FactoryList) {
    let counts = [2000, 20];
    factories
        .add_with_setup("text-repeated", counts, set_font, |builder, size| draw_label(builder, size, "fillText", 20.0));
    factories
        .add_with_setup("text-distinct", counts, set_font, |builder, size| draw_label(builder, size, "fillText", 1e5));
    factories.add_with_setup("text-stroked", EXPENSIVE_CALL_COUNTS, set_font, |builder, size| {
        draw_label(builder, size, "strokeText", 20.0)
    });
    factories.add_with_setup("text-rotated", EXPENSIVE_CALL_COUNTS, set_font, |builder, size| {
        let (x, y) = builder.pick_position(size);
        let text = calls::generate_label(builder, 20.0);
        builder.set_random_rotation(x, y);
        builder.call_with_json("fillText", json!([text, 0, 0]));
    });
    factories.add_with_setup("text-max-width", EXPENSIVE_CALL_COUNTS, set_font, |builder, size| {
        let (x, y) = builder.pick_position(size);
        let text = calls::generate_label(builder, 1e5);
        builder.call_with_json("fillText", json!([text, x, y + size, size * 2.0]));
    });
    factories.add_with_setup("text-measured", [2000, 2000], set_font, |builder, _| {
        let text = calls::generate_label(builder, 1e5);
        builder.call_with_json("measureText", json!([text]));
    });
}

fn add_image_data_scenes(factories: &mut FactoryList) {
    let setup = |builder: &mut SceneBuilder, size| {
        shapes::fill_backdrop(builder);
        builder.call_and_bind("data", "getImageData", json!([0, 60, size, size]));
    };
    let pick_origin = |builder: &mut SceneBuilder, size| <[f64; 2]>::from(builder.pick_position(size)).map(f64::floor);
    factories.add_with_setup("image-data-get", [5000, 50], setup, move |builder, size| {
        let [x, y] = pick_origin(builder, size);
        builder.call("getImageData", &[x, y, size, size]);
    });
    factories.add_with_setup("image-data-put", [5000, 50], setup, move |builder, size| {
        let [x, y] = pick_origin(builder, size);
        builder.call_with_json("putImageData", json!([to_reference("data"), x, y]));
    });
    factories.add_with_setup("image-data-put-dirty", [5000, 50], setup, move |builder, size| {
        let [x, y] = pick_origin(builder, size);
        builder.call_with_json("putImageData", json!([to_reference("data"), x, y, 2, 2, size / 2.0, size]));
    });
    factories
        .add("image-data-create", CHEAP_CALL_COUNTS, |builder, size| builder.call("createImageData", &[size, size]));
}

fn add_state_scenes(factories: &mut FactoryList) {
    factories.0.push(SceneFactory::new("state-save-restore-x20000", |builder| {
        for _ in 0..20_000 {
            builder.call("save", &[]);
            builder.set_random_color("fillStyle", 0.0);
            builder.call("restore", &[]);
        }
    }));
    factories.0.push(SceneFactory::new("state-transforms-x10000", |builder| {
        for _ in 0..10_000 {
            translate_randomly(builder, 0.0);
            builder.call("translate", &[3.0, 4.0]);
            builder.call("rotate", &[0.3]);
            builder.call("scale", &[1.5, 0.5]);
            builder.call("transform", &[1.0, 0.2, 0.1, 1.0, 2.0, 3.0]);
        }
    }));
}

fn add_4k_scenes(factories: &mut FactoryList) {
    let scenes = [
        SceneFactory::new("4k-circles-040x5000", |builder| (0..5000).for_each(|_| fill_circle(builder, 40.0))),
        SceneFactory::new("4k-blobs-2000x10", |builder| (0..10).for_each(|_| shapes::fill_blob(builder, 2000.0))),
        SceneFactory::new("4k-lines-x10", |builder| {
            (0..10).for_each(|_| shapes::stroke_random_walk(builder, 2000, 30.0, 3.0))
        }),
        SceneFactory::new("4k-gradient-x1", |builder| {
            builder.create_gradient("wash", "createLinearGradient", &[0.0, 0.0, builder.width, builder.height], 3);
            builder.set("fillStyle", to_reference("wash"));
            builder.call("fillRect", &[0.0, 0.0, builder.width, builder.height]);
        }),
        SceneFactory::new("4k-image-x1", |builder| {
            create_image(builder, 1000.0);
            builder.call_with_json("drawImage", json!([to_reference("image"), 0, 0, builder.width, builder.height]));
        }),
    ];
    factories.0.extend(scenes.map(|factory| factory.with_size(3840, 2160)));
}
