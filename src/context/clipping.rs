//! Intersecting the clip.

use super::Context;
use crate::display::Backend;
use crate::geometry::Matrix;
use crate::path2d::Path2D;
use crate::style::FillRule;

/// # Clipping
/// Each call narrows the clip further. Only [`restore`](Self::restore) and [`reset`](Self::reset) widen it again.
impl Context {
    /// Limits later draws to the current path, under the nonzero rule.
    ///
    /// ```
    /// let mut ctx = scumble::Context::new(100, 100)?;
    /// ctx.save();
    /// ctx.arc(50, 50, 40, 0, std::f64::consts::TAU)?;
    /// ctx.clip();
    /// ctx.fill_rect(0, 0, 100, 100);
    /// ctx.restore();
    /// assert_eq!((ctx.pixel(50, 50)[3], ctx.pixel(5, 5)[3]), (255, 0));
    /// # Ok::<(), scumble::Error>(())
    /// ```
    pub fn clip(&mut self) {
        self.clip_with_rule(FillRule::NonZero);
    }

    /// Limits later draws to the current path.
    pub fn clip_with_rule(&mut self, rule: FillRule) {
        self.clip = self.backend.intersect_clip(self.clip, &self.path, &Matrix::IDENTITY, rule);
    }

    /// Limits later draws to a path, under the nonzero rule.
    pub fn clip_path(&mut self, path: &Path2D) {
        self.clip_path_with_rule(path, FillRule::NonZero);
    }

    /// Limits later draws to a path.
    pub fn clip_path_with_rule(&mut self, path: &Path2D, rule: FillRule) {
        self.clip = self.backend.intersect_clip(self.clip, &path.path, &self.transform, rule);
    }
}
