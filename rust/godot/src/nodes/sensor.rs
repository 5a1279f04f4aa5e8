use godot::classes::Engine;
use godot::prelude::*;
use wary_core::tuning::{Limits, Value};
use wary_core::{Command, Pose, SensorId, TargetId, View};
use wary_twin::twin;

#[twin]
use super::noise::StealthNoise;
use super::tuned::{Tuned, tuned_node};
use crate::backend::body::{body_of, lone_body_of, wrong_scale};
use crate::backend::shapes::bounds_of;
use crate::backend::{Facing, FacingMode};
use crate::runtime::Runtime;
use crate::util::{
    NodeKind, Spatial, Twins, accepted, alive, arguments, below, describe, from_vector,
    guard_above, hint_for, may_read, parts_of, pose_of, show_change, view_of, warnings,
};

pub type AnySensor = Twins<PerceptionSensor, PerceptionSensor2D>;

/// Lower than this, a sensor sees the floor and little else.
const FLOOR_LEVEL: f32 = 0.15;
const MODE: Limits = Limits::Choice(&["rotation", "movement", "sprite", "manual"]);

wary_core::sensor_tunables!(tuned_node! {
    /// An enemy's eyes and ears. Put it at the eyes, <<looking along -Z|and say how your enemy faces with `facing_mode`>>.
    ///
    /// It sees every [StealthTarget] of another faction that is in range, inside its cone and not behind something solid.
    /// The range is `sight_range` × light × posture × gait. It works alone, or feeds the nearest [AwarenessComponent] above it.
    pub struct PerceptionSensor(SensorTuning, SensorId): Node3D {
        #[only_2d]
        how_it_faces: Facing,
        #[only_2d]
        /// Rotation looks along its own +X. Movement looks the way that it last moved, or where its brain looks. Sprite looks
        /// right, or left while `facing_sprite` is flipped. Manual looks along `facing`. A [StealthMover] turns whichever it is.
        #[export]
        #[var(get, set, hint = ENUM, hint_string = hint_for(MODE).as_str())]
        facing_mode: PhantomVar<i64>,
        #[only_2d]
        /// For Sprite: any node that has `flip_h`, and is drawn facing right.
        #[export]
        #[var(get, set)]
        facing_sprite: PhantomVar<Option<Gd<Node>>>,
        #[only_2d]
        /// For Manual: the way that it looks. For Movement: the way that it looks until it next moves.
        #[export]
        #[var(get = get_facing_vector, set)]
        facing: PhantomVar<Vector2>,
    }
    only_3d [use_model_front, sight_angle_vertical, sees_shoulders]
    only_2d [low_cover_mask]

    impl {
        #[only_2d]
        /// For `facing_mode`: along its global +X, so that a parent's rotation or negative scale turns it.
        #[constant]
        const FACING_ROTATION: i64 = FacingMode::Rotation as i64;
        #[only_2d]
        /// For `facing_mode`: the way that it last moved, or where its brain looks.
        #[constant]
        const FACING_MOVEMENT: i64 = FacingMode::Movement as i64;
        #[only_2d]
        /// For `facing_mode`: right, or left while `facing_sprite` is flipped.
        #[constant]
        const FACING_SPRITE: i64 = FacingMode::Sprite as i64;
        #[only_2d]
        /// For `facing_mode`: along `facing`.
        #[constant]
        const FACING_MANUAL: i64 = FacingMode::Manual as i64;

        #[only_2d]
        #[func]
        fn get_facing_mode(&self) -> i64 {
            self.how_it_faces.mode as i64
        }

        #[only_2d]
        #[func]
        fn set_facing_mode(&mut self, mode: i64) {
            if accepted(&self.base(), MODE.admit("facing_mode", Value::Whole(mode))).is_some() {
                self.change_facing(move |it| it.mode = FacingMode::ALL[mode as usize]);
                if Engine::singleton().is_editor_hint() {
                    self.base_mut().call_deferred("notify_property_list_changed", &[]);
                }
            }
        }

        #[only_2d]
        #[func]
        fn get_facing_sprite(&self) -> Option<Gd<Node>> {
            self.how_it_faces.sprite.and_then(alive)
        }

        #[only_2d]
        #[func]
        fn set_facing_sprite(&mut self, sprite: Option<Gd<Node>>) {
            let has_flip = |it: &Gd<Node>| it.get("flip_h").get_type() == VariantType::BOOL;
            let problem = |it: &Gd<Node>| format!("facing_sprite was given {}: choose a node that has flip_h", describe(it));
            let checked = sprite.map(|it| if has_flip(&it) { Ok(it.instance_id()) } else { Err(problem(&it)) });
            if let Some(id) = accepted(&self.base(), checked.transpose()) {
                self.change_facing(move |it| it.sprite = id);
            }
        }

        #[only_2d]
        /// The value of `facing`, which is not the way that it looks in every mode: see [method get_facing].
        #[func]
        fn get_facing_vector(&self) -> Vector2 {
            self.facing_now().way
        }

        #[only_2d]
        #[func]
        fn set_facing(&mut self, way: Vector2) {
            let checked = way.is_finite().then_some(way).ok_or(format!("facing cannot be {way}: use a finite direction"));
            // A game may pass its velocity, which is zero while the enemy stands.
            if accepted(&self.base(), checked).is_some_and(|it| it != Vector2::ZERO) {
                self.change_facing(move |it| it.way = way);
            }
        }

        /// A target has come into sight. This and `target_lost` strictly alternate for each target.
        #[signal]
        fn target_seen(target: Option<Gd<Node3D>>);

        /// A target has gone out of sight. It is null if it has been freed.
        #[signal]
        fn target_lost(target: Option<Gd<Node3D>>);

        /// A noise has reached the sensor.
        #[signal]
        fn noise_heard(noise: Gd<StealthNoise>);

        /// It is the first of its faction to see this [StealthEvidence].
        #[signal]
        fn evidence_seen(evidence: Option<Gd<Node3D>>);
    }
});

