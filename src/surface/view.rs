//! Borrowed pixels.

use super::Surface;
use std::fmt;

/// The pixel buffer of a canvas or an image, for a window or a video encoder: 8-bit premultiplied RGBA, in padded rows.
///
/// ```
/// let mut ctx = scumble::Context::new(2, 1)?;
/// ctx.fill_style = "rgb(255 0 0 / 20%)".parse()?;
/// ctx.fill_rect(1, 0, 1, 1);
/// let frame: Vec<u8> = ctx.pixels().rows().flatten().copied().collect();
/// assert_eq!(frame, [0, 0, 0, 0, 51, 0, 0, 51]);
/// # Ok::<(), scumble::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct PixelView<'a> {
    surface: &'a Surface,
}

impl<'a> PixelView<'a> {
    pub(crate) fn new(surface: &'a Surface) -> Self {
        Self { surface }
    }

    /// The width in pixels.
    pub fn width(self) -> u32 {
        self.surface.width()
    }

    /// The height in pixels.
    pub fn height(self) -> u32 {
        self.surface.height()
    }

    /// The number of bytes from the start of one row to the start of the next, which is more than four times the width.
    pub fn stride(self) -> usize {
        self.surface.stride() * 4
    }

    /// Every row with its padding: [`stride`](Self::stride) times [`height`](Self::height) bytes.
    pub fn as_bytes(self) -> &'a [u8] {
        bytemuck::cast_slice(self.surface.pixels())
    }

    /// Each row from the top, without its padding.
    pub fn rows(self) -> impl ExactSizeIterator<Item = &'a [u8]> + DoubleEndedIterator {
        (0..self.height() as usize).map(move |y| bytemuck::cast_slice(self.surface.row(y)))
    }
}

impl fmt::Debug for PixelView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PixelView")
            .field("width", &self.width())
            .field("height", &self.height())
            .finish_non_exhaustive()
    }
}
