//! Turns what people type into strict RON on the same lines, and names the slips for which a
//! parser could only say what it expected.

use super::decode::{ProfileError, unreadable};
use super::units::unit_slip;

/// A valid profile has three levels.
const DEEPEST: usize = 16;

pub(super) fn tidy(text: &str) -> Result<String, ProfileError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut tidied, mut rest) = (String::with_capacity(text.len()), text.as_str());
    let (mut depth, mut expects_value) = (0_usize, true);
    let (mut key, mut previous) = ("", "");
    while let Some(first) = rest.chars().next() {
        let refuse = |cause: &str| ProfileError::after(&tidied, cause);
        let (token, after) = rest.split_at(token_length(rest, first).map_err(refuse)?);
        rest = after;
        if first.is_whitespace() || is_invisible(first) || token.len() > 1 && first == '/' {
            tidied.push(' ');
            tidied.extend(token.chars().filter(|it| *it == '\n'));
            continue;
        }
        match first {
            '(' | '[' | '{' if depth == DEEPEST => {
                return Err(refuse("the brackets are nested too deeply: a profile has 3 levels"));
            }
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            '\0' => return Err(unreadable(&tidied)),
            '\'' | '‘' | '’' | '“' | '”' | '„' => {
                return Err(refuse(&format!("{first} is the wrong kind of quote: use \"")));
            }
            '=' => return Err(refuse("a colon goes between a name and its value, not =")),
            ';' => return Err(refuse("a comma goes between values, not a semicolon")),
            '#' if !after.starts_with('!') => {
                return Err(refuse("a comment starts with //, not #"));
            }
            ':' => key = previous,
            '0'..='9' | '-' | '+' | '.' => {
                let comma = if expects_value { decimal_comma(token, after) } else { None };
                if let Some(cause) = comma.or_else(|| unit_slip(key, token, after)) {
                    return Err(refuse(&cause));
                }
            }
            _ => {}
        }
        let is_bare_word = expects_value && first.is_alphabetic() && !token.contains('"');
        if is_bare_word && after.trim_start().starts_with('(') {
            // The name in `Vector2(2, 5)` or `StealthProfile(...)` adds nothing.
        } else if is_bare_word && ["true", "false"].contains(&token.to_lowercase().as_str()) {
            tidied += &token.to_lowercase();
        } else if is_bare_word && depth > 0 {
            tidied.extend(["\"", token, "\""]);
        } else {
            tidied += token;
        }
        expects_value = first == ':';
        previous = token;
    }
    if tidied.trim().is_empty() {
        return Err(ProfileError::after("", "it is empty: the shortest profile is ()"));
    }
    Ok(tidied)
}

/// Byte-order marks and zero-width spaces, which come along with pasted text.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{feff}' | '\u{200b}')
}

fn token_length(text: &str, first: char) -> Result<usize, &'static str> {
    let is_wordy = |it: char| it.is_alphanumeric() || matches!(it, '_' | '.' | '-' | '+');
    let up_to = |end: Option<usize>| Ok(end.unwrap_or(text.len()));
    let unclosed_text = "the text that starts here has no closing quote: add \"";
    if text.starts_with("//") {
        up_to(text.find('\n'))
    } else if text.starts_with("/*") {
        comment_length(text).ok_or("the comment that starts here has no end: add */")
    } else if first == '"' {
        let mut escaped = true;
        let closes = |it: u8| {
            !std::mem::replace(&mut escaped, false) && {
                escaped = it == b'\\';
                it == b'"'
            }
        };
        text.bytes().position(closes).map(|at| at + 1).ok_or(unclosed_text)
    } else if let Some(inside) =
        text.strip_prefix('r').and_then(|it| it.trim_start_matches('#').strip_prefix('"'))
    {
        let opening = text.len() - inside.len();
        let closing = format!("\"{}", &text[1..opening - 1]);
        inside.find(&closing).map(|at| opening + at + closing.len()).ok_or(unclosed_text)
    } else if is_wordy(first) {
        up_to(text.find(|it| !is_wordy(it)))
    } else if first.is_whitespace() {
        up_to(text.find(|it: char| !it.is_whitespace()))
    } else {
        Ok(first.len_utf8())
    }
}

/// RON's block comments nest.
fn comment_length(text: &str) -> Option<usize> {
    let (mut at, mut depth) = (0, 0);
    loop {
        (at, depth) = match text.as_bytes().get(at..at + 2)? {
            b"/*" => (at + 2, depth + 1),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
}

/// The advice for a value that starts as `number` and goes on as `after`, if it has a decimal comma.
fn decimal_comma(number: &str, after: &str) -> Option<String> {
    let short = |text: &str| text.chars().take(20).collect::<String>();
    let decimals = after.strip_prefix(',')?.split(|it| !char::is_numeric(it)).next()?;
    let (whole, decimals) = (short(number), short(decimals));
    let or_thousands =
        if decimals.len() == 3 { format!(" or {whole}{decimals}") } else { String::new() };
    (!decimals.is_empty()).then(|| {
        format!("{whole},{decimals} has a decimal comma: write {whole}.{decimals}{or_thousands}")
    })
}
