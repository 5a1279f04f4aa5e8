//! What a tick has to tell the game.

use glam::Vec3;

use crate::hearing::HeardNoise;
use crate::ids::{
    AwarenessId, Body, BrainId, DoorId, EvidenceId, MoverId, Name, SensorId, SpaceId, TargetId,
};
use crate::state::{Remark, Transition};

/// One change, in the order in which it happened. Its ids may be stale by the time it is read.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    TargetSeen(SensorId, TargetId),
    TargetLost(SensorId, TargetId),
    NoiseHeard(SensorId, HeardNoise),
    EvidenceSeen(SensorId, EvidenceId),
    /// The named faction has found it.
    EvidenceFound(EvidenceId, Name),
    AwarenessChanged(AwarenessId, f32),
    TargetDetected(AwarenessId, TargetId),
    TargetForgotten(AwarenessId, TargetId),
    StateChanged(BrainId, Transition),
    TargetChanged(BrainId, Option<TargetId>),
    DestinationChanged(BrainId, Vec3),
    /// The guard has told its allies about this place.
    CalledAllies(BrainId, Vec3),
    StrikeReady(BrainId, TargetId),
    Stuck(BrainId),
}

/// A change that version 0.1.0 did not have. It is apart from [`Event`], which programs match in full.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// This carries the game's [key](crate::Marker::key) for the marker.
    WaypointReached(BrainId, u64),
    /// The name is empty when an activity ends.
    ActivityChanged(BrainId, Name),
    /// This says whether it arrived.
    OrderFinished(BrainId, bool),
    Remarked(BrainId, Remark),
    CautionChanged(BrainId, bool),
    KnockedOutChanged(BrainId, bool),
    WokeUp(BrainId),
    /// The named faction has found this guard knocked out.
    BodyFound(BrainId, Name),
    TargetUnreachable(BrainId, TargetId),
    /// The guard has got to a hiding place, which may be a marked one.
    PlaceChecked(BrainId, SpaceId, Vec3),
    /// The guard has raised the alarm that is at this point.
    AlarmRaised(BrainId, SpaceId, Vec3),
    LinkReached {
        mover: MoverId,
        space: SpaceId,
        entry: Vec3,
        exit: Vec3,
    },
    LinkFinished(MoverId),
    Blocked(MoverId, Option<Body>),
    /// Each of these carries the guard's body.
    OpenRequested(DoorId, Option<Body>),
    CloseRequested(DoorId, Option<Body>),
    /// A relation or a disguise names a faction that nobody has. `nearest` is one that somebody has.
    UnknownFaction {
        name: Name,
        nearest: Name,
        wearer: Option<TargetId>,
    },
}
