//! A guard's explanations and blackboard as text. Only `add_text` is used, which reads no markup.

use godot::classes::{Control, RichTextLabel};
use godot::prelude::*;
use wary_core::drawing::{Detail, Ink};

use super::controls::colour_of;

pub fn text_colour(control: &Control) -> Color {
    control.get_theme_color_ex("default_color").theme_type("RichTextLabel").done()
}

/// An ink that can be read on this control, in a light theme too.
pub fn ink_on(control: &Control, ink: Ink) -> Color {
    let is_light_theme = text_colour(control).luminance() < 0.5;
    colour_of(ink).darkened(if is_light_theme { 0.5 } else { 0.0 })
}

pub fn add_coloured(text: &mut RichTextLabel, words: &str, colour: Color) {
    text.push_color(colour);
    text.add_text(words);
    text.pop();
}

fn add_caption(text: &mut RichTextLabel, words: &str) {
    let colour = text_colour(text);
    add_coloured(text, words, colour.with_alpha(0.65 * colour.a));
}

/// Its state, what it makes of each target, and what last changed its state.
pub fn show_why(text: &mut RichTextLabel, guard: &Detail) {
    let summary = &guard.summary;
    let colour = ink_on(text, Ink::State(summary.state));
    let title =
        format!("{}: {}, awareness {:.0}", summary.name, summary.state.word(), summary.awareness);
    text.clear();
    add_coloured(text, &title, colour);
    for (target, sentence) in &guard.explanations {
        add_caption(text, &format!("\n{target}  "));
        text.add_text(sentence);
    }
    if let Some(cause) = &guard.cause {
        add_caption(text, "\nLast change  ");
        text.add_text(cause);
    }
}

pub fn show_blackboard(text: &mut RichTextLabel, guard: &Detail, separator: &str) {
    text.clear();
    for (index, (key, value)) in guard.blackboard.iter().enumerate() {
        // A space that does not break keeps a value beside its key.
        add_caption(text, &format!("{}{key}\u{a0}", if index == 0 { "" } else { separator }));
        text.add_text(value);
    }
}
