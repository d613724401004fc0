//! Bounds planning for filters and shadows: the rectangle that each step reads and writes.

use super::blur::Blur;
use super::color_matrix::{ColorMatrix, apply_color_matrices};
use super::offscreen_image::OffscreenImage;
use crate::geometry::{PixelRect, Vector, vector};
use crate::style::{Filter, FilterFunction};
use crate::surface::AlphaMask;
use fearless_simd::Level;

/// The limit on how far an effect reads beyond the visible rectangle: three times a sigma of 512 pixels.
pub(crate) const MAX_FILTER_MARGIN: i32 = 1536;

/// The effects on one source, planned so that no step computes pixels that are transparent or not visible.
#[derive(Debug)]
pub(crate) struct FilterPlan {
    source_bounds: PixelRect,
    steps: Vec<Step>,
}

#[derive(Debug)]
struct Step {
    effect: Effect,
    output_bounds: PixelRect,
}

#[derive(Debug)]
enum Effect {
    ColorMatrices(Vec<ColorMatrix>),
    Blur(Blur),
    DropShadow {
        blur: Blur,
        color: u32,
    },
    /// The context's shadow, which is composited separately. It is the last step.
    Shadow(Blur),
}

impl FilterPlan {
    /// Plans the `visible` part of the effects on a source within `bounds`. `font_size` resolves lengths in `em`.
    pub fn new(filter: &Filter, font_size: f64, shadow: Option<Blur>, bounds: PixelRect, visible: PixelRect) -> Self {
        let mut plan = Self { source_bounds: bounds, steps: Vec::new() };
        filter.resolve_functions(font_size).for_each(|function| plan.push_function(function));
        plan.steps.extend(shadow.map(|blur| Step::new(Effect::Shadow(blur))));
        plan.source_bounds = plan_steps(&mut plan.steps, bounds, visible);

        // A shadow's offset can exceed the limit however small its blur is.
        for bounds in plan.steps.iter_mut().map(|step| &mut step.output_bounds).chain([&mut plan.source_bounds]) {
            if !is_within_size_limit(*bounds, visible) {
                *bounds = bounds.intersection(visible.inflate(MAX_FILTER_MARGIN));
            }
        }
        plan
    }

    /// Adjacent blurs merge into one step, as do adjacent colour matrices.
    fn push_function(&mut self, function: FilterFunction) {
        let last_effect = self.steps.last_mut().map(|step| &mut step.effect);
        let effect = match (function, last_effect) {
            (FilterFunction::Blur { sigma }, Some(Effect::Blur(blur))) => return blur.add_sigma(sigma),
            (FilterFunction::Blur { sigma }, _) => Effect::Blur(Blur::new(sigma, Vector::zero())),
            (FilterFunction::DropShadow { x, y, sigma, color }, _) => {
                Effect::DropShadow { blur: Blur::new(sigma, vector(x, y)), color: color.to_pixel(1.0) }
            }
            (_, Some(Effect::ColorMatrices(matrices))) => return matrices.extend(ColorMatrix::new(function)),
            _ => Effect::ColorMatrices(ColorMatrix::new(function).into_iter().collect()),
        };
        self.steps.push(Step::new(effect));
    }

    /// The rectangle in which the source must be drawn.
    pub fn get_source_bounds(&self) -> PixelRect {
        self.source_bounds
    }

    /// The part of an unbounded source that can affect `visible`, before the size limit.
    pub fn get_required_bounds(&self, visible: PixelRect) -> PixelRect {
        self.steps.iter().rfold(visible, |bounds, step| step.effect.map_bounds(bounds, Blur::get_source_bounds))
    }

    /// A rectangle that contains the visible part of the image that [`apply`](Self::apply) returns.
    pub fn get_image_bounds(&self) -> PixelRect {
        let last_step = self.steps.iter().rfind(|step| !matches!(step.effect, Effect::Shadow(_)));
        last_step.map_or(self.source_bounds, |step| step.output_bounds)
    }

    /// A rectangle that contains the shadow that [`apply`](Self::apply) returns. It is empty without a shadow.
    pub fn get_shadow_bounds(&self) -> PixelRect {
        match self.steps.last() {
            Some(&Step { effect: Effect::Shadow(_), output_bounds }) => output_bounds,
            _ => PixelRect::EMPTY,
        }
    }

