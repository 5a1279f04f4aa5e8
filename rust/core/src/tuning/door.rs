use super::field::declare_tuning;
use super::limits::{Limits, Scale};
use super::value::{Flag, Number};

/// Hands the door's tunables to the macro `$then`, after `$first`.
#[doc(hidden)]
#[macro_export]
macro_rules! door_tunables {
    ($then:ident! $first:tt) => {
        $then! { $first
            /// Whether guards can walk through. Set it when your door has opened or closed, whoever moved it.
            open: Flag = false, Limits::Flag;
            /// Guards go round a locked door while it is closed, and never ask for it to be opened.
            locked: Flag = false, Limits::Flag;
            /// When on, the door is evidence while it stands open, unless a guard opened it.
            suspicious_when_open: Flag = false, Limits::Flag;
            /// The width of the doorway. A guard whose path goes through this width uses the door.
            width: Number = 1.5, Limits::Number(Scale { max: 100.0, ..Scale::metres(4.0) });
            /// How long a guard waits for it to open before giving up.
            wait_time: Number = 5.0, Limits::Number(Scale::seconds(20.0));
        }
    };
}

door_tunables!(declare_tuning! {
    /// The state of a door, and how guards treat it.
    DoorTuning
});
