//! Everything that happens to a guard other than seeing a target.

use glam::Vec3;

use super::context::{Call, Context};
use super::fleeing::Refuge;
use super::gaze::CHEST;
use super::machine::{Active, Machine};
use super::plan::Plan;
use super::searching::Lead;
use super::suspicious::Urge;
use super::{caution, condition, inquiry, order};
use crate::hearing::HeardNoise;
use crate::ids::{Name, TargetId};
use crate::log::{Kind, NoiseNote, Note};
use crate::search::SAME_SPOT;
use crate::state::{Condition, Reason, Remark, State};
use crate::time::Timer;
use crate::tuning::TargetReaction;

/// What a replica has been told by the authority.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mirror {
    pub state: Option<State>,
    pub reason: Option<Reason>,
    pub target: Option<TargetId>,
    /// Whether it has shown any state that it was told. The first is old news, and gets no bark.
    pub(crate) has_caught_up: bool,
}

/// What else a replica has been told.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demeanour {
    pub activity: Name,
    pub remark: Option<Remark>,
    pub is_cautious: bool,
    pub condition: Condition,
}

pub(crate) enum Stimulus<'a> {
    /// A noise that is late goes with the place at which its maker has been sensed since.
    Noise(&'a HeardNoise, Option<Vec3>),
    /// A call that is within reach and [is news](is_news).
    Call(&'a Call),
    Evidence {
        name: Name,
        place: Vec3,
        alerts: bool,
    },
    Order {
        place: Vec3,
        is_urgent: bool,
    },
    GoTo {
        to: Vec3,
        runs: bool,
    },
    CancelOrder,
    /// The attacker is a target, or else only a name for the log.
    Damage {
        attacker: Option<TargetId>,
        name: Option<Name>,
        from: Vec3,
    },
    DealtDamage(TargetId),
    /// A target that it sees has been knocked out or removed.
    Fall(TargetId),
    /// The answer to its plea.
    Refuge(Refuge),
    Condition(Condition),
    /// It becomes as it was when first placed, with its post wherever it next finds itself.
    Reset,
    /// It shows what the authority has decided, as if it had decided it here.
    Authority(Mirror, Demeanour),
}

/// Something that asks for a look, but leaves doubt.
struct Hint {
    target: Option<TargetId>,
    place: Vec3,
    look_at: Vec3,
    urge: Urge,
    /// It runs there at once.
    is_urgent: bool,
    reason: Reason,
    note: Note,
}

pub(crate) fn react(stimulus: Stimulus, machine: &mut Machine, cx: &mut Context) {
    let strong = |target, place, reason, note| Hint {
        target,
        place,
        look_at: place + CHEST,
        urge: Urge::Strong,
        is_urgent: false,
        reason,
        note,
    };
    if matches!(
        stimulus,
        Stimulus::Noise(..)
            | Stimulus::Call(_)
            | Stimulus::Order { .. }
            | Stimulus::GoTo { .. }
            | Stimulus::Damage { .. }
    ) {
        condition::wake(machine, cx);
    }
    match stimulus {
        Stimulus::Noise(heard, newer) => hear(heard, newer, machine, cx),
        Stimulus::Call(call) => {
            let note = Note::CalledBy(call.name.clone(), call.place);
            let hint = strong(call.target, call.place, Reason::Call, note);
            cx.plan.caution.is_shaken |= call.is_alarm;
            let is_urgent = call.is_alarm || cx.tuning.hurries;
            take_hint(Hint { urge: Urge::Call, is_urgent, ..hint }, machine, cx);
        }
        Stimulus::Order { place, is_urgent } => {
            let hint = strong(None, place, Reason::Order, Note::Ordered(place));
            take_hint(Hint { urge: Urge::Call, is_urgent, ..hint }, machine, cx);
        }
        Stimulus::GoTo { to, runs } => order::give(to, runs, cx),
        Stimulus::CancelOrder => order::finish(false, cx),
        Stimulus::Evidence { name, place, .. }
            if cx.plan.fallen.is_some_and(|(spot, _)| spot.distance(place) <= SAME_SPOT) =>
        {
            cx.note(Note::text(
                Kind::Filter,
                &format!("ignoring {name}: I saw my target fall there"),
            ))
        }
        Stimulus::Evidence { name, place, alerts: false } => {
            take_hint(strong(None, place, Reason::Evidence, Note::Found(name)), machine, cx);
        }
        Stimulus::Evidence { name, place, alerts: true } => {
            let trigger = cx.note_trigger(Note::Found(name));
            // A guard on somebody's heels has better to do than to stop at a body.
            if cx.state != State::Alert || cx.plan.quarry.is_none() {
                machine.alarm(None, place, Reason::Evidence, trigger, cx);
            }
        }
        Stimulus::Damage { attacker, name, from } => {
            let trigger = cx.note_trigger(Note::Hit(cx.name_of(attacker).or(name)));
            if attacker.is_some() || cx.state != State::Alert {
                machine.alarm(attacker, from, Reason::Damage, trigger, cx);
            }
        }
        Stimulus::DealtDamage(target) => {
            if let Some(name) = cx.name_of(Some(target)) {
                cx.plan.done_with = Some(target);
                cx.note(Note::DealtDamage(name));
            }
        }
        Stimulus::Fall(target) => machine.see_fall(target, cx),
        Stimulus::Refuge(refuge) => {
            if let Active::Alert(hunt) = &mut machine.active
                && let Some(flight) = &mut hunt.flight
            {
                flight.run_to(refuge, hunt.place, cx);
            }
        }
        Stimulus::Condition(to) => condition::change(to, machine, cx),
        Stimulus::Reset => {
            condition::announce(Condition::Awake, cx);
            condition::drop_everything(machine, cx);
            cx.set_activity(Name::default());
            *machine = Machine::default();
            *cx.plan = Plan::default();
        }
        Stimulus::Authority(mirror, demeanour) => {
            show(mirror, machine, cx);
            show_demeanour(demeanour, mirror.has_caught_up, cx);
        }
    }
}

/// Whether an ally's call tells the guard anything. An Alert one wants to hear only of its own quarry.
pub(crate) fn is_news(call: &Call, cx: &Context) -> bool {
    let is_about_mine = call.target.is_some() && call.target == cx.plan.quarry;
    call.caller != cx.id
        && cx.relations.is_allied(cx.faction, &call.faction)
        && (cx.state != State::Alert || is_about_mine)
}

fn hear(heard: &HeardNoise, newer: Option<Vec3>, machine: &mut Machine, cx: &mut Context) {
    let HeardNoise { noise, arrives_from } = heard;
    let is_loud = noise.radius >= cx.tuning.loud_radius;
    let is_distraction = matches!(cx.state, State::Unaware | State::Suspicious);
    let is_one_too_many = is_distraction && caution::count_noise(cx);
    if let Some((spot, _)) = cx.plan.dismissed
        && !(is_loud || is_one_too_many || noise.target.is_some() || cx.plan.is_cautious())
        && spot.distance(noise.origin) <= SAME_SPOT
    {
        return cx.note(Note::IgnoredNoise(spot));
    }
    let note = Note::Heard(Box::new(NoiseNote {
        kind: noise.kind.clone(),
        maker: cx.name_of(noise.target),
        radius: noise.radius,
        at: noise.origin,
    }));
    let (mut place, look_at) = newer.map_or((noise.origin, *arrives_from), |it| (it, it + CHEST));
    if cx.tuning.startles && cx.state != State::Alert {
        if cx.tuning.target_reaction == TargetReaction::Ambush {
            place = noise.target.and_then(|maker| cx.targets.get(maker)?.feet()).unwrap_or(place);
        }
        let trigger = cx.note_trigger(note);
        return machine.alarm(noise.target, place, Reason::Startled, trigger, cx);
    }
    let urge = if is_loud { Urge::Strong } else { Urge::QuietNoise };
    let (target, is_urgent) = (noise.target, is_loud && cx.tuning.hurries);
    take_hint(
        Hint { target, place, look_at, urge, is_urgent, reason: Reason::Noise, note },
        machine,
        cx,
    );
}

fn take_hint(hint: Hint, machine: &mut Machine, cx: &mut Context) {
    let trigger = cx.note_trigger(hint.note);
    cx.awareness.suspect(hint.target, hint.place, &mut cx.shared.events);
    if matches!(cx.state, State::Unaware | State::Suspicious) && !cx.sees_quarry() {
        cx.aim_at(hint.target.or(cx.plan.quarry));
    }
    if cx.state == State::Unaware {
        machine.become_suspicious(hint.reason, trigger, cx);
    }
    match &mut machine.active {
        Active::Unaware => {}
        Active::Suspicious(suspicion) => {
            suspicion.attend(hint.place, hint.look_at, hint.urge, hint.is_urgent, cx)
        }
        Active::Searching(search) => {
            let is_about_mine = hint.target.is_some() && hint.target == cx.plan.quarry;
            // Colleagues who are not needed at a stone go on with their search.
            if is_about_mine || hint.urge != Urge::QuietNoise || inquiry::take_turn(hint.place, cx)
            {
                let is_hearsay = hint.urge == Urge::Call;
                let lead = Lead { place: hint.place, about: hint.target, is_hearsay };
                search.restart(lead, is_about_mine || hint.is_urgent, cx);
                search.is_errand = is_hearsay && !is_about_mine && cx.plan.travel.is_some();
                if search.is_errand {
                    cx.remark(Remark::Coming);
                }
            }
        }
        Active::Alert(hunt) => {
            let is_about_mine = cx.plan.quarry.is_none() || hint.target == cx.plan.quarry;
            // An ambusher learns where its target is once, and then waits.
            if is_about_mine && hunt.ambush.is_none() {
                hunt.place = hint.place;
            }
        }
    }
}

fn show(mirror: Mirror, machine: &mut Machine, cx: &mut Context) {
    let Some(state) = mirror.state else { return };
    cx.plan.travel = None;
    order::finish(false, cx);
    cx.plan.quarry = if state == State::Unaware { None } else { mirror.target };
    if state != cx.state {
        let reason = match mirror.reason {
            _ if !mirror.has_caught_up => Reason::Load,
            Some(told) if told.can_lead_to(state) => told,
            _ => Reason::usual(cx.state, state),
        };
        machine.change(state, reason, None, cx);
    }
    cx.aim_at(cx.plan.quarry);
}

/// A remark that was made before the replica `has_caught_up` is old news.
fn show_demeanour(told: Demeanour, has_caught_up: bool, cx: &mut Context) {
    condition::announce(told.condition, cx);
    caution::set(told.is_cautious.then(Timer::default), cx);
    cx.show_activity(told.activity);
    match told.remark {
        Some(remark) if has_caught_up => cx.remark(remark),
        remark => cx.plan.remark = remark.map(|it| (it, Timer::default())),
    }
}

#[cfg(test)]
mod tests {
    use crate::profile::Profile;
    use crate::state::State;
    use crate::tests::Scene;
    use glam::Vec3;

    #[test]
    fn a_call_makes_allies_suspicious_and_means_nothing_to_others() {
        let mut scene = Scene::new("guard");
        let [ally, stranger] = [(); 2].map(|()| scene.world.add_guard(&Profile::default()));
        scene.world.sensor_mut(stranger.sensor).unwrap().tuning.faction = "police".into();
        scene.hit_from(Vec3::Z * 9.0);
        scene.wait(0.1);
        assert_eq!(
            [ally, stranger].map(|it| scene.world.brain(it.brain).unwrap().state()),
            [State::Suspicious, State::Unaware]
        );
    }
}
