//! Answers the core's questions from Godot's scene tree, physics and navigation.

mod body;
mod by_member;
mod figure;
mod members;
mod names;
mod navigation;
mod rays;
mod scenery;
mod solids;
mod stage;
mod surroundings;
mod survey;
mod throng;

use godot::classes::Viewport;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wary_core::Stage;

pub use body::{body_of, bounds_of, feet_of, lone_body_of};
pub use members::Members;
pub use names::Names;
pub use navigation::Navigation;
pub use scenery::Scenery;
pub use solids::Role;
pub use stage::StageScene;

use crate::convert::alive;
use crate::runtime::MemberId;
use crate::settings::Settings;

#[derive(Default)]
pub struct Scene {
    pub members: Members,
    pub scenery: Scenery,
    pub solids: solids::Solids,
    pub settings: Settings,
    stages: Vec<(Stage, StageScene)>,
    /// A viewport that shows each stage, in case it has to be built.
    viewports: FxHashMap<Stage, InstanceId>,
    /// Seconds of physics ticks, paused or not.
    clock: f64,
    dt: f32,
    /// Asked for in this tick, for sight, sound, shadows and cover.
    pub rays: u32,
    /// Those of them that a survey answered without the engine.
    pub rays_spared: u32,
}

impl Scene {
    /// Records the parent and the body that a member now has, or that it has left the tree.
    pub fn settle(
        &mut self,
        member: MemberId,
        parent: Option<&Gd<Node>>,
        body: Option<&Gd<Node>>,
        role: Role,
    ) {
        self.members.settle(
            member,
            parent.map(Gd::instance_id),
            body.and_then(|body| body.clone().try_cast().ok()),
        );
        self.solids.assign(member, body, role);
    }

    pub fn expect_stage(&mut self, stage: Option<Stage>, node: &Node) {
        self.viewports
            .extend(stage.zip(node.get_viewport().map(|viewport| viewport.instance_id())));
    }

    /// Drops the stages that have gone, and lists those that are needed but not built.
    pub fn stages_to_build(&mut self) -> Vec<(Stage, Gd<Viewport>)> {
        self.viewports.extend(self.scenery.take_probe_stages());
        let before = self.stages.len();
        self.stages.retain_mut(|(stage, built)| built.still_shows(*stage));
        if self.stages.len() < before {
            // Another viewport may share the world of one that has gone.
            for node in self.members.nodes_inside().collect::<Vec<_>>() {
                self.expect_stage(crate::convert::stage_of(&node), &node);
            }
        }
        let needed = self
            .viewports
            .drain()
            .filter(|(stage, _)| !self.stages.iter().any(|(built, _)| built == stage));
        needed.filter_map(|(stage, viewport)| Some((stage, alive(viewport)?))).collect()
    }

    pub fn add_stage(&mut self, stage: Stage, built: StageScene) {
        self.stages.push((stage, built));
    }

    pub fn stage(&mut self, stage: Stage) -> Option<&mut StageScene> {
        stage::find(&mut self.stages, stage)
    }

    pub fn begin_tick(&mut self, dt: f32, is_crowd: bool) {
        (self.rays, self.rays_spared) = (0, 0);
        (self.dt, self.clock) = (dt, self.clock + f64::from(dt));
        for (_, stage) in &mut self.stages {
            stage.navigation.refresh(dt);
            if is_crowd {
                stage.survey.open(&stage.sight.node, &self.solids);
            } else {
                stage.survey.forget();
            }
        }
    }

    /// Before any of the game's code runs again.
    pub fn end_tick(&mut self) {
        self.measure_probes();
        self.stages.iter_mut().for_each(|(_, stage)| stage.survey.close());
    }
}
