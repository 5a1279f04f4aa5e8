//! The light that comes from everywhere: an environment's ambient colour, background or sky.

use glam::Vec3;
use godot::classes::environment::{AmbientSource, BgMode};
use godot::classes::{
    CameraAttributesPhysical, Environment, ProceduralSkyMaterial, ProjectSettings, RenderingServer,
    World3D,
};
use godot::prelude::*;
use once_cell::sync::Lazy;
use wary_core::light::SkyGradient;

use crate::util::linear;

/// Taken for a sky whose light is not known: an overcast day, so that nobody is invisible by mistake.
const UNKNOWN_SKY: Vec3 = Vec3::splat(0.2);
/// f/16 at a hundredth of a second, which Godot's practical camera stands for.
const PRACTICAL_SHUTTER: f32 = 16.0 * 16.0 * 100.0;

/// What the world's camera attributes multiply light by, if the project uses physical light units.
pub fn physical_exposure(world: &Gd<World3D>) -> Option<f32> {
    static IS_PHYSICAL: Lazy<bool> = Lazy::new(|| {
        ProjectSettings::singleton()
            .get_setting("rendering/lights_and_shadows/use_physical_light_units")
            .booleanize()
    });
    IS_PHYSICAL.then(|| {
        world.get_camera_attributes().map_or(1.0, |camera| {
            let physical = camera.clone().try_cast::<CameraAttributesPhysical>();
            let shutter = physical
                .map_or(PRACTICAL_SHUTTER, |it| it.get_aperture().powi(2) * it.get_shutter_speed());
            camera.get_exposure_multiplier() * camera.get_exposure_sensitivity() / (120.0 * shutter)
        })
    })
}

/// Linear RGB. `stored_sky` is a `StealthSkyLight`'s; `unknown_skies` are those already complained of.
pub fn light_of(
    world: &Gd<World3D>,
    exposure: Option<f32>,
    stored_sky: Option<Vec3>,
    unknown_skies: &mut Vec<InstanceId>,
) -> Vec3 {
    let clear_colour = || linear(RenderingServer::singleton().get_default_clear_color());
    let Some(environment) = world.get_environment().or_else(|| world.get_fallback_environment())
    else {
        return clear_colour();
    };
    let own =
        linear(environment.get_ambient_light_color()) * environment.get_ambient_light_energy();
    let background_energy = environment.get_bg_energy_multiplier()
        * exposure.map_or(1.0, |it| it * environment.get_bg_intensity());
    let light = match (environment.get_ambient_source(), environment.get_background()) {
        (AmbientSource::COLOR, _) => own,
        (AmbientSource::BG, BgMode::CLEAR_COLOR) => clear_colour() * background_energy,
        (AmbientSource::BG, BgMode::COLOR) => {
            linear(environment.get_bg_color()) * background_energy
        }
        (AmbientSource::BG, BgMode::SKY) | (AmbientSource::SKY, _) => {
            let share = environment.get_ambient_light_sky_contribution();
            let sky = if share > 0.0 {
                stored_sky.unwrap_or_else(|| sky_light(&environment, unknown_skies))
            } else {
                own
            };
            own.lerp(sky * background_energy, share)
        }
        _ => Vec3::ZERO,
    };
    if light.is_finite() { light } else { Vec3::ZERO }
}

fn sky_light(environment: &Gd<Environment>, unknown_skies: &mut Vec<InstanceId>) -> Vec3 {
    let Some(material) = environment.get_sky().and_then(|sky| sky.get_material()) else {
        return Vec3::ZERO;
    };
    match material.try_cast::<ProceduralSkyMaterial>() {
        Ok(sky) => {
            let half = |horizon: Color, pole: Color, curve, energy: f32| {
                SkyGradient {
                    horizon: linear(horizon * energy),
                    pole: linear(pole * energy),
                    curve,
                }
                .mean()
            };
            let above = half(
                sky.get_sky_horizon_color(),
                sky.get_sky_top_color(),
                sky.get_sky_curve(),
                sky.get_sky_energy_multiplier(),
            );
            let below = half(
                sky.get_ground_horizon_color(),
                sky.get_ground_bottom_color(),
                sky.get_ground_curve(),
                sky.get_ground_energy_multiplier(),
            );
            above.midpoint(below) * sky.get_energy_multiplier()
        }
        Err(other) => {
            if !unknown_skies.contains(&other.instance_id()) {
                unknown_skies.push(other.instance_id());
                godot_warn!(
                    "Wary cannot work out the ambient light of a {}, and takes it for an overcast day: add a \
                     StealthSkyLight to the scene and press Measure Sky.",
                    other.get_class()
                );
            }
            UNKNOWN_SKY
        }
    }
}
