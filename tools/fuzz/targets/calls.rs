//! Sequences of calls with any numbers, from the generator that the property tests use.

#![no_main]

#[path = "../../../tests/invariants/calls/mod.rs"]
mod calls;

use calls::{CALL_GROUP_BYTE_COUNT, NumberRange, execute_calls, generate_call_group};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let groups: Vec<_> = bytes
        .chunks(CALL_GROUP_BYTE_COUNT)
        .map(|bytes| generate_call_group(bytes, NumberRange::Any, fuzz::CANVAS_SIZE))
        .collect();
    let batched = fuzz::render_and_validate(|ctx| execute_calls(ctx, &groups.concat()));
    let flushed = fuzz::render_and_validate(|ctx| {
        ctx.set_simd_level(*scumble::list_simd_levels().last().unwrap());
        for calls in &groups {
            execute_calls(ctx, calls);
            ctx.flush();
        }
    });
    assert!(batched.pixels().rows().eq(flushed.pixels().rows()), "the pixels differ after {groups:?}");
});
