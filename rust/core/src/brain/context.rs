//! What a state may read and use during one turn of its brain.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;
use slotmap::DenseSlotMap;

use super::gaze::{GAZE_DISTANCE, Gaze, Sweep};
use super::plan::{Legs, Plan, STOOP};
use super::travel::{Progress, Travel};
use crate::awareness::{Awareness, Track};
use crate::budget::PathBudget;
use crate::event::{Event, Notice};
use crate::faction::Relations;
use crate::ids::{BrainId, Name, SensorId, SpaceId, TargetId, View};
use crate::log::{Kind, Log, Note};
use crate::rng::Rng;
use crate::search::{Beliefs, Claims};
use crate::sensor::Sensor;
use crate::sight::Explanation;
use crate::space::Pose;
use crate::state::{Aim, MoveReason, Remark, State, Transition};
use crate::surroundings::Surroundings;
use crate::target::Target;
use crate::time::{Clock, Timer};
use crate::tuning::{BrainTuning, Span};
use crate::wording::Point;

/// It does not make the same remark twice within this many seconds.
const REMARK_TIME: f32 = 4.0;
/// However well it is getting on, a clock waits at most this many seconds for a guard to arrive.
pub(super) const LONGEST_FREE_WALK: f32 = 120.0;

/// What all the guards in a world have in common.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shared {
    pub ticks: u64,
    /// Seconds of play, as the decision logs count them.
    pub time: f64,
    pub events: Vec<Event>,
    pub notices: Vec<Notice>,
    pub calls: Vec<Call>,
    pub claims: Claims,
    pub beliefs: Beliefs,
    pub paths: PathBudget,
    /// The guards that want somewhere to flee to in this tick.
    pub pleas: Vec<Plea>,
}

/// Where a guard may flee to, best first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Haven {
    Alarm,
    Ally,
    Away,
}

/// A guard wants the best haven that there is, no better than `best`, from someone at `threat`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plea {
    pub guard: BrainId,
    pub feet: Vec3,
    pub threat: Vec3,
    pub best: Haven,
}

/// An Alert guard, or an alarm, telling allies where to look.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub caller: BrainId,
    pub name: Name,
    pub space: SpaceId,
    pub faction: Name,
    pub from: Vec3,
    pub radius: f32,
    pub target: Option<TargetId>,
    pub place: Vec3,
    /// Everyone hurries to it, and is cautious afterwards.
    pub is_alarm: bool,
}

impl Call {
    /// One that no guard has raised.
    pub fn alarm(space: SpaceId, faction: Name, point: Vec3, radius: f32) -> Self {
        let (caller, name) = (BrainId::default(), "an alarm".into());
        Self {
            caller,
            name,
            space,
            faction,
            from: point,
            radius,
            target: None,
            place: point,
            is_alarm: true,
        }
    }
}

/// What lay behind the last change of state.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub transition: Transition,
    /// The look or the stimulus, when it was not just time passing.
    pub evidence: Option<Note>,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.evidence {
            Some(note) => write!(f, "{}: {note}", self.transition),
            None => write!(f, "{}", self.transition),
        }
    }
}

pub(crate) struct Context<'a> {
    pub id: BrainId,
    pub name: &'a Name,
    pub identity: &'a Name,
    pub faction: &'a Name,
    pub relations: &'a Relations,
    pub space: SpaceId,
    pub state: State,
    pub tuning: &'a BrainTuning,
    pub legs: Legs,
    pub view: View,
    pub clock: Clock,
    pub plan: &'a mut Plan,
    pub log: &'a mut Log,
    pub cause: &'a mut Option<Cause>,
    pub awareness: &'a mut Awareness,
    pub sensors: &'a DenseSlotMap<SensorId, Sensor>,
    pub targets: &'a DenseSlotMap<TargetId, Target>,
    pub shared: &'a mut Shared,
}

/// Reading what the guard has sensed.
impl<'a> Context<'a> {
    /// Whether its meters took in a look in this tick.
    pub fn has_looked(&self) -> bool {
        self.awareness.read_at_tick == self.shared.ticks
    }

    pub fn own_track(&self) -> Option<&Track> {
        self.awareness.track(Some(self.plan.quarry?))
    }

    pub fn sees_quarry(&self) -> bool {
        self.own_track().is_some_and(Track::is_seen)
    }

    pub fn name_of(&self, target: Option<TargetId>) -> Option<Name> {
        Some(self.targets.get(target?)?.name.clone())
    }

