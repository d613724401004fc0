//! Dashing, by tiny-skia.
//!
//! tiny-skia works in `f32` and rejects a million dashes. It therefore receives only short runs of the visible path,
//! each translated to the origin and with its own phase. A dash that spans two runs is joined again.

use super::dash_measurement::{PathMeasurer, PathPiece};
use super::dash_pattern::{DashPattern, MAX_RUN_LENGTH};
use super::style::MIN_DASH_SPACING;
use super::{Dashes, StrokeStyle};
use crate::geometry::{Bounds, Cubic, Curve, Matrix, PathSlice, Point, Segment, point};
use crate::style::LineCap;
use tiny_skia_path::{PathBuilder, PathSegment};

/// The budget of one stroke, in dashes of a thin line. The next two constants add to it.
const BASE_DASH_BUDGET: f64 = 1e6;
const DASH_BUDGET_PER_POINT: f64 = 4.0;
/// In units of the view's area, the budget is enough for the densest pattern to cover the view several times.
const DASH_BUDGET_PER_PIXEL: f64 = 4.0;
/// The visible stroke radius, in pixels, that costs as much to rasterize as one dash of a thin line.
const RADIUS_PER_DASH_COST: f64 = 4.0;
/// The length of path that costs as much to measure as one dash, however sparse the pattern is.
const LENGTH_PER_DASH_COST: f64 = MAX_RUN_LENGTH / 16.0;
/// The longest miter that culling accounts for, in radii. A huge miter limit would otherwise disable culling.
const MAX_CULLING_MITER_RATIO: f64 = 10.0;
/// The largest squared distance, in pixels, between two copies of a point of which one was rounded to `f32`.
const COINCIDENCE_TOLERANCE_SQUARED: f64 = 1e-5;

pub(super) enum DashOutcome {
    /// The dashes were emitted.
    Dashed,
    /// Nothing was emitted, as the dashes are too dense or too many. A solid line with this coverage replaces them.
    Solid { coverage: f32 },
}

#[derive(Default)]
pub(super) struct DashBuffers {
    pieces: Vec<PathPiece>,
    /// The dashes of the current subpath.
    segments: Vec<Segment>,
    /// The current run, in dash space.
    run_builder: PathBuilder,
}

impl DashBuffers {
    /// The capacity in points, as a measure of memory use.
    pub fn capacity(&self) -> usize {
        (self.pieces.capacity() * size_of::<PathPiece>() + self.segments.capacity() * size_of::<Segment>())
            / size_of::<Point>()
    }
}

/// Passes the dashes of `path` that can affect `view` to `emit`.
pub(super) fn dash_path(
    (path, transform): (PathSlice<'_>, &Matrix),
    style: &StrokeStyle,
    dashes: &Dashes,
    view: &Bounds,
    DashBuffers { pieces, segments, run_builder }: &mut DashBuffers,
    emit: &mut dyn FnMut(Segment),
) -> DashOutcome {
    let Some((to_pixels, from_pixels)) = style.normalize_transform() else { return DashOutcome::Dashed };
    let radius = style.radius();
    let cap_length = if style.cap == LineCap::Butt { 0.0 } else { radius };
    let pattern = DashPattern::new(dashes, style.transform.compute_max_scale(), cap_length > 0.0);
    let spacing = pattern.compute_spacing();
    let cull_outset = style.get_outset().min(radius * MAX_CULLING_MITER_RATIO + MAX_RUN_LENGTH);
    let cull_bounds = view.inflate(cull_outset, cull_outset);
    let length_budget = compute_length_budget(path.point_count(), radius, spacing, view);
    let path_origin = point(transform.e, transform.f);
    let measurer =
        PathMeasurer { from_pixels, path_origin, view: *view, cull_bounds, cap_length, length_budget, pieces };
    if spacing < MIN_DASH_SPACING || !measurer.measure_path(path, transform) {
        return DashOutcome::Solid { coverage: pattern.compute_coverage(cap_length) };
    }
    let resolution = (radius * 8.0).clamp(8.0, 128.0) as f32;
    let phase = pattern.initial_phase;
    let mut dasher = Dasher { pattern, to_pixels, from_pixels, resolution, phase, run: None, run_builder, segments };
    for piece in pieces {
        dasher.add_piece(piece, emit);
    }
    DashOutcome::Dashed
}

/// The longest visible path that is dashed. It bounds the work by the size of the path and of the view.
fn compute_length_budget(point_count: usize, radius: f64, spacing: f64, view: &Bounds) -> f64 {
    let point_budget = point_count as f64 * DASH_BUDGET_PER_POINT;
    let dash_cost = 1.0 + radius.min(view.width() + view.height()) / RADIUS_PER_DASH_COST;
    // The area pays only for the rasterization of wide dashes, so it does not raise the largest count.
    let max_dash_count = ((BASE_DASH_BUDGET + view.area() * DASH_BUDGET_PER_PIXEL) / dash_cost).min(BASE_DASH_BUDGET);
    ((max_dash_count + point_budget) * spacing).min((BASE_DASH_BUDGET + point_budget) * LENGTH_PER_DASH_COST)
}

/// A contiguous part of one subpath that is short enough for `f32`.
struct Run {
    origin: Point,
    start_phase: f64,
    length: f64,
}

struct Dasher<'a> {
    pattern: DashPattern,
    /// From dash space to pixels, and its inverse.
    to_pixels: Matrix,
    from_pixels: Matrix,
    /// tiny-skia measures curves to a tolerance of `0.5 / resolution`. A wide stroke magnifies that error.
    resolution: f32,
    phase: f64,
    run: Option<Run>,
    run_builder: &'a mut PathBuilder,
    segments: &'a mut Vec<Segment>,
}

