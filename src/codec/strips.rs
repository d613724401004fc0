//! Encodes horizontal strips of an image as parallel tasks, and writes them in order.

use crate::scheduler::map_parallel;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

/// The number of strips that are encoded before any is written, which bounds the memory.
const MAX_BATCH_STRIP_COUNT: usize = 96;

/// `strip_height` depends only on the image, so that the output does not depend on the thread count.
pub(super) struct StripLayout {
    pub image_height: usize,
    pub strip_height: usize,
    pub use_threads: bool,
}

impl StripLayout {
    /// `Scratch` values are reused between strips, and there is at most one for each thread.
    pub fn encode_strips<Scratch: Default + Send + 'static, Strip: Send + 'static, Error>(
        self,
        encode_strip: impl Fn(&mut Scratch, Range<usize>) -> Strip + Send + Sync + 'static,
        mut write_strip: impl FnMut(Range<usize>, Strip) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Self { image_height, strip_height, use_threads } = self;
        let scratch_pool = Mutex::new(Vec::<Box<Scratch>>::new());
        let run_task = Arc::new(move |rows: Range<usize>| {
            let lock_pool = || scratch_pool.lock().unwrap_or_else(PoisonError::into_inner);
            let mut scratch = lock_pool().pop().unwrap_or_default();
            let strip = encode_strip(&mut scratch, rows.clone());
            lock_pool().push(scratch);
            (rows, strip)
        });
        let mut row_ranges =
            (0..image_height).step_by(strip_height).map(|top| top..image_height.min(top + strip_height));
        while row_ranges.len() > 0 {
            let use_threads = use_threads && row_ranges.len() > 1;
            let batch = row_ranges.by_ref().take(MAX_BATCH_STRIP_COUNT);
            let run_task = Arc::clone(&run_task);
            for (rows, strip) in map_parallel(use_threads, batch, move |rows| run_task(rows)) {
                write_strip(rows, strip)?;
            }
        }
        Ok(())
    }
}
