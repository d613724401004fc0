//! A seeded pseudorandom number generator.

/// SplitMix64. It is implemented here so that no dependency upgrade can change the scenes that a seed generates.
#[derive(Clone)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Returns a uniformly distributed number in `min..max`.
    pub fn next_in_range(&mut self, min: f64, max: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        min + (max - min) * ((bits ^ (bits >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }
}
