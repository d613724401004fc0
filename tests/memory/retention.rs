//! A context releases the memory of a large job once the program no longer holds its inputs.

use crate::{HEAP, MAX_OVERHEAD, measure_peak_usage, run_isolated, run_isolated_with_threads};
use scumble::{Context, ImageSmoothingQuality, Result};

/// Asserts that after `job` and a flush, a context holds less than [`MAX_OVERHEAD`] besides its pixels.
fn assert_released(width: u32, height: u32, job: impl FnOnce(&mut Context) -> Result<()> + Send) {
    run_isolated_with_threads(8, || {
        let baseline = HEAP.current_usage();
        let mut ctx = Context::new(width, height)?;
        job(&mut ctx)?;
        ctx.flush();
        let overhead = HEAP.current_usage().saturating_sub(baseline + 4 * (width * height) as usize);
        assert!(overhead < MAX_OVERHEAD, "{overhead} bytes are retained");
        Ok(())
    });
}

#[test]
fn reset_releases_a_long_path() {
    assert_released(800, 600, |ctx| {
        (0..5_000_000).for_each(|index| ctx.line_to(f64::from(index) / 6250.0, 300));
        ctx.stroke();
        ctx.reset();
        Ok(())
    });
}

#[test]
fn reset_releases_saved_states_and_clips() {
    assert_released(800, 600, |ctx| {
        ctx.rect(0.5, 0.5, 700, 500);
        for _ in 0..300_000 {
            ctx.save();
            ctx.clip();
        }
        ctx.reset();
        Ok(())
    });
}

#[test]
fn mipmaps_of_a_dropped_snapshot_are_released() {
    assert_released(7680, 4320, |ctx| {
        ctx.fill_rect(0, 0, 7680, 4320);
        let mut copy = Context::new(5760, 3240)?;
        copy.image_smoothing_quality = ImageSmoothingQuality::High;
        copy.draw_image_with_size(&ctx.snapshot(), 0, 0, 5760, 3240)
    });
}

#[test]
fn threads_release_the_buffers_of_a_wide_path() {
    assert_released(32_000, 2048, |ctx| {
        (0..128).for_each(|index| ctx.line_to(index % 2 * 32_000, index * 16));
        ctx.stroke();
        Ok(())
    });
}

#[test]
fn deeply_nested_clips_do_not_store_a_mask_each() {
    run_isolated(|| {
        let mut ctx = Context::new(1920, 1080)?;
        let baseline = HEAP.current_usage();
        let (result, peak) = measure_peak_usage(|| -> Result<[u8; 4]> {
            for depth in 0..3000 {
                ctx.save();
                ctx.begin_path();
                ctx.ellipse(960, 540, 900.0 - f64::from(depth) / 10.0, 500, 0, 0, 7)?;
                ctx.clip();
            }
            for _ in 0..3000 {
                ctx.fill_rect(0, 500, 1920, 2);
                ctx.restore();
            }
            Ok(ctx.pixel(70, 501))
        });
        assert_eq!(result?, [0, 0, 0, 255]);
        assert!(peak < baseline + MAX_OVERHEAD, "{} bytes were allocated", peak - baseline);
        Ok(())
    });
}
