//! Wary lives on the main thread. A change from another thread is passed on to it, and a question
//! gets one error.

use std::sync::Mutex;

use godot::classes::node::ProcessThreadGroup;
use godot::init::is_main_thread;
use godot::prelude::*;

use super::convert::alive;

/// Returns whether this is the main thread. On any other it prints the error.
pub fn require_main_thread() -> bool {
    if !is_main_thread() {
        godot_error!(
            "Wary was asked something from another thread: ask from the main thread, as with call_deferred()."
        );
    }
    is_main_thread()
}

/// Returns whether the nodes around `node` may be read. One that is being built can be on any thread.
pub fn may_read(node: &Node) -> bool {
    !node.is_inside_tree() || require_main_thread()
}

/// A callable that any thread may call, on a platform that has threads.
pub fn shared_callable(
    name: &'static str,
    run: impl FnMut(&[&Variant]) + Send + Sync + 'static,
) -> Callable {
    #[cfg(all(target_family = "wasm", not(target_feature = "atomics")))]
    return Callable::from_fn(name, run);
    #[cfg(any(not(target_family = "wasm"), target_feature = "atomics"))]
    Callable::from_sync_fn(name, run)
}

/// Runs `act` on the main thread, once the code that is running there has returned. It works from any thread.
pub fn defer(act: impl FnOnce() + Send + 'static) {
    let act = Mutex::new(Some(act));
    let run = move |_: &[&Variant]| {
        if let Some(act) = act.lock().ok().and_then(|mut act| act.take()) {
            act();
        }
    };
    shared_callable("wary_deferred", run).call_deferred(&[]);
}

/// Runs `act` now on the main thread, and defers it from any other.
pub fn on_main_thread(act: impl FnOnce() + Send + 'static) {
    if is_main_thread() { act() } else { defer(act) }
}

/// For a node that reads Wary as it processes. If a thread group has taken it off the main thread,
/// this sends it back there and returns true, and the node skips this frame.
pub fn returns_to_main_thread(node: InstanceId) -> bool {
    if !is_main_thread() {
        defer(move || {
            if let Some(mut node) = alive::<Node>(node) {
                node.set_process_thread_group(ProcessThreadGroup::MAIN_THREAD);
            }
        });
    }
    !is_main_thread()
}
