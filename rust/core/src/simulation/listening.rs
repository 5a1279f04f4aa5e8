//! Carrying each noise to whoever can hear it.

use std::collections::VecDeque;

use super::store::{Sensors, Targets};
use crate::brain::context::Shared;
use crate::grid::Grid;
use crate::hearing::{Audibility, Echoes, HeardNoise, Noise};
use crate::ids::SensorId;
use crate::space::TOP_SPEED;
use crate::surroundings::Surroundings;

/// The most noises that wait while time stands still. The quietest give way.
const MOST_WAITING: usize = 4096;
/// The most noises for which one sensor waits to learn the way round. The quietest gives way.
const DETOURS_PER_SENSOR: usize = 4;
/// Whatever the budget of hearers, a noise reaches them all within this many seconds.
const LONGEST_DELAY: f32 = 0.06;

#[derive(Clone, Debug, Default)]
pub(crate) struct Listening {
    /// The noises made since the last tick.
    pub noises: Vec<Noise>,
    /// Noises that have been heard, but wait for their turn to be reacted to.
    pub arrivals: VecDeque<(SensorId, Noise)>,
    /// How many arrive in each tick until none is left.
    pub pace: usize,
    /// The sensors that wait for a path query, in turn.
    pub detours: VecDeque<SensorId>,
    /// How many sensors react to noises in one tick. `None` is all.
    pub(super) hearers_per_tick: Option<usize>,
    /// What has been heard in this tick.
    pub(super) heard: Vec<(SensorId, HeardNoise)>,
    is_time_stopped: bool,
    /// The rest is working space. Sensors go with their places in the order of turns, or their distances.
    ears: Grid<(usize, SensorId)>,
    near: Vec<(usize, SensorId)>,
    hearers: Vec<(SensorId, f32)>,
    muffled: Vec<(SensorId, f32)>,
}

impl Listening {
    pub(super) fn add(&mut self, noise: Noise) {
        self.noises.push(noise);
        self.set_time_stopped(self.is_time_stopped);
    }

    pub(super) fn set_time_stopped(&mut self, is_stopped: bool) {
        self.is_time_stopped = is_stopped;
        if is_stopped && self.noises.len() > MOST_WAITING {
            self.noises.sort_by(|a, b| b.radius.total_cmp(&a.radius));
            self.noises.truncate(MOST_WAITING);
        }
    }

    /// Drops whatever is on its way to these sensors.
    pub(super) fn forget(&mut self, ids: &[SensorId], sensors: &mut Sensors) {
        self.arrivals.retain(|(sensor, _)| !ids.contains(sensor));
        for id in ids {
            if let Some(sensor) = sensors.get_without_waking(*id) {
                sensor.state.detours.clear();
            }
        }
    }

    /// Finds out where the sensors are, as exactly as this tick's noises need.
    ///
    /// A game may move a guard and make a noise in the same breath, so for its noises every sensor is
    /// asked. For footsteps alone, one is taken to be within running distance of its last look.
    pub(super) fn find_ears(
        &mut self,
        sensors: &mut Sensors,
        game_made_noise: bool,
        tick: u64,
        dt: f32,
        around: &mut impl Surroundings,
    ) {
        if self.noises.is_empty() {
            return;
        }
        self.ears.clear();
        self.near.clear();
        self.near.extend(sensors.running().enumerate());
        for &(rank, id) in &self.near {
            let Some(sensor) = sensors.get_without_waking(id) else { continue };
            if game_made_noise || sensor.eye().is_none() {
                sensor.locate(id, tick, around);
            }
            let age = if game_made_noise { 0 } else { tick.saturating_sub(sensor.looked_at_tick) };
            if let (Some(space), Some(eye)) = (sensor.place.stage, sensor.eye()) {
                let radius = sensor.tuning.hearing_radius + TOP_SPEED * age as f32 * dt;
                self.ears.insert(space, eye.position, radius, (rank, id));
            }
        }
    }

    pub(super) fn spread_noises(
        &mut self,
        sensors: &mut Sensors,
        targets: &Targets,
        echoes: &mut Echoes,
        tick: u64,
        around: &mut impl Surroundings,
    ) {
        let mut noises = std::mem::take(&mut self.noises);
        for mut noise in noises.drain(..) {
            if let Some(maker) = noise.target.and_then(|target| targets.get(target)) {
                if !maker.tuning.enabled {
                    continue;
                }
                noise.faction = Some(maker.tuning.faction.clone());
                noise.body = maker.place.body;
            }
            if noise.radius > 0.0 && noise.radius.is_finite() && noise.origin.is_finite() {
                echoes.note(&noise);
                self.spread(&noise, sensors, tick, around);
            }
        }
        self.noises = noises;
    }

