//! What is needed to ask questions of one `World3D`.

use godot::classes::Viewport;
use godot::prelude::*;
use wary_core::Stage;

use super::navigation::Navigation;
use super::rays::Caster;
use super::survey::Survey;
use crate::convert::stage_of;

pub struct StageScene {
    pub navigation: Navigation,
    pub(super) sight: Caster,
    /// For sensors whose sight other characters block.
    pub(super) strict_sight: Caster,
    /// It starts at the lamp, and passes out of any housing around the bulb as the lamp's light does.
    pub(super) shadows: Caster,
    pub(super) survey: Survey,
}

impl StageScene {
    pub fn build(viewport: Gd<Viewport>) -> Option<Self> {
        let navigation = Navigation::new(
            viewport.is_inside_tree().then(|| viewport.find_world_3d())??.get_navigation_map(),
        );
        let mut parent = viewport.upcast::<Node>();
        Some(Self {
            navigation,
            sight: Caster::new(&mut parent, "WarySight", true),
            strict_sight: Caster::new(&mut parent, "WaryStrictSight", true),
            shadows: Caster::new(&mut parent, "WaryShadows", false),
            survey: Survey::default(),
        })
    }

    /// Where the last sight ray was stopped.
    pub fn last_sight_hit(&self) -> Option<glam::Vec3> {
        self.sight.last_hit()
    }

    /// Whether its rays are still cast in `stage`. If not, what is left of it is freed.
    pub(super) fn still_shows(&mut self, stage: Stage) -> bool {
        let casters = [&mut self.sight.node, &mut self.strict_sight.node, &mut self.shadows.node];
        let intact = casters.iter().all(|node| node.is_instance_valid());
        let shows = intact && casters[0].is_inside_tree() && stage_of(casters[0]) == Some(stage);
        if !shows {
            casters
                .into_iter()
                .filter(|node| node.is_instance_valid())
                .for_each(|node| node.queue_free());
        }
        shows
    }
}

pub(super) fn find(stages: &mut [(Stage, StageScene)], wanted: Stage) -> Option<&mut StageScene> {
    stages.iter_mut().find(|(stage, _)| *stage == wanted).map(|(_, built)| built)
}
