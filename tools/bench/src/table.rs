//! Markdown tables, printed one row at a time.

use std::fmt::Display;

/// Fits a scene's name.
const MIN_LABEL_WIDTH: usize = 36;
const MIN_CELL_WIDTH: usize = 7;

pub struct Table {
    widths: Vec<usize>,
}

impl Table {
    /// Prints the header row, whose first cell is `title`.
    pub fn new(title: impl Display, columns: impl IntoIterator<Item = impl Display>) -> Self {
        let title = title.to_string();
        let columns = Vec::from_iter(columns.into_iter().map(|column| column.to_string()));
        let widths = [title.len().max(MIN_LABEL_WIDTH)]
            .into_iter()
            .chain(columns.iter().map(|column| column.len().max(MIN_CELL_WIDTH)));
        let table = Self { widths: widths.collect() };
        println!();
        table.print_row(title, columns);
        table.print_row("-".repeat(table.widths[0]), table.widths[1..].iter().map(|width| "-".repeat(width - 1) + ":"));
        table
    }

    pub fn print_row(&self, label: impl Display, cells: impl IntoIterator<Item = impl Display>) {
        print!("| {label:0$} |", self.widths[0]);
        cells.into_iter().zip(&self.widths[1..]).for_each(|(cell, &width)| print!(" {cell:>width$} |"));
        println!();
    }
}

/// Formats `value` with about three significant digits.
pub fn format_number(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0, 0.1].iter().filter(|&&limit| value < limit).count();
    format!("{value:.decimals$}")
}
