//! Fill rules, line caps and line joins.

use super::keywords;

keywords! {
    /// Which regions of a self-intersecting path are inside it.
    #[doc(alias = "CanvasFillRule")]
    pub enum FillRule as "a fill rule" {
        /// The regions whose winding number is not zero.
        #[default]
        NonZero = "nonzero",
        /// The regions whose winding number is odd.
        EvenOdd = "evenodd",
    }
}

impl FillRule {
    /// The bit mask of a winding number: a point is inside if any masked bit is set.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn get_winding_mask(self) -> i32 {
        if self == Self::NonZero { -1 } else { 1 }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn is_inside(self, winding: i32) -> bool {
        winding & self.get_winding_mask() != 0
    }
}

keywords! {
    /// The shape of a stroke's open ends.
    pub enum LineCap as "a line cap" {
        /// A flat end at the endpoint.
        #[default]
        Butt = "butt",
        /// A semicircle centered on the endpoint.
        Round = "round",
        /// A flat end, half the line width beyond the endpoint.
        Square = "square",
    }
}

keywords! {
    /// The shape of a stroke's corners.
    pub enum LineJoin as "a line join" {
        /// A sharp corner, or a bevel where its length would exceed the miter limit.
        #[default]
        Miter = "miter",
        /// A circular arc centered on the vertex.
        Round = "round",
        /// A straight edge between the outer corners of the two segments.
        Bevel = "bevel",
    }
}
