//! Decodes BMP, from OS/2 1.x to Windows V5.
//!
//! `image`'s decoder ignores ICC profiles and the alpha mask of uncompressed files, and rejects OS/2 2.x headers,
//! oversized palettes, `BI_ALPHABITFIELDS` and 24-bit run-length encoding, all of which browsers support.

use super::color_space::ColorTransform;
use super::error::{DecodeError, DecodeResult, check_image_size};
use super::frame::{Channels, Frame};
use super::palette::{Palette, Rgba};
use crate::style::ColorSpace;

const FILE_HEADER_SIZE: usize = 14;

/// The sizes of the info header, which identify its version.
const CORE_HEADER_SIZE: usize = 12;
const V1_HEADER_SIZE: usize = 40;
const V3_HEADER_SIZE: usize = 56;
const V4_HEADER_SIZE: usize = 108;
const V5_HEADER_SIZE: usize = 124;

/// The color space type `PROFILE_EMBEDDED`.
const EMBEDDED_PROFILE: u32 = u32::from_be_bytes(*b"MBED");

struct Header {
    size: usize,
    width: u32,
    height: u32,
    is_top_down: bool,
    bits_per_pixel: usize,
    compression: u32,
}

enum Encoding {
    Indexed,
    Bgr,
    /// The masks of red, green, blue and alpha.
    BitFields([u32; 4]),
    RunLength,
}

pub(super) fn decode_frame(file: &[u8], target: Option<ColorSpace>) -> DecodeResult<Frame> {
    let info = file.get(FILE_HEADER_SIZE..).ok_or(DecodeError::Truncated)?;
    let header = Header::parse(info)?;
    check_image_size(header.width, header.height)?;
    let encoding = header.read_encoding(info)?;
    let data_offset = read_u32(file, 10)? as usize;
    let palette = header.read_palette(info, data_offset.saturating_sub(FILE_HEADER_SIZE))?;
    let data = file.get(data_offset..).ok_or(DecodeError::Truncated)?;

    let width = header.width as usize;
    let row_size = (width * header.bits_per_pixel).div_ceil(8);
    let stride = row_size.next_multiple_of(4);
    if !matches!(encoding, Encoding::RunLength) && data.len() < stride * (header.height as usize - 1) + row_size {
        return Err(DecodeError::Truncated);
    }
    let mut frame = Frame::new(header.width, header.height, Channels::Rgba)?;
    let mut rows: Vec<&mut [Rgba]> = frame.samples.as_chunks_mut().0.chunks_exact_mut(width).collect();
    if !header.is_top_down {
        rows.reverse();
    }
    let source_rows = data.chunks(stride);
    match encoding {
        Encoding::RunLength => decode_runs(data, header.bits_per_pixel, &palette, &mut rows)?,
        Encoding::Indexed | Encoding::Bgr => {
            source_rows.zip(rows).for_each(|(source, row)| unpack_pixels(source, header.bits_per_pixel, &palette, row));
        }
        Encoding::BitFields(masks) => {
            source_rows
                .zip(rows)
                .for_each(|(source, row)| unpack_bit_fields(source, header.bits_per_pixel, masks, row));
        }
    }
    frame.color_transform =
        header.find_icc_profile(info).and_then(|icc| ColorTransform::from_icc(icc, frame.channels, target?));
    Ok(frame)
}

/// In these methods, `info` is the file from the start of the info header.
impl Header {
    fn parse(info: &[u8]) -> DecodeResult<Self> {
        let size = read_u32(info, 0)? as usize;
        let (width, height, bits_per_pixel) = match size {
            CORE_HEADER_SIZE => (read_u16(info, 4)?.into(), read_u16(info, 6)?.into(), read_u16(info, 10)?),
            16..=V5_HEADER_SIZE => (read_u32(info, 4)?, read_u32(info, 8)?.cast_signed(), read_u16(info, 14)?),
            _ => return Err(DecodeError::Corrupt(format!("invalid header size {size}"))),
        };
        Ok(Self {
            size,
            width,
            height: height.unsigned_abs(),
            is_top_down: height < 0,
            bits_per_pixel: bits_per_pixel.into(),
            compression: if size >= 20 { read_u32(info, 16)? } else { 0 },
        })
    }

    fn read_encoding(&self, info: &[u8]) -> DecodeResult<Encoding> {
        // The masks follow a V1 header, and are at the same offset inside the later versions.
        let read_mask = |index: usize| read_u32(info, V1_HEADER_SIZE + 4 * index);
        let read_alpha_mask = |is_present| if is_present { read_mask(3) } else { Ok(0) };
        let reject_variant = |name: &str| Err(DecodeError::Unsupported(name.into()));
        Ok(match (self.compression, self.bits_per_pixel) {
            (0, 1 | 2 | 4 | 8) => Encoding::Indexed,
            (0, 16) => Encoding::BitFields([0x7c00, 0x3e0, 0x1f, 0]),
            (0, 24) => Encoding::Bgr,
            (0, 32) => Encoding::BitFields([0xff_0000, 0xff00, 0xff, read_alpha_mask(self.size >= V4_HEADER_SIZE)?]),
            (1, 8) | (2, 4) | (4, 24) => Encoding::RunLength,
            (3 | 6, 16 | 32) => {
                let alpha_mask = read_alpha_mask(self.compression == 6 || self.size >= V3_HEADER_SIZE)?;
                Encoding::BitFields([read_mask(0)?, read_mask(1)?, read_mask(2)?, alpha_mask])
            }
            (0, 64) => return reject_variant("64-bit"),
            (3, 1) => return reject_variant("Huffman-coded"),
            (4, _) => return reject_variant("JPEG-compressed"),
            (5, _) => return reject_variant("PNG-compressed"),
            (11..=13, _) => return reject_variant("CMYK"),
            (compression, bits) => {
                return Err(DecodeError::Corrupt(format!("invalid compression {compression} at {bits} bits a pixel")));
            }
        })
    }

