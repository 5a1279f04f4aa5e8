//! What meters, indicators and cones have in common: the difficulty switch and the states' colours.

use godot::classes::ProjectSettings;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use wary_core::brain::State;

use crate::nodes::StealthServer;
use crate::util::alive;

const VISIBLE: &str = "wary/hints/visible";
const COLORS: [(&str, Color); 4] = [
    ("wary/hints/unaware_color", Color::from_rgb(0.78, 0.9, 1.0)),
    ("wary/hints/suspicious_color", Color::from_rgb(1.0, 0.85, 0.2)),
    ("wary/hints/alert_color", Color::from_rgb(1.0, 0.22, 0.18)),
    ("wary/hints/searching_color", Color::from_rgb(1.0, 0.55, 0.14)),
];

pub fn register_settings() {
    let mut settings = ProjectSettings::singleton();
    let colors = COLORS.map(|(name, color)| (name, color.to_variant()));
    for (name, default) in [(VISIBLE, true.to_variant())].into_iter().chain(colors) {
        if !settings.has_setting(name) {
            settings.set_setting(name, &default);
        }
        settings.set_initial_value(name, &default);
        settings.set_as_basic(name, true);
    }
}

fn setting<T: FromGodot>(name: &str) -> Option<T> {
    let settings = ProjectSettings::singleton();
    settings.has_setting(name).then(|| settings.get_setting_with_override(name))?.try_to().ok()
}

#[godot_api(secondary)]
impl StealthServer {
    /// The difficulty switch: shows or hides every [StealthMeter], [StealthIndicator] and [StealthCone], even while paused.
    /// It sets the project setting `wary/hints/visible` for this run. Poses and barks are not affected.
    #[func]
    fn set_hints_visible(&self, visible: bool) {
        ProjectSettings::singleton().set_setting(VISIBLE, &visible.to_variant());
    }

    /// Whether meters, indicators and cones are shown.
    #[func]
    pub fn are_hints_visible(&self) -> bool {
        setting(VISIBLE).unwrap_or(true)
    }
}

/// A node's copy of the settings. Hints are hidden until it follows them, and so in the editor.
#[derive(Default)]
pub struct Style {
    pub visible: bool,
    colors: [Color; 4],
    is_following: bool,
}

pub trait Hint: Inherits<Node> + Bounds<Declarer = bounds::DeclUser> {
    fn style(&mut self) -> &mut Style;
    /// Brings the picture up to date, `dt` seconds after the last time.
    fn refresh(&mut self, dt: f32);
}

impl Style {
    pub fn color(&self, state: State) -> Color {
        self.colors[state as usize]
    }

    /// By a signal, since the switch is usually thrown in a pause menu, when nodes do not process.
    pub fn follow<T: Hint>(&mut self, hint: &Gd<T>) {
        self.reload();
        if !std::mem::replace(&mut self.is_following, true) {
            let id = hint.instance_id();
            let restyle = Callable::from_linked_fn("wary_restyle", hint, move |_| {
                if let Some(mut hint) = alive::<T>(id) {
                    let mut hint = hint.bind_mut();
                    hint.style().reload();
                    hint.refresh(0.0);
                }
            });
            ProjectSettings::singleton().connect("settings_changed", &restyle);
        }
    }

    fn reload(&mut self) {
        self.visible = setting(VISIBLE).unwrap_or(true);
        self.colors = COLORS.map(|(name, default)| setting(name).unwrap_or(default));
    }
}
