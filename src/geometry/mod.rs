//! Points, transforms, curves and paths in `f64`, and rectangles of whole pixels.

mod arc;
mod curve;
mod flatten;
mod line_clipping;
mod matrix;
mod min_max;
mod path;
mod path_arena;
mod path_slice;
mod pixel_rect;
mod precision;
mod simple_shape;

pub(crate) use arc::EllipticalArc;
pub(crate) use curve::{Cubic, Curve};
pub(crate) use line_clipping::{
    clip_line_to_bounds, clip_line_to_x_range, clip_line_to_y_range, interpolate_x, intersects_inclusive,
};
pub use matrix::Matrix;
pub(crate) use min_max::{max_point, min_point};
pub(crate) use path::Path;
pub(crate) use path_arena::{PathArena, PathRange};
pub(crate) use path_slice::{PathSlice, Segment, Verb};
pub(crate) use pixel_rect::PixelRect;
pub(crate) use precision::{
    MAX_COORDINATE, MAX_PRECISE_COORDINATE, RELATIVE_ROUNDING_ERROR, clamp_coordinates, is_rounding_error,
};
pub(crate) use simple_shape::{SimpleShape, compute_corner_bounds};

pub(crate) use lyon_geom::{point, vector};

pub(crate) type Point = lyon_geom::Point<f64>;
pub(crate) type Vector = lyon_geom::Vector<f64>;
pub(crate) type Bounds = lyon_geom::Box2D<f64>;

/// Rotates `direction` by 90 degrees, from the x axis toward the y axis.
#[inline]
pub(crate) fn rotate_quarter_turn(direction: Vector) -> Vector {
    vector(-direction.y, direction.x)
}
