//! Shapes whose coverage has a closed form.

mod annulus;
mod frame;
mod quad;
mod rect;

pub(super) use frame::Frame;
pub(super) use quad::Quad;
pub(crate) use rect::Rect;

use super::{CoverageBuffer, Shape};
use crate::geometry::{Bounds, PixelRect};
use annulus::Annulus;
use fearless_simd::Simd;

/// A rectangle whose insets sum to less than this has full coverage after rounding to 8 bits. Transforming integer
/// coordinates often leaves such insets.
const PIXEL_ALIGNMENT_TOLERANCE: f32 = 1.0 / 512.0;

/// A shape relative to its pixel bounds, which keeps its coordinates precise in f32.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AnalyticShape {
    /// Covers its bounds fully.
    PixelAlignedRect,
    Rect(Rect),
    Frame(Frame),
    Quad(Quad),
    Annulus(Annulus),
}

impl AnalyticShape {
    /// `bounds` is a subset of the pixels that `shape` touches.
    #[cfg_attr(optimized, inline(always))]
    pub fn from_shape(shape: &Shape<'_>, bounds: PixelRect) -> Option<Self> {
        let bounds = bounds.to_bounds();
        match *shape {
            Shape::Rect(Bounds { min, max }) => {
                let top_left = (min - bounds.min).to_f32();
                let bottom_right = (bounds.max - max).to_f32();
                let insets = [top_left.x, top_left.y, bottom_right.x, bottom_right.y];
                let insets = insets.map(|inset| if inset > 0.0 { inset } else { 0.0 });
                let is_aligned = (insets[0] + insets[2]) + (insets[1] + insets[3]) < PIXEL_ALIGNMENT_TOLERANCE;
                Some(if is_aligned { Self::PixelAlignedRect } else { Self::Rect(Rect { insets }) })
            }
            Shape::Frame { outer, thickness } => Some(Self::Frame(Frame::new(outer, thickness, bounds))),
            Shape::Quad(ref corners) if Quad::is_suitable(corners) => Some(Self::Quad(Quad::new(corners, bounds))),
            Shape::Annulus { center, outer, inner } => {
                let center = (center - bounds.min).to_f32();
                Some(Self::Annulus(Annulus {
                    center_x: center.x,
                    center_y: center.y,
                    outer_radius: outer as f32,
                    inner_radius: inner as f32,
                }))
            }
            _ => None,
        }
    }

