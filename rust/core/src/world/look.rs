//! Who looks in this tick, and what they see.

use glam::Vec3;
use smallvec::SmallVec;

use super::World;
use super::awarenesses::Activity;
use super::crowd::Sights;
use super::sensors::Watch;
use crate::awareness::Awareness;
use crate::prefetch::with_upcoming;
use crate::sensor::Sensor;
use crate::sight::{Attention, Eye};
use crate::target::Appearance;
use crate::{Event, EvidenceId, Name, SensorId, Stage, Surroundings, TargetId};

/// Working space, kept between ticks so that none is allocated in them.
#[derive(Clone, Debug, Default)]
pub(super) struct Looks {
    on_show: Vec<OnShow>,
    due: Vec<SensorId>,
    /// Those that are due, with how urgently, when the budget may not cover them all.
    queue: Vec<(SensorId, f32)>,
    found: Vec<(SensorId, EvidenceId, Vec3)>,
    rays: u32,
}

#[derive(Clone, Debug)]
pub(super) struct OnShow {
    id: TargetId,
    stage: Stage,
    pub faction: Name,
    pub chest: Vec3,
    pub appearance: Appearance,
}

impl World {
    pub(super) fn look(&mut self, dt: f32, around: &mut impl Surroundings) {
        self.looks.rays = 0;
        self.looks.on_show.clear();
        self.looks.on_show.extend(self.targets.iter().filter_map(|(id, target)| {
            let (faction, appearance) = (target.tuning.faction.clone(), target.appearance()?);
            Some(OnShow {
                id,
                stage: target.place.stage?,
                faction,
                chest: appearance.chest(),
                appearance,
            })
        }));

        let mut due = std::mem::take(&mut self.looks.due);
        self.list_due(dt, &mut due);
        let budget = self.settings.rays_per_tick.max(1);
        if due.len() * self.looks.on_show.len() * 3 > budget as usize {
            self.put_most_urgent_first(&mut due, dt);
        }
        for (id, upcoming) in with_upcoming(&due) {
            if self.looks.rays >= budget {
                break;
            }
            upcoming.iter().for_each(|next| self.prefetch_senses(*next, around));
            self.sensors.restart_clock(id);
            self.look_once(id, around);
        }
        due.clear();

        // These are outside the budget: without them a guard could spot someone who has reached cover.
        self.awarenesses.about_to_react(dt).for_each(|it| due.extend(&it.sensors));
        for id in due.drain(..) {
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

    /// Lists the sensors whose time has come, and that may have something to see.
    fn list_due(&mut self, dt: f32, due: &mut Vec<SensorId>) {
        let is_crowd = self.is_crowd();
        let sights = Sights { targets: &self.looks.on_show, evidence: &self.evidence };
        let is_needed = |sensor: &Sensor, watch: &Watch| {
            // A guard that has something on its mind acts at the pace of its looks.
            !(is_crowd
                && self.awarenesses.is_blank(watch.awareness)
                && sights.are_beyond(sensor, watch, watch.age(self.ticks, dt)))
        };
        let mut stopped = SmallVec::<[_; 4]>::new();
        self.sensors.run_clocks(dt, due, is_needed, |id, sensor| {
            let is_off =
                sensor.place.stage.is_none() || sensor.place.replica || !sensor.tuning.enabled;
            if is_off && sensor.state.looks.is_some() {
                let lost = std::mem::take(&mut sensor.state).seen;
                self.shared
                    .events
                    .extend(lost.into_iter().map(|target| Event::TargetLost(id, target)));
                stopped.push(sensor.awareness);
            }
        });
        stopped.into_iter().for_each(|awareness| self.awarenesses.nudge(awareness));
    }

    fn prefetch_senses(&self, id: SensorId, around: &mut impl Surroundings) {
        self.sensors.prefetch(id);
        around.expect_eye(id);
        let fed = self.sensors.watch(id).and_then(|watch| watch.awareness);
        if let Some(fed) = fed.filter(|it| self.awarenesses.summary(*it) != Some(&Activity::Blank))
        {
            self.awarenesses.prefetch(fed);
        }
    }

    fn put_most_urgent_first(&mut self, due: &mut Vec<SensorId>, dt: f32) {
        let mut queue = std::mem::take(&mut self.looks.queue);
        let urgency = |id| self.sensors.watch(id).map_or(0.0, |it| it.wait(dt)) * self.interest(id);
        queue.extend(due.drain(..).map(|id| (id, urgency(id))));
        queue.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        due.extend(queue.drain(..).map(|(id, _)| id));
        self.looks.queue = queue;
    }

    /// From 1 to 7. It multiplies the time waited, so the least interesting sensor still gets its turn.
    fn interest(&self, id: SensorId) -> f32 {
        let sensor = &self.sensors[id];
        let nearest = sensor.sightings().iter().map(|(_, it)| it.distance).fold(f32::MAX, f32::min);
        let nearness = (1.0 - nearest / (2.0 * sensor.tuning.sight_range)).max(0.0);
        let awareness = self.awarenesses.get(sensor.awareness.unwrap_or_default());
        1.0 + 3.0 * (nearness + awareness.map_or(0.0, |it| it.highest() / crate::awareness::FULL))
    }

    fn look_once(&mut self, id: SensorId, around: &mut impl Surroundings) {
        let thrifty = self.is_crowd();
        let Some(mut sensor) = self.sensors.sensing(id) else { return };
        let Sensor { tuning, place, awareness, state, looked_at_tick, .. } = &mut *sensor;
        let fed = *awareness;
        let is_blank = self.awarenesses.is_blank(fed);
        let awareness = self.awarenesses.get(fed.unwrap_or_default());
        let in_range_before = state.targets_in_range();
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
                    hunted: !is_blank
                        && awareness.is_some_and(|it| it.state.hunted == Some(*target)),
                    one_ray_is_enough: thrifty && was_seen && awareness.is_none_or(is_full),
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

        let (in_range, saw_anyone) = (state.targets_in_range(), !state.seen.is_empty());
        state.is_alone = in_range.1 == 0;
        state.note_who_is_seen(id, &mut self.shared.events);
        let found_nothing = !saw_anyone && state.seen.is_empty() && in_range == in_range_before;
        // In a crowd, that is no reason to wake an idle guard.
        if !(thrifty && is_blank && found_nothing) {
            self.awarenesses.nudge(fed);
        }
    }

    pub(super) fn report_evidence(&mut self) {
        let mut found = std::mem::take(&mut self.looks.found);
        for (sensor_id, id, point) in found.drain(..) {
            let (sensor, evidence) = (&self.sensors[sensor_id], &self.evidence[id]);
            self.shared.events.push(Event::EvidenceSeen(sensor_id, id));
            self.shared.events.push(Event::EvidenceFound(id, sensor.tuning.faction.clone()));
            let (name, alerts) = (evidence.name.clone(), evidence.alerts);
            self.tell_guard(sensor_id, (None, point), |turn| {
                turn.find_evidence(name, point, alerts)
            });
        }
        self.looks.found = found;
    }
}
