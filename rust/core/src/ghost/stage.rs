//! The real level, in which stand-ins for the guards move without physics.

use glam::{Quat, Vec3};
use slotmap::SecondaryMap;

use super::question::Level;
use crate::door::Doorway;
use crate::ids::{
    Body, BrainId, DoorId, EvidenceId, MoverId, Name, SensorId, SpaceId, TargetId, View,
};
use crate::light::{Lamp, LightReading, LightScale, luminance};
use crate::movement::{Front, Ground, Mesh, Motion, Outcome, Stance};
use crate::navigation::{Link, MeshIndex, Path};
use crate::route::{Marker, Route};
use crate::simulation::Store;
use crate::space::{Pose, Ray};
use crate::surroundings::{Build, Figure, Surroundings, Wall};

/// A ray that goes through an open doorway skips this far to either side, where the closed leaf still is.
const LEAF: f32 = 0.3;

pub(super) struct Stage<'a> {
    pub level: &'a mut dyn Level,
    pub now: Scene,
    pub figures: SecondaryMap<TargetId, (Figure, Build)>,
    scale: LightScale,
    puppets: SecondaryMap<MoverId, Puppet>,
    /// Each as it was at the start, with the mover that carries it.
    feet: SecondaryMap<BrainId, (Pose, Option<MoverId>)>,
    eyes: SecondaryMap<SensorId, (Pose, Option<MoverId>)>,
}

/// What differs from the real level.
#[derive(Clone, Debug, Default)]
pub(super) struct Scene {
    /// The doors that guards have opened.
    pub doorways: Vec<Doorway>,
    /// The lamps that they carry.
    pub lamps: Vec<Lamp>,
}

/// How far a guard has got from where it really is.
struct Puppet {
    stance: Stance,
    lamps: Vec<Lamp>,
    faces_two_ways: bool,
    shift: Vec3,
    turn: Quat,
}

impl Puppet {
    fn way(&self, way: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = self.turn * way;
        if self.faces_two_ways {
            Vec3::new(x.hypot(z).copysign(x), y, 0.0)
        } else {
            Vec3::new(x, y, z)
        }
    }

    fn point(&self, point: Vec3) -> Vec3 {
        let pivot = self.stance.front.and_then(|it| it.pivot).unwrap_or(self.stance.origin);
        pivot + self.shift + self.way(point - pivot)
    }

    fn eye(&self, eye: Pose) -> Option<Pose> {
        match self.stance.front.filter(|_| self.faces_two_ways) {
            // It may be in the middle of a turn that does not show.
            Some(front) => Pose::new(self.point(eye.position), self.way(front.forward), eye.up),
            None => {
                Pose::new(self.point(eye.position), self.turn * eye.forward, self.turn * eye.up)
            }
        }
    }
}

impl<'a> Stage<'a> {
    pub fn new(store: &Store, view: View, level: &'a mut dyn Level) -> Self {
        let (mut puppets, mut feet, mut eyes) =
            (SecondaryMap::new(), SecondaryMap::new(), SecondaryMap::new());
        for (id, guard) in store.guards.iter() {
            let (place, sensor) = (guard.brain.place, store.first_sensor(id));
            feet.extend(level.feet(id).map(|it| (id, (it, guard.mover))));
            let Some((mover, stance)) =
                guard.mover.and_then(|it| Some((it, level.stance(it, sensor)?)))
            else {
                continue;
            };
            let carrier = place.stage.zip(place.body);
            let puppet = Puppet {
                stance,
                lamps: carrier
                    .map_or(Vec::new(), |it| level.carried_lamps(it.0, it.1, stance.feet)),
                faces_two_ways: view == View::Side
                    || sensor.is_some_and(|it| level.faces_two_ways(it)),
                shift: Vec3::ZERO,
                turn: Quat::IDENTITY,
            };
            puppets.insert(mover, puppet);
        }
        for id in store.sensors.keys() {
            let mover = store.guard_behind(id).and_then(|it| store.guards[it].mover);
            eyes.extend(level.eye(id).map(|it| (id, (it, mover))));
        }
        let figures = store.targets.iter().filter_map(|(id, it)| {
            let (feet, height) = (it.feet()?, it.state.collider_height);
            Some((id, (Figure { feet, height, moved: Vec3::ZERO }, it.state.build)))
        });
        let (figures, scale) = (figures.collect(), level.light_scale(view != View::In3D));
        Self { level, now: Scene::default(), figures, scale, puppets, feet, eyes }
    }

    pub fn make(&mut self, motion: &Motion, dt: f32) -> Option<Outcome> {
        let puppet = self.puppets.get_mut(motion.mover)?;
        puppet.shift += motion.velocity * dt;
        puppet.turn = (motion.turn.unwrap_or_default() * puppet.turn).normalize();
        let settled_at =
            (motion.velocity == Vec3::ZERO).then_some(puppet.stance.origin + puppet.shift);
        Some(Outcome { velocity: motion.velocity, settled_at, ..Outcome::default() })
    }

    pub fn carry_lamps(&mut self) {
        self.now.lamps.clear();
        for puppet in self.puppets.values() {
            self.now.lamps.extend(puppet.lamps.iter().map(|lamp| Lamp {
                position: puppet.point(lamp.position),
                aim: puppet.way(lamp.aim),
                ..lamp.clone()
            }));
        }
    }

