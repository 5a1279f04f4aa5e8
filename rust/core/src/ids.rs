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
    /// What walks and turns a guard.
    #[doc(hidden)]
    pub struct MoverId;
    /// A door that guards open.
    #[doc(hidden)]
    pub struct DoorId;
}

/// The id of a part of any kind.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PartId {
    Sensor(SensorId),
    Awareness(AwarenessId),
    Brain(BrainId),
    Mover(MoverId),
    Target(TargetId),
    Evidence(EvidenceId),
    Door(DoorId),
}

/// Text that is cheap to copy: a node's name, a faction, a kind of noise.
pub type Name = arcstr::ArcStr;

/// How a space is seen. The model is the same in all three, and a 2D level is one plane of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    #[default]
    In3D,
    /// Everything is at height 0.
    TopDown,
    /// Everything is at depth 0.
    Side,
}

/// A separate space, such as one of Godot's `World3D`s. Nothing is sensed across spaces.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct SpaceId(pub u64);

/// The game's name for everything solid that belongs to one character or prop, so that rays can
/// leave it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Body(pub u64);

/// Where something takes part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The space that it is in, or `None` while it is out of the level. It keeps its state meanwhile.
    pub stage: Option<SpaceId>,
    /// Its timers stand still. A paused target can still be seen.
    pub paused: bool,
    /// Another machine thinks for it.
    pub replica: bool,
    pub body: Option<Body>,
}

impl Place {
    pub const NOWHERE: Self = Self { stage: None, paused: false, replica: false, body: None };

    /// The space in which it is running now.
    pub fn running_on(&self) -> Option<SpaceId> {
        if self.paused || self.replica { None } else { self.stage }
    }

    pub(crate) fn owns(&self, body: Option<Body>) -> bool {
        self.body.is_some() && self.body == body
    }
}

impl Default for Place {
    fn default() -> Self {
        Self { stage: Some(SpaceId::default()), ..Self::NOWHERE }
    }
}
