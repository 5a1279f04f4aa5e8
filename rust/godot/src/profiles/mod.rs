//! `StealthProfile`, its `.ron` files, and applying it to a guard's nodes.

pub mod files;
mod format;
mod parts;
mod reload;
mod resource;
mod values;

pub use format::{register, unregister};
pub use parts::Parts;
pub use resource::StealthProfile;
