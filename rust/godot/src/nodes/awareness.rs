use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::AwarenessId;
use wary_core::awareness::Awareness;

use super::{child_of, sensors_of, warnings};
use crate::arguments::{self, accepted};
use crate::convert::to_vector;
use crate::properties::tuned_node;
use crate::runtime::Runtime;

wary_core::awareness_tunables!(tuned_node! {
    /// An enemy's meter from 0 to 100 for each target, and its memory of where they were.
    ///
    /// It uses every [PerceptionSensor] below its parent. While a target is seen, its meter fills in
    /// `fill_time` + `distance_delay` × farness + `darkness_delay` × darkness seconds, and more slowly behind partial cover.
    pub struct AwarenessComponent(AwarenessTuning, AwarenessId): Node {
        /// The highest meter, from 0 to 100. It is not saved with the scene.
        #[var(get = get_awareness, no_set)]
        awareness: PhantomVar<f32>,
    }

    impl {
        /// The highest meter has moved.
        #[signal]
        fn awareness_changed(value: f32);

        /// A target's meter has reached 100.
        #[signal]
        fn target_detected(target: Option<Gd<Node3D>>);

        /// A target has not been sensed for `memory_time`, and its last known position is gone. It is null if it has been freed.
        #[signal]
        fn target_forgotten(target: Option<Gd<Node3D>>);

        /// The highest meter, from 0 to 100.
        #[func]
        pub fn get_awareness(&self) -> f32 {
            self.read(|awareness| Some(awareness.highest())).unwrap_or(0.0)
        }
    }
});

#[godot_api]
impl INode for AwarenessComponent {
    fn on_notification(&mut self, what: NodeNotification) {
        self.follow(what.into());
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api(secondary)]
impl AwarenessComponent {
    /// One target's meter, from 0 to 100. Pass a [StealthTarget] or its parent.
    #[func]
    fn get_awareness_of(&self, target: Variant) -> f32 {
        let node = accepted(&self.base(), arguments::node(&target, "get_awareness_of")).flatten();
        let meter = self.member.ask(|runtime, id| {
            Some(runtime.world.awareness(id)?.of(runtime.scene.members.target_of(&node?)?))
        });
        meter.unwrap_or(0.0)
    }

    /// Whether it remembers where anything was last seen, heard or felt.
    #[func]
    fn has_last_known_position(&self) -> bool {
        self.read(Awareness::last_known).is_some()
    }

    /// Where the feet of the target that it hunts were, or else whatever it is most aware of. Zero if it remembers nothing.
    #[func]
    fn get_last_known_position(&self) -> Vector3 {
        self.read(Awareness::last_known).map_or(Vector3::ZERO, |memory| to_vector(memory.position))
    }

    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        let guard = self.base().get_parent();
        warnings([
            (
                guard.as_ref().is_none_or(|guard| sensors_of(guard).is_empty()),
                "It has no senses. Add a PerceptionSensor anywhere below its parent, at the eyes.",
            ),
            (
                guard
                    .as_ref()
                    .and_then(child_of::<Self>)
                    .is_some_and(|first| first != self.to_gd()),
                "Only a guard's first AwarenessComponent is used. Remove this one.",
            ),
            (
                self.tuning.calm_threshold >= self.tuning.suspicious_threshold,
                "Calm Threshold is not below Suspicious Threshold. Lower it, so that calming down takes a real drop.",
            ),
        ])
    }
}

impl AwarenessComponent {
    fn configure(&self, runtime: &mut Runtime, id: AwarenessId) {
        if let Some(awareness) = runtime.world.awareness_mut(id) {
            awareness.tuning = self.tuning.clone();
        }
    }

    fn read<R>(&self, question: impl FnOnce(&Awareness) -> Option<R>) -> Option<R> {
        self.member.ask(|runtime, id| question(runtime.world.awareness(id)?))
    }
}
