//! CSS colors.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(color) = fuzz::parse_and_round_trip::<scumble::Color>(text) else { return };
    fuzz::render_and_validate(|ctx| {
        ctx.fill_style = color.into();
        ctx.fill_rect(0, 0, 2.5, 2.5);
        assert_eq!(ctx.pixel(0, 0)[3], color.to_rgba8()[3]);
    });
});
