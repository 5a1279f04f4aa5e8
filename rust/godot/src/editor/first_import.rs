//! Keeps Godot from crashing at the end of a project's first `--headless --import`.
//!
//! When the editor discovers an extension, it reloads its help on a thread that ends by queueing a
//! call. An import quits before that, and the call then runs after the help has been freed.

use godot::classes::{DisplayServer, EditorInterface, Engine};
use godot::prelude::*;

pub fn wait_for_help() {
    let was_just_discovered = Engine::singleton().get_main_loop().is_some();
    if !was_just_discovered || DisplayServer::singleton().get_name() != "headless" {
        return;
    }
    // The inspector reads the help, and so waits for that thread.
    let inspect = Callable::from_fn("wait_for_help", |_| {
        let (mut editor, anything) = (EditorInterface::singleton(), Resource::new_gd());
        editor.inspect_object(&anything);
        editor.inspect_object(Gd::null_arg());
    });
    inspect.call_deferred(&[]);
}
