//! Images and patterns under an affine transform.

mod axis;
mod fetch;
mod filter;
mod mipmap;
mod sampler;

pub(super) use axis::ExtendMode;

use self::axis::SampleAxis;
use self::filter::Filter;
use self::mipmap::{Mipmap, MipmapCache, MipmapKey};
use self::sampler::Sampler;
use super::{ShaderTarget, is_worth_cropping};
use crate::geometry::{Matrix, PixelRect};
use crate::paint::ImageSmoothingQuality;
use crate::surface::Image;
use fearless_simd::{Level, Simd};
use std::sync::Arc;

/// A scale up to this is not an enlargement. A rotation's scale exceeds 1 by a rounding error.
const MAX_UNIT_SCALE: f64 = 1.0 + 1e-6;
/// A transform within these tolerances of an integer translation gives the same samples as that translation.
const LINEAR_PART_TOLERANCE: f64 = 1e-8;
const TRANSLATION_TOLERANCE: f64 = 1e-3;
const MAX_INTEGER_TRANSLATION: f64 = 1e6;
/// A draw of fewer pixels has too few bands to divide the work of a large mipmap among threads.
const MIN_LAZY_VISIBLE_PIXEL_COUNT: usize = 1 << 18;

/// A rectangle of an image in device space.
#[derive(Clone, Debug)]
pub(super) struct ImageShader {
    texture: Texture,
    sampler: Sampler,
    is_opaque: bool,
}

/// The pixels that the sampler reads.
#[derive(Clone, Debug)]
enum Texture {
    /// The image itself, a cropped copy, or a complete mipmap.
    Image(Image),
    Mipmap(MipmapTexture),
}

/// A mipmap whose tiles are built by the first thread that samples them.
#[derive(Clone, Debug)]
struct MipmapTexture {
    mipmap: Arc<Mipmap>,
    /// The image to build tiles from, or `None` once every visible tile is built.
    source: Option<Image>,
    level: Level,
    /// Whether this shader created the mipmap, and so accounts for its memory.
    is_new: bool,
}

impl ImageShader {
    /// `transform` maps the pixels of `image` to device space. Returns `None` if it is singular.
    pub fn new(
        image: &Image,
        source_rect: PixelRect,
        transform: &Matrix,
        extend_modes: [ExtendMode; 2],
        smoothing: Option<ImageSmoothingQuality>,
        target: ShaderTarget,
    ) -> Option<Self> {
        let is_opaque = image.is_opaque() && !extend_modes.contains(&ExtendMode::Transparent);
        let is_clamped = extend_modes == [ExtendMode::Clamp; 2];
        if let Some(quality) = smoothing
            && !target.visible.is_empty()
            && let Some(key) = MipmapKey::select(source_rect, transform, quality, is_clamped)
        {
            let transform = key.adjust_transform(transform);
            let sampler = create_sampler(key.get_bounds(), &transform, extend_modes, Filter::Bilinear)?;
            return Some(Self::from_mipmap(image, key, sampler, is_opaque, target));
        }
        let filter = match smoothing {
            None => Filter::Nearest,
            Some(ImageSmoothingQuality::High) if transform.compute_max_scale() > MAX_UNIT_SCALE => Filter::Bicubic,
            Some(_) => Filter::Bilinear,
        };
        // The standard has smoothing read past `source_rect`, so that adjacent pieces of one image join without a seam.
        let texture_rect = if smoothing.is_some() { image.surface().bounds() } else { source_rect };
        let sampler = create_sampler(texture_rect, transform, extend_modes, filter)?;
        Some(Self { texture: Texture::Image(image.clone()), sampler, is_opaque })
    }

    fn from_mipmap(image: &Image, key: MipmapKey, sampler: Sampler, is_opaque: bool, target: ShaderTarget) -> Self {
        let cache: &MipmapCache = image.surface().cache_slot().get_or_default();
        let (mipmap, is_new) = cache.get_or_create(image, key, sampler.get_footprint(target.visible));
        let sampler = sampler.crop(mipmap.window());
        if let Some(surface) = mipmap.get_complete_surface() {
            return Self { texture: Texture::Image(Image::new(surface)), sampler, is_opaque };
        }
        let mut texture = MipmapTexture { mipmap, source: Some(image.clone()), level: target.level, is_new };
        if target.visible.pixel_count() < MIN_LAZY_VISIBLE_PIXEL_COUNT
            && texture.mipmap.is_worth_threads(sampler.iter_sampled_rects(target.visible))
        {
            texture.build_and_release_source(&sampler, target.visible);
        }
        Self { texture: Texture::Mipmap(texture), sampler, is_opaque }
    }

    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    pub fn get_image(&self) -> Option<&Image> {
        match &self.texture {
            Texture::Image(image) => Some(image),
            Texture::Mipmap(texture) => texture.source.as_ref(),
        }
    }

