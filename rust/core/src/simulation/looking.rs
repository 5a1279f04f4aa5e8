//! Who looks in this tick, and what they see.

use glam::Vec3;
use smallvec::SmallVec;

use super::recognising;
use super::store::Store;
use super::visible::{Visible, VisibleTarget};
use crate::awareness::{Awareness, FULL};
use crate::brain::context::Shared;
use crate::event::Event;
use crate::ids::{AwarenessId, BrainId, EvidenceId, SensorId, SpaceId, TargetId};
use crate::sight::{Attention, Eye, Focus, Giveaway, Sighting, Verdict};
use crate::surroundings::Surroundings;
use crate::target::{Appearance, Gait};
use crate::time::Time;

/// Multiples of this spread evenly between 0 and 1, however many are taken.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// Colliders this near are touching, since physics keeps a little room between them.
const TOUCHING: f32 = 0.05;

/// A sensor has seen evidence that is news to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Find {
    pub sensor: SensorId,
    pub evidence: EvidenceId,
    pub point: Vec3,
    pub is_first_of_faction: bool,
}

/// The lists are kept between ticks, so that none is allocated in them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Looking {
    /// The last tick's budget of rays ran out.
    pub has_backlog: bool,
    pub(super) visible: Visible,
    pub(super) finds: Vec<Find>,
    due: Vec<SensorId>,
    by_urgency: Vec<(SensorId, f32)>,
    moving_meters: Vec<AwarenessId>,
    sightings: Vec<(TargetId, Sighting)>,
    rays: u32,
}

impl Looking {
    pub(super) fn run(
        &mut self,
        store: &mut Store,
        shared: &mut Shared,
        ray_budget: u32,
        dt: f32,
        around: &mut impl Surroundings,
    ) {
        self.visible.rebuild(&store.targets, &store.evidence);
        self.rays = 0;
        let mut due = std::mem::take(&mut self.due);
        store.sensors.advance_clocks(dt, |sensor| sensor.working_on().is_some());
        store.sensors.list_due(&mut due);
        stagger_newcomers(store, &due, dt);
        due.retain(|id| is_time_to_look(store, *id, dt, &mut shared.events));
        if std::mem::take(&mut self.has_backlog) {
            self.by_urgency.extend(due.drain(..).map(|id| (id, urgency(store, id, dt))));
            self.by_urgency.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
            due.extend(self.by_urgency.drain(..).map(|(id, _)| id));
        }
        for id in due.drain(..) {
            if self.rays >= ray_budget {
                self.has_backlog = true;
                break;
            }
            schedule_next_look(store, id);
            self.look(id, store, shared, around);
        }

        // These are outside the budget: without them a guard could spot someone who has reached cover.
        store.awarenesses.list_due(&mut self.moving_meters);
        for awareness in self.moving_meters.iter().map(|id| &store.awarenesses[*id]) {
            if awareness.place.running_on().is_some() && awareness.needs_fresh_look(dt) {
                due.extend(&awareness.sensors);
            }
        }
        for id in due.drain(..) {
            let sensor = &store.sensors[id];
            if sensor.looked_at_tick != shared.ticks && sensor.working_on().is_some() {
                self.look(id, store, shared, around);
            }
        }
        self.due = due;
    }

    fn look(
        &mut self,
        id: SensorId,
        store: &mut Store,
        shared: &mut Shared,
        around: &mut impl Surroundings,
    ) {
        let Some(sensor) = store.sensors.get_without_waking(id) else { return };
        sensor.looked_at_tick = shared.ticks;
        sensor.locate(id, shared.ticks, around);
        let space = sensor.place.stage.filter(|_| sensor.tuning.sight_enabled);
        let space = space.filter(|_| store.vigilance_of(id).blindness().is_none());
        let unmasked = space.and_then(|space| self.look_for_targets(id, space, store, around));

        let Some(sensor) = store.sensors.get_without_waking(id) else { return };
        sensor.state.sightings.clear();
        sensor.state.sightings.extend(self.sightings.drain(..));
        sensor.state.note_who_is_seen(id, &mut shared.events);
        let awareness = sensor.awareness;
        store.mark_dirty(awareness);
        if let Some(target) = unmasked {
            recognising::unmask(store, id, target);
        }
        if let Some(space) = space {
            self.look_for_evidence(id, space, store, around);
        }
    }

