//! Decodes PNG and the first frame of APNG.

use super::color_space::{
    ColorTransform, create_cicp_profile, is_video_transfer, parse_icc_profile, replace_transfer_curve,
};
use super::error::{DecodeError, DecodeResult, check_file_size, check_image_size};
use super::frame::{Channels, Frame};
use super::palette::Palette;
use super::tone_mapping::ToneMapper;
use crate::geometry::PixelRect;
use crate::style::ColorSpace;
use crate::surface::allocate_zeroed;
use image::metadata::Orientation;
use moxcms::{Chromaticity, ColorPrimaries, ColorProfile, curve_from_gamma};
use png::{BitDepth, ColorType, DecodingError, Info, InterlaceInfo, Transformations};
use std::io::{self, Cursor};

/// Deflate's highest compression ratio, at one bit a pixel.
const MAX_PIXELS_PER_BYTE: usize = 1032 * 8;
/// The decoder's budget for rows and decompressed metadata, in addition to the file's size.
const DECODER_MEMORY_LIMIT: usize = 16 << 20;
/// The display gamma of ITU-R BT.1886.
const VIDEO_GAMMA: f32 = 2.4;
const SRGB_GAMMA: f32 = 2.2;
/// The relative difference from [`SRGB_GAMMA`] within which a `gAMA` chunk without `cHRM` means sRGB.
const SRGB_GAMMA_TOLERANCE: f32 = 0.05;
/// The unit of luminance in the `cLLI` and `mDCV` chunks, in cd/m².
const LUMINANCE_UNIT: f32 = 0.0001;
/// The x and y of the first pixel, and the distance between rows, for each pass of Adam7 interlacing.
const ADAM7_PASSES: [(usize, usize, usize); 7] =
    [(0, 0, 8), (4, 0, 8), (0, 4, 8), (2, 0, 4), (0, 2, 4), (1, 0, 2), (0, 1, 2)];

type Reader<'a> = png::Reader<Cursor<&'a [u8]>>;

pub(super) fn decode_frame(file: &[u8], target: Option<ColorSpace>) -> DecodeResult<Frame> {
    // Apple's optimized PNG has this chunk before the header, and a different pixel format.
    if file.get(12..16) == Some(b"CgBI") {
        return Err(DecodeError::Unsupported("Apple CgBI".into()));
    }
    let mut reader = create_reader(file)?;
    // Browsers ignore metadata that follows the image data.
    let info = reader.info();
    let image_size = [info.width, info.height];
    let channels = match reader.output_color_type().0 {
        ColorType::Grayscale => Channels::Gray,
        ColorType::GrayscaleAlpha => Channels::GrayAlpha,
        ColorType::Rgb => Channels::Rgb,
        ColorType::Rgba | ColorType::Indexed => Channels::Rgba,
    };
    let orientation = info.exif_metadata.as_deref().and_then(Orientation::from_exif_chunk);
    let mut color_transform = target.and_then(|target| create_color_transform(info, channels, target));

    // Without an `fcTL` chunk, the default image is not part of the animation. It is shown only if that is invalid.
    if info.animation_control.is_some() && info.frame_control.is_none() {
        match reader.next_frame_info().map_err(DecodeError::from) {
            Ok(_) => {}
            Err(DecodeError::Corrupt(_)) => reader = create_reader(file)?,
            Err(error) => return Err(error),
        }
    }
    let (position, [width, height]) = match reader.info().frame_control {
        Some(control) => ([control.x_offset, control.y_offset], [control.width, control.height]),
        None => ([0, 0], image_size),
    };
    let bounds = PixelRect::from_size(width, height);
    check_file_size(file, bounds.pixel_count(), MAX_PIXELS_PER_BYTE)?;
    let mut samples = read_samples(&mut reader, bounds)?;
    match reader.output_color_type() {
        (ColorType::Indexed, _) => samples = expand_palette(reader.info(), &samples, bounds)?,
        (_, BitDepth::Sixteen) => {
            reduce_to_8_bits(
                &mut samples,
                channels,
                color_transform.as_mut().and_then(ColorTransform::take_tone_mapper),
            );
        }
        _ => {}
    }
    let mut frame = Frame::from_samples(bounds, channels, samples);
    frame.orientation = orientation;
    frame.color_transform = color_transform;
    frame.with_position(position, image_size)
}

fn create_reader(file: &[u8]) -> DecodeResult<Reader<'_>> {
    let limits = png::Limits { bytes: DECODER_MEMORY_LIMIT.saturating_add(file.len().saturating_mul(2)) };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(file), limits);
    decoder.set_ignore_text_chunk(true);
    let header = decoder.read_header_info()?;
    check_image_size(header.width, header.height)?;
    // The decoder's own palette expansion panics on a partial entry, and ignores a `tRNS` chunk that is too long.
    if header.color_type != ColorType::Indexed {
        decoder.set_transformations(Transformations::EXPAND);
    }
    Ok(decoder.read_info()?)
}

