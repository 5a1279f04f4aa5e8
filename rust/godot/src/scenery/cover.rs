use godot::prelude::*;

/// A hiding place that searching guards check. Put it on the floor, where a guard should stand to look.
///
/// Where none is near the last known position, guards find hiding places from the navigation mesh.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthCover {
    /// When off, guards pass it by.
    #[export]
    #[init(val = true)]
    pub enabled: bool,
}
