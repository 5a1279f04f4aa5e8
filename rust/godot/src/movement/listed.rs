//! What the tick holds of a mover, so that it need never bind or cast a node. Either costs more than a step.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

use super::body::Body;
use super::walker::Walker;

/// Behind a lock, since a game may make, tune or free its node on any thread.
#[derive(Clone, Default)]
pub(super) struct SharedWalker(Arc<Mutex<Walker>>);

impl SharedWalker {
    pub fn lock(&self) -> MutexGuard<'_, Walker> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Listed {
    /// Alive for as long as its walker is in the tree.
    pub node: Gd<Node>,
    pub walker: SharedWalker,
    body: Option<Body>,
}

impl Listed {
    pub fn new(node: Gd<Node>, walker: SharedWalker) -> Self {
        Self { node, walker, body: None }
    }

    /// `None` once it has been freed.
    pub fn body(&mut self, id: InstanceId) -> Option<Body> {
        if self.body.as_ref().is_none_or(|known| known.node.instance_id_unchecked() != id) {
            self.body = Body::of(id);
        }
        self.body.as_ref().filter(|body| body.node.is_instance_valid()).cloned()
    }
}
