//! A decision log, with a filter by kind and buttons to copy and save it.

use godot::classes::control::{FocusMode, SizeFlags};
use godot::classes::file_access::ModeFlags;
use godot::classes::{
    Button, DisplayServer, Engine, FileAccess, HFlowContainer, RichTextLabel, VBoxContainer,
};
use godot::prelude::*;
use wary_core::drawing::{Detail, Ink, Line};
use wary_core::log::Kind;

use super::controls::text_box;
use super::facts::{add_coloured, ink_on, text_colour};

const KINDS: [(Kind, &str, &str); 4] = [
    (Kind::Question, "Questions", "Show checks and their answers."),
    (Kind::Filter, "Filters", "Show the values behind the answers."),
    (Kind::Decision, "Decisions", "Show what the guard decided."),
    (Kind::Event, "Events", "Show what happened to the guard."),
];

#[derive(GodotClass)]
#[class(tool, internal, no_init, base = VBoxContainer)]
pub struct StealthLogView {
    base: Base<VBoxContainer>,
    text: Gd<RichTextLabel>,
    filters: [Gd<Button>; 4],
    /// The path of the guard whose log it is.
    guard: String,
    lines: Vec<Line>,
    /// What is on the screen, which falls behind while somebody is reading further up.
    written: Vec<Line>,
    most_written: usize,
}

#[godot_api]
impl StealthLogView {
    /// Whoever shows the view decides where the file goes, and calls `save_to`.
    #[signal]
    fn save_pressed();

    /// Writes the lines that pass the filter. Returns whether it could.
    #[func]
    pub fn save_to(&self, path: GString) -> bool {
        let file = FileAccess::open(&path, ModeFlags::WRITE);
        let saved = file.is_some_and(|mut file| file.store_string(&self.as_text()));
        if !saved {
            godot_error!("Wary cannot write the log to '{path}': choose another place.");
        }
        saved
    }

    #[func]
    fn copy(&self) {
        DisplayServer::singleton().clipboard_set(&self.as_text());
    }

    #[func]
    fn rewrite(&mut self) {
        self.written = self.wanted();
        self.text.clear();
        for (index, line) in self.written.iter().enumerate() {
            let plain = text_colour(&self.text);
            let colour = match line.kind {
                Kind::Question => plain,
                Kind::Filter => plain.with_alpha(0.65 * plain.a),
                Kind::Decision => ink_on(&self.text, Ink::Route),
                Kind::Event => ink_on(&self.text, Ink::Hearing),
            };
            let start = if index == 0 { "" } else { "\n" };
            add_coloured(&mut self.text, &format!("{start}{}", line.text), colour);
        }
    }
}

impl StealthLogView {
    /// Only the last `most_written` lines go on the screen. All are copied and saved.
    pub fn create(most_written: usize) -> Gd<Self> {
        let mut text = text_box("Log");
        text.set_v_size_flags(SizeFlags::EXPAND_FILL);
        text.set_scroll_follow(true);
        text.set_selection_enabled(true);
        let mut filters = KINDS.map(|(_, title, tip)| button(title, tip));
        let mut view = Gd::from_init_fn(|base| Self {
            base,
            text: text.clone(),
            filters: filters.clone(),
            guard: String::new(),
            lines: Vec::new(),
            written: Vec::new(),
            most_written,
        });
        let mut bar = HFlowContainer::new_alloc();
        for filter in &mut filters {
            filter.set_toggle_mode(true);
            filter.set_pressed(true);
            filter.connect("toggled", &view.callable("rewrite").unbind(1));
            bar.add_child(&*filter);
        }
        let mut copy = button("Copy", "Copy the lines that pass the filter.");
        copy.connect("pressed", &view.callable("copy"));
        let mut save = button("Save", "Save the lines that pass the filter to a file.");
        save.connect("pressed", &view.callable("emit_signal").bind(vslice!["save_pressed"]));
        bar.add_child(&copy);
        bar.add_child(&save);
        view.set_name("LogView");
        view.add_child(&bar);
        view.add_child(&text);
        view.set_h_size_flags(SizeFlags::EXPAND_FILL);
        view.set_v_size_flags(SizeFlags::EXPAND_FILL);
        view
    }

    pub fn follow(&mut self, guard: &Detail) {
        let is_another = self.guard != guard.summary.path;
        self.guard = guard.summary.path.clone();
        self.lines = guard.log.clone();
        if is_another || !self.is_being_read() && self.written != self.wanted() {
            self.rewrite();
        }
    }

    /// Rewriting would take away the reader's place and selection.
    fn is_being_read(&self) -> bool {
        let scrolled_up = self.text.clone().get_v_scroll_bar().is_some_and(|bar| {
            bar.is_visible_in_tree() && bar.get_value() + bar.get_page() < bar.get_max() - 8.0
        });
        scrolled_up || !self.text.get_selected_text().is_empty()
    }

    fn passing(&self) -> impl DoubleEndedIterator<Item = &Line> {
        let is_on = self.filters.each_ref().map(|filter| filter.is_pressed());
        let kinds: Vec<_> = KINDS.iter().zip(is_on).filter(|it| it.1).map(|it| it.0.0).collect();
        self.lines.iter().filter(move |line| kinds.contains(&line.kind))
    }

    fn wanted(&self) -> Vec<Line> {
        let mut last: Vec<_> = self.passing().rev().take(self.most_written).cloned().collect();
        last.reverse();
        last
    }

    fn as_text(&self) -> String {
        self.passing().flat_map(|line| [&line.text, "\n"]).collect()
    }
}

fn button(title: &str, tip: &str) -> Gd<Button> {
    let mut button = super::controls::button(title, title, tip);
    // In a game, focus would turn the player's keys into presses.
    button.set_focus_mode(if Engine::singleton().is_editor_hint() {
        FocusMode::ALL
    } else {
        FocusMode::NONE
    });
    button
}