    pub fn first_sensor(&self) -> Option<&'a Sensor> {
        self.sensors.get(*self.awareness.sensors.first()?)
    }

    /// The collision layers that it takes to be solid when it picks a hiding place.
    pub fn sight_mask(&self) -> u32 {
        self.first_sensor().map_or(u32::MAX, |sensor| sensor.tuning.mask_hiding(true))
    }

    /// Asks where it is now. One that is nowhere usable is taken to be where it last was.
    pub fn locate(&mut self, around: &mut impl Surroundings) -> Pose {
        let below = Vec3::Y * self.legs.hover.unwrap_or_default();
        let feet = around.feet(self.id).map(|it| Pose { position: it.position - below, ..it });
        self.plan.feet = feet.or(self.plan.feet);
        self.plan.feet.unwrap_or(Pose { position: Vec3::ZERO, forward: Vec3::NEG_Z, up: Vec3::Y })
    }
}

/// Telling the log and the game.
impl Context<'_> {
    pub fn note(&mut self, note: Note) {
        self.log.write(self.shared.time, note);
    }

    /// Logs `note`, and hands it back to be kept as the trigger of a transition.
    pub fn note_trigger(&mut self, note: Note) -> Option<Note> {
        self.note(note.clone());
        Some(note)
    }

    /// Logs the look at `target` that is about to change the state.
    pub fn note_look(&mut self, target: Option<TargetId>) -> Option<Note> {
        let seen = self.targets.get(target?)?;
        let explanation = Explanation::Looked {
            sighting: self.awareness.best_sighting(target?, self.sensors)?.clone(),
            light_source: seen.light_source().cloned(),
            seconds_to_alert: self.awareness.track(target).and_then(Track::seconds_to_full),
        };
        self.note_trigger(Note::Cause(seen.name.clone(), Arc::new(explanation)))
    }

    /// An Unaware guard that is given none shows how it is instead.
    pub fn set_activity(&mut self, activity: Name) {
        if !activity.is_empty() && activity != self.plan.activity {
            self.note(Note::text(Kind::Decision, &format!("pausing to {activity}")));
        }
        let is_idle = activity.is_empty() && self.state == State::Unaware;
        self.show_activity(if is_idle { self.plan.idle_activity() } else { activity });
    }

    pub fn show_activity(&mut self, activity: Name) {
        if activity != self.plan.activity {
            self.plan.activity = activity.clone();
            self.shared.notices.push(Notice::ActivityChanged(self.id, activity));
        }
    }

    pub fn remark(&mut self, remark: Remark) {
        if self.plan.remark.is_none_or(|(last, _)| last != remark) {
            self.plan.remark = Some((remark, Timer::new(REMARK_TIME)));
            self.shared.notices.push(Notice::Remarked(self.id, remark));
        }
    }

    /// Calls the allies within `radius` of `from` to `place`.
    pub fn call(&mut self, from: Vec3, radius: f32, place: Vec3, is_alarm: bool) {
        self.shared.calls.push(Call {
            caller: self.id,
            name: self.name.clone(),
            space: self.space,
            faction: self.faction.clone(),
            from,
            radius,
            target: self.plan.quarry,
            place,
            is_alarm,
        });
        self.shared.events.push(Event::CalledAllies(self.id, place));
        self.note(Note::Calling(place));
    }

    pub fn aim_at(&mut self, quarry: Option<TargetId>) {
        self.plan.quarry = quarry;
        self.awareness.hunted = if self.state == State::Alert { quarry } else { None };
        self.awareness.peers_for = quarry.filter(|_| self.plan.activity == STOOP);
        let target = quarry.filter(|target| self.targets.contains_key(*target));
        if target != self.plan.target {
            self.plan.target = target;
            self.shared.events.push(Event::TargetChanged(self.id, target));
            if let Some(name) = self.name_of(target) {
                self.note(Note::Targeting(name));
            }
        }
    }
}

