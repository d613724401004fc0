//! Rendering overlaps recording, so a command list can end anywhere. The pixels must not depend on where.

use crate::run_in_child_process;
use scumble::{Color, CompositeOperation, Context, Result};

const WIDTH: u32 = 500;
const HEIGHT: u32 = 400;

/// Draws random content, with clips, layers and effects that stay open across many draws.
fn draw_nested_content(ctx: &mut Context, random: &mut fastrand::Rng, depth: u32, flushes: bool) -> Result<()> {
    for _ in 0..120 {
        let [x, y] = [WIDTH, HEIGHT].map(|side| random.f64() * f64::from(side));
        let radius = 2.0 + random.f64().powi(3) * 300.0;
        ctx.fill_style = Color::from_rgba8([random.u8(..), random.u8(..), random.u8(..), random.u8(200..) | 15]).into();
        ctx.begin_path();
        ctx.ellipse(x, y, radius, radius * 0.7, x, 0, 7)?;
        match random.u32(0..60) {
            0..3 if depth < 3 => {
                ctx.save();
                ctx.set_global_alpha(0.8);
                ctx.global_composite_operation = *random.choice(CompositeOperation::ALL).unwrap();
                ctx.filter = ["none", "none", "blur(2px)"][random.usize(..3)].parse()?;
                ctx.clip();
                ctx.layer(|ctx| draw_nested_content(ctx, random, depth + 1, flushes))?;
                ctx.restore();
            }
            3 if depth > 0 => {
                ctx.rect(0.5, 0.5, WIDTH, HEIGHT);
                ctx.clip_with_rule(scumble::FillRule::EvenOdd);
            }
            4 => ctx.clear_rect(x, y, radius, radius),
            5..9 => {
                ctx.save();
                ctx.shadow_color = Color::BLACK;
                ctx.set_shadow_blur(5);
                ctx.stroke();
                ctx.restore();
            }
            9..30 => ctx.fill_rect(x, y, radius, radius),
            _ => ctx.fill(),
        }
        if random.u32(0..7) == 0 && flushes {
            ctx.flush();
        }
    }
    Ok(())
}

fn render_nested_content(seed: u64, thread_count: usize, flushes: bool) -> Result<Vec<u8>> {
    rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap().install(|| {
        let mut ctx = Context::new(WIDTH, HEIGHT)?;
        let mut random = fastrand::Rng::with_seed(seed);
        // A reset while tasks are running must leave nothing of the first frame.
        if thread_count > 1 {
            draw_nested_content(&mut ctx, &mut fastrand::Rng::with_seed(!seed), 2, false)?;
            ctx.reset();
        }
        draw_nested_content(&mut ctx, &mut random, 0, flushes)?;
        Ok(ctx.pixels().as_bytes().to_vec())
    })
}

#[test]
fn pixels_do_not_depend_on_the_thread_count_or_on_flushes() {
    run_in_child_process("pipelining::pixels_do_not_depend_on_the_thread_count_or_on_flushes", &[], || {
        for seed in 0..3 {
            let expected = render_nested_content(seed, 1, false)?;
            assert!(expected.iter().any(|&byte| byte != 0), "seed {seed} draws nothing");
            for (thread_count, flushes) in [(1, true), (2, false), (5, false), (5, true)] {
                let actual = render_nested_content(seed, thread_count, flushes)?;
                assert!(actual == expected, "seed {seed} differs with {thread_count} threads and flushes = {flushes}");
            }
        }
        Ok(())
    });
}
