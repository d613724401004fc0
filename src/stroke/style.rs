//! The parameters of a stroke.

use crate::geometry::{MAX_COORDINATE, Matrix};
use crate::style::{LineCap, LineJoin};
use std::f64::consts::SQRT_2;
use std::sync::Arc;

/// The smallest mean distance between dashes, in pixels, at which they are drawn individually.
pub(super) const MIN_DASH_SPACING: f64 = 1.0 / 8.0;

/// The line styles, and the transform that defines the units of their lengths.
#[derive(Clone, Debug)]
pub(crate) struct StrokeStyle {
    /// From the units of `width` and `dashes` to pixels. Its translation is unused.
    pub transform: Matrix,
    pub width: f64,
    pub cap: LineCap,
    pub join: LineJoin,
    pub miter_limit: f64,
    pub dashes: Option<Dashes>,
}

#[derive(Clone, Debug)]
pub(crate) struct Dashes {
    /// Alternating dashes and gaps: an even number of lengths, not all zero.
    pub lengths: Arc<[f64]>,
    pub offset: f64,
}

impl StrokeStyle {
    /// Half the line width in pixels, in the direction of the largest scale.
    #[inline]
    pub fn radius(&self) -> f64 {
        (self.transform.compute_max_scale() * self.width / 2.0).min(MAX_COORDINATE)
    }

    /// The largest distance from the path to a point of the stroke, in pixels.
    #[inline]
    pub fn get_outset(&self) -> f64 {
        let cap_factor = if self.cap == LineCap::Square { SQRT_2 } else { 1.0 };
        let join_factor = if self.join == LineJoin::Miter { self.miter_limit } else { 1.0 };
        (self.radius() * cap_factor.max(join_factor)).min(MAX_COORDINATE)
    }

    /// Estimates the number of outline edges per pixel of dashed path.
    pub fn estimate_edges_per_pixel(&self, Dashes { lengths, .. }: &Dashes) -> usize {
        /// A larger cap is mostly outside the canvas, where it is not subdivided.
        const MAX_VISIBLE_RADIUS: f64 = 1e4;
        let spacing = lengths.iter().sum::<f64>() * self.transform.compute_max_scale() * 2.0 / lengths.len() as f64;
        let cap_edge_count =
            if self.cap == LineCap::Round { self.radius().min(MAX_VISIBLE_RADIUS).sqrt() * 16.0 } else { 0.0 };
        ((4.0 + cap_edge_count) / spacing.max(MIN_DASH_SPACING)) as usize
    }

    /// The linear part of the transform, scaled to a largest scale of 1, and its inverse. `None` if it is singular.
    #[inline]
    pub(super) fn normalize_transform(&self) -> Option<(Matrix, Matrix)> {
        if let Matrix { a, b: 0.0, c: 0.0, d, .. } = self.transform
            && a == d
            && a > 0.0
        {
            return Some((Matrix::IDENTITY, Matrix::IDENTITY));
        }
        let Matrix { a, b, c, d, .. } = self.transform;
        let scale = self.transform.compute_max_scale();
        let normalized = Matrix::new(a / scale, b / scale, c / scale, d / scale, 0, 0);
        Some((normalized, normalized.inverse()?))
    }
}
