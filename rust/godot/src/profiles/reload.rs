//! While a debug build runs, carries edits of profile files to the guards that they were applied to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{Engine, Os};
use godot::prelude::*;
use wary_core::profile::Profile;

use super::files::{contents, parse};
use super::parts::Parts;
use crate::util::alive;

const FRAMES_BETWEEN_READS: u64 = 15;

/// The watches go by path, behind a lock since files are loaded on any thread.
static WATCHES: Mutex<BTreeMap<String, Watch>> = Mutex::new(BTreeMap::new());
static IS_POLLING: AtomicBool = AtomicBool::new(false);

#[derive(Clone)]
struct Watch {
    /// Contents are compared because a file's time is only known to the second.
    bytes: Vec<u8>,
    /// They changed at the last read, so an editor may be half-way through writing them.
    is_settling: bool,
    /// The last that could be read.
    profile: Profile,
    resources: Vec<InstanceId>,
    guards: BTreeSet<InstanceId>,
}

fn watches() -> MutexGuard<'static, BTreeMap<String, Watch>> {
    WATCHES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `resource` has just been loaded from `path`.
pub(super) fn watch(path: String, bytes: Vec<u8>, profile: Profile, resource: InstanceId) {
    if Os::singleton().is_debug_build() && !Engine::singleton().is_editor_hint() {
        let (resources, guards) = Default::default();
        let new = Watch { bytes, is_settling: false, profile, resources, guards };
        watches().entry(path).or_insert(new).resources.push(resource);
        start_polling();
    }
}

/// From now on `guard` follows the file of `resource`, if it has one, and no other.
pub fn follow(resource: InstanceId, guard: InstanceId) {
    for watch in watches().values_mut() {
        watch.guards.remove(&guard);
        if watch.resources.contains(&resource) {
            watch.guards.insert(guard);
        }
    }
    start_polling();
}

fn start_polling() {
    if godot::init::is_main_thread()
        && !watches().is_empty()
        && let Some(mut main_loop) = Engine::singleton().get_main_loop()
        && main_loop.has_signal("process_frame")
        && !IS_POLLING.swap(true, Ordering::Relaxed)
    {
        main_loop.connect("process_frame", &Callable::from_fn("wary_reload", |_| poll()));
    }
}

fn poll() {
    if !Engine::singleton().get_process_frames().is_multiple_of(FRAMES_BETWEEN_READS) {
        return;
    }
    let mut edits = Vec::new();
    watches().retain(|path, watch| {
        watch.resources.retain(|id| id.lookup_validity());
        watch.guards.retain(|id| id.lookup_validity());
        edits.extend(watch.look_for_edit(path));
        !watch.resources.is_empty() || !watch.guards.is_empty()
    });
    // With the lock released, since a handler of `changed` may load or apply profiles.
    for edit in edits {
        match edit {
            Ok((before, profile)) => before.pass_on(&profile),
            Err(problem) => godot_error!("StealthProfile: {problem}. Nothing has been changed."),
        }
    }
}

impl Watch {
    /// The watch as it was, and the new profile.
    fn look_for_edit(&mut self, path: &str) -> Option<Result<(Self, Profile), String>> {
        let bytes = contents(path)?;
        if bytes != self.bytes {
            self.bytes = bytes;
            self.is_settling = true;
            return None;
        }
        std::mem::take(&mut self.is_settling).then(|| {
            let (before, profile) = (self.clone(), parse(path, &bytes)?);
            self.profile = profile.clone();
            Ok((before, profile))
        })
    }

    fn pass_on(self, profile: &Profile) {
        for guard in self.guards.into_iter().filter_map(alive::<Node>) {
            Parts::below(&guard).apply_edit(&self.profile, profile);
        }
        for mut resource in self.resources.into_iter().filter_map(alive::<Resource>) {
            resource.set("ron", &profile.to_ron().to_variant());
            resource.emit_changed();
        }
    }
}
