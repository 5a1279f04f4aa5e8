//! The one door by which a game changes a world.

use glam::Vec3;

use super::carrying::shift_origin;
use super::store::Store;
use super::thinking::stimulate;
use super::tick::{Settings, Simulation};
use super::{bodies, recognising};
use crate::awareness::FULL;
use crate::brain::context::{Call, Shared};
use crate::brain::stimulus::Stimulus;
use crate::brain::{Condition, Demeanour, Mirror, Reason, State};
use crate::event::Notice;
use crate::faction::{Mention, Relation};
use crate::hearing::{Echoes, Noise};
use crate::ids::{
    AwarenessId, BrainId, DoorId, EvidenceId, MoverId, Name, PartId, Place, SensorId, SpaceId,
    TargetId, View,
};
use crate::log::Note;
use crate::movement::Outcome;
use crate::plane::Plane;
use crate::tuning::{
    AwarenessTuning, BrainTuning, DoorTuning, MoverTuning, SensorTuning, TargetTuning,
};

/// Each takes effect at once. One whose id is stale does nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    Configure(Settings),
    /// How many sensors react to noises in one tick, nearest first. 0 is all.
    LimitHearers(u32),
    /// Starts or stops keeping the last noises, for drawing them.
    WatchNoises(bool),
    /// Only tests turn the short cuts off, since they change no outcome.
    TakeShortCuts(bool),
    Relate([Name; 2], Relation),
    /// This one is not saved, and `None` withdraws it.
    RelateInLevel([Name; 2], Option<Relation>),

    TuneSensor(SensorId, SensorTuning),
    TuneAwareness(AwarenessId, AwarenessTuning),
    TuneBrain(BrainId, BrainTuning),
    TuneMover(MoverId, MoverTuning),
    TuneTarget(TargetId, TargetTuning),
    TuneEvidence {
        id: EvidenceId,
        active: bool,
        alerts: bool,
        light_override: f32,
    },
    /// `evidence` is what guards find when it is suspicious, and `swing_time` how long it takes to open.
    TuneDoor {
        id: DoorId,
        tuning: DoorTuning,
        swing_time: f32,
        evidence: Option<EvidenceId>,
    },

    /// The game has moved the whole world by this much.
    ShiftOrigin(Vec3),
    Place(PartId, Place),
    /// Says whether a sensor is fixed to the level or to a prop, and so has no body of its own to ignore.
    SetOnScenery(SensorId, bool),
    /// Gives a brain, a target, evidence or a door the name that logs call it by.
    Rename(PartId, Name),
    /// Gives a brain the name that tells it from all others, and from which seed 0 is derived.
    Identify(BrainId, Name),
    /// `None` is for a guard in 3D.
    SetPlane(BrainId, Option<Plane>),
    ConnectSensor(SensorId, Option<AwarenessId>),
    ConnectBrain(BrainId, Option<AwarenessId>),
    ConnectMover(MoverId, Option<BrainId>),
    Remove(Vec<PartId>),

    MakeNoise(Noise),
    /// The guard was hurt, by a target or by something that only has a name.
    Damage {
        guard: BrainId,
        attacker: Option<TargetId>,
        name: Option<Name>,
        from: Vec3,
    },
    DamageDealt(BrainId, TargetId),
    Investigate {
        guard: BrainId,
        place: Vec3,
        is_urgent: bool,
    },
    /// It is heard at the end of the next tick.
    RaiseAlarm {
        space: SpaceId,
        faction: Name,
        point: Vec3,
        radius: f32,
    },
    /// False revives it.
    KnockOut(BrainId, bool),
    /// False wakes it.
    Sleep(BrainId, bool),
    GoTo {
        guard: BrainId,
        to: Vec3,
        runs: bool,
    },
    CancelOrder(BrainId),
    /// The game has taken the guard across its link.
    FinishLink(MoverId),
    Reset(BrainId),
    /// The game's own movement code has got the guard as near to its destination as it can.
    Arrived(BrainId),
    RestartRoute(BrainId),
    WriteLog(BrainId, Note),
    /// Says what came of a mover's last motion.
    Moved(MoverId, Outcome),

    /// Tells a replica what its authority has decided.
    MirrorBrain {
        id: BrainId,
        state: Option<State>,
        reason: Option<Reason>,
        target: Option<TargetId>,
    },
    MirrorDemeanour(BrainId, Demeanour),
    /// Sets a replica's one meter, and the target against which it counts.
    MirrorAwareness(AwarenessId, f32, Option<TargetId>),
}

