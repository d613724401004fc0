//! Resolves the constructors whose image is created during playback.

use crate::arguments::{Argument, Object};
use crate::options::parse_bitmap_options;
use crate::{Action, BitmapSource, NewBitmap, Result};

pub(crate) fn resolve_bitmap(source: &Object, crop_rect: Option<[f64; 4]>, options: &[Argument]) -> Result<Action> {
    let options = parse_bitmap_options(options)?;
    let source = match source {
        &Object::ImageData(id) => BitmapSource::ImageData(id),
        #[cfg(feature = "formats")]
        Object::Image(_, file) if options.ignores_orientation || options.ignores_color_profile => {
            let load_options = scumble::LoadOptions::new()
                .with_orientation(!options.ignores_orientation)
                .with_color_space_conversion(!options.ignores_color_profile);
            BitmapSource::Image(crate::ImageSource::Image(scumble::Image::open_with_options(file, load_options)?))
        }
        _ => BitmapSource::Image(source.to_image_source()?),
    };
    Ok(Action::NewBitmap(Box::new(NewBitmap { source, crop_rect, options })))
}

/// As in `toDataURL`, an unknown `mime_type` means PNG, and a `quality` outside 0 to 1 means the default.
#[cfg(feature = "formats")]
pub(crate) fn resolve_encoded_image(canvas: crate::Id, mime_type: &str, quality: Option<f64>) -> Result<Action> {
    use scumble::Format;
    let quality = quality.filter(|quality| (0.0..=1.0).contains(quality));
    let formats = [quality.map_or(Format::JPEG, |quality| Format::Jpeg { quality }), Format::WebP];
    let format = formats.into_iter().find(|format| format.mime_type().eq_ignore_ascii_case(mime_type));
    let source = BitmapSource::Encoded(canvas, format.unwrap_or_default());
    Ok(Action::NewBitmap(Box::new(NewBitmap { source, crop_rect: None, options: parse_bitmap_options(&[])? })))
}
