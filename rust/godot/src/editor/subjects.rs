//! Reads the nodes of an edited scene into what the core draws.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use glam::Vec3;
use godot::classes::{CharacterBody3D, EditorInterface, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wary_core::drawing::{Drawing, Fixture, Label, SensorPlan, Subject};
use wary_core::hearing::Step;
use wary_core::light::LightReading;
use wary_core::{Name, Ray};

use crate::backend::body::body_of;
use crate::backend::shapes::{bounds_of, build_of, colliders_of, feet_of};
use crate::backend::{LightQuery, RenderLayers, Scenery, casts_shadow, meshes_of_collider};
use crate::nodes::{AnyBrain, AnyDoor, AnySensor, AnyTarget};
use crate::scenery::{
    AnyAlarm, AnyCover, AnyProbe, AnyRoute, AnySoftCover, AnySurface, AnyWaypoint, AnyZone,
};
use crate::util::{
    Either, NodeKind, Settings, Spatial, any_child_of, bound, guard_above, is, is_either,
    noise_radius, plane, space_of, to_vector,
};

const DRAWN_CLASSES: [&str; 12] = [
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

pub fn is_drawn(node: &Node) -> bool {
    DRAWN_CLASSES.iter().any(|class| is_either(node, class))
}

/// Whether it is one of Wary's 2D nodes.
pub fn is_twin(object: &Object) -> bool {
    let class = object.get_class();
    class.ends_with("2D")
        && ["Stealth", "PerceptionSensor", "AwarenessComponent"]
            .iter()
            .any(|it| class.begins_with(*it))
}

pub type SharedReader = Rc<RefCell<SceneReader>>;

thread_local! {
    /// It goes with the last plugin, while Godot is still there.
    static READER: RefCell<Weak<RefCell<SceneReader>>> = RefCell::default();
}

pub fn shared_reader() -> SharedReader {
    let reader = READER.with_borrow(Weak::upgrade).unwrap_or_default();
    READER.set(Rc::downgrade(&reader));
    reader
}

#[derive(Clone, PartialEq)]
pub enum Drawn {
    Subject(Subject),
    Fixture(Fixture),
}

impl Drawn {
    /// Its drawing on the floor, which is the screen of a 2D level.
    pub fn draw_in_2d(&self, selected: bool) -> Drawing {
        match self {
            Self::Subject(subject) => subject.draw_flat(plane(), selected),
            Self::Fixture(fixture) => fixture.draw_flat(plane(), selected),
        }
    }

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
    /// The 2D nodes that have a drawing, and what each showed when it was last compared.
    pub flat: BTreeMap<InstanceId, Option<(Drawn, bool)>>,
    /// What the 2D editor draws over its view.
    pub canvas: Option<InstanceId>,
    /// From the last reading, for its parsed bakes. Its nodes may have been freed since.
    scenery: Scenery,
}

impl SceneReader {
    pub fn read(&mut self, node: &Spatial) -> Option<Drawn> {
        let (at, node) = (node.is_inside_tree().then(|| node.position())?, &node.node());
        let fixture = if let Some(door) = AnyDoor::of(node) {
            Fixture::Door(bound!(door, it => it.doorway())?, door.tuning())
        } else if let Some(alarm) = AnyAlarm::of(node) {
            bound!(alarm, it => Fixture::Alarm { alarm: it.as_placed()?, enabled: it.enabled })
        } else if let Some(waypoint) = AnyWaypoint::of(node) {
            let marker = bound!(waypoint, it => it.to_marker());
            Fixture::Waypoint { at, pause: marker.pause?, activity: marker.activity }
        } else if let Some(cover) = AnySoftCover::of(node) {
            bound!(cover, it => Fixture::SoftCover { cover: it.as_placed()?, enabled: it.enabled })
        } else if let Some(surface) = AnySurface::of(node) {
            bound!(surface, it => Fixture::Surface { at, step_scale: it.underfoot(), muffling: it.share_passed() })
        } else {
            return self.subject_of(node, at).map(Drawn::Subject);
        };
        Some(Drawn::Fixture(fixture))
    }

    fn subject_of(&mut self, node: &Gd<Node>, at: Vec3) -> Option<Subject> {
        if let Some(sensor) = AnySensor::of(node) {
            self.sensor(&sensor)
        } else if let Some(target) = AnyTarget::of(node) {
            figure(&target, at)
        } else if let Some(route) = AnyRoute::of(node) {
            bound!(route, it => it.to_route()).map(Subject::Route)
        } else if let Some(cover) = AnyCover::of(node) {
            Some(Subject::Cover { at, enabled: bound!(cover, it => it.enabled) })
        } else if let Some(zone) = AnyZone::of(node) {
            Some(bound!(zone, it => Subject::Zone { zone: it.as_placed()?, enabled: it.enabled }))
        } else if let Some(probe) = AnyProbe::of(node) {
            Some(Subject::Probe(at, self.read_light(&probe, at)?))
        } else {
            Some(Subject::Evidence { at, active: node.get("active").booleanize() })
        }
    }

    fn sensor(&self, sensor: &AnySensor) -> Option<Subject> {
        let call = brain_of(&sensor.node()).and_then(|brain| {
            let body = Spatial::of(&body_of(&brain.get_parent()?))?;
            Some((feet_of(&body), brain.tuning().alert_radius))
        });
        let (tuning, eye) = (sensor.tuning(), bound!(sensor, it => it.pose())?);
        let step_radius = self.settings.core.steps.of(Step::Walk);
        Some(Subject::Sensor(Box::new(SensorPlan { tuning, eye, step_radius, call })))
    }

    fn read_light(&mut self, probe: &AnyProbe, at: Vec3) -> Option<LightReading> {
        let (root, space) =
            (EditorInterface::singleton().get_edited_scene_root()?, space_of(probe)?);
        self.scenery.scan(&root);
        let (layers, points) = (RenderLayers::of_probe(probe), &[at.is_finite().then_some(at)?]);
        let query = LightQuery { space, points, layers, scale: self.settings.light, clock: 0.0 };
        let Either::In3D(probe) = probe else {
            return Some(
                self.scenery
                    .read_canvas_light(&LightQuery { scale: self.settings.light_2d, ..query }),
            );
        };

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
        Some(self.scenery.read_light(&query, is_blocked))
    }
}

fn figure(target: &AnyTarget, at: Vec3) -> Option<Subject> {
    let body = Spatial::of(&body_of(&target.get_parent()?));
    let bounds = body.as_ref().and_then(bounds_of);
    let colliders: Vec<_> = body.iter().flat_map(|it| colliders_of(it)).collect();
    let feet = body.zip(bounds).map_or(at, |(it, _)| feet_of(&it));
    let (tuning, mut build) = (target.tuning(), build_of(&colliders, bounds, target.is_2d()));
    build.marks = bound!(target, it => it.marks()).offsets(feet);
    let figure = tuning.appearance(feet, bounds.map(|it| it.size.y).filter(|it| *it > 0.0), &build);
    let scale = |kind| {
        if Step::ALL.iter().any(|step| step.kind() == kind) { tuning.noise_scale } else { 1.0 }
    };
    let noises = TARGET_NOISES
        .iter()
        .filter_map(|it| Some((Name::from(*it), noise_radius(it).ok()? * scale(*it))));
    Some(Subject::Target(figure, noises.collect()))
}

/// The node that holds the awareness which `part` feeds or acts on, or else the parent of `part`.
pub fn guard_of(part: &Gd<Node>) -> Option<Gd<Node>> {
    let fed = is_either(part, "PerceptionSensor").then(|| guard_above(part));
    fed.flatten().or_else(|| part.get_parent())
}

pub fn brain_of(sensor: &Gd<Node>) -> Option<AnyBrain> {
    any_child_of(&guard_of(sensor)?)
}

/// Whether `node` is selected, or something that stands for it is: a sensor's guard or the guard's
/// brain, a target's body, a route's marker or the guard who walks it.
pub fn is_in_focus(node: &Gd<Node>) -> bool {
    let selection = EditorInterface::singleton().get_selection();
    let selected = selection.map(|it| it.get_selected_nodes()).unwrap_or_default();
    let holder = ["PerceptionSensor", "StealthTarget"].iter().any(|it| is_either(node, it));
    let holder = holder.then(|| guard_of(node)).flatten();
    selected.iter_shared().any(|it| {
        let is_mind = is_either(&it, "StealthBrain") || is_either(&it, "AwarenessComponent");
        let whole = if is_mind { it.get_parent() } else { Some(it.clone()) };
        let walks = || {
            let brain = any_child_of::<AnyBrain>(whole.as_ref()?)?;
            bound!(brain, it => Some(it.get_route()?.instance_id()))
        };
        it == *node
            || holder.is_some() && holder == whole
            || is_either(node, "StealthRoute")
                && (it.get_parent().as_ref() == Some(node) || walks() == Some(node.instance_id()))
    })
}
