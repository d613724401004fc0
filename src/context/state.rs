//! The context, and the drawing state that it saves and restores.

use crate::display::ClipHandle;
use crate::geometry::{Matrix, Path};
use crate::paint::{ImageSmoothingQuality, Style};
use crate::raster::RasterBackend;
use crate::style::{Color, CompositeOperation, Filter, LineCap, LineJoin};
#[cfg(feature = "text")]
use crate::text::{
    Direction, Font, FontKerning, FontStretch, FontVariantCaps, Language, Spacing, TextAlign, TextBaseline,
    TextRendering, TextShaper,
};
use std::fmt;
use std::sync::Arc;

/// Declares [`Context`] and [`State`] from one list of the drawing state, so that saving cannot miss a field.
macro_rules! drawing_state {
    (
        $(#[$context_doc:meta])*
        pub struct Context {$(
            $(#[$doc:meta])*
            $visibility:vis $name:ident: $type:ty = $initial:expr $(; with $feature:literal)?,
        )*}
    ) => {
        $(#[$context_doc])*
        pub struct Context {
            $($(#[$doc])* $(#[cfg(feature = $feature)])? $visibility $name: $type,)*
            pub(super) backend: RasterBackend,
            /// In device space, because points are transformed when they are added.
            pub(super) path: Path,
            /// Reused by `stroke_rect`, so that it does not allocate.
            pub(super) scratch_path: Path,
            pub(super) saved_states: Vec<State>,
            /// For each open layer, the length of `saved_states` when it opened. `restore` cannot go below the last.
            pub(super) layer_save_counts: Vec<usize>,
            #[cfg(feature = "text")]
            pub(super) text_shaper: TextShaper,
        }

        pub(super) struct State {
            $($(#[cfg(feature = $feature)])? $name: $type,)*
        }

        impl Context {
            pub(super) fn from_backend(backend: RasterBackend) -> Self {
                Self {
                    $($(#[cfg(feature = $feature)])? $name: $initial,)*
                    backend,
                    path: Path::default(),
                    scratch_path: Path::default(),
                    saved_states: Vec::new(),
                    layer_save_counts: Vec::new(),
                    #[cfg(feature = "text")]
                    text_shaper: TextShaper::default(),
                }
            }

            #[inline]
            fn clone_state(&self) -> State {
                State { $($(#[cfg(feature = $feature)])? $name: self.$name.clone(),)* }
            }

            #[inline]
            pub(super) fn set_state(&mut self, state: State) {
                $($(#[cfg(feature = $feature)])? { self.$name = state.$name; })*
            }

            /// Releases the path and the saved states, and gives every property its initial value.
            pub(super) fn reset_state(&mut self) {
                self.set_state(State { $($(#[cfg(feature = $feature)])? $name: $initial,)* });
                self.saved_states = Vec::new();
                self.layer_save_counts.clear();
                self.path = Path::default();
            }
        }
    };
}

drawing_state! {
    /// A canvas and its 2D context in one.
    ///
    /// Names are the standard's, in snake case. A property that cannot hold a bad value is a public field, and a
    /// number that browsers check has a getter and a setter. What a browser ignores is ignored, what it throws on
    /// returns an [`Error`](crate::Error), and nothing panics.
    ///
    /// Draws are recorded, and rendered on all cores. Reading pixels waits for them, which is why it
    /// takes `&mut self`.
    ///
    /// ```
    /// use scumble::{CompositeOperation, Context};
    ///
    /// let mut ctx = Context::new(100, 100)?;
    /// ctx.fill_style = "red".parse()?;
    /// ctx.fill_rect(0, 0, 60, 60);
    /// ctx.global_composite_operation = CompositeOperation::SourceIn;
    /// ctx.fill_style = "cyan".parse()?;
    /// ctx.fill_rect(40, 40, 60, 60);
    ///
    /// assert_eq!(ctx.pixel(50, 50), [0, 255, 255, 255]); // only the overlap is left
    /// assert_eq!(ctx.pixel(10, 10), [0, 0, 0, 0]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    #[doc(alias = "CanvasRenderingContext2D", alias = "Canvas", alias = "OffscreenCanvas")]
    pub struct Context {
        /// The colour, gradient or pattern that shapes are filled with. Initially black.
        #[doc(alias = "fillStyle")]
        pub fill_style: Style = Style::default(),
        /// The colour, gradient or pattern that shapes are stroked with. Initially black.
        #[doc(alias = "strokeStyle")]
        pub stroke_style: Style = Style::default(),
        /// How each draw combines with what is already there.
        #[doc(alias = "globalCompositeOperation")]
        pub global_composite_operation: CompositeOperation = CompositeOperation::SourceOver,
        /// The shape of a stroke's open ends.
        #[doc(alias = "lineCap")]
        pub line_cap: LineCap = LineCap::Butt,
        /// The shape of a stroke's corners.
        #[doc(alias = "lineJoin")]
        pub line_join: LineJoin = LineJoin::Miter,
        /// The colour of shadows. Initially transparent, so that there are none.
        #[doc(alias = "shadowColor")]
        pub shadow_color: Color = Color::TRANSPARENT,
        /// The CSS filter functions that each draw passes through.
        pub filter: Filter = Filter::NONE,
        /// Whether scaled images and patterns are interpolated. Initially true.
        #[doc(alias = "imageSmoothingEnabled")]
        pub image_smoothing_enabled: bool = true,
        /// The filter that interpolates them.
        #[doc(alias = "imageSmoothingQuality")]
        pub image_smoothing_quality: ImageSmoothingQuality = ImageSmoothingQuality::Low,
        /// The font, as in CSS. Initially `10px sans-serif`.
        pub font: Font = Font::default(); with "text",
        /// Which part of a string is placed at its x.
        #[doc(alias = "textAlign")]
        pub text_align: TextAlign = TextAlign::default(); with "text",
        /// Which line of a string is placed at its y.
        #[doc(alias = "textBaseline")]
        pub text_baseline: TextBaseline = TextBaseline::default(); with "text",
        /// The direction in which text runs.
        pub direction: Direction = Direction::default(); with "text",
        /// The language of text, which selects localized glyphs and fallback fonts.
        pub lang: Language = Language::default(); with "text",
        /// Space added after each character.
        #[doc(alias = "letterSpacing")]
        pub letter_spacing: Spacing = Spacing::default(); with "text",
        /// Space added between words.
        #[doc(alias = "wordSpacing")]
        pub word_spacing: Spacing = Spacing::default(); with "text",
        /// Whether the font's kerning is used.
        #[doc(alias = "fontKerning")]
        pub font_kerning: FontKerning = FontKerning::default(); with "text",
        /// How condensed or expanded a face to choose.
        #[doc(alias = "fontStretch")]
        pub font_stretch: FontStretch = FontStretch::default(); with "text",
        /// Small capitals and their relatives.
        #[doc(alias = "fontVariantCaps")]
        pub font_variant_caps: FontVariantCaps = FontVariantCaps::default(); with "text",
        /// What text layout should favour.
        #[doc(alias = "textRendering")]
        pub text_rendering: TextRendering = TextRendering::default(); with "text",

        pub(super) transform: Matrix = Matrix::IDENTITY,
        pub(super) clip: ClipHandle = ClipHandle::ROOT,
        pub(super) global_alpha: f64 = 1.0,
        pub(super) line_width: f64 = 1.0,
        pub(super) miter_limit: f64 = 10.0,
        pub(super) line_dash: Option<Arc<[f64]>> = None,
        pub(super) line_dash_offset: f64 = 0.0,
        pub(super) shadow_blur: f64 = 0.0,
        pub(super) shadow_offset_x: f64 = 0.0,
        pub(super) shadow_offset_y: f64 = 0.0,
    }
}

/// # Saving the state
impl Context {
    /// Pushes the properties, the transform and the clip onto a stack. The path and the pixels are not saved.
    ///
    /// ```
    /// let mut ctx = scumble::Context::new(100, 100)?;
    /// ctx.save();
    /// ctx.translate(50, 50);
    /// ctx.set_global_alpha(0.5);
    /// ctx.restore();
    /// assert_eq!((ctx.get_transform(), ctx.global_alpha()), (scumble::Matrix::IDENTITY, 1.0));
    /// # Ok::<(), scumble::Error>(())
    /// ```
    pub fn save(&mut self) {
        self.saved_states.push(self.clone_state());
    }

    /// Restores the last saved state, if there is one.
    pub fn restore(&mut self) {
        if self.saved_states.len() > self.layer_save_counts.last().copied().unwrap_or(0)
            && let Some(state) = self.saved_states.pop()
        {
            self.set_state(state);
        }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("width", &self.width()).field("height", &self.height()).finish_non_exhaustive()
    }
}
