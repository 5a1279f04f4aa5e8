//! Nodes that only describe the level. They have no part in the core, and the backend reads them.

mod cover;
mod light_probe;
mod light_zone;
mod route;
mod sky_light;
mod waypoint;

pub use cover::StealthCover;
pub use light_probe::StealthLightProbe;
pub use light_zone::StealthLightZone;
pub use route::StealthRoute;
pub use sky_light::StealthSkyLight;
pub use waypoint::StealthWaypoint;
