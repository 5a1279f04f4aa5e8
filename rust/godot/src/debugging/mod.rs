//! Asking a running game why: the overlay, the feed to the editor's debugger, and what they share.

mod controls;
mod facts;
mod labels;
mod log_view;
mod mesh;
mod overlay;
mod overlay_panel;
mod recorder;
pub mod reporter;
mod timeline;

use godot::prelude::*;
use wary_core::drawing::Ink;

pub use controls::{button, text_box};
pub use facts::{ink_on, show_blackboard, show_why};
pub use labels::StealthLabels;
pub use log_view::StealthLogView;
pub use mesh::{Paints, vertex_paint};
pub use timeline::StealthTimeline;

pub fn colour_of(ink: Ink) -> Color {
    let [_, red, green, blue] = ink.rgb().to_be_bytes();
    Color::from_rgba8(red, green, blue, u8::MAX)
}

/// Comes due at most once in each interval of real time, which passes in a paused or slowed game too.
#[derive(Default)]
pub struct Pace(Option<std::time::Instant>);

impl Pace {
    pub fn is_due(&mut self, interval: std::time::Duration) -> bool {
        let is_due = self.0.is_none_or(|last| last.elapsed() >= interval);
        if is_due {
            self.0 = Some(std::time::Instant::now());
        }
        is_due
    }
}
