//! The 16 drawings. Each makes the same calls, in the same order, as the script that it comes from.

mod canvas;
mod corona;

use scumble::CompositeOperation::{
    DestinationAtop, DestinationIn, DestinationOut, DestinationOver, SourceAtop, SourceIn, SourceOut,
};
use scumble::{Context, Result};

type DrawFunction = fn(&mut Context) -> Result<()>;

pub struct Drawing {
    pub name: &'static str,
    size: (u32, u32),
    draw: DrawFunction,
}

pub const DRAWINGS: [Drawing; 16] = [
    Drawing::from_canvas_article("source-over", canvas::draw_source_over),
    Drawing::from_canvas_article("source-in-one-rect", canvas::draw_source_in_one_rect),
    Drawing::from_canvas_article("source-in-two-rects", canvas::draw_source_in_two_rects),
    Drawing::from_canvas_article("source-in-two-paths", canvas::draw_source_in_two_paths),
    Drawing::from_canvas_article("source-in-one-path", |ctx| canvas::draw_one_path(ctx, SourceIn)),
    Drawing::from_canvas_article("source-in-twice", canvas::draw_source_in_twice),
    Drawing::from_canvas_article("source-out", |ctx| canvas::draw_one_path(ctx, SourceOut)),
    Drawing::from_canvas_article("source-atop", |ctx| canvas::draw_one_path(ctx, SourceAtop)),
    Drawing::from_canvas_article("destination-over", |ctx| canvas::draw_one_path(ctx, DestinationOver)),
    Drawing::from_canvas_article("destination-in", |ctx| canvas::draw_one_path(ctx, DestinationIn)),
    Drawing::from_canvas_article("destination-out", |ctx| canvas::draw_one_path(ctx, DestinationOut)),
    Drawing::from_canvas_article("destination-atop", |ctx| canvas::draw_one_path(ctx, DestinationAtop)),
    Drawing::from_canvas_article("lighter", canvas::draw_lighter),
    Drawing::from_corona_article("corona-add", |ctx| corona::draw_blend_mode(ctx, "add")),
    Drawing::from_corona_article("corona-multiply", |ctx| corona::draw_blend_mode(ctx, "multiply")),
    Drawing::from_corona_article("corona-screen", |ctx| corona::draw_blend_mode(ctx, "screen")),
];

impl Drawing {
    const fn from_canvas_article(name: &'static str, draw: DrawFunction) -> Self {
        Self { name, size: (450, 200), draw }
    }

    const fn from_corona_article(name: &'static str, draw: DrawFunction) -> Self {
        Self { name, size: (320, 200), draw }
    }

    pub fn render(&self) -> Result<Context> {
        let mut ctx = Context::new(self.size.0, self.size.1)?;
        (self.draw)(&mut ctx)?;
        Ok(ctx)
    }
}
