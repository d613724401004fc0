//! What a draw covers.

use super::analytic::Frame;
use crate::geometry::{
    Bounds, MAX_PRECISE_COORDINATE, Matrix, Path, PathSlice, PixelRect, Point, SimpleShape, Vector, clamp_coordinates,
    compute_corner_bounds, max_point, min_point, point, vector,
};
use crate::stroke::{PathStyle, StrokeStyle};
use crate::style::{FillRule, LineCap, LineJoin};
use std::f64::consts::SQRT_2;
use std::ops::RangeInclusive;

/// The radii for which analytic circle coverage is accurate: it treats the edge as locally straight, and uses f32.
const ANALYTIC_RADII: RangeInclusive<f64> = 1.0..=4096.0;
/// Analytic coverage is evaluated for every pixel of an annulus, so a wider one is faster as a path.
const MAX_ANNULUS_WIDTH: f64 = 24.0;
/// How far a flattened curve may lie outside the bounds of the exact curve, in pixels.
const FLATTENING_OUTSET: f64 = 0.0625;
/// The memory that one edge of an outline takes, with its share of the source path.
const BYTES_PER_EDGE: usize = 16;

/// A shape in device space. The constructors select the simplest variant that represents it.
#[derive(Clone, Debug)]
pub(crate) enum Shape<'a> {
    /// An axis-aligned rectangle.
    Rect(Bounds),
    /// The stroke of an axis-aligned rectangle. It has a hole.
    Frame { outer: Bounds, thickness: f64 },
    /// A convex quadrilateral, or a triangle with a repeated corner.
    Quad([Point; 4]),
    /// A disc if `inner` is 0.
    Annulus { center: Point, outer: f64, inner: f64 },
    /// `path` is not empty.
    Path { path: &'a Path, transform: Matrix, style: PathStyle },
}

/// A [`Shape`] that a task can own.
#[derive(Clone, Debug)]
pub(crate) enum OwnedShape {
    Simple(Shape<'static>),
    Path { path: Path, transform: Matrix, style: PathStyle },
}

impl<'a> Shape<'a> {
    pub const EMPTY: Self = Self::Rect(Bounds::new(Point::new(0.0, 0.0), Point::new(0.0, 0.0)));

    /// The rectangle between two opposite corners, transformed.
    #[cfg_attr(optimized, inline(always))]
    pub fn from_rect(from: Point, to: Point, transform: &Matrix) -> Self {
        if let Some(bounds) = Self::to_axis_aligned_bounds(from, to, transform) {
            return Self::Rect(bounds);
        }
        let corners = [from, point(to.x, from.y), to, point(from.x, to.y)];
        Self::Quad(corners.map(|corner| clamp_coordinates(transform.map(corner))))
    }

