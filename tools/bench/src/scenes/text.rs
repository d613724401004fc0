//! Text workloads typical of charts and posters. A timed frame starts with empty caches.

use super::SceneFactory;
use super::builder::SceneBuilder;
use super::calls::set_font;
use serde_json::json;

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const SENTENCE: &str = "The quick brown fox jumps over the lazy dog, while five boxing wizards jump quickly and a \
    sphinx of black quartz judges my vow. ";

pub fn list_factories() -> [SceneFactory; 6] {
    [
        create_text_factory("labels-repeated", 12, 10_000, |builder, index| {
            draw_label(builder, "fillText", format_month(index), index)
        }),
        create_text_factory("labels-different", 12, 10_000, |builder, index| {
            draw_label(builder, "fillText", format_amount(index), index)
        }),
        create_text_factory("labels-haloed", 12, 2000, |builder, index| {
            if index == 0 {
                builder.set("strokeStyle", "white");
                builder.set("lineWidth", 3);
                builder.set("lineJoin", "round");
            }
            ["strokeText", "fillText"]
                .into_iter()
                .for_each(|method| draw_label(builder, method, format_month(index), index));
        }),
        create_text_factory("labels-measured", 12, 10_000, |builder, index| {
            builder.call_with_json(
                "measureText",
                json!([if index < 5000 { format_month(index) } else { format_amount(index - 5000) }]),
            );
        })
        .with_size(16, 16),
        create_text_factory("paragraph", 12, 1, |builder, _| {
            builder.call_with_json("fillText", json!([SENTENCE.repeat(8), 4, 24]))
        })
        .with_size(5600, 40),
        create_text_factory("headline", 200, 20, |builder, index| {
            builder.call_with_json(
                "fillText",
                json!(["Hamburgefonstiv", 10.0 + 1.3 * f64::from(index), 180 + 43 * index]),
            );
        }),
    ]
}

fn create_text_factory(name: &str, size: u32, count: u32, draw_item: fn(&mut SceneBuilder, u32)) -> SceneFactory {
    let draw = move |builder: &mut SceneBuilder| {
        set_font(builder, size.into());
        (0..count).for_each(|index| draw_item(builder, index));
    };
    SceneFactory::new(format!("text-{name}-{size:03}x{count}"), draw).with_size(1920, 1080)
}

/// Distributes labels over the canvas by `index`, at multiples of 0.1 px.
fn draw_label(builder: &mut SceneBuilder, method: &str, text: String, index: u32) {
    let [x, y] = [index * 373 % 18_200, index * 177 % 10_400].map(|tenths| 20.0 + f64::from(tenths) / 10.0);
    builder.call_with_json(method, json!([text, x, y]));
}

/// Returns one of 60 distinct strings.
fn format_month(index: u32) -> String {
    format!("{} {}", MONTHS[index as usize % 12], 2020 + index / 12 % 5)
}

/// Returns a distinct string for each `index`.
fn format_amount(index: u32) -> String {
    format!("{:.2}", f64::from(index * 7919 % 1_000_003) / 100.0)
}
