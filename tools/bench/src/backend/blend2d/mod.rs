//! Blend2D. It clips only to rectangles, so a layer emulates a path clip, which is correct only under `source-over`.

mod ffi;
mod objects;
mod target;

pub use ffi::load_library;

use super::{RenderConfig, Renderer};
use crate::display_list::{Command, DisplayList, ImagePaint, Paint, Sampling, Shape};
use ffi::{ContextInfo, Object, bl};
use objects::{Image, create_gradient};
use scene::{Bitmap, Result};
use target::{FrameResources, Target, to_comp_op};

/// `ISOLATED_JIT_RUNTIME | OVERRIDE_CPU_FEATURES`: the context gets its own JIT compiler, limited to `cpu_features`.
const LIMITED_JIT_FLAGS: u32 = 0x0200_0000 | 0x0800_0000;
const CPU_FEATURES_UP_TO_AVX2: u32 = 0x7f;

pub struct Blend2d<'a> {
    list: &'a DisplayList,
    canvas: Target,
    images: Vec<Image>,
    dash_arrays: Vec<Vec<f32>>,
}

impl<'a> Blend2d<'a> {
    pub fn new(list: &'a DisplayList, config: RenderConfig) -> Result<Self> {
        let is_bicubic = |paint| matches!(paint, &Paint::Image(ImagePaint { sampling: Sampling::Bicubic, .. }));
        if list.paints.iter().any(is_bicubic) {
            return Err("unsupported bicubic sampling".into());
        }
        if let Some(draw) = list.iter_draws().find(|draw| to_comp_op(draw.operation).is_none()) {
            return Err(format!("unsupported operator `{}`", draw.operation).into());
        }
        let thread_count = if config.thread_count == 1 { 0 } else { config.thread_count as u32 };
        let (flags, cpu_features) =
            if config.avx2_level.is_some() { (LIMITED_JIT_FLAGS, CPU_FEATURES_UP_TO_AVX2) } else { (0, 0) };
        let canvas =
            Target::new(list.bounds(), &ContextInfo { flags, thread_count, cpu_features, ..Default::default() });
        let images = list.images.iter().map(Image::from_bitmap).collect();
        let dash_arrays = list
            .stroke_styles
            .iter()
            .map(|stroke| stroke.dash_pattern.iter().map(|&length| length as f32).collect())
            .collect();
        Ok(Self { list, canvas, images, dash_arrays })
    }
}

impl Renderer for Blend2d<'_> {
    fn draw_frame(&mut self) -> Result<()> {
        let paints = self.list.paints.iter().map(|paint| match *paint {
            Paint::Gradient(geometry, ref stops) => create_gradient(geometry, stops),
            Paint::Image(ImagePaint { image, matrix, is_repeating, .. }) => {
                self.images[image].create_pattern(is_repeating, matrix)
            }
        });
        let mut resources = FrameResources {
            list: self.list,
            dash_arrays: &self.dash_arrays,
            paints: paints.collect(),
            path: Object::new(|object| bl!(path_init(object))),
        };
        let mut clips = vec![];
        let mut layers = vec![];
        self.canvas.clear();
        for command in &self.list.commands {
            let target = layers.last_mut().unwrap_or(&mut self.canvas);
            match command {
                Command::Draw(draw) => target.draw(&mut resources, draw),
                Command::PushClip(clip) => {
                    clips.push(clip);
                    match clip.shape {
                        Shape::Rect(rect) => target.push_clip(rect),
                        Shape::Path(_) => layers.push(Target::new_layer(clip.bounds)),
                    }
                }
                Command::PopClip => {
                    let clip = clips.pop().ok_or("`PopClip` without a matching `PushClip`")?;
                    if let Shape::Path(path) = &clip.shape {
                        let layer = layers.pop().ok_or("a path clip has no layer")?;
                        layers.last_mut().unwrap_or(&mut self.canvas).merge_layer(&mut resources, layer, clip, path);
                    } else {
                        target.pop_clip();
                    }
                }
            }
        }
        self.canvas.flush();
        Ok(())
    }

    fn read_pixels(&mut self) -> Bitmap {
        self.canvas.image.to_bitmap()
    }

    fn into_png(self: Box<Self>) -> Result<Vec<u8>> {
        self.canvas.into_image().to_png()
    }
}
