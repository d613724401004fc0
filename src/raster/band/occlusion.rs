//! Occlusion culling: dropping the commands whose pixels a later command overwrites.
//!
//! Every operator is pointwise, and filters run before band rendering, so a dropped command cannot affect any other
//! pixel. Occlusion is tracked by columns, with one bit for each of up to 128 cells across the band. Only an occluder
//! as tall as the band counts. That finds backgrounds and cleared frames, which hold nearly all the hidden work, and
//! the test costs a few integer operations a command, where a depth buffer would cost a pass over the pixels.

use crate::geometry::PixelRect;
use crate::raster::command::{Command, CoverageSource, PaintRef, Resources};
use crate::raster::composite::is_unbounded;
use crate::raster::coverage::AnalyticShape;
use crate::style::CompositeOperation::{self, Copy, DestinationOut, SourceOver};

/// Moves the commands that are visible in the band to the end of the slice, and returns the index of the first.
#[inline]
pub(super) fn cull_occluded_commands(commands: &mut [Command], band_bounds: PixelRect, resources: &Resources) -> usize {
    let cell_shift = band_bounds.width().div_ceil(u128::BITS as usize).next_power_of_two().trailing_zeros();
    let get_cells_before = |x: i32, rounds_up: bool| {
        let cell_index = (x - band_bounds.left + if rounds_up { (1 << cell_shift) - 1 } else { 0 }) >> cell_shift;
        !u128::MAX.unbounded_shl(cell_index as u32)
    };
    let mut occluded_cells = 0;
    let mut first_visible = commands.len();
    for index in (0..commands.len()).rev() {
        let command = commands[index];
        let rect = if is_unbounded(command.operation) { band_bounds } else { command.bounds };
        let visible_cells = get_cells_before(rect.right, true) & !get_cells_before(rect.left, false) & !occluded_cells;
        // Closing a layer also releases its buffer.
        if visible_cells == 0 && !matches!(command.coverage, CoverageSource::Layer) {
            continue;
        }
        first_visible -= 1;
        commands[first_visible] = command;
        if let Some(rect) = get_overwritten_rect(&command, band_bounds, resources) {
            occluded_cells |=
                get_cells_before(rect.right, rect.right == band_bounds.right) & !get_cells_before(rect.left, true);
        }
    }
    first_visible
}

/// Turns a rectangle that is blended onto transparent pixels into a copy, which reads no pixels and also does the work
/// of a clear before it. Returns the commands that are still needed.
pub(super) fn replace_first_blend_with_copy<'a>(
    commands: &'a mut [Command],
    dirty_rect: PixelRect,
    resources: &Resources,
) -> &'a [Command] {
    let get_clip = |command: &Command| &resources.clips[usize::from(command.clip_index)];
    let is_plain_rect = |command: &Command, operation: CompositeOperation| {
        matches!(command.coverage, CoverageSource::Analytic(AnalyticShape::PixelAlignedRect))
            && command.operation == operation
            && command.layer_depth == 0
            && get_clip(command).mask.is_none()
    };
    let starts_with_clear = commands.first().is_some_and(|first| {
        is_plain_rect(first, DestinationOut) && is_opaque(first.paint, resources) && first.bounds.contains(dirty_rect)
    });
    let index = usize::from(starts_with_clear);
    if let Some(command) = commands.get_mut(index)
        && (starts_with_clear || dirty_rect.is_empty())
        && is_plain_rect(command, SourceOver)
        && get_clip(command).bounds.contains(dirty_rect)
    {
        command.operation = Copy;
        return &commands[index..];
    }
    commands
}

/// A rectangle as tall as the band in which the result of `command` does not depend on the destination.
#[inline]
fn get_overwritten_rect(command: &Command, band_bounds: PixelRect, resources: &Resources) -> Option<PixelRect> {
    let Command { bounds, coverage: CoverageSource::Analytic(shape), paint, clip_index, operation, layer_depth: 0 } =
        *command
    else {
        return None;
    };
    let is_occluder = matches!(operation, SourceOver | DestinationOut)
        && bounds.top <= band_bounds.top
        && is_opaque(paint, resources)
        && resources.clips[usize::from(clip_index)].mask.is_none();
    let opaque_rect = is_occluder.then(|| shape.get_opaque_rect(bounds, bounds.intersection(band_bounds)))?;
    (opaque_rect.rows() == band_bounds.rows() && !opaque_rect.is_empty()).then_some(opaque_rect)
}

#[inline]
pub(super) fn is_opaque(paint: PaintRef, resources: &Resources) -> bool {
    match paint {
        PaintRef::Color(pixel) => pixel >> 24 == 255,
        PaintRef::Shader { index, alpha } => alpha == u8::MAX && resources.shaders[index as usize].is_opaque(),
        PaintRef::Pixels { .. } => false,
    }
}
