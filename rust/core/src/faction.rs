//! Who is on whose side.

use rustc_hash::FxHashSet;

use crate::ids::Name;

/// Whether members of one faction see and hear those of another.
pub fn is_hostile(ours: &str, theirs: &str) -> bool {
    ours != theirs
}

/// Whether members of one faction answer the calls of another.
pub(crate) fn is_allied(ours: &str, theirs: &str) -> bool {
    ours == theirs
}

/// One copy of each name, since every look compares factions and a thousand copies do not stay in the cache.
#[derive(Clone, Debug, Default)]
pub(crate) struct FactionNames(FxHashSet<Name>);

impl FactionNames {
    pub fn share(&mut self, faction: &mut Name) {
        match self.0.get(faction) {
            Some(known) => *faction = known.clone(),
            None => drop(self.0.insert(faction.clone())),
        }
    }
}
