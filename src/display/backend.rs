//! The interface between a context and its output.

use super::{Compositing, Draw, Effects};
use crate::geometry::{Matrix, Path, PixelRect};
use crate::style::FillRule;
use crate::surface::ImageData;

/// An index into a backend's stack of clips.
///
/// Intersecting a clip invalidates the handles above it. That matches `save` and `restore`, since a saved state never
/// holds a later handle than the current state does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ClipHandle(pub usize);

impl ClipHandle {
    /// The whole canvas.
    pub const ROOT: Self = Self(0);
}

/// Receives validated draws. Arguments are borrowed, so a backend that renders directly copies only what it needs.
pub(crate) trait Backend {
    /// Composites one source.
    fn draw(&mut self, draw: &Draw<'_>);

    /// Returns the intersection of `clip` with the fill of `path`, which `transform` maps to device space.
    fn intersect_clip(&mut self, clip: ClipHandle, path: &Path, transform: &Matrix, rule: FillRule) -> ClipHandle;

    /// Redirects draws to a transparent layer, and returns the layer's root clip.
    fn push_layer(&mut self, compositing: Compositing, effects: Option<Effects>) -> ClipHandle;

    /// Closes the innermost layer. If `is_kept`, it is composited with the arguments that it was pushed with.
    fn pop_layer(&mut self, is_kept: bool);

    /// Replaces the pixels of `dirty_rect`, beneath any open layers, with those of `data`, which covers `data_rect`.
    fn put_pixels(&mut self, data: &ImageData, data_rect: PixelRect, dirty_rect: PixelRect);
}
