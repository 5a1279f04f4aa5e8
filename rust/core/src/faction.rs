//! Who is on whose side.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::ids::Name;
use crate::time::run_down;

/// A faction that the game has named is unknown if nobody has joined it after this many seconds.
const TIME_TO_SPAWN: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Relation {
    /// They see and hear each other.
    #[default]
    Hostile,
    /// They take no notice of each other.
    Neutral,
    /// They take no notice of each other, and answer each other's calls.
    Ally,
}

/// Different factions are hostile unless it says otherwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Relations(BTreeMap<Name, BTreeMap<Name, Relation>>);

impl Relations {
    pub fn between(&self, ours: &str, theirs: &str) -> Relation {
        let listed = || self.0.get(ours)?.get(theirs).copied();
        if ours == theirs { Relation::Ally } else { listed().unwrap_or_default() }
    }

    pub fn is_hostile(&self, ours: &str, theirs: &str) -> bool {
        self.between(ours, theirs) == Relation::Hostile
    }

    pub fn is_allied(&self, ours: &str, theirs: &str) -> bool {
        self.between(ours, theirs) == Relation::Ally
    }

    /// It holds both ways.
    pub fn set(&mut self, a: &Name, b: &Name, relation: Relation) {
        for (ours, theirs) in [(a, b), (b, a)] {
            self.0.entry(ours.clone()).or_default().insert(theirs.clone(), relation);
        }
    }
}

/// The factions that sensors and targets have had.
#[derive(Clone, Debug, Default)]
pub(crate) struct FactionNames {
    joined: BTreeSet<Name>,
    /// Those that a relation or a disguise has named, so that each is doubted only once.
    mentioned: BTreeSet<Name>,
    /// Those of them that nobody has joined, with the seconds that are left for it.
    awaited: Vec<(Name, f32)>,
}

impl FactionNames {
    /// Keeps one copy of each name, since every look compares factions and a thousand copies do not stay in the cache.
    pub fn share(&mut self, faction: &mut Name) {
        match self.joined.get(faction) {
            Some(known) => *faction = known.clone(),
            None => drop(self.joined.insert(faction.clone())),
        }
    }

    pub fn mention(&mut self, faction: &Name) {
        if !faction.is_empty() && self.mentioned.insert(faction.clone()) {
            self.awaited.push((faction.clone(), TIME_TO_SPAWN));
        }
    }

    /// Reports each name that has turned out to be unknown, with the nearest that is known.
    pub fn check(&mut self, dt: f32, mut report: impl FnMut(Name, Name)) {
        self.awaited.retain_mut(|(name, seconds)| {
            let likeness = |known: &&Name| strsim::jaro_winkler(&name.to_lowercase(), known);
            if self.joined.contains(name) {
                false
            } else if run_down(seconds, dt)
                && let Some(nearest) =
                    self.joined.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
            {
                report(name.clone(), nearest.clone());
                false
            } else {
                true
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relation_holds_both_ways_and_is_not_passed_on() {
        let mut relations = Relations::default();
        relations.set(&"navy".into(), &"marines".into(), Relation::Ally);
        relations.set(&"marines".into(), &"army".into(), Relation::Ally);
        assert!(relations.is_allied("marines", "navy") && relations.is_hostile("navy", "army"));
    }

    #[test]
    fn a_name_that_nobody_joins_is_reported_once() {
        let (mut names, mut reports) = (FactionNames::default(), Vec::new());
        for _ in 0..5 {
            ["Polise", "army"].iter().for_each(|name| names.mention(&Name::from(*name)));
            names.check(1.0, |name, nearest| reports.push([name, nearest]));
            ["army", "police"].iter().for_each(|name| names.share(&mut Name::from(*name)));
        }
        assert_eq!(reports, [["Polise", "police"]]);
    }
}
