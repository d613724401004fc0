//! Emptied buffers, so that steady-state drawing does not allocate.

use super::{Bin, Command};
use crate::raster::prepare::Batch;

/// Buffers beyond this total capacity are freed.
const MAX_POOL_BYTES: usize = 12 << 20;

#[derive(Default)]
pub(in crate::raster) struct BufferPool {
    bins: Vec<Bin>,
    batches: Vec<Batch>,
    byte_count: usize,
}

impl BufferPool {
    pub fn take_bin(&mut self) -> Bin {
        self.bins.pop().inspect(|bin| self.byte_count -= get_bin_bytes(bin)).unwrap_or_default()
    }

    pub fn take_batch(&mut self) -> Batch {
        self.batches.pop().inspect(|batch| self.byte_count -= batch.get_capacity_bytes()).unwrap_or_default()
    }

    pub fn put_bin(&mut self, bin: Bin) {
        debug_assert!(bin.commands.is_empty());
        if self.try_reserve(get_bin_bytes(&bin)) {
            self.bins.push(bin);
        }
    }

    /// In reverse, so that a repeated drawing gets each batch back at the same position, with the right capacity.
    pub fn put_batches(&mut self, batches: &mut Vec<Batch>) {
        for batch in batches.drain(..).rev() {
            if self.try_reserve(batch.get_capacity_bytes()) {
                self.batches.push(batch);
            }
        }
    }

    fn try_reserve(&mut self, byte_count: usize) -> bool {
        let fits = self.byte_count + byte_count <= MAX_POOL_BYTES;
        if fits {
            self.byte_count += byte_count;
        }
        fits
    }
}

fn get_bin_bytes(bin: &Bin) -> usize {
    bin.commands.capacity() * size_of::<Command>() + size_of::<Bin>()
}
