//! The options of `createImageBitmap`, as methods of [`Image`](crate::Image).

mod crop;
mod flip;
mod resize;

pub use resize::ResizeQuality;

use crate::error::Result;
use crate::surface::{Band, Image, Surface};

/// Fewer pixels are copied before a helper thread would start.
const MIN_PARALLEL_PIXEL_COUNT: usize = 1 << 18;

/// A new image in the color space of `source`. `write_band` fills each transparent band from the pixels of `source`.
fn copy_bands(
    source: &Image,
    [width, height]: [u32; 2],
    write_band: impl Fn(&Surface, Band<'_>) + Send + Sync + 'static,
) -> Result<Image> {
    let mut surface = Surface::try_new(width, height)?;
    let use_threads = surface.bounds().pixel_count() >= MIN_PARALLEL_PIXEL_COUNT;
    let source_surface = source.surface().clone();
    surface.for_each_band(use_threads, move |band| write_band(&source_surface, band));
    Ok(Image::new(surface).with_color_space(source.color_space()))
}
