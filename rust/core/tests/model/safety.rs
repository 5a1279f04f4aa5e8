//! With every option on, being more exposed never makes a target safer.

use glam::{Affine3A, Quat};
use proptest::prelude::*;
use wary_core::sight::{Attention, Eye, SoftCover, SoftCovers};
use wary_core::target::{Appearance, Gait};
use wary_core::tuning::{AwarenessTuning, SensorTuning};
use wary_core::{Name, Pose, Ray, SpaceId, Vec3};

use crate::seeded;

#[derive(Clone, Debug)]
struct Situation {
    sensor: SensorTuning,
    awareness: AwarenessTuning,
    attention: Attention,
    /// From the eye to the chest.
    offset: Vec3,
    light: f32,
    gait: Gait,
    crouching: bool,
    /// A wall hides what is below this height, and what is to the left of this edge.
    wall: [f32; 2],
    /// The side of a cube of smoke around the target.
    smoke: f32,
}

impl Situation {
    fn fill_rate(&self) -> f32 {
        let target = Appearance::person(Vec3::ZERO, self.crouching, self.gait, self.light);
        let pose = Pose::new(target.chest() - self.offset, Vec3::NEG_Z, Vec3::Y).unwrap();
        let (mut covers, space, size) =
            (SoftCovers::default(), SpaceId(0), Vec3::splat(self.smoke));
        covers.set(
            0,
            Some(SoftCover {
                name: Name::new(),
                space,
                to_local: Affine3A::IDENTITY,
                size,
                depth: 1.0,
            }),
        );
        let obstacle = |point: Vec3| {
            let is_walled = point.y < self.wall[0] || point.x < self.wall[1];
            (is_walled || covers.stop(&Ray::new(space, pose.position, point, 1)).is_some())
                .then(Name::new)
        };
        self.awareness.fill_rate(&Eye { tuning: &self.sensor, pose }.look(
            &target,
            self.attention,
            obstacle,
        ))
    }
}

prop_compose! {
    fn situations()(
        (sight_range, close_range, range_in_dark, range_in_light) in (5.0..40.0_f32, 0.0..8.0_f32, 0.0..=1.0_f32, 1.0..2.0_f32),
        (close_range_behind, peripheral_angle, peripheral_range) in (0.0..=1.0_f32, 90.0..300.0_f32, 0.0..=1.0_f32),
        (fill_time, distance_delay, darkness_delay) in (0.0..4.0_f32, 0.0..4.0_f32, 0.0..4.0_f32),
        (aside, above, distance) in (-2.5..2.5_f32, -1.2..1.2_f32, 0.3..12.0_f32),
        [was_seen, hunted, crouching] in any::<[bool; 3]>(),
        (light, gait) in (0.0..=1.0_f32, prop::sample::select(vec![Gait::Still, Gait::Walk])),
        (wall, smoke) in ([-1.0..1.5_f32, -0.6..0.3_f32], 0.0..4.0_f32),
    ) -> Situation {
        let sensor = SensorTuning {
            sight_range, close_range, range_in_dark, range_in_light, close_range_behind, peripheral_angle, peripheral_range,
            sees_shoulders: true,
            ..SensorTuning::default()
        };
        let awareness = AwarenessTuning { fill_time, distance_delay, darkness_delay, ..AwarenessTuning::default() };
        let offset = Quat::from_rotation_y(aside) * Quat::from_rotation_x(above) * Vec3::NEG_Z * distance;
        let attention = Attention { was_seen, hunted, ..Attention::default() };
        Situation { sensor, awareness, attention, offset, light, gait, crouching, wall, smoke }
    }
}

#[test]
fn more_light_more_movement_less_distance_or_less_cover_never_slows_the_fill() {
    let seen = std::cell::Cell::new(0);
    proptest!(seeded(3000), |(before in situations(), share in 0.0..1.0_f32)| {
        let faster = if before.gait == Gait::Still { Gait::Walk } else { Gait::Run };
        let changes = [
            Situation { light: 1.0 - (1.0 - before.light) * share, ..before.clone() },
            Situation { gait: faster, ..before.clone() },
            Situation { wall: before.wall.map(|edge| edge - share), ..before.clone() },
            Situation { smoke: before.smoke * share, ..before.clone() },
        ];
        for after in changes {
            prop_assert!(after.fill_rate() >= before.fill_rate() * 0.9999, "{after:#?}");
        }
        // Coming nearer changes the way that rays take through smoke, which may then be more cover.
        let far = Situation { smoke: 0.0, ..before.clone() };
        let near = Situation { offset: far.offset * share.max(0.05), ..far.clone() };
        prop_assert!(near.fill_rate() >= far.fill_rate() * 0.9999, "{near:#?}");
        seen.set(seen.get() + u32::from(before.fill_rate() > 0.0));
    });
    assert!(seen.get() > 500, "only {} targets were seen at all", seen.get());
}
