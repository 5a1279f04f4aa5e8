use super::field::declare_tuning;
use super::limits::{Limits, Scale};
use super::value::{Flag, Mask, Number, Text};

/// Hands the sensor's tunables to the macro `$then`, after `$first`.
#[macro_export]
macro_rules! sensor_tunables {
    ($then:ident! $first:tt) => {
        $then! { $first
            /// When off, the sensor sees and hears nothing, and loses what it was seeing.
            enabled: Flag = true, Limits::Flag;
            /// Whose side it is on. It never sees or hears its own faction, and its guard calls only guards of the same one or of an ally.
            faction: Text = "enemies".into(), Limits::Text;
            /// Looks along +Z, as most imported models face, instead of -Z.
            use_model_front: Flag = false, Limits::Flag;
            /// The collision layers that block sight. Leave out glass and fences. Areas never block it.
            sight_mask: Mask = u32::MAX, Limits::Mask;
            /// The collision layers of crates and tables, which hide only a crouching target, whatever `sight_mask` says. They muffle nothing.
            low_cover_mask: Mask = 0, Limits::Mask;
            /// The collision layers that muffle sound.
            hearing_mask: Mask = u32::MAX, Limits::Mask;

            ["Sight"]
            /// When off, the sensor is blind.
            sight_enabled: Flag = true, Limits::Flag;
            /// How far it sees someone who walks upright in full light. The range factors multiply it.
            sight_range: Number = 18.0, Limits::Number(Scale::metres(60.0));
            /// The whole width of the cone, from its left edge to its right.
            sight_angle: Number = 90.0, Limits::Number(Scale::degrees(360.0));
            /// The whole height of the cone. From 180 it reaches straight up and down.
            sight_angle_vertical: Number = 90.0, Limits::Number(Scale::degrees(180.0));
            /// Within this distance a target is in view in any direction, however dark, low or still.
            close_range: Number = 3.0, Limits::Number(Scale::metres(10.0));

            ["Range Factors"]
            /// Multiplies the range at light level 0.
            range_in_dark: Number = 0.6, Limits::Number(Scale::factor(2.0));
            /// Multiplies the range at light level 1. Levels between 0 and 1 blend the two.
            range_in_light: Number = 1.0, Limits::Number(Scale::factor(2.0));
            /// Multiplies the range for a crouching target. It does not shorten an Alert guard's range for its own target.
            range_crouched: Number = 0.5, Limits::Number(Scale::factor(2.0));
            /// Multiplies the range for a target that stands still. It does not shorten an Alert guard's range for its own target.
            range_still: Number = 0.6, Limits::Number(Scale::factor(2.0));
            /// Multiplies the range for a running target.
            range_running: Number = 1.5, Limits::Number(Scale::factor(2.0));

            ["Hearing"]
            /// When off, the sensor is deaf.
            hearing_enabled: Flag = true, Limits::Flag;
            /// Added to the radius of every noise. 0 hears a noise exactly as far as it carries.
            hearing_radius: Number = 0.0, Limits::Number(Scale::metres(20.0));
            /// The share of a noise's radius that passes through each wall or floor: 0 for none, 1 for all.
            wall_muffling: Number = 0.5, Limits::Number(Scale::SHARE);

            ["Sight Options"]
            /// The share of the close range that holds behind it and over 60° up. Lower it to allow takedowns. It does not help an Alert guard's own target.
            close_range_behind: Number = 1.0, Limits::Number(Scale::SHARE);
            /// The whole width of the corner of its eye, in which a moving target fills the meter at half the rate. It is off unless wider than `sight_angle`.
            peripheral_angle: Number = 0.0, Limits::Number(Scale::degrees(360.0));
            /// The share of the range within which the corner of its eye works.
            peripheral_range: Number = 0.4, Limits::Number(Scale::SHARE);
            /// When all three rays are blocked, it tries two more, to the body's sides. A clear one counts as one ray.
            sees_shoulders: Flag = false, Limits::Flag;
            /// Within this distance a disguise does not fool it.
            disguise_range: Number = 0.0, Limits::Number(Scale::metres(20.0));
            /// Within this distance one clear ray fills the meter at once. 0 is off.
            instant_range: Number = 0.0, Limits::Number(Scale::metres(10.0));
            /// Lets the instant range work through walls.
            instant_through_walls: Flag = false, Limits::Flag;
            /// Lets other guards and targets block its sight.
            blocked_by_characters: Flag = false, Limits::Flag;
            /// The time between looks. It also looks just before sight would raise the guard's state. 0 is every tick.
            sense_interval: Number = 0.1, Limits::Number(Scale::seconds(1.0));
        }
    };
}

sensor_tunables!(declare_tuning! {
    /// How a sensor sees and hears.
    SensorTuning
});

impl SensorTuning {
    /// The collision layers that hide someone who crouches, or who does not.
    pub fn mask_hiding(&self, crouching: bool) -> u32 {
        if crouching {
            self.sight_mask | self.low_cover_mask
        } else {
            self.sight_mask & !self.low_cover_mask
        }
    }
}
