//! The one object that owns every guard and target, and moves them all on by a tick.

mod arrivals;
mod awarenesses;
mod blackboard;
mod brains;
mod crowd;
mod hear;
mod inspect;
mod look;
mod members;
mod orders;
mod paired;
mod replicas;
mod saving;
mod sensors;
mod think;

use std::collections::VecDeque;

use slotmap::DenseSlotMap;

pub(crate) use arrivals::Arrivals;
pub use blackboard::{FACTION_FACTS, Fact, GUARD_FACTS};
pub(crate) use crowd::TOP_SPEED;
pub use members::GuardIds;

use crate::brain::{Brain, Shared};
use crate::evidence::Evidence;
use crate::hearing::{Noise, StepRadii};
use crate::target::Target;
use crate::{Event, EvidenceId, SensorId, Surroundings, TargetId};

/// What holds for every guard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub steps: StepRadii,
    /// Looks wait for a later tick once this many sight rays have been cast.
    pub rays_per_tick: u32,
    /// The most path queries in a tick, for hearing, searching, wandering and walking.
    pub paths_per_tick: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { steps: StepRadii::default(), rays_per_tick: 4096, paths_per_tick: 4 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct World {
    pub settings: Settings,
    pub echoes: crate::drawing::Echoes,
    sensors: sensors::Sensors,
    awarenesses: awarenesses::Awarenesses,
    brains: brains::Brains,
    targets: DenseSlotMap<TargetId, Target>,
    evidence: DenseSlotMap<EvidenceId, Evidence>,
    shared: Shared,
    ticks: u64,
    /// Path queries that the next tick keeps back for whatever moves the guards.
    reserved_paths: u32,
    /// Made since the last tick.
    noises: Vec<Noise>,
    arrivals: Arrivals,
    /// Sensors that wait for a path query, in turn.
    detours: VecDeque<SensorId>,
    looks: look::Looks,
    listeners: hear::Listeners,
    turns: think::Turns,
    /// Whether any brain may be a replica.
    has_replicas: bool,
}

impl World {
    /// Moves everything that is not paused on by `dt` seconds: sense, then awareness, then brains.
    pub fn tick(&mut self, dt: f32, around: &mut impl Surroundings) {
        if !(dt > 0.0 && dt.is_finite()) {
            return;
        }
        self.ticks += 1;
        self.echoes.age(dt);
        let budget = self.settings.paths_per_tick.max(1);
        // Half at most, with the odd one taken in turns. Hearing and brains take turns by single ticks.
        let half = budget / 2 + u32::from(budget % 2 == 1 && self.ticks % 4 < 2);
        let reserved = std::mem::take(&mut self.reserved_paths).min(half);
        self.shared.paths = budget - reserved;
        if self.brains.values().any(Brain::is_thinking) {
            self.shared.time += f64::from(dt);
        }
        let game_made_noise = !self.noises.is_empty();
        self.follow_targets(dt, around);
        for (id, evidence) in &mut self.evidence {
            evidence.follow(id, dt, around);
        }
        self.look(dt, around);
        self.fill_meters(dt);
        self.report_evidence();
        self.hear(game_made_noise, dt, around);
        self.think(dt, around);
        self.deliver_calls(around);
        self.follow_authority();
        self.shared.paths += reserved;
        self.awarenesses.end_tick(&mut self.shared.events);
    }

    /// Takes one of the path queries that the last tick left over, for moving a guard.
    pub fn take_path_query(&mut self) -> bool {
        crate::search::spend(&mut self.shared.paths)
    }

    pub fn path_queries_made(&self) -> u32 {
        if self.ticks == 0 {
            0
        } else {
            self.settings.paths_per_tick.max(1).saturating_sub(self.shared.paths)
        }
    }

    /// Asks the next tick to leave this many path queries over, as far as that is fair.
    pub fn reserve_path_queries(&mut self, count: u32) {
        self.reserved_paths = count;
    }

    /// Everything that has happened since this was last called, in order.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.shared.events.drain(..)
    }

    /// Seconds of play, as the decision logs count them.
    pub fn time(&self) -> f64 {
        self.shared.time
    }

    fn follow_targets(&mut self, dt: f32, around: &mut impl Surroundings) {
        for (id, target) in &mut self.targets {
            target.attackers.retain(|chaser| {
                self.brains.get(*chaser).is_some_and(|brain| brain.is_chasing(id))
            });
            target.attackers.truncate(target.tuning.attack_slots as usize);
            if let (Some(step), Some(origin), Some(stage)) =
                (target.follow(id, dt, around), target.feet(), target.place.stage)
            {
                let (radius, kind) = (self.settings.steps.of(step), step.kind());
                self.noises.push(Noise {
                    stage,
                    origin,
                    radius,
                    kind,
                    target: Some(id),
                    ..Noise::default()
                });
            }
        }
    }
}