    /// The light level at a point that has this `reading` now, once `lamps` are there too. They cast no shadows.
    pub fn lit_by(&self, lamps: &[Lamp], point: Vec3, reading: &LightReading) -> f32 {
        let added: Vec3 = lamps.iter().map(|it| it.light_at(point, &mut |_, _| false)).sum();
        if added == Vec3::ZERO {
            return reading.level;
        }
        reading.level.max(self.scale.level(reading.luminance + luminance(added)))
    }

    /// The point at which a line goes through a door that a guard has opened.
    pub fn opening(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.now.doorways.iter().find_map(|it| Some(from.lerp(to, it.crossing(from, to)?)))
    }

    fn puppet(&self, mover: Option<MoverId>) -> Option<&Puppet> {
        self.puppets.get(mover?)
    }
}

/// Declares methods that ask the real level.
macro_rules! as_it_is {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $answer:ty;)+) => {$(
        fn $name(&mut self, $($argument: $kind),*) -> $answer {
            self.level.$name($($argument),*)
        }
    )+};
}

impl Surroundings for Stage<'_> {
    fn eye(&mut self, sensor: SensorId) -> Option<Pose> {
        let (eye, mover) = *self.eyes.get(sensor)?;
        self.puppet(mover).map_or(Some(eye), |it| it.eye(eye))
    }

    fn feet(&mut self, brain: BrainId) -> Option<Pose> {
        let (feet, mover) = *self.feet.get(brain)?;
        let shift = self.puppet(mover).map_or(Vec3::ZERO, |it| it.shift);
        Some(Pose { position: feet.position + shift, ..feet })
    }

    fn figure(&mut self, target: TargetId) -> Option<Figure> {
        Some(self.figures.get(target)?.0)
    }

    fn build(&mut self, target: TargetId) -> Build {
        self.figures.get(target).map(|it| it.1).unwrap_or_default()
    }

    fn obstacle(&mut self, ray: &Ray) -> Option<Name> {
        let Some(gap) = self.opening(ray.from, ray.to) else { return self.level.obstacle(ray) };
        let [before, after] = [ray.from, ray.to].map(|end| gap.move_towards(end, LEAF));
        let parts = [Ray { to: before, ..*ray }, Ray { from: after, ..*ray }];
        parts.iter().filter(|it| it.from != it.to).find_map(|it| self.level.obstacle(it))
    }

    fn wall(&mut self, ray: &Ray) -> Option<Wall> {
        self.level.wall(ray).filter(|_| self.opening(ray.from, ray.to).is_none())
    }

    fn light(&mut self, stage: SpaceId, body: Option<Body>, points: &[Vec3]) -> LightReading {
        let reading = self.level.light(stage, body, points);
        let middle = points.iter().sum::<Vec3>() / points.len() as f32;
        LightReading { level: self.lit_by(&self.now.lamps, middle, &reading), ..reading }
    }

    as_it_is! {
        fn evidence(evidence: EvidenceId) -> Option<Vec3>;
        fn path(stage: SpaceId, from: Vec3, to: Vec3) -> Vec<Vec3>;
        fn path_on(stage: SpaceId, from: Vec3, to: Vec3, layers: u32) -> Vec<Vec3>;
        fn has_paths(stage: SpaceId) -> bool;
        fn route(brain: BrainId) -> Option<Route>;
        fn marker(brain: BrainId, waypoint: usize) -> Option<Marker>;
        fn soft_cover(ray: &Ray) -> Option<Name>;
        fn wall_front(ray: &Ray) -> Option<Vec3>;
        fn step_scale(ray: &Ray) -> f32;
    }
}

impl Ground for Stage<'_> {
    fn stance(&mut self, mover: MoverId, _eyes: Option<SensorId>) -> Option<Stance> {
        let &Puppet { stance, shift, turn, .. } = self.puppets.get(mover)?;
        let front = stance.front.map(|it| Front {
            forward: turn * it.forward,
            up: turn * it.up,
            pivot: it.pivot.map(|it| it + shift),
            ..it
        });
        Some(Stance { origin: stance.origin + shift, feet: stance.feet + shift, front })
    }

    as_it_is! {
        fn mesh(space: SpaceId) -> Mesh;
        fn mesh_revision(space: SpaceId) -> u32;
        fn walking_path(space: SpaceId, from: Vec3, to: Vec3, layers: u32) -> Path;
        fn mesh_index(space: SpaceId) -> Option<&MeshIndex>;
        fn is_mesh_plain(space: SpaceId) -> bool;
        fn links(space: SpaceId, layers: u32) -> Vec<Link>;
        fn free_share(mover: MoverId, from: Vec3, to: Vec3) -> f32;
        fn floor_below(mover: MoverId, point: Vec3, depth: f32) -> Option<f32>;
        fn radius(mover: MoverId) -> f32;
        fn door(door: DoorId) -> Option<Pose>;
        fn nearest_on_mesh(space: SpaceId, point: Vec3, layers: u32) -> Option<Vec3>;
    }
}
