//! The cost model that divides work into tasks. It never affects the output.
//!
//! The unit is the time to composite one pixel, about a third of a nanosecond.

/// The fixed cost of a command in each band that it touches.
pub(super) const COST_PER_COMMAND: usize = 256;
/// The cost of building an edge, and again of scan-converting it.
pub(super) const COST_PER_EDGE: usize = 32;
/// A batch is closed at this cost: tens of microseconds, so that threads can share the work evenly.
pub(super) const MAX_BATCH_COST: usize = 4096 * COST_PER_EDGE;
/// Less work than this finishes before another thread would wake.
pub(crate) const MIN_PARALLEL_COST: usize = 300_000;

/// A list is rendered once it holds about this much. More would leave the cache between recording and rendering.
pub(crate) const MAX_LIST_BYTES: usize = 4 << 20;
/// The maximum charge for an image, so that one large image does not end a list at every draw that uses it.
pub(super) const MAX_IMAGE_BYTES: usize = MAX_LIST_BYTES * 3 / 4;
/// The renderer looks for idle threads each time that a list has grown by this much.
pub(super) const CHECKPOINT_BYTES: usize = 8 << 10;
