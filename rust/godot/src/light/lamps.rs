//! The `Light3D`s in the tree. Only those that reach a point are read in full.

use std::cell::LazyCell;

use glam::Vec3;
use godot::classes::directional_light_3d::SkyMode;
use godot::classes::light_3d::Param;
use godot::classes::{DirectionalLight3D, Light3D, SpotLight3D};
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::Stage;
use wary_core::light::{Beam, Lamp};

use super::{LightQuery, linear};
use crate::convert::from_vector;
use crate::scene::Names;

/// Godot does not say when a lamp moves or grows, so each is checked this often, in seconds.
const SURVEY_TIME: f64 = 0.1;
const ALL_RENDER_LAYERS: u32 = (1 << 20) - 1;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Omni,
    Spot,
    Sun,
}

struct Listed {
    id: InstanceId,
    node: Gd<Light3D>,
    stage: Stage,
    kind: Kind,
    position: Vec3,
    reach: f32,
}

#[derive(Default)]
pub struct Lamps {
    listed: Vec<Listed>,
    next_to_survey: usize,
    surveyed_until: f64,
}

impl Lamps {
    pub fn add(&mut self, stage: Stage, node: Gd<Light3D>) {
        let kind = match_class! { node.clone(),
            _ @ DirectionalLight3D => Kind::Sun,
            _ @ SpotLight3D => Kind::Spot,
            _ => Kind::Omni,
        };
        let mut lamp = Listed {
            id: node.instance_id(),
            node,
            stage,
            kind,
            position: Vec3::ZERO,
            reach: f32::INFINITY,
        };
        lamp.survey();
        self.listed.push(lamp);
    }

    pub fn remove(&mut self, id: InstanceId) {
        self.listed.retain(|lamp| lamp.id != id);
    }

    /// `exposure` is the camera's, when the project uses physical light units.
    pub(super) fn near(
        &mut self,
        query: &LightQuery,
        exposure: Option<f32>,
        names: &mut Names,
    ) -> SmallVec<[Lamp; 16]> {
        self.survey_until(query.clock);
        let layers = LazyCell::new(|| query.layers.resolve());
        let reaches = |lamp: &&Listed| {
            query
                .points
                .iter()
                .any(|it| it.distance_squared(lamp.position) < lamp.reach * lamp.reach)
        };
        let lights_it = |lamp: &&Listed| {
            let mask = lamp.node.get_cull_mask();
            mask & ALL_RENDER_LAYERS == ALL_RENDER_LAYERS || mask & *layers != 0
        };
        let near = self.listed.iter().filter(|lamp| lamp.stage == query.stage).filter(reaches);
        near.filter(lights_it).filter_map(|lamp| lamp.read(exposure, names)).collect()
    }

    fn survey_until(&mut self, clock: f64) {
        let share = ((clock - self.surveyed_until) / SURVEY_TIME).min(1.0);
        self.surveyed_until = clock;
        for _ in 0..(self.listed.len() as f64 * share).ceil() as usize {
            self.next_to_survey = (self.next_to_survey + 1) % self.listed.len();
            self.listed[self.next_to_survey].survey();
        }
    }
}

impl Listed {
    fn survey(&mut self) {
        if self.kind != Kind::Sun {
            let node: &Light3D = &self.node;
            (self.position, self.reach) =
                (from_vector(node.get_global_position()), node.get_param(Param::RANGE));
        }
    }

    /// `None` for a lamp that lights nothing in the game.
    fn read(&self, exposure: Option<f32>, names: &mut Names) -> Option<Lamp> {
        let node: &Light3D = &self.node;
        let is_sky_only =
            || self.node.clone().cast::<DirectionalLight3D>().get_sky_mode() == SkyMode::SKY_ONLY;
        if !node.is_visible_in_tree()
            || node.is_editor_only()
            || self.kind == Kind::Sun && is_sky_only()
        {
            return None;
        }
        let (range, attenuation) =
            (node.get_param(Param::RANGE), node.get_param(Param::ATTENUATION));
        let beam = match self.kind {
            Kind::Sun => Beam::Sun,
            Kind::Omni => Beam::Omni { range, attenuation },
            Kind::Spot => {
                let (half_angle, angle_attenuation) =
                    (node.get_param(Param::SPOT_ANGLE), node.get_param(Param::SPOT_ATTENUATION));
                Beam::Spot { range, attenuation, half_angle, angle_attenuation }
            }
        };
        let sign = if node.is_negative() { -1.0 } else { 1.0 };
        let mut colour = linear(node.get_color()) * node.get_param(Param::ENERGY) * sign;
        if let Some(exposure) = exposure {
            colour *= linear(node.get_correlated_color())
                * beam.physical_energy(node.get_param(Param::INTENSITY))
                * exposure;
        }
        let transform = node.get_global_transform();
        Some(Lamp {
            name: names.of(self.id, node),
            beam,
            position: from_vector(transform.origin),
            aim: (-from_vector(transform.basis.col_c())).try_normalize()?,
            colour,
            shadow_opacity: if node.has_shadow() {
                node.get_param(Param::SHADOW_OPACITY)
            } else {
                0.0
            },
        })
    }
}
