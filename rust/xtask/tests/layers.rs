//! Imports run one way: no file is in a cycle, and no module imports from its own layer or a higher one.
//!
//! The layers are the groups of `mod` lines in a crate's `lib.rs`. A `mod` line counts as an import,
//! so a file takes what it needs from its siblings, never from its parent.

use std::collections::BTreeMap;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use proc_macro2::{TokenStream, TokenTree};

/// The text of each file by its module's path, such as `crate::brain::alert`.
type Sources = BTreeMap<String, String>;

fn read(name: &str) -> Sources {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name).join("src");
    let mut sources = Sources::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
            let module = path.strip_prefix(&root).unwrap().with_extension("");
            let names = module
                .iter()
                .map(|it| it.to_str().unwrap())
                .filter(|it| !["lib", "mod"].contains(it));
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            sources.insert(
                std::iter::once("crate").chain(names).collect::<Vec<_>>().join("::"),
                code.into(),
            );
        }
    }
    sources
}

/// Adds every path in `tokens` that starts with `crate` or `super`, macros included.
/// In the braces of a `use`, all paths continue from `within`.
fn collect_paths(tokens: TokenStream, module: &str, within: Option<&str>, found: &mut Vec<String>) {
    let mut path = within.map(String::from);
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let goes_on = matches!(tokens.peek(), Some(TokenTree::Punct(it)) if it.as_char() == ':');
        match (token, path.take()) {
            (TokenTree::Punct(it), so_far @ Some(_)) if it.as_char() == ':' => path = so_far,
            (TokenTree::Punct(it), so_far) => {
                found.extend(so_far);
                path = within.filter(|_| it.as_char() == ',').map(String::from);
            }
            (TokenTree::Ident(it), _) if it == "crate" && goes_on => path = Some("crate".into()),
            (TokenTree::Ident(it), so_far) if it == "super" && goes_on => {
                path = so_far.as_deref().unwrap_or(module).rsplit_once("::").map(|it| it.0.into());
            }
            (TokenTree::Ident(it), Some(so_far)) if goes_on => {
                path = Some(format!("{so_far}::{it}"))
            }
            (TokenTree::Ident(it), Some(so_far)) => found.push(format!("{so_far}::{it}")),
            (TokenTree::Group(group), so_far) => {
                collect_paths(group.stream(), module, so_far.as_deref(), found)
            }
            _ => {}
        }
    }
}

fn problems(sources: &Sources) -> Vec<String> {
    let file_of = |mut path: &str| loop {
        match sources.get_key_value(path) {
            Some((file, _)) => break file.as_str(),
            None => path = path.rsplit_once("::").unwrap().0,
        }
    };
    let layer_of = |file: &str| {
        let declaration = format!("mod {};", file.split("::").nth(1)?);
        sources["crate"].split("\n\n").position(|group| group.contains(&declaration))
    };
    let (mut graph, mut problems) = (DiGraphMap::<&str, ()>::new(), Vec::new());
    for (file, code) in sources {
        if let Some((parent, _)) = file.rsplit_once("::") {
            graph.add_edge(file_of(parent), file, ());
        }
        let mut paths = Vec::new();
        collect_paths(code.parse().unwrap(), file, None, &mut paths);
        for import in paths.iter().map(|path| file_of(path)) {
            graph.add_edge(file, import, ());
            let is_other_module = file.split("::").nth(1) != import.split("::").nth(1);
            if is_other_module && layer_of(file).is_some_and(|own| layer_of(import) >= Some(own)) {
                problems.push(format!("{file} imports {import}, which is not in a lower layer"));
            }
        }
    }
    for mut cycle in tarjan_scc(&graph).into_iter().filter(|files| files.len() > 1) {
        cycle.sort_unstable();
        problems.push(format!("these import each other: {}", cycle.join(", ")));
    }
    problems.dedup();
    problems
}

#[test]
fn imports_run_one_way_in_the_core_and_in_the_adapter() {
    for name in ["core", "godot"] {
        let sources = read(name);
        assert!(sources.len() > 50, "{name} has only {} files", sources.len());
        let problems = problems(&sources);
        assert!(problems.is_empty(), "in rust/{name}:\n{}", problems.join("\n"));
    }
}

#[test]
fn every_way_of_writing_a_wrong_import_is_found() {
    let with = |file: &str, code: &str| {
        let mut sources: Sources = [
            ("crate", "mod low;\n\nmod high;\nmod peer;"),
            ("crate::low", ""),
            ("crate::peer", ""),
            ("crate::high", "pub use a::A;"),
            ("crate::high::a", "use super::b::B; pub(crate) use crate::low::{self, Low};"),
            ("crate::high::b", ""),
        ]
        .map(|(file, code)| (file.to_owned(), code.to_owned()))
        .into();
        sources.insert(file.into(), code.into());
        problems(&sources).join("; ")
    };
    assert_eq!(with("crate::high::b", "// use super::a::A;"), "");
    let cycle = "these import each other: crate::high::a, crate::high::b";
    assert_eq!(with("crate::high::b", "use super::{a::A};"), cycle);
    assert_eq!(with("crate::high::b", "macro_rules! m { () => { $crate::high::a::f() } }"), cycle);
    assert!(with("crate::high::b", "use super::A;").contains("each other: crate::high,"));
    assert!(with("crate::low", "use crate::{ids, Thing};").contains("each other: crate,"));
    assert!(with("crate::low", "fn f() { crate::peer::g() }").contains("not in a lower layer"));
    assert!(with("crate::peer", "use super::high::b::B;").contains("not in a lower layer"));
}
