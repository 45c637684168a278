//! Takes secret values out of a text before anything else sees it.
//!
//! This must work on text that is broken anywhere, so it has a scanner of its own, which never gives up.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::wording::intended;

/// What the id of every secret starts with.
pub const ID_PREFIX: &str = "secret-";
const ID_DIGITS: usize = 16;

/// A value, with the id that stands in its place.
pub struct Secret {
    pub id: String,
    pub value: String,
}

impl Secret {
    /// All ids have one length, so that one with anything typed into it is none.
    pub fn id(unique: &str) -> String {
        format!("{ID_PREFIX}{unique:0>ID_DIGITS$.ID_DIGITS$}")
    }
}

/// Each `"value": "…"` among the secure settings becomes `"secret": id`. Any other key there keeps its name, and so stays
/// an error, but gives up its value too.
pub fn take_secrets(text: &str, mut unique: impl FnMut() -> String) -> (String, Vec<Secret>) {
    let (mut clean, mut secrets, mut copied, mut scanned) = (String::new(), Vec::new(), 0, 0);
    let lower = text.to_ascii_lowercase();
    for (start, _) in lower.match_indices("secure") {
        let Some(settings) = after_key(&lower[start..]).filter(|it| start >= scanned && !is_position(it)) else {
            continue;
        };
        scanned = text.len() - settings.len();
        for (key, value) in entries(text, &mut scanned) {
            let (name, plain) = (unquoted(&text[key.clone()]), unquoted(&text[value.clone()]));
            let is_open = name == "name" || intended(&name, ["name"]).is_some() || (name != "value" && is_id(&plain));
            if !is_open && !plain.is_empty() && text[value.clone()] != *"null" {
                let id = Secret::id(&unique());
                let written = if name == "value" { "\"secret\"" } else { &text[key.clone()] };
                clean.extend([&text[copied..key.start], written, &text[key.end..value.start], "\"", &id, "\""]);
                secrets.push(Secret { id, value: plain });
                copied = value.end;
            }
        }
    }
    (clean + &text[copied..], secrets)
}

/// What follows the key of the secure settings, if `text` starts with that in any spelling.
fn after_key(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("secure")?.trim_start_matches(['_', '-', ' ']).strip_prefix("setting")?;
    let rest = rest.trim_start_matches('s').trim_start().strip_prefix(['"', '\'', ':'])?;
    Some(rest.trim_start().trim_start_matches(':'))
}

/// The key of a box in the diagram ends with its model's name, which may be anything.
fn is_position(rest: &str) -> bool {
    let value = rest[..rest.floor_char_boundary(200)].split_inclusive('}').next().unwrap_or_default();
    serde_json::from_str::<BTreeMap<char, i64>>(value).is_ok_and(|it| it.keys().eq(&['x', 'y']))
}

fn is_id(value: &str) -> bool {
    value
        .strip_prefix(ID_PREFIX)
        .is_some_and(|id| id.len() == ID_DIGITS && id.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// The key and the value of each plain entry in the list or object that starts `at`, which is moved past it.
fn entries(text: &str, at: &mut usize) -> Vec<(Range<usize>, Range<usize>)> {
    let (mut found, mut depth, mut word, mut key) = (Vec::new(), 0, None, None);
    while let Some(next) = text[*at..].chars().next() {
        let token = *at..*at + token_length(&text[*at..], next);
        if depth == 0 && !next.is_whitespace() && !"[{/".contains(next) {
            break;
        }
        *at = token.end;
        match next {
            _ if next.is_whitespace() || ["//", "/*"].iter().any(|it| text[token.clone()].starts_with(it)) => {}
            '[' => depth += 1,
            '{' => (depth, key) = (depth + 1, None),
            ']' | '}' if depth == 1 => break,
            ']' | '}' => (depth, key) = (depth - 1, None),
            ':' => key = word.take().or(key),
            ',' => key = None,
            _ => match key.take() {
                Some(key) => found.push((key, token)),
                None if unquoted(&text[token.clone()]) == "value" => (key, word) = (Some(token), None),
                None => word = Some(token),
            },
        }
    }
    found
}

/// A quote that is never closed ends with its line.
fn token_length(rest: &str, first: char) -> usize {
    let line = || rest.find('\n').unwrap_or(rest.len());
    match first {
        '"' | '\'' => {
            let mut is_escaped = false;
            let ends = |next: char| {
                let was_escaped = is_escaped;
                is_escaped = next == '\\' && !was_escaped;
                next == '\n' || (next == first && !was_escaped)
            };
            rest[1..]
                .find(ends)
                .map_or(rest.len(), |length| length + 1 + usize::from(rest[length + 1..].starts_with(first)))
        }
        _ if rest.starts_with("//") => line(),
        // One that is never closed must not hide what follows it.
        _ if rest.starts_with("/*") => {
            rest[2..rest.floor_char_boundary(4096)].find("*/").map_or(2, |length| length + 4)
        }
        _ => rest
            .find(|next: char| next.is_whitespace() || "[]{}:,".contains(next))
            .unwrap_or(rest.len())
            .max(first.len_utf8()),
    }
}

fn unquoted(token: &str) -> String {
    serde_json::from_str(token).unwrap_or_else(|_| token.trim_matches(['"', '\'']).to_owned())
}
