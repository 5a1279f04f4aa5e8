//! Gathers what is said about guards, in the game's own process.

use godot::prelude::*;
use slotmap::SecondaryMap;
use wary_core::brain::State;
use wary_core::drawing::{Detail, Summary, Timeline};
use wary_core::{BrainId, PartId};

use crate::nodes::StealthBlackboard;
use crate::runtime;
use crate::util::alive;

/// A game may put anything on a blackboard, so only this much is shown.
const MOST_ENTRIES: usize = 60;
const LONGEST_VALUE: usize = 200;

#[derive(Default)]
pub struct Recorder {
    timelines: SecondaryMap<BrainId, Timeline>,
}

impl Recorder {
    /// Adds this moment to every guard's timeline.
    pub fn record(&mut self) {
        runtime::with(|runtime| {
            let world = runtime.world();
            for (id, _) in world.brains() {
                if let (Some(sample), Some(entry)) = (world.sample(id), self.timelines.entry(id)) {
                    entry.or_default().record(sample);
                }
            }
        });
    }

    pub fn detail(&self, id: BrainId) -> Option<Detail> {
        let (mut brain, detail) = runtime::with(|runtime| {
            let brain = runtime.registry().node_inside(PartId::Brain(id))?;
            let detail = runtime.world().detail(id, brain.get_path().to_string())?;
            Some((brain, detail))
        })??;
        let board = brain.call("get_blackboard", &[]).try_to::<Gd<StealthBlackboard>>();
        let entries = board.map(|board| board.bind().to_dictionary()).unwrap_or_default();
        let blackboard = entries.iter_shared().take(MOST_ENTRIES).map(|(key, value)| {
            let key = key.to_string();
            let state = value.try_to().ok().and_then(State::from_number);
            let state = if key == "state" { state } else { None };
            (shortened(&key), state.map_or_else(|| shown(&value), |state| state.word().into()))
        });
        let timeline = self.timelines.get(id).cloned().unwrap_or_default();
        Some(Detail { blackboard: blackboard.collect(), timeline, ..detail })
    }
}

/// Every guard that is in the tree.
pub fn summaries() -> Vec<Summary> {
    let all = runtime::with(|runtime| {
        let summary = |id| {
            let brain = runtime.registry().node_inside(PartId::Brain(id))?;
            runtime.world().summary(id, brain.get_path().to_string())
        };
        runtime.world().brains().filter_map(|(id, _)| summary(id)).collect()
    });
    all.unwrap_or_default()
}

/// The guard that a designer means by `node`: its body, its brain, its awareness or a sensor.
pub fn guard_of(node: &Gd<Node>) -> Option<BrainId> {
    runtime::with(|runtime| {
        let (world, registry) = (runtime.world(), runtime.registry());
        match registry.of_node(node.instance_id()) {
            Some(PartId::Brain(brain)) => Some(brain),
            Some(PartId::Awareness(awareness)) => world.awareness(awareness)?.brain(),
            Some(PartId::Sensor(sensor)) => {
                world.awareness(world.sensor(sensor)?.awareness()?)?.brain()
            }
            _ => registry.brain_below(node.instance_id()),
        }
    })?
}

fn shown(value: &Variant) -> String {
    let text = match value.get_type() {
        VariantType::NIL => "–".into(),
        VariantType::FLOAT => format!("{:.2}", value.to::<f64>()),
        VariantType::VECTOR3 => {
            let Vector3 { x, y, z } = value.to();
            format!("({x:.1}, {y:.1}, {z:.1})")
        }
        VariantType::VECTOR2 => {
            let Vector2 { x, y } = value.to();
            format!("({x:.0}, {y:.0})")
        }
        VariantType::OBJECT => match value.object_id_unchecked().and_then(alive::<Object>) {
            Some(object) => object
                .try_cast::<Node>()
                .map_or_else(|other| other.get_class().to_string(), |it| it.get_name().to_string()),
            None => "(freed)".into(),
        },
        _ => value.to_string(),
    };
    shortened(&text)
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