impl Dasher<'_> {
    fn add_piece(&mut self, piece: &PathPiece, emit: &mut dyn FnMut(Segment)) {
        match *piece {
            PathPiece::Line { from, to, length } => {
                let part_count = (length / MAX_RUN_LENGTH).ceil();
                for index in 0..part_count as u64 {
                    let [start, end] = [index, index + 1].map(|index| from.lerp(to, index as f64 / part_count));
                    let [end] = self.map_into_run(start, [end]);
                    self.run_builder.line_to(end.x, end.y);
                    self.advance_run(length / part_count);
                }
            }
            PathPiece::Cubic { cubic, length } => {
                let [ctrl1, ctrl2, to] = self.map_into_run(cubic.from, [cubic.ctrl1, cubic.ctrl2, cubic.to]);
                self.run_builder.cubic_to(ctrl1.x, ctrl1.y, ctrl2.x, ctrl2.y, to.x, to.y);
                self.advance_run(length);
            }
            PathPiece::Culled { length } => {
                self.finish_run();
                self.phase = self.pattern.advance_phase(self.phase, length);
            }
            PathPiece::PhaseReset { distance } => {
                self.finish_run();
                self.phase = self.pattern.advance_phase(self.pattern.initial_phase, distance);
            }
            PathPiece::SubpathEnd { closing_point } => {
                self.finish_run();
                self.phase = self.pattern.initial_phase;
                if let Some(closing_point) = closing_point {
                    self.join_last_dash_to_first(closing_point);
                }
                self.segments.drain(..).for_each(emit);
            }
        }
    }

    /// Maps `points` to the coordinates of the current run. If there is none, one starts at `from`.
    fn map_into_run<const N: usize>(&mut self, from: Point, points: [Point; N]) -> [lyon_geom::Vector<f32>; N] {
        let run = self.run.get_or_insert_with(|| {
            self.run_builder.move_to(0.0, 0.0);
            Run { origin: from, start_phase: self.phase, length: 0.0 }
        });
        points.map(|point| self.from_pixels.map_vector(point - run.origin).to_f32())
    }

    fn advance_run(&mut self, length: f64) {
        self.phase = self.pattern.advance_phase(self.phase, length);
        if let Some(run) = &mut self.run {
            run.length += length;
            if run.length > MAX_RUN_LENGTH {
                self.finish_run();
            }
        }
    }

    /// Dashes the current run, if there is one, and appends the result to `segments`.
    fn finish_run(&mut self) {
        let Some(Run { origin, start_phase, length }) = self.run.take() else { return };
        let Some(run_path) = std::mem::take(self.run_builder).finish() else { return };
        let stroke_dash = self.pattern.to_stroke_dash(start_phase, length);
        let dashed = stroke_dash.and_then(|stroke_dash| run_path.dash(&stroke_dash, self.resolution));
        *self.run_builder = run_path.clear();
        let Some(dashed) = dashed else { return };
        let map_point =
            |local: tiny_skia_path::Point| origin + self.to_pixels.map(point(local.x, local.y).to_f64()).to_vector();
        for (index, segment) in dashed.segments().enumerate() {
            match (segment, get_end_point(self.segments)) {
                (PathSegment::MoveTo(to), Some(from)) if index == 0 && are_coincident(from, map_point(to)) => {}
                (PathSegment::MoveTo(to), _) => self.segments.push(Segment::Move(map_point(to))),
                (PathSegment::LineTo(to), _) => self.segments.push(Segment::Line(map_point(to))),
                (PathSegment::CubicTo(ctrl1, ctrl2, to), Some(from)) => {
                    let [ctrl1, ctrl2, to] = [ctrl1, ctrl2, to].map(map_point);
                    self.segments.push(Segment::Curve(Curve::Cubic(Cubic { from, ctrl1, ctrl2, to })));
                }
                _ => {}
            }
        }
    }

    /// If a dash crosses the start of a closed subpath, makes its two parts one, with a join instead of caps.
    fn join_last_dash_to_first(&mut self, closing_point: Point) {
        if let Some(&Segment::Move(first_point)) = self.segments.first()
            && let Some(last_point) = get_end_point(self.segments)
            && are_coincident(closing_point, first_point)
            && are_coincident(closing_point, last_point)
        {
            match self.segments[1..].iter().position(|segment| matches!(segment, Segment::Move(_))) {
                Some(first_dash_segment_count) => {
                    self.segments.remove(0);
                    self.segments.rotate_left(first_dash_segment_count);
                }
                None => self.segments.push(Segment::Close),
            }
        }
    }
}

fn get_end_point(segments: &[Segment]) -> Option<Point> {
    match segments.last()? {
        Segment::Move(to) | Segment::Line(to) => Some(*to),
        Segment::Curve(curve) => Some(curve.get_end_point()),
        Segment::Close => None,
    }
}

fn are_coincident(a: Point, b: Point) -> bool {
    (a - b).square_length() < COINCIDENCE_TOLERANCE_SQUARED
}
