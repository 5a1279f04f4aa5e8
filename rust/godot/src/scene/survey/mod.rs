//! Sparing the engine a crowd's rays.
//!
//! Where hundreds of rays cross one patch of a level, the engine is asked once a tick what stands
//! there. A ray that passes well clear of it all, or well into a box, then needs no query. Any
//! doubt goes to the engine, so no answer changes.

mod block;
mod search;
mod shapes;

use glam::{Vec3, Vec3A};
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::{Name, Ray};

use self::block::{Block, Bounds};
use self::search::Search;
use super::solids::{Passage, Solids};

/// A survey costs about as much as this many rays.
const WORTH_A_SURVEY: u32 = 200;
/// Rays that end within this many metres of each other cross the same patch.
const PATCH_RADIUS: f32 = 20.0;
const MOST_PATCHES: usize = 8;
/// Room for rays a little beyond the last tick's, since other guards look in this one.
const ROOM: Vec3A = Vec3A::new(2.0, 0.5, 2.0);
/// A patch whose survey did not pay is left to the engine for this many ticks.
const REST: u32 = 60;

#[derive(Default)]
pub struct Survey {
    patches: Vec<Patch>,
    /// Made when first needed.
    search: Option<Search>,
    /// From the start of a crowd's tick to its end, in which no game code can change the level.
    is_open: bool,
}

#[derive(Default)]
struct Patch {
    /// Where the first of its latest rays ended.
    middle: Vec3,
    traffic: Traffic,
    /// What `blocks` are known to be all of, if it has been surveyed in this tick.
    covered: Option<Traffic>,
    blocks: Vec<Block>,
    rest: u32,
}

#[derive(Clone, Copy, Default)]
struct Traffic {
    bounds: Bounds,
    /// Every layer that could stop any of the rays.
    mask: u32,
    rays: u32,
    spared: u32,
}

impl Survey {
    /// Surveys the patches that were busy in the last tick. `within` is any node of their world.
    pub fn open(&mut self, within: &Node3D, solids: &Solids) {
        self.is_open = true;
        self.patches.retain(|patch| patch.traffic.rays > 0);
        for patch in &mut self.patches {
            let last = std::mem::take(&mut patch.traffic);
            let was_wasted = patch.covered.take().is_some() && last.spared < last.rays / 2;
            patch.rest = if was_wasted { REST } else { patch.rest.saturating_sub(1) };
            if last.rays >= WORTH_A_SURVEY && patch.rest == 0 {
                let wanted = Traffic { bounds: last.bounds.grown(ROOM), ..last };
                let search = self.search.get_or_insert_with(Search::new);
                let found =
                    search.find(within, wanted.bounds, wanted.mask, solids, &mut patch.blocks);
                patch.covered = found.and(Some(wanted));
                patch.rest = if found.is_some() { 0 } else { REST };
            }
        }
    }

    pub fn forget(&mut self) {
        self.patches.clear();
    }

    pub fn close(&mut self) {
        self.is_open = false;
    }

    /// What stops `ray`, or that nothing does. `None` leaves it to the engine.
    pub fn obstacle(&mut self, ray: &Ray, solids: &mut Solids) -> Option<Option<Name>> {
        if !self.is_open || ray.blocked_by_characters {
            return None;
        }
        let bounds = Bounds::of_segment(ray.from.into(), ray.to.into())?;
        let patch = self.patch_at(ray.to)?;
        let traffic = &mut patch.traffic;
        (traffic.bounds, traffic.mask) = (traffic.bounds.union(bounds), traffic.mask | ray.mask);
        traffic.rays += 1;
        patch
            .covered
            .as_ref()
            .filter(|it| it.bounds.contains(bounds) && ray.mask & !it.mask == 0)?;
        let obstacle = first_obstacle(&patch.blocks, ray, bounds, solids)?;
        patch.traffic.spared += 1;
        Some(obstacle)
    }

    fn patch_at(&mut self, point: Vec3) -> Option<&mut Patch> {
        let is_near = |it: &Patch| it.middle.distance_squared(point) <= PATCH_RADIUS.powi(2);
        let at = self.patches.iter().position(is_near).unwrap_or(self.patches.len());
        if at == self.patches.len() && at < MOST_PATCHES {
            self.patches.push(Patch::default());
        }
        let patch = self.patches.get_mut(at)?;
        if patch.traffic.rays == 0 {
            patch.middle = point;
        }
        Some(patch)
    }
}

fn first_obstacle(
    blocks: &[Block],
    ray: &Ray,
    bounds: Bounds,
    solids: &mut Solids,
) -> Option<Option<Name>> {
    let mut touched = SmallVec::<[_; 4]>::new();
    for block in blocks.iter().filter(|it| it.bounds.overlaps(bounds) && it.layers & ray.mask != 0)
    {
        if let Some(touch) = block.touch(ray.from.into(), ray.to.into())
            && let Passage::Blocked(name) = solids.judge(block.collider, ray)
        {
            touched.push((touch, block.collider, name));
        }
    }
    if touched.is_empty() {
        return Some(None);
    }
    let certain =
        touched.iter().filter_map(|(touch, collider, name)| Some((touch.latest?, collider, name)));
    let (latest, collider, name) = certain.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_first =
        touched.iter().all(|(touch, other, _)| other == collider || touch.earliest > latest);
    is_first.then(|| Some(name.clone()))
}
