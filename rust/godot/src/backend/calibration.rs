//! Working out what is dark and what is bright in a level.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;
use wary_core::Surroundings;
use wary_core::light::LightScale;
use wary_core::target::{Appearance, Gait};
use wary_lab::heat::FloorPlan;

use super::floors::{FloorFinder, characters_below};
use super::scene::Backend;
use super::shapes::feet_of;
use crate::scenery::StealthExposure;
use crate::util::{Either, NodeKind, Spatial, describe, from_vector, space_of};

/// The floor is explored this many metres beyond the guards and targets, in about this many patches.
const REACH: f32 = 30.0;
const PATCHES: usize = 10_000;

impl Backend {
    pub fn calibrate_exposures(&mut self) {
        let waiting = self.scenery.exposures.all().filter_map(|(space, it)| match it {
            Either::In3D(it) if self.has_space(space) && it.bind().wants_calibration => {
                Some(it.clone())
            }
            _ => None,
        });
        for mut exposure in waiting.collect::<Vec<_>>() {
            exposure.bind_mut().wants_calibration = false;
            if let Some(scale) = self.calibrate(&exposure) {
                exposure.bind_mut().set_scale(scale);
            }
        }
    }

    /// `None`, with a warning, if the level gives no answer.
    pub fn calibrate(&mut self, exposure: &Gd<StealthExposure>) -> Option<LightScale> {
        let (space, characters) =
            (space_of(exposure)?, characters_below(&exposure.get_viewport()?.upcast()));
        let bodies = characters.iter().filter_map(Spatial::of).filter(|it| !it.is_2d());
        let mut starts: Vec<_> = bodies.map(|it| feet_of(&it)).collect();
        if starts.is_empty() {
            starts.push(from_vector(exposure.get_global_position()));
        }
        starts.retain(|it| it.is_finite());
        starts.iter_mut().for_each(|it| *it += Vec3::Y * 0.5);
        let bounds = starts.iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], it| {
            [low.min(it.xz() - REACH), high.max(it.xz() + REACH)]
        });

        let mut floors = FloorFinder::new(exposure.get_world_3d()?, &characters);
        let mut plan = FloorPlan::new(space, starts, bounds, PATCHES);
        while plan.step(self, &mut floors) {}
        let luminance = |feet: &Vec3| {
            self.light(space, None, &Appearance::person(*feet, false, Gait::Walk, 1.0).points())
                .luminance
        };
        let luminances: Vec<_> = plan.patches().iter().map(luminance).collect();
        let typical = luminances.get(luminances.len() / 2).copied();
        let scale = LightScale::calibrated(luminances);
        if scale.is_none() {
            let problem = match typical {
                None => {
                    "no floor was found below any guard or target. Give the floor a collision shape"
                        .into()
                }
                Some(it) => format!(
                    "nearly all of the floor is lit much alike, at about {it:.3}. Switch shadows on, or set the two luminances yourself from a StealthLightProbe's get_luminance()"
                ),
            };
            godot_warn!("{}: it is unchanged, since {problem}.", describe(exposure));
        }
        scale
    }
}
