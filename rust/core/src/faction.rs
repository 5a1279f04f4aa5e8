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

/// A script's word outlasts the level and is saved. A level's own word comes and goes with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Entry {
    by_script: Relation,
    is_script_newer: bool,
    #[serde(skip)]
    by_level: Option<Relation>,
}

/// Different factions are hostile unless it says otherwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Relations(BTreeMap<Name, BTreeMap<Name, Entry>>);

impl Relations {
    pub fn between(&self, ours: &str, theirs: &str) -> Relation {
        if ours == theirs {
            return Relation::Ally;
        }
        let entry = self.0.get(ours).and_then(|it| it.get(theirs)).copied().unwrap_or_default();
        entry.by_level.filter(|_| !entry.is_script_newer).unwrap_or(entry.by_script)
    }

    pub fn is_hostile(&self, ours: &str, theirs: &str) -> bool {
        self.between(ours, theirs) == Relation::Hostile
    }

    pub fn is_allied(&self, ours: &str, theirs: &str) -> bool {
        self.between(ours, theirs) == Relation::Ally
    }

    pub fn set(&mut self, a: &Name, b: &Name, relation: Relation) {
        self.change(a, b, |it| (it.by_script, it.is_script_newer) = (relation, true));
    }

    /// `None` leaves it to the scripts again.
    pub fn set_for_level(&mut self, a: &Name, b: &Name, relation: Option<Relation>) {
        self.change(a, b, |it| (it.by_level, it.is_script_newer) = (relation, false));
    }

    /// Each pair of factions that is not hostile.
    pub(crate) fn friendships(&self) -> impl Iterator<Item = (Name, Name, Relation)> {
        let pairs = self.0.iter().flat_map(|(a, others)| others.keys().map(move |b| (a, b)));
        let friendly = pairs.filter(|(a, b)| a < b && !self.is_hostile(a, b));
        friendly.map(|(a, b)| (a.clone(), b.clone(), self.between(a, b)))
    }

    /// Takes what scripts had set from a save, and keeps what the level says now.
    pub(crate) fn restore(&mut self, saved: Self) {
        for (ours, entries) in std::mem::replace(self, saved).0 {
            for (theirs, entry) in entries {
                self.change(&ours, &theirs, |it| it.by_level = entry.by_level);
            }
        }
    }

    /// A relation holds both ways.
    fn change(&mut self, a: &Name, b: &Name, change: impl Fn(&mut Entry)) {
        for (ours, theirs) in [(a, b), (b, a)] {
            change(self.0.entry(ours.clone()).or_default().entry(theirs.clone()).or_default());
        }
    }
}

/// What has named a faction, other than its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mention {
    Relation,
    Disguise,
}

/// The factions that sensors and targets have had.
#[derive(Clone, Debug, Default)]
pub(crate) struct FactionNames {
    joined: BTreeSet<Name>,
    /// Those that a relation or a disguise has named, so that each is doubted only once.
    mentioned: BTreeSet<(Name, Mention)>,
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

    /// One that both a relation and a disguise name is no slip, and needs no members.
    pub fn mention(&mut self, faction: &Name, by: Mention) {
        if !faction.is_empty() && self.mentioned.insert((faction.clone(), by)) {
            let mentions = [Mention::Relation, Mention::Disguise].map(|by| (faction.clone(), by));
            self.awaited.retain(|(name, _)| name != faction);
            if !mentions.iter().all(|it| self.mentioned.contains(it)) {
                self.awaited.push((faction.clone(), TIME_TO_SPAWN));
            }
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
    fn the_newer_of_script_and_level_wins_and_only_the_script_outlasts_the_level() {
        let (mut relations, [a, b]) = (Relations::default(), ["a", "b"].map(Name::from));
        relations.set(&a, &b, Relation::Ally);
        relations.set_for_level(&a, &b, Some(Relation::Neutral));
        let mut bytes = Vec::new();
        ciborium::into_writer(&relations, &mut bytes).unwrap();
        relations.set(&a, &b, Relation::Hostile);
        assert_eq!(relations.between(&a, &b), Relation::Hostile);
        relations.restore(ciborium::from_reader(&bytes[..]).unwrap());
        assert_eq!(relations.between(&a, &b), Relation::Neutral);
        relations.set_for_level(&a, &b, None);
        assert_eq!(relations.between(&a, &b), Relation::Ally);
    }

    #[test]
    fn a_name_that_nobody_joins_is_reported_once() {
        let (mut names, mut reports) = (FactionNames::default(), Vec::new());
        for _ in 0..5 {
            for name in ["Polise", "army", "cooks"] {
                names.mention(&name.into(), Mention::Relation);
            }
            names.mention(&"cooks".into(), Mention::Disguise);
            names.check(1.0, |name, nearest| reports.push([name, nearest]));
            ["army", "police"].iter().for_each(|name| names.share(&mut Name::from(*name)));
        }
        assert_eq!(reports, [["Polise", "police"]]);
    }
}
