#[twin]
use godot::classes::Marker3D;
use godot::prelude::*;
use wary_core::brain::{Route, Waypoint};
use wary_twin::twin;

#[twin]
use super::waypoint::StealthWaypoint;
use crate::util::{Twins, may_read, show_change, spatial_of, to_native, warnings};

pub type AnyRoute = Twins<StealthRoute, StealthRoute2D>;

/// A patrol: its [Marker3D] children, in order. Give it to a [StealthBrain] as its `route`.
///
/// A guard starts at the first marker and pauses at each. A [StealthWaypoint] is a marker with a pause and an activity of its own. Markers may be added, moved and freed while the game runs.
#[twin]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthRoute {
    base: Base<Node3D>,
    /// When on, guards turn round at each end. When off, they loop from the last marker to the first.
    #[export]
    #[var(set)]
    back_and_forth: bool,
    /// When on, guards face along each marker's <<-Z|+X>> while they pause there.
    #[export]
    #[var(set)]
    face_markers: bool,
}

#[twin]
#[godot_api]
impl INode3D for StealthRoute {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[twin]
#[godot_api]
impl StealthRoute {
    /// The global positions of its markers, in order.
    #[func]
    fn get_points(&self) -> PackedVector3Array {
        let waypoints = self.to_route().unwrap_or_default().waypoints;
        waypoints.iter().map(|waypoint| to_native::<Vector3>(waypoint.position)).collect()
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

#[twin]
impl StealthRoute {
    fn markers(&self) -> Vec<Gd<Marker3D>> {
        self.base().get_children().iter_shared().filter_map(|child| child.try_cast().ok()).collect()
    }

    /// `None` while it is out of the tree.
    pub fn to_route(&self) -> Option<Route> {
        Some(self.with_markers()?.0)
    }

    /// As [`Self::to_route`], with the marker of each waypoint.
    pub fn with_markers(&self) -> Option<(Route, Vec<Gd<Node>>)> {
        let markers =
            (self.base().is_inside_tree() && may_read(&self.base())).then(|| self.markers())?;
        let placed = markers.into_iter().filter(|it| it.is_inside_tree()).filter_map(|marker| {
            let pose = spatial_of(marker.clone())?.pose(false)?;
            let has_activity = || {
                marker
                    .clone()
                    .try_cast::<StealthWaypoint>()
                    .is_ok_and(|it| !it.bind().activity.is_empty())
            };
            let facing = (self.face_markers || has_activity()).then_some(pose.forward);
            Some((Waypoint { position: pose.position, facing }, marker.upcast()))
        });
        let (waypoints, markers) = placed.unzip();
        Some((Route { waypoints, back_and_forth: self.back_and_forth }, markers))
    }
}
