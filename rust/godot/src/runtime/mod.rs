//! The core's world and the nodes that stand for its parts, on the main thread.
//!
//! No game code runs while the runtime is borrowed: nodes post their changes to an inbox, and
//! signals are emitted after the tick. That is what lets a handler free or call anything.

mod authority;
mod inbox;
mod link;
mod member;
mod monitors;
mod saving;
mod signals;
mod tick;

use std::cell::RefCell;

use godot::classes::Engine;
use godot::prelude::*;
use wary_core::World;

pub use authority::is_replica;
pub use inbox::tree_revision;
pub use member::{Member, MemberId};

use crate::scene::Scene;

#[derive(Default)]
pub struct Runtime {
    pub world: World,
    pub scene: Scene,
    authority: authority::Authority,
    signals: signals::Signals,
    pub movers: crate::movement::Movers,
}

thread_local! {
    static RUNTIME: RefCell<Option<Runtime>> = const { RefCell::new(None) };
}

/// Runs `act` on an up-to-date runtime. `None` in the editor, before any node has entered the
/// tree, and off the main thread.
pub fn with<R>(act: impl FnOnce(&mut Runtime) -> R) -> Option<R> {
    if !godot::init::is_main_thread() {
        godot_error!(
            "Wary was called from another thread: call it from the main thread, or use call_deferred()."
        );
        return None;
    }
    RUNTIME.with(|runtime| {
        let mut runtime = runtime.try_borrow_mut().ok()?;
        let runtime = runtime.as_mut()?;
        runtime.catch_up();
        Some(act(runtime))
    })
}

/// Starts ticking in the tree that `node` has entered, if that has not happened yet.
pub fn start(node: &Node) {
    let is_idle =
        RUNTIME.with(|runtime| runtime.try_borrow().is_ok_and(|runtime| runtime.is_none()));
    if is_idle && !Engine::singleton().is_editor_hint() && node.is_inside_tree() {
        RUNTIME.set(Some(Runtime::default()));
        inbox::watch(node.get_tree());
        tick::drive(node.get_tree());
        monitors::add();
        crate::debugging::reporter::start(&node.get_tree());
    }
}

/// Lets go of everything of Godot's while Godot is still there to take it back.
pub fn shut_down() {
    if RUNTIME.take().is_some() {
        monitors::remove();
    }
    crate::nodes::forget_factions();
}
