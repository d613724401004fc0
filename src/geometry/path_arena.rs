//! Storage for many paths in shared buffers, so that recording a path allocates nothing in the steady state.

use super::path_slice::Verb;
use super::{PathSlice, Point};
use std::ops::Range;

#[derive(Debug, Default)]
pub(crate) struct PathArena {
    verbs: Vec<Verb>,
    points: Vec<Point>,
    sweeps: Vec<f64>,
}

/// The location of one path in a [`PathArena`].
#[derive(Clone, Debug)]
pub(crate) struct PathRange {
    verbs: Range<usize>,
    points: Range<usize>,
    sweeps: Range<usize>,
}

impl PathArena {
    /// Stores a copy of `path`, and returns its key for [`get`](Self::get).
    #[inline]
    pub fn push(&mut self, path: PathSlice<'_>) -> PathRange {
        PathRange {
            verbs: append_items(&mut self.verbs, path.verbs),
            points: append_items(&mut self.points, path.points),
            sweeps: append_items(&mut self.sweeps, path.sweeps),
        }
    }

    #[inline]
    pub fn get(&self, range: &PathRange) -> PathSlice<'_> {
        PathSlice {
            verbs: &self.verbs[range.verbs.clone()],
            points: &self.points[range.points.clone()],
            sweeps: &self.sweeps[range.sweeps.clone()],
        }
    }

    /// Removes all paths, which invalidates their ranges.
    pub fn clear(&mut self) {
        self.verbs.clear();
        self.points.clear();
        self.sweeps.clear();
    }

    /// The capacity in points, as a measure of memory use.
    pub fn capacity(&self) -> usize {
        self.points.capacity()
    }
}

/// Appends `items` to `buffer`, and returns their indices.
#[inline]
fn append_items<T: Copy>(buffer: &mut Vec<T>, items: &[T]) -> Range<usize> {
    let start = buffer.len();
    // Most paths have no arcs, and an empty copy would still call `memcpy`.
    if !items.is_empty() {
        buffer.extend_from_slice(items);
    }
    start..buffer.len()
}
