//! Nodes that only describe the level. They have no part in the core, and the backend reads them.

mod alarm;
mod cover;
mod exposure;
mod light_probe;
mod light_zone;
mod route;
mod sky_light;
mod soft_cover;
mod surface;
mod waypoint;

pub use alarm::StealthAlarm;
pub use cover::StealthCover;
pub use exposure::StealthExposure;
pub use light_probe::StealthLightProbe;
pub use light_zone::StealthLightZone;
pub use route::StealthRoute;
pub use sky_light::StealthSkyLight;
pub use soft_cover::StealthSoftCover;
pub use surface::StealthSurface;
pub use waypoint::StealthWaypoint;
