//! Splits a long path into chunks that separate tasks can flatten and stroke.
//!
//! Winding numbers add, so the polygons of all chunks together bound the same region as those of the whole path. The
//! cuts depend only on the geometry, never on the thread count, so the pixels do not depend on scheduling.
//!
//! Any path can be cut between subpaths. An open subpath that is stroked with butt caps can also be cut in the middle
//! of a segment, where the two caps coincide with opposite directions and cancel. Overlapping the chunks instead would
//! double the edges there, and their pixels would get sampled coverage instead of exact areas.

use super::PathStyle;
use crate::geometry::{MAX_PRECISE_COORDINATE, Matrix, PathSlice, Point, Verb};
use crate::style::LineCap;

/// Every band visits every chunk, so their number is limited.
pub(crate) const MAX_CHUNK_COUNT: usize = 16;
/// The least work that is worth a task. The unit is the cost of one line of a fill.
const MIN_CHUNK_COST: usize = 8192;
/// Estimates of how much more a curve costs than a line, and a stroke than a fill.
const CURVE_COST: usize = 8;
const STROKE_COST: usize = 8;
/// A cut inside a subpath takes the longest of this many segments, which leaves the most space for the adjacent joins.
const CANDIDATE_COUNT: usize = 16;
/// The shortest tangent, in pixels, whose direction both sides of a cut reproduce accurately.
const MIN_TANGENT_LENGTH: f64 = 1.0 / 64.0;
/// The stroker approximates a very wide stroke according to the extent of the path, which would differ among chunks.
const MAX_STROKE_RADIUS: f64 = 1024.0;

/// An owned part of a path.
#[derive(Debug, Default)]
pub(crate) struct PathChunk {
    verbs: Vec<Verb>,
    points: Vec<Point>,
    sweeps: Vec<f64>,
}

impl PathChunk {
    pub fn as_slice(&self) -> PathSlice<'_> {
        PathSlice { verbs: &self.verbs, points: &self.points, sweeps: &self.sweeps }
    }

    fn append(&mut self, verbs: &[Verb], points: &[Point]) {
        self.verbs.extend_from_slice(verbs);
        self.points.extend_from_slice(points);
    }
}

/// Returns 2 to [`MAX_CHUNK_COUNT`] chunks of similar cost, or `None` if `path` is too short or cannot be split.
///
/// `OutlineBand::from_chunks` describes how to draw them. A dashed stroke is never split, because the dasher's work
/// limit applies to the whole path.
#[inline]
pub(crate) fn split_path(path: PathSlice<'_>, transform: &Matrix, style: &PathStyle) -> Option<Vec<PathChunk>> {
    if path.verbs.len() * CURVE_COST * STROKE_COST < 2 * MIN_CHUNK_COST {
        return None;
    }
    let cuts = find_cuts(path, transform, style);
    // The stroker skips a path that is a single point, so such a chunk would lose the caps of its subpaths.
    let is_drawable = |chunk: &PathChunk| chunk.as_slice().has_extent();
    (!cuts.is_empty()).then(|| copy_chunks(path, &cuts)).filter(|chunks| chunks.iter().all(is_drawable))
}

/// A verb's index, and those of its operands. A cut is before a `Move`, or in the middle of any other verb.
#[derive(Clone, Copy, Default)]
struct Cursor {
    verb_index: usize,
    point_index: usize,
    sweep_index: usize,
}

impl Cursor {
    fn advance(&mut self, verb: Verb) {
        self.verb_index += 1;
        self.point_index += verb.point_count();
        self.sweep_index += usize::from(verb == Verb::Arc);
    }
}

fn estimate_cost(verb: Verb) -> usize {
    if verb.point_count() > 1 { CURVE_COST } else { 1 }
}