impl Command {
    /// Returns `None` if it did nothing.
    pub(crate) fn apply(
        self,
        sim: &mut Simulation,
        settings: &mut Settings,
        echoes: &mut Echoes,
    ) -> Option<()> {
        let Simulation { store, shared, listening, .. } = sim;
        match self {
            Self::Configure(new) => *settings = new,
            Self::LimitHearers(most) => {
                listening.hearers_per_tick = (most > 0).then_some(most as usize)
            }
            Self::WatchNoises(true) => echoes.watch(),
            Self::WatchNoises(false) => echoes.stop_watching(),
            Self::TakeShortCuts(takes) => sim.takes_no_short_cuts = !takes,
            Self::Relate(pair, relation) => {
                store.relations.set(&pair[0], &pair[1], relation);
                pair.iter().for_each(|it| store.factions.mention(it, Mention::Relation));
            }
            Self::RelateInLevel(pair, relation) => {
                store.relations.set_for_level(&pair[0], &pair[1], relation);
                pair.iter().for_each(|it| store.factions.mention(it, Mention::Relation));
            }

            Self::TuneSensor(id, mut tuning) => {
                store.factions.share(&mut tuning.faction);
                store.sensors.get_mut(id)?.tuning = tuning;
            }
            Self::TuneAwareness(id, tuning) => store.awareness_mut(id)?.tuning = tuning,
            Self::TuneBrain(id, tuning) => store.brain_mut(id)?.tuning = tuning,
            Self::TuneMover(id, tuning) => {
                store.movers.get_mut(id)?.retune(tuning);
                store.show_legs(id);
            }
            Self::TuneTarget(id, mut tuning) => {
                store.factions.share(&mut tuning.faction);
                store.factions.mention(&tuning.disguise, Mention::Disguise);
                store.targets.get_mut(id)?.tuning = tuning;
            }
            Self::TuneEvidence { id, active, alerts, light_override } => {
                let evidence = store.evidence.get_mut(id)?;
                evidence.set_active(active);
                evidence.alerts = alerts;
                evidence.light_override = light_override;
            }
            Self::TuneDoor { id, tuning, swing_time, evidence } => {
                let door = store.doors.get_mut(id)?;
                (door.swing_time, door.evidence) = (swing_time, evidence);
                door.retune(tuning);
                store.evidence.get_mut(evidence?)?.set_active(door.is_suspicious());
            }

            Self::ShiftOrigin(offset) => shift_origin(sim, echoes, offset),
            Self::Place(part, place) => set_place(sim, part, place)?,
            Self::SetOnScenery(id, is_on) => store.sensors.get_mut(id)?.is_on_scenery = is_on,
            Self::Rename(part, name) => *name_of(store, part)? = name,
            Self::Identify(id, identity) => store.brain_mut(id)?.identity = identity,
            Self::SetPlane(id, plane) => {
                let brain = store.brain_mut(id)?;
                (brain.view, brain.log.plane) = (plane.map_or(View::In3D, Plane::view), plane);
            }
            Self::ConnectSensor(id, awareness) => store.connect_sensor(id, awareness),
            Self::ConnectBrain(id, awareness) => store.connect_brain(id, awareness),
            Self::ConnectMover(id, guard) => store.connect_mover(id, guard),
            Self::Remove(parts) => remove(store, shared, &parts),

            Self::MakeNoise(noise) => listening.add(noise),
            Self::Damage { guard, attacker, name, from } if from.is_finite() => {
                if order(sim, guard, Stimulus::Damage { attacker, name, from }) {
                    recognising::remember_attacker(&mut sim.store, guard, attacker?);
                }
            }
            Self::Investigate { guard, place, is_urgent } if place.is_finite() => {
                order(sim, guard, Stimulus::Order { place, is_urgent });
            }
            Self::RaiseAlarm { space, faction, point, radius }
                if point.is_finite() && radius > 0.0 =>
            {
                store.factions.mention(&faction, Mention::Relation);
                shared.calls.push(Call::alarm(space, faction, point, radius));
            }
            Self::Damage { .. } | Self::Investigate { .. } | Self::RaiseAlarm { .. } => {
                return None;
            }
            Self::KnockOut(id, is_down) => {
                let now = store.brain(id).filter(|it| !it.place.replica)?.condition();
                if is_down != (now == Condition::KnockedOut) {
                    let to = if is_down { Condition::KnockedOut } else { Condition::Awake };
                    bodies::set_condition(store, shared, id, to);
                }
            }
            Self::Sleep(id, sleeps) => {
                store
                    .brain(id)
                    .filter(|it| !it.place.replica && it.condition() != Condition::KnockedOut)?;
                bodies::set_condition(
                    store,
                    shared,
                    id,
                    if sleeps { Condition::Asleep } else { Condition::Awake },
                );
            }
            Self::DamageDealt(id, target) => {
                order(sim, id, Stimulus::DealtDamage(target));
            }
            Self::GoTo { guard, to, runs } => {
                let is_heeded = to.is_finite() && order(sim, guard, Stimulus::GoTo { to, runs });
                if !is_heeded && !sim.store.brain(guard)?.has_order() {
                    // A game that awaits the end of the order would otherwise wait for ever.
                    sim.shared.notices.push(Notice::OrderFinished(guard, false));
                }
            }
            Self::CancelOrder(id) => stimulate(store, shared, id, Stimulus::CancelOrder),
            Self::FinishLink(id) => store.movers.get_mut(id)?.finish_link(),
            Self::Reset(id) => reset(sim, id)?,
            Self::Arrived(id) => store.brain_mut(id)?.report_arrived(),
            Self::RestartRoute(id) => store.brain_mut(id)?.restart_route(),
            Self::WriteLog(id, note) => {
                store.guards.get_without_waking(id)?.brain.log.write(shared.time, note)
            }
            Self::Moved(id, outcome) => store.movers.get_mut(id)?.outcome = outcome,

            Self::MirrorBrain { id, state, reason, target } => {
                let mirror = &mut store.brain_mut(id)?.mirror;
                *mirror = Mirror { state, reason, target, ..*mirror };
            }
            Self::MirrorDemeanour(id, told) => store.brain_mut(id)?.demeanour = told,
            Self::MirrorAwareness(id, value, target) => {
                if (0.0..=FULL).contains(&value) {
                    store.awareness_mut(id)?.mirror(value, target, &mut shared.events);
                }
            }
        }
        Some(())
    }
}

