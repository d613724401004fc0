//! Blurs, shadows and filters.

mod blur;
mod blur_pass;
mod buffer;
mod color_matrix;
mod kernel;
mod offscreen_image;
mod plan;
mod shadow;

pub(crate) use blur::Blur;
pub(crate) use offscreen_image::OffscreenImage;
pub(crate) use plan::{FilterPlan, MAX_FILTER_MARGIN, plan_shadow};
pub(crate) use shadow::{blur_rect, render_shadow_mask};
