//! Builds a scene's JSON steps.

use scene::Random;
use serde_json::{Value, json};
use std::f64::consts::TAU;

pub struct SceneBuilder {
    pub steps: Vec<Value>,
    pub random: Random,
    pub width: f64,
    pub height: f64,
    /// The range of the random colors' alpha.
    pub alpha_range: (f64, f64),
}

impl SceneBuilder {
    pub fn new(width: u32, height: u32, seed: u64) -> Self {
        Self {
            steps: vec![],
            random: Random::new(seed),
            width: width.into(),
            height: height.into(),
            alpha_range: (0.2, 0.9),
        }
    }

    /// Rounds `numbers` to four decimals, which keeps files small.
    pub fn call(&mut self, method: &str, numbers: &[f64]) {
        self.call_with_json(method, numbers.iter().map(|number| (number * 1e4).round() / 1e4).collect());
    }

    pub fn call_with_json(&mut self, method: &str, arguments: Value) {
        self.steps.push(json!({"call": method, "args": arguments}));
    }

    /// Calls a method, and binds its result to `name`.
    pub fn call_and_bind(&mut self, name: &str, method: &str, arguments: Value) {
        self.steps.push(json!({"call": method, "args": arguments, "as": name}));
    }

    pub fn construct(&mut self, name: &str, class: &str, arguments: Value) {
        self.steps.push(json!({"new": class, "args": arguments, "as": name}));
    }

    pub fn set(&mut self, property: &str, value: impl Into<Value>) {
        self.steps.push(json!({"set": property, "to": value.into()}));
    }

    /// Targets the steps that `add_steps` adds at the object `name`, instead of the main canvas.
    pub fn with_target(&mut self, name: &str, add_steps: impl FnOnce(&mut Self)) {
        let start = self.steps.len();
        add_steps(self);
        for step in self.steps[start..].iter_mut().filter(|step| step.get("on").is_none()) {
            step["on"] = name.into();
        }
    }

    /// Creates a square offscreen canvas and draws on it, without advancing `self.random`.
    pub fn create_canvas(&mut self, name: &str, size: u32, draw: impl FnOnce(&mut Self)) {
        let mut other = Self { random: self.random.clone(), ..Self::new(size, size, 0) };
        other.with_target(name, draw);
        self.construct(name, "Canvas", json!([size, size]));
        self.steps.append(&mut other.steps);
    }

    pub fn pick_color(&mut self) -> String {
        let [r, g, b] = [(); 3].map(|()| self.random.next_in_range(0.0, 256.0) as u8);
        format!("rgba({r},{g},{b},{:.2})", self.random.next_in_range(self.alpha_range.0, self.alpha_range.1))
    }

    /// Returns a random origin for a square of `size` inside the canvas.
    pub fn pick_position(&mut self, size: f64) -> (f64, f64) {
        (self.random.next_in_range(0.0, self.width - size), self.random.next_in_range(0.0, self.height - size))
    }

    /// Assigns a random color to `style`, and returns a [random position](Self::pick_position) for a shape of `size`.
    pub fn set_random_color(&mut self, style: &str, size: f64) -> (f64, f64) {
        let color = self.pick_color();
        self.set(style, color);
        self.pick_position(size)
    }

    /// Sets the transform to a random rotation with its origin at (`x`, `y`).
    pub fn set_random_rotation(&mut self, x: f64, y: f64) {
        let (sin, cos) = self.random.next_in_range(0.0, TAU).sin_cos();
        self.call("setTransform", &[cos, sin, -sin, cos, x, y]);
    }

    /// Creates a gradient with evenly spaced random stops.
    pub fn create_gradient(&mut self, name: &str, method: &str, numbers: &[f64], stop_count: u32) {
        self.call_and_bind(name, method, numbers.into());
        self.with_target(name, |builder| {
            for stop in 0..stop_count {
                let arguments = json!([f64::from(stop) / f64::from(stop_count - 1), builder.pick_color()]);
                builder.call_with_json("addColorStop", arguments);
            }
        });
    }
}

pub fn to_reference(name: &str) -> Value {
    json!({"ref": name})
}
