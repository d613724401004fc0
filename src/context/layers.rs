//! Layers.

use super::Context;
use crate::display::Backend;
use crate::error::{Error, ErrorKind, Result};
use crate::style::{Color, CompositeOperation, Filter};

/// Each open layer is a frame of the caller's stack, and may be as large as the canvas.
const MAX_LAYER_DEPTH: usize = 128;

/// # Layers
impl Context {
    /// Makes one source of all that `draw` draws, and composites it once.
    ///
    /// The operator, alpha, shadow, filter and clip that are in force apply to the finished layer, as they do to any
    /// draw, and under a singular transform it is not drawn. Inside it they start from their initial values,
    /// and the rest of the state carries over. Afterwards the state is as it was before, and
    /// [`restore`](Self::restore) cannot reach past the start of the layer. Layers nest.
    ///
    /// A layer keeps what is within 1,536 pixels of the canvas, and what would cast a shadow onto it from as far away as
    /// a canvas can be large.
    ///
    /// Reading, putting and exporting pixels see only the canvas beneath any open layers. [`reset`](Self::reset) and
    /// [`resize`](Self::resize) discard those layers, and later draws go straight to the canvas.
    ///
    /// ```
    /// use scumble::{CompositeOperation, Context};
    ///
    /// let mut ctx = Context::new(100, 100)?;
    /// ctx.fill_rect(25, 0, 50, 100);
    /// ctx.global_composite_operation = CompositeOperation::SourceIn;
    /// ctx.layer(|ctx| {
    ///     ctx.fill_style = "red".parse()?;
    ///     ctx.fill_rect(0, 0, 100, 50);
    ///     ctx.fill_style = "blue".parse()?;
    ///     ctx.fill_rect(0, 50, 100, 50);
    ///     Ok(())
    /// })?;
    /// // Both colours are masked. Without the layer, each fill would have erased the other's half.
    /// assert_eq!((ctx.pixel(50, 25), ctx.pixel(50, 75)), ([255, 0, 0, 255], [0, 0, 255, 255]));
    /// assert_eq!(ctx.pixel(10, 25), [0, 0, 0, 0]);
    /// # Ok::<(), scumble::Error>(())
    /// ```
    ///
    /// # Errors
    /// If 128 layers are open already, or `draw` fails. The layer is then discarded, as it is if `draw` panics.
    #[doc(alias = "beginLayer", alias = "endLayer")]
    pub fn layer(&mut self, draw: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let depth = self.open_layer()?;
        let mut guard = LayerGuard { context: self, depth, is_kept: false };
        let result = draw(guard.context);
        guard.is_kept = result.is_ok();
        result
    }
}

/// Closes a layer on return, and also when its closure panics.
struct LayerGuard<'a> {
    context: &'a mut Context,
    depth: usize,
    is_kept: bool,
}

impl Drop for LayerGuard<'_> {
    fn drop(&mut self) {
        // A reset within the closure has already discarded the layer.
        if self.context.layer_save_counts.len() > self.depth {
            self.context.close_layer(self.is_kept);
        }
    }
}

impl Context {
    /// Returns the number of layers that were open before.
    fn open_layer(&mut self) -> Result<usize> {
        let depth = self.layer_save_counts.len();
        if depth == MAX_LAYER_DEPTH {
            let message = format!("cannot open a layer: {depth} are open, which is the maximum nesting depth");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.save();
        self.layer_save_counts.push(self.saved_states.len());
        self.clip = self.backend.push_layer(self.get_compositing(), self.get_effects());
        self.global_composite_operation = CompositeOperation::SourceOver;
        self.global_alpha = 1.0;
        self.shadow_color = Color::TRANSPARENT;
        self.shadow_blur = 0.0;
        self.shadow_offset_x = 0.0;
        self.shadow_offset_y = 0.0;
        self.filter = Filter::NONE;
        Ok(depth)
    }

    fn close_layer(&mut self, is_kept: bool) {
        if let Some(save_count) = self.layer_save_counts.pop() {
            self.saved_states.truncate(save_count);
            self.restore();
            // Like any other draw, a layer is skipped under a singular transform.
            self.backend.pop_layer(is_kept && !self.transform.is_singular());
        }
    }
}
