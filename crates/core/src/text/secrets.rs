//! Takes secret values out of a text before anything else sees it.
//!
//! This must work on text that is broken anywhere, so it has a scanner of its own, which never gives up.

use std::ops::Range;

const SETTINGS: &str = "securesettings";
/// What the id of every secret starts with.
pub const ID_PREFIX: &str = "secret-";

/// A value, with the id that stands in its place.
pub struct Secret {
    pub id: String,
    pub value: String,
}

/// Each `"value": "…"` among the secure settings becomes `"secret": id`. Any other key there keeps its name, and so stays
/// an error, but gives up its value too.
pub fn take_secrets(text: &str, mut new_id: impl FnMut() -> String) -> (String, Vec<Secret>) {
    let (mut clean, mut secrets, mut copied) = (String::new(), Vec::new(), 0);
    for (start, _) in text.to_ascii_lowercase().match_indices(SETTINGS) {
        let after = start + SETTINGS.len();
        let is_key = text[after..].trim_start_matches(['"', '\'']).trim_start().starts_with(':');
        let Some(colon) = text[after..].find(':').filter(|_| is_key && start >= copied) else { continue };
        for (key, value) in entries(text, after + colon + 1) {
            let (name, plain) = (unquoted(&text[key.clone()]), unquoted(&text[value.clone()]));
            if name != "name" && !["", "null"].contains(&&*plain) && !is_id(&plain) {
                let (id, written) = (format!("{ID_PREFIX}{}", new_id()), &text[key.clone()]);
                let written = if name == "value" { "\"secret\"" } else { written };
                clean.extend([&text[copied..key.start], written, &text[key.end..value.start], "\"", &id, "\""]);
                secrets.push(Secret { id, value: plain });
                copied = value.end;
            }
        }
    }
    (clean + &text[copied..], secrets)
}

fn is_id(value: &str) -> bool {
    value
        .strip_prefix(ID_PREFIX)
        .is_some_and(|id| id.len() >= 12 && id.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// The key and the value of each plain entry in the list or object that starts at `at`.
fn entries(text: &str, mut at: usize) -> Vec<(Range<usize>, Range<usize>)> {
    let (mut found, mut depth, mut word, mut key) = (Vec::new(), 0, None, None);
    while let Some(next) = text[at..].chars().next() {
        let start = at;
        at += token_length(&text[at..], next);
        match next {
            _ if next.is_whitespace() || text[start..].starts_with("//") => {}
            '[' | '{' => (depth, key) = (depth + 1, None),
            _ if depth == 0 => break,
            ']' | '}' if depth == 1 => break,
            ']' | '}' => (depth, key) = (depth - 1, None),
            ':' => key = word.take(),
            ',' => key = None,
            _ => match key.take() {
                Some(key) => found.push((key, start..at)),
                None => word = Some(start..at),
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
        _ => rest
            .find(|next: char| next.is_whitespace() || "[]{}:,".contains(next))
            .unwrap_or(rest.len())
            .max(first.len_utf8()),
    }
}

fn unquoted(token: &str) -> String {
    serde_json::from_str(token).unwrap_or_else(|_| token.trim_matches(['"', '\'']).to_owned())
}
