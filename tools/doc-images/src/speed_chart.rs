//! The bar chart in `docs/performance.md`, drawn from the page's own table so that no figure is duplicated.

use scumble::{Color, Context, Result, TextAlign, TextBaseline};

const WIDTH: f64 = 1000.0;
const MARGIN: f64 = 28.0;
const PLOT_TOP: f64 = 92.0;
const BAR_HEIGHT: f64 = 18.0;
const ROW_GAP: f64 = 14.0;
const TEXT_COLOR: Color = Color::rgb(31, 41, 51);
const SERIES_COLORS: [Color; 4] =
    [Color::rgb(37, 99, 235), Color::rgb(245, 158, 11), Color::rgb(13, 148, 136), Color::rgb(225, 29, 72)];

#[derive(Debug, PartialEq)]
pub struct Table<'a> {
    title: &'a str,
    labels: Vec<&'a str>,
    /// Each column that has ratios, with its heading.
    series: Vec<(&'a str, Vec<Option<f64>>)>,
}

impl<'a> Table<'a> {
    /// Parses the first table after the image link to `image_path`, whose alt text is the title.
    pub fn parse(markdown: &'a str, image_path: &str) -> Result<Self, String> {
        let link = format!("]({image_path})");
        let mut lines = markdown.lines().map(str::trim);
        let title = lines.find_map(|line| line.strip_prefix("![")?.strip_suffix(&link));
        let title = title.ok_or_else(|| format!("found no line ![TITLE{link}"))?;

        let is_row = |line: &&str| line.starts_with('|');
        let mut rows = lines.skip_while(|line| !is_row(line)).take_while(is_row).map(split_cells);
        let headings = rows.next().unwrap_or_default();
        let rows: Vec<_> = rows.skip(1).collect();
        let parse_column = |index: usize| rows.iter().map(|row| parse_ratio(row.get(index)?)).collect::<Vec<_>>();
        let columns = headings.into_iter().enumerate().map(|(index, heading)| (heading, parse_column(index)));
        let series: Vec<_> = columns.filter(|(_, ratios)| ratios.iter().any(Option::is_some)).collect();
        if series.is_empty() {
            return Err(format!("found no table of ratios such as 2.31x after {image_path}"));
        }
        Ok(Self { title, labels: rows.iter().map(|row| row[0]).collect(), series })
    }
}

fn split_cells(line: &str) -> Vec<&str> {
    line.trim_matches('|').split('|').map(|cell| cell.trim_matches([' ', '*', '`'])).collect()
}

fn parse_ratio(cell: &str) -> Option<f64> {
    cell.strip_suffix(['x', '×'])?.parse().ok()
}

pub fn draw_chart(table: &Table<'_>) -> Result<Context> {
    let row_height = BAR_HEIGHT * table.series.len() as f64 + ROW_GAP;
    let bottom = PLOT_TOP + row_height * table.labels.len() as f64;
    let mut ctx = Context::new(WIDTH as u32, (bottom + 40.0) as u32)?;
    ctx.fill_style = Color::WHITE.into();
    ctx.fill_rect(0, 0, ctx.width(), ctx.height());
    ctx.text_baseline = TextBaseline::Middle;
    draw_heading(&mut ctx, table)?;

    ctx.font = "15px sans-serif".parse()?;
    let left =
        MARGIN + 12.0 + table.labels.iter().map(|label| ctx.measure_text(label).width).fold(0.0, f64::max).ceil();
    let max_ratio = table.series.iter().flat_map(|(_, ratios)| ratios).flatten().copied().fold(1.0, f64::max);
    let pixels_per_unit = (WIDTH - left - MARGIN - 50.0) / max_ratio;

    for (row, label) in table.labels.iter().enumerate() {
        let top = PLOT_TOP + row_height * row as f64;
        ctx.text_align = TextAlign::Right;
        ctx.fill_text(label, left - 12.0, top + (row_height - ROW_GAP) / 2.0);
        ctx.text_align = TextAlign::Left;
        for (index, (_, ratios)) in table.series.iter().enumerate() {
            let Some(ratio) = ratios[row] else { continue };
            let y = top + BAR_HEIGHT * index as f64;
            ctx.fill_style = SERIES_COLORS[index % SERIES_COLORS.len()].into();
            ctx.begin_path();
            ctx.round_rect(left, y + 1.0, ratio * pixels_per_unit, BAR_HEIGHT - 2.0, [0, 3, 3, 0])?;
            ctx.fill();
            ctx.fill_style = TEXT_COLOR.into();
            // The label must not overlap the reference line at 1x.
            ctx.fill_text(
                format!("{ratio:.2}x"),
                left + ratio.max(1.0) * pixels_per_unit + 6.0,
                y + BAR_HEIGHT / 2.0 + 1.0,
            );
        }
    }

    let parity_x = (left + pixels_per_unit).round() + 0.5;
    ctx.stroke_style = TEXT_COLOR.into();
    ctx.set_line_dash([4, 3]);
    ctx.begin_path();
    ctx.move_to(parity_x, PLOT_TOP - 6.0);
    ctx.line_to(parity_x, bottom);
    ctx.stroke();
    ctx.text_align = TextAlign::Center;
    ctx.fill_text("1x", parity_x, bottom + 14.0);
    Ok(ctx)
}

/// Draws the title and the legend.
fn draw_heading(ctx: &mut Context, table: &Table<'_>) -> Result<()> {
    ctx.fill_style = TEXT_COLOR.into();
    ctx.font = "bold 22px sans-serif".parse()?;
    ctx.fill_text_with_max_width(table.title, MARGIN, 32, WIDTH - 2.0 * MARGIN);

    ctx.font = "15px sans-serif".parse()?;
    let mut x = MARGIN;
    for ((heading, _), color) in table.series.iter().zip(SERIES_COLORS.into_iter().cycle()) {
        ctx.fill_style = color.into();
        ctx.fill_rect(x, 56, 14, 14);
        ctx.fill_style = TEXT_COLOR.into();
        ctx.fill_text(heading, x + 20.0, 64);
        x += ctx.measure_text(heading).width.round() + 44.0;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARKDOWN: &str = "| before | 9x |\n\n![Speed](a.png)\n\nWords.\n\n\
        | scene | ms | one | two |\n| --- | --- | --- | --- |\n\
        | `box` | 3.5 | **2.31x** | n/a |\n| ring | 1 | 0.9x | 4x |\n\n| after | 9x |\n";

    #[test]
    fn parses_the_ratios_of_the_table_after_the_image() {
        let series = vec![("one", vec![Some(2.31), Some(0.9)]), ("two", vec![None, Some(4.0)])];
        let table = Table { title: "Speed", labels: vec!["box", "ring"], series };
        assert_eq!(Table::parse(MARKDOWN, "a.png").as_ref(), Ok(&table));
        assert_eq!(Table::parse(&MARKDOWN.replace('\n', "\r\n"), "a.png"), Ok(table));
    }

    #[test]
    fn error_names_the_missing_image_or_table() {
        assert!(Table::parse(MARKDOWN, "b.png").unwrap_err().contains("no line ![TITLE](b.png)"));
        assert!(Table::parse("![Speed](a.png)\n", "a.png").unwrap_err().contains("no table"));
    }
}
