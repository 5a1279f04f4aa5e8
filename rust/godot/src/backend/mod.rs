//! Answers the core's questions from Godot's scene, physics, navigation and lights.

mod anchor;
mod avoidance;
pub mod body;
mod calibration;
mod facing;
mod figure;
mod floors;
mod ground;
mod light;
mod listed;
mod motion;
mod navigation;
mod probe;
mod ray_query;
mod rays;
mod rest_pose;
mod scene;
mod scenery;
pub mod shapes;
mod solids;
mod space;
mod surroundings;
mod tiles;

pub use facing::{Facing, FacingMode};
pub use figure::Marks;
pub use floors::{FloorFinder, FloorFinder2D, characters_below};
pub use light::{
    LightQuery, RenderLayers, casts_shadow, is_shade_bright, meshes_in, meshes_of_collider,
};
pub use motion::Move;
pub use navigation::Map;
pub use scene::Backend;
pub use scenery::Scenery;
pub use solids::Role;
pub use space::{Space, make_solid};
