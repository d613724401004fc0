use super::*;
use crate::geometry::Matrix;
use crate::paint::ImageSmoothingQuality::{self, High, Low};
use crate::raster::shader::tests::create_noise_image;
use crate::simd::list_simd_levels;
use crate::surface::Image;

fn select_key(source_rect: PixelRect, [x_scale, y_scale]: [f64; 2], quality: ImageSmoothingQuality) -> MipmapKey {
    MipmapKey::select(source_rect, &Matrix::IDENTITY.scale(x_scale, y_scale), quality, true).unwrap()
}

/// Builds `rect` of a mipmap through `cache`, and returns the mipmap and the pixels of `rect`.
fn build_pixels(
    cache: &MipmapCache,
    image: &Image,
    key: MipmapKey,
    rect: PixelRect,
    level: Level,
) -> (Arc<Mipmap>, Vec<u32>) {
    let (mipmap, _) = cache.get_or_create(image, key, rect);
    let rect = rect.translate(-mipmap.window.left, -mipmap.window.top);
    mipmap.build_rect(level, image.surface(), rect);
    let surface = mipmap.lock_surface();
    let rows = rect.rows().map(|y| &surface.row(y as usize)[rect.left as usize..rect.right as usize]);
    let pixels = rows.flatten().copied().collect();
    drop(surface);
    (mipmap, pixels)
}

#[test]
fn box_filter_is_the_rounded_mean_at_every_simd_level() {
    let image = create_noise_image(90, 56);
    let source_rect = PixelRect::new(3, 2, 86, 55);
    for [box_width, box_height] in [[4, 4], [16, 16], [1, 8], [8, 1], [2, 4]] {
        let key = select_key(source_rect, [box_width, box_height].map(|length| 0.8 / f64::from(length)), Low);
        assert_eq!(key.get_pixel_size(), [box_width, box_height].map(f64::from));
        let bounds = key.get_bounds();
        let compute_mean = |(x, y): (i32, i32)| {
            let left = (source_rect.left + x * box_width).min(source_rect.right - box_width);
            let top = (source_rect.top + y * box_height).min(source_rect.bottom - box_height);
            u32::from_le_bytes([0, 1, 2, 3].map(|channel| {
                let rows = (top..top + box_height).map(|y| &image.surface().row(y as usize)[left as usize..]);
                let pixels = rows.flat_map(|row| &row[..box_width as usize]);
                let sum: f64 = pixels.map(|pixel| f64::from(pixel.to_le_bytes()[channel])).sum();
                (sum / f64::from(box_width * box_height)).round() as u8
            }))
        };
        let positions = bounds.rows().flat_map(|y| (0..bounds.right).map(move |x| (x, y)));
        let expected: Vec<u32> = positions.map(compute_mean).collect();
        for level in list_simd_levels() {
            let (_, actual) = build_pixels(&MipmapCache::default(), &image, key, bounds, level);
            assert!(actual == expected, "box of {box_width} x {box_height} at {level:?}");
        }
    }
}

#[test]
fn pixels_do_not_depend_on_the_window_or_the_cache() {
    let image = create_noise_image(701, 203);
    let level = Level::new();
    for (scale, quality) in [(0.45, Low), (0.02, Low), (0.7, High), (0.07, High)] {
        let key = select_key(PixelRect::new(1, 2, 700, 203), [scale; 2], quality);
        let bounds = key.get_bounds();
        let (_, expected) = build_pixels(&MipmapCache::default(), &image, key, bounds, level);
        let cache = MipmapCache::default();
        // The first gets a window of its own, and the second a whole mipmap.
        let last_pixel = PixelRect::new(bounds.right - 1, bounds.bottom - 1, bounds.right, bounds.bottom);
        for rect in [last_pixel, PixelRect::new(2, 1, bounds.right - 3, 4), last_pixel] {
            let rows = rect.rows().map(|y| &expected[y as usize * bounds.width() + rect.left as usize..]);
            let (_, actual) = build_pixels(&cache, &image, key, rect, level);
            assert!(actual.iter().eq(rows.flat_map(|row| &row[..rect.width()])), "{rect:?} of {key:?}");
        }
    }
}

#[test]
fn memory_and_built_tiles_follow_the_required_rect() {
    let image = Image::new(Surface::new(4000, 3000));
    for (scale, quality) in [(0.3, Low), (0.7, High)] {
        let cache = MipmapCache::default();
        let key = select_key(image.surface().bounds(), [scale; 2], quality);
        let rect = PixelRect::new(500, 500, 600, 600);
        let (mipmap, _) = build_pixels(&cache, &image, key, rect, Level::new());
        assert_eq!(mipmap.window, rect);

        let (mipmap, _) = build_pixels(&cache, &image, key, rect.translate(1, 0), Level::new());
        let built_tile_count = mipmap.tiles.iter().filter(|tile| tile.get().is_some()).count();
        assert_eq!(mipmap.window, key.get_bounds());
        assert!(built_tile_count <= 8, "{built_tile_count} of {} tiles were built", mipmap.tiles.len());
    }
}

#[test]
fn images_of_one_surface_share_mipmaps_until_it_changes() {
    let mut surface = Arc::new(Surface::new(64, 64));
    let key = select_key(surface.bounds(), [0.25; 2], Low);
    let is_new = |surface: &Arc<Surface>| {
        let image = Image::from_snapshot(surface.clone());
        let cache: &MipmapCache = image.surface().cache_slot().get_or_default();
        cache.get_or_create(&image, key, key.get_bounds()).1
    };
    assert!(is_new(&surface));
    assert!(!is_new(&surface));
    Arc::get_mut(&mut surface).unwrap().row_mut(0)[0] = u32::MAX;
    assert!(is_new(&surface));
}