    /// Entries that the file omits are black. `data_offset` is relative to `info`.
    fn read_palette(&self, info: &[u8], data_offset: usize) -> DecodeResult<Palette> {
        if data_offset < self.size {
            return Err(DecodeError::from_cause("the pixel data overlaps the header"));
        }
        let entry_size = if self.size == CORE_HEADER_SIZE { 3 } else { 4 };
        let declared_count = if self.size >= 36 { read_u32(info, 32)? as usize } else { 0 };
        let entries = info.get(self.size..data_offset).ok_or(DecodeError::Truncated)?.chunks_exact(entry_size);
        let entry_count = if declared_count == 0 { usize::MAX } else { declared_count };
        Ok(Palette::new(entries.take(entry_count).map(|bgr| [bgr[2], bgr[1], bgr[0]])))
    }

    fn find_icc_profile<'a>(&self, info: &'a [u8]) -> Option<&'a [u8]> {
        if self.size < V5_HEADER_SIZE || read_u32(info, 56).ok()? != EMBEDDED_PROFILE {
            return None;
        }
        info.get(read_u32(info, 112).ok()? as usize..)?.get(..read_u32(info, 116).ok()? as usize)
    }
}

/// Fills `pixels` from BGR triples or palette indices.
fn unpack_pixels(source: &[u8], bits_per_pixel: usize, palette: &Palette, pixels: &mut [Rgba]) {
    match bits_per_pixel {
        24 => pixels.iter_mut().zip(source.as_chunks().0).for_each(|(pixel, &[b, g, r])| *pixel = [r, g, b, 255]),
        _ => palette.expand_indices(source, bits_per_pixel, pixels),
    }
}

fn unpack_bit_fields(source: &[u8], bits_per_pixel: usize, masks: [u32; 4], pixels: &mut [Rgba]) {
    let scales = masks.map(|mask| 255.0 / f64::from(mask.max(1)));
    let default_alpha = if masks[3] == 0 { 255 } else { 0 };
    for (pixel, bytes) in pixels.iter_mut().zip(source.chunks_exact(bits_per_pixel / 8)) {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        *pixel = std::array::from_fn(|channel| (f64::from(bits & masks[channel]) * scales[channel] + 0.5) as u8);
        pixel[3] |= default_alpha;
    }
}

/// Decodes RLE4, RLE8 or RLE24. Skipped pixels are opaque black, and a run is clipped to its row.
fn decode_runs(
    mut data: &[u8],
    bits_per_pixel: usize,
    palette: &Palette,
    rows: &mut [&mut [Rgba]],
) -> DecodeResult<()> {
    let mut read_bytes = |count: usize| data.split_off(..count).ok_or(DecodeError::Truncated);
    let row_count = rows.len();
    let mut x = 0;
    let mut y = 0;
    while let Some(row) = rows.get_mut(y) {
        x = row.len().min(x);
        let pixels = &mut row[x..];
        // The end-of-bitmap code may be missing.
        if pixels.is_empty() && y + 1 == row_count {
            break;
        }
        let run_length = usize::from(read_bytes(1)?[0]);
        if run_length > 0 {
            // An RLE4 run alternates between two colors.
            let mut colors = [[0; 4]; 2];
            let colors = &mut colors[..if bits_per_pixel == 4 { 2 } else { 1 }];
            unpack_pixels(read_bytes(bits_per_pixel.div_ceil(8))?, bits_per_pixel, palette, colors);
            pixels.iter_mut().take(run_length).zip(colors.iter().cycle()).for_each(|(pixel, color)| *pixel = *color);
            x += run_length;
            continue;
        }
        match usize::from(read_bytes(1)?[0]) {
            // End of line.
            0 => {
                x = 0;
                y += 1;
            }
            // End of bitmap.
            1 => break,
            // Delta.
            2 => {
                let delta = read_bytes(2)?;
                x += usize::from(delta[0]);
                y += usize::from(delta[1]);
            }
            literal_count => {
                let source = read_bytes((literal_count * bits_per_pixel).div_ceil(16) * 2)?;
                let visible_count = literal_count.min(pixels.len());
                unpack_pixels(source, bits_per_pixel, palette, &mut pixels[..visible_count]);
                x += literal_count;
            }
        }
    }
    rows.iter_mut().flat_map(|row| row.iter_mut()).for_each(|pixel| pixel[3] = 255);
    Ok(())
}

fn read_array<const N: usize>(bytes: &[u8], offset: usize) -> DecodeResult<[u8; N]> {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).copied().ok_or(DecodeError::Truncated)
}

fn read_u16(bytes: &[u8], offset: usize) -> DecodeResult<u16> {
    read_array(bytes, offset).map(u16::from_le_bytes)
}

fn read_u32(bytes: &[u8], offset: usize) -> DecodeResult<u32> {
    read_array(bytes, offset).map(u32::from_le_bytes)
}
