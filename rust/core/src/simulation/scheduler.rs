//! Parts that sleep until they have something to do, since a crowd does not fit in the processor's cache.
//!
//! Sleeping changes no outcome: a part that is woken for nothing does nothing.

use std::ops::Deref;

use slotmap::{DenseSlotMap, Key, SecondaryMap};

use crate::time::Time;

/// Parts take their turns in the order in which they came, whoever has left since.
#[derive(Clone, Debug)]
pub(crate) struct Scheduler<Id: Key, Part> {
    parts: DenseSlotMap<Id, Part>,
    /// A part that leaves makes a gap here, which has a null id until it is closed.
    slots: Vec<Slot<Id>>,
    slot_of: SecondaryMap<Id, usize>,
}

/// Each part has a clock of its own, which stands still while the part is paused or switched off.
#[derive(Clone, Copy, Debug)]
struct Slot<Id> {
    id: Id,
    now: Time,
    wake_at: Time,
    is_running: bool,
}

impl<Id: Key> Slot<Id> {
    fn new(id: Id, wake_at: Time) -> Self {
        Self { id, now: Time::default(), wake_at, is_running: false }
    }
}

impl<Id: Key, Part> Default for Scheduler<Id, Part> {
    fn default() -> Self {
        Self { parts: DenseSlotMap::with_key(), slots: Vec::new(), slot_of: SecondaryMap::new() }
    }
}

impl<Id: Key, Part> Deref for Scheduler<Id, Part> {
    type Target = DenseSlotMap<Id, Part>;

    fn deref(&self) -> &Self::Target {
        &self.parts
    }
}

impl<Id: Key, Part> Scheduler<Id, Part> {
    pub fn insert_with_key(&mut self, part: impl FnOnce(Id) -> Part) -> Id {
        let id = self.parts.insert_with_key(part);
        self.push_slot(Slot::new(id, Time::AT_ONCE));
        id
    }

    pub fn remove(&mut self, id: Id) {
        self.take_slot(id);
        self.parts.remove(id);
    }

    /// Wakes the part, since the caller may change anything about it.
    pub fn get_mut(&mut self, id: Id) -> Option<&mut Part> {
        self.wake(id);
        self.parts.get_mut(id)
    }

    /// For a change that gives the part nothing new to do.
    pub fn get_without_waking(&mut self, id: Id) -> Option<&mut Part> {
        self.parts.get_mut(id)
    }

    /// The time on the part's own clock.
    pub fn iter_without_waking(&mut self) -> impl Iterator<Item = &mut Part> {
        self.parts.values_mut()
    }

    pub fn now(&self, id: Id) -> Time {
        self.slot_of.get(id).map_or_else(Time::default, |at| self.slots[*at].now)
    }

    pub fn wake(&mut self, id: Id) {
        self.sleep_until(id, Time::AT_ONCE);
    }

    pub fn wake_all(&mut self) {
        for at in self.slot_of.values() {
            self.slots[*at].wake_at = Time::AT_ONCE;
        }
    }

    pub fn sleep_until(&mut self, id: Id, time: Time) {
        if let Some(at) = self.slot_of.get(id) {
            self.slots[*at].wake_at = time;
        }
    }

    /// Only a part that has been woken can have started or stopped, so no other is asked.
    pub fn advance_clocks(&mut self, dt: f32, is_running: impl Fn(&Part) -> bool) {
        let length = Time::default().plus(dt);
        for slot in &mut self.slots {
            if slot.wake_at == Time::AT_ONCE {
                slot.is_running = is_running(&self.parts[slot.id]);
            }
            if slot.is_running {
                slot.now = slot.now.after(length);
            }
        }
    }

    /// Replaces `due` with the parts whose time has come, in order.
    pub fn list_due(&self, due: &mut Vec<Id>) {
        let slots = self.slots.iter().filter(|slot| slot.now.has_reached(slot.wake_at));
        due.clear();
        due.extend(slots.map(|slot| slot.id));
    }

    /// The parts whose clocks ran in this tick, in order.
    pub fn running(&self) -> impl Iterator<Item = Id> {
        self.slots.iter().filter(|slot| slot.is_running).map(|slot| slot.id)
    }

    pub fn in_order(&self) -> impl Iterator<Item = (Id, &Part)> {
        self.slots.iter().filter_map(|slot| Some((slot.id, self.parts.get(slot.id)?)))
    }

    pub fn move_to_end(&mut self, ids: &[Id]) {
        for &id in ids {
            if let Some(slot) = self.take_slot(id) {
                self.push_slot(slot);
            }
        }
    }

    fn take_slot(&mut self, id: Id) -> Option<Slot<Id>> {
        let at = self.slot_of.remove(id)?;
        Some(std::mem::replace(&mut self.slots[at], Slot::new(Id::null(), Time::NEVER)))
    }

    /// Gaps are closed once they outnumber the parts, so that each removal costs the same.
    fn push_slot(&mut self, slot: Slot<Id>) {
        if self.slots.len() > 2 * self.parts.len() {
            self.slots.retain(|slot| !slot.id.is_null());
            self.slot_of.extend(self.slots.iter().enumerate().map(|(at, slot)| (slot.id, at)));
        }
        self.slot_of.insert(slot.id, self.slots.len());
        self.slots.push(slot);
    }
}

/// Has `ids` take their turns last, in the order given.
pub(crate) fn move_to_end<Id: Key, Part>(parts: &mut DenseSlotMap<Id, Part>, ids: &[Id]) {
    let detached: Vec<_> = ids.iter().filter_map(|id| Some((*id, parts.detach(*id)?))).collect();
    for (id, part) in detached {
        parts.reattach(id, part);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::BrainId;

    #[test]
    fn a_part_is_due_at_its_time_on_a_clock_that_stops_with_it() {
        let (mut parts, mut due) = (Scheduler::<BrainId, bool>::default(), Vec::new());
        let [running, stopped] = [true, false].map(|runs| parts.insert_with_key(|_| runs));
        parts.advance_clocks(1.0, |runs| *runs);
        for id in [running, stopped] {
            parts.sleep_until(id, Time::default().plus(2.0));
        }
        parts.list_due(&mut due);
        assert_eq!(due, []);
        parts.advance_clocks(1.0, |runs| *runs);
        parts.list_due(&mut due);
        assert_eq!(due, [running]);
        parts.get_mut(stopped);
        parts.move_to_end(&[stopped, running]);
        parts.list_due(&mut due);
        assert_eq!(due, [stopped, running]);
    }

    #[test]
    fn the_order_of_turns_outlasts_removals() {
        let mut parts = Scheduler::<BrainId, u8>::default();
        let ids = [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|part| parts.insert_with_key(|_| part));
        ids[..7].iter().for_each(|id| parts.remove(*id));
        parts.insert_with_key(|_| 9);
        assert_eq!(parts.in_order().map(|(_, part)| *part).collect::<Vec<_>>(), [7, 8, 9]);
        assert_eq!(parts.slots.len(), 3);
    }
}
