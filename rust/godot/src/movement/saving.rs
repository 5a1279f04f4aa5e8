//! Movers in a saved game, each under the name of its guard's brain.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use wary_core::{BrainId, Name};

use super::StealthMover;
use super::walker::Progress;
use crate::convert::alive;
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
    let walks = runtime.movers.listed.iter().filter_map(|id| {
        let mover = alive::<StealthMover>(*id)?;
        let walker = &mover.bind().walker;
        Some(((*names.get(&walker.parent()?)?).clone(), walker.progress()))
    });
    SavedMovers { ticks: runtime.movers.ticks as u64, walks: walks.collect() }
}

pub fn load(runtime: &mut Runtime, brains: &[(Name, BrainId)], saved: SavedMovers) {
    let movers = runtime.movers.listed.iter().filter_map(|id| alive::<StealthMover>(*id));
    let mut by_parent: FxHashMap<_, _> =
        movers.filter_map(|mover| Some((mover.clone().bind().walker.parent()?, mover))).collect();
    let brains: FxHashMap<_, _> = brains.iter().cloned().collect();
    let mut turns = FxHashMap::default();
    for (name, progress) in saved.walks {
        let Some(&brain) = brains.get(&name) else { continue };
        let parent = runtime.scene.members.parent_inside(MemberId::Brain(brain));
        if let Some(mut mover) = parent.and_then(|parent| by_parent.remove(&parent)) {
            let stage = runtime
                .world
                .brain(brain)
                .and_then(|brain| runtime.scene.stage(brain.place.stage?));
            mover
                .bind_mut()
                .walker
                .resume(progress, stage.map(|stage| stage.navigation.iteration()));
            turns.insert(mover.instance_id(), turns.len());
        }
    }
    runtime.movers.listed.sort_by_key(|id| turns.get(id).copied().unwrap_or(usize::MAX));
    runtime.movers.ticks = saved.ticks as usize;
}
