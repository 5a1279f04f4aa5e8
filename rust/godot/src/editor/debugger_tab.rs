//! The Wary tab of the debugger: the guards of one running game, and all about the chosen one.

use godot::classes::control::SizeFlags;
use godot::classes::node::AutoTranslateMode;
use godot::classes::object::ConnectFlags;
use godot::classes::tree::SelectMode;
use godot::classes::{
    EditorDebuggerSession, HSplitContainer, IHSplitContainer, Label, RichTextLabel, TabContainer,
    Tree, VBoxContainer,
};
use godot::prelude::*;
use wary_core::drawing::{Detail, Ink, Report, Summary};

use super::common::scaled;
use super::remote_guard::StealthRemoteGuard;
use super::saved_log::log_view;
use crate::debugging::controls::text_box;
use crate::debugging::facts::{ink_on, show_blackboard, show_why};
use crate::debugging::log_view::StealthLogView;
use crate::debugging::reporter::{Interest, WATCH};
use crate::debugging::timeline::StealthTimeline;
use crate::util::alive;

/// Each column's title and width. The first takes whatever is left.
const COLUMNS: [(&str, f32); 3] = [("Guard", 70.0), ("State", 90.0), ("Meter", 55.0)];

#[derive(GodotClass)]
#[class(tool, internal, no_init, base = HSplitContainer)]
pub struct StealthDebuggerTab {
    base: Base<HSplitContainer>,
    session: InstanceId,
    /// What the game was last told. `None` while no game is listening.
    told: Option<Interest>,
    /// The path of a brain. It outlasts the run, so that the next shows the same guard.
    chosen: String,
    has_seen_chosen: bool,
    listed: Vec<Summary>,
    /// The inspector's view of a node of this game, while there is one.
    pub inspector: Option<InstanceId>,
    status: Gd<Label>,
    guards: Gd<Tree>,
    why: Gd<RichTextLabel>,
    timeline: Gd<StealthTimeline>,
    blackboard: Gd<RichTextLabel>,
    log: Gd<StealthLogView>,
}

#[godot_api]
impl IHSplitContainer for StealthDebuggerTab {
    fn process(&mut self, _delta: f64) {
        let Some(told) = &self.told else { return };
        let inspector = self.inspector_view().filter(|view| view.bind().is_on_screen());
        let interest = Interest {
            tab_is_open: self.base().is_visible_in_tree(),
            chosen: self.chosen.clone(),
            inspected: inspector.map(|view| view.bind().path.clone()).unwrap_or_default(),
        };
        if interest != *told
            && let Some(mut session) = alive::<EditorDebuggerSession>(self.session)
        {
            session.send_message_ex(WATCH).data(&interest.to_message()).done();
            self.told = Some(interest);
        }
    }
}

#[godot_api]
impl StealthDebuggerTab {
    #[func]
    fn on_started(&mut self) {
        self.list(Vec::new());
        self.show_guard(None);
        self.status.set_text("No guard has entered the game yet.");
    }

    /// What the game last said stays, to be read at leisure.
    #[func]
    fn on_stopped(&mut self) {
        self.told = None;
        self.status.set_text("The game has stopped.");
    }

    #[func]
    fn on_selected(&mut self) {
        let row = self.guards.get_selected().map(|row| row.get_index() as usize);
        if let Some(guard) = row.and_then(|row| self.listed.get(row)) {
            self.chosen = guard.path.clone();
        }
    }
}

impl StealthDebuggerTab {
    pub fn create(session: &mut Gd<EditorDebuggerSession>) -> Gd<Self> {
        let mut tab = Gd::from_init_fn(|base| Self {
            base,
            session: session.instance_id(),
            told: None,
            chosen: String::new(),
            has_seen_chosen: false,
            listed: Vec::new(),
            inspector: None,
            status: Label::new_alloc(),
            guards: guard_list(),
            why: text_box("Why"),
            timeline: StealthTimeline::create(scaled(64.0)),
            blackboard: text_box("Blackboard"),
            log: log_view(),
        });
        tab.set_name("Wary");
        tab.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        tab.bind_mut().lay_out();
        session.connect("started", &tab.callable("on_started"));
        session.connect("stopped", &tab.callable("on_stopped"));
        tab
    }

