//! The class and its properties.

use godot::classes::{AnimationTree, AudioStream, Label, RandomNumberGenerator};
use godot::prelude::*;
use wary_core::tuning::{Limits, Scale};

use super::speaker::{PLAYER_CLASSES, Speaker};
use super::state::{Speech, Staging};
use crate::util::{alive, checked_number, hint_for};

pub const CHORUS_TIME: Scale = Scale { max: 10.0, ..Scale::seconds(10.0) };
const DISTANCE: Limits = Limits::Number(Scale::metres(60.0));

/// Declares the class with a property for each state and cue, all of which take effect when set.
macro_rules! cues_node {
    ($( $([$group:tt])? #[doc = $doc:tt] $name:ident: $kind:ty = $default:expr; )+) => { pastey::paste! {
        /// Shows a guard's state with poses, barks, loops and props, without code. Put it beside the [StealthBrain].
        ///
        /// Everything is optional. It finds the guard's [AnimationTree] and makes audio players unless you choose your own.
        /// When several guards bark at once, only the most urgent and nearest is heard.
        #[derive(GodotClass)]
        #[class(tool, init, base = Node)]
        pub struct StealthCues {
            base: Base<Node>,
            pub(super) staging: Staging,
            pub(super) speech: Speech,
            pub(super) voice: Speaker,
            pub(super) hum: Speaker,
            #[init(val = RandomNumberGenerator::new_gd())]
            pub(super) rng: Gd<RandomNumberGenerator>,
            tree_id: Option<InstanceId>,
            label_id: Option<InstanceId>,
            /// When off, it falls silent, hides its nodes and leaves the [AnimationTree] to the game, as for a death.
            #[export]
            #[var(set)]
            #[init(val = true)]
            pub(super) enabled: bool,
            /// The tree whose state machine holds the poses. If empty, it is the first one below the guard.
            #[export]
            #[var(get, set)]
            animation_tree: PhantomVar<Option<Gd<AnimationTree>>>,
            /// The audio player for barks. If empty, it makes one that follows the guard.
            #[export]
            #[var(get, set, hint = NODE_TYPE, hint_string = PLAYER_CLASSES)]
            bark_player: PhantomVar<Option<Gd<Node>>>,
            /// The audio player for loops. If empty, it makes one that follows the guard.
            #[export]
            #[var(get, set, hint = NODE_TYPE, hint_string = PLAYER_CLASSES)]
            loop_player: PhantomVar<Option<Gd<Node>>>,
            /// Shows each subtitle, and is emptied afterwards. Any number of guards may share one.
            #[export]
            #[var(get, set)]
            subtitle_label: PhantomVar<Option<Gd<Label>>>,
            /// Barks farther than this from the listener or camera have no subtitle. 0 is no limit.
            #[export]
            #[var(set, hint = RANGE, hint_string = hint_for(DISTANCE).as_str())]
            #[init(val = 40.0)]
            pub(super) subtitle_distance: f64,
            /// It skips a bark if a guard nearby began one at least as urgent within this time. 0 always barks.
            #[export]
            #[var(set, hint = RANGE, hint_string = hint_for(Limits::Number(CHORUS_TIME)).as_str())]
            #[init(val = 1.5)]
            pub(super) chorus_time: f64,
            /// How near another guard must be for its bark to stand for both.
            #[export]
            #[var(set, hint = RANGE, hint_string = hint_for(DISTANCE).as_str())]
            #[init(val = 20.0)]
            pub(super) chorus_radius: f64,
            $(
                $(#[export_group(name = $group)])?
                #[doc = $doc]
                #[export]
                #[var(set = [<set_ $name>])]
                #[init(val = $default)]
                pub(super) $name: $kind,
            )+
        }

        #[godot_api]
        impl StealthCues {
            /// It has begun a bark. `stream` is null for a cue that has only subtitles.
            #[signal]
            fn bark_played(cue: StringName, stream: Option<Gd<AudioStream>>);

            /// The words of a bark within `subtitle_distance`, untranslated, and how long to show them.
            #[signal]
            fn subtitle_shown(text: GString, seconds: f32);

            $(
                #[func]
                fn [<set_ $name>](&mut self, value: $kind) {
                    self.$name = value;
                    self.note_change();
                }
            )+

            #[func]
            fn set_enabled(&mut self, enabled: bool) {
                self.enabled = enabled;
                if !enabled {
                    self.fall_silent();
                }
                self.note_change();
            }

            #[func]
            pub(super) fn get_animation_tree(&self) -> Option<Gd<AnimationTree>> {
                self.tree_id.and_then(alive)
            }

            #[func]
            fn set_animation_tree(&mut self, tree: Option<Gd<AnimationTree>>) {
                self.tree_id = tree.map(|it| it.instance_id());
                self.note_change();
            }

            #[func]
            fn get_bark_player(&self) -> Option<Gd<Node>> {
                self.voice.chosen.and_then(alive)
            }

            #[func]
            fn set_bark_player(&mut self, player: Option<Gd<Node>>) {
                self.voice.chosen = self.checked_player("bark_player", player, self.voice.chosen);
                self.note_change();
            }

            #[func]
            fn get_loop_player(&self) -> Option<Gd<Node>> {
                self.hum.chosen.and_then(alive)
            }

            #[func]
            fn set_loop_player(&mut self, player: Option<Gd<Node>>) {
                self.hum.chosen = self.checked_player("loop_player", player, self.hum.chosen);
                self.note_change();
            }

            #[func]
            pub(super) fn get_subtitle_label(&self) -> Option<Gd<Label>> {
                self.label_id.and_then(alive)
            }

            #[func]
            fn set_subtitle_label(&mut self, label: Option<Gd<Label>>) {
                self.label_id = label.map(|it| it.instance_id());
            }

            #[func]
            fn set_subtitle_distance(&mut self, metres: f64) {
                let checked = checked_number(&self.base(), "subtitle_distance", DISTANCE, metres);
                self.subtitle_distance = checked.unwrap_or(self.subtitle_distance);
            }

            #[func]
            fn set_chorus_time(&mut self, seconds: f64) {
                let limits = Limits::Number(CHORUS_TIME);
                let checked = checked_number(&self.base(), "chorus_time", limits, seconds);
                self.chorus_time = checked.unwrap_or(self.chorus_time);
            }

            #[func]
            fn set_chorus_radius(&mut self, metres: f64) {
                let checked = checked_number(&self.base(), "chorus_radius", DISTANCE, metres);
                self.chorus_radius = checked.unwrap_or(self.chorus_radius);
            }
        }
    }};
}

cues_node! {
    ["Poses"]
    /// The state to go to when Unaware, in any of the tree's state machines. Empty leaves the tree alone.
    pose_relaxed: StringName = "relaxed".into();
    /// The state to go to when Suspicious, in any of the tree's state machines. Empty leaves the tree alone.
    pose_wary: StringName = "wary".into();
    /// The state to go to when Alert, in any of the tree's state machines. Empty leaves the tree alone.
    pose_combat: StringName = "combat".into();
    /// The state to go to when Searching, in any of the tree's state machines. Empty leaves the tree alone.
    pose_searching: StringName = "searching".into();
    ["Barks"]
    /// What it may say on calming down to Unaware.
    bark_all_clear: Array<Option<Gd<AudioStream>>> = Array::new();
    /// What it may say on becoming Suspicious.
    bark_huh: Array<Option<Gd<AudioStream>>> = Array::new();
    /// What it may say at the end of a search.
    bark_giving_up: Array<Option<Gd<AudioStream>>> = Array::new();
    /// What it may say on becoming Alert at a target.
    bark_spotted: Array<Option<Gd<AudioStream>>> = Array::new();
    /// What it may say on finding evidence.
    bark_evidence: Array<Option<Gd<AudioStream>>> = Array::new();
    /// What it may say on being hurt.
    bark_hurt: Array<Option<Gd<AudioStream>>> = Array::new();
    /// What it may say on starting to search.
    bark_lost_them: Array<Option<Gd<AudioStream>>> = Array::new();
    /// What it may say on setting out for a call.
    bark_coming: Array<Option<Gd<AudioStream>>> = Array::new();
    /// What it may say as it comes to a hiding place.
    bark_checking: Array<Option<Gd<AudioStream>>> = Array::new();
    /// What it may say on finding a hiding place empty.
    bark_nothing_here: Array<Option<Gd<AudioStream>>> = Array::new();
    /// What it may say when it cannot get to a target that it sees.
    bark_unreachable: Array<Option<Gd<AudioStream>>> = Array::new();
    /// What it may say at a third distraction in a minute.
    bark_again: Array<Option<Gd<AudioStream>>> = Array::new();
    ["Subtitles"]
    /// The words of each take of `bark_all_clear`, in order, or one line for them all.
    subtitle_all_clear: PackedStringArray = PackedArray::new();
    /// The words of each take of `bark_huh`, in order, or one line for them all.
    subtitle_huh: PackedStringArray = PackedArray::new();
    /// The words of each take of `bark_giving_up`, in order, or one line for them all.
    subtitle_giving_up: PackedStringArray = PackedArray::new();
    /// The words of each take of `bark_spotted`, in order, or one line for them all.
    subtitle_spotted: PackedStringArray = PackedArray::new();
    /// The words of each take of `bark_evidence`, in order, or one line for them all.
    subtitle_evidence: PackedStringArray = PackedArray::new();
    /// The words of each take of `bark_hurt`, in order, or one line for them all.
    subtitle_hurt: PackedStringArray = PackedArray::new();
    /// The words of each take of `bark_lost_them`, in order, or one line for them all.
    subtitle_lost_them: PackedStringArray = PackedArray::new();
    /// The words of each take of `bark_coming`, in order, or one line for them all.
    subtitle_coming: PackedStringArray = PackedArray::new();
    /// The words of each take of `bark_checking`, in order, or one line for them all.
    subtitle_checking: PackedStringArray = PackedArray::new();
    /// The words of each take of `bark_nothing_here`, in order, or one line for them all.
    subtitle_nothing_here: PackedStringArray = PackedArray::new();
    /// The words of each take of `bark_unreachable`, in order, or one line for them all.
    subtitle_unreachable: PackedStringArray = PackedArray::new();
    /// The words of each take of `bark_again`, in order, or one line for them all.
    subtitle_again: PackedStringArray = PackedArray::new();
    ["Loops"]
    /// Plays for as long as it is Unaware.
    loop_unaware: Option<Gd<AudioStream>> = None;
    /// Plays for as long as it is Suspicious.
    loop_suspicious: Option<Gd<AudioStream>> = None;
    /// Plays for as long as it is Alert.
    loop_alert: Option<Gd<AudioStream>> = None;
    /// Plays for as long as it is Searching.
    loop_searching: Option<Gd<AudioStream>> = None;
    ["Shown"]
    /// Nodes that are visible while it is Unaware, and hidden in states that do not list them.
    shown_unaware: Array<NodePath> = Array::new();
    /// Nodes that are visible while it is Suspicious, and hidden in states that do not list them.
    shown_suspicious: Array<NodePath> = Array::new();
    /// Nodes that are visible while it is Alert, and hidden in states that do not list them.
    shown_alert: Array<NodePath> = Array::new();
    /// Nodes that are visible while it is Searching, and hidden in states that do not list them.
    shown_searching: Array<NodePath> = Array::new();
}
