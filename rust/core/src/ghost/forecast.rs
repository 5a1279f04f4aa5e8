//! Playing a copy of the world on, with nobody in it or with the ghost on its route.

use glam::Vec3;

use super::question::{Level, Request, Route};
use super::stage::{Scene, Stage};
use crate::awareness::Vigilance;
use crate::event::Notice;
use crate::hearing::Echoes;
use crate::ids::{AwarenessId, PartId, SensorId, View};
use crate::movement::Motion;
use crate::recording::Recorder;
use crate::rng::Rng;
use crate::simulation::{Settings, Simulation};
use crate::space::Pose;
use crate::state::State;
use crate::surroundings::{Build, Surroundings};
use crate::target::STANDING_HEIGHT;
use crate::tuning::{DoorTuning, GaitSetting};

pub(super) struct Rehearsal<'a> {
    pub sim: Simulation,
    pub stage: Stage<'a>,
    settings: Settings,
    request: Request,
    ticks: u32,
    motions: Vec<Motion>,
}

/// The guards at one moment.
pub(super) struct Frame {
    pub eyes: Vec<(SensorId, Pose, Vigilance)>,
    pub feet: Vec<(AwarenessId, Vec3)>,
    pub scene: Scene,
}

/// What came of walking a route.
pub(super) enum Walk {
    /// This is the highest that any meter got.
    Unnoticed(f32),
    /// A guard noticed at this time.
    Noticed(f32),
}

/// The target's collider when it stands, and its build with no bones, which it would not hold as it does now.
pub(super) fn standing(sim: &Simulation, request: &Request) -> (Option<f32>, Build) {
    let target = &sim.store.targets[request.target];
    let (height, build) = (target.state.collider_height, target.state.build);
    let marks = if build.view == View::TopDown { build.marks } else { [None; 3] };
    (
        if target.tuning.crouching { height.map(|it| it.max(STANDING_HEIGHT)) } else { height },
        Build { marks, spine: None, vehicle: None, is_on_floor: true, ..build },
    )
}

impl<'a> Rehearsal<'a> {
    /// With `seed` 0 the guards choose as they really will.
    pub fn new(
        (sim, settings): (&Simulation, Settings),
        request: &Request,
        seed: u32,
        level: &'a mut dyn Level,
    ) -> Self {
        let (mut sim, view) = (sim.clone(), sim.store.targets[request.target].state.build.view);
        sim.drain_events().for_each(drop);
        for guard in sim.store.guards.iter_without_waking().filter(|_| seed > 0) {
            let own = guard.brain.rng().seed;
            let other = Rng::new(own.wrapping_add(Rng::seed_from(&seed.to_string())));
            guard.brain.plan.rng = Some(Rng { seed: own, ..other });
        }
        // A game that moves its guards itself is taken to do as their movers ask.
        for mover in sim.store.movers.values_mut() {
            (mover.tuning.drives_body, mover.tuning.crosses_links) = (true, true);
        }
        let stage = Stage::new(&sim.store, view, level);
        Self { sim, stage, settings, request: *request, ticks: 0, motions: Vec::new() }
    }

    fn time(&self) -> f32 {
        self.ticks as f32 * self.request.dt
    }

    /// The guards at every `step` until `horizon`, or until one of them is no longer Unaware.
    pub fn foresee(
        &mut self,
        [step, horizon]: [f32; 2],
        mut tape: Option<Tape>,
        progress: &mut dyn FnMut(f32),
    ) -> Vec<Frame> {
        self.stage.figures.remove(self.request.target);
        self.stage.carry_lamps();
        let mut frames = Vec::new();
        while self.roused().next().is_none() && self.time() <= horizon {
            while frames.len() as f32 * step <= self.time() + self.request.dt / 2.0 {
                frames.push(self.frame());
                progress(self.time() / horizon);
            }
            self.tick(&mut tape);
        }
        frames
    }

