//! Work that precedes band rendering and can run in any order: outlines, shadows, filters and glyph masks.

use super::coverage::{Outlines, Rasterizer};
use super::filter::OffscreenImage;
use crate::geometry::{Matrix, PathArena, PathRange, PathSlice, PixelRect};
use crate::stroke::{PathChunk, PathStyle};
use crate::surface::AlphaMask;

/// Computes pixels from inputs that it owns.
pub(super) type Job = Box<dyn FnOnce() -> JobOutput + Send + Sync>;

pub(super) struct JobOutput {
    /// The coverage of a string or of a shadow.
    pub mask: AlphaMask,
    /// The result of a filter, whose shadow is `mask`.
    pub image: Option<Box<OffscreenImage>>,
}

impl From<AlphaMask> for JobOutput {
    fn from(mask: AlphaMask) -> Self {
        Self { mask, image: None }
    }
}

/// The paths and jobs of one task. Its buffers are reused, so a path needs no allocation.
#[derive(Default)]
pub(super) struct Batch {
    paths: PathArena,
    outline_requests: Vec<OutlineRequest>,
    jobs: Vec<Job>,
    /// The estimated cost of preparing it.
    pub cost: usize,
    /// Whether no more work may be added.
    pub is_closed: bool,
    /// One for each path, once prepared.
    pub outlines: Outlines,
    /// One for each job, once prepared.
    pub outputs: Vec<JobOutput>,
}

enum PathSource {
    Arena(PathRange),
    Chunk(Box<PathChunk>),
}

struct OutlineRequest {
    path: PathSource,
    transform: Matrix,
    style: PathStyle,
    bounds: PixelRect,
}

impl Batch {
    /// Copies `path`, and returns the index that its outline will have.
    #[inline]
    pub fn push_path(&mut self, path: PathSlice<'_>, transform: &Matrix, style: &PathStyle, bounds: PixelRect) -> u32 {
        let path = PathSource::Arena(self.paths.push(path));
        self.push_request(path, transform, style, bounds)
    }

    pub fn push_chunk(&mut self, chunk: PathChunk, transform: &Matrix, style: &PathStyle, bounds: PixelRect) -> u32 {
        self.push_request(PathSource::Chunk(Box::new(chunk)), transform, style, bounds)
    }

    #[inline]
    fn push_request(&mut self, path: PathSource, transform: &Matrix, style: &PathStyle, bounds: PixelRect) -> u32 {
        self.outline_requests.push(OutlineRequest { path, transform: *transform, style: style.clone(), bounds });
        self.outline_requests.len() as u32 - 1
    }

    /// Returns the index that the output of `job` will have.
    pub fn push_job(&mut self, job: Job) -> u32 {
        self.jobs.push(job);
        self.jobs.len() as u32 - 1
    }

    /// Flattens and strokes the paths, and runs the jobs.
    pub fn prepare(&mut self) {
        Rasterizer::with_pooled(|rasterizer| {
            for OutlineRequest { path, transform, style, bounds } in self.outline_requests.drain(..) {
                let builder = &mut rasterizer.outline_builder;
                match &path {
                    PathSource::Arena(range) => {
                        self.outlines.add(builder, self.paths.get(range), &transform, &style, bounds)
                    }
                    PathSource::Chunk(chunk) => self.outlines.add_chunk(builder, chunk, &transform, &style, bounds),
                }
            }
        });
        self.outputs.extend(self.jobs.drain(..).map(|job| job()));
    }

    pub fn clear(&mut self) {
        self.paths.clear();
        self.outline_requests.clear();
        self.jobs.clear();
        self.cost = 0;
        self.is_closed = false;
        self.outlines.clear();
        self.outputs.clear();
    }

    /// The approximate size of its buffers.
    pub fn get_capacity_bytes(&self) -> usize {
        self.outlines.capacity() * size_of::<[f32; 2]>()
            + self.paths.capacity() * size_of::<[f64; 2]>()
            + self.outline_requests.capacity() * size_of::<OutlineRequest>()
            + self.outputs.capacity() * size_of::<JobOutput>()
    }
}
