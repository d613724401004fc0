//! Keeps idle rasterizers for their buffers, within a memory limit that does not grow with the width of a canvas.

use super::Rasterizer;
use std::cell::Cell;
use std::sync::Mutex;

/// Each thread keeps a rasterizer of up to this size.
const MAX_THREAD_LOCAL_BYTES: usize = 2 << 20;
/// Larger ones are shared by all threads, and trimmed to this total after each flush.
const MAX_SHARED_BYTES: usize = 24 << 20;

thread_local! {
    static THREAD_RASTERIZER: Cell<Option<Box<Rasterizer>>> = const { Cell::new(None) };
}

/// It is only an optimization, so it is skipped while locked. A child of `fork` therefore cannot block on it.
static SHARED_RASTERIZERS: Mutex<Vec<Box<Rasterizer>>> = Mutex::new(Vec::new());

impl Rasterizer {
    /// Calls `operation` with an idle rasterizer, or with a new one.
    pub fn with_pooled<T>(operation: impl FnOnce(&mut Self) -> T) -> T {
        let idle_rasterizer = THREAD_RASTERIZER.try_with(Cell::take).ok().flatten();
        let mut rasterizer = idle_rasterizer.unwrap_or_else(take_shared_rasterizer);
        let result = operation(&mut rasterizer);
        rasterizer.fragment_generator.discard_lookahead();
        if rasterizer.get_capacity_bytes() <= MAX_THREAD_LOCAL_BYTES {
            // This fails only while the thread is exiting.
            let _ = THREAD_RASTERIZER.try_with(|cell| cell.set(Some(rasterizer)));
        } else if let Ok(mut shared) = SHARED_RASTERIZERS.try_lock() {
            shared.push(rasterizer);
        }
        result
    }

    /// Frees the large rasterizers that exceed the limit.
    pub fn trim_pool() {
        if let Ok(mut shared) = SHARED_RASTERIZERS.try_lock() {
            let mut byte_count = 0;
            shared.retain(|rasterizer| {
                let fits = byte_count + rasterizer.get_capacity_bytes() <= MAX_SHARED_BYTES;
                byte_count += if fits { rasterizer.get_capacity_bytes() } else { 0 };
                fits
            });
        }
    }
}

#[cold]
fn take_shared_rasterizer() -> Box<Rasterizer> {
    SHARED_RASTERIZERS.try_lock().ok().and_then(|mut shared| shared.pop()).unwrap_or_default()
}