fn find_cuts(path: PathSlice<'_>, transform: &Matrix, style: &PathStyle) -> Vec<Cursor> {
    let (cost_factor, has_butt_caps) = match style {
        PathStyle::Fill(_) => (1, false),
        PathStyle::Stroke(stroke) if stroke.dashes.is_some() || stroke.radius() > MAX_STROKE_RADIUS => return vec![],
        PathStyle::Stroke(stroke) => (STROKE_COST, stroke.cap == LineCap::Butt),
    };
    let total_cost: usize = path.verbs.iter().copied().map(estimate_cost).sum();
    let chunk_count = (total_cost * cost_factor / MIN_CHUNK_COST).min(MAX_CHUNK_COUNT);
    if chunk_count < 2 {
        return vec![];
    }
    let chunk_cost = total_cost.div_ceil(chunk_count);
    // No cut leaves less than half a chunk after it.
    let max_cut_cost = total_cost - chunk_cost / 2;

    let mut cuts = Vec::with_capacity(chunk_count);
    let mut cursor = Cursor::default();
    let mut cost = 0;
    let mut next_cut_cost = chunk_cost;
    for subpath in path.verbs.chunk_by(|_, &next| next != Verb::Move) {
        if (next_cut_cost..max_cut_cost).contains(&cost) {
            cuts.push(cursor);
            next_cut_cost = cost + chunk_cost;
        }
        let can_cut_inside = has_butt_caps && !subpath.contains(&Verb::Close);
        for (index, &verb) in subpath.iter().enumerate() {
            if (next_cut_cost..max_cut_cost).contains(&cost)
                && can_cut_inside
                && let Some(candidates) = subpath.get(index..index + CANDIDATE_COUNT)
            {
                let cut = select_segment(path, transform, cursor, candidates);
                cuts.extend(cut);
                next_cut_cost = cost + if cut.is_some() { chunk_cost } else { CANDIDATE_COUNT };
            }
            cost += estimate_cost(verb);
            cursor.advance(verb);
        }
    }
    cuts
}

/// The segment with the longest tangent at its middle, among `candidates`, which start at `cursor`.
fn select_segment(path: PathSlice<'_>, transform: &Matrix, mut cursor: Cursor, candidates: &[Verb]) -> Option<Cursor> {
    let mut selected = None;
    let mut max_length = MIN_TANGENT_LENGTH;
    for &verb in candidates {
        if matches!(verb, Verb::Line | Verb::Quadratic | Verb::Cubic) {
            let control_points = get_control_points(path, cursor);
            let is_precise = |&point: &Point| transform.map(point).to_vector().length() < MAX_PRECISE_COORDINATE;
            let [_, second_half] = bisect_bezier(control_points);
            let length = transform.map_vector(second_half[1] - second_half[0]).length();
            if length > max_length && control_points.iter().all(is_precise) {
                selected = Some(cursor);
                max_length = length;
            }
        }
        cursor.advance(verb);
    }
    selected
}

/// The control points of the line or Bézier curve at `cursor`, including its start.
fn get_control_points<'a>(path: PathSlice<'a>, cursor: Cursor) -> &'a [Point] {
    &path.points[cursor.point_index - 1..cursor.point_index + path.verbs[cursor.verb_index].point_count()]
}

/// De Casteljau's algorithm at t = 1/2, for 2 to 4 control points. Each half has as many as the input.
fn bisect_bezier(control_points: &[Point]) -> [[Point; 4]; 2] {
    let mut first_half = [Point::zero(); 4];
    let mut second_half = [Point::zero(); 4];
    second_half[..control_points.len()].copy_from_slice(control_points);
    for (iteration, point) in first_half[..control_points.len()].iter_mut().enumerate() {
        *point = second_half[0];
        for index in 0..control_points.len() - 1 - iteration {
            second_half[index] = second_half[index].lerp(second_half[index + 1], 0.5);
        }
    }
    [first_half, second_half]
}

