//! A tick takes no memory of its own. This is a program apart, since counting replaces the allocator.

use wary_core::brain::State;
use wary_core::light::LightReading;
use wary_core::profile::Profile;
use wary_core::{
    Body, BrainId, Figure, Name, Pose, Ray, SensorId, SpaceId, Surroundings, TargetId, Vec3, World,
};

const TICK: f32 = 1.0 / 60.0;

/// Guards stand in a line that runs away from a target, who walks to and fro. The furthest never see it.
#[derive(Default)]
struct Line {
    sensors: Vec<SensorId>,
    brains: Vec<BrainId>,
    ticks: u32,
}

fn post(place: usize) -> Option<Pose> {
    Pose::new(Vec3::Z * (4.0 + place as f32 / 2.0), Vec3::NEG_Z, Vec3::Y)
}

impl Surroundings for Line {
    fn eye(&mut self, sensor: SensorId) -> Option<Pose> {
        post(self.sensors.iter().position(|it| *it == sensor)?)
    }

    fn feet(&mut self, brain: BrainId) -> Option<Pose> {
        post(self.brains.iter().position(|it| *it == brain)?)
    }

    fn figure(&mut self, _: TargetId) -> Option<Figure> {
        let feet = Vec3::X * (self.ticks as f32 * TICK).sin();
        Some(Figure { feet, height: None, moved: Vec3::X * 1.5 * TICK })
    }

    fn obstacle(&mut self, ray: &Ray) -> Option<Name> {
        (ray.to.y < 0.5).then_some(arcstr::literal!("Crate"))
    }

    fn light(&mut self, _: SpaceId, _: Option<Body>, _: &[Vec3]) -> LightReading {
        LightReading::even(1.0)
    }
}

#[test]
fn a_tick_allocates_only_for_a_new_line_in_a_log() {
    for count in [10, 100] {
        let (mut world, mut line) = (World::default(), Line::default());
        for _ in 0..count {
            let guard = world.add_guard(&Profile::default());
            line.sensors.push(guard.sensor);
            line.brains.push(guard.brain);
        }
        world.add_target();
        let lines =
            |world: &World| world.brains().map(|(_, it)| it.log.entries().len()).sum::<usize>();
        let mut quiet_ticks = 0;
        for tick in 0..900 {
            line.ticks = tick;
            let before = lines(&world);
            let allocations = allocation_counter::measure(|| {
                world.tick(TICK, &mut line);
                world.drain_events().for_each(drop);
            });
            // Working space grows at first.
            if tick >= 180 && lines(&world) == before {
                assert_eq!(allocations.count_total, 0, "in tick {tick} of {count} guards");
                quiet_ticks += 1;
            }
        }
        assert!(quiet_ticks > 400, "{quiet_ticks}");
        assert!(world.brains().any(|(_, brain)| brain.state() == State::Alert));
    }
}
