//! Composite operators: how source pixels combine with destination pixels. Nothing here depends on shapes.
//!
//! The formulas are those of <https://www.w3.org/TR/compositing-1/>.

mod convergence;
mod float_blend;
mod integer_blend;
mod loops;
mod porter_duff;
mod source;
#[cfg(test)]
mod tests;

pub(crate) use loops::{Block, composite_block, lerp_from_previous};
pub(crate) use porter_duff::{affects_transparent_pixels, is_linear, is_unbounded};
pub(crate) use source::{Rows, Source};

use crate::simd::Pixels;
use fearless_simd::Simd;

/// Combines vectors of source and destination pixels.
trait Operator: Copy {
    /// An operator that moves the destination toward the source's colour returns at most `ceiling`, so that repeated
    /// draws converge (see [`convergence`]). The others ignore it, and the compiler removes its computation.
    fn apply<S: Simd>(self, source: Pixels<S>, destination: Pixels<S>, ceiling: Pixels<S>) -> Pixels<S>;
}

/// Declares an operator that is common enough to have its own loops.
macro_rules! define_operator {
    ($name:ident, |$source:pat_param, $destination:pat_param, $ceiling:pat_param| $result:expr) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name;

        impl Operator for $name {
            #[cfg_attr(optimized, inline(always))]
            fn apply<S: Simd>(self, $source: Pixels<S>, $destination: Pixels<S>, $ceiling: Pixels<S>) -> Pixels<S> {
                $result
            }
        }
    };
}
use define_operator;
