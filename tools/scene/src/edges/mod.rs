//! Edge error: the difference between a renderer's coverage and the exact area, on seeded random shapes.

mod reference_coverage;
mod shapes;

use crate::{Bitmap, Random, Scene};
use shapes::{Shape, ShapeGenerator};
use std::fmt;
use std::ops::Range;

/// The width and height of each case's canvas.
const CANVAS_SIZE: usize = 64;
const CASES_PER_KIND: usize = 20;
/// The coverage, in 1/255, that rounds to neither 0 nor 255.
const PARTIAL_COVERAGE: Range<f64> = 0.5..254.5;
/// An empty or full pixel counts as an edge pixel if its error exceeds this, in 1/255.
const INTERIOR_TOLERANCE: f64 = 2.5;

/// Kinds of shape whose errors are summarized together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Polygons, circles, rings and thin lines.
    Simple,
    /// Polygons and polylines that cover some points more than once.
    Overlapping,
    /// Béziers, ellipses and tiny circles that do not overlap themselves.
    Curved,
    /// Stroked Béziers with loops and sharp turns.
    Looping,
}

/// Shapes of one kind.
pub struct Kind {
    pub name: &'static str,
    pub group: Group,
    shapes: Vec<Shape>,
}

/// A drawing of one opaque shape, and the expected alpha of each pixel.
pub struct Case {
    pub scene: Scene,
    expected_coverage: Vec<f64>,
}

/// Generates the shapes of every kind from `seed`.
pub fn generate_shape_kinds(seed: u64) -> impl Iterator<Item = Kind> {
    let mut random = Random::new(seed);
    let generate_kind = move |(name, group, generate_shape): (_, _, ShapeGenerator)| Kind {
        name,
        group,
        shapes: (0..CASES_PER_KIND).map(|_| generate_shape(&mut random)).collect(),
    };
    shapes::GENERATORS.into_iter().map(generate_kind)
}

impl Kind {
    /// The reference coverage is slow to compute, so each case computes it lazily.
    pub fn into_cases(self) -> impl Iterator<Item = Case> {
        self.shapes.into_iter().map(move |Shape { actions, region, rule }| Case {
            scene: Scene::new(self.name, CANVAS_SIZE as u32, CANVAS_SIZE as u32, actions),
            expected_coverage: reference_coverage::compute_coverage(&region, rule),
        })
    }
}

impl Case {
    /// The error, in 1/255, of each edge pixel: those that are partly covered, and any others with a large error.
    pub fn compute_edge_errors(&self, actual: &Bitmap) -> impl Iterator<Item = f64> {
        self.expected_coverage.iter().zip(&actual.pixels).filter_map(|(expected, pixel)| {
            let error = (expected - f64::from(pixel[3])).abs();
            (PARTIAL_COVERAGE.contains(expected) || error > INTERIOR_TOLERANCE).then_some(error)
        })
    }
}

/// Statistics of a set of errors. Rounding alone gives a mean of 0.25.
#[derive(Clone, Copy, Debug)]
pub struct ErrorSummary {
    pub mean: f64,
    pub percentile_99: f64,
    pub max: f64,
}

impl ErrorSummary {
    /// # Panics
    /// If `errors` is empty.
    pub fn from_errors(mut errors: Vec<f64>) -> Self {
        errors.sort_by(f64::total_cmp);
        let count = errors.len();
        let mean = errors.iter().sum::<f64>() / count as f64;
        Self { mean, percentile_99: errors[count * 99 / 100], max: errors[count - 1] }
    }
}

impl fmt::Display for ErrorSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} / {:.0} / {:.0}", self.mean, self.percentile_99, self.max)
    }
}
