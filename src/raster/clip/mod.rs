//! Clips. Recording stores only their geometry, and each band rasterizes its own rows on first use.

mod cache;
mod region;
mod tile_mask;

pub(super) use cache::{BandClip, ClipCache};
pub(super) use region::ClipRegion;
pub(super) use tile_mask::TILE_HEIGHT;
