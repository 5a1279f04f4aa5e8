//! Carrying each noise to whoever can hear it.

use std::collections::VecDeque;

use super::store::{Sensors, Store};
use crate::brain::context::Shared;
use crate::grid::Grid;
use crate::hearing::{Audibility, Ear, Echoes, HeardNoise, Muffling, Noise};
use crate::ids::SensorId;
use crate::sensor::Detour;
use crate::sight::Pass;
use crate::space::TOP_SPEED;
use crate::surroundings::Surroundings;
use crate::target::Guise;

/// The most noises that wait while time stands still. The quietest give way.
const MOST_WAITING: usize = 4096;
/// The most noises for which one sensor waits to learn the way round. The quietest gives way.
const DETOURS_PER_SENSOR: usize = 4;
/// Whatever the budget of hearers, a noise reaches them all within this many seconds.
const LONGEST_DELAY: f32 = 0.06;
/// A noise that has not found its way round in this many seconds is not heard.
const LONGEST_DETOUR: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub(crate) struct Listening {
    /// The noises made since the last tick.
    pub noises: Vec<Noise>,
    /// Noises that are near enough to be heard, and wait for their turn to be listened to.
    pub arrivals: VecDeque<(SensorId, Noise)>,
    /// How many arrive in each tick until none is left.
    pub pace: usize,
    /// The sensors that wait for a path query, in turn.
    pub detours: VecDeque<SensorId>,
    /// How many sensors listen to noises in one tick. `None` is all.
    pub(super) hearers_per_tick: Option<usize>,
    /// What has been heard in this tick, and how many seconds after it was made.
    pub(super) heard: Vec<(SensorId, HeardNoise, f32)>,
    /// Who has heard something through walls in this tick, for the log.
    pub(super) heard_through: Vec<(SensorId, Muffling)>,
    /// The sensors that have been paused since the last tick, and still get the noises made meanwhile.
    pub(super) just_paused: Vec<SensorId>,
    is_time_stopped: bool,
    /// The rest is working space. Sensors go with their places in the order of turns.
    ears: Grid<(usize, SensorId)>,
    near: Vec<(usize, SensorId)>,
    hearers: Vec<Hearer>,
    muffled: Vec<(SensorId, Noise, f32)>,
}

#[derive(Clone, Copy, Debug)]
struct Hearer {
    id: SensorId,
    distance: f32,
    /// A disguise keeps it from knowing who made the noise.
    is_fooled: bool,
}

