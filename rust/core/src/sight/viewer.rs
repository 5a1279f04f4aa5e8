//! An eye in a level, where there are walls, smoke and torches.

use glam::Vec3;

use super::eye::{Attention, Eye, Focus};
use super::sighting::{Sighting, Verdict};
use crate::evidence::CLEAR_OF_FLOOR;
use crate::ids::{Body, Name, SensorId, SpaceId};
use crate::light::Lamp;
use crate::space::{Pose, Ray};
use crate::surroundings::Surroundings;
use crate::target::Appearance;

/// The height of a stooping guard's eyes, which is low enough for a table or a lorry.
const STOOPED_HEIGHT: f32 = 0.5;

pub(crate) struct Viewer<'a> {
    pub eye: Eye<'a>,
    /// How many rays it has cast.
    pub rays: u32,
    sensor: SensorId,
    space: SpaceId,
    body: Option<Body>,
    /// Where its rays start, which is worked out for the first of them.
    origin: Option<Vec3>,
}

impl<'a> Eye<'a> {
    pub(crate) fn in_level(
        self,
        sensor: SensorId,
        space: SpaceId,
        body: Option<Body>,
    ) -> Viewer<'a> {
        Viewer { eye: self, rays: 0, sensor, space, body, origin: None }
    }

    /// The soft cover or the solid that stops a line of sight.
    pub fn obstacle(ray: &Ray, around: &mut impl Surroundings) -> Option<Name> {
        around.soft_cover(ray).or_else(|| around.obstacle(ray))
    }
}

impl Viewer<'_> {
    /// The same eye, brought down to just above its guard's `feet`.
    pub fn stooped(&self, feet: Vec3) -> Self {
        let position = feet + Vec3::Y * STOOPED_HEIGHT;
        let eye = Eye { pose: Pose { position, ..self.eye.pose }, ..self.eye };
        Self { eye, rays: 0, origin: Some(position), ..*self }
    }

    /// Looks at a target that carries these `torches`.
    #[inline]
    pub fn look(
        &mut self,
        target: &Appearance,
        torches: &[Lamp],
        attention: Attention,
        focus: Focus,
        around: &mut impl Surroundings,
    ) -> Sighting {
        let eye = Eye { ..self.eye };
        let torch = torches.iter().find(|torch| {
            target.light < 1.0
                && eye.faces(torch.position)
                && torch.shines_on(eye.pose.position)
                && self.has_sight_of(torch.position, target.body, around)
        });
        let lit = torch.map(|_| Appearance { light: 1.0, ..target.clone() });
        let mut sighting =
            eye.look_with(lit.as_ref().unwrap_or(target), attention, focus, |point| {
                let mask = eye.tuning.mask_hiding(target.crouching);
                let ray = Ray { mask, ..self.ray(point, target.body, around) };
                if focus.touches { around.obstacle(&ray) } else { Eye::obstacle(&ray, around) }
            });
        sighting.circumstances.is_touching = focus.touches;
        sighting.circumstances.torch = torch.map(|torch| torch.name.clone());
        sighting
    }

    /// Whether a target nearby was missed only by its blind spot or by soft cover, neither of which hides a touch.
    pub fn may_feel(
        &self,
        target: &Appearance,
        missed: &Sighting,
        around: &mut impl Surroundings,
    ) -> bool {
        let to_chest = || self.eye.ray(self.space, target.chest(), [None; 2]);
        match missed.verdict {
            Verdict::Seen | Verdict::Concealed => false,
            _ if missed.distance > self.eye.tuning.close_range => false,
            _ => missed.circumstances.is_behind || around.soft_cover(&to_chest()).is_some(),
        }
    }

    /// Whether nothing hides a point on the surface of `body`.
    pub fn has_sight_of(
        &mut self,
        point: Vec3,
        body: Option<Body>,
        around: &mut impl Surroundings,
    ) -> bool {
        Eye::obstacle(&self.ray(point, body, around).short_of_surface(), around).is_none()
    }

    pub fn has_sight_of_evidence(
        &mut self,
        point: Vec3,
        body: Option<Body>,
        around: &mut impl Surroundings,
    ) -> bool {
        // The second try is for evidence on a ceiling, which lifting would bury.
        [point + CLEAR_OF_FLOOR, point].into_iter().any(|it| self.has_sight_of(it, body, around))
    }

    fn ray(&mut self, to: Vec3, body: Option<Body>, around: &mut impl Surroundings) -> Ray {
        self.rays += 1;
        let from = self.origin.unwrap_or_else(|| self.find_origin(around));
        self.origin = Some(from);
        Ray { from, ..self.eye.ray(self.space, to, [self.body, body]) }
    }

    /// Eyes that poke into or through a wall look from inside the body instead.
    fn find_origin(&mut self, around: &mut impl Surroundings) -> Vec3 {
        let eye = self.eye.pose.position;
        let Some(neck) = around.neck(self.sensor, eye) else { return eye };
        let mut is_blocked = |to| {
            self.rays += 1;
            around
                .obstacle(&Ray {
                    ends: [self.body, None],
                    ..Ray::new(self.space, neck, to, self.eye.tuning.mask_hiding(false))
                })
                .is_some()
        };
        // A body that is itself set into the wall, as a turret's may be, is meant to look out of it.
        if is_blocked(eye) && !is_blocked(neck.move_towards(eye, 0.01)) { neck } else { eye }
    }
}
