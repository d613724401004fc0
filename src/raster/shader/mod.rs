//! Paints whose color varies from pixel to pixel: gradients and images.

mod gradient;
mod image;
mod lanes;
mod plane_equation;
#[cfg(test)]
mod tests;

pub(crate) use image::get_integer_translation;

use self::gradient::GradientShader;
use self::image::{ExtendMode, ImageShader};
use crate::geometry::{Matrix, PixelRect};
use crate::paint::{ImageSmoothingQuality, Style};
use crate::simd::MAX_LANES;
use crate::style::ColorSpace;
use crate::surface::Image;
use fearless_simd::{Level, Simd};

/// An image shader sets up its columns once for each tile, so its tiles are narrow and tall.
const MAX_IMAGE_TILE_WIDTH: usize = 128;
/// A gradient shader sets up its rows once for each tile, so its tiles are wide.
const MAX_GRADIENT_TILE_WIDTH: usize = 512;
/// The origin of a gradient or a sampled image is a multiple of this, which exceeds the side of any canvas.
const ORIGIN_ALIGNMENT: i32 = 1 << 16;
/// Cropping an image pays only if it divides the pixel count by more than this.
const MIN_CROP_RATIO: usize = 4;

/// Where a shader is evaluated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShaderTarget {
    /// The SIMD level for work that is done outside [`Shader::shade`].
    pub level: Level,
    /// The color space that a style is converted to.
    pub color_space: ColorSpace,
    /// The shader is only asked for pixels inside this rectangle.
    pub visible: PixelRect,
}

/// A gradient or an image in device space.
#[derive(Clone, Debug)]
pub(crate) struct Shader {
    kind: ShaderKind,
    /// The device pixel that `kind` addresses as `(0, 0)`.
    origin: [i32; 2],
}

#[derive(Clone, Debug)]
enum ShaderKind {
    Gradient(GradientShader),
    Image(ImageShader),
    /// One image pixel for each device pixel.
    AlignedImage(Image),
}

impl ShaderTarget {
    /// Returns a shader origin, with the target and `transform` relative to it.
    ///
    /// The origin is zero for every draw that touches a canvas. The source of a shadow can lie millions of pixels away,
    /// where `f32` could not tell adjacent pixels apart.
    fn rebase(self, transform: &Matrix) -> ([i32; 2], Self, Matrix) {
        let PixelRect { left, top, right, bottom } = self.visible;
        let x = left.max(right.min(0)) / ORIGIN_ALIGNMENT * ORIGIN_ALIGNMENT;
        let y = top.max(bottom.min(0)) / ORIGIN_ALIGNMENT * ORIGIN_ALIGNMENT;
        let transform = Matrix { e: transform.e - f64::from(x), f: transform.f - f64::from(y), ..*transform };
        ([x, y], Self { visible: self.visible.translate(-x, -y), ..self }, transform)
    }
}

impl Shader {
    /// A gradient or pattern under `transform`, or `None` if it paints nothing. `smoothing` is `None` when disabled.
    pub fn from_style(
        style: &Style,
        transform: &Matrix,
        smoothing: Option<ImageSmoothingQuality>,
        target: ShaderTarget,
    ) -> Option<Self> {
        let (origin, target, transform) = target.rebase(transform);
        let kind = match style {
            Style::Color(_) => return None,
            Style::Gradient(gradient) => {
                ShaderKind::Gradient(GradientShader::new(gradient.as_encoded(target.color_space), &transform)?)
            }
            Style::Pattern(pattern) => {
                let image = &*pattern.image().convert_to(target.color_space, target.level);
                let source_rect = image.surface().bounds();
                let transform = transform * pattern.transform();
                let extend_modes = ExtendMode::from_repetition(pattern.repetition());
                ShaderKind::Image(ImageShader::new(image, source_rect, &transform, extend_modes, smoothing, target)?)
            }
        };
        Some(Self { kind, origin })
    }

    /// The non-empty `source_rect` of `image` under `transform`, clamped to its edge. `None` if `transform` is singular.
    pub fn from_image_rect(
        image: &Image,
        source_rect: PixelRect,
        transform: &Matrix,
        smoothing: Option<ImageSmoothingQuality>,
        target: ShaderTarget,
    ) -> Option<Self> {
        let (origin, target, transform) = target.rebase(transform);
        let shader = ImageShader::new(image, source_rect, &transform, [ExtendMode::Clamp; 2], smoothing, target)?;
        Some(Self { kind: ShaderKind::Image(shader), origin })
    }