/// Stops after the last row. `Reader::next_frame` would also require a valid chunk after the image data.
fn read_samples(reader: &mut Reader<'_>, bounds: PixelRect) -> DecodeResult<Vec<u8>> {
    let (color_type, bit_depth) = reader.output_color_type();
    let bits_per_pixel = color_type.samples() * bit_depth as usize;
    let row_size = (bounds.width() * bits_per_pixel).div_ceil(8);
    let row_count = if reader.info().interlaced {
        let passes = ADAM7_PASSES.iter().filter(|&&(left, ..)| left < bounds.width());
        passes.map(|&(_, top, row_step)| bounds.height().saturating_sub(top).div_ceil(row_step)).sum()
    } else {
        bounds.height()
    };
    let mut samples = allocate_zeroed(row_size.saturating_mul(bounds.height()))?;
    for row_index in 0..row_count {
        let row = reader.next_interlaced_row()?.ok_or(DecodeError::Truncated)?;
        match row.interlace() {
            InterlaceInfo::Null(_) => samples[row_index * row_size..][..row_size].copy_from_slice(row.data()),
            InterlaceInfo::Adam7(pass) => {
                png::expand_interlaced_row(&mut samples, row_size, row.data(), pass, bits_per_pixel as u8);
            }
        }
    }
    Ok(samples)
}

/// Converts rows of packed indices to RGBA. An index beyond the palette selects its last entry.
fn expand_palette(info: &Info<'_>, indices: &[u8], bounds: PixelRect) -> DecodeResult<Vec<u8>> {
    let colors = info.palette.as_deref().unwrap_or_default().as_chunks().0;
    if colors.is_empty() {
        return Err(DecodeError::from_cause("the indexed image has no `PLTE` chunk"));
    }
    let mut palette = Palette::new(colors.iter().copied());
    for (entry, &alpha) in palette.0.iter_mut().zip(info.trns.as_deref().unwrap_or_default()) {
        entry[3] = alpha;
    }
    let last_index = colors.len().min(palette.0.len()) - 1;
    let last_entry = palette.0[last_index];
    palette.0[last_index..].fill(last_entry);

    let mut samples = allocate_zeroed(bounds.pixel_count() * 4)?;
    let rows = samples.as_chunks_mut().0.chunks_exact_mut(bounds.width());
    for (row_indices, row) in indices.chunks_exact(indices.len() / bounds.height()).zip(rows) {
        palette.expand_indices(row_indices, info.bit_depth as usize, row);
    }
    Ok(samples)
}

/// Converts big-endian 16-bit samples in place. HDR is tone mapped here, since 8 bits of PQ would show banding.
fn reduce_to_8_bits(samples: &mut Vec<u8>, channels: Channels, tone_mapper: Option<ToneMapper>) {
    let channel_count = channels.count();
    let color_count = if channel_count < 3 { 1 } else { 3 };
    let sample_count = samples.len() / 2;
    for start in (0..sample_count).step_by(channel_count) {
        let source = samples[start * 2..][..channel_count * 2].as_chunks::<2>().0;
        let mut pixel = [0; 4];
        pixel.iter_mut().zip(source).for_each(|(sample, &[high_byte, _])| *sample = high_byte);
        if let Some(tone_mapper) = &tone_mapper {
            let color = tone_mapper.map_color([0, 1, 2].map(|index| u16::from_be_bytes(source[index % color_count])));
            pixel[..color_count].copy_from_slice(&color[..color_count]);
        }
        samples[start..][..channel_count].copy_from_slice(&pixel[..channel_count]);
    }
    samples.truncate(sample_count);
    samples.shrink_to_fit();
}

/// The order of precedence is `cICP`, `iCCP`, `sRGB`, then `gAMA` with `cHRM`.
fn create_color_transform(info: &Info<'_>, channels: Channels, target: ColorSpace) -> Option<ColorTransform> {
    let profile = read_cicp_profile(info)
        .or_else(|| parse_icc_profile(info.icc_profile.as_deref()?))
        .or_else(|| read_gamma_profile(info))?;
    let content_peak = info.content_light_level.map(|level| level.max_content_light_level);
    let display_peak = info.mastering_display_color_volume.map(|volume| volume.max_luminance);
    let peak = [content_peak, display_peak].into_iter().flatten().find(|&peak| peak > 0);
    ColorTransform::from_profile(profile, channels, target, peak.map(|peak| peak as f32 * LUMINANCE_UNIT))
}

fn read_cicp_profile(info: &Info<'_>) -> Option<ColorProfile> {
    let cicp = info.coding_independent_code_points.filter(|cicp| cicp.is_video_full_range_image)?;
    let profile = create_cicp_profile(cicp.color_primaries, cicp.transfer_function)?;
    if is_video_transfer(cicp.transfer_function) {
        return Some(replace_transfer_curve(profile, curve_from_gamma(VIDEO_GAMMA)));
    }
    Some(profile)
}

fn read_gamma_profile(info: &Info<'_>) -> Option<ColorProfile> {
    let gamma = info.gama_chunk.filter(|gamma| gamma.into_scaled() > 0 && info.srgb.is_none())?.into_value();
    let mut profile = replace_transfer_curve(ColorProfile::new_srgb(), curve_from_gamma(1.0 / gamma));
    let Some(chromaticities) = info.chrm_chunk else {
        return ((gamma * SRGB_GAMMA - 1.0).abs() > SRGB_GAMMA_TOLERANCE).then_some(profile);
    };
    let [white, red, green, blue] =
        [chromaticities.white, chromaticities.red, chromaticities.green, chromaticities.blue]
            .map(|(x, y)| Chromaticity::new(x.into_value(), y.into_value()));
    profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
    profile.profile_volume().is_some_and(f32::is_normal).then_some(profile)
}

impl From<DecodingError> for DecodeError {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => Self::Truncated,
            error => Self::from_cause(error),
        }
    }
}
