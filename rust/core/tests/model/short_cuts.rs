//! Sleeping and looking up by place change nothing, and neither does the number of sensors.

use proptest::prelude::*;
use wary_core::hearing::Noise;
use wary_core::{Command, Event, Vec3};

use crate::seeded;
use crate::yard::{Play, Yard, wild_plays};

/// Everything that a game could notice: in each tick the events, the guards' wishes and their
/// explanations, and at the end their logs.
fn story(mut yard: Yard, play: &Play) -> Vec<String> {
    let (mut story, mut ticks) = (Vec::new(), 0);
    let mut told = 0;
    yard.play(&play.acts, |Yard { world, events, ground, onlookers, .. }| {
        ticks += 1;
        story.extend(events[told..].iter().map(|event| format!("{ticks}: {event:?}")));
        told = events.len();
        for (ids, feet) in ground.guards.iter().filter(|_| ticks % 16 == 0) {
            let brain = world.brain(ids.brain).unwrap();
            let why = world.explain(ids.sensor, onlookers[ticks / 16 % onlookers.len()]);
            story.push(format!(
                "{ticks}: {:?} {} {why}",
                brain.destination(),
                brain.look_position(feet)
            ));
        }
    });
    let brains = yard.guards.iter().filter_map(|ids| yard.world.brain(ids.brain));
    story.extend(brains.flat_map(|brain| brain.log.entries()).map(|line| line.to_string()));
    story
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_short_cut_changes_an_outcome(play in wild_plays()) {
        let mut plain = Yard::busy(&play);
        plain.world.apply(Command::TakeShortCuts(false));
        let (plain, quick) = (story(plain, &play), story(Yard::busy(&play).crowded(), &play));
        prop_assert_eq!(quick.iter().zip(&plain).find(|(a, b)| a != b), None);
        prop_assert_eq!(quick.len(), plain.len());
    }
}

fn crowd() -> Yard {
    let mut yard = Yard::new(&Play { seed: 1, presets: [0; 3], acts: Vec::new() }).crowded();
    yard.tick();
    yard
}

#[test]
fn a_sleeping_guard_tells_at_once_that_its_target_has_gone() {
    let mut yard = crowd();
    let (guard, target) = (yard.guards[0], yard.targets[0]);
    let noise =
        Noise { origin: Vec3::NEG_X, radius: 3.0, target: Some(target), ..Noise::default() };
    yard.world.make_noise(noise);
    yard.tick();
    yard.world.sensor_mut(guard.sensor).unwrap().tuning.enabled = false;
    (0..5).for_each(|_| yard.tick());
    assert_eq!(yard.world.brain(guard.brain).unwrap().target(), Some(target));
    yard.world.remove_target(target);
    yard.tick();
    assert!(yard.events.contains(&Event::TargetChanged(guard.brain, None)));
}
