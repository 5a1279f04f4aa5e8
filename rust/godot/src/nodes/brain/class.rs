use std::cell::Cell;

use godot::prelude::*;
use wary_core::brain::{Brain, Condition, Reason, Remark, State};
use wary_core::tuning::{IdleBehavior, NoiseReaction, SensorTuning, TargetChoice, TargetReaction};
use wary_core::{Command, Name, PartId, Surroundings};
use wary_twin::twin;

use super::told::Told;
#[twin]
use crate::nodes::awareness::AwarenessComponent;
use crate::nodes::blackboard::StealthBlackboard;
use crate::nodes::replica::{may_be_told, path_to, target_at};
use crate::nodes::sensor::sensors_of;
use crate::nodes::tuned::tuned_node;
#[twin]
use crate::scenery::StealthRoute;
use crate::util::{
    Twins, accepted, alive, child_of, is_spare, may_read, require_main_thread, show_change,
    to_native, warnings,
};

pub type AnyBrain = Twins<StealthBrain, StealthBrain2D>;

const AHEAD_3D: Vector3 = Vector3::FORWARD;
const AHEAD_2D: Vector2 = Vector2::RIGHT;

wary_core::brain_tunables!(tuned_node! {
    /// An enemy's four states: Unaware, Suspicious, Alert and Searching.
    ///
    /// It acts on its sibling [AwarenessComponent]. It decides where to go and look, and moves nothing itself:
    /// add a [StealthMover], or read [method get_destination] and [method get_look_position] from your own code.
    pub struct StealthBrain(BrainTuning, BrainId): Node {
        route_id: Option<InstanceId>,
        /// What the game has put on its blackboard.
        entries: VarDictionary,
        told: Told,
        /// Whether the core has been told of `asleep`. From then on it is the core that knows.
        has_started: Cell<bool>,
        /// `UNAWARE`, `SUSPICIOUS`, `ALERT` or `SEARCHING`. It is not saved with the scene, and can be set only on a
        /// multiplayer replica, which shows it at the next tick.
        #[var(get = get_state, set = set_state, hint = ENUM, hint_string = "Unaware,Suspicious,Alert,Searching", usage_flags = [EDITOR, READ_ONLY])]
        state: PhantomVar<i64>,
        /// Why the state last changed, as `state_changed` gives it. Synchronise it too, for replicas to have the same barks.
        #[var(get = get_state_reason, set = set_state_reason, usage_flags = [SCRIPT_VARIABLE])]
        state_reason: PhantomVar<StringName>,
        /// The path from here to its target. Synchronise it too, for replicas to know whom it is after.
        #[var(get = get_target_path, set = set_target_path, usage_flags = [SCRIPT_VARIABLE])]
        target_path: PhantomVar<NodePath>,
        /// What it is doing at a [StealthWaypoint], or `stoop`, `cautious`, `asleep` or `knocked_out`, or empty. Synchronise it too, for replicas to do the same.
        #[var(get = get_activity, set = set_activity, usage_flags = [SCRIPT_VARIABLE])]
        activity: PhantomVar<StringName>,
        /// What it has remarked in the last 4 s, or empty. Like `cautious` and `knocked_out`, it can be set only on a replica.
        #[var(get = get_remark, set = set_remark, usage_flags = [SCRIPT_VARIABLE])]
        remark: PhantomVar<StringName>,
        /// Whether it is on edge, as it is for `caution_time` after a scare.
        #[var(get = is_cautious, set = set_cautious, usage_flags = [SCRIPT_VARIABLE])]
        cautious: PhantomVar<bool>,
        /// Whether it is down, from [method knock_out] until [method revive].
        #[var(get = is_knocked_out, set = set_knocked_out, usage_flags = [SCRIPT_VARIABLE])]
        knocked_out: PhantomVar<bool>,
        /// It stays put and sees nothing until a noise, a call, an order or damage wakes it, which clears this.
        #[export]
        #[var(get = is_asleep, set = set_asleep)]
        asleep: PhantomVar<bool>,
        /// What the guard is called in a saved game. Give one to each guard that you spawn; without it, it goes by its node path.
        #[export]
        #[var(set = set_save_id)]
        save_id: GString,
        /// The patrol that it walks while Unaware. Without one it follows `idle_behavior`.
        #[export]
        #[var(get = get_route, set = set_route)]
        route: PhantomVar<Option<Gd<StealthRoute>>>,
    }
    only_3d []
    only_2d []

    impl {
        /// It patrols, holds its post or wanders.
        #[constant]
        const UNAWARE: i64 = State::Unaware as i64;
        /// It has noticed something: it stops, turns and may investigate.
        #[constant]
        const SUSPICIOUS: i64 = State::Suspicious as i64;
        /// It is sure: it calls its allies and goes after its target.
        #[constant]
        const ALERT: i64 = State::Alert as i64;
        /// It has lost its target, and checks hiding places for a limited time.
        #[constant]
        const SEARCHING: i64 = State::Searching as i64;

        /// For `idle_behavior`: stands where it was placed, and goes back there.
        #[constant]
        const IDLE_POST: i64 = IdleBehavior::Post as i64;
        /// For `idle_behavior`: strolls about within `wander_radius`.
        #[constant]
        const IDLE_WANDER: i64 = IdleBehavior::Wander as i64;
        /// For `idle_behavior`: stays put and swings its gaze through `sweep_angle`.
        #[constant]
        const IDLE_SWEEP: i64 = IdleBehavior::Sweep as i64;
        /// For `noise_reaction`: turns and waits, and walks over only for a call, a loud noise or a further noise.
        #[constant]
        const NOISE_HOLD: i64 = NoiseReaction::Hold as i64;
        /// For `noise_reaction`: always walks over after its hold.
        #[constant]
        const NOISE_INVESTIGATE: i64 = NoiseReaction::Investigate as i64;
        /// For `noise_reaction`: runs there at once and mills about.
        #[constant]
        const NOISE_RUSH: i64 = NoiseReaction::Rush as i64;
        /// For `noise_reaction`: only ever turns.
        #[constant]
        const NOISE_WATCH: i64 = NoiseReaction::Watch as i64;
        /// For `target_reaction`: runs to the last known position.
        #[constant]
        const TARGET_CHASE: i64 = TargetReaction::Chase as i64;
        /// For `target_reaction`: hides nearby and waits.
        #[constant]
        const TARGET_AMBUSH: i64 = TargetReaction::Ambush as i64;
        /// For `target_reaction`: stays put, and searches with its gaze alone.
        #[constant]
        const TARGET_STAND: i64 = TargetReaction::Stand as i64;
        /// For `target_reaction`: runs to the nearest [StealthAlarm] and raises it, or else to an ally, or else away.
        #[constant]
        const TARGET_FLEE: i64 = wary_core::tuning::BrainTuning::FLEE;
        /// For `target_choice`: the target whose meter is highest.
        #[constant]
        const CHOOSE_MOST_AWARE: i64 = TargetChoice::MostAware as i64;
        /// For `target_choice`: the nearest that it senses.
        #[constant]
        const CHOOSE_CLOSEST: i64 = TargetChoice::Closest as i64;
        /// For `target_choice`: one target until it has dealt it damage or forgotten it.
        #[constant]
        const CHOOSE_PERSISTENT: i64 = TargetChoice::Persistent as i64;

        /// The state has changed. The reason is `sight`, `noise`, `call`, `order`, `evidence`, `detected`, `reacquired`,
        /// `damage`, `startled`, `lost_sight`, `wait_over`, `search_over`, `calm`, `reset` or `load`.
        #[signal]
        fn state_changed(from: i64, to: i64, reason: StringName);

        /// It has calmed down, or been reset.
        #[signal]
        fn became_unaware();

        /// It has noticed something, or has given up a search.
        #[signal]
        fn became_suspicious();

        /// It is sure that someone is there.
        #[signal]
        fn became_alert();

        /// It has lost its target.
        #[signal]
        fn became_searching();

        /// The pose for its new state: `relaxed`, `wary`, `combat` or `searching`.
        #[signal]
        fn pose_changed(pose: StringName);

        /// What it says on changing state: `all_clear`, `huh`, `giving_up`, `spotted`, `evidence`, `hurt` or `lost_them`.
        #[signal]
        fn barked(cue: StringName);

        /// What it says within a state: `coming` to a call, `checking` a hiding place, `nothing_here`, `unreachable`, or
        /// `again` at a third distraction in a minute.
        #[signal]
        fn remarked(cue: StringName);

        /// It has become cautious, or has stopped being so.
        #[signal]
        fn caution_changed(cautious: bool);

        /// It has been knocked out, or revived.
        #[signal]
        fn knocked_out_changed(knocked_out: bool);

        /// It is no longer `asleep`.
        #[signal]
        fn woke_up();

        /// A guard or a sensor of this faction has found it knocked out. That happens once for each faction.
        #[signal]
        fn body_found(faction: StringName);

        /// It sees its target but cannot get to it, and keeps watch. Throw something, or shoot.
        #[signal]
        fn target_unreachable(target: Option<Gd<Node3D>>);

        /// It has turned to another target, or to none (null).
        #[signal]
        fn target_changed(target: Option<Gd<Node3D>>);

        /// It wants to go somewhere new.
        #[signal]
        fn destination_changed(point: Vector3);

        /// It has called its allies to this point. For a screamer, this is the scream.
        #[signal]
        fn called_allies(point: Vector3);

        /// It is Alert, and sees its target within `strike_range`.
        #[signal]
        fn strike_ready(target: Option<Gd<Node3D>>);

        /// It has made no progress towards its destination for `stuck_time`, and goes on as if it had arrived.
        #[signal]
        fn stuck();

        /// It has got to a marker of its route.
        #[signal]
        fn waypoint_reached(marker: Option<Gd<Node3D>>);

        /// It has begun an activity, or has ended one, when `activity` is empty.
        #[signal]
        fn activity_changed(activity: StringName);

        /// An order from [method go_to] is over. `arrived` is false if it got stuck, could get no nearer, or was cancelled.
        #[signal]
        fn order_finished(arrived: bool);

        #[func]
        fn get_activity(&self) -> StringName {
            self.read(|brain| Some(brain.activity().as_str().into())).unwrap_or_default()
        }

        #[func]
        fn set_activity(&mut self, activity: StringName) {
            self.be_told("activity", |told| told.activity = activity.to_string().into());
        }

        #[func]
        fn get_remark(&self) -> StringName {
            self.read(|brain| Some(brain.remark()?.word())).unwrap_or_default().into()
        }

        #[func]
        fn set_remark(&mut self, remark: StringName) {
            self.be_told("remark", |told| told.remark = Remark::from_word(&remark.to_string()));
        }

        /// Whether it is on edge, as it is for `caution_time` after a scare.
        #[func]
        fn is_cautious(&self) -> bool {
            self.read(|brain| Some(brain.is_cautious())).unwrap_or(false)
        }

        #[func]
        fn set_cautious(&mut self, cautious: bool) {
            self.be_told("cautious", |told| told.is_cautious = cautious);
        }

        /// Whether it is down, from [method knock_out] until [method revive].
        #[func]
        fn is_knocked_out(&self) -> bool {
            self.read(|brain| Some(brain.condition() == Condition::KnockedOut)).unwrap_or(false)
        }

        #[func]
        fn set_knocked_out(&mut self, knocked_out: bool) {
            self.be_told("knocked_out", |told| told.is_knocked_out = knocked_out);
        }

        #[func]
        fn is_asleep(&self) -> bool {
            self.read(|brain| Some(brain.condition() == Condition::Asleep)).unwrap_or(self.told.is_asleep)
        }

        #[func]
        fn set_asleep(&mut self, asleep: bool) {
            self.told.is_asleep = asleep;
            self.member.order(move |runtime, id| runtime.apply(Command::Sleep(id, asleep)));
            self.pass_on();
        }

        /// `UNAWARE`, `SUSPICIOUS`, `ALERT` or `SEARCHING`.
        #[func]
        fn get_state(&self) -> i64 {
            self.current_state() as i64
        }

        #[func]
        fn set_state(&mut self, state: i64) {
            let known = State::from_number(state).ok_or(format!("state cannot be {state}: use 0 to 3"));
            if let Some(state) = accepted(&self.base(), known) {
                self.be_told("state", |told| told.state = Some(state));
            }
        }

        #[func]
        fn get_state_reason(&self) -> StringName {
            self.read(|brain| Some(brain.cause()?.transition.reason.word())).unwrap_or_default().into()
        }

        #[func]
        fn set_state_reason(&mut self, reason: StringName) {
            self.be_told("state_reason", |told| told.reason = Reason::from_word(&reason.to_string()));
        }

        #[func]
        fn get_target_path(&self) -> NodePath {
            path_to(&self.base(), self.get_target().map(Gd::upcast))
        }

        #[func]
        fn set_target_path(&mut self, path: NodePath) {
            self.be_told("target_path", |told| told.target = path.to_string());
        }

        #[func]
        fn set_save_id(&mut self, save_id: GString) {
            self.save_id = save_id;
            self.configure();
        }

        #[func]
        pub fn get_route(&self) -> Option<Gd<StealthRoute>> {
            self.route_id.and_then(alive)
        }

        #[func]
        fn set_route(&mut self, route: Option<Gd<StealthRoute>>) {
            let route = route.map(|route| route.instance_id());
            if std::mem::replace(&mut self.route_id, route) != route {
                self.configure();
                self.member.send(|runtime, id| runtime.apply(Command::RestartRoute(id)));
                show_change(&self.to_gd().upcast());
            }
        }
    }
});

