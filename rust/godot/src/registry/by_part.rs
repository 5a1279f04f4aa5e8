//! A map from parts, which finds one by its index, with no hashing.

use slotmap::SecondaryMap;
use wary_core::{AwarenessId, BrainId, DoorId, EvidenceId, MoverId, PartId, SensorId, TargetId};

macro_rules! by_part {
    ($($variant:ident: $field:ident, $id:ty;)+) => {
        pub struct ByPart<T> {
            $($field: SecondaryMap<$id, T>,)+
        }

        impl<T> Default for ByPart<T> {
            fn default() -> Self {
                Self { $($field: SecondaryMap::new(),)+ }
            }
        }

        impl<T> ByPart<T> {
            pub fn get(&self, part: PartId) -> Option<&T> {
                match part { $(PartId::$variant(id) => self.$field.get(id),)+ }
            }

            pub fn get_mut(&mut self, part: PartId) -> Option<&mut T> {
                match part { $(PartId::$variant(id) => self.$field.get_mut(id),)+ }
            }

            pub fn insert(&mut self, part: PartId, value: T) {
                match part { $(PartId::$variant(id) => self.$field.insert(id, value),)+ };
            }

            pub fn remove(&mut self, part: PartId) -> Option<T> {
                match part { $(PartId::$variant(id) => self.$field.remove(id),)+ }
            }

            pub fn keys(&self) -> impl Iterator<Item = PartId> {
                std::iter::empty()$(.chain(self.$field.keys().map(PartId::$variant)))+
            }
        }
    };
}

by_part! {
    Awareness: awarenesses, AwarenessId;
    Sensor: sensors, SensorId;
    Brain: brains, BrainId;
    Mover: movers, MoverId;
    Target: targets, TargetId;
    Evidence: evidence, EvidenceId;
    Door: doors, DoorId;
}