    fn lay_out(&mut self) {
        self.status.set_name("Status");
        self.status.set_clip_text(true);
        self.status.set_text("Run a scene to see its guards.");
        let selected = self.base().callable("on_selected");
        // Deferred, since the tab also selects rows itself.
        self.guards.connect_flags("item_selected", &selected, ConnectFlags::DEFERRED);
        let mut left = VBoxContainer::new_alloc();
        left.set_custom_minimum_size(Vector2::new(scaled(260.0), 0.0));
        left.add_child(&self.guards);
        left.add_child(&self.status);

        let mut pages = TabContainer::new_alloc();
        pages.set_v_size_flags(SizeFlags::EXPAND_FILL);
        pages.add_child(&self.why);
        pages.add_child(&self.blackboard);
        let mut middle = VBoxContainer::new_alloc();
        middle.set_h_size_flags(SizeFlags::EXPAND_FILL);
        middle.add_child(&pages);
        middle.add_child(&self.timeline);

        let mut right = HSplitContainer::new_alloc();
        right.set_h_size_flags(SizeFlags::EXPAND_FILL);
        self.log.set_stretch_ratio(1.25);
        right.add_child(&middle);
        right.add_child(&self.log);
        self.base_mut().add_child(&left);
        self.base_mut().add_child(&right);
    }

    pub fn greet(&mut self) {
        self.told = Some(Interest::default());
        self.has_seen_chosen = false;
    }

    pub fn show_report(&mut self, report: Report) {
        let is_listed = report.guards.iter().any(|guard| guard.path == self.chosen);
        self.has_seen_chosen |= is_listed;
        if let (Some(first), false) = (report.guards.first(), self.has_seen_chosen) {
            self.chosen = first.path.clone();
        }
        // A freed guard's last words stay, since they may say why it died.
        self.status.set_text(&match report.guards.len() {
            _ if self.has_seen_chosen && !is_listed => "The chosen guard has gone.".into(),
            1 => "1 guard".into(),
            count => format!("{count} guards"),
        });
        self.list(report.guards);
        if let Some(guard) = report.chosen.filter(|guard| guard.summary.path == self.chosen) {
            self.show_guard(Some(&guard));
        }
    }

    pub fn show_inspected(&mut self, path: &str, guard: &Detail) {
        if let Some(mut view) = self.inspector_view().filter(|view| view.bind().path == path) {
            if !view.is_visible() {
                self.chosen = guard.summary.path.clone();
            }
            view.bind_mut().follow(guard);
        }
    }

    fn inspector_view(&self) -> Option<Gd<StealthRemoteGuard>> {
        self.inspector.and_then(alive)
    }

    fn show_guard(&mut self, guard: Option<&Detail>) {
        let nobody = Detail::default();
        match guard {
            Some(guard) => show_why(&mut self.why, guard),
            None => self.why.clear(),
        }
        show_blackboard(&mut self.blackboard, guard.unwrap_or(&nobody), "\n");
        self.timeline.bind_mut().chart(guard.unwrap_or(&nobody));
        self.log.bind_mut().follow(guard.unwrap_or(&nobody));
    }

    /// Rows are changed in place, so that the list keeps its scroll.
    fn list(&mut self, guards: Vec<Summary>) {
        let Some(mut root) = self.guards.get_root() else { return };
        let mut rows: Vec<_> = root.get_children().iter_shared().collect();
        rows.drain(guards.len().min(rows.len())..).for_each(|row| row.free());
        rows.extend((rows.len()..guards.len()).filter_map(|_| root.create_child()));
        for (index, (mut row, guard)) in rows.into_iter().zip(&guards).enumerate() {
            if self.listed.get(index) != Some(guard) {
                row.set_text(0, &guard.name);
                row.set_tooltip_text(0, &guard.path);
                row.set_text(1, guard.state.word());
                row.set_custom_color(1, ink_on(&self.guards, Ink::State(guard.state)));
                row.set_text(2, &format!("{:.0}", guard.awareness));
            }
            match (guard.path == self.chosen, row.is_selected(0)) {
                (true, false) => row.select(0),
                (false, true) => (0..COLUMNS.len() as i32).for_each(|it| row.deselect(it)),
                _ => {}
            }
        }
        self.listed = guards;
    }
}

fn guard_list() -> Gd<Tree> {
    let mut list = Tree::new_alloc();
    list.set_name("Guards");
    list.set_v_size_flags(SizeFlags::EXPAND_FILL);
    list.set_hide_root(true);
    list.set_hide_folding(true);
    list.set_select_mode(SelectMode::ROW);
    list.set_columns(COLUMNS.len() as i32);
    list.set_column_titles_visible(true);
    for (column, (title, width)) in (0..).zip(COLUMNS) {
        list.set_column_title(column, title);
        list.set_column_expand(column, column == 0);
        list.set_column_custom_minimum_width(column, scaled(width) as i32);
    }
    list.create_item();
    list
}
