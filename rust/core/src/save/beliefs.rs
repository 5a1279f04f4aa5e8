//! What a save holds of searchers' beliefs, and of who is looking into which noise.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::record::record;
use super::roster::Renaming;
use crate::brain::context::{Call, Shared};
use crate::ids::{BrainId, Name, SpaceId, TargetId};
use crate::navigation::Cell;
use crate::search::belief::Spot;
use crate::search::{Belief, Clue, Inquiry, Spread};

record!(SavedClue of Clue { about: Option<TargetId>, place: Vec3, heading: Vec3, age: f32 });
record!(SavedInquiry of Inquiry { space: SpaceId, faction: Name, place: Vec3, distance: Option<f32>, is_by_path: bool });

/// There are hundreds, so they have no names: point, area, distance, parent, neighbours, weight, left, light, and whether marked.
#[derive(PartialEq, Serialize, Deserialize)]
struct SavedSpot(Vec3, f32, f32, u16, SmallVec<[u16; 8]>, f32, f32, f32, bool);

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedBelief {
    space: SpaceId,
    faction: Name,
    layers: u32,
    radius: f32,
    clue: SavedClue,
    /// `None` until it has spread.
    surveyed: Option<usize>,
    has_no_floor: bool,
    spots: Vec<SavedSpot>,
    searchers: Vec<(BrainId, Vec<u16>)>,
    turn: f32,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedAlarm {
    space: SpaceId,
    faction: Name,
    point: Vec3,
    radius: f32,
}

/// What guards have in common.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedSquads {
    beliefs: Vec<SavedBelief>,
    inquiries: Vec<(BrainId, SavedInquiry)>,
    /// Those that the game has raised since the last tick.
    alarms: Vec<SavedAlarm>,
}

impl SavedSquads {
    pub fn of(shared: &Shared) -> Self {
        let alarm = |it: &Call| SavedAlarm {
            space: it.space,
            faction: it.faction.clone(),
            point: it.place,
            radius: it.radius,
        };
        Self {
            beliefs: shared.beliefs.0.iter().map(SavedBelief::of).collect(),
            inquiries: shared
                .claims
                .inquiries
                .iter()
                .map(|(id, it)| (*id, it.clone().into()))
                .collect(),
            alarms: shared.calls.iter().map(alarm).collect(),
        }
    }

    pub fn is_sound(&self) -> bool {
        self.beliefs.iter().all(SavedBelief::is_sound)
    }

    pub fn restore(self, shared: &mut Shared, names: &mut Renaming) {
        for guard in names.brains.values() {
            shared.beliefs.leave(*guard);
            shared.claims.inquiries.shift_remove(guard);
        }
        shared.beliefs.0.extend(self.beliefs.into_iter().filter_map(|it| it.restore(names)));
        shared.claims.inquiries.extend(self.inquiries.into_iter().filter_map(|(guard, it)| {
            Some((
                *names.brains.get(&guard)?,
                Inquiry { space: *names.spaces.get(&it.space)?, ..it.into() },
            ))
        }));
        let alarm = |it: SavedAlarm| {
            Some(Call::alarm(*names.spaces.get(&it.space)?, it.faction, it.point, it.radius))
        };
        shared.calls = self.alarms.into_iter().filter_map(alarm).collect();
    }
}

impl SavedBelief {
    fn of(belief: &Belief) -> Self {
        let Belief {
            space,
            ref faction,
            layers,
            radius,
            clue,
            spread,
            ref spots,
            ref searchers,
            turn,
        } = *belief;
        let spot = |it: &Spot| {
            let Spot {
                cell: Cell { point, area, distance, parent, neighbours },
                weight,
                left,
                light,
                is_marked,
            } = it.clone();
            SavedSpot(point, area, distance, parent, neighbours, weight, left, light, is_marked)
        };
        Self {
            space,
            faction: faction.clone(),
            layers,
            radius,
            clue: clue.into(),
            surveyed: if let Spread::Surveyed(count) = spread { Some(count) } else { None },
            has_no_floor: spread == Spread::Nowhere,
            spots: spots.iter().map(spot).collect(),
            searchers: searchers.clone().into_iter().collect(),
            turn,
        }
    }

    /// Whether every index in it finds a spot.
    fn is_sound(&self) -> bool {
        let neighbours = self.spots.iter().flat_map(|it| &it.4);
        let mut indices = neighbours.chain(self.searchers.iter().flat_map(|it| &it.1));
        indices.all(|at| usize::from(*at) < self.spots.len())
            && self.surveyed.map_or(self.spots.is_empty(), |count| count <= self.spots.len())
    }

    fn restore(self, names: &mut Renaming) -> Option<Belief> {
        let Self {
            space,
            faction,
            layers,
            radius,
            clue,
            surveyed,
            has_no_floor,
            spots,
            searchers,
            turn,
        } = self;
        let spot = |SavedSpot(
            point,
            area,
            distance,
            parent,
            neighbours,
            weight,
            left,
            light,
            is_marked,
        )| {
            Spot {
                cell: Cell { point, area, distance, parent, neighbours },
                weight,
                left,
                light,
                is_marked,
            }
        };
        let unspread = if has_no_floor { Spread::Nowhere } else { Spread::NotYet };
        let belief = Belief {
            space: *names.spaces.get(&space)?,
            faction,
            layers,
            radius,
            clue: Clue { about: names.maybe(clue.about), ..clue.into() },
            spread: surveyed.map_or(unspread, Spread::Surveyed),
            spots: spots.into_iter().map(spot).collect(),
            searchers: searchers
                .into_iter()
                .filter_map(|(id, way)| Some((*names.brains.get(&id)?, way)))
                .collect(),
            turn,
        };
        (!belief.searchers.is_empty()).then_some(belief)
    }
}
