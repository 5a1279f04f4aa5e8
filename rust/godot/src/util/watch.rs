//! A connection to one object's signal, which ends when it is dropped.

use godot::prelude::*;

use super::convert::alive;
use super::threads::shared_callable;

pub struct Watch {
    node: InstanceId,
    signal: &'static str,
    handler: Callable,
}

impl Watch {
    pub fn new<T: Inherits<Object>>(
        node: &Gd<T>,
        signal: &'static str,
        act: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let handler = shared_callable("wary_watch", move |_| act());
        node.clone().upcast::<Object>().connect(signal, &handler);
        Self { node: node.instance_id(), signal, handler }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some(mut node) = alive::<Object>(self.node)
            && node.is_connected(self.signal, &self.handler)
        {
            node.disconnect(self.signal, &self.handler);
        }
    }
}