fn name_of(store: &mut Store, part: PartId) -> Option<&mut Name> {
    match part {
        PartId::Brain(id) => Some(&mut store.brain_mut(id)?.name),
        PartId::Target(id) => Some(&mut store.targets.get_mut(id)?.name),
        PartId::Evidence(id) => Some(&mut store.evidence.get_mut(id)?.name),
        PartId::Door(id) => Some(&mut store.doors.get_mut(id)?.name),
        PartId::Sensor(_) | PartId::Awareness(_) | PartId::Mover(_) => None,
    }
}

fn set_place(sim: &mut Simulation, part: PartId, place: Place) -> Option<()> {
    let store = &mut sim.store;
    match part {
        PartId::Sensor(id) => {
            let sensor = store.sensors.get_mut(id).filter(|sensor| sensor.place != place)?;
            if place.paused && sensor.working_on().is_some() {
                sim.listening.just_paused.push(id);
            }
            sensor.place = place;
            let awareness = sensor.awareness;
            store.mark_dirty(awareness);
        }
        PartId::Brain(id) => {
            let brain = store.brain_mut(id)?;
            // A guard that changes hands starts afresh, since plans and timers are not sent.
            if std::mem::replace(&mut brain.place, place).replica != place.replica {
                brain.report_arrived();
                if !place.replica {
                    let condition = brain.condition();
                    brain.mirror = Mirror::default();
                    reset(sim, id);
                    bodies::set_condition(&mut sim.store, &mut sim.shared, id, condition);
                }
            }
        }
        PartId::Awareness(id) => store.awareness_mut(id)?.place = place,
        PartId::Mover(id) => store.movers.get_mut(id)?.set_place(place),
        PartId::Target(id) => store.targets.get_mut(id)?.place = place,
        PartId::Evidence(id) => store.evidence.get_mut(id)?.place = place,
        PartId::Door(id) => store.doors.get_mut(id)?.place = place,
    }
    Some(())
}

fn remove(store: &mut Store, shared: &mut Shared, parts: &[PartId]) {
    let targets = parts
        .iter()
        .filter_map(|part| if let PartId::Target(id) = part { Some(*id) } else { None });
    bodies::witness_falls(store, shared, targets.collect());
    store.remove(parts, shared);
}

/// Returns whether it is heeded. Neither a replica nor a brain that is off or knocked out heeds an order.
fn order(sim: &mut Simulation, id: BrainId, stimulus: Stimulus) -> bool {
    let heeds = sim.store.brain(id).is_some_and(|brain| brain.is_active() && !brain.place.replica);
    if heeds {
        stimulate(&mut sim.store, &mut sim.shared, id, stimulus);
    }
    heeds
}

fn reset(sim: &mut Simulation, id: BrainId) -> Option<()> {
    let Simulation { store, shared, listening, .. } = sim;
    let awareness = store.brain(id).filter(|brain| !brain.place.replica)?.awareness;
    stimulate(store, shared, id, Stimulus::Reset);
    bodies::follow_condition(store, shared, id);
    recognising::forget(store, id);
    // Whoever is still in sight or earshot must be noticed afresh.
    let awareness = store.awarenesses.get_mut(awareness?)?;
    awareness.has_news = false;
    listening.forget(&awareness.sensors, &mut store.sensors);
    Some(())
}
