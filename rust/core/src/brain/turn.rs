//! One brain's turn to think, with everything that it may use.

use std::sync::Arc;

use glam::Vec3;
use slotmap::DenseSlotMap;

use super::dice::Dice;
use super::{Brain, Call, Cause, GAZE_DISTANCE, Gaze, Mind, Reason, State, Transition};
use crate::awareness::{Awareness, Track};
use crate::log::{Log, Note};
use crate::search::{Claims, EYE_HEIGHT};
use crate::sensor::Sensor;
use crate::sight::{Explanation, Verdict};
use crate::target::Target;
use crate::tuning::{BrainTuning, SensorTuning, Span};
use crate::{BrainId, Event, Name, Pose, SensorId, Stage, Surroundings, TargetId};

/// With more targets than this, the log leaves out those that have never been in range.
const TARGETS_ALWAYS_LOGGED: usize = 8;
/// How old a position may be for deciding who is within reach of a call.
const RECENT: f32 = 0.1;

/// What all the guards in a world have in common.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shared {
    pub time: f64,
    pub events: Vec<Event>,
    pub calls: Vec<Call>,
    pub claims: Claims,
    /// The path queries that are left in this tick.
    pub paths: u32,
    /// Until this time, strolls leave them to a search or an ambush that has had to wait.
    pub strolls_wait_until: f64,
}

pub(crate) struct Turn<'a> {
    pub(super) id: BrainId,
    pub(super) name: &'a Name,
    identity: &'a Name,
    pub(super) stage: Stage,
    pub(super) tuning: &'a BrainTuning,
    pub(super) mind: &'a mut Mind,
    log: &'a mut Log,
    cause: &'a mut Option<Cause>,
    pub(super) awareness: &'a mut Awareness,
    sensors: &'a DenseSlotMap<SensorId, Sensor>,
    pub(super) targets: &'a mut DenseSlotMap<TargetId, Target>,
    pub(super) shared: &'a mut Shared,
}

impl<'a> Turn<'a> {
    pub fn new(
        id: BrainId,
        brain: &'a mut Brain,
        awareness: &'a mut Awareness,
        sensors: &'a DenseSlotMap<SensorId, Sensor>,
        targets: &'a mut DenseSlotMap<TargetId, Target>,
        shared: &'a mut Shared,
    ) -> Self {
        let Brain { name, identity, tuning, place, log, mind, cause, .. } = brain;
        let stage = place.stage.unwrap_or_default();
        Self {
            id,
            name,
            identity,
            stage,
            tuning,
            mind,
            log,
            cause,
            awareness,
            sensors,
            targets,
            shared,
        }
    }

    pub fn think(&mut self, dt: f32, around: &mut impl Surroundings) {
        self.mind.age_memories(dt);
        self.mind.gaze.advance(dt);
        if self.awareness.just_looked {
            self.log_looks();
        }
        self.mind_the_post(around);
        if !self.awareness.tracks().is_empty() {
            self.react_to_meters();
        }
        // A state that has just been entered acts at once, so its signal finds a destination ready.
        for _ in 0..2 {
            let dt = if std::mem::take(&mut self.mind.just_entered) { 0.0 } else { dt };
            match self.mind.state {
                State::Unaware => self.be_unaware(dt, around),
                State::Suspicious => self.be_suspicious(dt, around),
                State::Alert => self.be_alert(dt, around),
                State::Searching => self.be_searching(dt, around),
            }
            if !self.mind.just_entered {
                break;
            }
        }
        self.announce_target();
    }

    /// Leaves the old state's plans behind. The caller makes the new state's.
    pub(super) fn enter(&mut self, to: State, reason: Reason, evidence: Option<Note>) {
        let transition = Transition { from: self.mind.state, to, reason };
        if transition.from != State::Unaware {
            self.shared.claims.release(self.id);
        }
        (self.mind.state, self.mind.just_entered) = (to, true);
        (self.mind.travel, self.mind.gaze) = (None, Gaze::default());
        self.aim_at(self.mind.quarry.filter(|_| to != State::Unaware));
        self.note(Note::Transition(transition));
        *self.cause = Some(Cause { transition, evidence });
        self.shared.events.push(Event::StateChanged(self.id, transition));
    }

    pub(super) fn aim_at(&mut self, target: Option<TargetId>) {
        self.mind.quarry = target;
        self.awareness.follow(self.mind);
        self.announce_target();
    }

