//! Keeping the latest stretch of play.

use glam::Vec3;

use super::sampling::Sampler;
use super::series::{Tick, fix, fix_point};
use super::tracks::{Happening, Key, Order, Recording, Sound};
use crate::event::Event;
use crate::hearing::Noise;
use crate::ids::{BrainId, PartId, TargetId};
use crate::log::{Kind, Note};
use crate::simulation::{Command, Simulation};
use crate::state::{State, Transition};
use crate::surroundings::Surroundings;

/// What is too old is dropped once it is this share of the length, so that each tick pays the same for that.
const SLACK: f64 = 0.1;

#[derive(Clone, Debug, Default)]
pub struct Recorder {
    /// How many seconds it keeps. 0 is all.
    pub length: f64,
    sampler: Sampler,
    /// The seconds that it has dropped.
    dropped: f64,
    has_detection: bool,
}

impl Recorder {
    /// Whether a recording needs to know of a command, which no event tells of.
    pub(crate) fn heeds(command: &Command) -> bool {
        use Command::*;
        matches!(
            command,
            Damage { .. }
                | Investigate { .. }
                | GoTo { .. }
                | KnockOut(..)
                | Sleep(..)
                | Reset(_)
                | ShiftOrigin(_)
        )
    }

    /// What it holds now.
    pub fn recording(&self, scene: &str) -> Recording {
        let mut recording = Recording { scene: scene.into(), ..self.sampler.recording.clone() };
        recording.trim(self.first_kept().0);
        recording.completed()
    }

    /// Puts a note on the timeline.
    pub fn mark(&mut self, text: &str) {
        self.note(Happening::Mark(Note::text(Kind::Event, text).to_string()));
    }

    /// Whether a guard has become Alert since this was last asked.
    pub fn take_detection(&mut self) -> bool {
        std::mem::take(&mut self.has_detection)
    }

    pub(crate) fn record(
        &mut self,
        sim: &Simulation,
        orders: &[Command],
        dt: f32,
        around: &mut impl Surroundings,
        path_of: &dyn Fn(PartId) -> String,
    ) {
        for command in orders {
            if let Command::ShiftOrigin(offset) = command {
                self.sampler.origin += offset;
            }
        }
        let time_passes = dt > 0.0 && dt.is_normal();
        if time_passes {
            self.sampler.sample(sim, dt, around, path_of);
        }
        for command in orders {
            self.order(command).into_iter().for_each(|it| self.note(it));
        }
        self.note_sounds(sim);
        for event in &sim.shared.events {
            if let Event::StateChanged(id, transition) = event
                && let Some(change) = self.change(sim, *id, *transition, around)
            {
                self.has_detection |= transition.to == State::Alert;
                self.note(change);
            }
        }
        self.sampler.recording.ticks.extend(time_passes.then_some(dt));
        if self.length > 0.0 && self.sampler.time - self.dropped > self.length * (1.0 + SLACK) {
            let (start, seconds) = self.first_kept();
            self.sampler.recording.trim(start);
            self.dropped += seconds;
        }
    }

    /// The first tick within its length, and the seconds before that.
    fn first_kept(&self) -> (Tick, f64) {
        let held = self.sampler.time - self.dropped;
        let excess = if self.length > 0.0 { held - self.length } else { 0.0 };
        let mut first = (0, 0.0);
        for dt in self.sampler.recording.ticks.iter().map(|dt| f64::from(*dt)) {
            if first.1 + dt / 2.0 > excess {
                break;
            }
            first = (first.0 + 1, first.1 + dt);
        }
        first
    }

    fn note(&mut self, happening: Happening) {
        let tick = self.sampler.tick();
        self.sampler.recording.happenings.push((tick, happening));
    }

    fn point(&self, point: Vec3) -> [i32; 3] {
        fix_point(point - self.sampler.origin)
    }

    fn target(&self, id: Option<TargetId>) -> Option<Key> {
        self.sampler.key(PartId::Target(id?))
    }

    fn order(&self, command: &Command) -> Option<Happening> {
        let (guard, order) = match *command {
            Command::Damage { guard, attacker, from, .. } if from.is_finite() => {
                (guard, Order::Damage { attacker: self.target(attacker), from: self.point(from) })
            }
            Command::Investigate { guard, place, is_urgent } if place.is_finite() => {
                (guard, Order::Investigate { place: self.point(place), is_urgent })
            }
            Command::KnockOut(guard, is_down) => (guard, Order::KnockOut(is_down)),
            Command::Sleep(guard, sleeps) => (guard, Order::Sleep(sleeps)),
            // Its track shows where it went, so all that is left of this order is that it wakes.
            Command::GoTo { guard, .. } => (guard, Order::Sleep(false)),
            Command::Reset(guard) => (guard, Order::Reset),
            _ => return None,
        };
        Some(Happening::Order(self.sampler.key(PartId::Brain(guard))?, order))
    }

    fn sound(&self, noise: &Noise) -> Sound {
        let (origin, radius) = (self.point(noise.origin), fix(noise.radius));
        Sound { origin, radius, kind: noise.kind.clone(), target: self.target(noise.target) }
    }

    fn note_sounds(&mut self, sim: &Simulation) {
        for noise in &sim.journal.noises {
            self.note(Happening::Noise(self.sound(noise)));
        }
        for event in &sim.shared.events {
            if let Event::NoiseHeard(id, heard) = event
                && let Some(sensor) = self.sampler.key(PartId::Sensor(*id))
            {
                let (sound, arrives_from) =
                    (self.sound(&heard.noise), self.point(heard.arrives_from));
                self.note(Happening::Heard { sensor, sound, arrives_from });
            }
        }
        for call in &sim.journal.alarms {
            self.note(Happening::Alarm {
                caller: self.sampler.key(PartId::Brain(call.caller)),
                space: call.space.0,
                faction: call.faction.clone(),
                from: self.point(call.from),
                radius: fix(call.radius),
                target: self.target(call.target),
                place: self.point(call.place),
            });
        }
    }

    fn change(
        &self,
        sim: &Simulation,
        id: BrainId,
        transition: Transition,
        around: &mut impl Surroundings,
    ) -> Option<Happening> {
        let (guard, brain) = (self.sampler.key(PartId::Brain(id))?, sim.store.brain(id)?);
        // A guard keeps the cause of only its last change.
        let cause = brain.cause().filter(|it| it.transition == transition);
        let why = cause.and_then(|it| it.evidence.as_ref()).map_or_else(
            || transition.reason.meaning().into(),
            |note| note.in_words(brain.log.plane),
        );
        let target = brain.target().and_then(|it| sim.store.targets.get(it)?.feet());
        let at = target.or_else(|| Some(around.feet(id)?.position)).unwrap_or_default();
        let Transition { from, to, reason } = transition;
        Some(Happening::Change { guard, from, to, reason, why, at: self.point(at) })
    }
}
