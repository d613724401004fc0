//! Layers. One without effects is a buffer in each band. A filter or a shadow reads across bands, so it needs a renderer
//! of its own.

use super::effects::{get_source_bounds, plan_effects, record_offscreen};
use super::{RasterBackend, resolve_clip};
use crate::display::{ClipHandle, Compositing, Effects};
use crate::geometry::PixelRect;
use crate::raster::clip::ClipRegion;
use crate::raster::command::CompositeParams;
use crate::raster::filter::MAX_FILTER_MARGIN;
use crate::raster::renderer::Renderer;
use crate::style::CompositeOperation;
use crate::surface::check_size;

pub(super) struct OpenLayer {
    pub compositing: Compositing,
    bounds: PixelRect,
    /// The layer's effects, and the renderer that it replaced.
    offscreen: Option<Box<(Effects, Renderer)>>,
}

impl RasterBackend {
    pub(super) fn open_layer(&mut self, compositing: Compositing, effects: Option<Effects>) -> ClipHandle {
        let mut bounds = self.get_clip_bounds(compositing);
        let offscreen = match effects {
            None => {
                self.renderer.list.push_layer();
                None
            }
            Some(effects) => {
                bounds = self.get_offscreen_bounds(bounds, &effects);
                let mut renderer = Renderer::new_offscreen(bounds, self.renderer.level);
                if has_alpha_before_filter(compositing, &effects) {
                    renderer.list.push_layer();
                }
                Some(Box::new((effects, std::mem::replace(&mut self.renderer, renderer))))
            }
        };
        self.layers.push(OpenLayer { compositing, bounds, offscreen });
        self.clips.truncate(compositing.clip.0 + 1);
        self.clips.push(ClipRegion::new(bounds));
        ClipHandle(self.clips.len() - 1)
    }

    pub(super) fn close_layer(&mut self, is_kept: bool) {
        let Some(OpenLayer { compositing, bounds, offscreen }) = self.layers.pop() else { return };
        let mut params = resolve_clip(&self.clips, compositing);
        match offscreen {
            None if is_kept => self.renderer.list.pop_layer(params),
            None => {
                let params = CompositeParams { operation: CompositeOperation::SourceOver, alpha: 0.0, ..params };
                self.renderer.list.pop_layer(params);
            }
            Some(offscreen) => {
                let (effects, parent) = *offscreen;
                let mut content = std::mem::replace(&mut self.renderer, parent);
                if has_alpha_before_filter(compositing, &effects) {
                    let clip = &ClipRegion::new(bounds);
                    content.list.pop_layer(CompositeParams {
                        operation: CompositeOperation::SourceOver,
                        clip,
                        ..params
                    });
                    params.alpha = 1.0;
                }
                if is_kept {
                    record_offscreen(&mut self.renderer, content, params, &effects);
                }
            }
        }
        self.renderer.end_draw();
    }

    /// The renderer of the canvas itself, beneath any open layers.
    pub(super) fn get_canvas_renderer(&mut self) -> &mut Renderer {
        let outermost = self.layers.iter_mut().find_map(|layer| layer.offscreen.as_deref_mut());
        outermost.map_or(&mut self.renderer, |(_, parent)| parent)
    }

    /// The part of a layer that can affect `clip_bounds`. Only the part of it that is drawn on will be allocated.
    fn get_offscreen_bounds(&self, clip_bounds: PixelRect, effects: &Effects) -> PixelRect {
        let near_bounds = get_source_bounds(self.bounds.inflate(MAX_FILTER_MARGIN), clip_bounds, Some(effects));
        // A shadow or a drop shadow may come from farther away than the margin, if a surface can span the distance.
        let plan = plan_effects(effects, PixelRect::from_size(0, 0).inflate(1 << 29), clip_bounds);
        let bounds = near_bounds.union(plan.get_required_bounds(clip_bounds));
        if check_size("a layer", bounds.width() as u64, bounds.height() as u64).is_ok() { bounds } else { near_bounds }
    }
}

/// As for any draw, the alpha applies before the filter. That takes an inner layer, around all of the content.
fn has_alpha_before_filter(compositing: Compositing, effects: &Effects) -> bool {
    compositing.alpha < 1.0 && !effects.filter.is_none()
}
