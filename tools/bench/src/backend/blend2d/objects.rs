//! Blend2D's images, paints and paths.

use super::ffi::{ImageData, Object, bl};
use crate::display_list::{Color, GradientGeometry, Path};
use kurbo::{Affine, PathEl};
use scene::{Bitmap, Result};
use std::ptr::null;

const FORMAT_PRGB32: u32 = 1;
const FORMAT_XRGB32: u32 = 2;
const OBJECT_TYPE_ARRAY_UINT8: u32 = 2;
const GRADIENT_TYPE_LINEAR: u32 = 0;
const GRADIENT_TYPE_RADIAL: u32 = 1;
const GRADIENT_TYPE_CONIC: u32 = 2;
const EXTEND_MODE_PAD: u32 = 0;

pub struct Image {
    pub object: Object,
    width: u32,
    height: u32,
}

impl Image {
    /// The pixels are uninitialized.
    pub fn new(width: u32, height: u32) -> Self {
        Self::with_format(width, height, FORMAT_PRGB32)
    }

    fn with_format(width: u32, height: u32, format: u32) -> Self {
        Self {
            object: Object::new(|object| bl!(image_init_as(object, width as i32, height as i32, format))),
            width,
            height,
        }
    }

    pub fn from_bitmap(bitmap: &Bitmap) -> Self {
        let is_opaque = bitmap.pixels.iter().all(|pixel| pixel[3] == 255);
        let image =
            Self::with_format(bitmap.width, bitmap.height, if is_opaque { FORMAT_XRGB32 } else { FORMAT_PRGB32 });
        // SAFETY: the image has as many pixels as `bitmap`, and nothing else refers to it yet.
        image
            .iter_pixel_pointers()
            .zip(&bitmap.pixels)
            .for_each(|(pointer, &pixel)| unsafe { pointer.write(to_argb32(pixel)) });
        image
    }

    /// Every pixel must have been drawn.
    pub fn to_bitmap(&self) -> Bitmap {
        // SAFETY: the pointers lie within the image.
        let pixels =
            self.iter_pixel_pointers().map(|pointer| unsafe { pointer.read() }.rotate_left(8).to_be_bytes()).collect();
        Bitmap { width: self.width, height: self.height, pixels }
    }

    /// The address of each pixel, row by row.
    fn iter_pixel_pointers(&self) -> impl Iterator<Item = *mut u32> {
        let mut data = ImageData::default();
        bl!(image_get_data(&self.object, &mut data));
        let rows = (0..self.height as isize).map(move |y| data.pixels.wrapping_byte_offset(data.stride * y));
        rows.flat_map(|row| (0..self.width as usize).map(move |x| row.wrapping_add(x)))
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        let codec =
            Object::new(|object| bl!(image_codec_init_by_name_span(object, "PNG".as_ptr(), "PNG".len(), null())));
        let mut bytes = Object::new(|object| bl!(array_init(object, OBJECT_TYPE_ARRAY_UINT8)));
        let result = bl!(image_write_to_data(&self.object, &mut bytes, &codec));
        if result != 0 {
            return Err(format!("bl_image_write_to_data returned error {result:#x}").into());
        }
        let start = bl!(array_get_data(&bytes));
        let length = bl!(array_get_size(&bytes));
        // SAFETY: the array holds `length` bytes until it is dropped.
        Ok(unsafe { std::slice::from_raw_parts(start, length) }.to_vec())
    }

    pub fn create_pattern(&self, is_repeating: bool, matrix: Affine) -> Object {
        Object::new(|object| {
            bl!(pattern_init_as(object, &self.object, null(), is_repeating.into(), &matrix.as_coeffs()))
        })
    }
}

pub fn create_gradient(geometry: GradientGeometry, stops: &[(f32, Color)]) -> Object {
    let (gradient_type, values) = match geometry {
        GradientGeometry::Linear(from, to) => (GRADIENT_TYPE_LINEAR, [from.x, from.y, to.x, to.y, 0.0, 0.0]),
        GradientGeometry::Radial((from, r0), (to, r1)) => (GRADIENT_TYPE_RADIAL, [to.x, to.y, from.x, from.y, r1, r0]),
        GradientGeometry::Conic(center, angle) => (GRADIENT_TYPE_CONIC, [center.x, center.y, angle, 1.0, 0.0, 0.0]),
    };
    let mut gradient = Object::new(|object| {
        bl!(gradient_init_as(object, gradient_type, values.as_ptr(), EXTEND_MODE_PAD, null(), 0, null()))
    });
    for &(offset, color) in stops {
        bl!(gradient_add_stop_rgba32(&mut gradient, offset.into(), to_argb32(color)));
    }
    gradient
}

/// Replaces the contents of `path` with `source`. Arcs become conics, as in Blend2D's own circles.
pub fn build_path(path: &mut Object, source: &Path) {
    bl!(path_clear(path));
    for (element, conic) in source.iter() {
        match element {
            PathEl::MoveTo(p) => bl!(path_move_to(path, p.x, p.y)),
            PathEl::LineTo(p) => bl!(path_line_to(path, p.x, p.y)),
            PathEl::QuadTo(a, p) => bl!(path_quad_to(path, a.x, a.y, p.x, p.y)),
            PathEl::CurveTo(a, b, p) => match conic {
                Some(conic) => bl!(path_conic_to(path, conic.control.x, conic.control.y, p.x, p.y, conic.weight)),
                None => bl!(path_cubic_to(path, a.x, a.y, b.x, b.y, p.x, p.y)),
            },
            PathEl::ClosePath => bl!(path_close(path)),
        };
    }
}

pub fn to_argb32(color: Color) -> u32 {
    u32::from_be_bytes(color).rotate_right(8)
}
