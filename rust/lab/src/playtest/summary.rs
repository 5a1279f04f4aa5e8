//! Who caught the testers and why, how close the others came, and how long guards spent in each state.

use std::collections::BTreeMap;

use serde::Serialize;
use wary_core::brain::State;
use wary_core::recording::{Recording, guard_name};

use super::words::{clock, key, thousandths};
use crate::report::{Block, Cell, Report, Table, Tone, hundredths};

/// `None` is knocked out.
const COLUMNS: [Option<State>; 5] = [
    Some(State::Unaware),
    Some(State::Suspicious),
    Some(State::Alert),
    Some(State::Searching),
    None,
];

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Playtest {
    /// Of all the files together.
    pub seconds: f64,
    pub files: Vec<File>,
    pub changes: Vec<Change>,
    pub near_misses: Vec<NearMiss>,
    pub marks: Vec<Mark>,
    /// Those who catch most come first.
    pub guards: Vec<Guard>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct File {
    pub name: String,
    pub scene: String,
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Its place among the files.
    pub file: usize,
    pub time: f64,
    pub guard: String,
    pub from: String,
    pub to: String,
    pub reason: &'static str,
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NearMiss {
    pub file: usize,
    pub time: f64,
    pub guard: String,
    pub peak: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mark {
    pub file: usize,
    pub time: f64,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Guard {
    pub guard: String,
    /// How often it became Alert.
    pub detections: u32,
    /// The time in each state, and knocked out.
    pub seconds: BTreeMap<String, f64>,
}

/// Each recording comes with its file's name.
pub fn summarise(recordings: &[(&str, &Recording)]) -> Playtest {
    let (mut playtest, mut guards) = (Playtest::default(), BTreeMap::<&str, Guard>::new());
    for (file, (name, recording)) in recordings.iter().enumerate() {
        let (scene, seconds) = (recording.scene.clone(), thousandths(recording.seconds()));
        playtest.seconds += seconds;
        playtest.files.push(File { name: name.to_string(), scene, seconds });
        for history in recording.guards() {
            let guard = guards.entry(history.path).or_insert_with(|| Guard {
                guard: history.path.into(),
                seconds: COLUMNS.map(|it| (column(it), 0.0)).into(),
                detections: 0,
            });
            for (state, [start, end]) in history.states {
                guard
                    .seconds
                    .entry(column(state))
                    .and_modify(|it| *it = thousandths(*it + end - start));
            }
            playtest.near_misses.extend(history.near_misses.iter().map(|it| NearMiss {
                file,
                time: thousandths(it.time),
                guard: history.path.into(),
                peak: hundredths(it.peak),
            }));
        }
        for change in recording.changes() {
            guards
                .entry(change.guard)
                .and_modify(|it| it.detections += u32::from(change.to == State::Alert));
            playtest.changes.push(Change {
                file,
                time: thousandths(change.time),
                guard: change.guard.into(),
                from: key(change.from),
                to: key(change.to),
                reason: change.reason.word(),
                why: change.why.into(),
            });
        }
        let mark =
            |(time, text): (f64, &str)| Mark { file, time: thousandths(time), text: text.into() };
        playtest.marks.extend(recording.marks().map(mark));
    }
    playtest.near_misses.sort_by(|a, b| a.file.cmp(&b.file).then(a.time.total_cmp(&b.time)));
    playtest.guards = guards.into_values().collect();
    playtest.guards.sort_by_key(|it| std::cmp::Reverse(it.detections));
    playtest
}

fn column(state: Option<State>) -> String {
    state.map_or("knocked_out".into(), key)
}

impl Playtest {
    pub fn report(&self) -> Report {
        let when = |file: usize, time| -> Cell {
            match self.files.get(file).filter(|_| self.files.len() > 1) {
                Some(file) => format!("{} {}", file.name, clock(time)).into(),
                None => clock(time).into(),
            }
        };
        let alerts = self.changes.iter().filter(|it| it.to == key(State::Alert));
        let alerts = alerts.map(|it| {
            vec![
                when(it.file, it.time),
                guard_name(&it.guard).into(),
                it.reason.into(),
                it.why.as_str().into(),
            ]
        });
        let misses = self.near_misses.iter().map(|it| {
            vec![
                when(it.file, it.time),
                guard_name(&it.guard).into(),
                format!("{:.0}", it.peak).into(),
            ]
        });
        let marks =
            self.marks.iter().map(|it| vec![when(it.file, it.time), it.text.as_str().into()]);
        let guards = self.guards.iter().map(|it| {
            let seconds =
                COLUMNS.map(|state| format!("{:.1} s", it.seconds[&column(state)]).into());
            [guard_name(&it.guard).into(), it.detections.to_string().into()]
                .into_iter()
                .chain(seconds)
                .collect()
        });
        let header =
            [&["Guard", "Detections"][..], &COLUMNS.map(|it| it.map_or("Out", State::word))]
                .concat();
        let tables = [
            ("Detections", Table::new(&["Time", "Guard", "Reason", "Why"], alerts)),
            (
                "Near misses",
                Table::new(&["Time", "Guard", "Highest meter"], misses).with_numbers_from(2),
            ),
            ("Notes", Table::new(&["Time", "Note"], marks)),
            ("Guards", Table::new(&header, guards).with_numbers_from(1)),
        ];
        let mut blocks = vec![Block::Paragraph(self.verdict())];
        if self.files.iter().any(|it| it.scene != self.files[0].scene) {
            blocks.push(Block::Note(
                "These files are of different levels. A map shows only the first.".into(),
            ));
        }
        for (title, table) in tables.into_iter().filter(|it| !it.1.rows.is_empty()) {
            blocks.extend([Block::Heading(title.into()), Block::Table(table)]);
        }
        Report(blocks)
    }

    fn verdict(&self) -> Cell {
        let (length, all) =
            (clock(self.seconds), self.guards.iter().map(|it| it.detections).sum::<u32>());
        match self.guards.first().filter(|it| it.detections > 0) {
            None if self.guards.iter().any(|it| it.seconds[&key(State::Alert)] > 0.0) => format!(
                "This {length} of play starts after the detection. A longer length would hold it."
            )
            .into(),
            None => Cell::toned(format!("In {length} of play, no guard became Alert."), Tone::Good),
            Some(Guard { guard, detections, .. }) => {
                let name = guard_name(guard);
                format!(
                    "In {length} of play, {name} caught most: {detections} of {all} detections."
                )
                .into()
            }
        }
    }
}
