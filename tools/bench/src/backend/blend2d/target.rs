//! An image, and the context that renders to it.

use super::ffi::{ContextInfo, Object, bl};
use super::objects::{Image, build_path, to_argb32};
use crate::display_list::{
    Brush, Clip, DisplayList, Draw, DrawStyle, ImagePaint, Paint, Path, Sampling, Shape, is_pixel_aligned,
    subtract_rect,
};
use kurbo::{Affine, Cap, Join, Rect};
use scumble::CompositeOperation::{self, *};
use scumble::FillRule;
use std::ptr::{null, null_mut};

const CONTEXT_FLUSH_SYNC: u32 = 0x8000_0000;
const TRANSFORM_OP_ASSIGN: u32 = 1;
const CONTEXT_HINT_PATTERN_QUALITY: u32 = 2;
const STROKE_CAP_BUTT: u32 = 0;
const STROKE_CAP_SQUARE: u32 = 1;
const STROKE_CAP_ROUND: u32 = 2;
const STROKE_JOIN_MITER_BEVEL: u32 = 1;
const STROKE_JOIN_BEVEL: u32 = 3;
const STROKE_JOIN_ROUND: u32 = 4;
const ORIGIN: &[f64; 2] = &[0.0; 2];

/// The objects that are built once per frame.
pub struct FrameResources<'a> {
    pub list: &'a DisplayList,
    /// The dash array of each of the list's stroke styles.
    pub dash_arrays: &'a [Vec<f32>],
    pub paints: Vec<Object>,
    pub path: Object,
}

/// The canvas or a layer. It caches its context's state, to skip redundant calls.
pub struct Target {
    context: Object,
    pub image: Image,
    bounds: Rect,
    operation: Option<CompositeOperation>,
    transform: Option<Affine>,
    style: Option<DrawStyle>,
}

impl Target {
    /// The pixels are uninitialized.
    pub fn new(bounds: Rect, info: &ContextInfo) -> Self {
        let mut image = Image::new(bounds.width().max(1.0) as u32, bounds.height().max(1.0) as u32);
        let context = Object::new(|object| bl!(context_init_as(object, &mut image.object, info)));
        Self { context, image, bounds, operation: None, transform: None, style: None }
    }

    pub fn new_layer(bounds: Rect) -> Self {
        let mut layer = Self::new(bounds, &ContextInfo::default());
        layer.clear();
        layer
    }

    /// Destroys the context.
    pub fn into_image(self) -> Image {
        self.image
    }

    pub fn clear(&mut self) {
        bl!(context_clear_all(&mut self.context));
    }

    pub fn flush(&mut self) {
        bl!(context_flush(&mut self.context, CONTEXT_FLUSH_SYNC));
    }

    pub fn push_clip(&mut self, rect: Rect) {
        self.set_operation_and_transform(SourceOver, Affine::IDENTITY);
        bl!(context_save(&mut self.context, null_mut()));
        bl!(context_clip_to_rect_d(&mut self.context, &to_xywh(rect)));
    }

    pub fn pop_clip(&mut self) {
        bl!(context_restore(&mut self.context, null()));
        self.operation = None;
        self.transform = None;
        self.style = None;
    }

    /// Fills `path` with the `new_layer` that emulated `clip`.
    pub fn merge_layer(&mut self, resources: &mut FrameResources, layer: Self, clip: &Clip, path: &Path) {
        let layer = layer.into_image().create_pattern(false, Affine::translate(clip.bounds.origin().to_vec2()));
        self.set_operation_and_transform(SourceOver, Affine::IDENTITY);
        self.set_style(DrawStyle::Fill(clip.rule), resources);
        build_path(&mut resources.path, path);
        bl!(context_fill_path_d_ext(&mut self.context, ORIGIN, &resources.path, &layer));
    }

    pub fn draw(&mut self, resources: &mut FrameResources, draw: &Draw) {
        if !draw.is_unbounded() {
            return self.draw_shape(resources, draw, draw.operation);
        }
        if draw.operation == Copy {
            self.clear();
            return self.draw_shape(resources, draw, SourceOver);
        }
        // Blend2D's operators affect only the shape: clear around its bounds, and use a layer inside them.
        self.set_operation_and_transform(draw.operation, Affine::IDENTITY);
        for part in subtract_rect(self.bounds, draw.bounds) {
            bl!(context_clear_rect_d(&mut self.context, &to_xywh(part)));
        }
        let mut layer = Self::new_layer(draw.bounds);
        layer.draw_shape(resources, draw, SourceOver);
        let origin = [draw.bounds.x0, draw.bounds.y0];
        bl!(context_blit_image_d(&mut self.context, &origin, &layer.into_image().object, null()));
    }

