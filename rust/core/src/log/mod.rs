//! A guard's last 300 questions, decisions and events: how it got where it is.

mod note;

use std::collections::VecDeque;
use std::fmt;

use smallvec::SmallVec;

pub use note::{Kind, LookNote, NoiseNote, Note};

use crate::ids::{Name, TargetId};
use crate::plane::Plane;

pub const CAPACITY: usize = 300;
/// Questions and filters beyond this many make room for new lines before any decision does.
const CHECKS_KEPT: usize = 100;
/// Memory is taken and given back in steps of at least this many entries.
const STEP: usize = 20;

/// One line of the log.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The game time at which it was first written, in hundredths of a second.
    pub centiseconds: u32,
    pub note: Note,
    /// How many times it has been written.
    pub count: u32,
    order: u64,
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, None)
    }
}

impl Entry {
    fn write(&self, f: &mut fmt::Formatter, plane: Option<Plane>) -> fmt::Result {
        write!(f, "[{:.2}] {}: ", f64::from(self.centiseconds) / 100.0, self.note.kind().word())?;
        self.note.write(f, plane)?;
        if self.count > 1 { write!(f, " ×{}", self.count) } else { Ok(()) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Log {
    /// A 2D guard's places are worded in pixels.
    pub(crate) plane: Option<Plane>,
    /// Questions and filters.
    checks: VecDeque<Entry>,
    /// Decisions and events.
    outcomes: VecDeque<Entry>,
    written: u64,
    latest_is_check: bool,
    /// How many checks have been dropped from the front.
    checks_dropped: u64,
    /// The last answer about each target, so that a look need not search the log.
    sight_answers: SmallVec<[SightAnswer; 4]>,
}

#[derive(Clone, Copy, Debug)]
struct SightAnswer {
    target: TargetId,
    seen: bool,
    /// Its place among all the checks ever written.
    check: u64,
    /// Counted here, since reaching into the log at every look would cost more than the look.
    repeats: u32,
}

impl Log {
    /// The lines, oldest first.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries: Vec<_> = self.checks.iter().chain(&self.outcomes).cloned().collect();
        for answer in &self.sight_answers {
            entries[(answer.check - self.checks_dropped) as usize].count += answer.repeats;
        }
        entries.sort_by_key(|entry| entry.order);
        entries
    }

    /// The same as text, with a 2D guard's places in pixels.
    pub fn lines(&self) -> impl Iterator<Item = (Kind, String)> {
        let text = |entry: &Entry| fmt::from_fn(|f| entry.write(f, self.plane)).to_string();
        self.entries().into_iter().map(move |entry| (entry.note.kind(), text(&entry)))
    }

    /// Adds a line, or adds to the count of the line that it repeats.
    pub fn write(&mut self, time: f64, note: Note) {
        let earlier = match &note {
            Note::Question { text, .. } => {
                self.checks.iter_mut().rev().find(|entry| entry.note.asks(text))
            }
            _ if self.latest_is_check => self.checks.back_mut(),
            _ => self.outcomes.back_mut(),
        };
        match earlier.filter(|entry| entry.note == note) {
            Some(entry) => entry.count = entry.count.saturating_add(1),
            None => self.push(time, note),
        }
    }

    /// Counts the answer to "can I see this target?" if it is the same as last time.
    pub(crate) fn repeat_sight_answer(&mut self, target: TargetId, seen: bool) -> bool {
        let same = self.sight_answers.iter_mut().find(|it| it.target == target && it.seen == seen);
        let Some(answer) = same else { return false };
        answer.repeats = (answer.repeats + 1).min(u32::MAX - 1);
        true
    }

    pub(crate) fn write_sight_answer(
        &mut self,
        time: f64,
        target: TargetId,
        name: Name,
        seen: bool,
    ) {
        self.push(time, Note::CanSee { target: name, answer: seen });
        if let Some(at) = self.sight_answers.iter().position(|answer| answer.target == target) {
            let old = self.sight_answers.remove(at);
            self.checks[(old.check - self.checks_dropped) as usize].count += old.repeats;
        }
        let check = self.checks_dropped + self.checks.len() as u64 - 1;
        self.sight_answers.push(SightAnswer { target, seen, check, repeats: 0 });
    }

    fn push(&mut self, time: f64, note: Note) {
        if self.checks.len() + self.outcomes.len() >= CAPACITY {
            self.drop_oldest();
        }
        let total = self.checks.len() + self.outcomes.len();
        self.latest_is_check = matches!(note.kind(), Kind::Question | Kind::Filter);
        let lines = if self.latest_is_check { &mut self.checks } else { &mut self.outcomes };
        if lines.len() == lines.capacity() {
            // Few, large steps, since every smaller buffer left behind is a hole in the heap.
            let room = CAPACITY - total;
            lines.reserve_exact((3 * lines.len()).max(STEP).min(room.max(STEP)));
        }
        lines.push_back(Entry {
            centiseconds: (time * 100.0).round() as u32,
            note,
            count: 1,
            order: self.written,
        });
        self.written += 1;
    }

    fn drop_oldest(&mut self) {
        let oldest = |lines: &VecDeque<Entry>| lines.front().map_or(u64::MAX, |entry| entry.order);
        let lines =
            if self.checks.len() > CHECKS_KEPT || oldest(&self.checks) < oldest(&self.outcomes) {
                self.checks_dropped += 1;
                self.sight_answers.retain(|answer| answer.check >= self.checks_dropped);
                &mut self.checks
            } else {
                &mut self.outcomes
            };
        lines.pop_front();
        if lines.capacity() > lines.len() + 2 * STEP {
            lines.shrink_to(lines.len() + STEP);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_counted_and_questions_never_crowd_out_a_decision() {
        let mut log = Log::default();
        (0..2).for_each(|_| log.write(1.0, Note::text(Kind::Decision, "attack")));
        (0..1000).for_each(|at| log.write(2.0, Note::question(&at.to_string(), true)));
        assert_eq!(log.entries().len(), CAPACITY);
        assert_eq!(log.entries()[0].to_string(), "[1.00] DECISION: attack ×2");
    }
}
