//! Sets `cfg(optimized)`, which turns on forced inlining and the full set of SIMD levels.
//!
//! Without optimisation, forced inlining only multiplies code size and stack frames. `debug_assertions` cannot tell
//! the two cases apart, because a `dev` profile with `opt-level = 3` keeps them on.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|opt_level| opt_level != "0") {
        println!("cargo::rustc-cfg=optimized");
    }
}
