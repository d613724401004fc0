//! A contact sheet: a grid of captioned images.

use scumble::{Context, Image, Pattern, Repetition, Result};

const GAP: u32 = 20;
const CAPTION_HEIGHT: u32 = if cfg!(feature = "text") { 28 } else { 0 };

/// Lays out `images` in a grid, each on a checkerboard that shows where it is transparent.
/// With the `text` feature, each has its caption.
pub fn draw_contact_sheet(images: &[(&str, Image)], column_count: u32) -> Result<Context> {
    let find_max = |get_side: fn(&Image) -> u32| images.iter().map(|(_, image)| get_side(image)).max().unwrap_or(0);
    let cell_width = find_max(Image::width) + GAP;
    let cell_height = find_max(Image::height) + CAPTION_HEIGHT + GAP;
    let row_count = (images.len() as u32).div_ceil(column_count);

    let mut ctx = Context::new(GAP + column_count * cell_width, GAP + row_count * cell_height)?;
    ctx.fill_style = "white".parse()?;
    ctx.fill_rect(0, 0, ctx.width(), ctx.height());

    let checkerboard = create_checkerboard()?;
    for (index, (_caption, image)) in (0..).zip(images) {
        ctx.set_transform(
            1,
            0,
            0,
            1,
            GAP + index % column_count * cell_width,
            GAP + index / column_count * cell_height,
        );
        ctx.fill_style = checkerboard.clone().into();
        ctx.fill_rect(0, 0, image.width(), image.height());
        ctx.draw_image(image, 0, 0)?;

        #[cfg(feature = "text")]
        {
            ctx.font = "16px sans-serif".parse()?;
            ctx.fill_style = "#1f2933".parse()?;
            ctx.fill_text_with_max_width(_caption, 0, image.height() + 22, image.width());
        }
    }
    Ok(ctx)
}

fn create_checkerboard() -> Result<Pattern> {
    let mut tile = Context::new(20, 20)?;
    tile.fill_style = "#fafafa".parse()?;
    tile.fill_rect(0, 0, 20, 20);
    tile.fill_style = "#e8e8ec".parse()?;
    tile.fill_rect(0, 0, 10, 10);
    tile.fill_rect(10, 10, 10, 10);
    Pattern::new(&tile.snapshot(), Repetition::Repeat)
}
