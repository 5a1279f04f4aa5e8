//! Names from version 0.1.0 that have been replaced. Programs that use them keep compiling.

/// Deprecated: use `SpaceId`.
pub use crate::ids::SpaceId as Stage;
/// Deprecated: use `MoveReason`.
pub use crate::state::MoveReason as Errand;

#[deprecated = "this was a hint to the processor, and now does nothing"]
pub fn prefetch<T>(_value: &T) {}
