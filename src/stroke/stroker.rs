//! Stroke expansion: from a path to the polygons that its stroke covers.
//!
//! An open subpath becomes its left side, a cap, its reversed right side and another cap. The winding number of that
//! outline counts the segment rectangles, joins and caps over a point, so the nonzero rule gives their union.

use super::StrokeStyle;
use super::space::{StrokeSpace, compute_turn_cosine};
use crate::geometry::{
    Bounds, Curve, MAX_PRECISE_COORDINATE, Matrix, PathSlice, Point, Segment, Vector, clip_line_to_bounds,
    is_rounding_error, rotate_quarter_turn, vector,
};
use crate::style::{LineCap, LineJoin};

/// A stroke with a smaller radius, in pixels, covers nothing.
const MIN_RADIUS: f64 = 1e-9;
/// A larger radius, in pixels, is compared with the extent of the path and the view.
const HUGE_RADIUS: f64 = 1e4;
/// The largest radius relative to that extent. Beyond it, the path would be lost in the rounding of its offsets.
const MAX_RADIUS_PER_EXTENT: f64 = 1e6;
/// The tolerance for curves relative to that extent, once the radius exceeds it.
const TOLERANCE_PER_EXTENT: f64 = 1e-4;
/// The smallest tolerance for curves relative to the radius. A huge radius defeats culling, so this bounds the work.
const MIN_TOLERANCE_PER_RADIUS: f64 = 1e-8;
/// The cosine of the sharpest turn whose inner sides are trimmed. Their intersection is ill-conditioned beyond it.
const MIN_TRIMMED_COSINE: f64 = -0.999;
/// The number of lines that are normalized in one batch.
const MAX_PENDING_LINE_COUNT: usize = 64;
/// A long subpath is emitted in parts with about this many points on each side.
const MAX_SIDE_POINT_COUNT: usize = 2048;

/// A line, or the tangent at one end of a curve, in stroke space.
#[derive(Clone, Copy)]
struct StrokeSegment {
    /// A unit vector.
    direction: Vector,
    /// The length that the inner side of one join may remove: half, as the segment has two ends.
    max_trim_length: f64,
}

impl StrokeSegment {
    #[cfg_attr(optimized, inline(always))]
    fn from_displacement(displacement: Vector) -> Self {
        let length = displacement.length();
        Self { direction: displacement * length.recip(), max_trim_length: length / 2.0 }
    }
}

#[derive(Default)]
pub(super) struct StrokerBuffers {
    left: Vec<Point>,
    right: Vec<Point>,
    flattened_curve: Vec<Point>,
    /// The start points of lines that are not yet joined. Lines are normalized in batches first: the kind of a join is
    /// unpredictable, and a mispredicted branch costs much less when it does not depend on a square root.
    pending_starts: Vec<Point>,
    pending_displacements: Vec<Vector>,
    pending_segments: Vec<StrokeSegment>,
}

impl StrokerBuffers {
    pub fn capacity(&self) -> usize {
        self.left.capacity() + self.flattened_curve.capacity()
    }
}

pub(super) struct Stroker<'a> {
    space: StrokeSpace,
    cap: LineCap,
    join: LineJoin,
    /// The cosine of the sharpest turn that is mitered.
    min_miter_cosine: f64,
    /// Whether a zero-length subpath is drawn as a pair of caps.
    draws_dots: bool,
    /// The parts of curves outside this cannot affect the view.
    cull_bounds: Bounds,
    curve_tolerance: f64,
    subpath_start: Point,
    current_point: Point,
    /// The subpath's first segment and its latest.
    end_segments: Option<(StrokeSegment, StrokeSegment)>,
    /// Whether the subpath's first segment is a curve, and whether its latest is.
    starts_with_curve: bool,
    ends_with_curve: bool,
    has_zero_length_segment: bool,
    /// The first points of the subpath's two sides, once part of its outline has been emitted.
    first_side_points: Option<[Point; 2]>,
    buffers: &'a mut StrokerBuffers,
    emit: &'a mut dyn FnMut(&[Point]),
}

