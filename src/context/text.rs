//! Drawing and measuring text.

use super::Context;
use super::compositing::StyleSlot;
use crate::display::Geometry;
use crate::number::{Number, are_all_finite};
use crate::stroke::StrokeStyle;
use crate::text::{Direction, Fonts, TextLine, TextMetrics, TextOptions};

/// # Text
/// A string is one line, and one draw however its glyphs overlap. These do not change the current path.
impl Context {
    /// Fills `text` in the current [`font`](Self::font). [`text_align`](Self::text_align) and
    /// [`text_baseline`](Self::text_baseline) select which part of it lies at `(x, y)`.
    ///
    /// ```
    /// let mut ctx = scumble::Context::new(200, 50)?;
    /// ctx.font = "bold 24px Arial, sans-serif".parse()?;
    /// ctx.text_align = scumble::TextAlign::Center;
    /// ctx.fill_text("Hello, world", 100, 32);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    #[doc(alias = "fillText")]
    pub fn fill_text(&mut self, text: impl AsRef<str>, x: impl Number, y: impl Number) {
        self.draw_text(StyleSlot::Fill, text.as_ref(), [x.get(), y.get(), f64::MAX]);
    }

    /// Fills `text`, condensed to `max_width` if it is wider. A width that is not positive draws nothing.
    pub fn fill_text_with_max_width(
        &mut self,
        text: impl AsRef<str>,
        x: impl Number,
        y: impl Number,
        max_width: impl Number,
    ) {
        self.draw_text(StyleSlot::Fill, text.as_ref(), [x.get(), y.get(), max_width.get()]);
    }

    /// Strokes `text`, placed as by [`fill_text`](Self::fill_text). Colour emoji are drawn whole.
    #[doc(alias = "strokeText")]
    pub fn stroke_text(&mut self, text: impl AsRef<str>, x: impl Number, y: impl Number) {
        self.draw_text(StyleSlot::Stroke, text.as_ref(), [x.get(), y.get(), f64::MAX]);
    }

    /// Strokes `text`, condensed to `max_width` if it is wider. A width that is not positive draws nothing.
    pub fn stroke_text_with_max_width(
        &mut self,
        text: impl AsRef<str>,
        x: impl Number,
        y: impl Number,
        max_width: impl Number,
    ) {
        self.draw_text(StyleSlot::Stroke, text.as_ref(), [x.get(), y.get(), max_width.get()]);
    }

    /// Measures `text` as it would be drawn. This takes `&mut self` to cache the shaped words.
    ///
    /// ```
    /// let mut ctx = scumble::Context::new(0, 0)?;
    /// ctx.set_fonts(scumble::Fonts::without_system());
    /// ctx.font = "100px Arial".parse()?;
    /// assert_eq!(ctx.measure_text("Hg").width.round(), 128.0);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    #[doc(alias = "measureText")]
    pub fn measure_text(&mut self, text: impl AsRef<str>) -> TextMetrics {
        let line = self.layout_line(text.as_ref());
        line.compute_metrics(line.get_anchor(self.text_align, self.text_baseline))
    }

    /// The fonts that text is drawn in, to register more with or to share. Initially the system's.
    pub fn fonts(&self) -> &Fonts {
        &self.text_shaper.fonts
    }

    /// Replaces the fonts. They are not part of the drawing state, so `restore` and `reset` do not change them.
    pub fn set_fonts(&mut self, fonts: Fonts) {
        self.text_shaper.clear();
        self.text_shaper.fonts = fonts;
    }
}

impl Context {
    fn layout_line(&mut self, text: &str) -> TextLine {
        let options = TextOptions {
            letter_spacing: self.letter_spacing,
            word_spacing: self.word_spacing,
            kerning: self.font_kerning,
            stretch: self.font_stretch,
            caps: self.font_variant_caps,
            rendering: self.text_rendering,
            language: self.lang.clone(),
        };
        self.text_shaper.layout_line(text, &self.font, &options, self.direction == Direction::Rtl)
    }

    fn draw_text(&mut self, slot: StyleSlot, text: &str, arguments @ [x, y, max_width]: [f64; 3]) {
        if text.is_empty() || !are_all_finite(arguments) || max_width <= 0.0 {
            return;
        }
        let line = self.layout_line(text);
        let anchor = line.get_anchor(self.text_align, self.text_baseline);
        let x_scale = if line.run.advance() > max_width { max_width / line.run.advance() } else { 1.0 };
        let condensed_transform = self.transform.translate(x, y).scale(x_scale, 1);
        let stroke = (slot == StyleSlot::Stroke)
            .then(|| StrokeStyle { transform: condensed_transform, ..self.get_stroke_style() });
        let transform = &condensed_transform.translate(-anchor.x, -anchor.y);
        if transform.is_finite() {
            self.draw(&Geometry::Glyphs { run: &line.run, transform, stroke: stroke.as_ref() }, slot);
        }
    }
}
