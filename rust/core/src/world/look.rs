//! Who looks in this tick, and what they see.

use glam::Vec3;

use super::World;
use super::crowd::{LONGEST_TRUST, TOP_SPEED};
use crate::awareness::Awareness;
use crate::metronome::Metronome;
use crate::sensor::Sensor;
use crate::sight::{Attention, Eye, Range, Verdict};
use crate::target::{Appearance, Gait};
use crate::{Event, EvidenceId, Name, SensorId, Stage, Surroundings, TargetId};

/// Working space, kept between ticks so that none is allocated in them.
#[derive(Clone, Debug, Default)]
pub(super) struct Looks {
    on_show: Vec<OnShow>,
    due: Vec<(SensorId, f32)>,
    found: Vec<(SensorId, EvidenceId, Vec3)>,
    rays: u32,
}

#[derive(Clone, Debug)]
struct OnShow {
    id: TargetId,
    stage: Stage,
    faction: Name,
    appearance: Appearance,
}

impl World {
    pub(super) fn look(&mut self, dt: f32, around: &mut impl Surroundings) {
        self.looks.rays = 0;
        self.looks.on_show.clear();
        self.looks.on_show.extend(self.targets.iter().filter_map(|(id, target)| {
            let faction = target.tuning.faction.clone();
            Some(OnShow {
                id,
                stage: target.place.stage?,
                faction,
                appearance: target.appearance()?,
            })
        }));

        let mut due = std::mem::take(&mut self.looks.due);
        self.list_due(dt, &mut due);
        let budget = self.settings.rays_per_tick.max(1);
        if due.len() * self.looks.on_show.len() * 3 > budget as usize {
            due.iter_mut().for_each(|(id, urgency)| *urgency *= self.interest(*id));
            due.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        }
        for (id, _) in due.drain(..) {
            if self.looks.rays >= budget {
                break;
            }
            let sensor = &mut self.sensors[id];
            sensor
                .state
                .looks
                .iter_mut()
                .for_each(|looks| looks.restart(sensor.tuning.sense_interval));
            if !self.can_skip_look(id, dt) {
                self.look_once(id, around);
            }
        }

        // These are outside the budget: without them a guard could spot someone who has reached cover.
        let about_to_react =
            |it: &&Awareness| it.needs_fresh_look(dt) && it.place.running_on().is_some();
        due.extend(
            self.awarenesses
                .values()
                .filter(about_to_react)
                .flat_map(|it| &it.sensors)
                .map(|id| (*id, 0.0)),
        );
        for (id, _) in due.drain(..) {
            if self
                .sensors
                .get(id)
                .is_some_and(|it| it.looked_at_tick != self.ticks && it.working_on().is_some())
            {
                self.look_once(id, around);
            }
        }
        self.looks.due = due;
    }

    /// Lists the sensors whose time has come, each with the intervals since its last look.
    fn list_due(&mut self, dt: f32, due: &mut Vec<(SensorId, f32)>) {
        let mut working = 0;
        for (id, sensor) in &mut self.sensors {
            if let (true, Some(looks)) = (sensor.state.is_steady, &mut sensor.state.looks) {
                if looks.is_still_due(dt) {
                    due.push((id, 1.0 + looks.overdue() / sensor.tuning.sense_interval.max(dt)));
                }
                working += 1;
                continue;
            }
            let interval = sensor.tuning.sense_interval;
            if sensor.working_on().is_some() {
                let looks = sensor
                    .state
                    .looks
                    .get_or_insert_with(|| Metronome::staggered(working, interval));
                if looks.is_due(dt, interval) {
                    due.push((id, 1.0 + looks.overdue() / interval.max(dt)));
                }
                sensor.state.is_steady = true;
                working += 1;
            } else if (sensor.place.stage.is_none()
                || sensor.place.replica
                || !sensor.tuning.enabled)
                && sensor.state.looks.is_some()
            {
                let lost = std::mem::take(&mut sensor.state).seen;
                self.shared
                    .events
                    .extend(lost.into_iter().map(|target| Event::TargetLost(id, target)));
                if let Some(awareness) =
                    self.awarenesses.get_mut(sensor.awareness.unwrap_or_default())
                {
                    awareness.has_news = true;
                }
            }
        }
    }

    /// From 1 to 7. It multiplies the time waited, so the least interesting sensor still gets its turn.
    fn interest(&self, id: SensorId) -> f32 {
        let sensor = &self.sensors[id];
        let nearest = sensor.sightings().iter().map(|(_, it)| it.distance).fold(f32::MAX, f32::min);
        let nearness = (1.0 - nearest / (2.0 * sensor.tuning.sight_range)).max(0.0);
        let awareness = self.awarenesses.get(sensor.awareness.unwrap_or_default());
        1.0 + 3.0 * (nearness + awareness.map_or(0.0, |it| it.highest() / crate::awareness::FULL))
    }

