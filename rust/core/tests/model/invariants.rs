//! What holds whatever the game does.

use proptest::prelude::*;
use wary_core::Event;
use wary_core::brain::State::{Alert, Searching, Suspicious, Unaware};
use wary_core::brain::{Reason, Transition};

use crate::seeded;
use crate::yard::{Play, TICK, Yard, plays};

fn played(play: &Play) -> Yard {
    let mut yard = Yard::new(play);
    yard.play(&play.acts, |_| {});
    yard
}

fn is_in_the_table(Transition { from, to, reason }: Transition, startles: bool) -> bool {
    match reason {
        Reason::Sight | Reason::Noise | Reason::Call | Reason::Order => {
            (from, to) == (Unaware, Suspicious)
        }
        Reason::Evidence | Reason::Detected | Reason::Damage => from != Alert && to == Alert,
        Reason::Startled => startles && from != Alert && to == Alert,
        Reason::Reacquired => (from, to) == (Searching, Alert),
        Reason::LostSight | Reason::WaitOver => (from, to) == (Alert, Searching),
        Reason::SearchOver => (from, to) == (Searching, Suspicious),
        Reason::Calm => (from, to) == (Suspicious, Unaware),
        _ => false,
    }
}

proptest! {
#![proptest_config(seeded(200))]

#[test]
fn awareness_stays_between_0_and_100(play in plays()) {
    Yard::new(&play).play(&play.acts, |yard| {
        for track in yard.world.awarenesses().flat_map(|(_, awareness)| awareness.tracks()) {
            assert!((0.0..=100.0).contains(&track.value), "{track:?}");
        }
    });
}

#[test]
fn only_the_tables_transitions_happen_and_none_is_silent(play in plays()) {
    let mut yard = played(&play);
    yard.tick();
    for guard in &yard.guards {
        let (brain, mut state) = (yard.world.brain(guard.brain).unwrap(), Unaware);
        for event in &yard.events {
            if let Event::StateChanged(id, transition) = *event && id == guard.brain {
                prop_assert!(transition.from == state && is_in_the_table(transition, brain.tuning.startles), "{transition}");
                prop_assert!(transition.bark().is_some());
                state = transition.to;
            }
        }
        prop_assert_eq!(state, brain.state());
    }
}

#[test]
fn seen_and_lost_strictly_alternate(play in plays()) {
    let mut seen = Vec::new();
    for event in played(&play).events {
        match event {
            Event::TargetSeen(sensor, target) => {
                prop_assert!(!seen.contains(&(sensor, target)));
                seen.push((sensor, target));
            }
            Event::TargetLost(sensor, target) => {
                prop_assert!(seen.contains(&(sensor, target)));
                seen.retain(|pair| *pair != (sensor, target));
            }
            _ => {}
        }
    }
}

#[test]
fn a_guard_left_alone_returns_to_unaware(play in plays()) {
    let mut yard = played(&play);
    yard.targets.into_iter().for_each(|target| yard.world.remove_target(target));
    yard.world.remove_evidence(yard.evidence);
    // The longest way down: an ambush or a screamer's last call, a walk, a search and the calm.
    (0..(75.0 / TICK) as u32).for_each(|_| yard.tick());
    for (_, brain) in yard.world.brains() {
        prop_assert_eq!(brain.state(), Unaware, "{:#?}", brain.log.entries());
    }
}

#[test]
fn a_guard_always_has_somewhere_to_look_that_is_not_straight_up(play in plays()) {
    Yard::new(&play).play(&play.acts, |yard| {
        for (ids, feet) in &yard.ground.guards {
            let look = yard.world.brain(ids.brain).unwrap().look_position(feet);
            assert!((look - feet.position).with_y(0.0).length() > 0.01, "{look}");
        }
    });
}


#[test]
fn one_seed_gives_one_run(play in plays()) {
    prop_assert_eq!(played(&play).events, played(&play).events);
}

}

/// Without this, the properties above could hold of plays in which nothing happens.
#[test]
fn the_plays_reach_every_reason_for_a_transition() {
    let reasons = std::cell::RefCell::new(std::collections::BTreeSet::new());
    proptest!(seeded(200), |(play in plays())| {
        let reason = |event| if let Event::StateChanged(_, transition) = event { Some(transition.reason.word()) } else { None };
        reasons.borrow_mut().extend(played(&play).events.into_iter().filter_map(reason));
    });
    assert_eq!(reasons.borrow().len(), 13, "all but a reset and a load: {reasons:?}");
}
