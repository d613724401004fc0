//! Contexts beside the caller's own rayon jobs.

use crate::{draw_workload, run_in_child_process};
use rayon::prelude::*;
use scumble::{Color, Context, Image};
use std::cell::Cell;
use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::thread;

#[test]
fn jobs_can_share_a_context_through_a_mutex() {
    run_in_child_process("busy_pool::jobs_can_share_a_context_through_a_mutex", &[("RAYON_NUM_THREADS", "4")], || {
        let sheet = Mutex::new(Context::new(2048, 1024)?);
        for _ in 0..100 {
            (0..8).into_par_iter().try_for_each(|index| {
                let mut tile = Context::new(600, 600)?;
                tile.fill_rect(0, 0, 600, 600);
                sheet.lock().unwrap().draw_image(&tile.snapshot(), index % 4 * 480, index / 4 * 420)
            })?;
        }
        assert_eq!(sheet.lock().unwrap().pixel(2000, 1000), [0, 0, 0, 255]);
        Ok(())
    });
}

#[test]
fn a_producer_can_feed_par_bridge() {
    run_in_child_process("busy_pool::a_producer_can_feed_par_bridge", &[("RAYON_NUM_THREADS", "2")], || {
        let (sender, receiver) = mpsc::channel::<Image>();
        let encoder =
            thread::spawn(|| receiver.into_iter().par_bridge().filter(|frame| frame.to_png().is_ok()).count());
        let mut ctx = Context::new(1280, 720)?;
        for frame_index in 0..10 {
            ctx.fill_style = Color::hsl(frame_index * 36, 80, 50).into();
            ctx.fill_rect(0, 0, 1280, 720);
            sender.send(ctx.snapshot()).unwrap();
        }
        drop(sender);
        assert_eq!(encoder.join().unwrap(), 10);
        Ok(())
    });
}

#[test]
fn drawing_completes_while_every_worker_is_blocked() {
    run_in_child_process(
        "busy_pool::drawing_completes_while_every_worker_is_blocked",
        &[("RAYON_NUM_THREADS", "2")],
        || {
            let expected = draw_workload()?;
            let barrier = Arc::new(Barrier::new(3));
            for _ in 0..2 {
                let barrier = Arc::clone(&barrier);
                rayon::spawn(move || {
                    barrier.wait();
                    barrier.wait();
                });
            }
            // The workers stay blocked from the first wait to the second.
            barrier.wait();
            assert_eq!(draw_workload()?, expected);
            barrier.wait();
            Ok(())
        },
    );
}

#[test]
fn a_call_never_runs_another_job_of_the_caller() {
    thread_local! {
        static IS_DRAWING: Cell<bool> = const { Cell::new(false) };
    }
    run_in_child_process("busy_pool::a_call_never_runs_another_job_of_the_caller", &[], || {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        pool.install(|| {
            (0..24).into_par_iter().with_max_len(1).try_for_each(|index| {
                assert!(!IS_DRAWING.replace(true), "job {index} started inside another job's call");
                draw_workload()?;
                IS_DRAWING.set(false);
                Ok(())
            })
        })
    });
}
