//! The renderers under comparison.

/// Maps an operator to another library's enum: first the variants of the same name, then `Ours => Theirs` pairs.
macro_rules! map_operation {
    ($operation:expr; $($to:ident { $($same:ident),*; $($ours:ident => $theirs:ident),* })*) => {
        match $operation {
            $($(scumble::CompositeOperation::$same => $to::$same.into(),)*
            $(scumble::CompositeOperation::$ours => $to::$theirs.into(),)*)*
        }
    };
}

#[expect(unsafe_code, reason = "Blend2D is a C library")]
mod blend2d;
mod tiny_skia;
mod vello;

use crate::display_list::DisplayList;
use scene::{Bitmap, Player, Result, Scene};
use scumble::Context;
use serde::{Deserialize, Serialize};
use std::fmt;
use vello_cpu::Level;

/// A render target and its drawing, with any images already converted to the library's format.
pub trait Renderer {
    /// The timed operation: clears, builds paints and paths, draws, and flushes.
    fn draw_frame(&mut self) -> Result<()>;

    fn read_pixels(&mut self) -> Bitmap;

    /// Encodes with the library's own encoder, at its default compression level.
    fn into_png(self: Box<Self>) -> Result<Vec<u8>>;
}

/// The CPU resources that every renderer may use.
#[derive(Clone, Copy)]
pub struct RenderConfig {
    pub thread_count: usize,
    /// If set, replaces the best SIMD level of the CPU.
    pub avx2_level: Option<Level>,
}

impl RenderConfig {
    pub fn apply(self, ctx: &mut Context) {
        if let Some(level) = self.avx2_level {
            ctx.set_simd_level(level);
        }
    }

    pub fn create_player(self, scene: &Scene) -> Result<Player<'_>> {
        let mut player = Player::new(scene)?;
        player.canvases().iter_mut().for_each(|ctx| self.apply(ctx));
        Ok(player)
    }
}

impl fmt::Display for RenderConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.thread_count == 1 { "" } else { "s" };
        let level = self.avx2_level.map_or("", |_| " with AVX2");
        write!(f, "{} thread{plural}{level}", self.thread_count)
    }
}

impl Renderer for Player<'_> {
    fn draw_frame(&mut self) -> Result<()> {
        self.play()
    }

    fn read_pixels(&mut self) -> Bitmap {
        self.canvas().pixels().into()
    }

    fn into_png(mut self: Box<Self>) -> Result<Vec<u8>> {
        Ok(self.canvas().to_png()?)
    }
}

/// A library that scumble is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Peer {
    Blend2d,
    Vello,
    TinySkia,
}

impl Peer {
    /// Includes Blend2D only if `BLEND2D_LIB` is set.
    pub fn list_available() -> Result<Vec<Self>> {
        let blend2d = blend2d::load_library()?.then_some(Self::Blend2d);
        Ok(blend2d.into_iter().chain([Self::Vello, Self::TinySkia]).collect())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Blend2d => "Blend2D",
            Self::Vello => "vello_cpu",
            Self::TinySkia => "tiny-skia",
        }
    }

    pub fn supports_threads(self) -> bool {
        self != Self::TinySkia
    }

    /// # Errors
    /// If `list` uses a feature that this peer lacks.
    pub fn create_renderer(self, list: &DisplayList, config: RenderConfig) -> Result<Box<dyn Renderer + '_>> {
        Ok(match self {
            Self::Blend2d => Box::new(blend2d::Blend2d::new(list, config)?),
            Self::Vello => Box::new(vello::Vello::new(list, config)?),
            Self::TinySkia => Box::new(tiny_skia::TinySkia::new(list)?),
        })
    }
}