    pub fn walk(&mut self, route: &Route, mut tape: Option<Tape>) -> Walk {
        let (id, mut peak) = (self.request.target, 0.0_f32);
        let (height, build) = standing(&self.sim, &self.request);
        let tuning = &mut self.sim.store.targets[id].tuning;
        (tuning.enabled, tuning.concealed, tuning.gait) = (true, false, GaitSetting::Auto);
        if !self.sim.store.targets[id].state.torches.is_empty() {
            self.sim.store.targets[id].tuning.light_override = 1.0;
        }
        self.sim.store.targets[id].place.paused = false;
        while self.time() < route.seconds() {
            let (feet, crouching) = route.at(self.time() + self.request.dt);
            let (figure, own) = &mut self.stage.figures[id];
            (figure.moved, figure.feet, figure.height, *own) =
                (feet - figure.feet, feet, height, build);
            self.sim.store.targets[id].tuning.crouching = crouching;
            self.tick(&mut tape);
            if self.roused().next().is_some() {
                return Walk::Noticed(self.time());
            }
            peak = self.sim.store.awarenesses.values().map(|it| it.of(id)).fold(peak, f32::max);
        }
        Walk::Unnoticed(peak)
    }

    /// The guards in the target's space that are not Unaware.
    pub fn roused(&self) -> impl Iterator<Item = AwarenessId> {
        let store = &self.sim.store;
        let space = store.targets[self.request.target].place.stage;
        let here = store.awarenesses.iter().filter(move |(_, it)| it.place.running_on() == space);
        here.filter_map(|(id, it)| {
            let brain = it.brain().and_then(|it| store.brain(it));
            let state = brain.map_or(it.tuning.state_at(it.highest()), |it| it.state());
            (state != State::Unaware).then_some(id)
        })
    }

    fn frame(&mut self) -> Frame {
        let (store, stage) = (&self.sim.store, &mut self.stage);
        let space = store.targets[self.request.target].place.stage;
        let sensors = store.sensors.in_order().filter(|(_, it)| it.working_on() == space);
        let eyes = sensors.filter(|(id, _)| store.awareness_fed_by(*id).is_some());
        let eyes = eyes.filter_map(|(id, _)| Some((id, stage.eye(id)?, store.vigilance_of(id))));
        let eyes = eyes.collect();
        let walkers = store.guards.in_order().filter(|(_, it)| {
            it.brain.is_active()
                && it.brain.place.stage == space
                && it.brain.destination().is_some()
        });
        let feet =
            walkers.filter_map(|(id, it)| Some((it.brain.awareness()?, stage.feet(id)?.position)));
        Frame { eyes, feet: feet.collect(), scene: stage.now.clone() }
    }

    fn tick(&mut self, tape: &mut Option<Tape>) {
        let Self { sim, stage, motions, request: Request { dt, .. }, .. } = self;
        self.ticks += 1;
        sim.tick(&self.settings, &mut Echoes::default(), *dt, stage);
        if let Some((recorder, path_of)) = tape {
            recorder.record(sim, &[], *dt, stage, path_of);
        }
        sim.walking.run(&mut sim.store, &mut sim.shared, *dt, stage, motions);
        for motion in motions.drain(..) {
            if let Some(outcome) = stage.make(&motion, *dt) {
                sim.store.movers[motion.mover].outcome = outcome;
            }
        }
        stage.carry_lamps();
        // The game is taken to open and close a door as soon as it is asked to.
        for notice in &sim.shared.notices {
            let (Notice::OpenRequested(id, _) | Notice::CloseRequested(id, _)) = notice else {
                continue;
            };
            let (door, open) =
                (&mut sim.store.doors[*id], matches!(notice, Notice::OpenRequested(..)));
            door.retune(DoorTuning { open, ..door.tuning.clone() });
            stage.now.doorways.retain(|it| Some(*it) != door.doorway());
            stage.now.doorways.extend(door.doorway().filter(|_| open));
        }
        sim.drain_events().for_each(drop);
    }
}

/// A recorder, and what gives it the guards' paths.
pub(super) type Tape<'a> = (&'a mut Recorder, &'a dyn Fn(PartId) -> String);
