//! Applying a preset or a profile to a whole guard as one undoable action, and saving its tuning.

use godot::classes::control::SizeFlags;
use godot::classes::editor_file_dialog::{Access, FileMode};
use godot::classes::file_access::ModeFlags;
use godot::classes::{EditorInterface, FileAccess, HBoxContainer, MenuButton};
use godot::prelude::*;
use wary_core::profile::Profile;
use wary_core::tuning::Tuning;

use super::common::{FileRequest, is_editable};
use super::subjects::guard_of;
use crate::debugging::controls::button;
use crate::nodes::Tuned;
use crate::profiles::Parts;
use crate::profiles::files::read;
use crate::util::{NodeKind, Twins, alive};

const FILTER: &str = "*.ron;Wary Profiles";

/// It outlives the buttons, which the inspector may free while a file dialog is open.
#[derive(GodotClass)]
#[class(tool, internal, init, base = RefCounted)]
pub struct StealthPresets {
    base: Base<RefCounted>,
}

#[godot_api]
impl StealthPresets {
    #[func]
    fn choose(&self, index: i64, part: InstanceId) {
        if let Some(name) = Profile::presets().nth(index as usize) {
            let preset = Profile::preset(name).map_err(|problem| problem.to_string());
            return report(preset.and_then(|preset| apply(part, preset, name)));
        }
        let (mode, access) = (FileMode::OPEN_FILE, Access::RESOURCES);
        FileRequest { title: "Apply a Profile", mode, access, filter: FILTER, suggestion: "" }
            .ask(&self.about(part, "apply_file"));
    }

    #[func]
    fn apply_file(&self, path: GString, part: InstanceId) {
        report(
            read(&path.to_string())
                .and_then(|profile| apply(part, &profile, &path.get_file().to_string())),
        );
    }

    #[func]
    fn ask_where_to_save(&self, part: InstanceId) {
        let guard = alive(part).and_then(|part| guard_of(&part));
        let name = guard.map(|guard| GString::from(&guard.get_name()).to_snake_case());
        let suggestion = &format!("{}.ron", name.unwrap_or_default().validate_filename());
        let (mode, access) = (FileMode::SAVE_FILE, Access::RESOURCES);
        FileRequest { title: "Save a Profile", mode, access, filter: FILTER, suggestion }
            .ask(&self.about(part, "save_file"));
    }

    #[func]
    fn save_file(&self, path: GString, part: InstanceId) {
        report(save(part, &path));
    }
}

impl StealthPresets {
    /// The buttons at the top of the inspector, for `part` of a guard.
    pub fn bar(&self, part: InstanceId) -> Gd<HBoxContainer> {
        let mut apply = MenuButton::new_alloc();
        apply.set_flat(false);
        apply.set_theme_type_variation("Button");
        apply.set_name("Apply");
        apply.set_text("Apply Preset");
        apply.set_tooltip_text("Set the tuning of this guard's sensors, awareness and brain.");
        if let Some(mut menu) = apply.get_popup() {
            for (index, name) in (0..).zip(Profile::presets()) {
                menu.add_item(&GString::from(name).capitalize());
                menu.set_item_tooltip(index, Profile::preset(name).map_or("", |it| &it.notes));
            }
            menu.add_separator();
            menu.add_item("From File...");
            menu.connect("index_pressed", &self.about(part, "choose"));
        }
        let mut save = button("Save", "Save Preset...", "Save this guard's tuning as a profile.");
        save.connect("pressed", &self.about(part, "ask_where_to_save"));

        let mut bar = HBoxContainer::new_alloc();
        bar.set_name("WaryPresets");
        for mut button in [apply.upcast(), save] {
            button.set_h_size_flags(SizeFlags::EXPAND_FILL);
            bar.add_child(&button);
        }
        bar
    }

    fn about(&self, part: InstanceId, method: &str) -> Callable {
        self.base().callable(method).bind(vslice![part])
    }
}

fn report(outcome: Result<(), String>) {
    outcome.unwrap_or_else(|problem| godot_error!("Wary: {problem}."));
}

/// A sensor with no awareness stands alone, whatever else is under its parent.
fn parts_around(part: InstanceId) -> Result<Parts, String> {
    let part = alive::<Node>(part).ok_or("the guard has been removed")?;
    let root = EditorInterface::singleton().get_edited_scene_root();
    let guard = if Some(&part) == root.as_ref() { None } else { guard_of(&part) };
    let alone = Parts {
        sensors: NodeKind::of(&part).into_iter().collect(),
        awareness: NodeKind::of(&part),
        brain: NodeKind::of(&part),
    };
    Ok(guard.map(|it| Parts::below(&it)).filter(|it| it.awareness.is_some()).unwrap_or(alone))
}

fn apply(part: InstanceId, profile: &Profile, title: &str) -> Result<(), String> {
    let parts = parts_around(part)?;
    let mut before: Vec<_> = parts.sensors.iter().flat_map(values_of).collect();
    before.extend(parts.awareness.iter().flat_map(values_of));
    before.extend(parts.brain.iter().flat_map(values_of));
    if let Some((locked, ..)) = before.iter().find(|(node, ..)| !is_editable(node)) {
        return Err(format!(
            "{} is inside another scene, so a change to it would not be saved: turn on Editable Children, or open that scene",
            locked.get_name()
        ));
    }
    let mut history =
        EditorInterface::singleton().get_editor_undo_redo().ok_or("there is no undo history")?;
    parts.apply(profile);
    before.retain(|(node, property, old)| node.get(*property) != *old);
    if !before.is_empty() {
        history.create_action(&format!("Apply Preset {title}"));
        for (node, property, old) in &before {
            history.add_do_property(node, *property, &node.get(*property));
            history.add_undo_property(node, *property, old);
        }
        history.commit_action();
    }
    Ok(())
}

fn values_of<T: Tuned + Inherits<Node>, U: Inherits<Node>>(
    node: &Twins<T, U>,
) -> Vec<(Gd<Node>, &'static str, Variant)> {
    let node = node.node();
    T::Tuning::FIELDS.iter().map(|field| (node.clone(), field.name, node.get(field.name))).collect()
}

/// The notes and exemptions of a profile that it replaces are kept.
fn save(part: InstanceId, path: &GString) -> Result<(), String> {
    let Profile { notes, exempt, .. } = read(&path.to_string()).unwrap_or_default();
    let text = Profile { notes, exempt, ..parts_around(part)?.capture() }.to_ron();
    let written =
        FileAccess::open(path, ModeFlags::WRITE).is_some_and(|mut it| it.store_string(&text));
    written.then_some(()).ok_or(format!("cannot write {path}: choose another place"))?;
    if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
        files.update_file(path);
    }
    Ok(())
}
