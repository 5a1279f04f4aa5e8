//! Saved types that hold the same values as a type of the model, under names of their own.

/// Declares a saved type, with conversions to and from the model's.
///
/// The names here are what a save holds, and never change. When the model renames a field, give its
/// new name after `as`.
macro_rules! record {
    ($saved:ident of $live:ty { $($(#[$meta:meta])* $name:ident $(as $field:ident)?: $kind:ty),+ $(,)? }) => {
        #[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        pub(super) struct $saved {
            $($(#[$meta])* pub $name: $kind,)+
        }

        impl From<$live> for $saved {
            fn from(live: $live) -> Self {
                type Live = $live;
                let Live { $($($field:)? $name),+ } = live;
                Self { $($name),+ }
            }
        }

        impl From<$saved> for $live {
            fn from($saved { $($name),+ }: $saved) -> Self {
                Self { $($($field:)? $name),+ }
            }
        }
    };
}
pub(super) use record;

/// The same for an enum whose variants hold nothing. The first is the default.
macro_rules! choice {
    ($saved:ident of $live:ident { $first:ident $(, $variant:ident)+ }) => {
        #[derive(Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        pub(super) enum $saved {
            #[default]
            $first,
            $($variant,)+
        }

        impl From<$live> for $saved {
            fn from(live: $live) -> Self {
                match live {
                    $live::$first => Self::$first,
                    $($live::$variant => Self::$variant,)+
                }
            }
        }

        impl From<$saved> for $live {
            fn from(saved: $saved) -> Self {
                match saved {
                    $saved::$first => Self::$first,
                    $($saved::$variant => Self::$variant,)+
                }
            }
        }
    };
}
pub(super) use choice;
