use godot::classes::Marker3D;
use godot::prelude::*;
use wary_core::brain::{Route, Waypoint};

use crate::util::{may_read, pose_of, show_change, to_vector, warnings};

/// A patrol: its [Marker3D] children, in order. Give it to a [StealthBrain] as its `route`.
///
/// A guard starts at the first marker and pauses at each. Markers may be added, moved and freed while the game runs.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthRoute {
    base: Base<Node3D>,
    /// When on, guards turn round at each end. When off, they loop from the last marker to the first.
    #[export]
    #[var(set)]
    back_and_forth: bool,
    /// When on, guards face along each marker's -Z while they pause there.
    #[export]
    #[var(set)]
    face_markers: bool,
}

#[godot_api]
impl INode3D for StealthRoute {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl StealthRoute {
    /// The global positions of its markers, in order.
    #[func]
    fn get_points(&self) -> PackedVector3Array {
        let waypoints = self.to_route().unwrap_or_default().waypoints;
        waypoints.iter().map(|waypoint| to_vector(waypoint.position)).collect()
    }

    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings(&self.base(), || {
            [(
                self.markers().is_empty(),
                "It has no points. Add a Marker3D child for each place on the patrol.",
            )]
        })
    }

    #[func]
    fn set_back_and_forth(&mut self, back_and_forth: bool) {
        self.back_and_forth = back_and_forth;
        show_change(&self.to_gd().upcast());
    }

    #[func]
    fn set_face_markers(&mut self, face_markers: bool) {
        self.face_markers = face_markers;
        show_change(&self.to_gd().upcast());
    }
}

impl StealthRoute {
    fn markers(&self) -> Vec<Gd<Marker3D>> {
        self.base().get_children().iter_shared().filter_map(|child| child.try_cast().ok()).collect()
    }

    /// `None` while it is out of the tree.
    pub fn to_route(&self) -> Option<Route> {
        let markers =
            (self.base().is_inside_tree() && may_read(&self.base())).then(|| self.markers())?;
        let poses = markers
            .iter()
            .filter(|it| it.is_inside_tree())
            .filter_map(|it| pose_of(it.get_global_transform(), false));
        let waypoints = poses.map(|pose| Waypoint {
            position: pose.position,
            facing: self.face_markers.then_some(pose.forward),
        });
        Some(Route { waypoints: waypoints.collect(), back_and_forth: self.back_and_forth })
    }
}
