//! Groups a word's glyphs into connected components.
//!
//! Joined letters and underscores overlap by design. The sum of their separate coverage would count the shared
//! antialiased edge twice, so they must be rasterized as one shape.

use crate::geometry::Bounds;
use crate::text::glyph::CacheId;
use crate::text::word::{Component, PositionedGlyph};
use foldhash::HashMap;
use std::ops::Range;

/// The number of preceding glyphs that each glyph is tested against. Marks may lie between two joined letters.
const LOOKBACK_GLYPH_COUNT: usize = 6;
/// The gap, in ems, below which two outlines abut. Rounding their positions separately would open a seam.
const CONTACT_TOLERANCE: f64 = 1.0 / 1024.0;

/// The id of each glyph of a component, with the bits of its placement relative to the first.
type ComponentKey = Box<[(CacheId, [u32; 3])]>;

/// Interns components of several glyphs, so that a sequence that occurs in many words has one cache id.
#[derive(Default)]
pub(super) struct ComponentTable {
    ids: HashMap<ComponentKey, CacheId>,
    pub byte_size: usize,
}

impl ComponentTable {
    pub fn build_components(&mut self, glyphs: &[PositionedGlyph]) -> Box<[Component]> {
        let mut components: Vec<Component> = Vec::with_capacity(glyphs.len());
        for (index, current) in glyphs.iter().enumerate().filter(|(_, current)| current.glyph.is_plain()) {
            let mut start = index;
            let mut lookback = index.saturating_sub(LOOKBACK_GLYPH_COUNT)..index;
            if let Some(contact_index) = lookback.find(|&earlier| may_touch(&glyphs[earlier], current)) {
                while let Some(merged) = components.pop_if(|last| last.glyph_range.end > contact_index) {
                    start = merged.glyph_range.start;
                }
            }
            let PositionedGlyph { ref glyph, origin, size, .. } = glyphs[start];
            components.push(Component { cache_id: glyph.cache_id, glyph_range: start..index + 1, origin, size });
        }
        for component in components.iter_mut().filter(|component| component.glyph_range.len() > 1) {
            component.cache_id = self.intern(glyphs, component.glyph_range.clone());
        }
        components.into()
    }

    fn intern(&mut self, glyphs: &[PositionedGlyph], range: Range<usize>) -> CacheId {
        let first = &glyphs[range.start];
        let to_key =
            |member: &PositionedGlyph| (member.glyph.cache_id, member.get_relative_placement(first).map(f32::to_bits));
        *self.ids.entry(glyphs[range].iter().map(to_key).collect()).or_insert_with_key(|key| {
            self.byte_size += size_of_val(&**key) + 2 * size_of::<(ComponentKey, CacheId)>();
            CacheId::allocate()
        })
    }
}

/// Compares silhouettes, because the ink bounds of kerned or italic letters often overlap while their outlines do not.
fn may_touch(earlier: &PositionedGlyph, current: &PositionedGlyph) -> bool {
    let tolerance = CONTACT_TOLERANCE * current.size;
    let is_near = |a: &Bounds, b: &Bounds| a.inflate(tolerance, tolerance).intersects(b);
    let current_bounds = current.get_ink_bounds();
    earlier.glyph.is_plain()
        && is_near(&earlier.get_ink_bounds(), &current_bounds)
        && iter_slabs(earlier)
            .filter(|slab| is_near(slab, &current_bounds))
            .any(|slab| iter_slabs(current).any(|other| is_near(&slab, &other)))
}

fn iter_slabs(positioned: &PositionedGlyph) -> impl Iterator<Item = Bounds> {
    positioned.glyph.silhouette.iter().flatten().map(|slab| positioned.map_bounds(slab))
}
