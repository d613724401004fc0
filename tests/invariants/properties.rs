//! Properties of random sequences of calls.

use crate::calls::{Call, NumberRange, execute_calls};
use crate::reference::ReferenceRenderer;
use crate::support::{PixelBuffer, create_context, create_seeded_config, generate_any_calls, generate_calls};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use scumble::{Context, LineCap, LineJoin};
use std::cell::Cell;
use std::f64::consts::TAU;

/// Higher than one band, and not a multiple of the SIMD width.
const SIZE: (u32, u32) = (83, 70);
const WIDE_SIZE: (u32, u32) = (600, 37);

fn assert_matches_reference(calls: &[Call], size: (u32, u32)) -> Result<(), TestCaseError> {
    let mut ctx = create_context(size);
    let mut reference = ReferenceRenderer::new(size);
    let mut before = PixelBuffer::from_context(&mut ctx);
    for (index, call) in calls.iter().enumerate().filter(|(_, call)| ReferenceRenderer::is_supported(call)) {
        execute_calls(&mut ctx, std::slice::from_ref(call));
        let after = PixelBuffer::from_context(&mut ctx);
        let mismatch = reference
            .apply_call(call)
            .map_or_else(|| before.find_difference(&after, 0), |draw| draw.find_mismatch(&before, &after));
        prop_assert_eq!(mismatch, None, "at call {}, {:?}", index, call);
        before = after;
    }
    Ok(())
}

/// Draws a shape alone, which has a fast path, and then with an off-canvas subpath, which forces the general path.
fn render_fast_and_general_paths(line_width: Option<f64>, build_path: impl Fn(&mut Context)) -> [PixelBuffer; 2] {
    [false, true].map(|is_general| {
        let mut ctx = create_context(SIZE);
        build_path(&mut ctx);
        if is_general {
            ctx.rect(-900, -900, 1, 1);
        }
        ctx.set_line_width(line_width.unwrap_or(1.0));
        if line_width.is_some() {
            ctx.stroke()
        } else {
            ctx.fill()
        }
        PixelBuffer::from_context(&mut ctx)
    })
}

