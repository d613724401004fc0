//! Decodes WebP, and the first frame of an animated WebP.
//!
//! The container is parsed here, and the decoder receives a still image that holds only that frame's bitstreams. Given
//! the original file, it rejects stale metadata flags, allocates the declared size of any chunk, fills the margin of a
//! frame with black, and panics if a frame's header disagrees with its bitstream.

use super::color_space::ColorTransform;
use super::error::{DecodeError, DecodeResult, check_image_size};
use super::frame::{Channels, Frame};
use crate::style::ColorSpace;
use crate::surface::allocate_zeroed;
use image::codecs::webp::WebPDecoder;
use image::{ImageDecoder, ImageError};
use std::error::Error;
use std::io::Cursor;

const RIFF_HEADER_SIZE: usize = 12;
const FRAME_HEADER_SIZE: usize = 16;

/// Flags of the `VP8X` chunk.
const ALPHA_FLAG: u8 = 0x10;
const ICC_FLAG: u8 = 0x20;

/// An upper bound on the decoder's own buffers, in bytes a pixel: the YUV planes, and an alpha plane decoded as ARGB.
const DECODER_BYTES_PER_PIXEL: usize = 7;

#[derive(Clone, Copy)]
struct Chunk<'a> {
    id: &'a [u8; 4],
    payload: &'a [u8],
}

/// The chunks that hold one frame's pixels.
struct Bitstreams<'a> {
    color: Chunk<'a>,
    alpha: Option<Chunk<'a>>,
}

pub(super) fn decode_frame(file: &[u8], target: Option<ColorSpace>) -> DecodeResult<Frame> {
    let body = &file[RIFF_HEADER_SIZE..];
    let Some(header) = iter_chunks(body).next().filter(|chunk| chunk.id == b"VP8X") else {
        return Bitstreams::parse(body, false)?.decode();
    };
    let header: &[u8; 10] = header.payload.first_chunk().ok_or(DecodeError::Truncated)?;
    let flags = header[0];
    let [image_width, image_height] = [4, 7].map(|offset| read_u24(&header[offset..]) + 1);
    check_image_size(image_width, image_height)?;

    let (position, bitstreams) = match find_chunk(body, b"ANMF") {
        Some(chunk) => {
            let (header, chunks) = chunk.payload.split_at_checked(FRAME_HEADER_SIZE).ok_or(DecodeError::Truncated)?;
            ([0, 3].map(|offset| read_u24(&header[offset..]) * 2), Bitstreams::parse(chunks, true)?)
        }
        None => ([0, 0], Bitstreams::parse(body, flags & ALPHA_FLAG != 0)?),
    };
    let mut frame = bitstreams.decode()?.with_position(position, [image_width, image_height])?;
    // Browsers ignore the EXIF orientation of a WebP.
    let icc_chunk = find_chunk(body, b"ICCP").filter(|_| flags & ICC_FLAG != 0);
    frame.color_transform =
        icc_chunk.and_then(|chunk| ColorTransform::from_icc(chunk.payload, frame.channels, target?));
    Ok(frame)
}

impl<'a> Bitstreams<'a> {
    fn parse(chunks: &'a [u8], uses_alpha_chunk: bool) -> DecodeResult<Self> {
        let color = iter_chunks(chunks).find(|chunk| matches!(chunk.id, b"VP8 " | b"VP8L"));
        let alpha = find_chunk(chunks, b"ALPH").filter(|_| uses_alpha_chunk);
        Ok(Self { color: color.ok_or(DecodeError::Truncated)?, alpha })
    }

    fn is_lossless(&self) -> bool {
        self.color.id == b"VP8L"
    }

    /// The width and height in the bitstream, which override those in a frame's header.
    fn read_size(&self) -> DecodeResult<[u32; 2]> {
        const SIZE_MASK: u32 = 0x3fff;
        let offset = if self.is_lossless() { 1 } else { 6 };
        let bytes = self.color.payload.get(offset..).and_then(<[u8]>::first_chunk).ok_or(DecodeError::Truncated)?;
        let bits = u32::from_le_bytes(*bytes);
        Ok(match self.is_lossless() {
            true => [(bits & SIZE_MASK) + 1, (bits >> 14 & SIZE_MASK) + 1],
            false => [bits & SIZE_MASK, bits >> 16 & SIZE_MASK],
        })
    }

    fn decode(&self) -> DecodeResult<Frame> {
        let [width, height] = self.read_size()?;
        check_image_size(width, height)?;
        // The alpha bit of a lossless bitstream is only a hint.
        let has_alpha = self.is_lossless() || self.alpha.is_some();
        let mut frame = Frame::new(width, height, if has_alpha { Channels::Rgba } else { Channels::Rgb })?;
        if !self.is_lossless() {
            // The decoder aborts if its own allocations fail, so their total is tried first.
            std::hint::black_box(allocate_zeroed(width as usize * height as usize * DECODER_BYTES_PER_PIXEL)?);
        }
        let file = self.build_still_file(width, height, if has_alpha { ALPHA_FLAG } else { 0 });
        WebPDecoder::new(Cursor::new(file))?.read_image(&mut frame.samples)?;
        Ok(frame)
    }

    fn build_still_file(&self, width: u32, height: u32, flags: u8) -> Vec<u8> {
        let header = [&[flags, 0, 0, 0], &(width - 1).to_le_bytes()[..3], &(height - 1).to_le_bytes()[..3]].concat();
        let mut file = b"RIFF\0\0\0\0WEBP".to_vec();
        for chunk in [Some(Chunk { id: b"VP8X", payload: &header }), self.alpha, Some(self.color)].into_iter().flatten()
        {
            file.extend_from_slice(chunk.id);
            file.extend_from_slice(&(chunk.payload.len() as u32).to_le_bytes());
            file.extend_from_slice(chunk.payload);
            file.resize(file.len().next_multiple_of(2), 0);
        }
        let riff_size = file.len() as u32 - 8;
        file[4..8].copy_from_slice(&riff_size.to_le_bytes());
        file
    }
}

/// Ends at the first chunk that extends past `bytes`.
fn iter_chunks(mut bytes: &[u8]) -> impl Iterator<Item = Chunk<'_>> {
    std::iter::from_fn(move || {
        let (id, remainder) = bytes.split_first_chunk()?;
        let (size, remainder) = remainder.split_first_chunk()?;
        let (payload, remainder) = remainder.split_at_checked(u32::from_le_bytes(*size) as usize)?;
        bytes = remainder.get(payload.len() % 2..).unwrap_or_default();
        Some(Chunk { id, payload })
    })
}

fn find_chunk<'a>(bytes: &'a [u8], id: &[u8; 4]) -> Option<Chunk<'a>> {
    iter_chunks(bytes).find(|chunk| chunk.id == id)
}

fn read_u24(bytes: &[u8]) -> u32 {
    u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0])
}

impl From<ImageError> for DecodeError {
    fn from(error: ImageError) -> Self {
        Self::from_cause(error.source().unwrap_or(&error))
    }
}
