//! What a tick has to tell the game.

use glam::Vec3;

use crate::hearing::HeardNoise;
use crate::ids::{AwarenessId, BrainId, EvidenceId, Name, SensorId, TargetId};
use crate::state::Transition;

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