#[twin]
#[godot_api(secondary)]
impl StealthBrain {
    /// The pose for its present state, as `pose_changed` gives it.
    #[func]
    fn get_pose(&self) -> StringName {
        self.current_state().pose().into()
    }

    /// Whom it suspects, hunts or searches for. Null while Unaware, and for a noise of nobody's or evidence.
    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        self.member
            .ask(|runtime, id| runtime.registry().target_node(runtime.world().brain(id)?.target()?))
    }

    /// Whether it wants to go anywhere. It is false once the guard is within 0.5 m, or is stuck.
    #[func]
    fn has_destination(&self) -> bool {
        self.read(Brain::destination).is_some()
    }

    /// The point on the floor where it wants to go, or where it stands if there is none.
    #[func]
    fn get_destination(&self) -> Vector3 {
        let point = self.member.ask(|runtime, id| {
            let destination = runtime.world().brain(id)?.destination();
            destination.or_else(|| Some(runtime.backend_mut().feet(id)?.position))
        });
        point.map_or(Vector3::ZERO, to_native)
    }

    /// The point at which it wants to look. There always is one, and it is never straight above or below the guard.
    #[func]
    fn get_look_position(&self) -> Vector3 {
        let point = self.member.ask(|runtime, id| {
            let feet = runtime.backend_mut().feet(id)?;
            Some(runtime.world().brain(id)?.look_position(&feet))
        });
        point.map_or(AHEAD_3D, to_native)
    }

    /// Whether it wants to run to its destination rather than walk.
    #[func]
    fn is_running(&self) -> bool {
        self.read(|brain| Some(brain.is_running())).unwrap_or(false)
    }

    /// What this guard knows, and whatever the game adds.
    #[func]
    fn get_blackboard(&self) -> Gd<StealthBlackboard> {
        StealthBlackboard::of_guard(&self.base(), self.to_gd().instance_id(), self.entries.clone())
    }

    /// What all the guards of its faction share.
    #[func]
    fn get_faction_blackboard(&self) -> Option<Gd<StealthBlackboard>> {
        require_main_thread().then(|| StealthBlackboard::of_faction(&self.base(), self.faction()))
    }

    /// Whose side the guard is on: the `faction` of its first sensor in the tree, which it keeps if it loses that sensor.
    #[func]
    fn get_faction(&self) -> StringName {
        if may_read(&self.base()) { self.faction().as_str().into() } else { StringName::default() }
    }

    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings(&self.base(), || {
            let guard = self.base().get_parent();
            [
                (
                    guard.as_ref().and_then(child_of::<AwarenessComponent>).is_none(),
                    "It will notice nothing. Add an AwarenessComponent beside it, under the same parent.",
                ),
                (
                    guard.as_ref().is_some_and(|guard| !guard.is_class("Node3D")),
                    "Its parent has no position. Make it a child of the enemy's Node3D.",
                ),
                (
                    is_spare(&self.to_gd()),
                    "Only a guard's first StealthBrain gets its awareness. Remove this one.",
                ),
                (
                    self.get_route()
                        .zip(guard)
                        .is_some_and(|(route, guard)| guard.is_ancestor_of(&route)),
                    "Its route is below the guard, and so moves with it. Move the StealthRoute out into the level.",
                ),
            ]
        })
    }
}

