//! What has changed in the tree since the runtime last looked.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use godot::classes::ProjectSettings;
use godot::prelude::*;

use super::{MemberId, Runtime};
use crate::convert::alive;
use crate::scene::Scenery;

pub enum Change {
    /// It has entered or left the tree, or been paused, unpaused or renamed.
    Moved {
        member: MemberId,
        inside: bool,
    },
    Freed(MemberId),
    SceneryAdded(InstanceId),
    /// Any node at all.
    Removed(InstanceId),
    Renamed(InstanceId),
    Settings,
}

/// A lock rather than a thread-local, since games may free nodes on any thread.
static INBOX: Mutex<Vec<Change>> = Mutex::new(Vec::new());
static HAS_MAIL: AtomicBool = AtomicBool::new(false);
static TREE_REVISION: AtomicU64 = AtomicU64::new(0);

/// Changes whenever any node enters the tree, leaves it or is renamed.
pub fn tree_revision() -> u64 {
    TREE_REVISION.load(Ordering::Relaxed)
}

pub fn post(change: Change) {
    if let Ok(mut inbox) = INBOX.lock() {
        inbox.push(change);
        HAS_MAIL.store(true, Ordering::Release);
    }
}

pub fn watch(mut tree: Gd<SceneTree>) {
    let about_node = |change: fn(InstanceId) -> Option<Change>| {
        Callable::from_sync_fn("wary_watch_tree", move |arguments| {
            TREE_REVISION.fetch_add(1, Ordering::Relaxed);
            arguments
                .first()
                .and_then(|node| node.object_id_unchecked())
                .and_then(change)
                .into_iter()
                .for_each(post);
        })
    };
    let added = |id| alive(id).filter(Scenery::is_interested_in).map(|_| Change::SceneryAdded(id));
    tree.connect("node_added", &about_node(added));
    tree.connect("node_removed", &about_node(|id| Some(Change::Removed(id))));
    tree.connect("node_renamed", &about_node(|id| Some(Change::Renamed(id))));
    // Linked to the tree, so that the connection ends with it rather than outliving this library.
    let settings_changed =
        Callable::from_linked_fn("wary_watch_settings", &tree, |_| post(Change::Settings));
    ProjectSettings::singleton().connect("settings_changed", &settings_changed);

    post(Change::Settings);
    if let Some(root) = tree.get_root() {
        Scenery::all_below(&root.upcast())
            .into_iter()
            .for_each(|node| post(Change::SceneryAdded(node.instance_id())));
    }
}

impl Runtime {
    pub(super) fn catch_up(&mut self) {
        if !HAS_MAIL.load(Ordering::Acquire) {
            return;
        }
        HAS_MAIL.store(false, Ordering::Release);
        let mut moved = Vec::new();
        for change in INBOX.lock().map(|mut inbox| std::mem::take(&mut *inbox)).unwrap_or_default()
        {
            match change {
                Change::Moved { member, inside } => {
                    self.scene.members.set_inside(member, inside);
                    moved.push(member);
                }
                Change::Freed(member) => self.remove(member, &mut moved),
                Change::SceneryAdded(id) => self.scene.scenery.add(id),
                Change::Removed(id) => {
                    self.scene.scenery.remove(id);
                    self.scene.solids.forget(id);
                }
                Change::Renamed(id) => self.scene.solids.forget(id),
                Change::Settings => {
                    self.scene.settings.reload();
                    self.world.settings = self.scene.settings.core;
                }
            }
        }
        self.link(moved);
    }
}
