//! The filter quality for images and patterns.

use crate::style::keywords;

keywords! {
    /// The filter for a scaled image or pattern. The result depends on the image's pixels, not on how it was created.
    pub enum ImageSmoothingQuality as "an image smoothing quality" {
        /// Bilinear. Below half size it samples a mipmap, so that no source pixel is skipped.
        #[default]
        Low = "low",
        /// The same as `Low`.
        Medium = "medium",
        /// Bicubic when enlarging. When shrinking, each pixel is the average of all the source pixels under it.
        High = "high",
    }
}
