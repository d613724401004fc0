//! The loops that apply an operator to a block of pixels.

use super::Operator;
use super::convergence::is_low_alpha;
use super::float_blend::FloatBlend;
use super::integer_blend::{IntegerBlend, MultiplyOperator, ScreenOperator};
use super::porter_duff::{
    CopyOperator, Eraser, Factor, LighterOperator, PorterDuff, SourceOverOperator, get_blend_factors,
};
use super::source::{ConvergentColor, Rows, SolidColor, Source, SourceReader, WithCoverage, WithOpacity};
use crate::simd::{Pixels, Q15Factor, get_lane_count};
use crate::style::CompositeOperation;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// A block up to this wide is traversed by columns, as loops along its rows would be too short.
const MAX_COLUMN_MAJOR_WIDTH: usize = 48;

/// The pixels that are tested together for being all opaque or all transparent.
const SPAN_LENGTH: usize = 32;

/// A rectangle of destination pixels. A whole vector can be read and written back at any of them.
pub(crate) struct Block<'a> {
    pub pixels: &'a mut [u32],
    pub stride: usize,
    pub width: usize,
    pub height: usize,
}

/// Composites `source`, scaled by `opacity` and by `coverage`, onto `block`.
///
/// A colour with `coverage` must include its opacity.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn composite_block<S: Simd>(
    simd: S,
    operation: CompositeOperation,
    block: Block<'_>,
    source: Source<'_>,
    opacity: u8,
    coverage: Option<Rows<'_, u8>>,
) {
    use CompositeOperation::{Clear, Copy, DestinationOut, SourceOver};
    match (source, coverage) {
        (Source::Color(color), None) => {
            let scaled_color = if opacity == 255 {
                color
            } else {
                Pixels::splat(simd, color).scale_channels(Q15Factor::splat(simd, opacity)).0[0]
            };
            match (operation, scaled_color >> 24) {
                (SourceOver, 255) | (Copy, _) => run_loop(simd, CopyOperator, block, SolidColor(scaled_color)),
                (SourceOver, _) if !is_low_alpha(color) => {
                    run_loop_inline(simd, SourceOverOperator, block, SolidColor(scaled_color));
                }
                (DestinationOut | Clear, 255) => run_loop(simd, CopyOperator, block, SolidColor(0)),
                _ => dispatch_operator(simd, operation, block, ConvergentColor::new(color, scaled_color)),
            }
        }
        (Source::Color(color), Some(coverage)) => {
            debug_assert_eq!(opacity, 255, "a colour with coverage must include its opacity");
            if operation == SourceOver && !is_low_alpha(color) {
                run_loop_inline(simd, SourceOverOperator, block, WithCoverage(SolidColor(color), coverage));
            } else {
                dispatch_operator(simd, operation, block, WithCoverage(ConvergentColor::new(color, color), coverage));
            }
        }
        (Source::Pixels(pixels), None) if opacity == 255 => match operation {
            Copy => run_loop(simd, CopyOperator, block, pixels),
            SourceOver if block.width >= 2 * SPAN_LENGTH => composite_spans_over(simd, block, pixels),
            _ => dispatch_operator(simd, operation, block, pixels),
        },
        (Source::Pixels(pixels), None) => dispatch_operator(simd, operation, block, WithOpacity(pixels, opacity)),
        (Source::Pixels(pixels), Some(coverage)) => {
            dispatch_operator(simd, operation, block, WithCoverage(WithOpacity(pixels, opacity), coverage));
        }
    }
}

/// `source-over` that copies opaque spans and skips transparent ones, which are most of a typical canvas or sprite.
#[simd]
fn composite_spans_over<S: Simd>(simd: S, block: Block<'_>, source: Rows<'_, u32>) {
    let lane_count = get_lane_count::<S>();
    let span_width = block.width / SPAN_LENGTH * SPAN_LENGTH;
    for y in 0..block.height {
        let source_spans = source.values[y * source.stride..][..span_width].as_chunks::<SPAN_LENGTH>().0;
        let spans = block.pixels[y * block.stride..][..span_width].as_chunks_mut::<SPAN_LENGTH>().0;
        for (span, source_span) in spans.iter_mut().zip(source_spans) {
            let mut union = Pixels::load(simd, source_span).0;
            let mut intersection = union;
            for pixels in source_span.chunks_exact(lane_count).skip(1) {
                union |= Pixels::load(simd, pixels).0;
                intersection &= Pixels::load(simd, pixels).0;
            }
            if (intersection >> 24).simd_eq(255).all_true() {
                *span = *source_span;
            } else if union.simd_ne(0).any_true() {
                let reader = Rows { values: source_span, stride: 0 };
                for (index, pixels) in span.chunks_exact_mut(lane_count).enumerate() {
                    let destination = Pixels::load(simd, pixels);
                    composite_vector(simd, SourceOverOperator, reader, index * lane_count, destination).store(pixels);
                }
            }
        }
    }
    let remainder = Block { pixels: &mut block.pixels[span_width..], width: block.width - span_width, ..block };
    run_loop(simd, SourceOverOperator, remainder, Rows { values: &source.values[span_width..], ..source });
}

