//! The pixel backend: everything that depends on resolution.
//!
//! [`lower`] turns each draw into [`command`]s, binned by band, and into [`prepare`] jobs. The [`renderer`] runs those
//! jobs and then each [`band`], which computes [`coverage`], runs a [`shader`] and [`composite`]s.

mod band;
mod clip;
mod command;
mod composite;
mod coverage;
mod filter;
#[cfg(feature = "text")]
mod glyphs;
mod lower;
mod pipeline;
mod prepare;
mod renderer;
pub(crate) mod shader;

pub(crate) use lower::{PixelFormat, RasterBackend};