#[twin]
#[godot_api(secondary)]
impl PerceptionSensor {
    /// Whether it saw `target` at its last look. Pass a [StealthTarget] or its parent.
    #[func]
    fn can_see(&self, target: Variant) -> bool {
        self.about(&target, "can_see", |runtime, id, target| {
            Some(runtime.world().sensor(id)?.can_see(target))
        })
        .unwrap_or(false)
    }

    /// The targets that it saw at its last look, in the order in which they came into sight.
    #[func]
    fn get_visible_targets(&self) -> Array<Gd<Node3D>> {
        let seen = self.member.ask(|runtime, id| {
            let seen = runtime.world().sensor(id)?.visible_targets().iter();
            Some(seen.filter_map(|target| runtime.registry().target_node(*target)).collect())
        });
        seen.unwrap_or_default()
    }

    #[only_2d]
    /// The way that it looks on the screen, as a unit vector, in any `facing_mode`. It suits an [AnimationNodeBlendSpace2D].
    #[func]
    fn get_facing(&self) -> Vector2 {
        let base = self.base();
        if !may_read(&base) {
            return Vector2::ZERO;
        }
        let placed =
            if base.is_inside_tree() { base.get_global_transform() } else { base.get_transform() };
        self.facing_now().direction(placed).normalized_or_zero()
    }

    /// How far away it would see `target`, in metres, with the target's present light, posture and gait. 0 if that is no target.
    #[func]
    fn get_detection_range(&self, target: Variant) -> f32 {
        let range = self.about(&target, "get_detection_range", |runtime, id, target| {
            runtime.world().detection_range(id, target)
        });
        range.map_or(0.0, |range| range.metres())
    }

