//! A guard as a heat map sees it: some eyes, and every pose that they take.

use glam::{Quat, Vec3};

use wary_core::brain::Route;
use wary_core::sight::{Attention, Eye, Range};
use wary_core::target::Appearance;
use wary_core::tuning::{AwarenessTuning, BrainTuning, IdleBehavior, SensorTuning};
use wary_core::{Body, Pose, SpaceId, Surroundings};

/// Poses are taken this many metres apart along a route, and this many degrees apart in a sweep.
const ROUTE_SPACING: f32 = 1.5;
const SWEEP_SPACING: f32 = 15.0;
const MOST_POSES_ON_A_LEG: f32 = 40.0;

pub struct Watcher {
    pub body: Option<Body>,
    pub lookouts: Vec<Lookout>,
    pub awareness: AwarenessTuning,
    pub brain: BrainTuning,
}

pub struct Lookout {
    pub tuning: SensorTuning,
    pub poses: Vec<Pose>,
}

impl Lookout {
    /// The furthest that it sees `figure`, in the light that suits it best.
    pub(super) fn reach(&self, figure: &Appearance) -> f32 {
        let in_light = |light| {
            Range::of(&self.tuning, &Appearance { light, ..figure.clone() }, false).metres()
        };
        in_light(0.0).max(in_light(1.0)).max(self.tuning.instant_range)
    }
}

impl Watcher {
    /// Adds the poses that it passes through on its `route`, or else in its sweep. It stands at `feet` now.
    pub fn add_rounds(&mut self, feet: Vec3, route: Option<&Route>) {
        let Some(facing) =
            self.lookouts.first().and_then(|it| it.poses.first()).map(|it| it.forward)
        else {
            return;
        };
        let stances = match route.filter(|route| !route.waypoints.is_empty()) {
            Some(route) => along(route),
            None if self.brain.idle_behavior == IdleBehavior::Sweep => {
                let steps = (self.brain.sweep_angle / SWEEP_SPACING).ceil().max(1.0);
                let angle =
                    |step: u32| (step as f32 / steps - 0.5) * self.brain.sweep_angle.to_radians();
                (0..=steps as u32)
                    .map(|step| (feet, Quat::from_rotation_y(angle(step)) * facing))
                    .collect()
            }
            None => Vec::new(),
        };
        for lookout in &mut self.lookouts {
            let Some(eye) = lookout.poses.first().copied() else { continue };
            lookout.poses.extend(stances.iter().filter_map(|(place, way)| {
                let turn = Quat::from_rotation_y(way.x.atan2(way.z) - facing.x.atan2(facing.z));
                Pose::new(*place + turn * (eye.position - feet), turn * eye.forward, turn * eye.up)
            }));
        }
    }

    /// From an empty meter, in whichever pose sees `figure` best.
    pub(super) fn seconds_to_alert(
        &self,
        space: SpaceId,
        figure: &Appearance,
        level: &mut impl Surroundings,
    ) -> f32 {
        let mut fastest = 0.0_f32;
        for Lookout { tuning, poses } in &self.lookouts {
            for eye in poses.iter().map(|pose| Eye { tuning, pose: *pose }) {
                let rate = |sighting| self.awareness.fill_rate(&sighting);
                // Rays can only slow the fill, so none is cast for a pose that could not be the best.
                if rate(eye.look(figure, Attention::default(), |_| None)) > fastest {
                    let obstacle = |point| {
                        Eye::obstacle(
                            &eye.ray_to(figure.crouching, space, point, [self.body, None]),
                            level,
                        )
                    };
                    fastest = fastest.max(rate(eye.look(figure, Attention::default(), obstacle)));
                }
            }
        }
        let points = self.awareness.alert_threshold(&self.brain);
        if fastest > 0.0 { points / fastest } else { f32::INFINITY }
    }
}

/// Places on the straight lines between waypoints, each with a way that the guard faces there.
fn along(route: &Route) -> Vec<(Vec3, Vec3)> {
    let points: Vec<_> = route.waypoints.iter().map(|it| it.position).collect();
    let mut legs: Vec<_> = points.windows(2).map(|leg| (leg[0], leg[1])).collect();
    if route.back_and_forth {
        legs.extend(points.windows(2).map(|leg| (leg[1], leg[0])));
    } else {
        legs.extend(points.last().copied().zip(points.first().copied()));
    }
    let walking = legs.into_iter().filter(|(from, to)| from != to).flat_map(|(from, to)| {
        let steps = (from.distance(to) / ROUTE_SPACING).ceil().min(MOST_POSES_ON_A_LEG);
        (0..=steps as u32).map(move |step| (from.lerp(to, step as f32 / steps), to - from))
    });
    let pausing = route.waypoints.iter().filter_map(|it| Some((it.position, it.facing?)));
    walking.chain(pausing).collect()
}
