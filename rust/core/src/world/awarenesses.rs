//! A world's awarenesses, kept so that a tick never touches one whose meters stand still.

use super::paired::Paired;
use crate::awareness::Awareness;
use crate::prefetch::with_upcoming;
use crate::{AwarenessId, Event};

pub(super) type Awarenesses = Paired<AwarenessId, Awareness, Activity>;

/// All that a tick needs to know of an awareness.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Activity {
    /// Anything about it may have changed.
    #[default]
    Stirred,
    /// Sight will carry no meter to a threshold in less than this many seconds.
    Moving(f32),
    /// Nothing in it moves until its next look.
    Still,
    /// Its guard has nothing on its mind.
    Blank,
}

impl Activity {
    fn of(awareness: &Awareness) -> Self {
        if !awareness.is_still() {
            Self::Moving(awareness.seconds_to_threshold())
        } else if awareness.is_blank() {
            Self::Blank
        } else {
            Self::Still
        }
    }
}

impl Awarenesses {
    pub fn get_mut(&mut self, id: AwarenessId) -> Option<&mut Awareness> {
        let (awareness, activity) = self.pair_mut(id)?;
        *activity = Activity::Stirred;
        Some(awareness)
    }

    /// Has it read its sensors again.
    pub fn nudge(&mut self, id: Option<AwarenessId>) {
        if let Some(awareness) = id.and_then(|id| self.get_mut(id)) {
            awareness.has_news = true;
        }
    }

    /// Whether its guard has nothing on its mind, or it is not there at all.
    pub fn is_blank(&self, id: Option<AwarenessId>) -> bool {
        let id = id.unwrap_or_default();
        match self.summary(id) {
            Some(Activity::Stirred) => Activity::of(&self[id]) == Activity::Blank,
            known => known.is_none_or(|it| *it == Activity::Blank),
        }
    }

    /// Those that need a fresh look before they are moved on by `dt`, in order.
    pub fn about_to_react(&self, dt: f32) -> impl Iterator<Item = &Awareness> {
        self.pairs().filter_map(move |(_, awareness, activity)| {
            let is_near = match *activity {
                Activity::Stirred => true,
                // Twice the time, so that no rounding hides one.
                Activity::Moving(seconds) => seconds <= 2.0 * dt,
                Activity::Still | Activity::Blank => false,
            };
            (is_near && awareness.needs_fresh_look(dt) && awareness.place.running_on().is_some())
                .then_some(awareness)
        })
    }

    /// Lets `advance` move on each that has anything to move, in order. `listed` is working space.
    pub fn each_moving(
        &mut self,
        listed: &mut Vec<AwarenessId>,
        mut advance: impl FnMut(&mut Awareness),
    ) {
        let moving =
            self.pairs().filter(|(.., it)| matches!(it, Activity::Stirred | Activity::Moving(_)));
        listed.clear();
        listed.extend(moving.map(|(id, ..)| id));
        for (id, upcoming) in with_upcoming(listed) {
            upcoming.iter().for_each(|next| self.prefetch(*next));
            let Some((awareness, activity)) = self.pair_mut(id) else { continue };
            advance(awareness);
            let has_more = awareness.just_looked || awareness.news_of_meter().is_some();
            *activity = if has_more { Activity::Stirred } else { Activity::of(awareness) };
        }
    }

    /// Tells of the meters that have moved, and finds which can rest.
    pub fn end_tick(&mut self, events: &mut Vec<Event>) {
        for (_, awareness, activity) in
            self.pairs_mut().filter(|(.., it)| **it == Activity::Stirred)
        {
            awareness.announce(events);
            awareness.just_looked = false;
            *activity = Activity::of(awareness);
        }
    }
}
