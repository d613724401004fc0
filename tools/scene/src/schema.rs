//! The keys that a scene and each kind of step may have. Any other key is an error, because a scene that ignored it
//! could pass without testing what it describes.

use crate::Result;
use serde_json::Value;

/// `needs`, `values` and `note` are comments, and have no effect.
const SCENE_KEYS: [&str; 8] = ["name", "width", "height", "context", "steps", "needs", "values", "note"];

/// For each kind of step, the key that identifies it and then its other keys.
const STEP_KEYS: [&[&str]; 7] = [
    &["call", "args", "on", "as", "returns", "within", "throws"],
    &["set", "to", "on", "throws"],
    &["get", "on", "returns", "within"],
    &["new", "args", "as", "returns", "within", "throws"],
    &["font", "family", "weight", "style", "stretch", "throws"],
    &["pixel", "is", "on", "within"],
    &["fill", "on", "within"],
];

pub(crate) fn validate_scene(scene: &Value) -> Result<()> {
    reject_unknown_keys(scene, &SCENE_KEYS)
}

pub(crate) fn validate_step(step: &Value) -> Result<()> {
    let Some(known_keys) = STEP_KEYS.into_iter().find(|keys| step.get(keys[0]).is_some()) else {
        return Err(format!("unknown step: expected one of the keys {:?}", STEP_KEYS.map(|keys| keys[0])).into());
    };
    reject_unknown_keys(step, known_keys)?;
    if step.get("throws").is_some() && step.get("returns").is_some() {
        return Err("a step cannot have both `throws` and `returns`".into());
    }
    for (key, value) in step.as_object().into_iter().flatten() {
        let (is_valid, expected_type) = match key.as_str() {
            "to" | "returns" | "weight" => (true, "any value"),
            "args" | "pixel" | "is" | "fill" => (value.is_array(), "an array"),
            "within" => (value.is_number(), "a number"),
            _ => (value.is_string(), "a string"),
        };
        if !is_valid {
            return Err(format!("`{key}` must be {expected_type}, got {value}").into());
        }
        validate_tagged_values(value)?;
    }
    Ok(())
}

/// Checks that `{"ref": ID}`, `{"num": NAME}` and `{"matrix": [...]}` have no second key, at any depth of `value`.
fn validate_tagged_values(value: &Value) -> Result<()> {
    match value {
        Value::Array(elements) => elements.iter().try_for_each(validate_tagged_values),
        Value::Object(fields) => {
            if let Some(tag) = ["ref", "num", "matrix"].into_iter().find(|&tag| fields.contains_key(tag)) {
                reject_unknown_keys(value, &[tag])?;
            }
            fields.values().try_for_each(validate_tagged_values)
        }
        _ => Ok(()),
    }
}

pub(crate) fn reject_unknown_keys(object: &Value, known_keys: &[&str]) -> Result<()> {
    let mut keys = object.as_object().into_iter().flat_map(|fields| fields.keys());
    match keys.find(|key| !known_keys.contains(&key.as_str())) {
        Some(key) => Err(format!("unknown key {key:?}: expected only {known_keys:?}").into()),
        None => Ok(()),
    }
}
