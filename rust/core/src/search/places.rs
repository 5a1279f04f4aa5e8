//! Which place a searcher goes to next: the one whose walk passes the most that is likely, for its length.

use glam::Vec3;
use pathfinding::prelude::dijkstra_reach;

use super::belief::{Belief, Spot};
use crate::ids::BrainId;
use crate::space::centimetres;

/// What is left of a spot that a colleague is about to pass.
const COLLEAGUES: f32 = 0.1;
/// Stopping to look costs as much time as a walk of this many metres.
const STOP: f32 = 3.0;
/// A walk that is shorter than this share of what it has time for counts as that long, since it has few places to spend.
const SHORT: f32 = 0.8;
/// A walk sees a strip of cells three wide, and so one new row of each neighbourhood.
const NEW_PER_STEP: f32 = 1.0 / 3.0;

/// The next part of one guard's search.
pub(crate) struct Leg {
    pub guard: BrainId,
    pub from: Vec3,
    /// How far it could walk in the time that it has left, and how many places that is for.
    pub metres_left: f32,
    pub places_left: u8,
}

impl Belief {
    /// The best place that `is_free`, if any is worth going to. Colleagues will keep off the way there.
    pub fn take_place(&mut self, leg: &Leg, is_free: impl Fn(&Spot) -> bool) -> Option<Vec3> {
        let chances = self.chances_for(leg.guard);
        let floor_near = |at: usize| {
            let around = self.neighbours(at).chain([at]).filter(|it| !self.spots[*it].is_marked);
            around.map(|it| chances[it]).sum::<f32>()
        };
        let point = |at: usize| self.spots[at].cell.point;
        let steps = |&from: &usize| {
            self.neighbours(from).map(move |to| (to, centimetres(point(from).distance(point(to)))))
        };
        let least = SHORT * leg.metres_left / f32::from(leg.places_left.max(1));
        let (mut passed, mut parents) = (vec![0.0; chances.len()], vec![None; chances.len()]);
        let (mut best, mut best_score) = (None, 0.0);
        for step in dijkstra_reach(&self.spot_nearest(leg.from)?, steps) {
            let (at, metres) = (step.node, step.total_cost as f32 / 100.0);
            if metres > leg.metres_left && best.is_some() {
                break;
            }
            let near = floor_near(at);
            parents[at] = step.parent;
            passed[at] = step.parent.map_or(0.0, |parent| passed[parent]) + near * NEW_PER_STEP;
            let marked = if self.spots[at].is_marked { chances[at] } else { 0.0 };
            let score = (passed[at] + near) / (metres.max(least) + STOP) + marked / (metres + STOP);
            if score > best_score && chances[at] > 0.0 && is_free(&self.spots[at]) {
                (best, best_score) = (Some(at), score);
            }
        }
        let way = std::iter::successors(best, |at| parents[*at]);
        let in_sight = way.flat_map(|at| self.neighbours(at)).map(|at| at as u16).collect();
        let place = best.map(point);
        *self.searchers.get_mut(&leg.guard)? = in_sight;
        place
    }

    fn neighbours(&self, at: usize) -> impl Iterator<Item = usize> {
        self.spots[at].cell.neighbours.iter().map(|it| usize::from(*it))
    }

    fn chances_for(&self, guard: BrainId) -> Vec<f32> {
        let mut shares = vec![1.0; self.spots.len()];
        for at in self.searchers.iter().filter(|it| *it.0 != guard).flat_map(|it| it.1) {
            shares[usize::from(*at)] = COLLEAGUES;
        }
        let chance = |(spot, share): (&Spot, f32)| {
            self.likelihood(spot) * spot.cell.area * if spot.is_marked { 1.0 } else { share }
        };
        self.spots.iter().zip(shares).map(chance).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::SpaceId;
    use crate::navigation::{Floor, MeshIndex};
    use crate::search::Clue;
    use crate::tests::tiles;

    const MIDDLE: Vec3 = Vec3::new(20.0, 0.0, 1.0);

    /// Where each of two searchers goes first, along a corridor, from its middle.
    fn places(heading: Vec3, age: f32, marks: &[Vec3]) -> [f32; 2] {
        let mesh = MeshIndex::new(tiles(&[&*"#".repeat(40); 2], 0.0));
        let clue = Clue { about: None, place: MIDDLE, heading, age };
        let mut belief = Belief::new(SpaceId(0), "".into(), 1, 18.0, clue);
        let floor = Floor { mesh: &mesh, links: Vec::new() };
        belief.spread_over(floor.flood(MIDDLE, 18.0, 1, marks, |_, _| false));
        let mut guards = slotmap::SlotMap::with_key();
        [(); 2].map(|()| {
            let leg =
                Leg { guard: guards.insert(()), from: MIDDLE, metres_left: 30.0, places_left: 2 };
            belief.searchers.insert(leg.guard, Vec::new());
            belief.take_place(&leg, |_| true).unwrap().x - MIDDLE.x
        })
    }

    #[test]
    fn it_goes_the_way_that_the_target_was_heading_and_no_further_than_it_could_have_run() {
        assert!(places(Vec3::X, 9.0, &[])[0] > 8.0 && places(Vec3::NEG_X, 9.0, &[])[0] < -8.0);
        assert!((2.0..=5.0).contains(&places(Vec3::X, 1.0, &[])[0]));
    }

    #[test]
    fn two_searchers_take_different_ways() {
        let [first, second] = places(Vec3::ZERO, 9.0, &[]);
        assert!(first * second < -64.0, "{first} and {second}");
    }

    #[test]
    fn a_mark_beside_the_clue_comes_first_even_if_it_is_behind() {
        assert_eq!(places(Vec3::X, 9.0, &[MIDDLE - Vec3::X * 3.0])[0], -3.0);
    }

    #[test]
    fn a_mark_comes_before_bare_floor_unless_it_is_on_another_storey() {
        let mark = MIDDLE + Vec3::X * 4.2;
        assert_eq!(places(Vec3::X, 9.0, &[mark])[0], mark.x - MIDDLE.x);
        assert!(places(Vec3::X, 9.0, &[mark + Vec3::Y * 2.4])[0] > 8.0);
    }
}