    /// Returns its guard's quarry if it has seen that one in disguise.
    fn look_for_targets(
        &mut self,
        id: SensorId,
        space: SpaceId,
        store: &Store,
        around: &mut impl Surroundings,
    ) -> Option<TargetId> {
        let (sensor, awareness) = (&store.sensors[id], store.awareness_fed_by(id));
        let (hunted, peers_for) = awareness.map_or((None, None), |it| (it.hunted, it.peers_for));
        let caution = awareness.map_or(1.0, |it| it.vigilance.range);
        let (pose, judge, mut unmasked) =
            (sensor.eye()?, sensor.judge(&store.relations, hunted), None);
        let mut viewer =
            Eye { tuning: &sensor.tuning, pose }.in_level(id, space, sensor.place.body);
        for (target, is_watched) in
            self.visible.targets_for(sensor, space, pose.position, caution, &store.relations)
        {
            let VisibleTarget { guise, appearance, has_torch, .. } = target;
            if sensor.place.owns(appearance.body) {
                continue;
            }
            let as_watched = (caution != 1.0).then(|| Appearance { caution, ..appearance.clone() });
            let appearance = as_watched.as_ref().unwrap_or(appearance);
            let was_seen = sensor.can_see(guise.id);
            let last = if was_seen { sensor.sighting(guise.id) } else { None };
            let attention =
                Attention { was_seen, hunted: hunted == Some(guise.id), ..Attention::default() };
            let focus = Focus {
                peers: peers_for == Some(guise.id)
                    || attention.hunted && last.is_some_and(|it| it.circumstances.is_stooping),
                was_peripheral: last.is_some_and(Sighting::is_peripheral),
                touches: false,
                ..Focus::default()
            };
            let torches = if *has_torch { &store.targets[guise.id].state.torches[..] } else { &[] };
            let regard = judge.regard(guise, appearance.chest().distance(pose.position));
            let giveaway = regard.as_ref().ok().copied().flatten();
            let mut sighting = match regard {
                Err(pass) => viewer.eye.overlook(appearance, pass),
                Ok(_) => viewer.look(appearance, torches, attention, focus, around),
            };
            if viewer.may_feel(appearance, &sighting, around)
                && awareness.and_then(|it| it.brain).is_some_and(|it| touches(it, guise.id, around))
            {
                sighting = viewer.look(
                    appearance,
                    torches,
                    attention,
                    Focus { touches: true, ..focus },
                    around,
                );
            }
            if focus.peers
                && sighting.verdict == Verdict::Blocked
                && let Some(feet) = awareness.and_then(|it| around.feet(it.brain?))
            {
                let mut stooped = viewer.stooped(feet.position);
                sighting = stooped.look(appearance, torches, attention, focus, around);
                sighting.circumstances.is_stooping = true;
                self.rays += stooped.rays;
            }
            sighting.circumstances.exposed_by = giveaway;
            if attention.hunted
                && sighting.is_seen()
                && matches!(giveaway, Some(Giveaway::Hunted | Giveaway::TooNear))
            {
                unmasked = hunted;
            }
            if is_watched || was_seen || sighting.is_in_range() {
                self.sightings.push((guise.id, sighting));
            }
        }
        self.rays += viewer.rays;
        unmasked
    }

    fn look_for_evidence(
        &mut self,
        id: SensorId,
        space: SpaceId,
        store: &mut Store,
        around: &mut impl Surroundings,
    ) {
        let sensor = &store.sensors[id];
        let Some(pose) = sensor.eye().filter(|_| !store.evidence.is_empty()) else { return };
        let mut viewer =
            Eye { tuning: &sensor.tuning, pose }.in_level(id, space, sensor.place.body);
        let faction = &sensor.tuning.faction;
        let caution = store.vigilance_of(id).range;
        for evidence_id in self.visible.evidence_for(sensor, space, pose.position, caution) {
            let is_guard = store.guard_behind(id).is_some();
            // Unlike a lone sensor, a guard that is not thinking finds nothing.
            if !is_guard && store.awareness_fed_by(id).is_some_and(|it| it.brain.is_some()) {
                return;
            }
            let evidence = &mut store.evidence[evidence_id];
            let Some(point) = evidence.state.point else { continue };
            let thing = Appearance {
                caution,
                ..Appearance::person(point, false, Gait::Walk, evidence.light_level())
            };
            if !sensor.carries(evidence.place.body)
                && evidence.is_news(faction, is_guard)
                && viewer.eye.has_evidence_in_view(&thing, evidence.state.falls_for > 0.0)
                && viewer.has_sight_of_evidence(point, evidence.place.body, around)
            {
                let is_first_of_faction = evidence.mark_seen(faction, is_guard);
                self.finds.push(Find {
                    sensor: id,
                    evidence: evidence_id,
                    point,
                    is_first_of_faction,
                });
            }
        }
    }
}

