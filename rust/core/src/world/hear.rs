//! Carrying each noise to whoever can hear it.

use glam::Vec3;

use super::{TOP_SPEED, World};
use crate::brain::Turn;
use crate::hearing::{Audibility, Ear, HeardNoise, Noise};
use crate::search::spend;
use crate::sensor::Sensor;
use crate::{Event, SensorId, Surroundings, TargetId};

/// The most noises for which one sensor waits to learn the way round. The quietest gives way.
const DETOURS_PER_SENSOR: usize = 4;

impl World {
    /// It is heard in the next tick. A noise with no radius, or with numbers that are not finite, is no noise.
    pub fn make_noise(&mut self, noise: Noise) {
        self.noises.push(noise);
    }

    /// Noises from index `steps_from` on are footsteps.
    pub(super) fn hear(&mut self, steps_from: usize, dt: f32, around: &mut impl Surroundings) {
        let mut noises = std::mem::take(&mut self.noises);
        if steps_from > 0 {
            // A game may move a guard and make a noise in the same breath.
            for (id, sensor) in
                self.sensors.iter_mut().filter(|(_, sensor)| sensor.working_on().is_some())
            {
                sensor.state.eye = around.eye(id);
            }
        }
        for (at, mut noise) in noises.drain(..).enumerate() {
            if let Some(maker) = noise.target.and_then(|target| self.targets.get(target)) {
                if !maker.tuning.enabled {
                    continue;
                }
                (noise.faction, noise.body) =
                    (Some(maker.tuning.faction.clone()), maker.place.body);
            }
            if noise.radius > 0.0 && noise.radius.is_finite() && noise.origin.is_finite() {
                self.echoes.note(&noise);
                self.spread(&noise, at < steps_from, dt, around);
            }
        }
        self.noises = noises;
        self.find_ways_round(around);
    }

    fn spread(
        &mut self,
        noise: &Noise,
        ears_are_fresh: bool,
        dt: f32,
        around: &mut impl Surroundings,
    ) {
        let (mut heard, mut muffled) = (Vec::new(), Vec::new());
        for (id, sensor) in self.sensors.iter_mut().filter(|(_, sensor)| listens_to(sensor, noise))
        {
            let slack = TOP_SPEED * self.ticks.saturating_sub(sensor.looked_at_tick) as f32 * dt;
            let is_far = ear(sensor)
                .is_some_and(|ear| ear.position.distance(noise.origin) > ear.reach(noise) + slack);
            if !is_far && !ears_are_fresh {
                sensor.state.eye = around.eye(id);
            }
            match ear(sensor)
                .filter(|_| !is_far)
                .map(|ear| (ear.listen(noise, around), ear.position))
            {
                Some((Audibility::Heard, _)) => heard.push(id),
                Some((Audibility::OnlyByDetour, position)) => {
                    muffled.push((id, position.distance(noise.origin)))
                }
                _ => {}
            }
        }
        for id in heard {
            self.deliver(id, HeardNoise { noise: noise.clone(), arrives_from: noise.origin });
        }
        if !muffled.is_empty() && around.has_paths(noise.stage) {
            muffled.sort_by(|a, b| a.1.total_cmp(&b.1));
            muffled.into_iter().for_each(|(id, _)| self.queue_detour(id, noise));
        }
    }

    fn queue_detour(&mut self, id: SensorId, noise: &Noise) {
        let waiting = &mut self.sensors[id].state.detours;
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
            let Some(sensor) = self.sensors.get_mut(id).filter(|it| !it.state.detours.is_empty())
            else {
                continue;
            };
            let noise = sensor.state.detours.remove(0);
            if !sensor.state.detours.is_empty() {
                self.detours.push_back(id);
            }
            let ear =
                ear(sensor).filter(|_| listens_to(sensor, &noise) && spend(&mut self.shared.paths));
            if let Some(arrives_from) = ear.and_then(|ear| ear.listen_round(&noise, around)) {
                self.deliver(id, HeardNoise { noise, arrives_from });
            }
        }
    }

    fn deliver(&mut self, id: SensorId, heard: HeardNoise) {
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

fn listens_to(sensor: &Sensor, noise: &Noise) -> bool {
    sensor.working_on() == Some(noise.stage)
        && sensor.tuning.hearing_enabled
        && noise.faction.as_ref() != Some(&sensor.tuning.faction)
        && !sensor.place.owns(noise.body)
}

fn ear(sensor: &Sensor) -> Option<Ear<'_>> {
    Some(Ear {
        tuning: &sensor.tuning,
        position: sensor.state.eye?.position,
        body: sensor.place.body,
    })
}
