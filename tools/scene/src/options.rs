//! Parses the dictionaries that are arguments of calls.

use crate::Result;
use crate::arguments::{Argument, parse_number};
use crate::schema::reject_unknown_keys;
use scumble::{ColorSpace, ContextOptions, ResizeQuality};
use serde_json::{Value, json};

/// The only color type of a canvas, and the only pixel format of image data.
const COLOR_TYPE: &str = "unorm8";
pub(crate) const PIXEL_FORMAT: &str = "rgba-unorm8";

/// The options of `createImageBitmap`.
#[derive(Clone, Copy)]
pub struct BitmapOptions {
    /// `resizeWidth` and `resizeHeight`.
    pub size: [Option<u32>; 2],
    pub quality: ResizeQuality,
    pub is_flipped: bool,
    pub ignores_orientation: bool,
    pub ignores_color_profile: bool,
}

/// An optional last argument, as an object that has only `known_keys`, or as null.
pub(crate) fn get_dictionary<'a>(arguments: &[Argument<'a>], known_keys: &[&str]) -> Result<&'a Value> {
    match arguments {
        [] => Ok(&Value::Null),
        [Argument::Json(value)] if value.is_object() || value.is_null() => {
            reject_unknown_keys(value, known_keys).map(|()| *value)
        }
        _ => Err(format!("the last argument must be an object with some of the keys {known_keys:?}").into()),
    }
}

/// The value of `key`, if it is present. It must be one of `keywords`.
fn get_keyword<'a>(dictionary: &'a Value, key: &str, keywords: &[&str]) -> Result<Option<&'a str>> {
    let parse = |value: &'a Value| {
        let keyword = value.as_str().filter(|keyword| keywords.contains(keyword));
        keyword.ok_or_else(|| format!("`{key}` must be one of {keywords:?}, got {value}").into())
    };
    dictionary.get(key).map(parse).transpose()
}

/// The value of `key`, if it is present, parsed by the library.
fn parse_entry<T: std::str::FromStr<Err = scumble::Error>>(dictionary: &Value, key: &str) -> Result<Option<T>> {
    let Some(value) = dictionary.get(key) else { return Ok(None) };
    Ok(Some(value.as_str().ok_or_else(|| format!("`{key}` must be a string, got {value}"))?.parse()?))
}

pub(crate) fn parse_context_options(arguments: &[Argument]) -> Result<ContextOptions> {
    // The last two are hints about where a browser stores the pixels.
    let dictionary =
        get_dictionary(arguments, &["alpha", "colorSpace", "colorType", "desynchronized", "willReadFrequently"])?;
    get_keyword(dictionary, "colorType", &[COLOR_TYPE])?;
    let has_alpha = dictionary.get("alpha").map_or(Some(true), Value::as_bool);
    let has_alpha = has_alpha.ok_or_else(|| format!("`alpha` must be a boolean, got {}", dictionary["alpha"]))?;
    let color_space = parse_entry(dictionary, "colorSpace")?.unwrap_or_default();
    Ok(ContextOptions::new().with_alpha(has_alpha).with_color_space(color_space))
}

pub(crate) fn context_options_to_json(options: ContextOptions) -> Value {
    json!({"alpha": options.alpha(), "colorSpace": options.color_space().as_str(), "colorType": COLOR_TYPE})
}

/// Returns the color space, if one is specified.
pub(crate) fn parse_image_data_settings(arguments: &[Argument]) -> Result<Option<ColorSpace>> {
    let dictionary = get_dictionary(arguments, &["colorSpace", "pixelFormat"])?;
    get_keyword(dictionary, "pixelFormat", &[PIXEL_FORMAT])?;
    parse_entry(dictionary, "colorSpace")
}

pub(crate) fn parse_bitmap_options(arguments: &[Argument]) -> Result<BitmapOptions> {
    const KEYS: [&str; 6] = [
        "resizeWidth",
        "resizeHeight",
        "resizeQuality",
        "imageOrientation",
        "colorSpaceConversion",
        "premultiplyAlpha",
    ];
    let dictionary = get_dictionary(arguments, &KEYS)?;
    // A canvas premultiplies whatever it draws, so this option has no effect on a scene.
    get_keyword(dictionary, "premultiplyAlpha", &["default", "none", "premultiply"])?;
    let orientation = get_keyword(dictionary, "imageOrientation", &["from-image", "flipY", "none"])?;
    let parse_length = |key| {
        let parse = |value| parse_number(value).ok_or_else(|| format!("`{key}` must be a number, got {value}"));
        dictionary.get(key).map(|value| parse(value).map(|length| length as u32)).transpose()
    };
    Ok(BitmapOptions {
        size: [parse_length("resizeWidth")?, parse_length("resizeHeight")?],
        quality: parse_entry(dictionary, "resizeQuality")?.unwrap_or(ResizeQuality::Low),
        is_flipped: orientation == Some("flipY"),
        ignores_orientation: orientation == Some("none"),
        ignores_color_profile: get_keyword(dictionary, "colorSpaceConversion", &["default", "none"])? == Some("none"),
    })
}
