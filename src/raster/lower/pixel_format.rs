//! Adapts draws to a canvas that is opaque or in Display P3. Everything below this sees only channel values.

use super::RasterBackend;
use crate::display::{ClipHandle, Compositing, Draw, Effects, Geometry, Shadow};
use crate::geometry::PixelRect;
use crate::paint::Style;
use crate::raster::command::Paint;
use crate::raster::composite::is_unbounded;
use crate::raster::coverage::Shape;
use crate::style::{Color, ColorSpace, CompositeOperation};

/// What the pixels of a canvas mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PixelFormat {
    pub color_space: ColorSpace,
    /// Whether alpha is fixed at 1. That does not apply to layers.
    pub is_opaque: bool,
}

impl RasterBackend {
    #[inline(never)]
    pub(super) fn draw_adapted(&mut self, draw: &Draw<'_>) {
        let encoded_style;
        let effects = draw.effects.map(|effects| self.encode_effects(effects.clone()));
        let mut draw = Draw { effects: effects.as_ref(), ..*draw };
        let mut erased_bounds = None;
        if self.is_target_opaque() {
            draw.compositing = adapt_to_opaque_destination(draw.compositing);
            if let Some(compositing) = replace_erasure_with_black(&draw) {
                draw = Draw { style: &Style::Color(Color::BLACK), compositing, ..draw };
            } else if can_lower_alpha(draw.compositing.operation) {
                erased_bounds = Some(self.compute_affected_bounds(&draw));
            }
        }
        if let &Style::Color(color) = draw.style
            && self.format.color_space != ColorSpace::Srgb
        {
            encoded_style = Style::Color(self.encode_color(color));
            draw.style = &encoded_style;
        }
        self.lower_draw(&draw);
        if let Some(bounds) = erased_bounds {
            self.fill_with_black(bounds, CompositeOperation::DestinationOver);
        }
    }

    pub(super) fn open_adapted_layer(&mut self, compositing: Compositing, effects: Option<Effects>) -> ClipHandle {
        let compositing = if self.is_target_opaque() { adapt_to_opaque_destination(compositing) } else { compositing };
        self.open_layer(compositing, effects.map(|effects| self.encode_effects(effects)))
    }

    pub(super) fn close_adapted_layer(&mut self, is_kept: bool) {
        let compositing = self.layers.last().map(|layer| layer.compositing);
        self.close_layer(is_kept);
        if let Some(compositing) = compositing
            && is_kept
            && self.is_target_opaque()
            && can_lower_alpha(compositing.operation)
        {
            self.fill_with_black(self.get_clip_bounds(compositing), CompositeOperation::DestinationOver);
        }
    }

    /// Composites opaque black on the pixels of `bounds`, whatever the clip.
    pub(super) fn fill_with_black(&mut self, bounds: PixelRect, operation: CompositeOperation) {
        let params = super::resolve_clip(&self.clips, Compositing { operation, alpha: 1.0, clip: ClipHandle::ROOT });
        self.renderer.list.push_shape(&Shape::Rect(bounds.to_bounds()), Paint::Color(Color::BLACK), params);
        self.renderer.end_draw();
    }

    fn is_target_opaque(&self) -> bool {
        self.format.is_opaque && self.layers.is_empty()
    }

    /// Remembers the last color, because a conversion takes several times as long as a small draw.
    fn encode_color(&mut self, color: Color) -> Color {
        match self.last_encoded_color {
            Some([last, encoded]) if last == color => encoded,
            _ => self.last_encoded_color.insert([color, color.to_encoded(self.format.color_space)])[1],
        }
    }

    fn encode_effects(&self, effects: Effects) -> Effects {
        let color_space = self.format.color_space;
        if color_space == ColorSpace::Srgb {
            return effects;
        }
        Effects {
            filter: effects.filter.to_encoded(effects.font_size, color_space),
            shadow: effects.shadow.map(|shadow| Shadow { color: shadow.color.to_encoded(color_space), ..shadow }),
            ..effects
        }
    }

    /// A rectangle outside which `draw` changes no pixel.
    fn compute_affected_bounds(&self, draw: &Draw<'_>) -> PixelRect {
        let clip_bounds = self.get_clip_bounds(draw.compositing);
        let bounds = match *draw.geometry {
            _ if draw.effects.is_some() || is_unbounded(draw.compositing.operation) => return clip_bounds,
            Geometry::Rect { from, to } => Shape::from_rect(from, to, draw.transform).bounds(),
            Geometry::Fill { path, transform, rule } => Shape::from_fill(path, transform, rule).bounds(),
            Geometry::Stroke { path, transform, stroke } => Shape::from_stroke(path, transform, stroke).bounds(),
            Geometry::Image { source, transform, .. } => Shape::from_rect(source.min, source.max, transform).bounds(),
            #[cfg(feature = "text")]
            Geometry::Glyphs { .. } => return clip_bounds,
        };
        // Lowering may snap an edge to the next pixel.
        PixelRect::from_bounds_round_out(bounds).inflate(1).intersection(clip_bounds)
    }
}

/// The equivalent for a destination alpha of 1 that does not read that alpha, which a shadow may have just lowered.
fn adapt_to_opaque_destination(compositing: Compositing) -> Compositing {
    use CompositeOperation::*;
    let (operation, alpha) = match compositing.operation {
        SourceIn => (Copy, compositing.alpha),
        SourceOut => (Copy, 0.0),
        SourceAtop => (SourceOver, compositing.alpha),
        DestinationAtop => (DestinationIn, compositing.alpha),
        Xor => (DestinationOut, compositing.alpha),
        _ => return compositing,
    };
    Compositing { operation, alpha, ..compositing }
}

fn can_lower_alpha(operation: CompositeOperation) -> bool {
    is_unbounded(operation) || operation == CompositeOperation::DestinationOut
}

/// Erasing a rectangle from an opaque canvas is painting it black, which takes one pass and occludes earlier draws.
fn replace_erasure_with_black(draw: &Draw<'_>) -> Option<Compositing> {
    let Draw { geometry: Geometry::Rect { .. }, style: Style::Color(color), effects: None, compositing, .. } = *draw
    else {
        return None;
    };
    let alpha = compositing.alpha * f32::from(color.to_rgba8()[3]) / 255.0;
    (compositing.operation == CompositeOperation::DestinationOut)
        .then_some(Compositing { alpha, ..Compositing::from_clip(compositing.clip) })
}
