//! Draws 200 avatars in parallel, each from its own seed, into `out/avatars`.
//!
//! ```sh
//! cargo run --release --example batch
//! ```

use fastrand::Rng;
use rayon::prelude::*;
use scumble::{Context, Result};
use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::time::Instant;

const AVATAR_COUNT: u64 = 200;
const OUTPUT_DIRECTORY: &str = "out/avatars";
const SIZE: u32 = 240;
const CELLS_PER_SIDE: u32 = 3;

const PALETTES: [[&str; 4]; 4] = [
    ["#14213d", "#fca311", "#f4f1ea", "#e5533d"],
    ["#264653", "#2a9d8f", "#e9c46a", "#e76f51"],
    ["#3d348b", "#7678ed", "#f7b801", "#fff4e0"],
    ["#0b3954", "#bfd7ea", "#ff6663", "#fefffe"],
];

/// Builds the path of a motif in the square from (-1, -1) to (1, 1).
fn build_motif_path(ctx: &mut Context, motif: u8) -> Result<()> {
    ctx.begin_path();
    match motif {
        0 => ctx.arc(0, 0, 0.7, 0, TAU),
        1 => ctx.round_rect(-1, -1, 2, 2, [2, 0]),
        2 => {
            ctx.arc(0, -1, 1, 0, PI)?;
            ctx.move_to(1, 0);
            ctx.arc(0, 0, 1, 0, PI)
        }
        _ => {
            ctx.move_to(-1, -1);
            ctx.arc(-1, -1, 2, 0, FRAC_PI_2)
        }
    }
}

pub fn draw(seed: u64) -> Result<Context> {
    let mut rng = Rng::with_seed(seed);
    let mut palette = PALETTES[rng.usize(..PALETTES.len())];

    let mut ctx = Context::new(SIZE, SIZE)?;
    let half_cell = SIZE / CELLS_PER_SIDE / 2;
    for cell in 0..CELLS_PER_SIDE * CELLS_PER_SIDE {
        ctx.set_transform(
            half_cell,
            0,
            0,
            half_cell,
            (cell % CELLS_PER_SIDE * 2 + 1) * half_cell,
            (cell / CELLS_PER_SIDE * 2 + 1) * half_cell,
        );
        rng.shuffle(&mut palette);
        ctx.fill_style = palette[0].parse()?;
        ctx.fill_rect(-1, -1, 2, 2);

        ctx.rotate(FRAC_PI_2 * f64::from(rng.u8(..4)));
        ctx.fill_style = palette[1].parse()?;
        build_motif_path(&mut ctx, rng.u8(..5))?;
        ctx.fill();
    }

    // Masks the image with a rounded rectangle.
    ctx.reset_transform();
    ctx.global_composite_operation = "destination-in".parse()?;
    ctx.begin_path();
    ctx.round_rect(0, 0, SIZE, SIZE, 36)?;
    ctx.fill();
    Ok(ctx)
}

fn main() -> Result<()> {
    std::fs::create_dir_all(OUTPUT_DIRECTORY)?;
    let start_time = Instant::now();
    // Each job owns its context, which shares rayon's pool with this loop, so the cores are not oversubscribed.
    (0..AVATAR_COUNT)
        .into_par_iter()
        .try_for_each(|seed| draw(seed)?.save_png(format!("{OUTPUT_DIRECTORY}/{seed:03}.png")))?;
    println!("wrote {AVATAR_COUNT} pictures to {OUTPUT_DIRECTORY} in {:.0?}", start_time.elapsed());
    Ok(())
}
