//! What has changed in the tree since the runtime last looked.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::Engine;
use godot::prelude::*;
use once_cell::sync::OnceCell;
use wary_core::{Command, PartId, TargetId};

use crate::util::Watch;

pub enum Change {
    /// A part's node has entered or left the tree.
    Inside(PartId, bool),
    /// Its place, its name or its authority may have changed.
    Stale(PartId),
    Freed(PartId),
    /// A [watched](watch_exit) node has left the tree.
    Left(InstanceId),
    Renamed(InstanceId),
    /// A box of soft cover has moved or changed.
    Altered(InstanceId),
    /// A command that may come before the runtime has started, as from an autoload.
    Command(Box<Command>),
    /// The children of a target's body have changed, and with them perhaps its colliders.
    Reshaped(TargetId),
    Settings,
}

/// This is a lock rather than a thread-local, since games may free nodes on any thread.
static INBOX: Mutex<Vec<Change>> = Mutex::new(Vec::new());
static HAS_MAIL: AtomicBool = AtomicBool::new(false);

/// The driver sets this, so that the first node to enter a tree can start it from a lower layer.
pub static START: OnceCell<fn(Gd<SceneTree>)> = OnceCell::new();

/// Has the driver start in the tree that `node` has entered, unless it is running or this is the editor.
pub fn open(node: &Node) {
    if let Some(start) = START.get()
        && node.is_inside_tree()
        && !Engine::singleton().is_editor_hint()
    {
        start(node.get_tree());
    }
}

pub fn post(change: Change) {
    if let Ok(mut inbox) = INBOX.lock() {
        inbox.push(change);
        HAS_MAIL.store(true, Ordering::Release);
    }
}

pub fn take() -> Vec<Change> {
    if !HAS_MAIL.load(Ordering::Acquire) {
        return Vec::new();
    }
    HAS_MAIL.store(false, Ordering::Release);
    INBOX.lock().map(|mut inbox| std::mem::take(&mut *inbox)).unwrap_or_default()
}

/// Nodes are watched one by one, so that freeing any other costs a game nothing. The editor has no inbox to read.
pub fn watch_exit(node: &Gd<Node>) -> Option<Watch> {
    let (id, is_game) = (node.instance_id(), !Engine::singleton().is_editor_hint());
    is_game.then(|| Watch::new(node, "tree_exiting", move || post(Change::Left(id))))
}
