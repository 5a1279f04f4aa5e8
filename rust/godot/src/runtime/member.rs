//! A node's tie to its part of the core.

use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;
use wary_core::{AwarenessId, BrainId, EvidenceId, SensorId, TargetId, World};

use super::Runtime;
use super::inbox::{self, Change};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MemberId {
    Awareness(AwarenessId),
    Sensor(SensorId),
    Brain(BrainId),
    Target(TargetId),
    Evidence(EvidenceId),
}

pub trait Part: Copy {
    fn add_to(world: &mut World) -> Self;
    fn member_id(self) -> MemberId;
}

macro_rules! parts {
    ($($id:ty: $variant:ident, $add:ident;)+) => {$(
        impl Part for $id {
            fn add_to(world: &mut World) -> Self {
                world.$add()
            }

            fn member_id(self) -> MemberId {
                MemberId::$variant(self)
            }
        }
    )+};
}

parts! {
    AwarenessId: Awareness, add_awareness;
    SensorId: Sensor, add_sensor;
    BrainId: Brain, add_brain;
    TargetId: Target, add_target;
    EvidenceId: Evidence, add_evidence;
}

/// The part is made when its node first enters the tree, and lasts until the node is freed, so that
/// a guard keeps its state when it is reparented or pooled.
pub struct Member<Id: Part> {
    id: Option<Id>,
    inside: bool,
}

impl<Id: Part> Default for Member<Id> {
    fn default() -> Self {
        Self { id: None, inside: false }
    }
}

impl<Id: Part> Member<Id> {
    pub fn id(&self) -> Option<Id> {
        self.id
    }

    pub fn with<R>(&self, act: impl FnOnce(&mut Runtime, Id) -> R) -> Option<R> {
        let id = self.id?;
        super::with(|runtime| act(runtime, id))
    }

    /// As [`with`](Self::with), for a question that may have no answer.
    pub fn ask<R>(&self, question: impl FnOnce(&Runtime, Id) -> Option<R>) -> Option<R> {
        self.with(|runtime, id| question(runtime, id)).flatten()
    }

    /// Makes the part if there is none yet. Returns whether it is new, and so needs its tuning.
    pub fn join(&mut self, node: Gd<Node>) -> bool {
        if self.id.is_some() {
            return false;
        }
        super::start(&node);
        self.id = super::with(|runtime| {
            let id = Id::add_to(&mut runtime.world);
            runtime.scene.members.add(id.member_id(), node);
            id
        });
        true
    }

    /// Follows its node in and out of the tree, and through pauses.
    pub fn follow(&mut self, notification: i32) {
        match Notification::from(notification) {
            Notification::ENTER_TREE => self.inside = true,
            Notification::EXIT_TREE => self.inside = false,
            Notification::ENTER_WORLD
            | Notification::PAUSED
            | Notification::UNPAUSED
            | Notification::DISABLED
            | Notification::ENABLED
            | Notification::PATH_RENAMED => {}
            _ => return,
        }
        self.relink();
    }

    /// Has its place, its names and its neighbours worked out again.
    pub fn relink(&self) {
        if let Some(id) = self.id {
            inbox::post(Change::Moved { member: id.member_id(), inside: self.inside });
        }
    }
}

impl<Id: Part> Drop for Member<Id> {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            inbox::post(Change::Freed(id.member_id()));
        }
    }
}