    pub fn get_mipmap_byte_count(&self) -> usize {
        match &self.texture {
            Texture::Mipmap(MipmapTexture { mipmap, is_new: true, .. }) => mipmap.get_byte_count_with_ancestors(),
            _ => 0,
        }
    }

    /// See [`Shader::crop_image_to`](super::Shader::crop_image_to).
    pub fn crop_image_to(&mut self, bounds: PixelRect) {
        match &mut self.texture {
            Texture::Image(image) => {
                let footprint = self.sampler.get_footprint(bounds);
                if is_worth_cropping(image, footprint) {
                    *image = image.copy_rect(footprint);
                    self.sampler = self.sampler.crop(footprint);
                }
            }
            Texture::Mipmap(texture) => texture.build_and_release_source(&self.sampler, bounds),
        }
    }

    /// Fills `buffer` with the pixels of `bounds`, and returns their stride.
    #[cfg_attr(optimized, inline(always))]
    pub fn shade<S: Simd>(&self, simd: S, bounds: PixelRect, buffer: &mut [u32]) -> usize {
        let mipmap_guard;
        let surface = match &self.texture {
            Texture::Image(image) => image.surface(),
            Texture::Mipmap(texture) => {
                texture.build_sampled_tiles(simd.level(), &self.sampler, bounds);
                mipmap_guard = texture.mipmap.lock_surface();
                &*mipmap_guard
            }
        };
        self.sampler.sample(simd, surface, bounds, buffer)
    }
}

impl MipmapTexture {
    /// Builds the tiles that the pixels of `bounds` sample, on this thread.
    fn build_sampled_tiles(&self, level: Level, sampler: &Sampler, bounds: PixelRect) {
        if let Some(source) = &self.source
            && !self.mipmap.is_complete()
        {
            for rect in sampler.iter_sampled_rects(bounds) {
                self.mipmap.build_rect(level, source.surface(), rect);
            }
        }
    }

    /// Builds the tiles that the pixels of `bounds` sample. It may use the scheduler, so a task must not call it.
    fn build_and_release_source(&mut self, sampler: &Sampler, bounds: PixelRect) {
        if let Some(source) = self.source.take() {
            self.mipmap.build_rects_in_parallel(self.level, source.surface(), sampler.iter_sampled_rects(bounds));
        }
    }
}

fn create_sampler(
    texture_rect: PixelRect,
    transform: &Matrix,
    [x_extend_mode, y_extend_mode]: [ExtendMode; 2],
    filter: Filter,
) -> Option<Sampler> {
    let (Matrix { a, b, c, d, e, f }, filter) = match get_integer_translation(transform) {
        Some((x, y)) => (Matrix::new(1, 0, 0, 1, -x, -y), Filter::Nearest),
        None => (transform.inverse()?, filter),
    };
    let x = SampleAxis::new([a, c, e], texture_rect.left..texture_rect.right, x_extend_mode, filter);
    let y = SampleAxis::new([b, d, f], texture_rect.rows(), y_extend_mode, filter);
    Some(Sampler { x, y, filter })
}

/// The translation of `transform`, if no sample can distinguish `transform` from a translation by whole pixels.
pub(crate) fn get_integer_translation(&Matrix { a, b, c, d, e, f }: &Matrix) -> Option<(i32, i32)> {
    let to_integer = |value: f64| {
        let nearest = (value + 0.5f64.copysign(value)) as i32;
        let is_integer = (value - f64::from(nearest)).abs() < TRANSLATION_TOLERANCE;
        (value.abs() < MAX_INTEGER_TRANSLATION && is_integer).then_some(nearest)
    };
    let is_translation = (a - 1.0).abs() + b.abs() + c.abs() + (d - 1.0).abs() < LINEAR_PART_TOLERANCE;
    is_translation.then_some((to_integer(e)?, to_integer(f)?))
}
