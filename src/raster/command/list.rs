//! The commands that are being recorded.

use super::cost::{CHECKPOINT_BYTES, COST_PER_COMMAND, COST_PER_EDGE, MAX_BATCH_COST, MAX_IMAGE_BYTES, MAX_LIST_BYTES};
use super::{BatchSlot, Bin, BufferPool, Command, CoverageSource, PaintRef, Resources};
use crate::geometry::{Matrix, PixelRect};
use crate::raster::clip::ClipRegion;
use crate::raster::composite::is_unbounded;
use crate::raster::coverage::{AnalyticShape, Shape};
use crate::raster::prepare::{Batch, Job};
use crate::raster::shader::Shader;
use crate::stroke::{PathChunk, PathStyle, split_path};
use crate::style::{Color, CompositeOperation};
use crate::surface::BAND_HEIGHT;
use std::ops::Range;

/// The maximum number of commands that the bins retain capacity for between lists.
const MAX_RETAINED_COMMAND_COUNT: usize = 1 << 18;
/// An image is charged again unless one of this many preceding shaders uses it.
const RECENT_SHADER_COUNT: usize = 8;

#[derive(Clone, Debug)]
pub(crate) enum Paint {
    Color(Color),
    Shader(Shader),
}

/// [`Compositing`](crate::display::Compositing), with its clip resolved.
#[derive(Clone, Copy)]
pub(in crate::raster) struct CompositeParams<'a> {
    pub operation: CompositeOperation,
    pub alpha: f32,
    pub clip: &'a ClipRegion,
}

pub(in crate::raster) struct CommandList {
    /// The pixels of the destination.
    bounds: PixelRect,
    /// One for each band, added as draws reach them.
    pub bins: Vec<Bin>,
    /// Its batches follow those that have been [submitted](Self::take_closed_batches).
    pub resources: Resources,
    pub pool: BufferPool,
    submitted_batch_count: usize,
    /// The estimated cost of rendering it.
    pub cost: usize,
    /// The memory that it holds, including the future output of its batches.
    pub byte_count: usize,
    checkpoint_byte_count: usize,
    /// The pixels affected by the commands since the last [`merge_recent_rect`](Self::merge_recent_rect). Recording
    /// updates only this rectangle, instead of one for the list and one for the layer.
    recent_rect: PixelRect,
    affected_rect: PixelRect,
    /// For each open layer, the pixels that its commands affect, in this list and in earlier ones.
    layer_rects: Vec<PixelRect>,
}

impl CommandList {
    pub fn new(bounds: PixelRect) -> Self {
        Self {
            bounds,
            bins: Vec::new(),
            resources: Resources::default(),
            pool: BufferPool::default(),
            submitted_batch_count: 0,
            cost: 0,
            byte_count: 0,
            checkpoint_byte_count: CHECKPOINT_BYTES,
            recent_rect: PixelRect::INVERTED_EMPTY,
            affected_rect: PixelRect::INVERTED_EMPTY,
            layer_rects: Vec::new(),
        }
    }

