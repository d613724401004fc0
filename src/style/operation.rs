//! The composite operators: Porter-Duff operators and blend modes.

use super::keywords;

keywords! {
    /// How a draw (the source) combines with what is already on the canvas (the destination).
    ///
    /// One draw is one composite, and the source is transparent outside its shape. So [`SourceIn`](Self::SourceIn),
    /// [`SourceOut`](Self::SourceOut), [`DestinationIn`](Self::DestinationIn),
    /// [`DestinationAtop`](Self::DestinationAtop) and [`Copy`](Self::Copy) clear the rest of the clip.
    ///
    /// ```
    /// use scumble::CompositeOperation;
    ///
    /// assert_eq!("source-in".parse::<CompositeOperation>()?, CompositeOperation::SourceIn);
    /// assert_eq!("add".parse::<CompositeOperation>()?.to_string(), "lighter"); // Corona's name
    /// # Ok::<(), scumble::Error>(())
    /// ```
    #[doc(alias = "GlobalCompositeOperation", alias = "BlendMode")]
    pub enum CompositeOperation as "a composite operation" {
        /// The source on top of the destination. Also parsed from `normal`.
        #[default]
        SourceOver = "source-over" | "normal",
        /// The source where the destination is, and nothing else.
        SourceIn = "source-in",
        /// The source where the destination is not, and nothing else.
        SourceOut = "source-out",
        /// The source on top of the destination, only where the destination is.
        SourceAtop = "source-atop",
        /// The source beneath the destination.
        DestinationOver = "destination-over",
        /// The destination where the source is, and nothing else.
        DestinationIn = "destination-in",
        /// The destination where the source is not.
        DestinationOut = "destination-out",
        /// The source beneath the destination, only where the source is.
        DestinationAtop = "destination-atop",
        /// The sum of source and destination. Also parsed from `add`.
        Lighter = "lighter" | "add",
        /// The source, and nothing else.
        Copy = "copy",
        /// The source and the destination, except where they overlap.
        Xor = "xor",
        /// Clears the shape, regardless of the paint and the global alpha.
        Clear = "clear",
        /// The product of the colors, which darkens.
        Multiply = "multiply",
        /// The product of the colors' complements, which lightens.
        Screen = "screen",
        /// Multiply where the destination is dark, and screen where it is light.
        Overlay = "overlay",
        /// The minimum of each channel.
        Darken = "darken",
        /// The maximum of each channel.
        Lighten = "lighten",
        /// The destination divided by the source's complement.
        ColorDodge = "color-dodge",
        /// The destination's complement divided by the source, inverted again.
        ColorBurn = "color-burn",
        /// Multiply where the source is dark, and screen where it is light.
        HardLight = "hard-light",
        /// Like hard light, with lower contrast.
        SoftLight = "soft-light",
        /// The absolute difference of the colors.
        Difference = "difference",
        /// Difference, with less contrast.
        Exclusion = "exclusion",
        /// The source's hue, with the destination's saturation and luminosity.
        Hue = "hue",
        /// The source's saturation, with the destination's hue and luminosity.
        Saturation = "saturation",
        /// The source's hue and saturation, with the destination's luminosity.
        Color = "color",
        /// The source's luminosity, with the destination's hue and saturation.
        Luminosity = "luminosity",
    }
}
