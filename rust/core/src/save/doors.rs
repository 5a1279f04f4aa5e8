//! What a save holds of doors. Guards go by the names of their brains.

use serde::{Deserialize, Serialize};

use crate::door::{Door, User};
use crate::ids::{DoorId, MoverId, Name};
use crate::simulation::Store;

const TICKS_TO_OPEN: u8 = 3;

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct SavedDoor {
    open: bool,
    swing_left: f32,
    was_opened_by_guard: bool,
    users: Vec<SavedUser>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedUser {
    guard: Name,
    comes_from_front: bool,
}

impl SavedDoor {
    pub fn of(door: &Door, name_of: impl Fn(MoverId) -> Option<Name>) -> Self {
        let users = door.users.iter().filter_map(|&User { mover, comes_from_front, .. }| {
            Some(SavedUser { guard: name_of(mover)?, comes_from_front })
        });
        let Door { swing_left, was_opened_by_guard, .. } = *door;
        Self { open: door.tuning.open, swing_left, was_opened_by_guard, users: users.collect() }
    }

    pub fn restore(
        self,
        store: &mut Store,
        id: DoorId,
        mover_of: impl Fn(&Name) -> Option<MoverId>,
    ) {
        let Some(door) = store.doors.get_mut(id) else { return };
        door.tuning.open = self.open;
        door.swing_left = self.swing_left.min(door.swing_time);
        door.was_opened_by_guard = self.was_opened_by_guard;
        // A request that the game had yet to answer went with the old game, so the guard asks again.
        let users = self.users.iter().filter_map(|it| {
            Some(User {
                mover: mover_of(&it.guard)?,
                comes_from_front: it.comes_from_front,
                waited: None,
            })
        });
        door.users = users.collect();
        for user in door.users.iter().filter(|_| self.open) {
            store.movers[user.mover].ghost_ticks = TICKS_TO_OPEN;
        }
        if let Some(evidence) = door.evidence.and_then(|id| store.evidence.get_mut(id)) {
            // Setting it in the usual way would forget who has found it.
            evidence.state.active = door.is_suspicious();
        }
    }
}
