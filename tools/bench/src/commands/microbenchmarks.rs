//! Microbenchmarks of the calls that a scene cannot express, or that it makes before timing starts.

use crate::backend::RenderConfig;
use scene::{Random, Result};
use scumble::{Color, CompositeOperation, Context, Filter, Font, Format, Image, PngEffort};
use std::f64::consts::TAU;
use std::hint::black_box;
use std::str::FromStr;

/// The repetition count of a call that is too short to time alone.
const SHORT_CALL_COUNT: u32 = 1000;

type Draw = fn(&mut Context) -> scumble::Result<()>;

/// Draws whose cost should not depend on the size of the canvas.
const SMALL_DRAWS: [(&str, Draw); 7] = [
    ("disc", fill_disc),
    ("shadow", |ctx| {
        ctx.shadow_color = Color::BLACK;
        ctx.set_shadow_blur(6);
        fill_disc(ctx)
    }),
    ("filter", |ctx| {
        ctx.filter = "blur(2px) sepia(1)".parse()?;
        fill_disc(ctx)
    }),
    ("layer", |ctx| ctx.layer(fill_disc)),
    ("snapshot-crop", |ctx| {
        let snapshot = ctx.snapshot();
        ctx.draw_image_with_source(&snapshot, 0, 0, 16, 16, 100, 100, 16, 16)
    }),
    ("snapshot-corner", |ctx| {
        let snapshot = ctx.snapshot();
        ctx.draw_image(&snapshot, ctx.width() - 16, ctx.height() - 16)
    }),
    ("get-and-put", |ctx| ctx.get_image_data(0, 0, 16, 16).map(|data| ctx.put_image_data(&data, 100, 100))),
];

pub struct Microbenchmark {
    pub name: String,
    /// The number of calls in one timed run.
    pub call_count: u32,
    /// Does the untimed setup, and returns the function to time.
    pub prepare: Box<dyn Fn(RenderConfig) -> Result<Call>>,
}

type Call = Box<dyn FnMut() -> Result<()>>;

fn create_benchmark<T, F>(
    name: impl Into<String>,
    call_count: u32,
    prepare: impl Fn(RenderConfig) -> Result<F> + 'static,
) -> Microbenchmark
where
    F: FnMut() -> scumble::Result<T> + 'static,
{
    let prepare = move |config| -> Result<Call> {
        let mut call = prepare(config)?;
        Ok(Box::new(move || Ok((0..call_count).try_for_each(|_| call().map(|result| drop(black_box(result))))?)))
    };
    Microbenchmark { name: name.into(), call_count, prepare: Box::new(prepare) }
}

fn create_parse_benchmark<T: FromStr<Err = scumble::Error> + 'static>(
    name: &str,
    text: &'static str,
) -> Microbenchmark {
    create_benchmark(format!("parse-{name}"), SHORT_CALL_COUNT, move |_| Ok(move || black_box(text).parse::<T>()))
}

pub fn list_benchmarks() -> Vec<Microbenchmark> {
    let mut benchmarks = vec![
        create_parse_benchmark::<Color>("color-hex", "#3a7bd5"),
        create_parse_benchmark::<Color>("color-name", "rebeccapurple"),
        create_parse_benchmark::<Color>("color-rgba", "rgba(58, 123, 213, 0.5)"),
        create_parse_benchmark::<Color>("color-hsl", "hsl(215, 65%, 53%)"),
        create_parse_benchmark::<Color>("color-oklch", "oklch(60% 0.15 255)"),
        create_parse_benchmark::<CompositeOperation>("operation", "destination-out"),
        create_parse_benchmark::<Filter>("filter", "blur(2px) saturate(150%)"),
        create_parse_benchmark::<Font>("font", "italic bold 14px \"Helvetica Neue\", Arial, sans-serif"),
    ];
    for (width, height) in [(256, 256), (1920, 1080)] {
        benchmarks.extend(list_canvas_benchmarks(width, height));
    }
    benchmarks.extend(
        SMALL_DRAWS
            .into_iter()
            .flat_map(|(label, draw)| [256, 4096].map(|size| create_small_draw_benchmark(label, size, draw))),
    );
    for (size, call_count) in [(12, 200), (300, 10)] {
        benchmarks.push(create_benchmark(format!("layer-{size:03}"), call_count, move |config| {
            let mut ctx = create_test_canvas(1920, 1080, config)?;
            ctx.set_global_alpha(0.5);
            Ok(move || {
                ctx.layer(|ctx| {
                    [100, 100 + size / 2].into_iter().for_each(|corner| ctx.fill_rect(corner, corner, size, size));
                    Ok(())
                })?;
                ctx.flush();
                Ok(())
            })
        }));
    }
    benchmarks
}