/// Interpolates linearly from `previous` to `block` by `weights`, and stores the result in `block`.
#[simd]
pub(crate) fn lerp_from_previous<S: Simd>(simd: S, block: Block<'_>, previous: Rows<'_, u32>, weights: Rows<'_, u8>) {
    for y in 0..block.height {
        for x in (0..block.width).step_by(get_lane_count::<S>()) {
            let pixels = &mut block.pixels[y * block.stride + x..];
            let old = Pixels::load(simd, &previous.values[y * previous.stride + x..]);
            let new = Pixels::load(simd, pixels);
            let weight = Q15Factor::load(simd, &weights.values[y * weights.stride + x..]);
            let result = old.scale_channels(weight.to_complement()).saturating_add(new.scale_channels(weight));
            result.select_prefix(block.width - x, new).store(pixels);
        }
    }
}

#[cfg_attr(optimized, inline(always))]
fn dispatch_operator<S: Simd>(simd: S, operation: CompositeOperation, block: Block<'_>, reader: impl SourceReader) {
    use CompositeOperation::*;
    match (operation, get_blend_factors(operation)) {
        (SourceOver, _) => run_loop(simd, SourceOverOperator, block, reader),
        (Lighter, _) => run_loop(simd, LighterOperator, block, reader),
        (Multiply, _) => run_loop(simd, MultiplyOperator, block, reader),
        (Screen, _) => run_loop(simd, ScreenOperator, block, reader),
        (Darken | Lighten | Difference | Exclusion | HardLight | Overlay, _) => {
            run_loop(simd, IntegerBlend(operation), block, reader);
        }
        (_, Some((Factor::Zero, factor))) => run_loop(simd, Eraser(factor), block, reader),
        (_, Some(factors)) => run_loop(simd, PorterDuff(factors), block, reader),
        (_, None) => run_loop(simd, FloatBlend(operation), block, reader),
    }
}

#[simd]
fn run_loop<S: Simd, O: Operator, R: SourceReader>(simd: S, operator: O, block: Block<'_>, reader: R) {
    run_loop_inline(simd, operator, block, reader);
}

/// [`run_loop`] without the call, which would be much of the cost of a small block.
#[cfg_attr(optimized, inline(always))]
fn run_loop_inline<S: Simd, O: Operator, R: SourceReader>(simd: S, operator: O, block: Block<'_>, reader: R) {
    let Block { pixels, stride, width, height } = block;
    debug_assert!(stride >= width, "stride {stride} is less than width {width}");
    let lane_count = get_lane_count::<S>();
    let row_major_width = if width > MAX_COLUMN_MAJOR_WIDTH { width / lane_count * lane_count } else { 0 };
    if row_major_width > 0 {
        for y in 0..height {
            let row = &mut pixels[y * stride..][..row_major_width];
            let reader = reader.slice_row(0, y, row_major_width - lane_count, lane_count);
            for (index, pixels) in row.chunks_exact_mut(lane_count).enumerate() {
                composite_vector(simd, operator, reader, index * lane_count, Pixels::load(simd, pixels)).store(pixels);
            }
        }
    }
    // The remaining columns of vectors preserve the pixels beyond the block.
    let mut x = row_major_width;
    while x < width && height > 0 {
        let column = &mut pixels[x..][..(height - 1) * stride + lane_count];
        let Some(last_offset) = column.len().checked_sub(lane_count) else { return };
        let mut offset = 0;
        let mut y = 0;
        // This condition doubles as the bounds check.
        while offset <= last_offset {
            let pixels = &mut column[offset..][..lane_count];
            let destination = Pixels::load(simd, pixels);
            let result = composite_vector(simd, operator, reader.slice_row(x, y, 0, lane_count), 0, destination);
            result.select_prefix(width - x, destination).store(pixels);
            offset += stride;
            y += 1;
        }
        x += lane_count;
    }
}

#[cfg_attr(optimized, inline(always))]
fn composite_vector<S: Simd>(
    simd: S,
    operator: impl Operator,
    reader: impl SourceReader,
    x: usize,
    destination: Pixels<S>,
) -> Pixels<S> {
    let source = reader.load_pixels(simd, x);
    operator.apply(source, destination, reader.get_ceiling(simd, x, source, destination))
}