    /// Returns the filtered image, and the alpha of its shadow.
    pub fn apply(&self, level: Level, mut image: OffscreenImage) -> (OffscreenImage, Option<AlphaMask>) {
        for &Step { ref effect, output_bounds } in &self.steps {
            let blur_alpha = |blur: Blur| {
                blur.apply(level, image.extract_alpha(level, blur.get_source_bounds(output_bounds)), output_bounds)
            };
            match *effect {
                Effect::ColorMatrices(ref matrices) => apply_color_matrices(level, &mut image.surface, matrices),
                Effect::Blur(blur) => image = blur.apply(level, image, output_bounds),
                Effect::DropShadow { blur, color } => {
                    image = image.composite_over_shadow(level, &blur_alpha(blur), color, output_bounds);
                }
                Effect::Shadow(blur) => {
                    let shadow = blur_alpha(blur);
                    return (image, Some(shadow));
                }
            }
        }
        (image, None)
    }
}

/// Plans the `visible` part of the shadow of a source within `bounds`.
///
/// Returns the blur after the size limit, the rectangle of the source that it reads, and the rectangle that it writes.
pub(crate) fn plan_shadow(blur: Blur, bounds: PixelRect, visible: PixelRect) -> (Blur, PixelRect, PixelRect) {
    let mut steps = [Step::new(Effect::Blur(blur))];
    let source_bounds = plan_steps(&mut steps, bounds, visible);
    let [Step { mut effect, output_bounds }] = steps;
    (effect.get_blur_mut().map_or(blur, |blur| *blur), source_bounds, output_bounds)
}

/// Sets the output bounds of `steps`, and returns the part of `bounds` that the first step reads.
///
/// If a buffer would exceed the size limit, the blurs are scaled down until their radii sum to
/// [`MAX_FILTER_MARGIN`]. The standard allows such a limit, and browsers have lower ones.
fn plan_steps(steps: &mut [Step], bounds: PixelRect, visible: PixelRect) -> PixelRect {
    let source_bounds = propagate_bounds(steps, bounds, visible);
    let mut buffer_bounds = steps.iter().map(|step| step.output_bounds).chain([source_bounds]);
    if buffer_bounds.all(|bounds| is_within_size_limit(bounds, visible)) {
        return source_bounds;
    }
    let total_radius: f64 = iter_blurs(steps).map(|blur| blur.get_radius()).sum();
    let scale = (f64::from(MAX_FILTER_MARGIN) / total_radius).min(1.0);
    iter_blurs(steps).for_each(|blur| blur.scale_sigma(scale));
    propagate_bounds(steps, bounds, visible)
}

/// A forward pass finds the pixels that can be non-transparent, and a backward pass those that are required.
fn propagate_bounds(steps: &mut [Step], bounds: PixelRect, visible: PixelRect) -> PixelRect {
    let mut dirty_rect = bounds;
    for step in &mut *steps {
        dirty_rect = step.effect.map_bounds(dirty_rect, Blur::get_output_bounds);
        step.output_bounds = dirty_rect;
    }
    let mut required_bounds = visible;
    for step in steps.iter_mut().rev() {
        step.output_bounds = step.output_bounds.intersection(required_bounds);
        required_bounds = step.effect.map_bounds(step.output_bounds, Blur::get_source_bounds);
    }
    bounds.intersection(required_bounds)
}

fn iter_blurs(steps: &mut [Step]) -> impl Iterator<Item = &mut Blur> {
    steps.iter_mut().filter_map(|step| step.effect.get_blur_mut())
}

/// Whether a buffer for `bounds` is no larger than `visible` with a margin of [`MAX_FILTER_MARGIN`].
fn is_within_size_limit(bounds: PixelRect, visible: PixelRect) -> bool {
    let limit = visible.inflate(MAX_FILTER_MARGIN);
    bounds.width() <= limit.width() && bounds.height() <= limit.height()
}

impl Step {
    fn new(effect: Effect) -> Self {
        Self { effect, output_bounds: PixelRect::EMPTY }
    }
}

impl Effect {
    /// Maps `bounds` through the effect, in the direction in which `map_blur` maps it through a blur.
    fn map_bounds(&self, bounds: PixelRect, map_blur: impl Fn(Blur, PixelRect) -> PixelRect) -> PixelRect {
        match *self {
            Self::ColorMatrices(_) => bounds,
            Self::Blur(blur) => map_blur(blur, bounds),
            Self::DropShadow { blur, .. } | Self::Shadow(blur) => bounds.union(map_blur(blur, bounds)),
        }
    }

    fn get_blur_mut(&mut self) -> Option<&mut Blur> {
        match self {
            Self::ColorMatrices(_) => None,
            Self::Blur(blur) | Self::DropShadow { blur, .. } | Self::Shadow(blur) => Some(blur),
        }
    }
}