fn list_canvas_benchmarks(width: u32, height: u32) -> Vec<Microbenchmark> {
    let name = |label: &str| format!("{label}-{width}x{height}");
    let create_canvas_benchmark = |label: &str, call_count, call: Draw| {
        create_benchmark(name(label), call_count, move |config| {
            let mut ctx = create_test_canvas(width, height, config)?;
            Ok(move || call(&mut ctx))
        })
    };
    let mut benchmarks = vec![
        create_benchmark(name("new-and-flush"), 10, move |_| {
            Ok(move || Context::new(width, height).map(|mut ctx| ctx.flush()))
        }),
        create_canvas_benchmark("pixel", SHORT_CALL_COUNT, |ctx| {
            black_box(ctx.pixel(black_box(100), 100));
            Ok(())
        }),
        create_canvas_benchmark("snapshot-and-draw", 10, |ctx| {
            let _snapshot = ctx.snapshot();
            ctx.fill_rect(0, 0, 8, 8);
            ctx.flush();
            Ok(())
        }),
        create_canvas_benchmark("data-url", 1, |ctx| ctx.to_data_url().map(drop)),
    ];
    let png = Format::Png;
    let decodable_formats = [("png", png(PngEffort::Default)), ("jpeg", Format::JPEG), ("webp", Format::WebP)];
    let export_only_formats = [("png-fastest", png(PngEffort::Fastest)), ("png-smallest", png(PngEffort::Smallest))];
    for (label, format) in decodable_formats.into_iter().chain(export_only_formats) {
        benchmarks.push(create_benchmark(name(&format!("export-{label}")), 1, move |config| {
            let mut ctx = create_test_canvas(width, height, config)?;
            Ok(move || ctx.to_bytes_with_format(format))
        }));
    }
    for (label, format) in decodable_formats {
        benchmarks.push(create_benchmark(name(&format!("load-{label}")), 1, move |config| {
            let bytes = create_test_canvas(width, height, config)?.to_bytes_with_format(format)?;
            Ok(move || Image::from_bytes(&bytes))
        }));
    }
    benchmarks
}

fn create_small_draw_benchmark(label: &str, size: u32, draw: Draw) -> Microbenchmark {
    create_benchmark(format!("small-{label}-on-{size}x{size}"), 100, move |config| {
        let mut ctx = create_test_canvas(size, size, config)?;
        Ok(move || draw(&mut ctx).map(|()| ctx.flush()))
    })
}

fn fill_disc(ctx: &mut Context) -> scumble::Result<()> {
    ctx.begin_path();
    ctx.arc(100, 100, 8, 0, TAU)?;
    ctx.fill();
    Ok(())
}

/// Creates a canvas with translucent discs on a gradient.
fn create_test_canvas(width: u32, height: u32, config: RenderConfig) -> Result<Context> {
    let (mut ctx, mut random) = (Context::new(width, height)?, Random::new(1));
    config.apply(&mut ctx);
    let mut gradient = ctx.create_linear_gradient(0, 0, width, height)?;
    gradient.add_color_stop(0, Color::rgb(20, 60, 140))?;
    gradient.add_color_stop(1, Color::rgb(250, 200, 120))?;
    ctx.fill_style = gradient.into();
    ctx.fill_rect(0, 0, width, height);
    for _ in 0..100 {
        ctx.fill_style = Color::hsl(random.next_in_range(0.0, 360.0), 80, 50).with_alpha(0.5).into();
        ctx.begin_path();
        ctx.arc(
            random.next_in_range(0.0, width.into()),
            random.next_in_range(0.0, height.into()),
            height / 20,
            0,
            TAU,
        )?;
        ctx.fill();
    }
    ctx.flush();
    Ok(ctx)
}
