//! CSS filters.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(filter) = fuzz::parse_and_round_trip(text) else { return };
    fuzz::render_and_validate(|ctx| {
        ctx.filter = filter;
        ctx.fill_style = scumble::Color::rgba(250, 90, 20, 0.8).into();
        ctx.fill_rect(5.5, 4.25, 20, 30);
    });
});