    pub fn is_full(&self) -> bool {
        self.byte_count > MAX_LIST_BYTES
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn has_reached_checkpoint(&self) -> bool {
        self.byte_count > self.checkpoint_byte_count
    }

    pub fn advance_checkpoint(&mut self) {
        self.checkpoint_byte_count = self.byte_count + CHECKPOINT_BYTES;
    }

    pub fn has_open_layers(&self) -> bool {
        !self.layer_rects.is_empty()
    }

    /// A rectangle around every pixel that may change.
    pub fn get_affected_rect(&self) -> PixelRect {
        self.affected_rect.hull(self.recent_rect)
    }

    /// The indices of the bands that `rect` touches.
    #[cfg_attr(optimized, inline(always))]
    pub fn get_band_range(&self, rect: PixelRect) -> Range<usize> {
        if rect.is_empty() {
            return 0..0;
        }
        let [top, bottom] = [rect.top, rect.bottom].map(|y| (y - self.bounds.top) as usize);
        top / BAND_HEIGHT..bottom.div_ceil(BAND_HEIGHT)
    }

    #[inline(never)]
    pub fn push_shape(&mut self, shape: &Shape<'_>, paint: Paint, params: CompositeParams<'_>) {
        let bounds = shape.get_pixel_bounds(params.clip.bounds);
        if let Some(paint) = self.store_paint(paint, bounds, params) {
            self.bin_shape(shape, bounds, paint, params);
        }
    }

    /// [`push_shape`](Self::push_shape) for a color. Without a [`Paint`], which is large, its values stay in registers.
    #[cfg_attr(optimized, inline(always))]
    pub fn push_solid_shape(&mut self, shape: &Shape<'_>, color: &Color, params: CompositeParams<'_>) {
        if let Some(paint) = to_paint_ref(color.to_pixel(params.alpha), params) {
            self.bin_shape(shape, shape.get_pixel_bounds(params.clip.bounds), paint, params);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn bin_shape(&mut self, shape: &Shape<'_>, bounds: PixelRect, paint: PaintRef, params: CompositeParams<'_>) {
        let analytic_shape = if bounds.is_empty() {
            Some(AnalyticShape::PixelAlignedRect)
        } else {
            AnalyticShape::from_shape(shape, bounds)
        };
        let coverage = match analytic_shape {
            Some(analytic_shape) => CoverageSource::Analytic(analytic_shape),
            None => self.store_path(shape, bounds),
        };
        self.bin_command(bounds, coverage, paint, params);
    }

    /// Pushes a command whose coverage is the mask of a job's output. `get_slot` is called only if the draw is visible.
    pub fn push_mask(
        &mut self,
        bounds: PixelRect,
        paint: Paint,
        params: CompositeParams<'_>,
        get_slot: impl FnOnce(&mut Self, PixelRect) -> BatchSlot,
    ) {
        let bounds = bounds.intersection(params.clip.bounds);
        if bounds.is_empty() {
            return self.push_shape(&Shape::EMPTY, paint, params);
        }
        if let Some(paint) = self.store_paint(paint, bounds, params) {
            let coverage = CoverageSource::Mask(get_slot(self, bounds));
            self.bin_command(bounds, coverage, paint, params);
        }
    }

    /// Pushes a command whose source is the image of a job's output, which lies within `bounds`.
    pub fn push_image(&mut self, bounds: PixelRect, slot: BatchSlot, params: CompositeParams<'_>) {
        let paint = PaintRef::Pixels { alpha: to_byte(params.alpha) };
        self.bin_command(bounds.intersection(params.clip.bounds), CoverageSource::Image(slot), paint, params);
    }

    /// Queues `job`, which has the estimated `cost` and holds or produces `byte_count` bytes.
    pub fn push_job(&mut self, job: Job, cost: usize, byte_count: usize) -> BatchSlot {
        self.push_to_batch(cost, byte_count, |batch| batch.push_job(job))
    }

    pub fn push_layer(&mut self) {
        self.merge_recent_rect();
        self.layer_rects.push(PixelRect::INVERTED_EMPTY);
    }

    /// Composites the innermost layer. Every band that has content in it gets the command, which releases its buffer.
    pub fn pop_layer(&mut self, params: CompositeParams<'_>) {
        self.merge_recent_rect();
        let Some(bounds) = self.layer_rects.pop() else { return };
        debug_assert!(params.clip.bounds.contains(bounds));
        let bounds = if bounds.is_empty() { PixelRect::EMPTY } else { bounds };
        self.bin_command(bounds, CoverageSource::Layer, PaintRef::Pixels { alpha: to_byte(params.alpha) }, params);
    }

    /// Removes the batches that no more work will be added to, so that they can be prepared while recording continues.
    pub fn take_closed_batches(&mut self, is_list_complete: bool) -> std::vec::Drain<'_, Batch> {
        let batches = &mut self.resources.batches;
        let has_open_batch = !is_list_complete && batches.last().is_some_and(|batch| !batch.is_closed);
        let closed_count = batches.len() - usize::from(has_open_batch);
        self.submitted_batch_count += closed_count;
        batches.drain(..closed_count)
    }

    /// Starts an empty list, in time proportional to the commands and not to the canvas. Layers stay open.
    pub fn clear(&mut self) {
        self.merge_recent_rect();
        let band_range = self.get_band_range(self.affected_rect);
        let max_capacity = MAX_RETAINED_COMMAND_COUNT / self.bins.len().max(1);
        for bin in &mut self.bins[band_range] {
            bin.clear();
            bin.commands.shrink_to(max_capacity);
        }
        self.resources.clear();
        self.pool.put_batches(&mut self.resources.batches);
        self.submitted_batch_count = 0;
        self.cost = 0;
        self.byte_count = 0;
        self.checkpoint_byte_count = CHECKPOINT_BYTES;
        self.affected_rect = PixelRect::INVERTED_EMPTY;
    }

    /// Removes the first `count` bands from the destination. They must have no commands.
    pub fn remove_leading_bands(&mut self, count: usize) {
        self.bins.drain(..count);
        self.bounds.top += (count * BAND_HEIGHT) as i32;
    }

    fn merge_recent_rect(&mut self) {
        let recent_rect = std::mem::replace(&mut self.recent_rect, PixelRect::INVERTED_EMPTY);
        for rect in self.layer_rects.last_mut().into_iter().chain([&mut self.affected_rect]) {
            *rect = rect.hull(recent_rect);
        }
    }

    /// Appends a command to the bin of each band that it affects.
    #[cfg_attr(optimized, inline(always))]
    fn bin_command(
        &mut self,
        bounds: PixelRect,
        coverage: CoverageSource,
        paint: PaintRef,
        params: CompositeParams<'_>,
    ) {
        let CompositeParams { operation, clip, .. } = params;
        debug_assert!(self.bounds.contains(clip.bounds) && operation != CompositeOperation::Clear);
        let affected_rect = if is_unbounded(operation) { clip.bounds } else { bounds };
        if affected_rect.is_empty() {
            return;
        }
        let layer_depth = self.layer_rects.len() as u8;
        let command = Command { bounds, coverage, paint, clip_index: self.store_clip(clip), operation, layer_depth };
        let band_range = self.get_band_range(affected_rect);
        if self.bins.len() < band_range.end {
            self.bins.resize_with(band_range.end, Bin::default);
        }
        self.recent_rect = self.recent_rect.hull(affected_rect);
        self.cost += bounds.pixel_count() + COST_PER_COMMAND * band_range.len();
        self.byte_count += size_of::<Command>() * band_range.len();

        let may_be_opaque = !matches!(paint, PaintRef::Color(pixel) if pixel >> 24 < 255);
        let may_occlude =
            may_be_opaque & matches!(coverage, CoverageSource::Analytic(_)) & (bounds.height() >= BAND_HEIGHT);
        let uses_layer = (layer_depth > 0) | matches!(coverage, CoverageSource::Layer);
        for bin in &mut self.bins[band_range] {
            bin.commands.push(command);
            if uses_layer {
                bin.has_layers = true;
            } else if may_occlude {
                bin.occluder_end = bin.commands.len();
            }
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn store_clip(&mut self, clip: &ClipRegion) -> u16 {
        /// Large enough that the list is full before the index overflows.
        const BYTES_PER_CLIP: usize = MAX_LIST_BYTES / u16::MAX as usize * 2;
        let clips = &mut self.resources.clips;
        if !clips.last().is_some_and(|last| last.is_identical_to(clip)) {
            self.byte_count += BYTES_PER_CLIP + clip.estimate_byte_size();
            clips.push(clip.clone());
        }
        (clips.len() - 1) as u16
    }

    /// `None` if a draw of `paint` within `bounds` changes nothing.
    #[cfg_attr(optimized, inline(always))]
    fn store_paint(&mut self, paint: Paint, bounds: PixelRect, params: CompositeParams<'_>) -> Option<PaintRef> {
        let pixel = match paint {
            _ if bounds.is_empty() => 0,
            Paint::Color(color) => color.to_pixel(params.alpha),
            Paint::Shader(shader) => return Some(self.store_shader(shader, params.alpha)),
        };
        to_paint_ref(pixel, params)
    }

    fn store_shader(&mut self, shader: Shader, alpha: f32) -> PaintRef {
        let shaders = &mut self.resources.shaders;
        if let Some(image) = shader.get_image()
            && !shaders.iter().rev().take(RECENT_SHADER_COUNT).any(|recent| recent.get_image() == Some(image))
        {
            self.byte_count += size_of_val(image.surface().pixels()).min(MAX_IMAGE_BYTES);
        }
        self.byte_count += shader.get_byte_count();
        shaders.push(shader);
        PaintRef::Shader { index: shaders.len() as u32 - 1, alpha: to_byte(alpha) }
    }

    fn store_path(&mut self, shape: &Shape<'_>, bounds: PixelRect) -> CoverageSource {
        let (path, transform, style) = shape.as_path().expect("a shape without analytic coverage is a path");
        let cost = shape.estimate_edge_count(bounds) * COST_PER_EDGE;
        if let Some(chunks) = split_path(path, transform, style) {
            self.byte_count += shape.estimate_byte_size(bounds);
            self.cost += cost;
            return self.store_chunks(chunks, transform, style, bounds);
        }
        let push_path = |batch: &mut Batch| batch.push_path(path, transform, style, bounds);
        CoverageSource::Outline(self.push_to_batch(cost, shape.estimate_byte_size(bounds), push_path))
    }

    #[cold]
    fn store_chunks(
        &mut self,
        chunks: Vec<PathChunk>,
        transform: &Matrix,
        style: &PathStyle,
        bounds: PixelRect,
    ) -> CoverageSource {
        let batches = &mut self.resources.batches;
        let first_batch_index = (self.submitted_batch_count + batches.len()) as u32;
        let count = chunks.len() as u32;
        batches.extend(chunks.into_iter().map(|chunk| {
            let mut batch = self.pool.take_batch();
            batch.push_chunk(chunk, transform, style, bounds);
            batch.is_closed = true;
            batch
        }));
        CoverageSource::OutlineChunks { first_batch_index, count }
    }

    #[inline]
    fn push_to_batch(&mut self, cost: usize, byte_count: usize, push: impl FnOnce(&mut Batch) -> u32) -> BatchSlot {
        let batches = &mut self.resources.batches;
        if batches.last().is_none_or(|batch| batch.is_closed) {
            batches.push(self.pool.take_batch());
        }
        self.cost += cost;
        self.byte_count += byte_count;
        let last_index = batches.len() - 1;
        batches[last_index].cost += cost;
        batches[last_index].is_closed = batches[last_index].cost > MAX_BATCH_COST;
        BatchSlot {
            batch_index: (self.submitted_batch_count + last_index) as u32,
            index: push(&mut batches[last_index]),
        }
    }
}

/// `None` if drawing `pixel` changes nothing.
#[cfg_attr(optimized, inline(always))]
fn to_paint_ref(pixel: u32, params: CompositeParams<'_>) -> Option<PaintRef> {
    (pixel != 0 || is_unbounded(params.operation)).then_some(PaintRef::Color(pixel))
}

fn to_byte(alpha: f32) -> u8 {
    (alpha * 255.0 + 0.5) as u8
}
