//! A line chart with axes and labels, in `chart.png`: the hours of daylight through the year at five latitudes.
//!
//! ```sh
//! cargo run --release --example chart
//! ```

use scumble::{Color, Context, LineCap, LineJoin, Result, TextAlign, TextBaseline};
use std::f64::consts::{FRAC_PI_2, TAU};

const LEFT: f64 = 110.0;
const RIGHT: f64 = 1020.0;
const TOP: f64 = 130.0;
const BOTTOM: f64 = 560.0;

const TEXT_COLOR: Color = Color::rgb(31, 41, 51);
const MUTED_COLOR: Color = Color::rgb(107, 119, 133);

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
/// Name, latitude in degrees, and color.
const CITIES: [(&str, f64, &str); 5] = [
    ("Reykjavík", 64.1, "#2563eb"),
    ("Berlin", 52.5, "#0d9488"),
    ("Cairo", 30.0, "#d97706"),
    ("Singapore", 1.4, "#e11d48"),
    ("Hobart", -42.9, "#7c3aed"),
];

/// The hours from sunrise to sunset, by the sunrise equation for a circular orbit.
fn compute_daylight_hours(latitude: f64, day: f64) -> f64 {
    let declination = (-23.44_f64.to_radians().sin() * (TAU * (day + 10.0) / 365.0).cos()).asin();
    let latitude = latitude.to_radians();
    let horizon = -0.833_f64.to_radians();
    let cosine = (horizon.sin() - latitude.sin() * declination.sin()) / (latitude.cos() * declination.cos());
    48.0 * cosine.clamp(-1.0, 1.0).acos() / TAU
}

fn day_to_x(day: f64) -> f64 {
    LEFT + (RIGHT - LEFT) * day / 365.0
}

fn hours_to_y(hours: f64) -> f64 {
    BOTTOM - (BOTTOM - TOP) * hours / 24.0
}

fn draw_titles(ctx: &mut Context) -> Result<()> {
    ctx.fill_style = TEXT_COLOR.into();
    ctx.font = "bold 34px sans-serif".parse()?;
    ctx.fill_text("How long is the day?", LEFT, 64);
    ctx.fill_style = MUTED_COLOR.into();
    ctx.font = "20px sans-serif".parse()?;
    ctx.fill_text("Sunrise to sunset through the year, at five latitudes", LEFT, 96);

    ctx.save();
    ctx.translate(48, (TOP + BOTTOM) / 2.0);
    ctx.rotate(-FRAC_PI_2);
    ctx.text_align = TextAlign::Center;
    ctx.fill_text("hours of daylight", 0, 0);
    ctx.restore();
    Ok(())
}

fn draw_axes(ctx: &mut Context) -> Result<()> {
    ctx.font = "18px sans-serif".parse()?;
    ctx.fill_style = MUTED_COLOR.into();
    ctx.text_baseline = TextBaseline::Middle;

    ctx.text_align = TextAlign::Right;
    ctx.begin_path();
    for hours in (0..=24).step_by(4) {
        // A line one pixel wide is sharp when it passes through pixel centers.
        let y = hours_to_y(hours.into()).round() + 0.5;
        ctx.move_to(LEFT, y);
        ctx.line_to(RIGHT, y);
        ctx.fill_text(hours.to_string(), LEFT - 14.0, y);
    }
    ctx.stroke_style = "#d5dae1".parse()?;
    ctx.set_line_dash([3, 4]);
    ctx.stroke();
    ctx.clear_line_dash();

    ctx.text_align = TextAlign::Center;
    ctx.begin_path();
    ctx.move_to(LEFT, BOTTOM + 0.5);
    ctx.line_to(RIGHT, BOTTOM + 0.5);
    let month_width = (RIGHT - LEFT) / 12.0;
    for (index, name) in MONTHS.iter().enumerate() {
        let x = (LEFT + month_width * index as f64).round() + 0.5;
        ctx.move_to(x, BOTTOM);
        ctx.line_to(x, BOTTOM + 8.0);
        ctx.fill_text(name, x + month_width / 2.0, BOTTOM + 24.0);
    }
    ctx.stroke_style = MUTED_COLOR.into();
    ctx.stroke();
    Ok(())
}

fn draw_city(ctx: &mut Context, name: &str, latitude: f64, color: Color) -> Result<()> {
    ctx.begin_path();
    for day in (0..=365).map(f64::from) {
        ctx.line_to(day_to_x(day), hours_to_y(compute_daylight_hours(latitude, day)));
    }
    ctx.stroke_style = color.into();
    ctx.stroke();

    // The band between the curve and the 12-hour line.
    ctx.line_to(RIGHT, hours_to_y(12.0));
    ctx.line_to(LEFT, hours_to_y(12.0));
    let mut gradient = ctx.create_linear_gradient(0, TOP, 0, BOTTOM)?;
    gradient.add_color_stop(0, color.with_alpha(0.25))?;
    gradient.add_color_stop(0.5, color.with_alpha(0))?;
    gradient.add_color_stop(1, color.with_alpha(0.25))?;
    ctx.fill_style = gradient.into();
    ctx.fill();

    let y = hours_to_y(compute_daylight_hours(latitude, 365.0));
    ctx.fill_style = color.into();
    ctx.begin_path();
    ctx.arc(RIGHT, y, 6, 0, TAU)?;
    ctx.fill();

    ctx.font = "bold 18px sans-serif".parse()?;
    ctx.fill_text(name, RIGHT + 16.0, y);
    let width = ctx.measure_text(name).width;
    ctx.font = "15px sans-serif".parse()?;
    ctx.fill_style = MUTED_COLOR.into();
    let hemisphere = if latitude < 0.0 { 'S' } else { 'N' };
    ctx.fill_text(format!("{:.0}°{hemisphere}", latitude.abs()), RIGHT + 24.0 + width, y);
    Ok(())
}

pub fn draw() -> Result<Context> {
    let mut ctx = Context::new(1200, 630)?;
    ctx.fill_style = "#fbfcfd".parse()?;
    ctx.fill_rect(0, 0, ctx.width(), ctx.height());
    draw_titles(&mut ctx)?;
    draw_axes(&mut ctx)?;

    ctx.set_line_width(3.5);
    ctx.line_cap = LineCap::Round;
    ctx.line_join = LineJoin::Round;
    ctx.text_align = TextAlign::Left;
    for (name, latitude, color) in CITIES {
        draw_city(&mut ctx, name, latitude, color.parse()?)?;
    }
    Ok(ctx)
}

fn main() -> Result<()> {
    draw()?.save_png("chart.png")?;
    println!("wrote chart.png");
    Ok(())
}
