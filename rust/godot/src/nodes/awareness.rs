use godot::prelude::*;
use wary_core::Command;
use wary_core::awareness::Awareness;
use wary_core::tuning::{Limits, Scale};
use wary_twin::twin;

use super::replica;
use super::sensor::sensors_of;
use super::tuned::tuned_node;
use crate::runtime::is_replica;
use crate::util::{
    Twins, accepted, alive, arguments, checked_number, is_spare, to_native, warnings,
};

pub type AnyAwareness = Twins<AwarenessComponent, AwarenessComponent2D>;

wary_core::awareness_tunables!(tuned_node! {
    /// An enemy's meter from 0 to 100 for each target, and its memory of where they were.
    ///
    /// It uses every [PerceptionSensor] below its parent. While a target is seen, its meter fills in
    /// `fill_time` + `distance_delay` × farness + `darkness_delay` × darkness seconds, and more slowly behind partial cover.
    pub struct AwarenessComponent(AwarenessTuning, AwarenessId): Node {
        /// What a replica has been told. It is kept here, since a spawned guard is told before it enters the tree.
        told: Option<(f32, String)>,
        /// The highest meter, from 0 to 100. It is not saved with the scene, and can be set only on a multiplayer replica.
        #[var(get = get_awareness, set = set_awareness, usage_flags = [EDITOR, READ_ONLY])]
        awareness: PhantomVar<f64>,
        /// The path from here to the target whose meter is highest. Synchronise it too, for replicas to know whom it is noticing.
        #[var(get = get_target_path, set = set_target_path, usage_flags = [SCRIPT_VARIABLE])]
        target_path: PhantomVar<NodePath>,
    }
    only_3d []
    only_2d []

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
        pub fn get_awareness(&self) -> f64 {
            self.read(|awareness| Some(awareness.highest().into())).unwrap_or(0.0)
        }

        #[func]
        fn set_awareness(&mut self, value: f64) {
            if let Some(value) = checked_number(&self.base(), "awareness", Limits::Number(Scale::POINTS), value) {
                self.be_told("awareness", |told| told.0 = value as f32);
            }
        }

        #[func]
        fn get_target_path(&self) -> NodePath {
            let target = self.member.ask(|runtime, id| runtime.registry().target_node(runtime.world().awareness(id)?.leading_target()?));
            replica::path_to(&self.base(), target)
        }

        #[func]
        fn set_target_path(&mut self, path: NodePath) {
            self.be_told("target_path", |told| told.1 = path.to_string());
        }
    }
});

#[twin]
#[godot_api(secondary)]
impl AwarenessComponent {
    /// One target's meter, from 0 to 100. Pass a [StealthTarget] or its parent.
    #[func]
    fn get_awareness_of(&self, target: Variant) -> f32 {
        let node = accepted(&self.base(), arguments::node(&target, "get_awareness_of")).flatten();
        let meter = self.member.ask(|runtime, id| {
            Some(runtime.world().awareness(id)?.of(runtime.registry().target_of(&node?)?))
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
        self.read(Awareness::last_known).map_or(Vector3::ZERO, |memory| to_native(memory.position))
    }

    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings(&self.base(), || {
            let guard = self.base().get_parent();
            [
                (
                    guard.as_ref().is_none_or(|guard| sensors_of(guard).is_empty()),
                    "It has no senses. Add a PerceptionSensor anywhere below its parent, at the eyes.",
                ),
                (
                    is_spare(&self.to_gd()),
                    "Only a guard's first AwarenessComponent is used. Remove this one.",
                ),
                (
                    self.tuning.calm_threshold >= self.tuning.suspicious_threshold,
                    "Calm Threshold is not below Suspicious Threshold. Lower it, so that calming down takes a real drop.",
                ),
            ]
        })
    }
}

#[twin]
impl AwarenessComponent {
    fn configure(&self) {
        let tuning = self.tuning.clone();
        self.member.send(|runtime, id| runtime.apply(Command::TuneAwareness(id, tuning)));
        self.pass_on();
    }

    fn be_told(&mut self, property: &str, change: impl FnOnce(&mut (f32, String))) {
        if replica::may_be_told(&self.base(), property) {
            change(self.told.get_or_insert_default());
            self.pass_on();
        }
    }

    fn pass_on(&self) {
        let Some((value, path)) = self.told.clone() else { return };
        let node = self.base().instance_id();
        self.member.order(move |runtime, id| {
            if alive::<Node>(node).is_some_and(|it| is_replica(&it) == Some(true)) {
                let target = replica::target_at(node, &path, runtime);
                runtime.apply(Command::MirrorAwareness(id, value, target));
            }
        });
    }

    fn read<R>(&self, question: impl FnOnce(&Awareness) -> Option<R>) -> Option<R> {
        self.member.ask(|runtime, id| question(runtime.world().awareness(id)?))
    }
}