    fn spread(
        &mut self,
        noise: &Noise,
        sensors: &mut Sensors,
        tick: u64,
        around: &mut impl Surroundings,
    ) {
        self.near.clear();
        self.ears.near(noise.stage, noise.origin, noise.radius, |ear| self.near.push(ear));
        self.near.sort_unstable();
        for &(_, id) in &self.near {
            let Some(sensor) = sensors.get_without_waking(id).filter(|it| it.listens_to(noise))
            else {
                continue;
            };
            sensor.locate(id, tick, around);
            let Some(ear) = sensor.ear() else { continue };
            let distance = ear.position.distance(noise.origin);
            match ear.listen(noise, around) {
                Audibility::Heard => self.hearers.push((id, distance)),
                Audibility::OnlyByDetour
                    if around.has_paths(noise.stage) || around.awaits_paths(noise.stage) =>
                {
                    self.muffled.push((id, distance))
                }
                Audibility::OnlyByDetour | Audibility::Unheard => {}
            }
        }
        if self.hearers_per_tick.is_some() {
            self.hearers.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
        }
        self.arrivals.extend(self.hearers.drain(..).map(|(id, _)| (id, noise.clone())));
        self.muffled.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
        for (id, _) in self.muffled.drain(..) {
            let Some(sensor) = sensors.get_without_waking(id) else { continue };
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
    }

    pub(super) fn deliver_arrivals(&mut self, sensors: &Sensors, dt: f32) {
        let waiting = self.arrivals.len();
        let ticks = ((LONGEST_DELAY / dt) as usize).saturating_add(1);
        let pace =
            self.hearers_per_tick.unwrap_or(waiting).max(self.pace).max(waiting.div_ceil(ticks));
        self.pace = if pace < waiting { pace } else { 0 };
        for _ in 0..pace.min(waiting) {
            let Some((id, noise)) = self.arrivals.pop_front() else { return };
            match sensors.get(id) {
                Some(sensor) if sensor.place.paused => self.arrivals.push_back((id, noise)),
                Some(sensor) if sensor.listens_to(&noise) => {
                    self.heard.push((id, HeardNoise { arrives_from: noise.origin, noise }))
                }
                _ => {}
            }
        }
    }

    pub(super) fn find_ways_round(
        &mut self,
        sensors: &mut Sensors,
        shared: &mut Shared,
        around: &mut impl Surroundings,
    ) {
        // One query is left for the brains, so that a din cannot stop every search.
        let kept_back = u32::from(shared.paths.left > 1 || shared.ticks.is_multiple_of(2));
        while shared.paths.left > kept_back
            && let Some(id) = self.detours.pop_front()
        {
            let Some(sensor) =
                sensors.get_without_waking(id).filter(|it| !it.state.detours.is_empty())
            else {
                continue;
            };
            if around.awaits_paths(sensor.state.detours[0].stage) {
                return self.detours.push_front(id);
            }
            let noise = sensor.state.detours.remove(0);
            if !sensor.state.detours.is_empty() {
                self.detours.push_back(id);
            }
            if sensor.listens_to(&noise)
                && let Some(ear) = sensor.ear()
                && shared.paths.take()
                && let Some(arrives_from) = ear.listen_round(&noise, around)
            {
                self.heard.push((id, HeardNoise { noise, arrives_from }));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::event::Event;
    use crate::tests::{Scene, TICK};
    use glam::Vec3;

    #[test]
    fn noises_are_limited_only_while_time_stands_still() {
        for (dt, expected) in [(TICK, 5000), (0.0, 4096)] {
            let mut scene = Scene::new("guard");
            scene.world.tick(dt, &mut scene.level);
            (0..5000).for_each(|_| scene.noise(Vec3::Z, 9.0));
            assert_eq!(
                scene.wait(TICK).iter().filter(|it| matches!(it, Event::NoiseHeard(..))).count(),
                expected
            );
        }
    }

    #[test]
    fn a_noise_that_must_go_round_waits_for_a_mesh_that_is_being_built() {
        let mut scene = Scene::new("guard");
        scene.level.wall = Some((4.0, 1.0));
        scene.level.is_building_mesh = true;
        scene.noise(Vec3::Z * 8.0, 12.0);
        assert_eq!(scene.wait(0.5), []);
        scene.level.is_building_mesh = false;
        scene.level.corners = Some(vec![Vec3::new(2.0, 0.0, 4.0)]);
        assert!(scene.wait(TICK).iter().any(|it| matches!(it, Event::NoiseHeard(..))));
    }
}