    /// One sentence that says why `target` was seen at the last look, or was not.
    #[func]
    fn explain(&self, target: Variant) -> GString {
        let explanation = self.about(&target, "explain", |runtime, id, target| {
            Some(runtime.world().explain(id, target))
        });
        match explanation {
            Some(explanation) => explanation.to_string().as_str().into(),
            None if self.id().is_none() => "Not seen: the sensor is not in a running game.".into(),
            None => "Not seen: it has no StealthTarget in the scene, or has been freed.".into(),
        }
    }

    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        let mut found = warnings(&self.base(), || {
            let tuning = &self.tuning;
            [
                (
                    tuning.sight_enabled && tuning.sight_mask == 0,
                    "Sight Mask is empty, so it sees through walls. Tick the layers that your walls are on.",
                ),
                (
                    tuning.hearing_enabled && tuning.hearing_mask == 0,
                    "Hearing Mask is empty, so no wall muffles sound. Tick the layers that your walls are on.",
                ),
                (
                    tuning.sight_enabled
                        && self.height_above_feet().is_some_and(|height| height < FLOOR_LEVEL),
                    "It is at floor level, where the smallest step blocks its sight. Move it up to the eyes.",
                ),
                (
                    tuning.peripheral_angle > 0.0 && !tuning.has_peripheral_vision(),
                    "Peripheral Angle is no wider than Sight Angle, so it has no effect. It is the whole width, cone included: try 160°.",
                ),
                #[only_2d]
                (
                    self.how_it_faces.mode == FacingMode::Sprite
                        && self.get_facing_sprite().is_none(),
                    "It has no sprite to face by. Choose one as Facing Sprite.",
                ),
                (
                    self.misses_its_awareness().unwrap_or(false),
                    "It does not feed this guard's AwarenessComponent, which uses only the sensors below its own parent. Make the AwarenessComponent, the StealthBrain and any StealthMover children of the guard's body.",
                ),
            ]
        });
        found.extend(wrong_scale(&self.base()).as_ref().map(GString::from));
        found
    }
}

#[twin]
impl PerceptionSensor {
    /// It must be in the tree.
    pub fn pose(&self) -> Option<Pose> {
        #[only_3d]
        return pose_of(self.base().get_global_transform(), self.tuning.use_model_front);
        #[only_2d]
        return self.facing_now().pose(self.base().get_global_transform());
    }

    #[only_2d]
    pub fn facing_uses(&self, property: &str) -> bool {
        match property {
            "facing_sprite" => self.how_it_faces.mode == FacingMode::Sprite,
            "facing" => matches!(self.how_it_faces.mode, FacingMode::Movement | FacingMode::Manual),
            _ => true,
        }
    }

    #[only_2d]
    fn facing_now(&self) -> Facing {
        let in_play = || self.member.ask(|runtime, id| runtime.backend().facings.get(id).copied());
        (self.how_it_faces.mode != FacingMode::Rotation)
            .then(in_play)
            .flatten()
            .unwrap_or(self.how_it_faces)
    }

    #[only_2d]
    fn change_facing(&mut self, change: impl Fn(&mut Facing) + Send + 'static) {
        change(&mut self.how_it_faces);
        let own = self.how_it_faces;
        self.member.send(move |runtime, id| runtime.backend_mut().set_facing(id, own, change));
        show_change(&self.to_gd().upcast());
    }

    fn configure(&self) {
        let tuning = self.tuning.clone();
        #[only_2d]
        let facing = self.how_it_faces;
        self.member.send(move |runtime, id| {
            #[only_2d]
            runtime.backend_mut().set_facing(id, facing, |_| ());
            runtime.backend_mut().model_fronts.insert(id, tuning.use_model_front);
            runtime.apply(Command::TuneSensor(id, tuning));
        });
    }

    fn about<R>(
        &self,
        target: &Variant,
        method: &str,
        ask: impl FnOnce(&Runtime, SensorId, TargetId) -> Option<R>,
    ) -> Option<R> {
        let node = accepted(&self.base(), arguments::node(target, method))??;
        self.member.ask(|runtime, id| ask(runtime, id, runtime.registry().target_of(&node)?))
    }

    fn misses_its_awareness(&self) -> Option<bool> {
        let body = Some(body_of(&self.base().get_parent()?))
            .filter(|it| it.is_class("CharacterBody3D"))?;
        Some(!below(&body, "AwarenessComponent").is_empty() && guard_above(&self.base()).is_none())
    }

    /// `None` for a body with no collider, which may well be a camera on a wall.
    fn height_above_feet(&self) -> Option<f32> {
        let parent = self.base().is_inside_tree().then(|| self.base().get_parent())??;
        let body =
            Spatial::of(&lone_body_of(&parent)).filter(|body| !body.is_class("StaticBody3D"))?;
        let has_floor = view_of(body.is_2d()) != View::TopDown;
        Some(
            from_vector(self.base().get_global_position()).y
                - bounds_of(&body).filter(|_| has_floor)?.position.y,
        )
    }
}

/// The sensors that feed the awareness below `guard`, in tree order.
pub fn sensors_of(guard: &Gd<Node>) -> Vec<AnySensor> {
    parts_of(guard, "PerceptionSensor").iter().filter_map(AnySensor::of).collect()
}
