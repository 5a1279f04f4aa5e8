//! What guards and factions know, by name, for behaviour trees to read.

use glam::Vec3;

use super::World;
use crate::awareness::Awareness;
use crate::brain::{Brain, State};
use crate::sight::Range;
use crate::{BrainId, TargetId};

pub const GUARD_FACTS: [&str; 10] = [
    "state",
    "awareness",
    "target",
    "sees_target",
    "detection_range",
    "light_factor",
    "posture_factor",
    "gait_factor",
    "last_known_position",
    "destination",
];

pub const FACTION_FACTS: [&str; 6] =
    ["state", "awareness", "target", "last_known_position", "guard_count", "alert_count"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Whole(i64),
    Number(f32),
    Flag(bool),
    Point(Vec3),
    Target(TargetId),
}

impl World {
    /// One of [`GUARD_FACTS`], or `None` while the guard does not know it.
    pub fn guard_fact(&self, id: BrainId, key: &str) -> Option<Fact> {
        let brain = self.brains.get(id)?;
        let awareness = self.awareness_behind(brain);
        let range = |part: fn(Range) -> f32| self.range_of_interest(id).map(part).map(Fact::Number);
        match key {
            "state" => Some(Fact::Whole(brain.state() as i64)),
            "awareness" => Some(Fact::Number(awareness.map_or(0.0, Awareness::highest))),
            "target" => brain.target().map(Fact::Target),
            "sees_target" => {
                let track = brain.target().and_then(|target| awareness?.track(Some(target)));
                Some(Fact::Flag(track.is_some_and(|track| track.is_seen())))
            }
            "detection_range" => range(|range| range.metres()),
            "light_factor" => range(|range| range.light),
            "posture_factor" => range(|range| range.posture),
            "gait_factor" => range(|range| range.gait),
            "last_known_position" => Some(Fact::Point(awareness?.last_known()?.position)),
            "destination" => brain.destination().map(Fact::Point),
            _ => None,
        }
    }

    /// One of [`FACTION_FACTS`]: the gravest or the latest of what its enabled guards know.
    pub fn faction_fact(&self, faction: &str, key: &str) -> Option<Fact> {
        let is_active = |brain: &Brain| brain.tuning.enabled && brain.place.stage.is_some();
        let guards = self
            .brains
            .iter()
            .filter(|(id, it)| is_active(it) && self.faction_of(*id) == faction)
            .map(|it| it.1);
        let gravity = |brain: &&Brain| brain.state().danger();
        match key {
            "state" => Some(Fact::Whole(
                guards.max_by_key(gravity).map_or(State::Unaware, Brain::state) as i64,
            )),
            "awareness" => {
                let meters =
                    guards.filter_map(|brain| self.awareness_behind(brain)).map(Awareness::highest);
                Some(Fact::Number(meters.fold(0.0, f32::max)))
            }
            "target" => guards
                .filter(|brain| brain.target().is_some())
                .max_by_key(gravity)?
                .target()
                .map(Fact::Target),
            "last_known_position" => {
                let memories =
                    guards.filter_map(|brain| self.awareness_behind(brain)?.last_known());
                Some(Fact::Point(memories.min_by(|a, b| a.age.total_cmp(&b.age))?.position))
            }
            "guard_count" => Some(Fact::Whole(guards.count() as i64)),
            "alert_count" => Some(Fact::Whole(
                guards.filter(|brain| brain.state() == State::Alert).count() as i64,
            )),
            _ => None,
        }
    }

    fn awareness_behind(&self, brain: &Brain) -> Option<&Awareness> {
        self.awarenesses.get(brain.awareness?)
    }

    /// For its target, or else for the nearest that it is looking out for.
    fn range_of_interest(&self, id: BrainId) -> Option<Range> {
        let sensor = self.first_sensor(id)?;
        let nearest = self
            .sensors
            .get(sensor)?
            .sightings()
            .iter()
            .min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        self.detection_range(
            sensor,
            self.brains.get(id)?.target().or(nearest.map(|(target, _)| *target))?,
        )
    }
}
