//! Writes `docs/reference.md`.

use std::fmt::Write;

use anyhow::{Context, Result};

use super::help::Help;
use super::{Api, Class, Member};

const INTRODUCTION: &str = "\
# Reference

This is the help that F1 shows in the editor. `cargo xtask api` writes this page from the doc comments in `rust/`.
A property with no default here is not saved with the scene. A 2D twin lists only what its 3D class lacks: see [2D](2d.md).
";

const HEADINGS: [&str; 4] = ["Property", "Method", "Signal", "Constant"];

pub(super) fn page(api: &Api, help: &Help) -> Result<String> {
    let mut page = format!("{INTRODUCTION}\n| Class | Is |\n|---|---|\n");
    let about = |class: &Class| {
        let text = help.get(&class.name, "", "");
        text.map(|it| markdown(it, api)).with_context(|| format!("{} has no help", class.name))
    };
    let named = |name: &str| api.classes.iter().find(|it| it.name == name);
    let original = |class: &Class| named(class.name.strip_suffix("2D")?);
    for class in api.classes.iter().filter(|it| original(it).is_none()) {
        let summary = cell(about(class)?.split("\n\n").next().unwrap_or_default());
        let twin = named(&format!("{}2D", class.name))
            .map(|it| format!(", [2D](#{})", it.name.to_lowercase()));
        writeln!(page, "| {}{} | {summary} |", link(&class.name), twin.unwrap_or_default())?;
    }
    for class in &api.classes {
        if let Some(original) = original(class) {
            twin(&mut page, class, original, api, help)?;
            continue;
        }
        let kind = if class.is_singleton { "A singleton. " } else { "" };
        let about = about(class)?;
        write!(page, "\n## {}\n\n{kind}Extends `{}`.\n\n{about}\n", class.name, class.base)?;
        for heading in HEADINGS {
            table(&mut page, heading, class, api, help)?;
        }
    }
    page += "\n## Project settings\n\n";
    for setting in &api.settings {
        writeln!(page, "- {}", declaration(setting))?;
    }
    Ok(page)
}

fn twin(page: &mut String, class: &Class, original: &Class, api: &Api, help: &Help) -> Result<()> {
    let only_in = |one: &Class, other: &Class| -> Vec<Member> {
        let is_shared = |it: &Member| other.members.iter().any(|theirs| theirs.name == it.name);
        one.members.iter().filter(|it| !is_shared(it)).cloned().collect()
    };
    let lacked = only_in(original, class).into_iter().filter(|it| !is_accessor(it, original));
    let lacked: Vec<_> = lacked.map(|it| format!("`{}`", it.name)).collect();
    let less =
        if lacked.is_empty() { String::new() } else { format!(", without {}", lacked.join(", ")) };
    write!(
        page,
        "\n## {}\n\nExtends `{}`. The twin of {}{less}.\n",
        class.name,
        class.base,
        link(&original.name)
    )?;
    let added = Class { members: only_in(class, original), ..class.clone() };
    HEADINGS.into_iter().try_for_each(|heading| table(page, heading, &added, api, help))
}

fn table(page: &mut String, heading: &str, class: &Class, api: &Api, help: &Help) -> Result<()> {
    let kind = heading.to_lowercase();
    let mut rows = String::new();
    let mut members: Vec<_> = class.members.iter().filter(|member| member.kind == kind).collect();
    // The order of a class's blocks of methods is the linker's, and differs from build to build.
    if kind == "method" {
        members.sort_by_key(|member| &member.name);
    }
    for member in members {
        let text = help.get(&class.name, &kind, &member.name);
        if text.is_some() || !is_accessor(member, class) {
            let text =
                text.with_context(|| format!("{}.{} has no help", class.name, member.name))?;
            writeln!(rows, "| {} | {} |", cell(&declaration(member)), cell(&markdown(text, api)))?;
        }
    }
    if !rows.is_empty() {
        write!(page, "\n| {heading} | Meaning |\n|---|---|\n{rows}")?;
    }
    Ok(())
}

fn is_accessor(member: &Member, class: &Class) -> bool {
    let name = ["get_", "set_", "is_"].iter().find_map(|prefix| member.name.strip_prefix(prefix));
    class.members.iter().any(|it| it.kind == "property" && Some(&*it.name) == name)
}

fn declaration(member: &Member) -> String {
    let unit = if member.unit.is_empty() { String::new() } else { format!(" ({})", member.unit) };
    format!("`{}`{unit}", member.signature)
}

fn link(class: &str) -> String {
    format!("[{class}](#{})", class.to_lowercase())
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace("\n\n", "<br>").replace('\n', " ")
}

fn markdown(mut bbcode: &str, api: &Api) -> String {
    let prose = |text: &str| text.replace('<', "&lt;").replace('*', "\\*");
    let mut out = String::new();
    while let Some((before, rest)) = bbcode.split_once('[')
        && let Some((tag, rest)) = rest.split_once(']')
    {
        out += &prose(before);
        bbcode = rest;
        let (word, argument) = tag.split_once(' ').unwrap_or((tag, ""));
        out += &match word {
            "code" | "codeblock" => {
                let (code, rest) = rest.split_once(&format!("[/{word}]")).unwrap_or((rest, ""));
                bbcode = rest;
                if word == "code" {
                    format!("`{code}`")
                } else {
                    format!("\n```gdscript\n{}\n```", code.trim())
                }
            }
            "br" => "\n".into(),
            "b" | "/b" => "**".into(),
            "i" | "/i" => "*".into(),
            "method" | "member" | "signal" | "constant" | "param" => format!("`{argument}`"),
            _ if api.classes.iter().any(|class| class.name == tag) => link(tag),
            _ if tag.starts_with(char::is_uppercase) => format!("`{tag}`"),
            _ => format!("\\[{}\\]", prose(tag)),
        };
    }
    out + &prose(bbcode)
}

#[cfg(test)]
mod tests {
    use super::*;

    const API: &str = r#"{"settings": [], "scenes": [], "classes": [
        {"name": "Eye", "base": "Node", "is_singleton": false, "members": [
            {"kind": "property", "name": "range", "signature": "range: float = 1.0", "unit": "m"},
            {"kind": "method", "name": "get_range", "signature": "get_range() -> float"}]}]}"#;

    fn page_with(members: &str) -> Result<String> {
        let class = "<brief_description>An [Eye] on a [Node].</brief_description>";
        let help = Help::parse(&format!("<help><class name='Eye'>{class}{members}</class></help>"));
        page(&serde_json::from_str(API).unwrap(), &help.unwrap())
    }

    #[test]
    fn turns_help_into_table_rows_and_leaves_out_accessors() {
        let member = "<member name='range'>[code]a[0] | b[/code][br][br]x &lt; [method y]</member>";
        let page = page_with(member).unwrap();
        assert!(page.contains("| [Eye](#eye) | An [Eye](#eye) on a `Node`. |"), "{page}");
        assert!(page.contains("| `range: float = 1.0` (m) | `a[0] \\| b`<br>x &lt; `y` |"));
        assert!(!page.contains("get_range"));
    }

    #[test]
    fn refuses_a_member_without_help() {
        assert_eq!(page_with("").unwrap_err().to_string(), "Eye.range has no help");
    }
}
