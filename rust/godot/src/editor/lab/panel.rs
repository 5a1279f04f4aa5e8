//! The bottom panel, which keeps its answers up to date with the selected guard.

use godot::builtin::Side;
use godot::classes::control::SizeFlags;
use godot::classes::text_server::OverrunBehavior;
use godot::classes::{
    Button, DisplayServer, EditorInterface, HBoxContainer, IVBoxContainer, Label, OptionButton,
    RichTextLabel, StyleBoxEmpty, TabBar, TabContainer, VBoxContainer,
};
use godot::prelude::*;
use wary_lab::chart;
use wary_lab::report::{Block, Report};
use wary_lab::values::nearest_preset;

use super::answers::{AUDIT_PAGE, Answers, PAGES, Question};
use super::chart_view::StealthLabChart;
use super::heat_tab::StealthLabHeat;
use super::worker::Worker;
use super::{baselines, report_view};
use crate::debugging::controls::{add_children, button};
use crate::editor::common::{guard_around, label, scaled};
use crate::lab::subject::{Subject, named};

use crate::util::{Settings, alive};

/// Seconds between readings of the guard and its scene.
const REFRESH: f64 = 0.3;
const COLUMN_GAP: f32 = 16.0;
const NO_GUARD: &str = "Select a guard, or any part of one, to see how it will play.";

#[derive(GodotClass)]
#[class(tool, internal, no_init, base = VBoxContainer)]
pub struct StealthLabPanel {
    base: Base<VBoxContainer>,
    tabs: Gd<TabBar>,
    pages: Gd<TabContainer>,
    views: [Gd<RichTextLabel>; PAGES.len()],
    chart: Gd<StealthLabChart>,
    pub heat: Gd<StealthLabHeat>,
    title: Gd<Label>,
    baseline: Gd<OptionButton>,
    /// Copy the page, and copy the chart.
    copy_buttons: [Gd<Button>; 2],
    guard: Option<InstanceId>,
    settings: Settings,
    until_refresh: f64,
    worker: Worker<Question, Answers>,
    /// The latest, kept while a notice is shown, since the same question is not answered twice.
    answers: Option<Answers>,
    notice: Option<String>,
}

#[godot_api]
impl IVBoxContainer for StealthLabPanel {
    fn process(&mut self, delta: f64) {
        if !self.base().is_visible_in_tree() {
            return;
        }
        self.until_refresh -= delta;
        if self.until_refresh <= 0.0 {
            self.until_refresh = REFRESH;
            let notice = self.question().map(|question| self.worker.ask(question)).err();
            if std::mem::replace(&mut self.notice, notice.clone()) != notice {
                self.show_answers();
            }
        }
        if let Some(answers) = self.worker.take_answer() {
            self.answers = Some(answers);
            self.show_answers();
        }
    }
}

#[godot_api]
impl StealthLabPanel {
    #[func]
    fn turn_to(&mut self, page: i32) {
        self.pages.set_current_tab(page);
        self.copy_buttons[0].set_visible((page as usize) < PAGES.len());
        self.copy_buttons[1].set_visible(page == 0);
    }

    #[func]
    fn list_baselines(&mut self) {
        let chosen = self.baseline.get_text().to_string();
        baselines::fill(&mut self.baseline, &chosen);
    }

    #[func]
    fn copy_page(&self) {
        let page = self.pages.get_current_tab() as usize;
        if let Some(report) = self.answers.as_ref().and_then(|it| it.pages.get(page)) {
            DisplayServer::singleton().clipboard_set(&report.to_markdown());
        }
    }

    #[func]
    fn copy_chart(&self) {
        if let Some(Answers { name, profile, approaches, .. }) = &self.answers {
            DisplayServer::singleton().clipboard_set(&chart::to_svg(name, profile, approaches));
        }
    }
}

impl StealthLabPanel {
    pub fn create() -> Gd<Self> {
        let mut panel = Gd::from_init_fn(|base| Self {
            base,
            tabs: TabBar::new_alloc(),
            pages: TabContainer::new_alloc(),
            views: PAGES.map(report_view::new_view),
            chart: StealthLabChart::new_alloc(),
            heat: StealthLabHeat::create(),
            title: label(""),
            baseline: OptionButton::new_alloc(),
            copy_buttons: [
                button(
                    "CopyPage",
                    "Copy Markdown",
                    "Copy this page, for a design document or a tuning log.",
                ),
                button("CopyChart", "Copy SVG", "Copy the chart as the text of an SVG file."),
            ],
            guard: None,
            settings: Settings::default(),
            until_refresh: 0.0,
            worker: Worker::new(Answers::to),
            answers: None,
            notice: None,
        });
        panel.set_name("StealthLab");
        panel.set_custom_minimum_size(Vector2::new(0.0, scaled(250.0)));
        let bar = panel.bind_mut().build_bar();
        let pages = panel.bind_mut().build_pages();
        panel.add_child(&bar);
        panel.add_child(&pages);
        panel
    }

