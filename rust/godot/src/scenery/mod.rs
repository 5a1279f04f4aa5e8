//! Nodes that only describe the level. They have no part in the core, and the backend reads them.

mod alarm;
mod boxes;
mod cover;
mod exposure;
mod light_probe;
mod light_zone;
mod route;
mod sky_light;
mod soft_cover;
mod surface;
mod waypoint;

pub use alarm::AnyAlarm;
pub use cover::AnyCover;
pub use exposure::{AnyExposure, StealthExposure};
pub use light_probe::AnyProbe;
pub use light_zone::AnyZone;
pub use route::{AnyRoute, StealthRoute, StealthRoute2D};
pub use sky_light::StealthSkyLight;
pub use soft_cover::AnySoftCover;
pub use surface::AnySurface;
pub use waypoint::AnyWaypoint;
