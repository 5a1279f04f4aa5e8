//! The public front of a simulation. Every method only passes the call on.

use glam::Vec3;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::awareness::Awareness;
use crate::brain::Brain;
use crate::door::Door;
use crate::drawing::{Detail, Drawing, Echoes, Sample, Summary, live};
use crate::event::{Event, Notice};
use crate::evidence::Evidence;
use crate::faction::Relations;
use crate::ghost::{self, Answer, GhostError, Level, Request};
use crate::guard::Guard;
use crate::hearing::Noise;
use crate::ids::{
    AwarenessId, BrainId, DoorId, EvidenceId, MoverId, Name, PartId, Place, SensorId, SpaceId,
    TargetId, View,
};
use crate::inspect::facts::{self, Fact};
use crate::inspect::report;
use crate::inspect::sight::{self, Impression};
use crate::log::Note;
use crate::movement::{Ground, Motion, Mover};
use crate::profile::Profile;
use crate::recording::Recorder;
use crate::save::{self, Loaded, Roster, SaveError, Walks};
use crate::sensor::Sensor;
use crate::sight::{Explanation, Range};
use crate::simulation::{Command, Settings, Simulation, ride_decks};
use crate::surroundings::Surroundings;
use crate::target::Target;

/// The three parts of a whole guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuardIds {
    pub sensor: SensorId,
    pub awareness: AwarenessId,
    pub brain: BrainId,
}

/// Owns every guard and target, and moves them all on by a tick.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub settings: Settings,
    pub echoes: Echoes,
    sim: Simulation,
    /// Those of the commands since the events were last drained that a recorder needs.
    orders: Vec<Command>,
}

/// Declares the methods that read one kind of part, and the one that lends it out to be changed.
macro_rules! accessors {
    ($($field:ident: $id:ty => $part:ty, $get:ident, $all:ident $(, $get_mut:ident)?;)+) => {$(
        pub fn $get(&self, id: $id) -> Option<&$part> {
            self.sim.store.$field.get(id)
        }

        pub fn $all(&self) -> impl ExactSizeIterator<Item = ($id, &$part)> {
            self.sim.store.$field.iter()
        }

        $(pub fn $get_mut(&mut self, id: $id) -> Option<&mut $part> {
            self.sim.store.$field.get_mut(id)
        })?
    )+};
}

/// Declares methods that each apply one command.
macro_rules! commands {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $kind:ty),*) => $command:expr;)+) => {$(
        $(#[$doc])*
        pub fn $name(&mut self, $($argument: $kind),*) {
            self.apply($command);
        }
    )+};
}

impl World {
    /// Moves everything that is not paused on by `dt` seconds: senses, then meters, then brains.
    pub fn tick(&mut self, dt: f32, around: &mut impl Surroundings) {
        self.sim.tick(&self.settings, &mut self.echoes, dt, around);
    }

    /// Keeps posts, paths and memories with the decks that they are on. Call it before the tick.
    #[doc(hidden)]
    pub fn ride_decks(&mut self, ground: &impl Ground) {
        ride_decks(&mut self.sim, ground);
    }

    /// Adds what each mover wants done in this tick to `motions`. Call it after the tick.
    #[doc(hidden)]
    pub fn steer(&mut self, dt: f32, ground: &mut impl Ground, motions: &mut Vec<Motion>) {
        if dt > 0.0 {
            let Simulation { walking, store, shared, .. } = &mut self.sim;
            walking.run(store, shared, dt, ground, motions);
        }
    }

    #[doc(hidden)]
    pub fn apply(&mut self, command: Command) {
        self.orders.extend(Recorder::heeds(&command).then(|| command.clone()));
        command.apply(&mut self.sim, &mut self.settings, &mut self.echoes);
    }

