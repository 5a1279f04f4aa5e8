//! Movers in a saved game, each under the name of its guard's brain.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use wary_core::{BrainId, Name};

use super::walker::Progress;
use crate::runtime::{MemberId, Runtime};

#[derive(PartialEq, Serialize, Deserialize)]
pub struct SavedMovers {
    ticks: u64,
    /// In the order in which they take their turns.
    walks: Vec<(Name, Progress)>,
}

pub fn save(runtime: &Runtime, brains: &[(Name, BrainId)]) -> SavedMovers {
    let parent_of = |id| runtime.scene.members.parent_inside(MemberId::Brain(id));
    let names: FxHashMap<_, _> =
        brains.iter().filter_map(|(name, id)| Some((parent_of(*id)?, name))).collect();
    let walks = runtime.movers.listed.iter().filter_map(|mover| {
        let walker = mover.walker.lock();
        Some(((*names.get(&walker.parent()?)?).clone(), walker.progress()))
    });
    SavedMovers { ticks: runtime.movers.ticks as u64, walks: walks.collect() }
}

pub fn load(runtime: &mut Runtime, brains: &[(Name, BrainId)], saved: SavedMovers) {
    let movers = runtime.movers.listed.iter();
    let mut by_parent: FxHashMap<_, _> =
        movers.filter_map(|mover| Some((mover.walker.lock().parent()?, mover))).collect();
    let brains: FxHashMap<_, _> = brains.iter().cloned().collect();
    let mut turns = FxHashMap::default();
    for (name, progress) in saved.walks {
        let Some(&brain) = brains.get(&name) else { continue };
        let parent = runtime.scene.members.parent_inside(MemberId::Brain(brain));
        if let Some(mover) = parent.and_then(|parent| by_parent.remove(&parent)) {
            let stage = runtime
                .world
                .brain(brain)
                .and_then(|brain| runtime.scene.stage(brain.place.stage?));
            mover.walker.lock().resume(progress, stage.map(|stage| &stage.navigation));
            turns.insert(mover.node.instance_id_unchecked(), turns.len());
        }
    }
    runtime.movers.listed.sort_by_key(|it| {
        turns.get(&it.node.instance_id_unchecked()).copied().unwrap_or(usize::MAX)
    });
    runtime.movers.ticks = saved.ticks as usize;
}