    /// In a crowd: whether everything is out of its range, wherever it may have gone since it last looked.
    fn can_skip_look(&self, id: SensorId, dt: f32) -> bool {
        let sensor = &self.sensors[id];
        let age = (self.ticks.saturating_sub(sensor.looked_at_tick)) as f32 * dt;
        let trusted = sensor
            .state
            .eye
            .filter(|_| sensor.state.is_alone && age < LONGEST_TRUST && self.is_crowd());
        // A guard that has something on its mind acts at the pace of its looks.
        let is_idle = || {
            self.awarenesses
                .get(sensor.awareness.unwrap_or_default())
                .is_none_or(|it| it.tracks().is_empty())
        };
        let Some(eye) = trusted.filter(|_| is_idle()) else { return false };
        let is_beyond = |it: &Appearance| {
            // As if it were hunted, which never shortens a range.
            let reach =
                Range::of(&sensor.tuning, it, true).metres().max(sensor.tuning.instant_range)
                    + TOP_SPEED * age;
            it.chest().distance_squared(eye.position) > reach * reach
        };
        let mut others = self.looks.on_show.iter().filter(|it| it.faction != sensor.tuning.faction);
        let mut unfound =
            self.evidence.values().filter(|it| !it.is_found_by(&sensor.tuning.faction));
        others.all(|it| is_beyond(&it.appearance))
            && unfound.all(|it| {
                it.state.point.is_none_or(|point| {
                    is_beyond(&Appearance {
                        height: 0.0,
                        ..Appearance::person(point, false, Gait::Walk, it.light_level())
                    })
                })
            })
    }

    fn look_once(&mut self, id: SensorId, around: &mut impl Surroundings) {
        let thrifty = self.is_crowd();
        let Sensor { tuning, place, awareness, state, looked_at_tick } = &mut self.sensors[id];
        let mut awareness = self.awarenesses.get_mut(awareness.unwrap_or_default());
        awareness.iter_mut().for_each(|awareness| awareness.has_news = true);
        (*looked_at_tick, state.eye) = (self.ticks, around.eye(id));
        state.sightings.clear();

        if let (Some(pose), Some(stage), true) = (state.eye, place.stage, tuning.sight_enabled) {
            let eye = Eye { tuning, pose };
            let is_other = |it: &&OnShow| {
                it.stage == stage && it.faction != tuning.faction && !place.owns(it.appearance.body)
            };
            for OnShow { id: target, appearance, .. } in self.looks.on_show.iter().filter(is_other)
            {
                let was_seen = state.seen.contains(target);
                let is_full =
                    |it: &Awareness| it.track(Some(*target)).is_some_and(|track| track.is_full());
                // A full meter needs no more than one clear ray to stay full.
                let attention = Attention {
                    was_seen,
                    hunted: awareness.as_ref().is_some_and(|it| it.state.hunted == Some(*target)),
                    one_ray_is_enough: thrifty
                        && was_seen
                        && awareness.as_deref().is_none_or(is_full),
                };
                let sighting = eye.look(appearance, attention, |point| {
                    self.looks.rays += 1;
                    around.obstacle(&eye.ray(stage, point, [place.body, appearance.body]))
                });
                state.sightings.push((*target, sighting));
            }
            for (found, evidence) in &mut self.evidence {
                let Some(point) =
                    evidence.state.point.filter(|_| evidence.place.stage == Some(stage))
                else {
                    continue;
                };
                if !evidence.is_found_by(&tuning.faction)
                    && !place.owns(evidence.place.body)
                    && eye.has_in_view(point, evidence.light_level())
                    && around
                        .obstacle(
                            &eye.ray(stage, point, [place.body, evidence.place.body])
                                .short_of_surface(),
                        )
                        .is_none()
                {
                    evidence.state.found_by.push(tuning.faction.clone());
                    self.looks.found.push((id, found, point));
                }
            }
        }

        state.is_alone = state.sightings.iter().all(|(_, it)| it.verdict == Verdict::OutOfRange);
        let events = &mut self.shared.events;
        state.seen.retain(|target| {
            let still_seen = state
                .sightings
                .iter()
                .any(|(other, sighting)| other == target && sighting.is_seen());
            events.extend((!still_seen).then_some(Event::TargetLost(id, *target)));
            still_seen
        });
        for (target, _) in state.sightings.iter().filter(|(_, sighting)| sighting.is_seen()) {
            if !state.seen.contains(target) {
                state.seen.push(*target);
                events.push(Event::TargetSeen(id, *target));
            }
        }
    }

    pub(super) fn report_evidence(&mut self) {
        for (sensor_id, id, point) in std::mem::take(&mut self.looks.found) {
            let (sensor, evidence) = (&self.sensors[sensor_id], &self.evidence[id]);
            self.shared.events.push(Event::EvidenceSeen(sensor_id, id));
            self.shared.events.push(Event::EvidenceFound(id, sensor.tuning.faction.clone()));
            let (name, alerts) = (evidence.name.clone(), evidence.alerts);
            self.tell_guard(sensor_id, (None, point), |turn| {
                turn.find_evidence(name, point, alerts)
            });
        }
    }
}
