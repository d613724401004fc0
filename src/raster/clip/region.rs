//! A clip as geometry.

use crate::geometry::PixelRect;
use crate::raster::coverage::{AnalyticShape, Outlines, OwnedShape, Shape};
use std::sync::{Arc, OnceLock};

/// The intersection of the shapes that have been clipped to.
#[derive(Clone)]
pub(crate) struct ClipRegion {
    pub bounds: PixelRect,
    /// `None` if the coverage is full throughout `bounds`, which needs no allocation.
    pub mask: Option<Arc<ClipMask>>,
}

/// One shape in a chain of clips with partial coverage. The coverage is the product along the chain.
pub(crate) struct ClipMask {
    pub(super) parent: Option<Arc<ClipMask>>,
    /// The number of masks from the root to this one.
    pub(super) chain_length: usize,
    /// Its position in the backend's clip stack. A mask is never used again once another has the same or a lower one.
    pub(super) stack_index: usize,
    pub(super) bounds: PixelRect,
    /// A rectangle in which the whole chain's coverage is known to be full.
    pub opaque_rect: PixelRect,
    pub(super) shape: ClipShape,
}

pub(super) enum ClipShape {
    Analytic(AnalyticShape),
    /// The first band that needs the outline builds it.
    Path(Box<(OwnedShape, OnceLock<Outlines>)>),
}

impl ClipRegion {
    pub const fn new(bounds: PixelRect) -> Self {
        Self { bounds, mask: None }
    }

    pub fn intersect_shape(&self, shape: &Shape<'_>, stack_index: usize) -> Self {
        let bounds = shape.get_pixel_bounds(self.bounds);
        if bounds.is_empty() {
            return Self::new(PixelRect::EMPTY);
        }
        let analytic_shape = AnalyticShape::from_shape(shape, bounds);
        let opaque_rect = analytic_shape.map_or(PixelRect::EMPTY, |shape| shape.get_opaque_rect(bounds, bounds));
        let parent = self.mask.clone().filter(|parent| !parent.opaque_rect.contains(bounds));
        if opaque_rect == bounds {
            return Self { bounds, mask: parent };
        }
        let mask = ClipMask {
            chain_length: parent.as_ref().map_or(0, |parent| parent.chain_length) + 1,
            stack_index,
            bounds,
            opaque_rect: parent.as_ref().map_or(opaque_rect, |parent| parent.opaque_rect.intersection(opaque_rect)),
            shape: match analytic_shape {
                Some(shape) => ClipShape::Analytic(shape),
                None => ClipShape::Path(Box::new((shape.to_owned_shape(), OnceLock::new()))),
            },
            parent,
        };
        Self { bounds, mask: Some(Arc::new(mask)) }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn is_identical_to(&self, other: &Self) -> bool {
        self.bounds == other.bounds && self.mask.as_ref().map(Arc::as_ptr) == other.mask.as_ref().map(Arc::as_ptr)
    }

    /// An estimate of the memory that its innermost shape holds once its outline has been built.
    pub fn estimate_byte_size(&self) -> usize {
        self.mask.as_ref().map_or(0, |mask| match &mask.shape {
            ClipShape::Analytic(_) => size_of::<ClipMask>(),
            ClipShape::Path(path) => size_of::<ClipMask>() + path.0.as_shape().estimate_byte_size(mask.bounds),
        })
    }
}

/// Iterative, because the default recursive drop of a long chain would overflow the stack.
impl Drop for ClipMask {
    fn drop(&mut self) {
        let mut parent = self.parent.take();
        while let Some(mut mask) = parent.and_then(Arc::into_inner) {
            parent = mask.parent.take();
        }
    }
}