    /// `image` without resampling, with its top left corner at `(x, y)`. It is only asked for pixels inside `image`.
    pub fn from_aligned_image(image: Image, x: i32, y: i32) -> Self {
        Self { kind: ShaderKind::AlignedImage(image), origin: [x, y] }
    }

    /// Releases the image if the pixels of `bounds` can be shaded from a much smaller copy. They do not change.
    pub fn crop_image_to(&mut self, bounds: PixelRect) {
        if bounds.is_empty() {
            return;
        }
        let local_bounds = self.to_local_bounds(bounds);
        match &mut self.kind {
            ShaderKind::Image(shader) => shader.crop_image_to(local_bounds),
            ShaderKind::AlignedImage(image) if is_worth_cropping(image, local_bounds) => {
                *self = Self::from_aligned_image(image.copy_rect(local_bounds), bounds.left, bounds.top);
            }
            _ => {}
        }
    }

    /// Whether every shaded pixel is opaque.
    pub fn is_opaque(&self) -> bool {
        match &self.kind {
            ShaderKind::Gradient(shader) => shader.is_opaque(),
            ShaderKind::Image(shader) => shader.is_opaque(),
            ShaderKind::AlignedImage(image) => image.is_opaque(),
        }
    }

    /// An estimate of the bytes that it retains, excluding its image.
    pub fn get_byte_count(&self) -> usize {
        let heap_byte_count = match &self.kind {
            ShaderKind::Gradient(shader) => shader.get_byte_count(),
            ShaderKind::Image(shader) => shader.get_mipmap_byte_count(),
            ShaderKind::AlignedImage(_) => 0,
        };
        size_of::<Self>() + heap_byte_count
    }

    /// The image that it retains, which counts toward the memory budget of a command list.
    pub fn get_image(&self) -> Option<&Image> {
        match &self.kind {
            ShaderKind::Gradient(_) => None,
            ShaderKind::Image(shader) => shader.get_image(),
            ShaderKind::AlignedImage(image) => Some(image),
        }
    }

    /// The width and height of the tiles in which to shade `bounds`, with a buffer of `buffer_length` pixels.
    #[cfg_attr(optimized, inline(always))]
    pub fn get_tile_size(&self, bounds: PixelRect, buffer_length: usize) -> (usize, usize) {
        let width = match self.kind {
            ShaderKind::Gradient(_) => bounds.width().min(MAX_GRADIENT_TILE_WIDTH),
            ShaderKind::Image(_) => bounds.width().min(MAX_IMAGE_TILE_WIDTH),
            ShaderKind::AlignedImage(_) => return (bounds.width(), bounds.height()),
        };
        (width, buffer_length / width.next_multiple_of(MAX_LANES))
    }

    /// Returns the premultiplied pixels of `bounds` and their stride, which is zero if all rows are equal.
    ///
    /// The pixels are in `buffer`, or borrowed from an image. `buffer` must hold the rows of `bounds`, each rounded up to
    /// `MAX_LANES` pixels. A SIMD vector can be read at any pixel of the result. A pixel depends on its position alone.
    #[cfg_attr(optimized, inline(always))]
    pub fn shade<'a, S: Simd>(&'a self, simd: S, bounds: PixelRect, buffer: &'a mut [u32]) -> (&'a [u32], usize) {
        let bounds = self.to_local_bounds(bounds);
        let stride = match &self.kind {
            ShaderKind::Gradient(shader) => shader.shade(simd, bounds, buffer),
            ShaderKind::Image(shader) => shader.shade(simd, bounds, buffer),
            ShaderKind::AlignedImage(image) => {
                let stride = image.surface().stride();
                return (&image.surface().pixels()[bounds.top as usize * stride + bounds.left as usize..], stride);
            }
        };
        (buffer, stride)
    }

    #[cfg_attr(optimized, inline(always))]
    fn to_local_bounds(&self, bounds: PixelRect) -> PixelRect {
        bounds.translate(-self.origin[0], -self.origin[1])
    }
}

pub(crate) fn is_worth_cropping(image: &Image, crop_rect: PixelRect) -> bool {
    crop_rect.pixel_count() < image.surface().bounds().pixel_count() / MIN_CROP_RATIO
}
