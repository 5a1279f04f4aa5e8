use godot::prelude::*;
use wary_twin::twin;

use crate::util::Twins;

pub type AnyCover = Twins<StealthCover, StealthCover2D>;

/// A hiding place that searching guards check. Put it on the floor, where a guard should stand to look.
///
/// Guards prefer it to the hiding places that they find for themselves on the navigation mesh.
#[twin]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthCover {
    base: Base<Node3D>,
    /// When off, guards pass it by.
    #[export]
    #[init(val = true)]
    pub enabled: bool,
}

#[twin]
#[godot_api]
impl StealthCover {
    /// A searching guard has got here: open the locker. `guard` is that one's body.
    #[signal]
    fn checked(guard: Option<Gd<Node3D>>);
}
