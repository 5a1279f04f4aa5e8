//! Reports on recordings of play.

mod map;
mod summary;
mod what_if;
mod words;

pub use map::to_svg;
pub use summary::{Playtest, summarise};
pub use what_if::{Trial, try_numbers};
pub use words::clock;
