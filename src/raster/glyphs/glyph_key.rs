//! The cache key of a rasterized glyph.

use crate::geometry::Matrix;
use crate::text::CacheId;
use std::hash::{Hash, Hasher};

/// The number of subpixel offsets along each axis.
pub(super) const SUBPIXEL_COUNT: usize = 8;

/// All that a glyph's pixels depend on. Rasterization reads only the key, so a hit and a miss give the same bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct GlyphKey {
    cache_id: CacheId,
    /// The bits of the four `f32` entries of the linear transform from ems to pixels.
    linear_bits: [u64; 2],
    pub(super) subpixel_x: u8,
    subpixel_y: u8,
}

impl GlyphKey {
    /// Splits `transform`, from ems to pixels, into a key and an integer translation.
    #[inline]
    pub(super) fn from_transform(cache_id: CacheId, transform: Matrix) -> (Self, [i32; 2]) {
        let Matrix { a, b, c, d, e, f } = transform;
        let (x, subpixel_x) = split_coordinate(e);
        let (y, subpixel_y) = split_coordinate(f);
        let linear_bits = bytemuck::cast([a as f32, b as f32, c as f32, d as f32]);
        (Self { cache_id, linear_bits, subpixel_x, subpixel_y }, [x, y])
    }

    /// The root mean square of the em's side lengths, in pixels.
    #[inline]
    pub(super) fn get_em_size(self) -> f32 {
        let [a, b, c, d]: [f32; 4] = bytemuck::cast(self.linear_bits);
        ((a * a + b * b + c * c + d * d) / 2.0).sqrt()
    }

    /// The transform from ems to pixels, without the integer translation.
    pub(super) fn to_transform(self) -> Matrix {
        let [a, b, c, d]: [f32; 4] = bytemuck::cast(self.linear_bits);
        let [x, y] = [self.subpixel_x, self.subpixel_y].map(|offset| f64::from(offset) / SUBPIXEL_COUNT as f64);
        Matrix::new(a, b, c, d, x, y)
    }
}

/// Rounds `coordinate` to the nearest subpixel, and returns its pixel and subpixel offset.
#[inline]
fn split_coordinate(coordinate: f64) -> (i32, u8) {
    // The bias makes the value positive, so truncation rounds down. Baseline x86-64 has no instruction for `floor`.
    const BIAS: i64 = 1 << 31;
    let subpixels = ((coordinate + BIAS as f64) * SUBPIXEL_COUNT as f64 + 0.5) as i64;
    ((subpixels.div_euclid(SUBPIXEL_COUNT as i64) - BIAS) as i32, subpixels.rem_euclid(SUBPIXEL_COUNT as i64) as u8)
}

/// This runs for every glyph drawn. Integers hash faster than the derived implementation's slice.
impl Hash for GlyphKey {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let subpixel_bits = u16::from_le_bytes([self.subpixel_x, self.subpixel_y]);
        (self.linear_bits[0], self.linear_bits[1], self.cache_id, subpixel_bits).hash(state);
    }
}
