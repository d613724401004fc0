//! The same calls give the same pixels and the same PNG, for any SIMD level, thread count or flush timing.

use crate::calls::{Call, Paint, execute_calls};
use crate::support::{PixelBuffer, create_context, create_seeded_config, generate_any_calls};
use proptest::prelude::*;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use scumble::{Context, FillRule, Repetition, list_simd_levels};

const SMALL_SIZE: (u32, u32) = (131, 70);
/// Large enough for drawing, blurring and encoding to use several threads.
const LARGE_SIZE: (u32, u32) = (811, 533);

fn render_outputs(mut ctx: Context, calls: &[Call]) -> (PixelBuffer, Vec<u8>) {
    execute_calls(&mut ctx, calls);
    (PixelBuffer::from_context(&mut ctx), ctx.to_png().unwrap())
}

fn assert_outputs_equal(mut outputs: impl Iterator<Item = (PixelBuffer, Vec<u8>)>) -> Result<(), TestCaseError> {
    let (pixels, png) = outputs.next().unwrap();
    for (index, other) in outputs.enumerate() {
        prop_assert_eq!(pixels.find_difference(&other.0, 0), None, "between variants 0 and {}", index + 1);
        prop_assert!(png == other.1, "the PNG differs between variants 0 and {}", index + 1);
    }
    Ok(())
}

fn render_at_each_simd_level(size: (u32, u32), calls: &[Call]) -> impl Iterator<Item = (PixelBuffer, Vec<u8>)> {
    list_simd_levels().into_iter().map(move |level| {
        let mut ctx = create_context(size);
        ctx.set_simd_level(level);
        render_outputs(ctx, calls)
    })
}

fn run_in_pool<T: Send>(thread_count: usize, work: impl FnOnce() -> T + Send) -> T {
    ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap().install(work)
}

proptest! {
    #![proptest_config(create_seeded_config(200))]

    #[test]
    fn output_is_independent_of_simd_level(calls in generate_any_calls(SMALL_SIZE, 24)) {
        assert_outputs_equal(render_at_each_simd_level(SMALL_SIZE, &calls))?;
    }
}

proptest! {
    #![proptest_config(create_seeded_config(12))]

    #[test]
    fn large_output_is_independent_of_thread_count_and_simd_level(calls in generate_any_calls(LARGE_SIZE, 60)) {
        let threaded = [1, 2, 5].into_iter().map(|count| run_in_pool(count, || render_outputs(create_context(LARGE_SIZE), &calls)));
        assert_outputs_equal(threaded.chain(render_at_each_simd_level(LARGE_SIZE, &calls)))?;
    }

    #[test]
    fn output_is_independent_of_flush_timing(calls in generate_any_calls(LARGE_SIZE, 60)) {
        assert_outputs_equal([calls.len().max(1), 7, 1].into_iter().map(|flush_interval| {
            let mut ctx = create_context(LARGE_SIZE);
            for calls in calls.chunks(flush_interval) {
                execute_calls(&mut ctx, calls);
                ctx.flush();
            }
            render_outputs(ctx, &[])
        }))?;
    }
}

proptest! {
    #![proptest_config(create_seeded_config(3))]

    /// The contexts compete for the threads of one pool.
    #[test]
    fn concurrent_contexts_give_identical_output(calls in generate_any_calls(LARGE_SIZE, 30)) {
        let contexts: Vec<Context> = (0..12).map(|_| create_context(LARGE_SIZE)).collect();
        let concurrent: Vec<_> = run_in_pool(3, || contexts.into_par_iter().map(|ctx| render_outputs(ctx, &calls)).collect());
        assert_outputs_equal([render_outputs(create_context(LARGE_SIZE), &calls)].into_iter().chain(concurrent))?;
    }
}

/// The draws overflow the command list, at a different index in each variant.
#[test]
fn output_is_independent_of_command_list_overflow() {
    let outputs = [0, 30_000].into_iter().map(|padding_draw_count| {
        let mut ctx = create_context(SMALL_SIZE);
        (0..padding_draw_count).for_each(|_| ctx.clear_rect(0, 0, 1.5, 1.5));
        for index in 0..150_000u32 {
            ctx.fill_style = scumble::Color::from_rgba8(index.wrapping_mul(0x9e37_79b9).to_le_bytes()).into();
            let x = f64::from(index % 1301) / 10.0;
            let y = f64::from(index % 701) / 10.0;
            if index % 8 == 0 { ctx.stroke_rect(x, y, 2, 3) } else { ctx.fill_rect(x, y, 0.4, 0.5) }
        }
        render_outputs(ctx, &[])
    });
    assert_outputs_equal(outputs).unwrap();
}

/// The paint of a shadow is evaluated at the shape's position, here beyond the range where `f32` has every integer.
#[test]
fn distant_pattern_shadow_is_independent_of_simd_level() {
    for offset in [-16_777_217.0, 33_554_435.0, -2e8] {
        let calls = [
            Call::Shadow { color: [85, 26, 230, 255], blur: 1.0, offset: [offset, -8.8] },
            Call::Paint(Paint::Pattern(Repetition::Repeat, [1.0, 0.0, 0.0, 1.0, 0.0, 0.0])),
            Call::MoveTo([-1e9, 0.0]),
            Call::LineTo([1e9, 10.0]),
            Call::LineTo([0.0, 1e9]),
            Call::Fill(FillRule::NonZero),
        ];
        assert_outputs_equal(render_at_each_simd_level(SMALL_SIZE, &calls)).unwrap();
    }
}
