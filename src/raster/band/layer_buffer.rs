//! One band of a layer.

use crate::geometry::PixelRect;
use crate::surface::Band;
use std::cell::RefCell;

/// The maximum total length of a thread's idle buffers: two bands of a 4K canvas.
const MAX_IDLE_PIXEL_COUNT: usize = 1 << 19;

thread_local! {
    /// Transparent buffers. Reusing one avoids the page faults of a fresh allocation.
    static IDLE_BUFFERS: RefCell<Vec<Vec<u32>>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct LayerBuffer {
    bounds: PixelRect,
    stride: usize,
    pixels: Vec<u32>,
    dirty_rect: PixelRect,
}

impl LayerBuffer {
    /// A transparent buffer with the layout of a band.
    pub fn new(bounds: PixelRect, stride: usize) -> Self {
        let pixel_count = stride * bounds.height();
        let idle_buffer = IDLE_BUFFERS.try_with(|buffers| buffers.borrow_mut().pop()).ok().flatten();
        let pixels = idle_buffer.filter(|buffer| buffer.len() >= pixel_count).unwrap_or_else(|| vec![0; pixel_count]);
        Self { bounds, stride, pixels, dirty_rect: PixelRect::EMPTY }
    }

    pub fn as_band(&mut self) -> Band<'_> {
        Band { bounds: self.bounds, stride: self.stride, pixels: &mut self.pixels, dirty_rect: &mut self.dirty_rect }
    }

    /// Clears the buffer and keeps it for this thread's next layer.
    pub fn recycle(mut self) {
        // This fails only while the thread is exiting.
        let _ = IDLE_BUFFERS.try_with(|buffers| {
            let mut buffers = buffers.borrow_mut();
            if buffers.iter().map(Vec::len).sum::<usize>() + self.pixels.len() <= MAX_IDLE_PIXEL_COUNT {
                for row in self.dirty_rect.split_rows(1).filter(|row| !row.is_empty()) {
                    self.as_band().get_pixels_from(row)[..row.width()].fill(0);
                }
                buffers.push(self.pixels);
            }
        });
    }
}
