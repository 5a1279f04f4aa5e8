//! A running game: what each guard sees, remembers and plans.

use glam::Vec3;

use super::sensor::usual_range;
use super::{Drawing, Ink, LIFT, noise_text};
use crate::brain::{ARRIVAL_RADIUS, Brain};
use crate::sensor::Sensor;
use crate::sight::RayResult;
use crate::target::Appearance;
use crate::{BrainId, Pose, Stage, World};

/// More than this cannot be read, and a horde would slow the game.
const MOST_SENSORS: usize = 24;
/// Another guard must be this much nearer to take the place of the one that is being shown.
const NEARER_BY: f32 = 1.0;

impl World {
    /// The guard nearest to the player, who is taken to be the target nearest to `viewpoint`.
    pub fn nearest_guard(
        &self,
        stage: Stage,
        viewpoint: Vec3,
        shown: Option<BrainId>,
    ) -> Option<BrainId> {
        let targets = self.targets().filter(|(_, target)| target.place.stage == Some(stage));
        let feet = targets.filter_map(|(_, target)| target.feet());
        let player = feet.min_by(|a, b| a.distance(viewpoint).total_cmp(&b.distance(viewpoint)));
        let distance = |id: BrainId| {
            let eye = self.first_sensor(id).and_then(|sensor| self.sensor(sensor)?.eye());
            let metres =
                eye.map_or(f32::MAX, |it| it.position.distance(player.unwrap_or(viewpoint)));
            if shown == Some(id) { metres - NEARER_BY } else { metres }
        };
        let guards = self.brains().filter(|(_, brain)| brain.place.stage == Some(stage));
        guards.map(|(id, _)| (id, distance(id))).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// The guards around `viewpoint` as of their last looks, with `chosen` in full detail.
    pub fn draw(&self, stage: Stage, viewpoint: Vec3, chosen: Option<BrainId>) -> Drawing {
        let mut sensors: Vec<_> = self
            .sensors()
            .filter(|(_, sensor)| sensor.place().stage == Some(stage) && sensor.tuning.enabled)
            .filter_map(|(id, sensor)| {
                let guard = sensor.awareness().and_then(|it| self.awareness(it)?.brain());
                Some((id, sensor, sensor.eye()?, guard, guard.is_some() && guard == chosen))
            })
            .collect();
        sensors.sort_by(|a, b| {
            let nearer =
                a.2.position.distance(viewpoint).total_cmp(&b.2.position.distance(viewpoint));
            b.4.cmp(&a.4).then(nearer)
        });
        let mut drawing = Drawing::default();
        for (id, sensor, eye, guard, is_chosen) in sensors.into_iter().take(MOST_SENSORS) {
            let brain = guard.and_then(|guard| self.brain(guard));
            if let Some((guard, brain)) = guard.zip(brain)
                && self.first_sensor(guard) == Some(id)
            {
                self.draw_mind(&mut drawing, (guard, brain), eye.position, is_chosen);
            }
            if sensor.tuning.sight_enabled {
                let ink = brain.map_or(Ink::Sight, |brain| Ink::State(brain.state()));
                self.draw_sight(&mut drawing, sensor, &eye, ink, is_chosen);
            }
        }
        self.draw_noises(&mut drawing, stage);
        drawing
    }

    /// The cone has the range that applies now to the nearest target.
    fn draw_sight(&self, drawing: &mut Drawing, sensor: &Sensor, eye: &Pose, ink: Ink, full: bool) {
        let (tuning, looks) = (&sensor.tuning, sensor.sightings());
        let nearest = looks.iter().min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        let range = nearest.map_or_else(|| usual_range(tuning), |(_, look)| look.range.metres());
        let pen = ink.pen(if full { 1.0 } else { 0.5 });
        drawing.cone_slice(tuning, eye, range, pen);
        drawing.ring(eye.position, tuning.close_range, pen.faded(0.6));
        if tuning.instant_range > 0.0 {
            drawing.ring(eye.position, tuning.instant_range, Ink::Instant.pen(pen.opacity));
        }
        if full {
            drawing.cone_shell(tuning, eye, range, pen.faded(0.3));
        }
        for (target, look) in looks {
            let Some(now) = self.target(*target).and_then(|it| it.appearance()) else { continue };
            let mut named = None;
            for (ray, point) in look.rays.iter().zip(Appearance { feet: look.feet, ..now }.points())
            {
                match ray {
                    RayResult::NotCast => {}
                    RayResult::Clear => drawing.line(eye.position, point, Ink::Sight.pen(1.0)),
                    RayResult::Blocked(name) => {
                        drawing.dashes(eye.position, point, Ink::Blocked.pen(1.0));
                        if full && named.replace(name) != Some(name) {
                            drawing.label(point, format!("behind {name}"), Ink::Blocked);
                        }
                    }
                }
            }
        }
    }

    fn draw_mind(&self, drawing: &mut Drawing, guard: (BrainId, &Brain), eye: Vec3, full: bool) {
        let (id, brain) = guard;
        let awareness = brain.awareness().and_then(|id| self.awareness(id));
        let (state, meter) = (brain.state(), awareness.map_or(0.0, |it| it.highest()));
        let title = format!("{}: {} {meter:.0}", brain.name, state.word());
        drawing.label(eye + Vec3::Y * 0.5, title, Ink::State(state));

        let opacity = if full { 1.0 } else { 0.6 };
        if let Some(memory) = awareness.and_then(|it| it.last_known()) {
            let (at, pen) = (memory.position + LIFT, Ink::Memory.pen(opacity));
            drawing.ring(at, 0.3, pen);
            drawing.line(at, at + Vec3::Y, pen);
            drawing.diamond(at + Vec3::Y, 0.12, pen);
            if full {
                let text = format!("last known, {:.0} s ago", memory.age);
                drawing.label(at + Vec3::Y, text, Ink::Memory);
            }
        }
        if let Some((to, errand)) = brain.destination().zip(brain.errand()) {
            drawing.dashes(eye, to + LIFT, Ink::Route.pen(opacity));
            drawing.ring(to + LIFT, ARRIVAL_RADIUS, Ink::Route.pen(opacity));
            if full {
                drawing.label(to, errand.to_string(), Ink::Route);
            }
        }
        let plan: Vec<_> = self.spots_taken(id).collect();
        for (index, spot) in plan.iter().enumerate() {
            drawing.cover(*spot, true, false);
            if full {
                drawing.label(*spot + Vec3::Y, format!("spot {}", index + 1), Ink::Cover);
            }
        }
        for pair in plan.windows(2) {
            drawing.dashes(pair[0] + LIFT, pair[1] + LIFT, Ink::Cover.pen(opacity));
        }
    }

    fn draw_noises(&self, drawing: &mut Drawing, stage: Stage) {
        let mut named = Vec::new();
        for (noise, left) in self.echoes.fading().filter(|(noise, _)| noise.stage == stage) {
            drawing.sphere(noise.origin + LIFT, noise.radius, Ink::Hearing.pen(left));
            // A run of footsteps gets one label.
            if !named.contains(&(&noise.kind, noise.target)) {
                named.push((&noise.kind, noise.target));
                let kind = if noise.kind.is_empty() { "noise" } else { &noise.kind };
                drawing.label(noise.origin, noise_text(kind, noise.radius), Ink::Hearing);
            }
        }
    }
}
