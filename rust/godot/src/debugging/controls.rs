//! The plain controls from which the overlay and the editor's panels are built.

use godot::classes::control::SizeFlags;
use godot::classes::node::AutoTranslateMode;
use godot::classes::{Button, RichTextLabel};
use godot::prelude::*;
use wary_core::drawing::Ink;

pub fn text_box(name: &str) -> Gd<RichTextLabel> {
    let mut text = RichTextLabel::new_alloc();
    text.set_name(name);
    text.set_auto_translate_mode(AutoTranslateMode::DISABLED);
    text.set_h_size_flags(SizeFlags::EXPAND_FILL);
    text
}

pub fn button(name: &str, text: &str, tooltip: &str) -> Gd<Button> {
    let mut button = Button::new_alloc();
    button.set_name(name);
    button.set_text(text);
    button.set_tooltip_text(tooltip);
    button
}

pub fn colour_of(ink: Ink) -> Color {
    let [_, red, green, blue] = ink.rgb().to_be_bytes();
    Color::from_rgba8(red, green, blue, u8::MAX)
}

/// Adds children of any classes to a node, in order.
macro_rules! add_children {
    ($parent:expr => $($child:expr),+) => { $($parent.add_child(&$child);)+ };
}
pub(crate) use add_children;
