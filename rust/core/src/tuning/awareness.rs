use super::field::declare_tuning;
use super::limits::{Limits, Scale};
use super::value::Number;

/// Hands the awareness tunables to the macro `$then`, after `$first`.
#[macro_export]
macro_rules! awareness_tunables {
    ($then:ident! $first:tt) => {
        $then! { $first
            ["Filling"]
            /// The time to fill the meter for a target that is close, fully lit and in full view. With both delays also at 0, it fills at once.
            fill_time: Number = 1.5, Limits::Number(Scale::seconds(10.0));
            /// Added to the fill time at the edge of the range, falling to nothing at the close range.
            distance_delay: Number = 2.0, Limits::Number(Scale::seconds(10.0));
            /// Added to the fill time in the dark, falling to nothing in full light.
            darkness_delay: Number = 0.5, Limits::Number(Scale::seconds(10.0));
            /// How many times faster a running target fills the meter.
            running_fill: Number = 1.5, Limits::Number(Scale::factor(4.0));

            ["Forgetting"]
            /// How fast the meter drains, compared with how fast it filled. At 0.5 it takes twice as long to empty; at 0 it never does.
            drain_ratio: Number = 0.5, Limits::Number(Scale::factor(2.0));
            /// How long it remembers where a target was last seen, heard or felt.
            memory_time: Number = 12.0, Limits::Number(Scale::seconds(60.0));

            ["Thresholds"]
            /// The guard becomes Suspicious when the meter reaches this. Noises and calls raise the meter this far and no further.
            suspicious_threshold: Number = 30.0, Limits::Number(Scale::POINTS);
            /// A Suspicious guard starts to calm down once the meter is under this.
            calm_threshold: Number = 10.0, Limits::Number(Scale::POINTS);
        }
    };
}

awareness_tunables!(declare_tuning! {
    /// How a guard's meters fill and drain.
    AwarenessTuning
});
