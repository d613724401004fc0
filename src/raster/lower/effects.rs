//! Shadows and filters, as prepare jobs.

use super::DrawCoverage;
use crate::display::{Effects, Shadow};
use crate::geometry::{PixelRect, Vector};
use crate::raster::clip::ClipRegion;
use crate::raster::command::{BatchSlot, CommandList, CompositeParams, Paint};
use crate::raster::coverage::{Shape, rasterize};
use crate::raster::filter::{Blur, FilterPlan, blur_rect, plan_shadow, render_shadow_mask};
use crate::raster::prepare::{Job, JobOutput};
use crate::raster::renderer::Renderer;
use crate::style::CompositeOperation;
use crate::surface::AlphaMask;

/// Below this standard deviation, the pixel grid shows in a blur, so an analytic rectangle would differ from other shapes.
const MIN_ANALYTIC_BLUR_SIGMA: f64 = 2.0;
/// A job for more bytes than this runs at once, divided among all threads, instead of as one task.
const MAX_DEFERRED_BYTES: usize = 1 << 18;
/// The cost of a job beside that of its pixels, and the cost of each byte that it blurs or filters.
const JOB_COST: usize = 4000;
const COST_PER_BYTE: usize = 4;

fn to_blur(shadow: &Shadow) -> Blur {
    Blur::new(shadow.sigma, shadow.offset)
}

pub(super) fn plan_effects(effects: &Effects, bounds: PixelRect, clip_bounds: PixelRect) -> FilterPlan {
    FilterPlan::new(&effects.filter, effects.font_size, effects.shadow.as_ref().map(to_blur), bounds, clip_bounds)
}

/// The part of a source within `bounds` that can affect the pixels of `clip_bounds`.
#[inline]
pub(super) fn get_source_bounds(bounds: PixelRect, clip_bounds: PixelRect, effects: Option<&Effects>) -> PixelRect {
    match effects {
        None => bounds.intersection(clip_bounds),
        Some(Effects { filter, shadow: Some(shadow), .. }) if filter.is_none() => {
            let (_, shadow_source, _) = plan_shadow(to_blur(shadow), bounds, clip_bounds);
            bounds.intersection(clip_bounds).union(shadow_source)
        }
        Some(effects) => plan_effects(effects, bounds, clip_bounds).get_source_bounds(),
    }
}

#[inline(never)]
pub(super) fn record_with_effects(
    renderer: &mut Renderer,
    coverage: DrawCoverage<'_>,
    paint: Paint,
    params: CompositeParams<'_>,
    effects: &Effects,
) {
    if let Some(shadow) = &effects.shadow
        && effects.filter.is_none()
    {
        record_shadow(renderer, coverage, &paint, params, shadow);
        return coverage.record(renderer, paint, params);
    }
    // Browsers apply the alpha before the filter, which shows where a shape overlaps its own drop shadow.
    let plan = plan_effects(effects, coverage.get_bounds(), params.clip.bounds);
    let content = create_offscreen(renderer, coverage, paint, params.alpha, plan.get_source_bounds());
    record_filter_job(renderer, content, plan, CompositeParams { alpha: 1.0, ..params }, effects);
}

/// Composites the commands of `content` as one source, with `effects`.
pub(super) fn record_offscreen(
    renderer: &mut Renderer,
    content: Renderer,
    params: CompositeParams<'_>,
    effects: &Effects,
) {
    let plan = plan_effects(effects, content.get_content_bounds(), params.clip.bounds);
    record_filter_job(renderer, content, plan, params, effects);
}

fn record_filter_job(
    renderer: &mut Renderer,
    content: Renderer,
    plan: FilterPlan,
    params: CompositeParams<'_>,
    effects: &Effects,
) {
    let level = renderer.level;
    let image_bounds = plan.get_image_bounds();
    let shadow_bounds = plan.get_shadow_bounds();
    let byte_count = 4 * content.get_content_bounds().pixel_count().max(image_bounds.pixel_count())
        + shadow_bounds.pixel_count()
        + content.list.byte_count;
    let job = Box::new(move || {
        let (image, shadow) = plan.apply(level, content.into_image());
        JobOutput { mask: shadow.unwrap_or_else(|| AlphaMask::new(PixelRect::EMPTY)), image: Some(Box::new(image)) }
    });
    let slot = push_job(&mut renderer.list, job, byte_count);
    if let Some(shadow) = &effects.shadow {
        renderer.list.push_mask(shadow_bounds, Paint::Color(shadow.color), params, |_, _| slot);
    }
    renderer.list.push_image(image_bounds, slot, params);
}

