//! The three places in which escapes are timed.

use glam::Vec3;
use once_cell::sync::Lazy;
use wary_core::search::length;

use super::{Block, Room};
use crate::trial::EYE;

const WALL: f32 = 3.0;
const CRATE: f32 = 1.8;
/// How far the player is willing to run for cover.
const RUN: std::ops::Range<f32> = 12.0..32.0;

pub struct Layout {
    pub name: &'static str,
    pub room: Room,
    /// Where the two stand, in sight of each other, when the alarm is raised.
    pub guard: Vec3,
    pub player: Vec3,
    /// Out of sight of both those places, and not back past the guard.
    pub hideouts: Vec<Vec3>,
}

impl Layout {
    pub fn all() -> &'static [Self; 3] {
        static ALL: Lazy<[Layout; 3]> = Lazy::new(|| [hall(), crates(), corridors()]);
        &ALL
    }

    /// From `hideout` along the nearest wall, to cover beside where the guard began.
    pub fn way_back(&self, hideout: Vec3) -> [Vec3; 3] {
        let wall = 100.0_f32.copysign(hideout.x);
        let behind =
            self.room.nooks().filter(|it| it.x * wall > 0.0).max_by(|a, b| a.z.total_cmp(&b.z));
        [hideout.with_x(wall), self.player.with_x(wall), behind.unwrap_or(self.guard)]
    }

    fn new(name: &'static str, room: Room) -> Self {
        let (guard, player) = (Vec3::Z * 14.0, Vec3::Z * 3.0);
        let hides = |nook: &Vec3| {
            nook.z < player.z
                && [guard, player].iter().all(|it| room.is_blocked(*it + EYE, *nook + Vec3::Y))
                && RUN.contains(&length(&room.path(player, *nook)))
        };
        let hideouts = room.nooks().filter(hides).collect();
        Self { name, room, guard, player, hideouts }
    }
}

/// A wide nave between two rows of pillars, with a few statues in the aisles.
fn hall() -> Layout {
    let pillars = [-22.0, -16.0, -10.0, -4.0, 2.0, 8.0].map(|z| [[-6.0, z], [6.0, z]]);
    let statues = [[-13.0, -7.0], [13.0, -7.0], [-13.0, -19.0], [13.0, -19.0]];
    let places = pillars.into_iter().flatten().chain(statues);
    let blocks = places.map(|at| Block::new(at, [2.4; 2], WALL));
    Layout::new("open hall", Room::new([36.0, 56.0], blocks.collect()))
}

fn crates() -> Layout {
    let stacks = [
        ([-3.0, 0.0], [3.0, 2.0]),
        ([3.5, -1.0], [4.0, 2.0]),
        ([0.0, -5.0], [4.0, 2.0]),
        ([-7.5, -4.0], [2.0, 4.0]),
        ([8.0, -6.0], [2.0, 3.0]),
        ([-4.0, -9.5], [3.0, 2.0]),
        ([3.5, -10.0], [2.0, 3.0]),
        ([-9.0, -13.0], [3.0, 2.0]),
        ([-1.0, -15.0], [3.0, 2.0]),
        ([8.5, -15.0], [3.0, 2.0]),
        ([-6.0, -20.0], [2.0, 3.0]),
        ([4.0, -21.0], [4.0, 2.0]),
        ([-6.0, 6.0], [2.0, 2.0]),
        ([6.5, 5.0], [2.0, 3.0]),
    ];
    let blocks = stacks.map(|(at, size)| Block::new(at, size, CRATE));
    Layout::new("crates", Room::new([26.0, 52.0], blocks.into()))
}

/// Solid blocks with 3 m between them, laid like bricks so that no corridor runs right through.
fn corridors() -> Layout {
    let (two, three) = (&[-5.5, 5.5][..], &[-11.0, 0.0, 11.0][..]);
    let rows = [(8.5, two, 14.0), (-4.0, three, 5.0), (-12.0, two, 5.0), (-20.0, three, 5.0)];
    let blocks = rows.into_iter().flat_map(|(z, row, depth)| {
        row.iter().map(move |x| Block::new([*x, z], [8.0, depth], WALL))
    });
    Layout::new("corridors", Room::new([25.0, 51.0], blocks.collect()))
}
