//! Rectangles of whole pixels.

use super::{Bounds, max_point, min_point, point};
use std::ops::Range;

/// The fractional bits in a result of [`to_fixed_point`].
const FRACTION_BITS: u32 = 16;

/// Rounds `value`, which must fit an `i32`, to two's complement fixed point in the low 48 bits of the result.
///
/// This is magic-number rounding, used because baseline x86-64 has no `floor` instruction: the addition fixes the
/// exponent so that the last bit of the mantissa is worth `2^-FRACTION_BITS`.
#[cfg_attr(optimized, inline(always))]
fn to_fixed_point(value: f64) -> u64 {
    /// 1.5 times a power of two, so that a negative `value` leaves the exponent unchanged too.
    const ROUNDING_MAGIC_NUMBER: f64 = (3_u64 << (f64::MANTISSA_DIGITS - 2 - FRACTION_BITS)) as f64;
    (value + ROUNDING_MAGIC_NUMBER).to_bits()
}

/// The pixels from `left` and `top` (inclusive) to `right` and `bottom` (exclusive).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PixelRect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl PixelRect {
    pub const EMPTY: Self = Self::new(0, 0, 0, 0);

    /// The largest magnitude of an edge, so that sums and differences of edges cannot overflow.
    const MAX_COORDINATE: i32 = 1 << 29;
    /// The identity of [`hull`](Self::hull).
    pub const INVERTED_EMPTY: Self =
        Self::new(Self::MAX_COORDINATE, Self::MAX_COORDINATE, -Self::MAX_COORDINATE, -Self::MAX_COORDINATE);

    #[cfg_attr(optimized, inline(always))]
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    #[cfg_attr(optimized, inline(always))]
    pub const fn from_size(width: u32, height: u32) -> Self {
        Self::new(0, 0, width as i32, height as i32)
    }

    /// `[x, y, width, height]`, truncated as in JavaScript. A negative size extends left or up.
    pub fn from_truncated(rect: [f64; 4]) -> Self {
        let [x, y, width, height] = rect.map(f64::trunc);
        Self::from_bounds_round_out(Bounds::from_points([point(x, y), point(x + width, y + height)]))
    }

    /// The pixels that `bounds` touches.
    #[cfg_attr(optimized, inline(always))]
    pub fn from_bounds_round_out(bounds: Bounds) -> Self {
        Self::new(-Self::MAX_COORDINATE, -Self::MAX_COORDINATE, Self::MAX_COORDINATE, Self::MAX_COORDINATE)
            .intersect_bounds(bounds)
    }

    /// The pixels of `self` that `bounds` overlaps by more than 2^-17 of a pixel.
    #[cfg_attr(optimized, inline(always))]
    pub fn intersect_bounds(self, Bounds { min, max }: Bounds) -> Self {
        let limits = self.to_bounds();
        let min = min_point(max_point(min, limits.min), limits.max);
        let max = min_point(max_point(max, limits.min), limits.max);
        let round_down = |value| (to_fixed_point(value) >> FRACTION_BITS) as i32;
        let round_up = |value| ((to_fixed_point(value) + ((1 << FRACTION_BITS) - 1)) >> FRACTION_BITS) as i32;
        Self::new(round_down(min.x), round_down(min.y), round_up(max.x), round_up(max.y))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn to_bounds(self) -> Bounds {
        Bounds::new(point(self.left, self.top).to_f64(), point(self.right, self.bottom).to_f64())
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn width(self) -> usize {
        (self.right - self.left).max(0) as usize
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn height(self) -> usize {
        (self.bottom - self.top).max(0) as usize
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn pixel_count(self) -> usize {
        self.width().saturating_mul(self.height())
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn rows(self) -> Range<i32> {
        self.top..self.bottom
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn with_rows(self, rows: Range<i32>) -> Self {
        Self { top: rows.start, bottom: rows.end, ..self }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn with_columns(self, columns: Range<i32>) -> Self {
        Self { left: columns.start, right: columns.end, ..self }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn intersection(self, other: Self) -> Self {
        let Self { left, top, right, bottom } = other;
        Self::new(self.left.max(left), self.top.max(top), self.right.min(right), self.bottom.min(bottom))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (_, true) => self,
            (true, _) => other,
            _ => self.hull(other),
        }
    }

    /// The bounding box of both. Unlike [`union`](Self::union), it includes the position of an empty rectangle.
    #[cfg_attr(optimized, inline(always))]
    pub fn hull(self, Self { left, top, right, bottom }: Self) -> Self {
        Self::new(self.left.min(left), self.top.min(top), self.right.max(right), self.bottom.max(bottom))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn contains(self, other: Self) -> bool {
        other.is_empty() || self.intersection(other) == other
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn translate(self, x: i32, y: i32) -> Self {
        Self::new(self.left + x, self.top + y, self.right + x, self.bottom + y)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn inflate(self, outset: i32) -> Self {
        Self::new(self.left - outset, self.top - outset, self.right + outset, self.bottom + outset)
    }

    /// Splits the rectangle, top to bottom, into strips of at most `row_count` rows.
    #[cfg_attr(optimized, inline(always))]
    pub fn split_rows(self, row_count: usize) -> impl Iterator<Item = Self> + Clone {
        self.rows().step_by(row_count).map(move |top| self.with_rows(top..self.bottom.min(top + row_count as i32)))
    }

    /// The difference `self - hole`, as up to four disjoint rectangles.
    pub fn subtract_rect(self, hole: Self) -> impl Iterator<Item = Self> {
        let hole = self.intersection(hole);
        let hole = if hole.is_empty() { self.with_rows(self.top..self.top) } else { hole };
        let parts = [
            self.with_rows(self.top..hole.top),
            hole.with_columns(self.left..hole.left),
            hole.with_columns(hole.right..self.right),
            self.with_rows(hole.bottom..self.bottom),
        ];
        parts.into_iter().filter(|part| !part.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_round_outward_and_saturate() {
        let round_out =
            |min: [f64; 2], max: [f64; 2]| PixelRect::from_bounds_round_out(Bounds::new(min.into(), max.into()));
        assert_eq!(round_out([-2.5, 3.0], [-0.25, 7.01]), PixelRect::new(-3, 3, 0, 8));
        assert_eq!(round_out([1.0 - 1e-9, 0.0], [2.0 + 1e-9, 1.0]), PixelRect::new(1, 0, 2, 1));
        assert_eq!(round_out([-1e100, 0.0], [1e100, 1.0]), PixelRect::new(-(1 << 29), 0, 1 << 29, 1));
    }

    #[test]
    fn subtraction_partitions_the_remainder() {
        let rect = PixelRect::new(0, 0, 10, 8);
        for hole in [PixelRect::new(2, 3, 5, 6), PixelRect::new(-4, 5, 3, 20), PixelRect::new(20, 0, 30, 8), rect] {
            let parts: Vec<_> = rect.subtract_rect(hole).collect();
            let pixel_count: usize = parts.iter().map(|part| part.pixel_count()).sum();
            assert_eq!(pixel_count, rect.pixel_count() - rect.intersection(hole).pixel_count());
            assert!(parts.iter().all(|part| rect.contains(*part) && part.intersection(hole).is_empty()));
        }
    }
}
