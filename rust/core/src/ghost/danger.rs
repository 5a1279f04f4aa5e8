//! What the guards would make of the ghost at one place and moment, with a margin.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;

use super::forecast::{Frame, standing};
use super::question::Request;
use super::stage::Stage;
use crate::awareness::Vigilance;
use crate::hearing::{Audibility, Ear, Noise, Step};
use crate::ids::{AwarenessId, Name, SensorId, SpaceId};
use crate::light::LightReading;
use crate::recording::sights;
use crate::sight::{Attention, Eye, Range};
use crate::simulation::{Settings, Simulation, Store};
use crate::space::{Pose, SAME_FLOOR, level};
use crate::state::Condition;
use crate::surroundings::Surroundings;
use crate::target::{Appearance, Gait, Guise, Target};
use crate::tuning::{SensorTuning, TargetTuning};

/// The ghost is only judged at places and moments, so senses reach this much further, in metres and degrees.
const MARGIN: f32 = 0.3;
const ANGLE_MARGIN: f32 = 6.0;
/// A guard who walks this near would bump into it.
const BUMP: f32 = 1.0;
/// Eyes within a cube of this side have the same rays, and ears within one twice that.
const GRAIN: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    Walk,
    Creep,
    Wait,
}

pub(super) struct Danger<'a> {
    store: &'a Store,
    target: &'a Target,
    guise: Guise,
    space: SpaceId,
    points: &'a [Vec3],
    /// How it looks at the origin and how far its steps carry, at each pace.
    paces: [(Appearance, f32); 3],
    watchers: SecondaryMap<SensorId, Watcher>,
    /// For each place, standing and crouched.
    light: Vec<[Option<LightReading>; 2]>,
    underfoot: Vec<Option<f32>>,
    rays: FxHashMap<Line, u16>,
    heard: FxHashMap<Line, bool>,
}

/// A sensor, roughly where it is, a place, and whether the ghost crouches there.
type Line = (SensorId, IVec3, u32, bool);

struct Watcher {
    tuning: SensorTuning,
    all_seeing: SensorTuning,
    range: f32,
}

