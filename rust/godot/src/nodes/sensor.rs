use godot::prelude::*;
use wary_core::{Command, SensorId, TargetId};

use super::noise::StealthNoise;
use super::tuned::{Tuned, tuned_node};
use crate::backend::body::{body_of, bounds_of, lone_body_of};
use crate::runtime::Runtime;
use crate::util::{accepted, arguments, below, guard_above, parts_of, warnings};

/// Lower than this, a sensor sees the floor and little else.
const FLOOR_LEVEL: f32 = 0.15;

wary_core::sensor_tunables!(tuned_node! {
    /// An enemy's eyes and ears. Put it at the eyes, looking along -Z.
    ///
    /// It sees every [StealthTarget] of another faction that is in range, inside its cone and not behind something solid.
    /// The range is `sight_range` × light × posture × gait. It works alone, or feeds the nearest [AwarenessComponent] above it.
    pub struct PerceptionSensor(SensorTuning, SensorId): Node3D {}

    impl {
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
        warnings(&self.base(), || {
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
                (
                    self.misses_its_awareness().unwrap_or(false),
                    "It does not feed this guard's AwarenessComponent, which uses only the sensors below its own parent. Make the AwarenessComponent, the StealthBrain and any StealthMover children of the guard's body.",
                ),
            ]
        })
    }
}

impl PerceptionSensor {
    fn configure(&self) {
        let tuning = self.tuning.clone();
        self.member.send(|runtime, id| {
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
        let body = lone_body_of(&parent)
            .try_cast::<Node3D>()
            .ok()
            .filter(|body| !body.is_class("StaticBody3D"))?;
        Some(self.base().get_global_position().y - bounds_of(&body)?.position.y)
    }
}

/// The sensors that feed the awareness below `guard`, in tree order.
pub fn sensors_of(guard: &Gd<Node>) -> Vec<Gd<PerceptionSensor>> {
    parts_of(guard, "PerceptionSensor").into_iter().filter_map(|it| it.try_cast().ok()).collect()
}
