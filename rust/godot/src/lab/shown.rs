//! Asks a guard's scene what it shows and plays.

use godot::classes::{EditorInterface, Engine, PackedScene, ProjectSettings, Script};
use godot::prelude::*;
use wary_core::brain::{BARKS, State, Transition};
use wary_core::profile::Profile;
use wary_lab::audit::{self, Channels, SceneCues};

use crate::nodes::StealthServer;
use crate::util::{below, parts_of};

/// Plain data, so that it can be judged on another thread.
#[derive(Clone, PartialEq)]
pub struct Shown {
    poses: [Option<String>; 4],
    loops: [Option<InstanceId>; 4],
    barks: Vec<&'static str>,
    has_hint: bool,
    has_overlay: bool,
    has_level: bool,
}

impl Shown {
    pub fn of(guard: &Gd<Node>) -> Self {
        let level = top_of(guard);
        let cues = parts_of(guard, "StealthCues");
        let having = |method: &str, argument: Variant| {
            let has = |it: &Gd<Node>| {
                it.clone().call(method, std::slice::from_ref(&argument)).booleanize()
            };
            cues.iter().find(|it| has(it))
        };
        let for_state =
            |what: &str, state: State| format!("{what}_{}", state.word().to_lowercase());
        // A camera has no skeleton, and shows its state with a lamp or the like.
        let pose = |state: State| {
            let animated = having("has_animation_for", state.pose().to_variant());
            let name = animated.map(|it| it.get(&format!("pose_{}", state.pose())).to_string());
            name.or_else(|| {
                let cues = having("has_shown_node_for", (state as i64).to_variant())?;
                let paths: Array<NodePath> = cues.get(&for_state("shown", state)).try_to().ok()?;
                Some(paths.iter_shared().map(|it| it.to_string()).collect::<Vec<_>>().join(" + "))
            })
        };
        let looped = |state: State| {
            having("has_loop_for", (state as i64).to_variant())?
                .get(&for_state("loop", state))
                .object_id()
        };
        let hints = [
            parts_of(guard, "StealthMeter"),
            parts_of(guard, "StealthCone"),
            below(&level, "StealthIndicator"),
        ];
        let has_hint = hints.iter().flatten().any(|it| it.get("visible").booleanize())
            || is_autoloaded("StealthIndicator");
        Self {
            poses: State::ALL.map(pose),
            loops: State::ALL.map(looped),
            barks: BARKS
                .into_iter()
                .filter(|it| having("has_audio_for", it.to_variant()).is_some())
                .collect(),
            has_hint: has_hint && StealthServer::singleton().bind().are_hints_visible(),
            has_overlay: !below(&level, "StealthOverlay").is_empty()
                || is_autoloaded("StealthOverlay"),
            has_level: level != *guard,
        }
    }

    pub fn cues(&self, profile: &Profile) -> SceneCues {
        let channels = |transition: Transition| {
            let (from, to) = (transition.from as usize, transition.to as usize);
            let barks = transition.bark().is_some_and(|bark| self.barks.contains(&bark));
            let animation = self.poses[to].is_some() && self.poses[to] != self.poses[from];
            let audio = barks || self.loops[to] != self.loops[from];
            (transition, Channels { animation, audio, ui: self.has_hint })
        };
        SceneCues {
            poses: self.poses.clone(),
            transitions: audit::transitions(profile).into_iter().map(channels).collect(),
            noises_drawn_by: self.has_overlay.then(|| "A StealthOverlay".into()),
            has_level: self.has_level,
        }
    }
}

/// In the editor it stops at the edited scene, above which are the editor's own nodes.
fn top_of(node: &Gd<Node>) -> Gd<Node> {
    let in_editor = Engine::singleton().is_editor_hint();
    let edited = in_editor.then(|| EditorInterface::singleton().get_edited_scene_root()).flatten();
    let parent = |it: &Gd<Node>| if Some(it) == edited.as_ref() { None } else { it.get_parent() };
    std::iter::successors(Some(node.clone()), parent).last().unwrap_or(node.clone())
}

/// Read from the project's settings, since autoloads are not in the tree while a scene is edited.
fn is_autoloaded(class: &str) -> bool {
    let settings = ProjectSettings::singleton();
    let names = settings
        .get_property_list()
        .iter_shared()
        .map(|it| it.get_or_nil("name").to_string())
        .collect::<Vec<_>>();
    names.iter().filter(|name| name.starts_with("autoload/")).any(|name| {
        let path = settings.get_setting(name).to_string();
        try_load::<Resource>(path.trim_start_matches('*')).is_ok_and(|it| makes(it, class))
    })
}

fn makes(resource: Gd<Resource>, class: &str) -> bool {
    match_class! { resource,
        script @ Script => script.get_instance_base_type() == class,
        scene @ PackedScene => scene.get_state().is_some_and(|state| {
            (0..state.get_node_count()).any(|at| {
                state.get_node_type(at) == class
                    || state.get_node_instance(at).is_some_and(|inner| makes(inner.upcast(), class))
            })
        }),
        _ => false,
    }
}
