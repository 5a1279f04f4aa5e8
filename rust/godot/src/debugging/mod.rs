//! Asking a running game why: the overlay, the feed to the editor's debugger, and what they share.

pub mod canvas;
pub mod controls;
pub mod facts;
pub mod labels;
pub mod log_view;
pub mod mesh;
mod overlay;
mod overlay_panel;
pub mod pace;
mod recorder;
pub mod reporter;
pub mod timeline;
