//! Font sets: registered, installed and embedded fonts, and the search among them.

mod face;
mod file;
mod font_set;
mod fontconfig;
mod installed_file;
mod names;
mod search;
mod system_fonts;

pub use face::FontFace;
pub(super) use face::{Face, FaceAttributes, Instance};
pub use font_set::Fonts;
pub(super) use search::FaceSearch;