fn record_shadow(
    renderer: &mut Renderer,
    coverage: DrawCoverage<'_>,
    paint: &Paint,
    params: CompositeParams<'_>,
    shadow: &Shadow,
) {
    let level = renderer.level;
    let clip_bounds = params.clip.bounds;
    let uniform_alpha = match paint {
        Paint::Color(color) => Some(f32::from(color.to_rgba8()[3]) / 255.0),
        Paint::Shader(shader) => shader.is_opaque().then_some(1.0),
    };
    let params = CompositeParams { alpha: params.alpha * uniform_alpha.unwrap_or(1.0), ..params };
    let shadow_paint = Paint::Color(shadow.color);

    // With a uniform alpha only the shape matters, and translating a shape is exact at any distance.
    let translated_shape = match coverage {
        DrawCoverage::Shape(shape) if uniform_alpha.is_some() => Some(shape.translate(shadow.offset)),
        _ => None,
    };
    let (coverage, blur) = match &translated_shape {
        None => (coverage, to_blur(shadow)),
        Some(shape) if shadow.sigma == 0.0 => return DrawCoverage::Shape(shape).record(renderer, shadow_paint, params),
        Some(shape) => (DrawCoverage::Shape(shape), Blur::new(shadow.sigma, Vector::zero())),
    };
    let bounds = coverage.get_bounds();
    if let Some(Shape::Rect(rect)) = translated_shape
        && let sigma @ MIN_ANALYTIC_BLUR_SIGMA.. = shadow.sigma
    {
        return renderer.list.push_mask(blur.get_output_bounds(bounds), shadow_paint, params, |list, visible_rect| {
            push_job(list, Box::new(move || blur_rect(rect, sigma, visible_rect).into()), visible_rect.pixel_count())
        });
    }

    let (_, source_rect, shadow_bounds) = plan_shadow(blur, bounds, clip_bounds);
    let mut input_byte_count = 0;
    let compute_alpha: Job = match coverage {
        _ if uniform_alpha.is_none() => {
            let content = create_offscreen(renderer, coverage, paint.clone(), 1.0, source_rect);
            input_byte_count = content.list.byte_count;
            Box::new(move || content.into_image().extract_alpha(level, source_rect).into())
        }
        DrawCoverage::Shape(shape) => {
            input_byte_count = shape.estimate_byte_size(source_rect);
            let shape = shape.to_owned_shape();
            Box::new(move || rasterize(level, &shape.as_shape(), source_rect).into())
        }
        DrawCoverage::Mask { create_job, .. } => create_job(source_rect),
    };
    let byte_count = source_rect.pixel_count().max(shadow_bounds.pixel_count()) + input_byte_count;
    renderer.list.push_mask(shadow_bounds, shadow_paint, params, |list, _| {
        let job = move || render_shadow_mask(level, blur, bounds, clip_bounds, |_| compute_alpha().mask).into();
        push_job(list, Box::new(job), byte_count)
    });
}

/// A renderer that holds only the part of one draw that is within `bounds`.
fn create_offscreen(
    parent: &Renderer,
    coverage: DrawCoverage<'_>,
    paint: Paint,
    alpha: f32,
    bounds: PixelRect,
) -> Renderer {
    let mut renderer = Renderer::new_offscreen(bounds, parent.level);
    let params = CompositeParams { operation: CompositeOperation::SourceOver, alpha, clip: &ClipRegion::new(bounds) };
    coverage.record(&mut renderer, paint, params);
    renderer
}

/// `byte_count` measures both the memory of `job` and its work.
fn push_job(list: &mut CommandList, job: Job, byte_count: usize) -> BatchSlot {
    if byte_count <= MAX_DEFERRED_BYTES {
        return list.push_job(job, JOB_COST + byte_count * COST_PER_BYTE, byte_count);
    }
    let output = job();
    list.push_job(Box::new(move || output), 0, byte_count)
}
