//! Filling and stroking rectangles and paths.

use super::Context;
use super::compositing::{OPAQUE_STYLE, StyleSlot};
use crate::display::{Backend, Compositing, Draw, Geometry};
use crate::error::Result;
use crate::geometry::{Bounds, Matrix, Path, Point, point};
use crate::number::{Number, are_all_finite};
use crate::path2d::{Builder, Path2D, path_methods};
use crate::stroke::{Dashes, StrokeStyle};
use crate::style::{CompositeOperation, FillRule};

/// # Rectangles
/// These do not change the current path. A call with a NaN or an infinity is ignored.
impl Context {
    /// Fills a rectangle.
    #[doc(alias = "fillRect")]
    pub fn fill_rect(&mut self, x: impl Number, y: impl Number, width: impl Number, height: impl Number) {
        self.fill_rect_f64([x.get(), y.get(), width.get(), height.get()]);
    }

    /// Strokes a rectangle.
    #[doc(alias = "strokeRect")]
    pub fn stroke_rect(&mut self, x: impl Number, y: impl Number, width: impl Number, height: impl Number) {
        self.stroke_rect_f64([x.get(), y.get(), width.get(), height.get()]);
    }

    /// Makes a rectangle transparent. Only the transform and the clip apply.
    #[doc(alias = "clearRect")]
    pub fn clear_rect(&mut self, x: impl Number, y: impl Number, width: impl Number, height: impl Number) {
        self.clear_rect_f64([x.get(), y.get(), width.get(), height.get()]);
    }
}

path_methods!(Context);

/// # Drawing paths
/// Each call is one draw and one composite, however many subpaths it has and however they overlap.
impl Context {
    /// Empties the current path.
    #[doc(alias = "beginPath")]
    #[inline]
    pub fn begin_path(&mut self) {
        self.path.clear();
    }

    /// Fills the current path, under the nonzero rule.
    pub fn fill(&mut self) {
        self.fill_with_rule(FillRule::NonZero);
    }

    /// Fills the current path.
    ///
    /// ```
    /// let mut ctx = scumble::Context::new(100, 100)?;
    /// ctx.rect(10, 10, 80, 80);
    /// ctx.rect(30, 30, 40, 40);
    /// ctx.fill_with_rule(scumble::FillRule::EvenOdd);
    /// assert_eq!((ctx.pixel(20, 50)[3], ctx.pixel(50, 50)[3]), (255, 0)); // a frame with a hole
    /// # Ok::<(), scumble::Error>(())
    /// ```
    pub fn fill_with_rule(&mut self, rule: FillRule) {
        let path = std::mem::take(&mut self.path);
        self.fill_transformed_path(&path, &Matrix::IDENTITY, rule);
        self.path = path;
    }

    /// Fills a path, under the nonzero rule.
    pub fn fill_path(&mut self, path: &Path2D) {
        self.fill_path_with_rule(path, FillRule::NonZero);
    }

    /// Fills a path.
    pub fn fill_path_with_rule(&mut self, path: &Path2D, rule: FillRule) {
        self.fill_transformed_path(&path.path, &self.get_transform(), rule);
    }

    /// Strokes the current path.
    ///
    /// ```
    /// let mut ctx = scumble::Context::new(100, 100)?;
    /// ctx.stroke_style = "teal".parse()?;
    /// ctx.set_line_width(8);
    /// ctx.line_cap = scumble::LineCap::Round;
    /// ctx.move_to(10, 50);
    /// ctx.line_to(90, 50);
    /// ctx.stroke();
    /// assert_eq!(ctx.pixel(50, 53), [0, 128, 128, 255]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    pub fn stroke(&mut self) {
        let path = std::mem::take(&mut self.path);
        self.stroke_transformed_path(&path, &Matrix::IDENTITY);
        self.path = path;
    }

    /// Strokes a path.
    pub fn stroke_path(&mut self, path: &Path2D) {
        self.stroke_transformed_path(&path.path, &self.get_transform());
    }
}

impl Context {
    #[inline]
    fn builder(&mut self) -> Builder<'_> {
        Builder { path: &mut self.path, transform: &self.transform }
    }

    /// Two opposite corners of `[x, y, width, height]`, or `None` if browsers ignore the call.
    #[cfg_attr(optimized, inline(always))]
    fn get_rect_corners(&self, rect @ [x, y, width, height]: [f64; 4]) -> Option<(Point, Point)> {
        // A rectangle with one side of zero covers nothing, but browsers still apply the operator.
        let is_drawn = are_all_finite(rect) && (width != 0.0 || height != 0.0);
        if is_drawn { Some((point(x, y), self.transform.compute_opposite_corner(rect))) } else { None }
    }

    fn fill_rect_f64(&mut self, rect: [f64; 4]) {
        if let Some((from, to)) = self.get_rect_corners(rect) {
            self.draw(&Geometry::Rect { from, to }, StyleSlot::Fill);
        }
    }

    fn stroke_rect_f64(&mut self, rect: [f64; 4]) {
        if let Some((from, to)) = self.get_rect_corners(rect) {
            let mut path = std::mem::take(&mut self.scratch_path);
            path.clear();
            path.rect(Bounds::new(from, to), &self.transform);
            self.stroke_transformed_path(&path, &Matrix::IDENTITY);
            self.scratch_path = path;
        }
    }

    fn clear_rect_f64(&mut self, rect: [f64; 4]) {
        if let Some((from, to)) = self.get_rect_corners(rect)
            && !self.transform.is_singular()
        {
            self.backend.draw(&Draw {
                geometry: &Geometry::Rect { from, to },
                style: OPAQUE_STYLE,
                transform: &self.transform,
                smoothing: None,
                compositing: Compositing { operation: CompositeOperation::DestinationOut, alpha: 1.0, clip: self.clip },
                effects: None,
            });
        }
    }

    /// `transform` maps `path` to device space.
    fn fill_transformed_path(&mut self, path: &Path, transform: &Matrix, rule: FillRule) {
        if path.has_segments() {
            self.draw(&Geometry::Fill { path, transform, rule }, StyleSlot::Fill);
        }
    }

    /// `transform` maps `path` to device space. The line width and dashes follow the context's transform.
    fn stroke_transformed_path(&mut self, path: &Path, transform: &Matrix) {
        if path.as_slice().has_extent() {
            self.draw(&Geometry::Stroke { path, transform, stroke: &self.get_stroke_style() }, StyleSlot::Stroke);
        }
    }

    #[inline]
    pub(super) fn get_stroke_style(&self) -> StrokeStyle {
        let dash_lengths = self.line_dash.as_ref().filter(|lengths| lengths.iter().any(|length| *length > 0.0));
        StrokeStyle {
            transform: self.transform,
            width: self.line_width,
            cap: self.line_cap,
            join: self.line_join,
            miter_limit: self.miter_limit,
            dashes: dash_lengths.map(|lengths| Dashes { lengths: lengths.clone(), offset: self.line_dash_offset }),
        }
    }
}
