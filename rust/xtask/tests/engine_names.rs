//! Whatever Wary asks of Godot by name is in every version from 4.4 to 4.7.
//!
//! The compiler checks the other calls against 4.4, and later versions keep those working.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use gdextension_api::{version_4_4, version_4_5, version_4_6, version_4_7};
use regex_lite::Regex;
use serde::Deserialize;

/// Each class, with the members that the library names in a string.
const MEMBERS: &str = "
    AnimatedSprite2D: flip_h
    AudioStreamPlayer: play stop playing stream stream_paused
    AudioStreamPlayer2D: play stop playing stream stream_paused
    AudioStreamPlayer3D: play stop playing stream stream_paused
    Button: pressed toggled
    CanvasItem: visible set_visible visibility_changed
    Control: gui_input
    EditorDebuggerSession: started stopped
    EditorFileDialog: access canceled current_dir current_file file_mode file_selected files_selected filters popup_file_dialog
    EditorInterface: open_scene_from_path set_main_screen_editor
    EditorPlugin: make_bottom_panel_item_visible update_overlays
    MenuButton: about_to_popup
    Node: child_order_changed queue_free tree_exiting update_configuration_warnings
    Node3D: visible set_visible update_gizmos
    Object: emit_signal notify_property_list_changed
    OptionButton: item_selected
    PopupMenu: index_pressed
    ProjectSettings: settings_changed
    Range: value_changed
    SceneTree: node_added node_renamed physics_frame process_frame
    Sprite2D: flip_h
    TabContainer: tab_changed
    Texture2D: changed";
/// The library does without these in the other versions.
const OPTIONAL: [(&str, &str, &str); 3] = [
    ("AreaLight3D", "", "4.7"),
    ("NavigationPathQueryParameters3D", "path_search_max_polygons", "4.5 4.6 4.7"),
    ("RenderingServer", "instance_set_interpolated", "4.4"),
];
/// Members of Wary's own classes, and keys of dictionaries, that some class of Godot's has too.
const NOT_GODOTS: &str = "active clear copy find name open reset seek start";

#[derive(Deserialize)]
struct Api {
    classes: Vec<Class>,
    builtin_classes: Vec<Class>,
    utility_functions: Vec<Member>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Class {
    name: String,
    inherits: String,
    methods: Vec<Member>,
    properties: Vec<Member>,
    signals: Vec<Member>,
}

#[derive(Deserialize)]
struct Member {
    name: String,
}

static VERSIONS: LazyLock<BTreeMap<&str, Api>> = LazyLock::new(|| {
    let texts = [
        ("4.4", version_4_4::load_extension_api_json()),
        ("4.5", version_4_5::load_extension_api_json()),
        ("4.6", version_4_6::load_extension_api_json()),
        ("4.7", version_4_7::load_extension_api_json()),
    ];
    texts.map(|(version, text)| (version, serde_json::from_str(&text).unwrap())).into()
});

impl Class {
    fn members(&self) -> impl Iterator<Item = &str> {
        self.methods.iter().chain(&self.properties).chain(&self.signals).map(|it| &*it.name)
    }
}

impl Api {
    /// An empty `member` asks for the class alone.
    fn has(&self, class: &str, member: &str) -> bool {
        self.classes.iter().find(|it| it.name == class).is_some_and(|class| {
            member.is_empty()
                || class.members().any(|it| it == member)
                || self.has(&class.inherits, member)
        })
    }

    fn names(&self) -> BTreeSet<&str> {
        let classes = self.classes.iter().chain(&self.builtin_classes);
        let functions = self.utility_functions.iter().map(|it| &*it.name);
        classes.flat_map(|it| it.members().chain([&*it.name])).chain(functions).collect()
    }
}

fn members() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = MEMBERS.lines().filter_map(|row| row.trim().split_once(": "));
    rows.flat_map(|(class, members)| members.split(' ').map(move |member| (class, member)))
}

fn versions_with(class: &str, member: &str) -> String {
    let having = VERSIONS.iter().filter(|(_, api)| api.has(class, member));
    having.map(|(version, _)| *version).collect::<Vec<_>>().join(" ")
}

/// What the last group of `pattern` matches in the files of a folder, among the names that any Godot has.
fn godots_names_in(folder: &str, pattern: &str) -> BTreeSet<String> {
    let known: BTreeSet<_> = VERSIONS.values().flat_map(Api::names).collect();
    let (pattern, mut found) = (Regex::new(pattern).unwrap(), BTreeSet::new());
    for entry in walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let text = std::fs::read_to_string(path).unwrap();
            let names = pattern.captures_iter(&text).flat_map(|it| it.iter().flatten().last());
            found.extend(
                names.map(|it| it.as_str()).filter(|it| known.contains(it)).map(String::from),
            );
        }
    }
    assert!(found.len() > 10, "{folder} has only {found:?}");
    found
}

fn is_optional(name: &str) -> bool {
    OPTIONAL.iter().any(|(class, member, _)| [class, member].contains(&&name))
}

#[test]
fn every_listed_member_is_in_its_class_in_every_version() {
    for (class, member) in members() {
        assert_eq!(versions_with(class, member), "4.4 4.5 4.6 4.7", "{class}.{member}");
    }
    for (class, member, versions) in OPTIONAL {
        assert_eq!(versions_with(class, member), versions, "{class}.{member}");
    }
}

#[test]
fn every_member_that_the_library_names_is_listed() {
    // What is set on a `sheet` is a uniform of Wary's own shaders.
    let by_name = r#"sheet\.set\("\w+"|(?:\.(?:call|call_deferred|callable|connect|get|set|has_method|has_signal)\(\s*|Watch::new\([^"]*)"(\w+)""#;
    let mut names = godots_names_in("../godot/src", by_name);
    names.retain(|name| !members().any(|(_, it)| it == name) && !is_optional(name));
    assert_eq!(Vec::from_iter(names).join(" "), NOT_GODOTS, "add each new name to MEMBERS");
}

#[test]
fn every_class_in_a_string_and_every_word_of_the_ready_made_scenes_is_in_every_version() {
    let mut names = godots_names_in("../godot/src", r#""([A-Z]\w+)""#);
    names.extend(godots_names_in("../../addons/wary/scenes", r"#.*| id=|(\w+)"));
    for (version, api) in VERSIONS.iter() {
        let present = api.names();
        let missing: Vec<_> =
            names.iter().filter(|it| !present.contains(it.as_str()) && !is_optional(it)).collect();
        assert!(missing.is_empty(), "Godot {version} has no {missing:?}");
    }
}
