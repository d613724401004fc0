//! `bench scaling`: whether time and memory grow faster than the workload. Each size runs in a new process, because
//! peak memory is per process.

use crate::backend::RenderConfig;
use crate::options::Options;
use crate::process::{measure_in_subprocess, read_peak_memory_mib};
use crate::table::{Table, format_number};
use crate::timing::Clock;
use scene::{Random, Result};
use scumble::{Color, Context};
use std::f64::consts::TAU;
use std::hint::black_box;

const SCALE_FACTOR: u32 = 10;

/// Takes a 1024 x 768 context, and the workload size.
type Workload = fn(&mut Context, &mut Random, u32) -> Result<()>;

/// Each workload's name and large size.
const WORKLOADS: [(&str, u32, Workload); 8] = [
    ("points in a stroked line", 1_000_000, |ctx, random, point_count| {
        add_random_walk(ctx, random, point_count);
        ctx.stroke();
        Ok(())
    }),
    ("points in a filled line", 1_000_000, |ctx, random, point_count| {
        add_random_walk(ctx, random, point_count);
        ctx.fill();
        Ok(())
    }),
    ("squares in one filled path", 1_000_000, |ctx, random, square_count| {
        (0..square_count).map(|_| pick_point(random)).for_each(|(x, y)| ctx.rect(x, y, 2, 2));
        ctx.fill();
        Ok(())
    }),
    ("circles in one filled path", 1_000_000, |ctx, random, circle_count| {
        for (x, y) in (0..circle_count).map(|_| pick_point(random)) {
            ctx.move_to(x + 1.5, y);
            ctx.arc(x, y, 1.5, 0, TAU)?;
        }
        ctx.fill();
        Ok(())
    }),
    ("segments in one stroked path", 1_000_000, |ctx, random, segment_count| {
        for _ in 0..segment_count {
            let (x, y) = pick_point(random);
            ctx.move_to(x, y);
            ctx.line_to(x + 3.0, y + random.next_in_range(-3.0, 3.0));
        }
        ctx.stroke();
        Ok(())
    }),
    ("pixels drawn and saved as PNG", 16_384 * 16_384, draw_large_canvas),
    ("stops in a gradient", 10_000, |ctx, random, stop_count| {
        let mut gradient = ctx.create_linear_gradient(0, 0, ctx.width(), ctx.height())?;
        (0..stop_count)
            .try_for_each(|_| gradient.add_color_stop(random.next_in_range(0.0, 1.0), pick_color(random)))?;
        ctx.fill_style = gradient.into();
        ctx.fill_rect(0, 0, ctx.width(), ctx.height());
        Ok(())
    }),
    ("draws, each read at one pixel", 1_000_000, |ctx, random, draw_count| {
        for _ in 0..draw_count {
            let (x, y) = pick_point(random);
            ctx.fill_style = pick_color(random).into();
            ctx.fill_rect(x, y, 8, 8);
            black_box(ctx.pixel(x, y));
        }
        Ok(())
    }),
];

pub fn run_scaling(options: &Options) -> Result<()> {
    if let Some((name, size)) = options.worker_task.as_ref().and_then(|worker_task| worker_task.split_once('=')) {
        let (.., workload) = WORKLOADS
            .into_iter()
            .find(|workload| workload.0 == name)
            .ok_or_else(|| format!("unknown workload {name:?}"))?;
        return measure_workload(workload, size.parse()?, options.to_render_config(), options.seed);
    }
    let columns = ["large size", "ms at a tenth", "ms", "growth", "MiB at a tenth", "MiB", "growth"];
    let table = Table::new(format!("on {}", options.to_render_config()), columns);
    for (name, size, _) in WORKLOADS.into_iter().filter(|workload| options.is_selected(workload.0)) {
        let mut minima = [[f64::INFINITY; 2]; 2];
        for _ in 0..options.round_count {
            for (column, size) in [size / SCALE_FACTOR, size].into_iter().enumerate() {
                for (minima, actual) in minima.iter_mut().zip(measure_in_subprocess::<2>(&format!("{name}={size}"))?) {
                    minima[column] = actual.min(minima[column]);
                }
            }
        }
        let cells =
            minima.map(|[small, large]| [format_number(small), format_number(large), format!("{:.1}x", large / small)]);
        table.print_row(name, [size.to_string()].into_iter().chain(cells.into_iter().flatten()));
    }
    println!("\nThe workload grows {SCALE_FACTOR}x. Memory is the peak of the whole process.");
    Ok(())
}

/// Prints the time in ms and the peak memory in MiB.
fn measure_workload(workload: Workload, size: u32, config: RenderConfig, seed: u64) -> Result<()> {
    let ms = Clock::for_thread_count(config.thread_count).measure_ms(|| {
        let mut ctx = Context::new(1024, 768)?;
        config.apply(&mut ctx);
        workload(&mut ctx, &mut Random::new(seed), size)?;
        ctx.flush();
        Ok(())
    })?;
    println!("{ms} {}", read_peak_memory_mib().ok_or("cannot read VmHWM from /proc/self/status")?);
    Ok(())
}

fn pick_point(random: &mut Random) -> (f64, f64) {
    (random.next_in_range(0.0, 1024.0), random.next_in_range(0.0, 768.0))
}

fn pick_color(random: &mut Random) -> Color {
    Color::hsl(random.next_in_range(0.0, 360.0), 80, 50).with_alpha(0.7)
}

/// Appends a mean-reverting random walk from left to right, as in a line chart.
fn add_random_walk(ctx: &mut Context, random: &mut Random, point_count: u32) {
    let mut y = 0.0;
    for index in 0..point_count {
        y = y * 0.999 + random.next_in_range(-6.0, 6.0);
        ctx.line_to(1024.0 * f64::from(index) / f64::from(point_count), 384.0 + y);
    }
}

/// Draws and encodes the same content on a square canvas of `pixel_count` pixels.
fn draw_large_canvas(ctx: &mut Context, random: &mut Random, pixel_count: u32) -> Result<()> {
    let size = pixel_count.isqrt();
    ctx.resize(size, size)?;
    ctx.scale(f64::from(size) / 1024.0, f64::from(size) / 768.0);
    ctx.fill_style = Color::WHITE.into();
    ctx.fill_rect(0, 0, 1024, 768);
    for _ in 0..100 {
        let (x, y) = pick_point(random);
        ctx.fill_style = pick_color(random).into();
        ctx.begin_path();
        ctx.arc(x, y, 60, 0, TAU)?;
        ctx.fill();
        ctx.stroke();
    }
    Ok(ctx.write_png(std::io::sink())?)
}
