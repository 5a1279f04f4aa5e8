use godot::classes::geometry_instance_3d::GiMode;
use godot::prelude::*;
use wary_core::target::Gait;
use wary_core::tuning::GaitSetting;
use wary_core::{Command, PartId};

use super::tuned::tuned_node;
use crate::backend::meshes_in;
use crate::util::warnings;

wary_core::target_tunables!(tuned_node! {
    /// Marks its parent as something that guards notice.
    ///
    /// It takes its height from the parent's collision shapes, measures its gait from the parent's movement and its light
    /// level from the scene's lights, and makes footsteps. The game only has to set `crouching`.
    pub struct StealthTarget(TargetTuning, TargetId): Node3D {
        /// What its parent is called in a saved game. Give one to each target that you spawn; without it, it goes by its node path.
        #[export]
        #[var(set = set_save_id)]
        save_id: GString,
    }

    impl {
        /// Measured from its speed across the floor.
        #[constant]
        const GAIT_AUTO: i64 = GaitSetting::Auto as i64;
        /// Under 0.2 m/s.
        #[constant]
        const GAIT_STILL: i64 = GaitSetting::Still as i64;
        /// Between still and running.
        #[constant]
        const GAIT_WALK: i64 = GaitSetting::Walk as i64;
        /// From `running_speed`.
        #[constant]
        const GAIT_RUN: i64 = GaitSetting::Run as i64;

        #[func]
        fn set_save_id(&mut self, save_id: GString) {
            self.save_id = save_id;
            self.configure();
        }
    }
});

#[godot_api(secondary)]
impl StealthTarget {
    /// How lit it is, from 0 to 1, smoothed over 0.2 s. This is what guards use, and what a light gem should show.
    #[func]
    fn get_light_level(&self) -> f32 {
        let level = self.member.ask(|runtime, id| Some(runtime.world().target(id)?.light_level()));
        level.unwrap_or(self.tuning.light_override.max(0.0))
    }

    /// The gait that guards see now: `GAIT_STILL`, `GAIT_WALK` or `GAIT_RUN`.
    #[func]
    fn get_current_gait(&self) -> i64 {
        let gait = self.member.ask(|runtime, id| Some(runtime.world().target(id)?.gait()));
        match gait.unwrap_or_default() {
            Gait::Still => Self::GAIT_STILL,
            Gait::Walk => Self::GAIT_WALK,
            Gait::Run => Self::GAIT_RUN,
        }
    }

    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings(&self.base(), || {
            [
                (
                    !self.base().get_parent().is_some_and(|parent| parent.is_class("Node3D")),
                    "It marks its parent, which is not a Node3D. Make it a child of the player's body.",
                ),
                (
                    self.misses_baked_light().unwrap_or(false),
                    "Guards count the baked light probes, but no mesh here shows them. Set the meshes' GI Mode to Dynamic.",
                ),
            ]
        })
    }
}

impl StealthTarget {
    fn configure(&self) {
        let (tuning, save_id) = (self.tuning.clone(), self.save_id.to_string());
        self.member.send(move |runtime, id| {
            runtime.apply(Command::TuneTarget(id, tuning));
            runtime.set_save_id(PartId::Target(id), save_id.into());
        });
    }

    fn misses_baked_light(&self) -> Option<bool> {
        let meshes = meshes_in(&self.base().get_parent()?);
        let scene = std::iter::successors(self.base().get_owner(), |it| it.get_owner()).last()?;
        let is_baked = !scene.find_children_ex("*").type_("LightmapGI").done().is_empty();
        Some(
            is_baked
                && !meshes.is_empty()
                && meshes.iter().all(|mesh| mesh.get_gi_mode() != GiMode::DYNAMIC),
        )
    }
}
