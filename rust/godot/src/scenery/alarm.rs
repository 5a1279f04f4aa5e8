use godot::prelude::*;
use wary_core::Alarm;
use wary_core::hearing::LOUDEST;
use wary_core::tuning::Limits;
use wary_twin::twin;

use crate::util::{Twins, checked_number, from_vector, hint_for, show_change};

pub type AnyAlarm = Twins<StealthAlarm, StealthAlarm2D>;

const RADIUS: Limits = Limits::Number(LOUDEST);

/// A bell or a button that a fleeing guard runs to and raises.
///
/// Put it within 2 m of the navigation mesh, on the floor or on a wall. To raise an alarm yourself, call
/// [method StealthServer.raise_alarm].
#[twin]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthAlarm {
    base: Base<Node3D>,
    /// When off, as when the player has cut its rope, nobody can raise it.
    #[export]
    #[init(val = true)]
    pub enabled: bool,
    /// The raiser's allies this near to it hurry to where the raiser last saw its target. It carries through walls.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(RADIUS).as_str())]
    #[init(val = 40.0)]
    radius: f64,
}

#[twin]
#[godot_api]
impl StealthAlarm {
    /// A guard has raised it. `guard` is that one's body.
    #[signal]
    fn raised(guard: Option<Gd<Node3D>>);

    #[func]
    fn set_radius(&mut self, metres: f64) {
        self.radius = checked_number(&self.base(), "radius", RADIUS, metres).unwrap_or(self.radius);
        show_change(&self.to_gd().upcast());
    }
}

#[twin]
impl StealthAlarm {
    /// It must be in the tree.
    pub fn as_placed(&self) -> Option<Alarm> {
        let at = from_vector(self.base().get_global_position());
        at.is_finite().then(|| Alarm::new(at, self.radius as f32))
    }
}