    fn announce_target(&mut self) {
        let target = self.mind.quarry.filter(|target| self.targets.contains_key(*target));
        if target != self.mind.target {
            self.mind.target = target;
            self.shared.events.push(Event::TargetChanged(self.id, target));
            if let Some(name) = self.name_of(target) {
                self.note(Note::Targeting(name));
            }
        }
    }

    pub(super) fn note(&mut self, note: Note) {
        self.log.write(self.shared.time, note);
    }

    /// Logs `note`, and hands it back to be kept as the cause of a transition.
    pub(super) fn noted(&mut self, note: Note) -> Option<Note> {
        self.note(note.clone());
        Some(note)
    }

    /// Logs the look at `target` that is about to change the state.
    pub(super) fn noted_look(&mut self, target: Option<TargetId>) -> Option<Note> {
        let (id, seen) = target.and_then(|id| Some((id, self.targets.get(id)?)))?;
        let explanation = Explanation::Looked {
            sighting: self.awareness.best_sighting(id, self.sensors)?.clone(),
            light_source: seen.light_source().cloned(),
            seconds_to_alert: self.awareness.track(target).and_then(Track::seconds_to_full),
        };
        self.noted(Note::Cause(seen.name.clone(), Arc::new(explanation)))
    }

    fn log_looks(&mut self) {
        let Some(sensor) = self.sensors().max_by_key(|sensor| sensor.looked_at_tick) else {
            return;
        };
        for (at, (target, sighting)) in sensor.sightings().iter().enumerate() {
            let seen = self.awareness.track(Some(*target)).is_some_and(Track::is_seen);
            let matters = at < TARGETS_ALWAYS_LOGGED || sighting.verdict != Verdict::OutOfRange;
            if self.log.repeat_sight_answer(*target, seen)
                || !(matters || self.log.has_asked_about(*target))
            {
                continue;
            }
            let best =
                self.awareness.best_sighting(*target, self.sensors).unwrap_or(sighting).into();
            let name = self.name_of(Some(*target)).unwrap_or_default();
            self.log.write_sight_answer(self.shared.time, *target, name, seen);
            self.note(Note::Look(Box::new(best)));
        }
    }

    pub(super) fn name_of(&self, target: Option<TargetId>) -> Option<Name> {
        Some(self.targets.get(target?)?.name.clone())
    }

    pub(super) fn own_track(&self) -> Option<&Track> {
        self.mind.quarry.and_then(|target| self.awareness.track(Some(target)))
    }

    pub(super) fn sensors(&self) -> impl Iterator<Item = &'a Sensor> {
        let all = self.sensors;
        self.awareness.sensors.iter().filter_map(move |id| all.get(*id))
    }

    /// A guard takes its faction and its idea of what is solid from its first sensor.
    pub(super) fn senses(&self) -> &'a SensorTuning {
        static DEFAULT: std::sync::LazyLock<SensorTuning> =
            std::sync::LazyLock::new(SensorTuning::default);
        self.sensors().next().map_or(&DEFAULT, |sensor| &sensor.tuning)
    }

    /// Asks where it is now. One that is nowhere usable is taken to be where it last was.
    pub(super) fn locate(&mut self, around: &mut impl Surroundings) -> Pose {
        (self.mind.feet, self.mind.feet_age) = (around.feet(self.id).or(self.mind.feet), 0.0);
        self.mind.feet.unwrap_or(Pose { position: Vec3::ZERO, forward: Vec3::NEG_Z, up: Vec3::Y })
    }

    pub(super) fn locate_roughly(&mut self, around: &mut impl Surroundings) -> Vec3 {
        self.mind
            .feet
            .filter(|_| self.mind.feet_age <= RECENT)
            .unwrap_or_else(|| self.locate(around))
            .position
    }

    /// A point ahead of it at eye height, to look about from.
    pub(super) fn ahead(&mut self, around: &mut impl Surroundings) -> Vec3 {
        let eye_height = self.mind.idle.eye_height().unwrap_or(EYE_HEIGHT);
        self.locate(around).position + Vec3::Y * eye_height + self.mind.heading * GAZE_DISTANCE
    }

    pub(super) fn dice(&mut self) -> &mut Dice {
        let seed = match self.tuning.random_seed {
            0 => Dice::seed_from(self.identity),
            chosen => chosen as u64,
        };
        self.mind.dice.take_if(|dice| dice.seed != seed);
        self.mind.dice.get_or_insert_with(|| Dice::new(seed))
    }

    pub(super) fn roll(&mut self, span: Span) -> f32 {
        self.dice().within(span)
    }
}