fn copy_chunks(path: PathSlice<'_>, cuts: &[Cursor]) -> Vec<PathChunk> {
    let mut chunks = Vec::with_capacity(cuts.len() + 1);
    let mut chunk = PathChunk::default();
    let mut start = Cursor::default();
    for &cut in cuts {
        // The extra capacity is for half a segment, so that appending it does not copy the chunk again.
        chunk.points.reserve_exact(cut.point_index - start.point_index + Verb::Cubic.point_count());
        chunk.append(&path.verbs[start.verb_index..cut.verb_index], &path.points[start.point_index..cut.point_index]);
        chunk.sweeps = path.sweeps[start.sweep_index..cut.sweep_index].to_vec();
        start = cut;
        let mut next_chunk = PathChunk::default();
        let verb = path.verbs[cut.verb_index];
        if verb != Verb::Move {
            let [first_half, second_half] = bisect_bezier(get_control_points(path, cut));
            chunk.append(&[verb], &first_half[1..=verb.point_count()]);
            next_chunk.append(&[Verb::Move, verb], &second_half[..=verb.point_count()]);
            start.advance(verb);
        }
        chunks.push(std::mem::replace(&mut chunk, next_chunk));
    }
    chunk.append(&path.verbs[start.verb_index..], &path.points[start.point_index..]);
    chunk.sweeps = path.sweeps[start.sweep_index..].to_vec();
    chunks.push(chunk);
    chunks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Path, point};
    use crate::stroke::{Dashes, StrokeStyle};
    use crate::style::{FillRule, LineJoin};

    const BUTT_STROKE: StrokeStyle = StrokeStyle {
        transform: Matrix::IDENTITY,
        width: 2.0,
        cap: LineCap::Butt,
        join: LineJoin::Round,
        miter_limit: 10.0,
        dashes: None,
    };

    fn create_polyline(point_count: u32) -> Path {
        let mut path = Path::default();
        (0..point_count).for_each(|index| path.line_to(point(f64::from(index), f64::from(index % 7))));
        path
    }

    fn split_stroke(path: &Path, stroke: StrokeStyle) -> Option<Vec<PathChunk>> {
        split_path(path.as_slice(), &Matrix::IDENTITY, &PathStyle::Stroke(stroke))
    }

    #[test]
    fn cuts_between_subpaths_partition_the_path() {
        let mut path = Path::default();
        for index in 0..50_000 {
            path.move_to(point(f64::from(index), 0.0));
            path.quadratic_to(point(1.0, 2.0), point(3.0, 4.0));
            path.close();
        }
        let chunks = split_path(path.as_slice(), &Matrix::IDENTITY, &PathStyle::Fill(FillRule::EvenOdd)).unwrap();
        assert_eq!(chunks.len(), MAX_CHUNK_COUNT);
        assert!(chunks.iter().all(|chunk| chunk.verbs[0] == Verb::Move));
        assert!(chunks.iter().flat_map(|chunk| &chunk.verbs).eq(path.as_slice().verbs));
        assert!(chunks.iter().flat_map(|chunk| &chunk.points).eq(path.as_slice().points));
    }

    #[test]
    fn cuts_inside_a_subpath_bisect_a_segment() {
        let path = create_polyline(5000);
        let chunks = split_stroke(&path, BUTT_STROKE).unwrap();
        assert_eq!(chunks.len(), 4);
        for [previous, next] in chunks.array_windows() {
            let [.., segment_start, midpoint] = previous.points[..] else { panic!("chunk has fewer than 2 points") };
            assert_eq!(next.points[0], midpoint);
            assert_eq!(segment_start.lerp(next.points[1], 0.5), midpoint);
            assert_eq!(next.points[1].y - segment_start.y, -6.0, "the longest segment is selected");
        }
        assert_eq!(chunks.iter().map(|chunk| chunk.points.len()).sum::<usize>(), 5000 + 2 * 3);
    }

    #[test]
    fn bisection_matches_the_curve() {
        let control_points = [point(0.0, 0.0), point(8.0, 0.0), point(8.0, 16.0), point(24.0, 8.0)];
        let [from, ctrl1, ctrl2, to] = control_points;
        let halves = <[_; 2]>::from(lyon_geom::CubicBezierSegment { from, ctrl1, ctrl2, to }.split(0.5));
        assert_eq!(bisect_bezier(&control_points), halves.map(|half| [half.from, half.ctrl1, half.ctrl2, half.to]));
    }

    #[test]
    fn a_subpath_is_not_cut_if_that_would_change_the_stroke() {
        let mut path = create_polyline(5000);
        let dashes = Some(Dashes { lengths: [4.0, 2.0].into(), offset: 0.0 });
        assert!(split_stroke(&path, StrokeStyle { dashes, ..BUTT_STROKE }).is_none());
        assert!(split_stroke(&path, StrokeStyle { cap: LineCap::Square, ..BUTT_STROKE }).is_none());
        path.close();
        assert!(split_stroke(&path, BUTT_STROKE).is_none());

        let mut repeated_point = Path::default();
        (0..5000).for_each(|_| repeated_point.line_to(point(1.0, 1.0)));
        assert!(split_stroke(&repeated_point, BUTT_STROKE).is_none());
    }

    #[test]
    fn a_short_path_is_not_split() {
        assert!(split_stroke(&create_polyline(2000), BUTT_STROKE).is_none());
    }
}
