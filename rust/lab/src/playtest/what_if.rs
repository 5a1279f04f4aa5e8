//! What other numbers would have done to a recorded play.

use serde::Serialize;
use wary_core::brain::State;
use wary_core::recording::{Numbers, Recording, WhatIfError, guard_name};

use super::words::{clock, key, thousandths};
use crate::report::{Block, Cell, Report, Table, Tone};

/// Times that are nearer than this are the same, since tracks are rounded.
const SAME_TIME: f64 = 0.06;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trial {
    pub same_until: Option<f64>,
    pub changes: Vec<Change>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    pub guard: String,
    pub to: String,
    pub was: Option<f64>,
    pub would_be: Option<f64>,
    /// If not, `would_be` is only what the recorded tracks give.
    pub exact: bool,
    #[serde(skip)]
    pub state: State,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gap {
    pub from: f64,
    pub until: Option<f64>,
    pub why: String,
}

pub fn try_numbers(recording: &Recording, numbers: &Numbers) -> Result<Trial, WhatIfError> {
    let answer = recording.what_if(numbers)?;
    let same_until = answer.same_until().map(thousandths);
    let changes = answer.changes.into_iter().map(|it| Change {
        guard: it.guard,
        to: key(it.to),
        was: it.was.map(thousandths),
        would_be: it.would_be.map(thousandths),
        exact: it.is_exact,
        state: it.to,
    });
    let gaps = answer.gaps.into_iter();
    let gaps = gaps.map(|it| Gap {
        from: thousandths(it.from),
        until: it.until.map(thousandths),
        why: it.why,
    });
    Ok(Trial { same_until, changes: changes.collect(), gaps: gaps.collect() })
}

impl Change {
    pub fn is_same(&self) -> bool {
        self.was
            .zip(self.would_be)
            .is_some_and(|(was, would_be)| (was - would_be).abs() < SAME_TIME)
    }

    fn effect(&self) -> Cell {
        let text = match (self.was, self.would_be) {
            _ if self.is_same() => return Cell::toned("the same", Tone::Faint),
            (Some(_), None) if !self.exact => "not then, and perhaps never".into(),
            (Some(was), Some(then)) if !self.exact => {
                format!("later, perhaps by {:.1} s", then - was)
            }
            (Some(was), Some(then)) if then > was => format!("{:.1} s later", then - was),
            (Some(was), Some(then)) => format!("{:.1} s sooner", was - then),
            (Some(_), None) => "does not happen".into(),
            (None, _) => "new".to_owned(),
        };
        Cell::toned(text, Tone::Warning)
    }
}

impl Trial {
    pub fn report(&self) -> Report {
        let verdict = match self.same_until {
            None if self.changes.iter().all(Change::is_same) => {
                "Nothing would have changed.".into()
            }
            None => "No guard would have moved differently, so this is exact to the end.".into(),
            Some(time) => format!("The play would have been the same until {}.", clock(time)),
        };
        let mut blocks = vec![Block::Paragraph(verdict.into())];
        let rows = self.changes.iter().map(|it| {
            let time = |time: Option<f64>| time.map_or("never".into(), clock);
            let would_be = time(it.would_be) + if it.exact { "" } else { "?" };
            vec![
                guard_name(&it.guard).into(),
                it.state.word().into(),
                time(it.was).into(),
                would_be.into(),
                it.effect(),
            ]
        });
        let table = Table::new(&["Guard", "Becomes", "Was", "Would be", "Effect"], rows);
        blocks.extend((!table.rows.is_empty()).then_some(Block::Table(table)));
        blocks.extend(self.gaps.iter().map(|Gap { from, until, why }| {
            let until = until.map_or("the end".into(), clock);
            Block::Note(format!("Nothing is known from {} to {until}: {why}.", clock(*from)))
        }));
        Report(blocks)
    }
}
