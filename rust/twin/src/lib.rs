//! `#[twin]` compiles an item twice: as it is written, for 3D, and with 2D's names.
//!
//! In the second copy, in code and in text, each of [`CLASSES`] gains `2D`, and `Node3D` becomes `Node2D` and so on.
//! Where the two must differ:
//!
//! - `#[only_3d]` or `#[only_2d]` keeps a field, a function, a statement or an element for one of them. It goes before
//!   any doc comment. `#[only_3d(name in [a, b])]` has that effect only if the name is in the list.
//! - `<<this|that>>` in a string or a doc comment is `this` in 3D and `that` in 2D.

use proc_macro2::{Delimiter, Group, Ident, Literal, TokenStream, TokenTree};

const CLASSES: [&str; 19] = [
    "AwarenessComponent",
    "PerceptionSensor",
    "StealthAlarm",
    "StealthBrain",
    "StealthCone",
    "StealthCover",
    "StealthDoor",
    "StealthEvidence",
    "StealthExposure",
    "StealthLightProbe",
    "StealthLightZone",
    "StealthMeter",
    "StealthMover",
    "StealthNoise",
    "StealthRoute",
    "StealthSoftCover",
    "StealthSurface",
    "StealthTarget",
    "StealthWaypoint",
];
const SWAPS: [(&str, &str); 4] = [
    ("Node3DNotification", "CanvasItemNotification"),
    ("3D", "2D"),
    ("_3d", "_2d"),
    ("Vector3", "Vector2"),
];

#[proc_macro_attribute]
pub fn twin(_: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    [false, true]
        .map(|is_2d| copy(item.clone().into(), is_2d))
        .into_iter()
        .collect::<TokenStream>()
        .into()
}

fn copy(tokens: TokenStream, is_2d: bool) -> TokenStream {
    let (mut tokens, mut copied) = (tokens.into_iter().peekable(), Vec::new());
    while let Some(token) = tokens.next() {
        let is_attribute = matches!(&token, TokenTree::Punct(it) if it.as_char() == '#');
        if let Some(is_kept) =
            tokens.peek().filter(|_| is_attribute).and_then(|it| keeps(it, is_2d))
        {
            tokens.next();
            if !is_kept {
                skip_element(&mut tokens);
            }
            continue;
        }
        let span = token.span();
        let mut token = match token {
            TokenTree::Group(it) => Group::new(it.delimiter(), copy(it.stream(), is_2d)).into(),
            TokenTree::Ident(it) if is_2d => Ident::new(&word_in_2d(&it.to_string()), span).into(),
            TokenTree::Literal(it) => {
                text(&it.to_string(), is_2d).parse::<Literal>().unwrap_or(it).into()
            }
            other => other,
        };
        token.set_span(span);
        copied.push(token);
    }
    copied.into_iter().collect()
}

/// Whether this copy has what follows, if `attribute` is one of the two markers.
fn keeps(attribute: &TokenTree, is_2d: bool) -> Option<bool> {
    let TokenTree::Group(attribute) = attribute else { return None };
    let source = attribute.stream().to_string();
    let mut words = source.split(is_gap).filter(|it| !it.is_empty());
    let is_for_2d =
        ["only_3d", "only_2d"].iter().position(|it| Some(*it) == words.clone().next())? == 1;
    let applies = words.nth(1).is_none_or(|name| words.any(|it| it == name));
    Some(!applies || is_for_2d == is_2d)
}

/// Passes over a function, or over anything else up to its comma or semicolon.
fn skip_element(tokens: &mut impl Iterator<Item = TokenTree>) {
    let (mut is_function, mut depth) = (false, 0_u32);
    for token in tokens {
        match token {
            TokenTree::Ident(it) if it == "fn" => is_function = true,
            TokenTree::Group(it) if is_function && it.delimiter() == Delimiter::Brace => return,
            TokenTree::Punct(it) => match it.as_char() {
                '<' => depth += 1,
                '>' => depth = depth.saturating_sub(1),
                ';' => return,
                ',' if depth == 0 => return,
                _ => {}
            },
            _ => {}
        }
    }
}

fn is_gap(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

fn word_in_2d(word: &str) -> String {
    if CLASSES.contains(&word) {
        return format!("{word}2D");
    }
    SWAPS.iter().fold(word.into(), |word, (from, to)| word.replace(from, to))
}

fn text(source: &str, is_2d: bool) -> String {
    if let Some((before, rest)) = source.split_once("<<")
        && let Some((choices, after)) = rest.split_once(">>")
        && let Some((in_3d, in_2d)) = choices.split_once('|')
    {
        return text(before, is_2d) + if is_2d { in_2d } else { in_3d } + &text(after, is_2d);
    }
    let swap = |piece: &str| {
        let word = piece.trim_end_matches(is_gap);
        word_in_2d(word) + &piece[word.len()..]
    };
    if is_2d { source.split_inclusive(is_gap).map(swap).collect() } else { source.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_copies(source: &str, expected: [&str; 2]) {
        let tokens = |it: &str| it.parse::<TokenStream>().unwrap();
        let copies = [false, true].map(|is_2d| copy(tokens(source), is_2d).to_string());
        assert_eq!(copies, expected.map(|it| tokens(it).to_string()));
    }

    #[test]
    fn names_change_in_code_and_in_text() {
        assert_copies(
            r#"fn f(_: StealthDoor) -> Vector3 { "A [StealthDoor]'s <<Z|X>>, StealthServer, Node3D." }"#,
            [
                r#"fn f(_: StealthDoor) -> Vector3 { "A [StealthDoor]'s Z, StealthServer, Node3D." }"#,
                r#"fn f(_: StealthDoor2D) -> Vector2 { "A [StealthDoor2D]'s X, StealthServer, Node2D." }"#,
            ],
        );
    }

    #[test]
    fn a_marker_keeps_one_element_for_one_copy() {
        assert_copies(
            "#[only_3d] a: M<b, c>, #[only_2d] fn d() -> E<f, g> {} #[only_3d(h in [i])] h, #[only_3d(i in [i])] i,",
            ["a: M<b, c>, h, i,", "fn d() -> E<f, g> {} h,"],
        );
    }
}
