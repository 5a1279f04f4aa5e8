use godot::prelude::*;
use wary_core::hearing::HeardNoise;
use wary_twin::twin;

use crate::util::{alive, to_native};

/// A noise as one [PerceptionSensor] heard it. To make a noise, call [StealthServer].
#[twin]
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub struct StealthNoise {
    source_id: Option<InstanceId>,
    target_id: Option<InstanceId>,
    /// Where it was made.
    #[var(no_set)]
    origin: Vector3,
    /// Where it seems to come from: its origin, or the last corner that it came round.
    #[var(no_set)]
    arrives_from: Vector3,
    /// How far it carries in the open, in metres.
    #[var(no_set)]
    radius: f32,
    /// Such as `walk` or `gunshot`. Empty if it was given none.
    #[var(no_set)]
    kind: StringName,
    /// The node that made it. Null if none was given, or once it has been freed.
    #[var(get, no_set)]
    source: PhantomVar<Option<Gd<Node3D>>>,
    /// The target against whom it counts. Null for a noise of nobody's.
    #[var(get, no_set)]
    target: PhantomVar<Option<Gd<Node3D>>>,
}

#[twin]
#[godot_api]
impl StealthNoise {
    #[func]
    fn get_source(&self) -> Option<Gd<Node3D>> {
        self.source_id.and_then(alive)
    }

    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        self.target_id.and_then(alive)
    }
}

#[twin]
impl StealthNoise {
    pub fn create(
        heard: &HeardNoise,
        source_id: Option<InstanceId>,
        target_id: Option<InstanceId>,
    ) -> Gd<Self> {
        Gd::from_object(Self {
            source_id,
            target_id,
            origin: to_native(heard.noise.origin),
            arrives_from: to_native(heard.arrives_from),
            radius: heard.noise.radius,
            kind: heard.noise.kind.as_str().into(),
            source: PhantomVar::default(),
            target: PhantomVar::default(),
        })
    }
}