    /// Everything that has happened since this was last called, in order.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.orders.clear();
        self.sim.drain_events()
    }

    /// Adds the last tick to a recording. Call it before anything has moved, and before the events are drained.
    /// A `dt` of 0 adds only what the game has done meanwhile.
    #[doc(hidden)]
    pub fn record(
        &self,
        recorder: &mut Recorder,
        dt: f32,
        around: &mut impl Surroundings,
        path_of: &dyn Fn(PartId) -> String,
    ) {
        recorder.record(&self.sim, &self.orders, dt, around, path_of);
    }

    /// Looks for a way on which a target leaves every guard Unaware. `progress` is given the share that is done.
    #[doc(hidden)]
    pub fn find_ghost_route(
        &self,
        request: &Request,
        level: &mut dyn Level,
        path_of: &dyn Fn(PartId) -> String,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Answer, GhostError> {
        ghost::find((&self.sim, self.settings), request, level, path_of, progress)
    }

    /// Call it before [`drain_events`](Self::drain_events), which drops them for programs that know of none.
    #[doc(hidden)]
    pub fn drain_notices(&mut self) -> impl Iterator<Item = Notice> {
        self.sim.shared.notices.drain(..)
    }

    /// Seconds of play, as the decision logs count them.
    pub fn time(&self) -> f64 {
        self.sim.shared.time
    }

    /// A sensor, an awareness and a brain, joined and tuned, in the default space.
    pub fn add_guard(&mut self, profile: &Profile) -> GuardIds {
        let (sensor, awareness, brain) =
            (self.add_sensor(), self.add_awareness(), self.add_brain());
        self.apply(Command::TuneSensor(sensor, profile.sensor.clone()));
        self.apply(Command::TuneAwareness(awareness, profile.awareness.clone()));
        self.apply(Command::TuneBrain(brain, profile.brain.clone()));
        self.connect_sensor(sensor, Some(awareness));
        self.connect_brain(brain, Some(awareness));
        GuardIds { sensor, awareness, brain }
    }

    pub fn add_sensor(&mut self) -> SensorId {
        self.sim.store.sensors.insert_with_key(|_| Sensor::default())
    }

    pub fn add_awareness(&mut self) -> AwarenessId {
        self.sim.store.awarenesses.insert_with_key(|id| Awareness { id, ..Awareness::default() })
    }

    pub fn add_brain(&mut self) -> BrainId {
        self.sim.store.guards.insert_with_key(|_| Guard::default())
    }

    #[doc(hidden)]
    pub fn add_mover(&mut self) -> MoverId {
        self.sim.store.movers.insert_with_key(|id| Mover { id, ..Mover::default() })
    }

    #[doc(hidden)]
    pub fn add_door(&mut self) -> DoorId {
        self.sim.store.doors.insert(Door::default())
    }

    pub fn add_target(&mut self) -> TargetId {
        self.sim.store.targets.insert(Target::default())
    }

    pub fn add_evidence(&mut self) -> EvidenceId {
        self.sim.store.evidence.insert(Evidence::default())
    }

    commands! {
        fn place_sensor(id: SensorId, place: Place) => Command::Place(PartId::Sensor(id), place);
        /// Makes a sensor feed `awareness` and no other.
        fn connect_sensor(id: SensorId, awareness: Option<AwarenessId>) => Command::ConnectSensor(id, awareness);
        /// Makes a brain act on `awareness`, unless another brain already does.
        fn connect_brain(id: BrainId, awareness: Option<AwarenessId>) => Command::ConnectBrain(id, awareness);
        fn remove_sensor(id: SensorId) => Command::Remove(vec![PartId::Sensor(id)]);
        fn remove_awareness(id: AwarenessId) => Command::Remove(vec![PartId::Awareness(id)]);
        fn remove_brain(id: BrainId) => Command::Remove(vec![PartId::Brain(id)]);
        /// Sensors lose it at once. Guards who do not see it go remember it for as long as they would if it had hidden.
        fn remove_target(id: TargetId) => Command::Remove(vec![PartId::Target(id)]);
        fn remove_evidence(id: EvidenceId) => Command::Remove(vec![PartId::Evidence(id)]);
        /// It is heard in the next tick. One with no radius, or with numbers that are not finite, is no noise.
        fn make_noise(noise: Noise) => Command::MakeNoise(noise);
        /// The guard was hurt from `from`, by a target or by something that only has a `name`.
        fn report_damage(guard: BrainId, attacker: Option<TargetId>, name: Option<Name>, from: Vec3)
            => Command::Damage { guard, attacker, name, from };
        fn report_damage_dealt(id: BrainId, target: TargetId) => Command::DamageDealt(id, target);
        /// Sends the guard to look at a place, as a call would.
        fn investigate(id: BrainId, place: Vec3) => Command::Investigate { guard: id, place, is_urgent: false };
        /// Takes the guard back to Unaware, with empty meters and no memory.
        fn reset(id: BrainId) => Command::Reset(id);
        /// Adds a game's own line to a guard's decision log.
        fn write_log(id: BrainId, note: Note) => Command::WriteLog(id, note);
        /// Sets a replica's one meter, which counts against `target`.
        fn mirror_awareness(id: AwarenessId, value: f32, target: Option<TargetId>)
            => Command::MirrorAwareness(id, value, target);
    }

    /// A guard that changes hands starts afresh, since plans and timers are not sent.
    pub fn hand_over(&mut self, id: BrainId, replica: bool) {
        if let Some(brain) = self.brain(id) {
            self.apply(Command::Place(PartId::Brain(id), Place { replica, ..brain.place }));
        }
    }

    accessors! {
        sensors: SensorId => Sensor, sensor, sensors, sensor_mut;
        awarenesses: AwarenessId => Awareness, awareness, awarenesses;
        targets: TargetId => Target, target, targets, target_mut;
        evidence: EvidenceId => Evidence, evidence, all_evidence, evidence_mut;
    }

    pub fn awareness_mut(&mut self, id: AwarenessId) -> Option<&mut Awareness> {
        self.sim.store.awareness_mut(id)
    }

    pub fn brain(&self, id: BrainId) -> Option<&Brain> {
        self.sim.store.brain(id)
    }

    pub fn brains(&self) -> impl ExactSizeIterator<Item = (BrainId, &Brain)> {
        self.sim.store.guards.iter().map(|(id, guard)| (id, &guard.brain))
    }

    pub fn brain_mut(&mut self, id: BrainId) -> Option<&mut Brain> {
        self.sim.store.brain_mut(id)
    }

    #[doc(hidden)]
    pub fn mover(&self, id: MoverId) -> Option<&Mover> {
        self.sim.store.movers.get(id)
    }

    #[doc(hidden)]
    pub fn doors(&self) -> &slotmap::DenseSlotMap<DoorId, Door> {
        &self.sim.store.doors
    }

    /// The sensor on which a guard's faction is set, and from which it takes its range.
    pub fn first_sensor(&self, brain: BrainId) -> Option<SensorId> {
        self.sim.store.first_sensor(brain)
    }

    /// A guard keeps its faction when it loses its sensors.
    pub fn faction_of(&self, brain: BrainId) -> Name {
        self.sim.store.faction_of(brain).cloned().unwrap_or_else(|| Guard::default().faction.0)
    }

    /// The hiding places that a guard has taken in its search or ambush, in order.
    pub fn spots_taken(&self, brain: BrainId) -> impl Iterator<Item = Vec3> {
        self.sim.shared.claims.spots_of(brain)
    }

    /// The range at which a sensor would see a target as it is now.
    pub fn detection_range(&self, sensor: SensorId, target: TargetId) -> Option<Range> {
        sight::detection_range(&self.sim.store, sensor, target)
    }

    #[doc(hidden)]
    pub fn impression(&self, sensor: SensorId, target: TargetId) -> Option<Impression> {
        sight::impression(&self.sim.store, sensor, target)
    }

    #[doc(hidden)]
    pub fn relations(&self) -> &Relations {
        &self.sim.store.relations
    }

    /// Why a sensor saw a target at its last look, or did not.
    pub fn explain(&self, sensor: SensorId, id: TargetId) -> Explanation {
        sight::explain(&self.sim.store, sensor, id)
    }

    /// One of [`GUARD_FACTS`](facts::GUARD_FACTS), or `None` while the guard does not know it.
    pub fn guard_fact(&self, id: BrainId, key: &str) -> Option<Fact> {
        facts::of_guard(&self.sim.store, id, key)
    }

    /// One of [`FACTION_FACTS`](facts::FACTION_FACTS): the gravest or the latest of what its enabled guards know.
    pub fn faction_fact(&self, faction: &str, key: &str) -> Option<Fact> {
        facts::of_faction(&self.sim.store, faction, key)
    }

    pub fn sample(&self, id: BrainId) -> Option<Sample> {
        report::sample(&self.sim, id)
    }

    pub fn summary(&self, id: BrainId, path: String) -> Option<Summary> {
        report::summary(&self.sim, id, path)
    }

    /// All but the timeline and the blackboard, which the caller keeps.
    pub fn detail(&self, id: BrainId, path: String) -> Option<Detail> {
        report::detail(&self.sim, id, path)
    }

    /// The guard nearest to the player, who is taken to be the target nearest to `viewpoint`.
    pub fn nearest_guard(
        &self,
        space: SpaceId,
        viewpoint: Vec3,
        shown: Option<BrainId>,
    ) -> Option<BrainId> {
        live::nearest_guard(&self.sim.store, space, viewpoint, shown)
    }

    /// The guards around `viewpoint` as of their last looks, with `chosen` in full detail.
    pub fn draw(&self, space: SpaceId, viewpoint: Vec3, chosen: Option<BrainId>) -> Drawing {
        self.draw_in(View::In3D, space, viewpoint, chosen)
    }

    /// The same, for a space that has this `view`.
    pub fn draw_in(
        &self,
        view: View,
        space: SpaceId,
        viewpoint: Vec3,
        chosen: Option<BrainId>,
    ) -> Drawing {
        live::draw(&self.sim, &self.echoes, (space, view), viewpoint, chosen)
    }

    /// Meters, memory, timers, plans and random streams, with the game's own `extra`. Tuning and
    /// positions are the game's to save.
    pub fn save<Extra>(&self, roster: &Roster, extra: Extra) -> Result<Vec<u8>, SaveError>
    where
        Extra: Serialize + DeserializeOwned + PartialEq,
    {
        save::save(&self.sim, roster, extra)
    }

    /// Changes nothing unless the whole save is sound. What differs afterwards is told as events, without barks.
    pub fn load<Extra>(&mut self, bytes: &[u8], roster: &Roster) -> Result<Loaded<Extra>, SaveError>
    where
        Extra: Serialize + DeserializeOwned + PartialEq,
    {
        save::load(&mut self.sim, bytes, roster)
    }

    /// As [`save`](Self::save), with the movers' walks and the `doors` as its `extra`.
    #[doc(hidden)]
    pub fn save_with_walks(
        &self,
        roster: &Roster,
        doors: &[(Name, DoorId)],
        ground: &mut impl Ground,
    ) -> Result<Vec<u8>, SaveError> {
        self.save(roster, Walks::of(&self.sim, roster, doors, ground))
    }

    /// Returns the names in the save that are not in the roster.
    #[doc(hidden)]
    pub fn load_with_walks(
        &mut self,
        bytes: &[u8],
        roster: &Roster,
        doors: &[(Name, DoorId)],
        ground: &mut impl Ground,
    ) -> Result<Vec<Name>, SaveError> {
        let loaded: Loaded<Walks> = self.load(bytes, roster)?;
        loaded.extra.restore(&mut self.sim, roster, doors, ground);
        Ok(loaded.skipped)
    }

    /// Takes one of the path queries that the last tick left over, for moving a guard.
    pub fn take_path_query(&mut self) -> bool {
        self.sim.shared.paths.take()
    }

    /// Asks the next tick to leave this many path queries over, as far as that is fair.
    pub fn reserve_path_queries(&mut self, count: u32) {
        self.sim.shared.paths.wanted_by_movers = count;
    }

    pub fn path_queries_made(&self) -> u32 {
        let budget =
            if self.sim.shared.ticks > 0 { self.settings.paths_per_tick.max(1) } else { 0 };
        budget.saturating_sub(self.sim.shared.paths.left)
    }

    #[deprecated = "a world now behaves the same with any number of sensors"]
    pub fn is_crowd(&self) -> bool {
        self.sensors().len() > 64
    }

    /// With over 64 sensors, keeps quiet for 0.1 s about a meter, unless it becomes empty or full.
    #[deprecated = "ignore the events that you do not need"]
    #[expect(deprecated)]
    pub fn hush_meter(&mut self, id: AwarenessId) {
        if self.is_crowd()
            && let Some(awareness) = self.awareness_mut(id)
        {
            awareness.muted_for = 0.1;
        }
    }
}
