//! One band's rasterized clips.

use super::region::{ClipMask, ClipShape};
use super::tile_mask::{TILE_HEIGHT, TileMask};
use crate::geometry::PixelRect;
use crate::raster::coverage::{AnalyticShape, CoverageBuffer, CoverageRect, OutlineBand, Outlines, Rasterizer, Rect};
use crate::simd::MAX_LANES;
use fearless_simd::Simd;
use fearless_simd_macros::simd;
use std::sync::{Arc, Weak};

/// The number of innermost masks of a chain that are always cached.
const RECENT_MASK_COUNT: usize = 8;

/// The coverage of a clip within one band.
#[derive(Clone, Copy)]
pub(crate) struct BandClip<'a> {
    /// A rectangle in which the coverage is known to be full.
    pub opaque_rect: PixelRect,
    coverage: ClipCoverage<'a>,
}

#[derive(Clone, Copy)]
enum ClipCoverage<'a> {
    /// A rectangle with fractional edges, and its pixel bounds. Evaluating it is cheaper than caching it.
    Rect(&'a Rect, PixelRect),
    Tiles(&'a TileMask),
}

/// The tile masks of the clips on the stack, outermost first, so that a nested clip costs only its own perimeter.
#[derive(Default)]
pub(crate) struct ClipCache {
    entries: Vec<CacheEntry>,
}

struct CacheEntry {
    /// Identifies the mask without retaining its geometry.
    mask: Weak<ClipMask>,
    chain_length: usize,
    stack_index: usize,
    tiles: TileMask,
}

impl ClipCache {
    #[cfg_attr(optimized, inline(always))]
    pub fn get_band_clip<'a, S: Simd>(
        &'a mut self,
        simd: S,
        rasterizer: &mut Rasterizer,
        mask: &'a Arc<ClipMask>,
        band_bounds: PixelRect,
    ) -> BandClip<'a> {
        let coverage = match (&mask.shape, &mask.parent) {
            (ClipShape::Analytic(AnalyticShape::Rect(rect)), None) => ClipCoverage::Rect(rect, mask.bounds),
            _ => {
                let index =
                    self.find_entry(mask).unwrap_or_else(|| self.rasterize_chain(simd, rasterizer, mask, band_bounds));
                ClipCoverage::Tiles(&self.entries[index].tiles)
            }
        };
        BandClip { opaque_rect: mask.opaque_rect, coverage }
    }

    /// Releases the tiles of clips that no state or command refers to.
    pub fn remove_unused_entries(&mut self) {
        self.entries.retain(|entry| entry.mask.strong_count() > 0);
    }

    #[inline]
    fn find_entry(&self, mask: &Arc<ClipMask>) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.mask.as_ptr() == Arc::as_ptr(mask))
    }

    /// Rasterizes `mask` and its uncached ancestors, and returns the index of its entry.
    #[inline(never)]
    fn rasterize_chain<S: Simd>(
        &mut self,
        simd: S,
        rasterizer: &mut Rasterizer,
        mask: &Arc<ClipMask>,
        band_bounds: PixelRect,
    ) -> usize {
        let chain = std::iter::successors(Some(mask), |mask| mask.parent.as_ref());
        let uncached_masks: Vec<_> = chain.take_while(|mask| self.find_entry(mask).is_none()).collect();
        for mask in uncached_masks.into_iter().rev() {
            // The rasterizer needs every column of the mask, and the band of an offscreen buffer may be narrower.
            let rows = mask.bounds.intersection(band_bounds.with_columns(mask.bounds.left..mask.bounds.right));
            let mut tiles = TileMask::new(rows);
            tiles.add_coverage(rasterize_shape(simd, rasterizer, mask, rows));
            if let Some(parent_index) = mask.parent.as_ref().and_then(|parent| self.find_entry(parent)) {
                tiles.multiply_by(&self.entries[parent_index].tiles);
            }
            let ClipMask { chain_length, stack_index, .. } = **mask;
            self.entries
                .retain(|entry| entry.stack_index < stack_index && is_checkpoint(entry.chain_length, chain_length));
            self.entries.push(CacheEntry { mask: Arc::downgrade(mask), chain_length, stack_index, tiles });
        }
        self.entries.len() - 1
    }
}

/// Whether to keep an ancestor's tiles. Their spacing grows with the distance from the innermost mask, so a chain of
/// n masks takes O(log n) entries, and unwinding it takes O(n log n) rasterizations.
fn is_checkpoint(chain_length: usize, innermost_chain_length: usize) -> bool {
    let distance = innermost_chain_length.saturating_sub(chain_length);
    chain_length.is_multiple_of((distance / RECENT_MASK_COUNT + 1).next_power_of_two())
}

#[simd]
fn rasterize_shape<'a, S: Simd>(
    simd: S,
    rasterizer: &'a mut Rasterizer,
    mask: &ClipMask,
    rows: PixelRect,
) -> &'a CoverageBuffer {
    match &mask.shape {
        ClipShape::Analytic(shape) => rasterizer.rasterize_analytic_shape(simd, shape, mask.bounds, rows),
        ClipShape::Path(path) => {
            let (shape, outlines) = &**path;
            let outlines = outlines.get_or_init(|| {
                let mut outlines = Outlines::default();
                if let Some((path, transform, style)) = shape.as_shape().as_path() {
                    outlines.add(&mut rasterizer.outline_builder, path, transform, style, mask.bounds);
                }
                outlines
            });
            rasterizer.rasterize_outline(simd, OutlineBand::new(outlines, 0, rows), &mut std::iter::empty())
        }
    }
}

impl BandClip<'_> {
    /// The coverage of `rect` as one tile with a row of padding, if that is cheaper than visiting its parts.
    #[cfg_attr(optimized, inline(always))]
    pub fn to_tile<S: Simd>(self, simd: S, rect: PixelRect) -> Option<[[u8; MAX_LANES]; TILE_HEIGHT + 1]> {
        match self.coverage {
            ClipCoverage::Rect(clip_rect, bounds) if Rect::is_one_tile(rect) => {
                Some(clip_rect.compute_tile(simd, bounds, rect))
            }
            _ => None,
        }
    }

    /// Visits the nonzero coverage within `rect`. A part with per-pixel coverage is at most one tile.
    pub fn for_each_part(self, rect: PixelRect, visit: &mut dyn FnMut(CoverageRect<'_>)) {
        match self.coverage {
            ClipCoverage::Rect(clip_rect, bounds) => clip_rect.for_each_uniform_rect(bounds, rect, visit),
            ClipCoverage::Tiles(tiles) => tiles.for_each_part(rect, visit),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checkpoints_are_logarithmic_in_the_chain_length_and_include_the_parent() {
        for innermost in [2, 9, 300, 3000, 100_000] {
            let count = (1..innermost).filter(|&length| is_checkpoint(length, innermost)).count();
            assert!(is_checkpoint(innermost - 1, innermost));
            assert!(count <= RECENT_MASK_COUNT * (innermost.ilog2() as usize + 1), "{count} for {innermost}");
        }
    }
}
