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

use crate::backend::body::{body_of, feet_of};
use crate::backend::{Backend, FloorFinder, Role, Space, characters_below};
use crate::nodes::{StealthRelation, Tuned};
use crate::profiles::Parts;
use crate::scenery::{StealthExposure, StealthRoute};
use crate::util::{below, from_vector, pose_of, space_of, to_body};

const ABOVE_FEET: Vec3 = Vec3::new(0.0, 0.5, 0.0);

pub struct HeatLevel {
    pub space: SpaceId,
    /// Shares the scene's world, so that what is put in it shows there and is never saved.
    pub viewport: Gd<SubViewport>,
    pub floors: FloorFinder,
    root: InstanceId,
    backend: Backend,

    has_environment: bool,
}

impl HeatLevel {
    /// Its viewport is added below `owner`, and freed with it or when this is dropped.
    pub fn new(root: &Gd<Node>, owner: &mut Gd<Node>) -> Option<Self> {
        let (space, world) = (space_of(root)?, root.get_viewport()?.find_world_3d()?);
        let mut viewport = SubViewport::new_alloc();
        viewport.set_update_mode(UpdateMode::DISABLED);
        viewport.set_world_3d(&world);
        owner.add_child(&viewport);

        let mut backend = Backend::default();
        backend.settings.reload();
        backend.add_space(space, Space::build(viewport.clone().upcast())?);
        backend.scenery.scan(root);

        let (mut ids, characters) = (World::default(), characters_below(root));
        for body in &characters {
            backend.attach(PartId::Target(ids.add_target()), body, body, Role::Character);
        }
        let has_environment = !below(root, "WorldEnvironment").is_empty();
        let (floors, root) = (FloorFinder::new(world, &characters), root.instance_id());
        Some(Self { space, viewport, floors, root, backend, has_environment })
    }

    pub fn is_of(&self, root: Option<Gd<Node>>) -> bool {
        root.is_some_and(|root| root.instance_id() == self.root)
    }

    /// Works on `map` for as long as `has_time` says. Returns whether there is more to do.
    pub fn work_on(&mut self, map: &mut HeatMap, mut has_time: impl FnMut() -> bool) -> bool {
        self.as_in_game(|backend, floors| {
            let mut has_more = true;
            while has_more && has_time() {
                has_more = map.step(backend, floors);
            }
            has_more
        })
    }

    pub fn calibrate(&mut self, exposure: &Gd<StealthExposure>) -> Option<LightScale> {
        self.as_in_game(|backend, _| backend.calibrate(exposure))
    }

    fn as_in_game<R>(&mut self, work: impl FnOnce(&mut Backend, &mut FloorFinder) -> R) -> R {
        // The designer may have deleted a lamp since the last frame.
        self.backend.scenery.remove_missing();
        // The editor's preview sky lights nothing in the game.
        let preview = if self.has_environment { None } else { self.floors.world.get_environment() };
        if preview.is_some() {
            self.floors.world.set_environment(Gd::null_arg());
        }
        let result = work(&mut self.backend, &mut self.floors);
        if let Some(preview) = preview {
            self.floors.world.set_environment(&preview);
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

/// Every guard that would look for the player.
pub fn watchers(root: &Gd<Node>, with_rounds: bool) -> Vec<Watcher> {
    let player = below(root, "StealthTarget")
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
        let (parts, body) = (Parts::below(&guard), body_of(&guard).try_cast::<Node3D>().ok()?);
        let lookouts = parts.sensors.iter().filter_map(|sensor| {
            let tuning = sensor.bind().tuning().clone();
            let poses = vec![pose_of(sensor.get_global_transform(), tuning.use_model_front)?];
            (tuning.enabled
                && tuning.sight_enabled
                && relations.is_hostile(&tuning.faction, &faction))
            .then_some(Lookout { tuning, poses })
        });
        let (profile, lookouts) = (parts.capture(), lookouts.collect());
        let (awareness, brain) = (profile.awareness, profile.brain);
        let mut watcher =
            Watcher { body: Some(to_body(body.instance_id())), lookouts, awareness, brain };
        if with_rounds {
            let route = parts.brain.and_then(|brain| brain.bind().get_route()?.bind().to_route());
            watcher.add_rounds(from_vector(feet_of(&body)), route.as_ref());
        }
        (!watcher.lookouts.is_empty()).then_some(watcher)
    };
    below(root, "AwarenessComponent").into_iter().filter_map(watcher).collect()
}

/// Places that are known to be above floor, which may be behind a door from every guard.
pub fn starts(root: &Gd<Node>) -> Vec<Vec3> {
    let marks = ["StealthTarget", "StealthCover", "StealthEvidence"]
        .map(|class| below(root, class))
        .concat();
    let marks = marks
        .into_iter()
        .filter_map(|it| Some(from_vector(it.try_cast::<Node3D>().ok()?.get_global_position())));
    let routes = below(root, "StealthRoute")
        .into_iter()
        .filter_map(|it| it.try_cast::<StealthRoute>().ok()?.bind().to_route());
    let waypoints = routes.flat_map(|route| route.waypoints).map(|it| it.position);
    marks.chain(waypoints).map(|place| place + ABOVE_FEET).collect()
}