    /// The bounds of [`from_rect`](Self::from_rect), if that is axis-aligned.
    #[cfg_attr(optimized, inline(always))]
    pub fn to_axis_aligned_bounds(from: Point, to: Point, transform: &Matrix) -> Option<Bounds> {
        if !transform.preserves_axis_alignment() {
            return None;
        }
        let from = clamp_coordinates(transform.map(from));
        let to = clamp_coordinates(transform.map(to));
        Some(Bounds::new(min_point(from, to), max_point(from, to)))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn from_fill(path: &'a Path, transform: &Matrix, rule: FillRule) -> Self {
        match path.as_slice().to_simple_shape(transform) {
            SimpleShape::Rect { bounds, .. } => Self::Rect(bounds),
            SimpleShape::Quad(corners) => Self::Quad(corners),
            SimpleShape::Circle { center, radius, .. } if ANALYTIC_RADII.contains(&radius) => {
                Self::Annulus { center: clamp_coordinates(center), outer: radius, inner: 0.0 }
            }
            _ => Self::Path { path, transform: *transform, style: PathStyle::Fill(rule) },
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn from_stroke(path: &'a Path, transform: &Matrix, stroke: &StrokeStyle) -> Self {
        if stroke.dashes.is_none()
            && stroke.transform.is_similarity()
            && let Some(shape) = Self::from_stroked_simple_shape(path.as_slice().to_simple_shape(transform), stroke)
        {
            return shape;
        }
        Self::Path { path, transform: *transform, style: PathStyle::Stroke(stroke.clone()) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn from_stroked_simple_shape(shape: SimpleShape, stroke: &StrokeStyle) -> Option<Self> {
        let half_width = stroke.radius();
        match shape {
            SimpleShape::Line(from, to)
                if stroke.cap != LineCap::Round
                    && (f64::MIN_POSITIVE..MAX_PRECISE_COORDINATE.powi(2)).contains(&(to - from).square_length())
                    && half_width < MAX_PRECISE_COORDINATE =>
            {
                let tangent = (to - from).normalize() * half_width;
                let normal = vector(-tangent.y, tangent.x);
                let cap = tangent * f64::from(stroke.cap == LineCap::Square);
                let corners = [from - cap + normal, to + cap + normal, to + cap - normal, from - cap - normal];
                let corners = corners.map(clamp_coordinates);
                let is_axis_aligned = tangent.x == 0.0 || tangent.y == 0.0;
                Some(if is_axis_aligned { Self::Rect(compute_corner_bounds(&corners)) } else { Self::Quad(corners) })
            }
            SimpleShape::Rect { bounds, closed: true }
                if stroke.join == LineJoin::Miter
                    && stroke.miter_limit >= SQRT_2
                    && half_width <= Frame::MAX_THICKNESS / 2.0 =>
            {
                let outer = bounds.inflate(half_width, half_width);
                let thickness = 2.0 * half_width;
                let has_hole = bounds.width() > thickness && bounds.height() > thickness;
                Some(if has_hole { Self::Frame { outer, thickness } } else { Self::Rect(outer) })
            }
            SimpleShape::Circle { center, radius, closed } if closed || stroke.cap != LineCap::Square => {
                let outer = radius + half_width;
                let inner = radius - half_width;
                let is_analytic = ANALYTIC_RADII.contains(&outer)
                    && ANALYTIC_RADII.contains(&inner)
                    && outer - inner <= MAX_ANNULUS_WIDTH;
                is_analytic.then(|| Self::Annulus { center: clamp_coordinates(center), outer, inner })
            }
            _ => None,
        }
    }

    /// Conservative bounds.
    #[cfg_attr(optimized, inline(always))]
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Rect(bounds) | Self::Frame { outer: bounds, .. } => *bounds,
            Self::Quad(corners) => compute_corner_bounds(corners),
            Self::Annulus { center, outer, .. } => Bounds::new(*center, *center).inflate(*outer, *outer),
            Self::Path { path, transform, style } => {
                let outset = style.get_outset() + FLATTENING_OUTSET;
                transform.map_bounds(path.bounds().unwrap_or_default()).inflate(outset, outset)
            }
        }
    }

    /// The pixels of `view` that it may touch.
    #[cfg_attr(optimized, inline(always))]
    pub fn get_pixel_bounds(&self, view: PixelRect) -> PixelRect {
        view.intersect_bounds(self.bounds())
    }

    /// The path to scan-convert, for the variants that have no analytic coverage.
    #[cfg_attr(optimized, inline(always))]
    pub fn as_path(&self) -> Option<(PathSlice<'_>, &Matrix, &PathStyle)> {
        match self {
            Self::Quad(corners) => {
                Some((PathSlice::from_corners(corners), &Matrix::IDENTITY, &PathStyle::Fill(FillRule::NonZero)))
            }
            Self::Path { path, transform, style } => Some((path.as_slice(), transform, style)),
            _ => None,
        }
    }

    pub fn translate(&self, offset: Vector) -> Self {
        // Clamped as points are, so that the sums stay finite.
        let offset = clamp_coordinates(offset.to_point()).to_vector();
        let mut shape = self.clone();
        match &mut shape {
            Self::Rect(bounds) | Self::Frame { outer: bounds, .. } => *bounds = bounds.translate(offset),
            Self::Quad(corners) => corners.iter_mut().for_each(|corner| *corner += offset),
            Self::Annulus { center, .. } => *center += offset,
            Self::Path { transform, .. } => *transform = Matrix::IDENTITY.translate(offset.x, offset.y) * *transform,
        }
        shape
    }

    pub fn to_owned_shape(&self) -> OwnedShape {
        match *self {
            Self::Rect(bounds) => OwnedShape::Simple(Shape::Rect(bounds)),
            Self::Frame { outer, thickness } => OwnedShape::Simple(Shape::Frame { outer, thickness }),
            Self::Quad(corners) => OwnedShape::Simple(Shape::Quad(corners)),
            Self::Annulus { center, outer, inner } => OwnedShape::Simple(Shape::Annulus { center, outer, inner }),
            Self::Path { path, transform, ref style } => {
                OwnedShape::Path { path: path.clone(), transform, style: style.clone() }
            }
        }
    }

    /// The approximate number of edges in its outline within `bounds`. An overestimate only makes a list shorter.
    #[inline]
    pub fn estimate_edge_count(&self, bounds: PixelRect) -> usize {
        const MAX_ESTIMATE: usize = 1 << 22;
        let Some((path, _, style)) = self.as_path() else { return 0 };
        let size = bounds.width() + bounds.height();
        let edges_per_point = match style {
            PathStyle::Fill(_) => 2 + size / 128,
            PathStyle::Stroke(StrokeStyle { dashes: None, .. }) => 4 + size / 64,
            // The dash list counts too, because it is retained until the stroke is rendered.
            PathStyle::Stroke(stroke @ StrokeStyle { dashes: Some(dashes), .. }) => {
                4 + size * stroke.estimate_edges_per_pixel(dashes).max(4) + dashes.lengths.len() / 2
            }
        };
        path.point_count().saturating_mul(edges_per_point).min(MAX_ESTIMATE)
    }

    /// The approximate memory of its path and of its outline within `bounds`.
    #[inline]
    pub fn estimate_byte_size(&self, bounds: PixelRect) -> usize {
        self.estimate_edge_count(bounds) * BYTES_PER_EDGE + size_of::<OwnedShape>()
    }
}

impl OwnedShape {
    pub fn as_shape(&self) -> Shape<'_> {
        match self {
            Self::Simple(shape) => shape.clone(),
            Self::Path { path, transform, style } => Shape::Path { path, transform: *transform, style: style.clone() },
        }
    }
}
