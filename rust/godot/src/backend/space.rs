//! What is needed to ask questions of one `World3D`.

use godot::classes::{CollisionObject3D, PhysicsServer3D, Viewport};
use godot::prelude::*;
use wary_core::SpaceId;

use super::navigation::Navigation;
use super::rays::Caster;
use crate::util::space_of;

pub struct Space {
    pub(super) navigation: Navigation,
    pub(super) sight: Caster,
    /// This one is for sensors whose sight other characters block.
    pub(super) strict_sight: Caster,
    /// It starts at the lamp, and passes out of any housing around the bulb as the lamp's light does.
    /// Sound uses it too, to go on from one face to the next.
    pub(super) shadows: Caster,
    /// It meets only the outsides of solids.
    pub(super) fronts: Caster,
    /// A body that is in no world, which only Godot Physics needs.
    dummy: Option<Rid>,
}

impl Space {
    pub fn build(viewport: Gd<Viewport>) -> Option<Self> {
        let world = viewport.is_inside_tree().then(|| viewport.find_world_3d())??;
        let is_godot_physics =
            world.get_direct_space_state()?.is_class("GodotPhysicsDirectSpaceState3D");
        let mut parent = viewport.upcast::<Node>();
        Some(Self {
            navigation: Navigation::new(world.get_navigation_map()),
            sight: Caster::new(&mut parent, "WarySight", true),
            strict_sight: Caster::new(&mut parent, "WaryStrictSight", true),
            shadows: Caster::new(&mut parent, "WaryShadows", false),
            fronts: Caster::new(&mut parent, "WaryFronts", false).without_back_faces(),
            dummy: is_godot_physics.then(|| PhysicsServer3D::singleton().body_create()),
        })
    }

    pub(super) fn refresh(&mut self, dt: f32, has_walkers: bool) {
        self.navigation.refresh(dt, has_walkers);
        // Godot Physics hides new shapes from rays until its next step, or until any body is pushed.
        // Asking for the mode waits for the push, in case physics has a thread of its own.
        let mut server = PhysicsServer3D::singleton();
        if let Some(dummy) = self.dummy {
            server.body_apply_central_impulse(dummy, Vector3::ZERO);
            server.body_get_mode(dummy);
        }
    }

    /// Whether its rays are still cast in `space`. If not, what is left of it is freed.
    pub(super) fn still_shows(&mut self, space: SpaceId) -> bool {
        let casters =
            [&mut self.sight, &mut self.strict_sight, &mut self.shadows, &mut self.fronts]
                .map(|it| &mut it.node);
        let intact = casters.iter().all(|node| node.is_instance_valid());
        let shows = intact && casters[0].is_inside_tree() && space_of(casters[0]) == Some(space);
        if !shows {
            casters
                .into_iter()
                .filter(|node| node.is_instance_valid())
                .for_each(|node| node.queue_free());
        }
        shows
    }
}

impl Drop for Space {
    fn drop(&mut self) {
        if let Some(dummy) = self.dummy {
            PhysicsServer3D::singleton().free_rid(dummy);
        }
    }
}

/// Has a node that was added in this frame block rays where it now stands, rather than from the next tick.
/// Returns whether it builds its colliders in a deferred call, which the tick must then wait for.
///
/// It may run the game's code.
pub fn make_solid(node: Gd<Node3D>) -> bool {
    let builds_later = node.is_class("CSGShape3D") || node.is_class("GridMap");
    if builds_later || node.clone().try_cast::<CollisionObject3D>().is_ok() {
        node.clone().force_update_transform();
    }
    builds_later
}
