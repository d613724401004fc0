//! Storage for a value that is derived from a surface's pixels.

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;

/// A lazily created value of a type that only its user knows, so that `surface` does not depend on the renderer.
#[derive(Debug, Default)]
pub(crate) struct CacheSlot(OnceLock<Box<dyn CachedValue>>);

/// The auto traits of the public types that contain a slot.
pub(crate) trait CachedValue: Any + Send + Sync + UnwindSafe + RefUnwindSafe + std::fmt::Debug {}

impl<T: Any + Send + Sync + UnwindSafe + RefUnwindSafe + std::fmt::Debug> CachedValue for T {}

impl CacheSlot {
    pub fn get_or_default<T: CachedValue + Default>(&self) -> &T {
        let value: &dyn Any = &**self.0.get_or_init(|| Box::new(T::default()));
        value.downcast_ref().expect("a cache slot is used with only one type")
    }

    pub fn clear(&mut self) {
        self.0.take();
    }
}