    fn build_bar(&mut self) -> Gd<HBoxContainer> {
        let panel = self.to_gd();
        for title in PAGES.into_iter().chain(["Heat Map"]) {
            self.tabs.add_tab_ex().title(title).done();
        }
        self.tabs.set_name("Tabs");
        self.tabs.set_clip_tabs(false);
        self.tabs.connect("tab_changed", &panel.callable("turn_to"));
        self.title.set_h_size_flags(SizeFlags::EXPAND_FILL);
        self.title.set_horizontal_alignment(godot::global::HorizontalAlignment::RIGHT);
        self.title.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
        self.baseline.set_name("Baseline");
        self.baseline.set_fit_to_longest_item(false);
        self.baseline.set_tooltip_text(
            "The profile that this guard is compared with, and whose exemptions the audit honours.",
        );
        if let Some(mut menu) = self.baseline.get_popup() {
            menu.connect("about_to_popup", &panel.callable("list_baselines"));
        }
        self.copy_buttons[0].connect("pressed", &panel.callable("copy_page"));
        self.copy_buttons[1].connect("pressed", &panel.callable("copy_chart"));

        let mut bar = HBoxContainer::new_alloc();
        add_children!(bar => self.tabs, self.title, self.baseline, self.copy_buttons[1], self.copy_buttons[0]);
        bar
    }

    fn build_pages(&mut self) -> Gd<TabContainer> {
        let mut detection = HBoxContainer::new_alloc();
        self.views[0].set_h_size_flags(SizeFlags::FILL);
        self.views[0].set_custom_minimum_size(Vector2::new(scaled(480.0), 0.0));
        self.chart.set_h_size_flags(SizeFlags::EXPAND_FILL);
        detection.add_child(&self.views[0]);
        detection.add_child(&self.chart);
        self.pages.set_tabs_visible(false);
        self.pages.set_v_size_flags(SizeFlags::EXPAND_FILL);
        self.pages.add_child(&detection);
        // A full-width table would otherwise run under the scroll bar.
        let mut margin = StyleBoxEmpty::new_gd();
        margin.set_content_margin(Side::RIGHT, scaled(COLUMN_GAP));
        for view in &mut self.views[1..] {
            view.add_theme_stylebox_override("normal", &margin);
            self.pages.add_child(&*view);
        }
        self.pages.add_child(&self.heat);
        self.pages.clone()
    }

    /// The last guard stays while something else is selected, such as a cue being added to the level.
    fn question(&mut self) -> Result<Question, String> {
        let editor = EditorInterface::singleton();
        let root = editor.get_edited_scene_root().ok_or(NO_GUARD)?;
        let selected = editor.get_selection().and_then(|it| it.get_selected_nodes().front());
        let candidates =
            [selected.and_then(guard_around), self.guard.and_then(alive), Some(root.clone())];
        let is_guard = |it: &Gd<Node>| {
            (*it == root || root.is_ancestor_of(it))
                && guard_around(it.clone()).as_ref() == Some(it)
        };
        let guard = candidates.into_iter().flatten().find(is_guard).ok_or(NO_GUARD)?;

        self.settings.reload();
        let subject = Subject::of_guard(&guard, &self.settings);
        if self.guard.replace(guard.instance_id()) != self.guard {
            baselines::fill(&mut self.baseline, nearest_preset(&subject.profile).0);
        }
        self.title.set_text(&format!("{}, based on", subject.name));
        Ok(Question { subject, baseline: named(&self.baseline.get_text())? })
    }

    fn show_answers(&mut self) {
        let answers = if self.notice.is_none() { self.answers.as_ref() } else { None };
        let notice = Report(self.notice.iter().cloned().map(Block::Note).collect());
        for (page, view) in self.views.iter_mut().enumerate() {
            report_view::show(view, answers.map_or(&notice, |it| &it.pages[page]), COLUMN_GAP);
        }
        let title = match answers.map_or(0, |it| it.failures) {
            0 => "Audit".into(),
            failures => format!("Audit ({failures})"),
        };
        self.tabs.set_tab_title(AUDIT_PAGE, &title);
        let has_guard = self.notice.as_deref() != Some(NO_GUARD);
        self.title.set_self_modulate(Color::WHITE.with_alpha(f32::from(has_guard)));
        self.baseline.set_visible(has_guard);
        self.chart.set_visible(answers.is_some());
        self.copy_buttons.iter_mut().for_each(|button| button.set_disabled(answers.is_none()));
        if let Some(answers) = answers {
            self.chart.bind_mut().plot(&answers.profile, &answers.approaches);
        }
    }
}
