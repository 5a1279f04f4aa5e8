//! Says, in the export dialog and again in the export's messages, when a game would lack Wary's library.

use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::{
    ConfigFile, EditorExportPlatform, EditorExportPlugin, FileAccess, GDExtensionManager,
    IEditorExportPlugin,
};
use godot::prelude::*;

const OPTION: &str = "wary/check_library";
/// The name of each in an Android preset, and its feature tag.
const ANDROID_CPUS: [(&str, &str); 4] =
    [("arm64-v8a", "arm64"), ("armeabi-v7a", "arm32"), ("x86_64", "x86_64"), ("x86", "x86_32")];

#[derive(GodotClass)]
#[class(tool, internal, init, base = EditorExportPlugin)]
pub struct StealthExportPlugin {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for StealthExportPlugin {
    fn get_name(&self) -> GString {
        "Wary".into()
    }

    fn supports_platform(&self, _: Option<Gd<EditorExportPlatform>>) -> bool {
        true
    }

    /// The dialog shows a plugin's warning only for an option of its own.
    fn get_export_options(&self, _: Option<Gd<EditorExportPlatform>>) -> Array<AnyDictionary> {
        let option = vdict! { "name" => OPTION, "type" => VariantType::BOOL.ord() };
        std::iter::once(
            vdict! { "option" => &option, "default_value" => true }.upcast_any_dictionary(),
        )
        .collect()
    }

    fn get_export_option_warning(
        &self,
        platform: Option<Gd<EditorExportPlatform>>,
        option: GString,
    ) -> GString {
        let problem = platform.filter(|_| option == OPTION).and_then(|it| self.problem(&it));
        problem.unwrap_or_default().as_str().into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        if let Some(mut platform) = self.base().get_export_platform()
            && let Some(problem) = self.problem(&platform)
        {
            platform.add_message(ExportMessageType::ERROR, "Wary", &problem);
        }
    }

    // The bindings require these three, which Godot calls only for a plugin that asks it to.
    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

impl StealthExportPlugin {
    fn problem(&self, platform: &EditorExportPlatform) -> Option<String> {
        let preset = self.base().get_export_preset()?;
        let is_on = |option: &str| preset.get(option).booleanize();
        if preset.get(OPTION) == false.to_variant() {
            return None;
        }
        let os = platform.get_os_name().to_lower().to_string();
        let cpus = match (&*os, &*preset.get("binary_format/architecture").to_string()) {
            ("web", _) if is_on("variant/thread_support") => vec!["threads.wasm32".into()],
            ("web", _) => vec!["nothreads.wasm32".into()],
            ("android", _) => (ANDROID_CPUS.iter())
                .filter(|(name, _)| is_on(&format!("architectures/{name}")))
                .map(|(_, cpu)| cpu.to_string())
                .collect(),
            ("ios" | "visionos", _) => vec!["arm64".into()],
            (_, cpu) => vec![cpu.to_string()],
        };
        let present = libraries();
        let is_served = |wanted: &String| {
            present
                .iter()
                .any(|key| key.split('.').all(|tag| wanted.split('.').any(|it| it == tag)))
        };
        let wanted = cpus.iter().map(|cpu| format!("{os}.{cpu}"));
        let missing: Vec<_> = wanted.filter(|it| !is_served(it)).collect();
        // The dialog cuts off a long line.
        if !missing.is_empty() {
            let fix = match &*os {
                "web" if present.iter().any(|it| it.starts_with("web")) => {
                    "Switch Variant > Thread Support"
                }
                "android" if present.iter().any(|it| it.starts_with("android")) => {
                    "Untick that under Architectures"
                }
                _ => "Export for one that it has",
            };
            return Some(format!(
                "Wary has no library for {}, so the game would lack its nodes.\n{fix}, or install a zip of Wary that has it.\nThis copy has {}.",
                missing.join(" or "),
                present.join(", ")
            ));
        }
        (os == "web" && !is_on("variant/extensions_support")).then(|| {
            "The game would lack Wary's nodes. Turn on Variant > Extensions Support.".into()
        })
    }
}

/// The manifest's keys, such as `linux.x86_64`, of the libraries for games that are on disk.
fn libraries() -> Vec<String> {
    let loaded = GDExtensionManager::singleton().get_loaded_extensions();
    let Some(path) = loaded.as_slice().iter().find(|it| it.ends_with("/wary.gdextension")) else {
        return Vec::new();
    };
    let mut manifest = ConfigFile::new_gd();
    manifest.load(path);
    let exists = |key: &&GString| {
        let file = manifest.get_value("libraries", *key).stringify();
        let file =
            if file.is_relative_path() { path.get_base_dir().path_join(&file) } else { file };
        FileAccess::file_exists(&file)
    };
    let keys = manifest.get_section_keys("libraries");
    let present = keys.as_slice().iter().filter(exists).map(GString::to_string);
    present.filter(|key| key.split('.').all(|tag| tag != "editor")).collect()
}
