#[twin]
use godot::classes::{IMarker3D, Marker3D};
use godot::prelude::*;
use wary_core::Marker;
use wary_core::tuning::{Limits, Scale};
use wary_twin::twin;

use crate::util::{Property, Twins, accepted, hint_for, show_change, warnings};

pub type AnyWaypoint = Twins<StealthWaypoint, StealthWaypoint2D>;

const PAUSE: Limits = Limits::Span(Scale::seconds(20.0));

/// A marker on a [StealthRoute] with a pause and an activity of its own, such as a bench to sit on.
#[twin]
#[derive(GodotClass)]
#[class(tool, init, base = Marker3D)]
pub struct StealthWaypoint {
    base: Base<Marker3D>,
    /// The shortest and longest pause here, in place of the brain's `waypoint_pause`.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(PAUSE).as_str())]
    #[init(val = Vector2::new(2.0, 5.0))]
    pub pause: Vector2,
    /// What a guard does here, such as `sit` or `smoke`. It stands right on the marker, faces along its <<-Z|+X>>, and emits
    /// [signal StealthBrain.activity_changed]. [StealthCues] goes to the animation state of that name.
    #[export]
    #[var(set)]
    pub activity: StringName,
}

#[twin]
#[godot_api]
impl IMarker3D for StealthWaypoint {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[twin]
#[godot_api]
impl StealthWaypoint {
    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings(&self.base(), || {
            [(
                self.base().get_parent().is_some_and(|it| !it.is_class("StealthRoute")),
                "No guard will come here. Make it a child of a StealthRoute.",
            )]
        })
    }

    #[func]
    fn set_pause(&mut self, pause: Vector2) {
        let checked = accepted(&self.base(), PAUSE.admit("pause", pause.into_value()));
        self.pause = checked.and_then(Property::from_value).unwrap_or(self.pause);
        show_change(&self.to_gd().upcast());
    }

    #[func]
    fn set_activity(&mut self, activity: StringName) {
        self.activity = activity;
        show_change(&self.to_gd().upcast());
    }
}

#[twin]
impl StealthWaypoint {
    pub fn to_marker(&self) -> Marker {
        let mut marker = Marker::default();
        marker.pause = Some((self.pause.x, self.pause.y));
        marker.activity = self.activity.to_string().into();
        marker
    }
}
