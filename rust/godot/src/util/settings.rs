//! Wary's project settings.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use wary_core::hearing::{BUILT_IN_NOISES, LOUDEST, Step};
use wary_core::light::{LightScale, canvas};
use wary_core::plane::Plane;
use wary_core::tuning::{Limits, Scale, Tunable, Value};

use super::plane::{plane, set_plane};
use super::properties::hint_for;

const NOISES: &str = "wary/noise/";
const DARK: &str = "wary/light/dark_luminance";
const BRIGHT: &str = "wary/light/bright_luminance";
const SHADOW_MASK: &str = "wary/light/shadow_mask";
const DARK_2D: &str = "wary/2d/dark_luminance";
const BRIGHT_2D: &str = "wary/2d/bright_luminance";
const PIXELS: &str = "wary/2d/pixels_per_meter";
const VIEW: &str = "wary/2d/view";
const VERTICAL_SCALE: &str = "wary/2d/vertical_scale";
const RAYS: &str = "wary/budget/rays_per_tick";
const PATHS: &str = "wary/budget/paths_per_tick";
const HEARERS: &str = "wary/budget/hearers_per_tick";

const RADIUS: Limits = Limits::Number(LOUDEST);
pub const LUMINANCE: Limits = Limits::Number(Scale { step: 0.001, unit: "", ..Scale::factor(1.0) });
const METRE: Limits = Limits::Number(Scale {
    min: 1.0,
    max: 10_000.0,
    step: 1.0,
    unit: "px",
    ..Scale::factor(256.0)
});
const VIEWS: Limits = Limits::Choice(&["top_down", "side"]);
const SQUASH: Limits = Limits::Number(Scale { min: 0.1, ..Scale::SHARE });
const COUNT: Limits = Limits::Whole { max: 1_000_000_000 };

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub core: wary_core::Settings,
    /// How many sensors react to noises in one tick. 0 is all.
    pub hearers_per_tick: u32,
    pub light: LightScale,
    pub light_2d: LightScale,
    pub plane: Plane,
    /// The collision layers that cast shadows.
    pub shadow_mask: u32,
    /// What was last complained of, so that each bad value gets one error.
    problems: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            core: Default::default(),
            hearers_per_tick: 0,
            light: LightScale::default(),
            light_2d: canvas::USUAL_SCALE,
            plane: Plane::USUAL,
            shadow_mask: u32::MAX,
            problems: Vec::new(),
        }
    }
}

impl Settings {
    fn each(&mut self, mut visit: impl FnMut(&str, Limits, &mut dyn Tunable)) {
        for (step, radius) in Step::ALL.into_iter().zip(&mut self.core.steps.0) {
            visit(&format!("{NOISES}{}", step.kind()), RADIUS, radius);
        }
        visit(DARK, LUMINANCE, &mut self.light.dark);
        visit(BRIGHT, LUMINANCE, &mut self.light.bright);
        visit(SHADOW_MASK, Limits::Mask, &mut self.shadow_mask);
        visit(RAYS, COUNT, &mut self.core.rays_per_tick);
        visit(PATHS, COUNT, &mut self.core.paths_per_tick);
        visit(HEARERS, COUNT, &mut self.hearers_per_tick);
        each_of_plane(&mut self.plane, &mut visit);
        visit(DARK_2D, LUMINANCE, &mut self.light_2d.dark);
        visit(BRIGHT_2D, LUMINANCE, &mut self.light_2d.bright);
    }

