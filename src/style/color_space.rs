//! The color spaces that pixels are stored in.

use super::keywords;

keywords! {
    /// The color space of a canvas, an image or image data. Each has 8 bits a channel.
    ///
    /// ```
    /// assert_eq!("display-p3".parse::<scumble::ColorSpace>()?, scumble::ColorSpace::DisplayP3);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    #[doc(alias = "PredefinedColorSpace")]
    #[non_exhaustive]
    pub enum ColorSpace as "a color space" {
        /// The color space of untagged files, and of CSS's named and hex colors.
        #[default]
        Srgb = "srgb",
        /// The wider gamut of recent phones and displays. It has the white point and transfer function of sRGB.
        DisplayP3 = "display-p3",
    }
}
