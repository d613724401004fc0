//! The CSS font shorthand, and the lengths of letter and word spacing.

#![no_main]

use scumble::{Font, Spacing};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let font = fuzz::parse_and_round_trip::<Font>(text);
    let spacing = fuzz::parse_and_round_trip::<Spacing>(text);
    if font.is_none() && spacing.is_none() {
        return;
    }
    fuzz::render_and_validate(|ctx| {
        ctx.set_fonts(scumble::Fonts::without_system());
        ctx.font = font.unwrap_or_default();
        ctx.letter_spacing = spacing.unwrap_or_default();
        assert!(ctx.measure_text("Ag é").width.is_finite());
        ctx.fill_text("Ag é", 2, 20);
    });
});