    /// A setting with a bad value gets one error, and keeps the value that it had.
    pub fn reload(&mut self) {
        let (mut problems, before) = (Vec::new(), [self.light, self.light_2d]);
        self.each(|name, limits, value| match read(name, limits) {
            Some(Ok(new)) => value.assign(&new),
            Some(Err(problem)) => problems.push(problem),
            None => {}
        });
        let scales = [(&mut self.light, DARK, BRIGHT), (&mut self.light_2d, DARK_2D, BRIGHT_2D)];
        for ((scale, dark, bright), before) in scales.into_iter().zip(before) {
            if scale.dark >= scale.bright {
                problems.push(format!("{dark} must be less than {bright}"));
                *scale = before;
            }
        }
        set_plane(self.plane);
        for problem in problems.iter().filter(|problem| !self.problems.contains(problem)) {
            godot_error!("Project setting {problem}.");
        }
        self.problems = problems;
    }
}

fn each_of_plane(plane: &mut Plane, mut visit: impl FnMut(&str, Limits, &mut dyn Tunable)) {
    let mut view = u32::from(plane.is_side_view);
    visit(PIXELS, METRE, &mut plane.pixels_per_meter);
    visit(VIEW, VIEWS, &mut view);
    visit(VERTICAL_SCALE, SQUASH, &mut plane.vertical_scale);
    plane.is_side_view = view == 1;
}

/// Godot tells of a change to a setting only at the end of the frame, and a level may set these just before it adds its nodes.
pub fn reload_plane() {
    let mut plane = plane();
    each_of_plane(&mut plane, |name, limits, value| {
        if let Some(Ok(new)) = read(name, limits) {
            value.assign(&new);
        }
    });
    set_plane(plane);
}

fn read(name: &str, limits: Limits) -> Option<Result<Value, String>> {
    let settings = ProjectSettings::singleton();
    let stored = settings.has_setting(name).then(|| settings.get_setting_with_override(name))?;
    let value = (stored.try_to().map(Value::Whole))
        .or_else(|_| stored.try_to().map(Value::Number))
        .unwrap_or_else(|_| Value::Text(stored.to_string().into()));
    Some(limits.admit(name, value).map_err(|problem| problem.to_string()))
}

/// The project's own dark and bright, with no complaint about a bad value.
pub fn light_scale() -> LightScale {
    let mut scale = LightScale::default();
    for (name, luminance) in [(DARK, &mut scale.dark), (BRIGHT, &mut scale.bright)] {
        if let Some(Ok(value)) = read(name, LUMINANCE) {
            luminance.assign(&value);
        }
    }
    scale
}

/// The radius of a kind of noise, built in or added by the game.
pub fn noise_radius(kind: &str) -> Result<f32, String> {
    let name = format!("{NOISES}{kind}");
    let unknown = || {
        format!(
            "there is no kind of noise {kind:?}: add the project setting {name}, with its radius in metres"
        )
    };
    let mut radius = 0.0_f32;
    radius.assign(&read(&name, RADIUS).ok_or_else(unknown)??);
    Ok(radius)
}

pub fn register() {
    for (kind, radius) in BUILT_IN_NOISES {
        declare(&format!("{NOISES}{kind}"), RADIUS, radius.to_value());
    }
    Settings::default().each(|name, limits, value| declare(name, limits, value.to_value()));
    reload_plane();
}

fn declare(name: &str, limits: Limits, default: Value) {
    let (default, hint) = match (default, limits) {
        (Value::Whole(mask), Limits::Mask) => (mask.to_variant(), PropertyHint::LAYERS_3D_PHYSICS),
        (Value::Whole(choice), Limits::Choice(_)) => (choice.to_variant(), PropertyHint::ENUM),
        (Value::Whole(count), _) => (count.to_variant(), PropertyHint::RANGE),
        (Value::Number(number), _) => (number.to_variant(), PropertyHint::RANGE),
        _ => return,
    };
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(name) {
        settings.set_setting(name, &default);
    }
    settings.set_initial_value(name, &default);
    settings.set_as_basic(name, true);
    let hint_string = hint_for(limits);
    let info: VarDictionary = vdict! {
        "name" => name, "type" => default.get_type().ord(), "hint" => hint.ord(), "hint_string" => hint_string.as_str(),
    };
    settings.add_property_info(&info);
}
