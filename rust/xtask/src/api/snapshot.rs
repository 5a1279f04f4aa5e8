//! The public API as sorted lines, each of which is a promise to the games that use it.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::Api;

const HEADING: &str = "# Games rely on every line. `cargo xtask api` adds new ones.";

pub(super) fn of(api: &Api) -> String {
    let mut lines = BTreeSet::from([HEADING.to_owned()]);
    for class in &api.classes {
        let (name, kind) = (&class.name, if class.is_singleton { "singleton" } else { "class" });
        lines.insert(format!("{name} {kind} extends {}", class.base));
        for member in &class.members {
            let calls =
                std::iter::successors(Some(member.signature.clone()), |it| without_last_option(it));
            lines.extend(calls.map(|call| format!("{name} {} {call}", member.kind)));
        }
    }
    lines.extend(api.settings.iter().map(|it| format!("setting {}", it.signature)));
    lines.extend(api.scenes.iter().map(|file| format!("scene addons/wary/scenes/{file}")));
    lines.into_iter().map(|line| line + "\n").collect()
}

/// A method that has gained an optional argument can still be called as before.
fn without_last_option(signature: &str) -> Option<String> {
    let (call, result) = signature.rsplit_once(") -> ")?;
    let (rest, last) = call.rsplit_once(", ")?;
    last.contains(" = ").then(|| format!("{rest}) -> {result}"))
}

/// The lines that are not yet recorded. Fails if a recorded line no longer holds.
pub(super) fn additions(recorded: &str, current: &str) -> Result<Vec<String>> {
    let only_in = |one: &str, other: &str| -> Vec<String> {
        let other: BTreeSet<_> = other.lines().collect();
        one.lines().filter(|line| !other.contains(line)).map(String::from).collect()
    };
    let (broken, added) = (only_in(recorded, current), only_in(current, recorded));
    ensure!(
        broken.is_empty(),
        "games rely on these, which were removed or changed:\n{}\nNot yet recorded:\n{}",
        broken.join("\n"),
        if added.is_empty() { "nothing".into() } else { added.join("\n") }
    );
    Ok(added)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_additions_are_allowed() {
        let recorded = "A property range: float = 18.0\nA signal seen()\n";
        assert!(additions(recorded, recorded).unwrap().is_empty());
        let grown = format!("A method look() -> void\n{recorded}");
        assert_eq!(additions(recorded, &grown).unwrap(), ["A method look() -> void"]);
        for (current, broken) in [
            (recorded.replace("18", "20"), "changed:\nA property range: float = 18.0\n"),
            (recorded.replace("A signal seen()\n", ""), "changed:\nA signal seen()\n"),
        ] {
            assert!(additions(recorded, &current).unwrap_err().to_string().contains(broken));
        }
    }
}
