use godot::classes::Engine;
#[twin]
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use wary_core::sight::SoftCover;
use wary_core::tuning::{Limits, Scale};
use wary_twin::twin;

#[twin]
use super::boxes::BOX_3D;
use crate::registry::inbox::{self, Change};
use crate::util::{
    Twins, Vector, checked_number, checked_size, hint_for, into_space_of, name_of, show_change,
    space_of, spatial_of,
};

pub type AnySoftCover = Twins<StealthSoftCover, StealthSoftCover2D>;

const DEPTH: Limits = Limits::Number(Scale::metres(10.0));

/// Smoke, foliage or long grass: a box into which guards see only so far.
///
/// It needs no collider, and may move, turn and grow. It stops neither sound nor light. Boxes that a ray passes through add up.
#[twin]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthSoftCover {
    base: Base<Node3D>,
    /// When off, it hides nothing.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub enabled: bool,
    /// The box's size<<| in metres>>, centred on the node. It turns and scales with the node.
    #[export]
    #[var(set, hint = NONE, hint_string = "suffix:m")]
    #[init(val = BOX_3D)]
    size: Vector3,
    /// A ray that runs further than this inside it is blocked. Raise it as smoke thins.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(DEPTH).as_str())]
    #[init(val = 1.0)]
    sight_depth: f64,
}

#[twin]
#[godot_api]
impl INode3D for StealthSoftCover {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                inbox::open(&self.base());
                self.base_mut().set_notify_transform(true);
            }
            Node3DNotification::TRANSFORM_CHANGED => self.tell_game(),
            _ => {}
        }
    }
}

#[twin]
#[godot_api]
impl StealthSoftCover {
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        self.tell_game();
    }

    #[func]
    fn set_size(&mut self, size: Vector3) {
        self.size =
            checked_size(&self.base(), size.to_array()).map_or(self.size, Vector3::from_array);
        self.tell_game();
        show_change(&self.to_gd().upcast());
    }

    #[func]
    fn set_sight_depth(&mut self, metres: f64) {
        self.sight_depth =
            checked_number(&self.base(), "sight_depth", DEPTH, metres).unwrap_or(self.sight_depth);
        self.tell_game();
    }
}

#[twin]
impl StealthSoftCover {
    /// Its box, even while it is switched off. `None` if it has been scaled flat.
    pub fn as_placed(&self) -> Option<SoftCover> {
        let node = self.base();
        Some(SoftCover {
            name: name_of(&node),
            space: space_of(&node)?,
            to_local: into_space_of(spatial_of(self.to_gd())?.transform())?,
            size: self.size.size(),
            depth: self.sight_depth as f32,
        })
    }

    /// A level may have thousands, so each is read only when it changes.
    fn tell_game(&self) {
        if self.base().is_inside_tree() && !Engine::singleton().is_editor_hint() {
            inbox::post(Change::Altered(self.base().instance_id()));
        }
    }
}
