//! Hands the F1 help to `cargo xtask api`, since Godot's own `--doctool` leaves out its text.

pub fn write_if_asked() {
    let Some(path) = std::env::var_os("WARY_HELP_FILE") else { return };
    // Each class is a document of its own, whose first line is the XML declaration.
    let classes: String = godot::docs::__gather_xml_docs()
        .filter_map(|xml| xml.split_once('\n').map(|(_, class)| class.to_owned()))
        .collect();
    if let Err(error) = std::fs::write(path, format!("<help>{classes}</help>")) {
        godot::global::godot_error!("Wary cannot write WARY_HELP_FILE: {error}");
    }
}
