//! Pixels in memory.

mod alpha_mask;
mod band;
mod cache_slot;
mod color_conversion;
mod framebuffer;
mod image;
mod image_data;
mod premultiply;
mod row_map;
mod view;
mod wide_gamut;

pub(crate) use alpha_mask::AlphaMask;
pub(crate) use band::{BAND_HEIGHT, Band, OwnedBand};
pub(crate) use color_conversion::{export_row, import_row};
pub(crate) use framebuffer::{Surface, allocate_zeroed, check_size};
pub use image::Image;
pub use image_data::ImageData;
pub(crate) use premultiply::{drop_alpha, premultiply, unpremultiply};
pub use view::PixelView;
pub(crate) use wide_gamut::WideGamutImage;
