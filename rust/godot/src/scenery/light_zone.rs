use godot::prelude::*;
use wary_core::Name;
use wary_core::light::{Zone, ZoneEffect};
use wary_core::tuning::{Limits, Scale, Value};
use wary_twin::twin;

#[twin]
use super::boxes::BOX_3D;
use crate::util::{
    Twins, Vector, accepted, checked_number, checked_size, hint_for, into_space_of, show_change,
    spatial_of,
};

pub type AnyZone = Twins<StealthLightZone, StealthLightZone2D>;

const MODE: Limits = Limits::Choice(&["set", "scale"]);
const LEVEL: Limits = Limits::Number(Scale::SHARE);
const FACTOR: Limits = Limits::Number(Scale::factor(4.0));

/// A box in which you decide the light level, for light that Wary does not model: <<SDFGI, VoxelGI, projectors, glowing surfaces|painted shadows, shaders, glowing tiles>>.
///
/// It applies to a target whose chest is inside. The smallest zone that sets the level wins, and then every zone that scales it applies.
#[twin]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthLightZone {
    base: Base<Node3D>,
    /// When off, the zone changes nothing.
    #[export]
    #[init(val = true)]
    pub enabled: bool,
    /// The box's size<<| in metres>>, centred on the node. It turns and scales with the node.
    #[export]
    #[var(set, hint = NONE, hint_string = "suffix:m")]
    #[init(val = BOX_3D)]
    pub size: Vector3,
    /// Set replaces the measured level with `level`. Scale multiplies it by `factor`.
    #[export]
    #[var(set, hint = ENUM, hint_string = hint_for(MODE).as_str())]
    mode: i64,
    /// The light level inside, from 0 (dark) to 1, when `mode` is Set.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(LEVEL).as_str())]
    level: f64,
    /// What the light level is multiplied by, when `mode` is Scale.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(FACTOR).as_str())]
    #[init(val = 0.5)]
    factor: f64,
}

#[twin]
#[godot_api]
impl StealthLightZone {
    /// Replaces the measured level with `level`.
    #[constant]
    const MODE_SET: i64 = 0;
    /// Multiplies the measured level by `factor`.
    #[constant]
    const MODE_SCALE: i64 = 1;

    #[func]
    fn set_size(&mut self, size: Vector3) {
        self.size =
            checked_size(&self.base(), size.to_array()).map_or(self.size, Vector3::from_array);
        show_change(&self.to_gd().upcast());
    }

    #[func]
    fn set_mode(&mut self, mode: i64) {
        if accepted(&self.base(), MODE.admit("mode", Value::Whole(mode))).is_some() {
            self.mode = mode;
            show_change(&self.to_gd().upcast());
        }
    }

    #[func]
    fn set_level(&mut self, level: f64) {
        let checked = checked_number(&self.base(), "level", LEVEL, level);
        self.level = checked.unwrap_or(self.level);
        show_change(&self.to_gd().upcast());
    }

    #[func]
    fn set_factor(&mut self, factor: f64) {
        let checked = checked_number(&self.base(), "factor", FACTOR, factor);
        self.factor = checked.unwrap_or(self.factor);
        show_change(&self.to_gd().upcast());
    }
}

#[twin]
impl StealthLightZone {
    pub fn effect(&self) -> ZoneEffect {
        if self.mode == Self::MODE_SCALE {
            ZoneEffect::Scale(self.factor as f32)
        } else {
            ZoneEffect::Set(self.level as f32)
        }
    }

    pub fn to_zone(&self, name: Name) -> Option<Zone> {
        self.enabled.then(|| Some(Zone { name, ..self.as_placed()? }))?
    }

    /// Its box and effect with no name, even while it is switched off. `None` if it has been scaled flat.
    pub fn as_placed(&self) -> Option<Zone> {
        let to_local = into_space_of(spatial_of(self.to_gd())?.transform())?;
        Some(Zone {
            name: Name::default(),
            to_local,
            size: self.size.size(),
            effect: self.effect(),
        })
    }
}
