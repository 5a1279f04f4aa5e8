//! An answer as headings, sentences and tables, for a terminal, a document or the editor to show.

mod markdown;
#[cfg(feature = "command")]
mod terminal;

use wary_core::tuning::widen;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report(pub Vec<Block>);

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Title(String),
    Heading(String),
    Paragraph(Cell),
    /// Small print on how something was measured.
    Note(String),
    Table(Table),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// Columns from this one on hold numbers, and are aligned to the right.
    pub numbers_from: usize,
}

impl Table {
    pub fn new(header: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        let header: Vec<_> = header.iter().map(|it| it.to_string()).collect();
        Self { numbers_from: header.len(), header, rows: rows.into_iter().collect() }
    }

    pub fn with_numbers_from(self, numbers_from: usize) -> Self {
        Self { numbers_from, ..self }
    }
}

/// Plain text, which every renderer escapes.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub text: String,
    pub tone: Tone,
}

/// What a colour would say, where there is colour. The words never depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Faint,
    Good,
    Warning,
    Bad,
}

impl Cell {
    pub fn toned(text: impl Into<String>, tone: Tone) -> Self {
        Self { text: text.into(), tone }
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::toned(text, Tone::Plain)
    }
}

pub(crate) fn hundredths(value: f32) -> f64 {
    (widen(value) * 100.0).round() / 100.0
}

/// At most two decimals, and no trailing zeros.
pub(crate) fn number(value: f32) -> String {
    hundredths(value).to_string()
}

/// Line breaks and other control characters become spaces.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
