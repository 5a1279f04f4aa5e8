//! What the lab is asked about, as plain data: a profile, or a guard with its scene.

use godot::classes::ResourceLoader;
use godot::prelude::*;
use wary_core::profile::Profile;
use wary_lab::Conditions;
use wary_lab::audit::{self, Audit};
use wary_lab::escape::Escape;
use wary_lab::values::nearest_preset;

use super::shown::Shown;
use crate::nodes::AnyMover;
use crate::profiles::files::{EXTENSION, read};
use crate::profiles::{Parts, StealthProfile};
use crate::util::{Settings, any_child_of};

#[derive(Clone, PartialEq)]
pub struct Subject {
    pub name: String,
    pub profile: Profile,
    pub conditions: Conditions,
    pub shown: Option<Shown>,
}

impl Subject {
    /// From a `StealthProfile`, a preset's name, a profile's path or a guard.
    pub fn of(given: &Variant, method: &str, settings: &Settings) -> Result<Self, String> {
        let conditions = conditions_of(settings);
        let bare = |name, profile| Self { name, profile, conditions, shown: None };
        if matches!(given.get_type(), VariantType::STRING | VariantType::STRING_NAME) {
            named(&given.stringify()).map(|(name, profile)| bare(name, profile))
        } else if let Ok(resource) = given.try_to::<Gd<StealthProfile>>() {
            let file = resource.get_path().get_file().get_basename();
            let name = if file.is_empty() { "profile".into() } else { file.to_string() };
            Ok(bare(name, resource.bind().profile().clone()))
        } else {
            Parts::of(given, method)?;
            Ok(Self::of_guard(&given.to(), settings))
        }
    }

    /// One that is tuned exactly as a preset has that preset's exemptions.
    pub fn of_guard(guard: &Gd<Node>, settings: &Settings) -> Self {
        let mut profile = Parts::below(guard).capture();
        if let (name, true) = nearest_preset(&profile) {
            profile.exempt = Profile::preset(name).map(|it| it.exempt.clone()).unwrap_or_default();
        }
        let mut conditions = conditions_of(settings);
        if let Some(mover) = any_child_of::<AnyMover>(guard) {
            conditions.walk_speed = mover.tuning().walk_speed;
            conditions.run_speed = mover.tuning().run_speed;
        }
        Self {
            name: guard.get_name().to_string(),
            profile,
            conditions,
            shown: Some(Shown::of(guard)),
        }
    }

    pub fn audit(&self, escape: &Escape) -> Audit {
        let cues = self.shown.as_ref().map(|shown| shown.cues(&self.profile));
        audit::judge(&self.profile, &self.conditions, escape, cues.as_ref())
    }
}

fn conditions_of(settings: &Settings) -> Conditions {
    Conditions { steps: settings.core.steps, ..Conditions::default() }
}

/// The short name and the profile of a preset or of a file.
pub fn named(name_or_path: &GString) -> Result<(String, Profile), String> {
    let (text, extension) = (name_or_path.to_string(), name_or_path.get_extension().to_lower());
    if extension.is_empty() {
        let preset = Profile::preset(&text).map_err(|unknown| format!("the preset {unknown}"))?;
        return Ok((text.to_lowercase(), preset.clone()));
    }
    // Not through `load()`, which prints errors of its own.
    let profile = if extension == EXTENSION {
        read(&text)?
    } else {
        let exists = ResourceLoader::singleton().exists(name_or_path);
        let saved = exists.then(|| try_load::<StealthProfile>(name_or_path).ok()).flatten();
        saved.ok_or(format!("there is no profile at {text}"))?.bind().profile().clone()
    };
    Ok((name_or_path.get_file().get_basename().to_string(), profile))
}
