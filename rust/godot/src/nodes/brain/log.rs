//! Reading and adding to a brain's decision log.

use godot::prelude::*;
use wary_core::Command;
use wary_core::log::{Kind, Note};
use wary_twin::twin;

#[twin]
use super::class::StealthBrain;

#[twin]
#[godot_api(secondary)]
impl StealthBrain {
    /// Its last 300 questions, filters, decisions and events, oldest first, each with its time in seconds.
    #[func]
    fn get_decision_log(&self) -> PackedStringArray {
        self.read(|brain| Some(brain.log.lines().map(|(_, text)| GString::from(&text)).collect()))
            .unwrap_or_default()
    }

    /// Its last change of state, with the look or the stimulus that caused it. Empty until its state first changes.
    #[func]
    fn explain_state(&self) -> GString {
        self.read(|brain| Some(GString::from(&brain.cause()?.to_string()))).unwrap_or_default()
    }

    /// Logs a check and its answer. Asking again adds to a count until the answer changes, so it may be called every tick.
    #[func]
    fn log_question(&self, text: GString, answer: bool) {
        self.write(Note::question(&text.to_string(), answer));
    }

    /// Logs the values behind an answer.
    #[func]
    fn log_filter(&self, text: GString) {
        self.write(Note::text(Kind::Filter, &text.to_string()));
    }

    /// Logs an outcome.
    #[func]
    fn log_decision(&self, text: GString) {
        self.write(Note::text(Kind::Decision, &text.to_string()));
    }

    /// Logs something that happened to the guard.
    #[func]
    fn log_event(&self, text: GString) {
        self.write(Note::text(Kind::Event, &text.to_string()));
    }
}

#[twin]
impl StealthBrain {
    fn write(&self, note: Note) {
        self.member.send(|runtime, id| runtime.apply(Command::WriteLog(id, note)));
    }
}
