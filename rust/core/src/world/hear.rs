//! Carrying each noise to whoever can hear it.

use glam::Vec3;

use super::sensors::Watch;
use super::{TOP_SPEED, World};
use crate::brain::Turn;
use crate::hearing::{Audibility, HeardNoise, Noise};
use crate::prefetch::with_upcoming;
use crate::search::spend;
use crate::{Event, SensorId, Surroundings, TargetId};

/// The most noises for which one sensor waits to learn the way round. The quietest gives way.
const DETOURS_PER_SENSOR: usize = 4;

/// Working space, kept between ticks so that none is allocated in them.
#[derive(Clone, Debug, Default)]
pub(super) struct Listeners {
    near: Vec<SensorId>,
    /// Those that hear it, and those behind a wall, each with its distance.
    heard: Vec<(SensorId, f32)>,
    muffled: Vec<(SensorId, f32)>,
}

impl World {
    /// It is heard in the next tick. A noise with no radius, or with numbers that are not finite, is no noise.
    pub fn make_noise(&mut self, noise: Noise) {
        self.noises.push(noise);
    }

    /// `game_made_noise` says whether any of the noises is more than a footstep.
    pub(super) fn hear(&mut self, game_made_noise: bool, dt: f32, around: &mut impl Surroundings) {
        let mut noises = std::mem::take(&mut self.noises);
        if game_made_noise {
            // A game may move a guard and make a noise in the same breath.
            self.listeners.near.extend(self.sensors.watches().map(|(id, _)| id));
            for id in self.listeners.near.drain(..) {
                self.sensors
                    .sensing(id)
                    .into_iter()
                    .for_each(|mut it| it.state.eye = around.eye(id));
            }
        }
        for mut noise in noises.drain(..) {
            if let Some(maker) = noise.target.and_then(|target| self.targets.get(target)) {
                if !maker.tuning.enabled {
                    continue;
                }
                (noise.faction, noise.body) =
                    (Some(maker.tuning.faction.clone()), maker.place.body);
            }
            if noise.radius > 0.0 && noise.radius.is_finite() && noise.origin.is_finite() {
                self.echoes.note(&noise);
                self.spread(&noise, game_made_noise, dt, around);
            }
        }
        self.noises = noises;
        self.deliver_arrivals(dt);
        self.find_ways_round(around);
    }

    fn spread(
        &mut self,
        noise: &Noise,
        ears_are_fresh: bool,
        dt: f32,
        around: &mut impl Surroundings,
    ) {
        let Listeners { mut near, mut heard, mut muffled } = std::mem::take(&mut self.listeners);
        let may_hear = |watch: &Watch| {
            let slack = if ears_are_fresh { 0.0 } else { TOP_SPEED * watch.age(self.ticks, dt) };
            let reach = noise.reach(watch.hearing_radius) + slack;
            watch.position.is_none_or(|at| at.distance(noise.origin) <= reach)
        };
        near.extend(self.sensors.watches().filter(|(_, it)| may_hear(it)).map(|(id, _)| id));
        for (id, upcoming) in with_upcoming(&near) {
            for next in upcoming {
                self.sensors.prefetch(*next);
                around.expect_eye(*next);
            }
            match self.listen(id, noise, ears_are_fresh, around) {
                Some((Audibility::Heard, distance)) => heard.push((id, distance)),
                Some((Audibility::OnlyByDetour, distance)) => muffled.push((id, distance)),
                _ => {}
            }
        }
        self.arrivals.add(noise, &mut heard);
        if !muffled.is_empty() && around.has_paths(noise.stage) {
            muffled.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
            muffled.iter().for_each(|(id, _)| self.queue_detour(*id, noise));
        }
        near.clear();
        muffled.clear();
        self.listeners = Listeners { near, heard, muffled };
    }

    /// What a sensor makes of a noise, and how far from it that sensor is.
    fn listen(
        &mut self,
        id: SensorId,
        noise: &Noise,
        ear_is_fresh: bool,
        around: &mut impl Surroundings,
    ) -> Option<(Audibility, f32)> {
        let mut sensor = self.sensors.sensing(id).filter(|it| it.listens_to(noise))?;
        if !ear_is_fresh && sensor.placed_at_tick != self.ticks {
            (sensor.state.eye, sensor.placed_at_tick) = (around.eye(id), self.ticks);
        }
        let ear = sensor.ear()?;
        Some((ear.listen(noise, around), ear.position.distance(noise.origin)))
    }

    fn queue_detour(&mut self, id: SensorId, noise: &Noise) {
        let Some(mut sensor) = self.sensors.sensing(id) else { return };
        let waiting = &mut sensor.state.detours;
        if waiting.is_empty() {
            self.detours.push_back(id);
        }
        waiting.retain(|older| {
            noise.target.is_none() || (older.target, &older.kind) != (noise.target, &noise.kind)
        });
        waiting.push(noise.clone());
        waiting.sort_by(|a, b| b.radius.total_cmp(&a.radius));
        waiting.truncate(DETOURS_PER_SENSOR);
    }

    fn find_ways_round(&mut self, around: &mut impl Surroundings) {
        // One query is left for the brains, so that a din cannot stop every search.
        let kept_back = u32::from(self.shared.paths > 1 || self.ticks.is_multiple_of(2));
        while self.shared.paths > kept_back
            && let Some(id) = self.detours.pop_front()
        {
            let Some(mut sensor) =
                self.sensors.sensing(id).filter(|it| !it.state.detours.is_empty())
            else {
                continue;
            };
            let noise = sensor.state.detours.remove(0);
            if !sensor.state.detours.is_empty() {
                self.detours.push_back(id);
            }
            let ear =
                sensor.ear().filter(|_| sensor.listens_to(&noise) && spend(&mut self.shared.paths));
            let way_round = ear.and_then(|ear| ear.listen_round(&noise, around));
            drop(sensor);
            if let Some(arrives_from) = way_round {
                self.deliver(id, HeardNoise { noise, arrives_from });
            }
        }
    }

    pub(super) fn deliver(&mut self, id: SensorId, heard: HeardNoise) {
        self.shared.events.push(Event::NoiseHeard(id, heard.clone()));
        self.tell_guard(id, (heard.noise.target, heard.noise.origin), |turn| turn.hear(&heard));
    }

    /// Lets the brain behind a sensor `react`. A meter with no brain simply suspects `target` at `place`.
    pub(super) fn tell_guard(
        &mut self,
        sensor: SensorId,
        (target, place): (Option<TargetId>, Vec3),
        react: impl FnOnce(&mut Turn),
    ) {
        let awareness =
            self.awarenesses.get_mut(self.sensors[sensor].awareness.unwrap_or_default());
        let Some(awareness) = awareness.filter(|it| it.place.running_on().is_some()) else {
            return;
        };
        match awareness
            .brain
            .filter(|id| self.brains.get(*id).is_some_and(|brain| brain.is_thinking()))
        {
            Some(brain) => self.turn(brain, react),
            None => awareness.suspect(target, place),
        }
    }
}
