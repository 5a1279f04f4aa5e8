//! Shows a report in a label. Text is added as text, never parsed as BBCode.

use godot::classes::text_server::AutowrapMode;
use godot::classes::{RichTextLabel, StyleBoxEmpty};
use godot::global::HorizontalAlignment;
use godot::prelude::*;
use wary_lab::report::{Block, Cell, Report, Table, Tone};

use crate::debugging::controls::text_box;
use crate::editor::common::{editor_colour, scaled};

/// A column with more characters than this wraps, and takes a share of the spare width.
const SENTENCE: usize = 32;

pub fn new_view(name: &str) -> Gd<RichTextLabel> {
    let mut view = text_box(name);
    view.set_selection_enabled(true);
    view.add_theme_stylebox_override("normal", &StyleBoxEmpty::new_gd());
    view.add_theme_stylebox_override("focus", &StyleBoxEmpty::new_gd());
    view.set_autowrap_mode(AutowrapMode::WORD);
    view.add_theme_constant_override("table_v_separation", 0);
    view
}

/// `gap` is the space between a table's columns.
pub fn show(view: &mut Gd<RichTextLabel>, report: &Report, gap: f32) {
    view.clear();
    view.add_theme_constant_override("table_h_separation", scaled(gap) as i32);
    for (at, block) in report.0.iter().enumerate() {
        if at > 0 {
            view.newline();
            view.push_font_size(scaled(6.0) as i32);
            view.add_text(" \n");
            view.pop();
        }
        match block {
            Block::Title(text) | Block::Heading(text) => write_bold(view, text),
            Block::Paragraph(cell) => write(view, cell),
            Block::Note(text) => write(view, &Cell::toned(text, Tone::Faint)),
            Block::Table(table) => write_table(view, table),
        }
    }
}

fn write(view: &mut Gd<RichTextLabel>, cell: &Cell) {
    view.push_color(match cell.tone {
        Tone::Plain => editor_colour("font_color"),
        Tone::Faint => editor_colour("font_color").with_alpha(0.5),
        Tone::Good => editor_colour("success_color"),
        Tone::Warning => editor_colour("warning_color"),
        Tone::Bad => editor_colour("error_color"),
    });
    view.add_text(&cell.text);
    view.pop();
}

fn write_bold(view: &mut Gd<RichTextLabel>, text: &str) {
    view.push_bold();
    view.add_text(text);
    view.pop();
}

fn write_table(view: &mut Gd<RichTextLabel>, table: &Table) {
    view.push_table(table.header.len() as i32);
    let longest = |column: usize| table.rows.iter().map(|row| row[column].text.len()).max();
    let longest: Vec<_> = (0..table.numbers_from).filter_map(longest).collect();
    for (column, length) in (0..).zip(&longest) {
        let share = (*length as f32).sqrt() as i32;
        view.set_table_column_expand_ex(column, *length > SENTENCE).ratio(share).done();
    }
    // Sentences squeeze the other columns to their longest word, so those are made one word.
    let has_sentences = longest.iter().any(|length| *length > SENTENCE);
    let is_squeezed =
        |column| has_sentences && longest.get(column).is_none_or(|it| *it <= SENTENCE);
    let header: Vec<_> = table.header.iter().map(Cell::from).collect();
    let stripe = editor_colour("font_color").with_alpha(0.05);
    let margin = Vector2::new(0.0, scaled(1.0));
    for (at, row) in [&header].into_iter().chain(&table.rows).enumerate() {
        for (column, cell) in row.iter().enumerate() {
            let space = if is_squeezed(column) { "\u{a0}" } else { " " };
            let cell = &Cell::toned(cell.text.replace(' ', space), cell.tone);
            view.push_cell();
            view.set_cell_padding(Rect2::new(margin, margin));
            view.set_cell_row_background_color(stripe, Color::TRANSPARENT_BLACK);
            let is_number = column >= table.numbers_from;
            view.push_paragraph(if is_number {
                HorizontalAlignment::RIGHT
            } else {
                HorizontalAlignment::LEFT
            });
            if at == 0 {
                write_bold(view, &cell.text)
            } else {
                write(view, cell)
            }
            view.pop();
            view.pop();
        }
    }
    view.pop();
}
