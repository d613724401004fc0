//! A glyph's contours, in ems with y down.

use crate::geometry::{Bounds, Matrix, Path, Point, point, vector};
use skrifa::{DrawMemory, Font, GlyphId, PathSink, ScalerFont};

/// The lower limit of `1 + cos(turn angle)` when emboldening, which is a miter limit for sharp corners.
const MIN_MITER_DENOMINATOR: f64 = 0.25;
const SLAB_COUNT: usize = 16;

/// The bounds of an outline's control polygon in each of a series of horizontal slabs. A slab without ink is `None`.
pub(super) type Silhouette = [Option<Bounds>; SLAB_COUNT];

#[derive(Clone, Copy, PartialEq)]
enum PointKind {
    ContourStart,
    OnCurve,
    QuadraticControl,
    CubicControl,
}

/// A sequence of closed contours.
#[derive(Default)]
pub(crate) struct Outline {
    points: Vec<Point>,
    kinds: Vec<PointKind>,
}

/// The transform from font units, in which y is up, to ems.
pub(crate) fn create_units_to_ems_transform(font: &Font) -> Matrix {
    let scale = 1.0 / f64::from(font.units_per_em());
    Matrix::IDENTITY.scale(scale, -scale)
}

impl Outline {
    /// Reads an unhinted glyph. A corrupt glyph gives an empty outline.
    ///
    /// The winding direction is normalized, so that overlapping TrueType and CFF glyphs do not cancel.
    pub fn read(font: &Font, glyph: GlyphId) -> Self {
        // Some Chinese fonts assemble their glyphs with hinting instructions, which run only if there is a size.
        let scaler = ScalerFont::unhinted(font.clone(), font.is_hint_reliant().then(|| font.units_per_em().into()));
        let mut outline = Self::default();
        if scaler.outline(glyph).is_none_or(|source| source.draw(DrawMemory::Scratch, &mut outline).is_err()) {
            return Self::default();
        }
        outline.transform(&create_units_to_ems_transform(font));
        if outline.iter_contours().map(|(points, _)| compute_signed_area(points)).sum::<f64>() < 0.0 {
            for (points, kinds) in outline.iter_contours() {
                points[1..].reverse();
                kinds[1..].reverse();
            }
        }
        outline
    }

    pub fn transform(&mut self, matrix: &Matrix) {
        self.points.iter_mut().for_each(|point| *point = matrix.map(*point));
    }

    /// Offsets every edge outward by `outset`. Unlike an added stroke, this leaves one outline for `stroke_text`.
    pub(super) fn embolden(&mut self, outset: f64) {
        for (points, _) in self.iter_contours() {
            // Zero-length edges are skipped, so coincident points get the same offset.
            let edges: Vec<_> = iter_edges(points).filter(|(from, to)| from != to).collect();
            if edges.is_empty() {
                continue;
            }
            let get_normal = |index: usize| {
                let (from, to) = edges[index % edges.len()];
                vector(to.y - from.y, from.x - to.x).normalize()
            };
            let mut edge_index = edges.len();
            for point in points {
                edge_index += usize::from(*point != edges[edge_index % edges.len()].0);
                let incoming = get_normal(edge_index - 1);
                let outgoing = get_normal(edge_index);
                *point += (incoming + outgoing) * (outset / (1.0 + incoming.dot(outgoing)).max(MIN_MITER_DENOMINATOR));
            }
        }
    }

    pub(super) fn compute_silhouette(&mut self) -> Silhouette {
        let bounds = Bounds::from_points(&self.points);
        let mut slabs: Silhouette = [None; _];
        if bounds.is_empty() {
            return slabs;
        }
        let slab_height = bounds.height() / SLAB_COUNT as f64;
        let get_slab_index = |y: f64| (((y - bounds.min.y) / slab_height) as usize).min(SLAB_COUNT - 1);
        for (from, to) in self.iter_contours().flat_map(|(points, _)| iter_edges(points)) {
            let [top, bottom] = if from.y <= to.y { [from, to] } else { [to, from] };
            let last_index = get_slab_index(bottom.y);
            let mut entry = top;
            for (index, slab) in slabs.iter_mut().enumerate().take(last_index + 1).skip(get_slab_index(top.y)) {
                let slab_bottom = bounds.min.y + (index + 1) as f64 * slab_height;
                let exit = if index == last_index {
                    bottom
                } else {
                    top.lerp(bottom, (slab_bottom - top.y) / (bottom.y - top.y))
                };
                let Bounds { min, max } = slab.unwrap_or(Bounds::new(entry, entry));
                *slab = Some(Bounds::from_points([min, max, entry, exit]));
                entry = exit;
            }
        }
        slabs
    }

    pub fn into_path(mut self) -> Path {
        use PointKind::{CubicControl, QuadraticControl};
        let mut path = Path::default();
        for (points, kinds) in self.iter_contours().filter(|(points, _)| points.len() > 2) {
            path.move_to(points[0]);
            let get_point = |index: usize| points.get(index).copied().unwrap_or(points[0]);
            // A segment starts at each on-curve point. `close` adds the last one if it is a line.
            for (index, pair) in kinds.array_windows().enumerate() {
                match pair {
                    [QuadraticControl | CubicControl, _] => {}
                    [_, QuadraticControl] => path.quadratic_to(get_point(index + 1), get_point(index + 2)),
                    [_, CubicControl] => {
                        path.cubic_to(get_point(index + 1), get_point(index + 2), get_point(index + 3))
                    }
                    _ => path.line_to(get_point(index + 1)),
                }
            }
            path.close();
        }
        path
    }

    fn iter_contours(&mut self) -> impl Iterator<Item = (&mut [Point], &mut [PointKind])> {
        let mut points = &mut self.points[..];
        let contour_kinds = self.kinds.chunk_by_mut(|_, next| *next != PointKind::ContourStart);
        contour_kinds.map_while(move |kinds| Some((points.split_off_mut(..kinds.len())?, kinds)))
    }

    fn push_point(&mut self, kind: PointKind, x: f32, y: f32) {
        self.points.push(point(x.into(), y.into()));
        self.kinds.push(kind);
    }
}

/// The edges of a closed polygon.
fn iter_edges(points: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// The shoelace formula.
fn compute_signed_area(points: &[Point]) -> f64 {
    iter_edges(points).map(|(from, to)| from.to_vector().cross(to.to_vector())).sum::<f64>() / 2.0
}

impl PathSink for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.push_point(PointKind::ContourStart, x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.push_point(PointKind::OnCurve, x, y);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.push_point(PointKind::QuadraticControl, control_x, control_y);
        self.push_point(PointKind::OnCurve, x, y);
    }

    fn curve_to(&mut self, control1_x: f32, control1_y: f32, control2_x: f32, control2_y: f32, x: f32, y: f32) {
        self.push_point(PointKind::CubicControl, control1_x, control1_y);
        self.push_point(PointKind::CubicControl, control2_x, control2_y);
        self.push_point(PointKind::OnCurve, x, y);
    }

    fn close(&mut self) {}
}
