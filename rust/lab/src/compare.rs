//! What differs between two profiles, and what that does.

use serde::Serialize;
use wary_core::profile::Profile;

use crate::Conditions;
use crate::detection::{self, Approach, metres};
use crate::escape::{self, Escape};
use crate::report::{Block, Cell, Report, Table, Tone};
use crate::values::{Change, changes, with_unit};

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub changes: Vec<Change>,
    pub a: Side,
    pub b: Side,
}

#[derive(Clone, Debug, Serialize)]
pub struct Side {
    pub name: String,
    pub notes: String,
    pub detection: [Approach; 8],
    pub escape: Escape,
}

/// Each profile comes with its name. Both meet the same seeds.
pub fn measure(a: (&str, &Profile), b: (&str, &Profile), conditions: &Conditions) -> Comparison {
    let side = |(name, profile): (&str, &Profile)| Side {
        name: name.into(),
        notes: profile.notes.clone(),
        detection: detection::measure(profile),
        escape: escape::measure(profile, conditions),
    };
    Comparison { changes: changes(a.1, b.1), a: side(a), b: side(b) }
}

impl Comparison {
    pub fn report(&self) -> Report {
        let sides = [&self.a, &self.b];
        let mut blocks = vec![Block::Title(format!("{} → {}", self.a.name, self.b.name))];
        blocks.extend(sides.iter().filter(|side| !side.notes.is_empty()).map(|side| {
            Block::Paragraph(format!("Notes on {}: {}", side.name, side.notes).into())
        }));
        blocks.extend([Block::Heading("Values".into()), self.values()]);
        blocks.extend([Block::Heading("Detection".into()), self.distances()]);
        blocks.extend([Block::Heading("Escape".into()), self.escapes()]);
        Report(blocks)
    }

    fn values(&self) -> Block {
        if self.changes.is_empty() {
            return Block::Paragraph("No value differs.".into());
        }
        let row = |it: &Change| {
            let name = format!("{}.{}", it.section, it.name);
            [name, with_unit(&it.from, it.unit), with_unit(&it.to, it.unit)].map(Cell::from).into()
        };
        let header = ["Value", &self.a.name, &self.b.name];
        Block::Table(Table::new(&header, self.changes.iter().map(row)).with_numbers_from(1))
    }

    fn distances(&self) -> Block {
        let rows = self.a.detection.iter().zip(&self.b.detection).map(|(a, b)| {
            vec![
                a.label().into(),
                shift(a.suspicious_at, b.suspicious_at),
                shift(a.alert_at, b.alert_at),
            ]
        });
        Block::Table(
            Table::new(&["Approach", "Suspicious at", "Alert at"], rows).with_numbers_from(1),
        )
    }

    fn escapes(&self) -> Block {
        let rows = [&self.a, &self.b].map(|Side { name, escape, .. }| {
            let verdict = match (escape.too_short, escape.too_long) {
                (false, false) => Cell::toned("fair", Tone::Good),
                (true, false) => Cell::toned("too short", Tone::Bad),
                (false, true) => Cell::toned("too long", Tone::Bad),
                (true, true) => Cell::toned("too short and too long", Tone::Bad),
            };
            let numbers = escape.overall.times().into_iter().chain([escape.overall.found_share()]);
            [name.into(), verdict].into_iter().chain(numbers.map(Cell::from)).collect()
        });
        let header = ["Profile", "Verdict", "Shortest", "Median", "Longest", "Hider found"];
        Block::Table(Table::new(&header, rows).with_numbers_from(2))
    }
}

fn shift(from: Option<f64>, to: Option<f64>) -> Cell {
    match (from, to) {
        _ if from == to => Cell::toned(format!("{} (same)", metres(from)), Tone::Faint),
        (Some(from), Some(to)) => format!("{from:.2} → {to:.2} m ({:+.2})", to - from).into(),
        _ => format!("{} → {}", metres(from), metres(to)).into(),
    }
}
