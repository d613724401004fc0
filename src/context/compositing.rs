//! Combines geometry with the drawing state into a [`Draw`].

use super::Context;
use crate::display::{Backend, Compositing, Draw, Effects, Geometry, Shadow};
use crate::geometry::{Matrix, Vector, vector};
use crate::paint::Style;
use crate::style::{Color, CompositeOperation};
use crate::surface::{Image, ImageData};

/// The source of `clear_rect` and of the `clear` operator.
pub(super) const OPAQUE_STYLE: &Style = &Style::Color(Color::BLACK);

/// Selects `fill_style` or `stroke_style`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StyleSlot {
    Fill,
    Stroke,
}

impl Context {
    /// Draws `geometry` with the current state. Browsers skip every draw under a singular transform.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn draw(&mut self, geometry: &Geometry<'_>, slot: StyleSlot) {
        if self.transform.is_singular() {
            return;
        }
        if self.has_effects() || self.is_clear_operation() {
            return self.draw_with_effects(geometry, slot);
        }
        self.send_draw(geometry, slot, None);
    }

    /// Also handles the `clear` operator, to keep both rare cases out of the inlined path.
    #[inline(never)]
    fn draw_with_effects(&mut self, geometry: &Geometry<'_>, slot: StyleSlot) {
        let effects = self.get_effects();
        if let Geometry::Image { source, transform, .. } = *geometry
            && self.is_clear_operation()
        {
            // An opaque pixel, stretched over the same rectangle, has the same edges as the image.
            let data = ImageData::from_vec(1, 1, vec![u8::MAX; 4]).expect("one pixel is four bytes");
            let image = &Image::from(&data);
            let transform: &Matrix =
                &transform.translate(source.min.x, source.min.y).scale(source.width(), source.height());
            let source = image.surface().bounds().to_bounds();
            return self.send_draw(&Geometry::Image { image, source, transform }, slot, effects.as_ref());
        }
        self.send_draw(geometry, slot, effects.as_ref());
    }

    #[cfg_attr(optimized, inline(always))]
    fn send_draw(&mut self, geometry: &Geometry<'_>, slot: StyleSlot, effects: Option<&Effects>) {
        let compositing = self.get_compositing();
        let style = match slot {
            _ if self.is_clear_operation() => OPAQUE_STYLE,
            StyleSlot::Fill => &self.fill_style,
            StyleSlot::Stroke => &self.stroke_style,
        };
        let smoothing = self.image_smoothing_enabled.then_some(self.image_smoothing_quality);
        self.backend.draw(&Draw { geometry, style, transform: &self.transform, smoothing, compositing, effects });
    }

    /// `clear` is `destination-out` with an opaque source, whatever the style, alpha and shadow color.
    #[cfg_attr(optimized, inline(always))]
    fn is_clear_operation(&self) -> bool {
        self.global_composite_operation == CompositeOperation::Clear
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn get_compositing(&self) -> Compositing {
        if self.is_clear_operation() {
            return Compositing { operation: CompositeOperation::DestinationOut, alpha: 1.0, clip: self.clip };
        }
        Compositing { operation: self.global_composite_operation, alpha: self.global_alpha as f32, clip: self.clip }
    }

    pub(super) fn get_effects(&self) -> Option<Effects> {
        #[cfg(feature = "text")]
        let font_size = self.font.size();
        // The size of the default font, `10px sans-serif`.
        #[cfg(not(feature = "text"))]
        let font_size = 10.0;
        let color = if self.is_clear_operation() { Color::BLACK } else { self.shadow_color };
        let shadow = Shadow { color, sigma: self.shadow_blur / 2.0, offset: self.get_shadow_offset() };
        let shadow = self.has_shadow().then_some(shadow);
        self.has_effects().then(|| Effects { filter: self.filter.clone(), font_size, shadow })
    }

    #[cfg_attr(optimized, inline(always))]
    fn has_effects(&self) -> bool {
        !self.filter.is_none() || self.has_shadow()
    }

    #[cfg_attr(optimized, inline(always))]
    fn has_shadow(&self) -> bool {
        self.shadow_color.to_rgba8()[3] > 0 && (self.shadow_blur > 0.0 || self.get_shadow_offset() != Vector::zero())
    }

    #[cfg_attr(optimized, inline(always))]
    fn get_shadow_offset(&self) -> Vector {
        vector(self.shadow_offset_x, self.shadow_offset_y)
    }
}