/// Going and looking.
impl Context<'_> {
    pub fn go(&mut self, reason: MoveReason, to: Vec3) {
        self.set_out(reason, None, to);
    }

    /// Runs to within `radius` of a place.
    pub fn go_for(&mut self, aim: Aim, to: Vec3, radius: f32) {
        self.set_out(aim.reason(), Some(aim), to);
        if let Some(travel) = &mut self.plan.travel {
            travel.radius = radius;
        }
    }

    /// Runs the rest of the way, or else walks it.
    pub fn set_pace(&mut self, runs: bool) {
        if let Some(travel) = &mut self.plan.travel {
            travel.runs = runs;
        }
    }

    fn set_out(&mut self, reason: MoveReason, aim: Option<Aim>, to: Vec3) {
        match &mut self.plan.travel {
            Some(travel) if (travel.reason, travel.aim) == (reason, aim) => {
                if travel.to == to {
                    return;
                }
                travel.redirect(to);
            }
            travel => {
                *travel = Some(Travel { aim, ..Travel::new(reason, to, self.tuning.stuck_time) });
                if let Some(aim) = aim {
                    self.note(Note::text(
                        Kind::Decision,
                        &format!("{aim} at {}", Point(to, self.log.plane)),
                    ));
                // Strolls are frequent and say little, so they would crowd the log.
                } else if !matches!(reason, MoveReason::Wander | MoveReason::Mill) {
                    self.note(Note::Going(reason, to));
                }
            }
        }
        if self.plan.order.is_none() {
            self.shared.events.push(Event::DestinationChanged(self.id, to));
        }
    }

    /// Returns whether it has nowhere left to go, having arrived or got stuck. An order holds its own walk back.
    pub fn check_arrival(&mut self, around: &mut impl Surroundings) -> bool {
        self.check_arrival_in(false, around)
    }

    /// The same, except that getting no further in a queue is not being stuck.
    pub fn check_arrival_in(&mut self, is_queue: bool, around: &mut impl Surroundings) -> bool {
        if let (Some(mut travel), None) = (self.plan.travel, &self.plan.order) {
            let progress = self.check_progress(&mut travel, is_queue, around);
            self.plan.travel = (progress == Progress::Underway).then_some(travel);
        }
        self.plan.travel.is_none()
    }

    /// Runs a `budget` that waits for the guard to arrive, as long as it makes progress. Returns whether it has run out.
    pub fn run_from_arrival(&mut self, free_walk: &mut Timer, budget: &mut Timer) -> bool {
        if !free_walk.run(&mut self.clock) {
            let travel = self.plan.travel.as_mut().filter(|_| self.plan.order.is_none());
            if travel.is_some_and(|it| it.is_making_headway(&mut self.clock)) {
                return false;
            }
            *free_walk = Timer::default();
        }
        budget.run(&mut self.clock)
    }

    pub(super) fn check_progress(
        &mut self,
        travel: &mut Travel,
        is_queue: bool,
        around: &mut impl Surroundings,
    ) -> Progress {
        if !travel.is_check_due(&mut self.clock) {
            return Progress::Underway;
        }
        let (feet, flies) = (self.locate(around).position, self.legs.hover.is_some());
        let progress = travel.check(
            feet,
            flies,
            self.tuning.stuck_time,
            &mut self.plan.heading,
            &mut self.clock,
        );
        if progress == Progress::Stuck && !is_queue {
            self.note(Note::Stuck { at: feet, metres_left: feet.distance(travel.to) });
            self.shared.events.push(Event::Stuck(self.id));
        }
        progress
    }

    /// A random spot that can be walked to, or `None` while it waits its turn for a path query.
    pub fn spot_near(
        &mut self,
        centre: Vec3,
        radius: f32,
        around: &mut impl Surroundings,
    ) -> Option<Vec3> {
        if !around.has_paths(self.space) {
            return Some(self.rng().near(centre, radius));
        }
        if !self.shared.paths.take_for_stroll() {
            self.clock.stay_awake();
            return None;
        }
        let spot = self.rng().near(centre, radius);
        Some(around.path_on(self.space, centre, spot, self.legs.layers).pop().unwrap_or(spot))
    }

    /// A point ahead of it at eye height.
    pub fn ahead(&mut self, around: &mut impl Surroundings) -> Vec3 {
        let feet = self.locate(around).position;
        self.plan.eye_above(feet) + self.plan.heading * GAZE_DISTANCE
    }

    /// Glances to each side while it walks, and turns right round while it stands.
    pub fn look_about(&mut self, around: &mut impl Surroundings) {
        let gaze = self.plan.gaze;
        if self.plan.travel.is_some() {
            if gaze.at.is_some() || !gaze.is_sweeping() {
                self.plan.gaze = Gaze { at: None, sweep: Some(Sweep::GLANCES) };
            }
        } else if gaze.at.is_none() || !gaze.is_sweeping() {
            let about = gaze.at.unwrap_or_else(|| self.ahead(around));
            self.plan.gaze = Gaze { at: Some(about), sweep: Some(Sweep::ALL_ROUND) };
        }
    }

    pub fn rng(&mut self) -> &mut Rng {
        let seed = Rng::seed_of(self.tuning.random_seed, self.identity);
        self.plan.rng.take_if(|rng| rng.seed != seed);
        self.plan.rng.get_or_insert_with(|| Rng::new(seed))
    }

    pub fn random_timer(&mut self, span: Span) -> Timer {
        Timer::new(self.rng().within(span))
    }
}
