//! A surface and the commands that are on their way to it: copy-on-write, the memory budget, and flushing.

use super::band::{BandState, render_band};
use super::clip::ClipRegion;
use super::command::{CommandList, CompositeParams, MAX_LIST_BYTES, MIN_PARALLEL_COST, Paint};
use super::coverage::{Rasterizer, Shape};
use super::filter::OffscreenImage;
use super::pipeline::Pipeline;
use crate::geometry::PixelRect;
use crate::scheduler::{TaskQueue, get_thread_count};
use crate::style::{Color, CompositeOperation};
use crate::surface::{BAND_HEIGHT, Image, Surface};
use fearless_simd::Level;
use std::sync::Arc;

/// The maximum size of a spare surface: a 4K frame, which is half of a context's memory limit.
const MAX_SPARE_PIXEL_COUNT: usize = 3840 * 2160;
/// Recording stops to run tasks while the sealed lists hold more than this.
const MAX_SEALED_BYTES: usize = MAX_LIST_BYTES * 3 / 2;
/// A list of this cost is worth sealing for idle helpers. More draws follow, so waking them pays off sooner than at a flush.
const MIN_SEALED_COST: usize = MIN_PARALLEL_COST / 3;

/// Renders to a context's own pixels, or to an offscreen buffer for any rectangle of device space.
pub(super) struct Renderer {
    bounds: PixelRect,
    pub level: Level,
    pub list: CommandList,
    /// An offscreen buffer is allocated on first use. Snapshots share it, and it is copied if it changes while they live.
    surface: Option<Arc<Surface>>,
    /// The last surface that was left to its snapshots. Reusing it avoids the page faults of a fresh allocation.
    spare_surface: Option<Arc<Surface>>,
    band_states: Vec<BandState>,
    /// Created for the first list that is worth more than one thread.
    queue: Option<TaskQueue<Pipeline>>,
    /// Whether `queue` holds the surface's bands and `band_states`.
    is_pipeline_active: bool,
}

impl Renderer {
    pub fn from_surface(surface: Surface, level: Level) -> Self {
        let mut renderer = Self::new_offscreen(surface.bounds(), level);
        renderer.surface = Some(Arc::new(surface));
        renderer
    }

    /// A transparent buffer. The caller has checked the size.
    pub fn new_offscreen(bounds: PixelRect, level: Level) -> Self {
        Self {
            bounds,
            level,
            list: CommandList::new(bounds),
            surface: None,
            spare_surface: None,
            band_states: Vec::new(),
            queue: None,
            is_pipeline_active: false,
        }
    }

    /// Must follow each draw's commands. It bounds the list's memory, and keeps idle threads supplied with tasks.
    #[cfg_attr(optimized, inline(always))]
    pub fn end_draw(&mut self) {
        if self.list.has_reached_checkpoint() {
            self.handle_checkpoint();
        }
    }

    /// Makes the surface transparent, without rendering the commands that have not been submitted.
    pub fn clear(&mut self) {
        debug_assert!(!self.list.has_open_layers());
        let mut dirty_rect = self.bounds;
        if !self.is_pipeline_active {
            self.list.clear();
            self.band_states.clear();
            if self.is_surface_shared() {
                self.swap_in_spare_surface();
            }
            let Some(surface) = &self.surface else { return };
            dirty_rect = surface.get_dirty_rect().translate(self.bounds.left, self.bounds.top);
        }
        // As a command, so that each band is cleared just before it is drawn on, while it is in the cache.
        let clip = &ClipRegion::new(self.bounds);
        let params = CompositeParams { operation: CompositeOperation::DestinationOut, alpha: 1.0, clip };
        self.list.push_shape(&Shape::Rect(dirty_rect.to_bounds()), Paint::Color(Color::BLACK), params);
        self.end_draw();
    }

    /// Whether `image` is a snapshot that still refers to this renderer's surface.
    pub fn shares_surface_with(&self, image: &Image) -> bool {
        self.surface.as_ref().is_some_and(|surface| Arc::ptr_eq(surface, image.surface()))
    }

    /// The surface, with every command rendered.
    pub fn get_surface(&mut self) -> &Arc<Surface> {
        self.flush();
        get_or_allocate(&mut self.surface, self.bounds)
    }

    pub fn get_surface_mut(&mut self) -> &mut Surface {
        self.flush();
        self.unshare_surface();
        Arc::make_mut(get_or_allocate(&mut self.surface, self.bounds))
    }

    /// A rectangle outside which the result is transparent.
    pub fn get_content_bounds(&self) -> PixelRect {
        let affected_rect = self.list.get_affected_rect();
        match self.surface {
            Some(_) => self.bounds,
            None if affected_rect.is_empty() => PixelRect::EMPTY,
            None => affected_rect,
        }
    }

    /// The rendered pixels. If nothing has been rendered yet, only the part that has content is allocated.
    pub fn into_image(mut self) -> OffscreenImage {
        if self.surface.is_none() {
            let content_bounds = self.get_content_bounds();
            let first_band = self.list.get_band_range(content_bounds).start;
            let top = self.bounds.top + (first_band * BAND_HEIGHT) as i32;
            self.bounds =
                if content_bounds.is_empty() { PixelRect::EMPTY } else { PixelRect { top, ..content_bounds } };
            self.list.remove_leading_bands(first_band);
        }
        let surface = Arc::clone(self.get_surface());
        self.surface = None;
        OffscreenImage { surface: Arc::unwrap_or_clone(surface), bounds: self.bounds }
    }

