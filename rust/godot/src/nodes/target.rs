use glam::Vec3;
use godot::classes::geometry_instance_3d::GiMode;
use godot::prelude::*;
use wary_core::target::Gait;
use wary_core::tuning::GaitSetting;
use wary_core::{Command, PartId};
use wary_twin::twin;

use super::tuned::tuned_node;
use crate::backend::body::{body_of, wrong_scale};
use crate::backend::shapes::bounds_of;
use crate::backend::{Marks, is_shade_bright, meshes_in};
use crate::util::{Spatial, Twins, alive, to_vector, warnings};

pub type AnyTarget = Twins<StealthTarget, StealthTarget2D>;

/// Nobody leans further than this out of their collider, in metres.
const FURTHEST_MARK: f32 = 1.2;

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
        marks: Marks,
    }
    only_3d []
    only_2d []

    last {
        #[export_group(name = "Sight Points")]
        /// <<A bone or a leaning camera|In a side view, a node>> to be seen in place of the head's usual point.
        #[export]
        #[var(get = get_head, set = set_head)]
        head: PhantomVar<Option<Gd<Node3D>>>,
        /// The same for the chest, which also decides whether the target is in range and in the cone.<<| From above, it stands for the centre.>>
        #[export]
        #[var(get = get_chest, set = set_chest)]
        chest: PhantomVar<Option<Gd<Node3D>>>,
        /// The same for the feet. Footsteps and the last known position stay at the bottom of the collider.
        #[export]
        #[var(get = get_feet, set = set_feet)]
        feet: PhantomVar<Option<Gd<Node3D>>>,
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

        #[func]
        fn get_head(&self) -> Option<Gd<Node3D>> {
            self.marks.0[0].and_then(alive)
        }

        #[func]
        fn set_head(&mut self, node: Option<Gd<Node3D>>) {
            self.set_mark(0, node);
        }

        #[func]
        fn get_chest(&self) -> Option<Gd<Node3D>> {
            self.marks.0[1].and_then(alive)
        }

        #[func]
        fn set_chest(&mut self, node: Option<Gd<Node3D>>) {
            self.set_mark(1, node);
        }

        #[func]
        fn get_feet(&self) -> Option<Gd<Node3D>> {
            self.marks.0[2].and_then(alive)
        }

        #[func]
        fn set_feet(&mut self, node: Option<Gd<Node3D>>) {
            self.set_mark(2, node);
        }
    }
});

#[twin]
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
        let mut found = warnings(&self.base(), || {
            [
                (
                    !self.base().get_parent().is_some_and(|parent| parent.is_class("Node3D")),
                    "It marks its parent, which is not a Node3D. Make it a child of the player's body.",
                ),
                #[only_3d]
                (
                    self.misses_baked_light().unwrap_or(false),
                    "Guards count the baked light probes, but no mesh here shows them. Set the meshes' GI Mode to Dynamic.",
                ),
                #[only_3d]
                (
                    self.tuning.light_override < 0.0
                        && self.base().is_inside_tree()
                        && is_shade_bright(&self.base()).unwrap_or(false),
                    "Sun and shade both count as fully lit in this level, so shadows hide nobody. Add a StealthExposure and press Calibrate.",
                ),
                (
                    self.has_stray_mark().unwrap_or(false),
                    "Its Head, Chest or Feet is far from its body, so guards will see it where it is not. Use <<a bone or a first-person camera|a node on its sprite>>.",
                ),
            ]
        });
        found.extend(wrong_scale(&self.base()).as_ref().map(GString::from));
        found
    }
}

#[twin]
impl StealthTarget {
    pub fn marks(&self) -> Marks {
        self.marks
    }

    fn set_mark(&mut self, point: usize, node: Option<Gd<Node3D>>) {
        self.marks.0[point] = node.map(|it| it.instance_id());
        self.configure();
    }

    fn configure(&self) {
        // One that has been freed has had its warning.
        let marks = Marks(self.marks.0.map(|id| id.filter(|it| it.lookup_validity())));
        let (tuning, save_id) = (self.tuning.clone(), self.save_id.to_string());
        self.member.send(move |runtime, id| {
            runtime.backend_mut().marks.insert(id, marks);
            runtime.apply(Command::TuneTarget(id, tuning));
            runtime.set_save_id(PartId::Target(id), save_id.into());
        });
    }

    fn has_stray_mark(&self) -> Option<bool> {
        let body = Spatial::inside(body_of(&self.base().get_parent()?).instance_id())?;
        let bounds = bounds_of(&body)?.grow(FURTHEST_MARK);
        Some(
            self.marks
                .offsets(Vec3::ZERO)
                .into_iter()
                .flatten()
                .any(|it| !bounds.contains_point(to_vector(it))),
        )
    }

    #[only_3d]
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
