//! Minimum and maximum of numbers that are not NaN, in one instruction where `f64::min` and `f64::max` take four.

use super::{Point, point};

#[cfg_attr(optimized, inline(always))]
pub(super) fn max_number(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[cfg_attr(optimized, inline(always))]
fn min_number(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The componentwise minimum.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn min_point(a: Point, b: Point) -> Point {
    point(min_number(a.x, b.x), min_number(a.y, b.y))
}

/// The componentwise maximum.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn max_point(a: Point, b: Point) -> Point {
    point(max_number(a.x, b.x), max_number(a.y, b.y))
}
