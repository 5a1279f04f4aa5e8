//! Reads a scene's lamps, bakes and environment into the core's terms.

pub(super) mod ambient;
mod bakes;
mod canvas;
mod lamps;
mod query;
mod shadows;
mod textures;

pub use ambient::is_shade_bright;
pub(super) use bakes::Bakes;
pub(super) use canvas::Canvas;
pub(super) use lamps::Lamps;
pub use query::{LightQuery, RenderLayers, meshes_in};
pub use shadows::{casts_shadow, meshes_of_collider};
