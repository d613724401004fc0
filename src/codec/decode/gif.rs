//! Decodes the first frame of a GIF.

use super::error::{DecodeError, DecodeResult, check_file_size, check_image_size};
use super::frame::{Channels, Frame};
use super::palette::Palette;
use crate::surface::allocate_zeroed;
use gif::{ColorOutput, DecodeOptions, DecodingError};
use std::io::Read;

/// A 12-bit LZW code expands to at most 4,096 pixels.
const MAX_PIXELS_PER_BYTE: usize = 4096;
const BLOCK_TERMINATOR: &[u8] = &[0];

pub(super) fn decode_frame(file: &[u8]) -> DecodeResult<Frame> {
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::Indexed);
    options.allow_unknown_blocks(true);
    // The decoder withholds the last pixels until it reads a block terminator, which the file may lack.
    let mut decoder = options.read_info(file.chain(BLOCK_TERMINATOR))?;
    let header = decoder.next_frame_info()?.ok_or_else(|| DecodeError::from_cause("the file has no frame"))?;
    let [left, top, width, height] = [header.left, header.top, header.width, header.height].map(u32::from);
    let transparent_index = header.transparent;

    // Browsers enlarge the logical screen to contain the first frame.
    let image_width = u32::from(decoder.width()).max(left + width);
    let image_height = u32::from(decoder.height()).max(top + height);
    check_image_size(image_width, image_height)?;
    let pixel_count = width as usize * height as usize;
    check_file_size(file, pixel_count, MAX_PIXELS_PER_BYTE)?;

    let mut palette = Palette::new(decoder.palette()?.as_chunks().0.iter().copied());
    if let Some(index) = transparent_index {
        palette.0[usize::from(index)] = [0; 4];
    }
    let mut indices = allocate_zeroed(pixel_count)?;
    if pixel_count > 0 {
        decoder.read_into_buffer(&mut indices)?;
    }
    let mut frame = Frame::new(width, height, Channels::Rgba)?;
    palette.expand_indices(&indices, 8, frame.samples.as_chunks_mut().0);
    frame.with_position([left, top], [image_width, image_height])
}

impl From<DecodingError> for DecodeError {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::UnexpectedEof => Self::Truncated,
            error => Self::from_cause(error),
        }
    }
}
