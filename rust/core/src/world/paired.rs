//! Large parts, each with a small summary that is kept beside the others' summaries.
//!
//! A tick reads every summary, and only the parts that have something to do.

use std::ops::Deref;

use slotmap::{DenseSlotMap, Key};

use crate::prefetch::prefetch;

/// Both are in the order in which they take their turns. A default summary assumes nothing of its part.
#[derive(Clone, Debug)]
pub(super) struct Paired<Id: Key, Part, Summary> {
    parts: DenseSlotMap<Id, Part>,
    summaries: Vec<Summary>,
}

impl<Id: Key, Part, Summary> Default for Paired<Id, Part, Summary> {
    fn default() -> Self {
        Self { parts: DenseSlotMap::with_key(), summaries: Vec::new() }
    }
}

impl<Id: Key, Part, Summary> Deref for Paired<Id, Part, Summary> {
    type Target = DenseSlotMap<Id, Part>;

    fn deref(&self) -> &Self::Target {
        &self.parts
    }
}

impl<Id: Key, Part, Summary: Default> Paired<Id, Part, Summary> {
    pub fn insert_with_key(&mut self, part: impl FnOnce(Id) -> Part) -> Id {
        self.summaries.push(Summary::default());
        self.parts.insert_with_key(part)
    }

    pub fn remove(&mut self, id: Id) {
        if let Some(at) = self.index_of(id) {
            // As the slot map does with its part.
            self.summaries.swap_remove(at);
            self.parts.remove(id);
        }
    }

    pub fn summary(&self, id: Id) -> Option<&Summary> {
        Some(&self.summaries[self.index_of(id)?])
    }

    pub fn pair_mut(&mut self, id: Id) -> Option<(&mut Part, &mut Summary)> {
        let at = self.index_of(id)?;
        Some((&mut self.parts.values_as_mut_slice()[at], &mut self.summaries[at]))
    }

    pub fn pairs(&self) -> impl Iterator<Item = (Id, &Part, &Summary)> {
        self.parts.iter().zip(&self.summaries).map(|((id, part), summary)| (id, part, summary))
    }

    pub fn pairs_mut(&mut self) -> impl Iterator<Item = (Id, &mut Part, &mut Summary)> {
        let pairs = self.parts.iter_mut().zip(&mut self.summaries);
        pairs.map(|((id, part), summary)| (id, part, summary))
    }

    /// Hands each summary to its part for good, so that the parts may be changed and reordered freely.
    pub fn dissolve(&mut self, absorb: impl Fn(&mut Part, Summary)) -> &mut DenseSlotMap<Id, Part> {
        self.pairs_mut().for_each(|(_, part, summary)| absorb(part, std::mem::take(summary)));
        &mut self.parts
    }

    pub fn prefetch(&self, id: Id) {
        self.parts.get(id).into_iter().for_each(prefetch);
    }

    fn index_of(&self, id: Id) -> Option<usize> {
        self.parts.values_as_slice().element_offset(self.parts.get(id)?)
    }
}
