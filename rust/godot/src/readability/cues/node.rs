//! The node's life in the tree, and reading its properties by state and by cue.

use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationTree, AudioStream, Engine};
use godot::prelude::*;
use wary_core::brain::State;

use super::class::StealthCues;
use super::speaker::is_player;
use super::staging;
use super::state::Cue;
use crate::backend::body::body_of;
use crate::nodes::AnyBrain;
use crate::util::{
    NodeKind, Spatial, accepted, alive, complain, defer, describe, owner_of,
    returns_to_main_thread, show_change,
};

#[godot_api]
impl INode for StealthCues {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
                self.base_mut().set_physics_process_internal(true);
                self.note_change();
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS
                if !returns_to_main_thread(self.base().instance_id()) =>
            {
                let dt = self.base().get_physics_process_delta_time() as f32;
                self.keep_up(dt);
                self.pass_time(dt);
                self.carry_speakers();
            }
            NodeNotification::EXIT_TREE => {
                self.listen_to(None);
                self.fall_silent();
                self.hum.switch_to(None, (self.to_gd().instance_id(), false)).carry_out();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api(secondary)]
impl StealthCues {
    /// Barks a cue, such as `spotted`, as if the brain had. It is heard at the end of the frame, unless it would join a chorus.
    #[func]
    fn bark(&mut self, cue: StringName) {
        let Some(cue) = accepted(&self.base(), Cue::named(&cue.to_string())) else { return };
        if godot::init::is_main_thread() {
            return self.want_to_bark(cue);
        }
        let id = self.base().instance_id();
        defer(move || {
            if let Some(mut cues) = alive::<Self>(id) {
                cues.bind_mut().want_to_bark(cue);
            }
        });
    }
}

impl StealthCues {
    pub(super) fn pose_name(&self, state: State) -> StringName {
        [&self.pose_relaxed, &self.pose_wary, &self.pose_combat, &self.pose_searching]
            [state as usize]
            .clone()
    }

    pub(super) fn loop_stream(&self, state: State) -> Option<Gd<AudioStream>> {
        [&self.loop_unaware, &self.loop_suspicious, &self.loop_alert, &self.loop_searching]
            [state as usize]
            .clone()
    }

    pub(super) fn shown_paths(&self, state: State) -> &Array<NodePath> {
        [&self.shown_unaware, &self.shown_suspicious, &self.shown_alert, &self.shown_searching]
            [state as usize]
    }

    pub(super) fn takes(&self, cue: Cue) -> Array<Option<Gd<AudioStream>>> {
        [
            &self.bark_all_clear,
            &self.bark_huh,
            &self.bark_giving_up,
            &self.bark_spotted,
            &self.bark_evidence,
            &self.bark_hurt,
            &self.bark_lost_them,
            &self.bark_coming,
            &self.bark_checking,
            &self.bark_nothing_here,
            &self.bark_unreachable,
            &self.bark_again,
        ][cue.0]
            .clone()
    }

    pub(super) fn subtitles(&self, cue: Cue) -> PackedStringArray {
        [
            &self.subtitle_all_clear,
            &self.subtitle_huh,
            &self.subtitle_giving_up,
            &self.subtitle_spotted,
            &self.subtitle_evidence,
            &self.subtitle_hurt,
            &self.subtitle_lost_them,
            &self.subtitle_coming,
            &self.subtitle_checking,
            &self.subtitle_nothing_here,
            &self.subtitle_unreachable,
            &self.subtitle_again,
        ][cue.0]
            .clone()
    }

    pub(super) fn shown_nodes(&self, state: State) -> Vec<Gd<Node>> {
        self.shown_paths(state).iter_shared().filter_map(|path| self.showable(&path)).collect()
    }

    pub(super) fn showable(&self, path: &NodePath) -> Option<Gd<Node>> {
        let can_look = self.base().is_inside_tree() || !path.is_absolute();
        let node = can_look.then(|| self.base().get_node_or_null(path))?;
        node.filter(|it| it.has_method("set_visible"))
    }

    pub(super) fn find_tree(&self) -> Option<Gd<AnimationTree>> {
        self.get_animation_tree().or_else(|| {
            let guard = body_of(&owner_of::<AnyBrain>(&self.base())?);
            let trees = guard.find_children_ex("*").type_("AnimationTree").owned(false).done();
            trees.front()?.try_cast().ok()
        })
    }

    /// The body from which its voice comes.
    pub(super) fn mouth(&self) -> Option<Spatial> {
        let parent = self.base().is_inside_tree().then(|| self.base().get_parent())??;
        Spatial::of(&body_of(&parent)).filter(|it| it.position().is_finite())
    }

    pub(super) fn is_2d(&self) -> bool {
        self.mouth().is_some_and(|it| it.is_2d())
    }

    pub(super) fn carry_speakers(&self) {
        self.voice.carry(|| self.mouth());
        self.hum.carry(|| self.mouth());
    }

    pub(super) fn note_change(&mut self) {
        show_change(&self.to_gd().upcast());
        self.staging.is_stale = true;
        if self.base().is_inside_tree() && !Engine::singleton().is_editor_hint() {
            staging::stage_soon(self.base().instance_id());
        }
    }

    /// The id of `player`, or `old` and an error if it cannot play audio.
    pub(super) fn checked_player(
        &self,
        property: &str,
        player: Option<Gd<Node>>,
        old: Option<InstanceId>,
    ) -> Option<InstanceId> {
        let player = player?;
        if is_player(&player) {
            return Some(player.instance_id());
        }
        let given = describe(&player);
        complain(
            &self.base(),
            format!("{property} was given {given}: choose an audio stream player"),
        );
        old
    }
}
