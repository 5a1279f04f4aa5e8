use super::field::{declare_choice, declare_tuning};
use super::limits::{Limits, Scale};
use super::value::{Flag, Layers, Number};

declare_choice! {
    /// How a guard gets about.
    MoveMode {
        Walk = "walk",
        Fly = "fly",
        Crowd = "crowd",
    }
}

/// Hands the mover's tunables to the macro `$then`, after `$first`.
#[doc(hidden)]
#[macro_export]
macro_rules! mover_tunables {
    ($then:ident! $first:tt) => {
        $then! { $first
            /// When off, it neither moves nor turns the guard, and applies no gravity, so that your own code can.
            enabled: Flag = true, Limits::Flag;
            /// Walk follows the navigation mesh. Fly needs no mesh, and steers round and over solids. Crowd is for hordes: it keeps to the mesh and makes way for others, but nothing solid stops it.
            mode: MoveMode = MoveMode::Walk, MoveMode::LIMITS;
            /// Its speed on patrol, and when it investigates or searches.
            walk_speed: Number = 1.5, Limits::Number(Scale { max: 1000.0, ..Scale::speed(12.0) });
            /// Its speed when it chases, rushes to a noise or makes for an ambush.
            run_speed: Number = 4.0, Limits::Number(Scale { max: 1000.0, ..Scale::speed(12.0) });

            ["Body"]
            /// When off, it moves and turns nothing. Your own controller or root motion reads [method get_desired_velocity] instead.
            drives_body: Flag = true, Limits::Flag;
            /// The highest kerb or stair that it steps up or down. 0 leaves that to physics.
            step_height: Number = 0.5, Limits::Number(Scale { max: 10.0, step: 0.01, ..Scale::metres(1.0) });
            /// How far a flyer keeps above the floor, its waypoints and its target.
            hover_height: Number = 2.0, Limits::Number(Scale { max: 1000.0, ..Scale::metres(10.0) });

            ["Navigation"]
            /// The navigation layers on which it may walk. With none, it goes in straight lines.
            navigation_layers: Layers = 1, Limits::Mask;
            /// When off, it stops at each [NavigationLink3D], emits [signal link_reached], and leaves the body to you until [method finish_link].
            crosses_links: Flag = true, Limits::Flag;
            /// Its speed up a link, and down one that goes both ways.
            climb_speed: Number = 1.5, Limits::Number(Scale { min: 0.05, max: 1000.0, ..Scale::speed(6.0) });
            /// Steers round other movers, and round every [NavigationAgent3D] and [NavigationObstacle3D] on avoidance layer 1.
            avoidance_enabled: Flag = true, Limits::Flag;
            /// The room that it keeps around its middle. Make it a little more than the radius of its collider.
            avoidance_radius: Number = 0.4, Limits::Number(Scale { max: 100.0, ..Scale::metres(2.0) });
            /// Makes a horde of [CharacterBody3D]s cheaper: on open, level floor it tests for collision only once in this distance, and so may go that far into a wall. It is capped at a quarter of `avoidance_radius`. 0 tests in every tick.
            unchecked_distance: Number = 0.0, Limits::Number(Scale { step: 0.01, ..Scale::metres(0.25) });

            ["Turning"]
            /// How fast it turns. 0 leaves turning to your own code.
            turn_speed: Number = 360.0, Limits::Number(Scale { unit: "°/s", step: 1.0, ..Scale::speed(1080.0) });
            /// How far above or below level `turn_node` may look. 0 never pitches it, which suits a whole model; raise it for a head.
            pitch_limit: Number = 0.0, Limits::Number(Scale { max: 89.0, ..Scale::degrees(89.0) });
            /// When on, the front is +Z. When off, it is the side to which the sensor looks, or -Z if there is no sensor.
            use_model_front: Flag = false, Limits::Flag;
        }
    };
}

mover_tunables!(declare_tuning! {
    /// How a guard walks and turns.
    MoverTuning
});
