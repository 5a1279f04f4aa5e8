//! Wary's graphs in the editor's Monitors tab.

use std::cell::Cell;
use std::time::Instant;

use godot::classes::Performance;
use godot::prelude::*;
use wary_core::brain::State;

use crate::runtime::{Runtime, with};

type Reading = fn(&Runtime) -> f64;

const MONITORS: [(&str, Reading); 6] = [
    ("Wary/Tick (ms)", |_| TICK_MS.get()),
    ("Wary/Rays", |runtime| runtime.backend().rays.into()),
    // The engine now casts every ray. This stays for the games that read it by name.
    ("Wary/Rays spared", |_| 0.0),
    ("Wary/Path queries", |runtime| runtime.world().path_queries_made().into()),
    ("Wary/Guards", |runtime| count_guards(runtime, |_| true)),
    ("Wary/Guards not Unaware", |runtime| count_guards(runtime, |state| state != State::Unaware)),
];

fn count_guards(runtime: &Runtime, counts: fn(State) -> bool) -> f64 {
    let brains = runtime.world().brains();
    brains.filter(|(_, it)| it.place.stage.is_some() && counts(it.state())).count() as f64
}

thread_local! {
    static TICK_MS: Cell<f64> = const { Cell::new(0.0) };
}

pub fn add() {
    for (name, read) in MONITORS {
        let reader = Callable::from_fn("wary_monitor", move |_| {
            with(|runtime| read(runtime)).unwrap_or(0.0)
        });
        Performance::singleton().add_custom_monitor(name, &reader);
    }
}

pub fn remove() {
    for (name, _) in MONITORS {
        if Performance::singleton().has_custom_monitor(name) {
            Performance::singleton().remove_custom_monitor(name);
        }
    }
}

/// The time includes the movers, and the game's handlers of Wary's signals.
pub fn timed(tick: impl FnOnce()) {
    let start = Instant::now();
    tick();
    TICK_MS.set(start.elapsed().as_secs_f64() * 1e3);
}
