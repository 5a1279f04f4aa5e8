//! A map from members, which finds one by its index, with no hashing.

use slotmap::SecondaryMap;
use wary_core::{AwarenessId, BrainId, EvidenceId, SensorId, TargetId};

use crate::runtime::MemberId;

macro_rules! by_member {
    ($($variant:ident: $field:ident, $id:ty;)+) => {
        pub struct ByMember<T> {
            $($field: SecondaryMap<$id, T>,)+
        }

        impl<T> Default for ByMember<T> {
            fn default() -> Self {
                Self { $($field: SecondaryMap::new(),)+ }
            }
        }

        impl<T> ByMember<T> {
            pub fn get(&self, member: MemberId) -> Option<&T> {
                match member { $(MemberId::$variant(id) => self.$field.get(id),)+ }
            }

            pub fn get_mut(&mut self, member: MemberId) -> Option<&mut T> {
                match member { $(MemberId::$variant(id) => self.$field.get_mut(id),)+ }
            }

            pub fn insert(&mut self, member: MemberId, value: T) {
                match member { $(MemberId::$variant(id) => self.$field.insert(id, value),)+ };
            }

            pub fn remove(&mut self, member: MemberId) -> Option<T> {
                match member { $(MemberId::$variant(id) => self.$field.remove(id),)+ }
            }

            pub fn keys(&self) -> impl Iterator<Item = MemberId> {
                std::iter::empty()$(.chain(self.$field.keys().map(MemberId::$variant)))+
            }
        }
    };
}

by_member! {
    Awareness: awarenesses, AwarenessId;
    Sensor: sensors, SensorId;
    Brain: brains, BrainId;
    Target: targets, TargetId;
    Evidence: evidence, EvidenceId;
}
