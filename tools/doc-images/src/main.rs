//! Regenerates every image in `docs/pictures`.
//!
//! ```sh
//! cargo run --release -p doc-images
//! ```

mod banner;
mod operators;
mod speed_chart;

#[path = "../../../examples"]
#[expect(dead_code, reason = "each example has a `main` of its own")]
mod examples {
    pub mod card;
    pub mod chart;
    #[path = "gallery/drawings/mod.rs"]
    pub mod gallery;
    pub mod glow;
    pub mod source_in;
}

use examples::source_in::sheet::draw_contact_sheet;
use examples::{card, chart, gallery, glow, source_in};
use scumble::{Context, Format, PngEffort};
use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let docs_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let save_image = |name: &str, mut ctx: Context| {
        ctx.save_with_format(docs_directory.join("pictures").join(name), Format::Png(PngEffort::Smallest))
            .map(|()| println!("wrote docs/pictures/{name}"))
    };

    save_image("banner.png", banner::draw_banner([card::draw()?, glow::draw()?, chart::draw()?])?)?;
    save_image("porter-duff.png", operators::draw_porter_duff_sheet()?)?;
    save_image("blend-modes.png", operators::draw_blend_mode_sheet()?)?;
    save_image("source-in.png", source_in::draw()?)?;
    save_image("corona.png", draw_corona_sheet()?)?;

    let markdown = std::fs::read_to_string(docs_directory.join("performance.md"));
    let markdown = markdown.map_err(|error| format!("cannot read docs/performance.md: {error}"))?;
    let table = speed_chart::Table::parse(&markdown, "pictures/speed.png")
        .map_err(|error| format!("docs/performance.md: {error}"))?;
    Ok(save_image("speed.png", speed_chart::draw_chart(&table)?)?)
}

fn draw_corona_sheet() -> scumble::Result<Context> {
    let drawings = gallery::DRAWINGS.iter().filter(|drawing| drawing.name.starts_with("corona"));
    let images = drawings.map(|drawing| Ok((drawing.name, drawing.render()?.snapshot())));
    draw_contact_sheet(&images.collect::<scumble::Result<Vec<_>>>()?, 3)
}
