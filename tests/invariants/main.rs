//! Invariants that hold for any calls with any numbers. The cases are seeded: set `PROPTEST_RNG_SEED` and `PROPTEST_CASES` to
//! try others.

mod calls;
mod determinism;
mod extreme_values;
#[cfg(unix)]
mod full_disk;
mod properties;
mod reference;
mod support;
