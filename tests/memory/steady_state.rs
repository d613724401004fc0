//! Heap usage reaches a steady state, however long a context is used.

use crate::{HEAP, MAX_OVERHEAD, MIB, measure_peak_usage, run_isolated_with_threads};
use scumble::{Color, Context, Gradient, ImageSmoothingQuality, LineCap, LineJoin, Result};
use std::f64::consts::TAU;

const SIZE: (u32, u32) = (256, 256);

/// Runs `step` `step_count` times on one context, and compares the peak usage of the two halves.
///
/// With helper threads, the number of lists in flight depends on scheduling, so a later peak may be higher by chance.
/// So that run is held to the limit alone, and the comparison uses one thread.
fn assert_steady_state(
    size: (u32, u32),
    step_count: u32,
    mut step: impl FnMut(&mut Context, u32) -> Result<()> + Send,
) {
    let name = std::thread::current().name().unwrap_or_default().to_owned();
    for thread_count in [1, 2] {
        run_isolated_with_threads(thread_count, || {
            let mut ctx = Context::new(size.0, size.1)?;
            #[cfg(feature = "text")]
            ctx.set_fonts(scumble::Fonts::without_system());
            ctx.flush();
            let baseline = HEAP.current_usage();
            let [first_peak, second_peak] = [0..step_count / 2, step_count / 2..step_count].map(|steps| {
                let run_steps = || {
                    steps.for_each(|index| step(&mut ctx, index).unwrap());
                    ctx.flush();
                };
                measure_peak_usage(run_steps).1.saturating_sub(baseline)
            });
            let report = format!("{name}, {thread_count} threads: peaks of {first_peak} and then {second_peak} bytes");
            println!("{report}");
            assert!(first_peak.max(second_peak) < MAX_OVERHEAD, "{report}");
            assert!(thread_count > 1 || second_peak <= first_peak + first_peak / 4 + MIB / 4, "{report}");
            Ok(())
        });
    }
}

/// Sets a translucent color and returns a position, both hashed from `step`, so that no draw is culled as occluded.
fn randomize_draw(ctx: &mut Context, step: u32) -> (f64, f64) {
    let [x, y, red, green] = step.wrapping_mul(0x9e37_79b9).to_be_bytes();
    ctx.fill_style = Color::from_rgba8([red, green, 0, 99]).into();
    (x.into(), y.into())
}

#[test]
fn ten_million_draws_without_a_readback() {
    assert_steady_state(SIZE, 10_000_000, |ctx, step| {
        let (x, y) = randomize_draw(ctx, step);
        match step % 64 {
            0 => ctx.stroke_rect(x, y, 3, 3),
            1 => {
                ctx.begin_path();
                ctx.arc(x, y, 2, 0, TAU)?;
                ctx.fill();
            }
            _ => ctx.fill_rect(x, y, 1, 1),
        }
        Ok(())
    });
}

#[test]
fn ten_thousand_contexts_created_and_dropped() {
    assert_steady_state((0, 0), 10_000, |_shared_ctx, step| {
        let mut ctx = Context::new(64, 64)?;
        let (x, y) = randomize_draw(&mut ctx, step);
        ctx.round_rect(2, 2, x, y, 9)?;
        ctx.clip();
        ctx.stroke();
        #[cfg(feature = "text")]
        {
            ctx.set_fonts(_shared_ctx.fonts().clone());
            ctx.fill_text("a", 9, 9);
        }
        // Half of them are dropped with their draws still pending.
        if step % 2 == 0 {
            ctx.flush();
        }
        Ok(())
    });
}

#[test]
fn two_canvases_drawn_onto_each_other() {
    let mut other = None;
    assert_steady_state(SIZE, 2000, |ctx, step| {
        let other = other.get_or_insert_with(|| Context::new(200, 200).unwrap());
        other.image_smoothing_quality = ImageSmoothingQuality::High;
        other.fill_rect(step % 200, 0, 1, 200);
        ctx.draw_image(&other.snapshot(), step % 3, 1)?;
        other.draw_image_with_size(&ctx.snapshot(), 1, step % 3, 20 + step % 70, 30)
    });
}

