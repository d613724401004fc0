//! Draws as small plain commands, binned by band.

mod cost;
mod list;
mod pool;
mod resources;

pub(super) use cost::{MAX_LIST_BYTES, MIN_PARALLEL_COST};
pub(super) use list::{CommandList, CompositeParams, Paint};
pub(super) use pool::BufferPool;
pub(super) use resources::{BatchSlot, Resources};

use super::coverage::AnalyticShape;
use crate::geometry::PixelRect;
use crate::style::CompositeOperation;

/// One draw, as a band reads it. Anything large or shared is an index into the list's [`Resources`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Command {
    /// The pixels within the clip that the source may touch.
    pub bounds: PixelRect,
    pub coverage: CoverageSource,
    pub paint: PaintRef,
    pub clip_index: u16,
    pub operation: CompositeOperation,
    /// The number of open layers. The destination is the innermost one.
    pub layer_depth: u8,
}

const _: () = assert!(size_of::<Command>() == 48);

#[derive(Clone, Copy, Debug)]
pub(super) enum CoverageSource {
    Analytic(AnalyticShape),
    Outline(BatchSlot),
    /// A long path that is split among consecutive batches, each of which holds only one chunk.
    OutlineChunks {
        first_batch_index: u32,
        count: u32,
    },
    /// The mask of a job's output.
    Mask(BatchSlot),
    /// The dirty rectangle of the image of a job's output.
    Image(BatchSlot),
    /// The dirty rectangle of the layer one deeper than the command, which the command closes.
    Layer,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum PaintRef {
    /// Premultiplied, including the draw's alpha.
    Color(u32),
    Shader {
        index: u32,
        alpha: u8,
    },
    /// The pixels of a [`CoverageSource::Image`] or a [`CoverageSource::Layer`].
    Pixels {
        alpha: u8,
    },
}

/// One band's commands, in order.
#[derive(Default)]
pub(super) struct Bin {
    pub commands: Vec<Command>,
    /// The number of commands up to the last one that may occlude others.
    pub occluder_end: usize,
    /// Whether any command draws in a layer or closes one.
    pub has_layers: bool,
}

impl Bin {
    pub fn clear(&mut self) {
        self.commands.clear();
        self.occluder_end = 0;
        self.has_layers = false;
    }
}
