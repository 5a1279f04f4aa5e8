//! The debugger inside the game.

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::notify::NodeNotification;
use godot::classes::{InputEvent, InputEventKey, Os};
use godot::global::Key;
use godot::prelude::*;

use super::overlay_panel::OverlayPanel;
use crate::registry::inbox;
use crate::util::{alive, on_main_thread, returns_to_main_thread};

/// A debugger inside the game, which opens on a key. Add one to a level, or make it an autoload.
///
/// It draws the guards' cones, rays, last known positions and search plans, and every noise. A panel explains the guard
/// nearest to the player, with its timeline, blackboard and decision log. It needs no editor, so playtesters can use it in
/// an exported debug build. While closed it only waits for its key.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct StealthOverlay {
    base: Base<Node>,
    /// Whether it is open. Set this to open it from a menu or a gamepad.
    #[export]
    #[var(set)]
    open: bool,
    /// The key that opens and closes it. None leaves that to `open`.
    #[export]
    #[init(val = Key::F3)]
    toggle_key: Key,
    /// Lets it open in release exports, where otherwise it ignores both its key and `open`.
    #[export]
    #[var(set)]
    allow_in_release: bool,
    worker: Option<InstanceId>,
}

#[godot_api]
impl INode for StealthOverlay {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            if self.worker.and_then(alive::<Node>).is_none() {
                let mut worker = StealthOverlayWorker::new_alloc();
                worker.set_name("WaryOverlay");
                worker.set_process_mode(ProcessMode::ALWAYS);
                self.worker = Some(worker.instance_id());
                self.base_mut().add_child_ex(&worker).internal(InternalMode::BACK).done();
            }
            self.wake();
        }
    }
}

#[godot_api]
impl StealthOverlay {
    /// Whether it is on the screen: it is open, and this build allows it.
    #[func]
    fn is_showing(&self) -> bool {
        self.open && self.is_allowed()
    }

    #[func]
    fn set_open(&mut self, open: bool) {
        self.open = open;
        self.wake();
    }

    #[func]
    fn set_allow_in_release(&mut self, allow: bool) {
        self.allow_in_release = allow;
        self.wake();
    }
}

impl StealthOverlay {
    fn is_allowed(&self) -> bool {
        self.allow_in_release || Os::singleton().is_debug_build()
    }

    fn wake(&self) {
        let worker = self.worker;
        on_main_thread(move || {
            if let Some(mut worker) = worker.and_then(alive::<Node>) {
                worker.set_process(true);
            }
        });
    }
}

/// Takes the frames and the keys, which a game's script on the overlay would otherwise override.
#[derive(GodotClass)]
#[class(internal, init, base = Node)]
struct StealthOverlayWorker {
    base: Base<Node>,
    panel: Option<OverlayPanel>,
}

#[godot_api]
impl INode for StealthOverlayWorker {
    fn input(&mut self, event: Gd<InputEvent>) {
        let (Ok(key), Some(mut overlay)) = (event.try_cast::<InputEventKey>(), self.overlay())
        else {
            return;
        };
        let (wanted, open) = (overlay.bind().toggle_key, overlay.bind().open);
        let is_wanted = [key.get_keycode(), key.get_physical_keycode()].contains(&wanted);
        if is_wanted
            && wanted != Key::NONE
            && key.is_pressed()
            && !key.is_echo()
            && overlay.bind().is_allowed()
        {
            overlay.bind_mut().set_open(!open);
            if let Some(mut viewport) = self.base().get_viewport() {
                viewport.set_input_as_handled();
            }
        }
    }

    fn process(&mut self, _delta: f64) {
        if returns_to_main_thread(self.base().instance_id()) {
            return;
        }
        let Some(overlay) = self.overlay() else { return };
        let (is_allowed, is_showing) = (overlay.bind().is_allowed(), overlay.bind().is_showing());
        self.base_mut().set_process_input(is_allowed);
        if !is_showing {
            self.panel = None;
            self.base_mut().set_process(false);
            return;
        }
        if !self.panel.as_ref().is_some_and(OverlayPanel::is_intact) {
            self.panel = None;
            inbox::open(&self.base());
            let panel = OverlayPanel::open(&mut self.base_mut());
            self.panel = Some(panel);
        }
        if let Some(panel) = &mut self.panel {
            panel.refresh();
        }
    }

    fn exit_tree(&mut self) {
        self.panel = None;
    }
}

impl StealthOverlayWorker {
    fn overlay(&self) -> Option<Gd<StealthOverlay>> {
        self.base().get_parent()?.try_cast().ok()
    }
}
