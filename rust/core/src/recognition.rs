//! Whom a sensor takes notice of, given relations, disguises and what it has been through.

use crate::faction::{Relation, Relations};
use crate::ids::TargetId;
use crate::sight::Pass;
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
        let relation = |theirs| self.relations.between(&self.tuning.faction, theirs);
        let unmasked = || match relation(&target.faction) {
            Relation::Hostile => None,
            _ if target.faction != self.tuning.faction
                && self.known.attackers.contains(&target.id) =>
            {
                None
            }
            Relation::Neutral => Some(Pass::Neutral(target.faction.clone())),
            Relation::Ally => Some(Pass::Ally(target.faction.clone())),
        };
        if target.disguise.is_empty() {
            return unmasked();
        }
        let is_known =
            self.known.unmasked.contains(&target.id) || self.known.attackers.contains(&target.id);
        let is_fooled = !is_known && distance > self.tuning.disguise_range;
        if relation(&target.disguise) == Relation::Hostile {
            // Being Alert must not make it see through to a friend, or it would flip back and forth.
            if is_fooled { None } else { unmasked() }
        } else if is_fooled && self.hunted != Some(target.id) {
            unmasked().or_else(|| Some(Pass::Disguised(target.disguise.clone())))
        } else {
            unmasked()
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
