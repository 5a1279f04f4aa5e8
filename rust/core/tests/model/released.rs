//! What version 0.1.0 offered under a name that is now deprecated still works.

#![expect(deprecated)]

use wary_core::brain::Errand;
use wary_core::{Event, Stage, Vec3};

use crate::yard::{Play, TICK, Yard};

fn crowd() -> Yard {
    let mut yard = Yard::new(&Play { seed: 1, presets: [0; 3], acts: Vec::new() });
    assert!(!yard.world.is_crowd());
    yard = yard.crowded();
    yard.tick();
    yard
}

#[test]
fn old_names_stand_for_the_new_ones() {
    let mut yard = crowd();
    let brain = yard.guards[0].brain;
    yard.world.report_damage(brain, None, None, Vec3::X * 9.0);
    let brain = yard.world.brain(brain).unwrap();
    wary_core::prefetch(brain);
    assert!(matches!((brain.place.stage, brain.errand()), (Some(Stage(0)), Some(Errand::Chase))));
}

#[test]
fn a_replicas_hushed_meter_speaks_again_after_a_look() {
    let mut yard = crowd();
    let id = yard.guards[0].awareness;
    yard.world.awareness_mut(id).unwrap().place.replica = true;
    yard.world.hush_meter(id);
    yard.world.mirror_awareness(id, 40.0, None);
    let ticks = (1..100).find(|_| {
        yard.tick();
        yard.events.contains(&Event::AwarenessChanged(id, 40.0))
    });
    assert!((ticks.unwrap() as f32 * TICK - 0.1).abs() <= 1.01 * TICK, "{ticks:?}");
}
