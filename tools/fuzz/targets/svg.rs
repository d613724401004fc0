//! SVG path data.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let path = scumble::Path2D::from_svg(text);
    fuzz::render_and_validate(|ctx| {
        ctx.fill_path(&path);
        ctx.is_point_in_path_of(&path, 10, 10);
        ctx.is_point_in_stroke_of(&path, 10, 10);
        ctx.set_line_dash([3, 2]);
        ctx.stroke_path(&path);
    });
});