proptest! {
    #![proptest_config(create_seeded_config(200))]

    #[test]
    fn each_draw_matches_reference(calls in generate_calls(NumberRange::Ordinary, SIZE, 16)) {
        assert_matches_reference(&calls, SIZE)?;
    }

    #[test]
    fn filled_rect_fast_path_matches_general_path(
        [x, y, width, height] in [-9.0..80.0, -9.0..70.0, -60.0..60.0, -60.0..60.0],
        scale in prop_oneof![Just(1.0), 0.01..0.1],
    ) {
        let [fast, general] = render_fast_and_general_paths(None, |ctx| ctx.rect(x, y, width * scale, height));
        prop_assert_eq!(fast.find_difference(&general, 10), None);
    }

    #[test]
    fn stroked_line_fast_path_matches_general_path(
        [x, y, dx, dy] in [-9.0..80.0, -9.0..70.0, -60.0..60.0, -60.0..60.0f64],
        is_horizontal: bool,
        cap in prop::sample::select(LineCap::ALL),
        line_width in 0.1..20.0,
    ) {
        let [fast, general] = render_fast_and_general_paths(Some(line_width), |ctx| {
            ctx.line_cap = cap;
            ctx.move_to(x, y);
            ctx.line_to(x + dx, if is_horizontal { y } else { y + dy });
        });
        prop_assert_eq!(fast.find_difference(&general, 10), None);
    }

    #[test]
    fn circle_fast_path_matches_general_path(
        [x, y, log_radius] in [-9.0..80.0, -9.0..70.0, -1.0..8.5f64],
        line_width in prop::option::of(0.1..26.0),
    ) {
        // Its leftmost point is on the canvas, however large it is.
        let radius = log_radius.exp();
        let [fast, general] = render_fast_and_general_paths(line_width, |ctx| {
            ctx.line_join = LineJoin::Round;
            ctx.arc(x + radius, y, radius, 0, TAU).unwrap();
        });
        prop_assert_eq!(fast.find_difference(&general, 16), None);
    }

    #[test]
    fn nothing_outside_the_clip_changes(
        [x, y, radius] in [0.0..80.0, 0.0..70.0, 0.0..40.0f64],
        is_round: bool,
        calls in generate_any_calls(SIZE, 16),
    ) {
        let mut ctx = create_context(SIZE);
        ctx.fill_style = "#c638".parse()?;
        ctx.fill_rect(0, 0, 60, 99);
        let before = PixelBuffer::from_context(&mut ctx);
        if is_round { ctx.arc(x, y, radius, 0, TAU)? } else { ctx.rect(x - radius, y - radius, radius * 2.0, radius * 2.0) }
        ctx.clip();
        execute_calls(&mut ctx, &remove_calls(&calls, &|call| matches!(call, Call::Reset | Call::MovePixels(..))));

        let after = PixelBuffer::from_context(&mut ctx);
        for position in after.iter_positions() {
            let [dx, dy] = [f64::from(position.0) - x, f64::from(position.1) - y].map(|distance| distance.max(-1.0 - distance).max(0.0));
            let is_outside = if is_round { dx.hypot(dy) > radius + 0.25 } else { dx.max(dy) > radius };
            prop_assert!(!is_outside || before[position] == after[position], "{position:?} changed");
        }
    }

    /// A hit test evaluates one point in `f64`, so it shows which pixels a draw with extreme numbers must cover.
    #[test]
    fn no_draw_vanishes(calls in generate_calls(NumberRange::Any, SIZE, 12)) {
        let mut ctx = create_context(SIZE);
        let blank = ctx.create_image_data(SIZE.0, SIZE.1)?;
        for call in remove_calls(&calls, &|call| affects_alpha(call) || !ReferenceRenderer::is_supported(call)) {
            ctx.put_image_data(&blank, 0, 0);
            execute_calls(&mut ctx, std::slice::from_ref(&call));
            let pixels = PixelBuffer::from_context(&mut ctx);
            let is_hit = |x: f64, y: f64| match call {
                Call::Fill(rule) => ctx.is_point_in_path_with_rule(x, y, rule),
                Call::Stroke => ctx.is_point_in_stroke(x, y),
                _ => false,
            };
            for (x, y) in pixels.iter_positions().step_by(211).filter(|&position| pixels[position][3] == 0) {
                let samples = [(0.5, 0.5), (0.13, 0.27), (0.71, 0.11), (0.89, 0.77), (0.31, 0.93)];
                let is_covered = samples.iter().all(|offset| is_hit(f64::from(x) + offset.0, f64::from(y) + offset.1));
                prop_assert!(!is_covered, "({x}, {y}) is blank after {call:?}");
            }
        }
    }

    #[test]
    fn reading_back_between_calls_changes_nothing(calls in generate_any_calls(SIZE, 40), read_interval in 1..8usize) {
        let interrupted = calls.chunks(read_interval).flat_map(|calls| [calls, &[Call::ReadPixel([1.0, 1.0])]].concat());
        let interrupted = PixelBuffer::from_calls(&interrupted.collect::<Vec<_>>(), SIZE);
        prop_assert_eq!(PixelBuffer::from_calls(&calls, SIZE).find_difference(&interrupted, 0), None);
    }

    #[test]
    fn any_numbers_leave_valid_pixels_and_a_usable_context(
        calls in generate_calls(NumberRange::Any, SIZE, 24),
        size in prop::sample::select(&[SIZE, SIZE, SIZE, (1, 1), (0, 9), (300, 2)]),
        later_calls in generate_calls(NumberRange::Ordinary, SIZE, 4),
    ) {
        let mut ctx = create_context(size);
        for call in calls.chunks(1) {
            execute_calls(&mut ctx, call);
            let invalid = PixelBuffer::from_context(&mut ctx).pixels.into_iter().find(|&[r, g, b, alpha]| r.max(g).max(b) > alpha);
            prop_assert_eq!(invalid, None, "color exceeds alpha after {:?}", call);
        }
        ctx.reset();
        execute_calls(&mut ctx, &later_calls);
        prop_assert_eq!(PixelBuffer::from_context(&mut ctx).find_difference(&PixelBuffer::from_calls(&later_calls, size), 0), None);
    }
}

