//! A report as aligned text.

use comfy_table::{CellAlignment, ContentArrangement, presets};

use super::{Block, Report, Table, one_line};

const WIDTH: u16 = 100;

impl Report {
    pub fn to_text(&self) -> String {
        let blocks = self.0.iter().map(|block| match block {
            Block::Title(text) | Block::Heading(text) | Block::Note(text) => wrapped(text),
            Block::Paragraph(cell) => wrapped(&cell.text),
            Block::Table(it) => table(it),
        });
        blocks.map(|block| block + "\n").collect::<Vec<_>>().join("\n")
    }
}

fn grid(style: &str) -> comfy_table::Table {
    let mut grid = comfy_table::Table::new();
    grid.load_preset(style).set_content_arrangement(ContentArrangement::Dynamic).set_width(WIDTH);
    grid
}

fn wrapped(text: &str) -> String {
    grid(presets::NOTHING).add_row([one_line(text)]).trim_fmt()
}

fn table(table: &Table) -> String {
    let mut grid = grid(presets::NOTHING);
    grid.set_style(comfy_table::TableComponent::HeaderLines, '-').set_header(&table.header);
    grid.add_rows(table.rows.iter().map(|row| row.iter().map(|cell| one_line(&cell.text))));
    for (at, column) in grid.column_iter_mut().enumerate() {
        if at >= table.numbers_from {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    grid.trim_fmt()
}
