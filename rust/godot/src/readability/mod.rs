//! What the player sees and hears of a guard's mind. Nothing here changes what a guard does.

mod cone;
mod cues;
mod guard;
mod indicator;
mod meter;
mod sheet;
mod style;

pub use style::register_settings;
