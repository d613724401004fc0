//! The entry point: from a filled or stroked path to closed polygons.

use super::StrokeStyle;
use super::dasher::{DashBuffers, DashOutcome, dash_path};
use super::polygon_merger::PolygonMerger;
use super::stroker::{Stroker, StrokerBuffers};
use crate::geometry::{Bounds, Matrix, PathSlice, Point, Segment};
use crate::style::FillRule;

/// How a path defines a region.
#[derive(Clone, Debug)]
pub(crate) enum PathStyle {
    Fill(FillRule),
    Stroke(StrokeStyle),
}

impl PathStyle {
    /// The fill rule for the region's polygons.
    pub fn rule(&self) -> FillRule {
        match self {
            Self::Fill(rule) => *rule,
            Self::Stroke(_) => FillRule::NonZero,
        }
    }

    /// How far the region can extend beyond the bounds of the path, in pixels.
    #[inline]
    pub fn get_outset(&self) -> f64 {
        match self {
            Self::Fill(_) => 0.0,
            Self::Stroke(style) => style.get_outset(),
        }
    }
}

/// Reusable buffers for flattening, dashing and stroking.
#[derive(Default)]
pub(crate) struct OutlineBuilder {
    polygon: Vec<Point>,
    merger: PolygonMerger,
    keeps_shared_edges: bool,
    stroker_buffers: StrokerBuffers,
    dash_buffers: DashBuffers,
}

impl OutlineBuilder {
    /// A builder that emits every subpath of a fill on its own, so that no edge of the path is missing.
    pub(super) fn without_merging() -> Self {
        Self { keeps_shared_edges: true, ..Self::default() }
    }

    /// The capacity in points, as a measure of memory use.
    pub fn capacity(&self) -> usize {
        self.polygon.capacity()
            + self.merger.capacity()
            + self.stroker_buffers.capacity()
            + self.dash_buffers.capacity()
    }

    /// Passes `emit` polygons that approximate the region to within `tolerance` inside `view`.
    ///
    /// Returns the coverage of their interior, which is 1 unless a solid line stands for dashes too dense to draw.
    pub fn build_polygons(
        &mut self,
        (path, transform): (PathSlice<'_>, &Matrix),
        style: &PathStyle,
        view: &Bounds,
        tolerance: f64,
        emit: &mut dyn FnMut(&[Point]),
    ) -> f32 {
        let PathStyle::Stroke(style) = style else {
            self.flatten_fill(path, transform, view, tolerance, emit);
            return 1.0;
        };
        let buffers = &mut self.stroker_buffers;
        let Some(mut stroker) = Stroker::new((path, transform), style, view, tolerance, buffers, emit) else {
            return 1.0;
        };
        let outcome = match &style.dashes {
            Some(dashes) => {
                let emit = &mut |segment| stroker.add_segment(segment);
                dash_path((path, transform), style, dashes, view, &mut self.dash_buffers, emit)
            }
            None => DashOutcome::Solid { coverage: 1.0 },
        };
        let coverage = match outcome {
            DashOutcome::Dashed => 1.0,
            DashOutcome::Solid { coverage } => {
                path.for_each(
                    transform,
                    #[cfg_attr(optimized, inline(always))]
                    |segment| stroker.add_segment(segment),
                );
                coverage
            }
        };
        stroker.finish_open_subpath();
        coverage
    }

    fn flatten_fill(
        &mut self,
        path: PathSlice<'_>,
        transform: &Matrix,
        view: &Bounds,
        tolerance: f64,
        emit: &mut dyn FnMut(&[Point]),
    ) {
        let Self { polygon, merger, keeps_shared_edges, .. } = self;
        let mut finish_polygon = |polygon: &mut Vec<Point>, retained_count: usize| {
            if polygon.len() > 1 {
                if *keeps_shared_edges { emit(polygon) } else { merger.add_polygon(polygon, emit) }
            }
            polygon.truncate(retained_count);
        };
        path.for_each(
            transform,
            #[cfg_attr(optimized, inline(always))]
            |segment| match segment {
                Segment::Move(to) => {
                    finish_polygon(polygon, 0);
                    polygon.push(to);
                }
                Segment::Line(to) => polygon.push(to),
                Segment::Curve(curve) => curve.flatten(view, tolerance, polygon),
                Segment::Close => finish_polygon(polygon, 1),
            },
        );
        finish_polygon(polygon, 0);
        merger.flush(emit);
    }
}