impl Hearer {
    fn version_of(self, noise: &Noise) -> Noise {
        let noise = noise.clone();
        if self.is_fooled { Noise { target: None, faction: None, ..noise } } else { noise }
    }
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
            return self.just_paused.clear();
        }
        self.ears.clear();
        self.near.clear();
        self.just_paused.retain(|id| sensors.get(*id).is_some_and(|it| it.place.paused));
        self.just_paused.sort_unstable();
        self.just_paused.dedup();
        self.near.extend(sensors.running().chain(self.just_paused.drain(..)).enumerate());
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
        store: &mut Store,
        echoes: &mut Echoes,
        tick: u64,
        around: &mut impl Surroundings,
    ) {
        let mut noises = std::mem::take(&mut self.noises);
        for mut noise in noises.drain(..) {
            let mut guise = None;
            if let Some((id, maker)) =
                noise.target.and_then(|id| Some((id, store.targets.get(id)?)))
            {
                if !maker.is_present() {
                    continue;
                }
                noise.faction = Some(maker.tuning.faction.clone());
                noise.body = maker.hull();
                guise = Some(maker.guise(id));
            }
            if noise.radius > 0.0 && noise.radius.is_finite() && noise.origin.is_finite() {
                echoes.note(&noise);
                self.find_hearers(&noise, guise.as_ref(), store, tick, around);
                self.send_to_hearers(&noise);
            }
        }
        self.noises = noises;
    }

    fn find_hearers(
        &mut self,
        noise: &Noise,
        maker: Option<&Guise>,
        store: &mut Store,
        tick: u64,
        around: &mut impl Surroundings,
    ) {
        let Store { sensors, awarenesses, relations, .. } = store;
        self.near.clear();
        self.ears.near(noise.stage, noise.origin, noise.radius, |ear| self.near.push(ear));
        self.near.sort_unstable();
        for &(_, id) in &self.near {
            let Some(sensor) = sensors.get_without_waking(id).filter(|it| it.listens_to(noise))
            else {
                continue;
            };
            let is_friends = |side| !relations.is_hostile(&sensor.tuning.faction, side);
            if maker.is_none() && noise.faction.as_deref().is_some_and(is_friends) {
                continue;
            }
            sensor.locate(id, tick, around);
            let Some(ear) = sensor.ear() else { continue };
            let distance = ear.position.distance(noise.origin);
            let pass = maker.and_then(|maker| {
                let awareness = sensor.awareness.filter(|_| !maker.disguise.is_empty());
                let hunted = awareness.and_then(|it| awarenesses.get(it)?.hunted);
                sensor.judge(relations, hunted).pass(maker, distance)
            });
            let is_fooled = match pass {
                None => false,
                Some(Pass::Disguised(_)) if !noise.is_step() => true,
                Some(_) => continue,
            };
            if distance <= ear.reach(noise) {
                self.hearers.push(Hearer { id, distance, is_fooled });
            }
        }
    }

    fn send_to_hearers(&mut self, noise: &Noise) {
        if self.hearers_per_tick.is_some() {
            self.hearers.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
        }
        self.arrivals.extend(self.hearers.drain(..).map(|it| (it.id, it.version_of(noise))));
    }

    /// The rays through walls are cast here, so that the budget of hearers spreads them too.
    pub(super) fn deliver_arrivals(
        &mut self,
        sensors: &mut Sensors,
        dt: f32,
        around: &mut impl Surroundings,
    ) {
        let waiting = self.arrivals.len();
        let ticks = ((LONGEST_DELAY / dt) as usize).saturating_add(1);
        let pace =
            self.hearers_per_tick.unwrap_or(waiting).max(self.pace).max(waiting.div_ceil(ticks));
        self.pace = if pace < waiting { pace } else { 0 };
        for _ in 0..pace.min(waiting) {
            let Some((id, noise)) = self.arrivals.pop_front() else { break };
            let Some(sensor) = sensors.get(id) else { continue };
            if sensor.place.paused {
                self.arrivals.push_back((id, noise));
            } else if let Some(ear) = sensor.ear().filter(|_| sensor.listens_to(&noise)) {
                self.listen(id, &ear, noise, around);
            }
        }
        self.queue_detours(sensors);
    }

    fn listen(&mut self, id: SensorId, ear: &Ear, noise: Noise, around: &mut impl Surroundings) {
        match ear.listen_through(&noise, around) {
            (Audibility::Heard, muffling) => {
                self.heard_through.extend((muffling.walls > 0).then_some((id, muffling)));
                self.heard.push((id, HeardNoise { arrives_from: noise.origin, noise }, 0.0));
            }
            (Audibility::OnlyByDetour, _)
                if around.has_paths(noise.stage) || around.awaits_paths(noise.stage) =>
            {
                let distance = ear.position.distance(noise.origin);
                self.muffled.push((id, noise, distance));
            }
            (Audibility::OnlyByDetour | Audibility::Unheard, _) => {}
        }
    }

    /// Each noise goes round to the nearest first.
    fn queue_detours(&mut self, sensors: &mut Sensors) {
        for same_noise in self.muffled.chunk_by_mut(|a, b| a.1.origin == b.1.origin) {
            same_noise.sort_by(|a, b| a.2.total_cmp(&b.2));
        }
        for (id, noise, _) in self.muffled.drain(..) {
            let made_at = sensors.now(id);
            let Some(sensor) = sensors.get_without_waking(id) else { continue };
            let waiting = &mut sensor.state.detours;
            if waiting.is_empty() {
                self.detours.push_back(id);
            }
            waiting.retain(|Detour { noise: older, .. }| {
                noise.target.is_none() || (older.target, &older.kind) != (noise.target, &noise.kind)
            });
            waiting.push(Detour { noise, made_at });
            waiting.sort_by(|a, b| b.noise.radius.total_cmp(&a.noise.radius));
            waiting.truncate(DETOURS_PER_SENSOR);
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
        let mut paused_in_a_row = 0;
        while shared.paths.left > kept_back
            && paused_in_a_row < self.detours.len()
            && let Some(id) = self.detours.pop_front()
        {
            let now = sensors.now(id);
            let Some(sensor) = sensors.get_without_waking(id) else { continue };
            sensor.state.detours.retain(|it| now.seconds_since(it.made_at) <= LONGEST_DETOUR);
            let Some(first) = sensor.state.detours.first() else { continue };
            if sensor.place.paused {
                paused_in_a_row += 1;
                self.detours.push_back(id);
                continue;
            } else if around.awaits_paths(first.noise.stage) {
                return self.detours.push_front(id);
            }
            paused_in_a_row = 0;
            let Detour { noise, made_at } = sensor.state.detours.remove(0);
            if !sensor.state.detours.is_empty() {
                self.detours.push_back(id);
            }
            if sensor.listens_to(&noise)
                && let Some(ear) = sensor.ear()
                && shared.paths.take()
                && let Some(arrives_from) = ear.listen_round(&noise, around)
            {
                let age = now.seconds_since(made_at) as f32;
                self.heard.push((id, HeardNoise { noise, arrives_from }, age));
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
        assert_eq!(scene.wait(0.3), []);
        scene.level.is_building_mesh = false;
        scene.level.corners = Some(vec![Vec3::new(2.0, 0.0, 4.0)]);
        assert!(scene.wait(TICK).iter().any(|it| matches!(it, Event::NoiseHeard(..))));
    }
}
