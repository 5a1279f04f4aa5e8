//! An audio player of any of Godot's three kinds, which share their methods but no class.

use godot::classes::node::InternalMode;
use godot::classes::{AudioStream, AudioStreamPlayer2D, AudioStreamPlayer3D};
use godot::prelude::*;

use crate::util::{NodeKind, Spatial, alive, either, to_native};

pub const PLAYER_CLASSES: &str = "AudioStreamPlayer3D,AudioStreamPlayer,AudioStreamPlayer2D";

pub fn is_player(node: &Node) -> bool {
    PLAYER_CLASSES.split(',').any(|class| node.is_class(class))
}

#[derive(Default)]
pub struct Speaker {
    /// The game's own player.
    pub chosen: Option<InstanceId>,
    /// Made when there is something to play and the game has given no player.
    spare: Option<InstanceId>,
    /// The player that was last started, until it is stopped.
    started: Option<InstanceId>,
}

impl Speaker {
    pub fn player(&self) -> Option<Gd<Node>> {
        self.chosen.and_then(alive).or_else(|| self.spare.and_then(alive))
    }

    pub fn is_playing(&self) -> bool {
        let player = self.player().filter(|it| Some(it.instance_id()) == self.started);
        player.is_some_and(|it| {
            it.get("playing").booleanize() || it.get("stream_paused").booleanize()
        })
    }

    /// Keeps the spare at the guard's mouth, since its parent has no position.
    pub fn carry(&self, mouth: impl FnOnce() -> Option<Spatial>) {
        if let Some(spare) = self.spare.and_then(Spatial::alive)
            && let Some(mouth) = mouth()
        {
            either!(spare, mut it => it.set_position(to_native(mouth.position())));
        }
    }

    /// Stops what it started and starts `stream`, if any, once the result is carried out.
    pub fn switch_to(
        &mut self,
        stream: Option<Gd<AudioStream>>,
        (cues, is_2d): (InstanceId, bool),
    ) -> Switch {
        let mut switch = Switch { stop: self.started.take(), adopter: None, start: None };
        if let Some(stream) = stream {
            let player = self.player().map(|it| it.instance_id()).unwrap_or_else(|| {
                switch.adopter = Some(cues);
                *self.spare.insert(match is_2d {
                    true => AudioStreamPlayer2D::new_alloc().instance_id(),
                    false => AudioStreamPlayer3D::new_alloc().instance_id(),
                })
            });
            self.started = Some(player);
            switch.start = Some((player, stream));
        }
        switch
    }
}

/// Apart from the speaker, because adding a node runs the game's handlers.
#[must_use]
pub struct Switch {
    stop: Option<InstanceId>,
    /// The parent for a spare that has just been made.
    adopter: Option<InstanceId>,
    start: Option<(InstanceId, Gd<AudioStream>)>,
}

impl Switch {
    pub fn carry_out(self) {
        if let Some(mut player) = self.stop.and_then(alive::<Node>) {
            player.call("stop", &[]);
        }
        let Some((id, stream)) = self.start else { return };
        if let (Some(adopter), Some(spare)) = (self.adopter, alive::<Node>(id)) {
            match alive::<Node>(adopter) {
                Some(mut cues) => cues.add_child_ex(&spare).internal(InternalMode::BACK).done(),
                None => spare.free(),
            }
        }
        if let Some(mut player) = alive::<Node>(id).filter(|it| it.is_inside_tree()) {
            player.set("stream", &stream.to_variant());
            player.call("play", &[]);
        }
    }
}
