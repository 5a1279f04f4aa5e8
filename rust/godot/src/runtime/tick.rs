//! The one tick that moves every guard on, after the game's own nodes have moved.

use godot::prelude::*;

use super::{monitors, signals, with};
use crate::convert::alive;
use crate::scene::StageScene;

pub fn drive(mut tree: Gd<SceneTree>) {
    let tree_id = tree.instance_id();
    // A deferred call still runs inside the physics tick, where rays may be cast, with no node bound.
    let tick = Callable::from_fn("wary_tick", move |_| {
        monitors::timed(|| alive(tree_id).into_iter().for_each(run))
    });
    tree.connect(
        "physics_frame",
        &Callable::from_fn("wary_schedule_tick", move |_| tick.call_deferred(&[])),
    );
}

fn run(tree: Gd<SceneTree>) {
    let dt = tree.get_root().map_or(0.0, |root| root.get_physics_process_delta_time()) as f32;
    // Outside the borrow, because adding a node to the tree runs the game's handlers.
    for (stage, viewport) in with(|runtime| runtime.scene.stages_to_build()).unwrap_or_default() {
        if let Some(built) = StageScene::build(viewport) {
            with(|runtime| runtime.scene.add_stage(stage, built));
        }
    }
    let signals = with(|runtime| {
        runtime.check_authority(&tree);
        runtime.scene.begin_tick(dt, runtime.world.is_crowd());
        runtime.world.tick(dt, &mut runtime.scene);
        runtime.scene.end_tick();
        signals::collect(runtime)
    });
    if dt > 0.0 {
        crate::movement::tick(dt);
    }
    if let Some(mut signals) = signals {
        signals.emit();
        with(|runtime| runtime.signals = signals);
    }
}
