//! No guard cheats: where a target is makes no difference while nobody senses it.

use std::cell::Cell;

use proptest::prelude::*;
use wary_core::brain::{MoveReason, State};
use wary_core::{Event, Vec3};

use crate::seeded;
use crate::yard::{TICK, Yard, wild_plays};

/// All that the guards do in 40 s, with their targets hidden at `places` and drifting from there.
/// It also says whether any went on from the last known position. `None` if anybody is sensed after all.
fn aftermath(mut yard: Yard, places: [Vec3; 2]) -> Option<(Vec<String>, bool)> {
    let (mut story, mut has_searched) = (Vec::new(), false);
    for (id, place) in yard.targets.into_iter().zip(places) {
        yard.ground.targets[id] = (place, place * -0.02);
    }
    for _ in 0..(40.0 / TICK) as u32 {
        yard.events.clear();
        yard.tick();
        if yard
            .events
            .iter()
            .any(|it| matches!(it, Event::TargetSeen(_, seen) if yard.targets.contains(seen)))
        {
            return None;
        }
        has_searched |= yard.world.brains().any(|(_, it)| {
            it.state() == State::Searching && it.move_reason() == Some(MoveReason::Cover)
        });
        story.extend(yard.events.iter().map(|event| format!("{event:?}")));
    }
    story.push(format!("{:?}", yard.ground.guards));
    Some((story, has_searched))
}

#[test]
fn moving_a_target_that_nobody_senses_changes_nothing() {
    let place = || (-25.0..25.0_f32, -25.0..25.0_f32).prop_map(|(x, z)| Vec3::new(x, 0.0, z));
    let searches = Cell::new(0);
    proptest!(seeded(120), |(play in wild_plays(), here in [place(), place()], there in [place(), place()])| {
        let mut yard = Yard::busy(&play);
        yard.play(&play.acts, |_| {});
        yard.world.report_damage(yard.guards[0].brain, Some(yard.targets[0]), None, Vec3::X * 4.0);
        // They slip out of sight first, since a guard can follow one that it watches hide.
        for id in yard.targets {
            yard.ground.targets[id].0 = Vec3::Z * 200.0;
            if let Some(target) = yard.world.target_mut(id) {
                (target.tuning.concealed, target.tuning.footsteps_enabled) = (true, false);
            }
        }
        (0..30).for_each(|_| yard.tick());
        if let (Some(first), Some(second)) = (aftermath(yard.clone(), here), aftermath(yard, there)) {
            searches.set(searches.get() + u32::from(first.1));
            prop_assert_eq!(first.0.iter().zip(&second.0).find(|(a, b)| a != b), None);
        }
    });
    assert!(searches.get() > 40, "only {} plays had a search", searches.get());
}
