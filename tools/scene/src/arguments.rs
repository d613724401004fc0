//! Parses the values in a scene's JSON.

use crate::schema::reject_unknown_keys;
use crate::{Error, Id, ImageSource, Result};
use scumble::{Image, Matrix, Radius};
use serde_json::Value;
use std::collections::HashMap;

/// The object that a name in a scene refers to.
#[derive(Clone)]
pub(crate) enum Object {
    Canvas(Id),
    Path(Id),
    Paint(Id),
    ImageData(Id),
    Bitmap(Id),
    /// A loaded image, and its file.
    #[cfg_attr(not(feature = "formats"), expect(dead_code, reason = "images cannot be loaded"))]
    Image(Image, std::path::PathBuf),
}

impl Object {
    pub fn to_image_source(&self) -> Result<ImageSource> {
        match self {
            Self::Canvas(id) => Ok(ImageSource::Canvas(*id)),
            Self::Bitmap(id) => Ok(ImageSource::Bitmap(*id)),
            Self::Image(image, _) => Ok(ImageSource::Image(image.clone())),
            _ => Err("the `image` argument must be an image or a canvas".into()),
        }
    }
}

#[derive(Default)]
pub(crate) struct SymbolTable(HashMap<String, Object>);

impl SymbolTable {
    pub fn get(&self, name: &str) -> Result<&Object> {
        Ok(self.0.get(name).ok_or_else(|| format!("undefined object {name:?}"))?)
    }

    pub fn insert(&mut self, name: &str, object: Object) {
        self.0.insert(name.into(), object);
    }
}

/// An argument that is not a number.
pub(crate) enum Argument<'a> {
    Text(&'a str),
    Flag(bool),
    Matrix(Matrix),
    Ref(&'a Object),
    /// An array or a plain object.
    Json(&'a Value),
}

/// The arguments of a call, in order. In every supported signature the numbers are consecutive, so three slice patterns
/// match a signature exactly, and no argument can be left over.
#[derive(Default)]
pub(crate) struct Arguments<'a> {
    /// The arguments before the first number, or all of them if there is no number.
    leading: Vec<Argument<'a>>,
    numbers: Vec<f64>,
    trailing: Vec<Argument<'a>>,
}

impl<'a> Arguments<'a> {
    pub fn parse(args: &'a Value, symbols: &'a SymbolTable) -> Result<Self> {
        let mut arguments = Self::default();
        for (index, value) in args.as_array().into_iter().flatten().enumerate() {
            match parse_number(value) {
                Some(number) if arguments.trailing.is_empty() => arguments.numbers.push(number),
                Some(number) => return Err(format!("unexpected number {number} at argument index {index}").into()),
                None if arguments.numbers.is_empty() => arguments.leading.push(parse_argument(value, symbols)?),
                None => arguments.trailing.push(parse_argument(value, symbols)?),
            }
        }
        Ok(arguments)
    }

    /// The leading arguments, the numbers and the trailing arguments.
    pub fn as_slices(&self) -> (&[Argument<'a>], &[f64], &[Argument<'a>]) {
        (&self.leading, &self.numbers, &self.trailing)
    }

    /// The error for a call of `function` that matches no signature.
    pub fn to_signature_error(&self, function: &str) -> Error {
        let count = self.leading.len() + self.numbers.len() + self.trailing.len();
        format!("unknown function `{function}`, or no signature of it takes these {count} arguments").into()
    }
}

fn parse_argument<'a>(value: &'a Value, symbols: &'a SymbolTable) -> Result<Argument<'a>> {
    Ok(match (value, value["ref"].as_str(), value.get("matrix")) {
        (_, Some(name), _) => Argument::Ref(symbols.get(name)?),
        (_, _, Some(entries)) => Argument::Matrix(parse_array::<6>(entries)?.into()),
        (Value::String(text), ..) => Argument::Text(text),
        (Value::Bool(flag), ..) => Argument::Flag(*flag),
        _ => Argument::Json(value),
    })
}

/// Parses a JSON number, `{"num": "NaN"}` or an infinity.
pub(crate) fn parse_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value["num"].as_str()?.parse().ok())
}

pub(crate) fn parse_numbers(value: &Value) -> Result<Vec<f64>> {
    let numbers = value.as_array().and_then(|elements| elements.iter().map(parse_number).collect());
    Ok(numbers.ok_or_else(|| format!("expected an array of numbers, got {value}"))?)
}

pub(crate) fn parse_array<const N: usize>(value: &Value) -> Result<[f64; N]> {
    Ok(parse_numbers(value)?.try_into().map_err(|_| format!("expected {N} numbers, got {value}"))?)
}

/// Parses one radius or an array of them.
pub(crate) fn parse_radii(value: &Value) -> Result<Box<[Radius]>> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(parse_radius).collect()
}

/// Parses a number or `{"x": X, "y": Y}`, where a missing coordinate is 0.
fn parse_radius(value: &Value) -> Result<Radius> {
    if let Some(radius) = parse_number(value) {
        return Ok(Radius::new(radius, radius));
    }
    reject_unknown_keys(value, &["x", "y"])?;
    let parse_coordinate = |axis| value.as_object()?.get(axis).map_or(Some(0.0), parse_number);
    let radius = parse_coordinate("x").zip(parse_coordinate("y")).map(|(x, y)| Radius::new(x, y));
    Ok(radius.ok_or_else(|| format!("a radius must be a number or a point, got {value}"))?)
}