impl<'a> Danger<'a> {
    pub fn new(
        (sim, settings): (&'a Simulation, Settings),
        request: &Request,
        space: SpaceId,
        points: &'a [Vec3],
    ) -> Self {
        let (store, options) = (&sim.store, request.options);
        let (target, (height, build)) = (&store.targets[request.target], standing(sim, request));
        let can_crouch = options.crouch_speed > 0.0;
        let creep = if can_crouch { options.crouch_speed } else { options.walk_speed };
        let paces = [(false, options.walk_speed), (can_crouch, creep), (can_crouch, 0.0)];
        let paces = paces.map(|(crouching, speed)| {
            let tuning = TargetTuning { crouching, concealed: false, ..target.tuning.clone() };
            let gait = Gait::at_speed(speed, tuning.running_speed);
            let step = Step::of(gait, crouching).filter(|_| tuning.footsteps_enabled);
            let figure = tuning.appearance(Vec3::ZERO, height, &build);
            let radius = step.map_or(0.0, |it| settings.steps.of(it) * tuning.noise_scale);
            (Appearance { gait, body: target.place.body, ..figure }, radius)
        });
        let watchers = store.sensors.iter().map(|(id, it)| {
            let wider = |degrees: f32| if degrees > 0.0 { degrees + ANGLE_MARGIN } else { 0.0 };
            let tuning = SensorTuning {
                close_range: it.tuning.close_range + MARGIN,
                sight_angle: wider(it.tuning.sight_angle),
                peripheral_angle: wider(it.tuning.peripheral_angle),
                hearing_radius: it.tuning.hearing_radius + MARGIN,
                ..it.tuning.clone()
            };
            let range = 1.1 * Range::longest(&tuning, target.tuning.range_scale);
            (id, Watcher { all_seeing: sights::all_seeing(&tuning), tuning, range })
        });
        Self {
            store,
            target,
            guise: target.guise(request.target),
            space,
            points,
            paces,
            watchers: watchers.collect(),
            light: vec![Default::default(); points.len()],
            underfoot: vec![None; points.len()],
            rays: FxHashMap::default(),
            heard: FxHashMap::default(),
        }
    }

    /// The share of the way to Suspicious by which the slowest meter drains in a second.
    pub fn slowest_drain(&self) -> f32 {
        // A meter drains in step with how it filled, which may have been by one ray of three.
        let tunings = self.store.awarenesses.values().map(|it| &it.tuning);
        let drains =
            tunings.map(|it| it.slowest_rate() / 3.0 * it.drain_ratio / it.suspicious_threshold);
        drains.fold(1.0, f32::min)
    }

    /// Tells of each guard that would notice, with the share of the way to Suspicious that it gets in a second.
    pub fn judge(
        &mut self,
        (place, pace): (usize, Pace),
        frame: &Frame,
        stage: &mut Stage,
        mut tell: impl FnMut(AwarenessId, f32),
    ) {
        let (store, feet) = (self.store, self.points[place]);
        for (guard, at) in &frame.feet {
            if level(*at - feet).length_squared() < BUMP * BUMP
                && (at.y - feet.y).abs() < SAME_FLOOR
            {
                tell(*guard, f32::INFINITY);
            }
        }
        let (figure, radius) = &self.paces[pace as usize];
        let (chest, radius) = (feet + figure.chest(), *radius);
        stage.now.doorways.clone_from(&frame.scene.doorways);
        for &(id, pose, vigilance) in &frame.eyes {
            let (distance, watcher) = (pose.position.distance(chest), &self.watchers[id]);
            let may_see = distance <= watcher.range * vigilance.range.max(1.0)
                && watcher.tuning.sight_enabled
                && vigilance.blindness().is_none();
            let may_hear = radius > 0.0
                && watcher.tuning.hearing_enabled
                && vigilance.condition != Condition::KnockedOut;
            let Some(awareness) = store.awareness_fed_by(id) else { continue };
            let is_ignored = || {
                let judge = store.sensors[id].judge(&store.relations, None);
                judge.pass(&self.guise, distance - 2.0 * MARGIN).is_some()
                    || store.sensors[id].place.owns(self.target.place.body)
            };
            if !(may_see || may_hear) || is_ignored() {
                continue;
            }
            if may_hear && self.hears((id, pose.position), (place, pace), stage) {
                tell(awareness.id, f32::INFINITY);
            } else if may_see {
                let rate = self.fill_rate((id, pose, vigilance), (place, pace), frame, stage);
                if rate > 0.0 {
                    tell(awareness.id, rate / awareness.tuning.suspicious_threshold);
                }
            }
        }
    }

    fn hears(
        &mut self,
        (id, position): (SensorId, Vec3),
        (place, pace): (usize, Pace),
        stage: &mut Stage,
    ) -> bool {
        let (origin, (figure, radius)) = (self.points[place], &self.paces[pace as usize]);
        let underfoot = self.underfoot[place]
            .get_or_insert_with(|| stage.step_scale(&self.target.floor_ray(self.space, origin)));
        let (radius, body) = (radius * *underfoot, figure.body);
        let ear = Ear {
            tuning: &self.watchers[id].tuning,
            position,
            body: self.store.sensors[id].place.body,
        };
        let noise = Noise { stage: self.space, origin, radius, body, ..Noise::default() };
        if radius <= 0.0 || position.distance(origin) > ear.reach(&noise) {
            return false;
        }
        let is_by_door = stage.opening(position, origin).is_some();
        let line =
            (id, (position / GRAIN / 2.0).round().as_ivec3(), place as u32, figure.crouching);
        is_by_door
            || *self.heard.entry(line).or_insert_with(|| match ear.listen(&noise, stage) {
                Audibility::Heard => true,
                Audibility::Unheard => false,
                Audibility::OnlyByDetour => ear.listen_round(&noise, stage).is_some(),
            })
    }

    fn fill_rate(
        &mut self,
        (id, pose, vigilance): (SensorId, Pose, Vigilance),
        (place, pace): (usize, Pace),
        frame: &Frame,
        stage: &mut Stage,
    ) -> f32 {
        let (store, watcher) = (self.store, &self.watchers[id]);
        let (feet, caution) = (self.points[place], vigilance.range);
        let mut figure = Appearance { feet, caution, ..self.paces[pace as usize].0.clone() };
        let (eye, attention) = (
            Eye { tuning: &watcher.tuning, pose },
            Attention { was_seen: true, ..Attention::default() },
        );
        // The light is worth measuring only for a target that is in view at some level of it.
        figure.light = f32::from(watcher.tuning.range_in_light >= watcher.tuning.range_in_dark);
        if !eye
            .look(&figure, Attention { one_ray_is_enough: true, ..attention }, |_| None)
            .is_seen()
        {
            return 0.0;
        }
        figure.light = if !self.target.state.torches.is_empty() {
            1.0
        } else if self.target.tuning.light_override >= 0.0 {
            self.target.tuning.light_override
        } else {
            let reading =
                self.light[place][usize::from(figure.crouching)].get_or_insert_with(|| {
                    stage.level.light(self.space, figure.body, &figure.points())
                });
            stage.lit_by(&frame.scene.lamps, figure.chest(), reading)
        };
        let (mut bits, mut rays_cast) = (None, 0..);
        let sighting = eye.look(&figure, attention, |_| {
            let bits = *bits.get_or_insert_with(|| {
                let is_by_door = stage.opening(pose.position, figure.chest()).is_some();
                let mut cast = || {
                    let eye = Eye { tuning: &watcher.all_seeing, pose };
                    let mut viewer = eye.in_level(id, self.space, store.sensors[id].place.body);
                    sights::cast(&mut viewer, &figure, &[], false, stage)
                };
                let line = (
                    id,
                    (pose.position / GRAIN).round().as_ivec3(),
                    place as u32,
                    figure.crouching,
                );
                if is_by_door { cast() } else { *self.rays.entry(line).or_insert_with(cast) }
            });
            (bits & sights::bit_of(rays_cast.next()?) == 0).then(Name::new)
        });
        store.awareness_fed_by(id).map_or(0.0, |it| it.tuning.fill_rate(&sighting) * vigilance.fill)
    }
}