    /// Renders every command, and waits for the result.
    #[inline(never)]
    pub fn flush(&mut self) {
        if self.is_pipeline_active || (self.list.cost > MIN_PARALLEL_COST && get_thread_count() > 1) {
            self.finish_pipeline();
        } else if self.list.byte_count > 0 {
            self.render_serially();
        } else {
            return;
        }
        self.band_states.iter_mut().for_each(|state| state.clip_cache.remove_unused_entries());
        Rasterizer::trim_pool();
    }

    #[inline(never)]
    fn handle_checkpoint(&mut self) {
        self.list.advance_checkpoint();
        let is_full = self.list.is_full();
        // Starting early would allocate all of an offscreen buffer, of which `into_image` usually needs a small part.
        let is_worth_starting = is_full || (self.surface.is_some() && self.list.cost > MIN_SEALED_COST);
        if !self.is_pipeline_active && !(is_worth_starting && get_thread_count() > 1) {
            if is_full {
                self.flush();
            }
            return;
        }
        self.activate_pipeline();
        let Self { list, level, bounds, queue: Some(queue), .. } = self else { return };
        let sealed_byte_count = queue.update(|pipeline| {
            // A longer list culls more and has fewer tasks, so it is sealed early only when threads are about to idle.
            if is_full || (!pipeline.submit_batches(list, false).has_backlog() && list.cost > MIN_SEALED_COST) {
                pipeline.seal_list(list, *level, *bounds);
            }
            pipeline.sealed_byte_count
        });
        if sealed_byte_count > MAX_SEALED_BYTES {
            queue.run_until(|pipeline| (pipeline.sealed_byte_count <= MAX_SEALED_BYTES).then_some(()));
        }
    }

    fn render_serially(&mut self) {
        self.unshare_surface();
        let Self { bounds, level, list, band_states, .. } = self;
        list.resources.batches.iter_mut().for_each(|batch| batch.prepare());
        list.resources.collect_outlines();
        let band_range = list.get_band_range(list.get_affected_rect());
        if band_states.len() < band_range.end {
            band_states.resize_with(band_range.end, BandState::default);
        }
        let bands = Arc::make_mut(get_or_allocate(&mut self.surface, *bounds)).iter_band_range(band_range.clone());
        for (band, index) in bands.zip(band_range) {
            let bin = &mut list.bins[index];
            if !bin.commands.is_empty() {
                band.with_origin(bounds.left, bounds.top, |band| {
                    render_band(*level, band, &mut band_states[index], bin, &list.resources);
                });
            }
        }
        list.clear();
    }

    /// Moves the bands into the pipeline, unless they are there already.
    fn activate_pipeline(&mut self) {
        if !self.is_pipeline_active {
            self.unshare_surface();
            let bands = Arc::make_mut(get_or_allocate(&mut self.surface, self.bounds)).split_bands();
            self.band_states.resize_with(bands.len(), BandState::default);
            let queue = TaskQueue::get_or_create(&mut self.queue);
            queue.update(|pipeline| pipeline.insert_bands(bands.into_iter().zip(self.band_states.drain(..))));
            self.is_pipeline_active = true;
        }
    }

    fn finish_pipeline(&mut self) {
        self.activate_pipeline();
        let Self { list, level, bounds, queue: Some(queue), surface: Some(surface), .. } = self else { return };
        queue.update(|pipeline| {
            pipeline.seal_list(list, *level, *bounds);
            pipeline.is_finishing = true;
        });
        let (bands, band_states): (Vec<_>, Vec<_>) = queue.run_until(|pipeline| {
            pipeline.is_idle().then(|| {
                pipeline.return_buffers(&mut list.pool);
                pipeline.remove_bands().unzip()
            })
        });
        Arc::get_mut(surface).expect("no snapshot is taken while the pipeline is active").join_bands(bands);
        self.band_states = band_states;
        self.is_pipeline_active = false;
    }

    fn is_surface_shared(&self) -> bool {
        self.surface.as_ref().is_some_and(|surface| Arc::strong_count(surface) > 1)
    }

    /// Copy-on-write: leaves a shared surface to its snapshots, and continues on a copy.
    fn unshare_surface(&mut self) {
        if self.is_surface_shared()
            && let Some(shared_surface) = self.surface.clone()
        {
            self.swap_in_spare_surface();
            Arc::make_mut(get_or_allocate(&mut self.surface, self.bounds)).clone_from(&shared_surface);
        }
    }

    /// Replaces the surface by an unshared one with arbitrary contents.
    fn swap_in_spare_surface(&mut self) {
        let spare_surface = self.spare_surface.take().filter(|spare| Arc::strong_count(spare) == 1);
        let old_surface = std::mem::replace(&mut self.surface, spare_surface);
        self.spare_surface = old_surface.filter(|_| self.bounds.pixel_count() <= MAX_SPARE_PIXEL_COUNT);
        get_or_allocate(&mut self.surface, self.bounds);
    }
}

fn get_or_allocate(surface: &mut Option<Arc<Surface>>, bounds: PixelRect) -> &mut Arc<Surface> {
    surface.get_or_insert_with(|| Arc::new(Surface::new(bounds.width() as u32, bounds.height() as u32)))
}
