//! What things are called, and where they are.

use serde::{Deserialize, Serialize};

slotmap::new_key_type! {
    /// A sensor in a [`World`](crate::World). Like every id, it simply finds nothing once removed.
    pub struct SensorId;
    /// A guard's meters and memory.
    pub struct AwarenessId;
    /// A guard's state machine.
    pub struct BrainId;
    /// Something that guards can notice.
    pub struct TargetId;
    /// A body or an open door.
    pub struct EvidenceId;
}

/// A separate space, such as one of Godot's `World3D`s. Nothing is sensed across stages.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Stage(pub u64);

/// The game's name for everything solid that belongs to one character or prop, so that rays can
/// leave it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Body(pub u64);

/// Where something takes part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// `None` while it is out of the level. It keeps its state meanwhile.
    pub stage: Option<Stage>,
    /// Its timers stand still. A paused target can still be seen.
    pub paused: bool,
    /// Another machine thinks for it.
    pub replica: bool,
    pub body: Option<Body>,
}

impl Place {
    pub const NOWHERE: Self = Self { stage: None, paused: false, replica: false, body: None };

    /// The stage on which it is running now.
    pub fn running_on(&self) -> Option<Stage> {
        self.stage.filter(|_| !self.paused && !self.replica)
    }

    pub(crate) fn owns(&self, body: Option<Body>) -> bool {
        self.body.is_some() && self.body == body
    }
}

impl Default for Place {
    fn default() -> Self {
        Self { stage: Some(Stage::default()), ..Self::NOWHERE }
    }
}
