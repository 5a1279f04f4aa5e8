//! The `Light3D`s in the tree. Only those that reach a point are read in full.

use glam::Vec3;
use godot::classes::directional_light_3d::SkyMode;
use godot::classes::light_3d::Param;
use godot::classes::{DirectionalLight3D, Light3D, OmniLight3D, SpotLight3D};
use godot::prelude::*;
use once_cell::unsync::Lazy;
use smallvec::SmallVec;
use wary_core::light::{Beam, Lamp};
use wary_core::{Name, SpaceId};

use super::query::LightQuery;
use crate::util::{describe, from_vector, linear};

/// Godot does not say when a lamp moves or grows, so each is checked this often, in seconds.
const CHECK_INTERVAL: f64 = 0.1;
const ALL_RENDER_LAYERS: u32 = (1 << 20) - 1;
/// No lamp further than this from a body is carried by it.
const CARRIED_WITHIN: f32 = 10.0;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Omni,
    Spot,
    Sun,
    Area,
}

struct TrackedLamp {
    id: InstanceId,
    node: Gd<Light3D>,
    space: SpaceId,
    kind: Kind,
    position: Vec3,
    reach: f32,
}

#[derive(Default)]
pub struct Lamps {
    listed: Vec<TrackedLamp>,
    next_to_check: usize,
    checked_until: f64,
    /// The classes that have been complained of.
    unknown_kinds: Vec<GString>,
}

impl Lamps {
    pub fn add(&mut self, space: SpaceId, node: Gd<Light3D>) {
        let kind = match_class! { node.clone(),
            _ @ DirectionalLight3D => Kind::Sun,
            _ @ SpotLight3D => Kind::Spot,
            _ @ OmniLight3D => Kind::Omni,
            other => self.newer_kind(&other),
        };
        let mut lamp = TrackedLamp {
            id: node.instance_id(),
            node,
            space,
            kind,
            position: Vec3::ZERO,
            reach: f32::INFINITY,
        };
        lamp.check();
        self.listed.push(lamp);
    }

    fn newer_kind(&mut self, node: &Light3D) -> Kind {
        if node.is_class("AreaLight3D") {
            return Kind::Area;
        }
        if !self.unknown_kinds.contains(&node.get_class()) {
            self.unknown_kinds.push(node.get_class());
            godot_warn!(
                "{}: Wary does not know this kind of lamp, and takes it for an OmniLight3D. Put a StealthLightZone where that is wrong.",
                describe(node)
            );
        }
        Kind::Omni
    }

    pub fn remove(&mut self, id: InstanceId) {
        self.listed.retain(|lamp| lamp.id != id);
    }

    /// Each lamp goes with the render layers that cast its shadows.
    /// `exposure` is the camera's, when the project uses physical light units.
    pub fn near(
        &mut self,
        query: &LightQuery,
        exposure: Option<f32>,
        name_of: impl Fn(InstanceId) -> Name,
    ) -> (SmallVec<[Lamp; 16]>, SmallVec<[u32; 16]>) {
        self.check_until(query.clock);
        let layers = Lazy::new(|| query.layers.resolve());
        let reaches = |lamp: &&TrackedLamp| {
            query
                .points
                .iter()
                .any(|it| it.distance_squared(lamp.position) < lamp.reach * lamp.reach)
        };
        let lights_it = |lamp: &&TrackedLamp| {
            let mask = lamp.node.get_cull_mask();
            mask & ALL_RENDER_LAYERS == ALL_RENDER_LAYERS || mask & *layers != 0
        };
        let near = self.listed.iter().filter(|lamp| lamp.space == query.space).filter(reaches);
        let read = |lamp: &TrackedLamp| {
            Some((lamp.read(exposure, name_of(lamp.id))?, lamp.node.get_shadow_caster_mask()))
        };
        near.filter(lights_it).filter_map(read).unzip()
    }

    /// Those below `body`, which is at `place`. One that misses the first render layer lights only a weapon or the like.
    pub fn carried_by(
        &self,
        body: &Node,
        place: Vec3,
        exposure: Option<f32>,
        name_of: impl Fn(InstanceId) -> Name,
    ) -> Vec<Lamp> {
        let near = self.listed.iter().filter(|it| {
            it.kind != Kind::Sun && it.position.distance_squared(place) < CARRIED_WITHIN.powi(2)
        });
        let carried =
            near.filter(|it| body.is_ancestor_of(&it.node) && it.node.get_cull_mask() & 1 != 0);
        carried.filter_map(|lamp| lamp.read(exposure, name_of(lamp.id))).collect()
    }

    fn check_until(&mut self, clock: f64) {
        let share = ((clock - self.checked_until) / CHECK_INTERVAL).min(1.0);
        self.checked_until = clock;
        for _ in 0..(self.listed.len() as f64 * share).ceil() as usize {
            self.next_to_check = (self.next_to_check + 1) % self.listed.len();
            self.listed[self.next_to_check].check();
        }
    }
}

impl TrackedLamp {
    fn check(&mut self) {
        if self.kind != Kind::Sun {
            let node: &Light3D = &self.node;
            self.position = from_vector(node.get_global_position());
            self.reach = node.get_param(Param::RANGE);
        }
    }

    /// `None` for a lamp that lights nothing in the game.
    fn read(&self, exposure: Option<f32>, name: Name) -> Option<Lamp> {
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
            // Such a spot falls off with the cosine of the angle, as a glowing panel does.
            Kind::Area => {
                Beam::Spot { range, attenuation, half_angle: 90.0, angle_attenuation: 1.0 }
            }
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
            name,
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