pub(crate) fn touches(guard: BrainId, target: TargetId, around: &mut impl Surroundings) -> bool {
    around.collider_gap(guard, target, 0.0).is_some_and(|gap| gap <= TOUCHING)
}

/// Gives each sensor that has just started work a time for its first look, spread among the others'.
fn stagger_newcomers(store: &mut Store, woken: &[SensorId], dt: f32) {
    let is_new = |id: SensorId| {
        store.sensors[id].working_on().is_some() && store.sensors[id].state.next_look.is_none()
    };
    if !woken.iter().copied().any(is_new) {
        return;
    }
    let ranks = store.sensors.running().enumerate();
    for (rank, id) in ranks.filter(|(_, id)| is_new(*id)).collect::<SmallVec<[_; 8]>>() {
        let start = store.sensors.now(id).plus(-dt);
        if let Some(sensor) = store.sensors.get_mut(id) {
            let delay = (rank as f64 * GOLDEN_RATIO).fract() as f32 * sensor.tuning.sense_interval;
            sensor.state.next_look = Some(start.plus(delay));
        }
    }
}

/// Puts a sensor that has woken back to sleep until its next look, and stops one that is switched off.
fn is_time_to_look(store: &mut Store, id: SensorId, dt: f32, events: &mut Vec<Event>) -> bool {
    let now = store.sensors.now(id);
    let Some(sensor) = store.sensors.get_without_waking(id) else { return false };
    let mut wake_at = Time::NEVER;
    if let Some(next_look) = sensor.state.next_look {
        if sensor.working_on().is_some() {
            // The game may have shortened the interval.
            let latest = now.plus(-dt).plus(sensor.tuning.sense_interval);
            wake_at = if latest.has_reached(next_look) { next_look } else { latest };
            sensor.state.next_look = Some(wake_at);
        } else if sensor.place.stage.is_none() || sensor.place.replica || !sensor.tuning.enabled {
            let lost = std::mem::take(&mut sensor.state).seen;
            events.extend(lost.into_iter().map(|target| Event::TargetLost(id, target)));
            let awareness = sensor.awareness;
            store.mark_dirty(awareness);
        }
    }
    store.sensors.sleep_until(id, wake_at);
    now.has_reached(wake_at)
}

fn schedule_next_look(store: &mut Store, id: SensorId) {
    let now = store.sensors.now(id);
    if let Some(sensor) = store.sensors.get_without_waking(id)
        && let Some(last) = sensor.state.next_look
    {
        let next_look = last.plus(sensor.tuning.sense_interval).max(now);
        sensor.state.next_look = Some(next_look);
        store.sensors.sleep_until(id, next_look);
    }
}

/// Interest runs from 1 to 7 and multiplies the time waited, so the least interesting sensor still gets its turn.
fn urgency(store: &Store, id: SensorId, dt: f32) -> f32 {
    let (sensor, now) = (&store.sensors[id], store.sensors.now(id));
    let overdue = now.seconds_since(sensor.state.next_look.unwrap_or(now)) as f32;
    let nearest = sensor.nearest_sighting().map_or(f32::MAX, |(_, it)| it.distance);
    let nearness = (1.0 - nearest / (2.0 * sensor.tuning.sight_range)).max(0.0);
    let meter = store.awareness_fed_by(id).map_or(0.0, Awareness::highest);
    (1.0 + overdue / sensor.tuning.sense_interval.max(dt)) * (1.0 + 3.0 * (nearness + meter / FULL))
}