    fn draw_shape(&mut self, resources: &mut FrameResources, draw: &Draw, operation: CompositeOperation) {
        // An `_rgba32` call paints its color where the operator should erase, so transparent black is copied instead.
        let (operation, brush) = match (operation, draw.brush) {
            (Clear, _) | (DestinationOut, Brush::Solid([.., 255])) => (Copy, Brush::Solid([0; 4])),
            other => other,
        };
        self.set_operation_and_transform(operation, draw.transform);
        self.set_style(draw.style, resources);
        if let Shape::Path(path) = &draw.shape {
            build_path(&mut resources.path, path);
        }
        let is_stroke = matches!(draw.style, DrawStyle::Stroke(_));
        let context = &mut self.context;
        match brush {
            Brush::Solid(color) => {
                let color = to_argb32(color);
                match draw.shape {
                    Shape::Rect(rect) if is_pixel_aligned(rect) => {
                        bl!(context_fill_rect_i_rgba32(context, &to_xywh(rect).map(|value| value as i32), color))
                    }
                    Shape::Rect(rect) => bl!(context_fill_rect_d_rgba32(context, &to_xywh(rect), color)),
                    _ if is_stroke => bl!(context_stroke_path_d_rgba32(context, ORIGIN, &resources.path, color)),
                    _ => bl!(context_fill_path_d_rgba32(context, ORIGIN, &resources.path, color)),
                };
            }
            Brush::Paint(index) => {
                if let Paint::Image(ImagePaint { sampling, alpha, .. }) = resources.list.paints[index] {
                    bl!(context_set_hint(
                        context,
                        CONTEXT_HINT_PATTERN_QUALITY,
                        (sampling == Sampling::Bilinear).into()
                    ));
                    bl!(context_set_global_alpha(context, alpha.into()));
                }
                let paint = &resources.paints[index];
                match draw.shape {
                    Shape::Rect(rect) => bl!(context_fill_rect_d_ext(context, &to_xywh(rect), paint)),
                    _ if is_stroke => bl!(context_stroke_path_d_ext(context, ORIGIN, &resources.path, paint)),
                    _ => bl!(context_fill_path_d_ext(context, ORIGIN, &resources.path, paint)),
                };
                bl!(context_set_global_alpha(context, 1.0));
            }
        }
    }

    fn set_operation_and_transform(&mut self, operation: CompositeOperation, transform: Affine) {
        if self.operation.replace(operation) != Some(operation) {
            bl!(context_set_comp_op(
                &mut self.context,
                to_comp_op(operation).expect("`Blend2d::new` rejects unsupported operators")
            ));
        }
        if self.transform.replace(transform) != Some(transform) {
            let layer_transform = transform.then_translate(-self.bounds.origin().to_vec2());
            bl!(context_apply_transform_op(&mut self.context, TRANSFORM_OP_ASSIGN, &layer_transform.as_coeffs()));
        }
    }

    fn set_style(&mut self, style: DrawStyle, resources: &FrameResources) {
        let context = &mut self.context;
        match style {
            _ if self.style.replace(style) == Some(style) => {}
            DrawStyle::Fill(rule) => _ = bl!(context_set_fill_rule(context, (rule == FillRule::EvenOdd).into())),
            DrawStyle::Stroke(index) => {
                let stroke = &resources.list.stroke_styles[index];
                let cap = match stroke.start_cap {
                    Cap::Butt => STROKE_CAP_BUTT,
                    Cap::Square => STROKE_CAP_SQUARE,
                    Cap::Round => STROKE_CAP_ROUND,
                };
                let join = match stroke.join {
                    Join::Miter => STROKE_JOIN_MITER_BEVEL,
                    Join::Bevel => STROKE_JOIN_BEVEL,
                    Join::Round => STROKE_JOIN_ROUND,
                };
                bl!(context_set_stroke_width(context, stroke.width as f32));
                bl!(context_set_stroke_miter_limit(context, stroke.miter_limit as f32));
                bl!(context_set_stroke_caps(context, cap));
                bl!(context_set_stroke_join(context, join));
                let dashes = &resources.dash_arrays[index];
                if dashes.is_empty() {
                    bl!(context_reset_stroke_dash_array(context));
                } else {
                    bl!(context_set_stroke_dash_array_data(context, dashes.as_ptr(), dashes.len()));
                    bl!(context_set_stroke_dash_offset(context, stroke.dash_offset as f32));
                }
            }
        }
    }
}

fn to_xywh(rect: Rect) -> [f64; 4] {
    [rect.x0, rect.y0, rect.width(), rect.height()]
}

/// Returns the `BLCompOp` of `operation`, if Blend2D has one.
pub fn to_comp_op(operation: CompositeOperation) -> Option<u32> {
    Some(match operation {
        SourceOver => 0,
        Copy => 1,
        SourceIn => 2,
        SourceOut => 3,
        SourceAtop => 4,
        DestinationOver => 5,
        DestinationIn => 7,
        DestinationOut => 8,
        DestinationAtop => 9,
        Xor => 10,
        Clear => 11,
        Lighter => 12,
        Multiply => 15,
        Screen => 16,
        Overlay => 17,
        Darken => 18,
        Lighten => 19,
        ColorDodge => 20,
        ColorBurn => 21,
        HardLight => 25,
        SoftLight => 26,
        Difference => 27,
        Exclusion => 28,
        Hue | Saturation | Color | Luminosity => return None,
    })
}
