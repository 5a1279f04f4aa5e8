use super::field::{declare_choice, declare_tuning};
use super::limits::{Limits, Scale};
use super::value::{Flag, Number, Text, Whole};

declare_choice! {
    /// A target's gait, unless it is to be measured.
    GaitSetting {
        Auto = "auto",
        Still = "still",
        Walk = "walk",
        Run = "run",
    }
}

/// Hands the target's tunables to the macro `$then`, after `$first`.
#[macro_export]
macro_rules! target_tunables {
    ($then:ident! $first:tt) => {
        $then! { $first
            /// When off, it is neither seen nor heard.
            enabled: Flag = true, Limits::Flag;
            /// Whose side it is on. Sensors of the same faction never see or hear it.
            faction: Text = "player".into(), Limits::Text;

            ["Stance"]
            /// Shortens guards' range, caps its height at 1 m and quietens its steps.
            crouching: Flag = false, Limits::Flag;
            /// Auto measures how fast it moves across the floor. Set another to decide for yourself.
            gait: GaitSetting = GaitSetting::Auto, GaitSetting::LIMITS;
            /// From this measured speed it counts as running.
            running_speed: Number = 3.5, Limits::Number(Scale::speed(15.0));
            /// Its standing height. 0 takes it from the parent's collision shapes, or is 1.8 m if there are none.
            height: Number = 0.0, Limits::Number(Scale::metres(4.0));

            ["Visibility"]
            /// Multiplies every guard's range for it. Lower it for camouflage.
            range_scale: Number = 1.0, Limits::Number(Scale::factor(2.0));
            /// In a locker: not seen, except by an Alert guard who watched it hide and has not lost sight of it since.
            concealed: Flag = false, Limits::Flag;
            /// Its light level, from 0 (dark) to 1. Negative measures it from the scene's lights.
            light_override: Number = -1.0, Limits::NumberOrNegative(Scale::SHARE);
            /// The faction for which its looks and footsteps pass. Empty is no disguise.
            disguise: Text = Text::new(), Limits::Text;

            ["Noise"]
            /// Makes a step noise every 0.5 s while it moves, as loud as its gait and posture.
            footsteps_enabled: Flag = true, Limits::Flag;
            /// Multiplies the radius of its footsteps. Lower it for soft shoes.
            noise_scale: Number = 1.0, Limits::Number(Scale::factor(2.0));

            ["Combat"]
            /// How many chasers may close in at once, while the rest wait at a distance. 0 is any number.
            attack_slots: Whole = 0, Limits::Whole { max: 1_000_000 };
        }
    };
}

target_tunables!(declare_tuning! {
    /// How noticeable a target is.
    TargetTuning
});
