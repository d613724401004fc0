//! Strategies for random call sequences, and copies of the pixels that they draw.

use crate::calls::{CALL_GROUP_BYTE_COUNT, Call, NumberRange, execute_calls, generate_call_group};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use scumble::Context;
use std::ops::Index;

pub fn create_seeded_config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, max_shrink_iters: 500, ..ProptestConfig::default() }
}

/// Generates up to `max_group_count` call groups. A failing sequence shrinks by removing whole groups.
pub fn generate_calls(
    range: NumberRange,
    size: (u32, u32),
    max_group_count: usize,
) -> impl Strategy<Value = Vec<Call>> {
    let bytes = vec(any::<u8>(), CALL_GROUP_BYTE_COUNT).no_shrink();
    let group = bytes.prop_map(move |bytes| generate_call_group(&bytes, range, size));
    vec(group, 1..=max_group_count).prop_map(|groups| groups.concat())
}

/// [`generate_calls`] with either range of numbers.
pub fn generate_any_calls(size: (u32, u32), max_group_count: usize) -> impl Strategy<Value = Vec<Call>> {
    prop_oneof![
        generate_calls(NumberRange::Ordinary, size, max_group_count),
        generate_calls(NumberRange::Any, size, max_group_count),
    ]
}

pub fn create_context((width, height): (u32, u32)) -> Context {
    Context::new(width, height).unwrap()
}

/// Premultiplied pixels, indexed by `(x, y)`.
pub struct PixelBuffer {
    size: (u32, u32),
    pub pixels: Vec<[u8; 4]>,
}

impl PixelBuffer {
    pub fn from_context(ctx: &mut Context) -> Self {
        let pixels = ctx.pixels().rows().flat_map(|row| row.as_chunks().0).copied().collect();
        Self { size: (ctx.width(), ctx.height()), pixels }
    }

    pub fn from_calls(calls: &[Call], size: (u32, u32)) -> Self {
        let mut ctx = create_context(size);
        execute_calls(&mut ctx, calls);
        Self::from_context(&mut ctx)
    }

    pub fn iter_positions(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let (width, height) = self.size;
        (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    /// Describes the first pixel with a channel that differs from `other` by more than `tolerance`.
    pub fn find_difference(&self, other: &Self, tolerance: u8) -> Option<String> {
        if self.pixels == other.pixels {
            return None;
        }
        let exceeds_tolerance =
            |&position: &(u32, u32)| self[position].iter().zip(other[position]).any(|(a, b)| a.abs_diff(b) > tolerance);
        let position = self.iter_positions().find(exceeds_tolerance)?;
        Some(format!("pixel {position:?} differs: {:?} and {:?}", self[position], other[position]))
    }
}

impl Index<(u32, u32)> for PixelBuffer {
    type Output = [u8; 4];

    fn index(&self, (x, y): (u32, u32)) -> &[u8; 4] {
        &self.pixels[(y * self.size.0 + x) as usize]
    }
}
