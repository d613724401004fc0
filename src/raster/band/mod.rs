//! Renders one band. Clips and unfiltered layers are local to it, so bands are independent of each other.

mod blitter;
mod executor;
mod layer_buffer;
mod occlusion;

use super::clip::ClipCache;
use super::command::{Bin, Resources};
use crate::surface::Band;
use executor::execute_commands;
use fearless_simd::Level;
use layer_buffer::LayerBuffer;

/// What a band retains from one command list to the next.
#[derive(Default)]
pub(super) struct BandState {
    pub clip_cache: ClipCache,
    /// The open layers, outermost first. `None` is a layer that has no content in this band.
    layers: Vec<Option<LayerBuffer>>,
}

/// Runs and consumes the commands of `bin`.
pub(super) fn render_band(
    level: Level,
    mut band: Band<'_>,
    state: &mut BandState,
    bin: &mut Bin,
    resources: &Resources,
) {
    let BandState { clip_cache, layers } = state;
    let first_visible =
        occlusion::cull_occluded_commands(&mut bin.commands[..bin.occluder_end], band.bounds, resources);
    let commands = &mut bin.commands[first_visible..];
    let commands = occlusion::replace_first_blend_with_copy(commands, *band.dirty_rect, resources);
    if !bin.has_layers {
        execute_commands(level, &mut band, commands, resources, clip_cache, None);
        return bin.clear();
    }
    for commands in commands.chunk_by(|a, b| a.layer_depth == b.layer_depth) {
        let depth = usize::from(commands[0].layer_depth);
        // The depth decreases only at the command that closes a layer.
        let mut closed_layer = layers.get_mut(depth).and_then(Option::take);
        layers.resize_with(depth, || None);
        let source = closed_layer.as_mut().map(LayerBuffer::as_band);
        match layers.last_mut() {
            None => execute_commands(level, &mut band, commands, resources, clip_cache, source),
            Some(layer) => {
                let mut layer = layer.get_or_insert_with(|| LayerBuffer::new(band.bounds, band.stride)).as_band();
                execute_commands(level, &mut layer, commands, resources, clip_cache, source);
            }
        }
        if let Some(layer) = closed_layer {
            layer.recycle();
        }
    }
    bin.clear();
}
