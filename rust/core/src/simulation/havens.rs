//! Finding an alarm, an ally or a far corner for each guard that flees.

use glam::{Quat, Vec3};

use super::store::Store;
use super::thinking::{stimulate, take_turn};
use crate::brain::context::{Haven, Plea, Shared};
use crate::brain::fleeing::Refuge;
use crate::brain::stimulus::Stimulus;
use crate::ids::SpaceId;
use crate::log::{Kind, Note};
use crate::space::{beside, length, level};
use crate::surroundings::Surroundings;

/// Of the alarms or allies that are nearest in a straight line, this many are compared by path.
const COMPARED: usize = 3;
/// It gives up once this many have been tried.
const MOST_TRIED: usize = 8;
/// It runs no further than this for help, and about this far to get away.
const LONGEST_RUN: f32 = 100.0;
const FLIGHT_DISTANCE: f32 = 15.0;
/// A path that ends further than this from an alarm or an ally does not lead there.
const REACH: f32 = 2.5;
/// A way that comes this near to the threat, and nearer than it is now, counts as this much longer.
const BRUSH: f32 = 2.0;
const DREAD: f32 = 30.0;
/// The ways that it considers, in degrees from straight away.
const WAYS: [f32; 5] = [0.0, 50.0, -50.0, 100.0, -100.0];

/// Those who are not answered ask again in the next tick. An answer counts as one path query.
pub(super) fn answer_pleas(store: &mut Store, shared: &mut Shared, around: &mut impl Surroundings) {
    let mut pleas = std::mem::take(&mut shared.pleas);
    pleas.dedup_by_key(|plea| plea.guard);
    for plea in pleas.drain(..) {
        let brain = &store.guards[plea.guard].brain;
        let runner = Runner {
            plea,
            space: brain.place.stage.unwrap_or_default(),
            layers: brain.legs.layers,
        };
        if around.awaits_paths(runner.space) || !shared.paths.take() {
            shared.paths.hold_back_strolls();
            continue;
        }
        let alarm = if plea.best == Haven::Alarm { runner.alarm(around) } else { None };
        if plea.best == Haven::Alarm && alarm.is_none() && !around.alarms(runner.space).is_empty() {
            let why = format!("no path leads to an alarm within {LONGEST_RUN} m");
            take_turn(store, shared, plea.guard, 0.0, |_, cx| {
                cx.note(Note::text(Kind::Filter, &why))
            });
        }
        let help = alarm
            .or_else(|| if plea.best == Haven::Away { None } else { runner.ally(store, around) });
        let refuge = help.unwrap_or_else(|| runner.away(around));
        stimulate(store, shared, plea.guard, Stimulus::Refuge(refuge));
    }
    shared.pleas = pleas;
}

struct Runner {
    plea: Plea,
    space: SpaceId,
    layers: u32,
}

impl Runner {
    fn alarm(&self, around: &mut impl Surroundings) -> Option<Refuge> {
        let alarms = around.alarms(self.space).into_iter();
        self.nearest(
            alarms.map(|it| Refuge { haven: Haven::Alarm, at: it.at, radius: it.radius }).collect(),
            around,
        )
    }

    /// Neither another civilian nor a camera is any help.
    fn ally(&self, store: &Store, around: &mut impl Surroundings) -> Option<Refuge> {
        let ours = store.faction_of(self.plea.guard)?;
        let allies = store.guards.in_order().filter(|(id, it)| {
            it.brain.is_thinking()
                && it.brain.place.stage == Some(self.space)
                && !it.brain.tuning.is_civilian()
                && !it.brain.tuning.is_mounted()
                && store
                    .faction_of(*id)
                    .is_some_and(|theirs| store.relations.is_allied(ours, theirs))
        });
        let places = allies.filter_map(|(id, _)| around.feet(id));
        let refuges =
            places.map(|it| Refuge { haven: Haven::Ally, at: it.position, radius: 0.0 }).collect();
        self.nearest(refuges, around)
    }

    fn away(&self, around: &mut impl Surroundings) -> Refuge {
        let Plea { feet, threat, .. } = self.plea;
        let away = level(feet - threat).normalize_or(Vec3::X) * FLIGHT_DISTANCE;
        // The middle of the way counts too, or it would run past the threat to get further from it.
        let safety =
            |way: &Vec<Vec3>| way[way.len() - 1].distance(threat) + 2.0 * self.closest_pass(way);
        let ways = WAYS.map(|degrees| {
            self.way_to(feet + Quat::from_rotation_y(degrees.to_radians()) * away, around)
        });
        let best =
            ways.iter().max_by(|a, b| safety(a).total_cmp(&safety(b))).and_then(|it| it.last());
        Refuge { haven: Haven::Away, at: *best.unwrap_or(&feet), radius: 0.0 }
    }

    fn nearest(&self, mut refuges: Vec<Refuge>, around: &mut impl Surroundings) -> Option<Refuge> {
        refuges.sort_by(|a, b| {
            a.at.distance(self.plea.feet).total_cmp(&b.at.distance(self.plea.feet))
        });
        let runs = refuges
            .into_iter()
            .filter(|it| it.at.distance(self.plea.feet) <= LONGEST_RUN)
            .take(MOST_TRIED)
            .filter_map(|refuge| {
                let way = self.way_to(refuge.at, around);
                (way.last()?.distance(refuge.at) <= REACH).then(|| (refuge, self.cost(&way)))
            });
        runs.take(COMPARED).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    fn cost(&self, way: &[Vec3]) -> f32 {
        let room = BRUSH.min(0.9 * self.plea.feet.distance(self.plea.threat));
        length(way) + if self.closest_pass(way) < room { DREAD } else { 0.0 }
    }

    fn closest_pass(&self, way: &[Vec3]) -> f32 {
        let threat = self.plea.threat;
        let gaps = way.windows(2).map(|leg| beside(leg[0], leg[1], threat).distance(threat));
        gaps.reduce(f32::min).unwrap_or(0.0)
    }

    /// It is never empty.
    fn way_to(&self, to: Vec3, around: &mut impl Surroundings) -> Vec<Vec3> {
        let path = if around.has_paths(self.space) {
            around.path_on(self.space, self.plea.feet, to, self.layers)
        } else {
            Vec::new()
        };
        if path.is_empty() { vec![self.plea.feet, to] } else { path }
    }
}
