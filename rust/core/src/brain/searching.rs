//! Searching: the last known position, then a few likely places, within a hard budget.

use glam::Vec3;

use super::context::{Context, LONGEST_FREE_WALK};
use super::gaze::{CHEST, Sweep};
use super::{inquiry, stoop};
use crate::carry::Carry;
use crate::event::Notice;
use crate::ids::TargetId;
use crate::log::Note;
use crate::search::belief::Spot;
use crate::search::{
    Belief, CROUCHED_HEAD, Clue, FOUND_SPACING, Finding, Leg, MARKED_SPACING, Purpose, SpotFinder,
    Spread, Wanted,
};
use crate::space::{Ray, SAME_FLOOR, level};
use crate::state::{MoveReason, Reason, Remark};
use crate::surroundings::Surroundings;
use crate::time::Timer;
use crate::tuning::TargetReaction;

/// How long it looks about at each place before going on.
const LOOK: f32 = 1.5;
/// It has checked a place once it has stopped this near to it. It says so from a little further off.
const CHECKED: f32 = 2.0;
const ABOUT_TO_CHECK: f32 = 3.5;
/// It tries another place only with this many seconds left.
const WORTH_GOING: f32 = 1.0;
/// Two or three places fill this many seconds. A longer search has another for each further ten.
const USUAL_SEARCH: f64 = 30.0;
const PER_PLACE: f64 = 10.0;
/// A mark may be this far inside the locker that it stands for.
const DEEPEST_MARK: f32 = 0.55;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Search {
    /// The budget waits for this, which ends when it first reaches the centre.
    pub free_walk: Timer,
    pub budget: Timer,
    /// The centre is kept here, so that a search can outlive the memory that began it.
    pub centre: Vec3,
    pub spots_left: u8,
    /// The place that it is going to or looking at, and how far it has got with that.
    pub visit: Option<(Vec3, Visit)>,
    pub until_next_spot: Timer,
    pub finder: SpotFinder,
    /// The centre is where an alarm or an order has sent it, so it goes there even once the time is up.
    pub is_errand: bool,
}

/// What a search starts from.
#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub place: Vec3,
    pub about: Option<TargetId>,
    /// It has been told of it, and has not sensed it.
    pub is_hearsay: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Visit {
    Going,
    Nearing,
    Looking,
}

impl Search {
    /// The chase may have taken it as near to `centre` as it can get already.
    pub(super) fn enter(centre: Vec3, has_got_there: bool, cx: &mut Context) -> Self {
        let mut search = Self { budget: cx.random_timer(cx.tuning.search_time), ..Self::default() };
        search.restart(Lead { place: centre, about: cx.plan.quarry, is_hearsay: false }, true, cx);
        search.free_walk = Timer::new(if has_got_there { 0.0 } else { LONGEST_FREE_WALK });
        search
    }

    /// The search of one who has come to a call, and has this `budget` left.
    pub(super) fn join(place: Vec3, budget: Timer, cx: &mut Context) -> Self {
        let mut search = Self::from(place, budget);
        search.plan(Lead { place, about: cx.plan.quarry, is_hearsay: true }, cx);
        search
    }

    fn from(centre: Vec3, budget: Timer) -> Self {
        Self { budget, centre, until_next_spot: Timer::new(LOOK), ..Self::default() }
    }

    /// Returns the reason to leave the state, once there is one.
    pub(super) fn step(
        &mut self,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) -> Option<Reason> {
        if self.go_on(cx, around) {
            return Some(Reason::SearchOver);
        }
        stoop::step(self.centre, cx, around);
        cx.look_about(around);
        None
    }

    /// Goes from place to place. Returns whether the time is up.
    pub(super) fn go_on(&mut self, cx: &mut Context, around: &mut impl Surroundings) -> bool {
        let has_stopped = cx.check_arrival(around);
        self.is_errand &= !has_stopped;
        if cx.run_from_arrival(&mut self.free_walk, &mut self.budget) {
            return true;
        }
        self.check_place(has_stopped, cx, around);
        let is_ready = has_stopped && (self.spots_left > 0 || self.visit.is_some());
        if self.until_next_spot.run_while(is_ready, &mut cx.clock) {
            if self.visit.take().is_some() {
                cx.remark(Remark::NothingHere);
            }
            if self.spots_left > 0 {
                self.go_to_next_spot(cx, around);
            }
        }
        false
    }

    pub(super) fn carry(&mut self, carry: Carry) {
        carry.points(self.visit.as_mut().map(|it| &mut it.0).into_iter().chain([&mut self.centre]));
    }

    pub(super) fn exit(&self, cx: &mut Context) {
        cx.shared.claims.release_spots(cx.id);
        cx.shared.beliefs.leave(cx.id);
    }

    /// Starts the plan again from a new lead. The budget runs on, or starts now.
    pub(super) fn restart(&mut self, lead: Lead, runs: bool, cx: &mut Context) {
        *self = Self::from(lead.place, self.budget);
        if cx.tuning.target_reaction == TargetReaction::Stand {
            return cx.plan.gaze.keep_sweeping(Some(lead.place + CHEST), Sweep::GLANCES);
        }
        self.plan(lead, cx);
        cx.go(MoveReason::LastKnown, lead.place);
        cx.set_pace(runs);
    }

