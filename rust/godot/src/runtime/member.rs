//! A node's tie to its part of the core.

use godot::classes::notify::CanvasItemNotification;
use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;
use wary_core::{
    AwarenessId, BrainId, DoorId, EvidenceId, MoverId, PartId, SensorId, TargetId, World,
};

use super::game::{Runtime, with};
use crate::registry::inbox::{self, Change};
use crate::util::{is_2d, on_main_thread, settings};

pub trait Part: Copy + Send + 'static {
    const ADD: fn(&mut World) -> Self;
    const ID: fn(Self) -> PartId;
}

macro_rules! parts {
    ($($id:ty: $variant:ident, $add:ident;)+) => {$(
        impl Part for $id {
            const ADD: fn(&mut World) -> Self = World::$add;
            const ID: fn(Self) -> PartId = PartId::$variant;
        }
    )+};
}

parts! {
    AwarenessId: Awareness, add_awareness;
    SensorId: Sensor, add_sensor;
    BrainId: Brain, add_brain;
    MoverId: Mover, add_mover;
    TargetId: Target, add_target;
    EvidenceId: Evidence, add_evidence;
    DoorId: Door, add_door;
}

/// The part is made when its node first enters the tree, and lasts until the node is freed, so that
/// a guard keeps its state when it is reparented or pooled.
pub struct Member<Id: Part>(Option<Id>);

impl<Id: Part> Default for Member<Id> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Id: Part> Member<Id> {
    pub fn id(&self) -> Option<Id> {
        self.0
    }

    /// Asks a question, which may have no answer.
    pub fn ask<R>(&self, question: impl FnOnce(&mut Runtime, Id) -> Option<R>) -> Option<R> {
        let id = self.0?;
        with(|runtime| question(runtime, id))?
    }

    /// Makes a change, from any thread.
    pub fn send(&self, change: impl FnOnce(&mut Runtime, Id) + Send + 'static) {
        if let Some(id) = self.0 {
            on_main_thread(move || with(|runtime| change(runtime, id)).unwrap_or_default());
        }
    }

    /// Makes a change that depends on whether the part is a replica.
    pub fn order(&self, change: impl FnOnce(&mut Runtime, Id) + Send + 'static) {
        self.send(|runtime, id| {
            runtime.check_authority(Id::ID(id));
            change(runtime, id);
        });
    }

    /// Makes the part if there is none yet. Returns whether it is new, and so needs its tuning.
    pub fn join(&mut self, node: Gd<Node>) -> bool {
        if self.0.is_some() {
            return false;
        }
        if is_2d(&node) {
            settings::reload_plane();
        }
        inbox::open(&node);
        self.0 = with(|runtime| runtime.add(node, Id::ADD, Id::ID));
        true
    }

    /// Follows its node in and out of the tree, and through pauses.
    pub fn notified(&self, notification: i32) {
        let Some(part) = self.0.map(Id::ID) else { return };
        inbox::post(match Notification::from(notification) {
            Notification::ENTER_TREE => Change::Inside(part, true),
            Notification::EXIT_TREE => Change::Inside(part, false),
            Notification::ENTER_WORLD
            | Notification::PAUSED
            | Notification::UNPAUSED
            | Notification::DISABLED
            | Notification::ENABLED
            | Notification::PATH_RENAMED => Change::Stale(part),
            _ if notification == i32::from(CanvasItemNotification::WORLD_2D_CHANGED) => {
                Change::Stale(part)
            }
            _ => return,
        });
    }
}

impl<Id: Part> Drop for Member<Id> {
    fn drop(&mut self) {
        if let Some(id) = self.0 {
            inbox::post(Change::Freed(Id::ID(id)));
        }
    }
}
