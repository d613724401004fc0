//! The Display P3 form of an image whose colors were clipped to sRGB when it was loaded.
//!
//! Most programs draw only in sRGB, so it is computed when it is first needed. Until then it retains the encoded file,
//! as browsers do, and no pixels.

use super::Image;
use std::fmt;
use std::panic::UnwindSafe;
use std::sync::{Arc, LazyLock};

/// Edits are deferred up to this depth, which bounds the recursion that evaluates or drops them.
const MAX_DEFERRED_EDIT_COUNT: u32 = 32;

type ImageFactory = Box<dyn FnOnce() -> Option<Image> + Send + UnwindSafe>;

#[derive(Clone)]
pub(crate) struct WideGamutImage {
    image: Arc<LazyLock<Option<Image>, ImageFactory>>,
    deferred_edit_count: u32,
}

impl WideGamutImage {
    /// `create_image` returns `None` if it runs out of memory.
    pub fn new(create_image: impl FnOnce() -> Option<Image> + Send + UnwindSafe + 'static) -> Self {
        Self { image: Arc::new(LazyLock::new(Box::new(create_image))), deferred_edit_count: 0 }
    }

    pub fn get_image(&self) -> Option<&Image> {
        LazyLock::force(&self.image).as_ref()
    }

    /// The result of `edit` on this image.
    pub fn defer_edit(&self, edit: impl FnOnce(&Image) -> Option<Image> + Send + UnwindSafe + 'static) -> Self {
        let source = self.clone();
        let edited = Self::new(move || edit(source.get_image()?));
        if self.deferred_edit_count < MAX_DEFERRED_EDIT_COUNT {
            return Self { deferred_edit_count: self.deferred_edit_count + 1, ..edited };
        }
        LazyLock::force(&edited.image);
        edited
    }
}

impl fmt::Debug for WideGamutImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WideGamutImage").finish_non_exhaustive()
    }
}
