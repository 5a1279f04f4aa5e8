//! Reads the nodes of an edited scene into what the core draws.

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{CharacterBody3D, EditorInterface, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wary_core::drawing::{Drawing, Fixture, Label, SensorPlan, Subject};
use wary_core::hearing::Step;
use wary_core::light::LightReading;
use wary_core::{Name, Ray};

use crate::backend::body::{body_of, bounds_of, build_of, colliders_of, feet_of};
use crate::backend::{LightQuery, RenderLayers, Scenery, casts_shadow, meshes_of_collider};
use crate::nodes::{PerceptionSensor, StealthBrain, StealthDoor, StealthTarget, Tuned};
use crate::scenery::{
    StealthAlarm, StealthCover, StealthLightProbe, StealthLightZone, StealthRoute,
    StealthSoftCover, StealthSurface, StealthWaypoint,
};
use crate::util::{
    Settings, child_of, from_vector, guard_above, is, noise_radius, pose_of, space_of, to_vector,
};

pub const DRAWN_CLASSES: [&str; 12] = [
    "StealthAlarm",
    "StealthSoftCover",
    "StealthSurface",
    "StealthDoor",
    "StealthWaypoint",
    "PerceptionSensor",
    "StealthTarget",
    "StealthRoute",
    "StealthCover",
    "StealthEvidence",
    "StealthLightZone",
    "StealthLightProbe",
];
const TARGET_NOISES: [&str; 3] = ["walk", "run", "gunshot"];
/// A shadow ray that has passed through this many characters is taken to be clear.
const MOST_PASSES: usize = 8;

pub type SharedReader = Rc<RefCell<SceneReader>>;

#[derive(Clone, PartialEq)]
pub enum Drawn {
    Subject(Subject),
    Fixture(Fixture),
}

impl Drawn {
    pub fn draw(&self, selected: bool) -> Drawing {
        match self {
            Self::Subject(subject) => subject.draw(selected),
            Self::Fixture(fixture) => fixture.draw(selected),
        }
    }
}

/// What all the gizmos share.
#[derive(Default)]
pub struct SceneReader {
    pub settings: Settings,
    /// Those of each node's last drawing.
    pub labels: FxHashMap<InstanceId, Vec<Label>>,
    /// From the last reading, for its parsed bakes. Its nodes may have been freed since.
    scenery: Scenery,
}

impl SceneReader {
    pub fn read(&mut self, node: &Gd<Node3D>) -> Option<Drawn> {
        let at = from_vector(node.is_inside_tree().then(|| node.get_global_position())?);
        Some(match_class! { node.clone(),
            door @ StealthDoor => Drawn::Fixture(Fixture::Door(door.bind().doorway()?, door.bind().tuning().clone())),
            alarm @ StealthAlarm => Drawn::Fixture(Fixture::Alarm { alarm: alarm.bind().as_placed()?, enabled: alarm.bind().enabled }),
            waypoint @ StealthWaypoint => {
                let marker = waypoint.bind().to_marker();
                Drawn::Fixture(Fixture::Waypoint { at, pause: marker.pause?, activity: marker.activity })
            },
            cover @ StealthSoftCover => {
                Drawn::Fixture(Fixture::SoftCover { cover: cover.bind().as_placed()?, enabled: cover.bind().enabled })
            },
            surface @ StealthSurface => {
                Drawn::Fixture(Fixture::Surface { at, step_scale: surface.bind().underfoot(), muffling: surface.bind().share_passed() })
            },
            _ => Drawn::Subject(self.subject_of(node, at)?),
        })
    }

    fn subject_of(&mut self, node: &Gd<Node3D>, at: Vec3) -> Option<Subject> {
        match_class! { node.clone(),
            sensor @ PerceptionSensor => self.sensor(&sensor),
            target @ StealthTarget => figure(&target),
            route @ StealthRoute => route.bind().to_route().map(Subject::Route),
            cover @ StealthCover => Some(Subject::Cover { at, enabled: cover.bind().enabled }),
            zone @ StealthLightZone => {
                Some(Subject::Zone { zone: zone.bind().as_placed()?, enabled: zone.bind().enabled })
            },
            probe @ StealthLightProbe => Some(Subject::Probe(at, self.read_light(&probe, at)?)),
            evidence => Some(Subject::Evidence { at, active: evidence.get("active").booleanize() }),
        }
    }

    fn sensor(&self, sensor: &Gd<PerceptionSensor>) -> Option<Subject> {
        let tuning = sensor.bind().tuning().clone();
        let call = brain_of(&sensor.clone().upcast()).and_then(|brain| {
            let body = body_of(&brain.get_parent()?).try_cast::<Node3D>().ok()?;
            Some((from_vector(feet_of(&body)), brain.bind().tuning().alert_radius))
        });
        let eye = pose_of(sensor.get_global_transform(), tuning.use_model_front)?;
        let step_radius = self.settings.core.steps.of(Step::Walk);
        Some(Subject::Sensor(Box::new(SensorPlan { tuning, eye, step_radius, call })))
    }

    fn read_light(&mut self, probe: &Gd<StealthLightProbe>, at: Vec3) -> Option<LightReading> {
        let (root, space) =
            (EditorInterface::singleton().get_edited_scene_root()?, space_of(probe)?);
        self.scenery.scan(&root);

        let mut physics = probe.get_world_3d()?.get_direct_space_state()?;
        let mask = self.settings.shadow_mask;
        let is_blocked = |from, to, casters| {
            let ray = Ray::new(space, from, to, mask).short_of_surface();
            let mut query = PhysicsRayQueryParameters3D::new_gd();
            query.set_from(to_vector(ray.from));
            query.set_to(to_vector(ray.to));
            query.set_collision_mask(mask);
            // As in a game, characters cast no shadow.
            let mut passed = Array::new();
            while let hit = physics.intersect_ray(&query)
                && let Some((body, rid)) = hit.get("collider").zip(hit.get("rid"))
            {
                let shades = |body: Gd<Node>| {
                    !is::<CharacterBody3D>(&body)
                        && casts_shadow(&meshes_of_collider(&body), casters)
                };
                if body.try_to().map_or(true, shades) {
                    return true;
                }
                passed.push(rid.try_to::<Rid>().unwrap_or(Rid::Invalid));
                query.set_exclude(&passed);
                if passed.len() == MOST_PASSES {
                    break;
                }
            }
            false
        };
        let layers = RenderLayers::These(probe.bind().render_layers);
        let query =
            LightQuery { space, points: &[at], layers, scale: self.settings.light, clock: 0.0 };
        at.is_finite().then(|| self.scenery.read_light(&query, is_blocked))
    }
}

fn figure(target: &Gd<StealthTarget>) -> Option<Subject> {
    let body = body_of(&target.get_parent()?).try_cast::<Node3D>().ok();
    let bounds = body.as_ref().and_then(bounds_of);
    let colliders: Vec<_> = body.iter().flat_map(|it| colliders_of(it)).collect();
    let feet =
        from_vector(body.zip(bounds).map_or(target.get_global_position(), |(it, _)| feet_of(&it)));
    let (target, mut build) = (target.bind(), build_of(&colliders, bounds));
    build.marks = target.marks().offsets(feet);
    let figure = target.tuning().appearance(feet, bounds.map(|it| it.size.y), &build);
    let scale = |kind| {
        if Step::ALL.iter().any(|step| step.kind() == kind) {
            target.tuning().noise_scale
        } else {
            1.0
        }
    };
    let noises = TARGET_NOISES
        .iter()
        .filter_map(|it| Some((Name::from(*it), noise_radius(it).ok()? * scale(*it))));
    Some(Subject::Target(figure, noises.collect()))
}

/// The node that holds the awareness which `part` feeds or acts on, or else the parent of `part`.
pub fn guard_of(part: &Gd<Node>) -> Option<Gd<Node>> {
    let fed = part.is_class("PerceptionSensor").then(|| guard_above(part));
    fed.flatten().or_else(|| part.get_parent())
}

pub fn brain_of(sensor: &Gd<Node>) -> Option<Gd<StealthBrain>> {
    child_of(&guard_of(sensor)?)
}

/// Whether `node` is selected, or something that stands for it is: a sensor's guard or the guard's
/// brain, a target's body, a route's marker or the guard who walks it.
pub fn is_in_focus(node: &Gd<Node>) -> bool {
    let selection = EditorInterface::singleton().get_selection();
    let selected = selection.map(|it| it.get_selected_nodes()).unwrap_or_default();
    let holder = ["PerceptionSensor", "StealthTarget"].iter().any(|it| node.is_class(*it));
    let holder = holder.then(|| guard_of(node)).flatten();
    selected.iter_shared().any(|it| {
        let is_mind = it.is_class("StealthBrain") || it.is_class("AwarenessComponent");
        let whole = if is_mind { it.get_parent() } else { Some(it.clone()) };
        let walks = || {
            let route = child_of::<StealthBrain>(whole.as_ref()?)?.bind().get_route()?;
            Some(route.instance_id())
        };
        it == *node
            || holder.is_some() && holder == whole
            || node.is_class("StealthRoute")
                && (it.get_parent().as_ref() == Some(node) || walks() == Some(node.instance_id()))
    })
}
