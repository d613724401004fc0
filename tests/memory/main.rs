//! Heap usage, measured by the global allocator. The count is process-wide, so the tests run serially.

mod limits;
mod parsing;
mod retention;
mod steady_state;

use peak_alloc::PeakAlloc;
use scumble::Result;
use std::sync::{Mutex, PoisonError};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const MIB: usize = 1 << 20;
/// The maximum heap usage of a context, excluding its pixels.
const MAX_OVERHEAD: usize = 64 * MIB;

fn run_isolated(test: impl FnOnce() -> Result<()> + Send) {
    run_isolated_with_threads(2, test);
}

/// Runs `test` under a global lock, in a new pool, because each thread retains scratch buffers.
fn run_isolated_with_threads(thread_count: usize, test: impl FnOnce() -> Result<()> + Send) {
    static LOCK: Mutex<()> = Mutex::new(());
    let _guard = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count);
    pool.build_scoped(rayon::ThreadBuilder::run, |pool| pool.install(test)).unwrap().unwrap();
}

/// Returns the result of `operation`, and the peak heap usage in bytes while it ran.
fn measure_peak_usage<T>(operation: impl FnOnce() -> T) -> (T, usize) {
    HEAP.reset_peak_usage();
    (operation(), HEAP.peak_usage())
}
