use glam::Vec3;
use godot::classes::RenderingServer;
use godot::prelude::*;
use wary_core::light::panorama_mean;

use crate::util::{accepted, complain, linear, may_read, not_negative, show_change};

const PANORAMA_SIZE: Vector2i = Vector2i::new(128, 64);

/// Stores how bright the sky is, which a game without a screen cannot measure.
///
/// Add one to a scene whose ambient light comes from a panorama, physical or shader sky, and press Measure Sky.
/// A procedural sky needs none. To override any sky, set `color` yourself.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthSkyLight {
    base: Base<Node3D>,
    /// When off, Wary goes by the sky itself.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// The sky's mean colour, before the environment's own energy and sky contribution.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::from_rgb(0.5, 0.5, 0.5))]
    color: Color,
    /// Sets `color` from the sky as the editor draws it.
    #[export_tool_button(fn = Self::measure_sky, name = "Measure Sky")]
    measure_button: PhantomVar<Callable>,
}

#[godot_api]
impl StealthSkyLight {
    /// Sets `color` from the sky as it is drawn now. It needs a screen, and a sky that has been drawn at least once.
    #[func]
    fn measure_sky(&mut self) {
        if !may_read(&self.base()) {
            return;
        }
        let measured = accepted(&self.base(), self.measured_light());
        if let Some(light) = measured {
            self.color = Color::from_rgb(light.x, light.y, light.z).linear_to_srgb();
            show_change(&self.to_gd().upcast());
        }
    }

    #[func]
    fn set_color(&mut self, color: Color) {
        if let [Some(r), Some(g), Some(b)] = [color.r, color.g, color.b].map(not_negative)
            && linear(color).is_finite()
        {
            self.color = Color { r, g, b, ..color };
        } else {
            complain(
                &self.base(),
                format!("color cannot be {color}: use finite channels of 0 or more"),
            );
        }
    }
}

impl StealthSkyLight {
    /// Linear RGB.
    pub fn light(&self) -> Option<Vec3> {
        self.enabled.then(|| linear(self.color))
    }

    fn measured_light(&self) -> Result<Vec3, &'static str> {
        let world = self.base().is_inside_tree().then(|| self.base().get_world_3d()).flatten();
        let sky = world.and_then(|world| world.get_environment()?.get_sky());
        let sky = sky.ok_or("there is no sky to measure: give the scene's WorldEnvironment one")?;
        let image = RenderingServer::singleton().sky_bake_panorama(
            sky.get_rid(),
            1.0,
            false,
            PANORAMA_SIZE,
        );
        let image = image.filter(|image| !image.is_empty());
        let image = image.ok_or(
            "the sky has not been drawn: measure it in the editor, with the 3D view showing it",
        )?;
        Ok(panorama_mean(image.get_width() as usize, image.get_height() as usize, |x, y| {
            let pixel = image.get_pixel(x as i32, y as i32);
            Vec3::new(pixel.r, pixel.g, pixel.b)
        }))
    }
}
