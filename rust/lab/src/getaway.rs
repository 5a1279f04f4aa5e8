//! Which ways of shaking off a guard work.

use glam::Vec3;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;
use wary_core::profile::Profile;

use crate::Conditions;
use crate::escape::{self, Escape, Outcome};
use crate::report::{Block, Cell, Report, Table};
use crate::rooms::Layout;

/// The whole escape report: how long an escape takes, and who gets away.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Getaways {
    #[serde(flatten)]
    pub escape: Escape,
    pub players: [Share; 3],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// `runner`, `hider` or `doubles_back`.
    pub player: &'static str,
    pub runs: usize,
    pub got_away: usize,
    /// The same in each layout, of which each has a third of the runs.
    pub by_layout: [usize; 3],
}

#[derive(Clone, Copy)]
enum Player {
    Runner,
    Hider,
    DoublesBack,
}

impl Player {
    const ALL: [Self; 3] = [Self::Runner, Self::Hider, Self::DoublesBack];

    /// Its name and its title.
    fn words(self) -> [&'static str; 2] {
        [["runner", "Runner"], ["hider", "Hider"], ["doubles_back", "Doubles back"]][self as usize]
    }

    fn stops(self, layout: &Layout, rng: &mut Pcg32) -> Vec<Vec3> {
        let mut hideouts = layout.hideouts.clone();
        hideouts.sort_by(|a, b| a.distance(layout.player).total_cmp(&b.distance(layout.player)));
        let third = hideouts.len().div_ceil(3);
        let (near, far) = (&hideouts[..third], &hideouts[hideouts.len() - third..]);
        let first =
            *if let Self::Runner = self { far } else { near }.choose(rng).unwrap_or(&layout.player);
        match self {
            Self::Runner | Self::Hider => vec![first],
            Self::DoublesBack => [first].into_iter().chain(layout.way_back(first)).collect(),
        }
    }
}

/// `escape` is the escape test of the same profile.
pub fn measure(profile: &Profile, conditions: &Conditions, escape: Escape) -> Getaways {
    let players = Player::ALL.map(|player| {
        let gets_away = |layout: &Layout, seed: u32| {
            let mut rng = Pcg32::seed_from_u64(seed.into());
            let stops = player.stops(layout, &mut rng);
            matches!(
                escape::play(profile, conditions, layout, &stops, rng.random()),
                Outcome::Escaped(_)
            )
        };
        let by_layout = Layout::all()
            .each_ref()
            .map(|it| (0..conditions.seeds).filter(|seed| gets_away(it, *seed)).count());
        let runs = by_layout.len() * conditions.seeds as usize;
        Share { player: player.words()[0], runs, got_away: by_layout.iter().sum(), by_layout }
    });
    Getaways { escape, players }
}

impl Getaways {
    pub fn report(&self, profile: &Profile) -> Report {
        let row = |(player, share): (Player, &Share)| {
            let percent = |count: usize, runs: usize| {
                format!("{:.0}%", 100.0 * count as f64 / runs.max(1) as f64)
            };
            let layouts =
                share.by_layout.map(|count| percent(count, share.runs / share.by_layout.len()));
            let cells = [player.words()[1].into()]
                .into_iter()
                .chain(layouts)
                .chain([percent(share.got_away, share.runs)]);
            cells.map(Cell::from).collect()
        };
        let header: Vec<_> = ["Gets away"]
            .into_iter()
            .chain(Layout::all().iter().map(|it| it.name))
            .chain(["all"])
            .collect();
        let rows = Player::ALL.into_iter().zip(&self.players).map(row);
        let Report(mut blocks) = self.escape.report(profile);
        blocks.push(Block::Table(Table::new(&header, rows).with_numbers_from(1)));
        blocks.push(Block::Note(
            "The runner hides at the far end, and the hider in the first cover. The third goes round that cover and back along the wall.".into(),
        ));
        Report(blocks)
    }
}