proptest! {
    #![proptest_config(create_seeded_config(30))]

    #[test]
    fn each_wide_draw_matches_reference(calls in generate_calls(NumberRange::Ordinary, WIDE_SIZE, 12)) {
        assert_matches_reference(&calls, WIDE_SIZE)?;
    }
}

/// The phase that carries over between runs of dashes depends on the computed arc length of the curve.
#[test]
fn dash_phase_is_accurate_after_a_sharp_curve() {
    let start = [Call::Dash { lengths: vec![6.5, 16.0], offset: 0.0 }, Call::MoveTo([20.0, 20.0])];
    let curves = [Call::Bezier([80.0, 4.0, 42.0, 54.0, 67.0, 16.0]), Call::Bezier([0.0, 60.0, 99.0, 9.0, 20.0, 20.0])];
    let lines = (0..40).map(|line| Call::LineTo([f64::from(line % 2) * 80.0, f64::from(line) * 1.7]));
    let calls: Vec<_> = start.into_iter().chain(curves).chain(lines).chain([Call::Stroke]).collect();
    assert_matches_reference(&calls, SIZE).unwrap();
}

/// The per-pixel tolerance is 1/8, so the mean error needs its own, much lower limit.
#[test]
fn mean_edge_error_is_within_limit() {
    let error_sum = Cell::new(0.0);
    let edge_pixel_count = Cell::new(0.0);
    let measure_error = |calls: Vec<Call>| {
        let mut ctx = create_context(SIZE);
        let mut reference = ReferenceRenderer::new(SIZE);
        let blank = ctx.create_image_data(SIZE.0, SIZE.1)?;
        for call in remove_calls(&calls, &|call| affects_alpha(call) || !ReferenceRenderer::is_supported(call)) {
            ctx.put_image_data(&blank, 0, 0);
            execute_calls(&mut ctx, std::slice::from_ref(&call));
            let Some(draw) = reference.apply_call(&call) else { continue };
            let pixels = PixelBuffer::from_context(&mut ctx).pixels.into_iter().zip(draw.coverage.values);
            for (pixel, coverage) in pixels.filter(|(_, coverage)| (0.002..0.998).contains(coverage)) {
                error_sum.update(|sum| sum + (f64::from(pixel[3]) - coverage * 255.0).abs());
                edge_pixel_count.update(|sum| sum + 1.0);
            }
        }
        Ok(())
    };
    TestRunner::new(create_seeded_config(60))
        .run(&generate_calls(NumberRange::Ordinary, SIZE, 16), measure_error)
        .unwrap();
    let mean = error_sum.get() / edge_pixel_count.get();
    assert!(
        edge_pixel_count.get() > 10_000.0 && mean <= 1.75,
        "the mean error of {} edge pixels is {mean}",
        edge_pixel_count.get()
    );
}

/// Whether the call would make a draw's alpha differ from its coverage.
fn affects_alpha(call: &Call) -> bool {
    matches!(call, Call::Paint(_) | Call::Alpha(_) | Call::Operation(_) | Call::Clip(_) | Call::ClearRect(_))
}

/// Removes the calls that match `is_excluded`, inside layers too.
fn remove_calls(calls: &[Call], is_excluded: &dyn Fn(&Call) -> bool) -> Vec<Call> {
    let filter_layer = |call: &Call| match call {
        Call::Layer(calls) => Call::Layer(remove_calls(calls, is_excluded)),
        call => call.clone(),
    };
    calls.iter().filter(|call| !is_excluded(call)).map(filter_layer).collect()
}
