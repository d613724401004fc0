//! Plays `beginLayer` and `endLayer` through [`Context::layer`], whose closure plays the steps between them.

use super::{Playback, Player, StopReason};
use crate::{Id, Result};
use scumble::Context;
use std::mem::swap;

impl Player<'_> {
    /// Plays steps until the layer that has just begun on `canvas` ends. Returns why playback stopped, if it did.
    #[inline(never)]
    pub(super) fn play_layer(&mut self, canvas: Id, playback: &mut Playback<'_>) -> Result<Option<StopReason>> {
        let index = canvas as usize;
        // The closure borrows both the player and the context, so the context moves out of the player and back in.
        let mut owner = Context::new(0, 0)?;
        swap(&mut owner, &mut self.canvases[index]);
        let mut reason = None;
        let result = owner.layer(|ctx| {
            swap(ctx, &mut self.canvases[index]);
            reason = Some(self.play_steps(playback));
            swap(ctx, &mut self.canvases[index]);
            // Only a closure that fails discards its layer, which is what becomes of a layer that is never ended.
            if reason == Some(StopReason::EndLayer(canvas)) { Ok(()) } else { Err(std::io::Error::other("").into()) }
        });
        swap(&mut owner, &mut self.canvases[index]);
        match reason {
            None => Ok(result.map(|()| None)?),
            Some(StopReason::EndLayer(id)) if id == canvas => Ok(None),
            Some(StopReason::EndLayer(id)) => {
                Err(format!("the layers of canvases {id} and {canvas} do not nest").into())
            }
            Some(StopReason::Finished) => Ok(reason),
        }
    }
}
