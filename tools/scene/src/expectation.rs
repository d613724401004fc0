//! Compares the result of a call with the step's `returns` value.

use crate::arguments::{Object, SymbolTable, parse_number};
use crate::options::PIXEL_FORMAT;
use crate::{Id, Result};
use scumble::ImageData;
use serde_json::{Value, json};

/// The tolerance of a step without `within`: absolute up to 1, and relative above.
const DEFAULT_TOLERANCE: f64 = 1e-6;

pub(crate) struct Expectation {
    pub value: Value,
    /// The gradient or pattern that `value` refers to.
    pub paint: Option<Id>,
    tolerance: Option<f64>,
}

impl Expectation {
    pub fn new(value: &Value, tolerance: Option<f64>, symbols: &SymbolTable) -> Result<Self> {
        let paint = match value["ref"].as_str().map(|name| symbols.get(name)).transpose()? {
            Some(&Object::Paint(id)) => Some(id),
            _ => None,
        };
        Ok(Self { value: value.clone(), paint, tolerance })
    }

    pub fn check_result(&self, actual: &Value) -> Result<()> {
        self.compare_values(actual, &self.value, "returns")
    }

    /// Compares only the keys that `expected` lists. `key_path` locates the two values in an error message.
    fn compare_values(&self, actual: &Value, expected: &Value, key_path: &str) -> Result<()> {
        let is_equal = match (parse_number(actual).zip(parse_number(expected)), actual, expected) {
            (Some((actual, expected)), ..) if expected.is_finite() => {
                (actual - expected).abs() <= self.tolerance.unwrap_or(DEFAULT_TOLERANCE * expected.abs().max(1.0))
            }
            (Some(_), ..) => actual == expected,
            (_, Value::Array(actual), Value::Array(expected)) => {
                actual.len() == expected.len()
                    && actual.iter().zip(expected).all(|(a, b)| self.compare_values(a, b, key_path).is_ok())
            }
            (_, Value::Object(actual), Value::Object(expected)) => {
                return expected.iter().try_for_each(|(key, expected)| {
                    let actual = actual.get(key).ok_or_else(|| format!("unknown key {key:?} in `{key_path}`"))?;
                    self.compare_values(actual, expected, &format!("{key_path}.{key}"))
                });
            }
            _ => actual == expected,
        };
        if is_equal { Ok(()) } else { Err(format!("`{key_path}`: expected {expected}, got {actual}").into()) }
    }
}

/// JSON has no NaN or infinity, so a scene encodes them as `{"num": "NaN"}`.
pub(crate) fn number_to_json(number: f64) -> Value {
    if number.is_finite() { number.into() } else { json!({"num": number.to_string().replace("inf", "Infinity")}) }
}

/// Image data can be large, so if `expected_data` is an object, `data` holds only the byte offsets that are its keys.
pub(crate) fn image_data_to_json(image: &ImageData, expected_data: &Value) -> Value {
    let read_byte = |key: &String| Some((key.clone(), json!(image.data().get(key.parse::<usize>().ok()?)?)));
    let data = match expected_data {
        Value::Array(_) => Value::from(image.data()),
        _ => expected_data.as_object().into_iter().flat_map(|offsets| offsets.keys()).filter_map(read_byte).collect(),
    };
    json!({"width": image.width(), "height": image.height(), "data": data,
        "colorSpace": image.color_space().as_str(), "pixelFormat": PIXEL_FORMAT})
}
