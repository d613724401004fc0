//! The tables that commands index.

use crate::raster::clip::ClipRegion;
use crate::raster::coverage::Outlines;
use crate::raster::prepare::{Batch, JobOutput};
use crate::raster::shader::Shader;

/// The position of an outline or of a job's output.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BatchSlot {
    pub batch_index: u32,
    pub index: u32,
}

#[derive(Default)]
pub(crate) struct Resources {
    pub(in crate::raster) clips: Vec<ClipRegion>,
    pub(in crate::raster) shaders: Vec<Shader>,
    pub(in crate::raster) batches: Vec<Batch>,
    /// The outlines of each batch, while bands render. They are adjacent so that a path's chunks are one slice.
    pub(in crate::raster) outlines: Vec<Outlines>,
}

impl Resources {
    /// Must be called once, after every batch has been prepared.
    pub fn collect_outlines(&mut self) {
        self.outlines.extend(self.batches.iter_mut().map(|batch| std::mem::take(&mut batch.outlines)));
    }

    #[inline]
    pub(in crate::raster) fn get_output(&self, slot: BatchSlot) -> &JobOutput {
        &self.batches[slot.batch_index as usize].outputs[slot.index as usize]
    }

    /// Releases what commands referred to. The batches stay, emptied, for their buffers.
    pub fn clear(&mut self) {
        self.clips.clear();
        self.shaders.clear();
        self.batches.iter_mut().zip(self.outlines.drain(..)).for_each(|(batch, outlines)| batch.outlines = outlines);
        self.batches.iter_mut().for_each(Batch::clear);
    }
}
