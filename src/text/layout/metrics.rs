//! The measurements of a string.

/// The measurements of a string in the current font, in pixels before the transform.
///
/// Distances are from the string's anchor point, so all but `width` depend on the context's
/// `text_align` or `text_baseline`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TextMetrics {
    /// The advance width: the offset at which following text would start.
    pub width: f64,
    /// The distance to the left edge of the ink bounds, positive to the left.
    #[doc(alias = "actualBoundingBoxLeft")]
    pub actual_bounding_box_left: f64,
    /// The distance to the right edge of the ink bounds, positive to the right.
    #[doc(alias = "actualBoundingBoxRight")]
    pub actual_bounding_box_right: f64,
    /// The distance to the top of the ink bounds, positive upward.
    #[doc(alias = "actualBoundingBoxAscent")]
    pub actual_bounding_box_ascent: f64,
    /// The distance to the bottom of the ink bounds, positive downward.
    #[doc(alias = "actualBoundingBoxDescent")]
    pub actual_bounding_box_descent: f64,
    /// The distance to the font's ascent, positive upward.
    #[doc(alias = "fontBoundingBoxAscent")]
    pub font_bounding_box_ascent: f64,
    /// The distance to the font's descent, positive downward.
    #[doc(alias = "fontBoundingBoxDescent")]
    pub font_bounding_box_descent: f64,
    /// The distance to the top of the em square, positive upward.
    #[doc(alias = "emHeightAscent")]
    pub em_height_ascent: f64,
    /// The distance to the bottom of the em square, positive downward.
    #[doc(alias = "emHeightDescent")]
    pub em_height_descent: f64,
    /// The distance to the hanging baseline, positive upward.
    #[doc(alias = "hangingBaseline")]
    pub hanging_baseline: f64,
    /// The distance to the alphabetic baseline, positive upward.
    #[doc(alias = "alphabeticBaseline")]
    pub alphabetic_baseline: f64,
    /// The distance to the ideographic baseline, positive upward.
    #[doc(alias = "ideographicBaseline")]
    pub ideographic_baseline: f64,
}