#[test]
fn a_source_canvas_modified_between_draws() {
    let mut source = None;
    assert_steady_state(SIZE, 1000, |ctx, step| {
        let source = source.get_or_insert_with(|| Context::new(300, 300).unwrap());
        let (x, y) = randomize_draw(source, step);
        source.fill_rect(x, y, 9, 9);
        ctx.draw_image_with_size(&source.snapshot(), x, y, 4, 4)
    });
}

#[cfg(feature = "text")]
#[test]
fn a_million_different_strings() {
    assert_steady_state(SIZE, 1_000_000, |ctx, step| {
        let (x, y) = randomize_draw(ctx, step);
        ctx.fill_text(step.to_string(), x, y);
        Ok(())
    });
}

#[cfg(feature = "text")]
#[test]
fn a_different_font_for_every_string() {
    assert_steady_state(SIZE, 60_000, |ctx, step| {
        let (x, y) = randomize_draw(ctx, step);
        ctx.font = format!("{}.{step}px family{step}", 9 + step % 9).parse()?;
        ctx.fill_text("g", x, y);
        Ok(())
    });
}

#[test]
fn a_new_gradient_of_many_stops_for_every_draw() {
    assert_steady_state(SIZE, 4000, |ctx, step| {
        let (x, y) = randomize_draw(ctx, step);
        let mut gradient = Gradient::linear(0, 0, 256, 0)?;
        (0..1000).try_for_each(|stop| gradient.add_color_stop(f64::from(stop) / 1e3, Color::BLACK.with_alpha(0.5)))?;
        ctx.fill_style = gradient.into();
        ctx.fill_rect(x, y, 2, 2);
        Ok(())
    });
}

#[test]
fn a_new_long_dash_list_for_every_stroke() {
    assert_steady_state(SIZE, 4000, |ctx, step| {
        let (x, y) = randomize_draw(ctx, step);
        ctx.line_join = LineJoin::Bevel;
        ctx.set_line_dash(1..=10_000);
        ctx.stroke_rect(x, y, 1, 1);
        Ok(())
    });
}

#[test]
fn strokes_that_have_far_more_edges_than_points() {
    assert_steady_state((64, 64), 600, |ctx, step| {
        ctx.line_cap = LineCap::Round;
        ctx.set_line_width(30);
        ctx.set_line_dash([0.1, 0.1]);
        ctx.begin_path();
        ctx.move_to(0, step % 64);
        ctx.line_to(64, 32);
        ctx.stroke();
        Ok(())
    });
}

#[test]
fn a_dashed_circle_under_a_nearly_singular_transform() {
    assert_steady_state(SIZE, 2, |ctx, _| {
        ctx.set_transform(1.8, 0.12, 0, 1e-9, -50, 30);
        ctx.set_line_dash([1e9, 75.0]);
        ctx.begin_path();
        ctx.arc(0, 0, 1e6, 0, TAU)?;
        ctx.stroke();
        Ok(())
    });
}

#[test]
fn clips_shadows_filters_and_layers() {
    assert_steady_state(SIZE, 6000, |ctx, step| {
        let (x, y) = randomize_draw(ctx, step);
        ctx.save();
        ctx.begin_path();
        ctx.arc(x, y, 30, 0, TAU)?;
        ctx.clip();
        ctx.shadow_color = Color::BLACK;
        ctx.set_shadow_blur(step % 5);
        ctx.filter = ["none", "sepia(1)"][step as usize % 2].parse()?;
        ctx.layer(|ctx| {
            ctx.fill();
            Ok(())
        })?;
        ctx.restore();
        Ok(())
    });
}

#[test]
fn long_crossing_lines_on_the_widest_canvas() {
    assert_steady_state((32_767, 8), 2, |ctx, _| {
        ctx.begin_path();
        (0..300u32).for_each(|point| ctx.line_to(point % 2 * 32_767, f64::from(point * point % 83) / 10.0));
        ctx.fill();
        Ok(())
    });
}

#[test]
fn exporting_a_large_canvas() {
    assert_steady_state((5000, 4000), 2, |ctx, step| {
        randomize_draw(ctx, step);
        ctx.fill_rect(0.5, 0.5, 4999, 3999);
        ctx.write_png(std::io::sink())
    });
}
