//! A report as Markdown.

use super::{Block, Report, Table, one_line};

impl Report {
    pub fn to_markdown(&self) -> String {
        let blocks = self.0.iter().map(|block| match block {
            Block::Title(text) => format!("## {}\n", escaped(text)),
            Block::Heading(text) => format!("### {}\n", escaped(text)),
            Block::Paragraph(cell) => format!("{}\n", escaped(&cell.text)),
            Block::Note(text) => format!("{}\n", escaped(text)),
            Block::Table(it) => table(it),
        });
        blocks.collect::<Vec<_>>().join("\n")
    }
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rule = |column| if column < table.numbers_from { "---" } else { "---:" }.to_string();
    let mut text = line(table.header.iter().map(|it| escaped(it)).collect());
    text += &line((0..table.header.len()).map(rule).collect());
    text.extend(
        table.rows.iter().map(|row| line(row.iter().map(|it| escaped(&it.text)).collect())),
    );
    text
}

fn escaped(text: &str) -> String {
    let characters: Vec<_> = one_line(text).chars().collect();
    let is_letter = |at: usize| characters.get(at).is_some_and(|it| it.is_alphanumeric());
    let mut escaped = String::new();
    for (at, character) in characters.iter().enumerate() {
        // An underscore inside a word, as in `sight_range`, is never emphasis.
        let is_inside_word = is_letter(at.wrapping_sub(1)) && is_letter(at + 1);
        if "\\`*[]<>|#~&$".contains(*character) || *character == '_' && !is_inside_word {
            escaped.push('\\');
        }
        escaped.push(*character);
    }
    escaped
}
