//! A context's properties, by their JavaScript names.

use crate::Result;
use crate::arguments::parse_number;
use crate::expectation::number_to_json;
use scumble::Context;
use serde_json::Value;

macro_rules! settings {
    (
        parsed { $($(#[$attribute:meta])* $name:literal => $variant:ident($type:ident) $field:ident,)* }
        boxed {
            $($(#[$boxed_attribute:meta])* $boxed_name:literal => $boxed:ident($boxed_type:ident) $boxed_field:ident,)*
        }
        numbers { $($number_name:literal => $number_variant:ident $getter:ident $setter:ident,)* }
    ) => {
        /// A property and its new value.
        pub enum Setting {
            $($(#[$attribute])* $variant(scumble::$type),)*
            $($(#[$boxed_attribute])* $boxed(Box<scumble::$boxed_type>),)*
            $($number_variant(f64),)*
            ImageSmoothingEnabled(bool),
        }

        impl Setting {
            /// Returns `None` for a string that does not parse, which a browser ignores.
            pub(crate) fn parse(name: &str, value: &Value) -> Result<Option<Self>> {
                Ok(match (name, value) {
                    $($(#[$attribute])* ($name, Value::String(text)) => text.parse().ok().map(Self::$variant),)*
                    $($(#[$boxed_attribute])* ($boxed_name, Value::String(text)) => {
                        text.parse().ok().map(Box::new).map(Self::$boxed)
                    })*
                    $(($number_name, _) => {
                        let number = parse_number(value);
                        let number = number.ok_or_else(|| format!("`{name}` must be a number, got {value}"))?;
                        Some(Self::$number_variant(number))
                    })*
                    ("imageSmoothingEnabled", &Value::Bool(enabled)) => Some(Self::ImageSmoothingEnabled(enabled)),
                    _ => return Err(format!("unknown property `{name}`, or invalid type of value {value}").into()),
                })
            }

            #[inline(always)]
            pub(crate) fn apply(&self, ctx: &mut Context) {
                match self {
                    $($(#[$attribute])* Self::$variant(value) => ctx.$field = value.clone().into(),)*
                    $($(#[$boxed_attribute])* Self::$boxed(value) => ctx.$boxed_field.clone_from(value),)*
                    $(Self::$number_variant(value) => ctx.$setter(value),)*
                    Self::ImageSmoothingEnabled(enabled) => ctx.image_smoothing_enabled = *enabled,
                }
            }
        }

        /// Serializes a property as its JavaScript getter does.
        pub(crate) fn read_property(ctx: &Context, name: &str) -> Result<Value> {
            Ok(match name {
                $($(#[$attribute])* $name => ctx.$field.to_string().into(),)*
                $($(#[$boxed_attribute])* $boxed_name => ctx.$boxed_field.to_string().into(),)*
                $($number_name => number_to_json(ctx.$getter()),)*
                "imageSmoothingEnabled" => ctx.image_smoothing_enabled.into(),
                "width" => ctx.width().into(),
                "height" => ctx.height().into(),
                _ => return Err(format!("unknown property `{name}`").into()),
            })
        }
    };
}

settings! {
    parsed {
        "fillStyle" => FillColor(Color) fill_style,
        "strokeStyle" => StrokeColor(Color) stroke_style,
        "globalCompositeOperation" => Operation(CompositeOperation) global_composite_operation,
        "lineCap" => LineCap(LineCap) line_cap,
        "lineJoin" => LineJoin(LineJoin) line_join,
        "shadowColor" => ShadowColor(Color) shadow_color,
        "filter" => Filter(Filter) filter,
        "imageSmoothingQuality" => ImageSmoothingQuality(ImageSmoothingQuality) image_smoothing_quality,
        #[cfg(feature = "text")] "font" => Font(Font) font,
        #[cfg(feature = "text")] "textAlign" => TextAlign(TextAlign) text_align,
        #[cfg(feature = "text")] "textBaseline" => TextBaseline(TextBaseline) text_baseline,
        #[cfg(feature = "text")] "direction" => Direction(Direction) direction,
        #[cfg(feature = "text")] "lang" => Language(Language) lang,
        #[cfg(feature = "text")] "fontKerning" => FontKerning(FontKerning) font_kerning,
        #[cfg(feature = "text")] "fontStretch" => FontStretch(FontStretch) font_stretch,
        #[cfg(feature = "text")] "fontVariantCaps" => FontVariantCaps(FontVariantCaps) font_variant_caps,
        #[cfg(feature = "text")] "textRendering" => TextRendering(TextRendering) text_rendering,
    }
    // Stored inline, these would make a `Step` larger than a cache line.
    boxed {
        #[cfg(feature = "text")] "letterSpacing" => LetterSpacing(Spacing) letter_spacing,
        #[cfg(feature = "text")] "wordSpacing" => WordSpacing(Spacing) word_spacing,
    }
    numbers {
        "globalAlpha" => GlobalAlpha global_alpha set_global_alpha,
        "lineWidth" => LineWidth line_width set_line_width,
        "miterLimit" => MiterLimit miter_limit set_miter_limit,
        "lineDashOffset" => LineDashOffset line_dash_offset set_line_dash_offset,
        "shadowBlur" => ShadowBlur shadow_blur set_shadow_blur,
        "shadowOffsetX" => ShadowOffsetX shadow_offset_x set_shadow_offset_x,
        "shadowOffsetY" => ShadowOffsetY shadow_offset_y set_shadow_offset_y,
    }
}
