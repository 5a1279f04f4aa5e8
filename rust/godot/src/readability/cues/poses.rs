//! Finding a state in an `AnimationTree`, however deep its state machine lies, and going to it.

use godot::classes::animation_node_state_machine::StateMachineType;
use godot::classes::{
    AnimationNode, AnimationNodeBlendTree, AnimationNodeStateMachine,
    AnimationNodeStateMachinePlayback, AnimationTree,
};
use godot::prelude::*;

/// The names from the root down to the shallowest state called `name`, which may itself be such a path.
pub fn find(tree: &Gd<AnimationTree>, name: &StringName) -> Option<Vec<String>> {
    let properties = tree.get_property_list();
    let paths = properties.iter_shared().filter_map(|property| {
        let parameter = property.get("name")?.to_string();
        let machine = parameter.strip_prefix("parameters/")?.strip_suffix("playback")?;
        Some(format!("{machine}{name}").split('/').map(String::from).collect::<Vec<_>>())
    });
    let is_state = |path: &Vec<String>| {
        node_at(tree, path).is_some() && machine_at(tree, &path[..path.len() - 1]).is_some()
    };
    paths.filter(is_state).min_by_key(Vec::len)
}

/// Sends every state machine on the way to the state.
pub fn travel(tree: &Gd<AnimationTree>, path: &[String]) {
    let is_group = |depth: &usize| {
        machine_at(tree, &path[..*depth])
            .is_some_and(|it| it.get_state_machine_type() == StateMachineType::GROUPED)
    };
    for depth in (0..path.len()).filter(|depth| !is_group(depth)) {
        let above: String = path[..depth].iter().map(|name| format!("{name}/")).collect();
        let playback = tree.get(&format!("parameters/{above}playback"));
        if let Ok(mut playback) = playback.try_to::<Gd<AnimationNodeStateMachinePlayback>>() {
            // A group is steered by the machine that holds it.
            let groups = (depth + 1..path.len()).take_while(is_group).count();
            let state = path[depth..=depth + groups].join("/");
            if playback.is_playing() || groups > 0 {
                playback.travel(&state);
            } else {
                playback.start(&state);
            }
        }
    }
}

fn machine_at(tree: &Gd<AnimationTree>, path: &[String]) -> Option<Gd<AnimationNodeStateMachine>> {
    node_at(tree, path)?.try_cast().ok()
}

fn node_at(tree: &Gd<AnimationTree>, path: &[String]) -> Option<Gd<AnimationNode>> {
    path.iter().try_fold(tree.get_tree_root()?.upcast::<AnimationNode>(), |node, name| {
        match_class! { node,
            it @ AnimationNodeStateMachine => it.has_node(name).then(|| it.get_node(name))?,
            it @ AnimationNodeBlendTree => it.has_node(name).then(|| it.get_node(name))?,
            _ => None,
        }
    })
}