/// The diagonal of the bounding box of the path and the view, after `inverse`.
#[cold]
fn measure_extent((path, transform): (PathSlice<'_>, &Matrix), view: &Bounds, inverse: &Matrix) -> f64 {
    let Bounds { min, max } = path.compute_tight_bounds(transform);
    inverse.map_bounds(Bounds::new(view.min.min(min), view.max.max(max))).size().to_vector().length()
}

impl<'a> Stroker<'a> {
    /// Returns `None` if the stroke has no area.
    pub fn new(
        path: (PathSlice<'_>, &Matrix),
        style: &StrokeStyle,
        view: &Bounds,
        tolerance: f64,
        buffers: &'a mut StrokerBuffers,
        emit: &'a mut dyn FnMut(&[Point]),
    ) -> Option<Self> {
        debug_assert!(buffers.left.is_empty() && buffers.right.is_empty(), "the previous stroke was not finished");
        let (normalized, inverse) = style.normalize_transform()?;
        let mut radius = style.radius();
        // A wide stroke magnifies the error in a curve's direction.
        let mut curve_tolerance = (tolerance / (radius * 0.75).clamp(1.0, 4.0)).max(radius * MIN_TOLERANCE_PER_RADIUS);
        if radius > HUGE_RADIUS
            && let extent = measure_extent(path, view, &inverse)
            && radius > extent
        {
            // Both sides are outside the view, so their exact position has no effect.
            radius = radius.min(extent * MAX_RADIUS_PER_EXTENT);
            curve_tolerance = tolerance.max(extent * TOLERANCE_PER_EXTENT);
        }
        let space = StrokeSpace::new((normalized, inverse), radius, view, tolerance);
        let min_miter_cosine = match style.join {
            LineJoin::Miter => compute_turn_cosine(style.miter_limit).min(space.min_smooth_cosine),
            _ => space.min_smooth_cosine,
        };
        let cull_outset = style.get_outset().min(radius * 2.0);
        (radius > MIN_RADIUS).then(|| Self {
            space,
            cap: style.cap,
            join: style.join,
            min_miter_cosine,
            // The standard removes zero-length subpaths, but browsers do so only if the path is dashed or one point.
            draws_dots: style.cap != LineCap::Butt && style.dashes.is_none() && path.0.has_extent(),
            cull_bounds: view.inflate(cull_outset, cull_outset),
            curve_tolerance,
            subpath_start: Point::zero(),
            current_point: Point::zero(),
            end_segments: None,
            starts_with_curve: false,
            ends_with_curve: false,
            has_zero_length_segment: false,
            first_side_points: None,
            buffers,
            emit,
        })
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn add_segment(&mut self, segment: Segment) {
        match segment {
            Segment::Move(to) => {
                self.finish_open_subpath();
                self.subpath_start = to;
                self.current_point = to;
            }
            Segment::Line(to) => self.add_line(to),
            Segment::Curve(curve) => self.add_curve(&curve),
            Segment::Close => self.close_subpath(),
        }
    }

    /// Adds caps to the current subpath, if there is one, and emits it.
    pub fn finish_open_subpath(&mut self) {
        let Some((first, last)) = self.take_end_segments() else { return };
        let StrokerBuffers { left, right, .. } = self.buffers;
        self.space.add_cap(self.cap, self.current_point, last.direction, left);
        left.extend(right.drain(..).rev());
        if let Some(first_side_points) = self.first_side_points.take() {
            (self.emit)(left);
            left.clear();
            left.extend(first_side_points);
        }
        self.space.add_cap(self.cap, self.subpath_start, -first.direction, left);
        (self.emit)(left);
        left.clear();
    }

    fn close_subpath(&mut self) {
        self.add_line(self.subpath_start);
        self.current_point = self.subpath_start;
        let Some((first, last)) = self.take_end_segments() else { return };
        self.add_join(self.subpath_start, last, first, self.starts_with_curve || self.ends_with_curve);
        let StrokerBuffers { left, right, .. } = self.buffers;
        if let Some(first_side_points) = self.first_side_points.take() {
            left.extend(first_side_points.into_iter().chain(right.drain(..).rev()));
            (self.emit)(left);
            return left.clear();
        }
        right.reverse();
        for side in [left, right] {
            (self.emit)(side);
            side.clear();
        }
    }

    /// Ends the subpath, and returns its first and last segments. A zero-length subpath is emitted here instead.
    #[cfg_attr(optimized, inline(always))]
    fn take_end_segments(&mut self) -> Option<(StrokeSegment, StrokeSegment)> {
        self.flush_lines();
        if std::mem::take(&mut self.has_zero_length_segment) && self.draws_dots && self.end_segments.is_none() {
            self.emit_dot();
        }
        self.end_segments.take()
    }

    /// Emits the two caps of a zero-length subpath, oriented along the x axis of user space.
    #[cold]
    fn emit_dot(&mut self) {
        let outline = &mut self.buffers.left;
        for direction in [vector(1.0, 0.0), vector(-1.0, 0.0)] {
            self.space.add_cap(self.cap, self.subpath_start, direction, outline);
        }
        (self.emit)(outline);
        outline.clear();
    }

    #[cfg_attr(optimized, inline(always))]
    fn add_line(&mut self, to: Point) {
        // The line width would be lost in the rounding of distant endpoints, so the sides get vertices near the view.
        if (to - self.current_point).square_length() > MAX_PRECISE_COORDINATE * MAX_PRECISE_COORDINATE
            && let Some((entry, exit)) = clip_line_to_bounds(self.current_point, to, &self.cull_bounds)
        {
            [entry, exit].into_iter().for_each(|vertex| self.queue_line(vertex));
        }
        self.queue_line(to);
        if self.buffers.pending_displacements.len() >= MAX_PENDING_LINE_COUNT {
            self.flush_lines();
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn queue_line(&mut self, to: Point) {
        let displacement = to - self.current_point;
        if !is_rounding_error(displacement, to.to_vector().square_length())
            && let Some(displacement) = self.space.map_displacement(displacement)
        {
            self.buffers.pending_starts.push(std::mem::replace(&mut self.current_point, to));
            self.buffers.pending_displacements.push(displacement);
        } else {
            self.has_zero_length_segment = true;
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn flush_lines(&mut self) {
        if !self.buffers.pending_displacements.is_empty() {
            self.join_pending_lines();
        }
        if self.buffers.left.len().min(self.buffers.right.len()) > MAX_SIDE_POINT_COUNT {
            self.emit_partial_outline();
        }
    }

    fn join_pending_lines(&mut self) {
        let StrokerBuffers { pending_displacements, pending_segments, .. } = self.buffers;
        pending_segments.clear();
        pending_segments.extend(pending_displacements.iter().copied().map(StrokeSegment::from_displacement));
        for index in 0..self.buffers.pending_segments.len() {
            self.begin_segment(self.buffers.pending_starts[index], self.buffers.pending_segments[index], false);
        }
        self.buffers.pending_starts.clear();
        self.buffers.pending_displacements.clear();
    }

    /// Emits the outline so far, which bounds the size of the buffers. The edges where two parts meet cancel.
    #[cold]
    fn emit_partial_outline(&mut self) {
        let StrokerBuffers { left, right, .. } = self.buffers;
        let last_left = left[left.len() - 1];
        let last_right = right[right.len() - 1];
        self.first_side_points.get_or_insert([left[0], right[0]]);
        left.extend(right.drain(..).rev());
        (self.emit)(left);
        left.clear();
        left.push(last_left);
        right.push(last_right);
    }

    /// Joins `segment` to the previous one at `vertex`, or makes it the first of the subpath.
    #[cfg_attr(optimized, inline(always))]
    fn begin_segment(&mut self, vertex: Point, segment: StrokeSegment, is_curve: bool) {
        let follows_curve = std::mem::replace(&mut self.ends_with_curve, is_curve);
        let Some((_, last)) = &mut self.end_segments else {
            self.starts_with_curve = is_curve;
            return self.end_segments = Some((segment, segment));
        };
        let previous = std::mem::replace(last, segment);
        self.add_join(vertex, previous, segment, follows_curve || is_curve);
    }

    fn add_curve(&mut self, curve: &Curve) {
        self.flush_lines();
        // Joins and caps follow the exact tangents, not the first and last chords.
        let (start_tangent, end_tangent) = curve.compute_end_tangents();
        let Some(mut direction) = self.space.map_direction(start_tangent) else {
            return self.add_line(curve.get_end_point());
        };
        let mut points = std::mem::take(&mut self.buffers.flattened_curve);
        points.clear();
        points.push(self.current_point);
        curve.flatten(&self.cull_bounds, self.curve_tolerance, &mut points);
        let last_index = points.len() - 1;
        for index in 1..=last_index {
            let is_last = index == last_index;
            let tangent = if is_last { end_tangent } else { points[index + 1] - points[index - 1] };
            let next_direction = self.space.map_direction(tangent).unwrap_or(direction);
            self.offset_curve_step(direction, points[index], next_direction, [index == 1, is_last]);
            direction = next_direction;
            self.current_point = points[index];
        }
        self.buffers.flattened_curve = points;
    }

    /// Offsets the chord of a curve that ends at `to`, along which the tangent turns from `incoming` to `outgoing`.
    #[cfg_attr(optimized, inline(always))]
    fn offset_curve_step(&mut self, incoming: Vector, to: Point, outgoing: Vector, [is_first, is_last]: [bool; 2]) {
        let chord = self.space.from_pixels.map_vector(to - self.current_point);
        let sin = incoming.cross(outgoing).abs();
        let cos = incoming.dot(outgoing);
        // If the radius of curvature is less than the stroke's, the inner side runs backward.
        let is_inner_side_reversed = chord.dot(incoming).max(chord.dot(outgoing)) < sin || cos < 0.0;
        let is_smooth = !is_inner_side_reversed && cos >= self.space.min_smooth_cosine;
        let max_trim_length = if is_smooth { (chord.dot(incoming) - sin) / 2.0 } else { 0.0 };
        if is_first {
            self.begin_segment(self.current_point, StrokeSegment { direction: incoming, max_trim_length }, true);
        }
        if is_last && let Some((_, last)) = &mut self.end_segments {
            *last = StrokeSegment { direction: outgoing, max_trim_length };
        }
        if !is_smooth {
            let curvature_radius =
                is_inner_side_reversed.then(|| (chord.dot(outgoing) / sin.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0));
            self.offset_sharp_turn(incoming, to, outgoing, curvature_radius);
        } else if !is_last {
            // As in flattening, vertices move outward to cancel the error of the chords.
            let normal = rotate_quarter_turn(outgoing) * (1.0 + (1.0 - cos) * (1.0 / 6.0));
            let offset = self.space.to_pixels.map_vector(normal);
            self.buffers.left.push(to + offset);
            self.buffers.right.push(to - offset);
        }
    }

    /// A step of a curve whose sides are arcs. `curvature_radius` is given if it is less than the stroke's radius.
    fn offset_sharp_turn(&mut self, incoming: Vector, to: Point, outgoing: Vector, curvature_radius: Option<f64>) {
        let space = &self.space;
        let from = self.current_point;
        let sin = incoming.cross(outgoing);
        let cos = incoming.dot(outgoing);
        let StrokerBuffers { left, right, .. } = &mut *self.buffers;
        let (outer, inner, outer_sign) = if sin > 0.0 { (right, left, -1.0) } else { (left, right, 1.0) };
        let start_normal = rotate_quarter_turn(incoming) * outer_sign;
        let end_normal = rotate_quarter_turn(outgoing) * outer_sign;
        let add_arc = |offsets, points: &mut Vec<Point>| {
            if cos < space.min_smooth_cosine {
                space.add_arc(from.lerp(to, 0.5), offsets, sin.abs().atan2(cos), points);
            }
        };
        outer.push(space.offset_point(from, start_normal));
        add_arc([start_normal, incoming, end_normal], outer);
        outer.push(space.offset_point(to, end_normal));

        let inner_start = space.offset_point(from, -start_normal);
        let inner_end = space.offset_point(to, -end_normal);
        let Some(curvature_radius) = curvature_radius else { return inner.extend([inner_start, inner_end]) };
        // The sector beyond the center of curvature is traced in reverse, so that its winding adds instead of canceling.
        let center = space.offset_point(from, -start_normal * curvature_radius);
        inner.extend([inner_start, center, inner_end]);
        add_arc([-end_normal, outgoing, -start_normal], inner);
        inner.extend([inner_start, center, inner_end]);
    }

    /// Adds the points of both sides where `incoming` meets `outgoing` at `vertex`.
    #[cfg_attr(optimized, inline(always))]
    fn add_join(&mut self, vertex: Point, incoming: StrokeSegment, outgoing: StrokeSegment, adjoins_curve: bool) {
        let space = &self.space;
        let max_trim_length = incoming.max_trim_length.min(outgoing.max_trim_length);
        let [incoming, outgoing] = [incoming.direction, outgoing.direction];
        let sin = incoming.cross(outgoing);
        let cos = incoming.dot(outgoing);
        // If both segments are long enough, the inner sides end at their intersection, and nothing overlaps.
        let can_trim = sin.abs() < max_trim_length * (1.0 + cos) && cos > MIN_TRIMMED_COSINE;
        let is_mitered = cos >= self.min_miter_cosine;
        // The sides of a miter are collinear with those of a line, but need their own vertices next to a curve.
        let needs_side_vertices = adjoins_curve && cos < space.min_smooth_cosine;
        let miter = space.to_pixels.map_vector(rotate_quarter_turn(incoming + outgoing) * (1.0 + cos).recip());
        let StrokerBuffers { left, right, .. } = self.buffers;
        if can_trim && is_mitered && !needs_side_vertices {
            left.push(vertex + miter);
            return right.push(vertex - miter);
        }
        let (outer, inner, outer_sign) = if sin > 0.0 { (right, left, -1.0) } else { (left, right, 1.0) };
        let start_normal = rotate_quarter_turn(incoming) * outer_sign;
        let end_normal = rotate_quarter_turn(outgoing) * outer_sign;
        let start_offset = space.to_pixels.map_vector(start_normal);
        let end_offset = space.to_pixels.map_vector(end_normal);
        if can_trim {
            inner.push(vertex - miter * outer_sign);
        } else {
            inner.extend([vertex - start_offset, vertex, vertex - end_offset]);
        }
        if is_mitered && !needs_side_vertices {
            return outer.push(vertex + miter * outer_sign);
        }
        outer.push(vertex + start_offset);
        if is_mitered {
            outer.push(vertex + miter * outer_sign);
        } else if self.join == LineJoin::Round {
            space.add_arc(vertex, [start_normal, incoming, end_normal], sin.abs().atan2(cos), outer);
        }
        outer.push(vertex + end_offset);
    }
}
