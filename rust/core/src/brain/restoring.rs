//! A mind that is set from outside: by a saved game, or by the authority in a multiplayer game.

use glam::Vec3;

use super::{Mind, Reason, State, Turn};
use crate::{Event, TargetId};

/// What a replica has been told by the authority.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mirror {
    pub state: Option<State>,
    pub reason: Option<Reason>,
    pub target: Option<TargetId>,
    /// Whether it has shown any state that it was told. The first is old news, and gets no bark.
    pub(super) has_caught_up: bool,
}

impl Mind {
    pub(crate) fn rename_targets(&mut self, mut rename: impl FnMut(TargetId) -> TargetId) {
        for target in [&mut self.quarry, &mut self.target, &mut self.done_with] {
            *target = target.map(&mut rename);
        }
    }
}

impl Turn<'_> {
    pub fn restore(&mut self, saved: Mind, spots: Vec<Vec3>) {
        if saved.state != self.mind.state {
            self.mind.quarry = saved.quarry;
            self.enter(saved.state, Reason::Load, None);
        }
        self.shared.claims.release(self.id);
        spots.into_iter().for_each(|spot| self.shared.claims.add(self.id, self.stage, spot));
        *self.mind = Mind { target: self.mind.target, ..saved };
        self.aim_at(self.mind.quarry);
        self.shared
            .events
            .extend(self.mind.travel.map(|travel| Event::DestinationChanged(self.id, travel.to)));
    }

    /// Shows what the authority has decided, as if it had decided it here.
    pub fn follow(&mut self, mirror: &mut Mirror) {
        self.mind.travel = None;
        let Some(state) = mirror.state else { return };
        let from = self.mind.state;
        let is_news = std::mem::replace(&mut mirror.has_caught_up, true);
        self.mind.quarry = mirror.target.filter(|_| state != State::Unaware);
        if state != from {
            let told = mirror.reason.filter(|reason| reason.can_lead_to(state));
            self.enter(
                state,
                if is_news { told.unwrap_or(Reason::usual(from, state)) } else { Reason::Load },
                None,
            );
        }
        self.aim_at(self.mind.quarry);
    }
}
