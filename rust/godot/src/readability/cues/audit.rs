//! What a guard's cues have and lack.

use godot::prelude::*;
use wary_core::brain::State;

use super::class::StealthCues;
use super::poses;
use super::state::Cue;
use crate::nodes::AnyBrain;
use crate::util::{accepted, may_read, owner_of};

#[godot_api(secondary)]
impl StealthCues {
    /// Whether its [AnimationTree] has a state for `relaxed`, `wary`, `combat` or `searching`, under the name that it is mapped to.
    #[func]
    pub fn has_animation_for(&self, pose: StringName) -> bool {
        let known = State::ALL.map(State::pose).join(", ");
        let state = State::ALL.into_iter().find(|state| pose == state.pose());
        let state = state.ok_or(format!("there is no pose \"{pose}\": use one of {known}"));
        may_read(&self.base())
            && accepted(&self.base(), state).is_some_and(|state| self.can_pose(state))
    }

    /// Whether it has at least one take for a cue, such as `spotted`.
    #[func]
    pub fn has_audio_for(&self, cue: StringName) -> bool {
        accepted(&self.base(), Cue::named(&cue.to_string()))
            .is_some_and(|cue| self.takes(cue).iter_shared().any(|take| take.is_some()))
    }

    /// Whether it has a loop for a state, such as `StealthBrain.UNAWARE`.
    #[func]
    pub fn has_loop_for(&self, state: i64) -> bool {
        self.checked_state(state).is_some_and(|state| self.loop_stream(state).is_some())
    }

    /// Whether it shows at least one node in a state, such as `StealthBrain.SEARCHING`.
    #[func]
    pub fn has_shown_node_for(&self, state: i64) -> bool {
        may_read(&self.base())
            && self.checked_state(state).is_some_and(|state| !self.shown_nodes(state).is_empty())
    }

    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    pub fn get_setup_warnings(&self) -> PackedStringArray {
        if !may_read(&self.base()) {
            return PackedStringArray::new();
        }
        let mut found = Vec::new();
        if owner_of::<AnyBrain>(&self.base()).is_none() {
            found.push("It has nothing to follow. Put it beside a StealthBrain.".to_owned());
        }
        for state in State::ALL {
            let (pose, name) = (state.pose(), self.pose_name(state));
            if !name.is_empty() && self.find_tree().is_some() && !self.can_pose(state) {
                found.push(format!(
                    "The AnimationTree has no state \"{name}\" for the pose {pose}. Add one to its state machine, or set pose_{pose} to another state or to nothing."
                ));
            }
            let paths = self.shown_paths(state);
            let lost =
                paths.iter_shared().filter(|it| !it.is_empty() && self.showable(it).is_none());
            found.extend(lost.map(|path| {
                let state = state.word();
                format!("\"{path}\", to be shown when {state}, is not a node that can be shown. Choose it again.")
            }));
        }
        for cue in Cue::all() {
            let (takes, subtitles) = (self.takes(cue).len(), self.subtitles(cue).len());
            if takes > 0 && subtitles > 1 && takes != subtitles {
                found.push(format!(
                    "The cue {} has {takes} takes but {subtitles} subtitles. Give it one subtitle, or one for each take.",
                    cue.name()
                ));
            }
        }
        if self.voice.chosen.is_some() && self.voice.chosen == self.hum.chosen {
            found.push(
                "Barks and loops would cut each other off. Give each a player of its own.".into(),
            );
        }
        found.iter().map(GString::from).collect()
    }
}

impl StealthCues {
    fn can_pose(&self, state: State) -> bool {
        self.find_tree().is_some_and(|tree| poses::find(&tree, &self.pose_name(state)).is_some())
    }

    fn checked_state(&self, number: i64) -> Option<State> {
        let unknown =
            || format!("there is no state {number}: use a constant such as StealthBrain.ALERT");
        accepted(&self.base(), State::from_number(number).ok_or_else(unknown))
    }
}
