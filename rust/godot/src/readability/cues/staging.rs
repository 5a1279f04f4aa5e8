//! Keeps the pose, the loop and the shown nodes in step with the brain's state.

use godot::classes::AnimationTree;
use godot::prelude::*;
use wary_core::PartId;
use wary_core::brain::{Condition, State};

use super::class::StealthCues;
use super::poses;
use super::state::Cue;
use crate::runtime;
use crate::util::{alive, defer};

/// Seconds between looks for an `AnimationTree` that has arrived late or a loop that has run out.
const CHECK_INTERVAL: f32 = 0.1;
/// Looking through the guard for a tree is dearer, so it is done on one check in this many.
const CHECKS_PER_SEARCH: u32 = 10;

const SIGNALS: [&str; 4] = ["state_changed", "activity_changed", "barked", "remarked"];

impl StealthCues {
    /// The state is read as well as listened for, since a load or a new brain changes it before any signal.
    pub(super) fn keep_up(&mut self, dt: f32) {
        let state = self.follow_brain();
        self.staging.since_check += dt;
        let mut is_due = self.staging.is_stale || state != self.staging.state;
        if self.staging.since_check >= CHECK_INTERVAL && state.is_some() {
            let staging = &mut self.staging;
            staging.since_check = 0.0;
            staging.checks = (staging.checks + 1) % CHECKS_PER_SEARCH;
            let has_tree = staging.pose.as_ref().is_some_and(|it| it.0.lookup_validity());
            is_due |= staging.stream.is_some() && !self.hum.is_playing();
            is_due |= !has_tree && staging.checks == 0 && self.find_tree().is_some();
        }
        if is_due {
            stage_soon(self.base().instance_id());
        }
    }

    /// Listens to the nearest brain, and returns the state to show.
    pub(super) fn follow_brain(&mut self) -> Option<State> {
        let found = runtime::with(|runtime| {
            let id = runtime.registry().brain_above(&self.base().get_parent()?)?;
            let node = runtime.registry().link(PartId::Brain(id))?.id;
            let brain = runtime.world().brain(id)?;
            Some((node, (brain.condition() != Condition::KnockedOut).then(|| brain.state())))
        });
        let (brain, state) = found.flatten().unzip();
        if brain != self.staging.brain.as_ref().map(|it| it.0) {
            self.listen_to(brain);
        }
        if self.enabled { state.flatten() } else { None }
    }

    pub(super) fn listen_to(&mut self, brain: Option<InstanceId>) {
        if let Some((old, handlers)) = self.staging.brain.take()
            && let Some(mut old) = alive::<Node>(old)
        {
            SIGNALS.iter().zip(&handlers).for_each(|(name, it)| old.disconnect(*name, it));
        }
        let Some(mut brain) = brain.and_then(alive::<Node>) else { return };
        let (this, id) = (self.to_gd(), self.base().instance_id());
        let speak = move |arguments: &[&Variant]| {
            let cue = arguments.first().and_then(|it| Cue::named(&it.to_string()).ok());
            if let (Some(mut cues), Some(cue)) = (alive::<Self>(id), cue) {
                cues.bind_mut().want_to_bark(cue);
            }
        };
        let handlers = [
            Callable::from_linked_fn("wary_pose", &this, move |_| stage_soon(id)),
            Callable::from_linked_fn("wary_activity", &this, move |_| stage_soon(id)),
            Callable::from_linked_fn("wary_bark", &this, speak),
            Callable::from_linked_fn("wary_remark", &this, speak),
        ];
        for (name, handler) in SIGNALS.iter().zip(&handlers) {
            brain.connect(*name, handler);
        }
        self.staging.brain = Some((brain.instance_id(), handlers));
    }

    /// Its brain's activity, if the tree has a state of that name.
    fn activity_in(&self, tree: Option<InstanceId>) -> Option<StringName> {
        let activity: StringName =
            alive::<Node>(self.staging.brain.as_ref()?.0)?.get("activity").try_to().ok()?;
        Some(activity).filter(|it| {
            !it.is_empty()
                && tree.and_then(alive).is_some_and(|tree| poses::find(&tree, it).is_some())
        })
    }

    /// Every node in any list, and whether it is in the list for `state`.
    fn visibilities(&self, state: Option<State>) -> Vec<(InstanceId, bool)> {
        let shown = state.map(|state| self.shown_nodes(state)).unwrap_or_default();
        let all = State::ALL.into_iter().flat_map(|state| self.shown_nodes(state));
        all.map(|node| (node.instance_id(), shown.contains(&node))).collect()
    }
}

/// Outside the brain's signal, during which a handler could not free the guard.
pub(super) fn stage_soon(id: InstanceId) {
    defer(move || stage(id).unwrap_or_default());
}

/// Decides with the node bound, then acts with it free, since showing a node runs the game's handlers.
fn stage(id: InstanceId) -> Option<()> {
    let mut node = alive::<StealthCues>(id).filter(|it| it.is_inside_tree())?;
    let mut cues = node.bind_mut();
    let state = cues.follow_brain();
    let has_changed = std::mem::take(&mut cues.staging.is_stale) || state != cues.staging.state;
    cues.staging.state = state;

    let tree = cues.find_tree().map(|tree| tree.instance_id());
    let activity = if cues.enabled { cues.activity_in(tree) } else { None };
    let pose = tree.zip(activity.or_else(|| Some(cues.pose_name(state?))));
    let is_new_pose = std::mem::replace(&mut cues.staging.pose, pose.clone()) != pose;
    if state.is_none() && has_changed {
        cues.fall_silent();
    }
    let stream = state.and_then(|state| cues.loop_stream(state));
    let is_new_loop = std::mem::replace(&mut cues.staging.stream, stream.clone()) != stream;
    let owner = (id, cues.is_2d());
    let hum = (is_new_loop || !cues.hum.is_playing()).then(|| cues.hum.switch_to(stream, owner));
    let silence = state.is_none().then(|| cues.voice.switch_to(None, owner));
    let visibilities = if has_changed { cues.visibilities(state) } else { Vec::new() };
    cues.carry_speakers();
    drop(cues);

    if is_new_pose
        && let Some((tree, name)) = pose
        && let Some(tree) = alive::<AnimationTree>(tree)
        && let Some(path) = poses::find(&tree, &name)
    {
        poses::travel(&tree, &path);
    }
    hum.into_iter().chain(silence).for_each(|switch| switch.carry_out());
    for (shown, visible) in visibilities {
        if let Some(mut shown) = alive::<Node>(shown) {
            shown.set("visible", &visible.to_variant());
        }
    }
    Some(())
}
