//! Ribbons of light, in `glow.png`. Under `lighter`, translucent curves sum to white where many overlap.
//!
//! ```sh
//! cargo run --release --example glow
//! ```

use fastrand::Rng;
use scumble::{Color, CompositeOperation, Context, Result};
use std::f64::consts::{PI, TAU};

const WIDTH: u32 = 1200;
const HEIGHT: u32 = 630;
const CURVES_PER_RIBBON: u32 = 200;

struct Ribbon {
    hue: f64,
    phase: f64,
    frequency: f64,
}

const RIBBONS: [Ribbon; 3] = [
    Ribbon { hue: 175.0, phase: 0.4, frequency: 1.1 },
    Ribbon { hue: 255.0, phase: 2.7, frequency: 0.8 },
    Ribbon { hue: 335.0, phase: 4.6, frequency: 1.35 },
];

impl Ribbon {
    /// The canvas position of the ribbon coordinates `along` and `across`, each from 0 to 1.
    fn compute_point(&self, along: f64, across: f64) -> (f64, f64) {
        let angle = TAU * self.frequency * along + self.phase;
        let displacement = 130.0 * (angle + 1.4 * across).sin() + 80.0 * (1.7 * angle - 4.2 * across).sin();
        let envelope = 0.25 + 0.9 * (PI * along).sin();
        (along * f64::from(WIDTH), f64::from(HEIGHT) / 2.0 + displacement * envelope)
    }

    fn compute_color(&self, across: f64) -> Color {
        Color::hsl(self.hue + 60.0 * across, 100, 58)
    }
}

fn draw_curves(ctx: &mut Context, ribbon: &Ribbon) {
    ctx.set_line_width(1.4);
    for curve_index in 0..CURVES_PER_RIBBON {
        let across = f64::from(curve_index) / f64::from(CURVES_PER_RIBBON);
        ctx.stroke_style = ribbon.compute_color(across).with_alpha(0.1).into();
        ctx.begin_path();
        for step in 0..=200 {
            let (x, y) = ribbon.compute_point(f64::from(step) / 200.0, across);
            ctx.line_to(x, y);
        }
        ctx.stroke();
    }
}

fn draw_sparks(ctx: &mut Context, ribbon: &Ribbon, rng: &mut Rng) -> Result<()> {
    for _ in 0..130 {
        let across = rng.f64();
        let (x, y) = ribbon.compute_point(rng.f64(), across);
        let y = y + 260.0 * (rng.f64() - 0.5) * rng.f64();
        let radius = 2.5 + 22.0 * rng.f64().powi(7);

        let mut gradient = ctx.create_radial_gradient(x, y, 0, x, y, radius)?;
        gradient.add_color_stop(0, Color::WHITE.with_alpha(0.9))?;
        gradient.add_color_stop(0.2, ribbon.compute_color(across).with_alpha(0.5))?;
        gradient.add_color_stop(1, ribbon.compute_color(across).with_alpha(0))?;
        ctx.fill_style = gradient.into();
        ctx.begin_path();
        ctx.arc(x, y, radius, 0, TAU)?;
        ctx.fill();
    }
    Ok(())
}

pub fn draw() -> Result<Context> {
    let mut ctx = Context::new(WIDTH, HEIGHT)?;
    let mut rng = Rng::with_seed(7);

    ctx.global_composite_operation = CompositeOperation::Lighter;
    for ribbon in &RIBBONS {
        draw_curves(&mut ctx, ribbon);
        draw_sparks(&mut ctx, ribbon, &mut rng)?;
    }

    // The bloom is a blurred copy of the canvas, added to it.
    let snapshot = ctx.snapshot();
    ctx.filter = "blur(28px) opacity(60%)".parse()?;
    ctx.draw_image(&snapshot, 0, 0)?;
    ctx.filter = "none".parse()?;

    ctx.fill_style = "#05040f".parse()?;
    ctx.fill_rect(0, 0, WIDTH, HEIGHT);
    Ok(ctx)
}

fn main() -> Result<()> {
    draw()?.save_png("glow.png")?;
    println!("wrote glow.png");
    Ok(())
}