#[twin]
impl StealthBrain {
    fn current_state(&self) -> State {
        self.read(|brain| Some(brain.state())).unwrap_or_default()
    }

    fn faction(&self) -> Name {
        // Games also ask before the guard has entered the tree, when only its nodes know.
        let of_first_sensor =
            || Some(sensors_of(&self.base().get_parent()?).first()?.tuning().faction);
        let known = self.member.ask(|runtime, id| Some(runtime.world().faction_of(id)));
        known.or_else(of_first_sensor).unwrap_or_else(|| SensorTuning::default().faction)
    }

    fn configure(&self) {
        let (tuning, route, save_id) =
            (self.tuning.clone(), self.route_id, self.save_id.to_string());
        self.member.send(move |runtime, id| {
            runtime.apply(Command::TuneBrain(id, tuning));
            runtime.backend_mut().routes.insert(id, route);
            runtime.set_save_id(PartId::Brain(id), save_id.into());
        });
        if self.member.id().is_some() && !self.has_started.replace(true) && self.told.is_asleep {
            self.member.send(|runtime, id| runtime.apply(Command::Sleep(id, true)));
        }
        self.pass_on();
    }

    fn be_told(&mut self, property: &str, change: impl FnOnce(&mut Told)) {
        if may_be_told(&self.base(), property) {
            change(&mut self.told);
            self.pass_on();
        }
    }

    fn pass_on(&self) {
        let (told, node) = (self.told.clone(), self.base().instance_id());
        self.member.order(move |runtime, id| {
            let (state, reason, target) =
                (told.state, told.reason, target_at(node, &told.target, runtime));
            runtime.apply(Command::MirrorBrain { id, state, reason, target });
            runtime.apply(Command::MirrorDemeanour(id, told.demeanour()));
        });
    }

    pub(super) fn read<R>(&self, question: impl FnOnce(&Brain) -> Option<R>) -> Option<R> {
        self.member.ask(|runtime, id| question(runtime.world().brain(id)?))
    }
}
