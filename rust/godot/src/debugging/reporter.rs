//! The game's end of the editor's debugger. It exists only in a game that has a debugger attached,
//! and sends nothing but a greeting until the editor asks.

use std::time::Duration;

use godot::classes::EngineDebugger;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;
use wary_core::drawing::{Detail, Report};

use super::pace::Pace;
use super::recorder::{self, Recorder};
use crate::util::alive;

pub const PREFIX: &str = "wary";
/// From the game, once it can be asked.
pub const HELLO: &str = "wary:hello";
/// From the editor, with an [`Interest`].
pub const WATCH: &str = "wary:watch";
/// From the game, with a report for the tab.
pub const REPORT: &str = "wary:report";
/// From the game, with a report of the inspected guard alone and the path that was asked about.
pub const INSPECTED: &str = "wary:inspected";

const INTERVAL: Duration = Duration::from_millis(200);

/// What somebody is looking at in the editor. An empty path is nothing.
#[derive(Clone, Default, PartialEq)]
pub struct Interest {
    pub tab_is_open: bool,
    pub chosen: String,
    pub inspected: String,
}

impl Interest {
    pub fn to_message(&self) -> VarArray {
        varray![self.tab_is_open, self.chosen.as_str(), self.inspected.as_str()]
    }

    fn from_message(data: &VarArray) -> Option<Self> {
        Some(Self {
            tab_is_open: data.get(0)?.try_to().ok()?,
            chosen: data.get(1)?.try_to().ok()?,
            inspected: data.get(2)?.try_to().ok()?,
        })
    }
}

pub fn start(tree: &Gd<SceneTree>) {
    if EngineDebugger::singleton().is_active() {
        let tree = tree.instance_id();
        // Deferred, since the root is busy while a scene enters it.
        let add = Callable::from_fn("wary_add_reporter", move |_| {
            if let Some(mut root) = alive::<SceneTree>(tree).and_then(|tree| tree.get_root()) {
                let mut reporter = StealthReporter::new_alloc();
                reporter.set_name("WaryReporter");
                reporter.set_process_mode(ProcessMode::ALWAYS);
                root.add_child_ex(&reporter).internal(InternalMode::BACK).done();
            }
        });
        add.call_deferred(&[]);
    }
}

#[derive(GodotClass)]
#[class(internal, init, base = Node)]
struct StealthReporter {
    base: Base<Node>,
    /// It records while nobody watches, since the tab is opened after something odd has happened.
    recorder: Recorder,
    interest: Interest,
    pace: Pace,
}

#[godot_api]
impl INode for StealthReporter {
    fn enter_tree(&mut self) {
        let mut debugger = EngineDebugger::singleton();
        debugger.register_message_capture(PREFIX, &self.base().callable("receive"));
        debugger.send_message(HELLO, &VarArray::new());
    }

    fn exit_tree(&mut self) {
        EngineDebugger::singleton().unregister_message_capture(PREFIX);
    }

    fn physics_process(&mut self, _delta: f64) {
        self.recorder.record();
        if self.pace.is_due(INTERVAL) {
            self.report();
        }
    }
}

#[godot_api]
impl StealthReporter {
    /// Answers at once, so that guards can be read while the game is stopped at a breakpoint.
    #[func]
    fn receive(&mut self, _message: GString, data: VarArray) -> bool {
        let Some(interest) = Interest::from_message(&data) else { return false };
        self.interest = interest;
        if godot::init::is_main_thread() {
            self.report();
        }
        true
    }
}

impl StealthReporter {
    fn report(&self) {
        let Interest { tab_is_open, chosen, inspected } = &self.interest;
        if *tab_is_open {
            let report = Report { guards: recorder::summaries(), chosen: self.detail_at(chosen) };
            EngineDebugger::singleton().send_message(REPORT, &varray![report.to_text().as_str()]);
        }
        if let Some(detail) = self.detail_at(inspected) {
            let text = Report { guards: Vec::new(), chosen: Some(detail) }.to_text();
            let data = varray![text.as_str(), inspected.as_str()];
            EngineDebugger::singleton().send_message(INSPECTED, &data);
        }
    }

    fn detail_at(&self, path: &str) -> Option<Detail> {
        let node = (!path.is_empty()).then(|| self.base().get_node_or_null(path))??;
        self.recorder.detail(recorder::guard_of(&node)?)
    }
}
