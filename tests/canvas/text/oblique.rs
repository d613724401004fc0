//! The angle of `oblique`.

use super::{assert_near, assert_width, create_context};
use crate::support::get_fixture_path;
use scumble::{ErrorKind, FontFace, FontStyle, Result};

#[test]
fn a_synthetic_slant_has_the_requested_angle() {
    let measure = |style: &str| create_context(&format!("{style} 100px Arial"), &[]).measure_text("H");
    let upright = measure("normal");
    for (style, skew) in [("oblique", 0.25), ("italic", 0.25), ("oblique 45deg", 1.0), ("oblique -45deg", -1.0)] {
        let slanted = measure(style);
        let shift = skew * upright.actual_bounding_box_ascent;
        assert_near(slanted.actual_bounding_box_right, upright.actual_bounding_box_right + shift.max(0.0), 0.01);
        assert_near(slanted.actual_bounding_box_left, upright.actual_bounding_box_left - shift.min(0.0), 0.01);
    }
    assert!(measure("oblique 90deg").actual_bounding_box_right < 1000.0);
}

#[test]
fn faces_are_matched_by_angle_in_the_order_of_css() -> Result<()> {
    let face = || FontFace::new("Test");
    let upright = face().style(FontStyle::Normal);
    let italic = face().style(FontStyle::Italic);
    for (style, preferred, other) in [
        ("oblique 20deg", face().oblique_angle(20), face().oblique_angle(21)),
        ("oblique 20deg", face().oblique_angle(40), face().oblique_angle(19)),
        ("oblique 8deg", face().oblique_angle(2), face().oblique_angle(9)),
        ("oblique -20deg", face().oblique_angle(-40), face().oblique_angle(20)),
        ("oblique", face().oblique_angle(5), italic.clone()),
        ("oblique", italic.clone(), upright.clone()),
        ("oblique", upright.clone(), face().oblique_angle(-14)),
        ("italic", italic.clone(), face().oblique_angle(14)),
        ("normal", upright, face().oblique_angle(1)),
        ("normal", face().oblique_angle(30), italic),
    ] {
        let mut ctx = create_context(&format!("{style} 10px Test"), &[]);
        // Of equal matches, the last would be used.
        ctx.fonts().register_as(get_fixture_path("fonts/Installed-Regular.ttf"), preferred.weight(400))?;
        ctx.fonts().register_as(get_fixture_path("fonts/Installed-Light.ttf"), other.weight(400))?;
        assert_width(&mut ctx, "A", 10.0);
    }
    Ok(())
}

#[test]
fn an_angle_out_of_range_is_an_error() {
    for degrees in [91.0, f64::NAN] {
        let face = FontFace::new("Test").oblique_angle(degrees);
        let error =
            scumble::Fonts::without_system().register_as(get_fixture_path("fonts/NotoSans.ttf"), face).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidArgument && error.to_string().contains("`oblique_angle`"), "{error}");
    }
}
