//! Encodes PNG. Strips of rows are compressed independently, and concatenated into one zlib stream.

mod scanlines;

use super::PngEffort;
use super::deflate::{BlockEncoder, LOOKAHEAD_BYTES, MatchSearch, find_matches};
use super::icc::create_icc_profile;
use super::strips::StripLayout;
use crate::error::{Error, ErrorKind, Result};
use crate::simd::dispatch;
use crate::surface::{Image, Surface};
use fearless_simd::{Level, prelude::*};
use png::{ColorType, EncodingError, chunk::IDAT};
use scanlines::{RowFilter, ScanlineBuffer, get_dirty_columns, select_filter};
use std::io::Write;
use std::ops::Range;
use zlib_rs::adler32::{adler32, adler32_combine};

/// The approximate uncompressed size of a strip, in bytes.
const STRIP_SIZE: usize = 1 << 18;
/// An image with fewer pixels is encoded before a helper thread would start.
const MIN_PARALLEL_PIXEL_COUNT: usize = 1 << 18;

/// Declares deflate with a window of 32 KiB.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];
const EMPTY_FINAL_BLOCK: [u8; 2] = [0x03, 0x00];
const INITIAL_ADLER32: u32 = 1;

pub(super) fn write_png(image: &Image, effort: PngEffort, simd_level: Level, writer: &mut dyn Write) -> Result<()> {
    let write = if image.surface().is_opaque() { write_chunks::<3> } else { write_chunks::<4> };
    write(image, effort, simd_level, writer).map_err(|error| match error {
        EncodingError::IoError(error) => error.into(),
        error => Error::new(ErrorKind::Encode, error.to_string()),
    })
}

/// `PIXEL_SIZE` is 3 for RGB and 4 for RGBA.
fn write_chunks<const PIXEL_SIZE: usize>(
    image: &Image,
    effort: PngEffort,
    simd_level: Level,
    writer: &mut dyn Write,
) -> Result<(), EncodingError> {
    let mut info = png::Info::with_size(image.width(), image.height());
    info.icc_profile = create_icc_profile(image.color_space()).map(Into::into);
    let mut encoder = png::Encoder::with_info(writer, info)?;
    encoder.set_color(if PIXEL_SIZE == 3 { ColorType::Rgb } else { ColorType::Rgba });
    let mut chunk_writer = encoder.write_header()?;
    chunk_writer.write_chunk(IDAT, &ZLIB_HEADER)?;

    let image_height = image.height() as usize;
    let row_size = ScanlineBuffer::<PIXEL_SIZE>::get_row_size(image.surface());
    let strip_height = image_height.div_ceil((image_height * row_size).div_ceil(STRIP_SIZE));
    let pixel_count = image.surface().bounds().pixel_count();
    let use_threads = pixel_count >= MIN_PARALLEL_PIXEL_COUNT || effort == PngEffort::Smallest;
    let image = image.clone();
    let mut checksum = INITIAL_ADLER32;
    StripLayout { image_height, strip_height, use_threads }.encode_strips(
        move |compressor: &mut StripCompressor<PIXEL_SIZE>, rows| {
            dispatch!(simd_level, simd => compressor.compress_strip(simd, image.surface(), rows, effort))
        },
        |rows, strip| {
            checksum = adler32_combine(checksum, strip.checksum, (rows.len() * row_size) as u64);
            chunk_writer.write_chunk(IDAT, &strip.bytes)
        },
    )?;
    chunk_writer.write_chunk(IDAT, &[&EMPTY_FINAL_BLOCK[..], &checksum.to_be_bytes()].concat())?;
    chunk_writer.finish()
}

/// Deflate blocks that end on a byte boundary, and the Adler-32 checksum of their uncompressed data.
#[derive(Clone)]
struct CompressedStrip {
    bytes: Vec<u8>,
    checksum: u32,
}

/// Buffers that are reused between strips.
#[derive(Default)]
struct StripCompressor<const PIXEL_SIZE: usize> {
    scanlines: ScanlineBuffer<PIXEL_SIZE>,
    block: BlockEncoder,
    /// The row count and the output of the last fully transparent strip.
    blank_strip_cache: Option<(usize, CompressedStrip)>,
}

impl<const PIXEL_SIZE: usize> StripCompressor<PIXEL_SIZE> {
    #[cfg_attr(optimized, inline(always))]
    fn compress_strip<S: Simd>(
        &mut self,
        simd: S,
        surface: &Surface,
        rows: Range<usize>,
        effort: PngEffort,
    ) -> CompressedStrip {
        // The Paeth filter also reads the row above the strip.
        let is_blank = (rows.start.saturating_sub(1)..rows.end).all(|y| get_dirty_columns(surface, y).is_empty());
        if is_blank
            && let Some((row_count, strip)) = &self.blank_strip_cache
            && *row_count == rows.len()
        {
            return strip.clone();
        }
        let mut compress = |filter, search| self.compress_with_filter(simd, surface, rows.clone(), filter, search);
        let strip = match effort {
            PngEffort::Smallest => {
                let unfiltered = compress(RowFilter::None, None);
                let filtered = compress(RowFilter::Paeth, None);
                std::cmp::min_by_key(unfiltered, filtered, |strip| strip.bytes.len())
            }
            PngEffort::Fastest => compress(select_filter(simd, surface, rows.clone()), Some(MatchSearch::RunsOnly)),
            PngEffort::Default => match select_filter(simd, surface, rows.clone()) {
                RowFilter::None => compress(RowFilter::None, Some(MatchSearch::HashPixel)),
                RowFilter::Paeth => compress(RowFilter::Paeth, Some(MatchSearch::HashEightBytes)),
            },
        };
        if is_blank {
            self.blank_strip_cache = Some((rows.len(), strip.clone()));
        }
        strip
    }

    /// Uses zlib-rs if `search` is `None`.
    fn compress_with_filter<S: Simd>(
        &mut self,
        simd: S,
        surface: &Surface,
        rows: Range<usize>,
        filter: RowFilter,
        search: Option<MatchSearch>,
    ) -> CompressedStrip {
        let padded_scanlines = self.scanlines.filter_rows(simd, surface, rows, filter);
        let scanlines = &padded_scanlines[..padded_scanlines.len() - LOOKAHEAD_BYTES];
        let bytes = match search {
            Some(search) => {
                let row_size = ScanlineBuffer::<PIXEL_SIZE>::get_row_size(surface);
                find_matches::<S, PIXEL_SIZE>(simd, padded_scanlines, row_size, search, &mut self.block);
                self.block.finish_block(simd)
            }
            None => compress_with_zlib(scanlines),
        };
        CompressedStrip { bytes, checksum: adler32(INITIAL_ADLER32, scanlines) }
    }
}

fn compress_with_zlib(input: &[u8]) -> Vec<u8> {
    const COMPRESSION_LEVEL: i32 = 7;
    const WINDOW_BITS: u8 = 15;
    /// `compress_bound` excludes the empty stored block of a sync flush.
    const FLUSH_CAPACITY: usize = 16;
    let mut stream = zlib_rs::Deflate::new(COMPRESSION_LEVEL, false, WINDOW_BITS);
    let mut output = vec![0; zlib_rs::compress_bound(input.len()) + FLUSH_CAPACITY];
    stream.compress(input, &mut output, zlib_rs::DeflateFlush::SyncFlush).expect("`output` has the worst-case size");
    output[..stream.total_out() as usize].to_vec()
}
