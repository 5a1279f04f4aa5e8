//! The path queries of one tick, which hearing, brains and movers share.

/// Strolls give way to a search for this many seconds, which is longer than any usual tick.
const RIGHT_OF_WAY: f64 = 0.11;

#[derive(Clone, Debug, Default)]
pub(crate) struct PathBudget {
    pub left: u32,
    /// How many queries the movers have asked the next tick to keep back for them.
    pub wanted_by_movers: u32,
    /// For how many more seconds strolls leave the queries to a search that has had to wait.
    pub strolls_wait: f64,
}

impl PathBudget {
    /// Returns how many of the `total` are kept back for the movers, which is at most half.
    pub fn refill(&mut self, total: u32, tick: u64, dt: f32) -> u32 {
        // Movers get an odd query for two ticks running, since hearing and brains alternate by one.
        let half = total / 2 + u32::from(total % 2 == 1 && tick % 4 < 2);
        let kept_back = std::mem::take(&mut self.wanted_by_movers).min(half);
        self.left = total - kept_back;
        self.strolls_wait = (self.strolls_wait - f64::from(dt)).max(0.0);
        kept_back
    }

    /// Takes one query, if there is one to take.
    pub fn take(&mut self) -> bool {
        let has_one = self.left > 0;
        self.left -= u32::from(has_one);
        has_one
    }

    pub fn take_for_stroll(&mut self) -> bool {
        self.strolls_wait == 0.0 && self.take()
    }

    /// Guards think in a fixed order, so a milling crowd could otherwise take every query for ever.
    pub fn hold_back_strolls(&mut self) {
        if self.left == 0 {
            self.strolls_wait = RIGHT_OF_WAY;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn movers_are_kept_at_most_half() {
        let mut paths = PathBudget { wanted_by_movers: 9, ..Default::default() };
        assert_eq!((paths.refill(4, 1, 0.1), paths.left), (2, 2));
        assert_eq!([paths.take(), paths.take(), paths.take()], [true, true, false]);
    }

    #[test]
    fn strolls_give_way_to_a_search_for_a_moment() {
        let mut paths = PathBudget::default();
        paths.hold_back_strolls();
        paths.refill(4, 1, 0.1);
        assert!(!paths.take_for_stroll());
        paths.refill(4, 2, 0.1);
        assert!(paths.take_for_stroll());
    }
}
