//! The tasks of parallel rendering, and the order in which they may run.
//!
//! Batches are prepared in any order, starting while their list is still being recorded. Once a list is sealed and all
//! of its batches are prepared, each of its bins joins the queue of its band. One task at a time owns a band, and
//! renders its queued bins in order. So the output does not depend on which thread runs what, or on where lists end.

use super::band::{BandState, render_band};
use super::command::{Bin, BufferPool, CommandList, Resources};
use super::prepare::Batch;
use crate::geometry::PixelRect;
use crate::scheduler::Workload;
use crate::surface::OwnedBand;
use fearless_simd::Level;
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Pipeline {
    unprepared_batches: VecDeque<BatchTask>,
    /// The lists that bands cannot start on yet, oldest first. Only the last one may be unsealed.
    pending_lists: VecDeque<PendingList>,
    first_pending_list_id: usize,
    /// Empty unless the pipeline holds the surface's bands.
    band_slots: Vec<BandSlot>,
    /// The bands that have queued bins and are not running.
    ready_bands: VecDeque<usize>,
    queued_bin_count: usize,
    /// Whether the last list before a flush has been sealed.
    pub is_finishing: bool,
    /// The total size of the sealed lists that have not been rendered completely.
    pub sealed_byte_count: usize,
    /// Emptied buffers, on their way back to the recording list.
    used_bins: Vec<Bin>,
    used_resources: Vec<Resources>,
}

#[derive(Default)]
struct PendingList {
    /// `None` until prepared.
    batches: Vec<Option<Batch>>,
    unprepared_count: usize,
    /// The rest of the list and each bin's band index, once it is sealed.
    contents: Option<(SealedList, Vec<(usize, Bin)>)>,
}

/// What the bands of one list share.
pub(super) struct SealedList {
    resources: Resources,
    level: Level,
    /// The surface's position in device space.
    bounds: PixelRect,
    byte_count: usize,
}

struct BandSlot {
    /// `None` while a task has it.
    band: Option<(OwnedBand, BandState)>,
    queue: Vec<(Bin, Arc<SealedList>)>,
}

pub(super) struct BatchTask {
    list_id: usize,
    index: usize,
    batch: Batch,
}

pub(super) struct BandTask {
    index: usize,
    band: OwnedBand,
    state: BandState,
    queue: Vec<(Bin, Arc<SealedList>)>,
    used_bins: Vec<Bin>,
    /// The lists for which this was the last band.
    finished_lists: Vec<SealedList>,
}

pub(super) enum Task {
    Prepare(BatchTask),
    Render(BandTask),
}

impl Pipeline {
    pub fn insert_bands(&mut self, bands: impl Iterator<Item = (OwnedBand, BandState)>) {
        debug_assert!(self.band_slots.is_empty());
        self.is_finishing = false;
        self.band_slots.extend(bands.map(|band| BandSlot { band: Some(band), queue: Vec::new() }));
    }

    /// Returns the bands in order. The pipeline must be [idle](Self::is_idle).
    pub fn remove_bands(&mut self) -> impl Iterator<Item = (OwnedBand, BandState)> {
        self.band_slots.drain(..).map(|slot| slot.band.expect("no task is running"))
    }

    /// Whether every sealed list has been rendered.
    pub fn is_idle(&self) -> bool {
        self.sealed_byte_count == 0
            && self.pending_lists.is_empty()
            && self.band_slots.iter().all(|slot| slot.band.is_some())
    }

    /// Whether there is work that no thread has taken.
    pub fn has_backlog(&self) -> bool {
        !self.unprepared_batches.is_empty() || self.queued_bin_count > 0
    }

    /// Takes the closed batches of the list that is being recorded.
    pub fn submit_batches(&mut self, list: &mut CommandList, is_list_complete: bool) -> &mut Self {
        if self.pending_lists.back().is_none_or(|pending| pending.contents.is_some()) {
            self.pending_lists.push_back(PendingList::default());
        }
        let list_index = self.pending_lists.len() - 1;
        let pending = &mut self.pending_lists[list_index];
        for batch in list.take_closed_batches(is_list_complete) {
            let list_id = self.first_pending_list_id + list_index;
            self.unprepared_batches.push_back(BatchTask { list_id, index: pending.batches.len(), batch });
            pending.batches.push(None);
            pending.unprepared_count += 1;
        }
        self
    }

