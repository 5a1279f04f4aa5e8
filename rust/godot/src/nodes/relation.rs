use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::faction::Relation;
use wary_core::tuning::{Limits, Value};
use wary_core::{Command, Name};

use crate::registry::inbox::{self, Change};
use crate::util::{accepted, hint_for, tree_root, warnings};

const KINDS: [Relation; 3] = [Relation::Hostile, Relation::Neutral, Relation::Ally];
const KIND: Limits = Limits::Choice(&["hostile", "neutral", "ally"]);
const GROUP: &str = "_wary_relations";

pub(super) fn checked_kind(relation: i64) -> Result<Relation, String> {
    KIND.admit("relation", Value::Whole(relation))
        .map(|_| KINDS[relation as usize])
        .map_err(|it| it.to_string())
}

pub(super) fn checked_pair(a: &StringName, b: &StringName) -> Option<[Name; 2]> {
    (!a.is_empty() && !b.is_empty() && a != b).then(|| [a, b].map(|it| it.to_string().into()))
}

/// Makes two factions neutral or allied, with no code, for as long as it is in the tree.
///
/// Different factions are otherwise hostile. From a script, call [method StealthServer.set_relation]. Whichever comes later wins.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct StealthRelation {
    base: Base<Node>,
    /// One of the two factions.
    #[export]
    #[var(set)]
    #[init(val = "enemies".into())]
    faction: StringName,
    /// The other. The relation holds both ways.
    #[export]
    #[var(set)]
    other_faction: StringName,
    /// Neutrals take no notice of each other. Allies also answer each other's calls. Whoever hurts a guard is its target all the same.
    #[export]
    #[var(set, hint = ENUM, hint_string = hint_for(KIND).as_str())]
    #[init(val = Relation::Neutral as i64)]
    relation: i64,
    /// The factions for which it is in force.
    applied: Option<[Name; 2]>,
}

#[godot_api]
impl INode for StealthRelation {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                inbox::open(&self.base());
                self.base_mut().add_to_group(GROUP);
                self.apply();
            }
            NodeNotification::EXIT_TREE => self.withdraw(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl StealthRelation {
    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings(&self.base(), || {
            [(self.pair().is_none(), "It has no effect. Name two different factions.")]
        })
    }

    #[func]
    fn set_faction(&mut self, faction: StringName) {
        self.faction = faction;
        self.apply();
    }

    #[func]
    fn set_other_faction(&mut self, faction: StringName) {
        self.other_faction = faction;
        self.apply();
    }

    #[func]
    fn set_relation(&mut self, relation: i64) {
        if accepted(&self.base(), checked_kind(relation)).is_some() {
            self.relation = relation;
            self.apply();
        }
    }
}

impl StealthRelation {
    pub fn pair(&self) -> Option<[Name; 2]> {
        let mut pair = checked_pair(&self.faction, &self.other_faction)?;
        pair.sort();
        Some(pair)
    }

    pub fn kind(&self) -> Relation {
        KINDS[self.relation as usize]
    }

    fn apply(&mut self) {
        self.withdraw();
        if self.base().is_inside_tree() && !Engine::singleton().is_editor_hint() {
            self.applied = self.pair();
        }
        if let Some(pair) = self.applied.clone() {
            inbox::post(Change::Command(Command::RelateInLevel(pair, Some(self.kind())).into()));
        }
    }

    /// Another node may still speak for the two, as when one level overlaps the next.
    fn withdraw(&mut self) {
        let Some(pair) = self.applied.take() else { return };
        let own = self.base().instance_id();
        let others = all_in(&self.base()).into_iter().filter(|it| it.instance_id() != own);
        let same = others.rev().find(|it| it.bind().applied.as_ref() == Some(&pair));
        inbox::post(Change::Command(
            Command::RelateInLevel(pair, same.map(|it| it.bind().kind())).into(),
        ));
    }

    /// The first in the running game to name `faction`.
    pub fn naming(faction: &Name) -> Option<Gd<Self>> {
        all_in(&*tree_root()?)
            .into_iter()
            .find(|it| it.bind().pair().is_some_and(|pair| pair.contains(faction)))
    }
}

fn all_in(within: &Node) -> Vec<Gd<StealthRelation>> {
    within
        .get_tree()
        .get_nodes_in_group(GROUP)
        .iter_shared()
        .filter_map(|it| it.try_cast().ok())
        .collect()
}
