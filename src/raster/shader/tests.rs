use super::*;
use crate::paint::{Gradient, Pattern, Repetition};
use crate::simd::{dispatch, list_simd_levels};
use crate::style::Color;
use crate::surface::ImageData;

const BOUNDS: PixelRect = PixelRect::new(3, 5, 70, 50);
/// One for each SIMD level.
const TILE_SIDE_LENGTHS: [usize; 4] = [7, 1, 19, 33];

fn generate_noise(index: usize) -> u8 {
    ((index as u32).wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b) >> 24) as u8
}

pub(super) fn create_noise_image(width: u32, height: u32) -> Image {
    let bytes = (0..width as usize * height as usize * 4).map(generate_noise).collect();
    Image::from(&ImageData::from_vec(width, height, bytes).unwrap())
}

fn create_noise_color(index: usize) -> Color {
    Color::from_rgba8([0, 1, 2, 3].map(|channel| generate_noise(index * 4 + channel)))
}

fn create_target(visible: PixelRect) -> ShaderTarget {
    ShaderTarget { level: Level::new(), color_space: Default::default(), visible }
}

/// Shades `bounds` in square tiles.
fn shade_in_tiles(shader: &Shader, level: Level, bounds: PixelRect, side_length: usize) -> Vec<u32> {
    let mut result = vec![0; bounds.pixel_count()];
    let mut buffer = vec![0; side_length * side_length.next_multiple_of(MAX_LANES)];
    for strip in bounds.split_rows(side_length) {
        for left in (bounds.left..bounds.right).step_by(side_length) {
            let tile = strip.with_columns(left..bounds.right.min(left + side_length as i32));
            let (pixels, stride) = dispatch!(level, simd => shader.shade(simd, tile, &mut buffer));
            for (row, y) in tile.rows().enumerate() {
                let start = (y - bounds.top) as usize * bounds.width() + (left - bounds.left) as usize;
                result[start..][..tile.width()].copy_from_slice(&pixels[row * stride..][..tile.width()]);
            }
        }
    }
    result
}

fn create_gradients() -> [Gradient; 6] {
    let gradients = [
        Gradient::linear(10, 0, 60, 0),
        Gradient::linear(0, 10, 0, 40),
        Gradient::radial(30, 20, 3, 35, 25, 30),
        Gradient::radial(10, 20, 3, 50, 25, 12),
        Gradient::radial(20, 20, 0, 40, 20, 20),
        Gradient::conic(1, 30.5, 20.5),
    ];
    gradients.map(Result::unwrap)
}

fn create_styles() -> Vec<Style> {
    let mut styles = Vec::new();
    for mut gradient in create_gradients() {
        for index in 0..90 {
            gradient.add_color_stop(f64::from(generate_noise(index + 999)) / 255.0, create_noise_color(index)).unwrap();
            styles.extend([2, 6, 89].contains(&index).then(|| Style::from(&gradient)));
        }
    }
    let image = create_noise_image(23, 19);
    styles.extend(Repetition::ALL.iter().map(|&repetition| Pattern::new(&image, repetition).unwrap().into()));
    styles
}

/// Asserts that the pixels of `bounds` are validly premultiplied, and independent of the tile size and the SIMD level.
#[track_caller]
fn assert_deterministic(shader: &Shader, bounds: PixelRect) {
    let expected = shade_in_tiles(shader, Level::new(), bounds, 80);
    assert!(expected.iter().map(|pixel| pixel.to_le_bytes()).all(|[r, g, b, a]| r.max(g).max(b) <= a));
    for (level, side_length) in list_simd_levels().into_iter().zip(TILE_SIDE_LENGTHS) {
        assert!(shade_in_tiles(shader, level, bounds, side_length) == expected, "{shader:?} at {level:?}");
    }
}

#[test]
fn pixels_do_not_depend_on_tile_size_or_simd_level() {
    let identity = Matrix::IDENTITY;
    let transforms = [
        identity,
        identity.translate(7.3, 9).scale(2.7, -1.4),
        identity.translate(30, 20).scale(0.3, 0.8),
        identity.translate(30, 2).rotate(0.7).scale(1.5, 1.5),
        identity.rotate(2).scale(1e-300, 1e-300),
        identity.scale(1e300, 1e-7),
        identity.translate(-1e300, 1e18),
    ];
    let smoothings = [None, Some(ImageSmoothingQuality::Low), Some(ImageSmoothingQuality::High)];
    for style in create_styles() {
        // Smoothing does not affect a gradient.
        let smoothings = if matches!(style, Style::Pattern(_)) { &smoothings[..] } else { &[None] };
        for (transform, &smoothing) in
            transforms.iter().flat_map(|transform| std::iter::repeat(transform).zip(smoothings))
        {
            if let Some(shader) = Shader::from_style(&style, transform, smoothing, create_target(BOUNDS)) {
                assert_deterministic(&shader, BOUNDS);
            }
        }
    }
}

#[test]
fn distant_pixels_are_precise_and_do_not_depend_on_simd_level() {
    let smoothing = Some(ImageSmoothingQuality::Low);
    let near_transform = Matrix::new(1.5, 0.25, -0.25, 1.5, 8, 2);
    let near_bounds = PixelRect::new(3, 5, 43, 25);
    for distance in [1 << 25, (1 << 16) - (1 << 29)] {
        let far_transform = Matrix::IDENTITY.translate(distance, distance) * near_transform;
        let far_bounds = near_bounds.translate(distance, distance);
        for style in create_styles() {
            // A shape and the source of its shadow are both visible, so the origin stays at zero.
            let target = create_target(far_bounds.union(near_bounds));
            assert_deterministic(&Shader::from_style(&style, &far_transform, smoothing, target).unwrap(), far_bounds);

            if distance > 0 {
                let [near, far] =
                    [(near_transform, near_bounds), (far_transform, far_bounds)].map(|(transform, bounds)| {
                        let shader = Shader::from_style(&style, &transform, smoothing, create_target(bounds)).unwrap();
                        shade_in_tiles(&shader, Level::new(), bounds, 80)
                    });
                assert!(near == far, "{style:?} at a distance of {distance}");
            }
        }
    }
}

#[test]
fn gradient_pixels_are_the_same_before_and_after_the_lookup_table_is_built() {
    let small_bounds = PixelRect::new(20, 14, 36, 30);
    for mut gradient in create_gradients() {
        for index in 0..64 {
            gradient.add_color_stop(index as f64 / 63.0, create_noise_color(index)).unwrap();
        }
        let transform = Matrix::IDENTITY.rotate(0.1);
        let shader = Shader::from_style(&Style::from(&gradient), &transform, None, create_target(BOUNDS)).unwrap();
        let table = gradient.get_ramp().lookup_table.as_ref().unwrap();
        let interpolated = shade_in_tiles(&shader, Level::new(), small_bounds, 16);
        assert!(table.colors.get().is_none());
        shade_in_tiles(&shader, Level::new(), BOUNDS, 80);
        assert!(table.colors.get().is_some());
        assert!(shade_in_tiles(&shader, Level::new(), small_bounds, 16) == interpolated, "{gradient:?}");
    }
}