    /// Takes all of `list`, and leaves it empty.
    pub fn seal_list(&mut self, list: &mut CommandList, level: Level, bounds: PixelRect) {
        self.submit_batches(list, true);
        self.return_buffers(&mut list.pool);
        let mut bins = Vec::new();
        for index in list.get_band_range(list.get_affected_rect()) {
            if !list.bins[index].commands.is_empty() {
                bins.push((index, std::mem::replace(&mut list.bins[index], list.pool.take_bin())));
            }
        }
        let resources = std::mem::replace(&mut list.resources, self.used_resources.pop().unwrap_or_default());
        self.sealed_byte_count += list.byte_count;
        let sealed_list = SealedList { resources, level, bounds, byte_count: list.byte_count };
        self.pending_lists.back_mut().expect("`submit_batches` adds a list").contents = Some((sealed_list, bins));
        list.clear();
        self.queue_ready_lists();
    }

    pub fn return_buffers(&mut self, pool: &mut BufferPool) {
        /// The number of emptied resource tables that are kept.
        const MAX_SPARE_COUNT: usize = 2;
        self.used_bins.drain(..).for_each(|bin| pool.put_bin(bin));
        self.used_resources.iter_mut().for_each(|resources| pool.put_batches(&mut resources.batches));
        self.used_resources.truncate(MAX_SPARE_COUNT);
    }

    fn queue_ready_lists(&mut self) {
        while let Some(PendingList { batches, contents: Some((mut list, bins)), .. }) =
            self.pending_lists.pop_front_if(|pending| pending.contents.is_some() && pending.unprepared_count == 0)
        {
            self.first_pending_list_id += 1;
            list.resources.batches.extend(batches.into_iter().flatten());
            list.resources.collect_outlines();
            let list = Arc::new(list);
            for (index, bin) in bins {
                let slot = &mut self.band_slots[index];
                if slot.queue.is_empty() && slot.band.is_some() {
                    self.ready_bands.push_back(index);
                }
                slot.queue.push((bin, Arc::clone(&list)));
                self.queued_bin_count += 1;
            }
            // A list without commands is finished already.
            if let Some(list) = release_list(list) {
                self.retire_list(list);
            }
        }
    }

    fn retire_list(&mut self, list: SealedList) {
        self.sealed_byte_count -= list.byte_count;
        self.used_resources.push(list.resources);
    }
}

/// Returns the list, emptied, if this was the last reference to it.
fn release_list(list: Arc<SealedList>) -> Option<SealedList> {
    let mut list = Arc::into_inner(list)?;
    list.resources.clear();
    Some(list)
}

impl Workload for Pipeline {
    type Task = Task;
    type Output = Task;

    fn count_ready_tasks(&self) -> usize {
        self.unprepared_batches.len() + self.ready_bands.len()
    }

    /// True while recording continues, or while a running task holds up others.
    fn expects_tasks(&self) -> bool {
        !self.is_finishing || !self.pending_lists.is_empty() || self.queued_bin_count > 0
    }

    /// Batches come first, because each one holds up every band of its list.
    fn take_task(&mut self) -> Option<Task> {
        if let Some(task) = self.unprepared_batches.pop_front() {
            return Some(Task::Prepare(task));
        }
        let index = self.ready_bands.pop_front()?;
        let slot = &mut self.band_slots[index];
        let (band, state) = slot.band.take().expect("a ready band is not running");
        let queue = std::mem::take(&mut slot.queue);
        self.queued_bin_count -= queue.len();
        Some(Task::Render(BandTask { index, band, state, queue, used_bins: Vec::new(), finished_lists: Vec::new() }))
    }

    fn run_task(mut task: Task) -> Task {
        match &mut task {
            Task::Prepare(BatchTask { batch, .. }) => batch.prepare(),
            Task::Render(BandTask { band, state, queue, used_bins, finished_lists, .. }) => {
                for (mut bin, list) in queue.drain(..) {
                    band.as_band().with_origin(list.bounds.left, list.bounds.top, |band| {
                        render_band(list.level, band, state, &mut bin, &list.resources);
                    });
                    used_bins.push(bin);
                    finished_lists.extend(release_list(list));
                }
            }
        }
        task
    }

    fn complete_task(&mut self, task: Task) {
        match task {
            Task::Prepare(BatchTask { list_id, index, batch }) => {
                let pending = &mut self.pending_lists[list_id - self.first_pending_list_id];
                pending.batches[index] = Some(batch);
                pending.unprepared_count -= 1;
                self.queue_ready_lists();
            }
            Task::Render(BandTask { index, band, state, used_bins, finished_lists, .. }) => {
                let slot = &mut self.band_slots[index];
                slot.band = Some((band, state));
                if !slot.queue.is_empty() {
                    self.ready_bands.push_back(index);
                }
                self.used_bins.extend(used_bins);
                finished_lists.into_iter().for_each(|list| self.retire_list(list));
            }
        }
    }
}
