use std::cell::RefCell;

use godot::classes::notify::NodeNotification;
use godot::global::{Error, error_string};
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::PartId;
use wary_core::recording::{Recorder, Recording};
use wary_core::tuning::{Limits, Scale};
use wary_lab::playtest;

use super::autosaves;
use crate::registry::inbox;
use crate::runtime::Runtime;
use crate::util::{
    alive, ancestors, checked_number, complain, defer, dictionary, hint_for, replace_file,
};

const LENGTH: Limits = Limits::Number(Scale { step: 1.0, ..Scale::seconds(1800.0) });
/// An autosave waits this many seconds, to hold what came of the detection.
const AFTERMATH: f32 = 3.0;

thread_local! {
    static IN_TREE: RefCell<SmallVec<[InstanceId; 2]>> = RefCell::default();
}

/// Keeps the latest stretch of play, so that "that guard cheated" can be looked into. Add one to a level, or make it an autoload.
///
/// It serves 3D and 2D, works in release exports, and changes no outcome. Open what it saves in the editor's Playtests panel,
/// or with `wary-lab playtest`. Nothing leaves the machine.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct StealthRecorder {
    base: Base<Node>,
    /// When off, it adds nothing and keeps what it has. It also waits while it is paused.
    #[export]
    #[init(val = true)]
    recording: bool,
    /// How much of the latest play it keeps. 0 keeps all.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(LENGTH).as_str())]
    #[init(val = 300.0)]
    length: f64,
    /// A folder such as `user://playtests`, in which it saves 3 s after each detection and keeps the latest 20. Empty saves none.
    #[export]
    autosave_folder: GString,
    recorder: Recorder,
    /// The root of the scene that the guards are in, and its path.
    level: Option<InstanceId>,
    scene: String,
    until_autosave: Option<f32>,
}

#[godot_api]
impl INode for StealthRecorder {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            inbox::open(&self.base());
            IN_TREE.with_borrow_mut(|all| all.push(self.base().instance_id()));
        } else if what == NodeNotification::EXIT_TREE {
            IN_TREE.with_borrow_mut(|all| all.retain(|it| *it != self.base().instance_id()));
            self.autosave_now();
        }
    }
}

#[godot_api]
impl StealthRecorder {
    /// It has written a file, by itself or for [method save].
    #[signal]
    fn saved(path: GString);

    /// Writes what it holds to a file, whose name should end in `.waryrec`. If that fails, a file that was there is as it was.
    #[func(gd_self)]
    fn save(this: Gd<Self>, path: GString) -> Error {
        let outcome = this.bind().write(&path.to_string());
        if outcome.is_ok() {
            this.upcast::<Node>().emit_signal("saved", &[path.to_variant()]);
        }
        outcome.err().unwrap_or(Error::OK)
    }

    /// Puts a note on the timeline, such as "took the key" or a tester's "that was unfair". It is cut at 500 characters.
    #[func]
    fn mark(&mut self, text: GString) {
        self.recorder.mark(&text.to_string());
    }

    /// What it holds, as [method StealthLab.playtest] gives it. Each of its `changes` has `time`, `guard`, `from`, `to`,
    /// `reason` and `why`, with which a game can tell the player what gave them away.
    #[func]
    fn get_playtest(&self) -> VarDictionary {
        dictionary(&playtest::summarise(&[("", &self.held())]))
    }

    #[func]
    fn set_length(&mut self, length: f64) {
        self.length = checked_number(&self.base(), "length", LENGTH, length).unwrap_or(self.length);
    }
}

impl StealthRecorder {
    fn held(&self) -> Recording {
        self.recorder.recording(&self.scene)
    }

    fn write(&self, path: &str) -> Result<(), Error> {
        let fail = |why: String, error| {
            complain(&self.base(), format!("cannot save {path:?}: {why}"));
            error
        };
        let bytes =
            self.held().to_bytes().map_err(|it| fail(it.to_string(), Error::ERR_OUT_OF_MEMORY))?;
        replace_file(path, &bytes).map_err(|error| {
            let why = error_string(error.ord().into()).to_lower();
            fail(
                format!("{why}. Name a file in a folder that exists, such as user://play.waryrec"),
                error,
            )
        })
    }

    /// Saves at once if a detection is waiting for that.
    fn autosave_now(&mut self) {
        if self.until_autosave.take().is_none() || self.autosave_folder.is_empty() {
            return;
        }
        let (id, path) = (self.base().instance_id(), autosaves::next_path(&self.autosave_folder));
        if self.write(&path).is_ok() {
            autosaves::prune(&self.autosave_folder, &path);
            defer(move || {
                _ = alive::<Node>(id).map(|mut it| it.emit_signal("saved", &[path.to_variant()]))
            });
        }
    }

    /// A recording is of one scene, so one that outlasts its level starts again in the next.
    fn follow_level(&mut self, runtime: &Runtime) -> Option<()> {
        if self.level.and_then(alive::<Node>).is_some_and(|it| it.is_inside_tree()) {
            return None;
        }
        let guard =
            runtime.world().brains().find_map(|(id, _)| runtime.body_of(PartId::Brain(id)))?;
        // The last of a node's owners is the root of the file in which it was placed.
        let roots = ancestors(&guard)
            .filter_map(|it| std::iter::successors(Some(it), |it| it.get_owner()).last());
        let level = roots
            .into_iter()
            .find(|it| !it.get_scene_file_path().is_empty())
            .or(guard.get_parent())?;
        let scene = level.get_scene_file_path().to_string();
        match self.level.replace(level.instance_id()) {
            Some(_) if scene != self.scene => {
                self.autosave_now();
                self.recorder = Recorder::default();
            }
            Some(old) if Some(old) != self.level => self.recorder.mark("The level started again"),
            _ => {}
        }
        self.scene = scene;
        Some(())
    }
}

fn each(mut act: impl FnMut(&mut StealthRecorder)) {
    let all = IN_TREE.with_borrow(Clone::clone);
    all.into_iter().filter_map(alive::<StealthRecorder>).for_each(|mut it| act(&mut it.bind_mut()));
}

/// Has every recorder take in the tick that has just been thought through.
pub fn record(runtime: &mut Runtime, dt: f32) {
    each(|it| {
        it.recorder.length = it.length;
        if it.recording {
            it.follow_level(runtime);
            let dt = if it.base().can_process() { dt } else { 0.0 };
            runtime.record(&mut it.recorder, dt);
        }
    });
}

/// It counts while the game is paused, as one may be from the moment that the player is caught.
pub fn autosave(dt: f32) {
    each(|it| {
        let has_news = it.recorder.take_detection();
        it.until_autosave = it.until_autosave.map(|it| it - dt).or(has_news.then_some(AFTERMATH));
        if it.until_autosave.is_some_and(|it| it <= 0.0) {
            it.autosave_now();
        }
    });
}
