//! The numeric properties, whose setters ignore what browsers ignore.

use super::Context;
use crate::number::Number;

macro_rules! numeric_properties {
    ($($(#[$doc:meta])* $name:ident, $setter:ident, $alias:literal, $range:literal: |$value:pat_param| $valid:expr;)*) => {$(
        $(#[$doc])*
        #[doc(alias = $alias)]
        pub fn $name(&self) -> f64 {
            self.$name
        }

        #[doc = concat!("Sets [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        #[doc = concat!("A value that is not ", $range, " is ignored.")]
        pub fn $setter(&mut self, value: impl Number) {
            let $value = value.get();
            if value.get().is_finite() && $valid {
                self.$name = value.get();
            }
        }
    )*};
}

/// # Numeric properties
impl Context {
    numeric_properties! {
        /// The opacity that every draw is multiplied by. Initially 1.
        global_alpha, set_global_alpha, "globalAlpha", "from 0 to 1": |alpha| (0.0..=1.0).contains(&alpha);
        /// The width of strokes. Initially 1.
        line_width, set_line_width, "lineWidth", "finite and above 0": |width| width > 0.0;
        /// The maximum ratio of miter length to line width, past which a join is bevelled. Initially 10.
        miter_limit, set_miter_limit, "miterLimit", "finite and above 0": |limit| limit > 0.0;
        /// The phase of the dash pattern at the start of each subpath.
        line_dash_offset, set_line_dash_offset, "lineDashOffset", "finite": |_| true;
        /// Twice the standard deviation of a shadow's blur, in pixels whatever the transform.
        shadow_blur, set_shadow_blur, "shadowBlur", "finite and at least 0": |blur| blur >= 0.0;
        /// The horizontal offset of shadows, in pixels whatever the transform.
        shadow_offset_x, set_shadow_offset_x, "shadowOffsetX", "finite": |_| true;
        /// The vertical offset of shadows, in pixels whatever the transform.
        shadow_offset_y, set_shadow_offset_y, "shadowOffsetY", "finite": |_| true;
    }

    /// The alternating lengths of dashes and gaps. Empty for a solid line.
    #[doc(alias = "getLineDash")]
    pub fn get_line_dash(&self) -> &[f64] {
        self.line_dash.as_deref().unwrap_or_default()
    }

    /// Sets the alternating lengths of dashes and gaps. An odd number of them is repeated, and a list with one that is
    /// negative or not finite is ignored.
    ///
    /// ```
    /// let mut ctx = scumble::Context::new(100, 100)?;
    /// ctx.set_line_dash([6, 3, 1]);
    /// assert_eq!(ctx.get_line_dash(), [6.0, 3.0, 1.0, 6.0, 3.0, 1.0]);
    /// ctx.clear_line_dash();
    /// # Ok::<(), scumble::Error>(())
    /// ```
    #[doc(alias = "setLineDash")]
    pub fn set_line_dash(&mut self, lengths: impl IntoIterator<Item = impl Number>) {
        self.set_dash_lengths(lengths.into_iter().map(|length| length.get()).collect());
    }

    /// Makes lines solid again. It is `setLineDash([])`, for which Rust could not infer a type.
    pub fn clear_line_dash(&mut self) {
        self.line_dash = None;
    }

    fn set_dash_lengths(&mut self, mut lengths: Vec<f64>) {
        if lengths.iter().all(|length| length.is_finite() && *length >= 0.0) {
            if lengths.len() % 2 == 1 {
                lengths.extend_from_within(..);
            }
            self.line_dash = (!lengths.is_empty()).then(|| lengths.into());
        }
    }
}
