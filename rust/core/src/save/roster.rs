//! Matching the parts in a save to those of a running world.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use slotmap::{DenseSlotMap, Key};

use crate::hearing::Noise;
use crate::ids::{AwarenessId, BrainId, EvidenceId, Name, SensorId, SpaceId, TargetId};

/// The names by which things are matched from one run of a game to another. What is not listed is
/// neither saved nor loaded.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub sensors: Vec<(Name, SensorId)>,
    pub awarenesses: Vec<(Name, AwarenessId)>,
    pub brains: Vec<(Name, BrainId)>,
    pub targets: Vec<(Name, TargetId)>,
    pub evidence: Vec<(Name, EvidenceId)>,
}

/// What a load could not place, and what the game saved beside the model.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded<Extra> {
    /// The names in the save that are not in the roster, sorted.
    pub skipped: Vec<Name>,
    pub extra: Extra,
}

/// A saved part. Its id means something only among the others in the save.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Part<Id, State> {
    pub name: Name,
    pub id: Id,
    pub state: State,
}

/// Saves the listed `items`, in the order in which they take their turns.
pub(super) fn parts<'a, Id: Key, Item: 'a, State>(
    items: impl Iterator<Item = (Id, &'a Item)>,
    roster: &[(Name, Id)],
    state_of: impl Fn(Id, &Item) -> State,
) -> Vec<Part<Id, State>> {
    let names: BTreeMap<_, _> = roster.iter().map(|(name, id)| (*id, name)).collect();
    items
        .filter_map(|(id, item)| {
            Some(Part { name: (*names.get(&id)?).clone(), id, state: state_of(id, item) })
        })
        .collect()
}

/// Saved parts that have been found in the roster, in the saved order.
pub(super) struct Matched<Id, State> {
    pub ids: Vec<Id>,
    pub states: Vec<State>,
    /// From the ids in the save to those of this world.
    pub renamed: BTreeMap<Id, Id>,
}

impl<Id: Key, State> Matched<Id, State> {
    pub fn new<Item>(
        saved: Vec<Part<Id, State>>,
        roster: &[(Name, Id)],
        items: &DenseSlotMap<Id, Item>,
        skipped: &mut BTreeSet<Name>,
    ) -> Self {
        let present = roster.iter().filter(|(_, id)| items.contains_key(*id));
        let mut present: BTreeMap<_, _> = present.map(|(name, id)| (name, *id)).collect();
        let mut matched = Self { ids: Vec::new(), states: Vec::new(), renamed: BTreeMap::new() };
        for part in saved {
            if let Some(id) = present.remove(&part.name) {
                matched.ids.push(id);
                matched.states.push(part.state);
                matched.renamed.insert(part.id, id);
            } else {
                skipped.insert(part.name);
            }
        }
        matched
    }

    pub fn take(&mut self) -> impl Iterator<Item = (Id, State)> {
        self.ids.drain(..).zip(self.states.drain(..))
    }
}

/// From the targets, brains and spaces in a save to those of this world.
pub(super) struct Renaming {
    pub targets: BTreeMap<TargetId, TargetId>,
    pub brains: BTreeMap<BrainId, BrainId>,
    pub spaces: BTreeMap<SpaceId, SpaceId>,
    /// Ids that find nothing, for targets that no longer exist, and those still to be handed out.
    pub vanished: BTreeMap<TargetId, TargetId>,
    pub spare: Vec<TargetId>,
}

impl Renaming {
    pub fn present(&self, saved: TargetId) -> Option<TargetId> {
        self.targets.get(&saved).copied()
    }

    pub fn maybe(&mut self, saved: Option<TargetId>) -> Option<TargetId> {
        let saved = saved?;
        self.present(saved).or_else(|| {
            Some(
                *self.vanished.entry(saved).or_insert_with(|| self.spare.pop().unwrap_or_default()),
            )
        })
    }

    /// The game's names for its source and body meant something only in the run that saved it.
    pub fn noise(&mut self, noise: Noise) -> Option<Noise> {
        let (stage, target) = (*self.spaces.get(&noise.stage)?, self.maybe(noise.target));
        Some(Noise { stage, target, source: None, body: None, ..noise })
    }
}