    fn plan(&mut self, Lead { place, about, is_hearsay }: Lead, cx: &mut Context) {
        let more = ((self.budget.seconds_left(cx.clock.now) - USUAL_SEARCH) / PER_PLACE).ceil();
        self.spots_left = (2 + u8::from(cx.rng().coin())).saturating_add(more as u8);
        let (track, oldest_call) = (cx.awareness.track(about), cx.tuning.lose_sight_time);
        let age = track.and_then(|it| it.memory).map_or(oldest_call, |it| it.age);
        let clue = Clue {
            about,
            place,
            heading: track.filter(|_| about.is_some()).map_or(Vec3::ZERO, |it| it.heading),
            // A caller's own clue has a heading, and must not be taken for the older one.
            age: if is_hearsay { age + oldest_call } else { age },
        };
        let belief = Belief::new(
            cx.space,
            cx.faction.clone(),
            cx.legs.layers,
            cx.tuning.search_radius,
            clue,
        );
        cx.shared.beliefs.join(cx.id, belief, cx.relations);
    }

    fn check_place(&mut self, has_stopped: bool, cx: &mut Context, around: &mut impl Surroundings) {
        let Some((place, visit)) = self.visit.filter(|it| it.1 != Visit::Looking) else { return };
        let feet = if has_stopped { Some(cx.locate(around)) } else { cx.plan.feet };
        let gap = feet.map(|it| place - it.position).filter(|gap| gap.y.abs() <= SAME_FLOOR);
        let is_within = |metres| gap.is_some_and(|gap| level(gap).length() <= metres);
        if visit == Visit::Going && is_within(ABOUT_TO_CHECK) {
            self.visit = Some((place, Visit::Nearing));
            cx.remark(Remark::Checking);
        }
        if has_stopped {
            let is_there = is_within(CHECKED)
                && feet.is_some_and(|it| !is_walled_off(it.position, place, cx, around));
            self.visit = is_there.then_some((place, Visit::Looking));
        }
        if has_stopped && self.visit.is_some() {
            cx.shared.notices.push(Notice::PlaceChecked(cx.id, cx.space, place));
            if let Some(belief) = cx.shared.beliefs.of(cx.id) {
                belief.visit(place);
            }
        }
    }

    fn go_to_next_spot(&mut self, cx: &mut Context, around: &mut impl Surroundings) {
        let feet = cx.locate(around).position;
        let finding = self
            .likeliest_place(feet, cx, around)
            .unwrap_or_else(|| self.place_in_spiral(feet, cx, around));
        match finding {
            Finding::StillLooking => {
                cx.shared.paths.hold_back_strolls();
                cx.clock.stay_awake();
            }
            Finding::Nothing => {
                self.spots_left = 0;
                cx.note(Note::NoCover);
            }
            Finding::Spot(spot) => {
                self.spots_left -= 1;
                self.until_next_spot = Timer::new(LOOK);
                self.visit = Some((spot, Visit::Going));
                cx.shared.claims.take_spot(cx.id, cx.space, spot);
                inquiry::withdraw(cx);
                cx.go(MoveReason::Cover, spot);
            }
        }
    }

    /// `None` where there is no mesh for a belief to spread on.
    fn likeliest_place(
        &self,
        feet: Vec3,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) -> Option<Finding> {
        let belief = cx.shared.beliefs.of(cx.id).filter(|it| it.spread != Spread::Nowhere)?;
        if !belief.is_ready() {
            return Some(Finding::StillLooking);
        }
        let seconds =
            self.budget.seconds_left(cx.clock.now) as f32 - LOOK * f32::from(self.spots_left - 1);
        let metres_left = seconds.max(WORTH_GOING) * cx.legs.walk_speed;
        let leg = Leg { guard: cx.id, from: feet, metres_left, places_left: self.spots_left };
        // The game may have switched a mark off since the belief spread.
        let (marks, claims) = (around.marked_cover(cx.space), &cx.shared.claims);
        let is_free = |Spot { cell, is_marked, .. }: &Spot| match is_marked {
            true => {
                marks.iter().any(|it| it.distance(cell.point) <= MARKED_SPACING)
                    && !claims.is_taken(cx.space, cell.point, MARKED_SPACING)
            }
            false => !claims.is_taken(cx.space, cell.point, FOUND_SPACING),
        };
        Some(belief.take_place(&leg, is_free).map_or(Finding::Nothing, Finding::Spot))
    }

    fn place_in_spiral(
        &mut self,
        feet: Vec3,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) -> Finding {
        let wanted = Wanted {
            space: cx.space,
            centre: self.centre,
            radius: cx.tuning.search_radius,
            hidden_from: self.centre,
            height: CROUCHED_HEAD,
            mask: cx.sight_mask(),
            layers: cx.legs.layers,
            nearest_to: feet,
            purpose: Purpose::Search,
            claims: &cx.shared.claims,
        };
        self.finder.find(&wanted, &mut cx.shared.paths, around)
    }
}

fn is_walled_off(feet: Vec3, place: Vec3, cx: &Context, around: &mut impl Surroundings) -> bool {
    let front = place.move_towards(feet, DEEPEST_MARK);
    let ray = Ray::new(cx.space, feet + CHEST, front + CHEST, around.solid_mask(cx.id));
    front != feet && around.obstacle(&ray).is_some()
}

#[cfg(test)]
mod tests {
    use crate::state::State;
    use crate::tests::Scene;
    use glam::Vec3;

    #[test]
    fn a_noise_moves_the_search_but_does_not_lengthen_it() {
        let seconds = [false, true].map(|is_noisy| {
            let mut scene = Scene::new("guard");
            scene.hit_from(Vec3::Z * 9.0);
            scene.until(State::Searching);
            scene.wait(10.0);
            if is_noisy {
                scene.noise(Vec3::X * 5.0, 30.0);
            }
            scene.wait(0.1);
            assert_eq!(scene.brain().destination() == Some(Vec3::X * 5.0), is_noisy);
            scene.until(State::Suspicious)
        });
        assert_eq!(seconds[0], seconds[1]);
    }
}
