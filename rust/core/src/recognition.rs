//! Whom a sensor takes notice of, given relations, disguises and what it has been through.

use crate::faction::{Relation, Relations};
use crate::ids::TargetId;
use crate::sight::{Giveaway, Pass};
use crate::target::Guise;
use crate::tuning::SensorTuning;

/// What a sensor knows of particular targets.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Recognition {
    /// Those who have hurt its guard.
    pub attackers: Vec<TargetId>,
    /// Those whom it knows in the disguise that they now wear.
    pub unmasked: Vec<TargetId>,
}

/// A sensor about to judge targets.
pub(crate) struct Judge<'a> {
    pub tuning: &'a SensorTuning,
    pub known: &'a Recognition,
    pub relations: &'a Relations,
    /// The target of its Alert guard.
    pub hunted: Option<TargetId>,
}

impl Judge<'_> {
    /// Why it takes no notice of a target at this distance. `None` if it does take notice.
    pub fn pass(&self, target: &Guise, distance: f32) -> Option<Pass> {
        self.regard(target, distance).err()
    }

    /// If it takes notice, the reason why the target does not pass, unless that is plain hostility.
    #[inline]
    pub fn regard(&self, target: &Guise, distance: f32) -> Result<Option<Giveaway>, Pass> {
        let relation = |theirs| self.relations.between(&self.tuning.faction, theirs);
        let is_attacker = self.known.attackers.contains(&target.id);
        let for_itself = |giveaway| match relation(&target.faction) {
            Relation::Hostile => Ok(giveaway),
            _ if is_attacker && target.faction != self.tuning.faction => {
                Ok(Some(Giveaway::Attacker))
            }
            Relation::Neutral => Err(Pass::Neutral(target.faction.clone())),
            Relation::Ally => Err(Pass::Ally(target.faction.clone())),
        };
        if target.disguise.is_empty() {
            for_itself(None)
        } else if is_attacker {
            for_itself(Some(Giveaway::Attacker))
        } else if self.known.unmasked.contains(&target.id) {
            for_itself(Some(Giveaway::KnownDisguise))
        } else if distance <= self.tuning.disguise_range {
            for_itself(Some(Giveaway::TooNear))
        } else if relation(&target.disguise) == Relation::Hostile {
            // This comes before the hunt, or a guard would flip back and forth over a friend.
            for_itself(None).or(Ok(Some(Giveaway::HostileDisguise)))
        } else if self.hunted == Some(target.id) {
            for_itself(Some(Giveaway::Hunted))
        } else {
            for_itself(None).and(Err(Pass::Disguised(target.disguise.clone())))
        }
    }
}

pub(crate) fn add_once(targets: &mut Vec<TargetId>, target: TargetId) {
    if !targets.contains(&target) {
        targets.push(target);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pass(faction: &str, disguise: &str, distance: f32, known: &Recognition) -> Option<Pass> {
        let mut relations = Relations::default();
        relations.set(&"enemies".into(), &"folk".into(), Relation::Neutral);
        let tuning = SensorTuning { disguise_range: 2.0, ..Default::default() };
        let guise =
            Guise { id: TargetId::default(), faction: faction.into(), disguise: disguise.into() };
        Judge { tuning: &tuning, known, relations: &relations, hunted: None }.pass(&guise, distance)
    }

    #[test]
    fn a_disguise_counts_in_place_of_the_faction_except_up_close() {
        let known = Recognition::default();
        assert_eq!(pass("player", "folk", 5.0, &known), Some(Pass::Disguised("folk".into())));
        assert_eq!(pass("player", "folk", 1.0, &known), None);
        assert_eq!(pass("folk", "bandits", 5.0, &known), None);
        assert_eq!(pass("folk", "bandits", 1.0, &known), Some(Pass::Neutral("folk".into())));
    }

    #[test]
    fn an_attacker_never_passes_unless_it_is_of_the_same_faction() {
        let known = Recognition { attackers: vec![TargetId::default()], ..Default::default() };
        assert_eq!(
            [pass("folk", "", 5.0, &known), pass("player", "enemies", 5.0, &known)],
            [None, None]
        );
        assert!(pass("enemies", "", 5.0, &known).is_some());
    }
}
