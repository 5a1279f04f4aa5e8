//! Falling asleep, being knocked out, and coming round.

use super::caution;
use super::context::Context;
use super::gaze::Gaze;
use super::machine::Machine;
use super::order;
use crate::event::Notice;
use crate::ids::Name;
use crate::log::{Kind, Note};
use crate::state::{Condition, Reason, State};

/// One that is not awake forgets whom it was after, but keeps its post and its place on its route.
pub(super) fn change(to: Condition, machine: &mut Machine, cx: &mut Context) {
    let from = cx.plan.condition;
    if to == from {
        return;
    }
    announce(to, cx);
    cx.note(Note::text(
        Kind::Event,
        match (from, to) {
            (_, Condition::Asleep) => "fell asleep",
            (_, Condition::KnockedOut) => "knocked out",
            (Condition::Asleep, _) => "woke up",
            _ => "revived",
        },
    ));
    if to != Condition::Awake {
        drop_everything(machine, cx);
        machine.idle.enter();
        machine.idle.resting_at = None;
    } else if from == Condition::KnockedOut {
        cx.plan.caution.is_shaken = true;
        caution::calm_down(cx);
    }
    cx.set_activity(Name::new());
}

pub(super) fn wake(machine: &mut Machine, cx: &mut Context) {
    if cx.plan.condition == Condition::Asleep {
        change(Condition::Awake, machine, cx);
    }
}

/// Sets its condition and tells the game, and does no more.
pub(crate) fn announce(to: Condition, cx: &mut Context) {
    let from = std::mem::replace(&mut cx.plan.condition, to);
    if (from == Condition::KnockedOut) != (to == Condition::KnockedOut) {
        cx.shared.notices.push(Notice::KnockedOutChanged(cx.id, to == Condition::KnockedOut));
    } else if (from, to) == (Condition::Asleep, Condition::Awake) {
        cx.shared.notices.push(Notice::WokeUp(cx.id));
    }
}

/// Makes it Unaware without a word, with empty meters and nowhere to go.
pub(super) fn drop_everything(machine: &mut Machine, cx: &mut Context) {
    cx.awareness.forget(|_| true, &mut cx.shared.events);
    if cx.state != State::Unaware {
        machine.change(State::Unaware, Reason::Reset, None, cx);
    }
    cx.plan.travel = None;
    cx.plan.gaze = Gaze::default();
    cx.plan.caution.is_shaken = false;
    order::finish(false, cx);
    caution::set(None, cx);
}

#[cfg(test)]
mod tests {
    use crate::state::State;
    use crate::tests::Scene;
    use crate::{Command, Notice};
    use glam::Vec3;

    #[test]
    fn a_sleeper_sees_nothing_until_a_noise_wakes_it() {
        let mut scene = Scene::new("guard");
        scene.world.apply(Command::Sleep(scene.guard.brain, true));
        scene.level.target = Vec3::NEG_Z;
        assert_eq!(scene.wait(5.0), []);
        let why = scene.world.explain(scene.guard.sensor, scene.target).to_string();
        assert_eq!(why, "Not seen: the guard is asleep.");
        scene.noise(Vec3::Z, 5.0);
        scene.until(State::Alert);
        assert!(scene.notices.contains(&Notice::WokeUp(scene.guard.brain)));
    }

    #[test]
    fn nothing_but_a_revival_rouses_one_that_is_knocked_out() {
        let mut scene = Scene::new("guard");
        scene.level.target = Vec3::NEG_Z;
        scene.until(State::Alert);
        scene.world.apply(Command::KnockOut(scene.guard.brain, true));
        scene.wait(0.05);
        scene.noise(Vec3::Z, 50.0);
        scene.hit_from(Vec3::Z);
        scene.world.apply(Command::Sleep(scene.guard.brain, false));
        assert_eq!((scene.wait(5.0), scene.brain().state()), (Vec::new(), State::Unaware));
        scene.world.apply(Command::KnockOut(scene.guard.brain, false));
        scene.until(State::Alert);
    }
}
