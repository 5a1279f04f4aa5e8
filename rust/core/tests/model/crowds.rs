//! The short cuts of a crowd, in cases that random play does not reach.

use wary_core::hearing::Noise;
use wary_core::{Event, Vec3};

use crate::yard::{Play, TICK, Yard};

fn crowd() -> Yard {
    let mut yard = Yard::new(&Play { seed: 1, presets: [0; 3], acts: Vec::new() }).crowded();
    yard.tick();
    yard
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

#[test]
fn a_napping_guard_tells_at_once_that_its_target_has_gone() {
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
