//! Moving all that guards remember, with a deck or with the whole world.

use glam::{Affine3A, Vec3};

use super::store::Store;
use super::tick::Simulation;
use crate::brain::context::Shared;
use crate::carry::Carry;
use crate::event::Event;
use crate::hearing::Echoes;
use crate::ids::SpaceId;
use crate::movement::Ground;

pub(crate) fn ride_decks(sim: &mut Simulation, ground: &impl Ground) {
    if ground.has_moved() {
        carry_guards(&mut sim.store, &mut sim.shared, |space, point| {
            ground.motion_at(space, point)
        });
    }
}

/// The game has moved everything by `offset`, so what was last sensed moves too.
pub(super) fn shift_origin(sim: &mut Simulation, echoes: &mut Echoes, offset: Vec3) {
    let Simulation { store, shared, listening, .. } = sim;
    carry_guards(store, shared, |_, _| Some(Affine3A::from_translation(offset)));
    for sensor in store.sensors.iter_without_waking() {
        let state = &mut sensor.state;
        state.eye.iter_mut().for_each(|eye| eye.position += offset);
        state.sightings.iter_mut().for_each(|(_, sighting)| sighting.feet += offset);
        state.detours.iter_mut().for_each(|detour| detour.noise.origin += offset);
    }
    let arriving = listening.arrivals.iter_mut().map(|(_, noise)| noise);
    listening
        .noises
        .iter_mut()
        .chain(arriving)
        .chain(echoes.noises_mut())
        .for_each(|noise| noise.origin += offset);
    store
        .targets
        .values_mut()
        .flat_map(|target| &mut target.state.feet)
        .for_each(|feet| *feet += offset);
    for (id, guard) in store.guards.in_order() {
        shared.events.extend(guard.brain.destination().map(|to| Event::DestinationChanged(id, to)));
    }
    sim.thinking = Default::default();
}

fn carry_guards(
    store: &mut Store,
    shared: &mut Shared,
    motion_at: impl Fn(SpaceId, Vec3) -> Option<Affine3A>,
) {
    // One that is out of the level, as in a pool, is in no space and on no deck.
    let within = |space: Option<SpaceId>, act: &mut dyn FnMut(Carry)| {
        act(Carry(&|point| motion_at(space.unwrap_or_default(), point)))
    };
    for guard in store.guards.iter_without_waking() {
        within(guard.brain.place.stage, &mut |carry| guard.brain.carry(carry));
    }
    for awareness in store.awarenesses.iter_without_waking() {
        let mut memories = awareness.tracks.iter_mut().flat_map(|track| &mut track.memory);
        within(awareness.place.stage, &mut |carry| {
            carry.points(memories.by_ref().map(|it| &mut it.position))
        });
    }
    for mover in store.movers.values_mut() {
        within(mover.place.stage, &mut |carry| mover.carry(carry));
    }
    for belief in &mut shared.beliefs.0 {
        within(Some(belief.space), &mut |carry| belief.carry(carry));
    }
    for call in &mut shared.calls {
        within(Some(call.space), &mut |carry| carry.points([&mut call.from, &mut call.place]));
    }
    shared.claims.move_spots(|space, spot| {
        motion_at(space, spot).map_or(spot, |it| it.transform_point3(spot))
    });
}

#[cfg(test)]
mod tests {
    use crate::Command;
    use crate::state::State;
    use crate::tests::Scene;
    use glam::Vec3;

    #[test]
    fn a_chase_a_memory_and_a_post_move_with_the_world() {
        let (mut scene, offset) = (Scene::new("guard"), Vec3::X * 500.0);
        scene.hit_from(Vec3::Z * 9.0);
        scene.wait(0.1);
        scene.world.apply(Command::ShiftOrigin(offset));
        scene.level.guard = offset + Vec3::X * 3.0;
        let memory = scene.world.awareness(scene.guard.awareness).unwrap().last_known().unwrap();
        assert_eq!(
            [scene.brain().destination(), Some(memory.position)],
            [Some(offset + Vec3::Z * 9.0); 2]
        );
        scene.until(State::Unaware);
        assert_eq!(scene.brain().destination(), Some(offset));
    }
}
