//! The edited scene as a heat map needs it, with rays and light by the rules of a running game.

use glam::Vec3;
use godot::classes::SubViewport;
use godot::classes::sub_viewport::UpdateMode;
use godot::prelude::*;
use wary_core::faction::Relations;
use wary_core::light::LightScale;
use wary_core::tuning::TargetTuning;
use wary_core::{PartId, SpaceId, World};
use wary_lab::heat::{HeatMap, Lookout, Watcher};

use crate::backend::body::body_of;
use crate::backend::shapes::feet_of;
use crate::backend::{Backend, FloorFinder, FloorFinder2D, Role, Space, characters_below};
use crate::nodes::StealthRelation;
use crate::profiles::Parts;
use crate::scenery::{AnyRoute, StealthExposure};
use crate::util::{
    Either, NodeKind, Spatial, below, bound, either, either_below, space_around, to_body,
};

const ABOVE_FEET: Vec3 = Vec3::new(0.0, 0.5, 0.0);

pub struct HeatLevel {
    pub space: SpaceId,
    /// Shares the scene's world, so that what is put in it shows there and is never saved.
    pub viewport: Gd<SubViewport>,
    pub floors: Either<FloorFinder, FloorFinder2D>,
    root: InstanceId,
    backend: Backend,

    has_environment: bool,
}

impl HeatLevel {
    /// Its viewport is added below `owner`, and freed with it or when this is dropped.
    pub fn new(root: &Gd<Node>, owner: &mut Gd<Node>, is_2d: bool) -> Option<Self> {
        let (space, edited, characters) =
            (space_around(root, is_2d)?, root.get_viewport()?, characters_below(root));
        let mut viewport = SubViewport::new_alloc();
        viewport.set_update_mode(UpdateMode::DISABLED);
        let floors = if is_2d {
            let world = edited.find_world_2d()?;
            viewport.set_world_2d(&world);
            Either::In2D(FloorFinder2D::new(world, &characters))
        } else {
            let world = edited.find_world_3d()?;
            viewport.set_world_3d(&world);
            Either::In3D(FloorFinder::new(world, &characters))
        };
        owner.add_child(&viewport);

        let mut backend = Backend::default();
        backend.settings.reload();
        backend.add_space(space, Space::build(space, viewport.clone().upcast())?);
        backend.scenery.scan(root);

        let mut ids = World::default();
        for body in &characters {
            backend.attach(PartId::Target(ids.add_target()), body, body, Role::Character);
        }
        let has_environment = !below(root, "WorldEnvironment").is_empty();
        let root = root.instance_id();
        // This has physics take in the shapes that have been edited.
        backend.begin_tick(0.0, 0.0);
        Some(Self { space, viewport, floors, root, backend, has_environment })
    }

    pub fn is_of(&self, root: Option<Gd<Node>>) -> bool {
        root.is_some_and(|root| root.instance_id() == self.root)
    }

    /// Works on `map` for as long as `has_time` says. Returns whether there is more to do.
    pub fn work_on(&mut self, map: &mut HeatMap, mut has_time: impl FnMut() -> bool) -> bool {
        self.as_in_game(|backend, floors| {
            if let Either::In2D(floors) = floors {
                floors.patch_size = map.patch_size();
            }
            let mut has_more = true;
            while has_more && has_time() {
                has_more = either!(&mut *floors, it => map.step(backend, it));
            }
            has_more
        })
    }

    pub fn calibrate(&mut self, exposure: &Gd<StealthExposure>) -> Option<LightScale> {
        self.as_in_game(|backend, _| backend.calibrate(exposure))
    }

    fn as_in_game<R>(
        &mut self,
        work: impl FnOnce(&mut Backend, &mut Either<FloorFinder, FloorFinder2D>) -> R,
    ) -> R {
        // The designer may have deleted a lamp since the last frame.
        self.backend.scenery.remove_missing();
        // The editor's preview sky lights nothing in the game.
        let world = if let Either::In3D(it) = &self.floors { Some(it.world.clone()) } else { None };
        let mut preview = world
            .filter(|_| !self.has_environment)
            .and_then(|it| Some((it.get_environment()?, it)));
        if let Some((_, world)) = &mut preview {
            world.set_environment(Gd::null_arg());
        }
        let result = work(&mut self.backend, &mut self.floors);
        if let Some((preview, mut world)) = preview {
            world.set_environment(&preview);
        }
        result
    }
}

impl Drop for HeatLevel {
    fn drop(&mut self) {
        if self.viewport.is_instance_valid() {
            self.viewport.queue_free();
        }
    }
}

/// Whether the level's guards are all 2D ones.
pub fn is_2d(root: &Node) -> bool {
    below(root, "AwarenessComponent").is_empty()
}

/// Every guard that would look for the player.
pub fn watchers(root: &Gd<Node>, with_rounds: bool) -> Vec<Watcher> {
    let player = either_below(root, "StealthTarget")
        .into_iter()
        .find(|target| target.get_parent().is_some_and(|it| Parts::below(&it).awareness.is_none()));
    let faction = player
        .map_or(TargetTuning::default().faction.to_string(), |it| it.get("faction").to_string());
    let mut relations = Relations::default();
    for node in below(root, "StealthRelation")
        .into_iter()
        .filter_map(|it| it.try_cast::<StealthRelation>().ok())
    {
        if let Some([a, b]) = node.bind().pair() {
            relations.set_for_level(&a, &b, Some(node.bind().kind()));
        }
    }
    let watcher = |awareness: Gd<Node>| {
        let guard = awareness.get_parent()?;
        let (parts, body) = (Parts::below(&guard), Spatial::of(&body_of(&guard))?);
        let lookouts = parts.sensors.iter().filter_map(|sensor| {
            let tuning = sensor.tuning();
            let poses = vec![bound!(sensor, it => it.pose())?];
            (tuning.enabled
                && tuning.sight_enabled
                && relations.is_hostile(&tuning.faction, &faction))
            .then_some(Lookout { tuning, poses })
        });
        let (profile, lookouts) = (parts.capture(), lookouts.collect());
        let (awareness, brain) = (profile.awareness, profile.brain);
        let mut watcher = Watcher { body: Some(to_body(body.id())), lookouts, awareness, brain };
        if with_rounds {
            let route = parts
                .brain
                .and_then(|brain| bound!(brain, it => it.get_route()?.bind().to_route()));
            watcher.add_rounds(feet_of(&body), route.as_ref());
        }
        (!watcher.lookouts.is_empty()).then_some(watcher)
    };
    let class = if is_2d(root) { "AwarenessComponent2D" } else { "AwarenessComponent" };
    below(root, class).into_iter().filter_map(watcher).collect()
}

/// Places that are known to be above floor, which may be behind a door from every guard.
pub fn starts(root: &Gd<Node>) -> Vec<Vec3> {
    let marks = ["StealthTarget", "StealthCover", "StealthEvidence"]
        .map(|class| either_below(root, class))
        .concat();
    let marks = marks.into_iter().filter_map(|it| Some(Spatial::of(&it)?.position()));
    let routes = either_below(root, "StealthRoute")
        .into_iter()
        .filter_map(|it| bound!(AnyRoute::of(&it)?, it => it.to_route()));
    let waypoints = routes.flat_map(|route| route.waypoints).map(|it| it.position);
    marks.chain(waypoints).map(|place| place + ABOVE_FEET).collect()
}
