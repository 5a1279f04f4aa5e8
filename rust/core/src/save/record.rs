//! Saved types that hold the same values as a type of the model, under names of their own.

/// Declares a saved type, with conversions to and from the model's.
///
/// The quoted names are what a save holds, and never change.
macro_rules! record {
    ($saved:ident of $live:ty { $($name:literal $field:ident: $kind:ty),+ $(,)? }) => {
        #[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        pub(super) struct $saved {
            $(#[serde(rename = $name)] pub $field: $kind,)+
        }

        impl From<$live> for $saved {
            fn from(live: $live) -> Self {
                Self { $($field: live.$field,)+ }
            }
        }

        impl From<$saved> for $live {
            fn from(saved: $saved) -> Self {
                Self { $($field: saved.$field,)+ }
            }
        }
    };
}
pub(super) use record;
