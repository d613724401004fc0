//! The gallery's drawings, checked against reference images and the tables and formulas of their two source articles.

#[path = "../../examples/gallery/drawings/mod.rs"]
mod drawings;
#[path = "../../examples/source_in.rs"]
#[expect(dead_code, reason = "only its panels are tested")]
mod source_in_example;

use crate::support::{assert_pixel, get_fixture_path};
use drawings::DRAWINGS;
use scene::Bitmap;
use scumble::{CompositeOperation, Context};

const TRANSPARENT: [u8; 4] = [0; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 128, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// The first row of a Corona drawing's label, which the reference images lack.
const LABEL_TOP: u32 = 136;

fn render_drawing(name: &str) -> Context {
    DRAWINGS.iter().find(|drawing| drawing.name == name).expect(name).render().unwrap()
}

#[test]
fn each_drawing_matches_its_reference_image() {
    for drawing in DRAWINGS {
        let name = drawing.name;
        let row_count = if cfg!(feature = "text") && name.starts_with("corona") { LABEL_TOP } else { u32::MAX };
        let actual = Bitmap::from_png(&drawing.render().unwrap().to_png().unwrap()).unwrap();
        let reference = Bitmap::open(&get_fixture_path(&format!("articles/{name}.png"))).unwrap();
        actual
            .crop_to_height(row_count)
            .compare_with_reference(&reference.crop_to_height(row_count))
            .unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

#[test]
fn eight_operators_follow_the_summary_table() {
    let source = GREEN;
    let destination = RED;
    for (name, overlap, source_only, destination_only) in [
        ("source-over", source, source, destination),
        ("source-in-one-path", source, TRANSPARENT, TRANSPARENT),
        ("source-atop", source, TRANSPARENT, destination),
        ("source-out", TRANSPARENT, source, TRANSPARENT),
        ("destination-over", destination, source, destination),
        ("destination-in", destination, TRANSPARENT, TRANSPARENT),
        ("destination-atop", destination, source, TRANSPARENT),
        ("destination-out", TRANSPARENT, TRANSPARENT, destination),
    ] {
        let mut ctx = render_drawing(name);
        let actual = [ctx.pixel(75, 75), ctx.pixel(125, 125), ctx.pixel(25, 25), ctx.pixel(430, 180)];
        assert_eq!(actual, [overlap, source_only, destination_only, TRANSPARENT], "{name}");
        // The blue square is far from the source, so it has the same result as the red square's corner.
        assert_eq!(ctx.pixel(230, 25), if destination_only == TRANSPARENT { TRANSPARENT } else { BLUE }, "{name}");
    }
}

#[test]
fn each_source_in_fill_masks_the_previous_result() {
    for (name, outside_circle, inside_circle) in [
        ("source-in-one-rect", GREEN, GREEN),
        ("source-in-two-rects", TRANSPARENT, TRANSPARENT),
        ("source-in-two-paths", TRANSPARENT, TRANSPARENT),
        ("source-in-one-path", GREEN, GREEN),
        ("source-in-twice", TRANSPARENT, [0, 255, 255, 255]),
    ] {
        let mut ctx = render_drawing(name);
        assert_eq!([ctx.pixel(60, 60), ctx.pixel(94, 94)], [outside_circle, inside_circle], "{name}");
    }
}

#[test]
fn lighter_adds_only_in_the_overlap() {
    let mut ctx = render_drawing("lighter");
    let actual = [ctx.pixel(75, 75), ctx.pixel(125, 125), ctx.pixel(25, 25), ctx.pixel(230, 25)];
    assert_eq!(actual, [[255, 128, 0, 255], GREEN, RED, BLUE]);
}

/// Asserts that each region of a Corona drawing equals `formula`, folded over the background and the shapes above it.
fn assert_blend_formula(name: &str, tolerance: u8, formula: fn(f64, f64) -> f64) {
    let background = [34.0, 34.0, 44.0];
    let red = [255, 51, 51];
    let green = [0, 153, 51];
    let blue = [102, 153, 204];
    let regions: [(i32, &[[u8; 3]]); 6] = [
        (20, &[]),
        (135, &[red]),
        (168, &[red, blue]),
        (188, &[red, green, blue]),
        (210, &[green, blue]),
        (240, &[green]),
    ];
    let mut ctx = render_drawing(name);
    for (x, shapes) in regions {
        let blend_channel =
            |index: usize| shapes.iter().fold(background[index], |bottom, top| formula(top[index].into(), bottom));
        let [r, g, b] = [0, 1, 2].map(|index| blend_channel(index).round() as u8);
        assert_pixel(&mut ctx, (x, 96), [r, g, b, 255], tolerance);
    }
}

#[test]
fn add_is_the_saturating_sum() {
    assert_blend_formula("corona-add", 0, |top, bottom| (top + bottom).min(255.0));
    let mut ctx = render_drawing("corona-add");
    let expected = [[255, 238, 255, 255], [255, 255, 255, 255], [136, 255, 255, 255]];
    assert_eq!([168, 188, 210].map(|x| ctx.pixel(x, 96)), expected);
}

#[test]
fn multiply_is_the_product() {
    assert_blend_formula("corona-multiply", 1, |top, bottom| top * bottom / 255.0);
}

#[test]
fn screen_is_the_complement_of_the_product_of_complements() {
    assert_blend_formula("corona-screen", 1, |top, bottom| 255.0 - (255.0 - top) * (255.0 - bottom) / 255.0);
}

#[cfg(feature = "text")]
#[test]
fn a_corona_label_is_white_and_top_left_aligned_in_every_mode() {
    for name in ["corona-add", "corona-multiply", "corona-screen"] {
        let mut ctx = render_drawing(name);
        let label_region = (LABEL_TOP..ctx.height()).flat_map(|y| (0..320).map(move |x| (x, y)));
        let white_pixels: Vec<_> =
            label_region.filter(|&(x, y)| ctx.pixel(x, y).iter().all(|&channel| channel > 200)).collect();
        assert!(white_pixels.len() > 30, "{name} has {} white pixels", white_pixels.len());
        assert!(white_pixels.iter().all(|&(x, y)| x >= 190 && y < LABEL_TOP + 24), "{name}");
        assert!(white_pixels.iter().any(|&(x, _)| x < 196), "{name}");
    }
}

#[test]
fn source_in_preserves_both_overlaps_for_one_path_or_layer_but_not_for_two_fills() {
    let render_overlaps = |draw_circles| {
        let mut ctx = source_in_example::render_panel(CompositeOperation::SourceIn, draw_circles).unwrap();
        let outside_pixels = [ctx.pixel(82, 50), ctx.pixel(198, 50), ctx.pixel(140, 150)];
        assert_eq!(outside_pixels, [TRANSPARENT; 3]);
        [ctx.pixel(82, 105), ctx.pixel(198, 105)]
    };
    let crimson = [220, 20, 60, 255];
    let orange = [255, 165, 0, 255];
    assert_eq!(render_overlaps(source_in_example::draw_two_fills), [TRANSPARENT, TRANSPARENT]);
    assert_eq!(render_overlaps(source_in_example::draw_one_path), [crimson, crimson]);
    assert_eq!(render_overlaps(source_in_example::draw_one_layer), [crimson, orange]);
}
