//! Glyph runs to coverage.
//!
//! A draw of a [`GlyphRun`](crate::text::GlyphRun) has these steps. Only the last rasterizes.
//!
//! 1. [`snap_run_transform`] gives the transform for all later steps.
//! 2. [`compute_run_bounds`] gives the pixels that the draw may touch.
//! 3. [`prefers_mask`] chooses between a mask and a general path, [`build_run_path`].
//! 4. [`split_mask_bounds`] optionally divides a long rotated run into strips.
//! 5. [`GlyphCache::rasterize_run`] builds the mask, on any thread.
//!
//! Color glyphs are in neither the mask nor the path: [`iter_sprites`] positions them.

mod glyph_cache;
mod glyph_key;
mod glyph_mask;
mod placement;
mod run_mask;
mod sprite;

pub(crate) use glyph_cache::GlyphCache;
pub(crate) use placement::{build_run_path, compute_run_bounds, prefers_mask, snap_run_transform, split_mask_bounds};
pub(crate) use sprite::{Sprite, iter_sprites};