    /// Adds the coverage of `rect`, which is at most one band of the rows of `bounds`.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn add_coverage<S: Simd>(
        &self,
        simd: S,
        bounds: PixelRect,
        rect: PixelRect,
        output: &mut CoverageBuffer,
    ) {
        match self {
            Self::PixelAlignedRect => output.add_uniform_rect(rect, u8::MAX),
            Self::Rect(shape) => shape.add_coverage(simd, bounds, rect, output),
            Self::Frame(shape) => shape.add_coverage(simd, bounds, rect, output),
            Self::Quad(shape) => shape.add_coverage(simd, bounds, rect, output),
            Self::Annulus(shape) => shape.add_coverage(simd, bounds, rect, output),
        }
    }

    /// A fully covered rectangle within `rect`. It may be empty.
    #[inline]
    pub fn get_opaque_rect(&self, bounds: PixelRect, rect: PixelRect) -> PixelRect {
        match self {
            Self::PixelAlignedRect => rect,
            Self::Rect(shape) => shape.get_opaque_rect(bounds).intersection(rect),
            Self::Annulus(disc) if disc.inner_radius == 0.0 => {
                disc.get_interior_columns(disc.outer_radius, bounds, rect)
            }
            Self::Frame(_) | Self::Quad(_) | Self::Annulus(_) => PixelRect::EMPTY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_support::{compute_exact_coverage, create_circle, rasterize_shape};
    use super::*;
    use crate::geometry::{point, vector};
    use crate::style::FillRule;
    use crate::surface::AlphaMask;

    const VIEW: PixelRect = PixelRect::new(0, 0, 150, 80);

    #[track_caller]
    fn assert_coverage(shape: &Shape<'_>, expected: &[f64], tolerance: f64) {
        let actual = rasterize_shape(shape, VIEW);
        let bounds = shape.get_pixel_bounds(VIEW);
        let opaque_rect = AnalyticShape::from_shape(shape, bounds).unwrap().get_opaque_rect(bounds, bounds);
        for (index, (&actual, expected)) in actual.iter().zip(expected).enumerate() {
            assert!(
                (f64::from(actual) - expected).abs() <= tolerance,
                "pixel {index} is {actual}, expected {expected}"
            );
            let pixel = PixelRect::from_size(1, 1).translate(index as i32 % VIEW.right, index as i32 / VIEW.right);
            assert!(actual == u8::MAX || !opaque_rect.contains(pixel), "{pixel:?} is {actual} in {opaque_rect:?}");
        }
    }

    #[test]
    fn rect_coverage_is_the_exact_area() {
        for [left, top, right, bottom] in [[1.25, 2.5, 140.75, 70.125], [3.25, 4.25, 3.75, 4.5], [-5.0, 1.5, 17.5, 9.0]]
        {
            let corners = vec![point(left, top), point(right, top), point(right, bottom), point(left, bottom)];
            let shape = Shape::Rect(Bounds::from_points(&corners));
            assert_coverage(&shape, &compute_exact_coverage(&[corners], FillRule::NonZero, VIEW), 0.51);
        }
    }

    #[test]
    fn frame_coverage_is_the_exact_area() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..60 {
            let thickness = random.f64().powi(2) * Frame::MAX_THICKNESS;
            let [x, y] = [150.0, 80.0].map(|side| random.f64() * (side + 20.0) - 20.0);
            let [width, height] = [170.0, 90.0].map(|side| 2.0 * thickness + random.f64().powi(3) * side);
            let outer = Bounds::new(point(x, y), point(x + width, y + height));
            let polygons = [outer, outer.inflate(-thickness, -thickness)]
                .map(|Bounds { min, max }| vec![min, point(max.x, min.y), max, point(min.x, max.y)]);
            let expected = compute_exact_coverage(&polygons, FillRule::EvenOdd, VIEW);
            // The reference has 256 scanlines a row, so it may be off by half a unit at each horizontal edge.
            assert_coverage(&Shape::Frame { outer, thickness }, &expected, 1.6);
        }
    }

    #[test]
    fn quad_coverage_is_the_exact_area() {
        let mut random = fastrand::Rng::with_seed(1);
        for index in 0..100 {
            let origin = point(random.f64() * 160.0 - 5.0, random.f64() * 90.0 - 5.0);
            let mut create_side = |scale: f64| vector(random.f64() - 0.5, random.f64() - 0.5) * scale;
            let long_side = create_side(36.0);
            let short_side = create_side(f64::from(index % 4) + 0.1);
            // Some sides are axis-aligned, and some shapes are triangles.
            let long_side = if index % 5 == 0 { vector(0.0, long_side.y) } else { long_side };
            let last_corner = if index % 3 == 0 { origin } else { origin + short_side };
            let corners = [origin, origin + long_side, origin + long_side + short_side, last_corner];
            if Quad::is_suitable(&corners) {
                let expected = compute_exact_coverage(&[corners.to_vec()], FillRule::NonZero, VIEW);
                assert_coverage(&Shape::Quad(corners), &expected, 1.6);
            }
        }
    }

    #[test]
    fn uniform_rects_equal_tiled_coverage() {
        let shape = Shape::Rect(Bounds::new(point(1.25, 2.5), point(40.75, 20.125)));
        let bounds = shape.get_pixel_bounds(VIEW);
        let Some(AnalyticShape::Rect(rect)) = AnalyticShape::from_shape(&shape, bounds) else {
            panic!("expected Rect")
        };
        let mut mask = AlphaMask::new(VIEW);
        rect.for_each_uniform_rect(bounds, bounds, &mut |part| part.copy_to(&mut mask));
        assert_eq!(mask.bytes[..VIEW.pixel_count()], rasterize_shape(&shape, VIEW));
    }

    #[test]
    fn rounding_error_leaves_a_rect_pixel_aligned() {
        let shape = Shape::Rect(Bounds::new(point(1.0 + 1e-9, 1.0), point(5.0, 5.0 - 1e-9)));
        let actual = AnalyticShape::from_shape(&shape, PixelRect::new(1, 1, 5, 5));
        assert!(matches!(actual, Some(AnalyticShape::PixelAlignedRect)), "{actual:?}");
    }

    #[test]
    fn annulus_coverage_is_close_to_the_exact_area() {
        let center = point(70.3, 40.6);
        for (outer, inner) in [(4.0, 0.0), (60.0, 0.0), (38.0, 36.5)] {
            let circles = [create_circle(center, outer), create_circle(center, inner)];
            let expected = compute_exact_coverage(&circles, FillRule::EvenOdd, VIEW);
            assert_coverage(&Shape::Annulus { center, outer, inner }, &expected, 3.0);
        }
    }
}
