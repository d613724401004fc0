//! Images that are created during playback.

use super::Player;
use crate::{BitmapOptions, BitmapSource, NewBitmap, Result};
use scumble::{Context, Image};

impl Player<'_> {
    pub(super) fn create_bitmap(&mut self, NewBitmap { source, crop_rect, options }: &NewBitmap) -> Result<()> {
        let mut image = match *source {
            BitmapSource::Image(ref source) => self.resolve_image(source),
            BitmapSource::ImageData(id) => Image::from(&*self.image_data[id as usize]),
            #[cfg(feature = "formats")]
            BitmapSource::Encoded(id, format) => {
                Image::from_bytes(&self.canvases[id as usize].to_bytes_with_format(format)?)?
            }
        };
        // A browser refuses an empty source, as `crop` does.
        if crop_rect.is_some() || image.width() == 0 || image.height() == 0 {
            let [x, y, width, height] = crop_rect.unwrap_or_default();
            image = image.crop(x, y, width, height)?;
        }
        if let Some([width, height]) = compute_resized_size(&image, options) {
            image = image.resize_with_quality(width, height, options.quality)?;
        }
        self.bitmaps.push(if options.is_flipped { image.flip_y()? } else { image });
        Ok(())
    }

    /// A closed bitmap behaves as an empty image: its size is zero, and drawing it is an error.
    pub(super) fn close_bitmap(&mut self, id: crate::Id) -> Result<()> {
        self.bitmaps[id as usize] = Context::new(0, 0)?.snapshot();
        Ok(())
    }
}

/// A missing length keeps the aspect ratio, and is rounded up.
fn compute_resized_size(image: &Image, options: &BitmapOptions) -> Option<[u32; 2]> {
    let scale_length =
        |length: u32, to: u32, from: u32| (f64::from(length) * f64::from(to) / f64::from(from)).ceil() as u32;
    Some(match options.size {
        [None, None] => return None,
        [Some(width), None] => [width, scale_length(image.height(), width, image.width())],
        [None, Some(height)] => [scale_length(image.width(), height, image.height()), height],
        [Some(width), Some(height)] => [width, height],
    })
}
